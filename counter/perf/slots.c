/* Which values of the open groups each total adds up, and in which of its parts. */
#include "counter/opener.h"
#include "counter/perf/backend.h"
#include "counter/simulation/kernel.h"
#include "sysfs/machine/topology.h"

static int64_t shared_part_of(const struct pcat_machine *machine,
			      const struct pcat_counter *counter, int cpu)
{
	int64_t die;

	if (!pmucat_event_is_per_pkg(pmucat_config_get_event(counter->config)))
		return counter->pmu->kind == PCAT_PMU_UNCORE
			       ? pcat_part_of(machine, cpu, counter->pmu->domain)
			       : PCAT_UNKNOWN;
	die = pcat_part_of(machine, cpu, PCAT_LEVEL_DIE);
	return die != PCAT_UNKNOWN ? die : pcat_part_of(machine, cpu, PCAT_LEVEL_SOCKET);
}

/* Whether a lower CPU's descriptor counts the very same package or uncore box. */
static bool is_duplicate(const struct pcat_machine *machine,
			 const struct pcat_counter *counter, int cpu)
{
	int64_t part = shared_part_of(machine, counter, cpu);

	if (part == PCAT_UNKNOWN)
		return false;
	for (int lower = pmucat_config_next_cpu(counter->config, -1);
	     lower >= 0 && lower < cpu;
	     lower = pmucat_config_next_cpu(counter->config, lower))
		if (shared_part_of(machine, counter, lower) == part)
			return true;
	return false;
}

static int add_slots_of_group(struct pcat_opener *opener,
			      const struct pcat_attached *attached,
			      const struct pcat_open_group *opened)
{
	const struct pmucat_simulation *simulation = opener->system->simulation;
	const struct pcat_group *group = attached->group;
	size_t count = pcat_list_subgroup(group, attached->subgroup);

	for (size_t i = 0; i < count; i++) {
		const struct pcat_counter *counter = group->listed[i];
		struct pcat_slot slot = pcat_slot_of(opened->buffer, i);
		int err = 0;

		if (!counter->total || counter->subgroup != attached->subgroup)
			continue;
		slot.place[PMUCAT_PER_PMU] = counter->pmu->position;
		if (simulation &&
		    !pcat_simulation_has_rate(simulation, opened->fds[i],
					      counter->total->info->is_gauge))
			slot.problem =
				"the simulation has no rate for it; add it to 'rates', for all its CPUs, or give a 'default'";
		if (pcat_counts_on_cpus(opener)) {
			if (is_duplicate(opener->machine, counter, opened->cpu))
				continue;
			err = pcat_place_slot(opener, counter->pmu, opened->cpu, &slot);
		} else if (!pcat_set_is_within(&opener->machine->online, &group->cpus)) {
			slot.thread = attached->thread + 1;
		}
		if (!err)
			err = pcat_append(&opener->counters->arena,
					  &counter->total->slots, slot);
		if (err)
			return err;
	}
	return 0;
}

/* For a thread: whether the total misses some CPUs that the thread may run on. */
static int note_confinement(struct pcat_opener *opener, struct pmucat_count *total)
{
	struct pcat_set cpus = { 0 };
	const char *text;

	pcat_for_each(group, &opener->groups)
		pcat_for_each(counter, &group->members)
			if (counter->total == total && !counter->is_refused &&
			    pcat_set_add_all(&opener->scratch, &cpus, &group->cpus))
				return -ENOMEM;
	if (pcat_set_is_empty(&cpus) ||
	    pcat_set_is_within(&opener->machine->online, &cpus))
		return 0;
	total->info->is_confined = true;
	text = pcat_set_text(&opener->scratch, &cpus);
	if (!text)
		return -ENOMEM;
	return pcat_strings_add(
		&opener->counters->arena, &opener->counters->warnings,
		"%s counts only on CPUs %s, so it is not extrapolated",
		pcat_is_for_metric(opener->counters, total->info->spec_position)
			? "an event of the metrics"
			: total->info->name,
		text);
}

int pcat_add_slots(struct pcat_opener *opener, const struct pcat_attached *attached,
		   const struct pcat_open_group *opened, size_t count)
{
	int err = 0;

	for (size_t i = 0; !err && i < count; i++)
		err = add_slots_of_group(opener, &attached[i], &opened[i]);
	pcat_for_each(total, &opener->counters->totals)
		if (!err && !pcat_counts_on_cpus(opener))
			err = note_confinement(opener, *total);
	return err;
}
