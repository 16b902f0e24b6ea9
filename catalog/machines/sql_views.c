#include "catalog/machines/sql_views.h"

#include <jansson.h>
#include <string.h>

#include "base/digest.h"
#include "base/text.h"
#include "catalog/machines/store.h"
#include "catalog/machines/summary.h"
#include "catalog/sources/bindings.h"
#include "catalog/sources/generic.h"
#include "catalog/sources/libpfm/source.h"
#include "catalog/sources/sources.h"
#include "catalog/sources/sysfs.h"
#include "sysfs/machine/topology.h"

struct kind_writer {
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

static int add_pmus_of_layout(const struct kind_writer *writer,
			      const struct pcat_layout *layout,
			      const struct pcat_parts *sockets)
{
	const struct pcat_files *files = layout->folders->files;
	const char *format = files_as_json(writer->arena, &files[PCAT_FOLDER_FORMAT]);
	const char *caps = files_as_json(writer->arena, &files[PCAT_FOLDER_CAPS]);

	pcat_set_for_each(position, &layout->pmus) {
		const struct pcat_pmu *pmu = &writer->machine->pmus.items[position];
		struct pcat_db_pmu row = {
			.position = position,
			.name = pmu->name,
			.family = pmu->family->name,
			.index = pmu->index,
			.socket = pcat_pmu_socket(pmu, sockets),
			.root_complex = pmu->root_complex,
			.kind = pcat_pmu_kind_name(pmu->kind),
			.cpus = pcat_set_text(writer->arena, &pmu->cpus),
			.domain = pcat_level_names[pmu->domain],
			.identifier = pmu->identifier,
			.format = format,
			.caps = caps,
		};
		int err = format && caps && row.cpus
				  ? pcat_db_add_pmu(writer->db, writer->kind_id, &row)
				  : -ENOMEM;

		if (err)
			return err;
	}
	return 0;
}

static int add_binding(const struct kind_writer *writer,
		       const struct pcat_binding *binding)
{
	struct pcat_binding part = *binding;
	struct pcat_set rest;
	int err = pcat_set_copy(writer->arena, &rest, &binding->pmus);

	if (!err && pcat_set_is_empty(&rest))
		return pcat_db_add_binding(writer->db, writer->kind_id, binding, "");
	while (!err && !pcat_set_is_empty(&rest)) {
		const char *label;

		err = pcat_take_same_label(writer->arena, writer->machine, &rest,
					   &part.pmus, &label);
		if (!err)
			err = pcat_db_add_binding(writer->db, writer->kind_id, &part,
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
static int add_shared_table(const struct kind_writer *writer,
			    const struct pcat_entry *entries, size_t count)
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
	digest = pcat_stored_digest_of(text.bytes, text.length);
	*table = (struct pcat_db_table){
		.source = entries->source,
		.name = entries->origin ? entries->origin : "",
		.version = digest.text,
	};
	err = pcat_db_find_shared_table(writer->db, table);
	if (!err && !table->id) {
		err = pcat_db_add_table(writer->db, table,
					pcat_source_rank(table->source));
		for (size_t i = 0; !err && i < count; i++)
			err = pcat_db_add_definition(writer->db, table->id,
						     entries[i].definition);
	}
	return err ? err : add_binding(writer, &binding);
}

static bool go_together(const struct pcat_entry *left, const struct pcat_entry *right)
{
	return left->source == right->source && left->origin == right->origin &&
	       !strcmp(left->definition->target, right->definition->target) &&
	       pcat_set_equal(left->pmus, right->pmus);
}

/* Each source lists the events of one set of PMUs together. */
static int add_entries(const struct kind_writer *writer,
		       const struct pcat_entries *entries)
{
	size_t end;

	for (size_t start = 0; start < entries->count; start = end) {
		const struct pcat_entry *first = &entries->items[start];
		int err;

		end = start + 1;
		while (end < entries->count && go_together(first, &entries->items[end]))
			end++;
		err = add_shared_table(writer, first, end - start);
		if (err)
			return err;
	}
	return 0;
}

/* The entries of every source that depends on the hardware alone. */
static int list_own_sources(const struct kind_writer *writer,
			    struct pcat_entries *entries, const char **libpfm_identity)
{
	struct pcat_request request = { .machine = writer->machine,
					.arena = writer->arena };
	struct pcat_libpfm_source *libpfm;
	int err = 0;

	for (size_t i = 0; !err && i < pcat_source_count; i++) {
		request.source = pcat_sources[i].source;
		if (pcat_sources[i].read == pcat_read_pmu_events)
			err = pcat_read_pmu_events(&request, entries);
		else if (pcat_sources[i].read == pcat_read_generic)
			err = pcat_read_generic_by_pmu(&request, entries);
	}
	if (!err)
		err = pcat_libpfm_source_new(pcat_db_diag(writer->db), writer->arena,
					     writer->machine, &libpfm);
	if (err)
		return err;
	*libpfm_identity = NULL;
	if (libpfm->library || libpfm->problem)
		*libpfm_identity = libpfm->identity ? libpfm->identity : "unknown";
	return pcat_libpfm_list(libpfm, writer->arena, entries);
}

int pcat_check_kind(struct pcat_db *db, const struct pcat_db_kind *kind, bool *is_current)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const struct pcat_libpfm *library;
	const char *identity = NULL;
	const char *problem;
	int err;

	*is_current = kind->id && kind->rules == PCAT_RULES_VERSION;
	if (!*is_current || !kind->libpfm)
		return 0;
	err = pcat_libpfm_load(pcat_db_diag(db), &arena, &library, &problem);
	if (!err)
		err = pcat_libpfm_identity(library, &arena, &identity);
	*is_current = pcat_equal(identity, kind->libpfm);
	return err;
}

int pcat_write_imported_bindings(struct pcat_db *db,
				 const struct pcat_db_selectors *selectors,
				 const struct pcat_machine *machine, int64_t kind_id)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const struct kind_writer writer = { &arena, db, machine, kind_id };
	struct pcat_bindings bindings = { 0 };
	int err = pcat_db_remove_imported_bindings(db, kind_id);

	if (!err)
		err = pcat_bind_tables(&arena, db, selectors, machine, &bindings);
	for (size_t i = 0; !err && i < bindings.count; i++)
		err = add_binding(&writer, &bindings.items[i]);
	return err;
}

int pcat_write_kind(struct pcat_db *db, const struct pcat_facts *facts,
		    struct pcat_db_kind *kind)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_machine machine;
	struct kind_writer writer = { &arena, db, &machine, 0 };
	struct pcat_db_selectors selectors;
	struct pcat_entries entries = { 0 };
	struct pcat_db_summary summary;
	struct pcat_parts sockets;
	int err;

	if (pcat_machine_build(&arena, facts, &machine) ||
	    pcat_summarise(&arena, &machine, &summary) ||
	    pcat_list_parts(&arena, &machine, PCAT_LEVEL_SOCKET, &sockets))
		return -ENOMEM;
	err = list_own_sources(&writer, &entries, &kind->libpfm);
	if (err)
		return err;
	kind->rules = PCAT_RULES_VERSION;
	err = pcat_db_put_kind(db, kind, &summary);
	kind->libpfm = NULL;
	writer.kind_id = kind->id;
	for (size_t i = 0; !err && i < machine.layouts.count; i++)
		err = add_pmus_of_layout(&writer, &machine.layouts.items[i], &sockets);
	if (!err)
		err = add_entries(&writer, &entries);
	if (!err)
		err = pcat_db_read_selectors(db, &arena, &selectors);
	return err ? err
		   : pcat_write_imported_bindings(db, &selectors, &machine, kind->id);
}
