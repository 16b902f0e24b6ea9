/* What a simulated event counts while it has a counter. */
#include "counter/perf/attr.h"
#include "counter/simulation/kernel.h"

uint64_t pcat_simulated_value(const struct pcat_simulated_event *event)
{
	double rate = event->rate ? event->rate->value : event->default_rate;
	uint64_t ns = event->running - event->settled_running;

	if (event->rate && event->rate->is_gauge)
		return (uint64_t)(rate + 0.5);
	return event->settled_value + (uint64_t)(rate * ((double)ns / 1e9) + 0.5);
}

void pcat_update_rate(const struct pmucat_simulation *kernel,
		      struct pcat_simulated_event *event, size_t first)
{
	const struct pcat_phase *phases = kernel->scenario.phases.items;
	int cpu = event->cpu >= 0 ? event->cpu : phases[kernel->phase].thread_cpu;
	const struct pcat_rate *rate = first ? event->rate : NULL;

	for (size_t phase = first; phase <= kernel->phase; phase++)
		rate = pcat_phase_find_rate(&phases[phase], &event->code, cpu, rate);
	if (rate == event->rate)
		return;
	event->settled_value = pcat_simulated_value(event);
	event->settled_running = event->running;
	event->rate = rate;
}

bool pcat_simulation_has_rate(const struct pmucat_simulation *kernel, int fd,
			      bool is_gauge)
{
	const struct pcat_simulated_event *event = pcat_find_simulated_event(kernel, fd);
	const struct pcat_scenario *scenario = &kernel->scenario;
	const struct pcat_phase *first = scenario->phases.items;

	if (!is_gauge && (scenario->has_default_rate || pcat_is_clock(&event->attr)))
		return true;
	if (event->cpu >= 0)
		return pcat_phase_find_rate(first, &event->code, event->cpu, NULL);
	for (size_t i = kernel->phase; i < scenario->phases.count; i++) {
		int cpu = first[i].thread_cpu;

		if (pcat_set_has(&event->code.pmu->cpus, cpu) &&
		    !pcat_phase_find_rate(first, &event->code, cpu, NULL))
			return false;
	}
	return true;
}
