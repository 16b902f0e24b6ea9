/* `pmucat update`, on repositories that the tests make. No default address is used. */
#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/tables.h"

#define GIT "git -c user.name=Test -c user.email=test@example.invalid "
#define UPDATE "pmucat --db " TEST_CATALOG " --sysroot m update"

static int set_up(void **state)
{
	int err = enter_scratch(state);
	char folder[4096];

	assert_non_null(getcwd(folder, sizeof(folder)));
	run_ok("mkdir tmp");
	setenv("TMPDIR", text_of("%s/tmp", folder), 1);
	setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
	setenv("no_proxy", "127.0.0.1", 1);
	write_x86_machine("m", "GenuineIntel", 6, 0xee, 0);
	return err;
}

static int tear_down(void **state)
{
	assert_string_equal(run_ok("ls -A tmp"), "");
	unsetenv("TMPDIR");
	return leave_scratch(state);
}

#define UPDATE_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

static const char *commit(const char *repository)
{
	return run_ok(
		"cd %s && git init -q && git config uploadpack.allowFilter true && git add -A &&"
		" GIT_COMMITTER_DATE=2031-02-03T12:00:00Z " GIT "commit -qm Change &&"
		" printf %%s $(git rev-parse HEAD)",
		repository);
}

static const char *commit_intel(const char *events)
{
	write_file("intel/mapfile.csv",
		   "GenuineIntel-6-EE,V1,/D/events/core.json,core\n");
	write_quoted("intel/D/events/core.json", text_of("{'Events': [%s]}", events));
	return commit("intel");
}

static void write_linux(const char *top, const char *level, const char *code)
{
	const char *arch = text_of("%s/tools/perf/pmu-events/arch", top);

	write_file(text_of("%s/Makefile", top),
		   text_of("#\nVERSION = 9\nPATCHLEVEL = %s\nSUBLEVEL = 0\n", level));
	write_file(text_of("%s/x86/mapfile.csv", arch), "GenuineIntel-6-EE,v1,d,core\n");
	write_quoted(text_of("%s/x86/d/core.json", arch),
		     text_of("[{'EventName': 'L', 'EventCode': '%s'}]", code));
}

#define FIRST "{'EventName': 'A', 'EventCode': '1'}"
#define SECOND "{'EventName': 'B', 'EventCode': '2'}"

static void it_imports_and_records_where_from(void **state)
{
	const char *head = commit_intel(FIRST);
	const char *out;

	(void)state;
	write_linux("linux", "1", "0x7");
	commit("linux");
	out = run_ok(UPDATE " intel=file://$PWD/intel linux=linux");
	assert_contains(out, "intel   added");
	assert_contains(out, "events, 2 of them from tables.\n");
	assert_string_equal(opens_on("m", "A,L"), "cpu=0x1 cpu=0x7");
	out = run_pmucat("tables").out;
	assert_contains(out, text_of("%.12s  2031-02-03  file:///", head));
	assert_contains(out, "9.1.0");
	out = run_pmucat("-j tables").out;
	assert_contains(out, "\"url\": \"file:///");
	assert_contains(out,
			text_of("\"commit\": \"%s\", \"date\": \"2031-02-03\"", head));
}

static void a_run_with_nothing_new_writes_nothing(void **state)
{
	const char *files = "find . -name '*.db*' -printf '%p %T@ %s\n'";
	struct outcome outcome;
	const char *before;

	(void)state;
	commit_intel(FIRST);
	run_ok(UPDATE " intel=intel");
	before = run_ok("%s", files);
	outcome = run("TMPDIR=/nonexistent " UPDATE " intel=intel");
	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.out, "unchanged");
	assert_string_equal(outcome.err, "");
	assert_string_equal(run_ok("%s", files), before);
}

static void a_new_commit_is_picked_up(void **state)
{
	(void)state;
	commit_intel(FIRST);
	run_ok(UPDATE " intel=intel");
	commit_intel(FIRST "," SECOND);
	assert_contains(run_ok(UPDATE " intel=intel"), "updated  2 (+1)");
	assert_string_equal(opens_on("m", "B"), "cpu=0x2");
}

