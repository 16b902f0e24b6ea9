/*
 * Runs the examples of the README and of each page in docs/, in order, in an empty home.
 *
 * - In a block labelled "console", a line that starts with "$ " is a command. The lines
 *   after it are its standard output and error, in which "[...]" stands for any text.
 * - A block with "title=NAME" in its label is a file that later commands use.
 */
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "tests/support/support.h"

#define FENCE "\n```"
#define OMISSION "[...]"

struct block {
	const char *label; /* what follows the opening fence */
	const char *text;
};

static bool next_block(const char **cursor, struct block *block)
{
	const char *label = strstr(*cursor, FENCE);
	const char *text = label ? strchr(label + 1, '\n') : NULL;
	const char *end = text ? strstr(text, FENCE) : NULL;

	if (!end)
		return false;
	label += strlen(FENCE);
	block->label = text_of("%.*s", (int)(text - label), label);
	block->text = text_of("%.*s", (int)(end - text), text + 1);
	*cursor = end + strlen(FENCE);
	return true;
}

static bool is_as_shown(const char *output, const char *shown)
{
	char *pattern = test_calloc(strlen(shown) + 1, 2);
	char *end = pattern;
	bool matches;

	while (*shown) {
		if (pcat_after_prefix(shown, OMISSION)) {
			*end++ = '*';
			shown += strlen(OMISSION);
		} else {
			*end++ = '\\';
			*end++ = *shown++;
		}
	}
	matches = !fnmatch(pattern, output, 0);
	test_free(pattern);
	return matches;
}

static void run_session(const char *text)
{
	while (*text) {
		const char *line_end = strchrnul(text, '\n');
		const char *next = strstr(line_end, "\n$ ");
		const char *end = next ? next + 1 : strchr(line_end, '\0');
		const char *shown =
			text_of("%.*s", (int)(end - line_end - 1), line_end + 1);
		const char *command, *output;

		assert_non_null(pcat_after_prefix(text, "$ "));
		command = text_of("%.*s", (int)(line_end - text - 2), text + 2);
		output = run("exec 2>&1; %s", command).out;
		if (!is_as_shown(output, shown))
			fail_msg("`%s` printed:\n%sbut the page shows:\n%s", command,
				 output, shown);
		text = end;
	}
}

static void the_examples_are_true(void **state)
{
	const char *cursor = read_file(*state);
	struct block block;

	/* Many examples take an x86 machine's names from libpfm4. */
	need_x86_libpfm4();
	while (next_block(&cursor, &block)) {
		const char *title = strstr(block.label, " title=");

		if (title)
			write_file(title + strlen(" title="), block.text);
		else if (!strcmp(block.label, "console"))
			run_session(block.text);
		else if (pcat_after_prefix(block.text, "$ "))
			fail_msg("this looks tested, but is no console block:\n%s",
				 block.text);
	}
}

static void only_an_omission_matches_other_text(void **state)
{
	(void)state;
	assert_true(is_as_shown("a [b]* \\\n", "a [b]* \\\n"));
	assert_true(is_as_shown("a\nb\nc\nd\n", "a\n[...]\nd\n"));
	assert_false(is_as_shown("a\nb\nc\n", "a\n[...]\nd\n"));
	assert_false(is_as_shown("abc\n", "a*\n"));
	assert_false(is_as_shown("a\nb\n", "a\n"));
}

static void every_example_of_the_format_is_a_machine(void **state)
{
	const char *cursor = read_file(source_path("docs/machine-files.md"));
	size_t examples = 0;
	struct block block;

	(void)state;
	while (next_block(&cursor, &block)) {
		if (!pcat_after_prefix(block.label, "yaml"))
			continue;
		write_file("example.yaml", block.text);
		assert_contains(run_ok("pmucat --sysroot example.yaml snapshot"),
				"name: example\n");
		examples++;
	}
	assert_true(examples >= 5);
}

static int run_page(char *path)
{
	const struct CMUnitTest page[] = {
		{ .name = path,
		  .test_func = the_examples_are_true,
		  .setup_func = enter_scratch,
		  .teardown_func = leave_scratch,
		  .initial_state = path },
	};

	return cmocka_run_group_tests(page, NULL, NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_an_omission_matches_other_text),
		SCRATCH_TEST(every_example_of_the_format_is_a_machine),
	};
	int failed = 0;
	glob_t pages;

	if (glob(source_path("{README,docs/*}.md"), GLOB_BRACE, NULL, &pages))
		return EXIT_FAILURE;
	for (size_t i = 0; i < pages.gl_pathc; i++)
		failed += run_page(pages.gl_pathv[i]);
	globfree(&pages);
	return failed + cmocka_run_group_tests(tests, NULL, NULL);
}
