/* What counters report, on a simulated kernel: statuses, estimates, totals and parts. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "tests/support/simulated.h"

static void read_as(struct bench *bench, uint64_t value, uint64_t enabled,
		    uint64_t running)
{
	kernel_add(bench->kernel, value, enabled, running);
	assert_int_equal(pmucat_counters_read_interval(bench->counters), 0);
}

static void assert_not_counted(const struct pmucat_count *count, const char *reason)
{
	uint64_t estimate;

	assert_int_equal(pmucat_count_get_status(count), PMUCAT_NOT_COUNTED);
	assert_int_equal(pmucat_count_get_estimate(count, &estimate), -ENODATA);
	assert_true(isnan(pmucat_count_get_value(count)));
	assert_contains(pmucat_count_get_problem(count), reason);
}

static void assert_part(const struct pmucat_count *total, enum pmucat_breakdown breakdown,
			size_t position, int number, uint64_t raw)
{
	const struct pmucat_count *part =
		pmucat_count_get_part(total, breakdown, position);

	assert_non_null(part);
	assert_int_equal(pmucat_count_get_part_number(part), number);
	assert_int_equal(pmucat_count_get_raw(part), raw);
}

static void never_scheduled_is_not_zero(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "cycles");
	assert_not_counted(bench_total(bench, 0), "nothing ran");
	read_as(bench, 0, 1000000000, 0);
	assert_not_counted(bench_total(bench, 0), "never had a counter");
	read_as(bench, 0, 0, 0);
	assert_not_counted(bench_total(bench, 0), "nothing ran");
	read_as(bench, 0, 1000000000, 1000000000);
	assert_int_equal(pmucat_count_get_status(bench_total(bench, 0)), PMUCAT_COUNTED);
	assert_int_equal(estimate_of(bench->counters, 0), 0);
}

static void multiplexing_is_scaled_from_deltas(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "cycles");
	kernel_add(bench->kernel, 12345, 70000000000, 70000000000);
	assert_int_equal(pmucat_counters_reset(bench->counters), 0);
	kernel_add(bench->kernel, UINT64_C(1) << 40, 40000000000, 10000000000);
	assert_int_equal(pmucat_counters_read(bench->counters), 0);
	assert_int_equal(estimate_of(bench->counters, 0), UINT64_C(1) << 42);
	assert_int_equal(pmucat_count_get_raw(bench_total(bench, 0)), UINT64_C(1) << 40);
	assert_int_equal(pmucat_count_get_enabled(bench_total(bench, 0)), 40000000000);
	assert_int_equal(pmucat_count_get_running(bench_total(bench, 0)), 10000000000);
	assert_true(pmucat_counters_get_extrapolation(bench->counters) == 4);
}

static void overflow_is_flagged(void **state)
{
	struct bench *bench = use_server(state, 1, 2);
	uint64_t estimate;

	bench_open(bench, "cycles");
	read_as(bench, UINT64_C(1) << 62, 8, 1);
	assert_int_equal(pmucat_count_get_estimate(bench_total(bench, 0), &estimate),
			 -EOVERFLOW);
	assert_true(pmucat_count_get_value(bench_total(bench, 0)) == 0x1p65);

	/* Each CPU's count fits, but their sum does not. */
	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, "cycles");
	read_as(bench, UINT64_C(1) << 63, 1, 1);
	assert_int_equal(pmucat_count_get_estimate(bench_total(bench, 0), &estimate),
			 -EOVERFLOW);
	assert_int_equal(pmucat_count_get_raw(bench_total(bench, 0)), UINT64_MAX);
}

static void a_counter_that_wraps_keeps_its_difference(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "cycles");
	read_as(bench, UINT64_MAX - 5, 1, 1);
	read_as(bench, 10, 1, 1);
	assert_int_equal(estimate_of(bench->counters, 0), 10);
}

static void hybrid_halves_are_added_raw(void **state)
{
	struct bench *bench = use_hybrid(state);

	bench_open(bench, "cycles");
	bench_count(bench, 0, 3000);
	assert_int_equal(estimate_of(bench->counters, 0), 3000);
	bench_count(bench, 3, 1000);
	assert_int_equal(estimate_of(bench->counters, 0), 4000);
	assert_int_equal(pmucat_count_get_enabled(bench_total(bench, 0)), 4000);
	assert_true(pmucat_counters_get_extrapolation(bench->counters) == 1);
	assert_string_equal(warnings_of(bench->counters), "");
}

