/* The tables that this machine has already. Each function does a whole job. */
#pragma once

#include "cli/update/job.h"

/* The newest linux-source-* archive in the folder, unless the catalog's is newer. */
void update_from_kernel_source(struct updater *updater, const char *folder,
			       struct job *job);
/* What the installed perf lists for this machine. */
void update_from_perf(struct updater *updater, struct job *job);
