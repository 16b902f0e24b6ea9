#include "catalog/import/formats/units.h"

#include <string.h>

#include "base/text.h"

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
