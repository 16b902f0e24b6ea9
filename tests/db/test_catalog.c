/* The catalog file: stored machines, its views, and files that cannot serve as one. */
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/answers.h"
#include "tests/support/disk.h"

#define CATALOG "data/catalog.db"

static const struct pmucat_options on_tree = { .root = "tree", .catalog = CATALOG };
static const struct pmucat_options on_stored = { .machine = "node", .catalog = CATALOG };

static int add_row(void *text, int count, char **values, char **names)
{
	const char **rows = text;

	(void)names;
	for (int i = 0; i < count; i++)
		*rows = text_of("%s%s%c", *rows, values[i] ? values[i] : "",
				i + 1 < count ? '|' : '\n');
	return 0;
}

static const char *query(const char *sql)
{
	const char *rows = "";
	sqlite3 *connection;

	assert_int_equal(sqlite3_open(CATALOG, &connection), SQLITE_OK);
	if (sqlite3_exec(connection, sql, add_row, &rows, NULL))
		fail_msg("%s: %s", sql, sqlite3_errmsg(connection));
	sqlite3_close(connection);
	return rows;
}

static void store_server(void)
{
	write_server();
	assert_int_equal(pmucat_store(must_open(on_tree), "node"), 0);
}

/* Neither reading nor writing may work, or change a byte. */
static void assert_refused_untouched(int err, const char *reason)
{
	struct pmucat *cat;

	run_ok("cp " CATALOG " before");
	assert_int_equal(try_open(on_stored, &cat), err);
	assert_contains(pmucat_get_error(cat), CATALOG ": ");
	assert_contains(pmucat_get_error(cat), reason);
	assert_int_equal(try_open((struct pmucat_options){ .catalog = CATALOG }, &cat),
			 err);
	cat = must_open((struct pmucat_options){ .catalog = CATALOG,
						 .flags = PMUCAT_NO_MACHINE });
	assert_int_equal(pmucat_forget(cat, "node"), err);
	assert_string_equal(run_ok("cmp " CATALOG " before && ls data"), "catalog.db\n");
}

static void a_stored_machine_needs_its_tree_no_more(void **state)
{
	struct pmucat *cat;

	(void)state;
	store_server();
	run_ok("rm -r tree");
	cat = must_open(on_stored);
	assert_string_equal(pmucat_machine_get_location(pmucat_get_machine(cat)),
			    "stored");
	assert_string_equal(
		placed_opens(cat, "imc_1/reads/,sched:sched_switch", NULL, "socket:1"),
		"uncore_imc_1 21 0x304 @4; tracepoint 2 0x12c @4-7");
}

static void damage_is_stored_with_the_machine(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	write_tree("tree", "PMU/uncore_imc_0/cpumask: x\nPMU/uncore_imc_1/type: x");
	assert_int_equal(pmucat_store(must_open(on_tree), "node"), 0);
	cat = must_open(on_stored);
	assert_contains(handle_warnings(cat), "uncore_imc_0/cpumask holds 'x'");
	assert_refused(cat, "imc_0//", "unavailable", "cpumask");
	assert_refused(cat, "imc_1//", "unavailable", "type");
}

static void machines_of_one_kind_keep_their_own_types(void **state)
{
	struct pmucat *cat;

	(void)state;
	store_server();
	write_tree("tree", "PMU/uncore_imc_0/type: 50");
	assert_int_equal(pmucat_store(must_open(on_tree), NULL), 0);
	assert_string_equal(
		query("SELECT machine, type FROM pmus WHERE name = 'uncore_imc_0' ORDER BY 1"),
		"node|20\ntree|50\n");
	assert_string_equal(query("SELECT count(DISTINCT hardware) FROM machines"),
			    "1\n");
	cat = must_open(on_stored);
	assert_opens(cat, "imc_0//", "uncore_imc_0 20 0x0 @0,4");
}

static void storing_again_replaces_the_machine_and_its_events(void **state)
{
	(void)state;
	store_server();
	write_tree("tree", "PMU/cpu/events/mem-loads: event=0x1");
	assert_int_equal(pmucat_store(must_open(on_tree), "node"), 0);
	assert_string_equal(query("SELECT terms FROM events WHERE name = 'mem-loads'"),
			    "event=0x1\n");
	assert_string_equal(query("SELECT count(*) FROM kind"), "1\n");
}

static void forgetting_removes_all_that_was_the_machines_alone(void **state)
{
	struct pmucat *cat;

	(void)state;
	store_server();
	cat = must_open(on_stored);
	assert_int_equal(pmucat_forget(cat, "node"), 0);
	assert_int_equal(pmucat_forget(cat, "node"), -ENOENT);
	assert_string_equal(
		query("SELECT count(*) FROM pmu UNION SELECT count(*) FROM binding UNION SELECT count(*) FROM shared_bytes"),
		"0\n");
	assert_opens(cat, "sched:sched_switch", "tracepoint 2 0x12c @0-7");
	assert_int_equal(try_open(on_stored, &cat), -ENOENT);
}

