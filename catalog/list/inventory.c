#include "catalog/list/inventory.h"

#include <stdlib.h>

#include "base/text.h"
#include "catalog/index/index.h"
#include "catalog/index/merge.h"
#include "catalog/list/winners.h"
#include "catalog/sources/libpfm/installation.h"
#include "catalog/sources/table_hint.h"
#include "catalog/sources/tracepoints.h"

/* Each event is a record, so that a search reads only those that it finds. */
enum {
	EVENT_COUNT,
	FIRST_EVENT,
};

static int build_fixed(void *context, struct pcat_record_writer *writer)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_view *view = context;
	struct pcat_event_list events = { 0 };
	struct pcat_entries entries = { 0 };
	int err = pcat_merge(view, &arena, PCAT_FIXED_STEPS, NULL, &entries);

	if (!err)
		err = pcat_list_winners(view, &arena, &entries, &events);
	if (err)
		return err;
	pcat_put_number(&writer->bytes, events.count);
	pcat_end_record(writer);
	pcat_for_each(event, &events) {
		bool is_bare = event->spec == event->entry.definition->name;

		pcat_put_entry(&writer->bytes, &event->entry);
		pcat_put_string(&writer->bytes, event->pmu);
		pcat_put_string(&writer->bytes, is_bare ? NULL : event->spec);
		pcat_put_string(&writer->bytes, event->problem);
		pcat_put_number(&writer->bytes, event->is_on_core);
		pcat_end_record(writer);
	}
	return 0;
}

static int read_fixed(struct pcat_listing *listing, size_t position)
{
	struct pcat_cached *cached = &listing->cached_events;
	struct pmucat_event *event = pcat_new(cached->arena, struct pmucat_event);
	struct pcat_unpacker record;
	int err = event ? pcat_cached_read(cached, FIRST_EVENT + position, cached->arena,
					   &record)
			: -ENOMEM;

	if (err)
		return err;
	pcat_get_entry(&record, &event->entry);
	if (record.err)
		return record.err;
	event->pmu = pcat_get_string(&record);
	event->spec = pcat_get_optional_string(&record);
	if (!event->spec)
		event->spec = event->entry.definition->name;
	event->problem = pcat_get_optional_string(&record);
	event->is_on_core = pcat_get_number(&record, 1);
	err = pcat_unpacker_finish(&record);
	if (!err)
		listing->fixed[position] = event;
	return err;
}

static void release_texts(void *listing)
{
	pcat_arena_release(&((struct pcat_listing *)listing)->text_arena);
}

static int load_listing(struct pcat_view *view)
{
	struct pcat_listing *listing = pcat_new(&view->arena, struct pcat_listing);
	struct pcat_unpacker record;
	int err;

	if (!listing || pcat_arena_own(&view->arena, release_texts, listing))
		return -ENOMEM;
	listing->cached_events = pcat_view_cached(view, build_fixed);
	err = pcat_index_key_derived(view, "list", NULL, &listing->cached_events);
	if (!err)
		err = pcat_cached_read(&listing->cached_events, EVENT_COUNT, &view->arena,
				       &record);
	if (err)
		return err;
	listing->count = pcat_get_number(&record, INT32_MAX);
	listing->fixed = pcat_alloc(&view->arena, listing->count,
				    sizeof(const struct pmucat_event *));
	err = listing->fixed ? pcat_unpacker_finish(&record) : -ENOMEM;
	if (!err)
		view->listing = listing;
	return err;
}

/* Appends the fixed entries of just that name, and notes that the overlay lists them. */
static int add_namesakes(struct pcat_view *view, struct pcat_arena *arena,
			 const char *name, struct pcat_entries *entries,
			 struct pcat_strings *replaced)
{
	struct pcat_entries found = { 0 };
	size_t before = entries->count;
	int err = pcat_merge(view, arena, PCAT_FIXED_STEPS, name, &found);

	pcat_for_each(entry, &found) {
		if (!err && pcat_equal_nocase(entry->definition->name, name))
			err = pcat_append(arena, entries, *entry);
	}
	return err || entries->count == before ? err : pcat_append(arena, replaced, name);
}

int pcat_take_inventory(struct pcat_view *view, struct pcat_arena *arena,
			bool with_tracepoints, struct pcat_inventory *inventory)
{
	unsigned int steps =
		PCAT_OVERLAY_STEPS & ~(with_tracepoints ? 0 : PCAT_STEP_TRACEPOINTS);
	struct pcat_entries entries = { 0 };
	struct pcat_entries own = { 0 };
	int err = view->listing ? 0 : load_listing(view);

	*inventory = (struct pcat_inventory){ 0 };
	if (!err)
		err = pcat_merge(view, arena, steps, NULL, &entries);
	if (!err)
		err = pcat_sort_entries(arena, &entries);
	own = entries;
	for (size_t i = 0; !err && i < own.count; i = pcat_end_of_name(&own, i))
		err = add_namesakes(view, arena, own.items[i].definition->name, &entries,
				    &inventory->replaced);
	if (err)
		return err;
	inventory->listing = view->listing;
	return pcat_list_winners(view, arena, &entries, &inventory->overlay);
}

static size_t count_fixed(const struct pcat_inventory *inventory)
{
	return inventory->listing ? inventory->listing->count : 0;
}

size_t pcat_inventory_size(const struct pcat_inventory *inventory)
{
	return count_fixed(inventory) + inventory->overlay.count;
}

static int compare_with_name(const void *name, const void *item)
{
	return pcat_compare_nocase(name, *(const char *const *)item);
}

static bool is_replaced(const struct pcat_inventory *inventory,
			const struct pmucat_event *event)
{
	const struct pcat_strings *replaced = &inventory->replaced;

	return replaced->count &&
	       bsearch(event->entry.definition->name, replaced->items, replaced->count,
		       sizeof(*replaced->items), compare_with_name);
}

int pcat_inventory_get(const struct pcat_inventory *inventory, size_t position,
		       const struct pmucat_event **event)
{
	struct pcat_listing *listing = inventory->listing;
	int err;

	*event = NULL;
	if (position >= count_fixed(inventory)) {
		*event = &inventory->overlay.items[position - count_fixed(inventory)];
		return 0;
	}
	err = listing->fixed[position] ? 0 : read_fixed(listing, position);
	if (!err && !is_replaced(inventory, listing->fixed[position]))
		*event = listing->fixed[position];
	return err;
}

int pcat_finish_list(struct pcat_view *view, struct pmucat_events *events)
{
	const char *libpfm_problem = view->libpfm_installation->problem;
	const char *table_hint = pcat_table_hint(view);
	struct pcat_tracepoints tracepoints;
	const char *hint;
	/* No category has an empty name, so this reads only the state of tracefs. */
	int err = pcat_view_tracepoints(view, &events->arena, "", &tracepoints);

	if (!err && table_hint)
		err = pcat_append(&events->arena, &events->hints, table_hint);
	if (err)
		return err;
	hint = pcat_tracepoints_hint(view, &tracepoints);
	if (hint &&
	    (pcat_view_is_host(view) || tracepoints.state == PCAT_TRACEFS_UNREADABLE))
		err = pcat_append(&events->arena, &events->hints, hint);
	if (!err && libpfm_problem)
		err = pcat_append(&events->arena, &events->hints, libpfm_problem);
	return err ? err : pcat_view_lend(view, &events->arena);
}
