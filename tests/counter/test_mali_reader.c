/* The three counter interfaces, against the simulated driver. */
#include "tests/support/support.h"

#include "counter/mali/reader.h"
#include "tests/support/simulated_mali.h"

#define MS UINT64_C(1000000)

enum {
	FRONTEND,
	TILER,
	MEMORY,
	SHADER,
	SUM,
	TALLIES
};

enum interface {
	VINSTR,
	KINSTR
};

struct bench {
	struct simulated_mali gpu;
	struct pcat_diag diag;
	struct pcat_mali_tally tallies[TALLIES];
	struct pcat_mali_reader *reader;
	uint32_t key;
};

/* The sums are worked out by hand, from the rule of mali_work() and each model. */
static const struct gpu_case {
	const char *model;
	uint32_t key;
	enum interface interface;
	uint64_t cores;
	uint64_t memory_16;
	uint64_t shader_27;
} gpus[] = {
	{ "T860", 0x0860, VINSTR, 0xd, 601032, 1205081 },
	{ "G76", 0x7001, VINSTR, 0x10077, 1206064, 2834189 },
	{ "G610", 0xa007, KINSTR, 0x50005, 1206064, 1636108 },
	{ "G720", 0xc000, KINSTR, 0x500000013, 601032, 2071135 },
	{ "T620", 0x0620, VINSTR, 0x3f, 601032, 2415162 },
	{ "G1", 0xe001, KINSTR, 0x8000000000000003, 2428128, 1264081 },
};

enum {
	T860,
	G76,
	G610,
	G720,
	T620
};

#define for_each_gpu(gpu) /* NOLINTNEXTLINE(*-macro-parentheses) */ \
	for (const struct gpu_case *gpu = gpus; (gpu) < gpus + PCAT_COUNT(gpus); (gpu)++)

static void prepare(struct bench *bench, const struct gpu_case *gpu)
{
	*bench = (struct bench){
		.key = gpu->key,
		.tallies = {
			[FRONTEND].counter = { PCAT_GPU_FRONTEND, 6, 1 },
			[TILER].counter = { PCAT_GPU_TILER, 63, 1 },
			[MEMORY].counter = { PCAT_GPU_MEMORY, 16, 1 },
			[SHADER].counter = { PCAT_GPU_SHADER, 27, 1 },
			[SUM].counter = { PCAT_GPU_SHADER, 44, 5 },
		},
	};
	simulate_mali(&bench->gpu, mali_model_named(gpu->model), pcat_real_system());
}

static int open_reader(struct bench *bench)
{
	return pcat_mali_open(&bench->diag, &bench->gpu.system, "mali0",
			      pcat_mali_find_product(bench->key), bench->tallies, TALLIES,
			      &bench->reader);
}

static void start(struct bench *bench)
{
	assert_int_equal(open_reader(bench), 0);
	assert_int_equal(pcat_mali_start(&bench->diag, bench->reader), 0);
}

static void finish(struct bench *bench)
{
	pcat_mali_close(bench->reader);
	pcat_diag_clear(&bench->diag);
	assert_int_equal(bench->gpu.descriptors, 0);
	assert_int_equal(bench->gpu.mappings, 0);
}

/* Counts one unit of work, up to the first failure. */
static int count(struct bench *bench)
{
	int err = open_reader(bench);

	if (!err)
		err = pcat_mali_start(&bench->diag, bench->reader);
	mali_work(&bench->gpu, 1, 1);
	if (!err)
		err = pcat_mali_collect(&bench->diag, bench->reader);
	return err ? err : pcat_mali_stop(&bench->diag, bench->reader);
}

static void expect_failure(struct bench *bench, int err, const char *message)
{
	assert_int_equal(count(bench), err);
	assert_contains(pcat_diag_message(&bench->diag), "/dev/mali0");
	assert_contains(pcat_diag_message(&bench->diag), message);
	finish(bench);
}

static uint64_t total(const struct bench *bench, int tally)
{
	return pcat_mali_total(&bench->tallies[tally]);
}

static void sums_and_values_of_each_core_are_right(void **state)
{
	(void)state;
	for_each_gpu(gpu)
	{
		struct bench bench;

		prepare(&bench, gpu);
		assert_int_equal(count(&bench), 0);
		assert_int_equal(bench.gpu.is_kinstr, gpu->interface == KINSTR);
		assert_int_equal(total(&bench, FRONTEND), 100006);
		assert_int_equal(total(&bench, TILER), 200063);
		assert_int_equal(total(&bench, MEMORY), gpu->memory_16);
		assert_int_equal(total(&bench, SHADER), gpu->shader_27);
		assert_int_equal(bench.tallies[SHADER].instances, gpu->cores);
		for (int bit = 0; bit < 64; bit++) {
			uint64_t is_there = gpu->cores >> bit & 1;

			assert_int_equal(bench.tallies[SHADER].values[bit],
					 is_there * (400027 + bit * 1000));
			assert_int_equal(bench.tallies[SUM].values[bit],
					 is_there * (2000230 + bit * 5000));
		}
		assert_int_equal(bench.tallies[SUM].saturated, 0);
		finish(&bench);
	}
}

