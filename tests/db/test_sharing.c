/* One user or process must not stop another. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "db/db.h"
#include "tests/support/answers.h"
#include "tests/support/disk.h"

#define USERS_CATALOG ".local/share/pmucat/catalog.db"
#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --clear-groups "
/* SQLite's readers lock bytes from here on. */
#define PENDING_BYTE 0x40000000

static const struct pmucat_options on_tree = { .root = "tree" };

static void import_for_all(int code)
{
	write_server();
	write_intel_cpuinfo("tree", 0xee);
	write_event_file("table.json", 20, code);
	run_ok("pmucat --sysroot tree import --system table.json");
}

static int import_again(void)
{
	const struct pmucat_options options = { .size = sizeof(options),
						.root = "tree",
						.flags = PMUCAT_SYSTEM_CATALOG };
	const char *const tables[] = { "table.json", NULL };
	struct pmucat *cat;
	int err = pmucat_open(&options, &cat);

	if (!err)
		err = pmucat_import_tables(cat, tables, NULL, NULL);
	pmucat_close(cat);
	return err;
}

static int fail_deleting(enum disk_call call)
{
	return call == DISK_DELETE ? EIO : 0;
}

/* The file then has the new events, with code 0x22, and only the journal has the old. */
static void kill_import_in_its_commit(void)
{
	pid_t child;
	int status;

	import_for_all(0x11);
	write_event_file("table.json", 30, 0x22);
	child = fork();
	if (!child) {
		*use_test_disk() = (struct disk){ fail_deleting, 0, true };
		_exit(!!import_again());
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	run_ok("test -s system.db-journal && grep -q event=0x22 system.db && rm -rf .cache");
}

static void after_an_interrupted_import_others_read_the_last_commit(void **state)
{
	struct pmucat *cat;

	(void)state;
	kill_import_in_its_commit();
	run_ok("chmod 444 system.db*");
	act_as_ordinary_user();
	cat = must_open(on_tree);
	assert_opens(cat, "EV.7", "cpu 4 0x711 @0-7");
	assert_refused(cat, "EV.25", "unknown-event", "EV.25");
	assert_string_equal(handle_warnings(cat), "");
	assert_int_equal(access("system.db-journal", F_OK), 0);
}

static void the_owner_repairs_it_unless_the_handle_is_read_only(void **state)
{
	const struct pmucat_options read_only = { .root = "tree",
						  .flags = PMUCAT_READ_ONLY };
	const char *before;

	(void)state;
	kill_import_in_its_commit();
	before = run_ok("cksum system.db*");
	assert_opens(must_open(read_only), "EV.7", "cpu 4 0x711 @0-7");
	assert_string_equal(run_ok("cksum system.db*"), before);
	assert_opens(must_open(on_tree), "EV.7", "cpu 4 0x711 @0-7");
	assert_int_equal(access("system.db-journal", F_OK), -1);
}

static void an_unreadable_journal_gives_a_warning_with_the_remedy(void **state)
{
	struct pmucat *cat;

	(void)state;
	kill_import_in_its_commit();
	run_ok("chmod 444 system.db && chmod 0 system.db-journal");
	act_as_ordinary_user();
	cat = must_open(on_tree);
	assert_contains(handle_warnings(cat), "system.db: a write was interrupted");
	assert_contains(handle_warnings(cat), "`pmucat tables`");
	assert_refused(cat, "EV.7", "unknown-event", "EV.7");
	assert_opens(cat, "cs", "software 1 0x3 @0-7");
}

/* A lock needs a descriptor. */
static void no_lock_is_held_between_calls(void **state)
{
	const struct pmucat_options options = { .machine = "tree",
						.flags = PMUCAT_SHORT_LIVED };
	struct pmucat_imports *imports;
	struct pmucat *cat;

	(void)state;
	write_event_file("table.json", 8, 0x11);
	write_server();
	write_intel_cpuinfo("tree", 0x55);
	run_ok("pmucat --sysroot tree import --system table.json && pmucat scan tree");
	cat = must_open(options);
	every_kind_of_answer(cat, NULL);
	assert_int_equal(pmucat_list_imports(cat, &imports), 0);
	assert_int_equal(pmucat_store(cat, "copy"), 0);
	assert_string_equal(
		run_ok("ls -l /proc/%d/fd | grep -e '[.]db' -e '[.]index'; :", getpid()),
		"");
	pmucat_imports_free(imports);
}

/* Whether a process keeps new readers out, as a writer does while it waits. */
static bool is_pending(int fd)
{
	struct flock lock = { .l_type = F_RDLCK, .l_start = PENDING_BYTE, .l_len = 1 };

	assert_int_equal(fcntl(fd, F_GETLK, &lock), 0);
	return lock.l_type != F_UNLCK;
}

/* A child that is suspended while it reads. */
static pid_t start_reader(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		struct pcat_diag diag = { 0 };
		struct pcat_db *db;

		if (!pcat_db_begin_read(&diag, "system.db", &db))
			raise(SIGSTOP);
		_exit(1);
	}
	assert_int_equal(waitpid(child, &status, WUNTRACED), child);
	assert_true(WIFSTOPPED(status));
	return child;
}

