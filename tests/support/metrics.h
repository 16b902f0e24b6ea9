/* Metrics on stock machines, and their answers as text. Use these in a HANDLE_TEST. */
#pragma once

#include "tests/support/answers.h"

/* A stock machine without a catalog. metrics is an alias file's section, or NULL. */
struct pmucat *open_with_metrics(const char *machine, const char *metrics);

/* The caller frees it. constant is "NAME=VALUE", or NULL. */
struct pmucat_metrics *select_metrics(struct pmucat *cat, const char *names,
				      const char *constant);

/*
 * "NAME@PMU: EVENT..." or "NAME@PMU: CODE: problem" for each metric, with "; " between.
 */
const char *metric_events(struct pmucat *cat, const char *names);

/* "[TIME ][PLACE ]NAME[@PMU]=VALUE" or "...=STATUS: reason" for each; frees the list. */
const char *values_as_text(struct pmucat_values *values, bool with_pmus);
/* The same for a file with those contents; or the message, if it is refused. */
const char *values_of_file(struct pmucat *cat, const char *names, const char *contents);
