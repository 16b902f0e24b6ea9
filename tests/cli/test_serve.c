/* The service's answers: the command's own, and never stale. */
#include <pthread.h>
#include <signal.h>
#include <sqlite3.h>

#include "tests/support/service.h"
#include "tests/support/tables.h"

#define SPR "/v1/machines/spr-2s/"
#define HOST "/v1/machines/host/"
#define CURL_TIMED_OUT 28

static void import_event(const char *name, const char *code)
{
	write_quoted("table.json", text_of("[{'EventName': '%s', 'EventCode': '%s',"
					   " 'BriefDescription': 'Quokkas seen'}]",
					   name, code));
	run_ok("pmucat import --cpu GenuineIntel-6-8F table.json");
}

static const char *config_at(const char *target)
{
	return fetch_part(target, ".[0] | .opens[0].config // .error.code");
}

static void each_route_answers_as_the_command(void **state)
{
	static const char *const pairs[][2] = {
		{ "/v1/machines", "machines" },
		{ HOST "pmus", "pmus" },
		{ HOST "encode?spec=task-clock", "encode task-clock" },
		{ "/v1/machines/my%20box/pmus", "-m 'my box' pmus" },
		{ SPR "pmus?pattern=imc", "-m spr-2s pmus imc" },
		{ SPR "events", "-m spr-2s list" },
		{ SPR "events?q=&pmu=&limit=&offset=", "-m spr-2s list" },
		{ SPR "events?pattern=cas*&pmu=imc", "-m spr-2s list 'cas*' --pmu imc" },
		{ SPR "events?source=sysfs&all=true",
		  "-m spr-2s list --source sysfs --all" },
		{ SPR "events?q=quokka", "-m spr-2s search quokka" },
		{ SPR "events?q=cache+miss&pmu=cpu&limit=3",
		  "-m spr-2s search cache miss --pmu cpu -n 3" },
		{ SPR "encode?spec=QUOKKA&spec=cylces&spec=&spec=%7Bcycles,branches%7D:u",
		  "-m spr-2s encode QUOKKA cylces '' '{cycles,branches}:u'" },
		{ SPR "encode?spec=imc/cas_count_read/&cpus=57,58",
		  "-m spr-2s encode imc/cas_count_read/ -C 57,58" },
		{ SPR "encode?spec=cpu/event=0xd1,umask=0x20/k&scope=socket:1&format=c",
		  "-m spr-2s encode cpu/event=0xd1,umask=0x20/k --scope socket:1 --format c" },
		{ SPR "encode?spec=cycles&format=perf",
		  "-m spr-2s encode cycles --format perf" },
		{ SPR "explain?spec=QUOKKA&spec=cylces&cpus=3",
		  "-m spr-2s explain QUOKKA cylces -C 3" },
		{ SPR "decode?spec=r11&spec=cpu/config=x/",
		  "-m spr-2s decode r11 cpu/config=x/" },
		{ SPR
		  "plan?spec=QUOKKA&spec=topdown-retiring&spec=imc/cas_count_read/&scope=socket:0",
		  "-m spr-2s plan QUOKKA topdown-retiring imc/cas_count_read/ --scope socket:0" },
		{ SPR "plan?spec=cycles&spec=cylces", "-m spr-2s plan cycles cylces" },
		{ SPR "metrics", "-m spr-2s metrics" },
		{ SPR "metrics?pattern=memory*&all=true",
		  "-m spr-2s metrics 'memory*' --all" },
		{ SPR
		  "explain?metric=cpu.ipc&metric=cpu.utilization&set=system_tsc_freq=2e9",
		  "-m spr-2s explain -M cpu.ipc -M cpu.utilization --set system_tsc_freq=2e9" },
		{ SPR
		  "encode?metric=cpu.ipc,memory.read_bandwidth&scope=socket:1&format=perf",
		  "-m spr-2s encode -M cpu.ipc,memory.read_bandwidth --scope socket:1 --format perf" },
		{ SPR "encode?metric=cpu.icp", "-m spr-2s encode -M cpu.icp" },
		{ SPR "plan?metric=topdown.*&cpus=3",
		  "-m spr-2s plan -M 'topdown.*' -C 3" },
	};

	(void)state;
	import_event("QUOKKA", "0x11");
	run_ok("pmucat -m vera-2s scan --name 'my box'");
	start_service("");
	for (size_t i = 0; i < PCAT_COUNT(pairs); i++) {
		const char *expected = run("pmucat -j %s", pairs[i][1]).out;

		assert_contains(expected, "[{");
		assert_string_equal(fetch_ok(pairs[i][0]), expected);
	}
}

