/* One Arm PMU over two kinds of core, each with a table of its own. */
#include "tests/support/answers.h"
#include "tests/support/tables.h"

static struct pmucat *open_mixed(void)
{
	write_quoted(
		"little.json",
		"{'_type': 'Events', 'cpuid': '0x41d05', 'cpu': 'Little', 'events': ["
		"{'code': 228, 'name': 'LITTLE_ONLY'}, {'code': 8, 'name': 'SHARED'},"
		"{'code': 1, 'name': 'MOVED'}, {'code': 17, 'name': 'TICKS'}]}");
	write_quoted("big.json",
		     "{'_type': 'Events', 'cpuid': '0x41d0b', 'cpu': 'Big', 'events': ["
		     "{'code': 70, 'name': 'BIG_ONLY'}, {'code': 8, 'name': 'SHARED'},"
		     "{'code': 2, 'name': 'MOVED'}]}");
	write_file("m.yaml",
		   "cpus: {online: 0-3, midr: {0x412fd050: 0-1, 0x414fd0b0: 2-3}}\n"
		   "pmus:\n"
		   "- name: armv8_pmuv3\n"
		   "  type: 8\n"
		   "  cpus: 0-3\n"
		   "  format: {event: 'config:0-15'}\n"
		   "  events: {ticks: event=0x0011}\n");
	import_ok("little.json big.json");
	return must_open(
		(struct pmucat_options){ .root = "m.yaml", .catalog = TEST_CATALOG });
}

static void a_table_s_names_stay_on_its_cores(void **state)
{
	struct pmucat *cat = open_mixed();

	(void)state;
	assert_opens(cat, "LITTLE_ONLY", "armv8_pmuv3 8 0xe4 @0-1");
	assert_opens(cat, "armv8_pmuv3/big_only,cpu=1-2/", "armv8_pmuv3 8 0x46 @2");
	assert_contains(spec_warnings(cat, "BIG_ONLY", NULL, NULL),
			"does not count on CPUs 0-1");
	assert_contains(placed_opens(cat, "BIG_ONLY", "0", NULL), "it counts on 2-3");
}

static void a_name_that_both_have_covers_both(void **state)
{
	struct pmucat *cat = open_mixed();

	(void)state;
	assert_opens(
		cat, "SHARED,TICKS,cycles,r5",
		"armv8_pmuv3 8 0x8 @0-3; armv8_pmuv3 8 0x11 @0-3; armv8_pmuv3 0 0x0 @0-3; armv8_pmuv3 4 0x5 @0-3");
	assert_string_equal(spec_warnings(cat, "SHARED,TICKS,MOVED", NULL, NULL), "");
}

static void each_kind_of_core_gets_its_own_code(void **state)
{
	struct pmucat *cat = open_mixed();

	(void)state;
	assert_opens(cat, "MOVED:kh",
		     "armv8_pmuv3 8 0x1 -user @0-1; armv8_pmuv3 8 0x2 -user @2-3");
	assert_null(pmucat_configs_get_pmu(configs_of(cat, "MOVED", NULL, NULL), 1));
	assert_contains(run_pmucat("--sysroot m.yaml encode --format perf MOVED").out,
			"armv8_pmuv3/event=0x1,cpu=0-1/");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_table_s_names_stay_on_its_cores),
		HANDLE_TEST(a_name_that_both_have_covers_both),
		HANDLE_TEST(each_kind_of_core_gets_its_own_code),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
