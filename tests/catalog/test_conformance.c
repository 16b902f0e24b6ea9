/*
 * Runs the cases in test-fixtures/cases, whose answers come from
 * perf, libpfm4 or the rules.
 */
#include <glob.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "tests/support/support.h"

#define FAULTS_TO_SHOW 10

/* Gives the options that select the machine. */
typedef const char *machine_selector(const char *name);

static const char *const number_keys[] = {
	"type",		"config",	"config1",	 "config2",
	"config3",	"config4",	"exclude_user",	 "exclude_hv",
	"exclude_idle", "exclude_host", "exclude_guest", "exclude_kernel",
	"precise_ip",	"pinned",	"exclusive",	 "bp_type",
};
static const char *const text_keys[] = { "pmu", "cpus", "unit" };

static const char *text_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

static unsigned long long number_at(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	if (json_is_string(value))
		return strtoull(json_string_value(value), NULL, 16);
	return json_is_true(value) ? 1 : (unsigned long long)json_integer_value(value);
}

static double scale_of(const json_t *open)
{
	const json_t *scale = json_object_get(open, "scale");

	return scale ? json_number_value(scale) : 1;
}

static bool matters(const json_t *test, const char *key)
{
	const json_t *ignored = json_object_get(test, "ignore");

	for (size_t i = 0; i < json_array_size(ignored); i++) {
		if (!strcmp(json_string_value(json_array_get(ignored, i)), key))
			return false;
	}
	return true;
}

static bool is_same_open(const json_t *test, const json_t *wanted, const json_t *got)
{
	for (size_t i = 0; i < PCAT_COUNT(text_keys); i++) {
		if (strcmp(text_at(wanted, text_keys[i]), text_at(got, text_keys[i])) &&
		    matters(test, text_keys[i]))
			return false;
	}
	for (size_t i = 0; i < PCAT_COUNT(number_keys); i++) {
		if (number_at(wanted, number_keys[i]) != number_at(got, number_keys[i]) &&
		    matters(test, number_keys[i]))
			return false;
	}
	return !matters(test, "scale") ||
	       fabs(scale_of(got) / scale_of(wanted) - 1) < 1e-9;
}

/* The order of the opens is free. Those that match are taken out of the record. */
static bool has_wanted_opens(const json_t *test, json_t *record)
{
	const json_t *wanted = json_object_get(test, "opens");
	json_t *got = json_object_get(record, "opens");

	for (size_t i = 0; i < json_array_size(wanted); i++) {
		size_t match = 0;

		while (match < json_array_size(got) &&
		       !is_same_open(test, json_array_get(wanted, i),
				     json_array_get(got, match)))
			match++;
		if (json_array_remove(got, match))
			return false;
	}
	return !json_array_size(got);
}

static bool meets(const json_t *test, json_t *record)
{
	const json_t *wanted = json_object_get(test, "error");
	const json_t *error = json_object_get(record, "error");

	if (strcmp(text_at(test, "spec"), text_at(record, "spec")) || !wanted != !error)
		return false;
	if (wanted && (!*text_at(error, "message") ||
		       (json_is_string(wanted) &&
			strcmp(json_string_value(wanted), text_at(error, "code")))))
		return false;
	return has_wanted_opens(test, record);
}

/* An object from the options of `encode` to the cases that have them. */
static json_t *read_batches(const char *path)
{
	json_t *batches = json_object();

	for (const char *line = run_ok("gzip -dc '%s'", path); *line;) {
		size_t length = strcspn(line, "\n");
		json_t *test = json_loadb(line, length, 0, NULL);
		const json_t *args = json_object_get(test, "args");
		const char *options = "";

		assert_non_null(test);
		for (size_t i = 0; i < json_array_size(args); i++)
			options = text_of("%s '%s'", options,
					  json_string_value(json_array_get(args, i)));
		if (!json_object_get(batches, options))
			json_object_set_new(batches, options, json_array());
		json_array_append_new(json_object_get(batches, options), test);
		line += length + (line[length] == '\n');
	}
	return batches;
}

