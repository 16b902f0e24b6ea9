/* The counters and the extra registers that a PMU can have, and what an event needs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A set of counters is a word: the general ones, the fixed ones, then top-down's. */
#define PCAT_COUNTER_BITS 64
#define PCAT_FIRST_FIXED 48
#define PCAT_FIRST_TOPDOWN 56
#define PCAT_FIRST_COUNTERS(count) ((UINT64_C(1) << (count)) - 1)
#define PCAT_GENERAL PCAT_FIRST_COUNTERS(PCAT_FIRST_FIXED)
#define PCAT_FIXED(number) (UINT64_C(1) << (PCAT_FIRST_FIXED + (number)))
#define PCAT_TOPDOWN(number) (UINT64_C(1) << (PCAT_FIRST_TOPDOWN + (number)))

/* Beside the counters. Events share a register if they want the same value in it. */
enum pcat_register {
	PCAT_OFFCORE,
	PCAT_OFFCORE_OUTSTANDING,
	PCAT_OFFMODULE,
	PCAT_SNOOP_0,
	PCAT_SNOOP_1,
	PCAT_LOAD_LATENCY,
	PCAT_FRONTEND,
	PCAT_SLOTS_MODE,
	PCAT_THREAD_FILTER,
	PCAT_STATE_FILTER,
	PCAT_OPCODE_FILTER,
	PCAT_DEVICE_FILTER,
	PCAT_STREAM_FILTER,
	PCAT_BOX_FILTER,
	PCAT_UNGUARDED_FILTER,
	PCAT_REGISTER_KINDS,
};

#define PCAT_MOST_REGISTERS 4

struct pcat_register_kind {
	size_t count;
	const char *shortage; /* what is wrong with a group that needs more */
	bool is_assumed;      /* some of these PMUs have one for each counter */
};

extern const struct pcat_register_kind pcat_register_kinds[PCAT_REGISTER_KINDS];

/* Two events share a register only if both members are equal. */
struct pcat_register_value {
	uint64_t tag; /* 0 if the event needs no such register */
	uint64_t bits;
};

struct pcat_demand {
	uint64_t counters; /* those that it may use */
	uint64_t width;	   /* how many of them it takes; 0 for none */
	struct pcat_register_value values[PCAT_REGISTER_KINDS];
};

static inline bool pcat_is_topdown(const struct pcat_demand *demand)
{
	return demand->counters >= PCAT_TOPDOWN(0);
}
