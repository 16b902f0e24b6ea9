/* What one PMU has, and what each config asks of it. */
#pragma once

#include "catalog/encode/configs.h"
#include "catalog/handle/view.h"
#include "catalog/hardware/constraints.h"
#include "catalog/plan/schedule.h"

enum pcat_watchdog {
	PCAT_NO_WATCHDOG,
	PCAT_WATCHDOG_ON,
	PCAT_WATCHDOG_LIKELY,
};

struct pcat_supply {
	struct pcat_pmu_counters counters;
	enum pcat_watchdog watchdog;
	struct pcat_demand watchdog_demand;
};

struct pcat_event_code {
	uint64_t event;
	uint64_t umask;
};

/* The tables' constraints by code, for events that come without one. */
struct pcat_constraints {
	struct pcat_view *view;
	struct pcat_arena *arena;
	PCAT_VECTOR(struct pcat_constraint {
		struct pcat_event_code code;
		const struct pcat_set *pmus;
		const char *counters;
	}) list;
	bool is_loaded;
};

int pcat_find_supply(const struct pcat_view *view, const struct pcat_pmu *pmu,
		     struct pcat_supply *supply);
int pcat_find_demand(struct pcat_constraints *constraints,
		     const struct pcat_supply *supply, const struct pmucat_config *config,
		     struct pcat_demand *demand);

static inline bool pcat_is_slots(const struct pcat_demand *demand)
{
	return demand->values[PCAT_SLOTS_MODE].tag && !pcat_is_topdown(demand);
}
