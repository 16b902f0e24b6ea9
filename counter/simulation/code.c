#include "counter/simulation/code.h"

#include <string.h>

#include "catalog/hardware/generic_events.h"
#include "counter/perf/attr.h"

void pcat_words_of_attr(const union pcat_whole_attr *attr, uint64_t *words)
{
	words[0] = attr->attr.config;
	words[1] = attr->attr.config1;
	words[2] = attr->attr.config2;
	/* Older headers have no names for the rest, which follow sig_data. */
	memcpy(&words[3], attr->bytes + sizeof(*attr) - 2 * sizeof(*words),
	       2 * sizeof(*words));
}

int pcat_code_of_attr(const struct pcat_machine *machine, const struct pcat_pmu *pmu,
		      const union pcat_whole_attr *attr, struct pcat_code *code)
{
	struct pcat_generic_mapping mapping;

	*code = (struct pcat_code){
		.pmu = pmu,
		.type = PERF_TYPE_RAW,
		.exclusions = pcat_exclusions_of(&attr->attr),
	};
	pcat_words_of_attr(attr, code->words);
	if (!pcat_is_generic_attr(&attr->attr))
		return 0;
	code->type = attr->attr.type;
	code->words[0] = (uint32_t)code->words[0];
	if (pcat_find_generic_code(machine, pmu, code->type, code->words[0], &mapping))
		return -ENOMEM;
	if (mapping.support == PCAT_GENERIC_REFUSED)
		return -ENOENT;
	if (mapping.config) {
		code->type = PERF_TYPE_RAW;
		code->words[0] = mapping.config;
		code->words[1] |= mapping.config1;
	}
	return 0;
}

bool pcat_is_same_event(const struct pcat_code *left, const struct pcat_code *right)
{
	return left->pmu == right->pmu && left->type == right->type &&
	       !memcmp(left->words, right->words, sizeof(left->words));
}