static void a_bad_name_stores_nothing(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	cat = must_open(on_tree);
	assert_int_equal(pmucat_store(cat, "host"), -EINVAL);
	assert_contains(pmucat_get_error(cat), "reserved");
	assert_int_equal(pmucat_store(cat, ""), -EINVAL);
	assert_int_equal(pmucat_store(cat, "a/b"), -EINVAL);
	assert_int_equal(pmucat_forget(cat, "node"), -ENOENT);
	assert_int_equal(access(CATALOG, F_OK), -1);
}

static void the_views_show_machines_pmus_and_winning_events(void **state)
{
	(void)state;
	store_server();
	assert_string_equal(query("SELECT name, cpus, sockets, pmus FROM machines"),
			    "node|0-7|2|6\n");
	assert_string_equal(
		query("SELECT family, \"index\", type, kind, cpus, domain, json_extract(format, '$.umask') FROM pmus WHERE name = 'uncore_imc_1'"),
		"uncore_imc|1|21|uncore|0,4|socket|config:8-15\n");
	assert_string_equal(
		query("SELECT name, pmu, source, terms FROM events WHERE name IN ('cycles', 'instructions', 'reads') ORDER BY 1"),
		"cycles|cpu|generic|config=0x0\ninstructions|cpu|sysfs|event=0xc0\nreads|uncore_imc|sysfs|event=0x4,umask=0x3\n");
}

static void the_events_view_shows_each_definition_that_wins_on_a_box(void **state)
{
	(void)state;
	write_server();
	write_tree("tree", "PMU/uncore_imc_1/events/reads: event=0x5");
	assert_int_equal(pmucat_store(must_open(on_tree), "node"), 0);
	assert_string_equal(
		query("SELECT terms FROM events WHERE name = 'reads' ORDER BY 1"),
		"event=0x4,umask=0x3\nevent=0x5\n");
}

static void the_file_has_an_id_a_version_and_no_wal(void **state)
{
	(void)state;
	store_server();
	assert_string_equal(
		query("PRAGMA application_id; PRAGMA user_version; PRAGMA journal_mode"),
		text_of("%d\n2\ndelete\n", 'P' << 24 | 'M' << 16 | 'U' << 8 | 'C'));
}

static void the_path_comes_from_the_option_then_the_environment(void **state)
{
	(void)state;
	write_server();
	open_as_host((struct pmucat_options){ 0 });
	assert_int_equal(unlink(".local/share/pmucat/catalog.db"), 0);
	setenv("XDG_DATA_HOME", text_of("%s/xdg", getenv("HOME")), 1);
	open_as_host((struct pmucat_options){ 0 });
	setenv("PMUCAT_DB", "variable.db", 1);
	open_as_host((struct pmucat_options){ 0 });
	open_as_host((struct pmucat_options){ .catalog = ":memory:" });
	assert_string_equal(
		run_ok("find . -name tree -prune -o -name .cache -prune -o -type f -print | LC_ALL=C sort"),
		"./:memory:\n./variable.db\n./xdg/pmucat/catalog.db\n");
}

static void a_file_that_is_no_database_is_refused(void **state)
{
	(void)state;
	write_file(CATALOG, "These are my notes.\n");
	assert_refused_untouched(-EINVAL, "no SQLite database");
}

static void a_foreign_database_is_refused(void **state)
{
	(void)state;
	write_file(CATALOG, "");
	query("CREATE TABLE machine (name)");
	assert_refused_untouched(-EINVAL, "another program's database");
}

static void a_newer_catalog_is_refused(void **state)
{
	(void)state;
	store_server();
	query("PRAGMA user_version = 1000");
	assert_refused_untouched(-EPROTONOSUPPORT, "format 1000");
}

static void a_catalog_that_is_cut_short_is_refused(void **state)
{
	(void)state;
	store_server();
	assert_int_equal(truncate(CATALOG, 6000), 0);
	assert_refused_untouched(-EBADMSG, "damaged");
}

static void a_machine_whose_bytes_are_damaged_is_refused(void **state)
{
	struct pmucat *cat;

	(void)state;
	store_server();
	query("UPDATE kind SET hardware = substr(hardware, 1, 40)");
	assert_int_equal(try_open(on_stored, &cat), -EBADMSG);
	assert_contains(pmucat_get_error(cat), "a machine cannot be read");
}

