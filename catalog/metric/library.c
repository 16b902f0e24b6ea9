/* The tables' metrics are a part of the cached index, so most runs never start SQLite. */
#include "catalog/metric/library.h"

#include <string.h>

#include "base/text.h"
#include "catalog/import/versions.h"
#include "catalog/index/index.h"
#include "catalog/metric/portable.h"
#include "catalog/sources/table_hint.h"
#include "catalog/sources/tables.h"
#include "db/imports.h"

enum record {
	METRICS,
	LATENCIES,
	HINTS,
	RECORD_COUNT,
};

struct builder {
	struct pcat_arena *arena;
	const struct pcat_machine *machine;
	struct pcat_open_tables *tables;
	struct pcat_buffer *bytes;
};

static void put_real(struct pcat_buffer *bytes, double real)
{
	uint64_t bits;

	memcpy(&bits, &real, sizeof(bits));
	pcat_put_number(bytes, bits);
}

static double get_real(struct pcat_unpacker *record)
{
	uint64_t bits = pcat_get_number(record, UINT64_MAX);
	double real;

	memcpy(&real, &bits, sizeof(real));
	return real;
}

static void put_entry(struct pcat_buffer *bytes, struct pcat_metric_entry *entry)
{
	struct pcat_metric_definition *definition = &entry->definition;

	for (size_t i = 0; i < PCAT_METRIC_STRING_COUNT; i++)
		pcat_put_string(bytes, *pcat_metric_string(definition, i));
	put_real(bytes, definition->scale);
	pcat_put_number(bytes, (unsigned int)definition->level);
	pcat_put_number(bytes, definition->grouping);
	pcat_put_number(bytes, definition->per_core);
	pcat_put_number(bytes, entry->source);
	pcat_put_string(bytes, entry->origin);
	pcat_put_set(bytes, &entry->cores);
}

static struct pcat_metric_entry get_entry(struct pcat_unpacker *record)
{
	struct pcat_metric_entry entry = { 0 };
	struct pcat_metric_definition *definition = &entry.definition;

	for (size_t i = 0; i < PCAT_METRIC_STRING_COUNT; i++)
		*pcat_metric_string(definition, i) = pcat_get_optional_string(record);
	definition->scale = get_real(record);
	definition->level = (int)pcat_get_number(record, INT32_MAX);
	definition->grouping =
		(enum pcat_grouping)pcat_get_number(record, PCAT_GROUPING_COUNT - 1);
	definition->per_core = pcat_get_number(record, 1);
	entry.source = (enum pcat_source)pcat_get_number(record, PCAT_SOURCE_COUNT - 1);
	entry.origin = pcat_get_string(record);
	pcat_get_set(record, &entry.cores);
	return entry;
}

/* A metric of an uncore PMU is no more for one kind of core than for another. */
static int bind_metric(const struct builder *builder,
		       const struct pcat_bound_table *bound,
		       struct pcat_metric_entry *entry)
{
	const struct pcat_set *cores = &builder->machine->cores;
	const char *target = entry->definition.target;
	const struct pcat_set *pmus = pcat_pmus_of_target(bound, target);

	if (!pmus)
		return pcat_db_fail_damaged(builder->tables->catalogs[bound->owner],
					    "a metric has no target");
	entry->cores = pcat_set_intersects(pmus, cores) ? *pmus : *cores;
	if (!pcat_set_is_empty(pmus) || (!*target && pcat_set_is_empty(cores)))
		return 0;
	entry->cores = (struct pcat_set){ 0 };
	entry->definition.problem =
		pcat_format(builder->arena, "it is for %s, which this machine lacks",
			    *target ? target : "another kind of core");
	return entry->definition.problem ? 0 : -ENOMEM;
}

static int put_metrics(const struct builder *builder,
		       const struct pcat_bound_table *bound)
{
	const struct pcat_db_table *table = &bound->bindings[0].table;
	struct pcat_metric_definitions definitions = { 0 };
	int err = pcat_db_read_metrics(builder->tables->catalogs[bound->owner],
				       builder->arena, table->id, &definitions);

	for (size_t i = 0; !err && i < definitions.count; i++) {
		struct pcat_metric_entry entry = { .definition = definitions.items[i],
						   .source = table->source,
						   .origin = table->name };

		err = bind_metric(builder, bound, &entry);
		put_entry(builder->bytes, &entry);
	}
	return err;
}

static int put_latencies(const struct builder *builder,
			 const struct pcat_bound_table *bound)
{
	struct pcat_latencies latencies = { 0 };
	int err = pcat_db_read_latencies(builder->tables->catalogs[bound->owner],
					 builder->arena, bound->bindings[0].table.id,
					 &latencies);

	pcat_for_each(latency, &latencies) {
		const struct pcat_set *pmus = pcat_pmus_of_target(bound, latency->target);

		if (!pmus)
			continue;
		pcat_put_string(builder->bytes, latency->event);
		pcat_put_set(builder->bytes, pmus);
		put_real(builder->bytes, latency->cycles);
	}
	return err;
}

