/* Questions about a perf_event_attr that the opener and the simulated kernel share. */
#pragma once

#include <linux/perf_event.h>

#include "sysfs/machine/machine.h"

static inline bool pcat_is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
		attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

/* A bit for each exclude_ flag that is set. */
static inline unsigned int pcat_exclusions_of(const struct perf_event_attr *attr)
{
	return attr->exclude_user | attr->exclude_kernel << 1 | attr->exclude_hv << 2 |
	       attr->exclude_idle << 3 | attr->exclude_host << 4 |
	       attr->exclude_guest << 5;
}

/* Intel's any=1, which counts the other thread of the core too. */
static inline bool pcat_counts_sibling_thread(const struct pcat_pmu *pmu,
					      const struct perf_event_attr *attr)
{
	const struct pcat_field *any = pcat_layout_find_field(pmu->layout, "any");

	return pmu->kind == PCAT_PMU_CORE && any && !any->word &&
	       attr->type != PERF_TYPE_HARDWARE && attr->type != PERF_TYPE_HW_CACHE &&
	       (attr->config & any->bits);
}
