#include "sysfs/constants.h"

#include <inttypes.h>

#include "base/text.h"

#define HV_24X7_PATH "sys/devices/hv_24x7/interface"
#define HIGHEST_FREQUENCY 1000000000000

const struct pcat_constant_fact pcat_constant_facts[PCAT_CONSTANT_FACT_COUNT] = {
	{ PCAT_CORES_PER_CHIP, PCAT_MAX_CPU, HV_24X7_PATH, "coresperchip" },
	{ PCAT_HAS_PMEM, 1, NULL, NULL },
	{ PCAT_CHIP_COUNT, PCAT_MAX_CPU, HV_24X7_PATH, "sockets" },
	{ PCAT_TSC_FREQUENCY, HIGHEST_FREQUENCY, NULL, NULL },
};

uint64_t pcat_facts_constant(const struct pcat_facts *facts, const char *name)
{
	const char *text = pcat_files_get(&facts->constants, name);
	uint64_t value;

	return text && !pcat_parse_number(text, &value) ? value : 0;
}

int pcat_add_constant(struct pcat_arena *arena, struct pcat_files *constants,
		      const char *name, uint64_t value)
{
	struct pcat_file constant = { name, NULL };

	if (!value)
		return 0;
	constant.text = pcat_format(arena, "%" PRIu64, value);
	return constant.text ? pcat_append(arena, constants, constant) : -ENOMEM;
}
