#include "base/limits.h"
#include "catalog/plan/planner.h"

#define MOST_NAMES_IN_MESSAGE 12

struct sorter {
	struct pcat_planner *planner;
	struct pcat_pmu_plan **by_pmu;
	struct pcat_constraints constraints;
};

const char *pcat_describe_requests(struct pcat_arena *arena,
				   const struct pcat_plan_requests *requests)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	const struct pmucat_config *previous = NULL;
	size_t names = 0;

	pcat_for_each(request, requests) {
		const struct pmucat_config *config = (*request)->config;

		if (previous && previous->spec_position == config->spec_position)
			continue;
		previous = config;
		if (names++ < MOST_NAMES_IN_MESSAGE)
			pcat_buffer_printf(&text, "%s%s", names > 1 ? "," : "{",
					   config->spec);
	}
	pcat_buffer_add(&text, names > MOST_NAMES_IN_MESSAGE ? ",...}" : "}");
	return pcat_buffer_copy(&text, arena);
}

static int find_pmu_plan(struct sorter *sorter, int pmu, struct pcat_pmu_plan **pmu_plan)
{
	struct pcat_planner *planner = sorter->planner;

	*pmu_plan = sorter->by_pmu[pmu];
	if (*pmu_plan)
		return 0;
	*pmu_plan = sorter->by_pmu[pmu] =
		pcat_new(planner->scratch, struct pcat_pmu_plan);
	if (!*pmu_plan || pcat_append(planner->scratch, &planner->pmu_plans, *pmu_plan))
		return -ENOMEM;
	return pcat_find_supply(planner->view, &planner->view->machine.pmus.items[pmu],
				&(*pmu_plan)->supply);
}

static int add_request(struct sorter *sorter, struct pcat_plan_request *request, int pmu)
{
	struct pcat_planner *planner = sorter->planner;
	struct pcat_pmu_plan *pmu_plan = sorter->by_pmu[pmu];

	if (pmu_plan->requests.count == PCAT_MAX_PLANNED_EVENTS)
		return pcat_fail(
			planner->diag, -E2BIG,
			"more than %d events are for %s; ask for fewer at a time",
			PCAT_MAX_PLANNED_EVENTS, pmu_plan->supply.counters.pmu->name);
	if (pcat_append(planner->scratch, &pmu_plan->requests, request) ||
	    (request->config->settings.modifiers.pinned &&
	     pcat_append(planner->scratch, &pmu_plan->pinned, request)))
		return -ENOMEM;
	return pcat_find_demand(&sorter->constraints, &pmu_plan->supply, request->config,
				&request->demand);
}

/* Sets *pmus to the PMUs of the event that starts at *at, and moves *at past it. */
static int take_event(struct pcat_arena *arena, const struct pcat_plan_requests *group,
		      size_t *at, struct pcat_set *pmus)
{
	size_t event = group->items[*at]->config->spec_position;

	*pmus = (struct pcat_set){ 0 };
	for (; *at < group->count && group->items[*at]->config->spec_position == event;
	     ++*at) {
		if (pcat_set_add(arena, pmus, group->items[*at]->config->pmu_position))
			return -ENOMEM;
	}
	return 0;
}

/* Boxes of one family share a label, which would not tell them apart. */
static int refuse_mixed_pmus(struct pcat_planner *planner,
			     const struct pcat_plan_requests *group,
			     const struct pcat_set *earlier,
			     const struct pmucat_config *outsider)
{
	const char *names = pcat_describe_requests(planner->scratch, group);
	const struct pcat_pmu *pmu =
		&planner->view->machine.pmus.items[pcat_set_next(earlier, -1)];

	if (!names)
		return -ENOMEM;
	return pcat_refuse(
		planner->diag, PCAT_IMPOSSIBLE_GROUP,
		"%s cannot be one group: %s counts on %s and the events before it on %s, but a group has one hardware PMU; give each PMU its own braces",
		names, outsider->spec, outsider->pmu, pmu->name);
}

/*
 * A group repeats on each box or kind of core that its events are on, but one of those
 * must have them all. Sets *all to those PMUs.
 */
