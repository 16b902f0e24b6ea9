/* From what a table calls a unit to what the kernel calls its PMUs. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "sysfs/machine/cpu_models.h"

/* A PMU or family, "" for the core PMUs, or NULL without memory. unit may be NULL. */
const char *pcat_unit_target(struct pcat_arena *arena, const char *unit, bool is_x86,
			     unsigned int quirks);
