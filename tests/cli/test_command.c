/* The command line of pmus, list, encode, scan, machines and forget. */
#include <jansson.h>

#include "tests/support/answers.h"

#define PMUCAT "pmucat --sysroot tree "

/* The status must be that; returns what went to standard error. */
static const char *complaint_of(const char *arguments, int status)
{
	struct outcome outcome = run("pmucat %s", arguments);

	assert_int_equal(outcome.status, status);
	assert_string_equal(outcome.out, "");
	return outcome.err;
}

static size_t count_records(const char *text)
{
	json_t *records = json_loads(text, 0, NULL);
	size_t count = json_array_size(records);

	assert_true(json_is_array(records));
	json_decref(records);
	return count;
}

static void options_go_before_or_after_the_command(void **state)
{
	(void)state;
	write_server();
	assert_string_equal(run_ok("pmucat -j --sysroot tree encode cs"),
			    run_ok("pmucat encode cs --sysroot tree --json"));
}

static void bad_usage_and_bad_files_give_status_2(void **state)
{
	(void)state;
	write_server();
	assert_contains(complaint_of("", 2), "name a command");
	assert_contains(complaint_of("encde", 2), "unknown command 'encde'");
	assert_contains(complaint_of("list --bogus", 2), "unknown option --bogus");
	assert_contains(complaint_of("list a b", 2), "unexpected argument 'b'");
	assert_contains(complaint_of("encode cs -C", 2), "-C needs a value");
	assert_contains(complaint_of("encode cs --format go", 2), "perf and c");
	assert_contains(complaint_of("-j encode cs --scope rack:1", 2), "is no scope");
	assert_contains(complaint_of("encode -f gone.txt", 2), "gone.txt: No such file");
	assert_contains(complaint_of("--aliases gone.yaml list", 2),
			"gone.yaml: No such file");
	assert_contains(complaint_of("--sysroot gone scan", 2), "gone: No such file");
	assert_contains(complaint_of("-m spr-2 pmus", 2), "did you mean 'spr-2s'");
	assert_contains(complaint_of("--sysroot tree list >/dev/full", 2),
			"cannot write the output");
}

static void nothing_that_matches_gives_status_1(void **state)
{
	(void)state;
	write_server();
	assert_contains(complaint_of("--sysroot tree list zzz", 1), "no event matches");
	assert_contains(complaint_of("--sysroot tree pmus zzz", 1), "no PMU matches");
	assert_int_equal(count_records(run(PMUCAT "-j list zzz").out), 0);
}

static void encode_goes_on_after_an_error(void **state)
{
	struct outcome outcome;

	(void)state;
	write_server();
	outcome = run(PMUCAT "-j encode cylces imc_1/reads/ --scope socket:1");
	assert_int_equal(outcome.status, 1);
	assert_int_equal(count_records(outcome.out), 2);
	assert_contains(outcome.out, "\"error\": {\"code\": \"unknown-event\"");
	assert_contains(outcome.out,
			"\"pmu\": \"uncore_imc_1\", \"type\": 21, \"config\": \"0x304\"");
	assert_contains(outcome.out, "\"cpus\": \"4\", \"domain\": \"socket\"");
}

static void a_list_of_specs_skips_blanks_and_comments(void **state)
{
	(void)state;
	write_server();
	write_file("specs", "\xef\xbb\xbf# mine\r\ncs\r\n\r\n  faults  \r\n  # done");
	assert_string_equal(run_ok(PMUCAT "encode --format perf -f specs"),
			    "cs\nfaults\n");
	assert_contains(run(PMUCAT "encode -f -").err, "standard input holds no spec");
	assert_string_equal(run_ok(PMUCAT "encode --format perf -f - <specs"),
			    "cs\nfaults\n");
}

static void a_scale_is_printed_short_and_exact(void **state)
{
	(void)state;
	write_server();
	write_tree("tree",
		   "PMU/cpu/events/mem-loads.scale: 2.3283064365386962890625e-10");
	assert_contains(run_ok(PMUCAT "-j encode task-clock"), "\"scale\": 1e-6,");
	assert_contains(run_ok(PMUCAT "-j encode mem-loads"),
			"\"scale\": 2.3283064365386963e-10");
}

