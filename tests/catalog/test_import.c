/* What every import does: precedence, replacement, removal, and refusing bad input. */
#include <errno.h>
#include <string.h>

#include "tests/support/tables.h"

/* Gives the event E the codes 1 to 4, in the order of precedence. */
static void write_sources(void)
{
	write_x86_machine("m", "GenuineIntel", 6, 0xee, 1);
	write_quoted("one.json", "{'Events': [{'EventName': 'E', 'EventCode': '1'}]}");
	write_file("perfmon/mapfile.csv", "GenuineIntel-6-EE,V1,/X/core.json,core,,,\n");
	write_quoted("perfmon/X/core.json",
		     "{'Events': [{'EventName': 'E', 'EventCode': '2'}]}");
	write_file("arch/x86/mapfile.csv", "GenuineIntel-6-E[EF],v7,x,core\n");
	write_quoted("arch/x86/x/a.json", "[{'EventName': 'e', 'EventCode': '3'}]");
	write_quoted(
		"dump.json",
		"[{'EventName': 'e', 'EventType': 'Kernel PMU event', 'Encoding': 'cpu/event=4/'}]");
}

static void check_precedence(const char *paths)
{
	static const char *const names[] = { "intel-one@GenuineIntel-6-EE", "intel",
					     "linux", "perf-list@GenuineIntel-6-EE" };

	write_sources();
	assert_int_equal(run_pmucat("--sysroot m scan --name kept").status, 0);
	run_ok("for path in %s; do pmucat --db " TEST_CATALOG
	       " --sysroot m import $path; done",
	       paths);
	for (size_t i = 0; i < PCAT_COUNT(names); i++) {
		const char *terms = text_of("event=0x%zu", i + 1);

		assert_string_equal(opens_on("m", "E"), text_of("cpu=0x%zu", i + 1));
		assert_contains(run_pmucat("-m kept -j list '[e]'").out, terms);
		assert_string_equal(
			ask_catalog(
				"SELECT terms FROM events WHERE machine = 'kept' AND lower(name) = 'e'"),
			terms);
		assert_int_equal(
			run_pmucat(text_of("tables --remove %s", names[i])).status, 0);
	}
	assert_contains(opens_on("m", "E"), "unknown-event: ");
	assert_string_equal(
		ask_catalog("SELECT count(*) FROM definition WHERE key = 'e'"), "0");
}

static void precedence_holds_in_one_order(void **state)
{
	(void)state;
	check_precedence("one.json perfmon arch dump.json");
}

static void precedence_holds_in_the_other(void **state)
{
	(void)state;
	check_precedence("dump.json arch perfmon one.json");
}

static void sysfs_lies_between_linux_and_a_dump(void **state)
{
	(void)state;
	write_sources();
	write_tree("m", "PMU/cpu/events/e: event=9\n");
	import_ok("--sysroot m dump.json");
	assert_string_equal(opens_on("m", "e"), "cpu=0x9");
	import_ok("arch");
	assert_string_equal(opens_on("m", "e"), "cpu=0x3");
}

static void importing_again_replaces(void **state)
{
	(void)state;
	write_sources();
	import_ok("arch");
	run_ok("mv arch newer");
	write_quoted("newer/x86/x/a.json", "[{'EventName': 'f', 'EventCode': '5'}]");
	import_ok("newer");
	assert_string_equal(opens_on("m", "f"), "cpu=0x5");
	assert_contains(opens_on("m", "e"), "unknown-event: ");
	assert_contains(import_refused("newer newer/"), "would replace");
}

static void a_file_serves_its_model_alone(void **state)
{
	(void)state;
	write_sources();
	write_x86_machine("sibling", "GenuineIntel", 6, 0xee, 8);
	write_x86_machine("other", "GenuineIntel", 6, 0xef, 1);
	import_ok("--sysroot m one.json");
	assert_string_equal(opens_on("sibling", "E"), "cpu=0x1");
	assert_contains(opens_on("other", "E"), "unknown-event: ");
	import_ok("--cpu genuineintel-6-ef one.json");
	assert_string_equal(opens_on("other", "E"), "cpu=0x1");
}

static void steppings_that_are_different_cpus_stay_apart(void **state)
{
	(void)state;
	write_sources();
	write_x86_machine("early", "GenuineIntel", 6, 0x55, 4);
	write_x86_machine("late", "GenuineIntel", 6, 0x55, 7);
	import_ok("--sysroot early one.json");
	assert_string_equal(opens_on("early", "E"), "cpu=0x1");
	assert_contains(opens_on("late", "E"), "unknown-event: ");
}

