#include "catalog/hardware/libpfm_models.h"

#include <string.h>

#include "base/text.h"
#include "sysfs/machine/cpu_models.h"

/* User, kernel, interrupt and enable; AMD's guest and host; Arm's level filters. */
#define INTEL_CONTROL UINT64_C(0x530000)
#define CLIENT_UNCORE_CONTROL UINT64_C(0x500000)
#define AMD_CONTROL (INTEL_CONTROL | UINT64_C(3) << 40)
#define ARM_CONTROL UINT64_C(0xfc000000)

/* Models that are one whole PMU, by the end of their name. */
static const struct pcat_file whole_models[] = {
	{ "_l3", "amd_l3" },
	{ "_nb", "amd_nb" },
	{ "_unc", "uncore" },
};

/* Boxes that the kernel calls otherwise. */
static const struct pcat_file renamed_boxes[] = {
	{ "cbo", "cbox" },
	{ "sbo", "sbox" },
	{ "ubo", "ubox" },
};

struct pcat_libpfm_cpu pcat_libpfm_models_of(const struct pcat_machine *machine,
					     const struct pcat_pmu *core)
{
	const struct pcat_cpu_model *cpu = pcat_cpu_model_of(machine, core);
	struct pcat_libpfm_cpu models = {
		.core = pcat_core_model_of(machine, core)->libpfm,
		.uncore = cpu->libpfm_uncore,
	};

	if (cpu->vendor == PCAT_VENDOR_INTEL)
		models.core_control_bits = INTEL_CONTROL;
	if (cpu->vendor == PCAT_VENDOR_AMD)
		models.core_control_bits = models.uncore_control_bits = AMD_CONTROL;
	if (cpu->vendor == PCAT_VENDOR_ARM)
		models.core_control_bits = ARM_CONTROL;
	if (cpu->quirks & PCAT_LIBPFM_UNCORE_CONTROL)
		models.uncore_control_bits = CLIENT_UNCORE_CONTROL;
	return models;
}

int pcat_libpfm_uncore_box(struct pcat_arena *arena, const struct pcat_libpfm_cpu *models,
			   const char *model, const char **family, int64_t *index)
{
	const char *rest =
		models->uncore ? pcat_after_prefix(model, models->uncore) : NULL;
	const char *box;
	uint64_t number;
	size_t length;

	*family = NULL;
	*index = PCAT_UNKNOWN;
	for (size_t i = 0; rest && !*rest && i < PCAT_COUNT(whole_models); i++) {
		if (pcat_has_suffix(model, whole_models[i].name))
			*family = whole_models[i].text;
	}
	if (!rest || *rest++ != '_')
		return 0;
	length = strlen(rest);
	while (length && pcat_is_digit(rest[length - 1]))
		length--;
	if (!pcat_parse_digits(rest + length, 10, &number))
		*index = (int64_t)number;
	box = pcat_copy_bytes(arena, rest, length);
	for (size_t i = 0; box && i < PCAT_COUNT(renamed_boxes); i++) {
		if (!strcmp(box, renamed_boxes[i].name))
			box = renamed_boxes[i].text;
	}
	*family = box ? pcat_format(arena, "uncore_%s", box) : NULL;
	return *family ? 0 : -ENOMEM;
}

bool pcat_libpfm_has_cpu(const struct pcat_machine *machine)
{
	pcat_set_for_each(core, &machine->cores) {
		if (pcat_libpfm_models_of(machine, &machine->pmus.items[core]).core)
			return true;
	}
	return pcat_libpfm_models_of(machine, NULL).core;
}
