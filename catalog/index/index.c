/* A part's first record is its head. Each of the others is one bucket of a hash table. */
#include "catalog/index/index.h"

#include <string.h>

#include "base/text.h"
#include "catalog/sources/libpfm/installation.h"
#include "catalog/sources/libpfm/source.h"
#include "catalog/sources/tables.h"

#define HEAD 0
#define FIRST_BUCKET 1
#define ENTRIES_PER_BUCKET 2

struct pcat_index {
	struct pcat_cached parts[PCAT_NOT_INDEXED];
	bool has_libpfm;	       /* its part is open */
	struct pcat_map libpfm_events; /* from a key to the number of models with it */
};

static size_t bucket_of(const char *key, size_t bucket_count)
{
	return pcat_hash(key) % bucket_count;
}

/* A table may define a name twice for one target, and then the first counts. */
static bool repeats_earlier(const struct pcat_entries *bucket,
			    const struct pcat_entry *entry)
{
	pcat_for_each(earlier, bucket) {
		if (earlier->pmus == entry->pmus &&
		    !strcmp(earlier->definition->name, entry->definition->name))
			return true;
	}
	return false;
}

static int write_buckets(struct pcat_arena *arena, const struct pcat_entries *entries,
			 struct pcat_record_writer *writer)
{
	size_t count = entries->count / ENTRIES_PER_BUCKET + 1;
	struct pcat_entries *buckets = pcat_alloc(arena, count, sizeof(*buckets));

	if (!buckets)
		return -ENOMEM;
	pcat_for_each(entry, entries) {
		const char *key = pcat_name_key(arena, entry->definition->name);
		struct pcat_entries *bucket =
			key ? &buckets[bucket_of(key, count)] : NULL;

		if (!bucket || (!repeats_earlier(bucket, entry) &&
				pcat_append(arena, bucket, *entry)))
			return -ENOMEM;
	}
	for (size_t i = 0; i < count; i++) {
		pcat_for_each(entry, &buckets[i])
			pcat_put_entry(&writer->bytes, entry);
		pcat_end_record(writer);
	}
	return 0;
}

static int write_sources(struct pcat_request *request, enum pcat_index_part part,
			 struct pcat_record_writer *writer)
{
	struct pcat_entries entries = { 0 };
	int err = 0;

	for (size_t i = 0; !err && i < pcat_source_count; i++) {
		request->source = pcat_sources[i].source;
		if (pcat_sources[i].part == part)
			err = pcat_sources[i].read(request, &entries);
	}
	return err ? err : write_buckets(request->arena, &entries, writer);
}

static void put_binding(struct pcat_buffer *bytes, const struct pcat_binding *binding)
{
	pcat_put_number(bytes, binding->table.source);
	pcat_put_string(bytes, binding->table.name);
	pcat_put_string(bytes, binding->target.name);
	pcat_put_number(bytes, (unsigned int)binding->target.general_counters);
	pcat_put_number(bytes, (unsigned int)binding->target.fixed_counters);
	pcat_put_set(bytes, &binding->pmus);
}

static struct pcat_binding get_binding(struct pcat_unpacker *record)
{
	struct pcat_binding binding = { 0 };

	binding.table.source =
		(enum pcat_source)pcat_get_number(record, PCAT_SOURCE_COUNT - 1);
	binding.table.name = pcat_get_string(record);
	binding.target.name = pcat_get_string(record);
	binding.target.general_counters = (int)pcat_get_number(record, UINT32_MAX);
	binding.target.fixed_counters = (int)pcat_get_number(record, UINT32_MAX);
	pcat_get_set(record, &binding.pmus);
	return binding;
}

/* The head holds the bindings of the tables that have events. */
static int build_names(void *context, struct pcat_record_writer *writer)
{
	struct pcat_view *view = context;
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_TABLES struct pcat_open_tables tables = { 0 };
	struct pcat_request request = { .machine = &view->machine,
					.arena = &arena,
					.view = view,
					.tables = &tables };
	int err = pcat_open_tables(view, &arena, &tables);

	if (err)
		return err;
	writer->is_transient = tables.have_changed;
	pcat_for_each(table, &tables.list) {
		for (size_t i = 0; i < table->count; i++) {
			if (table->bindings[i].target.table_has_events)
				put_binding(&writer->bytes, &table->bindings[i]);
		}
	}
	pcat_end_record(writer);
	return write_sources(&request, PCAT_IN_NAMES, writer);
}

static int key_names(struct pcat_view *view, struct pcat_cached *names)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };

	pcat_put_string(&key, view->kind);
	for (int owner = 0; owner < PCAT_OWNER_COUNT; owner++) {
		const struct pcat_catalog_state *catalog = &view->catalogs[owner];

		if (catalog->path && !catalog->revision)
			return 0;
		pcat_put_string(&key, catalog->revision);
	}
	return pcat_cached_set_key(names, "names", &key);
}

