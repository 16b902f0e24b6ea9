/* Which of a recording's events give an input's count: by name, else by encoding. */
#pragma once

#include "catalog/metric/recording/recording.h"

struct pcat_matcher;

/* The metrics' view must be the handle's current one. All is kept in the arena. */
int pcat_matcher_new(struct pcat_arena *arena, const struct pcat_recording *recording,
		     const struct pmucat_metrics *metrics, struct pcat_matcher **matcher);

/*
 * Sets a reading for each input that the metrics use, from the counts of one interval and
 * place. Reasons and warnings go in the arena of the values.
 */
int pcat_match_counts(struct pcat_matcher *matcher,
		      const struct pcat_recorded_count *counts, size_t count,
		      const struct pcat_metric_place *place, struct pmucat_values *values,
		      struct pcat_metric_reading *readings);
