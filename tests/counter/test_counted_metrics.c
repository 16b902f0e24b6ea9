/*
 * Counters that are opened from metric names, stat -M and stat --topdown, in simulations.
 */
#include <errno.h>

#include "tests/support/counting.h"
#include "tests/support/tables.h"

static const char rates[] =
	"rates:\n"
	"  cycles: 3e9\n"
	"  instructions: [{rate: 6e9, scope: 'socket:0'}, {rate: 1.5e9, scope: 'socket:1'}]\n"
	"  imc/cas_count_read/: 1e6\n";

static const char hybrid_rates[] = "rates:\n"
				   "  cycles: 1e9\n"
				   "  cpu_core/instructions/: 3e9\n"
				   "  cpu_atom/instructions/: 1e9\n"
				   "timeline: [{at: 1, thread_cpu: 16}]\n";

static const char topdown_rates[] = "rates:\n"
				    "  slots: 1000\n"
				    "  topdown-retiring: 100\n"
				    "  topdown-bad-spec: 150\n"
				    "  topdown-fe-bound: 250\n"
				    "  topdown-be-bound: 500\n"
				    "default: 0\n";

static const char *simulate(const char *machine, const char *file, const char *arguments)
{
	write_file("s.yaml", file);
	return run_ok("pmucat -m %s stat --simulate s.yaml --duration 2 -o - %s", machine,
		      arguments);
}

/* The filter's result for each metric's record, on one line. */
static const char *values(const char *machine, const char *file, const char *arguments,
			  const char *filter)
{
	write_file("out", simulate(machine, file, text_of("-j %s", arguments)));
	return run_ok("jq -sjc 'flatten | map(select(.metric) | %s)' out", filter);
}

static void each_part_has_its_own_value(void **state)
{
	(void)state;
	assert_string_equal(
		values("spr-2s", rates, "-a -M cpu.ipc", "[.value, .simulated]"),
		"[[1.25,true]]");
	assert_string_equal(values("spr-2s", rates, "-a --per-socket -M cpu.ipc",
				   "[.socket, .value]"),
			    "[[0,2],[1,0.5]]");
	assert_string_equal(
		values("spr-2s", rates, "-a --per-node -M cpu.ipc", "[.node, .value]"),
		"[[0,2],[1,0.5]]");
	assert_string_equal(
		values("spr-2s", rates, "-C 3,60 --per-cpu -M cpu.ipc", "[.cpu, .value]"),
		"[[3,2],[60,0.5]]");
}

static void bandwidth_is_bytes_over_the_wall_time(void **state)
{
	(void)state;
	/* 8 boxes on each socket, with 1e6 lines of 64 bytes a second. */
	assert_string_equal(
		values("spr-2s", rates,
		       "-a --per-socket -I 1500 -e branches -M memory.read_bandwidth",
		       "[.time, .socket, .value]"),
		"[[1.5,0,512000000],[1.5,1,512000000],"
		"[2,0,512000000],[2,1,512000000]]");
	assert_string_equal(values("spr-2s", rates,
				   "-a --per-pmu -M memory.read_bandwidth",
				   "select(.pmu == \"uncore_imc_3\").value"),
			    "[128000000]");
}

static void each_root_complex_has_its_bandwidth(void **state)
{
	static const char file[] =
		"rates:\n"
		"  nvidia_pcie_pmu/rd_bytes/: [{rate: 1e9, scope: 'socket:0'}, {rate: 2e9, scope: 'socket:1'}]\n"
		"  nvidia_pcie_pmu_1_rc_5/rd_bytes/: 7e9\n";

	(void)state;
	assert_string_equal(values("vera-2s", file, "-a --per-pmu -M pcie.read_bandwidth",
				   ".value / 1e9"),
			    "[1,1,1,1,1,1,2,2,2,2,2,7]");
}

