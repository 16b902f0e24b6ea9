#include "catalog/import/formats/units.h"

#include <string.h>

#include "base/text.h"

static const struct {
	const char *models; /* of Intel's family 6 */
	unsigned int quirks;
} model_quirks[] = {
	/* Haswell, Broadwell and Skylake clients */
	{ "3C 45 46 3D 47 4E 5E 8E 9E A5 A6", PCAT_CLOCK_IN_CBOX },
	/* Meteor Lake and Arrow Lake */
	{ "AA AC B5 C5 C6", PCAT_CLOCK_IN_CNCU },
	/* Sandy Bridge to Broadwell servers */
	{ "2D 3E 3F 4F 56", PCAT_OCCUPANCY_SELECTOR },
	/* Skylake and Cascade Lake servers */
	{ "55", PCAT_UNSHIFTED_CHA_FILTER | PCAT_STEPPING_MATTERS },
};

/* The first row that fits decides. Any other unit is its own name, in lower case. */
static const struct {
	const char *unit;
	const char *target;
	unsigned int quirk; /* that the model must have, or 0 */
} renamed_units[] = {
	{ "core", "", 0 },
	{ "cpu", "", 0 },
	{ "default_core", "", 0 },
	{ "CBO", "uncore_cbox", 0 },
	{ "SBO", "uncore_sbox", 0 },
	{ "HAC_CBO", "uncore_hac_cbox", 0 },
	{ "QPI LL", "uncore_qpi", 0 },
	{ "UPI LL", "uncore_upi", 0 },
	{ "iMC_DCLK", "uncore_imc", 0 },
	{ "iMPH-U", "uncore_arb", 0 },
	{ "NCU", "uncore_cbox_0", PCAT_CLOCK_IN_CBOX },
	{ "NCU", "uncore_cncu", PCAT_CLOCK_IN_CNCU },
	{ "NCU", "uncore_clock", 0 },
	{ "L3PMC", "amd_l3", 0 },
	{ "DFPMC", "amd_df", 0 },
	{ "UMCPMC", "amd_umc", 0 },
	{ "CPU-M-CF", "cpum_cf", 0 },
	{ "CPU-M-SF", "cpum_sf", 0 },
	{ "PAI-CRYPTO", "pai_crypto", 0 },
	{ "PAI-EXT", "pai_ext", 0 },
};

/* On x86, every other PMU's name starts with "uncore_". */
static const char *const complete_prefixes[] = { "cpu_", "uncore_", "amd_", "ibs_" };

unsigned int pcat_model_quirks(const char *cpu)
{
	const char *digits =
		cpu ? pcat_after_prefix_nocase(cpu, "GenuineIntel-6-") : NULL;
	char model[3] = "";

	if (!digits || strspn(digits, PCAT_HEX_DIGITS) != 2)
		return 0;
	memcpy(model, digits, 2);
	for (size_t i = 0; i < PCAT_COUNT(model_quirks); i++) {
		if (pcat_contains_nocase(model_quirks[i].models, model))
			return model_quirks[i].quirks;
	}
	return 0;
}

const char *pcat_unit_target(struct pcat_arena *arena, const char *unit, bool is_x86,
			     unsigned int quirks)
{
	bool needs_prefix = is_x86;
	char *target;

	if (!unit)
		return "";
	for (size_t i = 0; i < PCAT_COUNT(renamed_units); i++) {
		if (pcat_equal_nocase(unit, renamed_units[i].unit) &&
		    !(renamed_units[i].quirk & ~quirks))
			return renamed_units[i].target;
	}
	for (size_t i = 0; i < PCAT_COUNT(complete_prefixes); i++) {
		if (pcat_after_prefix_nocase(unit, complete_prefixes[i]))
			needs_prefix = false;
	}
	target = pcat_format(arena, "%s%s", needs_prefix ? "uncore_" : "", unit);
	/* "hisi_sccl,l3c" lists the numbered parts of a name. */
	for (char *next = target; next && *next; next++)
		*next = *next == ',' ? '_' : pcat_lower(*next);
	return target;
}
