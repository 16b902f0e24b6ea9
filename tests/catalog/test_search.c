#include <errno.h>
#include <string.h>

#include "base/limits.h"
#include "pmucat.h"
#include "tests/support/support.h"
#include "tests/support/tables.h"

static const char events_file[] =
	"events:\n"
	"  - { name: LOAD.L3_MISS, terms: event=1, description: Loads that left the chip }\n"
	"  - { name: STALLS.L3_MISS, terms: event=2, description: Waiting for one }\n"
	"  - { name: LOAD.L3_MISS.FAR.CLEAN, terms: event=3 }\n"
	"  - { name: FAR_READS, terms: event=4, description: Reads that missed the L3 }\n"
	"  - { name: LOAD.L3_HIT, terms: event=5 }\n"
	"  - { name: LOAD.L30_MISS, terms: event=6 }\n"
	"  - { name: SLOW, terms: event=7, description: Waits for memory bandwidth }\n"
	"  - { name: cas_count_read, pmu: uncore_imc, terms: event=4 }\n"
	"  - { name: GONE.L3_MISS, pmu: no_such_pmu, terms: event=4 }\n";

static struct pmucat *open_machine(void)
{
	const struct pmucat_options options = {
		.size = sizeof(options),
		.root = "tree",
		.alias_files = (const char *const[]){ "events.yaml", NULL },
	};
	struct pmucat *cat;

	write_x86_machine("tree", "GenuineIntel", 6, 1, 0);
	add_uncore_pmu("tree", "uncore_imc_0", 20);
	write_file("events.yaml", events_file);
	assert_int_equal(pmucat_open(&options, &cat), 0);
	return cat;
}

/* The names found, in order, each followed by a blank. */
static const char *found(struct pmucat *cat, const char *query,
			 struct pmucat_filter filter)
{
	struct pmucat_events *events;
	const char *names = "";

	filter.size = sizeof(filter);
	assert_int_equal(pmucat_search_events(cat, query, &filter, &events), 0);
	for (size_t i = 0; i < pmucat_events_get_count(events); i++)
		names = text_of("%s%s ", names,
				pmucat_event_get_name(pmucat_events_get(events, i)));
	pmucat_events_free(events);
	return names;
}

static const char *own(struct pmucat *cat, const char *query)
{
	return found(cat, query, (struct pmucat_filter){ .source = "user" });
}

static void plain_names_come_before_special_cases_and_descriptions(void **state)
{
	struct pmucat *cat = open_machine();

	(void)state;
	assert_string_equal(
		own(cat, "l3 miss"),
		"LOAD.L3_MISS LOAD.L3_MISS.FAR.CLEAN STALLS.L3_MISS FAR_READS ");
	assert_string_equal(own(cat, "l3 miss stalls"), "STALLS.L3_MISS ");
	pmucat_close(cat);
}

static void a_vendors_words_stand_for_a_persons(void **state)
{
	struct pmucat *cat = open_machine();

	(void)state;
	assert_string_equal(own(cat, "memory bandwidth"), "cas_count_read SLOW ");
	assert_string_equal(own(cat, "last-level hits"), "LOAD.L3_HIT ");
	assert_contains(found(cat, "l3 miss", (struct pmucat_filter){ 0 }),
			"LLC-load-misses ");
	pmucat_close(cat);
}

static void endings_fillers_and_case_do_not_matter(void **state)
{
	struct pmucat *cat = open_machine();

	(void)state;
	assert_string_equal(own(cat, "HITS of the l3"), "LOAD.L3_HIT ");
	assert_string_equal(own(cat, "bandw"), "SLOW ");
	assert_string_equal(own(cat, "for"), "SLOW STALLS.L3_MISS ");
	pmucat_close(cat);
}

static void no_text_is_an_operator(void **state)
{
	static const char *const same[] = { "\"l3 hit",	  "l3* -hit", "(l3) ^hit:",
					    "l3 AND hit", "{l3}+hit", "l3';--hit%",
					    "l3\n\thit\\" };
	static const char *const none[] = { "",		  "\"",		 "*",
					    "l3 NOT hit", "NEAR(l3)",	 "name:l3",
					    "\xff\xfe",	  "\xe2\x80\x94" };
	struct pmucat *cat = open_machine();

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(same); i++)
		assert_string_equal(own(cat, same[i]), "LOAD.L3_HIT ");
	for (size_t i = 0; i < PCAT_COUNT(none); i++)
		assert_string_equal(own(cat, none[i]), "");
	pmucat_close(cat);
}

