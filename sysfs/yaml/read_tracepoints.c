/* The "tracepoints" section of a machine file. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/yaml/reader.h"

/* Marks a tracepoint that was listed without an id. */
static const char no_id_yet[] = "";

static int read_tracepoint(struct pcat_reader *reader, const char *category,
			   const struct pcat_yaml *node, struct pcat_files *changes)
{
	struct pcat_file id = { .text = no_id_yet };
	const char *name = node->key;
	const char *expected = NULL;
	bool is_verbatim = true;
	int err = name ? pcat_read_contents(reader, node, &id.text, &is_verbatim)
		       : pcat_read_word(reader, node, &name);

	if (!err)
		err = pcat_check_entry_name(reader, node, name);
	if (err)
		return err;
	if (id.text && !is_verbatim)
		expected = pcat_fault_in_tracepoint_id(id.text);
	if (expected)
		return pcat_reject_contents(reader, node, id.text, expected);
	if (id.text == no_id_yet && reader->facts->origin == PCAT_CAPTURED)
		return pcat_reader_fail(
			reader, node,
			"%s has no id, which a captured machine needs; give it, or write 'origin: modelled'",
			name);
	id.name = pcat_format(reader->arena, "%s:%s", category, name);
	if (!id.name)
		return -ENOMEM;
	if (!id.text && !pcat_files_get(&reader->facts->tracepoints.ids, id.name))
		return pcat_reader_fail(reader, node,
					"there is no tracepoint %s to remove", id.name);
	return pcat_append(reader->arena, changes, id);
}

static int read_category(struct pcat_reader *reader, const struct pcat_yaml *node,
			 struct pcat_files *changes)
{
	int err = pcat_check_entry_name(reader, node, node->key);

	if (!err && node->kind == PCAT_YAML_SCALAR)
		return pcat_reader_fail(
			reader, node,
			"%s must be a list of tracepoints, or have lines of 'name: id'",
			node->key);
	for (size_t i = 0; !err && i < node->children.count; i++)
		err = read_tracepoint(reader, node->key, &node->children.items[i],
				      changes);
	return err;
}

static int make_up_ids(struct pcat_arena *arena, struct pcat_files *ids)
{
	uint64_t highest = 0;
	uint64_t number;

	pcat_for_each(id, ids) {
		if (!pcat_parse_number(id->text, &number) && number > highest &&
		    number < UINT32_MAX)
			highest = number;
	}
	pcat_for_each(id, ids) {
		if (id->text == no_id_yet)
			id->text = pcat_format(arena, "%" PRIu64, ++highest);
		if (!id->text)
			return -ENOMEM;
	}
	return 0;
}

int pcat_read_tracepoints(struct pcat_reader *reader, const struct pcat_yaml *node)
{
	struct pcat_tracepoints *tracepoints = &reader->facts->tracepoints;
	struct pcat_files changes = { 0 };
	int err = 0;

	if (node->is_null ||
	    (node->text && pcat_equal_nocase(node->text, PCAT_WORD_UNREADABLE))) {
		*tracepoints = (struct pcat_tracepoints){
			.state = node->is_null ? PCAT_TRACEFS_ABSENT
					       : PCAT_TRACEFS_UNREADABLE
		};
		return 0;
	}
	if (node->kind != PCAT_YAML_MAP)
		return pcat_reader_fail(
			reader, node,
			"tracepoints must be 'unreadable', or have lines such as 'sched: [sched_switch]'");
	for (size_t i = 0; !err && i < node->children.count; i++)
		err = read_category(reader, &node->children.items[i], &changes);
	pcat_files_sort(&changes);
	for (size_t i = 1; !err && i < changes.count; i++) {
		if (!strcmp(changes.items[i - 1].name, changes.items[i].name))
			return pcat_reader_fail(reader, node,
						"tracepoint %s is listed twice",
						changes.items[i].name);
	}
	tracepoints->state = PCAT_TRACEFS_READ;
	if (!err)
		err = pcat_merge_files(reader->arena, &tracepoints->ids, &changes,
				       &tracepoints->ids);
	return err ? err : make_up_ids(reader->arena, &tracepoints->ids);
}
