/* From counts to the values of metrics. None of this needs a handle. */
#pragma once

#include "catalog/metric/bundles.h"
#include "catalog/metric/evaluator.h"

struct pcat_metric_reading {
	/* Extrapolated for multiplexing, but without the event's scale. NaN for none. */
	double count;
	double coverage;     /* the fraction of the time in which it was counting */
	const char *problem; /* why it has no count; may be NULL. Values borrow it */
	bool is_confined;    /* a thread's on one kind of core, and so not extrapolated */
	bool is_user_only;   /* kernel mode was left out for lack of rights */
};

struct pcat_measurement {
	/* One for each position of bundled; if that is NULL, for each event. */
	const struct pcat_metric_reading *readings;
	const struct pcat_bundled_events *bundled;
	/* In place of those: one for each input of the program, of any kind. */
	const struct pcat_metric_reading *inputs;
	double seconds[PCAT_CLOCK_COUNT];	      /* NaN where unknown */
	const char *clock_problems[PCAT_CLOCK_COUNT]; /* and why; may be NULL */
	double time; /* for records; NaN without intervals */
};

struct pmucat_value {
	const struct pmucat_metric *metric;
	const struct pcat_metric_place *place;
	const char *status;
	const char *reason;  /* NULL if it has a number */
	const char *warning; /* may be NULL */
	double number;
	double coverage;
	double time;
	enum pmucat_threshold threshold;
	bool lacks_reading; /* it needs a count of which its place has no word at all */
};

struct pmucat_values {
	struct pcat_arena arena;
	PCAT_VECTOR(struct pmucat_value) list; /* set its count to 0 to use it again */
	struct pcat_strings warnings;
};

/* An empty list that keeps the metrics alive, or NULL without memory. */
struct pmucat_values *pcat_values_new(const struct pmucat_metrics *metrics);

/*
 * Appends a value for each metric that applies to the place: not one for another kind of
 * core, nor, if the place is a PMU, one with an event of another PMU. It allocates only
 * to grow the list.
 */
int pcat_evaluate(struct pcat_evaluator *evaluator,
		  const struct pcat_measurement *measurement,
		  struct pmucat_values *values);
