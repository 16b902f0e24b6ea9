/* Configs as strings for perf, and as C. */
#include <stdlib.h>

#include "tests/support/answers.h"

static const char *for_perf(struct pmucat *cat, const char *spec, const char *cpus)
{
	const char *copy;
	char *text;

	assert_int_equal(
		pmucat_configs_format_perf(cat, configs_of(cat, spec, cpus, NULL), &text),
		0);
	copy = text_of("%s", text);
	free(text);
	return copy;
}

static void assert_reads_back(struct pmucat *cat, const char *spec)
{
	assert_string_equal(placed_opens(cat, for_perf(cat, spec, NULL), NULL, NULL),
			    placed_opens(cat, spec, NULL, NULL));
	assert_string_equal(placed_opens(cat, for_perf(cat, spec, "1-2,4"), NULL, NULL),
			    placed_opens(cat, spec, "1-2,4", NULL));
}

static void a_second_word_is_never_written_as_raw(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_string_equal(for_perf(cat, "r1cd/ldlat=3/u", NULL),
			    "cpu/event=0xcd,umask=0x1,ldlat=0x3/u");
}

static void an_event_with_a_unit_keeps_its_name(void **state)
{
	struct pmucat *cat = open_server("PMU/uncore_imc_0/events/reads.unit: MiB");

	(void)state;
	assert_string_equal(for_perf(cat, "reads", NULL),
			    "uncore_imc_0/reads/,uncore_imc_1/event=0x4,umask=0x3/");
}

static void a_generic_name_gets_the_case_that_perf_knows(void **state)
{
	(void)state;
	assert_string_equal(for_perf(open_server(""), "llc_LOADS:k,Task-Clock", NULL),
			    "LLC-loads:k,task-clock");
}

static void a_group_is_split_by_pmu(void **state)
{
	(void)state;
	assert_string_equal(
		for_perf(open_hybrid(""), "{cycles,cs,slots}", NULL),
		"{cpu_atom/cycles/,cs},{cpu_core/cycles/,cpu_core/umask=0x4/}");
}

static void every_form_encodes_back_to_the_same_attr(void **state)
{
	static const char *const specs[] = {
		"cycles:uppp",
		"instructions:kGIDe",
		"instructions:c=2:e:i",
		"r1a8:hH",
		"LLC-load-misses",
		"cs/period=7/",
		"cycles/freq=99,name='a,b'/",
		"sched:sched_switch:k",
		"mem:0x10/8:w:u",
		"default_core/config=0xffffffffffffffff,config2=1/",
		"default_core//",
		"sched:sched_switch/period=3/",
		"'a-b'{cs/percore/P,faults}:W",
		"{cs,faults:p}:pD"
	};
	struct pmucat *cat = open_server("");

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(specs); i++)
		assert_reads_back(cat, specs[i]);
	assert_reads_back(cat, "reads");
	assert_reads_back(cat, "0:0x77");
	run_ok("rm -r tree");
	cat = open_hybrid("");
	for (size_t i = 0; i < PCAT_COUNT(specs); i++)
		assert_reads_back(cat, specs[i]);
}

static void names_that_could_be_mistaken_encode_back_too(void **state)
{
	struct pmucat *cat =
		open_server("PMU/cpu/type: 8\nPMU/cpu/events/read: event=1\n"
			    "PMU/cpu/events/inv: event=2\nPMU/cpu/events/inv.unit: J\n"
			    "PMU/cpu/format/period: config2:0-7");

	(void)state;
	assert_reads_back(cat, "r0ead");
	assert_reads_back(cat, "inv");
	assert_reads_back(cat, "cpu/config2=5/");
}

