/* The rarer forms of perf's grammar. */
#include <linux/perf_event.h>
#include <string.h>

#include "base/buffer.h"
#include "base/limits.h"
#include "tests/support/answers.h"

#define TRACEFS "sys/kernel/tracing/events/"

static struct pmucat *open_with_tracepoints(void)
{
	return open_server(TRACEFS "syscalls/sys_enter_open/id: 601\n" TRACEFS
				   "syscalls/sys_enter_openat/id: 602\n" TRACEFS
				   "syscalls/sys_enter_read/id: 603\n" TRACEFS
				   "9p/9p_client_req/id: 604\n");
}

static void terms_for_perf_itself_change_no_attr(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cpu/event=0x3c,percore=1,metric-id=x/", "cpu 4 0x3c @0-7");
	assert_opens(cat, "cpu/percore,event=0x3c,no-inherit/", "cpu 4 0x3c @0-7");
	assert_opens(cat, "cs/call-graph=dwarf,stack-size=8192,max-stack=2,nr=1,time=0/",
		     "software 1 0x3 @0-7");
	assert_opens(cat, "cycles/branch_type=any_call,aux-output,aux-action=pause/",
		     "cpu 0 0x0 @0-7");
}

static void terms_for_perf_itself_are_checked(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_refused(cat, "cs/percore=2/", "value-range", "the maximum is 1");
	assert_refused(cat, "cs/max-stack=deep/", "syntax", "number");
	assert_refused(cat, "cs/call-graph/", "syntax", "needs a value");
	assert_refused(cat, "cs/branch_type=an/", "syntax", "any_call");
}

static void a_field_or_event_goes_before_a_term_of_perf(void **state)
{
	struct pmucat *cat = open_server(
		"PMU/cpu/format/nr: config2:0-7\nPMU/cpu/events/time: event=9");

	(void)state;
	assert_opens(cat, "cpu/time,nr=3/", "cpu 4 0x9 config2=0x3 @0-7");
}

static void the_latency_modifier_gets_a_warning(void **state)
{
	(void)state;
	assert_contains(spec_warnings(open_server(""), "instructions:R", NULL, NULL),
			"counts the event itself");
}

static void a_group_may_have_a_name(void **state)
{
	struct pmucat *cat = open_server("");
	struct pmucat_configs *configs =
		configs_of(cat, "cs,g{cycles,cs}:u,'a,b' {cs}", NULL, NULL);
	static const unsigned int groups[] = { 0, 1, 1, 2 };

	(void)state;
	assert_int_equal(pmucat_configs_get_count(configs), PCAT_COUNT(groups));
	for (size_t i = 0; i < PCAT_COUNT(groups); i++)
		assert_int_equal(pmucat_config_get_group(pmucat_configs_get(configs, i)),
				 groups[i]);
	assert_refused(cat, "{cs,g{cs}}", "syntax", "column 6");
	assert_refused(cat, "cycles:u{cs}", "syntax", "column 9");
}

static void a_name_may_have_quotes_or_a_last_colon(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cs:", "software 1 0x3 @0-7");
	assert_opens(cat, "'cs':k", "software 1 0x3 -user -hv @0-7");
	assert_refused(cat, "'cs", "syntax", "closing quote");
}

static void a_type_and_a_config_select_the_pmu(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "4:0x3c:u", "cpu 4 0x3c -kernel -hv @0-7");
	assert_opens(cat, "0x14:772/config1=1/",
		     "uncore_imc_0 20 0x304 config1=0x1 @0,4");
	assert_opens(cat, "0:1,3:0x10002", "cpu 0 0x1 @0-7; cpu 3 0x10002 @0-7");
	assert_string_equal(
		pmucat_event_get_unit(pmucat_config_get_event(
			pmucat_configs_get(configs_of(cat, "1:1", NULL, NULL), 0))),
		"msec");
	assert_refused(cat, "99:1", "unknown-pmu", "type 99");
	assert_refused(cat, "0x100000004:1", "value-range", "4294967295");
	assert_refused(cat, "4:0x3cz", "syntax", "column 3");
}

static void a_generic_type_opens_on_the_cores_that_it_names(void **state)
{
	struct pmucat *cat = open_hybrid("");

	(void)state;
	assert_opens(cat, "0:1",
		     "cpu_atom 0 0xa00000001 @4-7; cpu_core 0 0x400000001 @0-3");
	assert_opens(cat, "0:0xa00000001", "cpu_atom 0 0xa00000001 @4-7");
	assert_opens(cat, "4:0x3c", "cpu_core 4 0x3c @0-3");
	assert_opens(cat, "cpu_core/legacy-cache-config=0x10002/",
		     "cpu_core 3 0x400010002 @0-3");
	assert_refused(cat, "0:0x100000001", "unknown-pmu",
		       "no core PMU of this machine has type 1");
}

