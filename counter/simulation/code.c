#include "counter/simulation/code.h"

#include <string.h>

#include "catalog/hardware/counter_rules.h"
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
	const struct pcat_model *model;
	int err;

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
	err = pcat_find_model(machine, pmu, &model);
	if (!err && code->type == PERF_TYPE_HARDWARE &&
	    code->words[0] < PCAT_GENERIC_HARDWARE_EVENTS &&
	    model->design->hardware_codes[code->words[0]]) {
		code->type = PERF_TYPE_RAW;
		code->words[0] = model->design->hardware_codes[code->words[0]];
	}
	return err;
}

bool pcat_is_same_event(const struct pcat_code *left, const struct pcat_code *right)
{
	return left->pmu == right->pmu && left->type == right->type &&
	       !memcmp(left->words, right->words, sizeof(left->words));
}
