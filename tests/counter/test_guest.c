/*
 * Hardware counters on a real arm64 kernel. tests/guest/run boots it, and names the kind
 * of machine in $PMUCAT_GUEST. These tests change the guest's settings, so run nowhere
 * else.
 */
#include <fcntl.h>
#include <jansson.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "counter/counters.h"
#include "tests/support/counting.h"

#define INST_RETIRED 0x08
#define SIX(event) event "," event "," event "," event "," event "," event

/* Retires exactly that even number of instructions. */
static void retire(uint64_t instructions)
{
#ifdef __aarch64__
	uint64_t turns = instructions / 2;

	__asm__ volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(turns) : : "cc");
#else
	fail_msg("%zu instructions: the loop is written for arm64", (size_t)instructions);
#endif
}

static void count_loop(struct pmucat_counters *counters, uint64_t instructions)
{
	assert_int_equal(pmucat_counters_start(counters), 0);
	retire(instructions);
	assert_int_equal(pmucat_counters_stop(counters), 0);
}

static void assert_near(uint64_t actual, uint64_t expected, uint64_t one_part_in)
{
	print_message("%zu counted for %zu\n", (size_t)actual, (size_t)expected);
	assert_in_range(actual, expected - expected / one_part_in,
			expected + expected / one_part_in);
}

static void a_loop_gives_its_instruction_count(void **state)
{
	struct pmucat_counters *counters =
		open_live("instructions:u", PMUCAT_TARGET_THREAD, 0);

	(void)state;
	count_loop(counters, 20000000);
	assert_near(estimate_of(counters, 0), 20000000, 10000);
	retire(1000000);
	assert_int_equal(pmucat_counters_reset(counters), 0);
	count_loop(counters, 10000000);
	assert_near(estimate_of(counters, 0), 10000000, 10000);
	assert_true(pmucat_counters_get_extrapolation(counters) == 1);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

/* The kernel's own tracepoint is the witness that no read() is made. */
static void reads_in_user_space_count_a_loop(void **state)
{
	struct pmucat_counters *witness =
		open_live("syscalls:sys_enter_read", PMUCAT_TARGET_THREAD, 0);
	struct pmucat_counters *counters;

	(void)state;
	run_ok("echo 1 >/proc/sys/kernel/perf_user_access");
	counters = open_for_user_reads("{instructions,cycles}:u");
	assert_string_equal(warnings_of(counters), "");
	assert_int_equal(pmucat_counters_start(counters), 0);
	assert_int_equal(pmucat_counters_start(witness), 0);
	assert_int_equal(pmucat_counters_reset(counters), 0);
	/* The last takes a 32-bit register past its sign bit. */
	for (uint64_t size = 30000000; size <= 3000000000; size *= 10) {
		assert_int_equal(pmucat_counters_read_interval(counters), 0);
		retire(size);
		assert_int_equal(pmucat_counters_read_interval(counters), 0);
		assert_near(estimate_of(counters, 0), size, 10000);
		assert_near(estimate_of(counters, 1), size, 10000);
	}
	assert_int_equal(pmucat_counters_stop(witness), 0);
	assert_int_equal(estimate_of(witness, 0), 0);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);

	run_ok("echo 0 >/proc/sys/kernel/perf_user_access");
	counters = open_for_user_reads("instructions:u");
	assert_contains(warnings_of(counters), "kernel.perf_user_access");
	assert_int_equal(pmucat_counters_start(witness), 0);
	count_loop(counters, 10000000);
	assert_int_equal(pmucat_counters_stop(witness), 0);
	assert_int_equal(estimate_of(witness, 0), 1);
	assert_near(estimate_of(counters, 0), 10000000, 10000);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
	assert_int_equal(pmucat_counters_close(NULL, witness), 0);
}

static void ipc_is_the_ratio_of_its_own_two_counts(void **state)
{
	json_t *records = json_loads(
		run_ok("pmucat stat -j -o - -M cpu.ipc -- sh -c 'seq 10000 >/dev/null'"),
		0, NULL);
	double cycles = 0;
	double instructions = 0;
	double ipc = 0;
	const char *names[2] = { "", "" };

	(void)state;
	assert_int_equal(json_unpack(records, "[{s:s, s:F}, {s:s, s:F}, {s:F}!]", "event",
				     &names[0], "value", &instructions, "event",
				     &names[1], "value", &cycles, "value", &ipc),
			 0);
	print_message("%.0f instructions, %.0f cycles, IPC %.9f\n", instructions, cycles,
		      ipc);
	assert_contains(names[0], "inst");
	assert_contains(names[1], "cycles");
	assert_true(instructions > 100000);
	assert_float_equal(ipc, instructions / cycles, 1e-9);
	json_decref(records);
}

