/* The counters of one PMU, and what its driver lets an event do with them. */
#pragma once

#include "catalog/hardware/design.h"

/* Where a count of counters comes from. */
enum pcat_basis {
	PCAT_FROM_MACHINE,
	PCAT_FROM_TABLE,
	PCAT_BUILT_IN,
	PCAT_ASSUMED,
};

struct pcat_pmu_counters {
	const struct pcat_machine *machine;
	const struct pcat_pmu *pmu;
	const struct pcat_design *design;
	int general; /* 0 if any number of events can count at once */
	enum pcat_basis basis;
	bool avoids_cycle_counter;
};

/* The parts of a perf_event_attr that decide which counters an event can use. */
struct pcat_attr_parts {
	uint32_t type;
	const uint64_t *words; /* config, config1 and config2 */
	unsigned int precise;
};

/* in_tables is the number of general counters that an imported table gives, or 0. */
struct pcat_pmu_counters pcat_counters_of(const struct pcat_machine *machine,
					  const struct pcat_pmu *pmu, int in_tables);

/*
 * Finds the counters and registers that an event needs; catalog/plan/schedule.h tells
 * whether several fit together. listed is the set of counters that a table allows, or 0,
 * and holds only where the driver's rule is not known. If the driver takes no such event,
 * *refusal says why, and the demand is for any general counter. Returns 0 or -ENOMEM.
 */
int pcat_demand_of(const struct pcat_pmu_counters *counters,
		   const struct pcat_attr_parts *attr, uint64_t listed,
		   struct pcat_demand *demand, const char **refusal);

/* Whether the event is a generic one, rather than one of the PMU's own. */
bool pcat_is_generic_type(const struct pcat_pmu *pmu, uint32_t type);
