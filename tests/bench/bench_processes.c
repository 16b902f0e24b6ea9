/*
 * usage: bench_processes RUNS SCRATCH COMMAND... --versus COMMAND...
 *
 * Runs the two commands in turns, so that both meet the same noise, and removes the
 * scratch file or folder before each run. Prints the median CPU seconds and peak KiB of
 * each. In front of a command, "!" expects status 1, and NAME=VALUE sets a variable
 * that is otherwise unset.
 */
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/bench/timing.h"

#define MOST_RUNS 2000

struct contender {
	char **command;
	char **environment;
	int status; /* that it must exit with */
	double seconds[MOST_RUNS];
	double kibibytes[MOST_RUNS];
};

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void read_command(struct contender *contender, char **words)
{
	size_t inherited = 0;
	size_t own = 0;

	if (!strcmp(*words, "!")) {
		contender->status = 1;
		words++;
	}
	while (environ[inherited])
		inherited++;
	while (words[own] && strchr(words[own], '='))
		own++;
	contender->command = words + own;
	contender->environment = calloc(own + inherited + 1, sizeof(char *));
	insist(words[own] && contender->environment, "reading a command");
	memcpy(contender->environment, words, own * sizeof(char *));
	memcpy(contender->environment + own, environ, inherited * sizeof(char *));
}

static void run_once(struct contender *contender, size_t run)
{
	posix_spawn_file_actions_t actions;
	struct rusage usage;
	int status;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY,
					 0);
	posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

	insist(!posix_spawnp(&child, contender->command[0], &actions, NULL,
			     contender->command, contender->environment),
	       contender->command[0]);
	insist(wait4(child, &status, 0, &usage) == child && WIFEXITED(status) &&
		       WEXITSTATUS(status) == contender->status,
	       contender->command[0]);
	contender->seconds[run] = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
	contender->kibibytes[run] = (double)usage.ru_maxrss;
	posix_spawn_file_actions_destroy(&actions);
}

int main(int argc, char **argv)
{
	static struct contender contenders[2];
	size_t runs = argc > 3 ? strtoul(argv[1], NULL, 10) : 0;
	int split = 3;

	while (split < argc && strcmp(argv[split], "--versus"))
		split++;
	insist(runs && runs <= MOST_RUNS && split > 3 && split + 1 < argc,
	       "reading the arguments");
	argv[split] = NULL;
	read_command(&contenders[0], argv + 3);
	read_command(&contenders[1], argv + split + 1);
	/* The first run of each only warms the caches. */
	for (size_t turn = 0; turn < 2 * (runs + 1); turn++) {
		pcat_remove_tree(argv[2]);
		run_once(&contenders[turn % 2], turn < 2 ? 0 : turn / 2 - 1);
	}
	printf("%g %g %g %g\n", median(contenders[0].seconds, runs),
	       median(contenders[1].seconds, runs), median(contenders[0].kibibytes, runs),
	       median(contenders[1].kibibytes, runs));
	return 0;
}