static void filters_apply_and_unavailable_events_come_last(void **state)
{
	const struct pmucat_filter all = { .source = "user", .flags = PMUCAT_LIST_ALL };
	struct pmucat *cat = open_machine();

	(void)state;
	assert_contains(found(cat, "l3 miss", all), "FAR_READS GONE.L3_MISS ");
	assert_string_equal(found(cat, "read", (struct pmucat_filter){ .pmu = "imc" }),
			    "cas_count_read ");
	assert_string_equal(
		found(cat, "l3", (struct pmucat_filter){ .pattern = "*clean" }),
		"LOAD.L3_MISS.FAR.CLEAN ");
	pmucat_close(cat);
}

static void a_long_query_and_grouping_are_refused(void **state)
{
	const struct pmucat_filter grouped = { sizeof(grouped),
					       .flags = PMUCAT_LIST_GROUPED };
	struct pmucat *cat = open_machine();
	struct pmucat_events *events;

	(void)state;
	assert_string_equal(own(cat, text_of("%*s", PCAT_MAX_QUERY_LENGTH, "slow")),
			    "SLOW ");
	assert_int_equal(pmucat_search_events(
				 cat, text_of("%*s", PCAT_MAX_QUERY_LENGTH + 1, "slow"),
				 NULL, &events),
			 -E2BIG);
	assert_contains(pmucat_get_error(cat), "limit of 1024 bytes");
	assert_int_equal(pmucat_search_events(cat, "slow", &grouped, &events), -EINVAL);
	pmucat_close(cat);
}

static void the_index_follows_the_handle_and_results_outlive_it(void **state)
{
	const struct pmucat_event_definition added = { sizeof(added),
						       .name = "zebra_stripes",
						       .terms = "event=9" };
	struct pmucat *cat = open_machine();
	struct pmucat_events *events;

	(void)state;
	assert_string_equal(own(cat, "zebra"), "");
	assert_int_equal(pmucat_add_event(cat, &added), 0);
	assert_int_equal(pmucat_search_events(cat, "zebra", NULL, &events), 0);
	write_file("events.yaml", "events: [{ name: zebra, terms: event=8 }]\n");
	assert_int_equal(pmucat_refresh(cat), 0);
	assert_string_equal(own(cat, "zebra"), "zebra zebra_stripes ");
	pmucat_close(cat);
	assert_string_equal(pmucat_event_get_terms(pmucat_events_get(events, 0)),
			    "event=9");
	pmucat_events_free(events);
}

static void the_command_limits_and_tells_when_nothing_matches(void **state)
{
	const char *search = "pmucat --sysroot tree --aliases events.yaml search";
	struct outcome outcome;

	(void)state;
	pmucat_close(open_machine());
	outcome = run("%s --source user -n 1 l3 miss", search);
	assert_contains(outcome.out, "Loads that left the chip");
	assert_lacks(outcome.out, "STALLS");
	assert_contains(outcome.err, "the best 1 of 4");
	outcome = run("%s -j zebra", search);
	assert_int_equal(outcome.status, 1);
	assert_string_equal(outcome.out, "[]\n");
	assert_int_equal(run("%s -n -1 l3", search).status, 2);
	assert_int_equal(run("%s", search).status, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(plain_names_come_before_special_cases_and_descriptions),
		SCRATCH_TEST(a_vendors_words_stand_for_a_persons),
		SCRATCH_TEST(endings_fillers_and_case_do_not_matter),
		SCRATCH_TEST(no_text_is_an_operator),
		SCRATCH_TEST(filters_apply_and_unavailable_events_come_last),
		SCRATCH_TEST(a_long_query_and_grouping_are_refused),
		SCRATCH_TEST(the_index_follows_the_handle_and_results_outlive_it),
		SCRATCH_TEST(the_command_limits_and_tells_when_nothing_matches),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