int pcat_index_open(struct pcat_view *view)
{
	struct pcat_cached *names;
	struct pcat_unpacker head;
	int err;

	view->index = pcat_new(&view->arena, struct pcat_index);
	if (!view->index)
		return -ENOMEM;
	names = &view->index->parts[PCAT_IN_NAMES];
	*names = pcat_view_cached(view, build_names);
	err = key_names(view, names);
	if (!err)
		err = pcat_cached_read(names, HEAD, &view->arena, &head);
	while (!err && pcat_unpacker_has_more(&head)) {
		struct pcat_binding binding = get_binding(&head);

		err = pcat_append(&view->arena, &view->bindings, binding);
	}
	return err ? err : pcat_unpacker_finish(&head);
}

/* The head holds the keys of the events, once for each model that has them. */
static int build_libpfm(void *context, struct pcat_record_writer *writer)
{
	struct pcat_view *view = context;
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_request request = { .machine = &view->machine,
					.arena = &arena,
					.view = view };
	struct pcat_libpfm_source *source;
	struct pcat_strings events = { 0 };
	int err = pcat_view_libpfm(view, &source);

	if (!err)
		err = pcat_libpfm_list_event_names(source, &arena, &events);
	if (err)
		return err;
	writer->is_transient =
		!pcat_equal(source->identity, view->libpfm_installation->identity);
	pcat_for_each(event, &events) {
		const char *key = pcat_name_key(&arena, *event);

		if (!key)
			return -ENOMEM;
		pcat_put_string(&writer->bytes, key);
	}
	pcat_end_record(writer);
	return write_sources(&request, PCAT_IN_LIBPFM, writer);
}

static int key_libpfm(struct pcat_view *view)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };
	struct pcat_cached *part = &view->index->parts[PCAT_IN_LIBPFM];
	struct pcat_cached keyed = pcat_view_cached(view, build_libpfm);
	int err = part->build ? 0 : pcat_find_libpfm(view);

	if (err || part->build)
		return err;
	pcat_put_string(&key, view->kind);
	pcat_put_string(&key, view->libpfm_installation->identity);
	if (view->libpfm_installation->identity)
		err = pcat_cached_set_key(&keyed, "libpfm", &key);
	if (!err)
		*part = keyed;
	return err;
}

static int count_event(struct pcat_arena *arena, struct pcat_map *counts, const char *key)
{
	int *count = pcat_map_get(counts, key);

	if (!count)
		count = pcat_new(arena, int);
	if (!count)
		return -ENOMEM;
	++*count;
	return pcat_map_put(arena, counts, key, count);
}

static int open_libpfm(struct pcat_view *view)
{
	struct pcat_index *index = view->index;
	struct pcat_map counts = { 0 };
	struct pcat_unpacker head;
	int err;

	if (index->has_libpfm)
		return 0;
	err = key_libpfm(view);
	if (!err)
		err = pcat_cached_read(&index->parts[PCAT_IN_LIBPFM], HEAD, &view->arena,
				       &head);
	while (!err && pcat_unpacker_has_more(&head))
		err = count_event(&view->arena, &counts, pcat_get_string(&head));
	if (!err)
		err = pcat_unpacker_finish(&head);
	index->libpfm_events = counts;
	index->has_libpfm = !err;
	return err;
}

int pcat_index_count_libpfm_models(struct pcat_view *view, struct pcat_arena *arena,
				   const char *event, int *count)
{
	const char *key = pcat_name_key(arena, event);
	int err = key ? key_libpfm(view) : -ENOMEM;
	const int *found;

	*count = -1;
	if (err || !pcat_cached_lasts(&view->index->parts[PCAT_IN_LIBPFM]))
		return err;
	err = open_libpfm(view);
	found = pcat_map_get(&view->index->libpfm_events, key);
	*count = found ? *found : 0;
	return err;
}

static int read_bucket(struct pcat_cached *part, size_t bucket, struct pcat_arena *arena,
		       const char *name, struct pcat_entries *entries)
{
	struct pcat_unpacker record;
	int err = pcat_cached_read(part, FIRST_BUCKET + bucket, arena, &record);

	while (!err && pcat_unpacker_has_more(&record)) {
		struct pcat_entry entry;

		pcat_get_entry(&record, &entry);
		err = record.err;
		if (!err && (!name || pcat_equal_loosely(entry.definition->name, name)))
			err = pcat_append(arena, entries, entry);
	}
	return err;
}

int pcat_index_read(struct pcat_view *view, enum pcat_index_part part,
		    struct pcat_arena *arena, const char *name,
		    struct pcat_entries *entries)
{
	struct pcat_cached *cached = &view->index->parts[part];
	int err = part == PCAT_IN_LIBPFM ? open_libpfm(view) : 0;
	size_t bucket_count = cached->record_count - FIRST_BUCKET;
	const char *key;

	for (size_t i = 0; !err && !name && i < bucket_count; i++)
		err = read_bucket(cached, i, arena, NULL, entries);
	if (err || !name)
		return err;
	key = pcat_name_key(arena, name);
	return key ? read_bucket(cached, bucket_of(key, bucket_count), arena, name,
				 entries)
		   : -ENOMEM;
}

int pcat_index_key_derived(struct pcat_view *view, const char *kind,
			   struct pcat_cached *derived)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };
	int err = open_libpfm(view);

	for (int part = 0; !err && part < PCAT_NOT_INDEXED; part++) {
		if (!view->index->parts[part].name)
			return 0;
		pcat_put_string(&key, view->index->parts[part].name);
	}
	return err ? err : pcat_cached_set_key(derived, kind, &key);
}