static void a_glob_gives_an_event_for_each_tracepoint(void **state)
{
	struct pmucat *cat = open_with_tracepoints();
	struct pmucat_configs *configs = configs_of(cat, "sys*:*open*:k,cs", NULL, NULL);
	static const char *const specs[] = { "syscalls:sys_enter_open:k",
					     "syscalls:sys_enter_openat:k", "cs" };

	(void)state;
	assert_opens(cat, "syscalls:sys_enter_open*",
		     "tracepoint 2 0x259 @0-7; tracepoint 2 0x25a @0-7");
	assert_opens(cat, "{syscalls:sys_enter_[r]ea?/max-stack=2/}:k",
		     "tracepoint 2 0x25b -user -hv @0-7");
	assert_opens(cat, "9p:9p_client_req,9p:*",
		     "tracepoint 2 0x25c @0-7; tracepoint 2 0x25c @0-7");
	assert_int_equal(pmucat_configs_get_count(configs), PCAT_COUNT(specs));
	for (size_t i = 0; i < PCAT_COUNT(specs); i++) {
		const struct pmucat_config *config = pmucat_configs_get(configs, i);

		assert_string_equal(pmucat_config_get_spec(config), specs[i]);
		assert_int_equal(pmucat_config_get_spec_position(config), i);
	}
	assert_contains(run_ok("pmucat --sysroot tree explain 'syscalls:*,cs'"),
			"sys_enter_read");
}

static void a_glob_needs_a_match_and_no_alias(void **state)
{
	struct pmucat *cat = open_with_tracepoints();
	const char *const specs[] = { "syscalls:*", NULL };

	(void)state;
	assert_refused(cat, "syscalls:sys_exit*:u", "unknown-event",
		       "no tracepoint matches 'syscalls:sys_exit*'");
	assert_int_equal(pmucat_add_alias(cat, "calls", specs), 0);
	assert_refused(cat, "calls", "unavailable", "not supported in an alias");
}

static void an_alias_may_look_like_a_glob(void **state)
{
	(void)state;
	write_file("a.yaml", "aliases: {'a*': r1a8}\n");
	assert_string_equal(
		run_ok("pmucat -m spr-2s --aliases a.yaml -j encode 'a*:u' | jq -jc '.[0].opens[0] | [.config, .exclude_kernel]'"),
		"[\"0x1a8\",1]");
}

static void globs_are_bounded(void **state)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pmucat *cat;

	(void)state;
	pcat_buffer_add(&text, "pmus: [{name: tracepoint}]\ntracepoints:\n  a:\n");
	for (int i = 0; i < PCAT_MAX_GLOB_MATCHES / 2; i++)
		pcat_buffer_printf(&text, "    e%d: %d\n", i, i);
	write_file("m.yaml", text.bytes);
	cat = must_open((struct pmucat_options){ .root = "m.yaml" });
	assert_int_equal(pmucat_configs_get_count(configs_of(cat, "a:*,*:*", NULL, NULL)),
			 PCAT_MAX_GLOB_MATCHES);
	assert_refused(cat, "a:*,*:*,?:e1", "value-range", "limit of 8192");
	pcat_buffer_clear(&text);
	for (int i = 0; i <= PCAT_MAX_GLOBS; i++)
		pcat_buffer_add(&text, i ? ",?:e1" : "?:e1");
	assert_refused(cat, text.bytes, "syntax", "256 tracepoint globs");
	assert_refused(cat, text_of("a:*%0*d", PCAT_MAX_GLOB_LENGTH, 0), "syntax",
		       "512 bytes");
}

static void a_tool_event_has_no_attr_and_no_cpus(void **state)
{
	struct pmucat *cat = open_server("");
	struct pmucat_configs *configs = configs_of(
		cat, "duration_time,user_time:u,tool/system_time,name=sys/", "1", NULL);
	static const char *const names[] = { "duration_time", "user_time",
					     "system_time" };
	struct perf_event_attr attr;

	(void)state;
	assert_int_equal(pmucat_configs_get_count(configs), PCAT_COUNT(names));
	assert_int_equal(pmucat_configs_next_cpu(configs, -1), -1);
	for (size_t i = 0; i < PCAT_COUNT(names); i++) {
		const struct pmucat_config *config = pmucat_configs_get(configs, i);
		const struct pmucat_event *event = pmucat_config_get_event(config);

		assert_string_equal(pmucat_event_get_name(event), names[i]);
		assert_string_equal(pmucat_event_get_unit(event), "ns");
		assert_string_equal(pmucat_config_get_pmu(config), "tool");
		assert_true(pmucat_fill_attr(cat, config, &attr, sizeof(attr)) < 0);
		assert_contains(pmucat_get_error(cat), "no perf_event_attr");
	}
	assert_refused(cat, "duration_time/config=1/", "unknown-term", "no attr");
}