static void run_batch(const char *machine, const char *options, const json_t *tests,
		      size_t *faults)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer specs = { 0 };
	bool expects_error = false;
	struct outcome outcome;
	json_t *records;

	for (size_t i = 0; i < json_array_size(tests); i++)
		pcat_buffer_printf(&specs, "%s\n",
				   text_at(json_array_get(tests, i), "spec"));
	write_file("specs.txt", pcat_buffer_text(&specs));
	outcome = run("pmucat %s --json encode %s -f specs.txt", machine, options);
	records = json_loads(outcome.out, 0, NULL);
	assert_int_equal(json_array_size(records), json_array_size(tests));
	for (size_t i = 0; i < json_array_size(tests); i++) {
		const json_t *test = json_array_get(tests, i);

		expects_error |= json_object_get(test, "error") != NULL;
		if (!meets(test, json_array_get(records, i)) &&
		    ++*faults <= FAULTS_TO_SHOW)
			print_error("wrong: pmucat %s encode%s '%s'\n", machine, options,
				    text_at(test, "spec"));
	}
	json_decref(records);
	if (!*faults)
		assert_int_equal(outcome.status, expects_error);
}

static void run_set(const char *set, machine_selector *select_machine)
{
	size_t faults = 0;
	glob_t files;

	assert_int_equal(
		glob(source_path(text_of("test-fixtures/cases/%s/*.jsonl.gz", set)), 0,
		     NULL, &files),
		0);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		const char *file = basename(files.gl_pathv[i]);
		const char *machine =
			select_machine(text_of("%.*s", (int)strcspn(file, "."), file));
		json_t *batches = read_batches(files.gl_pathv[i]);
		const char *options;
		json_t *tests;

		assert_true(json_object_size(batches) > 0);
		json_object_foreach(batches, options, tests)
			run_batch(machine, options, tests, &faults);
		json_decref(batches);
	}
	globfree(&files);
	assert_int_equal(faults, 0);
}

static const char *as_stock(const char *name)
{
	return text_of("-m %s", name);
}

static const char *as_stock_file(const char *name)
{
	return text_of("--sysroot '%s/%s.yaml'", source_path("sysfs/stock"), name);
}

static const char *as_tree(const char *name)
{
	run_ok("mkdir %s && tar -xf '%s/%s.tar.gz' -C %s", name,
	       source_path("test-fixtures/odd"), name, name);
	return text_of("--sysroot %s", name);
}

static const char *as_snapshot(const char *name)
{
	run_ok("pmucat %s snapshot -o %s.yaml", as_tree(name), name);
	return text_of("--sysroot %s.yaml", name);
}

static const char *as_mock(const char *name)
{
	run_ok("pmucat %s mock %s.mock", as_snapshot(name), name);
	return text_of("--sysroot %s.mock", name);
}

static const char *as_stored(const char *name)
{
	run_ok("pmucat %s scan --name stored-%s", as_tree(name), name);
	return text_of("-m stored-%s", name);
}

#define CONFORMANCE_TEST(name, set, selector) \
	static void name(void **state)        \
	{                                     \
		(void)state;                  \
		run_set((set), (selector));   \
	}

CONFORMANCE_TEST(stock_machines_encode_as_perf_does, "base", as_stock)
CONFORMANCE_TEST(scopes_narrow_the_opens, "scope", as_stock_file)
CONFORMANCE_TEST(libpfm4_names_encode_as_libpfm4_does, "libpfm", as_stock)
CONFORMANCE_TEST(odd_trees_follow_the_rules, "odd", as_tree)
CONFORMANCE_TEST(snapshots_keep_what_is_odd, "odd", as_snapshot)
CONFORMANCE_TEST(mocks_keep_what_is_odd, "odd", as_mock)
CONFORMANCE_TEST(the_catalog_keeps_what_is_odd, "odd", as_stored)

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(stock_machines_encode_as_perf_does),
		SCRATCH_TEST(scopes_narrow_the_opens),
		SCRATCH_TEST(libpfm4_names_encode_as_libpfm4_does),
		SCRATCH_TEST(odd_trees_follow_the_rules),
		SCRATCH_TEST(snapshots_keep_what_is_odd),
		SCRATCH_TEST(mocks_keep_what_is_odd),
		SCRATCH_TEST(the_catalog_keeps_what_is_odd),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
