/* Counting on stock machines, through the public calls and stat --simulate. */
#include <errno.h>

#include "tests/support/counting.h"

#define SECOND UINT64_C(1000000000)

static const char rates[] =
	"rates:\n"
	"  cycles: 3e9\n"
	"  instructions: [{rate: 6e9, scope: 'socket:0'}, {rate: 1.5e9, scope: 'socket:1'}]\n"
	"  imc/cas_count_read/: 1e6\n";

/* Simulates the file for two seconds, and gives jq's answer on one line. */
static const char *query(const char *machine, const char *file, const char *arguments,
			 const char *filter)
{
	write_file("s.yaml", file);
	return run_ok(
		"pmucat -m %s -j stat --simulate s.yaml --duration 2 -o out %s && jq -jc '%s' out",
		machine, arguments, filter);
}

static const char *raws(const char *machine, const char *file, const char *arguments)
{
	return query(machine, file, arguments, "map(.raw)");
}

static struct outcome simulate(const char *file, const char *arguments)
{
	write_file("s.yaml", file);
	return run("pmucat -m spr-2s stat --simulate s.yaml --duration 2 %s", arguments);
}

static void boxes_add_up_on_each_socket(void **state)
{
	(void)state;
	/* 8 boxes at 1e6 for two seconds, and 64 bytes for each count. */
	assert_string_equal(
		query("spr-2s", rates, "-a --per-socket -e imc/cas_count_read/",
		      "map([.socket, .raw, .value, .unit, .simulated, .elapsed])"),
		"[[0,16000000,976.5625,\"MiB\",true,2000000000],"
		"[1,16000000,976.5625,\"MiB\",true,2000000000]]");
	assert_string_equal(query("spr-2s", rates, "-a --per-pmu -e imc/cas_count_read/",
				  "[length, .[7].pmu, .[7].raw]"),
			    "[8,\"uncore_imc_7\",4000000]");
	assert_string_equal(query("spr-2s", rates, "-C 0,56 --per-node -e instructions",
				  "map([.node, .raw])"),
			    "[[0,12000000000],[1,3000000000]]");
}

/* AMD's driver takes p only on cycles, but counting leaves p out. */
static void a_precise_event_counts_with_no_warning(void **state)
{
	struct outcome outcome;

	(void)state;
	write_file("s.yaml", "default: 1e6\n");
	outcome = run(
		"pmucat -m zen4-2s stat --simulate s.yaml --duration 2 -e instructions:p");
	assert_contains(outcome.err, "2000000");
	assert_lacks(outcome.err, "refuse");
}

static void text_is_marked_and_the_same_every_time(void **state)
{
	const char *arguments = "-C 0 -I 1000 -e cycles,r1,r2,r3,r4,r5,r6,r7,r8,r9";
	const char *text = simulate("default: 1e6\n", arguments).err;

	(void)state;
	assert_contains(text, "2.000  1000000  cycles  simulated");
	assert_string_equal(simulate("default: 1e6\n", arguments).err, text);
}

static void any_spelling_finds_its_rate(void **state)
{
	(void)state;
	assert_string_equal(
		raws("spr-2s", "rates: {cycles: 5, cpu/event=0xc0/: 7, rc4: 9}\n",
		     "-e cpu-cycles,cpu/event=0x3c/,r3c,instructions,branches"),
		"[10,10,10,14,18]");
	assert_string_equal(raws("grace-2s", "rates: {cpu_cycles: 5, instructions: 7}\n",
				 "-e cycles,r11,inst_retired"),
			    "[10,10,14]");
	assert_string_equal(raws("spr-2s", "rates: {'cycles:k': 1, cycles: 5}\n",
				 "-e cycles,cycles:u,cycles:k"),
			    "[10,10,2]");
}

static void an_event_without_a_rate_is_not_counted(void **state)
{
	static const char partial[] = "rates: {cycles: {rate: 5, cpus: 0}}\n";

	(void)state;
	assert_contains(
		query("spr-2s", rates, "-e cycles,branches", ".[1] | .status, .reason"),
		"not-countedthe simulation has no rate for it");
	assert_string_equal(raws("spr-2s", partial, "-C 0-1 -e cycles"), "[null]");
	assert_string_equal(raws("spr-2s", partial, "-C 0-1 --per-cpu -e cycles"),
			    "[10,null]");
	assert_string_equal(raws("spr-2s", "default: 3\n", "-e branches,task-clock"),
			    "[6,2000000000]");
	assert_string_equal(raws("spr-2s", "rates: {default: 3}\n", "-e branches"),
			    "[6]");
}

