/* Which libpfm4 models belong to a CPU, which its API does not tell. */
#pragma once

#include "sysfs/machine/machine.h"

struct pcat_libpfm_cpu {
	const char *core;	    /* NULL if libpfm4 has nothing for the CPU */
	uint64_t core_control_bits; /* in its codes, but for the kernel to set */
	const char *uncore; /* the start of its uncore models' names; may be NULL */
	uint64_t uncore_control_bits;
};

/* For one core PMU, or for a machine that has none if that is NULL. */
struct pcat_libpfm_cpu pcat_libpfm_models_of(const struct pcat_machine *machine,
					     const struct pcat_pmu *core);

/*
 * If the model is one of the CPU's uncore models, sets the kernel's name for its family
 * and the box's number or PCAT_UNKNOWN. Otherwise sets *family to NULL.
 */
int pcat_libpfm_uncore_box(struct pcat_arena *arena, const struct pcat_libpfm_cpu *models,
			   const char *model, const char **family, int64_t *index);

/* Whether some build of libpfm4 has a model for one of the machine's cores. */
bool pcat_libpfm_has_cpu(const struct pcat_machine *machine);
