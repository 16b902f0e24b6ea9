/*
 * The insides of a set of counters, and what a back end needs to join one.
 *
 * A back end owns descriptors and fills buffers. A total is a list of slots, each a value
 * in a buffer. Reading only fills the buffers; count.c works out the rest when asked.
 */
#pragma once

#include "base/diag.h"
#include "base/fork_guard.h"
#include "base/set.h"
#include "base/system.h"
#include "pmucat.h"

/* Laid out as the kernel reads a group. Everything in it only ever grows, but gauges. */
struct pcat_reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
	uint64_t values[];
};

/* Values that are read together. What is reported is last minus base. */
struct pcat_read_buffer {
	struct pcat_reading *last;
	struct pcat_reading *base;
	size_t size;	  /* of each reading, in bytes */
	const char *loss; /* why that difference means nothing, or NULL */
	bool is_stale;	  /* the last read failed */
};

#define PCAT_BREAKDOWN_COUNT (PMUCAT_PER_NODE + 1)
/* The place of a slot that a breakdown does not apply to. */
#define PCAT_NO_PART (-2)

struct pcat_slot {
	const struct pcat_read_buffer *buffer;
	size_t index;
	int place[PCAT_BREAKDOWN_COUNT]; /* for PMUs, the position in the machine */
	const char *problem;		 /* why its value never means anything, or NULL */
	/*
	 * Slots with the same number share one thread's time, each counting while it is
	 * on certain CPUs. 0 for a slot that has its time to itself.
	 */
	size_t thread;
	bool is_time_only; /* it is of another PMU than its part, but shares the thread */
};

/* What a total and its parts are counts of. */
struct pcat_count_info {
	const char *name;
	const char *spec;
	size_t spec_position;
	const char *unit;
	double scale;
	int refusal;	     /* the errno with which it failed to open somewhere */
	const char *problem; /* and the reason */
	const char *blind;   /* why a count of 0 would say nothing, or NULL */
	bool is_gauge;
	bool is_user_only;
	bool is_host_only;
	/* It misses some of its thread's CPUs, so time off is no sign of multiplexing. */
	bool is_confined;
};

struct pmucat_count {
	struct pcat_count_info *info;
	PCAT_VECTOR(struct pcat_slot) slots; /* none if it is not supported */
	int part_number;
	const char *pmu; /* of a part for a PMU; else NULL */
	PCAT_VECTOR(struct pmucat_count) parts[PCAT_BREAKDOWN_COUNT];
};

/* Each call leaves its message in counters->diag. All but read may be NULL. */
struct pcat_backend {
	void *state;
	int (*start)(struct pmucat_counters *counters, void *state);
	int (*stop)(struct pmucat_counters *counters, void *state);
	int (*read)(struct pmucat_counters *counters, void *state);
	/* Returns the milliseconds until it is due again. */
	unsigned int (*tend)(void *state);
	/* Releases all that is not in the arena, also after half an open. */
	int (*close)(struct pmucat_counters *counters, void *state);
};

struct pmucat_counters {
	struct pcat_arena arena;
	struct pcat_diag diag;
	const struct pcat_system *system;
	PCAT_VECTOR(struct pcat_backend) backends;
	PCAT_VECTOR(struct pcat_read_buffer *) buffers;
	PCAT_VECTOR(struct pmucat_count *) totals;
	struct pcat_strings warnings;
	struct pcat_set cpus;		      /* the online ones that the target covers */
	struct pcat_set offline;	      /* those that were found offline since */
	struct pcat_counted_metrics *metrics; /* NULL unless they have metrics */
	const struct pcat_read_buffer *wall_time; /* NULL unless they are timed */
	bool is_started;
	bool counts_opener; /* the target is the thread or process that opened them */
	/* The pcat_process_generation() of the open, and of the last start. */
	unsigned int opened_in;
	unsigned int started_in;
};

static inline bool pcat_is_forked_copy(const struct pmucat_counters *counters)
{
	return pcat_process_generation() != counters->opened_in;
}

/* pmucat_counters_open() on any kernel. Only the real one demands the host's handle. */
int pcat_counters_open(const struct pcat_system *system, struct pmucat *cat,
		       const char *const *specs,
		       const struct pmucat_counter_options *options,
		       struct pmucat_counters **counters);
/* Closes and frees them; diag takes the first failure, and may be NULL. */
int pcat_counters_close(struct pcat_diag *diag, struct pmucat_counters *counters);

/* A buffer of that many values, all zero; NULL without memory. */
struct pcat_read_buffer *pcat_add_read_buffer(struct pmucat_counters *counters,
					      size_t value_count);
/* A slot that has its time to itself and is in no breakdown. */
struct pcat_slot pcat_slot_of(const struct pcat_read_buffer *buffer, size_t index);
/* Orders a total's slots and builds its parts, once it has all its slots. */
int pcat_count_finish(struct pcat_arena *arena, struct pmucat_count *total);
