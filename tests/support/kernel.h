/*
 * A simulated kernel behind the system-call seam, for PMUs and failures that the machine
 * under test lacks. An event counts (config & 0xff) + 1 for each nanosecond that it runs.
 */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>

#include "base/system.h"

#define KERNEL_MAX_FILES 2048
#define KERNEL_MAX_THREADS 16

struct kernel_pmu {
	uint32_t type; /* 0 ends the list */
	bool is_core;
	bool is_uncore;
	int first_cpu; /* of a core PMU */
	int last_cpu;
	int counters;		  /* 0 for no limit */
	bool refuses_exclusion;	  /* as msr and x86's uncore PMUs do */
	bool needs_exclude_guest; /* as Apple's does */
	bool has_topdown;
};

struct kernel_file {
	bool is_open;
	const char *text; /* what is left of a file under /proc; NULL for an event */
	struct perf_event_attr attr;
	const struct kernel_pmu *pmu;
	pid_t pid;
	int cpu;
	int leader;
	unsigned int serial; /* the order of opening */
	bool is_enabled;
	bool is_lost;
	bool is_dead;
	uint64_t value;
	uint64_t enabled;
	uint64_t running;
};

struct kernel {
	struct pcat_system system;

	/* What it is like. */
	struct kernel_pmu pmus[8];
	int paranoid;
	uint64_t capabilities;
	int interception; /* the errno of every perf_event_open(), or 0 */
	bool has_seccomp_filter;
	bool is_virtual;
	bool in_user_namespace;
	bool refuses_typed_generic_events;
	uint64_t descriptor_limit;
	uint64_t file_max;
	int other_descriptors;
	int pinned_cpu; /* where others hold pinned_counters; -1 for everywhere */
	int pinned_counters;
	int threads[KERNEL_MAX_THREADS]; /* of any process; 0 ends them */
	int current_cpu;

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
	uint64_t now;
	bool was_interrupted;
	struct kernel_file files[KERNEL_MAX_FILES];
};

/* One with no hardware PMU, that lets anyone count anything. free() it. */
struct kernel *kernel_new(void);

/* Lets time pass, with every counted thread on that CPU. */
void kernel_run(struct kernel *kernel, int cpu, uint64_t ns);
/* Adds to the value and times of every open event. */
void kernel_add(struct kernel *kernel, uint64_t value, uint64_t enabled,
		uint64_t running);
void kernel_exec(struct kernel *kernel);
void kernel_take_offline(struct kernel *kernel, int cpu);

int kernel_count_open(const struct kernel *kernel);
int kernel_count_groups(const struct kernel *kernel);
/* The first open event with that config. */
struct kernel_file *kernel_find(struct kernel *kernel, uint64_t config);
