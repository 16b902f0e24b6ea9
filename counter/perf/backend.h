/* The perf_event back end: groups that are open, and what is done with them. */
#pragma once

#include <pthread.h>

#include "counter/perf/user_read.h"

struct pcat_open_group {
	struct pcat_read_buffer *buffer;
	int *fds; /* the leader first; -1 where none is open */
	size_t count;
	const char *name; /* of the leader */
	int cpu;	  /* or -1 */
	bool is_offline;
	struct pcat_user_group *mapping; /* NULL unless it can be read in user space */
};

struct pcat_open_groups {
	struct pcat_open_group *items;
	size_t count;
	size_t capacity;
	bool awaits_exec; /* the kernel will start them */
	bool counts_cpus;
	pthread_t opener;
};

/* Adds a back end that has no groups yet. NULL without memory. */
struct pcat_open_groups *pcat_add_perf_backend(struct pmucat_counters *counters,
					       bool reads_in_user_space);
/* Marks a command's groups as not counted if the kernel drops them at its exec. */
int pcat_add_exec_check(struct pmucat_counters *counters,
			const struct pcat_open_groups *groups, pid_t pid);

/* Closes all the descriptors, and returns the first failure. */
int pcat_close_events(const struct pcat_system *system, int *fds, size_t count);
