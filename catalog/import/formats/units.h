/* From what a table calls a unit to what the kernel calls its PMUs. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* What Intel's tables leave unsaid about some CPU models. */
enum pcat_model_quirk {
	PCAT_CLOCK_IN_CBOX = 1 << 0,
	PCAT_CLOCK_IN_CNCU = 1 << 1,
	/* The power unit has occ_sel where the others have umask. */
	PCAT_OCCUPANCY_SELECTOR = 1 << 2,
	/* Linux's tables give the CHA's second filter as if it were the first. */
	PCAT_UNSHIFTED_CHA_FILTER = 1 << 3,
	/* The steppings of this model are different CPUs. */
	PCAT_STEPPING_MATTERS = 1 << 4,
};

/* For a CPU id, or a pattern that starts with one; 0 for NULL. */
unsigned int pcat_model_quirks(const char *cpu);

/* A PMU or family, "" for the core PMUs, or NULL without memory. unit may be NULL. */
const char *pcat_unit_target(struct pcat_arena *arena, const char *unit, bool is_x86,
			     unsigned int quirks);
