/* The formula language, with no machine: syntax, arithmetic and their properties. */
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/limits.h"
#include "catalog/metric/formula.h"
#include "tests/support/answers.h"

#define ROUNDS 2000

/* A name is worth its length, except "none", which has no value. */
static double value_of(const struct pcat_expression *node)
{
	double operands[PCAT_MOST_OPERANDS] = { 0 };

	if (node->op == PCAT_OP_NUMBER)
		return node->number;
	if (!pcat_operand_count(node->op))
		return strcmp(node->name, "none") ? (double)strlen(node->name) : NAN;
	for (size_t i = 0; i < pcat_operand_count(node->op); i++)
		operands[i] = value_of(node->operands[i]);
	return pcat_operate(node->op, operands);
}

/* The value as text, or the message. */
static const char *result_of(const char *formula)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_CLEANUP(pcat_diag_clear) struct pcat_diag diag = { 0 };
	const struct pcat_expression *root;

	if (pcat_formula_parse(&diag, &arena, formula, &root)) {
		assert_int_equal(diag.refusal, PCAT_SYNTAX);
		return text_of("%s", pcat_diag_message(&diag));
	}
	return isnan(value_of(root)) ? "none" : text_of("%.17g", value_of(root) + 0);
}

static void check_all(const char *const (*cases)[2], size_t count)
{
	for (size_t i = 0; i < count; i++)
		assert_string_equal(
			text_of("%s: %s", cases[i][0], result_of(cases[i][0])),
			text_of("%s: %s", cases[i][0], cases[i][1]));
}

static void operators_bind_as_in_perf(void **state)
{
	static const char *const cases[][2] = {
		{ "1 + 2 * 3", "7" },
		{ "8 - 3 - 2", "3" },
		{ "8 / 4 / 2", "1" },
		{ "-2 * -3", "6" },
		{ "7.9 % 2.9", "1" },
		{ "1 + 1 > 1", "1" },
		{ "1 < 2 & 2 < 1", "0" },
		{ "1 | 1 ^ 1", "1" },
		{ "1 ^ 1 & 0", "1" },
		{ "4 & 2", "1" },
		{ "2 > = 2 && 1 <= 1", "1" },
		{ "1 if 0 else 2 if 0 else 3", "3" },
		{ "1 + 1 if 1 else 5 + 5", "2" },
		{ ".5 + 1e1", "10.5" },
		{ "min(3, max(1, 2))", "2" },
		{ "d_ratio(1, 0) + d_ratio(1, 4)", "0.25" },
	};

	(void)state;
	check_all(cases, PCAT_COUNT(cases));
}

static void no_value_spreads_unless_it_cannot_matter(void **state)
{
	static const char *const cases[][2] = {
		{ "1 / 0", "none" },
		{ "0 / 0", "none" },
		{ "1 % 0.5", "none" },
		{ "1e308 * 10", "none" },
		{ "1e19 % 3", "none" },
		{ "0 * none", "none" },
		{ "max(none, 0)", "none" },
		{ "min(0, NaN)", "none" },
		{ "none > 1", "none" },
		{ "d_ratio(none, 0)", "none" },
		{ "1 if none else 1", "none" },
		{ "1 if 1 else 1 / 0", "1" },
		{ "none & 0", "0" },
		{ "none & 1", "none" },
		{ "1 | none", "1" },
		{ "#NA if 0 else 2", "2" },
	};

	(void)state;
	check_all(cases, PCAT_COUNT(cases));
}

static void names_lose_their_escapes(void **state)
{
	static const char *const cases[][2] = {
		{ "a\\-b", "a-b" },
		{ "cpu@A.B\\,cmask\\=1@k", "cpu/A.B,cmask=1/k" },
		{ "msr@tsc,cpu=cpu_core@", "msr/tsc,cpu=cpu_core/" },
		{ "4K_ALIAS", "4K_ALIAS" },
		{ "iffy", "iffy" },
		{ "has_event( a\\-b )", "a-b" },
	};
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_diag diag = { 0 };

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		const struct pcat_expression *root;

		assert_int_equal(pcat_formula_parse(&diag, &arena, cases[i][0], &root),
				 0);
		assert_string_equal(root->name, cases[i][1]);
	}
	assert_string_equal(result_of("p@x@-q@yy@"), "-1");
}

