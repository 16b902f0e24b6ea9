#include "catalog/hardware/design.h"

/* clang-format off */
/* Event 3 can grow by more than 15 in a cycle, so it merges two counters. */
static const struct pcat_counter_rule zen[] = {
	{ .mask = 0xf000000ff, .first = 3, .last = 3, .counters = PCAT_GENERAL, .takes_two = true },
	{ 0 },
};

/* The driver hands a precise event to IBS, which samples by cycles or by micro-ops. */
#define FOR_IBS(code) \
	{ .mask = UINT64_MAX, .first = (code), .last = (code), .counters = PCAT_GENERAL, .precise = 1 }

static const struct pcat_counter_rule precise[] = {
	{ .precise = 3, .refusal = "on AMD, :pp is the most precise" },
	FOR_IBS(0x76), FOR_IBS(0xc1),
	{ .precise = 1, .refusal = "on AMD, only cycles and the events 0x76 and 0xc1 can be precise" },
	{ 0 },
};

/*
 * Cycles, instructions, cache references and misses, branches and misses, bus cycles,
 * stalls of the front end and of the back end, and reference cycles.
 */
#define CODES(name) static const uint64_t name##_codes[PCAT_GENERIC_HARDWARE_EVENTS]

CODES(k10) = { 0x76, 0xc0, 0x077d, 0x077e, 0xc2, 0xc3, 0, 0x0d0, 0x0d1, 0 };
CODES(zen1) = { 0x76, 0xc0, 0xff60, 0x0964, 0xc2, 0xc3, 0, 0x287, 0x187, 0 };
CODES(zen2) = { 0x76, 0xc0, 0xff60, 0x0964, 0xc2, 0xc3, 0, 0x0a9, 0, 0 };
CODES(zen4) = { 0x76, 0xc0, 0xff60, 0x0964, 0xc2, 0xc3, 0, 0x0a9, 0, 0x100000120 };

/* The columns are loads, stores and prefetches, each followed by its misses. */
static const struct pcat_cache_codes k10_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x40, 0x141, 0, 0, 0x267, 0x167 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0x80, 0x81, 0, 0, 0x14b },
	[PERF_COUNT_HW_CACHE_LL] = { 0x37d, 0x37e, 0x17f },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x40, 0x746 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0x80, 0x385 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc2, 0xc3 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0xb8e9, 0x98e9 },
} };

static const struct pcat_cache_codes zen_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x40, 0xc860, 0, 0, 0xff5a },
	[PERF_COUNT_HW_CACHE_L1I] = { 0x80, 0x81 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0xff45, 0xf045 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0x84, 0xff85 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc2, 0xc3 },
} };

#define WATCHED (PCAT_HAS_WATCHDOG | PCAT_WATCHDOG_IS_USUAL)
#define BEFORE_ZEN .precise = precise, .hardware_codes = k10_codes, .cache_codes = &k10_caches
#define ZEN \
	.general = 6, .flags = WATCHED | PCAT_RULES_ARE_WHOLE, .precise = precise, .rules = zen, \
	.cache_codes = &zen_caches

const struct pcat_design pcat_amd_cores[PCAT_MICROARCH_COUNT] = {
	[PCAT_MICROARCH_UNKNOWN] = {
		.general = 6, .flags = WATCHED | PCAT_COUNT_IS_ASSUMED, .precise = precise, .rules = zen },
	[PCAT_AMD_K10] = { .general = 4, .flags = WATCHED | PCAT_COUNT_IS_ASSUMED, BEFORE_ZEN },
	[PCAT_BULLDOZER] = { .general = 6, .flags = WATCHED | PCAT_COUNT_IS_ASSUMED, BEFORE_ZEN },
	[PCAT_ZEN1] = { ZEN, .hardware_codes = zen1_codes },
	[PCAT_ZEN2] = { ZEN, .hardware_codes = zen2_codes },
	[PCAT_ZEN4] = { ZEN, .hardware_codes = zen4_codes },
};
/* clang-format on */
