/*
 * usage: bench_metrics CATALOG MACHINE COUNTS
 *
 * Prints the number of usable metrics, then two times in seconds: for a new handle to
 * select and evaluate them all, and to evaluate them once more. Writes made-up counts of
 * their events to COUNTS, as `perf stat -x,` would, so that `eval -M '*'` can be timed
 * too.
 */
#include <math.h>
#include <pmucat.h>

#include "tests/bench/timing.h"

#define ROUNDS 31
#define MOST_EVENTS 4096

static double counts[MOST_EVENTS];

static void evaluate(const struct pmucat_metrics *metrics)
{
	struct pmucat_sample sample = { .size = sizeof(sample),
					.counts = counts,
					.seconds = 1 };
	struct pmucat_values *values;
	size_t computed = 0;

	while (pmucat_metrics_get_event(metrics, sample.count))
		sample.count++;
	insist(sample.count <= MOST_EVENTS &&
		       !pmucat_evaluate(NULL, metrics, &sample, &values),
	       "evaluating");
	for (size_t i = 0; i < pmucat_values_get_count(values); i++)
		computed += !isnan(pmucat_value_get_number(pmucat_values_get(values, i)));
	insist(10 * computed > 9 * pmucat_metrics_get_count(metrics),
	       "computing most values");
	pmucat_values_free(values);
}

static struct pmucat_metrics *select_all(const char *catalog, const char *machine)
{
	const struct pmucat_options options = { .size = sizeof(options),
						.catalog = catalog,
						.machine = machine };
	const struct pmucat_metric_options constants = {
		sizeof(constants), (const char *[]){ "system_tsc_freq=2e9", NULL }
	};
	struct pmucat_metrics *metrics = NULL;
	struct pmucat *cat;

	insist(!pmucat_open(&options, &cat) &&
		       !pmucat_select_metrics(cat, (const char *[]){ "*", NULL },
					      &constants, &metrics),
	       "selecting");
	pmucat_close(cat);
	return metrics;
}

static void write_counts(const struct pmucat_metrics *metrics, const char *path)
{
	FILE *file = fopen(path, "w");

	insist(file != NULL, path);
	fputs("1000000000,ns,duration_time,1,100.00,,\n2000000000,,system_tsc_freq,1,100.00,,\n",
	      file);
	for (size_t i = 0; pmucat_metrics_get_event(metrics, i); i++)
		fprintf(file, "%.0f,,%s,1,100.00,,\n", counts[i],
			pmucat_metrics_get_event(metrics, i));
	insist(!fclose(file), path);
}

int main(int argc, char **argv)
{
	struct pmucat_metrics *metrics = NULL;
	double whole[ROUNDS];
	double again[ROUNDS];

	insist(argc == 4, "reading CATALOG MACHINE COUNTS");
	for (size_t i = 0; i < MOST_EVENTS; i++)
		counts[i] = (double)(1000000 + i * i * 7919);
	for (size_t round = 0; round < ROUNDS; round++) {
		double start;

		pmucat_metrics_free(metrics);
		start = cpu_seconds();
		metrics = select_all(argv[1], argv[2]);
		evaluate(metrics);
		whole[round] = cpu_seconds() - start;
		start = cpu_seconds();
		evaluate(metrics);
		again[round] = cpu_seconds() - start;
	}
	write_counts(metrics, argv[3]);
	printf("%zu %.9f %.9f\n", pmucat_metrics_get_count(metrics),
	       median(whole, ROUNDS), median(again, ROUNDS));
	pmucat_metrics_free(metrics);
	return 0;
}
