/* Asks the host's devices about the GPUs that its sysfs does not describe. */
#pragma once

#include "base/diag.h"
#include "sysfs/facts.h"

/*
 * Completes the host's facts from /dev/maliN. Sets *is_lasting to false if a device
 * failed in a way that can pass without a change to the host's stamp.
 */
int pcat_probe_host_gpus(struct pcat_diag *diag, struct pcat_arena *arena,
			 struct pcat_facts *facts, bool *is_lasting);
