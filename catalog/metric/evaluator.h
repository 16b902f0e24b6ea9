/* What a place means for a list of metrics, worked out once for all its measurements. */
#pragma once

#include "catalog/metric/metrics.h"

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

/* How a metric fits one place. */
struct pcat_metric_fit {
	bool applies;
	bool is_flawed;
	bool is_wider;	   /* all its events count for more than the place */
	bool is_elsewhere; /* and none of them is opened there */
	bool is_mixed;	   /* some do, and something else in it is the place's own */
	bool lacks_whole_cores;
	bool assumes_a_task; /* where the target is unknown */
};

/* A place, with its constants worked out. */
struct pcat_evaluator {
	const struct pmucat_metrics *metrics;
	struct pcat_metric_place place;
	struct pcat_set cpus;
	struct pcat_metric_fit *fits; /* by metric */
	double *constants;	      /* by input */
	double *results;	      /* by operation */
	bool has_offline_cpus;
};

/* Copies the place, but borrows its strings. The arena must outlive the values. */
int pcat_evaluator_new(struct pcat_arena *arena, const struct pmucat_metrics *metrics,
		       const struct pcat_metric_place *place,
		       struct pcat_evaluator **evaluator);
