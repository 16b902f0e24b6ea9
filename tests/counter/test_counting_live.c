/* The counter API and stat on the running kernel, with events that need no PMU. */
#include <fcntl.h>
#include <jansson.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "tests/support/counting.h"

#define PAGES 10000

static const char *self;

/* A disabled page-fault counter, opened without pmucat. */
static int open_directly(pid_t pid, int cpu, bool with_kernel)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.disabled = 1,
		.exclude_kernel = !with_kernel,
	};

	return (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1, 0);
}

static void need(bool is_there, const char *what)
{
	if (is_there)
		return;
	print_message("this needs %s\n", what);
	skip();
}

static void need_whole_cpus(void)
{
	int fd = open_directly(-1, 0, true);

	need(fd >= 0, "the right to count whole CPUs");
	close(fd);
}

/* A number from the first record of stat's output. */
static double number_of(const char *output, size_t record, const char *key)
{
	json_t *records = json_loads(output, 0, NULL);
	json_t *number = json_object_get(json_array_get(records, record), key);
	double value = json_number_value(number);

	if (!json_is_number(number))
		fail_msg("no number %s in %s", key, output);
	json_decref(records);
	return value;
}

static double first_number(const char *output, const char *key)
{
	return number_of(output, 0, key);
}

static void touched_pages_are_counted(void **state)
{
	struct pmucat_counters *counters =
		open_live("task-clock,page-faults", PMUCAT_TARGET_THREAD, 0);

	(void)state;
	touch_pages(PAGES);
	for (uint64_t round = 1; round <= 2; round++) {
		assert_int_equal(pmucat_counters_start(counters), 0);
		touch_pages(PAGES);
		assert_int_equal(pmucat_counters_stop(counters), 0);
		touch_pages(PAGES);
		assert_in_range(estimate_of(counters, 1), round * PAGES,
				round * PAGES * 101 / 100);
	}
	assert_int_not_equal(estimate_of(counters, 0), 0);
	assert_int_equal(pmucat_counters_reset(counters), 0);
	assert_int_equal(pmucat_count_get_status(pmucat_counters_get(counters, 1)),
			 PMUCAT_NOT_COUNTED);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

static void the_default_set_takes_three_calls(void **state)
{
	struct pmucat_counters *counters;

	(void)state;
	assert_int_equal(pmucat_counters_open(NULL, NULL, NULL, &counters), 0);
	assert_int_equal(pmucat_counters_start(counters), 0);
	touch_pages(PAGES);
	assert_int_equal(pmucat_counters_stop(counters), 0);
	assert_int_equal(pmucat_counters_get_count(counters), 11);
	assert_in_range(
		pmucat_count_get_value(pmucat_counters_find(counters, "page_fault")),
		PAGES, PAGES * 101 / 100);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

static void *touch_when_released(void *barrier)
{
	if (barrier)
		pthread_barrier_wait(barrier);
	touch_pages(PAGES);
	return NULL;
}

static void a_process_has_its_old_and_new_threads_and_a_thread_has_neither(void **state)
{
	struct pmucat_counters *process;
	struct pmucat_counters *thread;
	pthread_barrier_t barrier;
	pthread_t older;
	pthread_t newer;

	(void)state;
	pthread_barrier_init(&barrier, NULL, 2);
	assert_int_equal(pthread_create(&older, NULL, touch_when_released, &barrier), 0);
	process = open_live("page-faults,task-clock", PMUCAT_TARGET_PROCESS, 0);
	thread = open_live("page-faults", PMUCAT_TARGET_THREAD, 0);
	assert_int_equal(pmucat_counters_start(process), 0);
	assert_int_equal(pmucat_counters_start(thread), 0);
	assert_int_equal(pthread_create(&newer, NULL, touch_when_released, NULL), 0);
	pthread_barrier_wait(&barrier);
	pthread_join(older, NULL);
	pthread_join(newer, NULL);
	assert_int_equal(pmucat_counters_stop(thread), 0);
	assert_int_equal(pmucat_counters_stop(process), 0);
	assert_in_range(estimate_of(process, 0), 2 * PAGES, 2 * PAGES + PAGES / 10);
	assert_in_range(estimate_of(thread, 0), 0, PAGES / 10);
	assert_int_equal(pmucat_counters_close(NULL, process), 0);
	assert_int_equal(pmucat_counters_close(NULL, thread), 0);
	pthread_barrier_destroy(&barrier);
}

static void the_events_of_others_are_left_alone(void **state)
{
	int stopped = open_directly(0, -1, false);
	int started = open_directly(0, -1, false);
	struct pmucat_counters *counters =
		open_live("page-faults", PMUCAT_TARGET_THREAD, 0);
	uint64_t value;

	(void)state;
	assert_int_equal(ioctl(started, PERF_EVENT_IOC_ENABLE, 0), 0);
	assert_int_equal(pmucat_counters_start(counters), 0);
	touch_pages(100);
	assert_int_equal(pmucat_counters_stop(counters), 0);
	assert_int_equal(pmucat_counters_reset(counters), 0);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
	touch_pages(PAGES);
	assert_int_equal(read(stopped, &value, sizeof(value)), sizeof(value));
	assert_int_equal(value, 0);
	assert_int_equal(read(started, &value, sizeof(value)), sizeof(value));
	assert_true(value >= PAGES + 100);
	close(stopped);
	close(started);
}

static void the_time_stamp_counter_opens_without_exclude_bits(void **state)
{
	(void)state;
	need(!access("/sys/bus/event_source/devices/msr/events/tsc", F_OK),
	     "the msr PMU");
	need_whole_cpus();
	assert_true(first_number(run_ok("pmucat stat -j -e msr/tsc/ true 2>&1"), "raw") >
		    0);
	assert_contains(run("pmucat stat -e msr/tsc/u true").err, "no modifiers");
}

static double faults_of(const char *command)
{
	run_ok("pmucat stat -j -o result -e page-faults -- %s", command);
	return first_number(read_file("result"), "value");
}

static void stat_counts_a_command_and_its_children(void **state)
{
	double idle = faults_of(text_of("sh -c '%s touch 1; true'", self));
	double busy = faults_of(text_of("sh -c '%s touch %d; true'", self, PAGES));

	(void)state;
	assert_in_range(busy - idle, PAGES * 99 / 100, PAGES * 101 / 100);
}

static void stat_agrees_with_perf(void **state)
{
	const char *command = text_of("%s touch %d", self, PAGES);
	struct outcome perf = run("perf stat -x, -e page-faults -- %s", command);
	uint64_t expected = strtoull(perf.err, NULL, 10);

	(void)state;
	need(!perf.status && expected, "perf");
	assert_in_range(faults_of(command), expected * 99 / 100, expected * 101 / 100);
}

static void stat_returns_the_status_of_the_command(void **state)
{
	struct outcome outcome =
		run("pmucat stat -e page-faults sh -c 'echo out; exit 7'");

	(void)state;
	assert_int_equal(outcome.status, 7);
	assert_string_equal(outcome.out, "out\n");
	assert_contains(outcome.err, "page-faults");
	assert_int_equal(run("pmucat stat -- sh -c 'kill -TERM $$'").status, 128 + 15);
	outcome = run("pmucat stat -e page-faults -- ./absent");
	assert_int_equal(outcome.status, 127);
	assert_contains(outcome.err, "./absent");
	assert_lacks(outcome.err, "page-faults");
	write_file("plain", "");
	assert_int_equal(run("pmucat stat -- ./plain").status, 126);
}

static void the_command_inherits_nothing_from_stat(void **state)
{
	const char *probe =
		"sh -c 'ls /proc/$$/fd; ulimit -n; exec grep ^Sig[BI] /proc/self/status'";

	(void)state;
	assert_string_equal(run_ok("ulimit -Sn 64; pmucat stat -o result -- %s", probe),
			    run_ok("ulimit -Sn 64; %s", probe));
}

static void stat_prints_when_interrupted(void **state)
{
	const char *command =
		"pmucat stat -e page-faults -- sh -c 'kill -INT $PPID; exec sleep 100'";
	struct outcome outcome;

	(void)state;
	/* A shell's background job ignores SIGINT, and must end all the same. */
	signal(SIGINT, SIG_IGN);
	outcome = run("%s", command);
	assert_int_equal(outcome.status, 128 + SIGTERM);
	assert_contains(outcome.err, "page-faults");
	signal(SIGINT, SIG_DFL);
	outcome = run("%s", command);
	assert_int_equal(outcome.status, 128 + SIGINT);
	assert_contains(outcome.err, "page-faults");
}

/* Returns the pid of a stat that runs the command on a terminal of its own. */
static pid_t stat_on_terminal(int terminal, const char *command)
{
	pid_t child = fork();

	assert_true(child >= 0);
	if (child)
		return child;
	signal(SIGINT, SIG_DFL);
	setsid();
	dup2(open(ptsname(terminal), O_RDWR), STDOUT_FILENO);
	execl(build_path("pmucat"), "pmucat", "stat", "-o", "result", "-e", "page-faults",
	      self, command, NULL);
	_exit(127);
}

static void ctrl_c_reaches_the_command_and_the_shell(void **state)
{
	/*
	 * The terminal does not signal a command that leaves the group, as timeout does.
	 */
	static const char *const commands[] = { "wait", "wait-apart" };

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(commands); i++) {
		int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
		pid_t child;
		char ready;
		int status;

		need(terminal >= 0 && !unlockpt(terminal), "a pseudo-terminal");
		child = stat_on_terminal(terminal, commands[i]);
		assert_int_equal(read(terminal, &ready, 1), 1);
		assert_int_equal(write(terminal, "\003", 1), 1);
		assert_int_equal(waitpid(child, &status, 0), child);
		close(terminal);
		assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
		assert_contains(read_file("result"), "page-faults");
	}
}

static void stat_can_be_ended_before_it_counts(void **state)
{
	/*
	 * Nobody reads the FIFO, so opening it blocks. 137 would
	 * mean that it took SIGKILL.
	 */
	(void)state;
	run_ok("mkfifo fifo");
	assert_int_equal(run("timeout -s KILL 20 sh -c '(sleep 1; kill $$) &"
			     " exec pmucat stat -o fifo touch ran'")
				 .status,
			 128 + SIGTERM);
	assert_int_not_equal(access("ran", F_OK), 0);
}

static void a_reason_is_given_once_in_whichever_interval_it_arises(void **state)
{
	const char *reason = "nothing ran while it was enabled";
	const char *text =
		run("pmucat stat -I 20 -e page-faults sh -c '%s touch %d; sleep 0.5'",
		    self, 5 * PAGES)
			.err;

	(void)state;
	assert_contains(text, reason);
	assert_lacks(strstr(text, reason) + 1, reason);
}

static void stat_follows_a_process_until_it_ends(void **state)
{
	(void)state;
	/* The first interval shows that the counters are open. */
	run_ok("(until [ -s result ]; do sleep 0.1; done; %s touch %d; sleep 0.3) &"
	       "pmucat stat -j -I 50 -o result -e page-faults -p $!",
	       self, PAGES);
	assert_true(strtoull(run_ok("sed -n 's/.*\"raw\": *\\([0-9]*\\).*/\\1/p' result |"
				    "awk '{ sum += $1 } END { print sum }'"),
			     NULL, 10) >= PAGES);
}

static void intervals_are_one_object_on_each_line(void **state)
{
	struct outcome outcome =
		run("pmucat stat -j -I 20 -e task-clock,cs -- sleep 0.2");
	char *lines = strdup(outcome.err);
	size_t count = 0;
	char *rest;

	(void)state;
	for (char *line = strtok_r(lines, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest), count++) {
		json_t *record = json_loads(line, 0, NULL);

		assert_true(json_is_number(json_object_get(record, "time")));
		assert_string_equal(json_string_value(json_object_get(record, "event")),
				    count % 2 ? "cs" : "task-clock");
		json_decref(record);
	}
	assert_true(count >= 2);
	free(lines);
}

static void stat_breaks_down_by_cpu_and_socket(void **state)
{
	(void)state;
	need_whole_cpus();
	run_ok("pmucat stat -j -o result -C 0 --per-cpu -e cpu-clock sleep 0.05");
	assert_true(first_number(read_file("result"), "cpu") == 0);
	assert_true(first_number(read_file("result"), "value") >= 50);
	run_ok("pmucat stat -j -o result --scope socket:0 --per-socket -e cpu-clock true");
	assert_true(first_number(read_file("result"), "socket") == 0);
}

static void a_software_event_falls_back_to_read(void **state)
{
	struct pmucat_counters *counters = open_for_user_reads("page-faults");

	(void)state;
	assert_contains(warnings_of(counters), "is read with read()");
	assert_int_equal(pmucat_counters_start(counters), 0);
	touch_pages(PAGES);
	assert_int_equal(count_read_calls(counters, 3), 3);
	assert_true(estimate_of(counters, 0) >= PAGES);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

static void tool_events_measure_time(void **state)
{
	(void)state;
	/* The shell spins until it has used 20 ticks of 10 ms in user mode. */
	write_file("spin",
		   "while read -r _ _ _ _ _ _ _ _ _ _ _ _ _ ticks _ </proc/$$/stat &&\n"
		   "[ $ticks -lt 20 ]; do :; done\n");
	run_ok("pmucat stat -j -o result -e user_time,system_time sh -c 'sh spin; true'");
	assert_in_range(first_number(read_file("result"), "raw"), 190000000, 1000000000);
	run_ok("pmucat stat -j -o result -e duration_time,task-clock sleep 0.05");
	assert_true(first_number(read_file("result"), "raw") >= 50000000);
	assert_true(first_number(read_file("result"), "raw") ==
		    first_number(read_file("result"), "elapsed"));
	run_ok("pmucat stat -j -o result -a -e user_time sh spin");
	assert_true(first_number(read_file("result"), "raw") > 0);
}

/* cpu-clock would give the number of CPUs, however idle they are. */
static void utilization_of_cpus_is_their_busy_time(void **state)
{
	const char *records =
		run_ok("pmucat stat -j -o - -a -M cpu.utilization sleep 0.1");
	/* The records are duration_time, user_time, system_time and the metric. */
	double busy = number_of(records, 1, "value") + number_of(records, 2, "value");

	(void)state;
	assert_lacks(records, "cpu-clock");
	assert_true(fabs(busy / first_number(records, "value") -
			 number_of(records, 3, "value")) < 1e-9);
}

static void human_numbers_have_a_prefix(void **state)
{
	(void)state;
	assert_contains(
		run("pmucat stat --human -e page-faults %s touch %d", self, PAGES).err,
		" K ");
}

static void bad_usage_runs_nothing(void **state)
{
	static const struct {
		const char *arguments;
		int status;
		const char *message;
	} cases[] = {
		{ "-e page-fualts", 1, "page-faults" },
		{ "-e ''", 1, "" },
		{ "-C ''", 2, "" },
		{ "-a -p 1", 2, "only one of" },
		{ "-a --per-cpu --per-socket", 2, "only one of" },
		{ "--per-cpu", 2, "-a" },
		{ "-I 0", 2, "-I" },
		{ "-I 1x", 2, "-I" },
		{ "-p -3", 2, "-p" },
		{ "-p 2147483647", 2, "no process" },
		{ "-o absent/result", 2, "absent/result" },
		{ "--sysroot tree", 2, "host" },
	};

	(void)state;
	write_tree("tree", "PMU/software/type: 1\nsys/devices/system/cpu/online: 0\n");
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		struct outcome outcome =
			run("pmucat stat %s -- touch ran", cases[i].arguments);

		assert_contains(outcome.err, cases[i].message);
		assert_int_equal(outcome.status, cases[i].status);
		assert_int_not_equal(access("ran", F_OK), 0);
	}
	assert_int_equal(run("pmucat stat").status, 2);
}

static void a_failed_open_keeps_the_old_results(void **state)
{
	(void)state;
	write_file("result", "old");
	assert_int_equal(run("pmucat stat -o result -e nonsense true").status, 1);
	assert_string_equal(read_file("result"), "old");
	assert_int_equal(run("pmucat stat -o /dev/full true").status, 2);
}

static void a_descriptor_limit_is_named(void **state)
{
	const char *events = "cs";
	struct outcome outcome;

	(void)state;
	for (int i = 1; i < 40; i++)
		events = text_of("%s,cs", events);
	outcome = run("ulimit -n 32; pmucat stat -e %s true", events);
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "40 descriptors are needed");
}