static void a_socket_uses_its_own_constants(void **state)
{
	(void)state;
	write_file("mine.yaml",
		   "metrics: [{name: each, formula: 'cycles / #num_cpus_online'}]\n");
	assert_string_equal(values("spr-2s", rates,
				   "--aliases mine.yaml -a --per-socket -M each",
				   ".value"),
			    "[6000000000,6000000000]");
	assert_string_equal(
		values("spr-2s", rates,
		       "--aliases mine.yaml -C 0-1 -M each --set num_cpus_online=4",
		       ".value"),
		"[3000000000]");
}

static void a_constant_that_an_offline_cpu_outdates_gives_no_value(void **state)
{
	static const char later[] = "default: 10\ntimeline: [{at: 1, offline: 0-55}]\n";
	static const char at_open[] = "default: 10\noffline: 0-55\n";

	(void)state;
	write_file("mine.yaml", "metrics:\n"
				"  each: 'cycles / #num_cpus_online'\n"
				"  mean: cycles / aggr_nr(cycles)\n"
				"  socket: 'cycles / #num_packages'\n");
	assert_string_equal(values("spr-2s", later,
				   "--aliases mine.yaml -a -I 1000 --per-socket -M each",
				   ".value"),
			    "[10,10,null,10]");
	/* The other 168 CPUs count for 2 seconds, and both sockets keep some. */
	assert_string_equal(values("spr-2s", at_open,
				   "--aliases mine.yaml -a -M each,mean,socket",
				   ".value // .status"),
			    "[\"missing-constant\",\"missing-constant\",1680]");
	assert_string_equal(
		values("spr-2s", at_open,
		       "--aliases mine.yaml -a -M each --set num_cpus_online=168",
		       ".value"),
		"[20]");
}

static void each_kind_of_core_has_its_own_value(void **state)
{
	static const char filter[] = "select(.pmu == \"cpu_core\").value";

	(void)state;
	assert_string_equal(
		values("adl-hybrid", hybrid_rates, "--per-pmu -M cpu.ipc", filter),
		"[3]");
	assert_string_equal(
		values("adl-hybrid", hybrid_rates, "-C 16 -M cpu.ipc", ".value"), "[1]");
	assert_lacks(simulate("adl-hybrid", hybrid_rates, "-a -M cpu.ipc"), "warning");
}

static void a_missing_count_gives_no_value(void **state)
{
	(void)state;
	assert_string_equal(values("spr-2s", "rates: {cycles: 1}\n", "-M cpu.ipc",
				   "[.value, .status, (.reason | test(\"no rate\"))]"),
			    "[[null,\"missing-count\",true]]");
	assert_string_equal(
		values("spr-2s", "default: 0\n", "-M cpu.ipc", "[.value, .status]"),
		"[[null,\"undefined\"]]");
	assert_lacks(simulate("spr-2s", "default: 0\n", "-M cpu.ipc --format prometheus"),
		     "pmucat_metric{");
	assert_int_equal(run("pmucat stat -M cpu.ipcs touch ran").status, 1);
	assert_int_equal(run("test -e ran").status, 1);
}

static void a_metric_is_a_gauge_and_a_line_of_text(void **state)
{
	(void)state;
	assert_contains(
		simulate("spr-2s", rates, "-M cpu.ipc --format prometheus"),
		"# TYPE pmucat_metric gauge\n"
		"pmucat_metric{metric=\"cpu.ipc\",pmu=\"cpu\",simulated=\"true\"} 2\n");
	assert_contains(simulate("spr-2s", rates, "-a --per-socket -M cpu.ipc"),
			"     1    0.5  cpu.ipc  simulated\n");
}

static void the_portable_tree_needs_no_table(void **state)
{
	const char *text = simulate("spr-2s", topdown_rates, "--topdown");

	(void)state;
	assert_contains(text, "topdown.backend_bound    50.0%  ##########..........");
	assert_lacks(text, "EVENT");
	assert_int_equal(run("pmucat stat --topdown=0 true").status, 2);
}

