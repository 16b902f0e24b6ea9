/*
 * The drivers' verdicts on events and groups. Expected values are from Linux 7.3:
 * arch/x86/events/ and drivers/perf/.
 */
#include <string.h>

#include "catalog/hardware/design.h"
#include "tests/support/tables.h"

#define SIX_ARM_EVENTS "r1 r2 r3 r4 r5 r8"
#define VERA_PCIE "nvidia_pcie_pmu_0_rc_0"
#define FILTERED VERA_PCIE "/rd_bytes,src_bdf=0x180,src_bdf_en=1/"

static int count_of(const char *text, const char *part)
{
	int count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

/* machine is a stock name, or the name of a file that ends in .yaml. */
static struct outcome ask(const char *machine, const char *arguments)
{
	return run_pmucat(text_of("%s %s %s",
				  strstr(machine, ".yaml") ? "--sysroot" : "-m", machine,
				  arguments));
}

static int groups_of(const char *machine, const char *specs)
{
	struct outcome outcome = ask(machine, text_of("-j plan %s", specs));

	assert_int_equal(outcome.status, 0);
	return count_of(outcome.out, "\"fewest\"");
}

static struct outcome check(const char *machine, const char *spec)
{
	write_file("events", text_of("%s\n", spec));
	return ask(machine, "check -f events");
}

static void assert_fails_check(const char *machine, const char *spec, const char *reason)
{
	struct outcome outcome = check(machine, spec);

	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.out, reason);
}

static bool is_listed(const char *machine, const char *spec)
{
	return strstr(ask(machine, "-j list").out, text_of("\"spec\": \"%s\"", spec));
}

/* An x86 CPU with the one core PMU of that name, which has no events/ and no watchdog. */
static const char *x86(const char *cpu_id, const char *pmu)
{
	write_file(
		"x86.yaml",
		text_of("cpu_id: %s\nnmi_watchdog: 0\ncpus: {online: 0-1, cores: [0-1]}\n"
			"pmus:\n- {name: %s, cpus: host, format: {event: 'config:0-7'}}\n",
			cpu_id, pmu));
	return "x86.yaml";
}

static const char *apple(void)
{
	write_file(
		"apple.yaml",
		"cpus: {online: 0-3, midr: 0x611f0231}\npmus:\n"
		"- {name: apple_firestorm_pmu, cpus: host, format: {event: 'config:0-7'}}\n");
	return "apple.yaml";
}

static void every_cpu_has_the_rules_of_its_cores(void **state)
{
	(void)state;
	for (size_t i = 0; i < pcat_cpu_model_count; i++) {
		const struct pcat_cpu_model *cpu = &pcat_cpu_models[i];
		const struct pcat_design *designs = cpu->vendor == PCAT_VENDOR_INTEL
							    ? pcat_intel_cores
							    : pcat_amd_cores;

		if (cpu->vendor > PCAT_VENDOR_HYGON)
			continue;
		assert_non_null(designs[cpu->cores[0].microarch].cache_codes);
		for (size_t core = 1; core < PCAT_MOST_CORE_MODELS; core++) {
			if (cpu->cores[core].pmu)
				assert_non_null(
					designs[cpu->cores[core].microarch].cache_codes);
		}
	}
}

static void a_refused_generic_event_is_unavailable_but_encodes(void **state)
{
	static const char *const names[] = { "LLC-load-misses", "bus-cycles",
					     "stalled-cycles-backend", "l3_load" };

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(names); i++) {
		struct outcome encoded = ask("zen5-1s", text_of("encode %s", names[i]));

		assert_int_equal(encoded.status, 0);
		assert_contains(encoded.err, "the kernel will refuse");
		assert_false(is_listed("zen5-1s", names[i]));
		assert_fails_check("zen5-1s", names[i], "no such generic event");
	}
	assert_contains(ask("zen5-1s", "-j list --all LLC-loads").out,
			"no such generic event");
	assert_null(
		strstr(ask("zen5-1s", "search last-level cache loads").out, "LLC-loads"));
	assert_true(is_listed("zen5-1s", "L1-dcache-loads"));
	assert_int_equal(check("zen5-1s", "L1-dcache-loads").status, 0);
	assert_int_equal(groups_of("zen5-1s", "cycles LLC-loads instructions"), 2);
}

