#include "catalog/hardware/breakpoints.h"

#include <linux/hw_breakpoint.h>

#include "base/text.h"
#include "sysfs/machine/cpu_models.h"

const char *pcat_refusal_of_breakpoint(const struct pcat_machine *machine, uint32_t type,
				       uint64_t address, uint64_t length)
{
	if (!pcat_equal(machine->facts->arch, "x86_64"))
		return NULL;
	if (type == HW_BREAKPOINT_R)
		return "x86 cannot watch reads alone; try rw";
	if (type == HW_BREAKPOINT_X)
		return length == HW_BREAKPOINT_LEN_8
			       ? NULL
			       : "on x86, a breakpoint for x must have the length 8";
	if (length & (length - 1))
		return "on x86, a breakpoint's length must be a power of two";
	/* AMD's can watch a longer range. */
	if (length > HW_BREAKPOINT_LEN_8 &&
	    pcat_cpu_model_of(machine, NULL)->vendor == PCAT_VENDOR_INTEL)
		return "Intel's breakpoints watch at most 8 bytes";
	if (address & (length - 1))
		return "on x86, a breakpoint's address must be a multiple of its length";
	return NULL;
}
