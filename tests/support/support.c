#include "tests/support/support.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

static struct pcat_arena strings;
static const char *scratch;

const char *text_of(const char *format, ...)
{
	const char *text;
	va_list args;

	va_start(args, format);
	text = pcat_vformat(&strings, format, args);
	va_end(args);
	if (!text)
		abort();
	return text;
}

const char *source_path(const char *path)
{
	return text_of(SOURCE_DIR "/%s", path);
}

const char *build_path(const char *path)
{
	return text_of(BUILD_DIR "/%s", path);
}

int enter_scratch(void **state)
{
	const char *temporary = getenv("TMPDIR");
	char *folder = pcat_format(&strings, "%s/pmucat-test-XXXXXX",
				   temporary ? temporary : "/tmp");

	(void)state;
	if (!folder || !mkdtemp(folder) || chdir(folder))
		return -1;
	scratch = folder;
	return setenv("HOME", folder, 1) || unsetenv("XDG_CONFIG_HOME") ||
	       unsetenv("XDG_DATA_HOME") || unsetenv("XDG_CACHE_HOME") ||
	       unsetenv("PMUCAT_DB") ||
	       setenv("PMUCAT_SYSTEM_DB", text_of("%s/system.db", folder), 1) ||
	       setenv("PMUCAT_SYSTEM_ALIASES", text_of("%s/etc", folder), 1);
}

int leave_scratch(void **state)
{
	int failed = chdir("/") || pcat_remove_tree(scratch);

	(void)state;
	pcat_arena_release(&strings);
	return failed;
}

static const char *read_all(int fd)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer contents = { 0 };

	assert_true(fd >= 0);
	assert_int_equal(lseek(fd, 0, SEEK_SET), 0);
	assert_int_equal(pcat_read_fd(fd, SIZE_MAX, &contents), 0);
	close(fd);
	return pcat_buffer_copy(&contents, &strings);
}

const char *read_file(const char *path)
{
	return read_all(open(path, O_RDONLY | O_CLOEXEC));
}

void write_bytes(const char *path, const void *bytes, size_t length)
{
	struct pcat_diag diag = { 0 };
	int fd;

	assert_int_equal(pcat_make_parents(&diag, path), 0);
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	assert_true(fd >= 0);
	assert_int_equal(write(fd, bytes, length), length);
	close(fd);
}

void write_file(const char *path, const char *text)
{
	write_bytes(path, text, strlen(text));
}

void write_tree(const char *root, const char *lines)
{
	char *rest = pcat_copy(&strings, lines);

	while (rest && *rest) {
		char *path = strsep(&rest, "\n");
		char *contents = strstr(path, ": ");
		const char *in_pmu = pcat_after_prefix(path, "PMU/");

		if (!contents)
			abort();
		*contents = '\0';
		write_file(in_pmu ? text_of("%s/sys/bus/event_source/devices/%s", root,
					    in_pmu)
				  : text_of("%s/%s", root, path),
			   text_of("%s\n", contents + 2));
	}
}

/* Not memfd_create(), which the x86 guest's small kernel lacks. */
static int open_nameless_file(void)
{
	char path[] = "/tmp/pmucat-output-XXXXXX";
	int fd = mkostemp(path, O_CLOEXEC);

	assert_true(fd >= 0);
	assert_int_equal(unlink(path), 0);
	return fd;
}

static struct outcome run_shell(const char *command)
{
	char *script =
		pcat_format(&strings, "PATH='" BUILD_DIR "':\"$PATH\"; %s", command);
	char shell[] = "sh";
	char option[] = "-c";
	char *arguments[] = { shell, option, script, NULL };
	int out = open_nameless_file();
	int err = open_nameless_file();
	posix_spawn_file_actions_t actions;
	struct outcome outcome;
	int status;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY,
					 0);
	posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
	assert_int_equal(posix_spawnp(&child, shell, &actions, NULL, arguments, environ),
			 0);
	posix_spawn_file_actions_destroy(&actions);
	assert_int_equal(waitpid(child, &status, 0), child);
	outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	outcome.out = read_all(out);
	outcome.err = read_all(err);
	/* A sanitizer's status can look like one of pmucat's own. */
	assert_lacks(outcome.err, "Sanitizer");
	assert_lacks(outcome.err, "runtime error:");
	return outcome;
}

struct outcome run(const char *format, ...)
{
	const char *command;
	va_list args;

	va_start(args, format);
	command = pcat_vformat(&strings, format, args);
	va_end(args);
	return run_shell(command);
}

const char *run_ok(const char *format, ...)
{
	struct outcome outcome;
	const char *command;
	va_list args;

	va_start(args, format);
	command = pcat_vformat(&strings, format, args);
	va_end(args);
	outcome = run_shell(command);
	if (outcome.status)
		fail_msg("`%s` gave status %d: %s%s", command, outcome.status,
			 outcome.out, outcome.err);
	return outcome.out;
}

void need_command(const char *command)
{
	if (run("%s", command).status) {
		print_message("skipped: `%s` does not work here\n", command);
		skip();
	}
}

void need_root(void)
{
	if (geteuid()) {
		print_message("only root can give files to another user\n");
		skip();
	}
}

/* The build needs libpfm4, which has the models of its own architecture only. */
void need_x86_libpfm4(void)
{
#ifndef __x86_64__
	print_message("libpfm4 has no x86 models here\n");
	skip();
#endif
}

void check_contains(const char *text, const char *part, int wanted, const char *file,
		    int line)
{
	if (text && !!strstr(text, part) == wanted)
		return;
	print_error("\"%s\" is %s:\n%s\n", part, wanted ? "missing from" : "unwanted in",
		    text ? text : "(null)");
	_fail(file, line);
}
