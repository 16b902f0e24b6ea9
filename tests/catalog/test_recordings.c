/* Metrics from files of counts. */
#include "tests/support/metrics.h"

#define IPC "300,,instructions,1000,100.00,,\n200,,cycles,1000,100.00,,\n"

static void check_files(struct pmucat *cat, const char *names,
			const char *const (*cases)[2], size_t count)
{
	for (size_t i = 0; i < count; i++)
		assert_contains(values_of_file(cat, names, cases[i][0]), cases[i][1]);
}

static void every_spelling_of_a_file_gives_one_value(void **state)
{
	static const char *const files[] = {
		"# started on Monday\n\n1500.50,msec,cpu-clock,1,100.00,,\n500000000,ns,duration_time,1,100.00,,\n",
		"\xef\xbb\xbf"
		"1500.50;msec;cpu-clock;1;100.00;;\r\n500000000;ns;duration_time;1;100.00;;\r\n",
		"1500,50;msec;cpu-clock;1;100,00;;\n500000000;;duration_time;1;100,00;;",
		"1500,50,msec,cpu-clock,1,100,00,3,00,CPUs\n500000000,ns,duration_time,1,100,00,,\n",
		"1500.50\tmsec\tcpu-clock\t0.12%\t1\t100.00\n500000000\tns\tduration_time\n",
		"\"1500,50\",\"msec\",\"task-clock\"\n,,,,,0.5,more\n500000000,,duration_time\n",
		"1500500000,,task-clock:u,1,100.00\n500000000,,duration_time:u,1,100.00\n",
		"<not counted>,msec,cpu-clock,0,0.00\n1500.50,msec,cpu-clock\n9.00,msec,cpu-clock\n5e8,,duration_time\n",
		"{\"counter-value\" : \"1500,500000\", \"unit\" : \"msec\", \"event\" : \"cpu-clock\"}\n"
		"# a note\n{\"counter-value\" : \"500000000.000000\", \"event\" : \"duration_time\"}\n",
		"[\n{\"event\": \"cpu-clock\", \"value\": 1500.5, \"unit\": \"msec\",\n\"estimate\": 1500500000, \"elapsed\": 500000000},\n"
		"{\"metric\": \"cpu.utilization\", \"value\": 1}\n]\n",
	};
	struct pmucat *cat = open_with_metrics("spr-2s", NULL);

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(files); i++)
		assert_string_equal(values_of_file(cat, "cpu.utilization", files[i]),
				    "cpu.utilization=3.001");
}

static void a_bad_file_is_refused_with_its_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "", "counts holds no counts" },
		{ "# started on Monday\n", "counts holds no counts" },
		{ " Performance counter stats for 'ls':\n", "perf's output for people" },
		{ IPC "total 12\n", "counts:3: this is no line of `perf stat -x`" },
		{ "n/a,,cycles,1,100.00\n", "counts:1: 'n/a' is no count" },
		{ "1,234;;cycles\n",
		  "counts:1: '1,234' is no count; write it without thousands" },
		{ "300.000;;cycles;1000;100,00\n",
		  "counts:1: the '.' in '300.000' may part thousands" },
		{ "1,234,567,,cycles,1,100.00\n", "counts:1: " },
		{ "5::cycles:u:1:100.00\n", "the separator ':' also occurs" },
		{ "5,,cpu/event=1,umask=2,1,100.00\n", "lacks its last '/'" },
		{ IPC "# started on Tuesday\n" IPC, "counts:3: a second run" },
		{ "2.0,1,,cycles\n1.0,1,,cycles\n", "counts:2: the time goes back" },
		{ "S7,4,5,,cycles\n", "has counts of S7, which spr-2s lacks" },
		{ "\n{\"counter-value\" : \"1\", \"event\" : \"cs\", \"pcnt-running\" : 100,00}\n",
		  "counts:2: bad JSON: a number has a decimal comma" },
		{ "[{\"event\": \"cs\", \"estimate\": 1},\n",
		  "ends before its last ']'" },
		{ "{\"event\": \"cs\", \"estimate\": -1}", "\"estimate\" is no number" },
		{ "[{\"name\": \"cs\"}]", "this is no record of" },
	};

	(void)state;
	check_files(open_with_metrics("spr-2s", NULL), "cpu.ipc", cases,
		    PCAT_COUNT(cases));
}

static void events_match_by_name_and_else_by_encoding(void **state)
{
	static const char *const cases[][2] = {
		{ "1,,r01d1\n2,,cpu/event=0xd1,umask=1/\n", "raw=2" },
		{ "3,,r01d1\n", "raw=3" },
		{ "3;;cpu/event=0xd1;umask=1/;1;100.00\n", "raw=3" },
		{ "<not counted>,,cpu/event=0xd1,umask=1/\n4,,cpu/umask=0x1,event=209/,1,100.00\n",
		  "raw=4" },
		{ "5,,r01d1:k\n5,,r02d1\n5,,unheard-of\n",
		  "raw=missing-count: no count of" },
		{ "5,,r01d1:u\n5,,cycles\n", "raw=missing-count" },
		{ "<not supported>,,r01d1,0,100.00\n",
		  "raw=missing-count: r01d1 was not supported" },
	};

	(void)state;
	check_files(open_with_metrics("spr-2s", "  raw: cpu@event\\=0xd1\\,umask\\=1@\n"),
		    "raw", cases, PCAT_COUNT(cases));
}

