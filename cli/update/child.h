/* Running git and perf: no shell, no terminal, no input, and a deadline. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cli/text/progress.h"

#define CHILD_LINE 512

struct child {
	const char *const *arguments; /* ends in NULL */
	int output_fd;		      /* for its standard output */
	uint64_t deadline_ns;
	struct progress *progress;  /* shows what it writes to standard error */
	const char *label;	    /* for that */
	char complaint[CHILD_LINE]; /* set to the line that best says why it failed */
};

/*
 * Returns the program's status, or a negative errno: -ENOENT if it is not installed,
 * -ETIMEDOUT, or -EINTR. After the last two, it and its own children have been ended.
 */
int run_child(struct child *child);

/* From now on, SIGINT, SIGTERM and SIGHUP only make was_interrupted() true. */
void catch_interruptions(void);
bool was_interrupted(void);
/* Ends the process by the signal that was caught, if there was one. */
void obey_interruption(void);
