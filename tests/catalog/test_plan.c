/* Planning groups, on made-up machines and tables. */
#include <errno.h>

#include "tests/support/tables.h"

#define ROOT "machine"
#define FIVE_FREE "r1c4,r2c4,r3c4,r4c4,r5c4"
#define EIGHT_FREE FIVE_FREE ",r6c4,r7c4,r8c4"

static void set_watchdog(int state)
{
	write_tree(ROOT, text_of("proc/sys/kernel/nmi_watchdog: %d\n", state));
}

/* Eight general counters, of which the loads may use four. */
static void write_intel(void)
{
	write_x86_machine(ROOT, "GenuineIntel", 6, 0x8f, 8);
	write_tree(ROOT, "PMU/software/type: 1\n"
			 "PMU/msr/type: 9\n"
			 "PMU/msr/format/event: config:0-63\n"
			 "PMU/cpu/events/slots: event=0x00,umask=0x4\n"
			 "PMU/cpu/events/topdown-retiring: event=0x00,umask=0x80\n"
			 "PMU/cpu/events/topdown-bad-spec: event=0x00,umask=0x81\n");
	add_uncore_pmu(ROOT, "uncore_cha_0", 20);
	add_uncore_pmu(ROOT, "uncore_cha_1", 21);
	add_uncore_pmu(ROOT, "power", 22);
	set_watchdog(1);
}

static void import_table(void)
{
	write_file("arch/x86/mapfile.csv", "Family-model,Version,Filename,EventType\n"
					   "GenuineIntel-6-(8F|F0),v1,made,core\n");
	write_quoted(
		"arch/x86/made/events.json",
		"[{'EventName': 'picky', 'EventCode': '0xe1', 'Counter': '2'},"
		" {'EventName': 'easy', 'EventCode': '0xe2', 'Counter': '0,1,2'},"
		" {'EventName': 'queue', 'Unit': 'CHA', 'EventCode': '0x36', 'Counter': '0'}]");
	write_quoted("arch/x86/made/counter.json",
		     "[{'Unit': 'core', 'CountersNumFixed': 3, 'CountersNumGeneric': 3},"
		     " {'Unit': 'CHA', 'CountersNumFixed': 0, 'CountersNumGeneric': 2}]");
	import_ok("arch");
}

static struct pmucat *open_machine(void)
{
	struct pmucat_options options = { .size = sizeof(options),
					  .root = ROOT,
					  .catalog = TEST_CATALOG };
	struct pmucat *cat;

	assert_int_equal(pmucat_open(&options, &cat), 0);
	return cat;
}

/* "PMU@CPUS{leader member} ...", or "CODE: message". */
static const char *plan_of(const char *spec)
{
	const char *specs[] = { spec, NULL };
	struct pmucat *cat = open_machine();
	struct pmucat_plan *plan = NULL;
	const char *text = "";

	if (pmucat_plan_groups(cat, specs, NULL, &plan))
		text = text_of(" %s: %s", pmucat_get_error_code(cat),
			       pmucat_get_error(cat));
	/* A plan outlives its handle. */
	pmucat_close(cat);
	for (size_t i = 0; plan && i < pmucat_plan_get_count(plan); i++) {
		const struct pmucat_group *group = pmucat_plan_get(plan, i);

		text = text_of("%s %s@%s", text, pmucat_group_get_pmu(group),
			       pmucat_group_get_cpus(group));
		for (size_t at = 0; at < pmucat_group_get_count(group); at++)
			text = text_of(
				"%s%c%s", text, at ? ' ' : '{',
				pmucat_config_get_spec(pmucat_group_get(group, at)));
		text = text_of("%s}", text);
	}
	pmucat_plan_free(plan);
	return text + 1;
}

static int count_groups(const char *spec)
{
	const char *text = plan_of(spec);
	int count = 0;

	for (; *text; text++)
		count += *text == '@';
	return count;
}

static struct outcome run_plan(const char *arguments)
{
	return run_pmucat(text_of("--sysroot " ROOT " plan %s", arguments));
}

static void loads_are_confined_without_a_table(void **state)
{
	(void)state;
	write_intel();
	assert_string_equal(plan_of("r1d1,r2d1,r4d1,r8d1,r10d1,r20d1"),
			    "cpu@0-1{r1d1 r2d1 r4d1 r8d1} cpu@0-1{r10d1 r20d1}");
	assert_int_equal(count_groups("r1c4,r2c4,r3c4,r4c4,r1d1,r2d1,r4d1,r8d1"), 1);
	assert_int_equal(count_groups(EIGHT_FREE ",r9c4"), 2);
}