static void a_table_gives_deeper_levels_and_thresholds(void **state)
{
	(void)state;
	write_file("arch/x86/mapfile.csv", "GenuineIntel-6-8F,v1,x,core\n");
	write_quoted(
		"arch/x86/x/a.json",
		"[{'EventName': 'A', 'EventCode': '0x11'}, {'EventName': 'B', 'EventCode': '0x12'},"
		" {'MetricName': 'tma_a', 'MetricExpr': 'A / cycles', 'ScaleUnit': '100%',"
		"  'MetricGroup': 'TopdownL1', 'MetricThreshold': 'tma_a > 0.6'},"
		" {'MetricName': 'tma_b', 'MetricExpr': '1 - tma_a', 'ScaleUnit': '100%',"
		"  'MetricGroup': 'TopdownL1', 'MetricThreshold': 'tma_b > 0.6'},"
		" {'MetricName': 'tma_c', 'MetricExpr': 'B / cycles', 'ScaleUnit': '100%',"
		"  'MetricGroup': 'TopdownL2;tma_a_group'}]");
	run_ok("pmucat import arch");
	assert_contains(
		simulate("spr-2s", "rates: {cycles: 100, A: 75, B: 50}\n", "--topdown=2"),
		"tma_a     75.0%  ###############.....  simulated; past its threshold\n"
		"  tma_c   50.0%  ##########..........  simulated\n"
		"tma_b     25.0%  #####...............  simulated\n");
	assert_lacks(simulate("spr-2s", "default: 1\n", "--topdown"), "tma_c");
}

static void values_outlive_the_counters(void **state)
{
	const char *names[] = { "cpu.ipc", NULL };
	struct pmucat_options machine = { .size = sizeof(machine), .machine = "spr-2s" };
	struct pmucat_counter_options options = {
		.size = sizeof(options),
		.target = PMUCAT_TARGET_CPUS,
		.metrics = names,
	};
	struct pmucat_counters *counters;
	struct pmucat_values *results;
	struct pmucat *cat;
	int64_t socket;

	(void)state;
	write_file("s.yaml", rates);
	assert_int_equal(pmucat_open(&machine, &cat), 0);
	assert_int_equal(pmucat_simulation_open(cat, "s.yaml", &options.simulation), 0);
	assert_int_equal(pmucat_counters_open(cat, NULL, &options, &counters), 0);
	pmucat_close(cat);
	assert_int_equal(pmucat_counters_get_count(counters), 2);
	assert_int_equal(pmucat_counters_start(counters), 0);
	assert_int_equal(pmucat_simulation_advance(options.simulation, 1000000000), 0);
	assert_int_equal(pmucat_counters_read_interval(counters), 0);
	assert_int_equal(pmucat_counters_evaluate_parts(counters, 99, &results), -EINVAL);
	assert_int_equal(
		pmucat_counters_evaluate_parts(counters, PMUCAT_PER_SOCKET, &results), 0);
	pmucat_simulation_close(options.simulation);
	assert_int_equal(pmucat_counters_close(NULL, counters), 0);
	assert_string_equal(pmucat_value_get_part(pmucat_values_get(results, 1), &socket),
			    "socket");
	assert_int_equal(socket, 1);
	assert_true(pmucat_value_get_number(pmucat_values_get(results, 1)) == 0.5);
	pmucat_values_free(results);
}

static void a_box_goes_only_with_all_the_cpus_that_it_serves(void **state)
{
	static const char mine[] = "--aliases mine.yaml -M";

	(void)state;
	write_file("mine.yaml", "metrics:\n"
				"  per_insn: imc@cas_count_read@ / instructions\n"
				"  per_core: 'imc@cas_count_read@ / #num_cores'\n");
	/* All of socket 0, and one CPU of socket 1. */
	assert_string_equal(values("spr-2s", rates,
				   text_of("-C 0-56,112-167 %s per_insn", mine),
				   ".status"),
			    "[\"unavailable\"]");
	assert_string_equal(values("spr-2s", rates,
				   text_of("-C 1 --per-pmu %s per_core", mine),
				   "select(.pmu == \"uncore_imc_0\").status"),
			    "[\"unavailable\"]");
}

