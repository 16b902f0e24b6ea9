/* What `update` says at its end. */
#pragma once

#include <stdio.h>

#include "cli/update/job.h"

/* A row or a JSON record for each job. */
void print_jobs(const struct job *jobs, size_t count, bool as_json);
/* One line: how many events the handle's machine has, and whether a table covers it. */
int print_coverage(struct pmucat *cat, FILE *file);
