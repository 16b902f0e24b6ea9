/* What one request may cost, and that it holds up no other. */
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/service.h"

#define SPR "/v1/machines/spr-2s/"
#define GNR "/v1/machines/gnr-2s-snc/"
#define CURL_TIMED_OUT 28

static const char *too_costly(const char *target)
{
	return refusal_of(fetch_with("", target), 422, "too-costly");
}

/* A sanitizer keeps what is freed, so its builds have no such bound. */
static void assert_peak_is_within(long mib)
{
#ifdef PCAT_SEPARATE_ALLOCATIONS
	(void)mib;
#else
	const char *kib = run_ok("awk '$1 == \"VmHWM:\" { print $2 }' /proc/%d/status",
				 service_pid());

	assert_in_range(strtol(kib, NULL, 10), 1, mib * 1024);
#endif
}

/* Each of these names a few hundred thousand opens, in less than 16 KB. */
static void many_opens_are_refused_early(void **state)
{
	static const char *const routes[] = { "encode", "explain", "plan" };
	const char *list = repeated("cha/event=1/,", 1200);

	(void)state;
	start_service("");
	for (size_t i = 0; i < PCAT_COUNT(routes); i++)
		assert_contains(too_costly(text_of(GNR "%s?spec=%sr1", routes[i], list)),
				"16 MiB of working memory");
	assert_contains(too_costly(text_of(GNR "plan?spec=r1%s",
					   repeated("&spec=cha/event=1/", 500))),
			"16 MiB of working memory");
	/* On a slow machine, this one runs out of time first. */
	too_costly(text_of(GNR "decode?spec=%sr1", list));
	assert_peak_is_within(100);
	assert_string_equal(fetch_part(GNR "encode?spec=r1", ".[0].opens[0].config"),
			    "0x1");
}

static void a_large_set_of_cpus_counts_as_memory(void **state)
{
	(void)state;
	start_service("");
	assert_contains(too_costly(text_of(SPR "encode?spec=%sr1",
					   repeated("cha/event=1,cpu=0-65535/,", 30))),
			"working memory");
}

/* Its reply has the label once for each of 2,000 PMUs. */
static const char *labelled_request(int label_length)
{
	return text_of("/v1/machines/host/encode?spec=box/event=1,name=%s/",
		       repeated("x", label_length));
}

static const char *start_on_wide_machine(void)
{
	write_file("wide.yaml", "pmus:\n- name: uncore_box_{0..1999}\n  cpumask: 0\n"
				"  format: {event: 'config:0-7'}\n");
	return start_service("--sysroot wide.yaml");
}

static void a_reply_has_a_bounded_size(void **state)
{
	(void)state;
	start_on_wide_machine();
	assert_contains(too_costly(labelled_request(15000)), "more than 16 MiB");
}

/* Each client reads only the status of its 15 MiB, so eight of them fill 128 MiB. */
static void unread_replies_have_a_bounded_size(void **state)
{
	const char *port = strrchr(start_on_wide_machine(), ':') + 1;

	(void)state;
	write_file("clients",
		   "for _ in {1..9}; do\n"
		   "  exec {client}<>\"/dev/tcp/127.0.0.1/${1%/}\"\n"
		   "  printf 'GET %s HTTP/1.0\\r\\n\\r\\n' \"$2\" >&$client\n"
		   "  read -r _ status _ <&$client && printf '%s ' \"$status\"\n"
		   "done\n");
	assert_string_equal(run_ok("bash clients %s '%s'", port, labelled_request(7800)),
			    "200 200 200 200 200 200 200 200 503 ");
}

/* Each of the 250 words is found in three texts of each of 60,000 events. */
static void a_request_has_a_bounded_time(void **state)
{
	(void)state;
	run_ok("jq -n '[range(60000) | {EventName: \"EMU.\\(.)\", EventCode: \"1\","
	       " BriefDescription: \"emu\", PublicDescription: \"an emu\"}]' >table.json");
	run_ok("pmucat import --cpu GenuineIntel-6-8F table.json");
	start_service("");
	assert_contains(
		too_costly(text_of(SPR "events?limit=1&q=%s", repeated("emu+", 250))),
		"2 s of CPU time");
}

