#include "catalog/metric/schedule.h"

#include <string.h>

#include "catalog/metric/constants.h"
#include "catalog/plan/plan.h"

/* Each try asks the planner, so only the latest groups of a PMU are tried. */
#define MOST_TRIES 4

/* Events that open on the same PMUs and CPUs, and are known to fit together. */
struct bundle {
	struct pcat_set events;
	const struct pmucat_configs *home; /* those of any one of them */
	size_t first_slot;
};

/* Some of one metric's events. */
struct share {
	size_t metric;
	struct pcat_set events;
	size_t size;
	size_t bundle;
};

struct scheduler {
	struct pmucat *cat;
	struct pcat_arena *scratch;
	const struct pmucat_metrics *metrics;
	PCAT_VECTOR(struct share) shares;
	PCAT_VECTOR(struct bundle) bundles;
};

static const struct pmucat_configs *configs_of(const struct scheduler *scheduler,
					       int event)
{
	return scheduler->metrics->events.items[event]->configs;
}

static bool have_one_home(const struct pmucat_configs *left,
			  const struct pmucat_configs *right)
{
	for (size_t i = 0; left->list.count == right->list.count && i < left->list.count;
	     i++) {
		if (left->list.items[i].pmu_position !=
			    right->list.items[i].pmu_position ||
		    !pcat_set_equal(&left->list.items[i].cpus,
				    &right->list.items[i].cpus))
			return false;
	}
	return left->list.count == right->list.count;
}

static bool may_group(const struct pmucat_metric *metric)
{
	const struct pcat_machine *machine = &metric->list->view->machine;

	switch (metric->entry->definition.grouping) {
	case PCAT_GROUP_NEVER:
		return false;
	case PCAT_GROUP_UNLESS_SMT:
		return pcat_count_parts(machine, NULL, PCAT_LEVEL_CPU) ==
		       pcat_count_parts(machine, NULL, PCAT_LEVEL_CORE);
	case PCAT_GROUP_UNLESS_WATCHDOG:
		return machine->facts->nmi_watchdog == 0;
	default: /* a threshold's own events are never added */
		return true;
	}
}

/* The kernel's own events take no counter, so they are never out of step. */
static bool takes_a_counter(const struct pcat_input *event)
{
	enum pcat_pmu_kind kind = event->configs->list.items[0].pmu_kind;

	return kind != PCAT_PMU_SOFTWARE && kind != PCAT_PMU_GPU &&
	       !event->driver_refusal;
}

static int add_shares(struct scheduler *scheduler, size_t position)
{
	const struct pmucat_metric *metric = &scheduler->metrics->list.items[position];
	size_t first = scheduler->shares.count;

	pcat_for_each(event, &metric->events) {
		const struct pcat_input *input = scheduler->metrics->events.items[*event];
		struct share added = { .metric = position, .bundle = PCAT_NOWHERE };
		size_t at = first;

		if (!takes_a_counter(input))
			continue;
		while (at < scheduler->shares.count &&
		       !have_one_home(
			       input->configs,
			       configs_of(
				       scheduler,
				       pcat_set_next(&scheduler->shares.items[at].events,
						     -1))))
			at++;
		if ((at == scheduler->shares.count &&
		     pcat_append(scheduler->scratch, &scheduler->shares, added)) ||
		    pcat_set_add(scheduler->scratch, &scheduler->shares.items[at].events,
				 (int)*event))
			return -ENOMEM;
		scheduler->shares.items[at].size++;
	}
	return 0;
}

static int compare_shares(const void *left, const void *right)
{
	const struct share *first = left;
	const struct share *second = right;

	if (first->size != second->size)
		return first->size > second->size ? -1 : 1;
	if (first->metric != second->metric)
		return first->metric < second->metric ? -1 : 1;
	return pcat_set_next(&first->events, -1) - pcat_set_next(&second->events, -1);
}

static const char *spec_of(const struct scheduler *scheduler, struct pcat_arena *arena,
			   const struct pcat_set *events)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer spec = { 0 };

	pcat_set_for_each(event, events)
		pcat_buffer_printf(&spec, "%c%s", spec.length ? ',' : '{',
				   scheduler->metrics->events.items[event]->name);
	pcat_buffer_add(&spec, "}");
	return pcat_buffer_copy(&spec, arena);
}

/* Returns 1 if the events can count at the same time, else 0 or an error. */
static int fits(struct scheduler *scheduler, const struct pcat_set *events)
{
	PCAT_SCOPED_PLAN struct pmucat_plan *plan = NULL;
	const char *specs[] = { spec_of(scheduler, scheduler->scratch, events), NULL };
	int err = specs[0] ? pmucat_plan_groups(scheduler->cat, specs, NULL, &plan)
			   : -ENOMEM;

	if (err == -ENOMEM || (err && !scheduler->cat->diag.refusal))
		return err;
	pcat_diag_clear(&scheduler->cat->diag);
	return !err;
}

