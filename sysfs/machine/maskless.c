#include "sysfs/machine/maskless.h"

#include "base/text.h"

/* How the names of such PMUs start, from the drivers in Linux 7.3. */
static const char *const per_cpu_pmus[] = {
	"arc_pct",    "armv",	   "breakpoint", "cpu",	   "cs_etm", "ibs_",
	"intel_bts",  "intel_pt",  "kprobe",	 "msr",	   "pai_",   "software",
	"thread_imc", "trace_imc", "tracepoint", "uprobe", "vpa_",
};

/* Linux gives all but amdgpu a cpumask. */
static const char *const device_pmus[] = { "amdgpu", "i915", "xe_" };

static bool starts_with_any(const char *name, const char *const *starts, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (pcat_after_prefix(name, starts[i]))
			return true;
	}
	return false;
}

enum pcat_maskless pcat_classify_maskless(const struct pcat_pmu_facts *pmu)
{
	if (pmu->files[PCAT_FILE_CPUMASK] || pmu->files[PCAT_FILE_CPUS])
		return PCAT_HAS_MASK;
	if (starts_with_any(pmu->name, device_pmus, PCAT_COUNT(device_pmus)))
		return PCAT_COUNTS_ITS_DEVICE;
	return starts_with_any(pmu->name, per_cpu_pmus, PCAT_COUNT(per_cpu_pmus))
		       ? PCAT_COUNTS_EACH_CPU
		       : PCAT_COUNTS_UNKNOWN;
}
