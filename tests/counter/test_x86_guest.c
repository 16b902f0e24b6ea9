/*
 * Counters on Linux's real x86 drivers. tests/guest/x86 boots them, and names the CPU in
 * $PMUCAT_X86_GUEST. The drivers' checks, scheduling and register writes are real. The
 * counts are not: a counter grows by STEP whenever the driver reads it.
 */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/buffer.h"
#include "base/text.h"
#include "tests/support/counting.h"

#define STEP 1000000
/* The MSRs that the drivers wrote on the reader's CPU, as "address value" in hex. */
#define REGISTERS "/proc/fakepmu"

static bool is_model(const char *prefix)
{
	return pcat_after_prefix(getenv("PMUCAT_X86_GUEST"), prefix) != NULL;
}

static bool is_hybrid(void)
{
	return is_model("adl") || is_model("arl");
}

/* On a hybrid, CPU 0 is the big core and CPU 1 the small one. */
static void move_to_cpu(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	assert_int_equal(sched_setaffinity(0, sizeof(cpus), &cpus), 0);
}

static const char *on_first_core(const char *terms, const char *modifiers)
{
	return text_of("%s/%s/%s", is_hybrid() ? "cpu_core" : "cpu", terms, modifiers);
}

static struct pmucat_counters *start_on_cpu(const char *spec, enum pmucat_target target,
					    int cpu)
{
	struct pmucat_counters *counters;

	move_to_cpu(cpu);
	counters = open_live(spec, target, 0);
	assert_int_equal(pmucat_counters_start(counters), 0);
	return counters;
}

static bool has_counted(const struct pmucat_counters *counters, size_t position)
{
	return pmucat_count_get_raw(pmucat_counters_get(counters, position)) >= STEP;
}

/* Stops and closes the counters. */
static void assert_all_counted(struct pmucat_counters *counters)
{
	assert_int_equal(pmucat_counters_stop(counters), 0);
	assert_int_not_equal(pmucat_counters_get_count(counters), 0);
	for (size_t i = 0; i < pmucat_counters_get_count(counters); i++) {
		if (!has_counted(counters, i))
			fail_msg("%s did not count",
				 pmucat_count_get_name(pmucat_counters_get(counters, i)));
	}
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

/* The expected values follow the layouts in Intel's and AMD's manuals. */
static void assert_programs(const char *spec, const char *line_end)
{
	struct pmucat_counters *counters = start_on_cpu(spec, PMUCAT_TARGET_CPUS, 0);

	assert_contains(run_ok("taskset 1 cat " REGISTERS), text_of("%s\n", line_end));
	assert_all_counted(counters);
}

static void terms_and_modifiers_reach_the_event_select(void **state)
{
	(void)state;
	assert_programs(on_first_core("event=0xd1,umask=0x20,cmask=2,inv", "u"),
			" 2d120d1");
	assert_programs(on_first_core("event=0xc4,cmask=1,edge", "k"), " 15600c4");
}

static void an_offcore_value_reaches_its_register(void **state)
{
	bool has_old_code =
		is_model("skx") || is_model("clx") || is_model("icx") || is_model("srf");

	(void)state;
	if (is_model("zen"))
		skip();
	assert_programs(on_first_core(text_of("event=%s,umask=1,offcore_rsp=0x10004",
					      has_old_code ? "0xb7" : "0x2a"),
				      ""),
			"1a6 10004");
}

static void an_event_number_reaches_its_upper_bits(void **state)
{
	(void)state;
	if (!is_model("zen"))
		skip();
	assert_programs("cpu/event=0x18e,umask=0x1f/u", " 100511f8e");
}

static void each_event_that_sysfs_names_on_a_core_counts(void **state)
{
	char *specs = strdup(run_ok(
		"cd /sys/bus/event_source/devices && ls -d cpu*/events/* | sed '/\\./d; s|/events/\\(.*\\)|/\\1/|'"));
	size_t count = 0;

	(void)state;
	for (char *rest = specs, *spec; *(spec = strsep(&rest, "\n")); count++) {
		/* A top-down event is only a share of the slots, and may be 0. */
		if (!strstr(spec, "/topdown-"))
			assert_all_counted(start_on_cpu(spec, PMUCAT_TARGET_CPUS, 0));
	}
	free(specs);
	assert_in_range(count, 6, 100);
}

static void more_events_than_counters_take_turns(void **state)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer spec = { 0 };
	struct pmucat_counters *counters;
	const struct pmucat_count *first;
	const size_t events = 20;

	(void)state;
	for (size_t i = 1; i <= events; i++) {
		pcat_buffer_separate(&spec, ",");
		pcat_buffer_add(&spec,
				on_first_core(text_of("event=0xc4,cmask=%zu", i), ""));
	}
	counters = start_on_cpu(spec.bytes, PMUCAT_TARGET_THREAD, 0);
	/* If a group can never run, the guest's time limit ends this. */
	for (size_t i = 0; i < events; i += has_counted(counters, i))
		assert_int_equal(pmucat_counters_read(counters), 0);
	first = pmucat_counters_get(counters, 0);
	assert_true(pmucat_count_get_running(first) < pmucat_count_get_enabled(first));
	assert_all_counted(counters);
}

