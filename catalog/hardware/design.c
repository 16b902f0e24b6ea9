#include "catalog/hardware/design.h"

#include <fnmatch.h>

#include "base/text.h"

static const struct pcat_design software = { .flags = PCAT_IS_SOFTWARE };
/* One dump has all of a GPU's counters. */
static const struct pcat_design gpu = { 0 };

bool pcat_kernel_knows_cpu(const struct pcat_pmu *pmu)
{
	const char *name = pcat_files_get(&pmu->layout->folders->files[PCAT_FOLDER_CAPS],
					  "pmu_name");

	return !name || !pcat_after_prefix(name, "generic_arch");
}

static const struct pcat_design *find_by_name(const struct pcat_named_design *row,
					      const struct pcat_cpu_model *cpu,
					      const struct pcat_pmu *pmu)
{
	while ((row->uncore && row->uncore != cpu->uncore) ||
	       fnmatch(row->pmu, pmu->name, 0))
		row++;
	return &row->design;
}

static const struct pcat_design *find_core(const struct pcat_machine *machine,
					   const struct pcat_pmu *pmu)
{
	const struct pcat_cpu_model *cpu = pcat_cpu_model_of(machine, pmu);
	enum pcat_microarch microarch = pcat_core_model_of(machine, pmu)->microarch;

	if (!pcat_kernel_knows_cpu(pmu))
		microarch = PCAT_MICROARCH_UNKNOWN;
	if (cpu->vendor == PCAT_VENDOR_AMD || cpu->vendor == PCAT_VENDOR_HYGON)
		return &pcat_amd_cores[microarch];
	if (cpu->vendor == PCAT_VENDOR_INTEL)
		return &pcat_intel_cores[microarch];
	/* A machine that does not name its CPU may still show the vendor's fields. */
	if (pcat_layout_find_field(pmu->layout, "offcore_rsp"))
		return &pcat_intel_cores[PCAT_MICROARCH_UNKNOWN];
	if (pcat_layout_find_field(pmu->layout, "pmcxsel"))
		return &pcat_power_core;
	return find_by_name(pcat_named_cores, cpu, pmu);
}

const struct pcat_design *pcat_design_of(const struct pcat_machine *machine,
					 const struct pcat_pmu *pmu)
{
	switch (pmu->kind) {
	case PCAT_PMU_SOFTWARE:
		return &software;
	case PCAT_PMU_GPU:
		return &gpu;
	case PCAT_PMU_CORE:
		return find_core(machine, pmu);
	default:
		return find_by_name(pcat_other_pmus, pcat_cpu_model_of(machine, NULL),
				    pmu);
	}
}
