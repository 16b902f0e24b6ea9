#include <string.h>

#include "base/limits.h"
#include "catalog/plan/planner.h"

/* Sets of CPUs, on each of which the same events are wanted. */
struct regions {
	struct pcat_set *items;
	size_t count;
	size_t capacity;
};

/* A leader's modifiers that hold for its whole group, so events must agree in them. */
static const struct group_mode {
	bool pinned;
	bool exclusive;
} group_modes[] = { { true, false }, { true, true }, { false, false }, { false, true } };

static bool has_region(const struct regions *regions, const struct pcat_set *cpus)
{
	pcat_for_each(region, regions) {
		if (pcat_set_equal(region, cpus))
			return true;
	}
	return false;
}

/* Cuts the regions so that the CPUs are exactly some of them. */
static int cut_regions(struct pcat_arena *arena, struct regions *regions,
		       const struct pcat_set *cpus)
{
	struct pcat_set rest;

	if (pcat_set_copy(arena, &rest, cpus))
		return -ENOMEM;
	for (size_t i = 0, count = regions->count; i < count; i++) {
		struct pcat_set region = regions->items[i];
		struct pcat_set outside;

		pcat_set_remove_all(&rest, &region);
		if (!pcat_set_intersects(&region, cpus) ||
		    pcat_set_is_within(&region, cpus))
			continue;
		if (pcat_set_copy(arena, &outside, &region))
			return -ENOMEM;
		pcat_set_remove_all(&outside, cpus);
		pcat_set_keep(&regions->items[i], cpus);
		if (pcat_append(arena, regions, outside))
			return -ENOMEM;
	}
	return pcat_set_is_empty(&rest) ? 0 : pcat_append(arena, regions, rest);
}

/* The CPUs are empty on a machine that does not tell them. */
static bool stays_whole(const struct pcat_planner *planner, const struct pcat_set *cpus)
{
	return (planner->flags & PCAT_PLAN_WHOLE_CONFIGS) || pcat_set_is_empty(cpus);
}

static int find_regions(struct pcat_planner *planner,
			const struct pcat_pmu_plan *pmu_plan, struct regions *regions)
{
	pcat_for_each(request, &pmu_plan->requests) {
		const struct pmucat_config *config = (*request)->config;
		int err;

		if ((config->group && !config->settings.modifiers.pinned) ||
		    has_region(regions, &config->cpus))
			continue;
		err = stays_whole(planner, &config->cpus)
			      ? pcat_append(planner->scratch, regions, config->cpus)
			      : cut_regions(planner->scratch, regions, &config->cpus);
		if (err)
			return err;
	}
	return 0;
}

static bool is_last_problem(const struct pcat_last_packing *last,
			    const struct pcat_schedule *base,
			    const struct pcat_demand *demands, size_t count)
{
	return last->demands && last->count == count &&
	       !memcmp(&last->base, base, sizeof(*base)) &&
	       !memcmp(last->demands, demands, count * sizeof(*demands));
}

/* Leaves the answer in planner->last. */
static int pack(struct pcat_planner *planner, const struct pcat_schedule *base,
		const struct pcat_plan_requests *requests)
{
	struct pcat_last_packing *last = &planner->last;
	struct pcat_demand *demands =
		pcat_alloc(planner->scratch, requests->count, sizeof(*demands));

	if (!demands)
		return -ENOMEM;
	for (size_t i = 0; i < requests->count; i++)
		demands[i] = requests->items[i]->demand;
	if (is_last_problem(last, base, demands, requests->count))
		return 0;
	*last = (struct pcat_last_packing){ .base = *base,
					    .demands = demands,
					    .count = requests->count };
	if (planner->steps < PCAT_LEAST_PLAN_STEPS)
		planner->steps = PCAT_LEAST_PLAN_STEPS;
	return pcat_pack(planner->scratch, base, demands, requests->count,
			 &planner->steps, &last->packing);
}