static void only_work_while_running_counts(void **state)
{
	(void)state;
	for_each_gpu(gpu)
	{
		struct bench bench;

		prepare(&bench, gpu);
		assert_int_equal(open_reader(&bench), 0);
		for (int round = 0; round < 2; round++) {
			mali_work(&bench.gpu, 100, 900);
			assert_int_equal(pcat_mali_collect(&bench.diag, bench.reader), 0);
			assert_int_equal(pcat_mali_start(&bench.diag, bench.reader), 0);
			mali_work(&bench.gpu, 3, 450);
			assert_int_equal(pcat_mali_start(&bench.diag, bench.reader), 0);
			assert_int_equal(pcat_mali_stop(&bench.diag, bench.reader), 0);
			assert_int_equal(pcat_mali_stop(&bench.diag, bench.reader), 0);
		}
		assert_int_equal(total(&bench, SHADER), 6 * gpu->shader_27);
		assert_int_equal(pcat_mali_get_span(bench.reader), 900 * MS);
		finish(&bench);
	}
}

static void counters_past_63_need_a_block_of_128(void **state)
{
	struct bench bench;

	(void)state;
	prepare(&bench, &gpus[G720]);
	bench.tallies[TILER].counter.index = 127;
	bench.tallies[SUM].counter = (struct pcat_gpu_counter){ PCAT_GPU_SHADER, 63, 2 };
	assert_int_equal(count(&bench), 0);
	assert_int_equal(total(&bench, TILER), 200127);
	assert_int_equal(bench.tallies[SUM].values[34], 434063 + 434064);
	finish(&bench);
	for (int gpu = G76; gpu <= G610; gpu++) {
		prepare(&bench, &gpus[gpu]);
		bench.tallies[TILER].counter.index = 64;
		expect_failure(&bench, -ERANGE, "no index 64");
	}
}

static void interface_follows_the_drivers_version(void **state)
{
	static const struct {
		int gpu;
		unsigned int minor;
		enum interface interface;
	} cases[] = {
		{ G76, 36, VINSTR },  { G76, 37, KINSTR },  { G76, 46, KINSTR },
		{ G610, 16, VINSTR }, { G610, 17, KINSTR }, { G720, 10, KINSTR },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		struct bench bench;

		prepare(&bench, &gpus[cases[i].gpu]);
		bench.gpu.model.minor = cases[i].minor;
		assert_int_equal(count(&bench), 0);
		assert_int_equal(bench.gpu.is_kinstr, cases[i].interface == KINSTR);
		assert_int_equal(total(&bench, SHADER), gpus[cases[i].gpu].shader_27);
		finish(&bench);
	}
}

/* At this rate a shader counter fills 32 bits in about a second. */
static void periodic_samples_keep_32_bits_from_saturating(void **state)
{
	struct bench bench;

	(void)state;
	prepare(&bench, &gpus[G76]);
	start(&bench);
	for (int round = 0; round < 3; round++) {
		mali_work(&bench.gpu, 70000, 7000);
		assert_int_equal(pcat_mali_collect(&bench.diag, bench.reader), 0);
	}
	assert_int_equal(total(&bench, SHADER), 210000 * gpus[G76].shader_27);
	assert_int_equal(bench.tallies[SHADER].saturated, 0);
	assert_int_equal(pcat_mali_get_span(bench.reader), 21000 * MS);
	finish(&bench);
}

static void saturation_is_flagged_for_each_core(void **state)
{
	struct bench bench;

	(void)state;
	prepare(&bench, &gpus[G76]);
	start(&bench);
	/* Times 416027 this passes 32 bits, and times 406027 it does not. */
	mali_work(&bench.gpu, 10500, 1);
	assert_int_equal(pcat_mali_stop(&bench.diag, bench.reader), 0);
	assert_int_equal(bench.tallies[SHADER].saturated, 1 << 16);
	assert_int_equal(bench.tallies[FRONTEND].saturated, 0);
	finish(&bench);

	prepare(&bench, &gpus[G610]);
	bench.gpu.faults.sample_flags = 1;
	assert_int_equal(count(&bench), 0);
	assert_int_equal(bench.tallies[SHADER].saturated, 0x50005);
	finish(&bench);
}

