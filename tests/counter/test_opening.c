/*
 * Opening and closing counters, on a simulated kernel: groups, rights, limits and faults.
 */
#include "tests/support/simulated.h"

static void assert_fails(struct bench *bench, const char *spec, int err,
			 const char *message)
{
	assert_int_equal(bench_try(bench, spec), err);
	assert_contains(pmucat_get_error(bench->cat), message);
}

static void assert_not_supported(const struct bench *bench, size_t position,
				 const char *reason)
{
	assert_int_equal(pmucat_count_get_status(bench_total(bench, position)),
			 PMUCAT_NOT_SUPPORTED);
	assert_contains(pmucat_count_get_problem(bench_total(bench, position)), reason);
}

/* Events r0, r1 and so on count 1, 2 and so on each nanosecond. */
static void assert_rates_on_cpus(struct bench *bench, size_t count, uint64_t cpus)
{
	bench_count(bench, 0, 6000);
	for (size_t i = 0; i < count; i++)
		assert_int_equal(estimate_of(bench->counters, i), 6000 * (i + 1) * cpus);
}

static void assert_rates(struct bench *bench, size_t count)
{
	assert_rates_on_cpus(bench, count, 1);
}

static void a_group_that_the_kernel_refuses_is_split(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "{r0,r1,r2}");
	assert_int_equal(kernel_count_groups(bench->kernel), 1);
	assert_string_equal(warnings_of(bench->counters), "");

	bench_core_pmu(bench)->supply.counters.general = 2;
	bench_open(bench, "{r0,r1,r2}");
	assert_int_equal(kernel_count_groups(bench->kernel), 2);
	assert_contains(warnings_of(bench->counters), "was split");
	assert_rates(bench, 3);

	bench_core_pmu(bench)->supply.counters.general = 1;
	bench_open(bench, "r0,r1,r2");
	assert_int_equal(kernel_count_groups(bench->kernel), 3);
	assert_string_equal(warnings_of(bench->counters), "");
	assert_rates(bench, 3);
}

static void a_group_that_never_runs_is_split(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_pin(bench, "0", 6);
	bench_open(bench, "r0,r1,r2");
	assert_int_equal(kernel_count_groups(bench->kernel), 2);
	assert_rates(bench, 3);
}

static void a_group_that_never_runs_on_one_cpu_is_split(void **state)
{
	struct bench *bench = use_server(state, 1, 4);

	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_pin(bench, "3", 6);
	bench_open(bench, "r0,r1,r2");
	bench_count(bench, 0, 6000);
	for (size_t i = 0; i < 3; i++)
		assert_int_equal(pmucat_count_get_status(pmucat_count_get_part(
					 bench_total(bench, i), PMUCAT_PER_CPU, 3)),
				 PMUCAT_COUNTED);
}

static void room_is_left_for_our_own_pinned_event(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_core_pmu(bench)->supply.counters.general = 3;
	bench_open(bench, "r0,r1,r2,r3:D");
	assert_rates(bench, 4);

	bench_open(bench, "{r0,r1}:D");
	assert_int_equal(kernel_count_groups(bench->kernel), 1);
	assert_true(kernel_find(bench->kernel, 0)->attr.pinned);
}

static void top_down_events_are_led_by_slots(void **state)
{
	struct bench *bench = use_server(state, 1, 1);
	const struct pcat_simulated_event *metric;

	bench_open(bench, "topdown-retiring");
	assert_int_equal(pmucat_counters_get_count(bench->counters), 1);
	metric = kernel_find(bench->kernel, 0x8000);
	assert_int_equal(metric->leader->attr.config, 0x400);
	assert_rates(bench, 1);

	bench_core_pmu(bench)->supply.counters.general = 1;
	bench_scenario(bench)->paranoid_level = 2;
	bench_open(bench, "topdown-retiring,r1,r2,topdown-bad-spec");
	assert_rates(bench, 3);
	assert_int_equal(estimate_of(bench->counters, 3), 6000);
}