static void hybrid_halves_that_multiplex_are_scaled_once(void **state)
{
	struct bench *bench = use_hybrid(state);

	bench_open(bench, "{r0,r0,r0,r0},{r1,r1,r1,r1}");
	bench_count(bench, 0, 3000);
	bench_count(bench, 3, 1000);
	assert_int_equal(pmucat_count_get_raw(bench_total(bench, 0)), 2000);
	assert_int_equal(estimate_of(bench->counters, 0), 4000);
	assert_int_equal(estimate_of(bench->counters, 7), 8000);
}

static void time_on_other_cpus_is_not_extrapolated(void **state)
{
	static const char *const specs[] = { "big/event=0/", "big/event=0,cpu=0/" };
	struct bench *bench = use_hybrid(state);

	for (size_t i = 0; i < PCAT_COUNT(specs); i++) {
		bench_open(bench, specs[i]);
		assert_contains(warnings_of(bench->counters), "not extrapolated");
		bench_count(bench, 3, 3000);
		assert_not_counted(bench_total(bench, 0), "CPUs where it counts");
		bench_count(bench, 0, 1000);
		bench_count(bench, 1, 500);
		assert_int_equal(estimate_of(bench->counters, 0), i ? 1000 : 1500);
	}
}

static void the_scale_is_applied_once(void **state)
{
	struct bench *bench = use_server(state, 1, 2);

	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, "imc_0/cas_count_read/");
	bench_count(bench, 0, 16384);
	assert_int_equal(pmucat_count_get_raw(bench_total(bench, 0)), 16384);
	assert_int_equal(estimate_of(bench->counters, 0), 16384);
	assert_true(pmucat_count_get_value(bench_total(bench, 0)) == 1);
	assert_string_equal(pmucat_count_get_unit(bench_total(bench, 0)), "MiB");
}

static void different_units_are_not_added(void **state)
{
	struct bench *bench = use_server(state, 1, 2);

	write_tree("tree", "PMU/uncore_imc_1/events/cas_count_read.unit: GiB\n");
	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, "cas_count_read");
	assert_int_equal(pmucat_counters_get_count(bench->counters), 2);
	assert_string_equal(pmucat_count_get_unit(bench_total(bench, 1)), "GiB");
	assert_contains(pmucat_count_get_name(bench_total(bench, 1)), "uncore_imc_1");
}

static void totals_break_down_by_cpu_and_socket(void **state)
{
	struct bench *bench = use_server(state, 2, 3);

	bench->options.target = PMUCAT_TARGET_CPUS;
	bench->options.cpus = "1,4-5";
	bench_open(bench, "cycles,imc/cas_count_read/");
	bench_count(bench, 0, 100);
	assert_int_equal(estimate_of(bench->counters, 0), 300);
	assert_part(bench_total(bench, 0), PMUCAT_PER_CPU, 2, 5, 100);
	assert_null(pmucat_count_get_part(bench_total(bench, 0), PMUCAT_PER_CPU, 3));
	assert_part(bench_total(bench, 0), PMUCAT_PER_SOCKET, 0, 0, 100);
	assert_part(bench_total(bench, 0), PMUCAT_PER_SOCKET, 1, 1, 200);
	/* Two boxes on each socket, each opened on one CPU. */
	assert_int_equal(estimate_of(bench->counters, 1), 400);
	assert_part(bench_total(bench, 1), PMUCAT_PER_CPU, 1, 3, 200);

	bench->options.cpus = NULL;
	bench->options.scope = "socket:1";
	bench_open(bench, "imc/cas_count_read/");
	bench_count(bench, 0, 100);
	assert_int_equal(estimate_of(bench->counters, 0), 200);
	assert_part(bench_total(bench, 0), PMUCAT_PER_SOCKET, 0, 1, 200);
}

static void a_box_for_the_whole_host_is_on_no_socket(void **state)
{
	struct bench *bench = use_server(state, 2, 2);

	write_tree("tree", "PMU/iommu/type: 30\nPMU/iommu/cpumask: 0\n");
	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, "iommu/config=0/");
	bench_count(bench, 0, 100);
	assert_part(bench_total(bench, 0), PMUCAT_PER_SOCKET, 0, -1, 100);
}

