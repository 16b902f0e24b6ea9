/* Where stat's results go. A file is left as it was until something has been counted. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct output {
	const char *path; /* NULL for stderr, and "-" for stdout */
	FILE *file;
	char *replaced;	 /* the file that each report replaces in one step, or NULL */
	char *temporary; /* where such a report is being written */
	bool was_created;
	bool is_in_use;
	int err; /* the errno of the first failure */
};

/* Makes sure that the results can be written. Returns a status, after any message. */
int output_open(struct output *output, const char *path, bool replaces_each_time);
/* Empties the file, now that counting has begun. */
void output_claim(struct output *output);
/* These go around each report. They return NULL and false after any failure. */
FILE *output_start_report(struct output *output);
bool output_end_report(struct output *output);
/* Returns a status, after any message. All zeroes is an output that was never opened. */
int output_close(struct output *output);
