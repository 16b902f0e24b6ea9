/* Linux's tree, Arm's data and perf's lists, with made-up events. */
#include "tests/support/tables.h"

#define LITTLE "0x00000000412fd050"
#define BIG "0x00000000414fd0b1"

static void write_amd_tables(const char *arch)
{
	write_file(text_of("%s/x86/mapfile.csv", arch),
		   "Family-model,Version,Filename,EventType\n"
		   "AuthenticAMD-99-([12][[:xdigit:]]|[[:xdigit:]]),v1,old,core\n"
		   "# Every other model\n"
		   "AuthenticAMD-99-[[:xdigit:]]+,v2,new,core\n");
	write_quoted(text_of("%s/x86/old/core.json", arch),
		     "[{'EventName': 'e', 'EventCode': '0x1c1'}]");
	write_quoted(
		text_of("%s/x86/new/virtual-memory.json", arch),
		"[{'EventName': 'e', 'EventCode': '0x2', 'PublicDescription': 'Only this'},"
		" {'EventName': 'newer', 'UMask': '0x3', 'Misspelt': 1.5},"
		" {'EventName': 'bytes', 'Unit': 'L3PMC', 'EventCode': '4', 'ScaleUnit': '6.25E-2MiB', 'PerPkg': '1'},"
		" {'MetricName': 'ratio', 'MetricExpr': 'e / newer', 'ScaleUnit': '100%'}]");
	write_quoted(text_of("%s/x86/new/metricgroups.json", arch), "{'Group': 'Text'}");
	write_quoted(
		text_of("%s/x86/new/counter.json", arch),
		"[{'Unit': 'core', 'CountersNumFixed': '2', 'CountersNumGeneric': 6}]");
	write_x86_machine("old", "AuthenticAMD", 99, 0x21, 0);
	write_x86_machine("new", "AuthenticAMD", 99, 0x31, 0);
	add_uncore_pmu("new", "amd_l3", 20);
}

static void the_first_matching_row_decides(void **state)
{
	(void)state;
	write_amd_tables("arch");
	import_ok("arch");
	assert_string_equal(opens_on("old", "e"), "cpu=0x1000000c1");
	assert_contains(opens_on("old", "newer"), "unknown-event: ");
	assert_string_equal(opens_on("new", "e,newer,bytes"),
			    "cpu=0x2 cpu=0x300 amd_l3=0x4");
	assert_contains(opens_on("new", "ratio"), "unknown-event: ");
}

static void linux_details_are_kept(void **state)
{
	(void)state;
	write_amd_tables("arch");
	import_ok("arch");
	assert_string_equal(details_on("new", "e"), "Only this||virtual memory||||0|1 |");
	assert_contains(details_on("new", "bytes"), "|0.0625 MiB|per-pkg");
	assert_string_equal(
		ask_catalog(
			"SELECT group_concat(general_counters || '+' || fixed_counters)"
			" FROM target WHERE general_counters"),
		"6+2");
}

static void an_absent_model_does_not_fall_to_a_later_row(void **state)
{
	(void)state;
	write_amd_tables("arch");
	run_ok("rm -r arch/x86/old");
	assert_contains(import_ok("arch"), "such as old;");
	assert_contains(opens_on("old", "e"), "unknown-event: ");
}

static void any_folder_on_the_way_may_be_named(void **state)
{
	static const char *const paths[] = { "k", "k/tools/perf/",
					     "k/tools/perf/pmu-events",
					     "k/tools/perf/pmu-events/arch/." };

	(void)state;
	write_amd_tables("k/tools/perf/pmu-events/arch");
	write_file("k/Makefile",
		   "# A kernel\nVERSION = 9\nPATCHLEVEL = 10\nSUBLEVEL = 2\n");
	write_file("k/arch/x86/Kconfig", "");
	for (size_t i = 0; i < PCAT_COUNT(paths); i++) {
		import_ok(paths[i]);
		assert_string_equal(
			ask_catalog(
				"SELECT group_concat(name || ' ' || version) FROM import"),
			"linux 9.10.2");
		assert_string_equal(opens_on("new", "e"), "cpu=0x2");
	}
	import_ok("k/tools/perf/pmu-events/arch/x86");
	assert_contains(run_pmucat("tables").out, "linux-x86");
}

