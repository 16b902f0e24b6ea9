/* perf's text, what tables and perf get wrong, and the hint that a table is missing. */
#include "tests/support/tables.h"

#define ARROW_LAKE 0xc5
#define HINT "pmucat update"

static void write_server(int model)
{
	write_x86_machine("m", "GenuineIntel", 6, model, 4);
	add_uncore_pmu("m", "uncore_cha_0", 20);
	add_uncore_pmu("m", "uncore_cha_1", 21);
}

static void the_text_of_an_older_perf_is_read(void **state)
{
	(void)state;
	write_server(0x55);
	write_file(
		"list.txt",
		"  cs OR context-switches                [Software event]\n"
		"  msr/tsc/                              [Kernel PMU event]\n"
		"\ncache:\n"
		"  core.event                          \n"
		"       [Wraps, and has\n"
		"        reads/writes\n"
		"and a line break]\n"
		"        cpu/event=0x51,period=0x3e8,umask=0x2/ \n"
		"\nuncore cache:\n"
		"  unc_cha_all                         \n"
		"       [Of all boxes. Unit: uncore_cha]\n"
		"        uncore_cha_0/event=0x35,config1=0x43/  MetricName: x\n"
		"  rNNN                                  [Raw hardware event descriptor]\n"
		"\nMetric Groups:\n\nGroup:\n  ratio\n       [Text]\n       [a/b]\n");
	assert_string_equal(import_ok("--sysroot m list.txt"), "");
	assert_string_equal(ask_catalog("SELECT count(*) FROM definition"), "2");
	assert_contains(details_on("m", "core.event"),
			"Wraps, and has reads/writes and a line break||cache||||1000|");
	assert_string_equal(
		opens_on("m", "core.event,unc_cha_all"),
		"cpu=0x251 uncore_cha_0=0x35/0x4300000000 uncore_cha_1=0x35/0x4300000000");
}

static void the_text_of_a_newer_perf_is_read(void **state)
{
	(void)state;
	write_server(0x8f);
	write_file("list.txt",
		   "  a:b                                   [Tracepoint event]\n"
		   "        tracepoint/config=0x1/\n"
		   "  own OR cpu/own/                       [Kernel PMU event]\n"
		   "        cpu/event=0x7/\n"
		   "\ncache:\n  wide\n       [Text. Unit: cpu]\n"
		   "        cpu/event=0x2a,\n"
		   "        offcore_rsp=0x3F803C0004/\n");
	assert_string_equal(import_ok("--sysroot m list.txt"), "");
	assert_string_equal(opens_on("m", "own,wide"), "cpu=0x7 cpu=0x2a/0x3f803c0004");
	write_file("list.txt", "cache:\n  cut\n       [Text]\n        cpu/event=0x2a,\n");
	assert_contains(import_refused("--sysroot m list.txt"),
			"list.txt:4: Encoding is");
	write_file("list.txt", "  first\n       [Text\n        cpu/event=0x1/\n"
			       "  second\n       [Text]\n        cpu/event=0x2/\n");
	assert_contains(import_refused("--sysroot m list.txt"),
			"list.txt:3: this encoding");
	write_file("list.txt", "cache:\n  plain\n       [Text]\n");
	assert_contains(import_refused("--sysroot m list.txt"), "without --details");
}

static void a_name_in_a_cut_list_never_gets_the_next_encoding(void **state)
{
	static const char *const sequels[] = {
		"--\n  second\n       [Text]\n",
		"  second\n       [Text]\n",
		"--\n        the end of another text]\n",
	};

	(void)state;
	write_server(0x8f);
	for (size_t i = 0; i < PCAT_COUNT(sequels); i++) {
		write_file(
			"list.txt",
			text_of("  first\n       [Text that\n%s        cpu/event=0x2/\n",
				sequels[i]));
		assert_contains(import_refused("--sysroot m list.txt"),
				"list.txt:3: the description above lacks its ']'");
	}
}

static void a_raw_control_character_in_a_dump_is_a_blank(void **state)
{
	(void)state;
	write_server(0x8f);
	write_quoted("dump.json",
		     "[{'EventName': 'e', 'EventType': 'Kernel PMU event',\n"
		     " 'BriefDescription': 'a\tb\001c\rd', 'Encoding': 'cpu/event=1/'}]");
	import_ok("--sysroot m dump.json");
	assert_contains(details_on("m", "e"), "a b c d|");
}

static void offcore_values_that_perf_cut_are_left_out(void **state)
{
	const char *text = "cache:\n  plain\n       [Text]\n        cpu/event=0x1/\n";

	(void)state;
	write_server(0x8f);
	for (int i = 0; i < 3; i++) {
		text = text_of(
			"%s  cut%d\n       [Text]\n        cpu/event=0x2a,offcore_rsp=0x3c000%d/\n",
			text, i, i);
		write_file("list.txt", text);
		assert_contains(import_ok("--sysroot m list.txt"), "32 bits");
	}
	assert_string_equal(ask_catalog("SELECT group_concat(name) FROM definition"),
			    "plain");
	/* Westmere's values are that narrow. */
	assert_string_equal(import_ok("--cpu GenuineIntel-6-2C list.txt"), "");
}

static void a_value_without_a_register_is_not_dropped(void **state)
{
	(void)state;
	write_server(0x8f);
	write_quoted(
		"t.json",
		"[{'EventName': 'placed', 'EventCode': '0xB7', 'MSRIndex': '0', 'MSRValue': '0x11', 'Offcore': '1'},"
		" {'EventName': 'loose', 'EventCode': '0xC6', 'MSRValue': '0x12'}]");
	assert_contains(import_ok("--sysroot m t.json"),
			"loose has the MSRValue 0x12 but no register");
	assert_string_equal(opens_on("m", "placed"), "cpu=0xb7/0x11");
	assert_contains(details_on("m", "loose"), "MSRValue 0x12 has no register");
}

