/* A simulation file, and a count on the kernel that it describes. */
#include "tests/fuzz/harness.h"

static void count(struct pmucat *cat, struct pmucat_simulation *simulation,
		  enum pmucat_target target)
{
	static const char *const specs[] = { "cycles,instructions,branches:D,task-clock",
					     NULL };
	const struct pmucat_counter_options options = {
		.size = sizeof(options),
		.target = target,
		.simulation = simulation,
	};
	struct pmucat_counters *counters;
	int err = pmucat_counters_open(cat, specs, &options, &counters);

	require_reason(err, pmucat_get_error(cat));
	if (err)
		return;
	require(!pmucat_counters_start(counters));
	require(!pmucat_simulation_advance(simulation, 2000000000));
	require(!pmucat_counters_stop(counters));
	for (size_t i = 0; i < pmucat_counters_get_count(counters); i++) {
		const struct pmucat_count *total = pmucat_counters_get(counters, i);

		require(pmucat_count_get_running(total) <=
			pmucat_count_get_enabled(total));
	}
	require(!pmucat_counters_close(cat, counters));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *path = pcat_format(&arena, "%s/input", write_bundle(data, size));
	struct pmucat_simulation *simulation = NULL;
	struct pmucat *cat;
	int err;

	require(!open_alone((struct pmucat_options){ .machine = "adl-hybrid" }, &cat));
	err = pmucat_simulation_open(cat, path, &simulation);
	require_reason(err, pmucat_get_error(cat));
	if (!err) {
		count(cat, simulation, PMUCAT_TARGET_THREAD);
		count(cat, simulation, PMUCAT_TARGET_CPUS);
	}
	pmucat_simulation_close(simulation);
	pmucat_close(cat);
	return 0;
}
