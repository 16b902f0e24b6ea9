#include "cli/commands/workload.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long a command may take to end after Ctrl-C before the results are printed. */
#define GRACE_NS (1000 * NS_PER_MS)
/* How often to look for a process on a kernel without pidfd_open(). */
#define WATCH_MS 100

/* The gate closes on exec. If that fails, its errno goes back through the gate. */
static _Noreturn void run_child(char *const *command, int gate_fd, const sigset_t *mask)
{
	char go;
	int err;

	if (read(gate_fd, &go, 1) != 1)
		_exit(0);
	sigprocmask(SIG_SETMASK, mask, NULL);
	execvp(command[0], command);
	err = errno;
	send(gate_fd, &err, sizeof(err), MSG_NOSIGNAL);
	_exit(err == ENOENT ? 127 : 126);
}

static int fork_child(struct workload *workload, char *const *command,
		      const sigset_t *mask)
{
	/* An ignored SIGCHLD would throw the status away. */
	sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
	int gate[2];
	pid_t child;
	int err;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate))
		return -errno;
	child = fork();
	if (!child) {
		signal(SIGCHLD, on_child);
		close(gate[0]);
		run_child(command, gate[1], mask);
	}
	err = child < 0 ? -errno : 0;
	close(gate[1]);
	workload->gate_fd = gate[0];
	workload->child = err ? 0 : child;
	return err;
}

static sigset_t set_of(int number)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, number);
	return signals;
}

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

static sigset_t awaited_signals(void)
{
	sigset_t signals = set_of(SIGCHLD);

	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	/* A blocked signal arrives even if it is ignored, as under nohup. */
	if (!is_ignored(SIGHUP))
		sigaddset(&signals, SIGHUP);
	if (!is_ignored(SIGQUIT))
		sigaddset(&signals, SIGQUIT);
	return signals;
}

/*
 * A new descriptor would take the number of a closed standard one, and get its messages.
 * These stand-ins can be neither read nor written, and the command does not get them.
 */
static int fill_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH | O_CLOEXEC) < 0)
			return -errno;
	return 0;
}

/* Ctrl-C still ends the program here, since a locked catalog or a FIFO can hold it up. */
int workload_prepare(struct workload *workload, char *const *command, pid_t watched)
{
	sigset_t signals = awaited_signals();
	sigset_t blocked = set_of(SIGCHLD);
	int err = fill_standard_descriptors();
	sigset_t mask;

	*workload = (struct workload){
		.gate_fd = -1,
		.signal_fd = -1,
		.watched_fd = -1,
		.give_up_at = NO_DEADLINE,
	};
	if (err)
		return err;
	/* A broken pipe then fails the write, and the command is still waited for. */
	sigaddset(&blocked, SIGPIPE);
	sigprocmask(SIG_BLOCK, &blocked, &mask);
	workload->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC);
	if (workload->signal_fd < 0)
		return -errno;
	if (command)
		return fork_child(workload, command, &mask);
	workload->watched = watched;
	if (watched)
		workload->watched_fd = (int)syscall(SYS_pidfd_open, watched, 0);
	return 0;
}

static void close_if_open(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

int workload_release(struct workload *workload)
{
	sigset_t signals = awaited_signals();
	int err = 0;

	sigprocmask(SIG_BLOCK, &signals, NULL);
	if (workload->gate_fd < 0)
		return 0;
	if (send(workload->gate_fd, "", 1, MSG_NOSIGNAL) == 1 &&
	    read(workload->gate_fd, &err, sizeof(err)) != sizeof(err))
		err = 0;
	close_if_open(&workload->gate_fd);
	return -err;
}

/* The child is left a zombie, whose CPU times can still be read. */
static bool has_exited(const struct workload *workload)
{
	siginfo_t info = { 0 };

	return workload->child &&
	       !waitid(P_PID, (id_t)workload->child, &info,
		       WEXITED | WNOHANG | WNOWAIT) &&
	       info.si_pid;
}

static void reap(struct workload *workload)
{
	int status;

	if (!workload->child || waitpid(workload->child, &status, 0) <= 0)
		return;
	workload->child = 0;
	workload->status =
		WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	if (workload->was_terminated && workload->status == 128 + SIGTERM)
		workload->status = 0;
	workload->was_interrupted = WIFSIGNALED(status) && WTERMSIG(status) == SIGINT;
}

static void pass_on(const struct workload *workload, const struct signalfd_siginfo *info)
{
	int number = (int)info->ssi_signo;

	/*
	 * A terminal sends its Ctrl-C to the child as well, unless that left the group.
	 * It sends a hangup to the session's leader alone.
	 */
	if (info->ssi_code == SI_KERNEL && number != SIGHUP &&
	    getpgid(workload->child) == getpgrp())
		return;
	/* A shell's background jobs ignore SIGINT, and the child has inherited that. */
	if (is_ignored(number))
		number = SIGTERM;
	kill(workload->child, number);
}

/* Waits for one signal, and returns whether there is nothing more to wait for. */
static bool take_signal(struct workload *workload)
{
	struct signalfd_siginfo info;

	if (read(workload->signal_fd, &info, sizeof(info)) != sizeof(info))
		return true;
	if (info.ssi_signo == SIGCHLD)
		return has_exited(workload);
	if (!workload->child)
		return true;
	pass_on(workload, &info);
	if (workload->give_up_at == NO_DEADLINE)
		workload->give_up_at = monotonic_ns() + GRACE_NS;
	return false;
}

static int milliseconds_until(uint64_t deadline, int most)
{
	uint64_t now = monotonic_ns();
	uint64_t left = deadline > now ? (deadline - now - 1) / NS_PER_MS + 1 : 0;

	return left < (uint64_t)most ? (int)left : most;
}

bool workload_wait(struct workload *workload, uint64_t deadline)
{
	bool must_look = workload->watched && workload->watched_fd < 0;
	uint64_t now;

	do {
		struct pollfd fds[] = {
			{ .fd = workload->signal_fd, .events = POLLIN },
			{ .fd = workload->watched_fd, .events = POLLIN },
		};
		int timeout =
			milliseconds_until(deadline, must_look ? WATCH_MS : INT_MAX);

		poll(fds, 2, milliseconds_until(workload->give_up_at, timeout));
		if ((fds[0].revents && take_signal(workload)) || fds[1].revents ||
		    (must_look && kill(workload->watched, 0) && errno == ESRCH))
			return true;
		now = monotonic_ns();
	} while (now < deadline && now < workload->give_up_at);
	return now >= workload->give_up_at;
}

void workload_terminate(struct workload *workload)
{
	workload->was_terminated = true;
	kill(workload->child, SIGTERM);
}

/* A shell leaves a loop or a script only if its command died of the Ctrl-C. */
static void end_by_interrupt(void)
{
	sigset_t signals = set_of(SIGINT);

	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	raise(SIGINT);
}

int workload_finish(struct workload *workload)
{
	close_if_open(&workload->gate_fd);
	while (workload->child && !has_exited(workload) && !take_signal(workload))
		continue;
	reap(workload);
	close_if_open(&workload->signal_fd);
	close_if_open(&workload->watched_fd);
	if (workload->was_interrupted)
		end_by_interrupt();
	return workload->status;
}