static void a_renamed_x86_folder_gives_the_same_codes(void **state)
{
	static const char *const paths[] = { "copy", "tables.tar.gz" };

	(void)state;
	write_x86_machine("m", "GenuineIntel", 6, 0xee, 0);
	write_file("copy/mapfile.csv", "GenuineIntel-6-EE,v1,d,core\n");
	write_quoted("copy/d/pipeline.json",
		     "[{'EventName': 'INST_RETIRED.ANY', 'UMask': '0x1'}]");
	run_ok("tar -czf tables.tar.gz -C copy .");
	for (size_t i = 0; i < PCAT_COUNT(paths); i++) {
		run_ok("rm -f " TEST_CATALOG);
		import_ok(paths[i]);
		/* As perf's jevents.py has it. */
		assert_string_equal(opens_on("m", "INST_RETIRED.ANY"), "cpu=0xc0");
	}
}

static void the_second_cha_filter_is_moved_to_its_bits(void **state)
{
	(void)state;
	write_file("arch/x86/mapfile.csv", "GenuineIntel-6-55-[01234],v1,s,core\n");
	write_quoted(
		"arch/x86/s/uncore.json",
		"[{'EventName': 'low', 'Unit': 'CHA', 'EventCode': '0x35', 'Filter': 'config1=0x433'},"
		" {'EventName': 'high', 'Unit': 'CHA', 'EventCode': '0x35', 'Filter': 'config1=0x43300000000'},"
		" {'EventName': 'port', 'Unit': 'CHA', 'EventCode': '0x35', 'Filter': 'ch_mask=0x1f'}]");
	write_x86_machine("m", "GenuineIntel", 6, 0x55, 4);
	add_uncore_pmu("m", "uncore_cha_0", 20);
	import_ok("arch");
	assert_string_equal(opens_on("m", "low"), "uncore_cha_0=0x35/0x43300000000");
	assert_string_equal(opens_on("m", "high"), "uncore_cha_0=0x35/0x43300000000");
	assert_string_equal(opens_on("m", "port"), "uncore_cha_0=0x1f000000035");
}

static void write_arm_tables(void)
{
	write_file("arch/arm64/mapfile.csv", "0x00000000410fd050,v1,maker/little,core\n"
					     "0x00000000415fd0b0,v1,maker/later,core\n"
					     "0x00000000410fd0b0,v1,maker/big,core\n");
	write_quoted(
		"arch/arm64/standard.json",
		"[{'EventName': 'STD', 'EventCode': '0x11', 'BriefDescription': 'Inherited'},"
		" {'EventName': 'UNUSED', 'EventCode': '0x12'},"
		" {'MetricName': 'share', 'MetricExpr': 'STD / UNUSED'}]");
	write_quoted(
		"arch/arm64/maker/little/a.json",
		"[{'ArchStdEvent': 'std', 'PublicDescription': 'Its own'},"
		" {'ArchStdEvent': 'share'}, {'EventName': 'OWN', 'EventCode': '0xc1'}]");
	write_quoted(
		"arch/arm64/maker/big/a.json",
		"[{'EventName': 'OWN', 'EventCode': '0xc2'},"
		" {'EventName': 'hits', 'Unit': 'hisi_sccl,l3c', 'ConfigCode': '0x100000002'}]");
	write_quoted("arch/arm64/maker/later/a.json",
		     "[{'EventName': 'OWN', 'EventCode': '0xc3'}]");
	write_arm_machine("m", LITTLE, BIG);
}

static void each_arm_core_takes_the_table_of_its_midr(void **state)
{
	(void)state;
	write_arm_tables();
	add_uncore_pmu("m", "hisi_sccl3_l3c1", 20);
	import_ok("arch");
	assert_string_equal(opens_on("m", "OWN"),
			    "armv8_pmuv3_0=0xc1 armv8_pmuv3_1=0xc2");
	assert_string_equal(opens_on("m", "STD"), "armv8_pmuv3_0=0x11");
	assert_contains(details_on("m", "STD"), "Inherited|Its own|");
	assert_contains(opens_on("m", "UNUSED"), "unknown-event: ");
	assert_string_equal(opens_on("m", "hits"), "hisi_sccl3_l3c1=0x100000002");
}