static void a_writer_that_waits_for_a_suspended_reader_lets_others_read(void **state)
{
	const char *during;
	pid_t reader;
	pid_t writer;
	int status;
	int fd;

	(void)state;
	import_for_all(0x11);
	write_event_file("table.json", 20, 0x22);
	reader = start_reader();
	writer = fork();
	if (!writer)
		_exit(!!import_again());
	fd = open("system.db", O_RDONLY | O_CLOEXEC);
	while (!is_pending(fd) && !waitpid(writer, &status, WNOHANG))
		usleep(1000);
	close(fd);
	during = run("rm -rf .cache; pmucat --sysroot tree encode EV.7").out;
	kill(reader, SIGKILL);
	assert_int_equal(waitpid(reader, &status, 0), reader);
	assert_int_equal(waitpid(writer, &status, 0), writer);
	/* It was still waiting after the other had its answer. */
	assert_int_equal(status, 0);
	assert_contains(during, "0x711");
	assert_opens(must_open(on_tree), "EV.7", "cpu 4 0x722 @0-7");
}

static void a_warning_lasts_until_the_next_refresh(void **state)
{
	struct pmucat_imports *imports;
	const char *warning;
	struct pmucat *cat;

	(void)state;
	import_for_all(0x11);
	assert_int_equal(chmod("system.db", 0), 0);
	act_as_ordinary_user();
	cat = must_open(on_tree);
	warning = pmucat_get_warning(cat, 0);
	assert_contains(warning, "system.db: Permission denied; going on without");
	assert_int_equal(pmucat_list_imports(cat, &imports), 0);
	pmucat_imports_free(imports);
	assert_null(pmucat_get_warning(cat, 1));

	assert_int_equal(chmod("system.db", 0644), 0);
	write_file("etc/bad.yaml", "aliases: [");
	assert_int_equal(pmucat_refresh(cat), -EINVAL);
	assert_ptr_equal(pmucat_get_warning(cat, 0), warning);
	assert_int_equal(unlink("etc/bad.yaml"), 0);
	assert_int_equal(pmucat_refresh(cat), 0);
	assert_string_equal(handle_warnings(cat), "");
	assert_opens(cat, "EV.7", "cpu 4 0x711 @0-7");
}

static void an_unreadable_alias_folder_gives_a_warning(void **state)
{
	(void)state;
	write_server();
	write_file("etc/site.yaml", "aliases: {cycles: 'cpu-cycles:u'}");
	assert_int_equal(chmod("etc", 0), 0);
	act_as_ordinary_user();
	assert_contains(handle_warnings(must_open(on_tree)), "/etc: Permission denied");
	assert_int_equal(chmod("etc", 0700), 0);
}

static void every_command_warns_once_of_an_unreadable_catalog_and_goes_on(void **state)
{
	static const char *const commands[] = { "-m z16 encode cycles", "machines",
						"diff z16 z16", "check -f e.txt z16",
						"-m z16 tables" };

	(void)state;
	need_root();
	run_ok("chmod 755 . && echo cycles >e.txt && cp \"$(command -v pmucat)\" . &&"
	       " pmucat -m z16 scan --name kept && chmod 600 " USERS_CATALOG);
	for (size_t i = 0; i < PCAT_COUNT(commands); i++) {
		run_ok(AS_NOBODY "./pmucat %s 2>errors", commands[i]);
		assert_string_equal(
			run_ok("grep -c 'warning: .*catalog.db: Permission denied' errors"),
			"1\n");
	}
}

static void root_creates_nothing_in_another_users_home(void **state)
{
	struct pmucat *cat;

	(void)state;
	need_root();
	write_server();
	run_ok("mkdir home && chown 65534 home");
	setenv("HOME", text_of("%s/home", getenv("HOME")), 1);
	cat = open_as_host((struct pmucat_options){ 0 });
	assert_opens(cat, "cs", "software 1 0x3 @0-7");
	assert_int_equal(pmucat_store(cat, "kept"), -EACCES);
	assert_contains(pmucat_get_error(cat), "another user's folder");
	assert_string_equal(run_ok("ls -A home"), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(after_an_interrupted_import_others_read_the_last_commit),
		HANDLE_TEST(the_owner_repairs_it_unless_the_handle_is_read_only),
		HANDLE_TEST(an_unreadable_journal_gives_a_warning_with_the_remedy),
		HANDLE_TEST(no_lock_is_held_between_calls),
		HANDLE_TEST(a_writer_that_waits_for_a_suspended_reader_lets_others_read),
		HANDLE_TEST(a_warning_lasts_until_the_next_refresh),
		HANDLE_TEST(an_unreadable_alias_folder_gives_a_warning),
		HANDLE_TEST(
			every_command_warns_once_of_an_unreadable_catalog_and_goes_on),
		HANDLE_TEST(root_creates_nothing_in_another_users_home),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
