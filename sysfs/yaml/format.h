/* The words of a machine file, which docs/machines.md describes. */
#pragma once

#include "sysfs/facts.h"

#define PCAT_MACHINE_FILE_VERSION 1
#define PCAT_WORD_UNKNOWN "unknown"
#define PCAT_WORD_UNREADABLE "unreadable"
#define PCAT_WORD_EACH "each"
#define PCAT_WORD_VERBATIM "verbatim"

/* The keys under "cpus" for the levels from sockets to cores. */
extern const char *const pcat_level_keys[PCAT_LEVEL_CPU];

/* Sockets, dies and nodes have ids; the smaller parts go by their lowest CPU. */
static inline bool pcat_level_has_ids(enum pcat_level level)
{
	return level <= PCAT_LEVEL_NODE;
}

/*
 * A file that is not as a kernel would write it is a mistake, unless it is marked
 * verbatim. These give what the text should be, or NULL if it is in order.
 */
const char *pcat_fault_in_pmu_file(const struct pcat_facts *facts,
				   enum pcat_pmu_file file, const char *text);
const char *pcat_fault_in_tracepoint_id(const char *text);

/* Whether a folder can have an entry of that name, which a scan would find. */
bool pcat_is_entry_name(const char *name);

/* "0-7,64-71 x8" stands for 8 sets, each further on by the length of the first range. */
int pcat_repeat_step(const struct pcat_set *cpus);
