/* The records of metrics and their values. Each function gives a new reference. */
#pragma once

#include "cli/records/records.h"

json_t *metric_record(const struct pmucat_metric *metric);
json_t *value_record(const struct pmucat_value *value);

/* What -M asks of a command. */
struct metric_request {
	const char *const *names; /* ends in NULL */
	struct pmucat_metric_options options;
	struct pmucat_placement placement;
	const struct text_format *format; /* for encodings; may be NULL */
};

/*
 * These set *records to a new array, in which whatever was refused has "error". They fail
 * only for what is no refusal; the array is then empty, and the handle has the reason.
 */

/* For each metric, its record with its table, constants and events. */
int metric_explanation_records(struct pmucat *cat, const struct metric_request *request,
			       json_t **records);
/*
 * For each distinct event, what encode_to_record() gives, with the metrics that need it.
 */
int metric_encoding_records(struct pmucat *cat, const struct metric_request *request,
			    json_t **records);
/* As plan_records() gives. */
int metric_plan_records(struct pmucat *cat, const struct metric_request *request,
			json_t **records);

/* Whether any of the records has "error". */
bool has_refusal(const json_t *records);