static void probing_marks_each_event(void **state)
{
	struct outcome outcome =
		run("%s filter pmucat list -j --probe page-faults", self);

	(void)state;
	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.out, "seccomp");
	assert_contains(run_ok("pmucat list --probe page-faults"), "yes");
	write_tree("tree", "PMU/software/type: 1\n");
	assert_int_equal(run("pmucat --sysroot tree list --probe").status, 2);
}

static void tracepoints_are_probed_only_on_request(void **state)
{
	struct outcome outcome;

	(void)state;
	need(!run("pmucat list sched:sched_switch").status, "a readable tracefs");
	outcome = run("pmucat list --probe");
	assert_contains(outcome.out, "page-faults");
	assert_lacks(outcome.out, "sched_switch");
	assert_contains(outcome.err, "tracepoints are left out");
	assert_contains(run("pmucat list --probe sched:sched_switch").out,
			"sched_switch");
}

static void a_seccomp_filter_is_named(void **state)
{
	(void)state;
	assert_contains(run("%s filter pmucat stat true", self).err, "seccomp");
	assert_contains(run("%s filter pmucat doctor", self).out, "seccomp");
}

/* Runs a command as a container might, with perf_event_open forbidden. */
static int run_filtered(char **command)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { PCAT_COUNT(rules), rules };

	if (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	    !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		execvp(command[0], command);
	return 1;
}

