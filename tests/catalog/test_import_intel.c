/* Intel's format. The events are made up; their bits follow from the register layouts. */
#include "tests/support/tables.h"

#define MAP_HEADER \
	"Family-model,Version,Filename,EventType,Core Type,Native Model ID,Core Role Name\n"

static void write_events(const char *path, const char *events)
{
	write_quoted(
		path,
		text_of("{'Header': {'Version': '1.5', 'DatePublished': '02/03/2024'},\n"
			"'Events': [\n%s\n]}",
			events));
}

/* Imports the events for a family 6 machine "m" of that model. */
static void import_for_model(int model, const char *events)
{
	write_x86_machine("m", "GenuineIntel", 6, model, 1);
	write_events("events.json", events);
	assert_string_equal(import_ok("--sysroot m events.json"), "");
}

static void core_members_become_fields(void **state)
{
	(void)state;
	import_for_model(
		0xee,
		"{'EventName': 'A.ALL', 'EventCode': '0X1b ', 'UMask': '7', 'CounterMask': '12',"
		" 'Invert': '1', 'EdgeDetect': '1', 'AnyThread': '1', 'Equal': '0'},"
		"{'EventName': 'A.WIDE', 'EventCode': '0x1b', 'UMask': '0x01', 'UMaskExt': '0x02'},"
		"{'EventName': 'A.RENAMED', 'EventCode': '0x1b', 'UMask': 'na', 'UMask2': '0x03'}");
	assert_string_equal(opens_on("m", "a.all"), "cpu=0xca4071b");
	assert_string_equal(opens_on("m", "A.WIDE"), "cpu=0x2000000011b");
	assert_string_equal(opens_on("m", "A.RENAMED"), "cpu=0x3000000001b");
}

static void extra_registers_go_to_config1(void **state)
{
	(void)state;
	import_for_model(
		0xee,
		"{'EventName': 'BOTH', 'EventCode': '0xB7, 0xBB', 'UMask': '0x01',"
		" 'MSRIndex': '0x1a6,0x1a7', 'MSRValue': '0xF000000000000001'},"
		"{'EventName': 'SECOND', 'EventCode': '0xB7', 'UMask': '0x01,0x02',"
		" 'MSRIndex': '0x1a7', 'MSRValue': '0x5'},"
		"{'EventName': 'SLOW', 'EventCode': '0xcd', 'MSRIndex': '0x3F6', 'MSRValue': '0x40'},"
		"{'EventName': 'NONE', 'EventCode': '0x10', 'MSRIndex': '0x00', 'MSRValue': '0x00'},"
		"{'EventName': 'NOVEL', 'EventCode': '0x11', 'MSRIndex': '0x999', 'MSRValue': '1'}");
	assert_string_equal(opens_on("m", "BOTH"), "cpu=0x1b7/0xf000000000000001");
	assert_string_equal(opens_on("m", "SECOND"), "cpu=0x2b7/0x5");
	assert_string_equal(opens_on("m", "SLOW"), "cpu=0xcd/0x40");
	assert_string_equal(opens_on("m", "NONE"), "cpu=0x10");
	assert_contains(opens_on("m", "NOVEL"), "unavailable: ");
	assert_contains(opens_on("m", "NOVEL"), "register 0x999");
}

static void fixed_counters_get_the_kernels_codes(void **state)
{
	(void)state;
	import_for_model(
		0xee,
		"{'EventName': 'INST_RETIRED.ANY', 'EventCode': '0', 'UMask': '1', 'Counter': 'Fixed counter 0'},"
		"{'EventName': 'CPU_CLK_UNHALTED.THREAD_ANY', 'EventCode': '0', 'UMask': '2', 'AnyThread': '1', 'Counter': 'Fixed counter 1'},"
		"{'EventName': 'TOPDOWN.SLOTS', 'EventCode': '0', 'UMask': '4', 'Counter': 'Fixed counter 3'},"
		"{'EventName': 'CPU_CLK_UNHALTED.REF', 'EventCode': '0x3c', 'UMask': '1', 'Counter': '0,1'},"
		"{'EventName': 'LOW', 'EventCode': '1', 'Counter': '0, 1'},"
		"{'EventName': 'HIGH', 'EventCode': '2', 'Counter': '2,3,5'}");
	assert_string_equal(opens_on("m", "INST_RETIRED.ANY"), "cpu=0xc0");
	assert_string_equal(opens_on("m", "CPU_CLK_UNHALTED.THREAD_ANY"), "cpu=0x20003c");
	assert_string_equal(opens_on("m", "TOPDOWN.SLOTS"), "cpu=0x400");
	assert_string_equal(opens_on("m", "CPU_CLK_UNHALTED.REF"), "cpu=0x13c");
	assert_contains(details_on("m", "TOPDOWN.SLOTS"), "|fixed|");
	assert_contains(details_on("m", "HIGH"), "|2-3,5|");
	assert_string_equal(
		ask_catalog(
			"SELECT general_counters || '+' || fixed_counters FROM target"),
		"6+3");
}

