/* Runs the examples of the pages about machines. */
#include <string.h>

#include "base/text.h"
#include "tests/support/support.h"

#define FENCE "\n```"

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

/* Each line that starts with "$ " is a command, and what follows it is its output. */
static size_t run_session(const char *text)
{
	size_t commands = 0;

	while (*text) {
		const char *output = strchrnul(text, '\n');
		const char *next = strstr(output, "\n$ ");
		const char *end = next ? next + 1 : strchr(output, '\0');

		assert_non_null(pcat_after_prefix(text, "$ "));
		assert_string_equal(run("{ %.*s; } 2>&1 | sed 's/ *$//'",
					(int)(output - text - 2), text + 2)
					    .out,
				    text_of("%.*s", (int)(end - output - 1), output + 1));
		text = end;
		commands++;
	}
	return commands;
}

/* A block with title=NAME is a file that later commands use. */
static size_t run_page(const char *path)
{
	const char *cursor = read_file(source_path(path));
	size_t commands = 0;
	struct block block;

	while (next_block(&cursor, &block)) {
		const char *title = strstr(block.label, " title=");

		if (title)
			write_file(title + strlen(" title="), block.text);
		else if (!strcmp(block.label, "console"))
			commands += run_session(block.text);
	}
	return commands;
}

static void the_walk_through_is_true(void **state)
{
	(void)state;
	assert_true(run_page("docs/future-machine.md") >= 8);
}

static void the_examples_of_the_commands_are_true(void **state)
{
	(void)state;
	assert_true(run_page("docs/machines.md") >= 4);
}

static void every_example_of_the_format_is_a_machine(void **state)
{
	const char *cursor = read_file(source_path("docs/machine-files.md"));
	size_t examples = 0;
	struct block block;

	(void)state;
	for (; next_block(&cursor, &block); examples++) {
		write_file("example.yaml", block.text);
		assert_contains(run_ok("pmucat --sysroot example.yaml snapshot"),
				"name: example\n");
	}
	assert_true(examples >= 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(the_walk_through_is_true),
		SCRATCH_TEST(the_examples_of_the_commands_are_true),
		SCRATCH_TEST(every_example_of_the_format_is_a_machine),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
