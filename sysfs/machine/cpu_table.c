/* One entry for each CPU. The numbers are those that Linux and libpfm4 go by. */
#include "sysfs/machine/cpu_models.h"

/* clang-format off */
#define INTEL(models) PCAT_VENDOR_INTEL, 6, (models)
#define INTEL_FAMILY(family, models) PCAT_VENDOR_INTEL, (family), (models)
#define AMD(family, models) PCAT_VENDOR_AMD, (family), (models)
#define ARM(implementer, parts) PCAT_VENDOR_ARM, (implementer), (parts)
#define POWER(versions) PCAT_VENDOR_POWER, 0, (versions)
#define ANY_MODEL "00-FF"

/* A core is its microarchitecture, then libpfm4's model or NULL. */
#define CORE(arch, model) .cores[0] = { (arch), (model), NULL }
#define LIBPFM_ONLY(model) CORE(PCAT_MICROARCH_UNKNOWN, model)
#define ATOM(arch, model) .cores[1] = { (arch), (model), "cpu_atom" }
#define LOW_POWER(arch, model) .cores[2] = { (arch), (model), "cpu_lowpower" }

#define SKYLAKE_SP \
	.uncore = PCAT_UNCORE_SKYLAKE_SP, \
	.quirks = PCAT_UNSHIFTED_CHA_FILTER | PCAT_STEPPING_MATTERS

static const struct pcat_clustered_family granite_rapids_clusters[] = {
	{ "uncore_cha", NULL },
	{ "uncore_imc", "110022" },
	{ 0 },
};

