/* What to open for a list of metrics, so that the events of each count together. */
#pragma once

#include "catalog/metric/metrics.h"

/*
 * A slot is one event of the specs, numbered as pmucat_config_get_spec_position() does.
 * An event has several slots if it is in several groups.
 */
struct pcat_metric_schedule {
	struct pcat_strings specs; /* "{a,b}" or "a"; a NULL follows the last */
	struct pcat_positions event_of_slot;
	/* By metric and then by event of the list: the slot to use, or PCAT_NOWHERE. */
	size_t **slots;
};

/*
 * Metrics that cannot be computed are left out, so there may be no spec. The metrics must
 * be the handle's.
 */
int pcat_schedule_metrics(struct pmucat *cat, struct pcat_arena *arena,
			  const struct pmucat_metrics *metrics,
			  struct pcat_metric_schedule *schedule);
