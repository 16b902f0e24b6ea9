/* The options -M and --set, which several commands share. */
#pragma once

#include "cli/records/metrics.h"
#include "cli/session.h"

#define METRICS_OPTION                                                               \
	{                                                                            \
		"metric", 'M', "NAMES",                                              \
			"metrics or groups of them, with commas between; repeatable" \
	}
#define SET_OPTION                                                           \
	{                                                                    \
		"set", 0, "NAME=VALUE",                                      \
			"give a formula's constant, such as system_tsc_freq" \
	}

#define SCOPED_METRIC_REQUEST __attribute__((cleanup(release_metric_request)))

/* From those options, and from "cpus", "scope" and "format". */
struct metric_request metric_request_of(const struct invocation *call);
void release_metric_request(struct metric_request *request);

/* Returns a status, after a message if -M goes with events, or --set goes without -M. */
int check_metric_options(const struct invocation *call);

typedef int metric_record_maker(struct pmucat *cat, const struct metric_request *request,
				json_t **records);

/* Appends the records that the options ask for, and returns a status. */
int answer_for_metrics(const struct invocation *call, struct pmucat *cat,
		       metric_record_maker *make_records, json_t *records);

void print_metric_hints(const struct pmucat_metrics *metrics);