static int wait_for_signal(bool leaves_group)
{
	if (leaves_group)
		setpgid(0, 0);
	puts("ready");
	fflush(stdout);
	return (int)sleep(30);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(touched_pages_are_counted),
		SCRATCH_TEST(the_default_set_takes_three_calls),
		SCRATCH_TEST(
			a_process_has_its_old_and_new_threads_and_a_thread_has_neither),
		SCRATCH_TEST(the_events_of_others_are_left_alone),
		SCRATCH_TEST(the_time_stamp_counter_opens_without_exclude_bits),
		SCRATCH_TEST(stat_counts_a_command_and_its_children),
		SCRATCH_TEST(stat_agrees_with_perf),
		SCRATCH_TEST(stat_returns_the_status_of_the_command),
		SCRATCH_TEST(the_command_inherits_nothing_from_stat),
		SCRATCH_TEST(stat_prints_when_interrupted),
		SCRATCH_TEST(ctrl_c_reaches_the_command_and_the_shell),
		SCRATCH_TEST(stat_can_be_ended_before_it_counts),
		SCRATCH_TEST(a_reason_is_given_once_in_whichever_interval_it_arises),
		SCRATCH_TEST(stat_follows_a_process_until_it_ends),
		SCRATCH_TEST(intervals_are_one_object_on_each_line),
		SCRATCH_TEST(stat_breaks_down_by_cpu_and_socket),
		SCRATCH_TEST(a_software_event_falls_back_to_read),
		SCRATCH_TEST(tool_events_measure_time),
		SCRATCH_TEST(utilization_of_cpus_is_their_busy_time),
		SCRATCH_TEST(human_numbers_have_a_prefix),
		SCRATCH_TEST(bad_usage_runs_nothing),
		SCRATCH_TEST(a_failed_open_keeps_the_old_results),
		SCRATCH_TEST(a_descriptor_limit_is_named),
		SCRATCH_TEST(probing_marks_each_event),
		SCRATCH_TEST(tracepoints_are_probed_only_on_request),
		SCRATCH_TEST(a_seccomp_filter_is_named),
	};
	static char path[4096];
	int fd;

	/* The program is also the command that the tests count. */
	if (argc == 3 && pcat_equal(argv[1], "touch")) {
		touch_pages(strtoul(argv[2], NULL, 10));
		_exit(0);
	}
	if (argc == 2 && pcat_after_prefix(argv[1], "wait"))
		return wait_for_signal(pcat_equal(argv[1], "wait-apart"));
	if (argc >= 3 && pcat_equal(argv[1], "filter"))
		return run_filtered(argv + 2);

	fd = open_directly(0, -1, false);
	if (fd < 0) {
		print_message("skipped: this kernel does not let this user count: %s\n",
			      strerror(errno));
		return 77;
	}
	close(fd);
	self = realpath("/proc/self/exe", path);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
