/* Formulas of the tables that are known to be wrong for more than one CPU or socket. */
#pragma once

#include "catalog/metric/metrics.h"

/* Sets the metric's flaw, if it has one. */
void pcat_find_flaw(struct pmucat_metric *metric);

/* Whether it has a flaw that holds for those CPUs, or for the whole machine if NULL. */
bool pcat_is_flawed_on(const struct pmucat_metric *metric, const struct pcat_set *cpus);
