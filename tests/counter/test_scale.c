/* Extrapolation's arithmetic. */
#include "counter/scale.h"
#include "tests/support/support.h"

static void a_product_past_64_bits_is_exact(void **state)
{
	uint64_t estimate = 0;

	(void)state;
	assert_true(
		pcat_extrapolate(UINT64_C(1) << 40, 40000000000, 10000000000, &estimate));
	assert_int_equal(estimate, UINT64_C(1) << 42);
	assert_true(pcat_extrapolate(UINT64_MAX, UINT64_MAX, UINT64_MAX, &estimate));
	assert_int_equal(estimate, UINT64_MAX);
	assert_true(pcat_extrapolate(10, 10, 3, &estimate));
	assert_int_equal(estimate, 33);
}

static void an_estimate_past_64_bits_is_refused(void **state)
{
	uint64_t estimate = 0;

	(void)state;
	assert_false(pcat_extrapolate(UINT64_C(1) << 63, 2, 1, &estimate));
	assert_true(pcat_extrapolate((UINT64_C(1) << 63) - 1, 2, 1, &estimate));
	assert_int_equal(estimate, UINT64_MAX - 1);
}

#ifdef __SIZEOF_INT128__
/* Numbers of every width. */
static uint64_t next_number(uint64_t *seed)
{
	*seed ^= *seed << 13;
	*seed ^= *seed >> 7;
	*seed ^= *seed << 17;
	return *seed >> *seed % 61;
}

static void it_agrees_with_the_compiler(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int i = 0; i < 200000; i++) {
		uint64_t value = next_number(&seed);
		uint64_t enabled = next_number(&seed);
		uint64_t running = next_number(&seed) | 1;
		unsigned __int128 expected = (unsigned __int128)value * enabled / running;
		uint64_t estimate = 0;

		assert_int_equal(pcat_extrapolate(value, enabled, running, &estimate),
				 expected <= UINT64_MAX);
		if (expected <= UINT64_MAX)
			assert_int_equal(estimate, (uint64_t)expected);
	}
}
#endif

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_product_past_64_bits_is_exact),
		cmocka_unit_test(an_estimate_past_64_bits_is_refused),
#ifdef __SIZEOF_INT128__
		cmocka_unit_test(it_agrees_with_the_compiler),
#endif
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
