/* Files of format 1 must give these answers in every later release. */
#include "tests/support/answers.h"
#include "tests/support/tables.h"

static const char *fixture(const char *name)
{
	return source_path(text_of("test-fixtures/version-1/%s", name));
}

static struct pmucat *open_with_aliases(const char *root, const char *machine)
{
	const char *aliases[] = { fixture("aliases.yaml"), NULL };

	return must_open((struct pmucat_options){ .root = root,
						  .machine = machine,
						  .catalog = TEST_CATALOG,
						  .alias_files = aliases });
}

static void copy_catalog(void)
{
	run_ok("cat '%s' >" TEST_CATALOG, fixture("catalog.db"));
	assert_string_equal(ask_catalog("PRAGMA user_version"), "1");
}

static void check_machine(struct pmucat *cat)
{
	const struct pmucat_event *reads = pmucat_config_get_event(
		pmucat_configs_get(configs_of(cat, "imc/reads/", NULL, NULL), 0));

	assert_string_equal(handle_warnings(cat), "");
	assert_opens(cat, "cpu/spins/", "cpu 4 0x13c @0-6");
	assert_opens(cat, "imc/reads/",
		     "uncore_imc_0 20 0x304 @0,4; uncore_imc_1 21 0x304 @0,4");
	assert_string_equal(placed_opens(cat, "imc_1/reads/", NULL, "socket:1"),
			    "uncore_imc_1 21 0x304 @4");
	assert_true(pmucat_event_get_scale(reads) == 0.25);
	assert_string_equal(pmucat_event_get_unit(reads), "KiB");
	assert_opens(cat, "sched:sched_switch", "tracepoint 2 0x13c @0-6");
	/* The umask's ninth bit is bit 32 of the config. */
	assert_opens(cat, "imc_0/wide-reads/", "uncore_imc_0 20 0x100000205 @0,4");
}

static void check_table(struct pmucat *cat)
{
	assert_opens(cat, "STALLS.LONG", "cpu 4 0x60004a3 @0-6");
	assert_opens(cat, "waiting", "cpu 4 0x60004a3 @0-6");
	assert_opens(cat, "UNC_M_WRITES",
		     "uncore_imc_0 20 0xc04 @0,4; uncore_imc_1 21 0xc04 @0,4");
}

static void the_machine_file_and_aliases_are_read(void **state)
{
	struct pmucat *cat = open_with_aliases(fixture("machine.yaml"), NULL);

	(void)state;
	check_machine(cat);
	assert_opens(cat, "waiting", "cpu 4 0x13c @0-6");
}

static void the_catalog_is_read(void **state)
{
	struct pmucat *cat;

	(void)state;
	copy_catalog();
	cat = open_with_aliases(NULL, "first");
	check_machine(cat);
	check_table(cat);
	check_table(open_with_aliases(fixture("machine.yaml"), NULL));
	assert_string_equal(
		ask_catalog("SELECT pmu || ' ' || description FROM events"
			    " WHERE machine = 'first' AND name = 'STALLS.LONG'"),
		"cpu Cycles with six stalls or more");
}

static void a_read_only_catalog_is_read_whole_and_stays_as_it_is(void **state)
{
	struct pmucat_machines *machines;
	struct pmucat_imports *imports;
	struct pmucat *cat;

	(void)state;
	copy_catalog();
	run_ok("chmod 444 " TEST_CATALOG " && cp -p " TEST_CATALOG " system.db");
	act_as_ordinary_user();
	cat = open_with_aliases(NULL, "first");
	check_machine(cat);
	check_table(cat);
	assert_int_equal(pmucat_list_machines(cat, &machines), 0);
	assert_string_equal(pmucat_machine_get_name(pmucat_machines_get(machines, 0)),
			    "first");
	pmucat_machines_free(machines);
	assert_int_equal(pmucat_store(cat, "second"), -EROFS);

	cat = must_open((struct pmucat_options){ .root = fixture("machine.yaml") });
	assert_opens(cat, "STALLS.LONG", "cpu 4 0x60004a3 @0-6");
	assert_int_equal(pmucat_list_imports(cat, &imports), 0);
	assert_int_equal(pmucat_import_get_event_count(pmucat_imports_get(imports, 0)),
			 2);
	pmucat_imports_free(imports);
	run_ok("cmp system.db '%s' && cmp system.db " TEST_CATALOG,
	       fixture("catalog.db"));
}

static void the_catalog_takes_changes(void **state)
{
	(void)state;
	copy_catalog();
	assert_int_equal(run_pmucat("-m first scan --name second").status, 0);
	check_machine(open_with_aliases(NULL, "second"));
	check_table(open_with_aliases(NULL, "second"));
	assert_int_equal(run_pmucat("tables --remove linux").status, 0);
	assert_refused(open_with_aliases(NULL, "first"), "STALLS.LONG", "unknown-event",
		       "STALLS.LONG");
}

static void a_snapshot_with_a_stray_scale_opens_with_a_warning(void **state)
{
	struct outcome outcome;

	(void)state;
	write_file("m.yaml",
		   "version: 1\nname: m\norigin: modelled\npmus:\n"
		   "- {name: a, type: 9, events: {rd: config=1, gone.scale: 0.5}}\n");
	outcome = run_pmucat("--sysroot m.yaml encode rd");
	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.err, "a/events/gone.scale has no effect");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(the_machine_file_and_aliases_are_read),
		HANDLE_TEST(the_catalog_is_read),
		HANDLE_TEST(a_read_only_catalog_is_read_whole_and_stays_as_it_is),
		HANDLE_TEST(the_catalog_takes_changes),
		HANDLE_TEST(a_snapshot_with_a_stray_scale_opens_with_a_warning),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