static void check_twelve_events(const char *spec)
{
	struct pmucat_counters *counters = open_live(spec, PMUCAT_TARGET_THREAD, 0);

	/* What came before a reset must not bend the times of what comes after. */
	count_loop(counters, 3000000);
	assert_int_equal(pmucat_counters_reset(counters), 0);
	count_loop(counters, 200000000);
	assert_int_equal(pmucat_counters_get_count(counters), 12);
	for (size_t i = 0; i < 12; i++) {
		assert_near(estimate_of(counters, i), 200000000, 50);
		assert_in_range(pmucat_count_get_raw(pmucat_counters_get(counters, i)),
				80000000, 120000000);
	}
	assert_in_range(pmucat_counters_get_extrapolation(counters) * 10, 19, 22);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

static void twelve_events_share_six_counters(void **state)
{
	(void)state;
	check_twelve_events(SIX("instructions:u") "," SIX("inst_retired:u"));
}

static void a_region_shorter_than_a_turn_is_not_a_zero(void **state)
{
	struct pmucat_counters *counters = open_live(
		SIX("instructions") "," SIX("instructions") "," SIX("instructions"),
		PMUCAT_TARGET_THREAD, 0);
	size_t not_counted = 0;

	(void)state;
	count_loop(counters, 200000);
	for (size_t i = 0; i < 18; i++) {
		if (pmucat_count_get_status(pmucat_counters_get(counters, i)) ==
		    PMUCAT_NOT_COUNTED)
			not_counted++;
		else
			assert_int_not_equal(estimate_of(counters, i), 0);
	}
	assert_in_range(not_counted, 6, 12);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

/* The pinned event plays the part of the NMI watchdog. */
static void a_group_that_never_runs_is_split(void **state)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_RAW,
		.config = INST_RETIRED,
		.pinned = 1,
	};
	int pinned = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0);
	struct pmucat_counters *counters;

	(void)state;
	assert_true(pinned >= 0);
	counters = open_live("{" SIX("instructions") "}:u", PMUCAT_TARGET_THREAD, 0);
	assert_contains(warnings_of(counters), "was split");
	count_loop(counters, 200000000);
	for (size_t i = 0; i < 6; i++)
		assert_near(estimate_of(counters, i), 200000000, 50);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
	close(pinned);
}

static void the_default_set_counts_what_the_cpu_has(void **state)
{
	struct pmucat_counters *counters = open_live(NULL, PMUCAT_TARGET_THREAD, 0);

	(void)state;
	count_loop(counters, 50000000);
	assert_null(pmucat_counters_find(counters, "ref_cycles"));
	assert_string_equal(pmucat_count_get_name(pmucat_counters_get(counters, 0)),
			    "cycles");
	assert_near(estimate_of(counters, 0), 50000000, 100);
	assert_near(estimate_of(counters, 1), 50000000, 100);
	assert_int_equal(
		pmucat_count_get_status(pmucat_counters_find(counters, "branches")),
		PMUCAT_NOT_SUPPORTED);
	assert_int_equal(
		pmucat_count_get_status(pmucat_counters_find(counters, "page_fault")),
		PMUCAT_COUNTED);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

static void probing_tells_what_opens(void **state)
{
	struct outcome outcome =
		run("pmucat list --all --probe --source generic branch-misses");

	(void)state;
	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.out, "does not have this event");
	assert_contains(run_ok("pmucat list --probe inst_retired"), "yes");
}

static void tracepoints_are_exact(void **state)
{
	struct pmucat_counters *counters = open_live(
		"syscalls:sys_enter_getppid,page-faults", PMUCAT_TARGET_THREAD, 0);

	(void)state;
	assert_int_equal(pmucat_counters_start(counters), 0);
	for (int i = 0; i < 1000; i++)
		syscall(SYS_getppid);
	assert_int_equal(pmucat_counters_stop(counters), 0);
	assert_int_equal(estimate_of(counters, 0), 1000);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

static struct outcome run_as_user(int paranoid, const char *command)
{
	return run(
		"echo %d >/proc/sys/kernel/perf_event_paranoid; su user -c 'PATH=/job:/bin; %s'",
		paranoid, command);
}

static void each_paranoid_level_is_explained(void **state)
{
	struct outcome outcome = run_as_user(3, "pmucat stat -e cycles true");

	(void)state;
	assert_int_not_equal(outcome.status, 0);
	assert_contains(outcome.err, "perf_event_paranoid is 3");
	outcome = run_as_user(3, "pmucat doctor");
	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.out, "kernel.perf_event_paranoid=2");
	assert_contains(outcome.out, "tracefs");

	outcome = run_as_user(2, "pmucat stat -e cycles,cs sleep 0.01");
	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.err, "cycles:u");
	assert_contains(outcome.err, "not counted");

	outcome = run_as_user(1, "pmucat stat -e cycles,cs sleep 0.01");
	assert_lacks(outcome.err, "cycles:u");
	assert_lacks(outcome.err, "not counted");
	assert_contains(run_as_user(1, "pmucat stat -a -e cycles true").err,
			"kernel.perf_event_paranoid=0");
	assert_contains(run_as_user(1, "pmucat stat -p 1 -e cycles true").err,
			"its owner");
	assert_int_equal(run_as_user(0, "pmucat stat -a -e cycles true").status, 0);
}

