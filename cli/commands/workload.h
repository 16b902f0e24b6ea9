/* What stat waits for: a command that it runs, a process, or just a signal. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "cli/clock.h"

struct workload {
	pid_t child;   /* 0 if there is none, or once it has been waited for */
	pid_t watched; /* or 0 */
	int gate_fd;   /* holds the child back from its exec */
	int signal_fd;
	int watched_fd;
	int status;	      /* the child's, as a shell gives it */
	bool was_interrupted; /* SIGINT ended the child */
	bool was_terminated;  /* by workload_terminate() */
	uint64_t give_up_at;  /* when to stop counting a child that was told to end */
};

/*
 * Forks a child for the command, which may be NULL. Returns 0 or a negative errno; call
 * workload_finish() either way.
 */
int workload_prepare(struct workload *workload, char *const *command, pid_t watched);
/*
 * Takes over the signals that would end the program, and lets the child go. Returns 0,
 * or the negative errno of its exec.
 */
int workload_release(struct workload *workload);
/* Returns true once counting should end, and false at the deadline. */
bool workload_wait(struct workload *workload, uint64_t deadline);
/* Asks the child to end. If it does, that is no failure of its own. */
void workload_terminate(struct workload *workload);
/*
 * Waits for the child, which runs nothing if it was not released, and returns its status.
 * If SIGINT ended it, that ends this process too, so call this last.
 */
int workload_finish(struct workload *workload);
