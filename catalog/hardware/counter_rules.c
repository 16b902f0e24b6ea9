/* The constraints are those that Linux's drivers apply. The first match decides. */
#include "catalog/hardware/counter_rules.h"

#include <fnmatch.h>
#include <linux/perf_event.h>

#include "catalog/hardware/cpu_match.h"

/* clang-format off */
const struct pcat_register_kind pcat_register_kinds[PCAT_REGISTER_KINDS] = {
	[PCAT_OFFCORE] = { 2, "its offcore events need more than the 2 response registers" },
	[PCAT_OFFMODULE] = { 4, "its off-module events need more than the 4 response registers" },
	[PCAT_LOAD_LATENCY] = { 1, "its events differ in ldlat, which has 1 register" },
	[PCAT_FRONTEND] = { 1, "its events differ in frontend, which has 1 register" },
	[PCAT_SLOTS_MODE] = { 1, "its top-down events are shares of one slots count, so they and slots need the same modifiers" },
	[PCAT_THREAD_FILTER] = { 1, "its events differ in the thread filter, which the box has once" },
	[PCAT_STATE_FILTER] = { 1, "its events differ in the state filter, which the box has once" },
	[PCAT_OPCODE_FILTER] = { 1, "its events differ in the opcode filter, which the box has once" },
};

#define RULE(bits, low, high, set) \
	{ .mask = (bits), .first = (low), .last = (high), .counters = (set) }
/* By event code; by umask and event code; by those with no cmask, edge or the like. */
#define EVENTS(low, high, set) RULE(0xff, low, high, set)
#define EVENT(code, set) EVENTS(code, code, set)
#define UMASKED(code, set) RULE(0xffff, code, code, set)
#define PLAIN(code, set) RULE(~UINT64_C(0x7b0000), code, code, set)

static const struct pcat_counter_rule intel_fixed[] = {
	PLAIN(0x00c0, PCAT_FIXED(0) | PCAT_GENERAL),
	PLAIN(0x003c, PCAT_FIXED(1) | PCAT_GENERAL),
	/* Event 0 is no real code: its umask names a fixed or a top-down counter. */
	UMASKED(0x0100, PCAT_FIXED(0)), UMASKED(0x0200, PCAT_FIXED(1)),
	UMASKED(0x0300, PCAT_FIXED(2)), UMASKED(0x0400, PCAT_FIXED(3)),
	UMASKED(0x0500, PCAT_FIXED(4)), UMASKED(0x0600, PCAT_FIXED(5)),
	UMASKED(0x0700, PCAT_FIXED(6)),
	UMASKED(0x8000, PCAT_TOPDOWN(0)), UMASKED(0x8100, PCAT_TOPDOWN(1)),
	UMASKED(0x8200, PCAT_TOPDOWN(2)), UMASKED(0x8300, PCAT_TOPDOWN(3)),
	UMASKED(0x8400, PCAT_TOPDOWN(4)), UMASKED(0x8500, PCAT_TOPDOWN(5)),
	UMASKED(0x8600, PCAT_TOPDOWN(6)), UMASKED(0x8700, PCAT_TOPDOWN(7)),
	{ 0 },
};

/* From Golden Cove and Gracemont on, this code counts reference cycles. */
static const struct pcat_counter_rule reference_fixed[] = {
	PLAIN(0x013c, PCAT_FIXED(2) | PCAT_GENERAL),
	{ 0 },
};

static const struct pcat_counter_rule skymont_fixed[] = {
	PLAIN(0x013c, PCAT_FIXED(2) | PCAT_GENERAL),
	PLAIN(0x0073, PCAT_FIXED(4) | PCAT_GENERAL),
	PLAIN(0x019c, PCAT_FIXED(5) | PCAT_GENERAL),
	PLAIN(0x02c2, PCAT_FIXED(6) | PCAT_GENERAL),
	{ 0 },
};

static const struct pcat_counter_rule sandy_bridge[] = {
	EVENT(0x48, 0x4), UMASKED(0x02a3, 0x4), UMASKED(0x06a3, 0x4),
	UMASKED(0x01c0, 0x2), EVENT(0xcd, 0x8),
	{ 0 },
};

static const struct pcat_counter_rule ivy_bridge[] = {
	UMASKED(0x0148, 0x4), UMASKED(0x08a3, 0x4), UMASKED(0x0ca3, 0x4),
	UMASKED(0x01c0, 0x2),
	{ 0 },
};

static const struct pcat_counter_rule haswell[] = {
	UMASKED(0x0148, 0x4), UMASKED(0x08a3, 0x4), UMASKED(0x0ca3, 0x4),
	UMASKED(0x01c0, 0x2), EVENT(0xcd, 0x8),
	{ 0 },
};

