/*
 * The results of stat. stat_report.c lists the rows and makes their records, and
 * stat_text.c, stat_csv.c and stat_prometheus.c each write one format.
 */
#pragma once

#include <stdio.h>

#include "cli/records/json.h"
#include "pmucat.h"

enum report_format {
	REPORT_TEXT,
	REPORT_JSON,
	REPORT_CSV,
	REPORT_PROMETHEUS,
};

struct breakdown {
	const char *option;
	const char *key; /* in records */
	const char *heading;
	enum pmucat_breakdown kind;
	bool needs_cpus;
};

/* Ends in one with no option. */
extern const struct breakdown breakdowns[];

struct report {
	const struct pmucat_counter_options *options; /* what is counted */
	enum report_format format;
	bool is_human;
	bool has_intervals;
	const struct breakdown *breakdown; /* or NULL */
	bool has_metrics;
	bool has_only_topdown;	    /* the text then leaves the events out */
	unsigned int topdown_level; /* or 0 */
	const char *topdown_source;

	/* What has been printed. */
	size_t rounds;
	size_t warnings;
	json_t *problems; /* an object, whose keys they are */
	double *sums;	  /* of each row over all the intervals, for Prometheus */
};

/* A total, or one of its parts if there is a breakdown that applies to it. */
struct row {
	const struct pmucat_count *count;
	bool is_part;
};

/* What was last read. Each round has the same rows. */
struct round {
	const struct pmucat_counters *counters;
	struct row *rows;
	size_t row_count;
	struct pmucat_values *values; /* NULL without metrics */
	double seconds;		      /* since the start */
	FILE *file;
};

/* Prints what was last read, at that many seconds since the start. */
void print_report(struct report *report, const struct pmucat_counters *counters,
		  double seconds, FILE *file);
void release_report(struct report *report);

void print_text_round(struct report *report, const struct round *round);
#define NOTE_SIZE 96
/* Fills the note, of NOTE_SIZE bytes, with what a table says beside the value. */
const char *note_of_value(const struct round *round, const struct pmucat_value *value,
			  char *note);
/* Whether the values of one metric are for several PMUs, which a table must then name. */
bool has_values_for_several_pmus(const struct round *round);
/* Each reason and warning once, when it first arises. */
void print_new_remarks(struct report *report, const struct round *round, FILE *file);
/* The records are those of the JSON format: one for each row, then each value. */
void print_csv_round(const struct report *report, const struct round *round,
		     const json_t *records);
void print_prometheus_round(struct report *report, const struct round *round,
			    const json_t *records);

struct table;

/* Shows -1, which stands for what no one socket or node holds, as "all". */
void set_part_number(struct table *table, size_t column, int64_t number);
