/*
 * The whole answers of search, explain and decode. Each function returns what the library
 * did, and sets its output to a new reference even on failure: a refusal record, or for a
 * search an empty array.
 */
#pragma once

#include "cli/records/records.h"

/* An array of the best event records; a limit of 0 gives all. */
int search_records(struct pmucat *cat, const char *query,
		   const struct pmucat_filter *filter, size_t limit, json_t **records);
int explanation_record(struct pmucat *cat, const char *spec,
		       const struct pmucat_placement *placement, json_t **record);
int decoding_record(struct pmucat *cat, const char *spec, json_t **record);