static void the_address_of_another_source_is_refused(void **state)
{
	struct outcome outcome;

	(void)state;
	write_quoted("arm/pmu/core.json",
		     "{'cpuid': '0x41d0c', 'events': [{'name': 'E', 'code': 1}]}");
	commit("arm");
	outcome = run(UPDATE " intel=arm");
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "has no mapfile.csv at its top");
	assert_contains(run_ok(UPDATE " arm=arm"), "added");
}

static void a_source_that_fails_costs_only_itself(void **state)
{
	struct outcome outcome;

	(void)state;
	commit_intel(FIRST);
	run_ok(UPDATE " intel=intel");
	commit_intel("{'EventName': 'A', 'EventCode': 'one'}");
	outcome = run(UPDATE " intel=intel");
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "/intel/D/events/core.json:1: EventCode is 'one'");

	write_linux("linux", "1", "0x7");
	commit("linux");
	outcome =
		run("rm -rf intel && " UPDATE " -j intel=file://$PWD/intel linux=linux");
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "the earlier import stays");
	assert_lacks(outcome.err, "no network");
	assert_contains(outcome.out, "\"name\": \"intel\", \"status\": \"failed\"");
	assert_contains(outcome.out, "\"name\": \"linux\", \"status\": \"added\"");
	assert_string_equal(opens_on("m", "A,L"), "cpu=0x1 cpu=0x7");
}

/* A loopback port that takes connections and never answers, or that refuses them. */
static int open_port(bool listens, int *port)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

	assert_true(fd >= 0 && !bind(fd, (struct sockaddr *)&address, size) &&
		    !getsockname(fd, (struct sockaddr *)&address, &size) &&
		    !(listens && listen(fd, 4)));
	*port = ntohs(address.sin_port);
	return fd;
}

static void a_silent_server_is_given_up_on(void **state)
{
	struct outcome outcome;
	int port;
	int fd = open_port(true, &port);

	(void)state;
	outcome = run(UPDATE " --timeout 1 intel=git://127.0.0.1:%d/intel", port);
	close(fd);
	assert_int_equal(outcome.status, 2);
	assert_contains(
		outcome.err,
		text_of("no answer from git://127.0.0.1:%d/intel within 1 s", port));
}

static void no_network_is_named_and_a_password_is_not(void **state)
{
	struct outcome outcome;
	int port;
	int fd = open_port(false, &port);

	(void)state;
	outcome = run(UPDATE " intel=http://me:secret@127.0.0.1:%d/intel", port);
	close(fd);
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "cannot reach http://127.0.0.1:");
	assert_contains(outcome.err, "no network, run `pmucat update --offline`");
	assert_lacks(outcome.err, "secret");
}

static void write_program(const char *name, const char *script)
{
	write_file(text_of("bin/%s", name), text_of("#!/bin/sh\n%s\n", script));
	run_ok("chmod +x bin/%s", name);
}

static void an_interruption_ends_git_and_keeps_the_import(void **state)
{
	struct outcome outcome;

	(void)state;
	commit_intel(FIRST);
	run_ok(UPDATE " intel=intel");
	write_program("git",
		      "case $* in *ls-remote*) printf 'abc\\tHEAD\\n'; exit ;; esac\n"
		      "echo $$ > pid; kill -TERM $PPID; exec sleep 60");
	outcome = run("PATH=$PWD/bin:$PATH " UPDATE " intel=intel linux=intel");
	assert_int_equal(outcome.status, 128 + 15);
	assert_contains(outcome.err, "intel: interrupted; the earlier import stays");
	assert_lacks(outcome.out, "linux");
	run_ok("test ! -e /proc/$(cat pid)");
	assert_string_equal(opens_on("m", "A"), "cpu=0x1");
}

static void without_git_it_says_so(void **state)
{
	struct outcome outcome = run("PATH=%s " UPDATE " intel=.", build_path(""));

	(void)state;
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "git is not installed");
	assert_contains(outcome.err, "install git, or run `pmucat update --offline`");
}

