/* From a name to its metrics on one machine: often one, or one for each kind of core. */
#pragma once

#include "catalog/metric/compile.h"
#include "catalog/metric/metrics.h"

struct pcat_instances {
	struct pmucat_metric *items;
	size_t count;
	size_t capacity;
};

/* The result is in the compiler's scratch, and what it points to in the list's arena. */
int pcat_instantiate(struct pcat_compiler *compiler, const struct pmucat_metrics *list,
		     const struct pcat_namesakes *namesakes,
		     struct pcat_instances *instances);

/* Adds what only a metric that is kept needs: its groups, threshold and warnings. */
int pcat_complete_metric(struct pcat_compiler *compiler, struct pmucat_metric *metric);

/* Appends the parts of a definition's groups, which may be NULL. */
int pcat_split_groups(struct pcat_arena *arena, const char *groups,
		      struct pcat_strings *names);
