/* Metrics on a machine: sources, recipes, constants, hybrids, values and groups. */
#include <math.h>
#include <string.h>

#include "tests/support/metrics.h"
#include "tests/support/tables.h"

#define MOST_EVENTS 16

/* Gives the first event the first count, and so on, over two seconds. */
static const char *values_in(struct pmucat *cat, const char *names, const char *cpus,
			     const char *pmu, const double *counts)
{
	struct pmucat_metrics *metrics = select_metrics(cat, names, NULL);
	struct pmucat_sample sample = { .size = sizeof(sample),
					.counts = counts,
					.seconds = 2,
					.cpus = cpus,
					.pmu = pmu };
	struct pmucat_values *values;

	while (pmucat_metrics_get_event(metrics, sample.count))
		sample.count++;
	assert_int_equal(pmucat_evaluate(NULL, metrics, &sample, &values), 0);
	pmucat_metrics_free(metrics);
	return values_as_text(values, false);
}

#define COUNTS(...) ((const double[MOST_EVENTS]){ __VA_ARGS__ })
#define values_of(cat, names, ...) \
	values_in((cat), (names), NULL, NULL, COUNTS(__VA_ARGS__))

static void each_machine_takes_its_recipe_for_memory(void **state)
{
	static const char *const cases[][3] = {
		{ "spr-2s", "uncore_imc/cas_count_read/", "=320" },
		{ "skx-2s", "uncore_imc/cas_count_read/", "=320" },
		{ "gnr-2s-snc", "cas_count_read_sch0/ uncore_imc/cas_count_read_sch1/",
		  "=480" },
		{ "adl-hybrid", "uncore_imc_free_running/data_read/", "=320" },
		{ "zen4-2s", "amd_umc/event=0xa,rdwrmask=1/", "=320" },
		{ "zen5-1s", "amd_umc/event=0xa,rdwrmask=1/", "=320" },
		{ "grace-2s", "nvidia_scf_pmu/cmem_rd_data/", "=160" },
		{ "vera-2s", "nvidia_ucf_pmu/mem_bytes_rd/", "=5" },
		{ "z16", "no recipe works on this machine", "=unavailable" },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		struct pmucat *cat = open_with_metrics(cases[i][0], NULL);

		assert_contains(metric_events(cat, "memory.read_bandwidth"), cases[i][1]);
		assert_contains(values_of(cat, "memory.read_bandwidth", 10, 5),
				cases[i][2]);
	}
}

static void top_down_shares_are_fractions_of_the_slots(void **state)
{
	const char *names = "topdown.retiring,topdown.bad_speculation,"
			    "topdown.frontend_bound,topdown.backend_bound";
	const char *expected = "topdown.retiring=0.4; topdown.bad_speculation=0.1; "
			       "topdown.frontend_bound=0.2; topdown.backend_bound=0.3";

	(void)state;
	assert_string_equal(
		values_of(open_with_metrics("spr-2s", NULL), names, 40, 10, 20, 30),
		expected);
	/* Retired, cycles of either thread, issued, recovery cycles, and bubbles. */
	assert_string_equal(
		values_of(open_with_metrics("skx-2s", NULL), names, 40, 50, 44, 3, 20),
		expected);
	/* Retired, cycles, dispatched, and the stalled slots of 6 or 8 a cycle. */
	assert_string_equal(values_of(open_with_metrics("zen4-2s", NULL), names, 240, 100,
				      300, 120, 180),
			    expected);
	assert_string_equal(values_of(open_with_metrics("zen5-1s", NULL), names, 320, 100,
				      400, 160, 240),
			    expected);
	/* Retired, speculated, stalled slots of 8 a cycle, cycles, and the two ends. */
	assert_string_equal(values_of(open_with_metrics("grace-2s", NULL), names, 80, 100,
				      400, 100, 160, 240),
			    expected);
	assert_contains(
		metric_events(open_with_metrics("kunpeng920", NULL), "topdown.retiring"),
		"no recipe");
}

static void a_root_complex_has_a_latency_of_its_own(void **state)
{
	struct pmucat *cat = open_with_metrics("vera-2s", NULL);

	(void)state;
	/* 500 cycles a request, at 1 GHz. cpu.ipc is not that PMU's. */
	assert_string_equal(values_in(cat, "pcie.read_latency,cpu.ipc", NULL,
				      "nvidia_pcie_pmu_1_rc_2", COUNTS(5000, 10, 2e9)),
			    "pcie.read_latency=5e-07");
}