static void twenty_events_multiplex_and_scale(void **state)
{
	const char *file = "rates:\n";
	const char *events = "-a";

	(void)state;
	for (int i = 1; i <= 20; i++) {
		file = text_of("%s  r%02xc4: %de6\n", file, i, i);
		events = text_of("%s -e r%02xc4", events, i);
	}
	/* 224 CPUs for two seconds. */
	assert_string_equal(
		query("spr-2s", file, events,
		      "map(select(.running < .enabled * 0.6 and"
		      " (.estimate / (448e6 * (.position + 1)) - 1 | fabs) < 0.01)) | length"),
		"20");
}

static void a_thread_counts_where_it_runs(void **state)
{
	static const char file[] =
		"rates: {cpu_core/cycles/: 4e9, cpu_atom/cycles/: 2e9}\n"
		"timeline: [{at: 1.5, thread_cpu: 16}]\n";

	(void)state;
	assert_string_equal(query("adl-hybrid", file, "-e cycles", "map(.estimate)"),
			    "[7000000000]");
	assert_string_equal(
		query("adl-hybrid", file, "--per-pmu -e cycles",
		      "map({(.pmu): .estimate}) | add | [.cpu_core, .cpu_atom]"),
		"[6000000000,1000000000]");
}

static void the_timeline_changes_rates(void **state)
{
	(void)state;
	assert_string_equal(query("spr-2s",
				  "rates: {cycles: 100}\n"
				  "timeline: [{at: 1.25, rates: {r3c: 500}}]\n",
				  "-C 0 -I 1000 -e cycles", "[.time, .raw]"),
			    "[1,100][2,400]");
}

static void a_cpu_that_goes_offline_stops_its_core_events_only(void **state)
{
	static const char file[] = "default: 100\ntimeline: [{at: 0.5, offline: 0}]\n";

	(void)state;
	assert_string_equal(
		raws("spr-2s", file, "-C 0-1 --per-cpu -e cycles,imc_0/cas_count_read/"),
		"[50,200,200]");
	assert_contains(simulate(file, "-C 0-1 -e cycles").err, "CPU 0 went offline");
	assert_lacks(simulate(file, "-C 0-1 -I 500 -e cycles").err, "CPU 1");
	assert_string_equal(query("spr-2s", "default: 100\noffline: 0\n",
				  "-C 0-1 -e cycles,branches",
				  ".[0] | [.raw, .warnings]"),
			    "[200,[\"CPU 0 is offline, so it is not counted\"]]");
}

static void another_program_takes_counters(void **state)
{
	static const char file[] = "default: 100\n"
				   "timeline:\n"
				   "- {at: 0.5, pinned: {counters: 8, cpus: 0}}\n"
				   "- {at: 1.5, pinned: 0}\n";

	(void)state;
	assert_string_equal(query("spr-2s", file, "-C 0-1 --per-cpu -e branches",
				  "map([.raw, .estimate])"),
			    "[[100,200],[200,200]]");
	assert_contains(simulate(file, "-C 0 -e branches:D").err, "lost its counter");
}

static void the_kernel_refuses_what_a_real_one_would(void **state)
{
	(void)state;
	assert_contains(simulate("paranoid: 1\n", "-a -e cycles").err,
			"perf_event_paranoid is 1");
	assert_contains(simulate("paranoid: 2\ndefault: 1\n", "-e cycles").err,
			"cycles:u");
	assert_contains(simulate("descriptor_limit: 200\n", "-a -e cycles").err,
			"224 descriptors are needed");
	assert_contains(simulate(rates, "-a -e cycles,msr/tsc/u").err, "no modifiers");
	assert_contains(simulate(rates, "-e cycles,stalled-cycles-frontend").err,
			"not supported  stalled-cycles-frontend");
	assert_contains(simulate(rates, "-e cycles,cpu/event=0,umask=0x80,cmask=1/").err,
			"refuses this event as invalid");
	assert_contains(simulate(rates, "-G a -e imc/cas_count_read/").err,
			"not for one cgroup");
}

