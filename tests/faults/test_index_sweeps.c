/* The index under kills, damage, a full disk and crowds. No answer may change. */
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/support/answers.h"
#include "tests/support/disk.h"

#define CACHE ".cache/pmucat"
#define CHANGES_PER_FILE 24
#define CROWD 12

static struct {
	int writes_left; /* before the fault; negative for none */
	bool is_fatal;
	bool has_failed;
} disk = { .writes_left = -1 };

/* NOLINTBEGIN: the linker chooses these names. */
ssize_t __real_write(int fd, const void *bytes, size_t size);
ssize_t __wrap_write(int fd, const void *bytes, size_t size);

/* Stores half of the bytes, and then kills the process or stays full. */
ssize_t __wrap_write(int fd, const void *bytes, size_t size)
{
	if (disk.has_failed) {
		errno = ENOSPC;
		return -1;
	}
	if (disk.writes_left < 0 || disk.writes_left--)
		return __real_write(fd, bytes, size);
	disk.has_failed = true;
	size = __real_write(fd, bytes, size / 2);
	if (disk.is_fatal)
		raise(SIGKILL);
	return (ssize_t)size;
}
/* NOLINTEND */

static const char *answer(void)
{
	const struct pmucat_options options = { .size = sizeof(options),
						.machine = "tree" };
	const char *answers;
	struct pmucat *cat;

	if (pmucat_open(&options, &cat))
		fail_msg("%s", pmucat_get_error(cat));
	answers = every_kind_of_answer(cat, NULL);
	pmucat_close(cat);
	return answers;
}

/* Returns the right answers, and leaves a full cache. */
static const char *set_up(void)
{
	const char *answers;

	write_server();
	write_intel_cpuinfo("tree", 0x55);
	write_event_file("table.json", 50, 0x11);
	run_ok("pmucat --sysroot tree import table.json && pmucat scan tree && rm -r .cache");
	answers = answer();
	assert_contains(answers, "cpu 4 0x711 @0-7");
	assert_contains(answers, "cpu 4 0x20d1 @0-7");
	return answers;
}

