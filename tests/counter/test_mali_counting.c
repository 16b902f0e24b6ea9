/* GPU events behind the counter API, and in the stat command. */
#include "tests/support/support.h"

#include <jansson.h>
#include <linux/perf_event.h>
#include <string.h>

#include "counter/counters.h"
#include "tests/support/simulated_mali.h"

#define MS UINT64_C(1000000)
#define WORK(units) "echo " #units " >new; mv new work"

struct bench {
	struct simulated_mali gpu;
	struct pmucat *cat;
	struct pmucat_counters *counters;
};

static void open_g76(struct bench *bench, const char *more_files)
{
	struct pmucat_options options = { .size = sizeof(options), .root = "root" };

	write_tree("root", text_of("sys/class/misc/mali0/device/gpuinfo: "
				   "Mali-G76 7 cores r0p0 0x7211\n%s",
				   more_files));
	simulate_mali(&bench->gpu, mali_model_named("G76"), pcat_real_system());
	bench->counters = NULL;
	assert_int_equal(pmucat_open(&options, &bench->cat), 0);
}

static int open_counters(struct bench *bench, const char *spec)
{
	const char *specs[] = { spec, NULL };

	return pcat_counters_open(&bench->gpu.system, bench->cat, specs, NULL,
				  &bench->counters);
}

static const struct pmucat_count *start(struct bench *bench, const char *spec)
{
	assert_int_equal(open_counters(bench, spec), 0);
	assert_int_equal(pmucat_counters_start(bench->counters), 0);
	return pmucat_counters_get(bench->counters, 0);
}

static void finish(struct bench *bench)
{
	assert_int_equal(pmucat_counters_close(NULL, bench->counters), 0);
	pmucat_close(bench->cat);
	assert_int_equal(bench->gpu.descriptors, 0);
	assert_int_equal(bench->gpu.mappings, 0);
}

static void tending_loses_nothing_from_an_interval(void **state)
{
	const struct pmucat_count *count;
	struct bench bench;

	(void)state;
	open_g76(&bench, "");
	count = start(&bench, "GPU_ACTIVE");
	mali_work(&bench.gpu, 9, 10);
	assert_int_equal(pmucat_counters_reset(bench.counters), 0);
	mali_work(&bench.gpu, 1, 10);
	assert_int_equal(pmucat_counters_tend(bench.counters), 200);
	assert_int_equal(pmucat_count_get_raw(count), 0);
	mali_work(&bench.gpu, 2, 10);
	assert_int_equal(pmucat_counters_read_interval(bench.counters), 0);
	assert_int_equal(pmucat_count_get_raw(count), 3 * 100006);
	assert_int_equal(pmucat_count_get_enabled(count), 20 * MS);
	finish(&bench);
}

static void saturated_core_has_no_value_until_the_next_interval(void **state)
{
	const struct pmucat_count *count;
	struct bench bench;

	(void)state;
	open_g76(&bench, "");
	count = start(&bench, "FRAG_ACTIVE");
	mali_work(&bench.gpu, 10500, 1);
	assert_int_equal(pmucat_counters_read(bench.counters), 0);
	assert_int_equal(pmucat_counters_read(bench.counters), 0);
	assert_int_equal(pmucat_count_get_status(count), PMUCAT_NOT_COUNTED);
	assert_contains(pmucat_count_get_problem(count), "saturated");
	for (size_t core = 0; core < 7; core++)
		assert_int_equal(pmucat_count_get_status(pmucat_count_get_part(
					 count, PMUCAT_PER_GPU_CORE, core)),
				 core < 6 ? PMUCAT_COUNTED : PMUCAT_NOT_COUNTED);
	mali_work(&bench.gpu, 1, 1);
	assert_int_equal(pmucat_counters_read_interval(bench.counters), 0);
	assert_int_equal(pmucat_count_get_status(count), PMUCAT_COUNTED);
	assert_int_equal(pmucat_count_get_raw(count), 2834028);
	finish(&bench);
}