static const struct pcat_counter_rule broadwell[] = {
	UMASKED(0x0148, 0x4), UMASKED(0x08a3, 0x4), UMASKED(0x0ca3, 0x4),
	{ 0 },
};

static const struct pcat_counter_rule skylake[] = {
	UMASKED(0x01c0, 0x2),
	{ 0 },
};

static const struct pcat_counter_rule sunny_cove[] = {
	UMASKED(0x04a3, 0xff), UMASKED(0x10a3, 0xff), UMASKED(0x14a3, 0xff),
	EVENTS(0x03, 0x0a, 0xf), EVENTS(0x1f, 0x28, 0xf), EVENT(0x32, 0xf),
	EVENTS(0x48, 0x56, 0xf), EVENTS(0x60, 0x8b, 0xf), EVENT(0xa3, 0xf),
	EVENTS(0xa8, 0xb0, 0xf), EVENTS(0xb7, 0xbd, 0xf), EVENTS(0xd0, 0xe6, 0xf),
	EVENTS(0xef, 0xf4, 0xf),
	{ 0 },
};

static const struct pcat_counter_rule golden_cove[] = {
	EVENT(0x2e, 0xff), EVENT(0x3c, 0xff), EVENTS(0x01, 0x8f, 0xf),
	UMASKED(0x01a3, 0xf), UMASKED(0x02a3, 0xf), UMASKED(0x08a3, 0xf),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1), UMASKED(0x02cd, 0x1),
	EVENT(0xce, 0x1), EVENTS(0xd0, 0xdf, 0xf),
	{ 0 },
};

static const struct pcat_counter_rule lion_cove[] = {
	EVENT(0x20, 0xf), UMASKED(0x0148, 0x4), UMASKED(0x0175, 0x4),
	UMASKED(0x08a3, 0x4), UMASKED(0x0ca3, 0x4),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1), UMASKED(0x10a4, 0x8),
	UMASKED(0x01b1, 0x8), UMASKED(0x01cd, 0x3fc), UMASKED(0x02cd, 0x3),
	UMASKED(0x87d0, 0x3ff), EVENTS(0xd0, 0xdf, 0xf),
	{ 0 },
};

/* The codes mean other things on other cores, but then config1 is 0. */
#define BY_EVENT(code, kind) { 0xff, (code), UINT64_MAX, (kind) }

static const struct pcat_register_rule intel_registers[] = {
	BY_EVENT(0xb7, PCAT_OFFCORE), BY_EVENT(0xbb, PCAT_OFFCORE),
	BY_EVENT(0x2a, PCAT_OFFCORE), BY_EVENT(0x2b, PCAT_OFFCORE),
	BY_EVENT(0xd6, PCAT_OFFMODULE),
	BY_EVENT(0xcd, PCAT_LOAD_LATENCY), BY_EVENT(0x0b, PCAT_LOAD_LATENCY),
	BY_EVENT(0xd0, PCAT_LOAD_LATENCY),
	BY_EVENT(0xc6, PCAT_FRONTEND), BY_EVENT(0xad, PCAT_FRONTEND),
	BY_EVENT(0xc2, PCAT_FRONTEND),
	{ 0 },
};

static const struct pcat_design intel = {
	.fixed = intel_fixed,
	.registers = intel_registers,
	.hardware_codes = {
		[PERF_COUNT_HW_CPU_CYCLES] = 0x003c,
		[PERF_COUNT_HW_INSTRUCTIONS] = 0x00c0,
		[PERF_COUNT_HW_BUS_CYCLES] = 0x013c,
		[PERF_COUNT_HW_REF_CPU_CYCLES] = 0x0300,
	},
	/* Wherever a core restricts its loads, it restricts these too. */
	.cache_codes = {
		[PERF_COUNT_HW_CACHE_L1D] = 0x81d0, [PERF_COUNT_HW_CACHE_L1I] = 0x81d0,
		[PERF_COUNT_HW_CACHE_LL] = 0x81d0, [PERF_COUNT_HW_CACHE_DTLB] = 0x81d0,
		[PERF_COUNT_HW_CACHE_ITLB] = 0x81d0, [PERF_COUNT_HW_CACHE_NODE] = 0x81d0,
	},
	.offcore_caches = 1 << PERF_COUNT_HW_CACHE_LL | 1 << PERF_COUNT_HW_CACHE_NODE,
	.slots_code = 0x0400,
	.has_watchdog = true,
	.watchdog_is_usual = true,
};

