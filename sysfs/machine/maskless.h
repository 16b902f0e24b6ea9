/* What one descriptor counts on a PMU that has no cpumask and no cpus file to tell. */
#pragma once

#include "sysfs/facts.h"

enum pcat_maskless {
	PCAT_HAS_MASK,
	PCAT_COUNTS_EACH_CPU,
	PCAT_COUNTS_ITS_DEVICE, /* the same counter, on whichever CPU it is opened */
	PCAT_COUNTS_UNKNOWN,
};

enum pcat_maskless pcat_classify_maskless(const struct pcat_pmu_facts *pmu);
