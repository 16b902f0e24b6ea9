/*
 * Planning, in steps: pmu_plans.c finds the PMU whose groups each config goes in,
 * split.c divides a PMU's configs, and group.c checks each group and orders it.
 */
#pragma once

#include "catalog/plan/demands.h"
#include "catalog/plan/fewest_groups.h"
#include "catalog/plan/plan.h"

/* A config, as it is being planned. */
struct pcat_plan_request {
	const struct pmucat_config *config;
	size_t position;
	bool is_software;
	struct pcat_demand demand;
};

/* In the order of the configs. */
struct pcat_plan_requests {
	struct pcat_plan_request **items;
	size_t count;
	size_t capacity;
};

/* One PMU, and all that goes in its groups. */
struct pcat_pmu_plan {
	struct pcat_supply supply;
	struct pcat_plan_requests requests;
	struct pcat_plan_requests pinned; /* some of those */
};

/* The boxes of a family pose one problem after another, and get the same answer. */
struct pcat_last_packing {
	struct pcat_schedule base;
	const struct pcat_demand *demands;
	size_t count;
	struct pcat_packing packing;
};

struct pcat_planner {
	struct pcat_view *view;
	struct pcat_diag *diag;
	struct pcat_arena *scratch;
	struct pmucat_plan *plan;
	unsigned int flags;
	PCAT_VECTOR(struct pcat_pmu_plan *) pmu_plans; /* in order of first use */
	struct pcat_last_packing last;
	size_t steps; /* left for searching */
};

/* pmu_plans.c */

/* Refuses a user's group that no one PMU can have. */
int pcat_start_pmu_plans(struct pcat_planner *planner);
/* "{a,b}" for a message, with a long list cut short; NULL without memory. */
const char *pcat_describe_requests(struct pcat_arena *arena,
				   const struct pcat_plan_requests *requests);

/* split.c */

int pcat_split_into_groups(struct pcat_planner *planner,
			   const struct pcat_pmu_plan *pmu_plan);

/* group.c */

/* Starts a schedule with the watchdog and the pinned events that are no members. */
void pcat_schedule_pinned(const struct pcat_pmu_plan *pmu_plan,
			  const struct pcat_set *cpus,
			  const struct pcat_plan_requests *members,
			  struct pcat_schedule *schedule);
/* Adds the members to the plan as its last group. */
int pcat_add_group(struct pcat_planner *planner, const struct pcat_pmu_plan *pmu_plan,
		   const struct pcat_plan_requests *members, const struct pcat_set *cpus);
/* Whether they could be one group but for a lack of counters or registers. */
bool pcat_only_lacks_room(const struct pcat_pmu_plan *pmu_plan,
			  const struct pcat_plan_requests *members,
			  const struct pcat_set *cpus);
/* Adds members that must stay together: refuses or warns if they do not fit. */
int pcat_add_given_group(struct pcat_planner *planner,
			 const struct pcat_pmu_plan *pmu_plan,
			 const struct pcat_plan_requests *members,
			 const struct pcat_set *cpus);