/* Event 3 can grow by more than 15 in a cycle, so it merges two counters. */
static const struct pcat_counter_rule zen_pairs[] = {
	{ .mask = 0xf000000ff, .first = 3, .last = 3, .counters = PCAT_GENERAL,
	  .takes_two = true },
	{ 0 },
};

static const struct pcat_design amd = { .has_watchdog = true, .watchdog_is_usual = true };

static const struct pcat_counter_rule arm_fixed[] = {
	UMASKED(0x11, PCAT_FIXED(0) | PCAT_GENERAL),
	{ 0 },
};

static const struct pcat_design arm = {
	.fixed = arm_fixed,
	.hardware_codes = { [PERF_COUNT_HW_CPU_CYCLES] = 0x11 },
	.has_watchdog = true,
};

/* An event code names its counter, from 1, or 0 for any. The last two are fixed. */
#define PMC(number, set) RULE(0xf0000, (number) << 16, (number) << 16, set)

static const struct pcat_counter_rule power_counters[] = {
	PMC(1, 0x1), PMC(2, 0x2), PMC(3, 0x4), PMC(4, 0x8),
	PMC(5, PCAT_FIXED(0)), PMC(6, PCAT_FIXED(1)),
	{ 0 },
};

static const struct pcat_design power = {
	.fixed = power_counters,
	.hardware_codes = { [PERF_COUNT_HW_CPU_CYCLES] = 0x600f4,
			    [PERF_COUNT_HW_INSTRUCTIONS] = 0x500fa },
};

static const struct pcat_counter_rule box_fixed[] = {
	RULE(UINT64_MAX, 0xff, 0xff, PCAT_FIXED(0)),
	{ 0 },
};

static const struct pcat_design intel_box = { .fixed = box_fixed };

static const struct pcat_register_rule cha_filters[] = {
	{ 0, 0, 0x1ff, PCAT_THREAD_FILTER },
	{ 0, 0, 0x7fe0000, PCAT_STATE_FILTER },
	{ 0, 0, 0xffffffff00000000, PCAT_OPCODE_FILTER },
	{ 0 },
};

static const struct pcat_design intel_cha = { .fixed = box_fixed, .registers = cha_filters };
static const struct pcat_design plain = { 0 };

#define INTEL(models) "GenuineIntel-6-(" models ")"
#define ALDER_LAKE "97|9A|B7|BA|BF"
#define METEOR_LAKE "AA|AC|B5"
#define LUNAR_LAKE "BD|C5|C6|CC"
#define GUESS PCAT_MODEL_IS_GUESS
#define SMT PCAT_MODEL_DOUBLES_WITHOUT_SMT
#define MODEL(id, name, count, ...) \
	{ .cpu = (id), .pmu = (name), .general = (count), .design = __VA_ARGS__ }

/* The last of each list matches all. */
static const struct pcat_model cores[] = {
	MODEL(INTEL("2A|2D"), NULL, 4, &intel, .rules = sandy_bridge, .flags = SMT),
	MODEL(INTEL("3A|3E"), NULL, 4, &intel, .rules = ivy_bridge, .flags = SMT),
	MODEL(INTEL("3C|3F|45|46"), NULL, 4, &intel, .rules = haswell, .flags = SMT),
	MODEL(INTEL("3D|47|4F|56"), NULL, 4, &intel, .rules = broadwell, .flags = SMT),
	MODEL(INTEL("4E|55|5E|8E|9E|A5|A6"), NULL, 4, &intel, .rules = skylake, .flags = SMT),
	MODEL(INTEL("6A|6C|7D|7E|8C|8D|A7"), NULL, 8, &intel, .rules = sunny_cove),
	MODEL(INTEL("8F|CF|AD|AE"), NULL, 8, &intel, .rules = golden_cove, .fixed = reference_fixed),
	MODEL(INTEL(ALDER_LAKE "|BE"), "cpu_atom", 6, &intel, .fixed = reference_fixed),
	MODEL(INTEL(METEOR_LAKE), "cpu_atom", 8, &intel, .fixed = reference_fixed),
	MODEL(INTEL(ALDER_LAKE "|" METEOR_LAKE), NULL, 8, &intel, .rules = golden_cove, .fixed = reference_fixed),
	MODEL(INTEL(LUNAR_LAKE), "cpu_lowpower", 8, &intel, .fixed = reference_fixed),
	MODEL(INTEL(LUNAR_LAKE), "cpu_atom", 8, &intel, .fixed = skymont_fixed),
	MODEL(INTEL(LUNAR_LAKE), NULL, 10, &intel, .rules = lion_cove, .fixed = reference_fixed),
	MODEL(INTEL("BE"), NULL, 6, &intel, .fixed = reference_fixed),
	MODEL(INTEL("AF|B6"), NULL, 8, &intel, .fixed = reference_fixed),
	MODEL(INTEL("DD"), NULL, 8, &intel, .fixed = skymont_fixed),
	MODEL(INTEL("5C|5F|7A|86|96|9C"), NULL, 4, &intel),
	MODEL(INTEL("1C|26|27|35|36|37|4A|4C|4D|5A|57|85"), NULL, 2, &intel),
	MODEL("GenuineIntel-.*", NULL, 4, &intel, .flags = GUESS),
	MODEL("AuthenticAMD-(23|25|26)-.*|HygonGenuine-24-.*", NULL, 6, &amd, .rules = zen_pairs),
	MODEL("AuthenticAMD-21-.*", NULL, 6, &amd, .flags = GUESS),
	MODEL("AuthenticAMD-.*", NULL, 4, &amd, .flags = GUESS),
	MODEL(NULL, NULL, 4, &intel, .flags = GUESS, .field = "offcore_rsp"),
	MODEL(NULL, NULL, 4, &power, .flags = GUESS, .field = "pmcxsel"),
	MODEL(NULL, "armv[89]_*", 6, &arm, .flags = GUESS),
	MODEL(NULL, "cpum_cf", 0, &plain),
	MODEL(NULL, NULL, 4, &plain, .flags = GUESS),
};

