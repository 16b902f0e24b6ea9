/*
 * The library's simulated kernel, with what only tests need on top: faults, rights and
 * threads. An event counts (config & 0xff) + 1 for each nanosecond that it runs.
 */
#pragma once

#include "counter/simulation/kernel.h"

#define KERNEL_MAX_THREADS 16

struct kernel {
	struct pcat_system system;
	struct pmucat_simulation *simulation; /* NULL until kernel_boot() */

	/* What it is like. */
	uint64_t capabilities;
	int interception; /* the errno of every perf_event_open(), or 0 */
	bool has_seccomp_filter;
	bool is_virtual;
	bool in_user_namespace;
	bool lacks_level_3; /* it takes any paranoid level above 2 for 2 */
	bool refuses_typed_generic_events;
	uint64_t file_max;
	int threads[KERNEL_MAX_THREADS]; /* of any process; 0 ends them */

	/* Faults. The hook's errno, unless it is 0, fails that open. */
	int (*on_open)(struct kernel *kernel, const struct perf_event_attr *attr,
		       pid_t pid, int cpu);
	bool interrupts; /* every other call gives EINTR */
	int read_error;
	int failing_reads;
	int ioctl_error;
	int close_error;

	/* What has happened. */
	unsigned int opens;
	unsigned int reads;
	bool was_interrupted;
};

struct kernel *kernel_new(void);
/* Gives it the handle's machine, on which anyone may count anything. */
void kernel_boot(struct kernel *kernel, struct pmucat *cat);
void kernel_free(struct kernel *kernel);

/* Lets time pass, with every counted thread on that CPU. */
void kernel_run(struct kernel *kernel, int cpu, uint64_t ns);
/* Adds to the value and times of every open event. */
void kernel_add(struct kernel *kernel, uint64_t value, uint64_t enabled,
		uint64_t running);
/* Has another program hold that many counters of the core PMUs on those CPUs. */
void kernel_pin(struct kernel *kernel, const char *cpus, unsigned int counters);
void kernel_set_online(struct kernel *kernel, int cpu, bool is_online);

int kernel_count_open(const struct kernel *kernel);
int kernel_count_groups(const struct kernel *kernel);
/* The first open event with that config. */
struct pcat_simulated_event *kernel_find(struct kernel *kernel, uint64_t config);
