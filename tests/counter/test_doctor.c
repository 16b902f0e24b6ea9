/* What doctor finds, and what a probe says, on a simulated kernel. */
#include <string.h>

#include "counter/doctor/doctor.h"
#include "counter/opener.h"
#include "tests/support/simulated.h"

/* A line of "status: message; remedy" for each finding of that check. */
static const char *findings_of(struct bench *bench, const char *check)
{
	struct pmucat_findings *findings;
	const char *text = "";

	assert_int_equal(
		pcat_diagnose(&bench->kernel->system, bench_handle(bench), &findings), 0);
	for (size_t i = 0; i < pmucat_findings_get_count(findings); i++) {
		const struct pmucat_finding *finding = pmucat_findings_get(findings, i);

		if (!strcmp(pmucat_finding_get_check(finding), check))
			text = text_of("%s%s: %s; %s\n", text,
				       pmucat_finding_get_status(finding),
				       pmucat_finding_get_message(finding),
				       pmucat_finding_get_remedy(finding));
	}
	pmucat_findings_free(findings);
	return text;
}

static void rights_are_found_by_opening(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	assert_contains(findings_of(bench, "access"), "ok:");
	bench_scenario(bench)->paranoid_level = 1;
	assert_contains(findings_of(bench, "access"), "kernel.perf_event_paranoid=0");
	assert_lacks(findings_of(bench, "access"), "kernel mode");
	bench_scenario(bench)->paranoid_level = 2;
	assert_contains(findings_of(bench, "access"),
			"limited: perf_event_paranoid is 2");
	assert_contains(findings_of(bench, "access"), "kernel mode without CAP_PERFMON");
	bench_scenario(bench)->paranoid_level = 3;
	assert_contains(findings_of(bench, "access"), "failed: perf_event_paranoid is 3");
	bench->kernel->capabilities = UINT64_MAX;
	assert_contains(findings_of(bench, "access"), "ok:");
}

static void a_seccomp_filter_is_blamed_only_if_it_blocks(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench->kernel->has_seccomp_filter = true;
	bench_scenario(bench)->paranoid_level = 3;
	assert_lacks(findings_of(bench, "access"), "seccomp");
	bench->kernel->interception = -EPERM;
	assert_contains(findings_of(bench, "access"), "failed: a seccomp filter");
}

static void a_failed_open_gives_the_same_explanation(void **state)
{
	struct bench *bench = use_server(state, 1, 1);
	const char *finding;

	bench_scenario(bench)->paranoid_level = 3;
	finding = findings_of(bench, "access") + strlen("failed: ");
	assert_int_equal(bench_try(bench, "cycles"), -EACCES);
	assert_contains(text_of("%s\n", pmucat_get_error(bench->cat)), finding);
}

static void a_missing_pmu_is_explained(void **state)
{
	struct bench *bench = use_bare_machine(state, 1, 1);

	assert_contains(findings_of(bench, "pmu"),
			"limited: the kernel shows no hardware PMU");
	bench->kernel->is_virtual = true;
	assert_contains(findings_of(bench, "pmu"), "this virtual machine");
}

static int refuse_generic_events(struct kernel *kernel,
				 const struct perf_event_attr *attr, pid_t pid, int cpu)
{
	(void)kernel;
	(void)pid;
	(void)cpu;
	return pcat_is_generic_attr(attr) ? -ENOENT : 0;
}

static void a_pmu_must_really_open(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	assert_contains(findings_of(bench, "pmu"), "ok: cycles open on cpu");
	bench->kernel->on_open = refuse_generic_events;
	assert_contains(findings_of(bench, "pmu"), "limited: cannot count cycles");
}

static void limits_and_the_watchdog_come_with_remedies(void **state)
{
	struct bench *bench = use_server(state, 2, 64);

	write_tree("tree", "proc/sys/kernel/nmi_watchdog: 1\n");
	assert_contains(findings_of(bench, "watchdog"), "kernel.nmi_watchdog=0");
	assert_contains(findings_of(bench, "tracefs"), "mount -t tracefs");
	assert_contains(findings_of(bench, "descriptors"), "ulimit -n 1539");
	bench_scenario(bench)->descriptor_limit = 1539;
	assert_contains(findings_of(bench, "descriptors"), "ok:");
}

static void a_cpu_without_a_table_is_named(void **state)
{
	const char *report;

	use_server(state, 1, 1);
	report = run_ok("pmucat --sysroot tree --json doctor");
	assert_contains(report, "GenuineIntel-6-FE-1");
	assert_contains(report, "pmucat update");
	/* Nothing of the host enters the answer for another machine. */
	assert_lacks(report, "\"access\"");
	assert_lacks(report, "\"descriptors\"");
}

static void two_kinds_of_core_share_one_remedy(void **state)
{
	(void)state;
	assert_string_equal(
		run_ok("pmucat -m adl-hybrid doctor | grep -o 'no imported\\|remedy: run .pmucat update'"),
		"no imported\nno imported\nremedy: run 'pmucat update\n");
}

static void a_probe_opens_each_event_where_it_can_count(void **state)
{
	struct bench *bench = use_server(state, 2, 2);
	const struct pcat_system *system = &bench->kernel->system;
	struct pmucat *cat = bench_handle(bench);

	assert_int_equal(
		pcat_probe(system, cat, "cycles,topdown-retiring,imc/cas_count_read/"),
		0);
	assert_int_equal(pcat_probe(system, cat, "cycles,msr/tsc/u"), -EINVAL);
	assert_contains(pmucat_get_error(cat), "no modifiers");
	bench_scenario(bench)->paranoid_level = 2;
	assert_int_equal(pcat_probe(system, cat, "cycles"), 0);
	assert_int_equal(pcat_probe(system, cat, "imc/cas_count_read/"), -EACCES);
	assert_int_equal(pmucat_probe(cat, "cycles"), -EINVAL);
	assert_contains(pmucat_get_error(cat), "host");
}

static void a_probe_opens_braces_as_one_group(void **state)
{
	struct bench *bench = use_server(state, 1, 1);
	const struct pcat_system *system = &bench->kernel->system;
	struct pmucat *cat = bench_handle(bench);

	assert_int_equal(pcat_probe(system, cat, "{r1,r2,r3}"), 0);
	bench_core_pmu(bench)->supply.counters.general = 2;
	assert_int_equal(pcat_probe(system, cat, "r1,r2,r3"), 0);
	assert_int_equal(pcat_probe(system, cat, "{r1,r2,r3}:W"), 0);
	assert_int_not_equal(pcat_probe(system, cat, "{r1,r2,r3}"), 0);
	assert_string_equal(pmucat_get_error_code(cat), "unavailable");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		BENCH_TEST(rights_are_found_by_opening),
		BENCH_TEST(a_seccomp_filter_is_blamed_only_if_it_blocks),
		BENCH_TEST(a_failed_open_gives_the_same_explanation),
		BENCH_TEST(a_missing_pmu_is_explained),
		BENCH_TEST(a_pmu_must_really_open),
		BENCH_TEST(limits_and_the_watchdog_come_with_remedies),
		BENCH_TEST(a_cpu_without_a_table_is_named),
		BENCH_TEST(two_kinds_of_core_share_one_remedy),
		BENCH_TEST(a_probe_opens_each_event_where_it_can_count),
		BENCH_TEST(a_probe_opens_braces_as_one_group),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