static void a_group_that_cannot_work_is_refused_before_any_open(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench->options.target = PMUCAT_TARGET_CPUS;
	assert_int_not_equal(bench_try(bench, "{cycles,imc_0/cas_count_read/}"), 0);
	assert_contains(pmucat_get_error(bench->cat), "uncore_imc_0");
	assert_int_equal(bench->kernel->opens, 0);
}

static void a_software_event_in_a_hybrid_group_counts_once(void **state)
{
	struct bench *bench = use_hybrid(state);

	bench_open(bench, "{cpu-clock,r1}");
	bench_count(bench, 0, 3000);
	bench_count(bench, 3, 1000);
	assert_int_equal(estimate_of(bench->counters, 0), 4000);
	assert_int_equal(estimate_of(bench->counters, 1), 8000);

	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, "{cpu-clock,r1}");
	assert_rates_on_cpus(bench, 2, 4);
}

static void an_uncore_event_for_one_process_is_refused(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench->options.target = PMUCAT_TARGET_COMMAND;
	bench->options.pid = 77;
	assert_fails(bench, "cycles,imc/cas_count_read/", -EINVAL, "not for one process");
	assert_int_equal(bench->kernel->opens, 0);
}

static void nothing_is_excluded_unless_the_kernel_insists(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "msr/tsc/,r1");
	assert_rates(bench, 2);
	assert_false(kernel_find(bench->kernel, 1)->attr.exclude_guest);

	bench_core_pmu(bench)->needs_exclude_guest = true;
	bench_open(bench, "msr/tsc/,r1,r2:G");
	assert_rates(bench, 2);
	assert_not_supported(bench, 2, "modifiers");
	assert_false(pmucat_count_is_host_only(bench_total(bench, 0)));
	assert_true(pmucat_count_is_host_only(bench_total(bench, 1)));
	assert_contains(warnings_of(bench->counters), "cannot count guests");
}

static void sampling_terms_do_not_reach_a_counter(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "cpu/event=5,period=1000,name=mine/pp");
	assert_int_equal(kernel_find(bench->kernel, 5)->attr.sample_period, 0);
	assert_int_equal(kernel_find(bench->kernel, 5)->attr.precise_ip, 0);
	assert_non_null(pmucat_counters_find(bench->counters, "mine"));
}

static void an_ordinary_user_counts_user_mode_and_is_told(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_scenario(bench)->paranoid_level = 2;
	bench_open(bench,
		   "cycles,cs,migrations,faults,task-clock,cycles:k,msr/tsc/,cycles:u");
	kernel_add(bench->kernel, 0, 100, 100);
	assert_int_equal(pmucat_counters_read(bench->counters), 0);
	assert_contains(warnings_of(bench->counters), "perf_event_paranoid is 2");
	assert_true(pmucat_count_is_user_only(bench_total(bench, 0)));
	for (size_t i = 1; i <= 2; i++) {
		assert_int_equal(pmucat_count_get_status(bench_total(bench, i)),
				 PMUCAT_NOT_COUNTED);
		assert_contains(pmucat_count_get_problem(bench_total(bench, i)),
				"kernel mode");
	}
	assert_int_equal(estimate_of(bench->counters, 3), 0);
	assert_false(pmucat_count_is_user_only(bench_total(bench, 4)));
	assert_not_supported(bench, 5, "kernel.perf_event_paranoid=1");
	assert_not_supported(bench, 6, "kernel.perf_event_paranoid=1");
	assert_false(pmucat_count_is_user_only(bench_total(bench, 7)));
}

static void each_denial_has_its_own_remedy(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_scenario(bench)->paranoid_level = 3;
	assert_fails(bench, "cycles", -EACCES, "perf_event_paranoid is 3");
	bench_scenario(bench)->paranoid_level = 1;
	bench->options.target = PMUCAT_TARGET_CPUS;
	assert_fails(bench, "imc/cas_count_read/", -EACCES,
		     "kernel.perf_event_paranoid=0");
	bench->kernel->capabilities = UINT64_MAX;
	bench->kernel->in_user_namespace = true;
	assert_fails(bench, "cycles", -EACCES, "CAP_PERFMON");
	bench->kernel->interception = -ENOSYS;
	assert_fails(bench, "cycles", -ENOSYS, "CONFIG_PERF_EVENTS");
	bench->kernel->interception = -EPERM;
	bench->kernel->has_seccomp_filter = true;
	assert_fails(bench, "cycles", -EPERM, "seccomp");
}

