/* The counters and the extra registers that a PMU can have. */
#pragma once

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
	PCAT_OFFMODULE,
	PCAT_LOAD_LATENCY,
	PCAT_FRONTEND,
	PCAT_SLOTS_MODE,
	PCAT_THREAD_FILTER,
	PCAT_STATE_FILTER,
	PCAT_OPCODE_FILTER,
	PCAT_REGISTER_KINDS,
};

#define PCAT_MOST_REGISTERS 4

struct pcat_register_kind {
	size_t count;
	const char *shortage; /* what is wrong with a group that needs more */
};

extern const struct pcat_register_kind pcat_register_kinds[PCAT_REGISTER_KINDS];