const struct pcat_cpu_model pcat_cpu_models[] = {
	/* Intel's big cores and hybrids */
	{ "Nehalem", INTEL("1A 1E 1F"), CORE(PCAT_NEHALEM, "nhm"),
	  .libpfm_uncore = "nhm_unc", .quirks = PCAT_LIBPFM_UNCORE_CONTROL },
	{ "Nehalem-EX", INTEL("2E"), CORE(PCAT_NEHALEM, "nhm_ex") },
	{ "Westmere", INTEL("25"), CORE(PCAT_WESTMERE, "wsm"),
	  .libpfm_uncore = "wsm_unc", .quirks = PCAT_LIBPFM_UNCORE_CONTROL },
	{ "Westmere-EP", INTEL("2C"), CORE(PCAT_WESTMERE, "wsm_dp"),
	  .libpfm_uncore = "wsm_unc", .quirks = PCAT_LIBPFM_UNCORE_CONTROL },
	{ "Westmere-EX", INTEL("2F"), CORE(PCAT_WESTMERE, "wsm_dp") },
	{ "Sandy Bridge", INTEL("2A"), CORE(PCAT_SANDY_BRIDGE, "snb"),
	  .libpfm_uncore = "snb_unc", .quirks = PCAT_LIBPFM_UNCORE_CONTROL },
	{ "Sandy Bridge-EP", INTEL("2D"), CORE(PCAT_SANDY_BRIDGE, "snb_ep"),
	  .libpfm_uncore = "snbep_unc", .uncore = PCAT_UNCORE_SANDY_BRIDGE_EP,
	  .quirks = PCAT_OCCUPANCY_SELECTOR },
	{ "Ivy Bridge", INTEL("3A"), CORE(PCAT_IVY_BRIDGE, "ivb"),
	  .libpfm_uncore = "ivb_unc", .quirks = PCAT_LIBPFM_UNCORE_CONTROL },
	{ "Ivy Bridge-EP", INTEL("3E"), CORE(PCAT_IVY_BRIDGE, "ivb_ep"),
	  .libpfm_uncore = "ivbep_unc", .uncore = PCAT_UNCORE_IVY_BRIDGE_EP,
	  .quirks = PCAT_OCCUPANCY_SELECTOR },
	{ "Haswell", INTEL("3C 45 46"), CORE(PCAT_HASWELL, "hsw"),
	  .quirks = PCAT_CLOCK_IN_CBOX },
	{ "Haswell-EP", INTEL("3F"), CORE(PCAT_HASWELL, "hsw_ep"),
	  .libpfm_uncore = "hswep_unc", .uncore = PCAT_UNCORE_HASWELL_EP,
	  .quirks = PCAT_OCCUPANCY_SELECTOR },
	{ "Broadwell", INTEL("3D 47"), CORE(PCAT_BROADWELL, "bdw"),
	  .quirks = PCAT_CLOCK_IN_CBOX },
	{ "Broadwell-EP", INTEL("4F 56"), CORE(PCAT_BROADWELL, "bdw_ep"),
	  .libpfm_uncore = "bdx_unc", .uncore = PCAT_UNCORE_BROADWELL_EP,
	  .quirks = PCAT_OCCUPANCY_SELECTOR },
	{ "Skylake", INTEL("4E 5E 8E 9E A5 A6"), CORE(PCAT_SKYLAKE, "skl"),
	  .quirks = PCAT_CLOCK_IN_CBOX },
	{ "Skylake-SP", INTEL("55"), CORE(PCAT_SKYLAKE, "skx"), .steppings = "0-4",
	  .libpfm_uncore = "skx_unc", SKYLAKE_SP },
	{ "Cascade Lake", INTEL("55"), CORE(PCAT_SKYLAKE, "clx"), .steppings = "5-F",
	  .libpfm_uncore = "skx_unc", SKYLAKE_SP },
	/* Without a stepping, libpfm4's model cannot be told. */
	{ "Skylake-SP or Cascade Lake", INTEL("55"), CORE(PCAT_SKYLAKE, NULL), SKYLAKE_SP },
	{ "Ice Lake", INTEL("7D 7E 8C 8D 9D A7"), CORE(PCAT_SUNNY_COVE, "icl") },
	/* libpfm4 takes 6C for a client, but it is Ice Lake-D, a server. */
	{ "Ice Lake-SP", INTEL("6A 6C"), CORE(PCAT_SUNNY_COVE_SERVER, "icx"),
	  .libpfm_uncore = "icx_unc", .uncore = PCAT_UNCORE_ICE_LAKE_SP },
	{ "Sapphire Rapids", INTEL("8F"), CORE(PCAT_GOLDEN_COVE_SERVER, "spr"),
	  .libpfm_uncore = "spr_unc", .uncore = PCAT_UNCORE_SAPPHIRE_RAPIDS },
	{ "Emerald Rapids", INTEL("CF"), CORE(PCAT_GOLDEN_COVE_SERVER, "emr"),
	  .libpfm_uncore = "spr_unc", .uncore = PCAT_UNCORE_SAPPHIRE_RAPIDS },
	{ "Granite Rapids", INTEL("AD AE"), CORE(PCAT_REDWOOD_COVE_SERVER, "gnr"),
	  .libpfm_uncore = "gnr_unc", .uncore = PCAT_UNCORE_GRANITE_RAPIDS,
	  .clustered = granite_rapids_clusters },
	{ "Diamond Rapids", INTEL_FAMILY(19, "01"), CORE(PCAT_PANTHER_COVE, NULL) },
	{ "Alder Lake", INTEL("97 9A B7 BA BF"), CORE(PCAT_GOLDEN_COVE, "adl_glc"),
	  ATOM(PCAT_GRACEMONT, "adl_grt") },
	{ "Meteor Lake", INTEL("AA AC B5"), CORE(PCAT_REDWOOD_COVE, NULL),
	  ATOM(PCAT_CRESTMONT, NULL), .quirks = PCAT_CLOCK_IN_CNCU },
	{ "Lunar Lake", INTEL("BD"), CORE(PCAT_LION_COVE, NULL), ATOM(PCAT_SKYMONT, NULL) },
	{ "Arrow Lake", INTEL("C5 C6"), CORE(PCAT_LION_COVE_ARROW_LAKE, NULL),
	  ATOM(PCAT_SKYMONT, NULL), LOW_POWER(PCAT_CRESTMONT, NULL), .quirks = PCAT_CLOCK_IN_CNCU },
	{ "Panther Lake", INTEL("CC D5"), CORE(PCAT_LION_COVE, NULL),
	  ATOM(PCAT_DARKMONT, NULL) },
	{ "Nova Lake", INTEL_FAMILY(18, "01 03"), CORE(PCAT_COYOTE_COVE, NULL),
	  ATOM(PCAT_ARCTIC_WOLF, NULL) },

	/* Intel's small cores */
	{ "Bonnell", INTEL("1C 26 27 35 36"), CORE(PCAT_BONNELL, "atom") },
	{ "Silvermont", INTEL("37 4C 4D"), CORE(PCAT_SILVERMONT, "slm") },
	{ "Silvermont for phones and networks", INTEL("4A 5A 75"), CORE(PCAT_SILVERMONT, NULL) },
	{ "Knights Landing", INTEL("57"), CORE(PCAT_KNIGHTS_LANDING, "knl"),
	  .libpfm_uncore = "knl_unc" },
	{ "Knights Mill", INTEL("85"), CORE(PCAT_KNIGHTS_LANDING, "knm"),
	  .libpfm_uncore = "knm_unc" },
	{ "Goldmont", INTEL("5C 5F"), CORE(PCAT_GOLDMONT, "glm") },
	{ "Goldmont Plus", INTEL("7A"), CORE(PCAT_GOLDMONT_PLUS, NULL) },
	{ "Tremont", INTEL("86 96"), CORE(PCAT_TREMONT, "tmt") },
	{ "Jasper Lake", INTEL("9C"), CORE(PCAT_TREMONT, NULL) },
	{ "Alder Lake-N", INTEL("BE"), CORE(PCAT_GRACEMONT, "adl_grt") },
	{ "Sierra Forest", INTEL("AF"), CORE(PCAT_CRESTMONT, NULL),
	  .uncore = PCAT_UNCORE_GRANITE_RAPIDS },
	{ "Grand Ridge", INTEL("B6"), CORE(PCAT_CRESTMONT, NULL),
	  .uncore = PCAT_UNCORE_GRANITE_RAPIDS },
	{ "Clearwater Forest", INTEL("DD"), CORE(PCAT_DARKMONT_SERVER, NULL),
	  .uncore = PCAT_UNCORE_GRANITE_RAPIDS },

	/* AMD and Hygon */
	{ "K8", AMD(0x0f, ANY_MODEL), CORE(PCAT_AMD_K10, NULL) },
	{ "K10", AMD(0x10, ANY_MODEL), CORE(PCAT_AMD_K10, NULL) },
	{ "Llano", AMD(0x12, ANY_MODEL), CORE(PCAT_AMD_K10, "amd64_fam12h_llano") },
	{ "Bobcat", AMD(0x14, ANY_MODEL), CORE(PCAT_AMD_K10, "amd64_fam14h_bobcat") },
	{ "Bulldozer", AMD(0x15, ANY_MODEL), CORE(PCAT_BULLDOZER, "amd64_fam15h_interlagos"),
	  .libpfm_uncore = "amd64_fam15h_nb" },
	{ "Jaguar", AMD(0x16, ANY_MODEL), CORE(PCAT_AMD_K10, "amd64_fam16h") },
	{ "Zen", AMD(0x17, "00-2F"), CORE(PCAT_ZEN1, "amd64_fam17h_zen1"),
	  .uncore = PCAT_UNCORE_ZEN },
	{ "Zen 2", AMD(0x17, "30-FF"), CORE(PCAT_ZEN2, "amd64_fam17h_zen2"),
	  .uncore = PCAT_UNCORE_ZEN },
	{ "Zen 3", AMD(0x19, "00-0F 20-5F"), CORE(PCAT_ZEN2, "amd64_fam19h_zen3"),
	  .libpfm_uncore = "amd64_fam19h_zen3_l3", .uncore = PCAT_UNCORE_ZEN },
	{ "Zen 4", AMD(0x19, "10-1F 60-FF"), CORE(PCAT_ZEN4, "amd64_fam19h_zen4"),
	  .uncore = PCAT_UNCORE_ZEN4 },
	{ "Zen 5", AMD(0x1a, "00-2F 40-4F 60-7F D0-D7"), CORE(PCAT_ZEN4, "amd64_fam1ah_zen5"),
	  .libpfm_uncore = "amd64_fam1ah_zen5_l3", .uncore = PCAT_UNCORE_ZEN4 },
	{ "Zen 6", AMD(0x1a, "50-5F 80-AF C0-CF D8-EF"), CORE(PCAT_ZEN4, NULL),
	  .uncore = PCAT_UNCORE_ZEN4 },
	{ "Dhyana", PCAT_VENDOR_HYGON, 0x18, ANY_MODEL, CORE(PCAT_ZEN1, NULL),
	  .uncore = PCAT_UNCORE_ZEN },

	/* Arm. Only an Arm build of libpfm4 has these models. */
	{ "Cortex-A53", ARM(0x41, "D03"), LIBPFM_ONLY("arm_ac53") },
	{ "Cortex-A55", ARM(0x41, "D05"), LIBPFM_ONLY("arm_ac55") },
	{ "Cortex-A57", ARM(0x41, "D07"), LIBPFM_ONLY("arm_ac57") },
	{ "Cortex-A72", ARM(0x41, "D08"), LIBPFM_ONLY("arm_ac72") },
	{ "Cortex-A76", ARM(0x41, "D0B"), LIBPFM_ONLY("arm_ac76") },
	{ "Cortex-X4", ARM(0x41, "D82"), LIBPFM_ONLY("arm_x4") },
	{ "Neoverse N1", ARM(0x41, "D0C"), LIBPFM_ONLY("arm_n1") },
	{ "Neoverse N2", ARM(0x41, "D49"), LIBPFM_ONLY("arm_n2") },
	{ "Neoverse N3", ARM(0x41, "D8E"), LIBPFM_ONLY("arm_n3") },
	{ "Neoverse V1", ARM(0x41, "D40"), LIBPFM_ONLY("arm_v1") },
	{ "Neoverse V2", ARM(0x41, "D4F"), LIBPFM_ONLY("arm_v2") },
	{ "Neoverse V3", ARM(0x41, "D84"), LIBPFM_ONLY("arm_v3") },
	{ "Vulcan", ARM(0x42, "516"), LIBPFM_ONLY("arm_thunderx2") },
	{ "ThunderX2", ARM(0x43, "0AF"), LIBPFM_ONLY("arm_thunderx2") },
	{ "A64FX", ARM(0x46, "001"), LIBPFM_ONLY("arm_a64fx") },
	{ "MONAKA", ARM(0x46, "003"), LIBPFM_ONLY("arm_monaka") },
	{ "Kunpeng 920", ARM(0x48, "D01"), LIBPFM_ONLY("arm_kunpeng") },
	{ "Olympus", ARM(0x4e, "010"), CORE(PCAT_OLYMPUS, NULL) },
	{ "X-Gene", ARM(0x50, "000"), LIBPFM_ONLY("arm_xgene") },

	/* POWER. Only a POWER build of libpfm4 has these models. */
	{ "PowerPC 970", POWER("39 3C 45"), LIBPFM_ONLY("ppc970") },
	{ "PowerPC 970MP", POWER("44"), LIBPFM_ONLY("ppc970mp") },
	{ "POWER4", POWER("35 38"), LIBPFM_ONLY("power4") },
	{ "POWER5", POWER("3A"), LIBPFM_ONLY("power5") },
	{ "POWER5+", POWER("3B"), LIBPFM_ONLY("power5p") },
	{ "POWER6", POWER("3E"), LIBPFM_ONLY("power6") },
	{ "POWER7", POWER("3F 4A"), LIBPFM_ONLY("power7") },
	{ "POWER8", POWER("4B-4D"), LIBPFM_ONLY("power8") },
	{ "POWER9", POWER("4E"), LIBPFM_ONLY("power9") },
	/* Linux gives Power11 the events of Power10. */
	{ "Power10", POWER("80 82"), LIBPFM_ONLY("power10") },
};
/* clang-format on */

const size_t pcat_cpu_model_count = PCAT_COUNT(pcat_cpu_models);
