/*
 * The CPUs that pmucat has facts on. This is the only place that tells one CPU from
 * another: other code asks for the entry, and acts on its members.
 */
#pragma once

#include "sysfs/machine/machine.h"

enum pcat_vendor {
	PCAT_VENDOR_UNKNOWN,
	PCAT_VENDOR_INTEL,
	PCAT_VENDOR_AMD,
	PCAT_VENDOR_HYGON,
	PCAT_VENDOR_ARM, /* any CPU that has a MIDR */
	PCAT_VENDOR_POWER,
	PCAT_VENDOR_S390,
};

/* Cores that Linux's drivers treat alike. catalog/hardware/ has the rules of each. */
enum pcat_microarch {
	PCAT_MICROARCH_UNKNOWN,

	PCAT_NEHALEM,
	PCAT_WESTMERE,
	PCAT_SANDY_BRIDGE,
	PCAT_IVY_BRIDGE,
	PCAT_HASWELL,
	PCAT_BROADWELL,
	PCAT_SKYLAKE,
	PCAT_SUNNY_COVE,
	PCAT_SUNNY_COVE_SERVER,
	PCAT_GOLDEN_COVE,
	PCAT_GOLDEN_COVE_SERVER,
	PCAT_REDWOOD_COVE,
	PCAT_REDWOOD_COVE_SERVER,
	PCAT_LION_COVE,
	PCAT_LION_COVE_ARROW_LAKE,
	PCAT_PANTHER_COVE,
	PCAT_COYOTE_COVE,

	PCAT_BONNELL,
	PCAT_SILVERMONT,
	PCAT_KNIGHTS_LANDING,
	PCAT_GOLDMONT,
	PCAT_GOLDMONT_PLUS,
	PCAT_TREMONT,
	PCAT_GRACEMONT,
	PCAT_CRESTMONT,
	PCAT_SKYMONT,
	PCAT_DARKMONT,
	PCAT_DARKMONT_SERVER,
	PCAT_ARCTIC_WOLF,

	PCAT_AMD_K10,
	PCAT_BULLDOZER,
	PCAT_ZEN1,
	PCAT_ZEN2, /* and Zen 3 */
	PCAT_ZEN4, /* and later */

	/* Other Arm cores need none: their drivers go by the PMU's name and files. */
	PCAT_OLYMPUS,

	PCAT_MICROARCH_COUNT,
};

enum pcat_cpu_quirk {
	/* Where the uncore clock is, which Intel's tables leave unsaid. */
	PCAT_CLOCK_IN_CBOX = 1 << 0,
	PCAT_CLOCK_IN_CNCU = 1 << 1,
	/* The power unit has occ_sel where the others have umask. */
	PCAT_OCCUPANCY_SELECTOR = 1 << 2,
	/* Linux's tables give the CHA's second filter as if it were the first. */
	PCAT_UNSHIFTED_CHA_FILTER = 1 << 3,
	/* The steppings of this model are different CPUs. */
	PCAT_STEPPING_MATTERS = 1 << 4,
	/* libpfm4's uncore codes include the interrupt and enable bits. */
	PCAT_LIBPFM_UNCORE_CONTROL = 1 << 5,
};

/* Uncores that Linux's drivers treat alike. */
enum pcat_uncore {
	PCAT_UNCORE_UNKNOWN,
	PCAT_UNCORE_SANDY_BRIDGE_EP,
	PCAT_UNCORE_IVY_BRIDGE_EP,
	PCAT_UNCORE_HASWELL_EP,
	PCAT_UNCORE_BROADWELL_EP,
	PCAT_UNCORE_SKYLAKE_SP,
	PCAT_UNCORE_ICE_LAKE_SP,
	PCAT_UNCORE_SAPPHIRE_RAPIDS,
	PCAT_UNCORE_GRANITE_RAPIDS,
	PCAT_UNCORE_ZEN,
	PCAT_UNCORE_ZEN4,
};

/* A family whose boxes each serve one sub-NUMA cluster. */
struct pcat_clustered_family {
	const char *name;
	/* each box's cluster; NULL if they fill them evenly, in order */
	const char *order;
};

struct pcat_core_model {
	enum pcat_microarch microarch;
	const char *libpfm; /* libpfm4's model, or NULL */
	const char *pmu;    /* its PMU on a hybrid CPU; NULL for the first core */
};

#define PCAT_MOST_CORE_MODELS 3

struct pcat_cpu_model {
	const char *name;
	enum pcat_vendor vendor;
	unsigned int family; /* on Arm, the implementer; 0 on POWER and s390 */
	/*
	 * Hex numbers and ranges, such as "10-1F 60". On Arm they are part numbers, on
	 * POWER the upper half of the PVR, and on s390 machine types.
	 */
	const char *models;
	struct pcat_core_model cores[PCAT_MOST_CORE_MODELS];
	const char *steppings;	   /* written as models are; NULL for any */
	const char *libpfm_uncore; /* the start of its uncore models' names, or NULL */
	enum pcat_uncore uncore;
	unsigned int quirks;
	const struct pcat_clustered_family *clustered; /* ends in zeroes; may be NULL */
};

/* The first entry that fits a CPU is its entry. */
extern const struct pcat_cpu_model pcat_cpu_models[];
extern const size_t pcat_cpu_model_count;

/*
 * These never return NULL. For a CPU that has no entry, the name is NULL, the vendor is
 * set if it is known, and the rest is zero.
 */

/* For a CPU id or a table's pattern that starts with one. cpu_id may be NULL. */
const struct pcat_cpu_model *pcat_cpu_model_of_id(const char *cpu_id);
const struct pcat_cpu_model *pcat_cpu_model_of_midr(uint32_t midr);
/* On Arm, the PMU's first CPU decides. pmu may be NULL, for the machine's first CPU. */
const struct pcat_cpu_model *pcat_cpu_model_of(const struct pcat_machine *machine,
					       const struct pcat_pmu *pmu);
/* The kind of core that a core PMU counts on, or the CPU's first kind for NULL. */
const struct pcat_core_model *pcat_core_model_of(const struct pcat_machine *machine,
						 const struct pcat_pmu *pmu);
