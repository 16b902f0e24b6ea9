/* A definition as one machine has it. */
#pragma once

#include "base/definition.h"
#include "base/set.h"
#include "sysfs/machine/machine.h"

/* For pcat_entry.generic_type. */
#define PCAT_OWN_TYPE (-1)

/* Part of each reason that comes down to this, which the counters can say more about. */
#define PCAT_NO_CORE_PMU "this machine has no core PMU"

struct pcat_entry {
	const struct pcat_definition *definition;
	enum pcat_source source;
	const char *origin;	     /* its table, file or libpfm4 model; may be NULL */
	const struct pcat_set *pmus; /* empty if the machine lacks its PMU */
	int generic_type; /* PERF_TYPE_HARDWARE, PERF_TYPE_HW_CACHE or PCAT_OWN_TYPE */
};

struct pcat_entries {
	struct pcat_entry *items;
	size_t count;
	size_t capacity;
};

/* Moves the PMUs that lists show under one label, that of the first, from rest to part.
 */
int pcat_take_same_label(struct pcat_arena *arena, const struct pcat_machine *machine,
			 struct pcat_set *rest, struct pcat_set *part,
			 const char **label);
/* The PMUs' distinct labels, for a message; NULL without memory. */
const char *pcat_describe_pmus(struct pcat_arena *arena,
			       const struct pcat_machine *machine,
			       const struct pcat_set *pmus);
/* Why an entry that is on no PMU is unavailable; NULL without memory. */
const char *pcat_describe_missing_pmu(struct pcat_arena *arena,
				      const struct pcat_machine *machine,
				      const struct pcat_entry *entry);
/* The set of the one PMU with that name, which is empty if there is none. */
int pcat_only_pmu(struct pcat_arena *arena, const struct pcat_machine *machine,
		  const char *name, const struct pcat_set **pmus);
/* more may be NULL. */
int pcat_entries_add_all(struct pcat_arena *arena, struct pcat_entries *entries,
			 const struct pcat_entries *more);
