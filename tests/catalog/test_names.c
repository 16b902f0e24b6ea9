/* The order in which a name is looked up. */
#include "tests/support/answers.h"

static void sysfs_comes_before_the_generic_names(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "INSTRUCTIONS", "cpu 4 0xc0 @0-7");
	assert_opens(cat, "branches", "cpu 0 0x4 @0-7");
}

static void a_core_pmu_comes_before_the_others(void **state)
{
	struct pmucat *cat = open_server("PMU/uncore_imc_0/events/cycles: event=0xff");

	(void)state;
	assert_opens(cat, "cycles", "cpu 0 0x0 @0-7");
	assert_opens(cat, "imc/cycles/", "uncore_imc_0 20 0xff @0,4");
}

static void generic_names_need_a_core_pmu(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_topology("tree", (struct topology){ .cpus = 2, .socket = 2 });
	cat = open_tree("PMU/software/type: 1");
	assert_refused(cat, "cycles", "unavailable", "no core PMU");
	assert_refused(cat, "LLC-loads", "unavailable", "no core PMU");
	assert_refused(cat, "r1a8", "unavailable", "no core PMU");
	assert_refused(cat, "mem:0x10", "unavailable", "breakpoint PMU");
	assert_opens(cat, "faults", "software 1 0x2 @0-1");
}

static void a_box_that_stands_in_for_a_missing_core_gets_a_warning(void **state)
{
	struct pmucat *cat = open_tree(
		"PMU/dsu/type: 9\nPMU/dsu/cpumask: 0\nPMU/dsu/events/cycles: config=0x11");

	(void)state;
	assert_contains(spec_warnings(cat, "cycles", NULL, NULL), "another PMU's event");
}

static void each_core_pmu_gets_its_own_generic_and_raw_open(void **state)
{
	struct pmucat *cat = open_hybrid("");

	(void)state;
	assert_opens(cat, "branch-misses",
		     "cpu_atom 0 0xa00000005 @4-7; cpu_core 0 0x400000005 @0-3");
	assert_opens(cat, "cpu_atom/LLC-loads/", "cpu_atom 3 0xa00000002 @4-7");
	assert_opens(cat, "r1a8", "cpu_atom 10 0x1a8 @4-7; cpu_core 4 0x1a8 @0-3");
}

static void a_cache_event_is_built_from_its_words(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "l1d", "cpu 3 0x0 @0-7");
	assert_opens(cat, "Data-TLB-speculative-read-miss", "cpu 3 0x10203 @0-7");
	assert_opens(cat, "node-write", "cpu 3 0x106 @0-7");
	assert_opens(cat, "branch-misses", "cpu 0 0x5 @0-7");
	assert_refused(cat, "L1-icache-stores", "unknown-event", "'L1-icache-stores'");
	assert_refused(cat, "iTLB-prefetches", "unknown-event", "'iTLB-prefetches'");
}

static void a_colon_finds_a_dotted_name(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/events/l2.miss: event=0x24,umask=0x3f\n"
					 "PMU/cpu/events/l2.i: event=0x24,umask=0x1");

	(void)state;
	assert_opens(cat, "L2:MISS:k", "cpu 4 0x3f24 -user -hv @0-7");
	assert_opens(cat, "l2:i", "cpu 4 0x124 @0-7");
}

static void hyphens_and_underscores_are_alike(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "mem_loads:u", "cpu 4 0x1cd config1=0x3 -kernel -hv @0-7");
	assert_opens(cat, "task_clock", "software 1 0x1 @0-7");
	assert_opens(cat, "l1_dcache_load_misses", "cpu 3 0x10000 @0-7");
	assert_opens(cat, "sched:sched-switch", "tracepoint 2 0x12c @0-7");
	assert_opens(cat, "branch-mispredicts", "cpu 0 0x5 @0-7");
}

static void two_loose_matches_that_differ_are_an_error_naming_both(void **state)
{
	struct pmucat *cat = open_server(
		"PMU/cpu/events/a-b-c: event=1\nPMU/cpu/events/a_b_c: event=2\n"
		"PMU/cpu/events/x-y-z: event=3\nPMU/cpu/events/x_y_z: event=3");

	(void)state;
	assert_refused(cat, "a-b_c", "unknown-event", "'a-b-c' or 'a_b_c'");
	assert_opens(cat, "a_b_c", "cpu 4 0x2 @0-7");
	assert_opens(cat, "x-y_z", "cpu 4 0x3 @0-7");
}

static void the_typed_case_decides_between_two_files(void **state)
{
	struct pmucat *cat =
		open_server("PMU/cpu/events/Hit: event=1\nPMU/cpu/events/hit: event=2");

	(void)state;
	assert_opens(cat, "Hit", "cpu 4 0x1 @0-7");
	assert_opens(cat, "hit", "cpu 4 0x2 @0-7");
}

static void a_name_comes_before_raw(void **state)
{
	struct pmucat *cat = open_server("PMU/uncore_imc_0/events/read: event=1");

	(void)state;
	assert_opens(cat, "read", "uncore_imc_0 20 0x1 @0,4");
	assert_refused(cat, "cpu/read/", "unknown-event", "it is on uncore_imc");
	assert_opens(cat, "r0ead:u", "cpu 4 0xead -kernel -hv @0-7");
	assert_refused(cat, "r0xead", "unknown-event", "'r0xead'");
}

static void tracepoints_are_found_under_debugfs_too(void **state)
{
	struct pmucat *cat =
		open_tree("PMU/tracepoint/type: 2\n"
			  "sys/devices/system/cpu/online: 0\n"
			  "sys/kernel/debug/tracing/events/irq/entry/id: 16");

	(void)state;
	assert_opens(cat, "irq:entry:k", "tracepoint 2 0x10 -user -hv @0");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(sysfs_comes_before_the_generic_names),
		HANDLE_TEST(a_core_pmu_comes_before_the_others),
		HANDLE_TEST(generic_names_need_a_core_pmu),
		HANDLE_TEST(a_box_that_stands_in_for_a_missing_core_gets_a_warning),
		HANDLE_TEST(each_core_pmu_gets_its_own_generic_and_raw_open),
		HANDLE_TEST(a_cache_event_is_built_from_its_words),
		HANDLE_TEST(a_colon_finds_a_dotted_name),
		HANDLE_TEST(hyphens_and_underscores_are_alike),
		HANDLE_TEST(two_loose_matches_that_differ_are_an_error_naming_both),
		HANDLE_TEST(the_typed_case_decides_between_two_files),
		HANDLE_TEST(a_name_comes_before_raw),
		HANDLE_TEST(tracepoints_are_found_under_debugfs_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
