/* Lists of events: filters, what is left out, and groups. */
#include <string.h>

#include "tests/support/answers.h"

/* "SPEC PMU SOURCE [(problem)]" on each line; or "GROUP TERMS [description] NAME". */
static const char *listed(struct pmucat *cat, struct pmucat_filter filter)
{
	struct pmucat_events *events;
	const char *text = "";

	filter.size = sizeof(filter);
	if (pmucat_list_events(cat, &filter, &events))
		return pmucat_get_error(cat);
	for (size_t i = 0; i < pmucat_events_get_count(events); i++) {
		const struct pmucat_event *event = pmucat_events_get(events, i);
		const char *problem = pmucat_event_get_problem(event);

		if (filter.flags & PMUCAT_LIST_GROUPED)
			text = text_of("%s%s %s [%s] %s\n", text,
				       pmucat_event_get_group(event),
				       pmucat_event_get_group_terms(event),
				       pmucat_event_get_group_description(event),
				       pmucat_event_get_name(event));
		else
			text = text_of("%s%s %s %s%s\n", text,
				       pmucat_event_get_spec(event),
				       pmucat_event_get_pmu(event),
				       pmucat_event_get_source(event),
				       *problem ? text_of(" (%s)", problem) : "");
	}
	pmucat_events_free(events);
	return text;
}

static const char *matching(struct pmucat *cat, const char *pattern, uint64_t flags)
{
	return listed(cat, (struct pmucat_filter){ .pattern = pattern, .flags = flags });
}

static void define(struct pmucat *cat, const char *name, const char *terms,
		   const char *description)
{
	const struct pmucat_event_definition event = { .size = sizeof(event),
						       .name = name,
						       .terms = terms,
						       .description = description };

	assert_int_equal(pmucat_add_event(cat, &event), 0);
}

static void assert_listed_specs_resolve(const char *machine)
{
	struct pmucat *cat = must_open((struct pmucat_options){
		.machine = machine, .flags = PMUCAT_NO_CATALOG });
	struct pmucat_events *events;

	assert_int_equal(pmucat_list_events(cat, NULL, &events), 0);
	assert_true(pmucat_events_get_count(events) > 20);
	for (size_t i = 0; i < pmucat_events_get_count(events); i++) {
		const struct pmucat_event *event = pmucat_events_get(events, i);
		const char *spec = pmucat_event_get_spec(event);
		const char *source = pmucat_event_get_source(event);
		struct pmucat_configs *configs;
		const struct pmucat_event *found;

		if (strchr(pmucat_event_get_terms(event), '?'))
			continue;
		if (pmucat_encode(cat, spec, NULL, &configs))
			fail_msg("%s on %s: %s", spec, machine, pmucat_get_error(cat));
		found = pmucat_config_get_event(pmucat_configs_get(configs, 0));
		if (strcmp(source, "builtin") &&
		    (strcmp(source, pmucat_event_get_source(found)) ||
		     strcmp(pmucat_event_get_terms(event),
			    pmucat_event_get_terms(found))))
			fail_msg("%s on %s is listed as %s from %s, but is %s from %s",
				 spec, machine, pmucat_event_get_terms(event), source,
				 pmucat_event_get_terms(found),
				 pmucat_event_get_source(found));
		pmucat_configs_free(configs);
	}
	pmucat_events_free(events);
}

static void a_pattern_is_a_part_or_a_whole_glob_in_any_case(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_string_equal(matching(cat, "M-LOAD", 0), "mem-loads cpu sysfs\n");
	assert_string_equal(matching(cat, "r*DS", 0), "reads uncore_imc sysfs\n");
	assert_string_equal(matching(cat, "r*D", 0), "");
}

static void pmu_and_source_narrow_the_list(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_string_equal(listed(cat, (struct pmucat_filter){ .pmu = "imc_1" }),
			    "reads uncore_imc sysfs\n");
	assert_string_equal(listed(cat, (struct pmucat_filter){ .source = "tracepoint" }),
			    "sched:sched_switch tracepoint tracepoint\n");
	assert_contains(listed(cat, (struct pmucat_filter){ .pmu = "imx" }),
			"unknown PMU 'imx'");
	assert_contains(listed(cat, (struct pmucat_filter){ .source = "sys" }),
			"unknown source 'sys'");
}

static void only_the_winning_source_is_listed(void **state)
{
	(void)state;
	assert_string_equal(matching(open_server(""), "instruction[s]", PMUCAT_LIST_ALL),
			    "instructions cpu sysfs\n");
}

