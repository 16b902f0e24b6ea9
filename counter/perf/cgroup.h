/* From a cgroup's name to the descriptor that perf_event_open() takes. */
#pragma once

#include "base/diag.h"
#include "base/system.h"

/*
 * The name is a path from the root of the hierarchy that has the perf_event controller,
 * as /proc/PID/cgroup shows it, or the path of its folder.
 */
int pcat_open_cgroup(struct pcat_diag *diag, const struct pcat_system *system,
		     const char *name, int *fd);
