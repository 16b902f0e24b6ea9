/* Comparing, checking and storing several machines. */
#include <errno.h>

#include "pmucat.h"
#include "tests/support/support.h"

#define FLEET_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static struct pmucat *cat;

static int set_up(void **state)
{
	const struct pmucat_options options = { .size = sizeof(options),
						.flags = PMUCAT_NO_MACHINE };

	if (enter_scratch(state))
		return -1;
	write_file("base.yaml",
		   "pmus:\n"
		   "- name: [software, tracepoint]\n"
		   "- name: imc_{0..3}\n"
		   "  cpumask: 0\n"
		   "  format: {event: 'config:0-7', umask: 'config:8-15'}\n"
		   "  events: {reads: 'event=0x4,umask=0x3', ticks: event=0xff}\n"
		   "  caps: {width: 48}\n"
		   "tracepoints: {sched: {sched_switch: 300}}\n");
	write_file("rebooted.yaml", "extends: base.yaml\n"
				    "pmus: [{name: 'imc_{0..3}', type: 90}]\n"
				    "tracepoints: {sched: {sched_switch: 317}}\n");
	write_file("smaller.yaml",
		   "extends: base.yaml\n"
		   "pmus: [{name: imc_*, events: {reads: null, read: event=0x1}}]\n");
	return pmucat_open(&options, &cat);
}

static int tear_down(void **state)
{
	pmucat_close(cat);
	return leave_scratch(state);
}

/* A line for each difference from base.yaml. */
static const char *differences_of(const char *changes)
{
	const struct pmucat_difference *difference;
	struct pmucat_differences *differences;
	const char *lines = "";

	write_file("other.yaml", text_of("extends: base.yaml\n%s", changes));
	if (pmucat_diff(cat, "base.yaml", "other.yaml", &differences))
		fail_msg("%s", pmucat_get_error(cat));
	for (size_t i = 0; (difference = pmucat_differences_get(differences, i)); i++)
		lines = text_of("%s%s %s %s on %s\n", lines,
				pmucat_difference_get_change(difference),
				pmucat_difference_get_subject(difference),
				pmucat_difference_get_name(difference),
				pmucat_difference_get_pmu_pattern(difference));
	pmucat_differences_free(differences);
	return lines;
}

static void numbers_and_spelling_are_no_difference(void **state)
{
	(void)state;
	assert_string_equal(
		run_ok("pmucat --json diff base.yaml rebooted.yaml | tr -d ' \\n'"),
		"[]");
	assert_string_equal(
		differences_of(
			"pmus:\n- name: imc_*\n"
			"  format: {event: 'config:0-3,4-7'}\n"
			"  events: {reads: config=0x304, ticks: 'event=255,umask=0'}\n"),
		"");
}

static void each_kind_of_difference_shows_once(void **state)
{
	(void)state;
	assert_string_equal(
		differences_of(
			"remove: imc_{2..3}\npmus: [{name: upi_0, like: imc_0}]\n"),
		"removed pmu imc on imc_{2..3}\nadded pmu upi on upi_0\n");
	assert_string_equal(
		differences_of(
			"pmus: [{name: imc_*, format: {umask: 'config:16-23'}}]\n"),
		"changed format umask on imc_{0..3}\nchanged event reads on imc_{0..3}\n");
	assert_string_equal(
		differences_of(
			"pmus: [{name: imc_1, caps: {width: null}, cpumask: 1}]\n"),
		"changed property cpumask on imc_1\nremoved cap width on imc_1\n");
	assert_string_equal(
		differences_of(
			"pmus: [{name: imc_0, events: {ticks.scale: 2, new: event=1}}]\n"),
		"added event new on imc_0\nchanged event ticks on imc_0\n");
	assert_string_equal(differences_of("tracepoints: {sched: [sched_waking]}\n"),
			    "added event sched:sched_waking on tracepoint\n");
	assert_string_equal(differences_of("cpu_id: Acme-1-1-1\n"),
			    "changed machine arch on \nchanged machine cpu_id on \n");
}

