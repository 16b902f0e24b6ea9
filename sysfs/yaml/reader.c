#include "sysfs/yaml/reader.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"

int pcat_reader_spend(struct pcat_reader *reader, const struct pcat_yaml *node,
		      size_t bytes)
{
	reader->size += bytes;
	if (reader->size <= PCAT_MAX_MACHINE_SIZE)
		return 0;
	return pcat_reader_fail(
		reader, node,
		"with its patterns expanded, the machine passes the limit of %zu MiB",
		PCAT_MAX_MACHINE_SIZE >> 20);
}

int pcat_read_word(struct pcat_reader *reader, const struct pcat_yaml *node,
		   const char **text)
{
	const char *what = node->key ? node->key : "this";
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_SCALAR, what);
	size_t length;

	if (err)
		return err;
	if (node->is_null)
		return pcat_reader_fail(reader, node, "%s has no value", what);
	length = strlen(node->text);
	if (!pcat_is_printable(node->text, length) || length >= PCAT_MAX_SYSFS_FILE)
		return pcat_reader_fail(reader, node,
					"%s must be one line of text, under %zu KiB",
					what, PCAT_MAX_SYSFS_FILE >> 10);
	*text = node->text;
	return 0;
}

const struct pcat_yaml *pcat_marked_value(const struct pcat_yaml *node, const char *word)
{
	if (node->kind != PCAT_YAML_MAP || node->children.count != 1 ||
	    !pcat_equal_nocase(node->children.items->key, word))
		return NULL;
	return node->children.items;
}

int pcat_read_contents(struct pcat_reader *reader, const struct pcat_yaml *node,
		       const char **text, bool *is_verbatim)
{
	const struct pcat_yaml *verbatim = pcat_marked_value(node, PCAT_WORD_VERBATIM);

	*text = NULL;
	*is_verbatim = verbatim;
	if (node->is_null && !*node->text)
		return pcat_reader_fail(
			reader, node,
			"'%s' has no value; write null to remove it, and between { and } quote a value that has a comma",
			node->key);
	return node->is_null ? 0
			     : pcat_read_word(reader, verbatim ? verbatim : node, text);
}

int pcat_reject_contents(struct pcat_reader *reader, const struct pcat_yaml *node,
			 const char *text, const char *expected)
{
	return pcat_reader_fail(
		reader, node,
		"%s is '%s', which is not %s; to model a damaged file, write {verbatim: \"%s\"}",
		node->key, text, expected, text);
}

int pcat_check_entry_name(struct pcat_reader *reader, const struct pcat_yaml *node,
			  const char *name)
{
	if (pcat_is_entry_name(name))
		return 0;
	return pcat_reader_fail(
		reader, node,
		"'%s' cannot be a name in sysfs, which has 1 to 255 bytes of text, no '/' and no leading '.'",
		name);
}

int pcat_merge_files(struct pcat_arena *arena, const struct pcat_files *files,
		     const struct pcat_files *changes, struct pcat_files *merged)
{
	size_t room = files->count + changes->count;
	struct pcat_files result = { pcat_alloc(arena, room, sizeof(*files->items)), 0,
				     room };
	size_t kept = 0;

	if (!result.items)
		return -ENOMEM;
	pcat_for_each(change, changes) {
		for (; kept < files->count; kept++) {
			int order = strcmp(files->items[kept].name, change->name);

			if (order > 0)
				break;
			if (order < 0)
				result.items[result.count++] = files->items[kept];
		}
		if (change->text)
			result.items[result.count++] = *change;
	}
	while (kept < files->count)
		result.items[result.count++] = files->items[kept++];
	*merged = result;
	return 0;
}
