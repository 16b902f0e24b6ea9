/* The catalog under kills, a full disk, crowds and damage. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "db/connection.h"
#include "tests/support/answers.h"
#include "tests/support/disk.h"

#define PAGE 4096
#define EVENTS 120
#define CROWD 8

typedef int change_function(struct pmucat *cat);

static char message[1024];
static int calls_left;
static int expected_error;

static int import_table(struct pmucat *cat)
{
	return pmucat_import_tables(cat, (const char *[]){ "table.json", NULL }, NULL,
				    NULL);
}

static int scan(struct pmucat *cat)
{
	return pmucat_store(cat, "kept");
}

static int open_catalog(const char *root, const char *machine, struct pmucat **cat)
{
	struct pmucat_options options = { .size = sizeof(options),
					  .root = root,
					  .machine = machine,
					  .catalog = TEST_CATALOG };

	return pmucat_open(&options, cat);
}

static int finish(struct pmucat *cat, int err)
{
	snprintf(message, sizeof(message), "%s", pmucat_get_error(cat));
	pmucat_close(cat);
	return err;
}

/* Without a change, it only reads. */
static int apply(change_function *change)
{
	struct pmucat_imports *imports = NULL;
	struct pmucat *cat;
	int err = open_catalog("m.yaml", NULL, &cat);

	/* An open may be answered from the cache, and a list of imports never is. */
	if (!err)
		err = change ? change(cat) : pmucat_list_imports(cat, &imports);
	pmucat_imports_free(imports);
	return finish(cat, err);
}

static void must_apply(change_function *change)
{
	if (apply(change))
		fail_msg("%s", message);
}

/* Both differ for each code, and are large enough to span many pages. */
static void write_inputs(int code)
{
	write_event_file("table.json", EVENTS, code);
	write_file("m.yaml",
		   text_of("cpu_id: GenuineIntel-6-EE-1\n"
			   "pmus:\n"
			   "- name: cpu\n"
			   "  format: {event: 'config:0-7', umask: 'config:8-15'}\n"
			   "- name: box_{0..39}\n"
			   "  cpumask: socket\n"
			   "  format: {event: 'config:0-7'}\n"
			   "  caps: {padding: x%0700d}\n"
			   "  events: {reads: event=%d}\n",
			   code, code));
}

static void fill_catalog(void)
{
	write_inputs(1);
	must_apply(import_table);
	must_apply(scan);
}

static int fail_one_call(enum disk_call call)
{
	return call != DISK_READ && !calls_left-- ? EIO : 0;
}

