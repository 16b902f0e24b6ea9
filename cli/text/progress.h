/* A line on a terminal for work that takes long. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
	const char *unit; /* of a step whose total is known; the others count files */
	uint64_t next_ns;
	bool is_shown;
};

struct progress start_progress(const char *unit);
/* The library's callback, whose data is a struct progress. */
bool show_progress(void *data, const char *step, uint64_t done, uint64_t total);
/* The same for a line of another program's, which is cut to fit. */
void show_progress_text(struct progress *progress, const char *label, const char *text);
/* Clears the line. */
void end_progress(struct progress *progress);
