/* Reads a machine from a tree that has sys/ and proc/. */
#pragma once

#include "base/diag.h"
#include "sysfs/facts.h"

/* Everything but the name, the origin and the tracepoints. */
int pcat_scan(struct pcat_diag *diag, struct pcat_arena *arena, const char *root,
	      struct pcat_facts *facts);

/* The tracepoints of the categories that match loosely; all for a NULL category. */
int pcat_scan_tracepoints(struct pcat_diag *diag, struct pcat_arena *arena,
			  const char *root, const char *category,
			  struct pcat_tracepoints *tracepoints);

/*
 * A short string that changes whenever pcat_scan() of a running system could, at the
 * cost of a few reads. NULL if the system offers no such thing.
 */
int pcat_scan_stamp(struct pcat_diag *diag, struct pcat_arena *arena, const char *root,
		    const char **stamp);