static void a_kill_during_any_write_changes_no_answer(void **state)
{
	const char *right = set_up();
	int status = 1;
	int point = 0;

	(void)state;
	for (; status; point++) {
		pid_t child;

		pcat_remove_tree(CACHE);
		child = fork();
		if (!child) {
			disk.writes_left = point;
			disk.is_fatal = true;
			_exit(!!strcmp(answer(), right));
		}
		assert_int_equal(waitpid(child, &status, 0), child);
		assert_true(!status ||
			    (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
		assert_string_equal(answer(), right);
	}
	assert_true(point > 5);
}

static void a_full_disk_changes_no_answer_and_leaves_no_scrap(void **state)
{
	const char *right = set_up();
	bool has_failed = true;
	int point = 0;

	(void)state;
	for (; has_failed; point++) {
		const char *answers;

		pcat_remove_tree(CACHE);
		disk.writes_left = point;
		answers = answer();
		has_failed = disk.has_failed;
		disk.writes_left = -1;
		disk.has_failed = false;
		assert_string_equal(answers, right);
		assert_lacks(run_ok("ls " CACHE), ".index-");
		assert_string_equal(answer(), right);
	}
	assert_true(point > 5);
}

typedef void damage_function(struct saved_file *file, int turn, uint64_t *seed);

static void damage_each_file(damage_function *damage, int turns)
{
	const char *right = set_up();
	uint64_t seed = 1;
	glob_t paths;

	assert_int_equal(glob(CACHE "/*", 0, NULL, &paths), 0);
	assert_true(paths.gl_pathc > 5);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		const char *path = paths.gl_pathv[i];

		for (int turn = 0; turn < turns; turn++) {
			struct saved_file whole = save_file(path);
			struct saved_file damaged = save_file(path);

			damage(&damaged, turn, &seed);
			write_bytes(path, damaged.bytes, damaged.length);
			if (strcmp(answer(), right))
				fail_msg("%s, turn %d: the answers differ", path, turn);
			write_bytes(path, whole.bytes, whole.length);
			free(whole.bytes);
			free(damaged.bytes);
		}
	}
	globfree(&paths);
}

static void cut_short(struct saved_file *file, int turn, uint64_t *seed)
{
	const size_t lengths[] = { 0, 1, 16, file->length - 1, file->length - 16 };

	file->length = turn < (int)PCAT_COUNT(lengths) ? lengths[turn]
						       : next_random(seed) % file->length;
}

/* The ends of the records are at the file's end, and one byte in all is seldom read. */
static void change_bytes(struct saved_file *file, int turn, uint64_t *seed)
{
	size_t reach = turn % 2 || file->length < 64 ? file->length : 64;
	int count = turn % 4 == 3 ? 200 : 1;

	for (int i = 0; i < count; i++) {
		char *byte = file->bytes + file->length - 1 - next_random(seed) % reach;

		*byte = (char)(*byte ^ 1 << next_random(seed) % 8);
	}
}

static void a_file_that_is_cut_short_changes_no_answer(void **state)
{
	(void)state;
	damage_each_file(cut_short, 10);
}

static void bytes_changed_at_random_change_no_answer(void **state)
{
	(void)state;
	damage_each_file(change_bytes, CHANGES_PER_FILE);
}

static void a_file_under_another_files_name_is_not_used(void **state)
{
	const char *right = set_up();

	(void)state;
	run_ok("cp " CACHE "/names-* names && for f in " CACHE
	       "/*; do cat names >$f; done");
	assert_string_equal(answer(), right);
}

static void damage_after_the_catalog_has_changed_mixes_no_old_and_new(void **state)
{
	struct saved_file names;
	struct pmucat *cat;
	const char *path;
	char *name;

	(void)state;
	set_up();
	path = run_ok("printf %%s " CACHE "/names-*");
	names = save_file(path);
	while ((name = memmem(names.bytes, names.length, "EV.7", strlen("EV.7"))))
		*name = 'X';
	write_bytes(path, names.bytes, names.length);
	free(names.bytes);
	cat = must_open((struct pmucat_options){ .machine = "tree" });
	write_event_file("table.json", 50, 0x22);
	run_ok("pmucat --sysroot tree import table.json");
	assert_contains(placed_opens(cat, "EV.7", NULL, NULL), "refresh the handle");
	assert_int_equal(pmucat_refresh(cat), 0);
	assert_opens(cat, "EV.7", "cpu 4 0x722 @0-7");
}

/* They start when the pipe closes, and every third also deletes the cache. */
static void many_processes_build_it_at_once(void **state)
{
	const char *right = set_up();

	(void)state;
	for (int round = 0; round < 4; round++) {
		int start[2];
		int status;

		pcat_remove_tree(".cache");
		assert_int_equal(pipe(start), 0);
		for (int i = 0; i < CROWD; i++) {
			if (fork())
				continue;
			close(start[1]);
			if (read(start[0], &status, 1) || strcmp(answer(), right))
				_exit(1);
			if (round % 2 && i % 3 == 0)
				pcat_remove_tree(".cache");
			_exit(0);
		}
		close(start[0]);
		close(start[1]);
		for (int i = 0; i < CROWD; i++) {
			assert_true(wait(&status) > 0);
			assert_int_equal(status, 0);
		}
		assert_string_equal(answer(), right);
		assert_lacks(run_ok("ls " CACHE), ".index-");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_kill_during_any_write_changes_no_answer),
		HANDLE_TEST(a_full_disk_changes_no_answer_and_leaves_no_scrap),
		HANDLE_TEST(a_file_that_is_cut_short_changes_no_answer),
		HANDLE_TEST(bytes_changed_at_random_change_no_answer),
		HANDLE_TEST(a_file_under_another_files_name_is_not_used),
		HANDLE_TEST(damage_after_the_catalog_has_changed_mixes_no_old_and_new),
		HANDLE_TEST(many_processes_build_it_at_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