static void fixed_counters_come_on_top(void **state)
{
	(void)state;
	write_intel();
	set_watchdog(0);
	assert_int_equal(count_groups(EIGHT_FREE ",cycles,instructions,ref-cycles,slots"),
			 1);
	assert_int_equal(count_groups(EIGHT_FREE ",cpu/event=0x3c,cmask=1/"), 2);
	assert_int_equal(count_groups("r300:u,r300:k"), 2);
	assert_int_equal(count_groups("cycles:u,cycles:k"), 1);
}

static void the_watchdog_holds_a_counter(void **state)
{
	(void)state;
	write_intel();
	assert_int_equal(count_groups(EIGHT_FREE), 1);
	assert_int_equal(count_groups(EIGHT_FREE ",cycles"), 2);
	assert_contains(plan_of("{" EIGHT_FREE ",cycles}"), "kernel.nmi_watchdog=0");
	write_x86_machine(ROOT, "AuthenticAMD", 25, 0x11, 1);
	assert_int_equal(count_groups(FIVE_FREE ",r6c4"), 2);
	set_watchdog(0);
	assert_int_equal(count_groups(FIVE_FREE ",r6c4"), 1);
}

static void an_unknown_watchdog_is_assumed_but_refuses_nothing(void **state)
{
	struct outcome outcome;

	(void)state;
	write_x86_machine(ROOT, "AuthenticAMD", 25, 0x11, 1);
	assert_int_equal(count_groups(FIVE_FREE ",r6c4"), 2);
	outcome = run_plan("'{" FIVE_FREE ",r6c4}'");
	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.err, "assumed that the NMI watchdog holds");
	assert_contains(outcome.err, "may never count");
}

static void a_merged_event_takes_two_counters(void **state)
{
	(void)state;
	write_x86_machine(ROOT, "AuthenticAMD", 25, 0x11, 1);
	set_watchdog(0);
	assert_int_equal(count_groups("r103,r203,r403"), 1);
	assert_int_equal(count_groups("r103,r203,r403,r1c4"), 2);
}

#define OFFCORE(value) "cpu/event=0x2a,umask=1,offcore_rsp=" #value "/"

static void equal_values_share_a_register(void **state)
{
	(void)state;
	write_intel();
	assert_int_equal(count_groups(OFFCORE(1) "," OFFCORE(2) "," OFFCORE(3)), 2);
	assert_int_equal(count_groups(OFFCORE(1) "u," OFFCORE(2) "," OFFCORE(1) "k"), 1);
	assert_int_equal(count_groups("LLC-loads,LLC-stores," OFFCORE(1)), 2);
	assert_int_equal(count_groups("cpu/r1cd,ldlat=4/,cpu/r1cd,ldlat=8/"), 2);
	assert_int_equal(count_groups("cpu/r1c6,frontend=1/,cpu/r1c6,frontend=2/"), 2);
	assert_contains(plan_of("{" OFFCORE(1) "," OFFCORE(2) "," OFFCORE(3) "}"),
			"more than the 2 response registers");
}

static void slots_leads_top_down_events(void **state)
{
	(void)state;
	write_intel();
	assert_string_equal(plan_of("cycles,topdown-retiring"),
			    "cpu@0-1{slots cycles topdown-retiring}");
	assert_string_equal(plan_of("topdown-retiring,cpu/slots/,topdown-bad-spec"),
			    "cpu@0-1{cpu/slots/ topdown-retiring topdown-bad-spec}");
	assert_string_equal(plan_of("{cs,topdown-retiring}"),
			    "cpu@0-1{slots cs topdown-retiring}");
	assert_int_equal(count_groups("topdown-retiring:u,topdown-bad-spec:k"), 2);
	assert_int_equal(count_groups("topdown-retiring,topdown-retiring"), 2);
	assert_contains(plan_of("{slots,topdown-retiring:u}"), "the same modifiers");
}

static void an_added_leader_counts_in_the_same_modes(void **state)
{
	const char *json;

	(void)state;
	write_intel();
	json = run_plan("-j topdown-retiring:u | tr -d ' '").out;
	assert_contains(json, "\"added_leader\":true");
	assert_contains(
		json,
		"\"type\":4,\"config\":\"0x400\",\"cpus\":\"0-1\",\"domain\":\"cpu\",\"exclude_kernel\":1");
}