static const char *warnings_of(const char *spec)
{
	return run_ok("pmucat --db " TEST_CATALOG " --sysroot m encode %s 2>&1", spec);
}

static void an_event_that_lost_bits_in_linux_warns(void **state)
{
	(void)state;
	write_server(0x8f);
	write_quoted(
		"linux.json",
		"[{'EventName': 'UNC_CHA_TOR_INSERTS.LOST', 'EventCode': '0x35', 'Unit': 'CHA'},"
		" {'EventName': 'UNC_CHA_TOR_INSERTS.WHOLE', 'EventCode': '0x35', 'UMask': '0x400', 'Unit': 'CHA'},"
		" {'EventName': 'UNC_CHA_CLOCKTICKS', 'EventCode': '0x1', 'Unit': 'CHA'}]");
	import_ok("--sysroot m linux.json");
	assert_contains(warnings_of("UNC_CHA_TOR_INSERTS.LOST"),
			"has lost its UMaskExt; `pmucat update intel`");
	assert_lacks(warnings_of("UNC_CHA_TOR_INSERTS.WHOLE UNC_CHA_CLOCKTICKS"), "lost");
	assert_lacks(warnings_of("UNC_CHA_TOR_INSERTS.LOST/umask=0x400/"), "lost");
	write_quoted(
		"intel.json",
		"{'Events': [{'EventName': 'UNC_CHA_TOR_INSERTS.LOST', 'EventCode': '0x35', 'Unit': 'CHA'}]}");
	import_ok("--sysroot m intel.json");
	assert_lacks(warnings_of("UNC_CHA_TOR_INSERTS.LOST"), "lost");
}

static void on_a_hybrid_cpu_only_the_core_that_lost_bits_warns(void **state)
{
	(void)state;
	write_hybrid_machine("m");
	run_ok("sed -i 's/^model: .*/model: %d/' m/proc/cpuinfo", ARROW_LAKE);
	write_quoted(
		"linux.json",
		"[{'EventName': 'BR_INST_RETIRED.COND_TAKEN_FWD', 'EventCode': '0xc4', 'Unit': 'cpu_core'},"
		" {'EventName': 'BR_INST_RETIRED.COND_TAKEN_FWD', 'EventCode': '0xc4', 'Unit': 'cpu_atom'}]");
	import_ok("--sysroot m linux.json");
	assert_contains(warnings_of("cpu_core/BR_INST_RETIRED.COND_TAKEN_FWD/"),
			"has lost");
	assert_lacks(warnings_of("cpu_atom/BR_INST_RETIRED.COND_TAKEN_FWD/"), "has lost");
}

static void check_hints(const char *root, int is_wanted)
{
	static const char *const commands[] = { "list",
						"list cycles",
						"search cycles",

						"search nothing_like_it",
						"encode nothing_like_it",
						"doctor" };

	for (size_t i = 0; i < PCAT_COUNT(commands); i++) {
		struct outcome outcome =
			run_pmucat(text_of("--sysroot %s %s", root, commands[i]));

		check_contains(text_of("%s: %s%s", commands[i], outcome.out, outcome.err),
			       HINT, is_wanted, __FILE__, __LINE__);
	}
}

static void a_missing_table_is_named_until_it_is_there(void **state)
{
	(void)state;
	write_x86_machine("m", "AuthenticAMD", 26, 2, 1);
	check_hints("m", 1);
	/* What perf only repeats from sysfs is no table. */
	write_quoted(
		"dump.json",
		"[{'EventName': 'e', 'EventType': 'Kernel PMU event', 'Encoding': 'cpu/event=1/'}]");
	import_ok("--sysroot m dump.json");
	check_hints("m", 1);
	write_quoted("t.json", "[{'EventName': 'e', 'EventCode': '1'}]");
	import_ok("--sysroot m t.json");
	check_hints("m", 0);
}

static void where_no_table_could_help_none_is_named(void **state)
{
	(void)state;
	write_x86_machine("virtual", "GenuineIntel", 6, 0x8f, 8);
	run_ok("rm -r virtual/sys/bus/event_source/devices/cpu");
	check_hints("virtual", 0);
	write_x86_machine("bulldozer", "AuthenticAMD", 21, 1, 0);
	check_hints("bulldozer", 0);
	write_arm_machine("apple", "0x611f0220", "0x611f0230");
	check_hints("apple", 0);
	write_arm_machine("cortex", "0x410fd050", "0x410fd0b0");
	check_hints("cortex", 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(the_text_of_an_older_perf_is_read),
		SCRATCH_TEST(the_text_of_a_newer_perf_is_read),
		SCRATCH_TEST(a_name_in_a_cut_list_never_gets_the_next_encoding),
		SCRATCH_TEST(a_raw_control_character_in_a_dump_is_a_blank),
		SCRATCH_TEST(offcore_values_that_perf_cut_are_left_out),
		SCRATCH_TEST(a_value_without_a_register_is_not_dropped),
		SCRATCH_TEST(an_event_that_lost_bits_in_linux_warns),
		SCRATCH_TEST(on_a_hybrid_cpu_only_the_core_that_lost_bits_warns),
		SCRATCH_TEST(a_missing_table_is_named_until_it_is_there),
		SCRATCH_TEST(where_no_table_could_help_none_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
