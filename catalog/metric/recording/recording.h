/* Counts that were recorded elsewhere, as their file has them. */
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "catalog/metric/evaluate.h"

struct pcat_recorded_event {
	size_t position;
	const char *name;
	const char *pmu;  /* the only one that its lines are of, or NULL */
	const char *spec; /* what a label stands for, if the file tells; or NULL */
};

struct pcat_recorded_place {
	size_t position;
	const char *label; /* "" for the whole */
	enum pcat_level level;
	int64_t number;	    /* of a CPU, socket or node; else -1 */
	bool is_package_id; /* perf's number for a socket, rather than pmucat's */
	bool is_of_tasks;   /* it is a thread, or has a cgroup */
};

struct pcat_recorded_count {
	size_t interval;
	const struct pcat_recorded_place *place;
	const struct pcat_recorded_event *event; /* NULL for a clock */
	enum pcat_tool_event clock;
	size_t order;
	double value; /* NaN if it was not counted; a clock's is in seconds */
	double coverage;
	/* The unit that perf scaled it to, or "". NULL for a raw count. */
	const char *unit;
	bool is_unsupported;
	bool is_confined; /* pmucat did not extrapolate it */
};

struct pcat_recorded_interval {
	double time;	/* NaN for a whole run */
	double seconds; /* its length; NaN if the file does not tell */
};

struct pcat_recording {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	const char *path;
	size_t line; /* that is being read */

	PCAT_VECTOR(struct pcat_recorded_event *) events;
	PCAT_VECTOR(struct pcat_recorded_place *) places;
	PCAT_VECTOR(struct pcat_recorded_interval) intervals;
	PCAT_VECTOR(struct pcat_recorded_count) counts; /* by interval, place and order */
	struct pcat_map events_by_name;
	struct pcat_map places_by_label;
	bool is_user_only; /* pmucat left kernel mode out of some count */
	/* What pmucat says that it counted; NULL where the file does not tell. */
	const char *target;
	const char *cpus;
	const char *scope;
	bool is_simulated;
};

/* The strings of the result are in its arena. */
int pcat_read_recording(struct pcat_recording *recording, const char *path);

/* What follows is for the readers of the formats. */

/* One count. Its strings need only last for the call; all but the event may be NULL. */
struct pcat_count_line {
	double time;
	double elapsed; /* in seconds, if the line tells how long its interval was */
	const char *place;
	bool has_own_numbering; /* pmucat wrote it */
	const char *cgroup;
	const char *event;
	const char *spec;
	const char *pmu;
	struct pcat_recorded_count count; /* the members from value on */
};

int pcat_add_count_line(struct pcat_recording *recording,
			const struct pcat_count_line *line);
/* Reads a number with a decimal point or comma, or perf's word for a missing count. */
int pcat_read_count(struct pcat_recording *recording, const char *text,
		    struct pcat_recorded_count *count);
int pcat_read_decimal(const char *text, double *number);
/* For a line that starts with '#'. */
int pcat_read_comment(struct pcat_recording *recording, const char *line);

#define pcat_recording_fail(recording, format, ...)                                 \
	pcat_fail((recording)->diag, -EINVAL, "%s:%zu: " format, (recording)->path, \
		  (recording)->line, ##__VA_ARGS__)

/* These may change the text. */
int pcat_read_csv_counts(struct pcat_recording *recording, char *text);
int pcat_read_json_counts(struct pcat_recording *recording, char *text);