static void a_refused_spec_is_a_record(void **state)
{
	static const char *const routes[] = { "encode", "explain", "decode", "plan" };

	(void)state;
	start_service("");
	for (size_t i = 0; i < PCAT_COUNT(routes); i++)
		assert_string_equal(
			fetch_part(text_of(SPR "%s?spec=r11&spec=cpu/event=0x100/",
					   routes[i]),
				   ".[-1] | [.spec, .error.code]"),
			"[\"cpu/event=0x100/\",\"value-range\"]");
	assert_string_equal(fetch_part(SPR "events?pattern=nothing-like-it", "."), "[]");
}

static void a_gpu_counter_has_no_config(void **state)
{
	(void)state;
	write_file("board.yaml", "extends: rk3588\npmus:\n  - name: mali0\n"
				 "    gpuinfo: Mali-G610 4 cores r0p0 0xA867\n");
	start_service("--sysroot board.yaml");
	assert_string_equal(fetch_part(HOST "explain?spec=mali/GPU_ACTIVE/",
				       ".[0].encodings[0] | [.pmu, .config]"),
			    "[\"mali0\",null]");
}

static void events_come_in_pages(void **state)
{
	const char *names = "map(.name) | join(\" \")";

	(void)state;
	write_tree("m", "PMU/box/type: 20\nPMU/box/format/event: config:0-7\n"
			"PMU/box/events/a: event=1\nPMU/box/events/b: event=2\n"
			"PMU/box/events/c: event=3\n");
	start_service("--sysroot m");
	assert_string_equal(fetch_part(HOST "events?pmu=box&limit=2", names), "a b");
	assert_string_equal(fetch_part(HOST "events?pmu=box&limit=0", names), "a b c");
	assert_string_equal(fetch_part(HOST "events?pmu=box&limit=2&offset=2", names),
			    "c");
	assert_string_equal(fetch_part(HOST "events?pmu=box&offset=9", names), "");
	assert_contains(fetch_with("", HOST "events?pmu=box&limit=1&offset=1").headers,
			"X-Total-Count: 3\r\n");
}

static void metrics_are_found_by_their_words(void **state)
{
	(void)state;
	write_quoted("table.json",
		     "[{'MetricName': 'hops', 'MetricExpr': 'branches / cycles',"
		     "  'BriefDescription': 'How far a quokka gets'},"
		     " {'MetricName': 'quokka_rate', 'MetricExpr': 'cycles / 2'}]");
	start_service("");
	assert_string_equal(fetch_part(SPR "metrics?q=quokka", "."), "[]");
	run_ok("pmucat import --cpu GenuineIntel-6-8F table.json");
	assert_string_equal(fetch_part(SPR "metrics?q=quokka", "map(.name)"),
			    "[\"quokka_rate\",\"hops\"]");
	assert_string_equal(fetch_part(SPR "metrics?q=quokka&offset=1", ".[0].formula"),
			    "branches / cycles");
	assert_contains(fetch_with("", SPR "metrics?q=quokka&limit=1").headers,
			"X-Total-Count: 2\r\n");
}

static void a_machine_tells_what_its_lists_lack(void **state)
{
	(void)state;
	start_service("");
	assert_contains(fetch_part(SPR, ".hints"), "pmucat update");
	assert_contains(fetch_part(SPR, ".table_hint"), "pmucat update");
	import_event("QUOKKA", "0x11");
	assert_lacks(fetch_part(SPR, ".hints"), "pmucat update");
}

static void a_machine_has_its_sockets(void **state)
{
	(void)state;
	start_service("");
	assert_string_equal(fetch_part("/v1/machines/spr-2s", ".topology | map(.cpus)"),
			    "[\"0-55,112-167\",\"56-111,168-223\"]");
}

static void an_import_shows_at_once(void **state)
{
	(void)state;
	start_service("");
	assert_string_equal(config_at(SPR "encode?spec=QUOKKA"), "unknown-event");
	import_event("QUOKKA", "0x11");
	assert_string_equal(config_at(SPR "encode?spec=QUOKKA"), "0x11");
	import_event("QUOKKA", "0x12");
	assert_string_equal(config_at(SPR "encode?spec=QUOKKA"), "0x12");
}

static void machines_come_and_go_at_once(void **state)
{
	(void)state;
	start_service("");
	run_ok("pmucat -m vera-2s scan --name new");
	assert_string_equal(fetch_part("/v1/machines/new", ".arch"), "aarch64");
	run_ok("pmucat -m spr-2s scan --name new");
	assert_string_equal(fetch_part("/v1/machines/new", ".arch"), "x86_64");
	run_ok("pmucat forget new");
	refusal_of(fetch_with("", "/v1/machines/new"), 404, "unknown-machine");
}