static void any_words_encode_back_through_overlapping_fields(void **state)
{
	struct pmucat *cat = open_server(
		"PMU/cpu/format/offcore_rsp: config1:0-63\nPMU/cpu/format/split: config2:0-3,40-43");
	uint64_t seed = 8;

	(void)state;
	for (int round = 0; round < 200; round++) {
		unsigned long long words[3];

		for (size_t i = 0; i < PCAT_COUNT(words); i++)
			words[i] =
				next_random(&seed) &
				(round % 2 ? 0xf00ffa4ffff : 0xa4ff0f) >> round % 3 * 8;
		assert_reads_back(cat,
				  text_of("cpu/config=%llu,config1=%llu,config2=%llu/",
					  words[0], words[1], words[2]));
	}
}

static void what_only_perf_acts_on_is_kept(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_string_equal(for_perf(cat, "cycles:uPSb", NULL), "cycles:uPSb");
	assert_string_equal(for_perf(cat, "g{cycles,cs}:W", NULL), "'g'{cycles,cs}:W");
	assert_string_equal(for_perf(cat, "cpu/event=0x3c,percore,metric-id=x/", NULL),
			    "cpu/event=0x3c,percore=1,metric-id='x'/");
	assert_string_equal(
		for_perf(cat, "sched:sched_sw*/call-graph=fp,max-stack=4/", NULL),
		"sched:sched_switch/call-graph=fp,max-stack=4/");
}

static void what_perf_6_1_lacks_is_left_out_if_the_attr_stays(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_string_equal(
		for_perf(cat, "cycles/aux-action=pause,ratio-to-prev=2/RXu", NULL),
		"cycles:u");
	assert_string_equal(for_perf(cat, "mem:0x10:w/name=x/", NULL), "mem:0x10/4:w");
}

static void an_attr_that_perf_6_1_cannot_say_is_refused(void **state)
{
	static const char *const specs[] = { "cpu/config3=0x1/",
					     "mem:0x10/4:w/period=2/" };
	struct pmucat *cat = open_server("");
	char *text;

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(specs); i++) {
		assert_true(pmucat_configs_format_perf(
				    cat, configs_of(cat, specs[i], NULL, NULL), &text) <
			    0);
		assert_contains(
			pmucat_get_error(cat),
			text_of("not supported in a string for perf 6.1; a newer perf takes %s",
				specs[i]));
	}
}

static void a_label_keeps_only_what_perf_can_read(void **state)
{
	(void)state;
	assert_string_equal(for_perf(open_server(""), "cs/name='1 a+b/c:d'/", NULL),
			    "cs/name='_1_a_b_c:d'/");
}

static void a_generic_name_on_big_little_is_written_in_numbers(void **state)
{
	struct pmucat *cat = must_open((struct pmucat_options){ .machine = "rk3588" });
	uint32_t little = pmucat_config_get_type(
		pmucat_configs_get(configs_of(cat, "armv8_cortex_a55//", NULL, NULL), 0));

	(void)state;
	assert_string_equal(
		for_perf(cat, "armv8_cortex_a55/instructions/u", NULL),
		text_of("0:0x%x00000001/name='armv8_cortex_a55:instructions'/u", little));
	assert_reads_back(cat, "cycles,LLC-loads");
}

/* perf 6.1 takes "cpu_core/cycles/" only with no other term. */
static void a_generic_name_with_terms_is_written_once_for_a_hybrid(void **state)
{
	struct pmucat *cat = open_hybrid("");
	char *text;

	(void)state;
	assert_string_equal(
		for_perf(cat, "cycles/name=x,period=7/u,0:0x77,cycles", NULL),
		"cycles/period=7,name='x'/u,0:0x77,cpu_atom/cycles/,cpu_core/cycles/");
	assert_string_equal(for_perf(cat, "cpu_atom/cycles,name=x/", NULL),
			    "cpu_atom/cycles/");
	assert_true(pmucat_configs_format_perf(
			    cat, configs_of(cat, "cpu_atom/cycles,period=7/", NULL, NULL),
			    &text) < 0);
}