static void level_3_is_level_2_on_a_kernel_without_the_patch(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench->kernel->lacks_level_3 = true;
	bench_scenario(bench)->paranoid_level = 3;
	bench_open(bench, "cycles");
	assert_contains(
		warnings_of(bench->counters),
		"is 3, which forbids counting in kernel mode without CAP_PERFMON");
}

static void counting_both_threads_of_a_core_needs_level_0(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	write_tree("tree", "PMU/cpu/format/any: config:21\n");
	for (int level = 1; level <= 2; level++) {
		bench_scenario(bench)->paranoid_level = level;
		assert_fails(bench, "cpu/event=0x3c,any=1/", -EACCES, "(any=1)");
		assert_contains(pmucat_get_error(bench->cat), "perf_event_paranoid=0");
	}
	bench_scenario(bench)->paranoid_level = 0;
	bench_open(bench, "cpu/event=0x3c,any=1/");
}

static void a_missing_pmu_is_no_typo_and_no_denial(void **state)
{
	struct bench *bench = use_bare_machine(state, 1, 1);

	bench->kernel->is_virtual = true;
	bench_open(bench, "cycles,{instructions,cpu-clock}:u,task-clock");
	assert_int_equal(pmucat_counters_get_count(bench->counters), 4);
	assert_not_supported(bench, 0, "this virtual machine has no hardware PMU");
	assert_not_supported(bench, 1, "this virtual machine has no hardware PMU");
	bench_count(bench, 0, 100);
	assert_int_equal(estimate_of(bench->counters, 2), 100);
	assert_int_equal(estimate_of(bench->counters, 3), 200);
	assert_fails(bench, "cycles", -EOPNOTSUPP, "no hardware PMU");
	assert_string_equal(pmucat_get_error_code(bench->cat), "unavailable");
	assert_fails(bench, "task-clock,cylces", -ENOENT, "did you mean");
}

static int refuse_event_9(struct kernel *kernel, const struct perf_event_attr *attr,
			  pid_t pid, int cpu)
{
	(void)kernel;
	(void)pid;
	(void)cpu;
	return attr->config == 9 && attr->type != 10 ? -ENOENT : 0;
}

static void the_rest_count_when_a_leader_is_not_supported(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench->kernel->on_open = refuse_event_9;
	bench_open(bench, "{r9,r1,r2}");
	assert_not_supported(bench, 0, "does not have this event");
	assert_int_equal(kernel_count_groups(bench->kernel), 1);
	bench_count(bench, 0, 100);
	assert_int_equal(estimate_of(bench->counters, 2), 300);
}

static void a_total_that_lacks_a_pmu_says_so(void **state)
{
	struct bench *bench = use_hybrid(state);

	bench->kernel->on_open = refuse_event_9;
	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, "r9");
	assert_contains(warnings_of(bench->counters), "PMU little does not have");
}

static void cycles_stand_in_under_their_own_name(void **state)
{
	static const char *const names[] = {
		"ref_cycles", "instructions", "branches",     "branch_mispredicts",
		"bus_cycles", "cache_refs",   "cache_misses", "l3_load",
		"l3_store",   "page_fault",   "migration",
	};
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, NULL);
	assert_int_equal(pmucat_counters_get_count(bench->counters), PCAT_COUNT(names));
	bench_count(bench, 0, 6000);
	for (size_t i = 0; i < PCAT_COUNT(names); i++) {
		assert_string_equal(pmucat_count_get_name(bench_total(bench, i)),
				    names[i]);
		assert_int_not_equal(estimate_of(bench->counters, i), 0);
	}
	bench->kernel->on_open = refuse_event_9;
	bench_open(bench, NULL);
	assert_string_equal(pmucat_count_get_name(bench_total(bench, 0)), "cycles");
	assert_null(pmucat_counters_find(bench->counters, "ref_cycles"));
}

