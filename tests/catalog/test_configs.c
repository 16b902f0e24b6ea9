/* Lists of configs, and the attrs that they fill. */
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/support/answers.h"

union large_attr {
	struct perf_event_attr attr;
	uint64_t words[32];
};

static const struct pmucat_config *first_of(struct pmucat *cat, const char *spec)
{
	return pmucat_configs_get(configs_of(cat, spec, NULL, NULL), 0);
}

/* Frees the list. */
static const char *specs_in(struct pmucat_configs *configs)
{
	const char *text = "";

	for (size_t i = 0; i < pmucat_configs_get_count(configs); i++) {
		const struct pmucat_config *config = pmucat_configs_get(configs, i);

		text = text_of(
			"%s%zu:%s:%u ", text, pmucat_config_get_spec_position(config),
			pmucat_config_get_spec(config), pmucat_config_get_group(config));
	}
	pmucat_configs_free(configs);
	return text;
}

/*
 * Opens the spec's attrs for this thread, as one group, and returns the leader's count.
 */
static uint64_t count_on_host(const char *spec)
{
	struct pmucat *cat = must_open((struct pmucat_options){ 0 });
	const struct pmucat_configs *configs = configs_of(cat, spec, NULL, NULL);
	size_t count = pmucat_configs_get_count(configs);
	int fds[4] = { -1 };
	uint64_t value = 0;

	assert_in_range(count, 1, PCAT_COUNT(fds));
	for (size_t i = 0; i < count; i++) {
		struct perf_event_attr attr;

		assert_int_equal(pmucat_fill_attr(cat, pmucat_configs_get(configs, i),
						  &attr, sizeof(attr)),
				 0);
		fds[i] = (int)syscall(SYS_perf_event_open, &attr, 0, -1, fds[0], 0);
		if (fds[i] < 0 &&
		    (errno == EACCES || errno == EPERM || errno == ENOSYS)) {
			print_message("this user may not count %s: %s\n", spec,
				      strerror(errno));
			skip();
		}
		assert_int_equal(fds[i] < 0 ? errno : 0, 0);
	}
	assert_int_equal(read(fds[0], &value, sizeof(value)), sizeof(value));
	for (size_t i = 0; i < count; i++)
		close(fds[i]);
	return value;
}

static void an_attr_is_filled_to_its_size_and_no_further(void **state)
{
	const struct pmucat_config *config = first_of(open_server(""), "mem-loads");
	union large_attr large;

	(void)state;
	for (size_t size = PERF_ATTR_SIZE_VER0; size < sizeof(large); size += 8) {
		memset(&large, 0xff, sizeof(large));
		assert_int_equal(pmucat_fill_attr(NULL, config, &large.attr, size), 0);
		assert_int_equal(large.attr.size, size);
		assert_int_equal(large.attr.config1, 3);
		for (size_t word = PERF_ATTR_SIZE_VER0 / 8;
		     word < PCAT_COUNT(large.words); word++)
			assert_int_equal(large.words[word],
					 word < size / 8 ? 0 : UINT64_MAX);
	}
	assert_int_equal(pmucat_fill_attr(NULL, config, &large.attr, sizeof(void *)),
			 -EINVAL);
}

static void a_word_that_the_attr_lacks_is_an_error(void **state)
{
	static const size_t needed[] = { [2] = 72, [3] = 136, [4] = 144 };
	struct pmucat *cat = open_server(
		"PMU/cpu/format/in2: config2:4-7\nPMU/cpu/format/in3: config3:4-7\nPMU/cpu/format/in4: config4:4-7");

	(void)state;
	for (size_t word = 2; word < PCAT_COUNT(needed); word++) {
		const struct pmucat_config *config =
			first_of(cat, text_of("cpu/in%zu=5/", word));
		union large_attr large = { .words = { 7 } };

		assert_int_equal(
			pmucat_fill_attr(cat, config, &large.attr, needed[word] - 8),
			-E2BIG);
		assert_contains(pmucat_get_error(cat), text_of("sets config%zu", word));
		assert_int_equal(large.words[0], 7);
		assert_int_equal(pmucat_fill_attr(cat, config, &large.attr, needed[word]),
				 0);
		assert_int_equal(large.words[needed[word] / 8 - 1], 0x50);
	}
}

