/* A definition as one machine has it. */
#pragma once

#include "base/definition.h"
#include "base/packing.h"
#include "sysfs/machine/machine.h"

/* For pcat_entry.generic_type. */
#define PCAT_OWN_TYPE (-1)

struct pcat_entry {
	const struct pcat_definition *definition;
	enum pcat_source source;
	const char *origin; /* its table, file or libpfm4 model; may be NULL */
	const struct pcat_set
		*pmus;	  /* empty if the machine lacks its PMU; NULL for an alias */
	int generic_type; /* PERF_TYPE_HARDWARE, PERF_TYPE_HW_CACHE or PCAT_OWN_TYPE */
	const struct pcat_strings *targets; /* the specs of an alias; NULL for an event */
};

struct pcat_entries {
	struct pcat_entry *items;
	size_t count;
	size_t capacity;
};

/*
 * Moves the first PMU of rest to part, with the others that lists show under its label.
 */
int pcat_take_same_label(struct pcat_arena *arena, const struct pcat_machine *machine,
			 struct pcat_set *rest, struct pcat_set *part,
			 const char **label);
/* The PMUs' distinct labels, for a message; NULL without memory. */
const char *pcat_describe_pmus(struct pcat_arena *arena,
			       const struct pcat_machine *machine,
			       const struct pcat_set *pmus);
/* Whether the entry is for the core PMUs, and the machine has none. */
bool pcat_lacks_core_pmu(const struct pcat_machine *machine,
			 const struct pcat_entry *entry);
/* Why an entry that is on no PMU is unavailable; NULL without memory. */
const char *pcat_describe_missing_pmu(struct pcat_arena *arena,
				      const struct pcat_machine *machine,
				      const struct pcat_entry *entry);
/* The set of the one PMU with that name, which is empty if there is none. */
int pcat_only_pmu(struct pcat_arena *arena, const struct pcat_machine *machine,
		  const char *name, const struct pcat_set **pmus);
/* For the index. An unpacked entry borrows its strings. Aliases are never packed. */
void pcat_put_entry(struct pcat_buffer *bytes, const struct pcat_entry *entry);
void pcat_get_entry(struct pcat_unpacker *unpacker, struct pcat_entry *entry);