/* A sink's id goes into config2 of cs_etm/@NAME/. */
static void a_sink_with_another_id_is_a_difference(void **state)
{
	(void)state;
	write_file("base.yaml",
		   "pmus: [{name: cs_etm, sinks: {etf0: 0x10, etr0: 0x20}}]");
	assert_string_equal(
		differences_of(
			"pmus: [{name: cs_etm, sinks: {etf0: 0x0010, etr0: 0x21}}]"),
		"changed property sinks/etr0 on cs_etm\n");
}

static void diff_has_three_statuses(void **state)
{
	struct outcome unknown = run("pmucat diff vera-2s vera2s");

	(void)state;
	assert_int_equal(run("pmucat diff vera-2s vera-2s").status, 0);
	assert_int_equal(run("pmucat diff vera-2s grace-2s").status, 1);
	assert_int_equal(unknown.status, 2);
	assert_contains(unknown.err, "did you mean 'vera-2s'?");
}

static void machines_of_one_kind_share_their_verdicts(void **state)
{
	const struct pmucat_verdict *verdict;
	struct pmucat_report *report;
	size_t kind = 9;

	(void)state;
	assert_int_equal(pmucat_check(cat, WORDS("imc/reads/", "sched:sched_switch"),
				      WORDS("base.yaml", "smaller.yaml", "rebooted.yaml"),
				      NULL, &report),
			 0);
	assert_int_equal(pmucat_report_get_machine_count(report), 3);
	assert_int_equal(pmucat_report_get_kind_count(report), 2);
	assert_string_equal(
		pmucat_machine_get_name(pmucat_report_get_machine(report, 2, &kind)),
		"rebooted.yaml");
	assert_int_equal(kind, 0);
	assert_null(pmucat_verdict_get_error(pmucat_report_get_verdict(report, 0, 0)));
	assert_null(pmucat_verdict_get_error(pmucat_report_get_verdict(report, 1, 1)));
	verdict = pmucat_report_get_verdict(report, 1, 0);
	assert_contains(pmucat_verdict_get_error(verdict), "'read'");
	assert_null(pmucat_report_get_verdict(report, 2, 0));
	pmucat_report_free(report);
}

static void a_missing_tracepoint_makes_another_kind(void **state)
{
	(void)state;
	write_file("events.txt", "sched:sched_switch\n");
	write_file(
		"bare.yaml",
		"extends: base.yaml\ntracepoints: {sched: {sched_switch: <damaged>}}\n");
	assert_int_equal(run("pmucat check -f events.txt base.yaml rebooted.yaml").status,
			 0);
	assert_int_equal(run("pmucat check -f events.txt base.yaml bare.yaml").status, 1);
}

/* Type 90 is imc_0 on rebooted.yaml, and no PMU on base.yaml. */
static void a_type_number_is_checked_on_each_machine(void **state)
{
	static const char *const orders[] = { "base.yaml rebooted.yaml",
					      "rebooted.yaml base.yaml" };

	(void)state;
	write_file("events.txt", "90:0x304\n");
	for (size_t i = 0; i < 2; i++) {
		struct outcome outcome = run("pmucat check -f events.txt %s", orders[i]);

		assert_int_equal(outcome.status, 1);
		assert_contains(outcome.out, "90:0x304 fails on base.yaml:");
	}
}

static void check_takes_the_stored_machines_but_not_the_host(void **state)
{
	struct outcome outcome;

	(void)state;
	write_file("events.txt", "# memory\nimc/reads/\n");
	outcome = run("pmucat scan && pmucat check -f events.txt");
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "no stored machine");
	run_ok("pmucat scan base.yaml rebooted.yaml && pmucat check -f events.txt");
	outcome = run(
		"pmucat scan smaller.yaml >/dev/null && pmucat --json check -f events.txt | tr -d ' \\n'");
	assert_contains(outcome.out, "\"machine\":\"rebooted\",\"ok\":true");
	assert_contains(outcome.out, "\"machine\":\"smaller\",\"ok\":false");
	assert_lacks(outcome.out, "\"host\"");
}

