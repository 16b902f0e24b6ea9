/* Every metric that a view's sources define: the user's, the tables' and the portable. */
#pragma once

#include "catalog/handle/view.h"

/* The entries of one name, in order of precedence. */
struct pcat_namesakes {
	const char *name;
	PCAT_VECTOR(const struct pcat_metric_entry *) entries;
};

struct pcat_bound_latency {
	const char *event;
	struct pcat_set pmus;
	double cycles;
};

struct pcat_metric_library {
	PCAT_VECTOR(struct pcat_namesakes *) names; /* sorted */
	struct pcat_map by_name;
	PCAT_VECTOR(struct pcat_bound_latency) latencies; /* in order of precedence */
	struct pcat_strings hints;
};

/* Loads it on first need. It lasts as the view does. */
int pcat_view_metrics(struct pcat_view *view, const struct pcat_metric_library **library);
