/*
 * Reads one group of four software counters, through pmucat and bare.
 * Prints the seconds of each.
 */
#include <linux/perf_event.h>
#include <pmucat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/bench/timing.h"

#define GROUP "{task-clock,page-faults,minor-faults,major-faults}:u"
#define MEMBERS 4
#define ROUNDS 201
#define READS 1000

static int open_bare_group(struct pmucat *cat)
{
	struct pmucat_configs *configs;
	int leader = -1;

	insist(!pmucat_encode(cat, GROUP, NULL, &configs), "encoding");
	for (size_t i = 0; i < MEMBERS; i++) {
		struct perf_event_attr attr;
		int fd;

		insist(!pmucat_fill_attr(cat, pmucat_configs_get(configs, i), &attr,
					 sizeof(attr)),
		       "encoding");
		attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				   PERF_FORMAT_TOTAL_TIME_RUNNING;
		fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader,
				  PERF_FLAG_FD_CLOEXEC);
		insist(fd >= 0, "perf_event_open");
		leader = i ? leader : fd;
	}
	pmucat_configs_free(configs);
	return leader;
}

int main(void)
{
	const struct pmucat_options options = { .size = sizeof(options),
						.flags = PMUCAT_NO_CATALOG };
	const char *specs[] = { GROUP, NULL };
	struct pmucat_counters *counters;
	double seconds[2][ROUNDS];
	struct pmucat *cat;
	int leader;

	insist(!pmucat_open(&options, &cat) &&
		       !pmucat_counters_open(cat, specs, NULL, &counters) &&
		       !pmucat_counters_start(counters),
	       "opening the counters");
	leader = open_bare_group(cat);
	for (int round = 0; round < ROUNDS; round++) {
		uint64_t values[3 + MEMBERS];
		double start = now_in_seconds();

		for (int i = 0; i < READS; i++)
			insist(!pmucat_counters_read(counters), "reading");
		seconds[0][round] = (now_in_seconds() - start) / READS;
		start = now_in_seconds();
		for (int i = 0; i < READS; i++)
			insist(read(leader, values, sizeof(values)) == sizeof(values),
			       "read");
		seconds[1][round] = (now_in_seconds() - start) / READS;
	}
	printf("%g %g\n", median(seconds[0], ROUNDS), median(seconds[1], ROUNDS));
	pmucat_counters_close(cat, counters);
	pmucat_close(cat);
	return 0;
}
