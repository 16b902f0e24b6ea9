/* Runs the tests that come with the programs in docs/examples. */
#include "tests/support/support.h"

static void the_agent_passes_its_unit_test(void **state)
{
	struct outcome outcome =
		run("cd '%s' && '%s'", source_path("docs/examples/agent"),
		    build_path("docs/examples/test_agent"));

	(void)state;
	if (outcome.status)
		fail_msg("%s%s", outcome.out, outcome.err);
	assert_contains(outcome.out, "ok: vera-2s");
}

static void the_python_example_passes_its_unit_test(void **state)
{
	(void)state;
#ifdef PCAT_SEPARATE_ALLOCATIONS
	print_message("Python cannot load a library that is built with a sanitizer\n");
	skip();
#endif
	run_ok("PMUCAT_LIBRARY='%s' python3 -B '%s'", build_path("libpmucat.so"),
	       source_path("docs/examples/python/test_count.py"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(the_agent_passes_its_unit_test),
		SCRATCH_TEST(the_python_example_passes_its_unit_test),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