static void every_command_takes_a_tool_event(void **state)
{
	(void)state;
	write_server();
	write_file("names.yaml", "aliases: {elapsed: duration_time}\n");
	assert_string_equal(
		run_ok("pmucat --sysroot tree encode --format perf '{duration_time,cycles,user_time,cs},{system_time}'"),
		"{cycles,cs},duration_time,user_time,system_time\n");
	assert_string_equal(run_ok("pmucat --sysroot tree encode --format c user_time"),
			    "/* user_time has no perf_event_attr */\n");
	assert_null(
		strstr(run_ok("pmucat --sysroot tree -j encode user_time"), "config"));
	assert_contains(
		run_ok("pmucat --sysroot tree plan '{duration_time,cycles,user_time}'"),
		"cycles");
	assert_contains(run_ok("pmucat --sysroot tree explain duration_time"),
			"Time that passed");
}

static void a_pmu_s_event_goes_before_a_tool_event(void **state)
{
	(void)state;
	assert_opens(open_server("PMU/cpu/events/user_time: event=7"), "user_time",
		     "cpu 4 0x7 @0-7");
}

static void what_perf_reads_from_files_is_not_supported(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_refused(cat, "tool/num_cpus/", "unknown-event", "not supported");
	assert_refused(cat, "%sdt_libc:setjmp", "unknown-event", "not supported");
	assert_refused(cat, "hwmon_acpitz/temp1/", "unknown-pmu", "not supported");
}

static void a_coresight_sink_gives_its_id(void **state)
{
	struct pmucat *cat = open_server("PMU/cs_etm/type: 9\n"
					 "PMU/cs_etm/format/sinkid: config2:0-31\n"
					 "PMU/cs_etm/sinks/tmc_etr0: 0xa6509eae\n"
					 "PMU/cs_etm/sinks/trbe0: far");

	(void)state;
	assert_opens(cat, "cs_etm/@tmc_etr0/u",
		     "cs_etm 9 0x0 config2=0xa6509eae -kernel -hv @0-7");
	assert_refused(cat, "cs_etm/@tmc_etf0/", "unknown-term",
		       "it has tmc_etr0, trbe0");
	assert_refused(cat, "cs_etm/@trbe0/", "unavailable", "damaged");
	assert_refused(cat, "cs_etm/@tmc_etr0=1/", "syntax", "not supported");
	assert_refused(cat, "cpu/@tmc_etr0/", "unknown-term", "not supported on cpu");
}

static void sinks_and_stray_files_are_stored_written_and_mocked(void **state)
{
	(void)state;
	write_server();
	write_tree(
		"tree",
		"PMU/cs_etm/type: 9\nPMU/cs_etm/format/sinkid: config2:0-31\n"
		"PMU/cs_etm/sinks/tmc_etr0: 0xa6509eae\nPMU/cs_etm/events/gone.scale: 2");
	run_ok("pmucat --sysroot tree scan --name board && pmucat -m board snapshot >m.yaml");
	run_ok("pmucat --sysroot m.yaml mock again && test -e again/sys/devices/cs_etm/events/gone.scale");
	assert_contains(run_ok("pmucat --sysroot again encode cs_etm/@tmc_etr0/"),
			"config2=0xa6509eae");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(terms_for_perf_itself_change_no_attr),
		HANDLE_TEST(terms_for_perf_itself_are_checked),
		HANDLE_TEST(a_field_or_event_goes_before_a_term_of_perf),
		HANDLE_TEST(the_latency_modifier_gets_a_warning),
		HANDLE_TEST(a_group_may_have_a_name),
		HANDLE_TEST(a_name_may_have_quotes_or_a_last_colon),
		HANDLE_TEST(a_type_and_a_config_select_the_pmu),
		HANDLE_TEST(a_generic_type_opens_on_the_cores_that_it_names),
		HANDLE_TEST(a_glob_gives_an_event_for_each_tracepoint),
		HANDLE_TEST(a_glob_needs_a_match_and_no_alias),
		HANDLE_TEST(an_alias_may_look_like_a_glob),
		HANDLE_TEST(globs_are_bounded),
		HANDLE_TEST(a_tool_event_has_no_attr_and_no_cpus),
		HANDLE_TEST(every_command_takes_a_tool_event),
		HANDLE_TEST(a_pmu_s_event_goes_before_a_tool_event),
		HANDLE_TEST(what_perf_reads_from_files_is_not_supported),
		HANDLE_TEST(a_coresight_sink_gives_its_id),
		HANDLE_TEST(sinks_and_stray_files_are_stored_written_and_mocked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