static void each_kind_of_core_has_its_own_generic_events(void **state)
{
	(void)state;
	assert_true(is_listed("adl-hybrid", "cpu_core/L1-dcache-load-misses/"));
	assert_false(is_listed("adl-hybrid", "cpu_atom/L1-dcache-load-misses/"));
	assert_fails_check("adl-hybrid", "L1-dcache-load-misses", "on cpu_atom");
	assert_int_equal(check("adl-hybrid", "cpu_core/L1-dcache-load-misses/").status,
			 0);
}

static void the_sql_view_has_the_generic_events_that_list_has(void **state)
{
	const char *query = "SELECT group_concat(pmu) FROM events WHERE name = '%s'";

	(void)state;
	assert_int_equal(ask("adl-hybrid", "scan --name copy").status, 0);
	assert_string_equal(ask_catalog(text_of(query, "L1-dcache-load-misses")),
			    "cpu_core");
	assert_string_equal(ask_catalog(text_of(query, "L1-icache-loads")), "cpu_atom");
	assert_string_equal(
		ask_catalog("SELECT count(*) FROM events WHERE name = 'node-loads'"),
		"0");
}

static void an_alias_passes_over_a_refused_generic_event(void **state)
{
	const char *json;

	(void)state;
	write_file("a.yaml", "aliases:\n  misses: [LLC-load-misses, cache-misses]\n"
			     "  dead: [nothing, LLC-loads, node-loads]\n");
	assert_contains(ask("zen5-1s", "--aliases a.yaml -j encode misses").out,
			"\"event\": \"cache-misses\"");
	assert_contains(ask("spr-2s", "--aliases a.yaml -j encode misses").out,
			"\"type\": 3");
	json = ask("zen5-1s", "--aliases a.yaml -j encode dead").out;
	assert_contains(json, "\"config\": \"0x2\"");
	assert_contains(json, "the kernel will refuse");
}

static void arm_generic_events_follow_sysfs_and_the_cores_driver(void **state)
{
	(void)state;
	assert_true(is_listed("grace-2s", "LLC-loads"));
	assert_false(is_listed("grace-2s", "L1-dcache-stores"));
	assert_false(is_listed("grace-2s", "ref-cycles"));
	/*
	 * The Cortex-A53 has no stall events, and its driver has node events of its own.
	 */
	assert_false(is_listed("imx8mp", "stalled-cycles-backend"));
	assert_true(is_listed("imx8mp", "node-loads"));
	assert_true(is_listed("imx8mp", "branches"));
}

static void a_kernel_that_does_not_know_the_cpu_has_no_cache_events(void **state)
{
	(void)state;
	write_file("old.yaml", "extends: spr-2s\npmus:\n"
			       "- {name: cpu, caps: {pmu_name: generic_arch_v5+}}\n");
	assert_fails_check("old.yaml", "LLC-loads", "no such generic event");
	assert_int_equal(check("old.yaml", "cache-misses").status, 0);
	assert_contains(ask("old.yaml", "plan r1c4").out, "(assumed)");
}

static void generic_events_of_an_unknown_cpu_are_unverified(void **state)
{
	const char *machine = x86("GenuineIntel-6-F0-0", "cpu");
	struct outcome outcome = check(machine, "LLC-loads");

	(void)state;
	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.out, "warn");
	assert_contains(outcome.err, "LLC-loads is unverified");
	assert_contains(ask(machine, "-j list LLC-loads").out, "unverified on this CPU");
	assert_string_equal(check(machine, "cycles").err, "");
}