/* Returns 1 if the share has joined an earlier bundle, else 0 or an error. */
static int join_bundle(struct scheduler *scheduler, struct share *share,
		       const struct pmucat_configs *home)
{
	size_t tries = 0;

	for (size_t i = scheduler->bundles.count; tries < MOST_TRIES && i--;) {
		struct bundle *bundle = &scheduler->bundles.items[i];
		struct pcat_set both;
		int result;

		if (!have_one_home(bundle->home, home))
			continue;
		if (pcat_set_copy(scheduler->scratch, &both, &bundle->events) ||
		    pcat_set_add_all(scheduler->scratch, &both, &share->events))
			return -ENOMEM;
		tries++;
		result = fits(scheduler, &both);
		if (result > 0) {
			bundle->events = both;
			share->bundle = i;
		}
		if (result)
			return result;
	}
	return 0;
}

static int place_share(struct scheduler *scheduler, struct share *share)
{
	struct bundle bundle = { share->events,
				 configs_of(scheduler, pcat_set_next(&share->events, -1)),
				 0 };
	int result;

	for (size_t i = 0; i < scheduler->bundles.count; i++) {
		if (pcat_set_is_within(&share->events,
				       &scheduler->bundles.items[i].events)) {
			share->bundle = i;
			return 0;
		}
	}
	result = share->size > 1 ? fits(scheduler, &share->events) : 0;
	if (result <= 0)
		return result;
	result = join_bundle(scheduler, share, bundle.home);
	if (result)
		return result < 0 ? result : 0;
	share->bundle = scheduler->bundles.count;
	return pcat_append(scheduler->scratch, &scheduler->bundles, bundle);
}

static int add_spec(struct pcat_arena *arena, struct pcat_metric_schedule *schedule,
		    const char *spec)
{
	return spec ? pcat_append(arena, &schedule->specs, spec) : -ENOMEM;
}

/* Leaves in any_slot, for each event that is needed, the first slot that counts it. */
static int write_specs(struct scheduler *scheduler, struct pcat_arena *arena,
		       struct pcat_metric_schedule *schedule, size_t *any_slot)
{
	const struct pmucat_metrics *metrics = scheduler->metrics;
	struct pcat_positions *slots = &schedule->event_of_slot;

	for (size_t i = 0; i < metrics->events.count; i++)
		any_slot[i] = PCAT_NOWHERE;
	pcat_for_each(bundle, &scheduler->bundles) {
		bundle->first_slot = slots->count;
		pcat_set_for_each(event, &bundle->events) {
			if (any_slot[event] == PCAT_NOWHERE)
				any_slot[event] = slots->count;
			if (pcat_append(arena, slots, (size_t)event))
				return -ENOMEM;
		}
		if (add_spec(arena, schedule, spec_of(scheduler, arena, &bundle->events)))
			return -ENOMEM;
	}
	pcat_for_each(metric, &metrics->list) {
		for (size_t i = 0; !metric->problem && i < metric->events.count; i++) {
			size_t event = metric->events.items[i];

			if (any_slot[event] != PCAT_NOWHERE)
				continue;
			any_slot[event] = slots->count;
			if (pcat_append(arena, slots, event) ||
			    add_spec(
				    arena, schedule,
				    pcat_copy(arena, metrics->events.items[event]->name)))
				return -ENOMEM;
		}
	}
	if (pcat_append(arena, &schedule->specs, NULL))
		return -ENOMEM;
	schedule->specs.count--;
	return 0;
}

static int write_schedule(struct scheduler *scheduler, struct pcat_arena *arena,
			  struct pcat_metric_schedule *schedule)
{
	size_t event_count = scheduler->metrics->events.count;
	size_t metric_count = scheduler->metrics->list.count;
	size_t *any_slot = pcat_alloc(arena, event_count, sizeof(size_t));

	*schedule = (struct pcat_metric_schedule){
		.slots = pcat_alloc(arena, metric_count, sizeof(*schedule->slots))
	};
	if (!any_slot || !schedule->slots ||
	    write_specs(scheduler, arena, schedule, any_slot))
		return -ENOMEM;
	for (size_t i = 0; i < metric_count; i++)
		schedule->slots[i] = any_slot;
	pcat_for_each(share, &scheduler->shares) {
		size_t **slots = &schedule->slots[share->metric];
		const struct bundle *bundle;
		size_t slot;

		if (share->bundle == PCAT_NOWHERE)
			continue;
		if (*slots == any_slot) {
			*slots = pcat_alloc(arena, event_count, sizeof(size_t));
			if (!*slots)
				return -ENOMEM;
			memcpy(*slots, any_slot, event_count * sizeof(size_t));
		}
		bundle = &scheduler->bundles.items[share->bundle];
		slot = bundle->first_slot;
		pcat_set_for_each(event, &bundle->events)
			(*slots)[event] = slot++;
	}
	return 0;
}

int pcat_schedule_metrics(struct pmucat *cat, struct pcat_arena *arena,
			  const struct pmucat_metrics *metrics,
			  struct pcat_metric_schedule *schedule)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct scheduler scheduler = { .cat = cat,
				       .scratch = &scratch,
				       .metrics = metrics };
	int err = pcat_need_own_metrics(cat, metrics);

	for (size_t i = 0; !err && i < metrics->list.count; i++) {
		if (!metrics->list.items[i].problem && may_group(&metrics->list.items[i]))
			err = add_shares(&scheduler, i);
	}
	pcat_sort(&scheduler.shares, compare_shares);
	for (size_t i = 0; !err && i < scheduler.shares.count; i++)
		err = place_share(&scheduler, &scheduler.shares.items[i]);
	return err ? err : write_schedule(&scheduler, arena, schedule);
}