static void unknown_or_other_product_is_refused(void **state)
{
	struct bench bench;

	(void)state;
	prepare(&bench, &gpus[G610]);
	bench.gpu.model.raw_id = 0xa86f0000;
	expect_failure(&bench, -ENODEV, "unknown product id 0xa86f");
	prepare(&bench, &gpus[G610]);
	bench.key = 0x7001;
	expect_failure(&bench, -ENODEV,
		       "is a Mali-G610, but the events were encoded for");
}

static void unknown_interface_version_is_refused(void **state)
{
	struct bench bench;

	(void)state;
	prepare(&bench, &gpus[T860]);
	bench.gpu.model.minor = 1;
	expect_failure(&bench, -EPROTONOSUPPORT, "legacy interface version 10.1");
	prepare(&bench, &gpus[G76]);
	bench.gpu.model.major = 12;
	expect_failure(&bench, -EPROTONOSUPPORT, "job manager interface version 12.13");
	prepare(&bench, &gpus[G610]);
	bench.gpu.model.major = 2;
	expect_failure(&bench, -EPROTONOSUPPORT, "command stream interface version 2.18");
	prepare(&bench, &gpus[G720]);
	bench.gpu.model.minor = 9;
	expect_failure(&bench, -EPROTONOSUPPORT, "needs kinstr_prfcnt");
	prepare(&bench, &gpus[G76]);
	bench.gpu.faults.reader_version = 2;
	expect_failure(&bench, -EPROTONOSUPPORT, "unknown version 2");
	prepare(&bench, &gpus[G76]);
	bench.gpu.model.layout = 6;
	expect_failure(&bench, -EPROTONOSUPPORT, "unknown layout version 6");
}

static void refusal_of_any_call_is_reported_and_leaks_nothing(void **state)
{
	(void)state;
	for_each_gpu(gpu)
	{
		struct bench bench;
		int other_checks;
		int calls;

		prepare(&bench, gpu);
		assert_int_equal(count(&bench), 0);
		calls = bench.gpu.calls;
		/* The checks for the other kinds of driver are refused in any case. */
		other_checks = (int)bench.gpu.model.driver;
		finish(&bench);
		for (int call = other_checks + 1; call <= calls; call++) {
			prepare(&bench, gpu);
			bench.gpu.faults.refuse_call = call;
			expect_failure(&bench,
				       call == other_checks + 1 ? -EPROTONOSUPPORT : -EIO,
				       "the driver refused");
		}
	}
}

static void legacy_call_that_returns_0_can_have_failed(void **state)
{
	static const int functions[] = { 530, 526, 548 };

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(functions); i++) {
		struct bench bench;

		prepare(&bench, &gpus[T860]);
		bench.gpu.faults.legacy_status_at = functions[i];
		expect_failure(&bench, -EIO, "status 3");
	}
}

static void ring_shrinks_until_the_driver_has_room(void **state)
{
	static const struct {
		int gpu;
		unsigned int room;
		unsigned int buffers;
	} cases[] = { { G76, 31, 16 }, { T860, 8, 8 }, { T620, 3, 2 } };
	struct bench bench;

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		prepare(&bench, &gpus[cases[i].gpu]);
		bench.gpu.faults.most_buffers = cases[i].room;
		start(&bench);
		assert_int_equal(bench.gpu.slots, cases[i].buffers);
		/* Long enough to fill the ring. */
		mali_work(&bench.gpu, 40, 8000);
		assert_int_equal(pcat_mali_stop(&bench.diag, bench.reader), 0);
		assert_int_equal(total(&bench, SHADER),
				 40 * gpus[cases[i].gpu].shader_27);
		finish(&bench);
	}
	prepare(&bench, &gpus[T620]);
	bench.gpu.faults.most_buffers = 1;
	expect_failure(&bench, -ENOMEM, "refused to set up a vinstr reader");
}

static void some_refusals_of_the_flags_are_passed_over(void **state)
{
	static const struct {
		int gpu;
		int refusal;
		int result;
	} cases[] = {
		{ T860, -EPERM, 0 },	   { T860, -EINVAL, 0 }, { T860, -EFAULT, 0 },
		{ T860, -EIO, -EIO },	   { G76, -EPERM, 0 },	 { G76, -EINVAL, 0 },
		{ G76, -EFAULT, -EFAULT },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		struct bench bench;

		prepare(&bench, &gpus[cases[i].gpu]);
		bench.gpu.faults.set_flags_error = cases[i].refusal;
		assert_int_equal(count(&bench), cases[i].result);
		assert_int_equal(total(&bench, SHADER),
				 cases[i].result ? 0 : gpus[cases[i].gpu].shader_27);
		finish(&bench);
	}
}

static void closed_device_names_the_remedy(void **state)
{
	struct bench bench;

	(void)state;
	prepare(&bench, &gpus[G76]);
	bench.gpu.faults.open_error = -EACCES;
	expect_failure(&bench, -EACCES, "join the group");
}