static const struct pcat_model others[] = {
	MODEL(NULL, "msr", 0, &plain, .flags = PCAT_MODEL_IS_SOFTWARE),
	MODEL(NULL, "[ku]probe", 0, &plain, .flags = PCAT_MODEL_IS_SOFTWARE),
	/* These read values that are always there. */
	MODEL(NULL, "power", 0, &plain),
	MODEL(NULL, "power_core", 0, &plain),
	MODEL(NULL, "cstate_*", 0, &plain),
	MODEL(NULL, "i915*", 0, &plain),
	MODEL(NULL, "hv_*", 0, &plain),
	MODEL(NULL, "uncore_*_free_running*", 0, &plain),
	/* These trace or sample one event at a time. */
	MODEL(NULL, "intel_pt", 1, &plain),
	MODEL(NULL, "intel_bts", 1, &plain),
	MODEL(NULL, "ibs_*", 1, &plain),
	MODEL(NULL, "arm_spe*", 1, &plain),
	MODEL(NULL, "cs_etm", 1, &plain),
	MODEL(INTEL("55"), "uncore_cha_*", 4, &intel_cha, .flags = GUESS),
	MODEL(NULL, "uncore_arb*", 2, &intel_box, .flags = GUESS),
	MODEL(NULL, "uncore_irp*", 2, &intel_box, .flags = GUESS),
	MODEL(NULL, "uncore_ubox*", 2, &intel_box, .flags = GUESS),
	MODEL(NULL, "uncore_*", 4, &intel_box, .flags = GUESS),
	MODEL("AuthenticAMD-(23|25|26)-.*", "amd_l3", 6, &plain),
	MODEL(NULL, "arm_dsu*", 6, &arm, .flags = GUESS),
	MODEL(NULL, "hisi_sccl*", 8, &plain, .flags = GUESS),
	MODEL(NULL, NULL, 4, &plain, .flags = GUESS),
};

static const struct pcat_model software =
	MODEL(NULL, NULL, 0, &plain, .flags = PCAT_MODEL_IS_SOFTWARE);
/* One dump has all of a GPU's counters. */
static const struct pcat_model gpu = MODEL(NULL, NULL, 0, &plain);
/* clang-format on */

/* Returns 1, 0 or -ENOMEM. */
static int matches(const struct pcat_model *model, const char *cpu_id,
		   const struct pcat_pmu *pmu)
{
	if (model->pmu && fnmatch(model->pmu, pmu->name, 0))
		return 0;
	if (model->field && !pcat_layout_find_field(pmu->layout, model->field))
		return 0;
	if (!model->cpu)
		return 1;
	return cpu_id ? pcat_cpu_id_matches(model->cpu, cpu_id) : 0;
}

int pcat_find_model(const struct pcat_machine *machine, const struct pcat_pmu *pmu,
		    const struct pcat_model **model)
{
	const struct pcat_model *row = pmu->kind == PCAT_PMU_CORE ? cores : others;
	int result;

	if (pmu->kind == PCAT_PMU_SOFTWARE)
		row = &software;
	else if (pmu->kind == PCAT_PMU_GPU)
		row = &gpu;
	while (!(result = matches(row, machine->facts->cpu_id, pmu)))
		row++;
	*model = row;
	return result < 0 ? result : 0;
}
