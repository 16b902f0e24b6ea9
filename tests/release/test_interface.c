/* What a release promises: its symbols, and the manual's account of its commands. */
#include <string.h>

#include "tests/support/support.h"

#define NAMES "grep -oE '\\bpmucat_[a-z0-9_]+"

static const char *declared_functions(void)
{
	/* The preprocessor drops the comments, which name functions too. */
	return run_ok("cc -E -P %s | " NAMES "\\(' | tr -d '(' | sort -u",
		      source_path("include/pmucat.h"));
}

static void the_version_script_lists_the_header(void **state)
{
	(void)state;
	assert_contains(declared_functions(), "pmucat_encode\n");
	assert_string_equal(run_ok(NAMES ";' %s | tr -d ';' | sort",
				   source_path("include/libpmucat.sym")),
			    declared_functions());
}

static void the_shared_library_exports_the_header_and_nothing_else(void **state)
{
	const char *exported = run_ok(
		"nm -D --defined-only %s | awk '$2 != \"A\" { sub(/@.*/, \"\", $3); print $3 }' | sort",
		build_path("libpmucat.so"));

	(void)state;
	assert_string_equal(exported, declared_functions());
}

static void the_static_library_keeps_to_its_prefixes(void **state)
{
	const char *strays = run_ok(
		"nm -g --defined-only %s | awk 'NF == 3 && $3 !~ /^(pmucat_|pcat_|_)/ { print $3 }'",
		build_path("libpmucat.a"));

	(void)state;
	assert_string_equal(strays, "");
}

static void the_shared_library_starts_without_sqlite(void **state)
{
	const char *needs = run_ok("readelf --dynamic '%s'", build_path("libpmucat.so"));

	(void)state;
	assert_contains(needs, "libc.so");
	assert_lacks(needs, "sqlite");
}

static void the_man_page_has_every_command_and_option(void **state)
{
	const char *page = read_file(source_path("docs/man/pmucat.1.scd"));
	const char *words = run_ok(
		"for name in $(pmucat --help | sed -n 's/^  \\([a-z]\\+\\) .*/\\1/p'); do"
		" echo $name; pmucat $name --help | sed -n 's/^  \\(-., \\|    \\)\\(--[a-z-]*\\).*/\\2/p'; done");

	(void)state;
	assert_contains(words, "encode\n--file\n");
	for (size_t length; (length = strcspn(words, "\n")); words += length + 1)
		assert_contains(page, text_of("*%.*s*", (int)length, words));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(the_version_script_lists_the_header),
		SCRATCH_TEST(the_shared_library_exports_the_header_and_nothing_else),
		SCRATCH_TEST(the_static_library_keeps_to_its_prefixes),
		SCRATCH_TEST(the_shared_library_starts_without_sqlite),
		SCRATCH_TEST(the_man_page_has_every_command_and_option),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
