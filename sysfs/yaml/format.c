#include "sysfs/yaml/format.h"

#include <limits.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/mali/gpu.h"

const char *const pcat_level_keys[PCAT_LEVEL_CPU] = {
	[PCAT_LEVEL_SOCKET] = "sockets",   [PCAT_LEVEL_DIE] = "dies",
	[PCAT_LEVEL_NODE] = "nodes",	   [PCAT_LEVEL_L3] = "l3",
	[PCAT_LEVEL_CLUSTER] = "clusters", [PCAT_LEVEL_CORE] = "cores",
};

static const char *fault_in_cpu_list(const struct pcat_facts *facts,
				     enum pcat_pmu_file file, const char *text)
{
	struct pcat_set cpus = PCAT_SET_OF_ANY_CPUS;

	if (pcat_set_parse(NULL, &cpus, text))
		return "a list of CPUs up to 65535 such as 0-3,8, or a part such as socket:1";
	if (file != PCAT_FILE_CPUMASK || !facts->cpus.count)
		return NULL;
	pcat_set_for_each(cpu, &cpus) {
		if (!pcat_facts_find_cpu(facts, cpu) &&
		    !pcat_set_has(&facts->offline, cpu))
			return "a list of CPUs that this machine has";
	}
	return NULL;
}

const char *pcat_fault_in_pmu_file(const struct pcat_facts *facts,
				   enum pcat_pmu_file file, const char *text)
{
	struct pcat_gpuinfo info;
	uint64_t type;

	if (!strcmp(text, PCAT_DAMAGED) && file != PCAT_FILE_GPU_DRIVER)
		return NULL;
	switch (file) {
	case PCAT_FILE_TYPE:
		return pcat_parse_number(text, &type) || type > UINT32_MAX
			       ? "a number of at most 32 bits"
			       : NULL;
	case PCAT_FILE_CPUMASK:
	case PCAT_FILE_CPUS:
	case PCAT_FILE_ASSOCIATED_CPUS:
		return fault_in_cpu_list(facts, file, text);
	case PCAT_FILE_COUNTERS:
		return pcat_parse_counter_count(text) ? NULL : PCAT_COUNTER_COUNT_FORM;
	case PCAT_FILE_GPUINFO:
		return pcat_gpuinfo_parse(text, &info)
			       ? "a line like 'Mali-G610 4 cores r0p0 0xA867'"
			       : NULL;
	case PCAT_FILE_GPU_DRIVER:
		return strcmp(text, PCAT_GPU_VENDOR_DRIVER) &&
				       !pcat_is_mainline_gpu_driver(text)
			       ? "kbase, lima, panfrost or panthor"
			       : NULL;
	default:
		return NULL;
	}
}

const char *pcat_fault_in_tracepoint_id(const char *text)
{
	uint64_t id;

	return strcmp(text, PCAT_DAMAGED) && pcat_parse_number(text, &id) ? "a number"
									  : NULL;
}

bool pcat_is_entry_name(const char *name)
{
	size_t length = strlen(name);

	return length && length <= NAME_MAX && *name != '.' && !strchr(name, '/') &&
	       pcat_is_printable(name, length) && !pcat_is_blank(name[0]) &&
	       !pcat_is_blank(name[length - 1]);
}

int pcat_repeat_step(const struct pcat_set *cpus)
{
	int first = pcat_set_next(cpus, -1);
	int step = 1;

	while (pcat_set_has(cpus, first + step))
		step++;
	return step;
}
