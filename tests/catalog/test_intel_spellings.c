/* The names of Intel's metric files. The bits are those of Linux's x86 formats. */
#include "tests/support/answers.h"

#define TOPDOWN                                                 \
	"PMU/cpu/events/slots: event=0x00,umask=0x4\n"          \
	"PMU/cpu/events/topdown-retiring: event=0,umask=0x80\n" \
	"PMU/cpu/events/topdown-mem-bound: event=0,umask=0x87\n"

static void sup_and_user_are_levels(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "instructions:SUP", "cpu 4 0xc0 -user -hv @0-7");
	assert_opens(cat, "instructions:sup", "cpu 4 0xc0 -user -hv @0-7");
	assert_opens(cat, "instructions:USER", "cpu 4 0xc0 -kernel -hv @0-7");
	assert_opens(cat, "instructions:percore", "cpu 4 0xc0 @0-7");
}

static void u_with_a_number_replaces_the_umask(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "reads:u0xfc",
		     "uncore_imc_0 20 0xfc04 @0,4; uncore_imc_1 21 0xfc04 @0,4");
	assert_opens(cat, "instructions:u1:u", "cpu 4 0x1c0 -kernel -hv @0-7");
	assert_refused(cat, "instructions:u0x100", "value-range", "0xff");
}

static void fields_are_placed_by_the_format(void **state)
{
	struct pmucat *cat = open_server(
		"PMU/cpu/format/eq: config:36\n"
		"PMU/cpu/format/offcore_rsp: config1:0-63\n"
		"PMU/cpu/events/ocr: event=0x2a,umask=1,offcore_rsp=0x3f3fc00002\n");

	(void)state;
	assert_opens(cat, "instructions:c8:i1:eq1", "cpu 4 0x10088000c0 @0-7");
	assert_opens(cat, "ocr:ocr_msr_val=0x103b800002",
		     "cpu 4 0x12a config1=0x103b800002 @0-7");
	assert_refused(cat, "reads:eq1", "unknown-term", "no term 'eq'");
}

static void filter1_replaces_the_upper_half_of_config1(void **state)
{
	struct pmucat *cat = open_server(
		"PMU/uncore_imc_0/format/filter_tid: config1:0-8\n"
		"PMU/uncore_imc_0/format/filter_opc0: config1:32-50\n"
		"PMU/uncore_imc_0/events/miss: event=0x35,config1=0x4003300000007\n");

	(void)state;
	assert_opens(cat, "miss:filter1=0x40432",
		     "uncore_imc_0 20 0x35 config1=0x4043200000007 @0,4");
	assert_refused(cat, "miss:filter1=0x80000", "value-range", "0x7ffff");
	assert_refused(cat, "miss:filter1=0x100000000", "value-range", "0x7ffff");
	assert_refused(cat, "instructions:filter1=1", "unknown-term", "no second filter");
}

static void a_thread_filter_is_enabled_too(void **state)
{
	struct pmucat *cat =
		open_server("PMU/uncore_imc_0/format/tid_en: config:19\n"
			    "PMU/uncore_imc_0/format/filter_tid: config1:0-5\n"
			    "PMU/uncore_imc_0/format/filter_opc: config1:52-60\n");

	(void)state;
	assert_opens(cat, "imc_0/reads/opc=0x1c8:tid=0x3e",
		     "uncore_imc_0 20 0x80304 config1=0x1c8000000000003e @0,4");
}

static void perf_metrics_are_the_kernels_topdown_events(void **state)
{
	struct pmucat *cat = open_server(TOPDOWN);

	(void)state;
	assert_opens(cat, "TOPDOWN.SLOTS:perf_metrics", "cpu 4 0x400 @0-7");
	assert_opens(cat, "PERF_METRICS.RETIRING", "cpu 4 0x8000 @0-7");
	assert_opens(cat, "perf_metrics.memory_bound:USER",
		     "cpu 4 0x8700 -kernel -hv @0-7");
	assert_refused(cat, "PERF_METRICS.FETCH_LATENCY", "unavailable",
		       "topdown-fetch-lat");
	assert_refused(cat, "instructions:perf_metrics", "syntax", "'perf_metrics'");
}

static void an_atom_core_has_no_perf_metrics(void **state)
{
	struct pmucat *cat =
		open_hybrid("PMU/cpu_core/events/topdown-retiring: event=0,umask=0x80\n"
			    "PMU/cpu_atom/events/topdown-retiring: event=0xc2\n");

	(void)state;
	assert_opens(cat, "PERF_METRICS.RETIRING", "cpu_core 4 0x8000 @0-3");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(sup_and_user_are_levels),
		HANDLE_TEST(u_with_a_number_replaces_the_umask),
		HANDLE_TEST(fields_are_placed_by_the_format),
		HANDLE_TEST(filter1_replaces_the_upper_half_of_config1),
		HANDLE_TEST(a_thread_filter_is_enabled_too),
		HANDLE_TEST(perf_metrics_are_the_kernels_topdown_events),
		HANDLE_TEST(an_atom_core_has_no_perf_metrics),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
