#include "catalog/metric/bundles.h"

#include <string.h>

#include "catalog/metric/constants.h"
#include "catalog/plan/plan.h"

/* Each try asks the planner, so only the latest groups of a PMU are tried. */
#define MOST_TRIES 4

/* Events that open on the same PMUs and CPUs, and are known to fit together. */
struct bundle {
	struct pcat_set events;
	const struct pmucat_configs *home; /* those of any one of them */
	size_t first_position;
};

/* Some of one metric's events. */
struct share {
	size_t metric;
	struct pcat_set events;
	size_t size;
	size_t bundle;
};

struct bundler {
	struct pmucat *cat;
	struct pcat_arena *scratch;
	const struct pmucat_metrics *metrics;
	PCAT_VECTOR(struct share) shares;
	PCAT_VECTOR(struct bundle) bundles;
};

/* The configs of its first event, whose PMUs and CPUs the others have too. */
static const struct pmucat_configs *home_of(const struct bundler *bundler,
					    const struct share *share)
{
	return bundler->metrics->events.items[pcat_set_next(&share->events, -1)]->configs;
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

static int add_shares(struct bundler *bundler, size_t position)
{
	const struct pmucat_metric *metric = &bundler->metrics->list.items[position];
	size_t first = bundler->shares.count;

	pcat_for_each(event, &metric->events) {
		const struct pcat_input *input = bundler->metrics->events.items[*event];
		struct share added = { .metric = position, .bundle = PCAT_NOWHERE };
		size_t at = first;

		if (!takes_a_counter(input))
			continue;
		while (at < bundler->shares.count &&
		       !have_one_home(input->configs,
				      home_of(bundler, &bundler->shares.items[at])))
			at++;
		if ((at == bundler->shares.count &&
		     pcat_append(bundler->scratch, &bundler->shares, added)) ||
		    pcat_set_add(bundler->scratch, &bundler->shares.items[at].events,
				 (int)*event))
			return -ENOMEM;
		bundler->shares.items[at].size++;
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

static const char *spec_of(const struct bundler *bundler, struct pcat_arena *arena,
			   const struct pcat_set *events)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer spec = { 0 };

	pcat_set_for_each(event, events)
		pcat_buffer_printf(&spec, "%c%s", spec.length ? ',' : '{',
				   bundler->metrics->events.items[event]->name);
	pcat_buffer_add(&spec, "}");
	return pcat_buffer_copy(&spec, arena);
}

/* Returns 1 if the events can count at the same time, else 0 or an error. */
static int fits(struct bundler *bundler, const struct pcat_set *events)
{
	PCAT_SCOPED_PLAN struct pmucat_plan *plan = NULL;
	const char *specs[] = { spec_of(bundler, bundler->scratch, events), NULL };
	int err =
		specs[0] ? pmucat_plan_groups(bundler->cat, specs, NULL, &plan) : -ENOMEM;

	if (err == -ENOMEM || (err && !bundler->cat->diag.refusal))
		return err;
	pcat_diag_clear(&bundler->cat->diag);
	return !err;
}

/* Returns 1 if the share has joined an earlier bundle, else 0 or an error. */
static int join_bundle(struct bundler *bundler, struct share *share,
		       const struct pmucat_configs *home)
{
	size_t tries = 0;

	for (size_t i = bundler->bundles.count; tries < MOST_TRIES && i--;) {
		struct bundle *bundle = &bundler->bundles.items[i];
		struct pcat_set both;
		int result;

		if (!have_one_home(bundle->home, home))
			continue;
		if (pcat_set_copy(bundler->scratch, &both, &bundle->events) ||
		    pcat_set_add_all(bundler->scratch, &both, &share->events))
			return -ENOMEM;
		tries++;
		result = fits(bundler, &both);
		if (result > 0) {
			bundle->events = both;
			share->bundle = i;
		}
		if (result)
			return result;
	}
	return 0;
}

static int place_share(struct bundler *bundler, struct share *share)
{
	struct bundle bundle = { share->events, home_of(bundler, share), 0 };
	int result;

	for (size_t i = 0; i < bundler->bundles.count; i++) {
		if (pcat_set_is_within(&share->events,
				       &bundler->bundles.items[i].events)) {
			share->bundle = i;
			return 0;
		}
	}
	result = share->size > 1 ? fits(bundler, &share->events) : 0;
	if (result <= 0)
		return result;
	result = join_bundle(bundler, share, bundle.home);
	if (result)
		return result < 0 ? result : 0;
	share->bundle = bundler->bundles.count;
	return pcat_append(bundler->scratch, &bundler->bundles, bundle);
}

static int add_spec(struct pcat_arena *arena, struct pcat_bundled_events *bundled,
		    const char *spec)
{
	return spec ? pcat_append(arena, &bundled->specs, spec) : -ENOMEM;
}

/*
 * Leaves in any_position, for each event that is needed, the
 * first position that counts it.
 */
static int write_specs(struct bundler *bundler, struct pcat_arena *arena,
		       struct pcat_bundled_events *bundled, size_t *any_position)
{
	const struct pmucat_metrics *metrics = bundler->metrics;
	struct pcat_positions *positions = &bundled->event_at;

	for (size_t i = 0; i < metrics->events.count; i++)
		any_position[i] = PCAT_NOWHERE;
	pcat_for_each(bundle, &bundler->bundles) {
		bundle->first_position = positions->count;
		pcat_set_for_each(event, &bundle->events) {
			if (any_position[event] == PCAT_NOWHERE)
				any_position[event] = positions->count;
			if (pcat_append(arena, positions, (size_t)event))
				return -ENOMEM;
		}
		if (add_spec(arena, bundled, spec_of(bundler, arena, &bundle->events)))
			return -ENOMEM;
	}
	pcat_for_each(metric, &metrics->list) {
		for (size_t i = 0; !metric->problem && i < metric->events.count; i++) {
			size_t event = metric->events.items[i];

			if (any_position[event] != PCAT_NOWHERE)
				continue;
			any_position[event] = positions->count;
			if (pcat_append(arena, positions, event) ||
			    add_spec(
				    arena, bundled,
				    pcat_copy(arena, metrics->events.items[event]->name)))
				return -ENOMEM;
		}
	}
	if (pcat_append(arena, &bundled->specs, NULL))
		return -ENOMEM;
	bundled->specs.count--;
	return 0;
}

static int write_positions(struct bundler *bundler, struct pcat_arena *arena,
			   struct pcat_bundled_events *bundled)
{
	size_t event_count = bundler->metrics->events.count;
	size_t metric_count = bundler->metrics->list.count;
	size_t *any_position = pcat_alloc(arena, event_count, sizeof(size_t));

	*bundled = (struct pcat_bundled_events){
		.positions = pcat_alloc(arena, metric_count, sizeof(*bundled->positions))
	};
	if (!any_position || !bundled->positions ||
	    write_specs(bundler, arena, bundled, any_position))
		return -ENOMEM;
	for (size_t i = 0; i < metric_count; i++)
		bundled->positions[i] = any_position;
	pcat_for_each(share, &bundler->shares) {
		size_t **positions = &bundled->positions[share->metric];
		const struct bundle *bundle;
		size_t position;

		if (share->bundle == PCAT_NOWHERE)
			continue;
		if (*positions == any_position) {
			*positions = pcat_alloc(arena, event_count, sizeof(size_t));
			if (!*positions)
				return -ENOMEM;
			memcpy(*positions, any_position, event_count * sizeof(size_t));
		}
		bundle = &bundler->bundles.items[share->bundle];
		position = bundle->first_position;
		pcat_set_for_each(event, &bundle->events)
			(*positions)[event] = position++;
	}
	return 0;
}

int pcat_bundle_events(struct pmucat *cat, struct pcat_arena *arena,
		       const struct pmucat_metrics *metrics,
		       struct pcat_bundled_events *bundled)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct bundler bundler = { .cat = cat, .scratch = &scratch, .metrics = metrics };
	int err = pcat_need_own_metrics(cat, metrics);

	for (size_t i = 0; !err && i < metrics->list.count; i++) {
		if (!metrics->list.items[i].problem && may_group(&metrics->list.items[i]))
			err = add_shares(&bundler, i);
	}
	pcat_sort(&bundler.shares, compare_shares);
	for (size_t i = 0; !err && i < bundler.shares.count; i++)
		err = place_share(&bundler, &bundler.shares.items[i]);
	return err ? err : write_positions(&bundler, arena, bundled);
}