static int mark_unproven(struct pcat_planner *planner,
			 const struct pcat_pmu_plan *pmu_plan)
{
	const struct pcat_packing *packing = &planner->last.packing;
	struct pmucat_plan *plan = planner->plan;

	plan->groups.items[plan->groups.count - 1].is_unproven = true;
	return pcat_strings_add(
		&plan->arena, &plan->warnings,
		"%zu groups on %s may not be the fewest: the search ended at its limit, having shown only that %zu are needed",
		packing->group_count, pcat_pmu_label(pmu_plan->supply.counters.pmu),
		packing->lower_bound);
}

static int add_packed_groups(struct pcat_planner *planner,
			     const struct pcat_pmu_plan *pmu_plan,
			     const struct pcat_plan_requests *requests,
			     const struct pcat_set *cpus)
{
	const struct pcat_packing *packing = &planner->last.packing;
	struct pcat_plan_requests *groups =
		pcat_alloc(planner->scratch, packing->group_count, sizeof(*groups));
	int err = groups ? 0 : -ENOMEM;

	for (size_t i = 0; !err && i < requests->count; i++)
		err = pcat_append(planner->scratch, &groups[packing->group_of[i]],
				  requests->items[i]);
	for (size_t i = 0; !err && i < packing->group_count; i++) {
		err = pcat_add_group(planner, pmu_plan, &groups[i], cpus);
		if (!err && packing->lower_bound < packing->group_count)
			err = mark_unproven(planner, pmu_plan);
	}
	return err;
}

/* Those that the driver refuses, or that do not fit even alone, get a group each. */
static int split_loose(struct pcat_planner *planner, const struct pcat_pmu_plan *pmu_plan,
		       const struct pcat_plan_requests *loose,
		       const struct pcat_set *cpus)
{
	struct pcat_plan_requests fitting = { 0 };
	struct pcat_schedule base;
	struct pcat_schedule trial;
	int err = 0;

	pcat_schedule_pinned(pmu_plan, cpus, &fitting, &base);
	trial = base;
	for (size_t i = 0; !err && i < loose->count; i++) {
		struct pcat_plan_requests alone = { .items = &loose->items[i],
						    .count = 1 };
		const struct pcat_demand *demand = &loose->items[i]->demand;
		struct pcat_shortage shortage;

		if (!loose->items[i]->config->driver_refusal &&
		    pcat_schedule_add(&trial, demand, i, &shortage)) {
			pcat_schedule_remove(&trial, demand, i);
			err = pcat_append(planner->scratch, &fitting, loose->items[i]);
		} else {
			err = pcat_add_given_group(planner, pmu_plan, &alone, cpus);
		}
	}
	if (!err)
		err = pack(planner, &base, &fitting);
	return err ? err : add_packed_groups(planner, pmu_plan, &fitting, cpus);
}

static int split_region(struct pcat_planner *planner,
			const struct pcat_pmu_plan *pmu_plan, const struct pcat_set *cpus,
			const struct group_mode *group_mode)
{
	struct pcat_plan_requests loose = { 0 };

	pcat_for_each(request, &pmu_plan->requests) {
		const struct pmucat_config *config = (*request)->config;
		const struct pcat_modifiers *modifiers = &config->settings.modifiers;

		if (config->group || modifiers->pinned != group_mode->pinned ||
		    modifiers->exclusive != group_mode->exclusive)
			continue;
		if (stays_whole(planner, cpus) ? !pcat_set_equal(cpus, &config->cpus)
					       : !pcat_set_is_within(cpus, &config->cpus))
			continue;
		if (pcat_append(planner->scratch, &loose, *request))
			return -ENOMEM;
	}
	if (!loose.count)
		return 0;
	/* Pinned events never take turns, so more groups would not help them. */
	if (group_mode->pinned && pmu_plan->supply.counters.general)
		return pcat_add_given_group(planner, pmu_plan, &loose, cpus);
	return split_loose(planner, pmu_plan, &loose, cpus);
}