static void a_device_takes_the_table_of_its_identifier(void **state)
{
	(void)state;
	write_arm_tables();
	write_quoted(
		"arch/arm64/soc/sys/ddr.json",
		"[{'EventName': 'reads', 'Unit': 'ddr', 'EventCode': '1', 'Compat': '(43|44).*'},"
		" {'EventName': 'reads', 'Unit': 'ddr', 'EventCode': '2', 'Compat': 'v2'}]");
	for (int i = 0; i < 4; i++)
		add_uncore_pmu("m", text_of("ddr_%d", i), 20 + i);
	add_uncore_pmu("m", "other", 30);
	write_tree("m", "PMU/ddr_0/identifier: 4401\nPMU/ddr_1/identifier: v2\n"
			"PMU/ddr_2/identifier: v21\nPMU/other/identifier: v2\n");
	import_ok("arch");
	assert_string_equal(opens_on("m", "reads"), "ddr_0=0x1 ddr_1=0x2");
}

static void an_undefined_standard_event_is_an_error(void **state)
{
	(void)state;
	write_arm_tables();
	write_quoted("arch/arm64/maker/big/b.json", "[\n{\n'ArchStdEvent': 'LOST'}]");
	assert_contains(import_refused("arch"), "arch/arm64/maker/big/b.json:3: ");
}

static void write_arm_data(void)
{
	write_quoted(
		"data/pmu/big.json",
		"{'_type': 'Events', 'cpuid': '0x41d0b', 'counters': 6, 'timestamp': 'Tue Mar  4 10:00:00 2025', 'events': ["
		" {'name': 'OWN', 'code': 300, 'description': 'Text', 'component': 'L2'},"
		" {'code': 1}, {'name': 'WIRE', 'event_lsb': 3}]}");
	write_quoted("data/pmu/common.json", "{'events': [{'name': 'ANY', 'code': 17}]}");
	write_quoted("data/pmu/pmu-schema.json", "{'type': 'object'}");
}

static void arms_own_table_wins_on_its_core(void **state)
{
	(void)state;
	write_arm_tables();
	write_arm_data();
	import_ok("data arch");
	assert_string_equal(opens_on("m", "OWN"),
			    "armv8_pmuv3_0=0xc1 armv8_pmuv3_1=0x12c");
	assert_string_equal(details_on("m", "armv8_pmuv3_1/OWN/"), "Text||L2||||0|1 |");
	assert_contains(opens_on("m", "WIRE"), "unknown-event: ");
	assert_contains(opens_on("m", "ANY"), "unknown-event: ");
	assert_contains(run_pmucat("tables").out, "2025-03-04");
	assert_string_equal(ask_catalog("SELECT max(general_counters) FROM target"), "6");
}

static void an_arm_file_names_its_core_or_is_told_it(void **state)
{
	(void)state;
	write_arm_machine("m", LITTLE, BIG);
	write_arm_data();
	assert_contains(
		import_ok("--cpu 0x410fd050 data/pmu/big.json data/pmu/common.json"),
		"big.json: names its own CPUs");
	assert_string_equal(opens_on("m", "OWN,ANY"),
			    "armv8_pmuv3_1=0x12c armv8_pmuv3_0=0x11");
}

static void a_members_name_may_be_typed_otherwise(void **state)
{
	(void)state;
	write_x86_machine("m", "AuthenticAMD", 25, 1, 1);
	write_quoted(
		"typed.json",
		"[{'eventname': 'e', 'EventCode': '0x41', 'Umask': '0x3f', ' counterMask ': 2}]");
	import_ok("--sysroot m typed.json");
	assert_string_equal(opens_on("m", "e"), "cpu=0x2003f41");

	write_arm_machine("arm", LITTLE, BIG);
	write_quoted("data/pmu/big.json",
		     "{'CPUID': '0x41d0b', 'events': [{'Name': 'OWN', 'Code': 300}]}");
	import_ok("data");
	assert_string_equal(opens_on("arm", "OWN"), "armv8_pmuv3_1=0x12c");
}

