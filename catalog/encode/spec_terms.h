/* Applies the terms between a spec's slashes to its drafts. */
#pragma once

#include "catalog/encode/resolve.h"

/* Applies all the terms but naming, the one that named the event, which may be NULL. */
int pcat_apply_terms(struct pcat_resolver *resolver, const struct pcat_spec_event *event,
		     const struct pcat_spec_term *naming, struct pcat_drafts *drafts);

/* Whether only perf acts on it. A PMU's own field or event of that name goes first. */
bool pcat_term_is_for_perf(const struct pcat_pmu *pmu, const struct pcat_spec_term *term);
