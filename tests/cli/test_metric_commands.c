/* metrics and eval, and -M on the other commands. */
#include "tests/support/answers.h"

#define SPR "pmucat -m spr-2s "

static void metrics_lists_the_usable_and_all_adds_the_rest(void **state)
{
	(void)state;
	assert_contains(
		run_ok(SPR "-j metrics ipc"),
		"{\"name\": \"cpu.ipc\", \"pmu\": \"cpu\", \"source\": \"builtin\", \"groups\": [\"cpu\"], "
		"\"formula\": \"instructions / cycles\", \"unit\": \"\", ");
	assert_int_equal(run(SPR "metrics pcie.read_latency").status, 1);
	assert_contains(run_ok(SPR "metrics --all latency"), "unavailable: no recipe");
	assert_lacks(run_ok(SPR "metrics --pmu imc"), "cpu.ipc");
	assert_contains(run_ok(SPR "search dram bandwidth"), "memory.read_bandwidth");
	assert_contains(run_ok(SPR "-j search mispredicted fraction"),
			"\"kind\": \"metric\"");
}

static void a_search_puts_the_name_as_typed_first(void **state)
{
	(void)state;
	write_file("m.yaml", "metrics: {cpu_ipc: instructions / cycles}\n");
	for (const char *mark = "._"; *mark; mark++)
		assert_string_equal(
			run_ok(SPR
			       "--aliases m.yaml -j search cpu%cipc | jq -j 'map(select(.kind))[0].name'",
			       *mark),
			text_of("cpu%cipc", *mark));
}

static void encode_gives_each_event_once_with_its_metrics(void **state)
{
	const char *records = run_ok(SPR "-j encode -M cpu.ipc -M cpu.frequency,cpu.ipc");
	struct outcome refused = run(SPR "-j encode -M cpu.ipc,pcie.read_latency");

	(void)state;
	assert_contains(records, "\"metrics\": [\"cpu.ipc\", \"cpu.frequency\"]");
	assert_string_equal(
		run_ok(SPR "-j encode -M cpu.ipc,cpu.frequency | grep -c spec"), "3\n");
	assert_int_equal(refused.status, 1);
	assert_contains(refused.out, "\"spec\": \"instructions\", \"opens\"");
	assert_contains(refused.out, "\"code\": \"unavailable\"");
	assert_int_equal(run(SPR "encode -M nothing").status, 1);
	assert_int_equal(run(SPR "encode -M cpu.ipc cycles").status, 2);
	assert_contains(run(SPR "encode -M cpu.ipc --set slots").err,
			"'slots' is no constant with a number");
}

static void only_the_users_events_warn_of_other_cores(void **state)
{
	const char *both;

	(void)state;
	assert_string_equal(
		run_ok("pmucat -m adl-hybrid encode -M cpu.ipc 2>&1 | grep -c 'kind of core' || true"),
		"0\n");
	assert_string_equal(run("pmucat -m adl-hybrid plan -M cpu.ipc").err, "");
	write_file("rates.yaml", "default: 1000\n");
	both = run_ok("pmucat -m adl-hybrid stat --simulate rates.yaml --duration 1 -a"
		      " -e cpu_core/branches/ -M cpu.ipc 2>&1 | grep 'kind of core'");
	assert_string_equal(
		both,
		"warning: cpu_core/branches/ does not count on CPUs 16-23, which are another kind of core\n");
}

static void explain_and_plan_take_metrics(void **state)
{
	const char *sheet = run_ok("pmucat -m grace-2s explain -M topdown.backend_bound");

	(void)state;
	assert_contains(sheet, "stall_slot_backend / (#slots * cpu_cycles)");
	assert_contains(sheet, "slots = 8");
	assert_contains(run_ok(SPR "-j plan -M cpu.ipc"),
			"\"events\": [\"instructions\", \"cycles\"]");
	assert_int_equal(run(SPR "plan -M pcie").status, 1);
}

static void check_has_a_row_for_each_metric(void **state)
{
	struct outcome outcome =
		run("pmucat -j check -M cpu.ipc,power.package spr-2s grace-2s");

	(void)state;
	assert_int_equal(outcome.status, 1);
	assert_contains(
		outcome.out,
		"\"metric\": \"power.package\", \"machine\": \"spr-2s\", \"ok\": true");
	assert_contains(
		outcome.out,
		"\"metric\": \"power.package\", \"machine\": \"grace-2s\", \"ok\": false");
	assert_contains(run_ok("echo cs | pmucat check -f - -M cpu.ipc z16"),
			"cpu.ipc  ok");
}

/* Linux has no generic event for Intel's stalled cycles since Haswell. */
static void an_event_that_the_kernel_refuses_is_still_good_for_eval(void **state)
{
	const char *mine = SPR "--aliases m.yaml";

	(void)state;
	write_file("m.yaml", "metrics:\n  idle: 2 * stalled\\-cycles\\-backend\n"
			     "  either: [idle, cycles]\n");
	assert_int_equal(run("%s metrics idle", mine).status, 1);
	assert_contains(run_ok("%s metrics --all idle", mine), "unavailable");
	assert_int_equal(run("%s check -M idle", mine).status, 1);
	assert_contains(run_ok("%s -j encode -M idle", mine), "\"warnings\"");
	assert_contains(run_ok("%s -j metrics either", mine), "\"formula\": \"cycles\"");
	assert_contains(
		run_ok("echo 4,,stalled-cycles-backend | %s -j eval -M idle -", mine),
		"\"value\": 8.0");
}

static void eval_prints_values_and_fails_without_one(void **state)
{
	struct outcome outcome;

	(void)state;
	write_file("counts",
		   "1.0,S1,8,30,,instructions,5,50.00\n1.0,S1,8,20,,cycles,9,90.00\n");
	assert_contains(
		run_ok(SPR "-j eval -M cpu.ipc - <counts"),
		"{\"time\": 1.0, \"metric\": \"cpu.ipc\", \"pmu\": \"cpu\", \"socket\": 1, \"place\": \"S1\", "
		"\"value\": 1.5, \"unit\": \"\", \"status\": \"computed\", \"coverage\": 0.5}");
	outcome = run(SPR "eval -M cpu counts");
	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.out, "from 50% of the time");
	assert_contains(outcome.out, "no count of cpu-clock");
	assert_int_equal(run(SPR "eval -M cpu absent").status, 2);
	assert_int_equal(run(SPR "eval counts").status, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(metrics_lists_the_usable_and_all_adds_the_rest),
		HANDLE_TEST(a_search_puts_the_name_as_typed_first),
		HANDLE_TEST(encode_gives_each_event_once_with_its_metrics),
		HANDLE_TEST(explain_and_plan_take_metrics),
		HANDLE_TEST(only_the_users_events_warn_of_other_cores),
		HANDLE_TEST(check_has_a_row_for_each_metric),
		HANDLE_TEST(an_event_that_the_kernel_refuses_is_still_good_for_eval),
		HANDLE_TEST(eval_prints_values_and_fails_without_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
