/* Which events a caller wants from a list or a search. */
#pragma once

#include "catalog/encode/events.h"
#include "catalog/handle/view.h"

struct pcat_filter {
	struct pmucat_filter given;
	struct pcat_set pmus;
};

/* Fails if the handle has no machine, or if the filter names what does not exist. */
int pcat_read_filter(struct pmucat *cat, struct pcat_arena *arena,
		     const struct pmucat_filter *given, struct pcat_filter *filter);

bool pcat_filter_wants(const struct pcat_filter *filter,
		       const struct pmucat_event *event);