static void an_old_arm_kernel_gets_each_pmus_own_event(void **state)
{
	struct bench *bench = use_hybrid(state);

	bench->kernel->refuses_typed_generic_events = true;
	bench_scenario(bench)->paranoid_level = 2;
	bench_open(bench, "instructions,branch-misses");
	assert_int_equal(kernel_find(bench->kernel, 0x08)->attr.type, 10);
	bench_count(bench, 0, 100);
	bench_count(bench, 2, 100);
	assert_int_equal(estimate_of(bench->counters, 0), 200 * 9);
	assert_not_supported(bench, 1, "does not have this event");
}

static void descriptors_are_checked_before_any_open(void **state)
{
	struct bench *bench = use_server(state, 2, 128);

	bench->options.target = PMUCAT_TARGET_CPUS;
	assert_fails(bench, "r0,r1,r2,r3,r4,r5", -EMFILE, "1536 descriptors are needed");
	assert_contains(pmucat_get_error(bench->cat), "ulimit -n 1539");
	assert_fails(bench, "r0,r1,r2,r3", -EMFILE, "3 are open already");
	bench->kernel->file_max = 1000;
	assert_fails(bench, "r0", -ENFILE, "fs.file-max");
	assert_int_equal(bench->kernel->opens, 0);

	bench->kernel->file_max = 1000000;
	bench_scenario(bench)->descriptor_limit = 259;
	bench_open(bench, "r0");
}

static int fail_once(struct kernel *kernel, const struct perf_event_attr *attr, pid_t pid,
		     int cpu)
{
	(void)attr;
	(void)pid;
	(void)cpu;
	return kernel->opens == UINT32_MAX / 2 ? -EMFILE : 0;
}

static void a_failure_at_any_open_leaves_nothing_open(void **state)
{
	static const char spec[] = "topdown-retiring,r1,r2:D,imc/cas_count_read/,cs";
	struct bench *bench = use_server(state, 2, 1);
	unsigned int opens;

	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, spec);
	opens = bench->kernel->opens;
	bench->kernel->on_open = fail_once;
	for (unsigned int i = 1; i <= opens; i++) {
		bench->kernel->opens = UINT32_MAX / 2 - i;
		assert_fails(bench, spec, -EMFILE, "descriptors are needed");
	}
}

static void interrupted_calls_are_repeated(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench->kernel->interrupts = true;
	bench_open(bench, "r0,r1");
	assert_rates(bench, 2);
}

static void starting_and_closing_report_what_failed(void **state)
{
	struct bench *bench = use_server(state, 1, 2);

	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, "cycles");
	bench->kernel->ioctl_error = -EIO;
	assert_int_equal(pmucat_counters_start(bench->counters), -EIO);
	assert_contains(pmucat_counters_get_error(bench->counters),
			"cannot start the group of cycles");
	bench->kernel->close_error = -EIO;
	assert_int_equal(pmucat_counters_close(bench->cat, bench->counters), -EIO);
	bench->counters = NULL;
	assert_contains(pmucat_get_error(bench->cat),
			"cannot close the group of cycles on CPU 0");
}

static void a_command_counts_from_its_exec(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench->options.target = PMUCAT_TARGET_COMMAND;
	bench->options.pid = 77;
	bench_open(bench, "r0,r1");
	assert_true(kernel_find(bench->kernel, 1)->attr.inherit);
	assert_int_equal(pmucat_counters_start(bench->counters), 0);
	kernel_run(bench->kernel, 0, 5000);
	pcat_simulate_exec(bench->kernel->simulation);
	kernel_run(bench->kernel, 0, 100);
	assert_int_equal(pmucat_counters_stop(bench->counters), 0);
	assert_int_equal(estimate_of(bench->counters, 1), 200);
}

/* Thread 78 has ended, and thread 80 starts once 79 is being opened. */
static int change_threads(struct kernel *kernel, const struct perf_event_attr *attr,
			  pid_t pid, int cpu)
{
	(void)attr;
	(void)cpu;
	if (pid == 79)
		kernel->threads[3] = 80;
	return pid == 78 ? -ESRCH : 0;
}