/* Each case is the most copies of an event that fit in one group. */
static void x86_events_have_their_drivers_counters(void **state)
{
	static const struct {
		const char *cpu_id, *pmu, *spec;
		int copies;
	} cases[] = {
		{ "GenuineIntel-6-55-4", "cpu", "r2000000c0", 1 },
		{ "GenuineIntel-6-55-4", "cpu", "ra8001c0", 1 },
		{ "GenuineIntel-6-55-4", "cpu", "cycles:ppp", 1 },
		{ "GenuineIntel-6-6A-6", "cpu", "r1c0", 9 },
		{ "GenuineIntel-6-6A-6", "cpu", "r4a3", 8 },
		{ "GenuineIntel-6-9D-0", "cpu", "r5a3", 4 },
		{ "GenuineIntel-6-8F-8", "cpu", "r5a3", 4 },
		{ "GenuineIntel-6-8F-8", "cpu", "r6a3", 4 },
		{ "GenuineIntel-6-8F-8", "cpu", "rca3", 4 },
		{ "GenuineIntel-6-8F-8", "cpu", "r1cd", 7 },
		{ "GenuineIntel-6-8F-8", "cpu", "instructions:pp", 7 },
		{ "GenuineIntel-6-8F-8", "cpu", "rc4:ppp", 1 },
		{ "GenuineIntel-6-8F-8", "cpu", "branches", 8 },
		{ "GenuineIntel-6-97-2", "cpu_atom", "r5d0", 6 },
		{ "GenuineIntel-6-97-2", "cpu_atom", "r5d0:p", 2 },
		{ "GenuineIntel-6-AA-4", "cpu_atom", "rc4:ppp", 2 },
		{ "GenuineIntel-6-BD-1", "cpu_core", "r1cd", 8 },
		{ "GenuineIntel-6-BD-1", "cpu_core", "rc4", 10 },
		{ "GenuineIntel-6-BD-1", "cpu_core", "r1b1", 1 },
		{ "GenuineIntel-6-BD-1", "cpu_atom", "r73", 9 },
		{ "GenuineIntel-6-C5-2", "cpu_lowpower", "r73", 8 },
		{ "GenuineIntel-6-CC-2", "cpu_atom", "r5d0:p", 8 },
		{ "GenuineIntel-19-1-0", "cpu", "r1cd", 6 },
		{ "GenuineIntel-18-1-0", "cpu_atom", "r21d3", 1 },
		{ "AuthenticAMD-26-50-0", "cpu", "r103", 3 },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		const char *machine = x86(cases[i].cpu_id, cases[i].pmu);
		const char *specs = "";

		for (int copy = 0; copy < cases[i].copies; copy++)
			specs = text_of("%s %s", specs, cases[i].spec);
		if (groups_of(machine, specs) != 1 ||
		    groups_of(machine, text_of("%s %s", specs, cases[i].spec)) != 2)
			fail_msg("%s on %s", cases[i].spec, cases[i].cpu_id);
	}
}

static void generic_and_own_offcore_events_share_a_register(void **state)
{
	(void)state;
	assert_int_equal(
		groups_of("spr-2s", "LLC-loads LLC-stores cpu/r12a,config1=0x10001/"), 1);
	assert_int_equal(
		groups_of("spr-2s", "LLC-loads LLC-stores cpu/r12a,config1=0x10002/"), 2);
	/* The first two take a register each, though their values are equal. */
	assert_int_equal(
		groups_of("skx-2s",
			  "cpu/r1b7,config1=1/ cpu/r1bb,config1=1/ cpu/r1b7,config1=2/"),
		2);
}

static void the_driver_refuses_some_events_outright(void **state)
{
	(void)state;
	assert_fails_check("skx-2s", "cpu/r1c0,in_tx_cp=1/", "needs counter 2");
	assert_fails_check("skx-2s", "cpu/r1c4,cmask=2/p", "cannot have cmask");
	assert_fails_check("skx-2s", "cpu/r1b7,config1=0x4000/", "register lacks");
	assert_fails_check("spr-2s", "r1cd:ppp", "try :pp");
	assert_fails_check("spr-2s", "cpu/slots,cmask=1/", "slots cannot have");
	assert_fails_check("vera-2s", VERA_PCIE "/rd_bytes,src_rp_mask=1,src_bdf_en=1/",
			   "exclude each other");
	write_file("guest.yaml",
		   "extends: spr-2s\npmus: [{name: cpu, caps: {max_precise: 0}}]\n");
	assert_fails_check("guest.yaml", "cycles:p", "max_precise");
}

static void assert_passes_check(const char *machine, const char *spec)
{
	if (check(machine, spec).status)
		fail_msg("%s on %s", spec, machine);
}

static void assert_cannot_sample(const char *machine, const char *spec)
{
	struct outcome outcome = check(machine, spec);

	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.err, "cannot sample");
}