static void a_box_of_one_socket_uses_that_sockets_constants(void **state)
{
	(void)state;
	write_file("mine.yaml",
		   "metrics: {each: 'nvidia_scf_pmu@cmem_rd_data@ / #num_cores'}\n");
	/* 72 cores on each socket, and two seconds. */
	assert_string_equal(values("grace-2s", "default: 72\n",
				   "--aliases mine.yaml -a --per-pmu -M each", ".value"),
			    "[2,2]");
}

static void a_latency_comes_once_for_each_socket_among_the_cpus(void **state)
{
	static const char file[] = "rates:\n"
				   "  nvidia_pcie_pmu/rd_cum_outs/: 500\n"
				   "  nvidia_pcie_pmu/rd_req/: 1\n"
				   "  nvidia_pcie_pmu/cycles/: 1000\n";

	(void)state;
	assert_string_equal(values("vera-2s", file,
				   "-a --per-cpu -M pcie.read_latency,cpu.utilization",
				   "select(.unit == \"s\").value"),
			    "[0.5,0.5]");
}

static void a_place_that_the_machine_lacks_is_refused(void **state)
{
	static const char *const cases[] = {
		"--scope socket:7 -M cpu.ipc",
		"-C 999 -M cpu.ipc",
		"-C 999 -e duration_time",
		"--scope node:7 -e duration_time",
	};

	(void)state;
	write_file("s.yaml", rates);
	for (size_t i = 0; i < PCAT_COUNT(cases); i++)
		assert_int_equal(
			run("pmucat -m spr-2s stat --simulate s.yaml --duration 1 %s",
			    cases[i])
				.status,
			1);
}

static void a_formula_for_whole_cores_has_no_value_for_one_thread(void **state)
{
	/* Both threads count the core's cycles, and a core has four slots in each. */
	static const char file[] =
		"rates: {topdown-total-slots: 100, topdown-slots-retired: 50}\n";

	(void)state;
	assert_string_equal(
		values("skx-2s", file, "-C 0,40 -M topdown.retiring", ".value"),
		"[0.25]");
	assert_string_equal(
		values("skx-2s", file, "-C 0,40 --per-cpu -M topdown.retiring", ".value"),
		"[null,null]");
	write_file("mine.yaml", "metrics: {x: 'cycles if #core_wide else 2 * cycles'}\n");
	assert_string_equal(values("spr-2s", "default: 1\n",
				   "--aliases mine.yaml -C 0,112 --per-cpu -M x",
				   ".value"),
			    "[4,4]");
}

static void a_time_that_is_not_counted_gives_its_reason(void **state)
{
	(void)state;
	write_file("mine.yaml", "metrics: {x: user_time / duration_time}\n");
	assert_contains(values("spr-2s", rates, "--aliases mine.yaml -a -M x", ".reason"),
			"a simulation has no time for each mode");
}

static void eval_knows_which_cpus_stat_counted(void **state)
{
	/* Each read waits for 500 of the PMU's 1000 cycles a second. */
	static const char file[] = "rates:\n"
				   "  nvidia_pcie_pmu/rd_cum_outs/: 500\n"
				   "  nvidia_pcie_pmu/rd_req/: 1\n"
				   "  nvidia_pcie_pmu/cycles/: 1000\n";

	(void)state;
	write_file("counts",
		   simulate("vera-2s", file, "-j --scope socket:1 -M pcie.read_latency"));
	assert_string_equal(
		run_ok("pmucat -m vera-2s -j eval -M pcie.read_latency counts | jq -jc 'map(.value)'"),
		"[0.5]");
}

static void eval_gives_a_metric_only_where_the_file_has_its_events(void **state)
{
	/* Each socket has three nodes, and ten boxes that count words of 4 bytes. */
	static const char eval[] = "pmucat -m gnr-2s-snc -j eval "
				   "-M cpu.ipc,pcie.read_bandwidth";

	(void)state;
	write_file("counts", simulate("gnr-2s-snc", "rates: {cycles: 5}\ndefault: 10\n",
				      "-j -a --per-node -M cpu.ipc,pcie.read_bandwidth"));
	assert_string_equal(
		run_ok("%s counts >out && jq -jc 'map([.node, .value])' out", eval),
		"[[0,2],[1,2],[2,2],[3,2],[4,2],[5,2],[null,800]]");
	/* A line that only one of the parts lacks is still missed. */
	run_ok("jq 'map(select(.event != \"cycles\" or .node != 1))' counts >cut");
	assert_string_equal(
		run_ok("%s cut | jq -jc 'map(select(.reason) | .node)'", eval), "[1]");
}