static void a_package_or_box_is_added_once(void **state)
{
	struct bench *bench = use_server(state, 2, 4);

	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, "msr/package/,imc_0/cas_count_read,cpu=0-5/");
	bench_count(bench, 0, 100);
	assert_int_equal(estimate_of(bench->counters, 0), 2 * 300);
	assert_part(bench_total(bench, 0), PMUCAT_PER_SOCKET, 1, 1, 300);
	assert_int_equal(estimate_of(bench->counters, 1), 2 * 100);
}

static void a_per_pkg_event_is_added_once_for_each_die(void **state)
{
	struct bench *bench = use_server(state, 2, 4);

	for (int cpu = 0; cpu < 8; cpu++)
		write_file(
			text_of("tree/sys/devices/system/cpu/cpu%d/topology/die_id", cpu),
			text_of("%d\n", cpu / 2 % 2));
	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_open(bench, "msr/package/");
	bench_count(bench, 0, 100);
	assert_int_equal(estimate_of(bench->counters, 0), 4 * 300);
}

static void a_gauge_is_neither_subtracted_nor_extrapolated(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	write_file("gauge.yaml", "rates: {msr/margin/: 40}\n"
				 "timeline: [{at: 1, rates: {msr/margin/: 37}}]\n");
	bench_handle(bench);
	assert_int_equal(pcat_scenario_read(bench->cat, &bench->kernel->simulation->arena,
					    "gauge.yaml", bench_scenario(bench)),
			 0);
	bench_open(bench, "msr/margin/");
	read_as(bench, 0, 10, 10);
	assert_int_equal(estimate_of(bench->counters, 0), 40);
	kernel_run(bench->kernel, 0, 1000000000);
	read_as(bench, 0, 10, 5);
	assert_int_equal(estimate_of(bench->counters, 0), 37);
}

static void a_cpu_that_never_ran_it_is_extrapolated_and_shown(void **state)
{
	struct bench *bench = use_server(state, 1, 4);

	bench->options.target = PMUCAT_TARGET_CPUS;
	bench_pin(bench, "2", 8);
	bench_open(bench, "cycles");
	bench_count(bench, 0, 1000000);
	assert_int_equal(pmucat_count_get_raw(bench_total(bench, 0)), 3000000);
	assert_int_equal(estimate_of(bench->counters, 0), 4000000);
	assert_not_counted(
		pmucat_count_get_part(bench_total(bench, 0), PMUCAT_PER_CPU, 2),
		"never had a counter");
}

static void reading_is_one_call_for_each_group(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "{r1,r2,r3},{cs,faults}");
	bench->kernel->reads = 0;
	assert_int_equal(pmucat_counters_read(bench->counters), 0);
	assert_int_equal(bench->kernel->reads, 2);
}

static void a_lost_pinned_group_has_no_value_until_it_is_reset(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "cycles:D,cs");
	assert_int_equal(pmucat_counters_start(bench->counters), 0);
	kernel_run(bench->kernel, 0, 100);
	kernel_find(bench->kernel, 0)->is_lost = true;
	assert_int_equal(pmucat_counters_stop(bench->counters), 0);
	assert_not_counted(bench_total(bench, 0), "pinned");
	assert_int_equal(estimate_of(bench->counters, 1), 400);

	/* This reset cannot read it, so does not know where the next count starts. */
	assert_int_equal(pmucat_counters_reset(bench->counters), 0);
	bench_count(bench, 0, 50);
	assert_not_counted(bench_total(bench, 0), "pinned");
	assert_int_equal(pmucat_counters_reset(bench->counters), 0);
	bench_count(bench, 0, 50);
	assert_int_equal(estimate_of(bench->counters, 0), 50);
}

static void a_failed_read_leaves_no_stale_value(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "cycles");
	bench_count(bench, 0, 100);
	bench->kernel->read_error = -ECHILD;
	bench->kernel->failing_reads = 3;
	assert_int_equal(pmucat_counters_read(bench->counters), 0);
	assert_int_equal(estimate_of(bench->counters, 0), 100);

	bench->kernel->failing_reads = 1000;
	assert_int_equal(pmucat_counters_read(bench->counters), -ECHILD);
	assert_contains(pmucat_counters_get_error(bench->counters),
			"cannot read the group of cycles");
	assert_not_counted(bench_total(bench, 0), "could not be read");
}

