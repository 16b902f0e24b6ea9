/* What to open for a list of metrics, so that the events of each count together. */
#pragma once

#include "catalog/metric/metrics.h"

/*
 * A position is that of one event in the specs, as pmucat_config_get_spec_position()
 * gives it. An event has several positions if it is in several groups.
 */
struct pcat_bundled_events {
	struct pcat_strings specs; /* "{a,b}" or "a"; a NULL follows the last */
	struct pcat_positions event_at;
	/* By metric, then by event of the list: its position, or PCAT_NOWHERE. */
	size_t **positions;
};

/*
 * Metrics that cannot be computed are left out, so there may be no spec. The metrics must
 * be the handle's.
 */
int pcat_bundle_events(struct pmucat *cat, struct pcat_arena *arena,
		       const struct pmucat_metrics *metrics,
		       struct pcat_bundled_events *bundled);
