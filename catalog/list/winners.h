/* From the merged entries to the events of a list: each name's winner on each PMU. */
#pragma once

#include "catalog/encode/events.h"
#include "catalog/handle/view.h"

/*
 * Sorts the entries, and gives their events in list order, unavailable ones included.
 * The events borrow from the entries' definitions, the view and the arena.
 */
int pcat_list_winners(struct pcat_view *view, struct pcat_arena *arena,
		      struct pcat_entries *entries, struct pcat_event_list *events);

/*
 * List order: core PMUs first, then the others by name; on one PMU, by the event's name.
 */
int pcat_compare_listed(const struct pmucat_event *first,
			const struct pmucat_event *second);
