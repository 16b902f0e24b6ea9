/* Fails one allocation of the process or one read of libpmucat, or limits descriptors. */
#pragma once

#include <stdbool.h>

enum fault_kind {
	FAULT_NONE,
	FAULT_ALLOCATION,
	FAULT_READ,
	FAULT_DESCRIPTORS,
};

/* That many calls succeed first, or that many descriptors are free. */
void arm_fault(enum fault_kind kind, long successes);
/* Returns whether the fault came. */
bool disarm_fault(void);
/* Counts a call, and tells whether it is the one to fail. */
bool is_fault_due(enum fault_kind kind);
