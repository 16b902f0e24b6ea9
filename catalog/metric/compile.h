/* From a metric's entry to operations of a program. */
#pragma once

#include "catalog/metric/inputs.h"

struct pcat_compiler {
	struct pcat_input_maker maker;
	struct pcat_arena *scratch;
	struct pcat_map expansions; /* by scope */
	unsigned int depth;
	size_t walks;
};

/* What a formula's names are read against. */
struct pcat_scope {
	const struct pcat_metric_entry *entry;
	const struct pcat_pmu *core; /* the one of several that it is for; or NULL */
	int parameter;		     /* the value of '?', or -1 */
};

/*
 * Sets *formula to the recipe that was taken. A bad formula is no failure: one of the
 * calculation's inputs then has the problem.
 */
int pcat_compile_metric(struct pcat_compiler *compiler, const struct pcat_scope *scope,
			const char **formula, struct pcat_calculation *calculation);
int pcat_compile_threshold(struct pcat_compiler *compiler, const struct pcat_scope *scope,
			   struct pcat_calculation *calculation);

/* The first of its inputs that has a problem, or NULL. */
const struct pcat_input *pcat_first_fault(const struct pcat_calculation *calculation);
