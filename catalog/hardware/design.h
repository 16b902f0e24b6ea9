/*
 * What Linux's driver does with a PMU's events, as data. The rules are those of Linux
 * 7.3. Every list ends in zeroes, and may be NULL.
 */
#pragma once

#include <linux/perf_event.h>

#include "catalog/hardware/counters.h"
#include "sysfs/machine/cpu_models.h"

/* For the events whose config, under the mask, lies from first to last. */
struct pcat_counter_rule {
	uint64_t mask;
	uint64_t first;
	uint64_t last;
	uint64_t counters;
	unsigned int precise; /* the least precise_ip that the rule is for */
	bool takes_two;
	const char *refusal; /* why an event that is left with no counter has none */
};

#define PCAT_RULE(bits, low, high, set)                                           \
	{                                                                         \
		.mask = (bits), .first = (low), .last = (high), .counters = (set) \
	}
/* By event code, and by umask and event code. */
#define PCAT_EVENTS(low, high, set) PCAT_RULE(0xff, low, high, set)
#define PCAT_EVENT(code, set) PCAT_EVENTS(code, code, set)
#define PCAT_UMASKED(code, set) PCAT_RULE(0xffff, code, code, set)

/* For the events whose config, under the mask, is the code. Each kind's first decides. */
struct pcat_register_rule {
	enum pcat_register kind;
	/*
	 * From 1, the register of the kind that the driver tries first. Equal values that
	 * start at different registers may each take one.
	 */
	unsigned int first_try;
	uint64_t mask;
	uint64_t code;
	uint64_t bits;	       /* of config1, which go in the register */
	uint64_t config2_bits; /* which go there too; they must lie below bit 56 */
	uint64_t when;	       /* if not 0, config1 must have one of these bits */
	uint64_t valid;	       /* if not 0, the driver refuses other bits of config1 */
};

/* Events whose config, under the mask, is the code may not have bits of both sets. */
struct pcat_conflict {
	uint64_t mask;
	uint64_t code;
	int word;
	uint64_t first;
	uint64_t second;
	const char *refusal;
};

#define PCAT_GENERIC_HARDWARE_EVENTS 10
#define PCAT_GENERIC_CACHES 7
/* Loads, load misses, stores, store misses, prefetches and prefetch misses. */
#define PCAT_CACHE_COLUMNS 6

/* The config that the driver counts for each generic cache event, or 0 if it has none. */
struct pcat_cache_codes {
	uint32_t codes[PCAT_GENERIC_CACHES][PCAT_CACHE_COLUMNS];
};

/* The config1 that goes with the last-level and node events on Intel. */
struct pcat_offcore_values {
	uint64_t last_level[PCAT_CACHE_COLUMNS];
	uint64_t node[PCAT_CACHE_COLUMNS];
};

enum pcat_design_flag {
	PCAT_COUNT_IS_ASSUMED = 1 << 0,
	PCAT_DOUBLES_WITHOUT_SMT = 1 << 1,
	PCAT_IS_SOFTWARE = 1 << 2, /* the kernel lets it into any group */
	/* The rules are all that the driver has, so a table's constraints add nothing. */
	PCAT_RULES_ARE_WHOLE = 1 << 3,
	PCAT_HAS_SLOTS = 1 << 4,
	PCAT_HAS_WATCHDOG = 1 << 5, /* the NMI watchdog would count its cycles */
	PCAT_WATCHDOG_IS_USUAL = 1 << 6,
	/* Each member of a group in turn takes the lowest counter that it can. */
	PCAT_ASSIGNS_IN_ORDER = 1 << 7,
	/* Its events/ folder lists the architectural events that the core has. */
	PCAT_IS_ARM_PMUV3 = 1 << 8,
	PCAT_HAS_PEBS = 1 << 9, /* caps/max_precise bounds precise_ip */
	/*
	 * The driver may count an event by another code, so sysfs
	 * does not tell its counter.
	 */
	PCAT_HAS_ALTERNATIVE_CODES = 1 << 10,
	/* It cannot sample, and takes no exclude bit: PERF_PMU_CAP_NO_EXCLUDE. */
	PCAT_ONLY_COUNTS = 1 << 11,
	PCAT_REFUSES_EXCLUDE_IDLE = 1 << 12,
	PCAT_NEEDS_EXCLUDE_GUEST = 1 << 13,
};

#define PCAT_SLOTS_CODE 0x0400
#define PCAT_SLOTS_COUNTER PCAT_FIXED(3)

struct pcat_design {
	int general; /* counters; 0 if any number of events can count at once */
	unsigned int flags;
	/* The first rule that fits decides, and these three lists are tried in order. */
	const struct pcat_counter_rule *precise;
	const struct pcat_counter_rule *fixed;
	const struct pcat_counter_rule *rules;
	/* Then every one of these that fits narrows the choice. */
	const struct pcat_counter_rule *limits;
	const struct pcat_register_rule *registers;
	const struct pcat_conflict *conflicts;

	/* For generic events. Where one of the first two is NULL, nothing is known. */
	const uint64_t *hardware_codes; /* one for each; 0 if the driver has none */
	const struct pcat_cache_codes *cache_codes;
	const struct pcat_offcore_values *offcore_values;
};

/* A design, for the PMUs whose name matches a glob. */
struct pcat_named_design {
	const char *pmu;
	enum pcat_uncore uncore; /* that the CPU must have, or 0 for any */
	struct pcat_design design;
};

/* By microarchitecture; general is 0 for another vendor's. [0] is for an unknown core. */
extern const struct pcat_design pcat_intel_cores[PCAT_MICROARCH_COUNT];
extern const struct pcat_design pcat_amd_cores[PCAT_MICROARCH_COUNT];
/* The first that matches decides. The last of each list matches every name. */
extern const struct pcat_named_design pcat_named_cores[];
extern const struct pcat_named_design pcat_other_pmus[];
extern const struct pcat_design pcat_power_core;

/* A kernel that is older than an Intel CPU has only the architectural events for it. */
bool pcat_kernel_knows_cpu(const struct pcat_pmu *pmu);

/* Never NULL. */
const struct pcat_design *pcat_design_of(const struct pcat_machine *machine,
					 const struct pcat_pmu *pmu);
