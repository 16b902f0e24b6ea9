/* The constants of a machine's facts: whole numbers that formulas need. */
#pragma once

#include "sysfs/facts.h"

#define PCAT_TSC_FREQUENCY "system_tsc_freq" /* in Hz */
#define PCAT_HAS_PMEM "has_pmem"	     /* 1, or absent */
#define PCAT_CHIP_COUNT "num_chips"
#define PCAT_CORES_PER_CHIP "cores_per_chip"

/* A machine has persistent memory if its firmware has this table. */
#define PCAT_ACPI_TABLES_PATH "sys/firmware/acpi/tables"
#define PCAT_PMEM_TABLE "NFIT"

struct pcat_constant_fact {
	const char *name;
	uint64_t max;
	const char *folder; /* of the file that holds just the number; or NULL */
	const char *file;
};

#define PCAT_CONSTANT_FACT_COUNT 4

/* Sorted by name. */
extern const struct pcat_constant_fact pcat_constant_facts[PCAT_CONSTANT_FACT_COUNT];

/* 0 if the machine does not tell. */
uint64_t pcat_facts_constant(const struct pcat_facts *facts, const char *name);
/* Appends it in the one spelling that facts use, unless it is 0. */
int pcat_add_constant(struct pcat_arena *arena, struct pcat_files *constants,
		      const char *name, uint64_t value);
