/* The records of planned groups. */
#pragma once

#include "cli/records/json.h"
#include "pmucat.h"

/*
 * A new array with a record for each group; the first has the plan's warnings. NULL if
 * there is no plan, and the handle then has the reason. The specs end in NULL.
 */
json_t *plan_records(struct pmucat *cat, const char *const *specs,
		     const struct pmucat_placement *placement);
