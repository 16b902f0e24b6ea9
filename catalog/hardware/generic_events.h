/* What a core PMU's driver does with the kernel's generic hardware and cache events. */
#pragma once

#include "catalog/hardware/design.h"

#define PCAT_NO_SUCH_GENERIC "Linux has no such generic event for this CPU"

enum pcat_generic_support {
	PCAT_GENERIC_COUNTS,
	PCAT_GENERIC_REFUSED,
	PCAT_GENERIC_UNVERIFIED, /* neither sysfs nor pmucat's facts tell */
};

struct pcat_generic_mapping {
	enum pcat_generic_support support;
	const char *sysfs_name; /* the PMU's own event for it, if sysfs has one */
	/*
	 * The PMU's own config and config1 for it, by the driver's tables; 0 if unknown.
	 */
	uint64_t config;
	uint64_t config1;
};

/*
 * type is PERF_TYPE_HARDWARE or PERF_TYPE_HW_CACHE. The upper half of config, which may
 * name a PMU, is ignored.
 */
struct pcat_generic_mapping pcat_map_generic(const struct pcat_machine *machine,
					     const struct pcat_pmu *pmu, uint32_t type,
					     uint64_t config);
/* The same, but config is read from sysfs where that has it. Returns 0 or -ENOMEM. */
int pcat_find_generic_code(const struct pcat_machine *machine, const struct pcat_pmu *pmu,
			   uint32_t type, uint64_t config,
			   struct pcat_generic_mapping *mapping);

/* The Arm architectural event for a generic one, if the PMU's events/ has it; or NULL. */
const char *pcat_arm_event_for(const struct pcat_pmu *pmu, uint32_t type,
			       uint64_t config);
