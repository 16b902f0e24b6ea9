/* The parts of a machine: which CPUs a domain or a scope holds. */
#pragma once

#include "sysfs/machine/machine.h"

/* Gives every PMU that has a cpumask its domain. */
int pcat_find_domains(struct pcat_machine *machine);

/* The key of the CPU's part at that level, or PCAT_UNKNOWN. */
int64_t pcat_part_of(const struct pcat_machine *machine, int cpu, enum pcat_level level);

/* The online CPUs that the PMU's descriptor on that CPU counts for. */
int pcat_domain_cpus(struct pcat_arena *arena, const struct pcat_machine *machine,
		     const struct pcat_pmu *pmu, int cpu, struct pcat_set *cpus);

/* Sockets and dies are numbered from 0 in the order of their ids; nodes keep theirs. */
struct pcat_part {
	int64_t key; /* as pcat_part_of() gives it */
	int number;
	struct pcat_set cpus;
};

struct pcat_parts {
	struct pcat_part *items;
	size_t count;
	size_t capacity;
	struct pcat_set unplaced; /* online CPUs that are in none */
};

int pcat_list_parts(struct pcat_arena *arena, const struct pcat_machine *machine,
		    enum pcat_level level, struct pcat_parts *parts);
/*
 * For writing facts out: these group the CPUs by their id at that level, or by MIDR, as
 * it stands. The parts have no numbers, and PCAT_UNKNOWN is a key like any other.
 */
int pcat_group_by_id(struct pcat_arena *arena, const struct pcat_facts *facts,
		     enum pcat_level level, struct pcat_parts *parts);
int pcat_group_by_midr(struct pcat_arena *arena, const struct pcat_facts *facts,
		       struct pcat_parts *parts);
/* The position of the part with that key, or where it would go. */
size_t pcat_find_part(const struct pcat_parts *parts, int64_t key);
/* The part that holds all the CPUs, or NULL. */
const struct pcat_part *pcat_part_holding(const struct pcat_parts *parts,
					  const struct pcat_set *cpus);
/* The one socket that the PMU serves, or PCAT_UNKNOWN. */
int64_t pcat_pmu_socket(const struct pcat_pmu *pmu, const struct pcat_parts *sockets);