static void sockets_add_up_to_the_total(void **state)
{
	struct pmucat_counters *counters = open_live("cycles", PMUCAT_TARGET_CPUS, 0);
	const struct pmucat_count *total = pmucat_counters_get(counters, 0);
	uint64_t sum = 0;

	(void)state;
	count_loop(counters, 2000000);
	for (int socket = 0; socket < 2; socket++) {
		const struct pmucat_count *part =
			pmucat_count_get_part(total, PMUCAT_PER_SOCKET, (size_t)socket);

		assert_int_equal(pmucat_count_get_part_number(part), socket);
		assert_int_not_equal(pmucat_count_get_raw(part), 0);
		sum += pmucat_count_get_raw(part);
	}
	assert_int_equal(sum, pmucat_count_get_raw(total));
	assert_string_equal(warnings_of(counters), "");
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

static void a_cpu_that_goes_offline_keeps_its_counts(void **state)
{
	static const char *const specs[] = { "cpu-clock", "{page-faults,cpu-clock}" };

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(specs); i++) {
		struct pmucat_counters *counters =
			open_live(specs[i], PMUCAT_TARGET_CPUS, 0);
		const struct pmucat_count *clock = pmucat_count_get_part(
			pmucat_counters_get(counters, i), PMUCAT_PER_CPU, 1);

		assert_int_equal(pmucat_counters_start(counters), 0);
		run_ok("cd /sys/devices/system/cpu/cpu1; sleep 0.1; echo 0 >online; echo 1 >online");
		assert_int_equal(pmucat_counters_stop(counters), 0);
		assert_contains(warnings_of(counters), "CPU 1 went offline");
		assert_true(pmucat_count_get_raw(clock) >= 100000000);
		assert_int_equal(pmucat_counters_close(NULL, counters), 0);
	}
}

/* The guest's one PMU is described as two, so that generic events carry its type. */
static void generic_events_count_on_two_core_pmus(void **state)
{
	struct pmucat_options machine = { .size = sizeof(machine), .root = "tree" };
	struct pmucat_counter_options options = {
		.size = sizeof(options),
		.target = PMUCAT_TARGET_CPUS,
	};
	const char *specs[] = { "cycles", NULL };
	struct pmucat_counters *counters;
	struct pmucat *cat;

	(void)state;
	write_tree("tree", "sys/devices/system/cpu/online: 0-1\n");
	run_ok("for n in 0 1; do to=tree/sys/bus/event_source/devices/core_$n;"
	       "mkdir -p $to; from=$(echo /sys/bus/event_source/devices/armv8*);"
	       "cp -r $from/type $from/format $from/events $to; echo $n >$to/cpus; done");
	assert_int_equal(pmucat_open(&machine, &cat), 0);
	assert_int_equal(
		pcat_counters_open(pcat_real_system(), cat, specs, &options, &counters),
		0);
	count_loop(counters, 2000000);
	assert_int_not_equal(estimate_of(counters, 0), 0);
	assert_string_equal(warnings_of(counters), "");
	assert_int_equal(pmucat_counters_close(cat, counters), 0);
	pmucat_close(cat);
}

static void a_missing_pmu_is_named(void **state)
{
	struct outcome outcome = run("pmucat stat -e cycles,page-faults true");

	(void)state;
	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.err, "not supported");
	assert_contains(outcome.err, "no hardware PMU");
	assert_contains(run_ok("pmucat doctor"), "no hardware PMU");
}

int main(void)
{
	const char *guest = getenv("PMUCAT_GUEST");
	const struct CMUnitTest exact[] = {
		SCRATCH_TEST(a_loop_gives_its_instruction_count),
		SCRATCH_TEST(reads_in_user_space_count_a_loop),
		SCRATCH_TEST(ipc_is_the_ratio_of_its_own_two_counts),
		SCRATCH_TEST(twelve_events_share_six_counters),
		SCRATCH_TEST(a_region_shorter_than_a_turn_is_not_a_zero),
		SCRATCH_TEST(a_group_that_never_runs_is_split),
		SCRATCH_TEST(the_default_set_counts_what_the_cpu_has),
		SCRATCH_TEST(probing_tells_what_opens),
	};
	const struct CMUnitTest two_sockets[] = {
		SCRATCH_TEST(tracepoints_are_exact),
		SCRATCH_TEST(each_paranoid_level_is_explained),
		SCRATCH_TEST(sockets_add_up_to_the_total),
		SCRATCH_TEST(a_cpu_that_goes_offline_keeps_its_counts),
		SCRATCH_TEST(generic_events_count_on_two_core_pmus),
	};
	const struct CMUnitTest no_pmu[] = {
		SCRATCH_TEST(a_missing_pmu_is_named),
	};

	if (pcat_equal(guest, "exact"))
		return cmocka_run_group_tests(exact, NULL, NULL);
	if (pcat_equal(guest, "two-sockets"))
		return cmocka_run_group_tests(two_sockets, NULL, NULL);
	if (pcat_equal(guest, "no-pmu"))
		return cmocka_run_group_tests(no_pmu, NULL, NULL);
	print_message("these tests run in the arm64 guest; see ./dev test guest\n");
	return 1;
}
