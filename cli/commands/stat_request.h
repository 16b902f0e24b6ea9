/* What the options of stat ask for. */
#pragma once

#include "cli/commands/commands.h"
#include "cli/commands/stat_report.h"

struct stat_request {
	struct pmucat_counter_options options;
	uint64_t interval_ns; /* or 0 */
	uint64_t duration_ns; /* or 0 */
	struct report report;
};

/* These return a status, after any message. */
int read_stat_request(const struct invocation *call, struct stat_request *request);
/* Without an event in a shader block, --per-core would be taken for CPU cores. */
int check_per_core(const struct invocation *call, struct pmucat *cat, const char **specs);
