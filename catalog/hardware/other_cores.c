/* Arm, Apple, POWER and s390, whose drivers go by the PMU more than by the CPU. */
#include "catalog/hardware/design.h"

/* clang-format off */
#define EVENTS PCAT_EVENTS
#define EVENT PCAT_EVENT

static const struct pcat_counter_rule arm_fixed[] = {
	PCAT_UMASKED(0x11, PCAT_FIXED(0) | PCAT_GENERAL),
	{ 0 },
};

/*
 * What a core's driver falls back on where the core lacks the architectural event. The
 * columns are loads, stores and prefetches, each followed by its misses.
 */
static const struct pcat_cache_codes no_caches = { { { 0 } } };

static const struct pcat_cache_codes cortex_a53_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0, 0, 0, 0, 0, 0xc2 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x60, 0, 0x61 },
} };

static const struct pcat_cache_codes cortex_a57_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x40, 0x42, 0x41, 0x43 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0, 0x4c, 0, 0x4d },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x60, 0, 0x61 },
} };

static const struct pcat_cache_codes cortex_a73_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x40, 0, 0x41 },
} };

static const struct pcat_cache_codes thunder_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x40, 0x42, 0x41, 0xe9, 0xea, 0xeb },
	[PERF_COUNT_HW_CACHE_L1I] = { 0, 0, 0, 0, 0xec, 0xed },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x4e, 0x4c, 0x4f, 0x4d },
} };

static const struct pcat_cache_codes vulcan_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x40, 0x42, 0x41, 0x43 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x4e, 0x4c, 0x4f, 0x4d },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x60, 0, 0x61 },
} };

/* Counter 0 has only cycles and counter 1 only instructions. */
static const struct pcat_counter_rule apple[] = {
	EVENT(0x01, 0x80), EVENT(0x02, 0x3fd), EVENT(0x8c, 0x82),
	EVENTS(0x96, 0x97, 0x80), EVENTS(0x9a, 0x9b, 0x80), EVENT(0x9f, 0x80),
	EVENTS(0x8d, 0x90, 0xe0), EVENTS(0x93, 0x9c, 0xe0), EVENTS(0xbf, 0xc1, 0xe0),
	EVENTS(0xc4, 0xc6, 0xe0), EVENT(0xc8, 0xe0), EVENTS(0xca, 0xcb, 0xe0),
	EVENTS(0xf5, 0xf7, 0x54), EVENT(0xf8, 0xfc), EVENT(0xfd, 0x54),
	EVENTS(0x00, 0xff, 0x3fc),
	{ 0 },
};

static const uint64_t apple_codes[PCAT_GENERIC_HARDWARE_EVENTS] = {
	[PERF_COUNT_HW_CPU_CYCLES] = 0x02, [PERF_COUNT_HW_INSTRUCTIONS] = 0x8c,
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = 0x8d, [PERF_COUNT_HW_BRANCH_MISSES] = 0xcb,
};

/* Cycles are counter 0, which this table cannot say; they are never refused anyway. */
static const uint64_t s390_codes[PCAT_GENERIC_HARDWARE_EVENTS] = {
	[PERF_COUNT_HW_INSTRUCTIONS] = 1,
};

#define ARM(caches) \
	{ .general = 6, .fixed = arm_fixed, .cache_codes = &(caches), \
	  .flags = PCAT_COUNT_IS_ASSUMED | PCAT_HAS_WATCHDOG | PCAT_IS_ARM_PMUV3 | PCAT_REFUSES_EXCLUDE_IDLE }

const struct pcat_named_design pcat_named_cores[] = {
	{ "armv8_cortex_a35", 0, ARM(cortex_a53_caches) },
	{ "armv8_cortex_a53", 0, ARM(cortex_a53_caches) },
	{ "armv8_cortex_a57", 0, ARM(cortex_a57_caches) },
	{ "armv8_cortex_a72", 0, ARM(cortex_a57_caches) },
	{ "armv8_cortex_a73", 0, ARM(cortex_a73_caches) },
	{ "armv8_cavium_thunder", 0, ARM(thunder_caches) },
	{ "armv8_brcm_vulcan", 0, ARM(vulcan_caches) },
	{ "armv[89]_*", 0, ARM(no_caches) },
	{ "apple_*_pmu", 0, { .general = 10,
			      .flags = PCAT_RULES_ARE_WHOLE | PCAT_ASSIGNS_IN_ORDER | PCAT_NEEDS_EXCLUDE_GUEST,
			      .rules = apple, .hardware_codes = apple_codes, .cache_codes = &no_caches } },
	{ "cpum_cf", 0, { .hardware_codes = s390_codes, .cache_codes = &no_caches } },
	{ "*", 0, { .general = 4, .flags = PCAT_COUNT_IS_ASSUMED } },
};

/* An event code names its counter, from 1, or 0 for any. The last two are fixed. */
#define PMC(number, set) PCAT_RULE(0xf0000, (number) << 16, (number) << 16, set)

static const struct pcat_counter_rule power_counters[] = {
	PMC(1, 0x1), PMC(2, 0x2), PMC(3, 0x4), PMC(4, 0x8),
	PMC(5, PCAT_FIXED(0)), PMC(6, PCAT_FIXED(1)),
	{ 0 },
};

/* The driver moves these two to the fixed counters, whatever code sysfs shows. */
static const uint64_t power_codes[PCAT_GENERIC_HARDWARE_EVENTS] = {
	[PERF_COUNT_HW_CPU_CYCLES] = 0x600f4, [PERF_COUNT_HW_INSTRUCTIONS] = 0x500fa,
};

const struct pcat_design pcat_power_core = {
	.general = 4, .flags = PCAT_COUNT_IS_ASSUMED | PCAT_HAS_ALTERNATIVE_CODES,
	.fixed = power_counters, .hardware_codes = power_codes,
};
/* clang-format on */
