/* Plans against brute force, which tries every partition and every choice of counters. */
#include "catalog/plan/fewest_groups.h"
#include "tests/support/tables.h"

#define MOST_EVENTS 9
#define TABLE_EVENTS 48
#define COUNTERS 4
#define ALL_COUNTERS ((1U << COUNTERS) - 1)
#define FIXED_CYCLES (1U << COUNTERS)

struct event {
	unsigned int counters;
	unsigned int width;
	unsigned int offcore; /* 0 for none, as is the latency */
	unsigned int latency;
};

struct problem {
	struct event events[MOST_EVENTS];
	unsigned int count;
	unsigned int watchdog; /* the counters that it may use, or 0 */
};

static unsigned int random_below(uint64_t *seed, unsigned int limit)
{
	*seed = *seed * 6364136223846793005U + 1442695040888963407U;
	return (unsigned int)(*seed >> 33) % limit;
}

/* Both words have a bit for each set of counters that could be the ones in use. */
static uint64_t take_any(uint64_t before, unsigned int counters)
{
	uint64_t after = 0;

	for (unsigned int used = 0; used < FIXED_CYCLES << 1; used++) {
		for (unsigned int bit = 1; (before >> used & 1) && bit <= counters;
		     bit <<= 1) {
			if (counters & bit & ~used)
				after |= UINT64_C(1) << (used | bit);
		}
	}
	return after;
}

static bool fits(const struct problem *problem, unsigned int subset)
{
	uint64_t ways = problem->watchdog ? take_any(1, problem->watchdog) : 1;
	unsigned int offcores = 0;
	unsigned int latencies = 0;

	for (unsigned int i = 0; i < problem->count; i++) {
		const struct event *event = &problem->events[i];

		if (!(subset >> i & 1))
			continue;
		for (unsigned int assignment = 0; assignment < event->width; assignment++)
			ways = take_any(ways, event->counters);
		offcores |= 1U << event->offcore;
		latencies |= 1U << event->latency;
	}
	return ways && __builtin_popcount(offcores >> 1) <= 2 &&
	       __builtin_popcount(latencies >> 1) <= 1;
}

static size_t brute_force(const struct problem *problem)
{
	unsigned int everything = (1U << problem->count) - 1;
	size_t fewest[1U << MOST_EVENTS] = { 0 };
	bool is_group[1U << MOST_EVENTS] = { 0 };

	for (unsigned int set = 1; set <= everything; set++) {
		is_group[set] = fits(problem, set);
		fewest[set] = MOST_EVENTS + 1;
		for (unsigned int part = set; part; part = (part - 1) & set) {
			if (is_group[part] && fewest[set & ~part] + 1 < fewest[set])
				fewest[set] = fewest[set & ~part] + 1;
		}
	}
	return fewest[everything];
}

static struct event random_event(uint64_t *seed)
{
	struct event event = { .counters = 1 + random_below(seed, ALL_COUNTERS),
			       .width = 1 };
	unsigned int kind = random_below(seed, 4);

	if (kind < 2)
		event.offcore = 1 + random_below(seed, 6);
	else if (kind == 2)
		event.latency = 1 + random_below(seed, 3);
	return event;
}

static struct pcat_demand demand_of(const struct event *event)
{
	return (struct pcat_demand){
		.counters = event->counters,
		.width = event->width,
		.values = { [PCAT_OFFCORE] = { !!event->offcore, event->offcore },
			    [PCAT_LOAD_LATENCY] = { !!event->latency, event->latency } }
	};
}

/* Checks that each group fits. */
static struct pcat_packing pack(const struct problem *problem, size_t steps)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_demand watchdog = { .counters = problem->watchdog,
					.width = problem->watchdog != 0 };
	struct pcat_demand demands[MOST_EVENTS];
	unsigned int groups[MOST_EVENTS] = { 0 };
	struct pcat_shortage shortage;
	struct pcat_packing packing;
	struct pcat_schedule base = { 0 };

	assert_true(pcat_schedule_add(&base, &watchdog, PCAT_PINNED_OWNER, &shortage));
	for (unsigned int i = 0; i < problem->count; i++)
		demands[i] = demand_of(&problem->events[i]);
	assert_int_equal(
		pcat_pack(&arena, &base, demands, problem->count, &steps, &packing), 0);
	for (unsigned int i = 0; i < problem->count; i++) {
		assert_true(packing.group_of[i] < packing.group_count);
		groups[packing.group_of[i]] |= 1U << i;
	}
	for (size_t i = 0; i < packing.group_count; i++)
		assert_true(groups[i] && fits(problem, groups[i]));
	packing.group_of = NULL;
	return packing;
}

static struct problem random_problem(uint64_t *seed)
{
	static const unsigned int watchdogs[] = { 0, ALL_COUNTERS,
						  ALL_COUNTERS | FIXED_CYCLES };
	struct problem problem = { .count = 1 + random_below(seed, MOST_EVENTS),
				   .watchdog = watchdogs[random_below(seed, 3)] };

