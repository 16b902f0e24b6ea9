/*
 * Time in the simulated kernel. As in Linux, pinned groups get their counters first. The
 * others are added in order until one does not fit, and the order rotates at each tick.
 */
#include "counter/simulation/kernel.h"

struct contenders {
	struct pcat_contender *items;
	size_t count;
};

/* One PMU on one CPU. */
struct pmu_state {
	struct pcat_schedule schedule;
	bool is_in_use;
	bool is_exclusive;
};

bool pcat_schedule_group(struct pcat_schedule *schedule,
			 struct pcat_simulated_event *leader)
{
	struct pcat_schedule tried = *schedule;
	struct pcat_shortage shortage;

	pcat_for_each_member(member, leader)
		if (member->is_enabled && member->demand.width &&
		    !pcat_schedule_add(&tried, &member->demand, member->serial,
				       &shortage))
			return false;
	*schedule = tried;
	return true;
}

static bool put_on_pmu(struct pmu_state *state, struct pcat_simulated_event *leader)
{
	if (state->is_exclusive || (leader->attr.exclusive && state->is_in_use) ||
	    !pcat_schedule_group(&state->schedule, leader))
		return false;
	state->is_in_use = true;
	state->is_exclusive = leader->attr.exclusive;
	return true;
}

/* The NMI watchdog's counter, and those that the scenario gives to another program. */
static void add_foreign_events(const struct pmucat_simulation *kernel,
			       const struct pcat_contender *place,
			       struct pmu_state *state)
{
	const struct pcat_supply *supply = &kernel->pmus[place->pmu->position].supply;
	struct pcat_demand general = {
		.counters = PCAT_FIRST_COUNTERS(supply->counters.general), .width = 1
	};
	struct pcat_shortage shortage;

	if (supply->watchdog)
		state->is_in_use |=
			pcat_schedule_add(&state->schedule, &supply->watchdog_demand,
					  PCAT_PINNED_OWNER, &shortage);
	pcat_for_each(pinning, &pcat_current_phase(kernel)->pinnings) {
		if (!pcat_set_has(&pinning->pmus, place->pmu->position) ||
		    !pcat_set_has(&pinning->cpus, place->cpu))
			continue;
		for (unsigned int i = 0; i < pinning->counters; i++)
			state->is_in_use |= pcat_schedule_add(
				&state->schedule, &general, PCAT_PINNED_OWNER, &shortage);
	}
}

/* How much of the time from 0 to end passes with that group first in the order. */
static uint64_t time_as_first(const struct pmucat_simulation *kernel, size_t first,
			      size_t count, uint64_t end)
{
	uint64_t tick = kernel->rotation_ns;
	uint64_t rest = end % (tick * count);
	uint64_t begun = rest > first * tick ? rest - first * tick : 0;

	return end / (tick * count) * tick + (begun < tick ? begun : tick);
}

/* The groups all want one PMU on one CPU, and the pinned ones come first. */
static void share_pmu(const struct pmucat_simulation *kernel, struct contenders groups,
		      uint64_t ns)
{
	struct pmu_state pinned = { 0 };

	add_foreign_events(kernel, groups.items, &pinned);
	for (; groups.count && groups.items->leader->attr.pinned;
	     groups.items++, groups.count--)
		groups.items->running =
			put_on_pmu(&pinned, groups.items->leader) ? ns : 0;
	for (size_t first = 0; first < groups.count; first++) {
		uint64_t share =
			time_as_first(kernel, first, groups.count, kernel->now + ns) -
			time_as_first(kernel, first, groups.count, kernel->now);
		struct pmu_state state = pinned;

		for (size_t i = 0; share && i < groups.count; i++) {
			struct pcat_contender *group =
				&groups.items[(first + i) % groups.count];

			if (!put_on_pmu(&state, group->leader))
				break;
			group->running += share;
		}
	}
}

static int compare_numbers(int64_t left, int64_t right)
{
	return (left > right) - (left < right);
}

static int compare_places(const struct pcat_contender *left,
			  const struct pcat_contender *right)
{
	int order = compare_numbers(left->pmu->position, right->pmu->position);

	return order ? order : compare_numbers(left->cpu, right->cpu);
}

static int compare_contenders(const void *left_item, const void *right_item)
{
	const struct pcat_contender *left = left_item;
	const struct pcat_contender *right = right_item;
	int order = compare_places(left, right);

	if (!order)
		order = compare_numbers(right->leader->attr.pinned,
					left->leader->attr.pinned);
	return order ? order
		     : compare_numbers((int64_t)left->leader->serial,
				       (int64_t)right->leader->serial);
}