static void threads_that_come_and_go_are_counted_once(void **state)
{
	struct bench *bench = use_hybrid(state);

	bench->options.target = PMUCAT_TARGET_PROCESS;
	bench->options.pid = 77;
	assert_fails(bench, "cycles", -ESRCH, "no process 77");
	bench->kernel->on_open = change_threads;
	bench->kernel->threads[0] = 78;
	assert_fails(bench, "cycles", -ESRCH, "has ended");
	bench->kernel->threads[1] = 77;
	bench->kernel->threads[2] = 79;
	bench_open(bench, "cycles");
	bench_count(bench, 2, 100);
	assert_int_equal(estimate_of(bench->counters, 0), 300);
}

static void empty_or_contradictory_requests_are_errors(void **state)
{
	struct bench *bench = use_server(state, 1, 2);
	const char *none[] = { NULL };

	assert_int_equal(pcat_counters_open(&bench->kernel->system, bench_handle(bench),
					    none, NULL, &bench->counters),
			 -EINVAL);
	assert_contains(pmucat_get_error(bench->cat), "empty");
	assert_int_equal(pmucat_counters_open(bench->cat, NULL, NULL, &bench->counters),
			 -EINVAL);
	assert_contains(pmucat_get_error(bench->cat), "host");
	bench->options.pid = 5;
	assert_fails(bench, "cycles", -EINVAL, "pid");
	bench->options.pid = 0;
	bench->options.target = PMUCAT_TARGET_COMMAND;
	assert_fails(bench, "cycles", -EINVAL, "pid");
	bench->options.cpus = "";
	bench->options.target = PMUCAT_TARGET_THREAD;
	assert_fails(bench, "cycles", -EINVAL, "PMUCAT_TARGET_CPUS");
	bench->options.target = PMUCAT_TARGET_CPUS;
	assert_int_not_equal(bench_try(bench, "cycles"), 0);
	assert_int_equal(bench->kernel->opens, 0);
	bench->options.cpus = "9";
	assert_int_not_equal(bench_try(bench, NULL), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		BENCH_TEST(a_group_that_the_kernel_refuses_is_split),
		BENCH_TEST(a_group_that_never_runs_is_split),
		BENCH_TEST(a_group_that_never_runs_on_one_cpu_is_split),
		BENCH_TEST(room_is_left_for_our_own_pinned_event),
		BENCH_TEST(top_down_events_are_led_by_slots),
		BENCH_TEST(a_group_that_cannot_work_is_refused_before_any_open),
		BENCH_TEST(a_software_event_in_a_hybrid_group_counts_once),
		BENCH_TEST(an_uncore_event_for_one_process_is_refused),
		BENCH_TEST(nothing_is_excluded_unless_the_kernel_insists),
		BENCH_TEST(sampling_terms_do_not_reach_a_counter),
		BENCH_TEST(an_ordinary_user_counts_user_mode_and_is_told),
		BENCH_TEST(each_denial_has_its_own_remedy),
		BENCH_TEST(level_3_is_level_2_on_a_kernel_without_the_patch),
		BENCH_TEST(counting_both_threads_of_a_core_needs_level_0),
		BENCH_TEST(a_missing_pmu_is_no_typo_and_no_denial),
		BENCH_TEST(the_rest_count_when_a_leader_is_not_supported),
		BENCH_TEST(a_total_that_lacks_a_pmu_says_so),
		BENCH_TEST(cycles_stand_in_under_their_own_name),
		BENCH_TEST(an_old_arm_kernel_gets_each_pmus_own_event),
		BENCH_TEST(descriptors_are_checked_before_any_open),
		BENCH_TEST(a_failure_at_any_open_leaves_nothing_open),
		BENCH_TEST(interrupted_calls_are_repeated),
		BENCH_TEST(starting_and_closing_report_what_failed),
		BENCH_TEST(a_command_counts_from_its_exec),
		BENCH_TEST(threads_that_come_and_go_are_counted_once),
		BENCH_TEST(empty_or_contradictory_requests_are_errors),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
