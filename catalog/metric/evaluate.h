/* From counts to the values of metrics. None of this needs a handle. */
#pragma once

#include "catalog/metric/bundles.h"

/* Where counts were taken. All zeroes is the whole machine. */
struct pcat_metric_place {
	const struct pcat_set *cpus; /* that it holds; NULL for all */
	const struct pcat_pmu *pmu;  /* if only this PMU's counts are taken; or NULL */
	bool has_unknown_cpus;	 /* so the constants that depend on them are unknown */
	enum pcat_level level;	 /* how large it is, if its CPUs are unknown */
	bool is_of_tasks;	 /* threads or a cgroup were counted there */
	bool counts_idle;	 /* the CPUs themselves were, and they may have idled */
	bool has_unknown_target; /* so neither of those is known to be false */
	/* CPUs that went offline after the machine was read; may be NULL. */
	const struct pcat_set *offline;
	/* For records: the key is "cpu", "socket", "node" and so on, or NULL. */
	const char *key;
	int64_t number;
	const char *label; /* such as "S0-D0-C3"; may be NULL */
};

/* A place, with its constants worked out. */
struct pcat_evaluator;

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

/* Copies the place, but borrows its strings. The arena must outlive the values. */
int pcat_evaluator_new(struct pcat_arena *arena, const struct pmucat_metrics *metrics,
		       const struct pcat_metric_place *place,
		       struct pcat_evaluator **evaluator);

/*
 * Appends a value for each metric that applies to the place: not one for another kind of
 * core, nor, if the place is a PMU, one with an event of another PMU. It allocates only
 * to grow the list.
 */
int pcat_evaluate(struct pcat_evaluator *evaluator,
		  const struct pcat_measurement *measurement,
		  struct pmucat_values *values);
