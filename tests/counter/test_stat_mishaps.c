/* stat and the counters on the running kernel, when things around them go wrong. */
#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/counting.h"

#define STAT "pmucat stat -e page-faults "
#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --clear-groups "
/* Starts a stat whose command waits, and goes on once that has written its pid. */
#define START_STAT(before)                                               \
	before STAT "-o out -- sh -c 'echo $$ >child; exec sleep 30' & " \
		    "until [ -s child ] || ! kill -0 $!; do sleep 0.05; done; "

static void closed_descriptors_start_nothing(void **state)
{
	static const char *const commands[] = {
		"pmucat stat -e no-such-event -- touch ran <&- 2>&-",
		"pmucat stat -e no-such-event -- touch ran <&- >&- 2>&-",
		STAT "-- touch ran 2>&-",
		STAT "-o - -- touch ran >&-",
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(commands); i++) {
		assert_int_not_equal(run("%s", commands[i]).status, 0);
		assert_int_not_equal(access("ran", F_OK), 0);
	}
}

static void closed_descriptors_stay_closed_for_the_command(void **state)
{
	(void)state;
	run_ok(STAT
	       "-o out -- test ! -e /proc/self/fd/0 -a ! -e /proc/self/fd/2 <&- 2>&-");
	assert_contains(read_file("out"), "page-faults");
}

static void a_hangup_ends_the_command_and_keeps_the_results(void **state)
{
	(void)state;
	signal(SIGHUP, SIG_DFL);
	assert_int_equal(run(START_STAT("") "kill -HUP $!; wait $!").status,
			 128 + SIGHUP);
	assert_contains(read_file("out"), "page-faults");
	assert_int_not_equal(run("kill -0 $(cat child)").status, 0);
}

static void a_hangup_is_ignored_under_nohup(void **state)
{
	(void)state;
	assert_int_equal(
		run(START_STAT(
			    "nohup ") "kill -HUP $!; sleep 0.2; kill -USR1 $(cat child); wait $!")
			.status,
		128 + SIGUSR1);
}

static void a_broken_pipe_does_not_orphan_the_command(void **state)
{
	struct outcome outcome = run(
		"{ " STAT "-I 10 -o - -- sh -c 'until [ -e closed ]; do sleep 0.05; done;"
		" sleep 0.2; touch ended'; echo $? >status; ls ended >>status; } |"
		" { exec <&-; touch closed; }");

	(void)state;
	assert_string_equal(read_file("status"), "2\nended\n");
	assert_contains(outcome.err, "cannot write the results to stdout");
}

static void the_output_is_left_alone_if_nothing_ran(void **state)
{
	(void)state;
	write_file("out", text_of("%01000d", 0));
	assert_int_equal(run(STAT "-o out ./absent").status, 127);
	assert_string_equal(read_file("out"), text_of("%01000d", 0));
	assert_int_equal(run(STAT "-o new ./absent").status, 127);
	assert_int_not_equal(access("new", F_OK), 0);
	run_ok(STAT "-o out true");
	assert_lacks(read_file("out"), "0000000000");
}

static void a_duration_ends_the_count_and_the_command(void **state)
{
	(void)state;
	assert_contains(
		run_ok("timeout -s KILL 60 " STAT "-o - --duration 0.05 sleep 100"),
		"page-faults");
	run_ok(STAT "--duration 0.05 -p $$");
	assert_int_equal(run(STAT "--duration 30 false").status, 1);
	assert_int_equal(run(STAT "--duration 1s true").status, 2);
}

static void need_ordinary_user(void)
{
	need_root();
	run_ok("chmod 755 . && cp %s pmucat", build_path("pmucat"));
	if (run(AS_NOBODY "./" STAT "true").status)
		skip();
}

