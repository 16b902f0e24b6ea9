/* A program can end a call that costs more than it allows. */
#include <errno.h>

#include "pmucat.h"
#include "tests/support/support.h"

struct allowance {
	size_t checks_left;
	size_t most_bytes_seen;
};

static bool may_go_on(void *data, size_t bytes)
{
	struct allowance *allowance = data;

	if (bytes > allowance->most_bytes_seen)
		allowance->most_bytes_seen = bytes;
	if (!allowance->checks_left)
		return false;
	allowance->checks_left--;
	return true;
}

static struct pmucat *open_with(struct allowance *allowance)
{
	const struct pmucat_options options = { .size = sizeof(options),
						.machine = "spr-2s" };
	struct pmucat *cat;

	assert_int_equal(pmucat_open(&options, &cat), 0);
	pmucat_set_work_check(cat, may_go_on, allowance);
	return cat;
}

static void each_question_can_be_ended_part_way(void **state)
{
	const char *const specs[] = { "imc/cas_count_read/", NULL };
	struct allowance allowance = { .checks_left = 1 };
	struct pmucat *cat = open_with(&allowance);
	struct pmucat_inspection *inspection;
	struct pmucat_configs *configs;
	struct pmucat_events *events;
	struct pmucat_plan *plan;

	(void)state;
	assert_int_equal(pmucat_encode(cat, "r1,r2", NULL, &configs), -ECANCELED);
	assert_contains(pmucat_get_error(cat), "more work");
	assert_null(pmucat_get_error_code(cat));
	allowance.checks_left = 1;
	assert_int_equal(pmucat_explain(cat, "r1,r2", NULL, &inspection), -ECANCELED);
	allowance.checks_left = 1;
	assert_int_equal(pmucat_decode(cat, "r1,r2", &inspection), -ECANCELED);
	allowance.checks_left = 1;
	assert_int_equal(pmucat_search_events(cat, "cache miss", NULL, &events),
			 -ECANCELED);
	allowance.checks_left = 2;
	assert_int_equal(pmucat_plan_groups(cat, specs, NULL, &plan), -ECANCELED);

	pmucat_set_work_check(cat, NULL, NULL);
	assert_int_equal(pmucat_encode(cat, "r1,r2", NULL, &configs), 0);
	pmucat_configs_free(configs);
	pmucat_close(cat);
}

/* A set of 65,536 CPUs takes 8 KiB, for each of the machine's 8 memory controllers. */
static void the_check_is_told_the_memory_in_use(void **state)
{
	struct allowance allowance = { .checks_left = 10 };
	struct pmucat *cat = open_with(&allowance);
	struct pmucat_configs *configs;

	(void)state;
	assert_int_equal(
		pmucat_encode(cat, "imc/event=1,cpu=0-65535/,r1", NULL, &configs), 0);
	assert_in_range(allowance.most_bytes_seen, 8 * 8192, 1 << 20);
	pmucat_configs_free(configs);
	pmucat_close(cat);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(each_question_can_be_ended_part_way),
		SCRATCH_TEST(the_check_is_told_the_memory_in_use),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
