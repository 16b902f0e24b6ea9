/* PMU names: the families that they form, and the words that select them. */
#pragma once

#include "sysfs/machine/machine.h"

/* Gives every PMU its family, and the numbers that its name holds. */
int pcat_find_families(struct pcat_arena *arena, struct pcat_machine *machine);

/* S for a name of the form FAMILY_S_rc_R, else PCAT_UNKNOWN. */
int64_t pcat_socket_in_name(const char *name);

/* The PMUs that a word of a spec selects; none is no failure. */
int pcat_select_pmus(struct pcat_arena *arena, const struct pcat_machine *machine,
		     const char *word, struct pcat_set *pmus);

/* Whether a table's unit, such as "uncore_cha", is the PMU's name or family. */
bool pcat_pmu_is_unit(const struct pcat_pmu *pmu, const char *unit);
