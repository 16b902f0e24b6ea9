/* Which breakpoints a machine's debug registers can hold. */
#pragma once

#include "sysfs/machine/machine.h"

/* Why the kernel refuses the breakpoint, or NULL. Only the rules of x86 are known. */
const char *pcat_refusal_of_breakpoint(const struct pcat_machine *machine, uint32_t type,
				       uint64_t address, uint64_t length);
