/* The records of planned groups. */
#pragma once

#include "cli/records/json.h"
#include "pmucat.h"

/*
 * Sets *records to a new array with a record for each group, the first with the plan's
 * warnings; or else with a refusal for each spec that stands in the plan's way. After any
 * other failure it is empty, and the handle has the reason. The specs end in NULL.
 */
int plan_records(struct pmucat *cat, const char *const *specs,
		 const struct pmucat_placement *placement, json_t **records);
/* Fills an empty array with a plan's records. */
void add_group_records(json_t *records, const struct pmucat_plan *plan);
