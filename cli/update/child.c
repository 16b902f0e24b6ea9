#include "cli/update/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/clock.h"
#include "cli/records/json.h"

#define POLL_MS 100
#define EXIT_POLL_MS 1 /* once it has closed standard error */
#define SIGNAL_STATUS 128

static volatile sig_atomic_t caught_signal;

/* git ends with general advice, so the first of these lines is the cause. */
static const char *const cause_starts[] = { "fatal: ", "error: ", "ssh: ", "Host key " };

struct stderr_reader {
	struct child *child;
	int fd; /* -1 after the end */
	char line[CHILD_LINE];
	size_t length;
	bool has_cause;
};

static void note_signal(int number)
{
	caught_signal = number;
}

void catch_interruptions(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	const struct sigaction action = { .sa_handler = note_signal,
					  .sa_flags = SA_RESTART };

	for (size_t i = 0; i < COUNT_OF(signals); i++) {
		struct sigaction old;

		/* What nohup or a shell had ignored stays so. */
		if (!sigaction(signals[i], NULL, &old) && old.sa_handler != SIG_IGN)
			sigaction(signals[i], &action, NULL);
	}
	signal(SIGCHLD, SIG_DFL);
}

bool was_interrupted(void)
{
	return caught_signal;
}

void obey_interruption(void)
{
	if (!caught_signal)
		return;
	fflush(stdout);
	signal(caught_signal, SIG_DFL);
	raise(caught_signal);
}

static void end_line(struct stderr_reader *reader)
{
	struct child *child = reader->child;
	const char *text = reader->line;

	reader->line[reader->length] = '\0';
	reader->length = 0;
	if (!*text)
		return;
	show_progress_text(child->progress, child->label, text);
	if (reader->has_cause)
		return;
	for (size_t i = 0; i < COUNT_OF(cause_starts); i++)
		reader->has_cause |=
			!strncmp(text, cause_starts[i], strlen(cause_starts[i]));
	snprintf(child->complaint, sizeof(child->complaint), "%s", text);
}

/* Returns whether there was anything to read within that time. */
static bool read_stderr(struct stderr_reader *reader, int milliseconds)
{
	struct pollfd watched = { .fd = reader->fd, .events = POLLIN };
	char bytes[4096];
	ssize_t got;

	if (poll(&watched, 1,
		 reader->fd < 0 && milliseconds ? EXIT_POLL_MS : milliseconds) <= 0)
		return false;
	got = read(reader->fd, bytes, sizeof(bytes));
	for (ssize_t i = 0; i < got; i++) {
		if (bytes[i] == '\n' || bytes[i] == '\r')
			end_line(reader);
		else if (reader->length + 1 < sizeof(reader->line))
			reader->line[reader->length++] = bytes[i];
	}
	if (got <= 0)
		reader->fd = -1;
	return got > 0;
}

/* In a session of its own it has no terminal to ask on, and can be ended whole. */
static int spawn(const struct child *child, int error_fd, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int err;

	if (posix_spawn_file_actions_init(&actions) ||
	    posix_spawnattr_init(&attributes) ||
	    posix_spawn_file_actions_adddup2(&actions, child->output_fd, STDOUT_FILENO) ||
	    posix_spawn_file_actions_adddup2(&actions, error_fd, STDERR_FILENO) ||
	    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
					     O_RDONLY, 0) ||
	    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID))
		must(NULL);
	err = posix_spawnp(pid, child->arguments[0], &actions, &attributes,
			   (char *const *)child->arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return -err;
}

static int wait_for(struct stderr_reader *reader, pid_t pid)
{
	uint64_t deadline_ns = reader->child->deadline_ns;
	pid_t ended;
	int status;

	while (!(ended = waitpid(pid, &status, WNOHANG))) {
		if (was_interrupted() || monotonic_ns() >= deadline_ns) {
			kill(-pid, SIGKILL);
			waitpid(pid, &status, 0);
			return was_interrupted() ? -EINTR : -ETIMEDOUT;
		}
		read_stderr(reader, POLL_MS);
	}
	if (ended < 0)
		return -errno;
	while (read_stderr(reader, 0) && monotonic_ns() < deadline_ns)
		continue;
	end_line(reader);
	return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
}

int run_child(struct child *child)
{
	struct stderr_reader reader = { .child = child };
	int ends[2];
	pid_t pid;
	int result;

	*child->complaint = '\0';
	if (pipe2(ends, O_CLOEXEC))
		return -errno;
	result = spawn(child, ends[1], &pid);
	close(ends[1]);
	reader.fd = ends[0];
	if (!result)
		result = wait_for(&reader, pid);
	close(ends[0]);
	return result;
}