static void a_link_may_not_leave_the_repository(void **state)
{
	(void)state;
	commit_intel(FIRST);
	run_ok("mv intel/D/events/core.json . && ln -s $PWD/core.json intel/D/events");
	commit("intel");
	assert_contains(run(UPDATE " intel=intel").err, "core.json: the link leads out");
	run_ok("test ! -e " TEST_CATALOG);
}

static void bad_arguments_are_refused(void **state)
{
	(void)state;
	assert_contains(run(UPDATE " amd=x").err, "no source is called 'amd'");
	assert_contains(run(UPDATE " intel=").err, "give a URL");
	assert_contains(run(UPDATE " arm=a arm=b").err, "named twice");
	assert_contains(run(UPDATE " --offline arm=a").err, "takes no names");
	assert_contains(run(UPDATE " --timeout 0 arm=a").err, "whole seconds");
	assert_contains(run(UPDATE " arm=-x").err, "-x: No such file");
}

#define OFFLINE "PATH=$PWD/bin:$PATH " UPDATE " --offline --source-dir src"

static void pack_linux(const char *level, const char *code)
{
	write_linux("linux-source", level, code);
	run_ok("mkdir -p src && tar -czf src/linux-source-9.%s.tar.gz linux-source",
	       level);
}

static void offline_takes_the_newest_source_and_never_an_older(void **state)
{
	struct outcome outcome;

	(void)state;
	write_program("perf", "test $2 = --details && echo '  cs      [Software event]'");
	outcome = run(OFFLINE);
	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.err, "src has no linux-source-* archive");
	assert_contains(outcome.out, "No imported table covers its CPU");

	pack_linux("9", "0x9");
	pack_linux("10", "0x10");
	write_file("src/linux-source-9.10.tar.gz.sha256", "0123");
	write_file("src/linux-source-9.11.tar.gz.dpkg-new", "");
	assert_lacks(run_ok(OFFLINE), "No imported table");
	assert_string_equal(opens_on("m", "L"), "cpu=0x10");
	assert_contains(run_ok(OFFLINE), "linux   unchanged");
	pack_linux("10", "0x12");
	run_ok(OFFLINE);
	assert_string_equal(opens_on("m", "L"), "cpu=0x12");

	write_linux("newer", "11", "0x11");
	import_ok("newer");
	assert_contains(run(OFFLINE).err, "may be newer");
	assert_string_equal(opens_on("m", "L"), "cpu=0x11");
}

static void offline_takes_what_perf_lists_for_the_host(void **state)
{
	struct outcome outcome;

	(void)state;
	write_program(
		"perf",
		"test $2 = --details || exit 129\n"
		"printf 'cache:\\n  made.up\\n       [Text]\\n        cpu/event=0x5/\\n'");
	outcome = run(OFFLINE);
	if (strstr(outcome.err, "does not tell its own"))
		skip();
	assert_contains(outcome.out, "perf    added");
	assert_string_equal(
		ask_catalog("SELECT terms FROM definition WHERE name = 'made.up'"),
		"event=0x5");
	assert_contains(run_ok(OFFLINE), "perf    unchanged");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UPDATE_TEST(it_imports_and_records_where_from),
		UPDATE_TEST(a_run_with_nothing_new_writes_nothing),
		UPDATE_TEST(a_new_commit_is_picked_up),
		UPDATE_TEST(the_address_of_another_source_is_refused),
		UPDATE_TEST(a_source_that_fails_costs_only_itself),
		UPDATE_TEST(a_silent_server_is_given_up_on),
		UPDATE_TEST(no_network_is_named_and_a_password_is_not),
		UPDATE_TEST(an_interruption_ends_git_and_keeps_the_import),
		UPDATE_TEST(without_git_it_says_so),
		UPDATE_TEST(a_link_may_not_leave_the_repository),
		UPDATE_TEST(bad_arguments_are_refused),
		UPDATE_TEST(offline_takes_the_newest_source_and_never_an_older),
		UPDATE_TEST(offline_takes_what_perf_lists_for_the_host),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