static void a_set_uid_command_is_not_a_counted_0(void **state)
{
	(void)state;
	need_ordinary_user();
	run_ok("cp /usr/bin/id plain && cp plain raised && chmod u+s raised");
	/* The scratch folder may be mounted with nosuid. */
	if (run(AS_NOBODY "./raised -u | grep -qx 0").status)
		skip();
	assert_contains(run_ok(AS_NOBODY "./" STAT "-j -o - ./plain"), "\"counted\"");
	assert_contains(run_ok(AS_NOBODY "./" STAT "-j -o - ./raised"),
			"\"not-counted\"");
	assert_contains(run_ok(AS_NOBODY "./" STAT "-o - ./raised"), "set-uid");
}

static void a_forked_child_cannot_stop_its_parents_counters(void **state)
{
	struct pmucat_counters *counters =
		open_live("page-faults", PMUCAT_TARGET_THREAD, 0);
	pid_t child;
	int status;

	(void)state;
	assert_int_equal(pmucat_counters_start(counters), 0);
	child = fork();
	if (!child)
		_exit(pmucat_counters_stop(counters) != -EPERM ||
		      pmucat_counters_start(counters) != -EPERM ||
		      pmucat_counters_read(counters) ||
		      pmucat_counters_close(NULL, counters));
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
	touch_pages(2000);
	assert_int_equal(pmucat_counters_stop(counters), 0);
	assert_true(estimate_of(counters, 0) >= 2000);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
}

/*
 * pmucat and perf both count one run of dd, which touches 16,384 pages, in a new cgroup.
 */
static void a_cgroup_agrees_with_perf(void **state)
{
	(void)state;
	need_root();
	assert_contains(run(STAT "-G no/such/cgroup true").err, "cgroup");
	write_file(
		"count",
		"root=$(findmnt -n -o TARGET -t cgroup2 | head -n 1) name=pmucat-test-$$\n"
		"[ -n \"$root\" ] && mkdir \"$root/$name\" || exit 77\n"
		"trap 'rmdir \"$root/$name\"' EXIT\n"
		"perf stat -a -e page-faults -G $name true || exit 77\n"
		"perf stat -a -x, -o theirs -e page-faults -G $name -- " STAT
		"-j -o ours -G /$name -- sh -c \"dd if=/dev/zero of=/dev/null bs=64M count=1;"
		" echo \\$\\$ >$root/$name/cgroup.procs; dd if=/dev/zero of=/dev/null bs=64M count=1\"\n");
	if (run("sh count").status == 77)
		skip();
	run_ok("jq -e --argjson theirs \"$(grep page-faults theirs | cut -d, -f1)\""
	       " '.[0].raw > 0 and (.[0].raw / $theirs - 1 | fabs) < 0.01' ours");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(closed_descriptors_start_nothing),
		SCRATCH_TEST(closed_descriptors_stay_closed_for_the_command),
		SCRATCH_TEST(a_hangup_ends_the_command_and_keeps_the_results),
		SCRATCH_TEST(a_hangup_is_ignored_under_nohup),
		SCRATCH_TEST(a_broken_pipe_does_not_orphan_the_command),
		SCRATCH_TEST(the_output_is_left_alone_if_nothing_ran),
		SCRATCH_TEST(a_duration_ends_the_count_and_the_command),
		SCRATCH_TEST(a_set_uid_command_is_not_a_counted_0),
		SCRATCH_TEST(a_forked_child_cannot_stop_its_parents_counters),
		SCRATCH_TEST(a_cgroup_agrees_with_perf),
	};
	struct pmucat_options options = {
		.size = sizeof(options),
		.flags = PMUCAT_NO_CATALOG | PMUCAT_NO_DEFAULT_ALIASES | PMUCAT_READ_ONLY,
	};
	struct pmucat *cat;
	bool can_count =
		!pmucat_open(&options, &cat) && !pmucat_probe(cat, "page-faults");

	if (!can_count)
		print_message("skipped: %s\n", pmucat_get_error(cat));
	pmucat_close(cat);
	return can_count ? cmocka_run_group_tests(tests, NULL, NULL) : 77;
}