static void a_mistake_has_its_line_and_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "rates:\n  cylces: 1\n", "did you mean" },
		{ "rates:\n  cycles: 3 GHz\n", "not '3 GHz'" },
		{ "rates:\n  cycles: -1\n", "from 0 to" },
		{ "rates:\n  cycles: 1e16\n", "from 0 to" },
		{ "rates:\n  cycles: []\n", "needs a rate" },
		{ "rates:\n  cycles: {cpus: 0}\n", "needs a rate" },
		{ "rates:\n  cycles: {rate: 1, cpus: 0-999}\n", "has CPUs 0-223" },
		{ "rates:\n  cycles: {rate: 1, scope: 'socket:2'}\n", "no socket:2" },
		{ "\nrate: {}\n", "rate" },
		{ "\nparanoid: high\n", "from -1 to 4" },
		{ "\nthread_cpu: 224\n", "not online" },
		{ "\noffline: 0-223\n", "no CPU online" },
		{ "\npinned: {counters: 1, pmu: nothing}\n", "no PMU 'nothing'" },
		{ "timeline:\n- offline: 1\n", "needs 'at'" },
		{ "timeline: [{at: 2},\n {at: 1}]\n", "in order" },
		{ "timeline:\n- {at: 1, rates: {cycles: 1}}\n", "no rate before this" },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		struct outcome outcome = simulate(cases[i][0], "-e cycles");

		assert_contains(outcome.err, "s.yaml:2: ");
		assert_contains(outcome.err, cases[i][1]);
		assert_int_equal(outcome.status, 2);
	}
	assert_contains(simulate(rates, "touch ran").err, "runs no command");
	assert_contains(simulate("default: 1e15\n", "--duration 1e6").err, "63 bits");
	run_ok("{ echo timeline:; yes -- '- at: 1' | head -n 4097; } >long.yaml");
	assert_contains(simulate("", "--simulate long.yaml").err, "at most 4096 items");
}

static struct pmucat *open_machine(const char *name)
{
	struct pmucat_options options = { .size = sizeof(options), .machine = name };
	struct pmucat *cat;

	assert_int_equal(pmucat_open(&options, &cat), 0);
	return cat;
}

static void sets_share_the_counters_and_the_clock(void **state)
{
	const char *specs[] = { "{r1c4,r2c4,r3c4,r4c4,r5c4}", NULL };
	struct pmucat_counter_options options = { .size = sizeof(options) };
	struct pmucat *other = open_machine("zen4-2s");
	struct pmucat *cat = open_machine("spr-2s");
	struct pmucat_counters *sets[2];
	uint64_t elapsed;

	(void)state;
	write_file("s.yaml", "default: 1000\n");
	assert_int_equal(pmucat_simulation_open(cat, "s.yaml", &options.simulation), 0);
	assert_int_equal(pmucat_counters_open(other, specs, &options, sets), -EINVAL);
	assert_contains(pmucat_get_error(other), "another machine");
	for (int i = 0; i < 2; i++) {
		options.flags = i ? PMUCAT_TIMED : 0;
		assert_int_equal(pmucat_counters_open(cat, specs, &options, &sets[i]), 0);
	}
	pmucat_close(other);
	pmucat_close(cat);
	for (int i = 0; i < 2; i++) {
		assert_int_equal(pmucat_counters_start(sets[i]), 0);
		assert_int_equal(
			pmucat_simulation_advance(options.simulation, 2 * SECOND), 0);
	}
	pmucat_simulation_close(options.simulation);
	for (int i = 0; i < 2; i++) {
		assert_int_equal(pmucat_counters_stop(sets[i]), 0);
		assert_true(pmucat_counters_are_simulated(sets[i]));
		assert_int_equal(pmucat_count_get_raw(pmucat_counters_get(sets[i], 0)),
				 i ? 1000 : 3000);
		assert_int_equal(estimate_of(sets[i], 0), i ? 2000 : 4000);
	}
	assert_int_equal(pmucat_counters_get_elapsed(sets[0], &elapsed), -ENODATA);
	assert_int_equal(pmucat_counters_get_elapsed(sets[1], &elapsed), 0);
	assert_int_equal(elapsed, 2 * SECOND);
	for (int i = 0; i < 2; i++)
		assert_int_equal(pmucat_counters_close(NULL, sets[i]), 0);
}

static void a_count_has_its_spec_and_position(void **state)
{
	(void)state;
	assert_string_equal(query("spr-2s", rates,
				  "-e cycles -e cpu/event=0xc0,name=mine/",
				  ".[1] | [.event, .spec, .position]"),
			    "[\"mine\",\"cpu/event=0xc0,name=mine/\",1]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(boxes_add_up_on_each_socket),
		SCRATCH_TEST(a_precise_event_counts_with_no_warning),
		SCRATCH_TEST(text_is_marked_and_the_same_every_time),
		SCRATCH_TEST(any_spelling_finds_its_rate),
		SCRATCH_TEST(an_event_without_a_rate_is_not_counted),
		SCRATCH_TEST(twenty_events_multiplex_and_scale),
		SCRATCH_TEST(a_thread_counts_where_it_runs),
		SCRATCH_TEST(the_timeline_changes_rates),
		SCRATCH_TEST(a_cpu_that_goes_offline_stops_its_core_events_only),
		SCRATCH_TEST(another_program_takes_counters),
		SCRATCH_TEST(the_kernel_refuses_what_a_real_one_would),
		SCRATCH_TEST(a_mistake_has_its_line_and_cause),
		SCRATCH_TEST(sets_share_the_counters_and_the_clock),
		SCRATCH_TEST(a_count_has_its_spec_and_position),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
