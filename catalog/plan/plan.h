/* Configs, split into the groups to open them in. A plan owns all that it points to. */
#pragma once

#include "catalog/encode/configs.h"

/* For pcat_plan_member.position. */
#define PCAT_ADDED_LEADER SIZE_MAX

struct pcat_plan_member {
	/* Open it on the group's CPUs. A software event may be of another PMU. */
	const struct pmucat_config *config;
	size_t position;   /* among the configs that were planned */
	bool needs_leader; /* it opens only under this group's leader */
};

struct pmucat_group {
	PCAT_VECTOR(struct pcat_plan_member) members; /* the leader first */
	int pmu_position;			      /* the leader's */
	struct pcat_set cpus;
	const char *cpus_text;
	size_t first_position; /* the lowest of the members' */
	size_t counters;
	const char *counters_source;
	bool is_unproven; /* its PMU might do with fewer groups */
};

struct pmucat_plan {
	struct pcat_arena arena;
	struct pmucat_configs *configs;
	PCAT_VECTOR(struct pmucat_group) groups;
	struct pcat_strings warnings; /* the configs' first */
};

enum pcat_plan_flag {
	/*
	 * Put each config in exactly one group, whose CPUs are the config's. Without
	 * this, a config is cut up to share groups with those that cpu= has narrowed.
	 */
	PCAT_PLAN_WHOLE_CONFIGS = 1 << 0,
};

/*
 * Plans configs that the handle's current view gave, a GPU's too. Fails with -EINVAL and
 * a message for a group of the user's that cannot work. Free with pmucat_plan_free().
 */
int pcat_plan_configs(struct pmucat *cat, const struct pmucat_configs *configs,
		      unsigned int flags, struct pmucat_plan **plan);
/* The same for the configs of any view. */
int pcat_plan_on_view(struct pcat_view *view, const struct pmucat_configs *configs,
		      unsigned int flags, struct pmucat_plan **plan);

#define PCAT_SCOPED_PLAN PCAT_CLEANUP(pcat_plan_release)
void pcat_plan_release(struct pmucat_plan **plan);
