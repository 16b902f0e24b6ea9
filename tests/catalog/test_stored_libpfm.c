/* libpfm4's events in the catalog: the same as live ones, and never used when stale. */
#include "tests/support/support.h"

#define TAMPER \
	"sqlite3 c.db \"UPDATE definition SET description = 'tampered' WHERE name = 'INST_RETIRED.ANY_P'\""
#define LIST "pmucat --db c.db -m kept list INST_RETIRED.ANY_P"

static void a_stored_machine_lists_what_libpfm4_gives(void **state)
{
	static const char *const machines[] = { "skx-2s", "zen4-2s" };

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(machines); i++) {
		run_ok("pmucat --db c.db -m %s scan --name kept", machines[i]);
		run_ok("pmucat --db none.db -m %s -j list --all > live", machines[i]);
		run_ok("pmucat --db c.db -m kept -j list --all > stored");
		run_ok("grep -q libpfm4 live && cmp live stored");
	}
}

static void answers_never_come_from_the_rows_of_the_sql_views(void **state)
{
	(void)state;
	run_ok("pmucat --db c.db -m spr-2s scan --name kept && " TAMPER);
	assert_contains(run_ok(LIST), "Number of instructions retired");
}

static void boxes_that_differ_only_in_caps_share_their_events(void **state)
{
	(void)state;
	write_tree(
		"tree",
		"PMU/box_0/type: 10\nPMU/box_0/events/rd: config=1\nPMU/box_0/caps/size: 1\n"
		"PMU/box_1/type: 11\nPMU/box_1/events/rd: config=1\nPMU/box_1/caps/size: 2\n");
	run_ok("pmucat --db c.db --sysroot tree scan");
	assert_string_equal(run_ok("sqlite3 c.db 'SELECT name, pmu FROM events'"),
			    "rd|box\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(a_stored_machine_lists_what_libpfm4_gives),
		SCRATCH_TEST(answers_never_come_from_the_rows_of_the_sql_views),
		SCRATCH_TEST(boxes_that_differ_only_in_caps_share_their_events),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