static void a_socket_has_its_own_constants(void **state)
{
	struct pmucat *cat = open_with_metrics(
		"spr-2s",
		"  shape: '#num_packages * 1e6 + #num_cores * 1e3 + #NUM_CPUS_ONLINE'\n"
		"  boxes: source_count(imc@clockticks@) * 100 + aggr_nr(imc@clockticks@)\n"
		"  many: '1 if #num_packages > 1 else 0'\n"
		"  mixed: imc@clockticks@ / cycles\n");

	(void)state;
	assert_string_equal(values_of(cat, "shape,boxes,many", 0),
			    "shape=2112224; boxes=816; many=1");
	assert_string_equal(
		values_in(cat, "shape,boxes,many", "0-55,112-167", NULL, COUNTS(0)),
		"shape=1056112; boxes=808; many=0");
	assert_string_equal(values_in(cat, "mixed", "0-55,112-167", NULL, COUNTS(1, 4)),
			    "mixed=0.25");
	assert_contains(values_in(cat, "mixed", "0", NULL, COUNTS(1, 4)),
			"more CPUs than those of this place");
}

static void a_constant_comes_from_the_machine_or_the_caller(void **state)
{
	const char *metrics =
		"  tsc: '#system_tsc_freq'\n  mine: '#lanes * 2'\n  wide: '#slots'\n";
	struct pmucat *cat = open_with_metrics("spr-2s", metrics);
	struct pmucat_metrics *given = select_metrics(cat, "mine", "LANES = 8");
	struct pmucat_values *values;

	(void)state;
	assert_string_equal(values_of(open_with_metrics("skx-2s", metrics), "tsc", 0),
			    "tsc=2000000000");
	assert_string_equal(values_of(open_with_metrics("vera-2s", metrics), "wide", 0),
			    "wide=10");
	assert_contains(values_of(cat, "tsc", 0),
			"missing-constant: this machine does not tell #system_tsc_freq");
	assert_contains(metric_events(cat, "mine"), "there is no constant #lanes");
	assert_contains(metric_events(open_with_metrics("rk3588", metrics), "wide"),
			"does not tell #slots");
	assert_int_equal(pmucat_evaluate(cat, given, NULL, &values), 0);
	assert_string_equal(values_as_text(values, false), "mine=16");
	pmucat_metrics_free(given);
}

static void constants_outlast_a_snapshot_and_a_mock(void **state)
{
	(void)state;
	write_file("mine.yaml",
		   "extends: power10\nconstants: {has_pmem: 1, num_chips: 3}\n");
	write_file("x86.yaml",
		   "extends: spr-2s\nconstants: {system_tsc_freq: 2100000001}\n");
	run_ok("pmucat --sysroot mine.yaml mock tree && test -e tree/sys/firmware/acpi/tables/NFIT");
	assert_contains(
		run_ok("pmucat --sysroot tree snapshot"),
		"constants:\n  cores_per_chip: 8\n  has_pmem: 1\n  num_chips: 3\n");
	assert_contains(
		run_ok("pmucat --sysroot x86.yaml mock x86 && pmucat --sysroot x86 snapshot"),
		"system_tsc_freq: 2100000001\n");
	write_file("bad.yaml", "extends: z16\nconstants: {num_chips: 1.5}\n");
	assert_contains(run("pmucat --sysroot bad.yaml pmus").err,
			"bad.yaml:2: num_chips is '1.5'");
}

static void a_cpu_time_of_zero_is_a_time(void **state)
{
	struct pmucat *cat = open_with_metrics(
		"spr-2s", "  busy: (user_time + system_time) / duration_time\n");
	struct pmucat_metrics *metrics = select_metrics(cat, "busy", NULL);
	struct pmucat_sample sample = { .size = sizeof(sample),
					.seconds = 2,
					.user_seconds = &(double){ 0.5 } };
	struct pmucat_values *values;

	(void)state;
	assert_int_equal(pmucat_evaluate(cat, metrics, &sample, &values), 0);
	assert_contains(values_as_text(values, false), "no system_time");
	sample.system_seconds = &(double){ 0 };
	assert_int_equal(pmucat_evaluate(cat, metrics, &sample, &values), 0);
	assert_string_equal(values_as_text(values, false), "busy=0.25");
	pmucat_metrics_free(metrics);
}

static void a_negative_count_gives_no_value(void **state)
{
	struct pmucat *cat = open_with_metrics("spr-2s", "");

	(void)state;
	assert_contains(values_of(cat, "cpu.ipc", -30, -20),
			"missing-count: one of its counts is negative");
	assert_string_equal(values_of(cat, "cpu.ipc", 0, 20), "cpu.ipc=0");
}