/* Their drivers set PERF_PMU_CAP_NO_EXCLUDE, and refuse a sample_period. */
static void a_pmu_that_only_counts_takes_no_mode_and_no_period(void **state)
{
	static const char *const cases[][2] = {
		{ "spr-2s", "imc/cas_count_read" },
		{ "spr-2s", "msr/tsc" },
		{ "spr-2s", "power/energy-pkg" },
		{ "spr-2s", "cstate_core/event=2" },
		{ "zen4-2s", "amd_l3/event=4" },
		{ "zen4-2s", "amd_iommu/csource=1" },
		{ "vera-2s", VERA_PCIE "/rd_bytes" },
		{ "kunpeng920", "hisi_sccl_ddrc/flux_rd" },
		{ "neoverse-v1-cmn", "arm_cmn/dtc_cycles" },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		const char *machine = cases[i][0];
		const char *start = cases[i][1];

		assert_fails_check(machine, text_of("%s/u", start), "in all modes");
		assert_cannot_sample(machine, text_of("%s,period=9/", start));
		assert_passes_check(machine, text_of("%s/ukhGH", start));
	}
	assert_fails_check("spr-2s", "{cycles,msr/tsc/}:H", "in all modes");
	assert_fails_check("spr-2s", "msr/tsc/I", "in all modes");
	assert_passes_check("grace-2s", "arm_spe/period=4096/u");
	assert_passes_check("spr-2s", "{task-clock,duration_time}:u");
}

/* forward_event_to_ibs() */
static void amd_has_few_precise_events(void **state)
{
	(void)state;
	assert_passes_check("zen4-2s", "cycles:pp,r76:p,rc1:pp,instructions:P");
	assert_fails_check("zen4-2s", "cycles:ppp", "the most precise");
	assert_fails_check("zen5-1s", "instructions:p", "can be precise");
	assert_fails_check("zen5-1s", "cpu/event=0x76,cmask=1/p", "can be precise");
}

/* armv8pmu_set_event_filter() */
static void arm_refuses_exclude_idle_and_too_high_a_threshold(void **state)
{
	(void)state;
	assert_fails_check("grace-2s", "cycles:I", "idle");
	assert_passes_check("spr-2s", "cycles:I");
	assert_fails_check("grace-2s", "stall_slot/threshold=1/", "threshold_max");
	assert_fails_check("vera-2s", "stall_slot/threshold=256/", "threshold_max");
	assert_passes_check("vera-2s", "stall_slot/threshold=255/");
}

/* intel_pmu_hw_config() */
static void top_down_events_cannot_sample(void **state)
{
	(void)state;
	assert_cannot_sample("spr-2s", "topdown-retiring/period=9/");
	assert_null(strstr(check("spr-2s", "slots/period=9/").err, "cannot sample"));
}

/* arch_build_bp_info() and hw_breakpoint_arch_parse() */
static void x86_refuses_some_breakpoints(void **state)
{
	(void)state;
	assert_fails_check("spr-2s", "mem:0x1000:r", "reads alone");
	assert_fails_check("spr-2s", "mem:0x1000/4:x", "the length 8");
	assert_fails_check("spr-2s", "mem:0x1000/3:w", "power of two");
	assert_fails_check("spr-2s", "mem:0x1002/4:w", "multiple of its length");
	assert_fails_check("spr-2s", "mem:0x1000/16:w", "at most 8");
	assert_passes_check("spr-2s", "mem:0x1001:x,mem:0x1002/2:w,mem:0x1000:rw:u");
	assert_passes_check("zen4-2s", "mem:0x1000/16:w");
	assert_passes_check("grace-2s", "mem:0x1000:r");
}

static void amd_df_has_16_counters_from_zen_4_on(void **state)
{
	(void)state;
	assert_contains(ask("zen4-2s", "plan amd_df/event=1/").out, "16 (built-in)");
	assert_contains(ask("zen5-1s", "plan amd_df/event=1/").out, "16 (built-in)");
}

