/*
 * usage: bench_refresh MACHINE
 *
 * Prints the seconds that opening a handle takes, then a refresh with nothing changed.
 */
#include <pmucat.h>

#include "tests/bench/timing.h"

#define ROUNDS 51

int main(int argc, char **argv)
{
	const struct pmucat_options options = { .size = sizeof(options),
						.machine = argv[1] };
	double opens[ROUNDS];
	double refreshes[ROUNDS];

	insist(argc == 2, "reading the arguments");
	for (int round = 0; round < ROUNDS; round++) {
		double start = cpu_seconds();
		struct pmucat *cat;

		insist(!pmucat_open(&options, &cat), "opening");
		opens[round] = cpu_seconds() - start;
		start = cpu_seconds();
		insist(!pmucat_refresh(cat), "refreshing");
		refreshes[round] = cpu_seconds() - start;
		pmucat_close(cat);
	}
	printf("%g %g\n", median(opens, ROUNDS), median(refreshes, ROUNDS));
	return 0;
}
