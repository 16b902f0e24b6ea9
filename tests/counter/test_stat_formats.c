/* stat's CSV and Prometheus output, as sqlite3, promtool and node_exporter read it. */
#include <arpa/inet.h>
#include <unistd.h>

#include "tests/support/support.h"

#define STAT "pmucat -m spr-2s --aliases names.yaml stat --simulate s.yaml "
#define AWKWARD_EVENTS \
	"-e \"cpu/event=0x3c,name='=1+2\\\"a\\\\b,c'/\" -e cycles,cycles,branches "

static void write_inputs(void)
{
	write_file("s.yaml", "rates: {cycles: 100, imc/cas_count_read/: 16384}\n");
	write_file("names.yaml",
		   "events: [{name: mine, terms: event=0x3c, unit: '@SUM(A1)'}]\n");
}

static const char *select_from_csv(const char *columns)
{
	return run_ok("sqlite3 :memory: '.import --csv out t' 'select %s from t'",
		      columns);
}

static void csv_has_one_heading_and_a_line_for_each_record(void **state)
{
	(void)state;
	write_inputs();
	run_ok(STAT
	       "--duration 2 -I 1000 -C 0,56 --per-socket --format csv -o out -e cycles");
	assert_string_equal(select_from_csv("time, event, socket, raw, simulated"),
			    "1.0|cycles|0|100|true\n1.0|cycles|1|100|true\n"
			    "2.0|cycles|0|100|true\n2.0|cycles|1|100|true\n");
}

static void names_stay_text_in_a_spreadsheet(void **state)
{
	(void)state;
	write_inputs();
	run_ok(STAT "--duration 1 --format csv -o out " AWKWARD_EVENTS "-e mine");
	assert_string_equal(select_from_csv("event, status, value, unit"),
			    "'=1+2\"a\\b,c|counted|100|\n"
			    "cycles|counted|100|\ncycles|counted|100|\n"
			    "branches|not-counted||\nmine|counted|100|'@SUM(A1)\n");
}

static void events_are_cumulative_and_the_uncounted_absent(void **state)
{
	(void)state;
	write_inputs();
	run_ok(STAT "--duration 3 -I 1000 -a --per-socket --format prometheus -o out "
		    "-e imc/cas_count_read/,branches");
	assert_string_equal(
		run_ok("grep -v '^# [Hp]' out"),
		"# TYPE pmucat_event_total counter\n"
		"pmucat_event_total{event=\"imc/cas_count_read/\",unit=\"MiB\",socket=\"0\",simulated=\"true\"} 24\n"
		"pmucat_event_total{event=\"imc/cas_count_read/\",unit=\"MiB\",socket=\"1\",simulated=\"true\"} 24\n");
	assert_contains(read_file("out"),
			"# pmucat: branches: the simulation has no rate");
}

static void the_file_is_replaced_and_never_rewritten(void **state)
{
	(void)state;
	write_inputs();
	write_file("d/out.prom", "old");
	run_ok("chmod 640 d/out.prom && ln d/out.prom kept && ln -s d/out.prom link");
	run_ok(STAT "--duration 2 -I 1000 --format prometheus -o link -e cycles");
	assert_string_equal(read_file("kept"), "old");
	assert_contains(read_file("d/out.prom"), "} 200\n");
	assert_string_equal(run_ok("ls -A d; stat -c %%a d/out.prom"), "out.prom\n640\n");
	assert_int_equal(
		run(STAT "--duration 1 --format prometheus -o absent/out").status, 2);
}

static void promtool_finds_no_fault(void **state)
{
	(void)state;
	need_command("command -v promtool");
	write_inputs();
	run_ok(STAT
	       "--duration 1 -C 0 --per-cpu --format prometheus -o out " AWKWARD_EVENTS
	       "&& promtool check metrics <out");
}

static int free_port(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t length = sizeof(address);
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	assert_true(fd >= 0);
	assert_int_equal(bind(fd, (struct sockaddr *)&address, length), 0);
	assert_int_equal(getsockname(fd, (struct sockaddr *)&address, &length), 0);
	close(fd);
	return ntohs(address.sin_port);
}

static void node_exporter_serves_the_file(void **state)
{
	const char *page;

	(void)state;
	need_command("command -v prometheus-node-exporter");
	write_inputs();
	run_ok("mkdir d && " STAT
	       "--duration 2 -I 1000 --format prometheus -o d/pmucat.prom " AWKWARD_EVENTS);
	page = run_ok(
		"address=127.0.0.1:%d; timeout 60 prometheus-node-exporter"
		" --web.listen-address=$address --collector.disable-defaults"
		" --collector.textfile --collector.textfile.directory=d >log 2>&1 &"
		" curl -fsS --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused"
		" http://$address/metrics; status=$?; kill $!; exit $status",
		free_port());
	assert_contains(page, "node_textfile_scrape_error 0\n");
	assert_contains(
		page,
		"{event=\"=1+2\\\"a\\\\b,c\",position=\"\",simulated=\"true\"} 200\n");
	assert_contains(page,
			"{event=\"cycles\",position=\"2\",simulated=\"true\"} 200\n");
	assert_lacks(page, "branches");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(csv_has_one_heading_and_a_line_for_each_record),
		SCRATCH_TEST(names_stay_text_in_a_spreadsheet),
		SCRATCH_TEST(events_are_cumulative_and_the_uncounted_absent),
		SCRATCH_TEST(the_file_is_replaced_and_never_rewritten),
		SCRATCH_TEST(promtool_finds_no_fault),
		SCRATCH_TEST(node_exporter_serves_the_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