static void failure_while_tending_shows_at_the_next_read(void **state)
{
	const struct pmucat_count *count;
	struct bench bench;

	(void)state;
	open_g76(&bench, "");
	count = start(&bench, "GPU_ACTIVE");
	bench.gpu.faults.is_silent = true;
	pmucat_counters_tend(bench.counters);
	bench.gpu.faults.is_silent = false;
	assert_int_equal(pmucat_counters_stop(bench.counters), -ETIMEDOUT);
	assert_contains(pmucat_counters_get_error(bench.counters), "no sample");
	assert_contains(pmucat_count_get_problem(count), "no sample");
	finish(&bench);
}

static void each_gpu_has_its_own_total(void **state)
{
	const struct pmucat_count *second;
	struct bench bench;

	(void)state;
	open_g76(&bench,
		 "sys/class/misc/mali1/device/gpuinfo: Mali-G76 7 cores r0p0 0x7211");
	assert_string_equal(pmucat_count_get_name(start(&bench, "GPU_ACTIVE")),
			    "GPU_ACTIVE [mali0]");
	second = pmucat_counters_find(bench.counters, "GPU_ACTIVE [mali1]");
	assert_int_equal(pmucat_count_get_status(second), PMUCAT_NOT_SUPPORTED);
	assert_contains(pmucat_count_get_problem(second), "/dev/mali1 does not exist");
	finish(&bench);
}

static void refusal_fails_the_open_and_leaves_nothing(void **state)
{
	struct bench bench;

	(void)state;
	open_g76(&bench, "");
	bench.gpu.faults.reader_version = 7;
	assert_int_equal(open_counters(&bench, "GPU_ACTIVE"), -EPROTONOSUPPORT);
	assert_contains(pmucat_get_error(bench.cat), "unknown version 7");
	finish(&bench);
}

static void driver_without_memory_is_named_as_the_cause(void **state)
{
	struct bench bench;

	(void)state;
	open_g76(&bench, "");
	bench.gpu.faults.most_buffers = 1;
	assert_int_equal(open_counters(&bench, "GPU_ACTIVE"), -ENOBUFS);
	assert_contains(pmucat_get_error(bench.cat), "/dev/mali0: the driver refused");
	finish(&bench);
}

static void need_task_clock(void)
{
	if (run("perf stat -e task-clock true").status) {
		print_message("this kernel does not let task-clock be counted\n");
		skip();
	}
}

/* Counts on the CPU and the GPU while the driver refuses one call; returns all calls. */
static int count_despite_refusal(int call, int refusal)
{
	const struct pmucat_count *gpu_count;
	struct bench bench;
	int err;

	open_g76(&bench, "PMU/software/type: 1\nsys/devices/system/cpu/online: 0");
	bench.gpu.faults.refuse_call = call;
	bench.gpu.faults.refusal = refusal;
	gpu_count = start(&bench, "GPU_ACTIVE,task-clock");
	mali_work(&bench.gpu, 1, 1);
	err = pmucat_counters_stop(bench.counters);
	assert_int_equal(pmucat_count_get_status(pmucat_counters_get(bench.counters, 1)),
			 PMUCAT_COUNTED);
	if (pmucat_count_get_status(gpu_count) == PMUCAT_COUNTED) {
		assert_int_equal(err, 0);
		assert_int_equal(pmucat_count_get_raw(gpu_count), 100006);
	} else {
		assert_contains(pmucat_count_get_problem(gpu_count),
				"the driver refused");
	}
	finish(&bench);
	return bench.gpu.calls;
}

static void no_failure_of_the_gpu_costs_a_cpu_event(void **state)
{
	(void)state;
	need_task_clock();
	for (int call = count_despite_refusal(0, 0); call > 0; call--) {
		count_despite_refusal(call, -EIO);
		count_despite_refusal(call, -ENOMEM);
	}
}