static void a_changed_host_shows_at_once(void **state)
{
	const char *target = HOST "encode?spec=box/event=1/";
	const char *place = ".[0].opens[0] | [.type, .cpus]";

	(void)state;
	write_x86_machine("m", "GenuineIntel", 6, 0xee, 1);
	start_service("--sysroot m");
	assert_string_equal(config_at(target), "unknown-pmu");
	add_uncore_pmu("m", "box", 20);
	assert_string_equal(fetch_part(target, place), "[20,\"0\"]");
	write_tree("m", "PMU/box/type: 21\nPMU/box/cpumask: 1\n");
	assert_string_equal(fetch_part(target, place), "[21,\"1\"]");
	assert_string_equal(fetch_part(SPR, ".name"), "spr-2s");
}

static void an_alias_file_shows_as_it_is_now(void **state)
{
	const char *target = SPR "encode?spec=mine";

	(void)state;
	write_file("mine.yaml", "aliases:\n  mine: r11\n");
	start_service("--aliases mine.yaml");
	assert_string_equal(config_at(target), "0x11");
	write_file("mine.yaml", "aliases:\n  mine: r12\n");
	assert_string_equal(config_at(target), "0x12");
	run_ok("rm mine.yaml");
	assert_contains(refusal_of(fetch_with("", target), 500, "internal"), "mine.yaml");
}

static void a_locked_catalog_holds_up_only_what_needs_it(void **state)
{
	const char *address = start_service("--db catalog.db");
	sqlite3 *writer;

	(void)state;
	assert_int_equal(sqlite3_open("catalog.db", &writer), SQLITE_OK);
	assert_int_equal(sqlite3_exec(writer, "BEGIN EXCLUSIVE", NULL, NULL, NULL),
			 SQLITE_OK);
	assert_int_equal(run("curl -q --noproxy '*' -m 1 %sv1/machines", address).status,
			 CURL_TIMED_OUT);
	fetch_ok("/healthz");
	fetch_ok("/");
	assert_int_equal(stop_service(SIGTERM), 0);
	sqlite3_close(writer);
}

/* A route lists its parameters when it refuses one. */
static void *commit_new_formula_soon(void *db)
{
	sqlite3_sleep(300);
	sqlite3_exec(db,
		     "UPDATE metric SET formula = '2 * cycles';"
		     "UPDATE revision SET tables = 'newer'; COMMIT",
		     NULL, NULL, NULL);
	return NULL;
}

/* The lock holds the request between its handle's refresh and its read of the metrics. */
static void an_import_that_commits_during_a_request_does_not_fail_it(void **state)
{
	pthread_t writer;
	sqlite3 *db;

	(void)state;
	write_quoted("table.json", "[{'MetricName': 'quokka', 'MetricExpr': 'cycles'}]");
	run_ok("pmucat --db catalog.db import --cpu GenuineIntel-6-8F table.json");
	start_service("--db catalog.db");
	fetch_ok(SPR "encode?spec=cycles");
	assert_int_equal(sqlite3_open("catalog.db", &db), 0);
	assert_int_equal(sqlite3_exec(db, "BEGIN EXCLUSIVE", NULL, NULL, NULL), 0);
	assert_int_equal(pthread_create(&writer, NULL, commit_new_formula_soon, db), 0);
	assert_string_equal(fetch_part(SPR "metrics?pattern=quokka", ".[0].formula"),
			    "2 * cycles");
	pthread_join(writer, NULL);
	sqlite3_close(db);
}

static void the_description_has_each_routes_parameters(void **state)
{
	static const char *const routes[] = { "pmus",	"events", "encode", "explain",
					      "decode", "plan",	  "metrics" };

	(void)state;
	start_service("");
	for (size_t i = 0; i < PCAT_COUNT(routes); i++) {
		const char *described = fetch_part(
			"/openapi.json",
			text_of(".paths[\"/v1/machines/{machine}/%s\"].get.parameters[1:]"
				" | map(.name // (.[\"$ref\"] | sub(\".*/\"; \"\"))) | join(\", \")",
				routes[i]));

		assert_string_equal(
			refusal_of(fetch_with("", text_of(SPR "%s?x=", routes[i])), 400,
				   "bad-request"),
			text_of("unknown parameter 'x'; this route takes %s", described));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SERVICE_TEST(each_route_answers_as_the_command),
		SERVICE_TEST(a_refused_spec_is_a_record),
		SERVICE_TEST(a_gpu_counter_has_no_config),
		SERVICE_TEST(events_come_in_pages),
		SERVICE_TEST(metrics_are_found_by_their_words),
		SERVICE_TEST(a_machine_tells_what_its_lists_lack),
		SERVICE_TEST(a_machine_has_its_sockets),
		SERVICE_TEST(an_import_shows_at_once),
		SERVICE_TEST(machines_come_and_go_at_once),
		SERVICE_TEST(a_changed_host_shows_at_once),
		SERVICE_TEST(an_alias_file_shows_as_it_is_now),
		SERVICE_TEST(a_locked_catalog_holds_up_only_what_needs_it),
		SERVICE_TEST(an_import_that_commits_during_a_request_does_not_fail_it),
		SERVICE_TEST(the_description_has_each_routes_parameters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