static void uncore_members_become_fields(void **state)
{
	(void)state;
	add_uncore_pmu("m", "uncore_cha_0", 20);
	add_uncore_pmu("m", "uncore_cha_1", 21);
	add_uncore_pmu("m", "uncore_iio_0", 22);
	add_uncore_pmu("m", "uncore_qpi_0", 23);
	import_for_model(
		0xee,
		"{'EventName': 'EXT', 'Unit': 'CHA', 'EventCode': '0x36', 'UMask': '0x00', 'UMaskExt': '0x4'},"
		"{'EventName': 'PORT', 'Unit': 'IIO', 'EventCode': '0x83', 'UMask': '0x04', 'PortMask': '0x02', 'FCMask': '0x07', 'UMaskExt': '0x70020'},"
		"{'EventName': 'SEL', 'Unit': 'QPI LL', 'EventCode': '0x02', 'UMask': '0x18', 'ExtSel': '1'},"
		"{'EventName': 'CLOCK', 'Unit': 'IIO', 'EventCode': '0x00', 'UMask': '0x01', 'Counter': 'FIXED'},"
		"{'EventName': 'SET', 'Unit': 'IIO', 'EventCode': '0x35', 'Filter': 'Filter1', 'FILTER_VALUE': '0x433'},"
		"{'EventName': 'UNSET', 'Unit': 'IIO', 'EventCode': '0x34', 'Filter': 'Box[3:0]', 'FILTER_VALUE': '0'}");
	assert_string_equal(opens_on("m", "EXT"),
			    "uncore_cha_0=0x400000036 uncore_cha_1=0x400000036");
	assert_string_equal(opens_on("m", "PORT"), "uncore_iio_0=0x702000000483");
	assert_string_equal(opens_on("m", "SEL"), "uncore_qpi_0=0x201802");
	assert_string_equal(opens_on("m", "CLOCK"), "uncore_iio_0=0xff");
	assert_string_equal(opens_on("m", "SET"), "uncore_iio_0=0x35/0x43300000000");
	assert_contains(details_on("m", "UNSET"), "depends on the filter Box[3:0]");
}

static const char *warnings_of(const char *spec)
{
	struct outcome outcome = run_pmucat(text_of("--sysroot m encode %s", spec));

	assert_int_equal(outcome.status, 0);
	return outcome.err;
}

static void a_filter_left_at_zero_gets_a_warning(void **state)
{
	(void)state;
	add_uncore_pmu("m", "uncore_cha_0", 20);
	add_uncore_pmu("m", "uncore_iio_0", 21);
	write_tree("m", "PMU/uncore_cha_0/format/filter_state: config1:17-26\n"
			"PMU/uncore_cha_0/format/filter_opc: config1:41-50\n");
	import_for_model(
		0xee,
		"{'EventName': 'OPC', 'Unit': 'CHA', 'EventCode': '1', 'Filter': 'Box1[9:0]'},"
		"{'EventName': 'SET', 'Unit': 'CHA', 'EventCode': '2', 'Filter': 'Filter1', 'FILTER_VALUE': '3'},"
		"{'EventName': 'PORT', 'Unit': 'IIO', 'EventCode': '3', 'Filter': 'fc, chnl'},"
		"{'EventName': 'X_LLC_LOOKUP.A', 'Unit': 'CHA', 'EventCode': '4', 'Filter': 'na'},"
		"{'EventName': 'Y_LLC_LOOKUP.A', 'Unit': 'IIO', 'EventCode': '4'}");
	assert_contains(warnings_of("OPC"),
			"OPC may count nothing while its filter Box1[9:0] is zero");
	assert_contains(warnings_of("OPC/filter_opc=0/"), "filter_opc, filter_state");
	assert_contains(warnings_of("X_LLC_LOOKUP.A/filter_opc=1/"),
			"while filter_state is zero");
	assert_lacks(warnings_of("OPC/filter_opc=1/ SET PORT Y_LLC_LOOKUP.A"
				 " X_LLC_LOOKUP.A/filter_state=1/"),
		     "count nothing");
}

