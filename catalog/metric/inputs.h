/* What the names in a formula stand for on one machine. Each input is made once. */
#pragma once

#include "catalog/handle/view.h"
#include "catalog/metric/library.h"
#include "catalog/metric/program.h"

struct pcat_given_constant {
	const char *name;
	double value;
	bool is_used;
};

struct pcat_input_maker {
	struct pcat_view *view;
	struct pcat_arena *arena; /* holds the program */
	struct pcat_program *program;
	const struct pcat_metric_library *library;
	PCAT_VECTOR(struct pcat_given_constant) given;
	struct pcat_map inputs; /* by kind and name */
	unsigned int probes;	/* while not 0, an absent event is no surprise */
};

/* Takes in "NAME=VALUE" strings, which end in NULL; the array may be NULL. */
int pcat_read_given_constants(struct pcat_input_maker *maker, const char *const *texts);

/*
 * For an event, a clock or a latency. With a core PMU, an event of the cores is that
 * PMU's alone. A name that does not resolve gives an input with a problem.
 */
int pcat_input_for_name(struct pcat_input_maker *maker, const char *name,
			enum pcat_source source, const struct pcat_pmu *core,
			const struct pcat_input **input);
int pcat_input_for_constant(struct pcat_input_maker *maker, const char *name,
			    const struct pcat_pmu *core, const struct pcat_input **input);
/* For source_count() or aggr_nr() of an event that resolves. */
int pcat_input_for_tally(struct pcat_input_maker *maker, enum pcat_input_kind kind,
			 const struct pcat_input *event, const struct pcat_input **input);
/* An input with that problem; NULL stands for a text that could not be allocated. */
int pcat_input_for_fault(struct pcat_input_maker *maker, enum pcat_refusal refusal,
			 const char *problem, const struct pcat_input **input);

/* The value of source_count() or aggr_nr() for some CPUs and one PMU; NULL means all. */
double pcat_tally(const struct pcat_input *input, const struct pcat_set *cpus,
		  const struct pcat_pmu *pmu);

/* Whether the two count the same thing on the same CPUs. */
bool pcat_config_counts_alike(const struct pmucat_config *left,
			      const struct pmucat_config *right);

/* pcat_encode_spec(), but a refusal is spared the costly search for a "did you mean". */
int pcat_encode_quietly(struct pcat_view *view, const char *text,
			struct pmucat_configs **configs);