static void an_offline_cpu_keeps_its_counts_and_is_reported(void **state)
{
	static const char *const specs[] = { "r2", "r2,r4" };
	struct bench *bench = use_server(state, 1, 2);

	bench->options.target = PMUCAT_TARGET_CPUS;
	for (size_t i = 0; i < PCAT_COUNT(specs); i++) {
		bench_open(bench, specs[i]);
		assert_int_equal(pmucat_counters_start(bench->counters), 0);
		kernel_run(bench->kernel, 0, 100);
		kernel_set_online(bench->kernel, 1, false);
		kernel_run(bench->kernel, 0, 100);
		assert_int_equal(pmucat_counters_stop(bench->counters), 0);
		assert_int_equal(estimate_of(bench->counters, i), i ? 1500 : 900);
		assert_contains(warnings_of(bench->counters), "CPU 1 went offline");
		assert_lacks(warnings_of(bench->counters), "CPU 0");
		kernel_set_online(bench->kernel, 1, true);
	}
}

static void an_offline_cpu_is_reported_while_counting_goes_on(void **state)
{
	static const char *const specs[] = { "r2", "r2,r4" };
	struct bench *bench = use_server(state, 1, 2);

	bench->options.target = PMUCAT_TARGET_CPUS;
	for (size_t i = 0; i < PCAT_COUNT(specs); i++) {
		struct pcat_arena before;

		bench_open(bench, specs[i]);
		assert_int_equal(pmucat_counters_start(bench->counters), 0);
		assert_int_equal(pmucat_counters_read_interval(bench->counters), 0);
		assert_string_equal(warnings_of(bench->counters), "");
		kernel_set_online(bench->kernel, 1, false);
		assert_int_equal(pmucat_counters_read_interval(bench->counters), 0);
		assert_contains(warnings_of(bench->counters), "CPU 1 went offline");
		assert_lacks(warnings_of(bench->counters), "CPU 0");
		kernel_set_online(bench->kernel, 1, true);

		/* Later reads take no more memory. */
		memcpy(&before, &bench->counters->arena, sizeof(before));
		for (int read = 0; read < 1000; read++)
			assert_int_equal(pmucat_counters_read_interval(bench->counters),
					 0);
		assert_memory_equal(&before, &bench->counters->arena, sizeof(before));
	}
}

static void a_clock_does_not_pass_for_one_mode(void **state)
{
	struct bench *bench = use_server(state, 1, 1);

	bench_open(bench, "task-clock:u,cpu-clock:k,cpu-clock:uk");
	assert_contains(warnings_of(bench->counters),
			"task-clock:u is the time in user and kernel mode");
	assert_contains(warnings_of(bench->counters), "cpu-clock:k is");
	assert_lacks(warnings_of(bench->counters), "cpu-clock:uk");
	bench_scenario(bench)->paranoid_level = 2;
	bench->kernel->capabilities = 0;
	bench_open(bench, "task-clock");
	assert_string_equal(warnings_of(bench->counters), "");
}

/* What the kernel gives for any file under /proc that is named stat. */
static const char *proc_stat;

static int open_proc_stat(void *context, const char *path, int flags)
{
	struct pmucat_simulation *simulation = ((struct kernel *)context)->simulation;

	if (!pcat_has_suffix(path, "/stat"))
		return simulation->system.open(simulation, path, flags);
	snprintf(simulation->file_text, sizeof(simulation->file_text), "%s", proc_stat);
	simulation->file_offset = 0;
	return PCAT_SIMULATED_FILE_FD;
}

static void start_cpu_times(struct bench *bench, const char *text)
{
	bench_handle(bench);
	/* A kernel that passes for a simulation is not asked for these times. */
	bench->kernel->system.simulation = NULL;
	bench->kernel->system.open = open_proc_stat;
	proc_stat = text;
	bench_open(bench, "user_time,system_time");
	assert_int_equal(pmucat_counters_start(bench->counters), 0);
}