static void a_dead_branch_may_name_absent_events(void **state)
{
	struct pmucat *cat = open_with_metrics(
		"spr-2s", "  a: 'cycles if #smt_on else absent'\n"
			  "  b: absent if has_event(absent) else branches\n"
			  "  c: cycles if instructions > 0 else branches\n"
			  "  d: 'cycles if #has_pmem & absent > 1 else 0'\n");

	(void)state;
	assert_string_equal(
		metric_events(cat, "a,b,c,d"),
		"a@cpu: cycles; b@cpu: branches; c@cpu: instructions cycles branches; d@:");
}

static void a_bad_formula_costs_only_its_metric(void **state)
{
	const char *metrics = "  good: cycles\n  bad: cycles +* 2\n  user: bad + 1\n"
			      "  ping: pong\n  pong: 1 + ping\n  cycles: cycles * 2\n"
			      "  list: [absent, 1 +, cycles]\n";
	struct pmucat *cat;

	(void)state;
	for (int i = 0; i < 600; i++)
		metrics = text_of("%s  deep%d: deep%d + deep%d\n", metrics, i, i + 1,
				  i + 1);
	cat = open_with_metrics("spr-2s", text_of("%s  deep600: 1\n", metrics));
	assert_contains(metric_events(cat, "user"),
			"metrics.yaml:3: the formula of bad, column 9");
	assert_contains(metric_events(cat, "ping"),
			"pong, column 5: 'ping' leads back to it");
	assert_contains(metric_events(cat, "list"), "syntax: ");
	assert_contains(metric_events(cat, "deep0"),
			"more than the limit of 500 operations deep");
	assert_contains(values_of(cat, "deep0,bad,good,deep590", 3),
			"good=6; deep590=1024");
}

static void no_count_and_no_divisor_give_no_value(void **state)
{
	struct pmucat *cat = open_with_metrics("spr-2s", NULL);

	(void)state;
	assert_string_equal(values_of(cat, "cpu.ipc", 0, 4), "cpu.ipc=0");
	assert_string_equal(values_of(cat, "cpu.ipc", 4, 0),
			    "cpu.ipc=undefined: a division by zero");
	assert_string_equal(values_of(cat, "cpu.ipc", NAN, 4),
			    "cpu.ipc=missing-count: no count of instructions");
}

static void a_hybrid_has_a_value_for_each_kind_of_core(void **state)
{
	struct pmucat *cat = open_with_metrics("adl-hybrid", "  big: slots:k / cycles\n");

	(void)state;
	assert_string_equal(metric_events(cat, "cpu.ipc"),
			    "cpu.ipc@cpu_atom: cpu_atom/instructions/ cpu_atom/cycles/; "
			    "cpu.ipc@cpu_core: cpu_core/instructions/ cpu_core/cycles/");
	assert_string_equal(metric_events(cat, "cpu.frequency"),
			    "cpu.frequency@: cycles cpu-clock");
	assert_string_equal(metric_events(cat, "big"),
			    "big@cpu_core: cpu_core/slots/k cpu_core/cycles/");
	assert_string_equal(values_in(cat, "cpu.ipc", "16", NULL, COUNTS(1, 2, 3, 4)),
			    "cpu.ipc=0.5");
}

static void a_question_mark_gives_a_metric_for_each_chip(void **state)
{
	struct pmucat *cat =
		open_with_metrics("power10", "  pau: hv_24x7@PM_PAU_CYC\\,chip\\=?@\n");

	(void)state;
	assert_string_equal(
		metric_events(cat, "pau"),
		"pau_0@hv_24x7: hv_24x7/PM_PAU_CYC,chip=0/; pau_1@hv_24x7: hv_24x7/PM_PAU_CYC,chip=1/");
	assert_string_equal(metric_events(cat, "pau_1"),
			    "pau_1@hv_24x7: hv_24x7/PM_PAU_CYC,chip=1/");
}