static void config_gives_a_block_and_no_attr(void **state)
{
	const struct pmucat_config *config;
	struct pmucat_configs *configs;
	struct perf_event_attr attr;
	struct bench bench;

	(void)state;
	open_g76(&bench, "");
	assert_int_equal(pmucat_encode(bench.cat, "LS_ISSUE", NULL, &configs), 0);
	config = pmucat_configs_get(configs, 0);
	assert_string_equal(pmucat_config_get_gpu_block(config), "shader");
	assert_int_equal(pmucat_config_get_gpu_index(config), 44);
	assert_int_equal(pmucat_config_get_gpu_count(config), 5);
	assert_int_equal(pmucat_config_next_cpu(config, -1), -1);
	assert_true(pmucat_fill_attr(bench.cat, config, &attr, sizeof(attr)) < 0);
	assert_string_equal(pmucat_get_error_code(bench.cat), "unavailable");
	pmucat_configs_free(configs);
	finish(&bench);
}

/* ---- The command, on a host whose sysfs does not show its simulated GPU ---- */

static struct outcome run_on(const char *model, const char *arguments)
{
	/* A real GPU in sysfs would stand in the way of the simulated one. */
	if (*run_ok("ls -d /dev/mali* /sys/bus/platform/drivers/pan[ft]*/*.gpu || true"))
		skip();
	/* The host's stamp cannot see the simulation, so each model has its own cache. */
	return run("SIMULATED_MALI=%s XDG_CACHE_HOME=$PWD/%s '%s' --db %s.db %s", model,
		   model, build_path("tests/pmucat-mali"), model, arguments);
}

static json_t *rows_of(struct outcome outcome)
{
	json_t *rows = json_loads(outcome.out, 0, NULL);

	if (!rows)
		fail_msg("no JSON: %s%s", outcome.out, outcome.err);
	return rows;
}

static uint64_t number_at(const json_t *rows, size_t row, const char *key)
{
	const json_t *number = json_object_get(json_array_get(rows, row), key);

	assert_true(json_is_integer(number));
	return json_integer_value(number);
}

/* Worked out by hand, for one unit of work. A core adds 1000 for each step of its bit. */
static const struct {
	const char *model;
	uint64_t gpu_active;
	uint64_t memory_16;
	uint64_t arith_words;
	uint64_t arith_words_on_core_0;
	uint64_t added_counters;
	int cores[8];
} gpus[] = {
	{ "T860", 100006, 601032, 1205081, 400027, 1, { 0, 2, 3, -1 } },
	{ "G76", 100006, 1206064, 2834196, 400028, 1, { 0, 1, 2, 4, 5, 6, 16, -1 } },
	{ "G610", 100004, 1206064, 4908336, 1200084, 3, { 0, 2, 16, 18, -1 } },
	{ "G720", 100004, 601032, 6213420, 1200084, 3, { 0, 1, 4, 32, 34, -1 } },
};

static void stat_gives_sums_and_the_span(void **state)
{
	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(gpus); i++) {
		json_t *rows = rows_of(run_on(
			gpus[i].model,
			"stat -j -o - -e mali/GPU_ACTIVE/,mali/block=memory,index=16/ "
			"-e ARITH_WORDS -- sh -c '" WORK(3) "'"));

		assert_int_equal(json_array_size(rows), 3);
		assert_int_equal(number_at(rows, 0, "value"), 3 * gpus[i].gpu_active);
		assert_int_equal(number_at(rows, 1, "value"), 3 * gpus[i].memory_16);
		assert_int_equal(number_at(rows, 2, "value"), 3 * gpus[i].arith_words);
		assert_int_equal(number_at(rows, 2, "enabled"), 30 * MS);
		json_decref(rows);
	}
}

static void stat_gives_each_core_by_its_bit(void **state)
{
	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(gpus); i++) {
		json_t *rows = rows_of(
			run_on(gpus[i].model,
			       "stat -j -o - --per-core -e ARITH_WORDS,GPU_ACTIVE "
			       "-- sh -c '" WORK(1) "'"));
		size_t row = 0;

		for (; gpus[i].cores[row] >= 0; row++) {
			assert_int_equal(number_at(rows, row, "core"),
					 gpus[i].cores[row]);
			assert_int_equal(number_at(rows, row, "value"),
					 gpus[i].arith_words_on_core_0 +
						 gpus[i].added_counters * 1000 *
							 gpus[i].cores[row]);
		}
		assert_int_equal(number_at(rows, row, "value"), gpus[i].gpu_active);
		assert_int_equal(json_array_size(rows), row + 1);
		json_decref(rows);
	}
	assert_contains(run_on("G76", "stat --per-core -e GPU_ACTIVE -- true").err,
			"--per-core needs");
}