static void some_arm_cores_keep_cycles_off_the_cycle_counter(void **state)
{
	(void)state;
	assert_int_equal(groups_of("grace-2s", "cycles " SIX_ARM_EVENTS), 1);
	write_file("threshold.yaml",
		   "extends: grace-2s\n"
		   "pmus: [{name: armv8_pmuv3_0, caps: {threshold_max: 255}}]\n");
	assert_int_equal(
		groups_of("threshold.yaml",
			  "armv8_pmuv3_0/event=0x11,threshold=2/ " SIX_ARM_EVENTS),
		2);
	assert_int_equal(groups_of("vera-2s", "cycles " SIX_ARM_EVENTS), 2);
	write_file("smt.yaml", "cpus: {online: 0-1, cores: [0-1], midr: 0x410fd4a0}\n"
			       "pmus: [{name: armv8_pmuv3_0, cpus: host}]\n");
	assert_int_equal(groups_of("smt.yaml", "cycles " SIX_ARM_EVENTS), 2);
	write_file("olympus.yaml", "cpus: {online: 0-1, midr: 0x4e0f0100}\n"
				   "pmus: [{name: armv8_pmuv3_0, cpus: host}]\n");
	assert_int_equal(groups_of("olympus.yaml", "cycles " SIX_ARM_EVENTS), 2);
}

static void apple_confines_events_and_assigns_them_in_order(void **state)
{
	const char *machine = apple();

	(void)state;
	assert_int_equal(groups_of(machine, "r8d r8e r8f"), 1);
	assert_int_equal(groups_of(machine, "r8d r8e r8f rcb"), 2);
	assert_contains(ask(machine, "-j plan r4 r5 r7 r8 r8d r8e r8f").out,
			"[\"r8d\", \"r8e\", \"r8f\", \"r4\", \"r5\", \"r7\", \"r8\"]");
	assert_fails_check(machine, "{r4,r5,r7,r8,r8d,r8e,r8f}", "must come first");
	assert_int_equal(
		check(machine, "{r8d,r8e,r8f,r4,r5,r7,r8,cycles,instructions}").status,
		0);
	assert_fails_check(machine, "cache-misses", "no such generic event");
}

static void vera_events_with_and_without_a_device_filter_stay_apart(void **state)
{
	(void)state;
	assert_int_equal(groups_of("vera-2s", FILTERED " " VERA_PCIE "/rd_bytes/"), 2);
	assert_int_equal(groups_of("vera-2s", FILTERED " " FILTERED), 1);
	assert_fails_check("vera-2s", "{" FILTERED "," VERA_PCIE "/wr_bytes/}",
			   "src_bdf");
	/* Cycles may join, but the filter must be the leader's. */
	assert_contains(ask("vera-2s", "-j plan " VERA_PCIE "/cycles/ " FILTERED).out,
			"[\"" FILTERED "\", \"" VERA_PCIE "/cycles/\"]");
}

static void other_pmus_have_a_filter_once_too(void **state)
{
	const char *hisilicon =
		"plan hisi_sccl1_l3c0/config=1,config1=0x100/ hisi_sccl1_l3c0/config=2/";

	(void)state;
	assert_int_equal(
		groups_of(
			"imx8mp",
			"imx8_ddr0/event=0x41,axi_id=1/ imx8_ddr0/event=0x42,axi_id=2/"),
		2);
	assert_int_equal(
		groups_of("imx8mp",
			  "imx8_ddr0/event=0x41,axi_id=1/ imx8_ddr0/event=0x35/"),
		1);
	assert_int_equal(
		groups_of(
			"skx-2s",
			"uncore_cha_0/event=0x35,filter_loc=1/ uncore_cha_0/event=0x35/"),
		2);
	write_file("hisi.yaml",
		   "pmus: [{name: hisi_sccl1_l3c0, cpumask: 0}]\ncpus: {online: 0}\n");
	assert_contains(ask("hisi.yaml", hisilicon).err, "count them in separate runs");
}

static void a_machine_file_can_state_the_counters(void **state)
{
	struct outcome outcome;

	(void)state;
	write_file("wide.yaml",
		   "extends: grace-2s\npmus: [{name: armv8_pmuv3_0, counters: 7}]\n");
	outcome = ask("wide.yaml", "plan r9 " SIX_ARM_EVENTS);
	assert_contains(outcome.out, "7 (machine)");
	assert_contains(outcome.out, "1 group,");
	assert_null(strstr(outcome.err, "assumed"));
	assert_fails_check("wide.yaml", "{r1,r2,r3,r4,r5,r6,r7,r8}", "needs 8 counters");

	assert_int_equal(ask("wide.yaml", "scan --name wide").status, 0);
	assert_contains(ask("wide", "plan r1").out, "7 (machine)");
	assert_contains(ask("wide", "snapshot").out, "counters: 7");

	write_file("none.yaml",
		   "extends: grace-2s\npmus: [{name: armv8_pmuv3_0, counters: 0}]\n");
	assert_contains(ask("none.yaml", "plan r1").err, "a number from 1 to 48");
}