static void a_word_names_a_metric_a_group_or_a_glob(void **state)
{
	struct pmucat *cat = open_with_metrics(
		"z16",
		"  - {name: Ab, formula: '1', groups: [mine, x]}\n  - {name: ab, formula: '2', groups: mine}\n");
	struct pmucat_metrics *metrics;

	(void)state;
	assert_string_equal(values_of(cat, "ab, Ab,ab", 0), "ab=2; Ab=1");
	assert_string_equal(values_of(cat, "MINE", 0), "Ab=1; ab=2");
	assert_lacks(metric_events(cat, "*"), "no recipe");
	assert_int_equal(pmucat_select_metrics(cat, (const char *[]){ "cpu.ipx", NULL },
					       NULL, &metrics),
			 -ENOENT);
	assert_string_equal(pmucat_get_error_code(cat), "unknown-metric");
	assert_contains(pmucat_get_error(cat), "did you mean 'cpu.ipc'");
}

static void a_mistake_in_an_alias_file_has_its_line(void **state)
{
	static const char *const cases[][2] = {
		{ "a: #slots",
		  "m.yaml:2: the metric 'a' has no formula; one with a '#' needs quotes" },
		{ "a: [cycles / 1,000]", "m.yaml:2: YAML splits 'cycles / 1,000'" },
		{ "a: {formula: [cpu@event\\=1\\,umask\\=2@, cycles]}",
		  "m.yaml:2: YAML splits 'cpu@event\\=1\\,umask\\=2@'" },
		{ "a,b: 1", "m.yaml:2: 'a,b' cannot be a metric's name" },
		{ "a: {formula: 1, scale: x}", "m.yaml:2: the scale 'x'" },
		{ "- {formula: 1}", "m.yaml:2: a metric needs a name" },
		{ "- {name: a, formula: 1}\n  - {name: a, formula: 2}",
		  "defined already, at m.yaml:2" },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		write_file("m.yaml", text_of("metrics:\n  %s\n", cases[i][0]));
		assert_contains(run("pmucat -m z16 --aliases m.yaml metrics").err,
				cases[i][1]);
	}
}

static struct pmucat *open_with_table(const char *records, const char *metrics)
{
	static const char *const files[] = { "mine.yaml", NULL };

	write_file(
		"t/arch/x86/mapfile.csv",
		"Family-model,Version,Filename,EventType\nGenuineIntel-6-8F,v1,spr,core\n");
	write_quoted("t/arch/x86/spr/metrics.json", text_of("[%s]", records));
	import_ok("t");
	write_file(files[0], text_of("metrics:\n%s", metrics));
	return must_open((struct pmucat_options){
		.machine = "spr-2s", .catalog = TEST_CATALOG, .alias_files = files });
}

static void a_table_means_its_own_metrics_before_their_scale(void **state)
{
	struct pmucat *cat = open_with_table(
		"{'MetricName': 'half', 'MetricExpr': '0.5', 'ScaleUnit': '100%'},"
		"{'MetricName': 'base', 'MetricExpr': '1'},"
		"{'MetricName': 'sum', 'MetricExpr': 'half + base'},"
		"{'MetricName': 'borrows', 'MetricExpr': 'cpu.ipc'}",
		"  base: 7\n  mine: half + base\n");

	(void)state;
	assert_string_equal(values_of(cat, "half,base,sum,mine", 0),
			    "half=50; base=7; sum=1.5; mine=7.5");
	assert_contains(metric_events(cat, "borrows"), "unknown-event");
	run_ok("pmucat --db " TEST_CATALOG " -m spr-2s scan --name here");
	assert_string_equal(
		ask_catalog("SELECT scale || unit FROM metrics WHERE name = 'half'"),
		"100.0%");
}

static void a_formula_known_to_be_wrong_has_a_warning(void **state)
{
	struct pmucat *cat = open_with_table(
		"{'MetricName': 'tma_clock', 'MetricExpr': 'msr@tsc@'}", "");
	struct pmucat_metrics *metrics = select_metrics(cat, "tma_clock", NULL);
	struct pmucat_sample sample = { .size = sizeof(sample),
					.counts = COUNTS(1),
					.count = 1 };
	struct pmucat_values *values;

	(void)state;
	assert_contains(pmucat_metric_get_warning(pmucat_metrics_get(metrics, 0), 0),
			"only for one CPU");
	for (int is_one_cpu = 0; is_one_cpu < 2; is_one_cpu++) {
		sample.cpus = is_one_cpu ? "3" : NULL;
		assert_int_equal(pmucat_evaluate(cat, metrics, &sample, &values), 0);
		assert_int_equal(!*pmucat_value_get_warning(pmucat_values_get(values, 0)),
				 is_one_cpu);
		pmucat_values_free(values);
	}
	pmucat_metrics_free(metrics);
}

