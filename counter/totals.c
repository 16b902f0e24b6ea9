/* Which configs add up to one total. */
#include <string.h>

#include "catalog/encode/configs.h"
#include "counter/doctor/access.h"
#include "counter/opener.h"

static struct pmucat_count *add_total(struct pmucat_counters *counters,
				      struct pcat_count_info info)
{
	struct pcat_arena *arena = &counters->arena;
	struct pmucat_count *total = pcat_new(arena, struct pmucat_count);

	if (!total || !info.name || pcat_adopt(arena, &info.name) ||
	    pcat_adopt(arena, &info.spec) || pcat_adopt(arena, &info.unit) ||
	    pcat_adopt(arena, &info.problem))
		return NULL;
	total->part_number = -1;
	total->info = pcat_new(arena, struct pcat_count_info);
	if (!total->info || pcat_append(arena, &counters->totals, total))
		return NULL;
	*total->info = info;
	return total;
}

static int add_absent_total(struct pcat_opener *opener,
			    const struct pcat_absent_event *absent, size_t position)
{
	struct pcat_count_info info = {
		.name = absent->spec,
		.spec = absent->spec,
		.spec_position = position,
		.unit = "",
		.scale = 1,
		.refusal = pcat_refusal_errno(PCAT_UNAVAILABLE),
		.problem = absent->reason,
	};

	if (absent->lacks_core_pmu)
		info.problem = pcat_advice_text(&opener->scratch,
						pcat_explain_no_pmu(opener->system));
	return info.problem && add_total(opener->counters, info) ? 0 : -ENOMEM;
}

static const struct pcat_pmu *pmu_of(const struct pcat_opener *opener,
				     const struct pmucat_config *config)
{
	return &opener->machine->pmus.items[config->pmu_position];
}

static bool have_same_kind_of_pmu(const struct pcat_opener *opener,
				  const struct pmucat_config *left,
				  const struct pmucat_config *right)
{
	return (left->pmu_kind == PCAT_PMU_CORE && right->pmu_kind == PCAT_PMU_CORE) ||
	       pmu_of(opener, left)->family == pmu_of(opener, right)->family;
}

static bool have_same_measure(const struct pmucat_event *left,
			      const struct pmucat_event *right)
{
	return pmucat_event_get_scale(left) == pmucat_event_get_scale(right) &&
	       !strcmp(pmucat_event_get_unit(left), pmucat_event_get_unit(right)) &&
	       pmucat_event_is_snapshot(left) == pmucat_event_is_snapshot(right);
}

/* Each GPU has its own time span and its own cores. */
static bool can_add_up(const struct pmucat_config *left,
		       const struct pmucat_config *right)
{
	return left->pmu_kind == PCAT_PMU_GPU
		       ? left == right
		       : have_same_measure(left->event, right->event);
}

/* The configs are those of one event. If they make several totals, each names its PMU. */
static const char *name_total(struct pcat_opener *opener,
			      const struct pmucat_config *configs, size_t count,
			      const struct pmucat_config *config)
{
	const char *label = pmucat_config_get_label(config);
	const char *name = *label ? label : config->spec;
	const char *pmu = NULL;

	for (const struct pmucat_config *other = configs; other < configs + count;
	     other++) {
		if (!have_same_kind_of_pmu(opener, config, other))
			pmu = pmu ? pmu : pmu_of(opener, config)->family->name;
		else if (!can_add_up(config, other))
			pmu = config->pmu;
	}
	return pmu ? pcat_format(&opener->scratch, "%s [%s]", name, pmu) : name;
}

static int add_totals_of_event(struct pcat_opener *opener,
			       const struct pmucat_config *configs, size_t count,
			       struct pmucat_count **totals)
{
	for (size_t i = 0; i < count; i++) {
		const struct pmucat_event *event = configs[i].event;
		struct pcat_count_info info = {
			.spec = configs[i].spec,
			.spec_position = configs[i].spec_position,
			.unit = pmucat_event_get_unit(event),
			.scale = pmucat_event_get_scale(event),
			.is_gauge = pmucat_event_is_snapshot(event),
		};

		for (size_t earlier = 0; earlier < i && !totals[i]; earlier++)
			if (have_same_kind_of_pmu(opener, &configs[i],
						  &configs[earlier]) &&
			    can_add_up(&configs[i], &configs[earlier]))
				totals[i] = totals[earlier];
		if (totals[i])
			continue;
		info.name = name_total(opener, configs, count, &configs[i]);
		totals[i] = add_total(opener->counters, info);
		if (!totals[i])
			return -ENOMEM;
	}
	return 0;
}

int pcat_add_totals(struct pcat_opener *opener)
{
	const struct pmucat_configs *configs = opener->configs;
	const struct pmucat_config *list = configs->list.items;
	size_t absent = 0;
	size_t first = 0;
	int err = 0;

	opener->totals = pcat_alloc(&opener->scratch, configs->list.count,
				    sizeof(*opener->totals));
	if (!opener->totals)
		return -ENOMEM;
	for (size_t position = 0;
	     !err && (first < configs->list.count || absent < configs->absent.count);
	     position++) {
		size_t end = first;

		while (end < configs->list.count && list[end].spec_position == position)
			end++;
		if (end > first)
			err = add_totals_of_event(opener, &list[first], end - first,
						  &opener->totals[first]);
		else
			err = add_absent_total(opener, &configs->absent.items[absent++],
					       position);
		first = end;
	}
	return err;
}

static int number_of_part(const struct pcat_parts *parts, const struct pcat_set *cpus)
{
	const struct pcat_part *part = pcat_part_holding(parts, cpus);

	return part ? part->number : -1;
}

int pcat_place_slot(const struct pcat_opener *opener, const struct pcat_pmu *pmu, int cpu,
		    struct pcat_slot *slot)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_set cpus = { 0 };
	int err = pmu ? pcat_domain_cpus(&arena, opener->machine, pmu, cpu, &cpus)
		      : pcat_set_add(&arena, &cpus, cpu);

	slot->place[PMUCAT_PER_CPU] = cpu;
	slot->place[PMUCAT_PER_SOCKET] = number_of_part(&opener->sockets, &cpus);
	slot->place[PMUCAT_PER_NODE] = number_of_part(&opener->nodes, &cpus);
	return err;
}
