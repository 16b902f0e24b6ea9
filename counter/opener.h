/*
 * Opening perf events, in three steps: lineup.c takes the planned groups, trial.c lets
 * the kernel correct them, and attach.c opens the result on each CPU or thread.
 */
#pragma once

#include <linux/perf_event.h>

#include "counter/counters.h"
#include "sysfs/machine/machine.h"

/* What makes a read a struct pcat_reading. */
#define PCAT_READ_FORMAT                                      \
	(PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | \
	 PERF_FORMAT_TOTAL_TIME_RUNNING)

/* Room for config4, which the system's header may lack. Kernels accept a zero tail. */
union pcat_attr {
	struct perf_event_attr attr;
	unsigned char bytes[144];
};

/* One config in a group. */
struct pcat_member {
	const struct pmucat_config *config;
	const struct pcat_pmu *pmu;
	const char *name;
	struct pmucat_count *total; /* NULL for a leader that the plan added */
	union pcat_attr attr;	    /* as the kernel takes it */
	size_t piece;
	bool is_refused;
	bool needs_leader; /* it opens only under the lineup's first member */
};

/* A planned group. The kernel may have it split into pieces, which are the real groups.
 */
struct pcat_lineup {
	const struct pcat_pmu *pmu;
	struct pcat_set cpus;
	PCAT_VECTOR(struct pcat_member) members; /* the leader first */
	size_t piece_count;
	struct pcat_member **listed; /* what pcat_list_piece() fills */
};

/* The pid and cpu of perf_event_open(). */
struct pcat_site {
	pid_t pid;
	int cpu;
};

struct pcat_opener {
	struct pmucat *cat;
	struct pcat_diag *diag;
	const struct pcat_machine *machine;
	const struct pcat_system *system;
	struct pmucat_counters *counters;
	struct pmucat_counter_options options;
	struct pcat_arena scratch; /* for what ends with the open */
	struct pmucat_configs *configs;
	struct pmucat_count **totals; /* for each config, the one that it adds to */
	struct pmucat_plan *plan;
	PCAT_VECTOR(struct pcat_lineup) lineups;
	uint64_t descriptors_needed;
};

/* open.c */

/* pmucat_probe() on any kernel. */
int pcat_probe(const struct pcat_system *system, struct pmucat *cat, const char *spec);

/* totals.c */

/* Gives the counters a total for each event, with no slots yet. */
int pcat_add_totals(struct pcat_opener *opener);

/* lineup.c */

/* Groups the configs that perf_event opens. */
int pcat_line_up(struct pcat_opener *opener);
/*
 * Fills lineup->listed with a piece's members, the leader first, and returns their
 * number. A leader that is listed only because others need it is of another piece.
 */
size_t pcat_list_piece(const struct pcat_lineup *lineup, size_t piece);
/* Opens a member as a leader, or as an enabled sibling of one. */
int pcat_open_member(const struct pcat_system *system, const struct pcat_member *member,
		     struct pcat_site site, int leader_fd);

/* trial.c */

/* Opens each member once, to adapt its attr to the kernel or mark it as refused. */
int pcat_admit_members(struct pcat_opener *opener);
/* Splits each lineup into pieces that open and run. */
int pcat_fit_lineups(struct pcat_opener *opener);

/* equivalents.c */

/* Swaps a generic event that names its PMU for the PMU's own; -ENOENT if it has none. */
int pcat_use_own_event(struct pmucat *cat, const struct pcat_pmu *pmu,
		       struct perf_event_attr *attr);

/* attach.c */

/* Fails if the descriptors that the lineups need are not to be had. */
int pcat_budget_descriptors(struct pcat_opener *opener);
/* Opens every piece, stopped, and gives the totals their slots. */
int pcat_attach(struct pcat_opener *opener);

/* refusal.c */

/* Why perf_event_open() gave err, with the remedy. NULL without memory. */
const char *pcat_explain_refusal(struct pcat_opener *opener,
				 const struct pcat_member *member, struct pcat_site site,
				 int err);
/* Leaves that as the message, and returns err. */
int pcat_fail_open(struct pcat_opener *opener, const struct pcat_member *member,
		   struct pcat_site site, int err);
