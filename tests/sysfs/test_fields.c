/* Format files, and values spread over their bits. */
#include "sysfs/machine/layout.h"
#include "tests/support/answers.h"

static void a_value_fills_split_ranges_from_the_lowest_bit(void **state)
{
	struct pcat_field field;

	(void)state;
	assert_true(pcat_field_parse("config:32-35,0-7", &field));
	assert_int_equal(field.word, 0);
	assert_int_equal(pcat_field_max(&field), 0xfff);
	assert_int_equal(pcat_field_pack(&field, 0x1c2), 0x1000000c2);
}

static void a_field_may_be_a_whole_word(void **state)
{
	struct pcat_field field;

	(void)state;
	assert_true(pcat_field_parse("config4:0-63", &field));
	assert_int_equal(field.word, 4);
	assert_int_equal(pcat_field_max(&field), UINT64_MAX);
}

static void a_malformed_format_is_refused(void **state)
{
	static const char *const texts[] = { "",	  "config",	 "config:",
					     "config0:1", "config5:1",	 "config11:1",
					     "config:64", "config:0-64", "config:7-0",
					     "config:1,", "event:0-7" };
	struct pcat_field field;

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(texts); i++)
		assert_false(pcat_field_parse(texts[i], &field));
}

static void packing_agrees_with_placing_bit_by_bit(void **state)
{
	uint64_t seed = 3;

	(void)state;
	for (int round = 0; round < 2000; round++) {
		uint64_t bits = next_random(&seed) >> round % 60 | 1U << round % 31;
		uint64_t source = next_random(&seed);
		PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
		uint64_t value = 0, word = 0;
		struct pcat_field field;

		for (int bit = 0, used = 0; bit < 64; bit++) {
			if (!(bits >> bit & 1))
				continue;
			pcat_buffer_printf(&text, "%s%d", used ? "," : "config1:", bit);
			word |= (source >> used & 1) << bit;
			value |= source & UINT64_C(1) << used++;
		}
		assert_true(pcat_field_parse(text.bytes, &field));
		assert_int_equal(pcat_field_pack(&field, value), word);
		assert_int_equal(pcat_field_unpack(&field, word | ~bits), value);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_value_fills_split_ranges_from_the_lowest_bit),
		HANDLE_TEST(a_field_may_be_a_whole_word),
		HANDLE_TEST(a_malformed_format_is_refused),
		HANDLE_TEST(packing_agrees_with_placing_bit_by_bit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