/* The groups that were asked for as such, as "{a b} {c d}". */
static const char *groups_for(struct pmucat *cat, const char *names)
{
	struct pmucat_metrics *metrics = select_metrics(cat, names, NULL);
	struct pmucat_plan *plan;
	const char *text = "";

	assert_int_equal(pmucat_plan_metrics(cat, metrics, NULL, &plan), 0);
	for (size_t i = 0; i < pmucat_plan_get_count(plan); i++) {
		const struct pmucat_group *group = pmucat_plan_get(plan, i);
		size_t count = pmucat_group_get_count(group);

		if (!pmucat_config_get_group(pmucat_group_get(group, count - 1)))
			continue;
		for (size_t at = 0; at < count; at++)
			text = text_of(
				"%s%s%s%s", text, at ? " " : "{",
				pmucat_config_get_spec(pmucat_group_get(group, at)),
				at + 1 == count ? "}" : "");
	}
	pmucat_plan_free(plan);
	pmucat_metrics_free(metrics);
	return text;
}

static void events_share_a_group_where_they_fit_and_may(void **state)
{
	struct pmucat *cat = open_with_table(
		"{'MetricName': 'apart', 'MetricExpr': 'r191 + r192', 'MetricConstraint': 'NO_GROUP_EVENTS'}",
		"  a: r191 + r192 + r193 + r194 + r195\n  b: r195 + r196 + r197 + r198 + r199\n"
		"  c: r191 / r192\n  all: a + b\n");

	(void)state;
	assert_string_equal(groups_for(cat, "a,b,c"),
			    "{r191 r192 r193 r194 r195}{r195 r196 r197 r198 r199}");
	assert_string_equal(groups_for(cat, "all"), "");
	assert_string_equal(groups_for(cat, "apart"), "");
	assert_contains(groups_for(cat, "topdown"), "slots");
}

static void a_list_is_for_the_view_that_gave_it(void **state)
{
	struct pmucat *cat =
		open_with_metrics("spr-2s", "  twice: cycles + cpu@cycles@\n");
	struct pmucat_metrics *metrics = select_metrics(cat, "twice,cpu.ipc", NULL);
	struct pmucat_sample sample = { .size = sizeof(sample),
					.counts = COUNTS(2, 6),
					.count = 3 };
	struct pmucat_configs *configs;
	struct pmucat_values *values;

	(void)state;
	assert_int_equal(pmucat_encode_metrics(cat, metrics, NULL, &configs), 0);
	assert_int_equal(pmucat_configs_get_count(configs), 2);
	pmucat_configs_free(configs);
	write_file("metrics.yaml", "metrics:\n");
	assert_int_equal(pmucat_refresh(cat), 0);
	assert_int_equal(pmucat_encode_metrics(cat, metrics, NULL, &configs), -ESTALE);
	assert_int_equal(pmucat_evaluate(cat, metrics, &sample, &values), -EINVAL);
	sample.count = 2;
	assert_int_equal(pmucat_evaluate(NULL, metrics, &sample, &values), 0);
	pmucat_metrics_free(metrics);
	assert_string_equal(values_as_text(values, true), "twice@cpu=4; cpu.ipc@cpu=3");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(each_machine_takes_its_recipe_for_memory),
		HANDLE_TEST(top_down_shares_are_fractions_of_the_slots),
		HANDLE_TEST(a_root_complex_has_a_latency_of_its_own),
		HANDLE_TEST(a_socket_has_its_own_constants),
		HANDLE_TEST(a_constant_comes_from_the_machine_or_the_caller),
		HANDLE_TEST(constants_outlast_a_snapshot_and_a_mock),
		HANDLE_TEST(a_cpu_time_of_zero_is_a_time),
		HANDLE_TEST(a_negative_count_gives_no_value),
		HANDLE_TEST(a_dead_branch_may_name_absent_events),
		HANDLE_TEST(a_bad_formula_costs_only_its_metric),
		HANDLE_TEST(no_count_and_no_divisor_give_no_value),
		HANDLE_TEST(a_hybrid_has_a_value_for_each_kind_of_core),
		HANDLE_TEST(a_question_mark_gives_a_metric_for_each_chip),
		HANDLE_TEST(a_word_names_a_metric_a_group_or_a_glob),
		HANDLE_TEST(a_mistake_in_an_alias_file_has_its_line),
		HANDLE_TEST(a_table_means_its_own_metrics_before_their_scale),
		HANDLE_TEST(a_formula_known_to_be_wrong_has_a_warning),
		HANDLE_TEST(events_share_a_group_where_they_fit_and_may),
		HANDLE_TEST(a_list_is_for_the_view_that_gave_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
