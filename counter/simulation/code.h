/* What an attr makes a PMU count, in a form that is equal for all its spellings. */
#pragma once

#include "catalog/encode/configs.h"

struct pcat_code {
	const struct pcat_pmu *pmu;
	/* That of a generic event whose own code is unknown; else PERF_TYPE_RAW. */
	uint32_t type;
	uint64_t words[PCAT_WORD_COUNT];
	unsigned int exclusions; /* a bit for each of the attr's exclude_ flags */
};

static inline bool pcat_is_generic_attr(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
}

/* Copies the config words out of an attr, which must have room for them all. */
void pcat_words_of_attr(const union pcat_whole_attr *attr, uint64_t *words);
/* Returns -ENOENT for a generic event that this machine's kernel refuses. */
int pcat_code_of_attr(const struct pcat_machine *machine, const struct pcat_pmu *pmu,
		      const union pcat_whole_attr *attr, struct pcat_code *code);
/* Whether both count the same thing, in whichever modes. */
bool pcat_is_same_event(const struct pcat_code *left, const struct pcat_code *right);