static void free_running_counters_get_their_own_pmu(void **state)
{
	(void)state;
	add_uncore_pmu("m", "uncore_iio_0", 20);
	add_uncore_pmu("m", "uncore_iio_free_running_0", 21);
	add_uncore_pmu("m", "uncore_imc_free_running_0", 22);
	add_uncore_pmu("m", "uncore_imc_free_running_1", 23);
	import_for_model(
		0xee,
		"{'EventName': 'X_BANDWIDTH_OUT.PART3', 'Unit': 'IIO', 'EventCode': '0', 'Counter': '12', 'CounterType': 'FREERUN'},"
		"{'EventName': 'X_MC1_RDCAS_COUNT', 'Unit': 'iMC', 'EventCode': '0', 'CounterType': 'FREERUN'},"
		"{'EventName': 'X_NOVEL', 'Unit': 'IIO', 'EventCode': '0', 'CounterType': 'FREERUN'}");
	assert_string_equal(opens_on("m", "X_BANDWIDTH_OUT.PART3"),
			    "uncore_iio_free_running_0=0x33ff");
	assert_string_equal(opens_on("m", "X_MC1_RDCAS_COUNT"),
			    "uncore_imc_free_running_1=0x20ff");
	assert_contains(opens_on("m", "X_NOVEL"), "unavailable: ");
}

static void the_clock_is_where_each_model_has_it(void **state)
{
	static const char clock[] =
		"{'EventName': 'TICK', 'Unit': 'NCU', 'EventCode': '0', 'Counter': 'FIXED'}";

	(void)state;
	add_uncore_pmu("m", "uncore_cbox_0", 20);
	add_uncore_pmu("m", "uncore_cbox_1", 21);
	add_uncore_pmu("m", "uncore_clock", 22);
	add_uncore_pmu("m", "uncore_cncu", 23);
	import_for_model(0x5e, clock);
	assert_string_equal(opens_on("m", "TICK"), "uncore_cbox_0=0xff");
	import_for_model(0xaa, clock);
	assert_string_equal(opens_on("m", "TICK"), "uncore_cncu=0xff");
	import_for_model(0x8c, clock);
	assert_string_equal(opens_on("m", "TICK"), "uncore_clock=0xff");
}

static void old_power_units_need_no_umask(void **state)
{
	(void)state;
	write_tree("m", "PMU/uncore_pcu/type: 20\nPMU/uncore_pcu/cpumask: 0\n"
			"PMU/uncore_pcu/format/event: config:0-7\n"
			"PMU/uncore_pcu/format/occ_sel: config:14-15\n");
	import_for_model(
		0x3f,
		"{'EventName': 'UNC_P_POWER_STATE_OCCUPANCY.DEEP', 'Unit': 'PCU', 'EventCode': '0x80', 'UMask': '0xC0'}");
	assert_string_equal(opens_on("m", "UNC_P_POWER_STATE_OCCUPANCY.DEEP"),
			    "uncore_pcu=0xc080");
}