static int put_hints(const struct builder *builder, const struct pcat_bound_table *bound)
{
	struct pcat_db_imports imports;
	int err = pcat_db_read_imports(builder->tables->catalogs[bound->owner],
				       builder->arena, &imports);

	for (size_t i = 0; !err && i < imports.count; i++) {
		const struct pcat_db_import *import = &imports.items[i];
		PCAT_SCOPED_BUFFER struct pcat_buffer gains = { 0 };

		if (import->id == bound->bindings[0].table.import_id)
			pcat_describe_importer_gains(&gains, import);
		if (gains.failed)
			return -ENOMEM;
		if (!gains.length)
			continue;
		pcat_put_string(builder->bytes, import->name);
		pcat_put_string(builder->bytes, gains.bytes);
	}
	return err;
}

static int build_records(void *context, struct pcat_record_writer *writer)
{
	static int (*const put_table[RECORD_COUNT])(const struct builder *,
						    const struct pcat_bound_table *) = {
		put_metrics, put_latencies, put_hints
	};
	struct pcat_view *view = context;
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_TABLES struct pcat_open_tables tables = { 0 };
	const struct builder builder = { &arena, &view->machine, &tables,
					 &writer->bytes };
	int err = pcat_open_tables(view, &arena, &tables);

	writer->is_transient = tables.have_changed;
	for (int record = 0; !err && record < RECORD_COUNT; record++) {
		for (size_t i = 0; !err && i < tables.list.count; i++)
			err = put_table[record](&builder, &tables.list.items[i]);
		pcat_end_record(writer);
	}
	return err;
}

static int read_tables(struct pcat_view *view, struct pcat_metric_entries *entries,
		       struct pcat_metric_library *library)
{
	struct pcat_cached cached = pcat_view_cached(view, build_records);
	struct pcat_arena *arena = &view->arena;
	struct pcat_bytes records[RECORD_COUNT];
	struct pcat_unpacker record;
	int err = pcat_index_key_tables(view, "metrics", &cached);

	if (!err)
		err = pcat_cached_read_all(&cached, records, RECORD_COUNT);
	if (err)
		return err;
	record = pcat_unpacker_for(arena, records[METRICS]);
	while (!err && pcat_unpacker_has_more(&record))
		err = pcat_append(arena, entries, get_entry(&record));
	if (err || record.err)
		return err ? err : record.err;
	record = pcat_unpacker_for(arena, records[LATENCIES]);
	while (!err && pcat_unpacker_has_more(&record)) {
		struct pcat_bound_latency latency = { .event = pcat_get_string(&record) };

		pcat_get_set(&record, &latency.pmus);
		latency.cycles = get_real(&record);
		err = pcat_append(arena, &library->latencies, latency);
	}
	if (err || record.err)
		return err ? err : record.err;
	record = pcat_unpacker_for(arena, records[HINTS]);
	while (!err && pcat_unpacker_has_more(&record)) {
		const char *import = pcat_get_string(&record);

		err = pcat_strings_add(
			arena, &library->hints,
			"an older pmucat imported '%s'; importing it again adds %s",
			import, pcat_get_string(&record));
	}
	return err ? err : record.err;
}

static int add_entry(struct pcat_arena *arena, struct pcat_metric_library *library,
		     const struct pcat_metric_entry *entry)
{
	const char *name = entry->definition.name;
	struct pcat_namesakes *namesakes = pcat_map_get(&library->by_name, name);
	int rank = pcat_source_rank(entry->source);
	const struct pcat_metric_entry **items;
	size_t at;

	if (!namesakes) {
		namesakes = pcat_new(arena, struct pcat_namesakes);
		if (!namesakes ||
		    pcat_map_put(arena, &library->by_name, name, namesakes) ||
		    pcat_append(arena, &library->names, namesakes))
			return -ENOMEM;
		namesakes->name = name;
	}
	if (pcat_append(arena, &namesakes->entries, entry))
		return -ENOMEM;
	items = namesakes->entries.items;
	for (at = namesakes->entries.count - 1;
	     at && pcat_source_rank(items[at - 1]->source) > rank; at--)
		items[at] = items[at - 1];
	items[at] = entry;
	return 0;
}

static int compare_names(const void *left, const void *right)
{
	const char *first = (*(struct pcat_namesakes *const *)left)->name;
	const char *second = (*(struct pcat_namesakes *const *)right)->name;
	int order = pcat_compare_nocase(first, second);

	return order ? order : strcmp(first, second);
}

static int load(struct pcat_view *view, struct pcat_metric_library *library)
{
	struct pcat_metric_entries entries = { 0 };
	int err = read_tables(view, &entries, library);

	if (!err && !entries.count && pcat_table_hint(view))
		err = pcat_append(&view->arena, &library->hints, pcat_table_hint(view));
	if (!err)
		err = pcat_add_portable_metrics(&view->arena, &view->machine, &entries);
	for (size_t i = 0; !err && i < view->user_metrics.count; i++)
		err = add_entry(&view->arena, library, view->user_metrics.items[i]);
	for (size_t i = 0; !err && i < entries.count; i++)
		err = add_entry(&view->arena, library, &entries.items[i]);
	pcat_sort(&library->names, compare_names);
	return err;
}

int pcat_view_metrics(struct pcat_view *view, const struct pcat_metric_library **library)
{
	if (!view->metrics) {
		struct pcat_metric_library *loaded =
			pcat_new(&view->arena, struct pcat_metric_library);
		int err = loaded ? load(view, loaded) : -ENOMEM;

		if (err)
			return err;
		view->metrics = loaded;
	}
	*library = view->metrics;
	return 0;
}