static void a_damaged_file_is_a_warning_with_status_0(void **state)
{
	struct outcome outcome;

	(void)state;
	write_server();
	write_tree("tree", "PMU/cpu/events/bad: ");
	outcome = run(PMUCAT "-j pmus");
	assert_int_equal(outcome.status, 0);
	assert_int_equal(count_records(outcome.out), 6);
	assert_contains(outcome.err,
			"warning: sys/bus/event_source/devices/cpu/events/bad is empty");
}

static void control_characters_from_input_are_not_printed(void **state)
{
	(void)state;
	write_server();
	write_file(
		"etc/a.yaml",
		"events: [{name: a, terms: inv, description: \"x\\e[2J\", unit: \"\\e[2J\"}]");
	assert_lacks(run_ok(PMUCAT "list --source user; " PMUCAT "encode a"), "\033");
	assert_lacks(run(PMUCAT "encode --format perf 'cs/name=\033[2J/' 2>&1").out,
		     "\033");
	assert_int_equal(count_records(run(PMUCAT "-j encode '\xff\033'").out), 1);
}

static void pmus_are_folded_by_family_and_show_both_socket_numbers(void **state)
{
	const char *text;

	(void)state;
	write_server();
	text = run_ok(PMUCAT "pmus | tr -s ' '");
	assert_contains(text, "socket 1: package 8442, CPUs 4-7\n");
	assert_contains(text, "uncore_imc 2 uncore 20..21 0,4 socket\n");
	assert_contains(run_ok(PMUCAT "pmus -v cpu | tr -s ' '"),
			"format/ldlat config1:0-15\n");
}

static void a_grouped_list_shows_members_under_their_stem(void **state)
{
	(void)state;
	write_server();
	write_tree(
		"tree",
		"PMU/cpu/events/l9.hit: event=9,umask=1\nPMU/cpu/events/l9.miss: event=9,umask=2");
	assert_contains(run_ok(PMUCAT "list --group l9 | tr -s ' '"),
			"l9 cpu event=0x9\n .hit cpu sysfs event=9,umask=1\n .miss ");
	assert_int_equal(count_records(run_ok(PMUCAT "-j list --group l9")), 1);
}

static void a_machine_is_scanned_listed_used_and_forgotten(void **state)
{
	(void)state;
	write_server();
	run_ok(PMUCAT "scan");
	assert_contains(run_ok("pmucat machines | tr -s ' '"), "\ntree stored ");
	assert_string_equal(run_ok("pmucat -m tree encode --format perf r1a8"),
			    "cpu/event=0xa8,umask=0x1/\n");
	run_ok("pmucat forget tree");
	assert_lacks(run_ok("pmucat machines"), "tree");
	assert_contains(run("pmucat forget tree").err,
			"no stored machine is called 'tree'");
}

static void the_host_needs_no_set_up(void **state)
{
	(void)state;
	assert_contains(
		run_ok("pmucat pmus && pmucat list >/dev/null && test -s .local/share/pmucat/catalog.db"),
		"host: ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(options_go_before_or_after_the_command),
		HANDLE_TEST(bad_usage_and_bad_files_give_status_2),
		HANDLE_TEST(nothing_that_matches_gives_status_1),
		HANDLE_TEST(encode_goes_on_after_an_error),
		HANDLE_TEST(a_list_of_specs_skips_blanks_and_comments),
		HANDLE_TEST(a_scale_is_printed_short_and_exact),
		HANDLE_TEST(a_damaged_file_is_a_warning_with_status_0),
		HANDLE_TEST(control_characters_from_input_are_not_printed),
		HANDLE_TEST(pmus_are_folded_by_family_and_show_both_socket_numbers),
		HANDLE_TEST(a_grouped_list_shows_members_under_their_stem),
		HANDLE_TEST(a_machine_is_scanned_listed_used_and_forgotten),
		HANDLE_TEST(the_host_needs_no_set_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