static void a_generic_event_matches_the_code_that_the_driver_gives_it(void **state)
{
	static const char *const cases[][2] = {
		{ "3,,cpu/event=0xc0/\n2,,cpu-cycles\n", "cpu.ipc=1.5" },
		{ "3,,instructions\n1,,r3c\n2,,cycles\n", "cpu.ipc=1.5" },
		{ "3,,instructions\n2,,ref-cycles\n", "cpu.ipc=missing-count" },
	};

	(void)state;
	check_files(open_with_metrics("spr-2s", NULL), "cpu.ipc", cases,
		    PCAT_COUNT(cases));
	assert_string_equal(values_of_file(open_with_metrics("grace-2s", NULL), "cpu.ipc",
					   "3,,inst_retired\n2,,cpu_cycles\n"),
			    "cpu.ipc=1.5");
}

static const char *lines_for_boxes(const char *format, int count)
{
	const char *lines = "1000000000,,duration_time\n";

	for (int box = 0; box < count; box++)
		lines = text_of("%s%s", lines, text_of(format, box));
	return lines;
}

static void a_scale_is_divided_out_and_boxes_are_added_up(void **state)
{
	const char *const cases[][2] = {
		{ lines_for_boxes("3.00,MiB,imc/cas_count_read/\n", 1), "=3145728" },
		{ lines_for_boxes("3,,imc/event=0x5,umask=0xcf/\n", 1), "=192" },
		{ lines_for_boxes("3.00,GiB,imc/cas_count_read/\n", 1), "is in GiB" },
		{ lines_for_boxes("1.00,MiB,uncore_imc_%d/cas_count_read/\n", 8),
		  "=8388608" },
		{ lines_for_boxes("1.00,MiB,cas_count_read [uncore_imc_%d]\n", 8),
		  "=8388608" },
		{ lines_for_boxes("1.00,MiB,uncore_imc_%d/cas_count_read/\n", 7),
		  "=missing-count" },
		{ "3.00,MiB,imc/cas_count_read/\n", "missing-count: no duration_time" },
	};

	(void)state;
	check_files(open_with_metrics("spr-2s", NULL), "memory.read_bandwidth", cases,
		    PCAT_COUNT(cases));
}

static void each_interval_and_place_has_a_value(void **state)
{
	static const char *const cases[][2] = {
		{ "0.5,S0,1,10,,cs\n0.5,S1,1,20,,cs\n2.5,S0,1,30,,cs\n2.5,S1,1,40,,cs\n",
		  "0.5 S0 rate=20; 0.5 S1 rate=40; 2.5 S0 rate=15; 2.5 S1 rate=20" },
		{ "CPU0,10,,cs\nCPU1,20,,cs\nCPU0,2e9,,duration_time\nCPU1,<not counted>,,duration_time\n",
		  "CPU0 rate=5; CPU1 rate=10" },
		{ "1.0,S0-D0-C3,2,10,,cs\n1.0,N1,56,20,,cs\n1.0,sh-77,30,,cs\n",
		  "1 S0-D0-C3 rate=10; 1 N1 rate=20; 1 sh-77 rate=30" },
		{ "1.0,10,,cs,web,1,100.00\n1.0,20,,cs,db,1,100.00\n",
		  "1 cgroup web rate=10; 1 cgroup db rate=20" },
		{ "{\"interval\" : 2.0, \"cpu\" : \"3\", \"counter-value\" : \"10\", \"event\" : \"cs\"}\n",
		  "2 CPU3 rate=5" },
		{ "{\"time\": 2.0, \"event\": \"cs\", \"socket\": 1, \"estimate\": 10}\n",
		  "2 S1 rate=5" },
		{ "50.0,10,,cs\n51.0,10,,cs\n52.0,10,,cs\n",
		  "50 rate=missing-count: no duration_time" },
	};

	(void)state;
	check_files(open_with_metrics("spr-2s", "  rate: cs / duration_time\n"), "rate",
		    cases, PCAT_COUNT(cases));
}

static void a_hybrid_adds_or_splits_its_cores(void **state)
{
	struct pmucat *cat = open_with_metrics("adl-hybrid", NULL);

	(void)state;
	assert_string_equal(
		values_of_file(
			cat, "cpu.frequency",
			"1,,cpu_atom/cycles/\n2,,cpu_core/cycles/\n1000.00,msec,cpu-clock\n"),
		"cpu.frequency=3");
	assert_string_equal(
		values_of_file(cat, "cpu.ipc", "CPU0,6,,instructions\nCPU0,2,,cycles\n"),
		"CPU0 cpu.ipc=3");
	assert_lacks(values_of_file(cat, "cpu.ipc", IPC), "=1.5");
}

