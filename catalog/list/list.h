/* The merge of all sources into the list of a machine's events. */
#pragma once

#include "catalog/encode/events.h"
#include "catalog/handle/view.h"

/* Appends every source's entries, in order of precedence. An alias has NULL for its PMUs.
 */
int pcat_list_entries(struct pcat_view *view, struct pcat_arena *arena,
		      bool with_tracepoints, struct pcat_entries *entries);

/* Gives each event its group, and sorts a group's members together. */
int pcat_group_events(struct pmucat_events *events);
