/* A simulation file, resolved for one machine. docs/simulation.md has its format. */
#pragma once

#include "counter/simulation/code.h"

struct pcat_rate {
	struct pcat_code code;
	struct pcat_set cpus;
	double value; /* raw counts a second, or a gauge's reading */
	bool is_gauge;
};

/* General counters that another program keeps for itself. */
struct pcat_pinning {
	struct pcat_set pmus;
	struct pcat_set cpus;
	unsigned int counters;
};

/* The state of the machine from one time until the next phase. */
struct pcat_phase {
	uint64_t start;			     /* in nanoseconds */
	PCAT_VECTOR(struct pcat_rate) rates; /* only those that change */
	PCAT_VECTOR(struct pcat_pinning) pinnings;
	struct pcat_set offline;
	int thread_cpu;
};

struct pcat_scenario {
	PCAT_VECTOR(struct pcat_phase) phases; /* the first starts at 0 */
	bool has_default_rate;
	double default_rate;
	double highest_rate;
	int paranoid_level;
	uint64_t descriptor_limit;
};

/* One with no rates and no limits, in which nothing happens. */
int pcat_scenario_init(struct pcat_arena *arena, const struct pcat_machine *machine,
		       struct pcat_scenario *scenario);
/* Adds a file to a new scenario. The result borrows from the handle's view. */
int pcat_scenario_read(struct pmucat *cat, struct pcat_arena *arena, const char *path,
		       struct pcat_scenario *scenario);

/*
 * The phase's rate for the code on that CPU, or else the earlier rate, which may be NULL.
 * A rate for the code's own modes wins over one that names no mode; then the later wins.
 */
const struct pcat_rate *pcat_phase_find_rate(const struct pcat_phase *phase,
					     const struct pcat_code *code, int cpu,
					     const struct pcat_rate *earlier);