/* As in perf, a group with :W falls apart if it does not fit. */
static int add_user_group(struct pcat_planner *planner,
			  const struct pcat_pmu_plan *pmu_plan,
			  const struct pcat_plan_requests *members)
{
	const struct pmucat_config *first = members->items[0]->config;
	const struct pcat_modifiers *modifiers = &first->settings.modifiers;
	const char *names;

	if (!(modifiers->perf_flags & PCAT_WEAK_GROUP) || modifiers->pinned ||
	    modifiers->exclusive ||
	    !pcat_only_lacks_room(pmu_plan, members, &first->cpus))
		return pcat_add_given_group(planner, pmu_plan, members, &first->cpus);
	names = pcat_describe_requests(planner->scratch, members);
	if (!names ||
	    pcat_strings_add(
		    &planner->plan->arena, &planner->plan->warnings,
		    "%s is split, since it is a weak group that does not fit on %s",
		    names, pcat_pmu_label(pmu_plan->supply.counters.pmu)))
		return -ENOMEM;
	return split_loose(planner, pmu_plan, members, &first->cpus);
}

static int keep_user_groups(struct pcat_planner *planner,
			    const struct pcat_pmu_plan *pmu_plan)
{
	const struct pcat_plan_requests *all = &pmu_plan->requests;
	int err = 0;

	for (size_t at = 0; !err && at < all->count;) {
		const struct pmucat_config *first = all->items[at]->config;
		struct pcat_plan_requests members = { .items = &all->items[at] };

		for (; at < all->count && all->items[at]->config->group == first->group;
		     at++)
			members.count++;
		if (first->group)
			err = add_user_group(planner, pmu_plan, &members);
	}
	return err;
}

/* The driver lets such events on the PMU together, even from different groups. */
static int warn_of_unguarded_filter(struct pcat_planner *planner,
				    const struct pcat_pmu_plan *pmu_plan)
{
	const struct pcat_plan_request *first = NULL;

	pcat_for_each(request, &pmu_plan->requests) {
		const struct pcat_register_value *value =
			&(*request)->demand.values[PCAT_UNGUARDED_FILTER];

		if (!value->tag)
			continue;
		if (!first)
			first = *request;
		if (pcat_compare_register_values(
			    value, &first->demand.values[PCAT_UNGUARDED_FILTER]))
			return pcat_strings_add(
				&planner->plan->arena, &planner->plan->warnings,
				"%s and %s differ in a filter that %s has once, and its driver does not keep them apart; count them in separate runs",
				first->config->spec, (*request)->config->spec,
				pcat_pmu_label(pmu_plan->supply.counters.pmu));
	}
	return 0;
}

static int compare_groups(const void *left, const void *right)
{
	const struct pmucat_group *first = left;
	const struct pmucat_group *second = right;

	if (first->first_position != second->first_position)
		return first->first_position < second->first_position ? -1 : 1;
	return pcat_set_next(&first->cpus, -1) - pcat_set_next(&second->cpus, -1);
}

int pcat_split_into_groups(struct pcat_planner *planner,
			   const struct pcat_pmu_plan *pmu_plan)
{
	struct pmucat_plan *plan = planner->plan;
	size_t earlier = plan->groups.count;
	struct regions regions = { 0 };
	int err = keep_user_groups(planner, pmu_plan);

	if (!err)
		err = warn_of_unguarded_filter(planner, pmu_plan);
	if (!err)
		err = find_regions(planner, pmu_plan, &regions);
	pcat_for_each(region, &regions) {
		for (size_t i = 0; !err && i < PCAT_COUNT(group_modes); i++)
			err = split_region(planner, pmu_plan, region, &group_modes[i]);
	}
	if (!err && plan->groups.count > earlier)
		pcat_sort_items(plan->groups.items + earlier,
				plan->groups.count - earlier, sizeof(*plan->groups.items),
				compare_groups);
	return err;
}