static void write_dump(const char *noise)
{
	write_quoted(
		"dump.json",
		text_of("[\n{'EventName': 'cs', 'EventType': 'Software event'},\n"
			"{'EventName': 'a.b', 'EventType': 'Kernel PMU event', 'Topic': 'cache',"
			" 'BriefDescription': 'Error: only prose', 'Encoding': 'cpu/event=0x24,period=0x3e8,umask=4/'}%s,\n"
			"{'EventName': 'power/heat/', 'EventType': 'Kernel PMU event', 'ScaleUnit': '0.5K', 'Encoding': 'power/event=2/'},\n"
			"{'EventName': 'wall', 'EventType': 'Kernel PMU event', 'Encoding': 'tool/config=1/'},\n"
			"{'MetricName': 'ratio', 'MetricExpr': 'a / b'}\n]",
			noise));
	write_x86_machine("m", "GenuineIntel", 6, 0xee, 1);
	add_uncore_pmu("m", "power", 20);
}

static void a_dump_comes_through_a_pipe(void **state)
{
	(void)state;
	write_dump("");
	run_ok("cat dump.json | pmucat --db " TEST_CATALOG " --sysroot m import -");
	assert_string_equal(opens_on("m", "a.b,heat"), "cpu=0x424 power=0x2");
	assert_string_equal(details_on("m", "a.b"),
			    "Error: only prose||cache||||1000|1 |");
	assert_contains(details_on("m", "heat"), "|0.5 K|");
	assert_contains(opens_on("m", "wall"), "unknown-event: ");
}

static void a_message_in_a_dump_is_skipped(void **state)
{
	(void)state;
	write_dump("Error: no tracing here\n");
	assert_contains(
		import_ok("--sysroot m dump.json"),
		"dump.json:3: skipped a message from perf: Error: no tracing here");
	assert_string_equal(opens_on("m", "a.b,heat"), "cpu=0x424 power=0x2");
}

static void a_dump_from_another_machine_is_pointed_out(void **state)
{
	(void)state;
	write_dump("");
	write_x86_machine("other", "AuthenticAMD", 25, 1, 1);
	assert_string_equal(import_ok("--sysroot m dump.json"), "");
	assert_string_equal(import_ok("--cpu GenuineIntel-6-EF dump.json"), "");
	assert_contains(import_ok("--sysroot other dump.json"),
			"now serves AuthenticAMD-25-1, but has events of power");
}

static void a_dump_follows_the_cores_and_not_their_numbers(void **state)
{
	(void)state;
	write_arm_machine("m", LITTLE, BIG);
	write_arm_machine("swapped", BIG, LITTLE);
	write_quoted(
		"dump.json",
		"[{'EventName': 'e', 'EventType': 'Kernel PMU event', 'Encoding': 'armv8_pmuv3_0/event=1/'},"
		" {'EventName': 'e', 'EventType': 'Kernel PMU event', 'Encoding': 'armv8_pmuv3_1/event=2/'}]");
	import_ok("--sysroot m dump.json");
	assert_string_equal(opens_on("m", "e"), "armv8_pmuv3_0=0x1 armv8_pmuv3_1=0x2");
	assert_string_equal(opens_on("swapped", "e"),
			    "armv8_pmuv3_0=0x2 armv8_pmuv3_1=0x1");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(the_first_matching_row_decides),
		SCRATCH_TEST(linux_details_are_kept),
		SCRATCH_TEST(an_absent_model_does_not_fall_to_a_later_row),
		SCRATCH_TEST(any_folder_on_the_way_may_be_named),
		SCRATCH_TEST(a_renamed_x86_folder_gives_the_same_codes),
		SCRATCH_TEST(the_second_cha_filter_is_moved_to_its_bits),
		SCRATCH_TEST(each_arm_core_takes_the_table_of_its_midr),
		SCRATCH_TEST(a_device_takes_the_table_of_its_identifier),
		SCRATCH_TEST(an_undefined_standard_event_is_an_error),
		SCRATCH_TEST(arms_own_table_wins_on_its_core),
		SCRATCH_TEST(an_arm_file_names_its_core_or_is_told_it),
		SCRATCH_TEST(a_members_name_may_be_typed_otherwise),
		SCRATCH_TEST(a_dump_comes_through_a_pipe),
		SCRATCH_TEST(a_message_in_a_dump_is_skipped),
		SCRATCH_TEST(a_dump_from_another_machine_is_pointed_out),
		SCRATCH_TEST(a_dump_follows_the_cores_and_not_their_numbers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
