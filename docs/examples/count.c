/*
 * Counts the default set of events over a region of code, as a benchmark harness would.
 */
#include <stdio.h>
#include <stdlib.h>

#include <pmucat.h>

#define SIZE ((size_t)40 << 20)

static void work(void)
{
	volatile char *bytes = malloc(SIZE);

	for (size_t i = 0; bytes && i < SIZE; i += 64)
		bytes[i] = 1;
	free((char *)bytes);
}

static void print_counts(const struct pmucat_counters *counters)
{
	for (size_t i = 0; i < pmucat_counters_get_count(counters); i++) {
		const struct pmucat_count *count = pmucat_counters_get(counters, i);

		printf("%-20s", pmucat_count_get_name(count));
		if (pmucat_count_get_status(count) == PMUCAT_COUNTED)
			printf("%.0f\n", pmucat_count_get_value(count));
		else
			printf("no value: %s\n", pmucat_count_get_problem(count));
	}
	printf("extrapolated by up to %.2f\n",
	       pmucat_counters_get_extrapolation(counters));
	for (size_t i = 0; pmucat_counters_get_warning(counters, i); i++)
		printf("warning: %s\n", pmucat_counters_get_warning(counters, i));
}

int main(void)
{
	struct pmucat_counters *counters;
	struct pmucat *cat;
	int err;

	/* NULL specs are the default set, and NULL options mean this thread. */
	if (pmucat_open(NULL, &cat) || pmucat_counters_open(cat, NULL, NULL, &counters)) {
		fprintf(stderr, "%s\n", pmucat_get_error(cat));
		pmucat_close(cat);
		return 1;
	}

	err = pmucat_counters_start(counters);
	if (!err) {
		work();
		err = pmucat_counters_stop(counters);
	}
	if (err)
		fprintf(stderr, "%s\n", pmucat_counters_get_error(counters));
	else
		print_counts(counters);

	if (pmucat_counters_close(cat, counters)) {
		fprintf(stderr, "%s\n", pmucat_get_error(cat));
		err = 1;
	}
	pmucat_close(cat);
	return err ? 1 : 0;
}