static void a_table_gives_counts_and_constraints(void **state)
{
	(void)state;
	write_intel();
	write_x86_machine(ROOT, "GenuineIntel", 6, 0xf0, 0);
	import_table();
	assert_int_equal(count_groups("easy,easy,picky"), 1);
	assert_int_equal(count_groups("easy,easy,easy,easy"), 2);
	assert_int_equal(count_groups("picky,picky/cmask=1/"), 2);
	assert_int_equal(count_groups("picky,picky/event=0xe3/"), 1);
	assert_int_equal(count_groups("queue,cha/event=0x36/"), 4);
	assert_int_equal(count_groups("queue,cha/event=1/,cha/event=0xff/"), 2);
	assert_contains(run_plan("easy").out, "3 (table)");
	assert_string_equal(run_plan("easy queue").err, "");
}

static void the_drivers_rule_wins_over_a_tables(void **state)
{
	(void)state;
	write_intel();
	import_table();
	assert_int_equal(count_groups("picky,picky/cmask=1/"), 1);
}

static void groups_in_braces_stay_as_they_are(void **state)
{
	(void)state;
	write_intel();
	assert_string_equal(
		plan_of("r1c4,{cycles,instructions},{r2c4},r3c4"),
		"cpu@0-1{r1c4 r3c4} cpu@0-1{cycles instructions} cpu@0-1{r2c4}");
	assert_string_equal(
		plan_of("{cha/event=1/,cha/event=2/}"),
		"uncore_cha_0@0{cha/event=1/ cha/event=2/} uncore_cha_1@0{cha/event=1/ cha/event=2/}");
}

static void software_never_leads_hardware(void **state)
{
	(void)state;
	write_intel();
	assert_string_equal(plan_of("{cs,msr/event=0/,cycles}"),
			    "cpu@0-1{cycles cs msr/event=0/}");
	assert_string_equal(plan_of("cs,cycles,faults"),
			    "software@0-1{cs faults} cpu@0-1{cycles}");
	assert_string_equal(plan_of("{cs,power/event=2/}"),
			    "software@0-1{cs} power@0{power/event=2/}");
	assert_contains(run_plan("'{cs,power/event=2/}'").err, "cs counts apart");
}

static void an_impossible_group_is_refused_with_the_reason(void **state)
{
	struct outcome outcome;

	(void)state;
	write_intel();
	assert_contains(plan_of("{cycles,power/event=2/}"),
			"counts on power and the events before it on cpu");
	assert_contains(plan_of("{cha_0/event=1/,cha_1/event=1/}"), "impossible-group: ");
	assert_contains(plan_of("{cpu/r1c4,cpu=0/,r2c4}"), "different CPUs");
	assert_contains(plan_of("{cycles,r2c4:D}"), "only a whole group can be pinned");
	outcome = run_plan("'{r1d1,r2d1,r4d1,r8d1,r10d1,r1c4}'");
	assert_int_equal(outcome.status, 1);
	assert_string_equal(outcome.out, "");
	assert_contains(outcome.err, "needs 5 counters, but can use only counters 0-3");
}

static void pinned_events_take_counters_from_every_group(void **state)
{
	(void)state;
	write_intel();
	assert_string_equal(plan_of("r1d1:D,r2d1:D,r4d1,r8d1,r10d1"),
			    "cpu@0-1{r1d1:D r2d1:D} cpu@0-1{r4d1 r8d1} cpu@0-1{r10d1}");
	assert_contains(plan_of("r1d1:D,r2d1:D,r4d1:D,r8d1:D,r10d1:D"), "pin fewer");
	assert_contains(run_plan("r300:D r300:u").err, "will never count");
	assert_contains(run_plan("cycles:e").err, "never counts beside the NMI watchdog");
}

static void each_cpu_gets_its_own_fewest(void **state)
{
	(void)state;
	write_intel();
	assert_string_equal(plan_of("cycles,cpu/r1c4,cpu=1/"),
			    "cpu@0{cycles} cpu@1{cycles cpu/r1c4,cpu=1/}");
	assert_contains(run_plan("cycles cs cha/event=1/").out,
			"4 groups, 6 descriptors");
	assert_contains(run_plan("-C 1 cycles cs").out, "2 groups, 2 descriptors");
	assert_int_equal(run_plan("-C 7 cycles").status, 1);
	assert_int_equal(run_plan("").status, 2);
}