static bool is_counting(const struct pcat_simulated_event *event)
{
	return event->is_open && event->leader == event && event->is_enabled &&
	       !event->is_dead && !event->is_lost;
}

/* The group's PMU is that of its hardware events. Its CPU is -1 if it cannot run now. */
static struct pcat_contender contender_of(const struct pmucat_simulation *kernel,
					  struct pcat_simulated_event *leader)
{
	struct pcat_contender group = { leader, leader->code.pmu, leader->cpu, 0 };

	pcat_for_each_member(member, leader)
		if (member->demand.width)
			group.pmu = member->code.pmu;
	if (leader->pid != -1)
		group.cpu = pcat_current_phase(kernel)->thread_cpu;
	if ((leader->cpu >= 0 && leader->cpu != group.cpu) ||
	    (group.pmu->kind == PCAT_PMU_CORE &&
	     !pcat_set_has(&group.pmu->cpus, group.cpu)))
		group.cpu = -1;
	return group;
}

/* Works out each group's share of that time, on one PMU and CPU or, for NULL, on all. */
static struct contenders share_time(const struct pmucat_simulation *kernel,
				    const struct pcat_contender *place, uint64_t ns)
{
	struct contenders all = { kernel->contenders.items, 0 };

	pcat_for_each(event, &kernel->events) {
		if (!is_counting(*event))
			continue;
		all.items[all.count] = contender_of(kernel, *event);
		all.count += !place || !compare_places(&all.items[all.count], place);
	}
	pcat_sort(&all, compare_contenders);
	for (size_t first = 0, end = 0; first < all.count; first = end) {
		struct pcat_contender *group = &all.items[first];

		while (end < all.count && !compare_places(group, &all.items[end]))
			end++;
		if (group->cpu < 0)
			continue;
		if (kernel->pmus[group->pmu->position].supply.counters.general)
			share_pmu(kernel, (struct contenders){ group, end - first }, ns);
		else
			for (size_t i = first; i < end; i++)
				all.items[i].running = ns;
	}
	return all;
}

bool pcat_simulation_would_run(struct pmucat_simulation *kernel, int fd)
{
	struct pcat_simulated_event *leader = pcat_find_simulated_event(kernel, fd);
	struct pcat_contender place = contender_of(kernel, leader);
	struct contenders groups =
		share_time(kernel, &place, kernel->rotation_ns * kernel->open_count);

	pcat_for_each(group, &groups)
		if (group->leader == leader)
			return group->running;
	return false;
}

static void run_within_phase(struct pmucat_simulation *kernel, uint64_t ns)
{
	struct contenders groups;

	if (!ns)
		return;
	groups = share_time(kernel, NULL, ns);
	pcat_for_each(group, &groups) {
		group->leader->is_lost =
			group->leader->attr.pinned && group->cpu >= 0 && !group->running;
		pcat_for_each_member(member, group->leader) {
			member->enabled += member->is_enabled ? ns : 0;
			member->running += member->is_enabled ? group->running : 0;
		}
	}
	kernel->now += ns;
}

void pcat_apply_phase(struct pmucat_simulation *kernel)
{
	const struct pcat_phase *phase = pcat_current_phase(kernel);
	bool has_moved = !kernel->phase || phase->thread_cpu != phase[-1].thread_cpu;

	pcat_for_each(entry, &kernel->events) {
		struct pcat_simulated_event *event = *entry;

		if (!event->is_open || event->is_dead)
			continue;
		pcat_update_rate(kernel, event,
				 event->cpu < 0 && has_moved ? 0 : kernel->phase);
		/* An uncore driver moves its events to another CPU. */
		if (event->pid != -1 || !pcat_set_has(&phase->offline, event->cpu) ||
		    event->leader->code.pmu->kind == PCAT_PMU_UNCORE)
			continue;
		event->is_dead = true;
		pcat_dissolve_group(event->leader);
	}
}

void pcat_simulation_run(struct pmucat_simulation *kernel, uint64_t ns)
{
	const struct pcat_phase *phases = kernel->scenario.phases.items;
	uint64_t end = kernel->now + ns;

	while (kernel->phase + 1 < kernel->scenario.phases.count &&
	       phases[kernel->phase + 1].start <= end) {
		run_within_phase(kernel, phases[kernel->phase + 1].start - kernel->now);
		kernel->phase++;
		pcat_apply_phase(kernel);
	}
	run_within_phase(kernel, end - kernel->now);
}

void pcat_simulate_exec(struct pmucat_simulation *kernel)
{
	pcat_for_each(event, &kernel->events) {
		(*event)->is_enabled |= (*event)->attr.enable_on_exec;
		(*event)->attr.enable_on_exec = 0;
	}
}
