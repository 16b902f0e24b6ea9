/*
 * usage: bench_lookups CATALOG MACHINE [--alone]
 *
 * Turns core names into attrs in a warm process, with pmucat and with libpfm4, cycling
 * through those that both know. Prints the count of names, then the seconds a name: of
 * a new pmucat handle, and of libpfm4. --alone leaves libpfm4 out.
 */
#include <perfmon/pfmlib_perf_event.h>
#include <pmucat.h>
#include <string.h>

#include "tests/bench/timing.h"

#define MOST_NAMES 1000
#define ROUNDS 31

static const char *names[MOST_NAMES];
static size_t name_count;

static bool encode_with_libpfm(struct pmucat *cat, const char *name)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t argument = { .attr = &attr, .size = sizeof(argument) };

	(void)cat;
	return !pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT,
					  &argument);
}

static bool encode_with_pmucat(struct pmucat *cat, const char *name)
{
	struct pmucat_configs *configs = NULL;
	struct perf_event_attr attr;
	bool encoded = !pmucat_encode(cat, name, NULL, &configs) &&
		       !pmucat_fill_attr(cat, pmucat_configs_get(configs, 0), &attr,
					 sizeof(attr));

	pmucat_configs_free(configs);
	return encoded;
}

static double time_round(struct pmucat *cat,
			 bool (*encode)(struct pmucat *, const char *))
{
	double start = cpu_seconds();

	for (size_t i = 0; i < name_count; i++)
		insist(encode(cat, names[i]), names[i]);
	return (cpu_seconds() - start) / (double)name_count;
}

static void choose_names(const struct pmucat_events *events, bool is_alone)
{
	for (size_t i = 0; i < pmucat_events_get_count(events) && name_count < MOST_NAMES;
	     i++) {
		const struct pmucat_event *event = pmucat_events_get(events, i);
		const char *name = pmucat_event_get_name(event);

		if (is_alone ? !strcmp(pmucat_event_get_source(event), "intel")
			     : encode_with_libpfm(NULL, name))
			names[name_count++] = name;
	}
	insist(name_count > 0, "finding names");
}

int main(int argc, char **argv)
{
	const struct pmucat_filter filter = { .size = sizeof(filter),
					      .pmu = "default_core" };
	struct pmucat_options options = { .size = sizeof(options) };
	double seconds[2][ROUNDS] = { 0 };
	struct pmucat_events *events;
	bool is_alone = argc > 3;
	struct pmucat *cat;

	insist(argc >= 3 && (is_alone || !pfm_initialize()), "starting");
	options.catalog = argv[1];
	options.machine = argv[2];
	insist(!pmucat_open(&options, &cat) && !pmucat_list_events(cat, &filter, &events),
	       "listing");
	choose_names(events, is_alone);
	for (int round = 0; round < ROUNDS; round++) {
		struct pmucat *fresh;

		insist(!pmucat_open(&options, &fresh), "opening");

		seconds[0][round] = time_round(fresh, encode_with_pmucat);
		pmucat_close(fresh);
		for (int pass = 0; !is_alone && pass < 2; pass++)
			seconds[1][round] = time_round(NULL, encode_with_libpfm);
	}
	printf("%zu %g %g\n", name_count, median(seconds[0], ROUNDS),
	       median(seconds[1], ROUNDS));
	pmucat_events_free(events);
	pmucat_close(cat);
	return 0;
}
