/* What is known of PMUs' counters without a table. */
#pragma once

#include "catalog/hardware/counters.h"
#include "sysfs/machine/machine.h"

/* For the events whose config, under the mask, lies from first to last. */
struct pcat_counter_rule {
	uint64_t mask;
	uint64_t first;
	uint64_t last;
	uint64_t counters;
	bool takes_two;
};

/* Events whose config under the mask is the code put those bits of config1 there. */
struct pcat_register_rule {
	uint64_t mask;
	uint64_t code;
	uint64_t bits;
	enum pcat_register kind;
};

#define PCAT_GENERIC_HARDWARE_EVENTS 10
#define PCAT_GENERIC_CACHES 7

/* What all of one maker's PMUs of a kind share. Lists end in zeroes, and may be NULL. */
struct pcat_design {
	const struct pcat_counter_rule *fixed; /* these hold whatever a table says */
	const struct pcat_register_rule *registers;
	/* Configs that are placed as the generic events are; 0 for any counter. */
	uint64_t hardware_codes[PCAT_GENERIC_HARDWARE_EVENTS];
	uint64_t cache_codes[PCAT_GENERIC_CACHES];
	unsigned int offcore_caches; /* a bit for each that needs such a register */
	uint64_t slots_code;	     /* 0 if it has no top-down counters */
	bool has_watchdog;	     /* the NMI watchdog would count its cycles */
	bool watchdog_is_usual;
};

enum pcat_model_flag {
	PCAT_MODEL_IS_GUESS = 1 << 0,
	PCAT_MODEL_DOUBLES_WITHOUT_SMT = 1 << 1,
	PCAT_MODEL_IS_SOFTWARE = 1 << 2, /* the kernel lets it into any group */
};

struct pcat_model {
	const char *cpu; /* a pattern for the CPU's id, or NULL for any */
	const char *pmu; /* a glob for the PMU's name, or NULL for any */
	int general;	 /* 0 if any number of events can count at once */
	unsigned int flags;
	const struct pcat_design *design;
	const struct pcat_counter_rule *rules; /* for events that no table constrains */
	const struct pcat_counter_rule *fixed; /* beyond the design's */
	const char *field;		       /* one that the PMU must have */
};

int pcat_find_model(const struct pcat_machine *machine, const struct pcat_pmu *pmu,
		    const struct pcat_model **model);