static void an_error_has_its_column(void **state)
{
	static const char *const cases[][2] = {
		{ "",
		  "column 1: the formula ends where a number, a name or '(' should be" },
		{ "(a + b", "column 7: the formula ends where ')' should be" },
		{ "a b", "column 3: an operator should be here" },
		{ "a + * b", "column 5: a number, a name or '(' should be here" },
		{ "1 + avg(a, b)", "column 5: there is no function 'avg'" },
		{ "min(a)", "column 6: ',' should be here" },
		{ "a if b", "column 7: the formula ends where 'else' should be" },
		{ "1e999", "column 1: the number is too large" },
	};

	(void)state;
	check_all(cases, PCAT_COUNT(cases));
}

static const char *repeated(const char *start, size_t count, const char *end)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	while (count--)
		pcat_buffer_add(&text, start);
	return text_of("%s%s", text.bytes, end);
}

static void depth_and_length_are_limited(void **state)
{
	(void)state;
	assert_contains(result_of(repeated("(", 30000, "1")),
			"nested deeper than the limit");
	assert_contains(result_of(repeated("-", 30000, "1")),
			"nested deeper than the limit");
	assert_contains(result_of(repeated("1 if 0 else ", 5000, "1")), "nested deeper");
	assert_contains(result_of(repeated("1+", 30000, "1")), "operations deep");
	assert_contains(result_of(repeated(" ", PCAT_MAX_FORMULA_LENGTH, "1")),
			"longer than");
	assert_string_equal(result_of(repeated("1+", 400, "1")), "401");
}

/*
 * Writes a random expression with only the brackets that C would need, and returns what C
 * makes of it. strength is that of the operator around it: 0, 1 for a sum, 2 for a
 * product.
 */
static double write_random(struct pcat_buffer *text, uint64_t *seed, int depth,
			   int strength)
{
	int choice = depth ? (int)(next_random(seed) % 5) : 4;
	int own = choice < 2 ? 1 : 2;
	double left;
	double right;

	if (choice == 4) {
		left = (double)(next_random(seed) % 9 + 1);
		pcat_buffer_printf(text, "%g", left);
		return left;
	}
	pcat_buffer_add(text, own < strength ? "(" : "");
	left = write_random(text, seed, depth - 1, own);
	pcat_buffer_printf(text, next_random(seed) % 2 ? " %c " : "%c", "+-*/"[choice]);
	right = write_random(text, seed, depth - 1, own + 1);
	pcat_buffer_add(text, own < strength ? ")" : "");
	if (choice == 3)
		return right != 0 ? left / right : NAN;
	return choice == 0 ? left + right : choice == 1 ? left - right : left * right;
}

static void random_arithmetic_agrees_with_c(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < ROUNDS; round++) {
		PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
		double expected = write_random(&text, &seed, 5, 0);

		assert_string_equal(result_of(text.bytes),
				    isnan(expected) ? "none"
						    : text_of("%.17g", expected + 0));
	}
}

/*
 * Folding relies on this: a result reached without an operand holds for any value of it.
 */
static void a_result_that_ignores_an_operand_is_final(void **state)
{
	static const double samples[] = { NAN, 0, 1, -2.5, 1e300 };
	const size_t count = PCAT_COUNT(samples);

	(void)state;
	for (enum pcat_operator op = PCAT_OP_NEGATE; op <= PCAT_OP_CHOOSE; op++) {
		for (size_t i = 0; i < count * count * count * count; i++) {
			double operands[] = { samples[i % count],
					      samples[i / count % count],
					      samples[i / count / count % count] };
			double result = pcat_operate(op, operands);

			assert_false(isinf(result));
			for (size_t at = 0; at < PCAT_COUNT(operands); at++) {
				if (isnan(operands[at]))
					operands[at] = samples[i / count / count / count];
			}
			assert_true(isnan(result) ||
				    result == pcat_operate(op, operands));
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(operators_bind_as_in_perf),
		SCRATCH_TEST(no_value_spreads_unless_it_cannot_matter),
		SCRATCH_TEST(names_lose_their_escapes),
		SCRATCH_TEST(an_error_has_its_column),
		SCRATCH_TEST(depth_and_length_are_limited),
		SCRATCH_TEST(random_arithmetic_agrees_with_c),
		SCRATCH_TEST(a_result_that_ignores_an_operand_is_final),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
