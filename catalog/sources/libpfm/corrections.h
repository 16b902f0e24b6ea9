/*
 * Names for which libpfm4 gives another event's encoding than the CPU's maker does. Both
 * functions take an uncore model without its box's number.
 */
#pragma once

#include "sysfs/machine/machine.h"

/* The right terms for "EVENT" or "EVENT.UMASK", or NULL if no libpfm4 has it wrong. */
const char *pcat_libpfm_correction(const struct pcat_machine *machine, const char *model,
				   const char *name);

/* Whether the model is Intel's, and has never been compared with Intel's tables. */
bool pcat_libpfm_lacks_comparison(const struct pcat_machine *machine, const char *model);
