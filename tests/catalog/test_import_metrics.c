/* The metrics of Linux's, Intel's and Arm's tables, and Arm's telemetry files. */
#include <sqlite3.h>

#include "tests/support/tables.h"

static const char *metric(const char *name, const char *columns)
{
	return ask_catalog(
		text_of("SELECT %s FROM metric WHERE name = '%s'", columns, name));
}

static void write_linux_tables(void)
{
	write_file("arch/x86/mapfile.csv", "GenuineIntel-6-55,v1,demo,core\n");
	write_quoted(
		"arch/x86/top.json",
		"[{'MetricName': 'standard', 'MetricExpr': 'a / 2', 'ScaleUnit': '100%'}]");
	write_quoted(
		"arch/x86/demo/events.json",
		"[{'EventName': 'a', 'EventCode': '1', 'RetirementLatencyMean': 2.5},"
		" {'EventName': 'b', 'EventCode': '2', 'Unit': 'iMC',"
		"  'MetricName': 'both', 'MetricExpr': 'b * 4'}]");
	write_quoted(
		"arch/x86/demo/metrics.json",
		"[{'MetricName': 'tma_child', 'MetricExpr': 'a / b', 'ScaleUnit': '1e3per_1k',"
		"  'MetricGroup': 'TopdownL2;tma_L2_group;tma_top_group',"
		"  'MetricThreshold': 'tma_child > 0.1', 'BriefDescription': 'Short',"
		"  'MetricConstraint': 'NO_GROUP_EVENTS_SMT'},"
		" {'MetricName': 'tma_child', 'MetricExpr': 'repeated'},"
		" {'ArchStdEvent': 'standard', 'MetricExpr': 'a / 3'},"
		" {'MetricName': 'filtered',"
		"  'MetricExpr': 'cha@x\\\\,config1\\\\=0x43@ + cpu@x\\\\,config1\\\\=0x43@'}]");
	write_quoted(
		"arch/common/common/metrics.json",
		"[{'MetricName': 'everywhere', 'MetricExpr': 'instructions / cycles'}]");
}

static void linux_metrics_are_kept(void **state)
{
	(void)state;
	write_linux_tables();
	import_ok("arch");
	assert_string_equal(
		metric("tma_child",
		       "printf('%s|%g %s|%s|%d %s|%s|%d|%d', formula, scale, unit,"
		       " threshold, level, parent, description, grouping, count(*))"),
		"a / b|1000 per_1k|tma_child > 0.1|2 tma_top|Short|2|1");
	assert_string_equal(metric("standard", "formula || unit"), "a / 3%");
	assert_string_equal(metric("both", "target"), "uncore_imc");
	assert_string_equal(metric("filtered", "formula"),
			    "cha@x\\,config1\\=0x43@ + cpu@x\\,config1\\=0x43@");
	assert_string_equal(ask_catalog("SELECT event || cycles FROM latency"), "a2.5");
}

static void common_metrics_serve_every_cpu_but_are_no_table_for_it(void **state)
{
	(void)state;
	write_linux_tables();
	write_x86_machine("other", "GenuineIntel", 6, 0x8f, 0);
	import_ok("arch");
	assert_contains(run_pmucat("--sysroot other tables").out, "linux/~common");
	assert_contains(opens_on("other", "nothing_like_it"), "no vendor table");
}

static void a_bad_member_costs_only_its_metric(void **state)
{
	(void)state;
	write_linux_tables();
	write_quoted("arch/x86/demo/bad.json",
		     "[{'MetricName': 'bad', 'MetricExpr': 'a', 'ScaleUnit': 'many'}]");
	assert_contains(import_ok("arch"), "the metric bad is unavailable");
	assert_contains(metric("bad", "problem"), "bad.json:1: ScaleUnit is 'many'");
	assert_string_equal(metric("both", "formula"), "b * 4");
}