static void what_the_kernel_cannot_hold_is_unavailable(void **state)
{
	(void)state;
	add_uncore_pmu("m", "uncore_cha_0", 20);
	import_for_model(
		0xee,
		"{'EventName': 'T.WIDE', 'Unit': 'CHA', 'EventCode': '1', 'UMask': '1', 'UMaskExt': '0x10'},"
		"{'EventName': 'T.EQUAL', 'EventCode': '1', 'Equal': '1'},"
		"{'EventName': 'T.NO_BOX', 'Unit': 'NCU', 'EventCode': '1'}");
	assert_contains(opens_on("m", "T.WIDE"), "unavailable: ");
	assert_contains(opens_on("m", "T.WIDE"), "0xfff");
	assert_contains(opens_on("m", "T.EQUAL"), "unavailable: ");
	assert_contains(opens_on("m", "T.NO_BOX"), "uncore_clock");
	assert_lacks(run_pmucat("--sysroot m list --source intel").out, "T.");
	assert_contains(run_pmucat("--sysroot m list --source intel --all").out,
			"T.NO_BOX");
}

static void details_are_kept(void **state)
{
	(void)state;
	import_for_model(
		0xee,
		"{'EventName': 'FULL', 'EventCode': '1', 'BriefDescription': 'Short', 'PublicDescription': 'Longer',"
		" 'Errata': 'X1, X2', 'Counter': '0,1,2,3', 'PEBS': '2', 'SampleAfterValue': '1009', 'Deprecated': '1'},"
		"{'EventName': 'BARE', 'EventCode': '2', 'BriefDescription': 'Short', 'PublicDescription': '0',"
		" 'Errata': 'null', 'Precise': '1', 'Deprecated': '0'},"
		"{'EventName': 'OLD:request=A:response=B.C', 'EventCode': '3'}");
	assert_string_equal(details_on("m", "FULL"),
			    "Short|Longer||X1, X2|0-3|required|1009|1 |deprecated");
	assert_string_equal(details_on("m", "BARE"), "Short|||||supported|0|1 |");
	assert_string_equal(opens_on("m", "OLD.A.B.C"), "cpu=0x3");
}

static void a_bare_list_loads_too(void **state)
{
	(void)state;
	write_x86_machine("m", "GenuineIntel", 6, 0xee, 1);
	write_quoted("list.json", "[{'EventName': 'E', 'EventCode': '0xB7, 0xBB'}]");
	import_ok("--sysroot m list.json");
	assert_string_equal(opens_on("m", "E"), "cpu=0xb7");
}

static void every_matching_row_counts(void **state)
{
	(void)state;
	write_file("repo/mapfile.csv", MAP_HEADER
		   "GenuineIntel-6-55-[01234],V1,/A/early.json,core,,,\n"
		   "GenuineIntel-6-55-[56789],V2,/A/late.json,core,,,\n"
		   "GenuineIntel-6-55-[56789],V2,/A/box.json,uncore experimental,,,\n"
		   "GenuineIntel-6-55-[56789],V2,/A/unread.json,metrics,,,\n"
		   "GenuineIntel-6-5,V3,/A/early.json,core,,,\n");
	write_events("repo/A/early.json", "{'EventName': 'E', 'EventCode': '1'}");
	write_events("repo/A/late.json", "{'EventName': 'E', 'EventCode': '2'}");
	write_events("repo/A/box.json",
		     "{'EventName': 'B', 'Unit': 'CBO', 'EventCode': '3'}");
	write_x86_machine("early", "GenuineIntel", 6, 0x55, 4);
	write_x86_machine("late", "GenuineIntel", 6, 0x55, 7);
	write_x86_machine("other", "GenuineIntel", 6, 0x56, 4);
	add_uncore_pmu("late", "uncore_cbox_0", 20);
	import_ok("repo");
	assert_string_equal(opens_on("early", "E"), "cpu=0x1");
	assert_string_equal(opens_on("late", "E,B"), "cpu=0x2 uncore_cbox_0=0x3");
	assert_contains(opens_on("other", "E"), "unknown-event: ");
	assert_contains(run_pmucat("tables").out, "2024-02-03");
}

