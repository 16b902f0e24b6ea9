#include "catalog/metric/constants.h"

#include <math.h>

#include "base/text.h"
#include "sysfs/constants.h"
#include "sysfs/machine/families.h"
#include "sysfs/machine/topology.h"

/* Sockets and dies are few, so a list of those that were seen is searched. */
#define MOST_LARGE_PARTS 1024
#define ZERO_IF_ABSENT 1

static bool is_new_part(int64_t part, int64_t *seen, size_t count)
{
	for (size_t i = count; i--;) {
		if (seen[i] == part)
			return false;
	}
	seen[count] = part;
	return true;
}

double pcat_count_parts(const struct pcat_machine *machine, const struct pcat_set *cpus,
			enum pcat_level level)
{
	struct pcat_set cores = PCAT_SET_OF_ANY_CPUS;
	int64_t seen[MOST_LARGE_PARTS];
	size_t count = 0;

	if (!cpus)
		cpus = &machine->online;
	if (level == PCAT_LEVEL_CPU)
		return pcat_set_is_empty(cpus) ? NAN : (double)pcat_set_count(cpus);
	pcat_set_for_each(cpu, cpus) {
		int64_t part = pcat_part_of(machine, cpu, level);

		if (part == PCAT_UNKNOWN)
			return NAN;
		if (level == PCAT_LEVEL_CORE) {
			count += !pcat_set_has(&cores, (int)part);
			(void)pcat_set_add(NULL, &cores, (int)part);
		} else if (count == MOST_LARGE_PARTS) {
			return NAN;
		} else {
			count += is_new_part(part, seen, count);
		}
	}
	return count ? (double)count : NAN;
}

bool pcat_are_whole_cores(const struct pcat_machine *machine, const struct pcat_set *cpus)
{
	pcat_set_for_each(cpu, &machine->online) {
		int64_t core = pcat_part_of(machine, cpu, PCAT_LEVEL_CORE);

		if (core != PCAT_UNKNOWN &&
		    pcat_set_has(cpus, cpu) != pcat_set_has(cpus, (int)core))
			return false;
	}
	return true;
}

static double count_level(const struct pcat_machine *machine, const struct pcat_set *cpus,
			  const struct pcat_constant *constant)
{
	return pcat_count_parts(machine, cpus, (enum pcat_level)constant->what);
}

/* As in perf, a machine that shows no dies has none. */
static double count_dies(const struct pcat_machine *machine, const struct pcat_set *cpus,
			 const struct pcat_constant *constant)
{
	const struct pcat_facts *facts = machine->facts;

	if (facts->cpus.count &&
	    facts->cpus.items[0].place[PCAT_LEVEL_DIE] == PCAT_UNKNOWN)
		return 0;
	return count_level(machine, cpus, constant);
}

static double count_present(const struct pcat_machine *machine,
			    const struct pcat_set *cpus,
			    const struct pcat_constant *constant)
{
	int highest = -1;

	if (cpus)
		return count_level(machine, cpus, constant);
	pcat_set_for_each(cpu, &machine->online)
		highest = cpu;
	if (highest < 0)
		return NAN;
	pcat_set_for_each(cpu, &machine->facts->offline)
		highest = cpu > highest ? cpu : highest;
	return highest + 1;
}

static double cores_per_socket(const struct pcat_machine *machine,
			       const struct pcat_set *cpus,
			       const struct pcat_constant *constant)
{
	return count_level(machine, cpus, constant) /
	       pcat_count_parts(machine, cpus, PCAT_LEVEL_SOCKET);
}

static double threads_per_core(const struct pcat_machine *machine,
			       const struct pcat_set *cpus,
			       const struct pcat_constant *constant)
{
	return pcat_count_parts(machine, cpus, PCAT_LEVEL_CPU) /
	       count_level(machine, cpus, constant);
}

static double has_smt(const struct pcat_machine *machine, const struct pcat_set *cpus,
		      const struct pcat_constant *constant)
{
	double threads = threads_per_core(machine, cpus, constant);

	return isnan(threads) ? NAN : threads > 1;
}

