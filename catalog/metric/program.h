/*
 * Formulas as one machine has them: names are resolved, other metrics are expanded, and
 * dead branches are gone. A metric that several others use is there once.
 */
#pragma once

#include "catalog/encode/configs.h"
#include "catalog/metric/formula.h"
#include "catalog/sources/metric_entry.h"

enum pcat_input_kind {
	PCAT_INPUT_EVENT,
	PCAT_INPUT_SECONDS, /* duration_time, user_time or system_time */
	PCAT_INPUT_LATENCY,
	PCAT_INPUT_CONSTANT,
	PCAT_INPUT_SOURCE_COUNT,
	PCAT_INPUT_AGGR_NR,
	PCAT_INPUT_FAULT, /* stands in for a formula that is bad */
};

/* Arrays of clocks are indexed by enum pcat_tool_event. */
#define PCAT_CLOCK_COUNT (PCAT_SYSTEM_TIME + 1)

/* A number that comes from outside the formulas. */
struct pcat_input {
	enum pcat_input_kind kind;
	size_t position;
	const char *name;	   /* an event's spec, or a constant without its '#' */
	struct pcat_strings names; /* what a file of counts may call it */
	double value;		   /* for the whole machine; NaN if it is not known yet */
	bool is_given;		   /* by the caller, so it is the same in every place */
	bool varies;		   /* from one part of the machine to another */
	bool is_of_any_core;	   /* on a hybrid: a core event that names no PMU */
	enum pcat_tool_event clock;
	/* Of an event that resolves, and of the event that a function asks about. */
	const struct pmucat_configs *configs;
	const char *absence; /* the reason to give if it has no value */

	/* Why no metric that needs it can be used; or NULL. */
	const char *problem;
	enum pcat_refusal refusal;
	const char *driver_refusal; /* why it resolves, but will not open; or NULL */
};

/* Its operands are earlier operations. */
struct pcat_operation {
	enum pcat_operator op; /* PCAT_OP_NAME for any input */
	unsigned int height;
	size_t operands[PCAT_MOST_OPERANDS];
	const struct pcat_input *input;
	double value;	  /* for the whole machine; NaN unless the constants decide it */
	bool varies;	  /* that value may be another for a part of the machine */
	size_t last_walk; /* for compile.c */
};

struct pcat_program {
	PCAT_VECTOR(struct pcat_operation) operations;
	PCAT_VECTOR(struct pcat_input *) inputs;
};

struct pcat_positions {
	size_t *items;
	size_t count;
	size_t capacity;
};

/* One formula, with all that it uses. */
struct pcat_calculation {
	struct pcat_positions operations; /* in order; the last gives the result */
	PCAT_VECTOR(const struct pcat_input *) inputs;
};
