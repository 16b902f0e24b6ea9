/* What an error suggests when a name is not found. */
#include <string.h>

#include "tests/support/answers.h"

#define TABLE_ADVICE "no vendor table"

static bool suggests_a_table(struct pmucat *cat, const char *spec)
{
	const char *answer = placed_opens(cat, spec, NULL, NULL);

	assert_contains(answer, "unknown-event: ");
	return strstr(answer, TABLE_ADVICE) != NULL;
}

static void a_table_is_suggested_only_for_a_name_that_one_could_have(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_intel_cpuinfo("tree", 0xf1);
	cat = open_server("sys/kernel/tracing/events/irq/handler/id: 77\n");
	assert_true(suggests_a_table(cat, "SOME_EVENT.SOME_UMASK"));
	assert_true(suggests_a_table(cat, "some_event:some_umask"));
	assert_false(suggests_a_table(cat, "irq:something_else"));
	assert_false(suggests_a_table(cat, "some-generic-name"));
}

static void no_table_is_suggested_for_a_cpu_without_an_id(void **state)
{
	(void)state;
	assert_false(suggests_a_table(open_server(""), "SOME_EVENT.SOME_UMASK"));
}

static void no_table_is_suggested_without_a_hardware_pmu(void **state)
{
	(void)state;
	write_intel_cpuinfo("tree", 0xf1);
	assert_false(suggests_a_table(open_tree("PMU/software/type: 1\n"),
				      "SOME_EVENT.SOME_UMASK"));
}

static void a_word_of_a_pmus_name_suggests_that_pmu(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_box("tree", "amd_l3", 31, "0,4");
	write_box("tree", "amd_umc_0", 32, "0");
	write_box("tree", "amd_umc_1", 33, "4");
	cat = open_server("");
	assert_refused(cat, "l3/event=1/", "unknown-pmu", "did you mean 'amd_l3'?");
	assert_refused(cat, "UMC/event=1/", "unknown-pmu", "did you mean 'amd_umc'?");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_table_is_suggested_only_for_a_name_that_one_could_have),
		HANDLE_TEST(no_table_is_suggested_for_a_cpu_without_an_id),
		HANDLE_TEST(no_table_is_suggested_without_a_hardware_pmu),
		HANDLE_TEST(a_word_of_a_pmus_name_suggests_that_pmu),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
