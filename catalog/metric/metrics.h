/* Metrics as callers see them. A list keeps its view alive, and does not change. */
#pragma once

#include "catalog/handle/view.h"
#include "catalog/metric/program.h"

/* For what has no position. */
#define PCAT_NOWHERE SIZE_MAX

struct pmucat_metric {
	const struct pmucat_metrics *list;
	const struct pcat_metric_entry *entry;
	const char *name; /* NAME_0, NAME_1 and so on for a formula with '?' */
	const char *formula;
	const char *pmu;
	const struct pcat_pmu *core; /* the one of several that it is for; or NULL */
	int parameter;		     /* the value of '?', or -1 */
	struct pcat_strings groups;
	struct pcat_calculation value;
	struct pcat_calculation threshold; /* empty if it has none */
	struct pcat_positions events;	   /* in the list's */
	PCAT_VECTOR(const struct pcat_input *) constants;
	struct pcat_strings warnings;

	const char *problem; /* why it cannot be computed; or NULL */
	enum pcat_refusal refusal;
	const char *driver_refusal; /* why it cannot be counted; or NULL */
	/* Why it is wrong for a place that holds several parts of that level; or NULL. */
	const char *flaw;
	enum pcat_level flaw_level;
};

struct pmucat_metrics {
	atomic_size_t references;
	struct pcat_arena arena;
	struct pcat_view *view;
	struct pcat_program program;
	PCAT_VECTOR(struct pmucat_metric) list;
	/* The distinct events, each as the first input that has its encoding. */
	PCAT_VECTOR(const struct pcat_input *) events;
	size_t *event_of_input; /* by the input's position; may be PCAT_NOWHERE */
	struct pcat_strings hints;
};

#define PCAT_SCOPED_METRICS PCAT_CLEANUP(pcat_metrics_release)
void pcat_metrics_release(struct pmucat_metrics **metrics);
/* Keeps the list alive until the arena is released. */
int pcat_metrics_lend(const struct pmucat_metrics *metrics, struct pcat_arena *arena);

/* pmucat_select_metrics() on any view. */
int pcat_select_metrics(struct pcat_view *view, const char *const *names,
			const struct pmucat_metric_options *options,
			struct pmucat_metrics **metrics);

/* Fails unless the list was made from the handle's current view. */
int pcat_need_own_metrics(struct pmucat *cat, const struct pmucat_metrics *metrics);

/* Refuses the first metric that cannot be computed. */
int pcat_need_usable_metrics(struct pcat_diag *diag,
			     const struct pmucat_metrics *metrics);