static void hang_up_is_an_error_from_then_on(void **state)
{
	(void)state;
	for_each_gpu(gpu)
	{
		for (int round = 0; round < 2; round++) {
			struct bench bench;

			prepare(&bench, gpu);
			start(&bench);
			bench.gpu.faults.poll_events = round ? POLLERR : POLLHUP;
			assert_int_equal(pcat_mali_collect(&bench.diag, bench.reader),
					 -ENODEV);
			bench.gpu.faults.poll_events = 0;
			pcat_diag_clear(&bench.diag);
			assert_int_equal(pcat_mali_stop(&bench.diag, bench.reader),
					 -ENODEV);
			assert_contains(pcat_diag_message(&bench.diag), "hung up");
			finish(&bench);
		}
	}
}

static void driver_that_never_answers_is_given_up_on(void **state)
{
	struct bench bench;

	(void)state;
	for_each_gpu(gpu)
	{
		uint64_t before;

		prepare(&bench, gpu);
		before = bench.gpu.clock;
		bench.gpu.faults.is_silent = true;
		bench.gpu.faults.interrupts_polls = true;
		expect_failure(&bench, -ETIMEDOUT, "no sample within 2000 ms");
		assert_int_equal(bench.gpu.clock - before, 2001 * MS);
	}
	prepare(&bench, &gpus[G76]);
	bench.gpu.faults.is_chatty = true;
	expect_failure(&bench, -EPROTO, "never delivered");
}

static void samples_that_do_not_fit_the_gpu_are_refused(void **state)
{
	struct bench bench;

	(void)state;
	prepare(&bench, &gpus[G76]);
	bench.gpu.faults.extra_buffer_bytes = 256;
	expect_failure(&bench, -EPROTO,
		       "samples have 6144 bytes, but layout 5 gives 5888");
	prepare(&bench, &gpus[G76]);
	bench.gpu.faults.points_outside = true;
	expect_failure(&bench, -EPROTO, "buffer 32 of 32");
	prepare(&bench, &gpus[T620]);
	bench.gpu.model.groups[0] = 0xb;
	expect_failure(&bench, -EPROTO, "no known place for the cores 0xb");
	prepare(&bench, &gpus[G610]);
	bench.gpu.faults.points_outside = true;
	expect_failure(&bench, -EPROTO, "outside the mapping");
	prepare(&bench, &gpus[G610]);
	bench.gpu.faults.drops_a_core = true;
	expect_failure(&bench, -EPROTO, "fewer shader blocks");
	prepare(&bench, &gpus[G610]);
	bench.gpu.faults.sample_flags = 1U << 30;
	expect_failure(&bench, -EIO, "faulty");
	prepare(&bench, &gpus[G610]);
	bench.gpu.model.slices = 0;
	expect_failure(&bench, -EPROTO, "0 L2 slices");
}

static void secondary_set_serves_only_raw_counters(void **state)
{
	struct bench bench;

	(void)state;
	prepare(&bench, &gpus[G610]);
	bench.gpu.model.set = 1;
	assert_int_equal(count(&bench), 0);
	assert_int_equal(total(&bench, SHADER), gpus[G610].shader_27);
	finish(&bench);
	prepare(&bench, &gpus[G610]);
	bench.gpu.model.set = 1;
	bench.tallies[SHADER].is_named = true;
	expect_failure(&bench, -EOPNOTSUPP, "counter set 1");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sums_and_values_of_each_core_are_right),
		cmocka_unit_test(only_work_while_running_counts),
		cmocka_unit_test(counters_past_63_need_a_block_of_128),
		cmocka_unit_test(interface_follows_the_drivers_version),
		cmocka_unit_test(periodic_samples_keep_32_bits_from_saturating),
		cmocka_unit_test(saturation_is_flagged_for_each_core),
		cmocka_unit_test(unknown_or_other_product_is_refused),
		cmocka_unit_test(unknown_interface_version_is_refused),
		cmocka_unit_test(refusal_of_any_call_is_reported_and_leaks_nothing),
		cmocka_unit_test(legacy_call_that_returns_0_can_have_failed),
		cmocka_unit_test(ring_shrinks_until_the_driver_has_room),
		cmocka_unit_test(some_refusals_of_the_flags_are_passed_over),
		cmocka_unit_test(closed_device_names_the_remedy),
		cmocka_unit_test(hang_up_is_an_error_from_then_on),
		cmocka_unit_test(driver_that_never_answers_is_given_up_on),
		cmocka_unit_test(samples_that_do_not_fit_the_gpu_are_refused),
		cmocka_unit_test(secondary_set_serves_only_raw_counters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
