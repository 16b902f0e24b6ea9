/* What is known of the vendors' tables before any is imported. */
#pragma once

#include "sysfs/machine/machine.h"

/* Whether a table for the core PMU's CPU is published, or is likely to be. */
bool pcat_could_have_table(const struct pcat_machine *machine,
			   const struct pcat_pmu *core);

/*
 * Linux's copies of Intel's tables, and so perf's lists, have lost some events' bits. For
 * such an event, this names what the config lacks, such as "UMaskExt". Else it is NULL.
 */
const char *pcat_find_lost_bits(const struct pcat_machine *machine,
				const struct pcat_pmu *pmu, const char *event,
				uint64_t config);
