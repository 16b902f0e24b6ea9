/* The service as a server: listening, stopping, and the requests that it refuses. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/service.h"

#define SPR "/v1/machines/spr-2s/"

static const char *bad_request(const char *target)
{
	return refusal_of(fetch_with("", target), 400, "bad-request");
}

static const char *failure_to_start(const char *arguments)
{
	struct outcome outcome = run("timeout 300 pmucat serve %s", arguments);

	assert_int_equal(outcome.status, 2);
	assert_string_equal(outcome.out, "");
	return outcome.err;
}

static void it_prints_its_port_and_stops_on_a_signal(void **state)
{
	const char *address = start_service("");

	(void)state;
	assert_contains(address, "http://127.0.0.1:");
	assert_lacks(address, ":0/");
	assert_string_equal(fetch_part("/healthz", ".status"), "ok");
	assert_int_equal(stop_service(SIGTERM), 0);
	start_service("");
	assert_int_equal(stop_service(SIGINT), 0);
}

static void a_unix_socket_is_removed_or_taken_over(void **state)
{
	(void)state;
	assert_string_equal(start_service("--listen unix:socket"), "unix:socket");
	assert_contains(failure_to_start("--listen unix:socket"), "already in use");
	assert_string_equal(fetch_part(SPR, ".name"), "spr-2s");
	assert_int_equal(stop_service(SIGKILL), 128 + SIGKILL);
	assert_int_equal(access("socket", F_OK), 0);
	start_service("--listen unix:socket");
	fetch_ok("/healthz");
	assert_int_equal(stop_service(SIGTERM), 0);
	assert_int_equal(access("socket", F_OK), -1);
}

static void a_file_in_the_sockets_place_is_kept(void **state)
{
	(void)state;
	write_file("notes", "mine");
	assert_contains(failure_to_start("--listen unix:notes"), "unix:notes");
	assert_string_equal(read_file("notes"), "mine");
}

static void bad_options_stop_it_at_once(void **state)
{
	static const char *const addresses[] = { "7450",  "127.0.0.1",
						 ":7450", "127.0.0.1:65536",
						 "[::1",  "::1:80" };
	const char *taken = start_service("") + strlen("http://");

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(addresses); i++)
		assert_contains(failure_to_start(text_of("--listen '%s'", addresses[i])),
				"give HOST:PORT");
	assert_contains(
		failure_to_start(text_of("--listen %.*s", (int)strlen(taken) - 1, taken)),
		"already in use");
	assert_contains(failure_to_start(text_of("--listen unix:%s", repeated("x", 108))),
			"1 to 107 bytes");
	assert_contains(failure_to_start("--listen unix:s -m spr-2s"),
			"each request names one");
	assert_contains(failure_to_start("--listen unix:s --aliases gone.yaml"),
			"gone.yaml");
	run_ok("mkfifo pipe");
	assert_contains(failure_to_start("--listen unix:s --aliases pipe"), "is a pipe");
	assert_contains(failure_to_start("--listen unix:s --sysroot -"), "is a pipe");
	write_file("notes", "These words are no catalog, but there are enough of them.");
	assert_contains(failure_to_start("--listen unix:s --db notes"), "notes");
}

static void the_service_is_found_beside_the_real_command(void **state)
{
	(void)state;
	run_ok("mkdir bin && cp '%s' bin/ && ln -s bin/pmucat link",
	       build_path("pmucat"));
	assert_contains(run("./link serve --listen unix:").err,
			"/bin/pmucat-serve: No such");
	run_ok("cp '%s' bin/", build_path("pmucat-serve"));
	assert_contains(run("./link serve --listen unix:").err, "cannot listen on unix:");
}

static void a_foreign_host_header_is_refused(void **state)
{
	static const char *const own[] = { "localhost", "LOCALHOST:8000", "127.0.0.1",
					   "[::1]:7450" };
	static const char *const foreign[] = { "example.test", "localhost.example.test",
					       "127.0.0.1.example.test:7450",
					       "localhost:80@example.test", "192.0.2.1" };

	(void)state;
	start_service("");
	for (size_t i = 0; i < PCAT_COUNT(own); i++)
		assert_int_equal(fetch_with(text_of("-H 'Host: %s'", own[i]), SPR).status,
				 200);
	for (size_t i = 0; i < PCAT_COUNT(foreign); i++)
		assert_contains(
			refusal_of(fetch_with(text_of("-H 'Host: %s'", foreign[i]), SPR),
				   403, "foreign-host"),
			foreign[i]);
}

static void it_is_read_only(void **state)
{
	struct response response;

	(void)state;
	start_service("");
	response = fetch_with("-d spec=cycles", SPR "encode");
	assert_contains(refusal_of(response, 405, "bad-method"), "POST");
	assert_contains(response.headers, "Allow: GET, HEAD");
	refusal_of(fetch_with("-X DELETE", SPR), 405, "bad-method");
	refusal_of(fetch_with("-X GET -d spec=cycles", SPR "encode"), 413, "too-large");
	assert_contains(fetch_with("--head", SPR "events?limit=1").headers,
			"X-Total-Count: ");
}

static void bad_parameters_are_named(void **state)
{
	(void)state;
	start_service("");
	assert_contains(bad_request(SPR "encode"), "spec=");
	assert_contains(bad_request(SPR "encode?spec=cycles&cpu=1"), "'cpu'");
	assert_contains(bad_request(SPR "encode?spec=cycles&cpus=1&cpus=2"),
			"cpus is given twice");
	assert_contains(bad_request(SPR "encode?spec=cycles&cpus=one"), "'one'");
	assert_contains(bad_request(SPR "encode?spec=cycles&scope=rack:1"), "rack:1");
	assert_contains(bad_request(SPR "encode?spec=cycles&format=go"), "'go'");
	assert_contains(bad_request(SPR "encode?spec=cycles%00:u"), "%00");
	assert_contains(bad_request(SPR "encode?spec=cycles%4"), "two hex digits");
	assert_contains(bad_request(SPR "plan?spec=cycles&metric=cpu.ipc"), "not both");
	assert_contains(bad_request(SPR "encode?spec=cycles&set=a=1"), "needs metric");
	assert_contains(bad_request(SPR "explain?metric=cpu.ipc&set=fast"), "fast");
	assert_contains(bad_request(SPR "decode?metric=cpu.ipc"), "'metric'");
	assert_contains(bad_request(SPR "metrics?limit=x"), "'x'");
	assert_contains(bad_request(SPR "events?limit=-1"), "'-1'");
	assert_contains(bad_request(SPR "events?limit=1x"), "'1x'");
	assert_contains(bad_request(SPR "events?offset=18446744073709551616"),
			"too large");
	assert_contains(bad_request(SPR "events?all=maybe"), "'maybe'");
	assert_contains(bad_request(SPR "events?pmu=absent"), "'absent'");
	assert_contains(bad_request(SPR "events?%ff=1"), "unknown parameter");
	refusal_of(fetch_with("", SPR "stat"), 404, "unknown-route");
	assert_contains(refusal_of(fetch_with("", "/v1/machines/spr-2x/pmus"), 404,
				   "unknown-machine"),
			"spr-2s");
}

static void a_request_has_a_bounded_size(void **state)
{
	const char *start = SPR "encode?spec=";
	const char *longest =
		text_of("%s%s", start, repeated("x", 16384 - (int)strlen(start)));
	const char *most = text_of("%scs%s", start, repeated("&spec=cs", 511));

	(void)state;
	start_service("");
	assert_string_equal(fetch_part(longest, ".[0].error.code"), "unknown-event");
	refusal_of(fetch_with("", text_of("%sx", longest)), 414, "too-large");
	assert_string_equal(fetch_part(most, "length"), "512");
	refusal_of(fetch_with("", text_of("%s&spec=cs", most)), 414, "too-large");
	write_file("long", text_of("X-Long: %s", repeated("0123456789", 10000)));
	assert_int_equal(fetch_with("-H @long", "/healthz").status, 431);
	fetch_ok("/healthz");
}

static void a_request_names_no_file(void **state)
{
	static const char *const names[] = { "tree", "mine.yaml", ".", ".." };
	static const char *const paths[] = { "/v1/machines/.%2Fmine.yaml/pmus",
					     "/v1/machines/./mine.yaml/pmus",
					     "/mine.yaml", "/../mine.yaml" };

	(void)state;
	run_ok("pmucat -m qemu-arm64 mock tree && pmucat -m qemu-arm64 snapshot -o mine.yaml");
	start_service("");
	for (size_t i = 0; i < PCAT_COUNT(names); i++)
		refusal_of(fetch_with("", text_of("/v1/machines/%s/pmus", names[i])), 404,
			   "unknown-machine");
	for (size_t i = 0; i < PCAT_COUNT(paths); i++)
		refusal_of(fetch_with("", paths[i]), 404, "unknown-route");
	assert_contains(bad_request(SPR "encode?file=mine.yaml"), "unknown parameter");
}

static void the_page_is_built_in(void **state)
{
	struct response response;

	(void)state;
	start_service("");
	response = fetch_with("", "/");
	assert_string_equal(response.body,
			    read_file(source_path("cli/serve/page/index.html")));
	assert_contains(response.headers, "Content-Type: text/html");
	assert_contains(response.headers, "Content-Security-Policy: default-src 'none'");
	assert_contains(fetch_with("", "/page.js").headers,
			"Content-Type: text/javascript");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SERVICE_TEST(it_prints_its_port_and_stops_on_a_signal),
		SERVICE_TEST(a_unix_socket_is_removed_or_taken_over),
		SERVICE_TEST(a_file_in_the_sockets_place_is_kept),
		SERVICE_TEST(bad_options_stop_it_at_once),
		SERVICE_TEST(the_service_is_found_beside_the_real_command),
		SERVICE_TEST(a_foreign_host_header_is_refused),
		SERVICE_TEST(it_is_read_only),
		SERVICE_TEST(bad_parameters_are_named),
		SERVICE_TEST(a_request_has_a_bounded_size),
		SERVICE_TEST(a_request_names_no_file),
		SERVICE_TEST(the_page_is_built_in),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
