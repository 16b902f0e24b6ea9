#include "catalog/sources/libpfm/architectural.h"

/* clang-format off */
#define DEFINITION(event, code, text) \
	{ .name = (event), .target = "", .terms = (code), .description = (text) }
#define EVENT(event, code, text) { DEFINITION(event, code, text), DEFINITION(event, code, text) }

const struct pcat_architectural_event pcat_architectural_events[] = {
	EVENT("UNHALTED_CORE_CYCLES", "event=0x3c", "Core cycles while the thread is not halted"),
	EVENT("INSTRUCTION_RETIRED", "event=0xc0", "Instructions retired"),
	/* Every CPU's own model takes the fixed counter, and comes before ix86arch. */
	{ DEFINITION("UNHALTED_REFERENCE_CYCLES", "event=0x0,umask=0x3",
		     "Cycles at the rate of the TSC while the thread is not halted"),
	  DEFINITION("UNHALTED_REFERENCE_CYCLES", "event=0x3c,umask=0x1",
		     "Cycles of a constant clock while the thread is not halted") },
	EVENT("LLC_REFERENCES", "event=0x2e,umask=0x4f", "The core's requests to the last-level cache"),
	EVENT("LLC_MISSES", "event=0x2e,umask=0x41", "The core's requests that missed the last-level cache"),
	EVENT("BRANCH_INSTRUCTIONS_RETIRED", "event=0xc4", "Branch instructions retired"),
	EVENT("MISPREDICTED_BRANCH_RETIRED", "event=0xc5", "Mispredicted branch instructions retired"),
};
/* clang-format on */

const size_t pcat_architectural_event_count = PCAT_COUNT(pcat_architectural_events);

struct pcat_entry pcat_architectural_entry(const struct pcat_definition *definition,
					   const struct pcat_set *pmus)
{
	return (struct pcat_entry){ .definition = definition,
				    .source = PCAT_SOURCE_LIBPFM,
				    .origin = PCAT_ARCHITECTURAL_MODEL,
				    .pmus = pmus,
				    .generic_type = PCAT_OWN_TYPE };
}