static void write_intel_tables(void)
{
	write_file("intel/mapfile.csv",
		   "GenuineIntel-6-8F,V1,/D/core.json,core\n"
		   "GenuineIntel-6-8F,V1,/D/metrics.json,metrics\n"
		   "GenuineIntel-6-8F,V1,/D/wait.json,retire latency\n");
	write_quoted("intel/D/core.json",
		     "{'Events': [{'EventName': 'A.B', 'EventCode': '1'}]}");
	write_quoted("intel/D/wait.json", "{'Data': {'A.B': {'MIN': 0, 'MEAN': 6.25}}}");
	write_quoted(
		"intel/D/metrics.json",
		"{'Metrics': ["
		"{'MetricName': 'Top', 'LegacyName': 'metric_TMA_Top(%)', 'Category': 'TMA',"
		" 'Level': 1, 'UnitOfMeasure': 'percent', 'Formula': 'e / 1e9 / f + e_e[0]',"
		" 'Events': [{'Name': 'A.B:c1', 'Alias': 'e'}, {'Name': 'C:opc=0x1', 'Alias': 'e_e'}],"
		" 'Constants': [{'Name': 'SYSTEM_TSC_FREQ', 'Alias': 'f'}],"
		" 'Threshold': {'Formula': 'metric_TMA_Top(%) >0.20'}},"
		"{'MetricName': 'Child', 'ParentCategory': 'Top', 'Category': 'TMA', 'Level': 2,"
		" 'Formula': '1', 'Threshold': {'Formula': 'a > 10',"
		"  'ThresholdMetrics': [{'Alias': 'a', 'Value': 'metric_TMA_Top(%)'}]}},"
		"{'MetricName': 'Info_Aside', 'Category': 'TMA', 'Level': 1, 'Formula': '1'},"
		"{'MetricName': 'rate', 'Category': 'Freq', 'Level': 1,"
		" 'Formula': 'a * b * c / DURATIONTIMEINSECONDS', 'Constants': ["
		"  {'Name': 'SYSTEM_TSC_FREQ', 'Alias': 'a'}, {'Name': '20', 'Alias': 'b'},"
		"  {'Name': 'SOCKET_COUNT', 'Alias': 'c'}]}]}");
}

static void intel_aliases_become_names(void **state)
{
	(void)state;
	write_intel_tables();
	import_ok("intel");
	assert_string_equal(
		metric("Top", "formula"),
		"A.B:c1 / 1e9 / (#system_tsc_freq * duration_time) + C:opc\\=0x1[0]");
	assert_string_equal(metric("rate", "formula"),
			    "#system_tsc_freq * 20 * #SOCKET_COUNT / duration_time");
	assert_string_equal(metric("Top", "threshold"), "(Top / 100) >0.20");
	assert_string_equal(metric("Child", "threshold || '|' || parent"),
			    "Top > 10|Top");
	assert_string_equal(ask_catalog("SELECT group_concat(level) FROM metric"),
			    "1,2,0,0");
	assert_string_equal(ask_catalog("SELECT event || cycles FROM latency"),
			    "A.B6.25");
}

static void intel_metrics_may_be_absent_or_alone(void **state)
{
	(void)state;
	write_intel_tables();
	run_ok("mv intel/D/metrics.json .");
	assert_string_equal(import_ok("intel"), "");
	import_ok("--cpu GenuineIntel-6-8F metrics.json");
	assert_string_equal(ask_catalog("SELECT count(*) FROM metric"), "4");
}

static void write_core(const char *path, int major, int minor, const char *code)
{
	write_quoted(
		path,
		text_of("{'document': {'timestamp': '08 Aug 10:54:04 2031'},"
			" 'product_configuration': {'implementer': '0x41', 'part_num': '0xabc',"
			"  'major_revision': '%d', 'minor_revision': %d},"
			" 'events': {'DEMO': {'code': '%s', 'title': 'Title', 'description': 'Text'},"
			"  'TRACED': {'code': '0x9', 'accesses': ['ETE']}},"
			" 'metrics': {'top': {'formula': 'DEMO * 100', 'units': 'percent'},"
			"  'child': {'formula': 'DEMO'}, 'aside': {'formula': 'DEMO'}},"
			" 'groups': {'function': {'Stall': {'events': ['DEMO']}},"
			"  'metrics': {'One': {'metrics': ['top']}, 'Two': {'metrics': ['top']}}},"
			" 'methodologies': {'topdown_methodology': {'decision_tree': {"
			"  'root_nodes': ['top'], 'metrics': [{'name': 'child', 'next_items': ['top']},"
			"   {'name': 'top', 'next_items': ['child', 'One']}]}}}}",
			major, minor, code));
}

