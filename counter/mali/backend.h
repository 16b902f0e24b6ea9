/* GPUs as back ends of a set of counters. */
#pragma once

#include "counter/opener.h"

/*
 * Opens each GPU that a config is on, stopped, and gives the totals their slots. One that
 * cannot be opened marks its totals with the reason; only this process's own lack
 * of memory or descriptors fails.
 */
int pcat_open_gpus(struct pcat_opener *opener);
