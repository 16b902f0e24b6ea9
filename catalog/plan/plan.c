#include "catalog/plan.h"

#include <stdlib.h>

#include "catalog/handle.h"

static struct pmucat_group *find_group(struct pmucat_plan *plan,
				       const struct pmucat_config *config)
{
	struct pmucat_group fresh = { .pmu_position = config->pmu_position,
				      .cpus = config->cpus,
				      .cpus_text = config->cpus_text,
				      .user_group = config->group,
				      .is_assumed = true };

	pcat_for_each(group, &plan->groups) {
		if (group->pmu_position == config->pmu_position &&
		    group->user_group == config->group &&
		    pcat_set_equal(&group->cpus, &config->cpus))
			return group;
	}
	if (pcat_append(&plan->arena, &plan->groups, fresh))
		return NULL;
	return &plan->groups.items[plan->groups.count - 1];
}

int pcat_plan_configs(struct pmucat *cat, const struct pmucat_configs *configs,
		      unsigned int flags, struct pmucat_plan **plan)
{
	PCAT_SCOPED_PLAN struct pmucat_plan *made = calloc(1, sizeof(*made));
	int err = made ? pcat_need_view(cat) : -ENOMEM;

	(void)flags;
	if (err)
		return err;
	made->configs = pcat_configs_share(configs);
	for (size_t i = 0; i < configs->list.count; i++) {
		struct pcat_plan_member member = { .config = &configs->list.items[i],
						   .position = i };
		struct pmucat_group *group = find_group(made, member.config);

		if (!group || pcat_append(&made->arena, &group->members, member))
			return -ENOMEM;
	}
	*plan = made;
	made = NULL;
	return 0;
}

void pmucat_plan_free(struct pmucat_plan *plan)
{
	if (!plan)
		return;
	pmucat_configs_free(plan->configs);
	pcat_arena_release(&plan->arena);
	free(plan);
}

void pcat_plan_release(struct pmucat_plan **plan)
{
	pmucat_plan_free(*plan);
	*plan = NULL;
}
