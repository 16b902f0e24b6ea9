/* Whether a table or an event is meant for a CPU or a device. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "sysfs/machine/machine.h"

#define PCAT_MAX_PATTERN_LENGTH 256
#define PCAT_MAX_PATTERN_COST 4096
#define PCAT_MIDR_PART_BITS 0xff00fff0U /* the implementer and the part number */

/* Sets *problem to why the text is no usable extended regular expression, or NULL. */
int pcat_check_pattern(const char *pattern, const char **problem);

/*
 * These return 1, 0 or -ENOMEM. A pattern must match the whole text, but may leave out
 * the stepping of a CPU's id. A pattern that has a problem matches nothing.
 */
int pcat_pattern_matches(const char *pattern, const char *text);
int pcat_cpu_id_matches(const char *pattern, const char *cpu_id);

/* The same implementer and part, of that variant and revision or a later one. */
bool pcat_midr_matches(const char *wanted, uint32_t midr);

/* For what a user gives as a CPU: a MIDR, or an id. pmu may be NULL. */
int pcat_cpu_matches(const char *wanted, const struct pcat_machine *machine,
		     const struct pcat_pmu *pmu);