static void a_row_of_an_unknown_type_is_pointed_out(void **state)
{
	const char *warnings;

	(void)state;
	write_file("repo/mapfile.csv",
		   MAP_HEADER "GenuineIntel-6-EE,V1,/A/a.json,core,,,\n"
			      "GenuineIntel-6-EE,V1,/A/matrix.json,offcore,,,\n"
			      "GenuineIntel-6-EE,V1,/A/b.json,uncoer,,,\n"
			      "GenuineIntel-6-EF,V1,/A/c.json,uncoer,,,\n");
	write_events("repo/A/a.json", "{'EventName': 'E', 'EventCode': '1'}");
	warnings = import_ok("repo");
	assert_contains(warnings,
			"mapfile.csv:4: left out the files of the unknown type 'uncoer'");
	assert_lacks(warnings, "mapfile.csv:3");
	assert_lacks(warnings, "mapfile.csv:5");
}

static void each_kind_of_core_takes_its_own_file(void **state)
{
	(void)state;
	write_file("repo/mapfile.csv", MAP_HEADER
		   "GenuineIntel-6-97,V1,/H/small.json,hybridcore,0x20,0x1,Atom\n"
		   "GenuineIntel-6-97,V1,/H/big.json,hybridcore,0x40,0x1,Core\n"
		   "GenuineIntel-6-97,V1,/H/big.json,hybridcore,0x60,0x1,Giant\n"
		   "GenuineIntel-6-BE,V1,/H/small.json,core,,,\n");
	write_events("repo/H/small.json", "{'EventName': 'E', 'EventCode': '1'}");
	write_events("repo/H/big.json", "{'EventName': 'E', 'EventCode': '2'}");
	write_hybrid_machine("hybrid");
	write_x86_machine("plain", "GenuineIntel", 6, 0xbe, 0);
	assert_contains(import_ok("repo"), "mapfile.csv:4: left out");
	assert_string_equal(opens_on("hybrid", "cpu_atom/E/,cpu_core/E/"),
			    "cpu_atom=0x1 cpu_core=0x2");
	assert_string_equal(opens_on("plain", "E"), "cpu=0x1");
}

static void one_file_never_serves_both_kinds_of_core(void **state)
{
	(void)state;
	write_hybrid_machine("m");
	write_events("small.json", "{'EventName': 'E', 'EventCode': '1'}");
	assert_contains(import_refused("--sysroot m small.json"), "--pmu cpu_atom");
	assert_contains(import_refused("--sysroot m --pmu cpu_tiny small.json"),
			"cpu_tiny");
	import_ok("--cpu GenuineIntel-6-97 small.json");
	assert_contains(opens_on("m", "E"), "unavailable: ");
	import_ok("--sysroot m --pmu cpu_atom small.json");
	assert_string_equal(opens_on("m", "E"), "cpu_atom=0x1");
}

static void a_sparse_checkout_loads_but_a_lost_file_does_not(void **state)
{
	(void)state;
	write_file("repo/mapfile.csv",
		   MAP_HEADER "GenuineIntel-6-EE,V1,/A/a.json,core,,,\n"
			      "GenuineIntel-6-EF,V1,/B/b.json,core,,,\n");
	write_events("repo/A/a.json", "{'EventName': 'E', 'EventCode': '1'}");
	assert_contains(import_ok("repo"), "is absent, such as B;");
	write_file("repo/B/other.txt", "");
	assert_contains(import_refused("repo"), "repo/B/b.json: No such file");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(core_members_become_fields),
		SCRATCH_TEST(extra_registers_go_to_config1),
		SCRATCH_TEST(fixed_counters_get_the_kernels_codes),
		SCRATCH_TEST(uncore_members_become_fields),
		SCRATCH_TEST(a_filter_left_at_zero_gets_a_warning),
		SCRATCH_TEST(free_running_counters_get_their_own_pmu),
		SCRATCH_TEST(the_clock_is_where_each_model_has_it),
		SCRATCH_TEST(old_power_units_need_no_umask),
		SCRATCH_TEST(what_the_kernel_cannot_hold_is_unavailable),
		SCRATCH_TEST(details_are_kept),
		SCRATCH_TEST(a_bare_list_loads_too),
		SCRATCH_TEST(every_matching_row_counts),
		SCRATCH_TEST(a_row_of_an_unknown_type_is_pointed_out),
		SCRATCH_TEST(each_kind_of_core_takes_its_own_file),
		SCRATCH_TEST(one_file_never_serves_both_kinds_of_core),
		SCRATCH_TEST(a_sparse_checkout_loads_but_a_lost_file_does_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
