/*
 * Opening perf events, in three steps: perf/groups.c takes the planned groups,
 * perf/trial.c lets the kernel correct them, and perf/attach.c opens the result on each
 * CPU or thread.
 */
#pragma once

#include <linux/perf_event.h>

#include "catalog/encode/configs.h"
#include "counter/counters.h"
#include "sysfs/machine/topology.h"

/* What makes a read a struct pcat_reading. */
#define PCAT_READ_FORMAT                                      \
	(PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | \
	 PERF_FORMAT_TOTAL_TIME_RUNNING)

/* One config in a group. */
struct pcat_counter {
	const struct pmucat_config *config;
	const struct pcat_pmu *pmu;
	const char *name;
	struct pmucat_count *total; /* NULL for a leader that the plan added */
	union pcat_whole_attr attr; /* as the kernel takes it */
	size_t subgroup;
	bool is_refused;
	bool needs_leader; /* it opens only under the group's first member */
};

/* A planned group. If the kernel cannot run it whole, it is opened as subgroups. */
struct pcat_group {
	const struct pcat_pmu *pmu;
	struct pcat_set cpus;
	PCAT_VECTOR(struct pcat_counter) members; /* the leader first */
	size_t subgroup_count;
	struct pcat_counter **listed; /* what pcat_list_subgroup() fills */
};

/* The pid and cpu of perf_event_open(). */
struct pcat_target {
	pid_t pid; /* or a cgroup's descriptor */
	int cpu;
	bool is_cgroup;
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
	PCAT_VECTOR(struct pcat_group) groups;
	uint64_t descriptors_needed;
	int cgroup_fd; /* or -1 */
	struct pcat_parts sockets;
	struct pcat_parts nodes;
	struct pcat_cpu_times *cpu_times; /* NULL until an event needs them */
};

/* Whether the events are opened on each CPU, and not on threads. */
static inline bool pcat_counts_on_cpus(const struct pcat_opener *opener)
{
	return opener->options.target == PMUCAT_TARGET_CPUS ||
	       opener->options.target == PMUCAT_TARGET_CGROUP;
}

static inline struct pmucat_placement pcat_placement_of(const struct pcat_opener *opener)
{
	return (struct pmucat_placement){ sizeof(struct pmucat_placement),
					  opener->options.cpus, opener->options.scope };
}

static inline bool pcat_reads_in_user_space(const struct pcat_opener *opener)
{
	return (opener->options.flags & PMUCAT_READ_IN_USER_SPACE) &&
	       !opener->system->simulation;
}

/* open.c */

/* pmucat_probe() on any kernel. */
int pcat_probe(const struct pcat_system *system, struct pmucat *cat, const char *spec);

/* totals.c */

/* Gives the counters a total for each event, with no slots yet. */
int pcat_add_totals(struct pcat_opener *opener);
/* Puts a slot in the parts that a PMU counts for on that CPU; for NULL, the CPU's own. */
int pcat_place_slot(const struct pcat_opener *opener, const struct pcat_pmu *pmu, int cpu,
		    struct pcat_slot *slot);

/* metrics.c */

/* Replaces *specs, which may be NULL, by a copy with the metrics' events added. */
int pcat_add_metric_specs(struct pcat_opener *opener, const char *const **specs);
/* Call it once those specs have their totals. */
void pcat_find_metric_totals(struct pmucat_counters *counters);
/* Whether that event was added for a metric. */
bool pcat_is_for_metric(const struct pmucat_counters *counters, size_t spec_position);

/* cpu_time.c */

/* Gives the total of user_time or system_time its slots. */
int pcat_count_cpu_time(struct pcat_opener *opener, struct pmucat_count *total,
			bool is_user_time);

/* wall_time.c */

/* Gives the counters their wall_time, unless they have it. */
int pcat_time_counters(struct pmucat_counters *counters);

/* perf/groups.c */

/* Groups the configs that perf_event opens. */
int pcat_add_groups(struct pcat_opener *opener);
/*
 * Fills group->listed with a subgroup's members, the leader first, and returns their
 * number. The list starts with the whole group's leader if a member needs that.
 */
size_t pcat_list_subgroup(const struct pcat_group *group, size_t subgroup);
/* Opens a counter as a leader, or as a sibling of one. */
int pcat_open_counter(const struct pcat_system *system,
		      const struct pcat_counter *counter, struct pcat_target target,
		      int leader_fd);

/* perf/trial.c */

/* Opens each counter once, to adapt its attr to the kernel or mark it as refused. */
int pcat_admit_counters(struct pcat_opener *opener);
/* Splits the group into subgroups that open and run. */
int pcat_fit_group(struct pcat_opener *opener, struct pcat_group *group);

/* perf/equivalents.c */

/* Swaps a generic event that names its PMU for the PMU's own; -ENOENT if it has none. */
int pcat_use_own_event(struct pmucat *cat, const struct pcat_pmu *pmu,
		       struct perf_event_attr *attr);

/* perf/slots.c */

struct pcat_open_group;

/* A subgroup that has been opened on one CPU or thread. */
struct pcat_attached {
	const struct pcat_group *group;
	size_t subgroup;
	size_t thread; /* a position in the list of threads */
};

/* Gives the totals their slots. The two arrays describe the same count groups. */
int pcat_add_slots(struct pcat_opener *opener, const struct pcat_attached *attached,
		   const struct pcat_open_group *opened, size_t count);

/* perf/attach.c */

/* Fails if the descriptors that the groups need are not to be had. */
int pcat_budget_descriptors(struct pcat_opener *opener);
/* Opens every subgroup, stopped, and gives the totals their slots. */
int pcat_attach(struct pcat_opener *opener);

/* perf/refusal.c */

/* Why perf_event_open() gave err, with the remedy. NULL without memory. */
const char *pcat_explain_refusal(struct pcat_opener *opener,
				 const struct pcat_counter *counter,
				 struct pcat_target target, int err);
/* Leaves that as the message, and returns err. */
int pcat_fail_open(struct pcat_opener *opener, const struct pcat_counter *counter,
		   struct pcat_target target, int err);