/* Returns whether it came to that point. */
static bool kill_at(int point, change_function *change, uint64_t *seed)
{
	unsigned int torn_sectors = next_random(seed) % 8;
	pid_t child = fork();
	int status;

	assert_true(child >= 0);
	if (!child) {
		*use_test_disk() = (struct disk){ fail_one_call, torn_sectors, true };
		calls_left = point;
		_exit(!!apply(change));
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	if (status)
		assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
	return status;
}

/* Every other time, the process that rolls the journal back is killed as well. */
static bool kill_and_recover(int point, change_function *change, uint64_t *seed)
{
	bool was_killed = kill_at(point, change, seed);

	if (point % 2)
		kill_at((int)(next_random(seed) % 16), NULL, seed);
	return was_killed;
}

/* It stays full, so that even the rollback cannot write. */
static int fill_up(enum disk_call call)
{
	if (call == DISK_READ || call == DISK_TRUNCATE || call == DISK_DELETE ||
	    calls_left-- > 0)
		return 0;
	/* Only for a write does SQLite pass the cause on. */
	if (!expected_error)
		expected_error = call == DISK_WRITE ? -ENOSPC : -EIO;
	return ENOSPC;
}

static bool fill_disk_at(int point, change_function *change, uint64_t *seed)
{
	int err;

	*use_test_disk() = (struct disk){ fill_up, next_random(seed) % 8, false };
	calls_left = point;
	expected_error = 0;
	err = apply(change);
	use_test_disk();
	if (err == -ENOSPC)
		assert_contains(message, TEST_CATALOG ": No space left on device");
	else
		assert_int_equal(err, expected_error);
	return expected_error;
}

/* A reader that may not repair the file must see what a repair would give. */
static uint64_t hash_without_repair(void)
{
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	struct pcat_diag diag = { 0 };

	if (pcat_db_begin_read(&diag, TEST_CATALOG, &db))
		fail_msg("%s", pcat_diag_message(&diag));
	pcat_diag_clear(&diag);
	return db ? hash_database(db->connection) : 0;
}

/* Interrupts the change at each of its calls in turn. Returns how many there are. */
static int interrupt_everywhere(bool (*interrupt)(int, change_function *, uint64_t *),
				change_function *change)
{
	struct saved_file start = save_catalog();
	uint64_t before = hash_catalog();
	uint64_t seed = 1;
	uint64_t after;
	int point = 0;

	must_apply(change);
	after = hash_catalog();
	assert_true(before != after);
	for (;; point++) {
		restore_catalog(start);
		if (!interrupt(point, change, &seed))
			break;
		if (hash_without_repair() != before)
			fail_msg("a reader sees a mixed catalog after call %d", point);
		/* A reader or a writer may be the next to come. */
		must_apply(point % 3 ? NULL : change);
		if (hash_catalog() != (point % 3 ? before : after))
			fail_msg("a mixed catalog after call %d", point);
	}
	assert_true(hash_catalog() == after);
	free(start.bytes);
	return point;
}

static void interrupt_all_changes(bool (*interrupt)(int, change_function *, uint64_t *))
{
	int points;

	use_test_disk();
	write_inputs(1);
	points = interrupt_everywhere(interrupt, scan);
	restore_catalog((struct saved_file){ 0 });
	points += interrupt_everywhere(interrupt, import_table);
	must_apply(scan);
	write_inputs(2);
	points += interrupt_everywhere(interrupt, import_table);
	points += interrupt_everywhere(interrupt, scan);
	print_message("%d points\n", points);
	assert_true(points >= 300);
}

static void a_kill_leaves_the_old_catalog_or_the_new(void **state)
{
	(void)state;
	interrupt_all_changes(kill_and_recover);
}

static void a_full_disk_is_named_and_leaves_the_old_catalog(void **state)
{
	(void)state;
	interrupt_all_changes(fill_disk_at);
}

/* Each process starts when the one pipe closes. The host's scan is a write too. */
static void run_crowd(int round)
{
	const char *script = "";

	for (int i = 0; i < CROWD; i++) {
		const char *const jobs[] = {
			text_of("--sysroot m.yaml scan --name m%d-%d", round, i),
			"--sysroot m.yaml import table.json",
			"--sysroot m.yaml list",
			"encode task-clock",
		};

		script = text_of("%s { cat <&3; pmucat --db " TEST_CATALOG
				 " %s >/dev/null || echo failed: %d; } &",
				 script, jobs[i % PCAT_COUNT(jobs)], i);
	}
	assert_string_equal(run_ok("sleep 0.05 | { %s wait; } 3<&0 2>errors; "
				   "grep " TEST_CATALOG " errors; :",
				   script),
			    "");
}

static void eight_processes_at_once_all_succeed(void **state)
{
	(void)state;
	write_inputs(1);
	for (int attempt = 0; attempt < 4; attempt++) {
		restore_catalog((struct saved_file){ 0 });
		run_crowd(0);
		run_crowd(1);
		assert_true(hash_catalog());
		assert_string_equal(
			ask_catalog("SELECT group_concat(machine, ' ') FROM"
				    " (SELECT machine FROM events WHERE name = 'EV.7'"
				    " ORDER BY machine)"),
			"m0-0 m0-4 m1-0 m1-4");
	}
}

/* Any answer that it gives must be the right one. */
static int read_stored(void)
{
	struct pmucat *cat;
	int err = open_catalog(NULL, "kept", &cat);

	for (int i = 0; !err && i < EVENTS; i++)
		assert_contains(placed_opens(cat, text_of("EV.%d", i), NULL, NULL),
				text_of("cpu 4 0x%x @", i << 8 | 1));
	if (!err)
		assert_contains(placed_opens(cat, "box_39/reads/", NULL, NULL), " 0x1 @");
	return finish(cat, err);
}

/* Damage is found where it is read. Returns how many of the three uses met it. */
static int use_damaged(struct saved_file damaged)
{
	change_function *const uses[] = { NULL, import_table, scan };
	int refusals = 0;

	for (size_t i = 0; i < PCAT_COUNT(uses); i++) {
		restore_catalog(damaged);
		if (!(uses[i] ? apply(uses[i]) : read_stored()))
			continue;
		refusals++;
		assert_contains(message, TEST_CATALOG ": ");
		assert_contains(message, "damaged");
		assert_contains(message, "move it away");
		assert_true(catalog_is_unchanged(damaged));
	}
	return refusals;
}

static void a_truncated_catalog_is_refused_and_kept(void **state)
{
	struct saved_file whole;

	(void)state;
	use_test_disk();
	fill_catalog();
	whole = save_catalog();
	for (size_t cut = 1; cut < whole.length; cut = cut * 3 / 2 + 1) {
		size_t lengths[] = { cut, (cut / PAGE + 1) * PAGE, whole.length - cut };

		for (size_t i = 0; i < PCAT_COUNT(lengths); i++) {
			struct saved_file part = { whole.bytes, lengths[i] };

			if (part.length < whole.length && use_damaged(part) != 3)
				fail_msg("%zu of %zu bytes pass", part.length,
					 whole.length);
		}
	}
	free(whole.bytes);
}

static void an_overwritten_page_gives_no_wrong_answer(void **state)
{
	struct saved_file file;
	size_t noticed = 0;
	uint64_t seed = 1;

	(void)state;
	use_test_disk();
	fill_catalog();
	file = save_catalog();
	for (size_t start = 0; start < file.length; start += PAGE) {
		char *page = file.bytes + start;
		char original[PAGE];

		memcpy(original, page, PAGE);
		memset(page, 0, PAGE);
		noticed += !!use_damaged(file);
		for (size_t i = 0; i < PAGE; i++)
			page[i] = (char)next_random(&seed);
		noticed += !!use_damaged(file);
		memcpy(page, original, PAGE);
	}
	assert_true(noticed > file.length / PAGE);
	free(file.bytes);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_kill_leaves_the_old_catalog_or_the_new),
		HANDLE_TEST(a_full_disk_is_named_and_leaves_the_old_catalog),
		HANDLE_TEST(eight_processes_at_once_all_succeed),
		HANDLE_TEST(a_truncated_catalog_is_refused_and_kept),
		HANDLE_TEST(an_overwritten_page_gives_no_wrong_answer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
