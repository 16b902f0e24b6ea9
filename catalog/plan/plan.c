#include <stdlib.h>

#include "base/limits.h"
#include "catalog/plan/planner.h"

static int fill_plan(struct pcat_planner *planner)
{
	struct pmucat_plan *plan = planner->plan;
	int err;

	pcat_for_each(warning, &plan->configs->warnings) {
		if (pcat_append(&plan->arena, &plan->warnings, *warning))
			return -ENOMEM;
	}
	err = pcat_start_pmu_plans(planner);
	for (size_t i = 0; !err && i < planner->pmu_plans.count; i++) {
		err = pcat_check_work(planner->view,
				      planner->scratch->size + plan->arena.size);
		if (!err)
			err = pcat_split_into_groups(planner,
						     planner->pmu_plans.items[i]);
	}
	return err;
}

int pcat_plan_on_view(struct pcat_view *view, const struct pmucat_configs *configs,
		      unsigned int flags, struct pmucat_plan **plan)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_planner planner = { .view = view,
					.diag = view->diag,
					.scratch = &scratch,
					.flags = flags,
					.steps = PCAT_MAX_PLAN_STEPS };
	int err;

	planner.plan = calloc(1, sizeof(*planner.plan));
	if (!planner.plan)
		return -ENOMEM;
	planner.plan->configs = pcat_configs_share(configs);
	err = fill_plan(&planner);
	if (err)
		pmucat_plan_free(planner.plan);
	else
		*plan = planner.plan;
	return err;
}

int pcat_plan_configs(struct pmucat *cat, const struct pmucat_configs *configs,
		      unsigned int flags, struct pmucat_plan **plan)
{
	int err = pcat_need_view(cat);

	return err ? err : pcat_plan_on_view(cat->view, configs, flags, plan);
}

int pmucat_plan_groups(struct pmucat *cat, const char *const *specs,
		       const struct pmucat_placement *placement,
		       struct pmucat_plan **plan)
{
	PCAT_SCOPED_CONFIGS struct pmucat_configs *configs = NULL;
	int err = pmucat_encode_all(cat, specs, placement, &configs);

	return pcat_done(&cat->diag,
			 err ? err : pcat_plan_configs(cat, configs, 0, plan));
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

size_t pmucat_plan_get_count(const struct pmucat_plan *plan)
{
	return plan->groups.count;
}

const struct pmucat_group *pmucat_plan_get(const struct pmucat_plan *plan,
					   size_t position)
{
	return position < plan->groups.count ? &plan->groups.items[position] : NULL;
}

uint64_t pmucat_plan_get_descriptor_count(const struct pmucat_plan *plan)
{
	uint64_t descriptors = 0;

	pcat_for_each(group, &plan->groups)
		descriptors += pmucat_group_get_descriptor_count(group);
	return descriptors;
}

const char *pmucat_plan_get_warning(const struct pmucat_plan *plan, size_t position)
{
	return pcat_strings_get(&plan->warnings, position);
}

const char *pmucat_group_get_pmu(const struct pmucat_group *group)
{
	return group->members.items[0].config->pmu;
}

const char *pmucat_group_get_cpus(const struct pmucat_group *group)
{
	return group->cpus_text;
}

int pmucat_group_next_cpu(const struct pmucat_group *group, int after)
{
	return pcat_set_next(&group->cpus, after);
}

size_t pmucat_group_get_count(const struct pmucat_group *group)
{
	return group->members.count;
}

const struct pmucat_config *pmucat_group_get(const struct pmucat_group *group,
					     size_t position)
{
	return position < group->members.count ? group->members.items[position].config
					       : NULL;
}

bool pmucat_group_has_added_leader(const struct pmucat_group *group)
{
	return group->members.items[0].position == PCAT_ADDED_LEADER;
}

uint64_t pmucat_group_get_descriptor_count(const struct pmucat_group *group)
{
	return (uint64_t)group->members.count * pcat_set_count(&group->cpus);
}

size_t pmucat_group_get_counter_count(const struct pmucat_group *group)
{
	return group->counters;
}

const char *pmucat_group_get_counters_source(const struct pmucat_group *group)
{
	return group->counters_source;
}

bool pmucat_group_is_fewest(const struct pmucat_group *group)
{
	return !group->is_unproven;
}