static void top_down_events_get_their_leader(void **state)
{
	struct pmucat_counters *counters;

	(void)state;
	if (is_model("zen") || is_model("skx") || is_model("clx") || is_model("srf"))
		skip();
	counters = start_on_cpu(text_of("%s,%s", on_first_core("topdown-retiring", ""),
					on_first_core("topdown-be-bound", "")),
				PMUCAT_TARGET_THREAD, 0);
	assert_int_equal(pmucat_counters_stop(counters), 0);
	assert_int_equal(pmucat_counters_get_count(counters), 2);
	assert_int_not_equal(estimate_of(counters, 0), 0);
	assert_int_not_equal(estimate_of(counters, 1), 0);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

static void a_thread_counts_on_the_kind_of_core_that_it_runs_on(void **state)
{
	(void)state;
	if (!is_hybrid())
		skip();
	for (int cpu = 0; cpu < 2; cpu++) {
		struct pmucat_counters *counters =
			start_on_cpu("cycles,cpu_core/branches/,cpu_atom/branches/",
				     PMUCAT_TARGET_THREAD, cpu);

		assert_int_equal(pmucat_counters_stop(counters), 0);
		assert_true(has_counted(counters, 0));
		assert_int_equal(has_counted(counters, 1), cpu == 0);
		assert_int_equal(has_counted(counters, 2), cpu == 1);
		assert_int_equal(pmucat_counters_close(NULL, counters), 0);
	}
}

static void amd_s_uncores_count(void **state)
{
	struct pmucat_counters *counters;

	(void)state;
	if (!is_model("zen4") && !is_model("zen5"))
		skip();
	assert_programs("amd_df/event=0x1f,umask=0x7fe/", " 740fe1f");
	assert_all_counted(
		start_on_cpu("amd_l3/event=4,umask=0xff/", PMUCAT_TARGET_CPUS, 0));
	/* The memory controllers' counters stay at 0 here. */
	counters = start_on_cpu("amd_umc/event=0xa/", PMUCAT_TARGET_CPUS, 0);
	assert_contains(run_ok("taskset 1 cat " REGISTERS), "c0010800 8000000a\n");
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

static void stat_counts_its_default_set_and_a_group(void **state)
{
	const char *counts =
		run_ok("pmucat stat -j -o - -e '{cycles,branches}:u,4:0xc0' -- true");

	(void)state;
	assert_contains(counts, "\"event\": \"branches\", \"status\": \"counted\"");
	assert_contains(run_ok("pmucat stat -a -j -o - -- sleep 0.2"),
			"\"event\": \"instructions\", \"status\": \"counted\"");
}

static long count_context_switches(void)
{
	struct rusage usage;

	assert_int_equal(getrusage(RUSAGE_THREAD, &usage), 0);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

/* This guest does not share its clock, so each context switch costs one read(). */
static void reads_in_user_space_make_no_read_call(void **state)
{
	const char *spec = text_of("{%s,%s}", on_first_core("event=0xc4", ""),
				   on_first_core("event=0xc5", ""));
	/* The guest's patch puts a prefix on the file's name. */
	const char *setting = text_of("/sys/bus/event_source/devices/%s/*rdpmc",
				      is_hybrid() ? "cpu_core" : "cpu");
	struct pmucat_counters *counters;
	unsigned int calls;
	long switches;

	(void)state;
	move_to_cpu(0);
	counters = open_for_user_reads(spec);
	assert_lacks(warnings_of(counters), "read()");
	assert_int_equal(pmucat_counters_start(counters), 0);
	switches = count_context_switches();
	assert_int_equal(pmucat_counters_reset(counters), 0);
	calls = count_read_calls(counters, 1000);
	switches = count_context_switches() - switches;
	print_message("%u calls of read() in 1000 reads, with %ld context switches\n",
		      calls, switches);
	assert_true(calls <= switches);
	for (size_t i = 0; i < 2; i++)
		assert_in_range(estimate_of(counters, i), 1000L * STEP,
				(1002 + 4 * switches) * STEP);
	assert_all_counted(counters);

	run_ok("echo 0 | tee %s", setting);
	counters = open_for_user_reads(spec);
	assert_contains(warnings_of(counters), "is read with read()");
	assert_int_equal(pmucat_counters_start(counters), 0);
	assert_int_equal(count_read_calls(counters, 10), 10);
	assert_all_counted(counters);
	run_ok("echo 1 | tee %s", setting);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(terms_and_modifiers_reach_the_event_select),
		SCRATCH_TEST(an_offcore_value_reaches_its_register),
		SCRATCH_TEST(an_event_number_reaches_its_upper_bits),
		SCRATCH_TEST(each_event_that_sysfs_names_on_a_core_counts),
		SCRATCH_TEST(more_events_than_counters_take_turns),
		SCRATCH_TEST(top_down_events_get_their_leader),
		SCRATCH_TEST(a_thread_counts_on_the_kind_of_core_that_it_runs_on),
		SCRATCH_TEST(amd_s_uncores_count),
		SCRATCH_TEST(reads_in_user_space_make_no_read_call),
		SCRATCH_TEST(stat_counts_its_default_set_and_a_group),
	};

	if (getenv("PMUCAT_X86_GUEST"))
		return cmocka_run_group_tests(tests, NULL, NULL);
	print_message("these tests run in the x86 guest; see ./dev test guest\n");
	return 1;
}
