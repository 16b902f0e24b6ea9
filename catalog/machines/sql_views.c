#include "catalog/machines/sql_views.h"

#include <jansson.h>
#include <string.h>

#include "base/digest.h"
#include "catalog/index/index.h"
#include "catalog/machines/store.h"
#include "catalog/machines/summary.h"
#include "catalog/sources/generic.h"
#include "catalog/sources/libpfm/source.h"
#include "catalog/sources/tables.h"
#include "sysfs/machine/topology.h"

struct merger {
	struct pcat_arena *arena;
	struct pcat_db *db;
	const struct pcat_machine *machine;
	int64_t kind_id;
};

static const char *files_as_json(struct pcat_arena *arena, const struct pcat_files *files)
{
	json_t *object = json_object();
	bool complete = object != NULL;
	const char *copy = NULL;
	char *text;

	pcat_for_each(file, files)
		complete = complete && !json_object_set_new(object, file->name,
							    json_string(file->text));
	text = complete ? json_dumps(object, JSON_COMPACT) : NULL;
	if (text)
		copy = pcat_copy(arena, text);
	free(text);
	json_decref(object);
	return copy;
}

static int add_pmus_of_layout(const struct merger *merger,
			      const struct pcat_layout *layout,
			      const struct pcat_parts *sockets)
{
	const struct pcat_files *files = layout->folders->files;
	const char *format = files_as_json(merger->arena, &files[PCAT_FOLDER_FORMAT]);
	const char *caps = files_as_json(merger->arena, &files[PCAT_FOLDER_CAPS]);

	pcat_set_for_each(position, &layout->pmus) {
		const struct pcat_pmu *pmu = &merger->machine->pmus.items[position];
		struct pcat_db_pmu row = {
			.position = position,
			.name = pmu->name,
			.family = pmu->family->name,
			.index = pmu->index,
			.socket = pcat_pmu_socket(pmu, sockets),
			.root_complex = pmu->root_complex,
			.kind = pcat_pmu_kind_name(pmu->kind),
			.cpus = pcat_set_text(merger->arena, &pmu->cpus),
			.domain = pcat_level_names[pmu->domain],
			.identifier = pmu->identifier,
			.format = format,
			.caps = caps,
		};
		int err = format && caps && row.cpus
				  ? pcat_db_add_pmu(merger->db, merger->kind_id, &row)
				  : -ENOMEM;

		if (err)
			return err;
	}
	return 0;
}

static int add_binding(const struct merger *merger, const struct pcat_binding *binding)
{
	struct pcat_binding part = *binding;
	struct pcat_set rest;
	int err = pcat_set_copy(merger->arena, &rest, &binding->pmus);

	if (!err && pcat_set_is_empty(&rest))
		return pcat_db_add_binding(merger->db, merger->kind_id, binding, "");
	while (!err && !pcat_set_is_empty(&rest)) {
		const char *label;

		err = pcat_take_same_label(merger->arena, merger->machine, &rest,
					   &part.pmus, &label);
		if (!err)
			err = pcat_db_add_binding(merger->db, merger->kind_id, &part,
						  label);
	}
	return err;
}

static void describe_definition(struct pcat_buffer *text,
				const struct pcat_definition *event)
{
	const char *const texts[] = {
		event->name,	    event->target,	     event->terms,
		event->description, event->long_description, event->unit,
		event->problem
	};

	for (size_t i = 0; i < PCAT_COUNT(texts); i++)
		pcat_buffer_add_bytes(text, texts[i] ? texts[i] : "",
				      texts[i] ? strlen(texts[i]) + 1 : 1);
	pcat_buffer_printf(text, "%a %d %d %d", event->scale, event->precise,
			   event->per_pkg, event->snapshot);
}