static int check_pmus(struct pcat_planner *planner,
		      const struct pcat_plan_requests *group, struct pcat_set *all)
{
	struct pcat_set common = { 0 };

	for (size_t at = 0; at < group->count;) {
		const struct pcat_plan_request *first = group->items[at];
		struct pcat_set pmus;

		if (take_event(planner->scratch, group, &at, &pmus))
			return -ENOMEM;
		if (first->is_software)
			continue;
		if (pcat_set_is_empty(all))
			common = pmus;
		if (!pcat_set_intersects(&common, &pmus))
			return refuse_mixed_pmus(planner, group, &common, first->config);
		if (pcat_set_add_all(planner->scratch, all, &pmus))
			return -ENOMEM;
		pcat_set_keep(&common, &pmus);
	}
	return 0;
}

/* The member whose PMU takes in the group's software events, or NULL if none can. */
static const struct pmucat_config *find_carrier(const struct pcat_plan_requests *group,
						const struct pcat_set *hardware)
{
	if (pcat_set_count(hardware) > 1)
		return NULL;
	pcat_for_each(request, group) {
		const struct pmucat_config *config = (*request)->config;

		if (!(*request)->is_software)
			return config->pmu_kind == PCAT_PMU_CORE ? config : NULL;
	}
	return group->items[0]->config;
}

static int add_user_group(struct sorter *sorter, const struct pcat_plan_requests *group)
{
	struct pcat_planner *planner = sorter->planner;
	struct pcat_set hardware = { 0 };
	int err = check_pmus(planner, group, &hardware);
	const struct pmucat_config *carrier = find_carrier(group, &hardware);

	for (size_t i = 0; !err && i < group->count; i++) {
		struct pcat_plan_request *request = group->items[i];
		const struct pmucat_config *config = request->config;
		bool joins = request->is_software && carrier &&
			     pcat_set_equal(&carrier->cpus, &config->cpus);

		if (request->is_software && !joins &&
		    pcat_strings_add(
			    &planner->plan->arena, &planner->plan->warnings,
			    "%s counts apart from the other events in its braces, which are not on one core PMU with the same CPUs",
			    config->spec))
			return -ENOMEM;
		err = add_request(sorter, request,
				  joins ? carrier->pmu_position : config->pmu_position);
	}
	return err;
}

/* A member of braces waits in group. A tool event takes no counter, and is in no plan. */
static int sort_config(struct sorter *sorter, struct pcat_plan_request *request,
		       size_t position, struct pcat_plan_requests *group)
{
	struct pcat_planner *planner = sorter->planner;
	const struct pmucat_config *config =
		&planner->plan->configs->list.items[position];
	struct pcat_pmu_plan *pmu_plan;
	int err;

	if (config->pmu_kind == PCAT_PMU_TOOL)
		return 0;
	err = find_pmu_plan(sorter, config->pmu_position, &pmu_plan);
	if (err)
		return err;
	*request = (struct pcat_plan_request){
		.config = config,
		.position = position,
		.is_software = pmu_plan->supply.counters.design->flags & PCAT_IS_SOFTWARE,
	};
	return config->group ? pcat_append(planner->scratch, group, request)
			     : add_request(sorter, request, config->pmu_position);
}

int pcat_start_pmu_plans(struct pcat_planner *planner)
{
	struct pcat_arena *scratch = planner->scratch;
	const struct pmucat_config *configs = planner->plan->configs->list.items;
	size_t count = planner->plan->configs->list.count;
	struct pcat_plan_request *requests =
		pcat_alloc(scratch, count, sizeof(*requests));
	struct pcat_plan_requests group = { 0 };
	struct sorter sorter = {
		.planner = planner,
		.by_pmu = pcat_alloc(scratch, planner->view->machine.pmus.count,
				     sizeof(struct pcat_pmu_plan *)),
		.constraints = { .view = planner->view, .arena = scratch },
	};
	int err = requests && sorter.by_pmu ? 0 : -ENOMEM;

	for (size_t i = 0; !err && i < count; i++) {
		err = sort_config(&sorter, &requests[i], i, &group);
		if (!err && group.count &&
		    (i + 1 == count || configs[i + 1].group != configs[i].group)) {
			err = add_user_group(&sorter, &group);
			group.count = 0;
		}
	}
	return err;
}