static void assert_refused_as_newer(const char *change)
{
	struct pmucat *cat;

	query(change);
	assert_int_equal(try_open(on_stored, &cat), -EPROTONOSUPPORT);
	assert_contains(pmucat_get_error(cat), "stored by a newer pmucat");
	assert_lacks(pmucat_get_error(cat), "damaged");
}

static void a_machine_of_a_newer_version_is_refused_as_newer(void **state)
{
	(void)state;
	write_file("m.yaml", "pmus: [{name: box, type: 10}]");
	run_ok("pmucat --db " CATALOG " --sysroot m.yaml scan --name node");
	assert_refused_as_newer(
		"UPDATE kind SET hardware = CAST(hardware || x'7f0102' AS BLOB)");
}

static void store_server_with_table(void)
{
	write_server();
	write_intel_cpuinfo("tree", 0x55);
	write_event_file("table.json", 3, 0x11);
	run_ok("export PMUCAT_DB=" CATALOG "; pmucat --sysroot tree import table.json &&"
	       " pmucat --sysroot tree scan --name node && rm -r .cache");
}

static void a_table_of_an_unknown_source_is_refused_as_newer(void **state)
{
	(void)state;
	store_server_with_table();
	assert_refused_as_newer(
		"UPDATE event_table SET source = 'later' WHERE import_id");
}

static void a_query_that_fails_is_not_called_damage(void **state)
{
	struct pmucat *cat;

	(void)state;
	store_server();
	query("ALTER TABLE machine RENAME COLUMN stamp TO other");
	assert_int_equal(try_open(on_stored, &cat), -EIO);
	assert_contains(pmucat_get_error(cat), "SQLite refused a query");
	assert_lacks(pmucat_get_error(cat), "damaged");
}

static ssize_t read_only_the_first_page(int fd, void *bytes, size_t size, off_t offset)
{
	errno = EIO;
	return offset < 4096 ? pread(fd, bytes, size, offset) : -1;
}

static void a_read_that_fails_is_not_called_damage(void **state)
{
	static const char *const calls[] = { "pread", "pread64" };
	sqlite3_vfs *vfs = sqlite3_vfs_find("unix");
	struct pmucat *cat;
	int err;

	(void)state;
	store_server();
	for (size_t i = 0; i < PCAT_COUNT(calls); i++)
		vfs->xSetSystemCall(vfs, calls[i],
				    (sqlite3_syscall_ptr)read_only_the_first_page);
	err = try_open(on_stored, &cat);
	vfs->xSetSystemCall(vfs, NULL, NULL);
	assert_contains(pmucat_get_error(cat), CATALOG ": Input/output error");
	assert_int_equal(err, -EIO);
}

/* Each source defines some name that another does too. */
static void the_events_view_agrees_with_the_list(void **state)
{
	(void)state;
	need_x86_libpfm4();
	store_server_with_table();
	write_file("arch/x86/mapfile.csv", "GenuineIntel-6-55,v1,x,core\n");
	write_quoted("arch/x86/x/a.json",
		     "[{'EventName': 'EV.1', 'EventCode': '0x21'},"
		     " {'EventName': 'MEM-LOADS', 'EventCode': '0x22'},"
		     " {'EventName': 'inst_retired.any_p', 'EventCode': '0x23'},"
		     " {'EventName': 'UNC_M_ONLY', 'EventCode': '0x24', 'Unit': 'iMC'}]");
	run_ok("pmucat --db " CATALOG " import arch");
	assert_string_equal(
		run_ok("'%s' " CATALOG " node", source_path("tests/checks/compare_view")),
		"");
	assert_string_equal(query("SELECT DISTINCT source FROM events ORDER BY 1"),
			    "generic\nintel\nlibpfm4\nlinux\nsysfs\n");
}

static void a_fifo_is_refused_without_waiting(void **state)
{
	struct pmucat *cat;

	(void)state;
	assert_int_equal(mkfifo("pipe", 0600), 0);
	assert_int_equal(try_open((struct pmucat_options){ .catalog = "pipe" }, &cat),
			 -EINVAL);
	assert_contains(pmucat_get_error(cat), "regular file");
}

static void an_empty_file_becomes_a_catalog(void **state)
{
	(void)state;
	write_file(CATALOG, "");
	store_server();
	assert_string_equal(query("SELECT name FROM machines"), "node\n");
}