/* Kinds whose PMUs have the same events share a table, whose version is its digest. */
static int add_shared_table(const struct merger *merger, const struct pcat_entry *entries,
			    size_t count)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pcat_binding binding = { .target.name = entries->definition->target,
					.pmus = *entries->pmus };
	struct pcat_db_table *table = &binding.table;
	struct pcat_digest digest;
	int err;

	for (size_t i = 0; i < count; i++)
		describe_definition(&text, entries[i].definition);
	if (text.failed)
		return -ENOMEM;
	digest = pcat_digest_of(text.bytes, text.length);
	*table = (struct pcat_db_table){
		.source = entries->source,
		.name = entries->origin ? entries->origin : "",
		.version = digest.text,
	};
	err = pcat_db_find_shared_table(merger->db, table);
	if (!err && !table->id) {
		err = pcat_db_add_table(merger->db, table);
		for (size_t i = 0; !err && i < count; i++)
			err = pcat_db_add_definition(merger->db, table->id,
						     entries[i].definition);
	}
	return err ? err : add_binding(merger, &binding);
}

static bool go_together(const struct pcat_entry *left, const struct pcat_entry *right)
{
	return left->source == right->source && left->origin == right->origin &&
	       !strcmp(left->definition->target, right->definition->target) &&
	       pcat_set_equal(left->pmus, right->pmus);
}

/* Each source lists the events of one set of PMUs together. */
static int add_entries(const struct merger *merger, const struct pcat_entries *entries)
{
	size_t end;

	for (size_t start = 0; start < entries->count; start = end) {
		const struct pcat_entry *first = &entries->items[start];
		int err;

		end = start + 1;
		while (end < entries->count && go_together(first, &entries->items[end]))
			end++;
		err = add_shared_table(merger, first, end - start);
		if (err)
			return err;
	}
	return 0;
}

static int list_own_sources(const struct merger *merger, struct pcat_entries *entries,
			    const char **libpfm_stamp)
{
	struct pcat_libpfm_source *libpfm;

	if (pcat_list_sysfs_entries(merger->arena, merger->machine, entries) ||
	    pcat_generic_list(merger->arena, merger->machine, entries) ||
	    pcat_libpfm_source_new(merger->arena, merger->machine, &libpfm) ||
	    pcat_libpfm_list(libpfm, merger->arena, entries))
		return -ENOMEM;
	*libpfm_stamp = libpfm->stamp;
	return 0;
}

bool pcat_kind_is_current(const struct pcat_db_kind *kind)
{
	return kind->id && kind->rules == PCAT_RULES_VERSION &&
	       (!kind->libpfm || pcat_libpfm_stamp_is_current(kind->libpfm));
}

int pcat_merge_imported(struct pcat_db *db, const struct pcat_db_selectors *selectors,
			const struct pcat_machine *machine, int64_t kind_id)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const struct merger merger = { &arena, db, machine, kind_id };
	struct pcat_bindings bindings = { 0 };
	int err = pcat_db_remove_imported_bindings(db, kind_id);

	if (!err)
		err = pcat_bind_tables(&arena, db, selectors, machine, &bindings);
	for (size_t i = 0; !err && i < bindings.count; i++)
		err = add_binding(&merger, &bindings.items[i]);
	return err;
}

int pcat_merge_kind(struct pcat_db *db, const struct pcat_facts *facts,
		    struct pcat_db_kind *kind)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_machine machine;
	struct merger merger = { &arena, db, &machine, 0 };
	struct pcat_db_selectors selectors;
	struct pcat_entries entries = { 0 };
	struct pcat_db_summary summary;
	struct pcat_parts sockets;
	int err;

	if (pcat_machine_build(&arena, facts, &machine) ||
	    pcat_summarise(&arena, &machine, &summary) ||
	    pcat_list_parts(&arena, &machine, PCAT_LEVEL_SOCKET, &sockets) ||
	    list_own_sources(&merger, &entries, &kind->libpfm))
		return -ENOMEM;
	kind->rules = PCAT_RULES_VERSION;
	err = pcat_db_put_kind(db, kind, &summary);
	kind->libpfm = NULL;
	merger.kind_id = kind->id;
	for (size_t i = 0; !err && i < machine.layouts.count; i++)
		err = add_pmus_of_layout(&merger, &machine.layouts.items[i], &sockets);
	if (!err)
		err = add_entries(&merger, &entries);
	if (!err)
		err = pcat_db_read_selectors(db, &arena, &selectors);
	return err ? err : pcat_merge_imported(db, &selectors, &machine, kind->id);
}