static void a_pattern_has_a_bounded_length(void **state)
{
	static const char *const starts[] = { "events?pattern", "events?pmu",
					      "pmus?pattern" };

	(void)state;
	start_service("");
	for (size_t i = 0; i < PCAT_COUNT(starts); i++) {
		fetch_ok(text_of(SPR "%s=%s", starts[i], repeated("*", 512)));
		refusal_of(fetch_with("", text_of(SPR "%s=%s", starts[i],
						  repeated("*", 513))),
			   414, "too-large");
	}
}

/*
 * A lock does not change the catalog, so a machine that is open has no need to read it.
 */
static void a_waiting_request_holds_up_no_other(void **state)
{
	const char *address;
	sqlite3 *writer;

	(void)state;
	run_ok("pmucat --db catalog.db -m z16 scan --name kept");
	address = start_service("--db catalog.db");
	fetch_ok("/v1/machines/kept/pmus");
	assert_int_equal(sqlite3_open("catalog.db", &writer), SQLITE_OK);
	assert_int_equal(sqlite3_exec(writer, "BEGIN EXCLUSIVE", NULL, NULL, NULL),
			 SQLITE_OK);
	assert_int_equal(
		run("curl -q --noproxy '*' -m 0.5 %sv1/machines", address).status,
		CURL_TIMED_OUT);
	run_ok("curl -q -fsS --noproxy '*' -m 60 '%sv1/machines/kept/pmus#[1-100]'",
	       address);
	sqlite3_close(writer);
}

/* It would have to write the index again if it opened the machine again. */
static void a_machine_stays_open_between_connections(void **state)
{
	(void)state;
	start_service("");
	fetch_ok(SPR "encode?spec=cycles");
	assert_contains(run_ok("find . -name '*.index' -print -delete"), ".index");
	fetch_ok(SPR "encode?spec=cycles");
	assert_string_equal(run_ok("find . -name '*.index'"), "");
}

static void more_machines_than_handles_keep_their_answers(void **state)
{
	const char *address;

	(void)state;
	for (int number = 10; number < 40; number++)
		write_file(text_of("node%d.yaml", number),
			   text_of("pmus:\n- {name: msr, type: %d}\n", number));
	run_ok("pmucat scan node*.yaml");
	address = start_service("");
	for (int round = 0; round < 2; round++)
		assert_string_equal(
			run_ok("curl -q -fsS --noproxy '*' --parallel -o 'reply#1' "
			       "'%sv1/machines/node[10-39]/pmus' && jq '.[0].type' reply*",
			       address),
			run_ok("seq 10 39"));
}

/* The service has to follow a libpfm4 that changes, without a write for each request. */
static void a_new_libpfm_is_taken_in_without_writing_the_catalog(void **state)
{
	const char *target =
		"/v1/machines/host/encode?spec=task-clock&spec=no-such-event";
	const char *before;

	(void)state;
	run_ok("mkdir lib && pmucat --db catalog.db scan");
	setenv("LD_LIBRARY_PATH", text_of("%s/lib", run_ok("printf %%s \"$PWD\"")), 1);
	start_service("--db catalog.db");
	unsetenv("LD_LIBRARY_PATH");
	fetch_ok(target);
	write_file("lib/libpfm.so.4", "no library");
	fetch_ok(target);
	before = run_ok("cksum catalog.db");
	for (int i = 0; i < 5; i++)
		assert_string_equal(fetch_part(target, ".[0].opens[0].config"), "0x1");
	assert_string_equal(run_ok("cksum catalog.db"), before);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SERVICE_TEST(many_opens_are_refused_early),
		SERVICE_TEST(a_large_set_of_cpus_counts_as_memory),
		SERVICE_TEST(a_reply_has_a_bounded_size),
		SERVICE_TEST(unread_replies_have_a_bounded_size),
		SERVICE_TEST(a_request_has_a_bounded_time),
		SERVICE_TEST(a_pattern_has_a_bounded_length),
		SERVICE_TEST(a_waiting_request_holds_up_no_other),
		SERVICE_TEST(a_machine_stays_open_between_connections),
		SERVICE_TEST(more_machines_than_handles_keep_their_answers),
		SERVICE_TEST(a_new_libpfm_is_taken_in_without_writing_the_catalog),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
