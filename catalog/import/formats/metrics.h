/* The metrics of Linux's and Intel's tables. */
#pragma once

#include "catalog/import/formats/record.h"

/* Adds the entry of one of Linux's files as a metric, if it is one. */
int pcat_import_linux_metric(const struct pcat_record *entry,
			     const struct pcat_table_style *style,
			     struct pcat_import_table *table);

/* These take a whole file of Intel's, of the type "metrics" or "retire latency". */
int pcat_import_intel_metrics(const struct pcat_json *file,
			      struct pcat_import_table *table);
int pcat_import_intel_latencies(const struct pcat_json *file,
				struct pcat_import_table *table);

/* Adds a metric that was read from the record. A bad member makes it unavailable. */
int pcat_import_metric_record(struct pcat_record *record,
			      struct pcat_metric_definition *metric,
			      struct pcat_import_table *table);
