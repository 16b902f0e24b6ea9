/*
 * A spec, and on further lines a list of CPUs and a scope, on machines of several kinds.
 */
#include <string.h>

#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const machines[] = { "skx-2s", "adl-hybrid", "qemu-arm64",
						"power10" };
	static struct pmucat *cats[PCAT_COUNT(machines)];
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pmucat_placement placement = { .size = sizeof(placement) };
	char *rest = input_text(&arena, data, size);
	const char *spec = strsep(&rest, "\n");

	placement.cpus = strsep(&rest, "\n");
	placement.scope = rest;
	for (size_t i = 0; i < PCAT_COUNT(machines); i++) {
		if (!cats[i])
			require(!open_alone(
				(struct pmucat_options){ .machine = machines[i] },
				&cats[i]));
		try_spec(cats[i], spec, placement.cpus ? &placement : NULL);
	}
	return 0;
}
