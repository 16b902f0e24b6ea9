/* What differs for an event on a GPU, which has no perf_event_attr and no CPUs. */
#pragma once

#include "catalog/encode/draft.h"

/* The value of a user's term, which for the block may be a name. */
int pcat_gpu_read_value(struct pcat_diag *diag, const struct pcat_spec_term *term,
			uint64_t *value);

/* The spec must give a block or index that the definition lacks; count defaults to 1. */
int pcat_gpu_draft_start(struct pcat_arena *arena, struct pcat_draft *draft);
/* Refuses what selects no counter of the product, and what only perf_event could do. */
int pcat_gpu_draft_finish(struct pcat_arena *arena, struct pcat_draft *draft);