static void a_root_complex_with_its_own_lines_has_its_own_value(void **state)
{
	(void)state;
	assert_string_equal(
		values_of_file(
			open_with_metrics("vera-2s", NULL), "pcie.read_bandwidth",
			"10,,nvidia_pcie_pmu_0_rc_0/rd_bytes/\n30,,nvidia_pcie_pmu_1_rc_3/rd_bytes/\n2e9,,duration_time\n"),
		"pcie.read_bandwidth=5; pcie.read_bandwidth=15");
}

static void a_file_gives_the_tsc_and_latencies(void **state)
{
	(void)state;
	assert_string_equal(
		values_of_file(open_with_metrics("skx-2s",
						 "  x: '#system_tsc_freq * LOADS:R'\n"),
			       "x", "3,,system_tsc_freq\n7,,LOADS:R\n"),
		"x=21");
}

static void each_place_has_its_own_cpu_time(void **state)
{
	static const char *const cases[][2] = {
		{ "CPU0,1e8,ns,user_time\nCPU1,5e8,ns,user_time\nCPU0,0,ns,system_time\n"
		  "CPU1,25e7,ns,system_time\nCPU0,1e9,ns,duration_time\n",
		  "CPU0 cpu.utilization=0.1; CPU1 cpu.utilization=0.75" },
		/* A CPU's cpu-clock runs while it idles. */
		{ "S0,112,112000.00,msec,cpu-clock\nS0,1,1e9,ns,duration_time\n",
		  "S0 cpu.utilization=missing-count" },
		/* A thread's or a cgroup's does not. */
		{ "sh-12,500.00,msec,task-clock\nsh-12,1e9,ns,duration_time\n",
		  "cpu.utilization=0.5" },
		{ "CPU0,500.00,msec,cpu-clock,web,1,100.00\nCPU0,1e9,ns,duration_time\n",
		  "cpu.utilization=0.5" },
		/* perf 6.1 puts the command's times in the first CPU's row. */
		{ "CPU0,1e8,ns,user_time\nCPU0,1e8,ns,system_time\nCPU0,1e9,ns,duration_time\n"
		  "CPU0,1000.00,msec,cpu-clock\nCPU1,1000.00,msec,cpu-clock\n",
		  "CPU0 cpu.utilization=missing-count" },
	};

	(void)state;
	check_files(open_with_metrics("spr-2s", NULL), "cpu.utilization", cases,
		    PCAT_COUNT(cases));
}

static void a_file_that_hides_its_target_gives_a_warning(void **state)
{
	const char *command = "pmucat -m spr-2s -j eval -M cpu.utilization counts";

	(void)state;
	write_file("counts", "224000.00,msec,cpu-clock\n1e9,ns,duration_time\n");
	assert_contains(run_ok("%s", command), "give --set counts_idle=1");
	assert_lacks(run_ok("%s --set counts_idle=0", command), "warning");
}

static void a_formula_for_whole_cores_is_not_used_for_a_thread(void **state)
{
	static const char *const cases[][2] = {
		{ "S0-D0-C0,2,8,,cycles\n", "x=8" },
		{ "CPU0,8,,cycles\n", "x=unavailable" },
		{ "sh-12,8,,cycles\n", "x=unavailable" },
		{ "{\"event\": \"cycles\", \"estimate\": 8, \"target\": \"command\"}",
		  "x=unavailable" },
		{ "{\"event\": \"cycles\", \"estimate\": 8, \"target\": \"cpus\", \"cpus\": \"0,40\"}",
		  "x=8" },
		{ "{\"event\": \"cycles\", \"estimate\": 8, \"target\": \"cpus\", \"scope\": \"node:9\"}",
		  "has counts of node:9" },
	};

	(void)state;
	check_files(open_with_metrics("skx-2s", "  x: 'cycles if #core_wide else 0'\n"),
		    "x", cases, PCAT_COUNT(cases));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(every_spelling_of_a_file_gives_one_value),
		HANDLE_TEST(a_bad_file_is_refused_with_its_cause),
		HANDLE_TEST(events_match_by_name_and_else_by_encoding),
		HANDLE_TEST(a_generic_event_matches_the_code_that_the_driver_gives_it),
		HANDLE_TEST(a_scale_is_divided_out_and_boxes_are_added_up),
		HANDLE_TEST(each_interval_and_place_has_a_value),
		HANDLE_TEST(a_hybrid_adds_or_splits_its_cores),
		HANDLE_TEST(a_root_complex_with_its_own_lines_has_its_own_value),
		HANDLE_TEST(a_file_gives_the_tsc_and_latencies),
		HANDLE_TEST(each_place_has_its_own_cpu_time),
		HANDLE_TEST(a_file_that_hides_its_target_gives_a_warning),
		HANDLE_TEST(a_formula_for_whole_cores_is_not_used_for_a_thread),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