static void a_threads_counts_on_one_kind_of_core_cover_the_same_time(void **state)
{
	/* More events than counters, so that they get uneven shares of the time. */
	static const char arguments[] =
		"--aliases mine.yaml -e '{r1c4,r2c4,r3c4,r4c4,r5c4}' -M x";
	static const char filter[] = "select(.pmu == \"cpu_core\").value * 100 | round";

	(void)state;
	write_file(
		"mine.yaml",
		"metrics: {x: (r1c5 + r2c5 + r3c5 + r4c5 + r5c5 + r6c5 + r7c5 + r8c5 + r9c5) / cycles}\n");
	assert_string_equal(values("adl-hybrid", "default: 1e6\n", arguments, filter),
			    "[900]");
	assert_string_equal(
		run_ok("pmucat -m adl-hybrid --aliases mine.yaml -j eval -M x out | jq -jc 'map(%s)'",
		       filter),
		"[900]");
}

static void a_value_says_if_only_some_events_leave_out_the_kernel(void **state)
{
	(void)state;
	assert_string_equal(values("spr-2s", "{default: 1, paranoid: 2}\n",
				   "-M cpu.ipc,cpu.frequency", "has(\"warnings\")"),
			    "[false,true]");
}

static void eval_does_not_stretch_a_count_over_the_time_on_other_cores(void **state)
{
	(void)state;
	write_file(
		"counts",
		simulate(
			"adl-hybrid", hybrid_rates,
			"-j --per-pmu -e instructions,cpu_core/cycles/,cpu_atom/cycles/"));
	assert_string_equal(
		run_ok("pmucat -m adl-hybrid -j eval -M cpu.ipc counts | jq -jc 'map(.value) | sort'"),
		"[1,3]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(each_part_has_its_own_value),
		SCRATCH_TEST(bandwidth_is_bytes_over_the_wall_time),
		SCRATCH_TEST(each_root_complex_has_its_bandwidth),
		SCRATCH_TEST(a_socket_uses_its_own_constants),
		SCRATCH_TEST(a_constant_that_an_offline_cpu_outdates_gives_no_value),
		SCRATCH_TEST(each_kind_of_core_has_its_own_value),
		SCRATCH_TEST(a_missing_count_gives_no_value),
		SCRATCH_TEST(a_metric_is_a_gauge_and_a_line_of_text),
		SCRATCH_TEST(the_portable_tree_needs_no_table),
		SCRATCH_TEST(a_table_gives_deeper_levels_and_thresholds),
		SCRATCH_TEST(values_outlive_the_counters),
		SCRATCH_TEST(a_box_goes_only_with_all_the_cpus_that_it_serves),
		SCRATCH_TEST(a_box_of_one_socket_uses_that_sockets_constants),
		SCRATCH_TEST(a_latency_comes_once_for_each_socket_among_the_cpus),
		SCRATCH_TEST(a_place_that_the_machine_lacks_is_refused),
		SCRATCH_TEST(a_formula_for_whole_cores_has_no_value_for_one_thread),
		SCRATCH_TEST(a_time_that_is_not_counted_gives_its_reason),
		SCRATCH_TEST(eval_knows_which_cpus_stat_counted),
		SCRATCH_TEST(eval_gives_a_metric_only_where_the_file_has_its_events),
		SCRATCH_TEST(a_threads_counts_on_one_kind_of_core_cover_the_same_time),
		SCRATCH_TEST(a_value_says_if_only_some_events_leave_out_the_kernel),
		SCRATCH_TEST(eval_does_not_stretch_a_count_over_the_time_on_other_cores),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
