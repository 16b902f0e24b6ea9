#include "catalog/sources/intel_names.h"

#include "base/text.h"

#define SLOTS "slots"

static const struct spelling {
	const char *intel;
	const char *kernel;
} spellings[] = {
	{ "TOPDOWN.SLOTS:perf_metrics", SLOTS },
	{ "PERF_METRICS.RETIRING", "topdown-retiring" },
	{ "PERF_METRICS.BAD_SPECULATION", "topdown-bad-spec" },
	{ "PERF_METRICS.FRONTEND_BOUND", "topdown-fe-bound" },
	{ "PERF_METRICS.BACKEND_BOUND", "topdown-be-bound" },
	{ "PERF_METRICS.HEAVY_OPERATIONS", "topdown-heavy-ops" },
	{ "PERF_METRICS.BRANCH_MISPREDICTS", "topdown-br-mispredict" },
	{ "PERF_METRICS.FETCH_LATENCY", "topdown-fetch-lat" },
	{ "PERF_METRICS.MEMORY_BOUND", "topdown-mem-bound" },
};

static const struct pcat_definition *find_event(const struct pcat_pmu *pmu,
						const char *name)
{
	pcat_for_each(event, &pmu->layout->events) {
		if (pcat_equal(event->name, name))
			return event;
	}
	return NULL;
}

static int add_entry(const struct pcat_request *request, const char *name,
		     struct pcat_definition event, const struct pcat_set *pmus,
		     struct pcat_entries *entries)
{
	struct pcat_definition *definition =
		pcat_new(request->arena, struct pcat_definition);
	struct pcat_entry entry = { .definition = definition,
				    .source = PCAT_SOURCE_BUILTIN,
				    .pmus = pmus,
				    .generic_type = PCAT_OWN_TYPE };

	if (!definition)
		return -ENOMEM;
	*definition = event;
	definition->name = name;
	return pcat_append(request->arena, entries, entry);
}

static int add_spelling(const struct pcat_request *request,
			const struct spelling *spelling, struct pcat_entries *entries)
{
	const struct pcat_machine *machine = request->machine;
	struct pcat_definition missing = { .target = "", .terms = "" };
	size_t before = entries->count;

	pcat_set_for_each(core, &machine->cores) {
		const struct pcat_pmu *pmu = &machine->pmus.items[core];
		const struct pcat_definition *event = find_event(pmu, spelling->kernel);
		const struct pcat_set *pmus;

		/* Atom cores have ordinary events of the same names, and no slots. */
		if (!event || !find_event(pmu, SLOTS))
			continue;
		if (pcat_only_pmu(request->arena, machine, pmu->name, &pmus) ||
		    add_entry(request, spelling->intel, *event, pmus, entries))
			return -ENOMEM;
	}
	if (entries->count > before)
		return 0;
	missing.problem = pcat_format(
		request->arena,
		"it needs Intel's PERF_METRICS register, and sysfs lists no '%s' that is read from there",
		spelling->kernel);
	if (!missing.problem)
		return -ENOMEM;
	return add_entry(request, spelling->intel, missing, &machine->cores, entries);
}

int pcat_read_intel_names(const struct pcat_request *request,
			  struct pcat_entries *entries)
{
	for (size_t i = 0; request->name && i < PCAT_COUNT(spellings); i++) {
		if (pcat_equal_loosely(spellings[i].intel, request->name))
			return add_spelling(request, &spellings[i], entries);
	}
	return 0;
}
