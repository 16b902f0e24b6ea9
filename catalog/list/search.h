/* Search among things other than the machine's events. */
#pragma once

#include "catalog/encode/events.h"
#include "catalog/handle/view.h"

/* Sets *order to the positions of the events that have every word, best first. */
int pcat_rank_events(struct pcat_view *view, struct pcat_arena *arena, const char *query,
		     const struct pcat_event_list *events, size_t **order, size_t *count);