	for (unsigned int i = 0; i < problem.count; i++) {
		struct event *event = &problem.events[i];
		unsigned int twist = random_below(seed, 10);

		*event = random_event(seed);
		if (twist == 0)
			event->counters = ALL_COUNTERS | FIXED_CYCLES;
		else if (twist == 1 && __builtin_popcount(event->counters) > 1)
			event->width = 2;
		else if (twist == 2 && i)
			*event = event[-1];
	}
	return problem;
}

static void no_packing_has_fewer_groups(void **state)
{
	size_t improved_by_search = 0;
	size_t proven_by_search = 0;
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 5000; round++) {
		struct problem problem = random_problem(&seed);
		size_t fewest = brute_force(&problem);
		struct pcat_packing searched = pack(&problem, 50000);
		struct pcat_packing hasty = pack(&problem, 0);

		assert_int_equal(searched.group_count, fewest);
		assert_int_equal(searched.lower_bound, fewest);
		/* Without steps it may miss the least, but then does not claim it. */
		assert_true(hasty.lower_bound <= fewest);
		improved_by_search += hasty.group_count > fewest;
		proven_by_search += hasty.lower_bound < fewest;
	}
	assert_true(improved_by_search > 0);
	assert_true(proven_by_search > 0);
}

static void import_random_table(uint64_t *seed, struct event *events)
{
	const char *text = "";

	for (int i = 0; i < TABLE_EVENTS; i++) {
		const struct event *event = &events[i];
		const char *counters = "";
		const char *code = text_of("'EventCode': '%d'", 0x40 + i);

		events[i] = random_event(seed);
		for (int counter = 0; counter < COUNTERS; counter++) {
			if (event->counters >> counter & 1)
				counters = text_of("%s,%d", counters, counter);
		}
		if (event->offcore || event->latency)
			code = text_of(
				"'EventCode': '%s', 'MSRIndex': '%s', 'MSRValue': '%u'",
				event->offcore ? "0xB7" : "0xCD",
				event->offcore ? "0x1a6,0x1a7" : "0x3F6",
				event->offcore + event->latency);
		text = text_of(
			"%s,{'EventName': 'e%d', 'UMask': '1', 'Counter': '%s', %s}",
			text, i, counters + 1, code);
	}
	write_file("arch/x86/mapfile.csv", "Family-model,Version,Filename,EventType\n"
					   "GenuineIntel-6-2,v1,made,core\n");
	write_quoted("arch/x86/made/core.json", text_of("[%s]", text + 1));
	import_ok("arch");
}

static void check_plan(struct pmucat *cat, const struct problem *problem,
		       const char *const *specs)
{
	struct pmucat_plan *plan;
	unsigned int seen = 0;

	assert_int_equal(pmucat_plan_groups(cat, specs, NULL, &plan), 0);
	assert_int_equal(pmucat_plan_get_count(plan), brute_force(problem));
	for (size_t i = 0; i < pmucat_plan_get_count(plan); i++) {
		const struct pmucat_group *group = pmucat_plan_get(plan, i);
		unsigned int subset = 0;

		for (size_t at = 0; at < pmucat_group_get_count(group); at++)
			subset |= 1U << pmucat_config_get_spec_position(
					  pmucat_group_get(group, at));
		assert_true(fits(problem, subset));
		assert_true(pmucat_group_is_fewest(group));
		assert_false(seen & subset);
		seen |= subset;
	}
	assert_int_equal(seen, (1U << problem->count) - 1);
	pmucat_plan_free(plan);
}

static void no_plan_from_a_table_has_fewer_groups(void **state)
{
	static const struct event cycles = { ALL_COUNTERS | FIXED_CYCLES, 1, 0, 0 };
	struct pmucat_options options = { .size = sizeof(options),
					  .root = "machine",
					  .catalog = TEST_CATALOG };
	struct event events[TABLE_EVENTS];
	struct pmucat *cat;
	uint64_t seed = 2;

	(void)state;
	import_random_table(&seed, events);
	write_x86_machine("machine", "GenuineIntel", 6, 2, 0);
	write_file("machine/proc/sys/kernel/nmi_watchdog", "1\n");
	assert_int_equal(pmucat_open(&options, &cat), 0);
	for (int round = 0; round < 1000; round++) {
		struct problem problem = { .count = 1 + random_below(&seed, MOST_EVENTS),
					   .watchdog = cycles.counters };
		const char *specs[MOST_EVENTS + 1] = { 0 };

		for (unsigned int i = 0; i < problem.count; i++) {
			unsigned int pick = random_below(&seed, TABLE_EVENTS + 8);

			problem.events[i] = pick < TABLE_EVENTS ? events[pick] : cycles;
			specs[i] = pick < TABLE_EVENTS ? text_of("e%u", pick) : "cycles";
		}
		check_plan(cat, &problem, specs);
	}
	pmucat_close(cat);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_packing_has_fewer_groups),
		SCRATCH_TEST(no_plan_from_a_table_has_fewer_groups),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