static void a_doubtful_cpu_is_pointed_out(void **state)
{
	(void)state;
	write_sources();
	write_tree("nameless", "PMU/cpu/type: 4\n");
	assert_contains(import_refused("--sysroot nameless one.json"), "--cpu");
	assert_contains(import_refused("--cpu sapphirerapids one.json"),
			"GenuineIntel-6-8F");
	assert_contains(import_refused("--cpu GenuineIntel-6-143 one.json"), "in hex");
	assert_contains(import_ok("--cpu AuthenticAMD-25-11 one.json"), "no Intel CPU");
}

static void one_of_linuxs_files_ranks_as_linuxs(void **state)
{
	(void)state;
	write_sources();
	import_ok("--sysroot m perfmon arch/x86/x/a.json");
	assert_string_equal(opens_on("m", "E"), "cpu=0x2");
	assert_contains(run_pmucat("tables").out, "linux-a@GenuineIntel-6-EE");
	write_quoted(
		"device.json",
		"[{'EventName': 'd', 'EventCode': '1', 'Unit': 'box', 'Compat': 'v1'}]");
	assert_contains(import_refused("--sysroot m device.json"),
			"device.json:1: Compat");
}

static void a_part_of_a_repository_points_to_the_whole(void **state)
{
	(void)state;
	write_sources();
	assert_contains(import_refused("perfmon/X"), "/perfmon, whose mapfile.csv");
	assert_contains(import_refused("perfmon/mapfile.csv"), "/perfmon, whose");
	assert_contains(import_refused("arch/x86/x"), "/arch/x86, whose");
}

static void without_a_table_an_unknown_name_points_to_import(void **state)
{
	(void)state;
	write_sources();
	assert_contains(opens_on("m", "NO.SUCH_EVENT"), "pmucat update");
	import_ok("arch");
	assert_lacks(opens_on("m", "NO.SUCH_EVENT"), "pmucat update");
}

static void windows_files_load_the_same(void **state)
{
	(void)state;
	write_sources();
	write_file("arch/x86/mapfile.csv",
		   "\xef\xbb\xbf\"Family-model\",Version,Filename,EventType\r\n,,,\r\n"
		   "\"GenuineIntel-6-E{1,2}\", v7, x, core\r\n");
	write_quoted("arch/x86/x/a.json",
		     "\xef\xbb\xbf[\r\n{'EventName': 'e', 'EventCode': '3'}\r\n]");
	import_ok("arch");
	assert_string_equal(opens_on("m", "e"), "cpu=0x3");
}

static void a_broken_file_is_named_and_changes_nothing(void **state)
{
	static const struct {
		const char *event;
		const char *message;
	} faults[] = {
		{ "{'EventName': 'x',\n'EventCode' '1'}", "b.json:3: not valid JSON" },
		{ "{'EventName': 'x', 'UMask': '1',\n'UMask': '2'}",
		  "b.json:3: not valid JSON" },
		{ "{'EventName': 'x', 'Other': [1, {'a': '}'}],\n\n'UMask': '0xZZ'}",
		  "b.json:4: UMask is '0xZZ'" },
		{ "{'EventName': 'x', 'UMask': '-1'}", "b.json:2: UMask is '-1'" },
		{ "{'EventName': 'x', 'UMask': 1.5}", "b.json:2: UMask must be" },
		{ "{'EventName': 'x', 'UMask': '0x10000000000000000'}",
		  "wider than 64 bits" },
		{ "{'EventName': 'x', 'UMaskExt': '0x100000000000000'}",
		  "wider than 56 bits" },
		{ "{'EventName': 'x', 'CounterMask': '1,2'}", "must be one number" },
		{ "{'EventName': 'x', 'Counter': 'any'}", "b.json:2: Counter is 'any'" },
		{ "{'EventName': 'x', 'ScaleUnit': 'MiB'}", "b.json:2: ScaleUnit" },
		{ "{'EventName': 'x', 'Filter': 'a=b'}", "b.json:2: Filter" },
		{ "{'EventName': 'x', 'Compat': '(a'}",
		  "b.json:2: cannot use the Compat" },
		{ "{'EventName': 'x\\u001b'}", "b.json:2: EventName holds a control" },
		{ "\n{'EventCode': '1'}", "b.json:3: the event has no EventName" },
		{ "\nnull", "b.json:3: an event must be a JSON object" },
	};

	(void)state;
	write_sources();
	import_ok("arch");
	run_ok("cp " TEST_CATALOG " before");
	for (size_t i = 0; i < PCAT_COUNT(faults); i++) {
		write_quoted("arch/x86/x/b.json",
			     text_of("[{'EventName': 'fine', 'Deprecated': null},\n%s]",
				     faults[i].event));
		assert_contains(import_refused("perfmon arch"), faults[i].message);
	}
	run_ok("cmp " TEST_CATALOG " before");
}

