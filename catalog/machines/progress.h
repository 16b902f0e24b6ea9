/* Telling the caller how far the work on many machines has come. */
#pragma once

#include <errno.h>

#include "base/diag.h"
#include "pmucat.h"

/* Returns -ECANCELED if the caller gives up. */
static inline int pcat_report_progress(struct pcat_diag *diag,
				       const struct pmucat_fleet_options *options,
				       const char *step, size_t done, size_t total)
{
	if (!options->progress ||
	    options->progress(options->progress_data, step, done, total))
		return 0;
	return pcat_fail(diag, -ECANCELED, "cancelled after %zu of %zu machines", done,
			 total);
}
