/* A part's records are a head, a list of its names, and the buckets of a hash table. */
#include "catalog/index/index.h"

#include <string.h>

#include "base/text.h"
#include "catalog/sources/libpfm/installation.h"
#include "catalog/sources/libpfm/source.h"
#include "catalog/sources/tables.h"

#define HEAD 0
#define NAMES 1
#define FIRST_BUCKET 2

struct pcat_index {
	struct pcat_cached parts[PCAT_NOT_INDEXED];
	const char *libpfm_events; /* the head of that part, once it is open */
};

/* The entries of a bucket, in their order. */
struct link {
	const struct pcat_entry *entry;
	struct link *next;
};

static size_t bucket_of(const char *name, size_t bucket_count)
{
	return pcat_hash_loosely(name) % bucket_count;
}

/* The first entry of the bucket with just that name, and on those PMUs unless NULL. */
static const struct pcat_entry *first_like(const struct link *bucket, const char *name,
					   const struct pcat_set *pmus)
{
	while ((pmus && bucket->entry->pmus != pmus) ||
	       strcmp(bucket->entry->definition->name, name))
		bucket = bucket->next;
	return bucket->entry;
}

static void write_names(struct link *const *buckets, size_t count,
			struct pcat_record_writer *writer)
{
	for (size_t i = 0; i < count; i++) {
		for (const struct link *link = buckets[i]; link; link = link->next) {
			const char *name = link->entry->definition->name;

			if (first_like(buckets[i], name, NULL) == link->entry)
				pcat_put_string(&writer->bytes, name);
		}
	}
	pcat_end_record(writer);
}

/* A table may define a name twice for one target, and then the first counts. */
static void write_bucket(const struct link *bucket, struct pcat_record_writer *writer)
{
	for (const struct link *link = bucket; link; link = link->next) {
		const struct pcat_entry *entry = link->entry;

		if (entry->source == PCAT_SOURCE_SYSFS ||
		    first_like(bucket, entry->definition->name, entry->pmus) == entry)
			pcat_put_entry(&writer->bytes, entry);
	}
	pcat_end_record(writer);
}

static int write_entries(struct pcat_arena *arena, const struct pcat_entries *entries,
			 struct pcat_record_writer *writer)
{
	size_t count = entries->count + 1;
	struct link **buckets = pcat_alloc(arena, count, sizeof(void *));
	struct link *links = pcat_alloc(arena, entries->count, sizeof(*links));

	if (!buckets || !links)
		return -ENOMEM;
	for (size_t i = entries->count; i--;) {
		const struct pcat_entry *entry = &entries->items[i];
		struct link **bucket =
			&buckets[bucket_of(entry->definition->name, count)];

		links[i] = (struct link){ entry, *bucket };
		*bucket = &links[i];
	}
	write_names(buckets, count, writer);
	for (size_t i = 0; i < count; i++)
		write_bucket(buckets[i], writer);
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
	return err ? err : write_entries(request->arena, &entries, writer);
}

static void put_binding(struct pcat_buffer *bytes, const struct pcat_binding *binding)
{
	pcat_put_number(bytes, binding->table.source);
	pcat_put_string(bytes, binding->table.name);
	pcat_put_string(bytes, binding->target.name);
	pcat_put_number(bytes, (unsigned int)binding->target.general_counters);
	pcat_put_number(bytes, (unsigned int)binding->target.fixed_counters);
	pcat_put_set(bytes, &binding->pmus);
	pcat_put_set(bytes, &binding->cores);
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
	pcat_get_set(record, &binding.cores);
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

int pcat_index_key_tables(struct pcat_view *view, const char *kind,
			  struct pcat_cached *part)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };

	pcat_put_string(&key, view->kind);
	for (int owner = 0; owner < PCAT_OWNER_COUNT; owner++) {
		const struct pcat_catalog_state *catalog = &view->catalogs[owner];

		if (catalog->path && !catalog->revision)
			return 0;
		pcat_put_string(&key, catalog->revision);
	}
	return pcat_cached_set_key(part, kind, &key);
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
	err = pcat_index_key_tables(view, "names", names);
	if (!err)
		err = pcat_cached_read(names, HEAD, &view->arena, &head);
	while (!err && pcat_unpacker_has_more(&head)) {
		struct pcat_binding binding = get_binding(&head);

		err = pcat_append(&view->arena, &view->bindings, binding);
	}
	view->has_read_tables = true;
	return err ? err : pcat_unpacker_finish(&head);
}

/* The head holds each event's key between blanks, once for each model that has it. */
static int build_libpfm(void *context, struct pcat_record_writer *writer)
{
	struct pcat_view *view = context;
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_request request = { .machine = &view->machine,
					.arena = &arena,
					.view = view };
	struct pcat_libpfm_source *source;
	PCAT_SCOPED_BUFFER struct pcat_buffer keys = { 0 };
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
		pcat_buffer_printf(&keys, " %s ", key);
	}
	if (keys.failed)
		return -ENOMEM;
	pcat_put_string(&writer->bytes, pcat_buffer_text(&keys));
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

static int open_libpfm(struct pcat_view *view)
{
	struct pcat_index *index = view->index;
	struct pcat_unpacker head;
	int err;

	if (index->libpfm_events)
		return 0;
	err = key_libpfm(view);
	if (!err)
		err = pcat_cached_read(&index->parts[PCAT_IN_LIBPFM], HEAD, &view->arena,
				       &head);
	if (!err)
		index->libpfm_events = pcat_get_string(&head);
	return err;
}

int pcat_index_count_libpfm_models(struct pcat_view *view, struct pcat_arena *arena,
				   const char *event, int *count)
{
	const char *key = pcat_name_key(arena, event);
	const char *word = key ? pcat_format(arena, " %s ", key) : NULL;
	int err = word ? key_libpfm(view) : -ENOMEM;

	*count = -1;
	if (err || !pcat_cached_lasts(&view->index->parts[PCAT_IN_LIBPFM]))
		return err;
	err = open_libpfm(view);
	if (err)
		return err;
	*count = 0;
	for (const char *at = view->index->libpfm_events; (at = strstr(at, word)); at++)
		++*count;
	return 0;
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

	for (size_t i = 0; !err && !name && i < bucket_count; i++)
		err = read_bucket(cached, i, arena, NULL, entries);
	if (err || !name)
		return err;
	return read_bucket(cached, bucket_of(name, bucket_count), arena, name, entries);
}

int pcat_index_read_names(struct pcat_view *view, enum pcat_index_part part,
			  struct pcat_arena *arena, struct pcat_strings *names)
{
	struct pcat_unpacker record;
	int err = part == PCAT_IN_LIBPFM ? open_libpfm(view) : 0;

	if (!err)
		err = pcat_cached_read(&view->index->parts[part], NAMES, arena, &record);
	while (!err && pcat_unpacker_has_more(&record)) {
		const char *name = pcat_get_string(&record);

		err = pcat_append(arena, names, name);
	}
	return err;
}

int pcat_index_key_derived(struct pcat_view *view, const char *kind,
			   const char *other_input, struct pcat_cached *derived)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };
	int err = open_libpfm(view);

	for (int part = 0; !err && part < PCAT_NOT_INDEXED; part++) {
		if (!view->index->parts[part].name)
			return 0;
		pcat_put_string(&key, view->index->parts[part].name);
	}
	pcat_put_string(&key, other_input);
	return err ? err : pcat_cached_set_key(derived, kind, &key);
}
