#include "sysfs/machine/cpu_models.h"

#include <string.h>

#include "base/text.h"

#define NO_STEPPING UINT64_MAX

struct identity {
	enum pcat_vendor vendor;
	uint64_t family;
	uint64_t model;
	uint64_t stepping;
};

static const struct {
	const char *prefix;
	enum pcat_vendor vendor;
} x86_vendors[] = {
	{ "GenuineIntel-", PCAT_VENDOR_INTEL },
	{ "AuthenticAMD-", PCAT_VENDOR_AMD },
	{ "HygonGenuine-", PCAT_VENDOR_HYGON },
};

static const struct pcat_cpu_model unknown_models[] = {
	[PCAT_VENDOR_UNKNOWN] = { .vendor = PCAT_VENDOR_UNKNOWN },
	[PCAT_VENDOR_INTEL] = { .vendor = PCAT_VENDOR_INTEL },
	[PCAT_VENDOR_AMD] = { .vendor = PCAT_VENDOR_AMD },
	[PCAT_VENDOR_HYGON] = { .vendor = PCAT_VENDOR_HYGON },
	[PCAT_VENDOR_ARM] = { .vendor = PCAT_VENDOR_ARM },
	[PCAT_VENDOR_POWER] = { .vendor = PCAT_VENDOR_POWER },
	[PCAT_VENDOR_S390] = { .vendor = PCAT_VENDOR_S390 },
};

/* list is such as "10-1F 60". */
static bool list_has(const char *list, uint64_t number)
{
	uint64_t first;

	while (!pcat_read_digits(&list, 16, &first)) {
		uint64_t last = first;

		if (*list == '-') {
			list++;
			pcat_read_digits(&list, 16, &last);
		}
		if (number >= first && number <= last)
			return true;
		list += *list == ' ';
	}
	return false;
}

static const struct pcat_cpu_model *find(const struct identity *cpu)
{
	for (size_t i = 0; i < pcat_cpu_model_count; i++) {
		const struct pcat_cpu_model *entry = &pcat_cpu_models[i];

		if (entry->vendor == cpu->vendor && entry->family == cpu->family &&
		    list_has(entry->models, cpu->model) &&
		    (!entry->steppings || list_has(entry->steppings, cpu->stepping)))
			return entry;
	}
	return &unknown_models[cpu->vendor];
}

/* numbers is such as "6-8F-8", where the family is decimal. */
static const struct pcat_cpu_model *find_x86(enum pcat_vendor vendor, const char *numbers)
{
	struct identity cpu = { .vendor = vendor };

	if (pcat_read_digits(&numbers, 10, &cpu.family) || *numbers++ != '-' ||
	    pcat_read_digits(&numbers, 16, &cpu.model))
		return &unknown_models[vendor];
	if (*numbers != '-' || pcat_parse_digits(numbers + 1, 16, &cpu.stepping))
		cpu.stepping = NO_STEPPING;
	return find(&cpu);
}

const struct pcat_cpu_model *pcat_cpu_model_of_id(const char *cpu_id)
{
	struct identity cpu = { .stepping = NO_STEPPING };
	const char *rest;
	uint64_t pvr;

	if (!cpu_id)
		return &unknown_models[PCAT_VENDOR_UNKNOWN];
	for (size_t i = 0; i < PCAT_COUNT(x86_vendors); i++) {
		rest = pcat_after_prefix_nocase(cpu_id, x86_vendors[i].prefix);
		if (rest)
			return find_x86(x86_vendors[i].vendor, rest);
	}
	rest = pcat_after_prefix(cpu_id, "IBM,");
	if (rest && !pcat_read_digits(&rest, 16, &cpu.model)) {
		cpu.vendor = PCAT_VENDOR_S390;
	} else if (!pcat_parse_number(cpu_id, &pvr)) {
		cpu.vendor = PCAT_VENDOR_POWER;
		cpu.model = pvr >> 16;
	}
	return find(&cpu);
}

const struct pcat_cpu_model *pcat_cpu_model_of_midr(uint32_t midr)
{
	struct identity cpu = {
		.vendor = midr ? PCAT_VENDOR_ARM : PCAT_VENDOR_UNKNOWN,
		.family = midr >> 24,
		.model = midr >> 4 & 0xfff,
		.stepping = NO_STEPPING,
	};

	return find(&cpu);
}

const struct pcat_cpu_model *pcat_cpu_model_of(const struct pcat_machine *machine,
					       const struct pcat_pmu *pmu)
{
	if (machine->facts->cpu_id)
		return machine->model_of_cpu_id;
	return pcat_cpu_model_of_midr(pcat_machine_midr(machine, pmu));
}

const struct pcat_core_model *pcat_core_model_of(const struct pcat_machine *machine,
						 const struct pcat_pmu *pmu)
{
	const struct pcat_cpu_model *cpu = pcat_cpu_model_of(machine, pmu);

	for (size_t i = 1; pmu && i < PCAT_MOST_CORE_MODELS; i++) {
		if (pcat_equal(cpu->cores[i].pmu, pmu->name))
			return &cpu->cores[i];
	}
	return &cpu->cores[0];
}
