#include "catalog/metric/flaws.h"

#include <fnmatch.h>

#include "catalog/metric/constants.h"

#define SUMMED_BOX \
	"its table's formula takes one box's clock, which is summed over the sockets, so it is right only for one socket"
#define WRONG_ENERGY_UNIT \
	"its table's formula takes energy in the hardware's units, but the kernel counts in 2^-32 J, so it is far too high"

/* The first row that fits decides. A flaw at the host's level holds for any place. */
static const struct {
	const char *metric; /* these two are globs */
	const char *event;
	enum pcat_source source;
	enum pcat_level level;
	const char *text;
} flaws[] = {
	{ "tma_info_system_power", "power/energy-*", PCAT_SOURCE_LINUX, PCAT_LEVEL_HOST,
	  WRONG_ENERGY_UNIT },
	{ "tma_*", "msr/tsc[/,]*", PCAT_SOURCE_LINUX, PCAT_LEVEL_CPU,
	  "its table's formula takes msr/tsc/ for one CPU's clock, but that is summed over the CPUs, so it is right only for one CPU" },
	{ "tma_info_system_*", "*_0/event=*", PCAT_SOURCE_LINUX, PCAT_LEVEL_SOCKET,
	  SUMMED_BOX },
};

void pcat_find_flaw(struct pmucat_metric *metric)
{
	for (size_t i = 0; i < PCAT_COUNT(flaws); i++) {
		if (flaws[i].source != metric->entry->source ||
		    fnmatch(flaws[i].metric, metric->name, 0))
			continue;
		pcat_for_each(input, &metric->value.inputs) {
			if (fnmatch(flaws[i].event, (*input)->name, 0))
				continue;
			metric->flaw = flaws[i].text;
			metric->flaw_level = flaws[i].level;
			return;
		}
	}
}

bool pcat_is_flawed_on(const struct pmucat_metric *metric, const struct pcat_set *cpus)
{
	return metric->flaw && (metric->flaw_level == PCAT_LEVEL_HOST ||
				pcat_count_parts(&metric->list->view->machine, cpus,
						 metric->flaw_level) != 1);
}