static void check_fails_a_group_that_cannot_work(void **state)
{
	struct outcome doubtful = check("grace-2s", "{r1,r2,r3,r4,r5,r6,r7}");

	(void)state;
	assert_int_equal(doubtful.status, 0);
	assert_contains(doubtful.err, "may never count");
	assert_fails_check("spr-2s", "{cycles,imc/cas_count_read/}", "one hardware PMU");
	assert_fails_check("spr-2s", "{r1d1,r2d1,r4d1,r8d1,r10d1}", "counters 0-3");
	assert_fails_check("spr-2s", "{r5a3,r6a3,rca3,r1d1,r2d1}", "counters 0-3");
	assert_int_equal(check("spr-2s", "{cycles,instructions}").status, 0);
}

static void a_weak_group_is_split_instead(void **state)
{
	(void)state;
	assert_int_equal(groups_of("spr-2s", "'{r1d1,r2d1,r4d1,r8d1,r10d1}:W'"), 2);
	assert_contains(check("spr-2s", "{r1d1,r2d1,r4d1,r8d1,r10d1}:W").err, "is split");
}

/* No kernel has that software event, so this holds wherever the host has the PMU. */
static void check_can_ask_the_hosts_kernel(void **state)
{
	struct outcome outcome;

	(void)state;
	write_file("events", "software/config=0x7777/\n");
	if (run_pmucat("check -f events host").status)
		skip();
	outcome = run_pmucat("check --probe -f events spr-2s");
	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.out, "does not open on this host");
	outcome = run_pmucat("-j check --probe -f events spr-2s");
	assert_contains(outcome.out, "\"machine\": \"spr-2s\", \"ok\": true");
	assert_contains(outcome.out, "\"machine\": \"host\", \"ok\": false");
	assert_int_equal(ask("spr-2s", "check --probe -f events").status, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(every_cpu_has_the_rules_of_its_cores),
		SCRATCH_TEST(a_refused_generic_event_is_unavailable_but_encodes),
		SCRATCH_TEST(each_kind_of_core_has_its_own_generic_events),
		SCRATCH_TEST(the_sql_view_has_the_generic_events_that_list_has),
		SCRATCH_TEST(an_alias_passes_over_a_refused_generic_event),
		SCRATCH_TEST(arm_generic_events_follow_sysfs_and_the_cores_driver),
		SCRATCH_TEST(a_kernel_that_does_not_know_the_cpu_has_no_cache_events),
		SCRATCH_TEST(generic_events_of_an_unknown_cpu_are_unverified),
		SCRATCH_TEST(x86_events_have_their_drivers_counters),
		SCRATCH_TEST(generic_and_own_offcore_events_share_a_register),
		SCRATCH_TEST(the_driver_refuses_some_events_outright),
		SCRATCH_TEST(a_pmu_that_only_counts_takes_no_mode_and_no_period),
		SCRATCH_TEST(amd_has_few_precise_events),
		SCRATCH_TEST(arm_refuses_exclude_idle_and_too_high_a_threshold),
		SCRATCH_TEST(top_down_events_cannot_sample),
		SCRATCH_TEST(x86_refuses_some_breakpoints),
		SCRATCH_TEST(amd_df_has_16_counters_from_zen_4_on),
		SCRATCH_TEST(some_arm_cores_keep_cycles_off_the_cycle_counter),
		SCRATCH_TEST(apple_confines_events_and_assigns_them_in_order),
		SCRATCH_TEST(vera_events_with_and_without_a_device_filter_stay_apart),
		SCRATCH_TEST(other_pmus_have_a_filter_once_too),
		SCRATCH_TEST(a_machine_file_can_state_the_counters),
		SCRATCH_TEST(check_fails_a_group_that_cannot_work),
		SCRATCH_TEST(a_weak_group_is_split_instead),
		SCRATCH_TEST(check_can_ask_the_hosts_kernel),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
