/* Sets, and lists of CPUs as text. */
#include "base/set.h"
#include "tests/support/answers.h"

#define MEMBERS 1300

static const char *reprinted(const char *list)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_set set = { 0 };
	int err = pcat_set_parse(&arena, &set, list);

	if (err)
		return err == -ERANGE ? "too large" : "malformed";
	return text_of("%s", pcat_set_text(&arena, &set));
}

/* Runs of members and gaps, of lengths that cross words. Returns them as a list. */
static const char *draw_members(uint64_t *seed, bool *members)
{
	const char *list = "";
	bool is_member = next_random(seed) & 1;

	for (int first = 0, end; first < MEMBERS; first = end, is_member = !is_member) {
		uint64_t longest = next_random(seed) & 1 ? 2 : 150;

		end = first + 1 + (int)(next_random(seed) % longest);
		end = end < MEMBERS ? end : MEMBERS;
		for (int i = first; i < end; i++)
			members[i] = is_member;
		if (is_member)
			list = text_of("%s%s%d%s", list, *list ? "," : "", first,
				       end > first + 1 ? text_of("-%d", end - 1) : "");
	}
	return list;
}

static void a_list_is_sorted_and_merged(void **state)
{
	(void)state;
	assert_string_equal(reprinted("8,2-3,0,1, 3 - 4"), "0-4,8");
	assert_string_equal(reprinted("63-64,65535"), "63-64,65535");
	assert_string_equal(reprinted(""), "");
}

static void a_malformed_list_is_refused(void **state)
{
	static const char *const lists[] = { ",",  "1,",  ",1",	 "1,,2",  "3-1", "-1",
					     "1-", "1 2", "0x1", "1-2-3", "all" };

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(lists); i++)
		assert_string_equal(reprinted(lists[i]), "malformed");
}

static void a_number_past_the_limit_is_refused(void **state)
{
	(void)state;
	assert_string_equal(reprinted("65536"), "too large");
	assert_string_equal(reprinted("0-4294967297"), "too large");
	assert_string_equal(reprinted("18446744073709551617"), "too large");
}

static void any_list_reads_and_prints_back(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 300; round++) {
		bool members[MEMBERS];
		const char *list = draw_members(&seed, members);

		assert_string_equal(reprinted(list), list);
	}
}

static void set_algebra_agrees_with_arrays(void **state)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	uint64_t seed = 2;

	(void)state;
	for (int round = 0; round < 100; round++) {
		struct pcat_set both = { 0 }, right = { 0 }, either, only_left;
		bool in_left[MEMBERS], in_right[MEMBERS];
		size_t count = 0;

		assert_int_equal(
			pcat_set_parse(&arena, &both, draw_members(&seed, in_left)), 0);
		assert_int_equal(
			pcat_set_parse(&arena, &right, draw_members(&seed, in_right)), 0);
		assert_int_equal(pcat_set_copy(&arena, &either, &both), 0);
		assert_int_equal(pcat_set_copy(&arena, &only_left, &both), 0);
		assert_int_equal(pcat_set_add_all(&arena, &either, &right), 0);
		pcat_set_remove_all(&only_left, &right);
		pcat_set_keep(&both, &right);
		for (int i = 0; i < MEMBERS; i++) {
			assert_int_equal(pcat_set_has(&both, i),
					 in_left[i] && in_right[i]);
			assert_int_equal(pcat_set_has(&either, i),
					 in_left[i] || in_right[i]);
			assert_int_equal(pcat_set_has(&only_left, i),
					 in_left[i] && !in_right[i]);
			count += in_left[i] && in_right[i];
		}
		assert_int_equal(pcat_set_count(&both), count);
		assert_true(pcat_set_is_within(&both, &either));
		assert_false(pcat_set_intersects(&only_left, &right));
	}
}

static void a_list_of_strings_takes_each_once_even_after_a_cut(void **state)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_strings list = { 0 };

	(void)state;
	for (int i = 0; i < 200; i++)
		assert_int_equal(pcat_strings_add(&arena, &list, "%d", i % 50), 0);
	assert_int_equal(list.count, 50);
	list.count = 40;
	for (int i = 0; i < 20; i++)
		assert_int_equal(pcat_append(&arena, &list, "other"), 0);
	assert_int_equal(pcat_strings_add(&arena, &list, "other"), 0);
	assert_int_equal(pcat_strings_add(&arena, &list, "45"), 0);
	assert_int_equal(list.count, 61);
	assert_string_equal(list.items[60], "45");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_list_is_sorted_and_merged),
		HANDLE_TEST(a_malformed_list_is_refused),
		HANDLE_TEST(a_number_past_the_limit_is_refused),
		HANDLE_TEST(any_list_reads_and_prints_back),
		HANDLE_TEST(set_algebra_agrees_with_arrays),
		HANDLE_TEST(a_list_of_strings_takes_each_once_even_after_a_cut),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
