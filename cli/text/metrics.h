/* Metrics and their values, for people. */
#pragma once

#include "cli/records/json.h"
#include "pmucat.h"

/* A table of the first count metrics. */
void print_metrics(const struct pmucat_metrics *metrics, size_t count);
/* One of metric_explanation_records(). */
void print_metric_explanation(const json_t *record);

/* A value for a table, or "no value" for NaN; free() it. */
char *format_metric_number(double number);
/* A table of the values, and nothing else. */
void print_values(FILE *file, const struct pmucat_values *values);
/* Each distinct warning of the values, on stderr. */
void print_value_warnings(const struct pmucat_values *values);