static void each_kind_of_core_has_its_own_groups(void **state)
{
	(void)state;
	write_hybrid_machine(ROOT);
	assert_string_equal(plan_of("{cycles,cpu_core/r1c4/}"),
			    "cpu_atom@1{cycles} cpu_core@0{cycles cpu_core/r1c4/}");
	assert_int_equal(count_groups(EIGHT_FREE), 3);
	assert_contains(plan_of("{cpu_core/r1c4/,cpu_atom/r1c4/}"), "impossible-group: ");
}

static void an_assumed_count_is_told_and_refuses_nothing(void **state)
{
	struct outcome outcome;

	(void)state;
	write_arm_machine(ROOT, "0x412fd050", "0x414fd0b1");
	assert_int_equal(count_groups("r1,r2,r3,r4,r5,r6,cycles"), 2);
	assert_int_equal(count_groups("r1,r2,r3,r4,r5,r6,r7"), 4);
	outcome = run_plan("'{r1,r2,r3,r4,r5,r6,r7}'");
	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.out, "6 (assumed)");
	assert_contains(outcome.err, "assumed that armv8_pmuv3_0 has 6 general counters");
	assert_contains(outcome.err, "may never count");
}

/* Nine events on eight counters need two groups for each value, which no bound shows. */
static void a_search_that_ends_early_says_so(void **state)
{
	struct outcome outcome;

	(void)state;
	write_intel();
	run_ok("for i in $(seq 40); do for n in $(seq 9); do echo cpu/r1c6,frontend=$((i * 256))/; done; done >specs");
	outcome = run_plan("-f specs");
	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.out, "80 groups");
	assert_contains(outcome.err, "80 groups on cpu may not be the fewest");
	assert_contains(run_plan("-j -f specs | tr -d ' '").out, "\"fewest\":false");
}

static void sizes_are_bounded(void **state)
{
	(void)state;
	write_intel();
	run_ok("yes cs | head -n 1023 >many; yes cs | head -n 8193 >too-many");
	assert_contains(run_plan("-f many").out, "2 groups, 2046 descriptors");
	assert_contains(run_plan("-f too-many").err, "more than 8192 events");
}

static void a_program_can_walk_a_plan(void **state)
{
	const char *specs[] = { "topdown-retiring", NULL };
	const char *impossible[] = { "{slots,slots}", NULL };
	const struct pmucat_group *group;
	struct pmucat_plan *plan;
	struct pmucat *cat;

	(void)state;
	write_intel();
	cat = open_machine();
	assert_int_equal(pmucat_plan_groups(cat, impossible, NULL, &plan), -EINVAL);
	assert_int_equal(pmucat_plan_groups(cat, specs, NULL, &plan), 0);
	pmucat_close(cat);
	group = pmucat_plan_get(plan, 0);
	assert_null(pmucat_plan_get(plan, 1));
	assert_null(pmucat_group_get(group, 2));
	assert_int_equal(pmucat_plan_get_descriptor_count(plan), 4);
	assert_int_equal(pmucat_group_next_cpu(group, 0), 1);
	assert_int_equal(pmucat_group_get_counter_count(group), 8);
	assert_string_equal(pmucat_group_get_counters_source(group), "built-in");
	pmucat_plan_free(plan);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(loads_are_confined_without_a_table),
		SCRATCH_TEST(fixed_counters_come_on_top),
		SCRATCH_TEST(the_watchdog_holds_a_counter),
		SCRATCH_TEST(an_unknown_watchdog_is_assumed_but_refuses_nothing),
		SCRATCH_TEST(a_merged_event_takes_two_counters),
		SCRATCH_TEST(equal_values_share_a_register),
		SCRATCH_TEST(slots_leads_top_down_events),
		SCRATCH_TEST(an_added_leader_counts_in_the_same_modes),
		SCRATCH_TEST(a_table_gives_counts_and_constraints),
		SCRATCH_TEST(the_drivers_rule_wins_over_a_tables),
		SCRATCH_TEST(groups_in_braces_stay_as_they_are),
		SCRATCH_TEST(software_never_leads_hardware),
		SCRATCH_TEST(an_impossible_group_is_refused_with_the_reason),
		SCRATCH_TEST(pinned_events_take_counters_from_every_group),
		SCRATCH_TEST(each_cpu_gets_its_own_fewest),
		SCRATCH_TEST(each_kind_of_core_has_its_own_groups),
		SCRATCH_TEST(an_assumed_count_is_told_and_refuses_nothing),
		SCRATCH_TEST(a_search_that_ends_early_says_so),
		SCRATCH_TEST(sizes_are_bounded),
		SCRATCH_TEST(a_program_can_walk_a_plan),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