static void a_broken_map_is_named(void **state)
{
	static const struct {
		const char *row;
		const char *message;
	} faults[] = {
		{ "A;v1;x;core", "expected a CPU" },
		{ "\"A,v1,x,core", "a quote is not closed" },
		{ "A,v1,../x86/x,core", "'../x86/x' leads out" },
		{ "A[,v1,x,core", "cannot use the CPU" },
		{ "((A{200}){200}){200},v1,x,core", "cannot use the CPU" },
	};

	(void)state;
	write_sources();
	for (size_t i = 0; i < PCAT_COUNT(faults); i++) {
		write_file("arch/x86/mapfile.csv",
			   text_of("# Rows\n%s\n", faults[i].row));
		assert_contains(import_refused("arch"),
				text_of("arch/x86/mapfile.csv:2: %s", faults[i].message));
	}
	write_file("arch/x86/mapfile.csv", "Version,Filename,EventType\nv1,x,core\n");
	assert_contains(import_refused("arch"), "mapfile.csv:2: expected a CPU");
}

static void a_name_with_two_meanings_is_unavailable(void **state)
{
	(void)state;
	write_sources();
	write_quoted(
		"arch/x86/x/b.json",
		"[{'EventName': 'E', 'EventCode': '9'},"
		" {'EventName': 'same', 'EventCode': '1'}, {'EventName': 'same', 'EventCode': '0x01'}]");
	assert_contains(import_ok("arch"), "defines it twice");
	assert_contains(opens_on("m", "e"), "as event=0x3 and as event=0x9");
	assert_string_equal(opens_on("m", "same"), "cpu=0x1");
}

static void what_is_no_table_is_refused(void **state)
{
	(void)state;
	write_sources();
	write_file("empty", "");
	write_file("cut.json", "[\n{\n");
	write_file("notes.txt", "Hello\n");
	write_file("tables.deb", "!<arch>\ndebian-binary   1");
	write_quoted("none.json", "{'Events': []}");
	assert_contains(import_refused("absent"), "absent: No such file");
	assert_contains(import_refused("empty"), "empty: is empty");
	assert_contains(import_refused("cut.json"), "cut.json:3: not valid JSON");
	assert_contains(import_refused("notes.txt"), "perf list --json");
	assert_contains(import_refused("m"), "m: no event tables");
	assert_contains(import_refused("tables.deb"), "unpack");
	assert_contains(import_refused("--sysroot m none.json"), "holds no events");
	run_ok("test ! -e " TEST_CATALOG);
}

static void odd_entries_of_a_folder_do_not_hang(void **state)
{
	(void)state;
	write_sources();
	run_ok("ln -s .. arch/x86/x/up && ln -s . arch/x86/here && mkfifo arch/x86/x/pipe");
	import_ok("arch");
	run_ok("mkfifo arch/x86/x/b.json");
	assert_contains(import_refused("arch"), "b.json: not a regular file");
	run_ok("rm arch/x86/x/b.json && ln -s b.json arch/x86/x/b.json");
	assert_contains(import_refused("arch"), "b.json: Too many levels");
	run_ok("rm arch/x86/x/b.json && truncate -s 65M arch/x86/x/b.json");
	assert_contains(import_refused("arch"), "b.json: larger than the limit");
	run_ok("rm perfmon/mapfile.csv && mkfifo perfmon/mapfile.csv");
	assert_contains(import_refused("perfmon"), "not a regular file");
}

static void removal_is_all_or_nothing(void **state)
{
	struct outcome outcome;

	(void)state;
	write_sources();
	import_ok("arch perfmon");
	outcome = run_pmucat("tables --remove intel linus");
	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.err, "'linux'");
	assert_string_equal(opens_on("m", "E"), "cpu=0x2");
}