static void perf_itself_parses_every_form(void **state)
{
	static const char *const specs[] = {
		"cycles",
		"L1-dcache-load-reference",
		"branches-loads",
		"cs:PSRX",
		"cycles{cs,faults}:W",
		"'9 g'{cs}",
		"cs/name='my label',percore/",
		"cs/metric-id='a+b'/",
		"odd-box/event=1,config1=2/",
		"box/rc=1/",
		"box/time=1/",
		"9p:9p_req",
		"sched:sched_switch/name=x/",
		"mem:0x10:w/name=x/u",
	};
	struct pmucat *cat;

	(void)state;
	need_command("perf stat -e task-clock:u true");
	write_file(
		"m.yaml",
		"extends: rk3588\n"
		"pmus:\n"
		"- {name: odd-box, cpumask: 0, format: {event: 'config:0-7'}}\n"
		"- {name: box, cpumask: 0, format: {rc: 'config:0-3', time: 'config:4-7'}}\n"
		"tracepoints: {9p: {9p_req: 7}, sched: {sched_switch: 8}}\n");
	run_ok("pmucat --sysroot m.yaml mock tree");
	cat = open_tree("");
	for (size_t i = 0; i < PCAT_COUNT(specs); i++) {
		const char *text = for_perf(cat, specs[i], NULL);

		/* perf parses its events before it meets the option that it lacks. */
		assert_contains(
			run_ok("SYSFS_PATH=$PWD/tree/sys perf stat -e \"%s\" --no-such-option 2>&1 | head -3",
			       text),
			"unknown option");
	}
}

static void perf_itself_takes_the_string(void **state)
{
	(void)state;
	need_command("perf stat -e task-clock:u true");
	assert_contains(
		run_ok("perf stat -x, -e \"$(pmucat encode --format perf '{Task_Clock,page_fault}:uD,software/config=3,name=mine/u')\" true 2>&1"),
		",mine");
}

static void the_c_compiles_to_the_same_attr(void **state)
{
	(void)state;
	need_command("cc --version");
	write_server();
	write_tree("tree", "PMU/cpu/events/x*: event=1");
	write_file(
		"check.c",
		"#include <linux/perf_event.h>\n"
		"static const struct perf_event_attr all[] = {\n#include \"attrs.h\"\n};\n"
		"int main(void) {\n"
		"return !(sizeof(all) == 3 * all->size && all[0].type == 4 && all[0].config == 0x1cd\n"
		"&& all[0].config1 == 3 && all[0].freq && all[0].sample_freq == 9\n"
		"&& all[0].exclude_kernel && !all[0].exclude_user && all[0].precise_ip == 2\n"
		"&& all[1].bp_type == 2 && all[1].bp_addr == -1ULL && all[1].bp_len == 8\n"
		"&& all[2].sample_period == -1ULL / 2); }\n");
	run_ok("pmucat --sysroot tree encode --format c mem-loads/freq=9/upp mem:0xffffffffffffffff/8:w 'c*/x*,period=0x7fffffffffffffff/' >attrs.h && cc -Wall -Werror check.c && ./a.out");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_second_word_is_never_written_as_raw),
		HANDLE_TEST(an_event_with_a_unit_keeps_its_name),
		HANDLE_TEST(a_generic_name_gets_the_case_that_perf_knows),
		HANDLE_TEST(a_group_is_split_by_pmu),
		HANDLE_TEST(every_form_encodes_back_to_the_same_attr),
		HANDLE_TEST(names_that_could_be_mistaken_encode_back_too),
		HANDLE_TEST(any_words_encode_back_through_overlapping_fields),
		HANDLE_TEST(what_only_perf_acts_on_is_kept),
		HANDLE_TEST(what_perf_6_1_lacks_is_left_out_if_the_attr_stays),
		HANDLE_TEST(an_attr_that_perf_6_1_cannot_say_is_refused),
		HANDLE_TEST(a_label_keeps_only_what_perf_can_read),
		HANDLE_TEST(a_generic_name_on_big_little_is_written_in_numbers),
		HANDLE_TEST(perf_itself_parses_every_form),
		HANDLE_TEST(perf_itself_takes_the_string),
		HANDLE_TEST(the_c_compiles_to_the_same_attr),
		HANDLE_TEST(a_generic_name_with_terms_is_written_once_for_a_hybrid),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
