/* Sub-NUMA clustering, under which some CPUs' sysfs masks name the wrong node. */
#pragma once

#include "sysfs/machine/machine.h"

/* Moves the mask of each box that serves one cluster to that cluster's CPUs. */
int pcat_move_masks_to_clusters(struct pcat_arena *arena, struct pcat_machine *machine);