static void the_systems_tables_serve_a_user_who_names_no_catalog(void **state)
{
	static const char start[] =
		"unset PMUCAT_DB; export PMUCAT_SYSTEM_DB=$PWD/all/c.db;";
	struct outcome outcome;

	(void)state;
	write_sources();
	run_ok("%s umask 077; pmucat import --system arch", start);
	assert_string_equal(run_ok("stat -c %%a all all/c.db"), "755\n644\n");
	assert_contains(run_ok("%s pmucat --sysroot m -j encode e", start), "\"0x3\"");
	assert_int_equal(run("%s pmucat --db own --sysroot m encode e", start).status, 1);
	assert_contains(run_ok("%s pmucat -j tables", start), "all/c.db");
	outcome = run("%s pmucat tables --remove linux", start);
	assert_contains(outcome.err, "--system");
	run_ok("%s pmucat tables --system --remove linux", start);
	assert_int_equal(run("%s pmucat --sysroot m encode e", start).status, 1);
}

static bool stop_at(void *data, const char *step, uint64_t done, uint64_t total)
{
	assert_true(done > 0 && (!total || done <= total));
	return strcmp(step, data);
}

static void a_program_imports_lists_and_stops(void **state)
{
	struct pmucat_options where = { .size = sizeof(where),
					.root = "m",
					.catalog = TEST_CATALOG };
	char step[] = "storing";
	struct pmucat_import_options stopping = { .size = sizeof(stopping),
						  .progress = stop_at,
						  .progress_data = step };
	const char *const paths[] = { "arch", NULL };
	const struct pmucat_import *import;
	const struct pmucat_table *table;
	struct pmucat_configs *configs;
	struct pmucat_imports *imports;
	struct pmucat *cat;

	(void)state;
	write_sources();
	assert_int_equal(pmucat_open(&where, &cat), 0);
	assert_int_equal(pmucat_import_tables(cat, paths, &stopping, NULL), -ECANCELED);
	assert_contains(opens_on("m", "e"), "unknown-event: ");
	assert_int_equal(pmucat_import_tables(cat, paths, NULL, NULL), 0);
	assert_int_equal(pmucat_refresh(cat), 0);
	assert_int_equal(pmucat_encode(cat, "e", NULL, &configs), 0);
	pmucat_configs_free(configs);
	assert_int_equal(pmucat_list_imports(cat, &imports), 0);
	pmucat_close(cat);

	assert_int_equal(pmucat_imports_get_count(imports), 1);
	import = pmucat_imports_get(imports, 0);
	assert_string_equal(pmucat_import_get_name(import), "linux");
	assert_int_equal(pmucat_import_get_event_count(import), 1);
	table = pmucat_import_get_table(import, 0);
	assert_string_equal(pmucat_table_get_name(table), "linux/x86/x");
	assert_string_equal(pmucat_table_get_version(table), "v7");
	assert_string_equal(pmucat_table_get_patterns(table), "GenuineIntel-6-E[EF]");
	assert_true(pmucat_table_is_selected(table));
	assert_null(pmucat_import_get_table(import, 1));
	pmucat_imports_free(imports);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(precedence_holds_in_one_order),
		SCRATCH_TEST(precedence_holds_in_the_other),
		SCRATCH_TEST(sysfs_lies_between_linux_and_a_dump),
		SCRATCH_TEST(importing_again_replaces),
		SCRATCH_TEST(a_file_serves_its_model_alone),
		SCRATCH_TEST(steppings_that_are_different_cpus_stay_apart),
		SCRATCH_TEST(a_doubtful_cpu_is_pointed_out),
		SCRATCH_TEST(one_of_linuxs_files_ranks_as_linuxs),
		SCRATCH_TEST(a_part_of_a_repository_points_to_the_whole),
		SCRATCH_TEST(without_a_table_an_unknown_name_points_to_import),
		SCRATCH_TEST(windows_files_load_the_same),
		SCRATCH_TEST(a_broken_file_is_named_and_changes_nothing),
		SCRATCH_TEST(a_broken_map_is_named),
		SCRATCH_TEST(a_name_with_two_meanings_is_unavailable),
		SCRATCH_TEST(what_is_no_table_is_refused),
		SCRATCH_TEST(odd_entries_of_a_folder_do_not_hang),
		SCRATCH_TEST(removal_is_all_or_nothing),
		SCRATCH_TEST(the_systems_tables_serve_a_user_who_names_no_catalog),
		SCRATCH_TEST(a_program_imports_lists_and_stops),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