static void stat_mixes_gpu_and_cpu_events(void **state)
{
	json_t *rows;

	(void)state;
	need_task_clock();
	rows = rows_of(run_on("G610", "stat -j -o - -e mali/GPU_ACTIVE/,task-clock "
				      "-- sh -c '" WORK(2) "'"));
	assert_int_equal(number_at(rows, 0, "value"), 200008);
	assert_true(number_at(rows, 1, "raw") > 0);
	json_decref(rows);
}

/*
 * The work file goes only when the driver is called, so this ends only if stat samples.
 */
static void stat_samples_while_the_command_runs(void **state)
{
	json_t *rows;

	(void)state;
	write_file("job", "for round in 1 2 3; do " WORK(
				  5) "\n"
				     "while [ -e work ]; do sleep 0.05; done; done\n");
	rows = rows_of(run_on("G720", "stat -j -o - -e GPU_ACTIVE -- timeout 60 sh job"));
	assert_int_equal(number_at(rows, 0, "value"), 15 * 100004);
	json_decref(rows);
}

static void stat_reports_a_hang_up(void **state)
{
	struct outcome outcome = run_on(
		"G610", "stat -o - -e GPU_ACTIVE -- sh -c '" WORK(1) "; touch hang-up'");

	(void)state;
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.out, "not counted");
	assert_contains(outcome.err, "/dev/mali0: the driver hung up");
}

static void stat_keeps_its_intervals_after_a_hang_up(void **state)
{
	struct outcome outcome;

	(void)state;
	need_task_clock();
	/* The command ends only once stat has reported twice more. */
	write_file("job", "touch hang-up\n"
			  "until [ $(grep -c 'not counted.*GPU_ACTIVE' out) -ge 3 ]\n"
			  "do sleep 0.05; done; touch ended\n");
	outcome = run_on("G610", "stat -I 20 -o out -e GPU_ACTIVE,task-clock "
				 "-- timeout 20 sh job");
	assert_int_equal(outcome.status, 2);
	run_ok("test -e ended && test $(grep -c task-clock out) -ge 3");
}

static void device_tells_what_sysfs_does_not(void **state)
{
	(void)state;
	assert_contains(run_on("T860", "pmus mali").out,
			"Mali-T86x r2p0, shader cores: 3");
	assert_contains(run_on("G1", "pmus mali").out, "Mali-G1-Premium");
	assert_contains(run_on("G1", "snapshot").out, "0x0E080001");
	write_file("closed", "");
	assert_contains(run_on("G76", "-j pmus mali").out,
			"check the device's permissions");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(tending_loses_nothing_from_an_interval),
		SCRATCH_TEST(saturated_core_has_no_value_until_the_next_interval),
		SCRATCH_TEST(failure_while_tending_shows_at_the_next_read),
		SCRATCH_TEST(each_gpu_has_its_own_total),
		SCRATCH_TEST(refusal_fails_the_open_and_leaves_nothing),
		SCRATCH_TEST(driver_without_memory_is_named_as_the_cause),
		SCRATCH_TEST(no_failure_of_the_gpu_costs_a_cpu_event),
		SCRATCH_TEST(config_gives_a_block_and_no_attr),
		SCRATCH_TEST(stat_gives_sums_and_the_span),
		SCRATCH_TEST(stat_gives_each_core_by_its_bit),
		SCRATCH_TEST(stat_mixes_gpu_and_cpu_events),
		SCRATCH_TEST(stat_samples_while_the_command_runs),
		SCRATCH_TEST(stat_reports_a_hang_up),
		SCRATCH_TEST(stat_keeps_its_intervals_after_a_hang_up),
		SCRATCH_TEST(device_tells_what_sysfs_does_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
