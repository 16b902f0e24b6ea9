/* Separate handles in separate threads. CI also runs this under ThreadSanitizer. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/disk.h"

#define THREADS 4
#define ROUNDS 3

static pthread_barrier_t start;

struct worker {
	pthread_t thread;
	char name[16];
	char failure[512]; /* cmocka's assertions work only in the main thread */
};

static bool succeeds(struct worker *worker, const struct pmucat *cat, int err)
{
	if (err)
		snprintf(worker->failure, sizeof(worker->failure), "error %d: %s", err,
			 pmucat_get_error(cat));
	return !err;
}

static bool encodes(struct worker *worker, struct pmucat *cat, const char *spec,
		    uint64_t expected)
{
	struct pmucat_configs *configs;

	if (!succeeds(worker, cat, pmucat_encode(cat, spec, NULL, &configs)))
		return false;
	if (pmucat_config_get_word(pmucat_configs_get(configs, 0), 0) != expected)
		snprintf(worker->failure, sizeof(worker->failure), "%s is wrong", spec);
	pmucat_configs_free(configs);
	return !*worker->failure;
}

static bool uses_handle(struct worker *worker, struct pmucat *cat)
{
	static const char *const tables[] = { "table.json", NULL };
	static const char *const specs[] = { "mine", "cycles", NULL };
	struct pmucat_inspection *inspection = NULL;
	struct pmucat_events *events = NULL;
	struct pmucat_plan *plan = NULL;
	char *text = NULL;
	bool is_right =
		encodes(worker, cat, "MEM_LOAD_RETIRED:L3_MISS:c=1", 0x10020d1) &&
		succeeds(worker, cat, pmucat_import_tables(cat, tables, NULL, NULL)) &&
		succeeds(worker, cat, pmucat_store(cat, worker->name)) &&
		succeeds(worker, cat, pmucat_refresh(cat)) &&
		encodes(worker, cat, "mine", 0x0507) &&
		succeeds(worker, cat, pmucat_search_events(cat, "miss", NULL, &events)) &&
		succeeds(worker, cat, pmucat_decode(cat, "0x20d1", &inspection)) &&
		succeeds(worker, cat, pmucat_plan_groups(cat, specs, NULL, &plan)) &&
		succeeds(worker, cat, pmucat_format_snapshot(cat, NULL, &text));

	pmucat_events_free(events);
	pmucat_inspection_free(inspection);
	pmucat_plan_free(plan);
	free(text);
	return is_right;
}

static void *work(void *data)
{
	static const char *const aliases[] = { "aliases.yaml", NULL };
	struct worker *worker = data;

	/* So that they also meet while libpfm4 is first loaded. */
	pthread_barrier_wait(&start);
	for (int round = 0; round < ROUNDS && !*worker->failure; round++) {
		struct pmucat_options options = {
			.size = sizeof(options),
			.root = round ? NULL : "m",
			.machine = round ? worker->name : NULL,
			.catalog = TEST_CATALOG,
			.alias_files = aliases,
		};
		struct pmucat *cat;
		int err = pmucat_open(&options, &cat);

		if (succeeds(worker, cat, err))
			uses_handle(worker, cat);
		pmucat_close(cat);
	}
	return NULL;
}

static void separate_handles_are_independent(void **state)
{
	struct worker workers[THREADS] = { 0 };

	(void)state;
	write_x86_machine("m", "GenuineIntel", 6, 0x5e, 3);
	write_event_file("table.json", 8, 7);
	write_file("aliases.yaml", "aliases: {mine: EV.5}\n");
	assert_int_equal(pthread_barrier_init(&start, NULL, THREADS), 0);
	for (int i = 0; i < THREADS; i++) {
		snprintf(workers[i].name, sizeof(workers[i].name), "m%d", i);
		assert_int_equal(
			pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
	}
	for (int i = 0; i < THREADS; i++)
		assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
	pthread_barrier_destroy(&start);
	for (int i = 0; i < THREADS; i++)
		assert_string_equal(workers[i].failure, "");
	assert_true(hash_catalog());
	assert_string_equal(ask_catalog("SELECT count(*) FROM machines"),
			    text_of("%d", THREADS));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(separate_handles_are_independent),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
