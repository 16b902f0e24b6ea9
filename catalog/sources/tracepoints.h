/*
 * A machine's tracepoints. The host's are read each time that they are asked for: probes
 * come and go without notice, and users differ in what they may read.
 */
#pragma once

#include "catalog/sources/request.h"

pcat_source_reader pcat_read_tracepoint_events;

/* At least those of the category, loosely matched; all for NULL. */
int pcat_view_tracepoints(const struct pcat_view *view, struct pcat_arena *arena,
			  const char *category, struct pcat_tracepoints *tracepoints);

/* Why the machine shows no tracepoints, or NULL if it shows them. */
const char *pcat_tracepoints_hint(const struct pcat_view *view,
				  const struct pcat_tracepoints *tracepoints);
