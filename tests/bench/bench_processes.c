/*
 * usage: bench_processes RUNS SCRATCH_FILE COMMAND... --versus COMMAND...
 *
 * Runs the two commands in turns, so that both meet the same noise, and removes the
 * scratch file before each run. Prints the median seconds and peak KiB of each.
 */
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/timing.h"

#define MOST_RUNS 2000

struct contender {
	char **command;
	double seconds[MOST_RUNS];
	double kibibytes[MOST_RUNS];
};

static void run_once(struct contender *contender, size_t run)
{
	posix_spawn_file_actions_t actions;
	struct rusage usage;
	double start;
	int status;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY,
					 0);
	posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
	start = now_in_seconds();
	insist(!posix_spawnp(&child, contender->command[0], &actions, NULL,
			     contender->command, environ),
	       contender->command[0]);
	insist(wait4(child, &status, 0, &usage) == child && !status,
	       contender->command[0]);
	contender->seconds[run] = now_in_seconds() - start;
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
	contenders[0].command = argv + 3;
	contenders[1].command = argv + split + 1;
	/* The first run of each only warms the caches. */
	for (size_t turn = 0; turn < 2 * (runs + 1); turn++) {
		unlink(argv[2]);
		run_once(&contenders[turn % 2], turn < 2 ? 0 : turn / 2 - 1);
	}
	printf("%g %g %g %g\n", median(contenders[0].seconds, runs),
	       median(contenders[1].seconds, runs), median(contenders[0].kibibytes, runs),
	       median(contenders[1].kibibytes, runs));
	return 0;
}