static void an_empty_list_of_events_passes_no_gate(void **state)
{
	(void)state;
	write_file("events.txt", "# nothing\n");
	assert_int_equal(run("pmucat check -f events.txt base.yaml").status, 2);
}

static void paths_are_stored_all_or_none(void **state)
{
	struct pmucat_machines *stored;

	(void)state;
	write_file("broken.yaml", "pmus: 3\n");
	write_file("copy/base.yaml", "name: host\npmus: []\n");
	assert_int_equal(
		pmucat_store_paths(cat, WORDS("base.yaml", "broken.yaml"), NULL, NULL),
		-EINVAL);
	assert_contains(pmucat_get_error(cat), "broken.yaml:1");
	assert_int_equal(
		pmucat_store_paths(cat, WORDS("base.yaml", "copy/base.yaml"), NULL, NULL),
		-EEXIST);
	assert_int_equal(run("pmucat -m base pmus").status, 2);

	assert_int_equal(pmucat_store_paths(cat, WORDS("rebooted.yaml", "copy/base.yaml"),
					    NULL, &stored),
			 0);
	assert_int_equal(pmucat_machines_get_count(stored), 2);
	assert_string_equal(pmucat_machine_get_name(pmucat_machines_get(stored, 0)),
			    "base");
	pmucat_machines_free(stored);
	assert_contains(run_ok("pmucat -m rebooted snapshot"), "sched_switch: 317\n");
}

static bool allow_one(void *data, const char *step, uint64_t done, uint64_t total)
{
	*(const char **)data = text_of("%s %d/%d", step, (int)done, (int)total);
	return done == 0;
}

static void a_caller_can_give_up(void **state)
{
	const char *last = "";
	const struct pmucat_fleet_options options = { sizeof(options), allow_one, &last };
	struct pmucat_report *report;

	(void)state;
	assert_int_equal(pmucat_store_paths(cat, WORDS("base.yaml", "smaller.yaml"),
					    &options, NULL),
			 -ECANCELED);
	assert_string_equal(last, "storing 1/2");
	assert_int_equal(run("pmucat -m base pmus").status, 2);
	assert_int_equal(pmucat_check(cat, WORDS("cs"), WORDS("z16", "z16", "z16"),
				      &options, &report),
			 -ECANCELED);
	assert_string_equal(last, "checking 1/3");
}

static void a_stored_machine_hides_a_stock_one(void **state)
{
	(void)state;
	assert_contains(run_ok("pmucat machines | grep vera-2s"), "stock");
	run_ok("pmucat --sysroot base.yaml scan --name vera-2s");
	assert_lacks(run_ok("pmucat machines | grep vera-2s"), "stock");
	write_file("next.yaml", "extends: vera-2s\n");
	run_ok("pmucat diff next.yaml base.yaml && pmucat diff vera-2s base.yaml");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FLEET_TEST(numbers_and_spelling_are_no_difference),
		FLEET_TEST(each_kind_of_difference_shows_once),
		FLEET_TEST(a_sink_with_another_id_is_a_difference),
		FLEET_TEST(diff_has_three_statuses),
		FLEET_TEST(machines_of_one_kind_share_their_verdicts),
		FLEET_TEST(a_missing_tracepoint_makes_another_kind),
		FLEET_TEST(a_type_number_is_checked_on_each_machine),
		FLEET_TEST(check_takes_the_stored_machines_but_not_the_host),
		FLEET_TEST(an_empty_list_of_events_passes_no_gate),
		FLEET_TEST(paths_are_stored_all_or_none),
		FLEET_TEST(a_caller_can_give_up),
		FLEET_TEST(a_stored_machine_hides_a_stock_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
