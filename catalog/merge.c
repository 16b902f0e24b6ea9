#include "catalog/merge.h"

#include <jansson.h>

#include "base/digest.h"
#include "catalog/bind.h"
#include "catalog/index.h"
#include "catalog/libpfm/source.h"
#include "catalog/machines.h"
#include "catalog/sources/generic.h"
#include "catalog/store.h"
#include "sysfs/topology.h"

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
	pcat_buffer_printf(text, "%s\n%s\n%s\n%s\n%s\n%a %d %d\n", event->name,
			   event->terms, event->description ? event->description : "",
			   event->unit ? event->unit : "",
			   event->problem ? event->problem : "", event->scale,
			   event->per_pkg, event->snapshot);
}

/* Kinds whose PMUs have the same events share a table, whose version is its digest. */
static int add_shared_table(const struct merger *merger, const struct pcat_entry *entries,
			    size_t count)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pcat_binding binding = { .target.name = "", .pmus = *entries->pmus };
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
		for (size_t i = 0; !err && i < count; i++) {
			struct pcat_definition definition = *entries[i].definition;

			definition.target = "";
			err = pcat_db_add_definition(merger->db, table->id, &definition);
		}
	}
	return err ? err : add_binding(merger, &binding);
}

/* Each source lists the events of one set of PMUs together. */
static int add_entries(const struct merger *merger, const struct pcat_entries *entries)
{
	size_t end;

	for (size_t start = 0; start < entries->count; start = end) {
		const struct pcat_entry *first = &entries->items[start];
		int err = 0;

		for (end = start + 1; end < entries->count; end++) {
			if (entries->items[end].source != first->source ||
			    !pcat_set_equal(entries->items[end].pmus, first->pmus))
				break;
		}
		if (!pcat_set_is_empty(first->pmus))
			err = add_shared_table(merger, first, end - start);
		if (err)
			return err;
	}
	return 0;
}

static int merge_own_sources(const struct merger *merger)
{
	struct pcat_entries entries = { 0 };
	struct pcat_libpfm_source *libpfm;
	int err = pcat_list_sysfs_entries(merger->arena, merger->machine, &entries);

	if (!err)
		err = pcat_generic_list(merger->arena, merger->machine, &entries);
	if (!err)
		err = pcat_libpfm_source_new(merger->arena, merger->machine, &libpfm);
	if (!err)
		err = pcat_libpfm_list(libpfm, merger->arena, &entries);
	return err ? err : add_entries(merger, &entries);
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
	struct pcat_db_summary summary;
	struct pcat_parts sockets;
	int err;

	if (pcat_machine_build(&arena, facts, &machine) ||
	    pcat_summarise(&arena, &machine, &summary) ||
	    pcat_list_parts(&arena, &machine, PCAT_LEVEL_SOCKET, &sockets))
		return -ENOMEM;
	kind->rules = PCAT_RULES_VERSION;
	err = pcat_db_put_kind(db, kind, &summary);
	merger.kind_id = kind->id;
	for (size_t i = 0; !err && i < machine.layouts.count; i++)
		err = add_pmus_of_layout(&merger, &machine.layouts.items[i], &sockets);
	if (!err)
		err = merge_own_sources(&merger);
	if (!err)
		err = pcat_db_read_selectors(db, &arena, &selectors);
	return err ? err : pcat_merge_imported(db, &selectors, &machine, kind->id);
}