static void groups_are_numbered_across_specs(void **state)
{
	const char *const specs[] = { "{cs,faults},dummy", "{cycles}", NULL };
	struct pmucat_configs *configs;

	(void)state;
	assert_int_equal(pmucat_encode_all(open_server(""), specs, NULL, &configs), 0);
	assert_string_equal(specs_in(configs), "0:cs:1 1:faults:1 2:dummy:0 3:cycles:2 ");
}

static void one_bad_spec_fails_them_all(void **state)
{
	const char *const specs[] = { "cs", "nothing", NULL };
	struct pmucat_configs *configs = NULL;
	struct pmucat *cat = open_server("");

	(void)state;
	assert_int_equal(pmucat_encode_all(cat, specs, NULL, &configs), -ENOENT);
	assert_int_equal(pmucat_encode_all(cat, specs + 2, NULL, &configs), -EINVAL);
	assert_null(configs);
}

static void a_list_gives_its_configs_by_cpu_and_by_pmu(void **state)
{
	const struct pmucat_configs *configs =
		configs_of(open_server(""), "reads,cs/cpu=4-5/", NULL, NULL);
	struct pmucat_configs *part;

	(void)state;
	assert_int_equal(pmucat_configs_next_cpu(configs, -1), 0);
	assert_int_equal(pmucat_configs_next_cpu(configs, 0), 4);
	assert_int_equal(pmucat_configs_next_cpu(configs, 5), -1);
	assert_int_equal(pmucat_configs_for_cpu(configs, 4, &part), 0);
	assert_string_equal(specs_in(part), "0:reads:0 0:reads:0 1:cs/cpu=4-5/:0 ");
	assert_int_equal(pmucat_configs_for_cpu(configs, 1, &part), 0);
	assert_string_equal(specs_in(part), "");
	assert_int_equal(pmucat_configs_for_pmu(configs, "uncore_imc_1", &part), 0);
	assert_string_equal(specs_in(part), "0:reads:0 ");
}

static void a_part_outlives_its_list_and_its_handle(void **state)
{
	const struct pmucat_options options = { .size = sizeof(options), .root = "tree" };
	struct pmucat_configs *configs, *part;
	struct pmucat *cat;

	(void)state;
	write_server();
	assert_int_equal(pmucat_open(&options, &cat), 0);
	assert_int_equal(pmucat_encode(cat, "mem-loads", NULL, &configs), 0);
	pmucat_close(cat);
	assert_int_equal(pmucat_configs_for_cpu(configs, 0, &part), 0);
	pmucat_configs_free(configs);
	assert_string_equal(pmucat_event_get_terms(
				    pmucat_config_get_event(pmucat_configs_get(part, 0))),
			    "event=0xcd,umask=0x1,ldlat=3");
	pmucat_configs_free(part);
}

static void the_kernel_counts_task_clock(void **state)
{
	(void)state;
	assert_true(count_on_host("task-clock:u") > 0);
}

static void the_kernel_accepts_a_pinned_group(void **state)
{
	(void)state;
	assert_true(count_on_host("{task-clock,faults}:uD") > 0);
}

static void the_kernel_counts_the_time_stamp_counter(void **state)
{
	(void)state;
	if (access("/sys/bus/event_source/devices/msr/events/tsc", R_OK)) {
		print_message("this machine has no msr PMU\n");
		skip();
	}
	assert_true(count_on_host("msr/tsc/") > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(an_attr_is_filled_to_its_size_and_no_further),
		HANDLE_TEST(a_word_that_the_attr_lacks_is_an_error),
		HANDLE_TEST(groups_are_numbered_across_specs),
		HANDLE_TEST(one_bad_spec_fails_them_all),
		HANDLE_TEST(a_list_gives_its_configs_by_cpu_and_by_pmu),
		HANDLE_TEST(a_part_outlives_its_list_and_its_handle),
		HANDLE_TEST(the_kernel_counts_task_clock),
		HANDLE_TEST(the_kernel_accepts_a_pinned_group),
		HANDLE_TEST(the_kernel_counts_the_time_stamp_counter),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