static void a_read_only_catalog_is_read_and_the_host_stays_in_memory(void **state)
{
	struct pmucat *cat;

	(void)state;
	store_server();
	assert_int_equal(chmod(CATALOG, 0400) || chmod("data", 0500), 0);
	act_as_ordinary_user();
	cat = must_open(on_stored);
	assert_opens(cat, "imc_0//", "uncore_imc_0 20 0x0 @0,4");
	assert_int_equal(pmucat_store(cat, "copy"), -EROFS);
	assert_contains(pmucat_get_error(cat), "read-only");
	cat = open_as_host((struct pmucat_options){ .catalog = CATALOG });
	assert_opens(cat, "imc_0//", "uncore_imc_0 20 0x0 @0,4");
	assert_int_equal(chmod("data", 0700), 0);
	assert_string_equal(query("SELECT name FROM machines"), "node\n");
}

static void without_a_writable_place_it_works_in_memory(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	assert_int_equal(mkdir(".local", 0500), 0);
	act_as_ordinary_user();
	cat = open_as_host((struct pmucat_options){ 0 });
	assert_opens(cat, "cs", "software 1 0x3 @0-7");
	assert_int_equal(pmucat_store(cat, NULL), -EACCES);
	unsetenv("HOME");
	cat = open_as_host((struct pmucat_options){ 0 });
	assert_opens(cat, "cs", "software 1 0x3 @0-7");
	assert_int_equal(pmucat_store(cat, NULL), -EROFS);
}

static void an_open_handle_does_not_block_a_writer(void **state)
{
	struct pmucat *cat;

	(void)state;
	store_server();
	cat = must_open(on_stored);
	/* This connection does not wait for locks. */
	query("BEGIN EXCLUSIVE; DELETE FROM machine; COMMIT");
	assert_opens(cat, "sched:sched_switch", "tracepoint 2 0x12c @0-7");
}

static void a_reader_does_not_see_half_a_write(void **state)
{
	sqlite3 *writer;
	struct pmucat *cat;

	(void)state;
	store_server();
	assert_int_equal(sqlite3_open(CATALOG, &writer), SQLITE_OK);
	assert_int_equal(sqlite3_exec(writer, "BEGIN IMMEDIATE; DELETE FROM kind", NULL,
				      NULL, NULL),
			 SQLITE_OK);
	cat = must_open(on_stored);
	assert_opens(cat, "imc_0//", "uncore_imc_0 20 0x0 @0,4");
	cat = open_as_host((struct pmucat_options){ .catalog = CATALOG });
	assert_opens(cat, "imc_0//", "uncore_imc_0 20 0x0 @0,4");
	sqlite3_close(writer);
}

static void many_first_uses_at_once_all_succeed(void **state)
{
	(void)state;
	write_server();
	assert_string_equal(
		run_ok("for n in 1 2 3 4 5 6; do pmucat --db " CATALOG
		       " --sysroot tree scan --name n$n 2>&1 >/dev/null & done; wait"),
		"");
	assert_string_equal(query("SELECT count(*) FROM machines"), "6\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_stored_machine_needs_its_tree_no_more),
		HANDLE_TEST(damage_is_stored_with_the_machine),
		HANDLE_TEST(machines_of_one_kind_keep_their_own_types),
		HANDLE_TEST(storing_again_replaces_the_machine_and_its_events),
		HANDLE_TEST(forgetting_removes_all_that_was_the_machines_alone),
		HANDLE_TEST(a_bad_name_stores_nothing),
		HANDLE_TEST(the_views_show_machines_pmus_and_winning_events),
		HANDLE_TEST(the_events_view_shows_each_definition_that_wins_on_a_box),
		HANDLE_TEST(the_file_has_an_id_a_version_and_no_wal),
		HANDLE_TEST(the_path_comes_from_the_option_then_the_environment),
		HANDLE_TEST(a_file_that_is_no_database_is_refused),
		HANDLE_TEST(a_foreign_database_is_refused),
		HANDLE_TEST(a_newer_catalog_is_refused),
		HANDLE_TEST(a_catalog_that_is_cut_short_is_refused),
		HANDLE_TEST(a_machine_whose_bytes_are_damaged_is_refused),
		HANDLE_TEST(a_machine_of_a_newer_version_is_refused_as_newer),
		HANDLE_TEST(a_table_of_an_unknown_source_is_refused_as_newer),
		HANDLE_TEST(a_query_that_fails_is_not_called_damage),
		HANDLE_TEST(a_read_that_fails_is_not_called_damage),
		HANDLE_TEST(the_events_view_agrees_with_the_list),
		HANDLE_TEST(a_fifo_is_refused_without_waiting),
		HANDLE_TEST(an_empty_file_becomes_a_catalog),
		HANDLE_TEST(a_read_only_catalog_is_read_and_the_host_stays_in_memory),
		HANDLE_TEST(without_a_writable_place_it_works_in_memory),
		HANDLE_TEST(an_open_handle_does_not_block_a_writer),
		HANDLE_TEST(a_reader_does_not_see_half_a_write),
		HANDLE_TEST(many_first_uses_at_once_all_succeed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
