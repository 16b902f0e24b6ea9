/* A metric's definition as one machine has it. */
#pragma once

#include "base/set.h"
#include "db/metrics.h"

struct pcat_metric_entry {
	struct pcat_metric_definition definition;
	/* Formulas to choose from, in place of the definition's: the first that works. */
	struct pcat_strings recipes;
	enum pcat_source source;
	const char *origin;    /* its table, or "FILE:LINE"; may be NULL */
	struct pcat_set cores; /* the core PMUs that it is for */
};

struct pcat_metric_entries {
	struct pcat_metric_entry *items;
	size_t count;
	size_t capacity;
};