static void a_shared_name_is_listed_with_the_pmu_that_it_needs(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/events/reads: event=1");

	(void)state;
	assert_string_equal(matching(cat, "reads", 0),
			    "reads cpu sysfs\nuncore_imc/reads/ uncore_imc sysfs\n");
}

static void scale_and_the_like_describe_an_event_and_are_none(void **state)
{
	struct pmucat *cat = open_server(
		"PMU/cpu/events/gauge: event=1\nPMU/cpu/events/gauge-2: event=2\nPMU/cpu/events/gauge.scale: 6.103515625e-5\n"
		"PMU/cpu/events/gauge.unit: MiB\nPMU/cpu/events/gauge.per-pkg: 1\nPMU/cpu/events/gauge.snapshot: 1");
	const struct pmucat_event *event = pmucat_config_get_event(
		pmucat_configs_get(configs_of(cat, "gauge", NULL, NULL), 0));

	(void)state;
	assert_string_equal(matching(cat, "gauge", PMUCAT_LIST_ALL),
			    "gauge cpu sysfs\ngauge-2 cpu sysfs\n");
	assert_true(pmucat_event_get_scale(event) * 16384 == 1);
	assert_string_equal(pmucat_event_get_unit(event), "MiB");
	assert_true(pmucat_event_is_per_pkg(event) && pmucat_event_is_snapshot(event));
}

static void an_unavailable_event_is_listed_only_with_all_and_its_reason(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/events/wide: umask=0x100");

	(void)state;
	assert_string_equal(matching(cat, "wide", 0), "");
	assert_contains(matching(cat, "wide", PMUCAT_LIST_ALL),
			"wide cpu sysfs (wide needs umask=0x100");
}

static void a_core_pmu_without_cpus_has_no_usable_events(void **state)
{
	struct pmucat *cat = open_hybrid("PMU/cpu_atom/cpus: ");

	(void)state;
	assert_string_equal(listed(cat, (struct pmucat_filter){ .pmu = "cpu_atom",
								.source = "sysfs" }),
			    "");
}

static void only_the_first_spelling_of_a_cache_is_listed(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_string_equal(matching(cat, "i*tlb*", 0),
			    "iTLB-load-misses cpu generic\niTLB-loads cpu generic\n");
}

static void a_group_shares_a_stem_an_event_code_and_a_description(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	define(cat, "L9.HIT", "event=0x24,umask=1",
	       "Requests to the ninth cache that hit");
	define(cat, "L9.LOCKED", "event=0x25", "Locked lines");
	define(cat, "L9.MISS.FAR", "umask=2,event=36",
	       "Requests to the ninth cache, missed");
	assert_string_equal(matching(cat, "L9", PMUCAT_LIST_GROUPED),
			    "L9 event=0x24 [Requests to the ninth cache] L9.HIT\n"
			    "L9 event=0x24 [Requests to the ninth cache] L9.MISS.FAR\n"
			    "L9 event=0x25 [Locked lines] L9.LOCKED\n");
}

static void a_group_makes_up_no_description_or_event_code(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	define(cat, "L9.A", "umask=1", "Counts apples");
	define(cat, "L9.B", "umask=2", "Counts apricots");
	assert_string_equal(matching(cat, "L9", PMUCAT_LIST_GROUPED),
			    "L9  [] L9.A\nL9  [] L9.B\n");
}

static void every_listed_spec_resolves_to_its_own_definition(void **state)
{
	static const char *const machines[] = { "adl-hybrid",	   "kunpeng920",
						"neoverse-v1-cmn", "power10",
						"rk3588",	   "skx-2s",
						"vera-2s",	   "z16",
						"zen4-2s" };

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(machines); i++)
		assert_listed_specs_resolve(machines[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_pattern_is_a_part_or_a_whole_glob_in_any_case),
		HANDLE_TEST(pmu_and_source_narrow_the_list),
		HANDLE_TEST(only_the_winning_source_is_listed),
		HANDLE_TEST(a_shared_name_is_listed_with_the_pmu_that_it_needs),
		HANDLE_TEST(scale_and_the_like_describe_an_event_and_are_none),
		HANDLE_TEST(an_unavailable_event_is_listed_only_with_all_and_its_reason),
		HANDLE_TEST(a_core_pmu_without_cpus_has_no_usable_events),
		HANDLE_TEST(only_the_first_spelling_of_a_cache_is_listed),
		HANDLE_TEST(a_group_shares_a_stem_an_event_code_and_a_description),
		HANDLE_TEST(a_group_makes_up_no_description_or_event_code),
		HANDLE_TEST(every_listed_spec_resolves_to_its_own_definition),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
