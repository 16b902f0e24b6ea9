/* list --probe. */
#pragma once

#include "pmucat.h"

/* Opens each event once, and prints whether the kernel took it. Returns a status. */
int print_probed_events(struct pmucat *cat, const struct pmucat_events *events,
			bool with_tracepoints, bool json);
