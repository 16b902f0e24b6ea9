#include "catalog/sources/sources.h"

#include <limits.h>

#include "catalog/sources/builtin_aliases.h"
#include "catalog/sources/generic.h"
#include "catalog/sources/intel_names.h"
#include "catalog/sources/libpfm/source.h"
#include "catalog/sources/sysfs.h"
#include "catalog/sources/tables.h"
#include "catalog/sources/tracepoints.h"
#include "catalog/sources/user_names.h"

#define SOURCE(name, rank, step, part, read)                                  \
	{                                                                     \
		PCAT_SOURCE_##name, rank, PCAT_STEP_##step, PCAT_##part, read \
	}

const struct pcat_source_row pcat_sources[] = {
	SOURCE(ALIAS, 0, USER, NOT_INDEXED, pcat_read_user_names),
	SOURCE(USER, 10, USER, NOT_INDEXED, pcat_read_user_names),
	SOURCE(INTEL, 20, PMUS, IN_NAMES, pcat_read_tables),
	SOURCE(ARM, 30, PMUS, IN_NAMES, pcat_read_tables),
	SOURCE(LINUX, 40, PMUS, IN_NAMES, pcat_read_tables),
	SOURCE(SYSFS, 50, PMUS, IN_NAMES, pcat_read_pmu_events),
	SOURCE(PERF_LIST, 60, PMUS, IN_NAMES, pcat_read_tables),
	SOURCE(GENERIC, 70, PMUS, NOT_INDEXED, pcat_read_generic),
	SOURCE(BUILTIN, 80, PMUS, IN_NAMES, pcat_read_pmu_events), /* a GPU's */
	SOURCE(BUILTIN, 80, BUILTIN, NOT_INDEXED, pcat_read_builtin_aliases),
	SOURCE(BUILTIN, 80, BUILTIN, NOT_INDEXED, pcat_read_intel_names),
	SOURCE(TRACEPOINT, 90, TRACEPOINTS, NOT_INDEXED, pcat_read_tracepoint_events),
	SOURCE(LIBPFM, 100, LIBPFM, IN_LIBPFM, pcat_read_libpfm),
};

const size_t pcat_source_count = PCAT_COUNT(pcat_sources);

int pcat_source_rank(enum pcat_source source)
{
	for (size_t i = 0; i < pcat_source_count; i++) {
		if (pcat_sources[i].source == source)
			return pcat_sources[i].rank;
	}
	return INT_MAX;
}