static void read_cpu_times(struct bench *bench, const char *text)
{
	proc_stat = text;
	kernel_run(bench->kernel, 0, 1000000000);
	assert_int_equal(pmucat_counters_read_interval(bench->counters), 0);
}

static void assert_ticks(const struct bench *bench, uint64_t user, uint64_t system)
{
	assert_int_equal(estimate_of(bench->counters, 0), user * 10000000);
	assert_int_equal(estimate_of(bench->counters, 1), system * 10000000);
}

static void cpu_time_has_interrupts_and_outlasts_an_offline_cpu(void **state)
{
	struct bench *bench = use_bare_machine(state, 1, 2);

	bench->options.target = PMUCAT_TARGET_CPUS;
	start_cpu_times(bench, "cpu\ncpu0 0 0 0 0 0 0 0\ncpu1 0 0 0 0 0 0 0\n");
	/* As in proc(5): user, nice, system, idle, iowait, irq and softirq. */
	read_cpu_times(bench, "cpu\ncpu0 1 2 4 8 16 32 64\ncpu1 10 0 0 0 0 0 0\n");
	assert_ticks(bench, 13, 100);
	read_cpu_times(bench, "cpu\ncpu0 2 2 4 8 16 32 64\n");
	assert_not_counted(bench_total(bench, 0), "offline");
	read_cpu_times(bench, "cpu\ncpu0 7 2 5 8 16 32 64\n");
	assert_ticks(bench, 5, 1);
	read_cpu_times(bench, "cpu\ncpu0 7 2 5 8 16 32 64\ncpu1 50 0 0 0 0 0 0\n");
	assert_not_counted(bench_total(bench, 0), "offline");
	read_cpu_times(bench, "cpu\ncpu0 8 2 5 8 16 32 64\ncpu1 51 0 0 0 0 0 0\n");
	assert_ticks(bench, 2, 0);
}

static void a_process_is_not_charged_for_a_child_that_it_reaps(void **state)
{
	struct bench *bench = use_bare_machine(state, 1, 1);

	bench->options.target = PMUCAT_TARGET_PROCESS;
	bench->kernel->threads[0] = 7;
	start_cpu_times(bench, "7 (sh) S 1 7 7 0 -1 0 0 0 0 0 1 1 0 0 20\n");
	read_cpu_times(bench, "7 (sh) S 1 7 7 0 -1 0 0 0 0 0 3 2 360000 900 20\n");
	assert_ticks(bench, 2, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		BENCH_TEST(never_scheduled_is_not_zero),
		BENCH_TEST(multiplexing_is_scaled_from_deltas),
		BENCH_TEST(overflow_is_flagged),
		BENCH_TEST(a_counter_that_wraps_keeps_its_difference),
		BENCH_TEST(hybrid_halves_are_added_raw),
		BENCH_TEST(hybrid_halves_that_multiplex_are_scaled_once),
		BENCH_TEST(time_on_other_cpus_is_not_extrapolated),
		BENCH_TEST(the_scale_is_applied_once),
		BENCH_TEST(different_units_are_not_added),
		BENCH_TEST(totals_break_down_by_cpu_and_socket),
		BENCH_TEST(a_box_for_the_whole_host_is_on_no_socket),
		BENCH_TEST(a_package_or_box_is_added_once),
		BENCH_TEST(a_per_pkg_event_is_added_once_for_each_die),
		BENCH_TEST(a_gauge_is_neither_subtracted_nor_extrapolated),
		BENCH_TEST(a_cpu_that_never_ran_it_is_extrapolated_and_shown),
		BENCH_TEST(reading_is_one_call_for_each_group),
		BENCH_TEST(a_lost_pinned_group_has_no_value_until_it_is_reset),
		BENCH_TEST(a_failed_read_leaves_no_stale_value),
		BENCH_TEST(an_offline_cpu_keeps_its_counts_and_is_reported),
		BENCH_TEST(an_offline_cpu_is_reported_while_counting_goes_on),
		BENCH_TEST(a_clock_does_not_pass_for_one_mode),
		BENCH_TEST(cpu_time_has_interrupts_and_outlasts_an_offline_cpu),
		BENCH_TEST(a_process_is_not_charged_for_a_child_that_it_reaps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
