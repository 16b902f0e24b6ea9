/* The built-in metrics, which have the same name and unit on every machine. */
#pragma once

#include "catalog/sources/metric_entry.h"
#include "sysfs/machine/machine.h"

/* Appends them all, each with the recipes that are meant for the machine's CPU. */
int pcat_add_portable_metrics(struct pcat_arena *arena,
			      const struct pcat_machine *machine,
			      struct pcat_metric_entries *entries);