static double count_chas(const struct pcat_machine *machine, const struct pcat_set *cpus,
			 const struct pcat_constant *constant)
{
	size_t count = 0;

	(void)cpus;
	(void)constant;
	pcat_for_each(pmu, &machine->pmus)
		count += pcat_pmu_is_unit(pmu, "uncore_cha") ||
			 pcat_pmu_is_unit(pmu, "uncore_cbox");
	return count ? (double)count : NAN;
}

/* The core PMUs of the CPUs must agree, and 0 means that the CPU does not tell. */
static double read_slots(const struct pcat_machine *machine, const struct pcat_set *cpus,
			 const struct pcat_constant *constant)
{
	uint64_t agreed = 0;

	pcat_set_for_each(position, &machine->cores) {
		const struct pcat_pmu *pmu = &machine->pmus.items[position];
		const char *text = pcat_files_get(
			&pmu->layout->folders->files[constant->what], "slots");
		uint64_t slots;

		if (cpus && !pcat_set_intersects(cpus, &pmu->cpus))
			continue;
		if (!text || pcat_parse_number(text, &slots) || !slots ||
		    (agreed && slots != agreed))
			return NAN;
		agreed = slots;
	}
	return agreed ? (double)agreed : NAN;
}

static double read_fact(const struct pcat_machine *machine, const struct pcat_set *cpus,
			const struct pcat_constant *constant)
{
	uint64_t value = pcat_facts_constant(machine->facts, constant->name);

	(void)cpus;
	return value || constant->what == ZERO_IF_ABSENT ? (double)value : NAN;
}

static double read_fixed(const struct pcat_machine *machine, const struct pcat_set *cpus,
			 const struct pcat_constant *constant)
{
	(void)machine;
	(void)cpus;
	return constant->what;
}

static const struct pcat_constant constants[] = {
	{ "num_packages", count_level, PCAT_LEVEL_SOCKET, .varies = true },
	{ "num_dies", count_dies, PCAT_LEVEL_DIE, .varies = true },
	{ "num_cores", count_level, PCAT_LEVEL_CORE, .varies = true },
	{ "num_cpus_online", count_level, PCAT_LEVEL_CPU, .varies = true },
	{ "num_cpus", count_present, PCAT_LEVEL_CPU, .varies = true },
	{ "smt_on", has_smt, .what = PCAT_LEVEL_CORE },
	{ "slots", read_slots, PCAT_FOLDER_CAPS, .is_of_core = true },
	{ PCAT_HAS_PMEM, read_fact, .what = ZERO_IF_ABSENT },
	{ PCAT_TSC_FREQUENCY, read_fact, .may_come_late = true },
	/* How many values '?' takes in POWER's formulas. */
	{ PCAT_CHIP_COUNT, .read = read_fact },
	{ PCAT_CORES_PER_CHIP, .read = read_fact },
	/* Whole cores are counted, and CPUs rather than tasks, unless the caller says. */
	{ PCAT_CORE_WIDE, read_fixed, .what = 1 },
	{ "target_cpu", read_fixed, .what = 1 },
	/* cpu-clock runs on while a counted CPU idles. Each place has its own answer. */
	{ PCAT_COUNTS_IDLE, read_fixed, .what = 0, .varies = true },

	/* Intel's names. */
	{ "socket_count", count_level, PCAT_LEVEL_SOCKET, .varies = true },
	{ "cores_per_socket", cores_per_socket, .what = PCAT_LEVEL_CORE },
	{ "chas_per_socket", .read = count_chas },
	{ "threads_per_core", threads_per_core, PCAT_LEVEL_CORE, .is_of_core = true },
	{ "hyperthreading_on", has_smt, .what = PCAT_LEVEL_CORE },
};

const struct pcat_constant *pcat_find_constant(const char *name)
{
	for (size_t i = 0; i < PCAT_COUNT(constants); i++) {
		if (pcat_equal_nocase(constants[i].name, name))
			return &constants[i];
	}
	return NULL;
}
