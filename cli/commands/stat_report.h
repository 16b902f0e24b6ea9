/* The results of stat, as text or JSON. */
#pragma once

#include <stdio.h>

#include "pmucat.h"

struct report {
	FILE *file;
	bool is_json;
	bool is_human;
	bool has_intervals;
	bool has_breakdown;
	enum pmucat_breakdown breakdown;

	/* What has been printed. */
	size_t rounds;
	size_t warnings;
	const char **problems; /* borrowed from the counters; free() the array */
	size_t problem_count;
};

/* Prints what was last read, at that many seconds since the start. */
void print_report(struct report *report, const struct pmucat_counters *counters,
		  double seconds);
