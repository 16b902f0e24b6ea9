#include "cli/update/repositories.h"

#include <stddef.h>

/* The patterns also fit a mirror that holds only the folder of the tables. */
/* clang-format off */
const struct repository repositories[] = {
	{ "intel", "intel", true, "https://github.com/intel/perfmon",
	  "/mapfile.csv\n*.json\n!/scripts/**\n!/*/metrics/perf/**\n", "mapfile.csv" },
	{ "linux", "linux", true, "https://github.com/torvalds/linux",
	  "/Makefile\n/tools/perf/pmu-events/arch/\n/pmu-events/arch/\n"
	  "/arch/*/mapfile.csv\n/arch/**/*.json\n/*/mapfile.csv\n"
	  "/arm64/\n/common/\n/powerpc/\n/riscv/\n/s390/\n/x86/\n", NULL },
	{ "arm", "arm", true, "https://github.com/ARM-software/data",
	  "/pmu/*.json\n", NULL },
	{ "arm-telemetry", "arm-telemetry", true,
	  "https://git.gitlab.arm.com/telemetry-solution/telemetry-solution.git",
	  "/data/pmu/cpu/\n", NULL },
	{ "mali", "arm-mali", false, "https://github.com/ARM-software/libGPUCounters",
	  "/specification/database/\n/*.xml\n/counterinfo/\n/hardwarelayout/\n",
	  NULL },
	{ 0 },
};
/* clang-format on */