static void a_core_takes_the_newest_revision_not_above_its_own(void **state)
{
	static const char *const paths[] = { "t", "t/data", "t/data/pmu",
					     "t/data/pmu/cpu" };

	(void)state;
	write_core("t/data/pmu/cpu/family/a.json", 0, 2, "0x1");
	write_core("t/data/pmu/cpu/family/b.json", 1, 1, "0x2");
	write_quoted("t/data/pmu/cpu/mapping.json", "{}");
	write_arm_machine("early", "0x410fabc0", "0x411fabc0");
	write_arm_machine("late", "0x411fabc1", "0x412fabc0");
	for (size_t i = 0; i < PCAT_COUNT(paths); i++) {
		import_ok(paths[i]);
		assert_string_equal(
			ask_catalog(
				"SELECT group_concat(name || ' ' || version) FROM import"),
			"arm-telemetry 2031-08-08");
	}
	assert_string_equal(opens_on("early", "DEMO"),
			    "armv8_pmuv3_0=0x1 armv8_pmuv3_1=0x1");
	assert_string_equal(opens_on("late", "DEMO"),
			    "armv8_pmuv3_0=0x2 armv8_pmuv3_1=0x2");
}

static void a_telemetry_file_gives_events_and_metrics(void **state)
{
	(void)state;
	write_core("core.json", 1, 0, "0x8158");
	write_arm_machine("arm", "0x410fabc0", "0x410fd050");
	import_ok("core.json");
	assert_string_equal(opens_on("arm", "DEMO"), "armv8_pmuv3_0=0x8158");
	assert_contains(details_on("arm", "DEMO"), "Title|Text|Stall|");
	assert_contains(opens_on("arm", "TRACED"), "unknown-event: ");
	assert_string_equal(
		metric("top",
		       "printf('%s|%s|%s|%d', formula, unit, metric_groups, level)"),
		"DEMO * 100|percent|One;Two|1");
	assert_string_equal(metric("child", "level || parent"), "2top");
	assert_string_equal(metric("aside", "level"), "0");
	write_core("core.json", 16, 0, "0x1");
	assert_contains(import_refused("core.json"),
			"core.json:1: major_revision is above 0xf");
	write_core("core.json", 0, 0, "one");
	assert_contains(import_refused("core.json"), "core.json:1: code is 'one'");
}

static void tables_says_that_importing_again_adds_metrics(void **state)
{
	sqlite3 *db;

	(void)state;
	write_intel_tables();
	import_ok("--cpu GenuineIntel-6-8F intel/D/core.json intel");
	assert_string_equal(run_pmucat("tables").err, "");
	assert_int_equal(sqlite3_open(TEST_CATALOG, &db), 0);
	assert_int_equal(
		sqlite3_exec(db, "UPDATE import SET importer = 1", NULL, NULL, NULL), 0);
	sqlite3_close(db);
	assert_string_equal(
		run_pmucat("tables").err,
		"pmucat: note: an older pmucat imported 'intel'; importing it again adds metrics\n");
	import_ok("intel");
	assert_string_equal(run_pmucat("tables").err, "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(linux_metrics_are_kept),
		SCRATCH_TEST(common_metrics_serve_every_cpu_but_are_no_table_for_it),
		SCRATCH_TEST(a_bad_member_costs_only_its_metric),
		SCRATCH_TEST(intel_aliases_become_names),
		SCRATCH_TEST(intel_metrics_may_be_absent_or_alone),
		SCRATCH_TEST(a_core_takes_the_newest_revision_not_above_its_own),
		SCRATCH_TEST(a_telemetry_file_gives_events_and_metrics),
		SCRATCH_TEST(tables_says_that_importing_again_adds_metrics),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
