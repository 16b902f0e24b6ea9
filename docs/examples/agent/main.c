/*
 * Prints the IPC and memory bandwidth of each socket, once a second.
 *
 *	cc main.c agent.c $(pkg-config --cflags --libs pmucat) -o agent
 *	sudo ./agent
 *	./agent -m spr-2s -s intel.yaml -n 2
 */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "agent.h"

#define NS_PER_SECOND 1000000000

static const char usage[] =
	"usage: agent [-n SECONDS] [-a ALIAS_FILE]\n"
	"             [-m MACHINE | -f MACHINE_FILE] [-s SIMULATION_FILE]\n";

struct arguments {
	struct pmucat_options options;
	const char *alias_files[2];
	const char *simulation;
	long seconds; /* 0 for no end */
};

static bool parse_arguments(int argc, char **argv, struct arguments *arguments)
{
	char *end;
	int option;

	while ((option = getopt(argc, argv, "a:f:m:n:s:")) != -1) {
		switch (option) {
		case 'a':
			arguments->alias_files[0] = optarg;
			arguments->options.alias_files = arguments->alias_files;
			break;
		case 'f':
			arguments->options.root = optarg;
			break;
		case 'm':
			arguments->options.machine = optarg;
			break;
		case 'n':
			arguments->seconds = strtol(optarg, &end, 10);
			if (*end || arguments->seconds < 1)
				return false;
			break;
		case 's':
			arguments->simulation = optarg;
			break;
		default:
			return false;
		}
	}
	/* Simulated time passes at once, so it needs an end. */
	if (arguments->simulation && !arguments->seconds)
		arguments->seconds = 1;
	return optind == argc;
}

static void print_number(double number)
{
	if (isnan(number))
		printf("  %10s", "-");
	else
		printf("  %10.2f", number);
}

static void print_sockets(const struct agent *agent, long second)
{
	if (second == 1)
		printf("SECOND  SOCKET  %10s  %10s  %10s\n", "IPC", "READ GB/s",
		       "WRITE GB/s");
	for (size_t socket = 0; socket < agent->socket_count; socket++) {
		const double *values = agent->sockets[socket].values;

		printf("%6ld  %6zu", second, socket);
		print_number(values[AGENT_IPC]);
		print_number(values[AGENT_READ_BANDWIDTH] / 1e9);
		print_number(values[AGENT_WRITE_BANDWIDTH] / 1e9);
		putchar('\n');
	}
}

/* This is the only place where a simulated run differs from a real one. */
static int wait_a_second(struct pmucat_simulation *simulation)
{
	int err = 0;

	if (simulation)
		err = pmucat_simulation_advance(simulation, NS_PER_SECOND);
	else
		sleep(1);
	if (err)
		fputs("error: a simulated count would overflow\n", stderr);
	return err;
}

static int run(struct pmucat *cat, struct pmucat_simulation *simulation, long seconds)
{
	struct agent agent;
	int err = agent_start(&agent, cat, simulation, stderr);

	for (long second = 1; !err && (!seconds || second <= seconds); second++) {
		err = wait_a_second(simulation);
		if (!err)
			err = agent_sample(&agent);
		if (err)
			break;
		print_sockets(&agent, second);
		err = fflush(stdout);
		if (err)
			perror("error: standard output");
	}
	agent_stop(&agent);
	return err;
}

int main(int argc, char **argv)
{
	struct arguments arguments = { .options.size = sizeof(arguments.options) };
	struct pmucat_simulation *simulation = NULL;
	struct pmucat *cat;
	int err;

	if (!parse_arguments(argc, argv, &arguments)) {
		fputs(usage, stderr);
		return 2;
	}
	err = pmucat_open(&arguments.options, &cat);
	if (!err && arguments.simulation)
		err = pmucat_simulation_open(cat, arguments.simulation, &simulation);
	if (err)
		fprintf(stderr, "error: %s\n", pmucat_get_error(cat));
	else
		err = run(cat, simulation, arguments.seconds);
	pmucat_simulation_close(simulation);
	pmucat_close(cat);
	return err ? 1 : 0;
}
