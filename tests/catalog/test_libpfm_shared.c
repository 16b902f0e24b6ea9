/* The models beside a CPU's own. The values are what libpfm4 gives for these names. */
#include "tests/support/answers.h"

/* No libpfm4 has a model for it, so these tests do not depend on the library. */
#define FUTURE_MODEL 0xf1

#define POWER_PMU                                   \
	"PMU/power/type: 30\n"                      \
	"PMU/power/cpumask: 0,4\n"                  \
	"PMU/power/format/event: config:0-7\n"      \
	"PMU/power/events/energy-pkg: event=0x02\n" \
	"PMU/power/events/energy-ram: event=0x03\n"

static struct pmucat *open_intel(const char *lines)
{
	write_intel_cpuinfo("tree", FUTURE_MODEL);
	return open_server(lines);
}

static void architectural_names_are_not_generic_cache_events(void **state)
{
	struct pmucat *cat = open_intel("");

	(void)state;
	assert_opens(cat, "LLC_MISSES", "cpu 4 0x412e @0-7");
	assert_opens(cat, "llc_references:u", "cpu 4 0x4f2e -kernel -hv @0-7");
	assert_opens(cat, "cpu/LLC_MISSES/", "cpu 4 0x412e @0-7");
	assert_opens(cat, "ix86arch::LLC_MISSES:C=1:E", "cpu 4 0x104412e @0-7");
	assert_opens(cat, "IX86ARCH::MISPREDICTED_BRANCH_RETIRED", "cpu 4 0xc5 @0-7");
	assert_opens(cat, "LLC-misses", "cpu 3 0x10002 @0-7");
	assert_refused(cat, "ix86arch::LLC_MISES", "unknown-event", "'LLC_MISSES'?");
	assert_refused(cat, "LLC_MISSES.PCIE_READ", "unknown-event", "unknown event");
}

static void reference_cycles_are_the_fixed_counter_unless_the_model_is_named(void **state)
{
	struct pmucat *cat = open_intel("");

	(void)state;
	assert_opens(cat, "UNHALTED_REFERENCE_CYCLES", "cpu 4 0x300 @0-7");
	assert_opens(cat, "ix86arch::UNHALTED_REFERENCE_CYCLES", "cpu 4 0x13c @0-7");
}

/* The newer libpfm4 has this name for Alder Lake's big cores alone. */
static void an_architectural_name_opens_on_every_kind_of_core(void **state)
{
	(void)state;
	write_intel_cpuinfo("tree", 0x97);
	assert_opens(open_hybrid(""), "UNHALTED_REFERENCE_CYCLES",
		     "cpu_atom 10 0x300 @4-7; cpu_core 4 0x300 @0-3");
}

static void other_vendors_lack_intels_models(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_file("tree/proc/cpuinfo",
		   "vendor_id: AuthenticAMD\ncpu family: 99\nmodel: 1\n");
	cat = open_server(POWER_PMU);
	assert_refused(cat, "ix86arch::LLC_MISSES", "unknown-pmu",
		       "which has amd64_rapl, perf, perf_raw");
	assert_refused(cat, "UNHALTED_CORE_CYCLES", "unknown-event", "unknown event");
	assert_opens(cat, "amd64_rapl::RAPL_ENERGY_PKG", "power 30 0x2 @0,4");
}

static void the_model_perf_has_the_generic_events(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "perf::PERF_COUNT_HW_CPU_CYCLES", "cpu 0 0x0 @0-7");
	assert_opens(cat, "PERF_COUNT_HW_REF_CPU_CYCLES:k", "cpu 0 0x9 -user -hv @0-7");
	assert_opens(cat, "PERF_COUNT_SW_PAGE_FAULTS_MAJ", "software 1 0x6 @0-7");
	/* Without the model, sysfs would win with 0xc0. */
	assert_opens(cat, "perf::INSTRUCTIONS", "cpu 0 0x1 @0-7");
	assert_opens(cat, "perf::cycles:H", "cpu 0 0x0 -user -kernel @0-7");
	assert_refused(cat, "perf::LLC_MISSES", "unknown-event", "perf has no event");
}

static void a_caches_umasks_default_to_read_and_miss(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "PERF_COUNT_HW_CACHE_L1D", "cpu 3 0x10000 @0-7");
	assert_opens(cat, "perf::PERF_COUNT_HW_CACHE_L1D:MISS:WRITE",
		     "cpu 3 0x10100 @0-7");
	assert_opens(cat, "perf::PERF_COUNT_HW_CACHE_LL.access.u",
		     "cpu 3 0x2 -kernel -hv @0-7");
	assert_opens(cat, "perf::L1-DCACHE-LOADS", "cpu 3 0x0 @0-7");
	assert_refused(cat, "PERF_COUNT_HW_CACHE_L1D:READ:WRITE", "unknown-event",
		       "one operation");
	assert_refused(cat, "PERF_COUNT_HW_CACHE_ITLB:WRITE", "unknown-event",
		       "one operation");
}

static void the_model_perf_has_the_tracepoints(void **state)
{
	struct pmucat *cat =
		open_server("sys/kernel/tracing/events/irq/handler/id: 77\n");

	(void)state;
	assert_opens(cat, "perf::irq:handler:cpu=1", "tracepoint 2 0x4d @1");
}

static void perf_raw_is_raw_whatever_else_has_the_name(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/events/read: event=1\n");

	(void)state;
	assert_opens(cat, "perf_raw::read:u", "cpu 4 0xead -kernel -hv @0-7");
	assert_opens(cat, "perf_raw::r0x1a8", "cpu 4 0x1a8 @0-7");
	assert_refused(cat, "perf_raw::cycles", "unknown-event", "hex digits");
}

static void energy_comes_from_the_power_pmu(void **state)
{
	struct pmucat *cat = open_intel(POWER_PMU);

	(void)state;
	assert_opens(cat, "RAPL_ENERGY_PKG", "power 30 0x2 @0,4");
	assert_opens(cat, "rapl::RAPL_ENERGY_DRAM:cpu=4", "power 30 0x3 @4");
	assert_refused(cat, "RAPL_ENERGY_GPU", "unavailable", "power/energy-gpu/");
}

static void models_that_are_called_after_a_pmu_have_its_events(void **state)
{
	struct pmucat *z16 = must_open(
		(struct pmucat_options){ .machine = "z16", .flags = PMUCAT_NO_CATALOG });

	(void)state;
	assert_opens(z16, "cpum_cf::AES_CYCLES:cpu=2", "cpum_cf 10 0x4d @2");
	assert_refused(z16, "cpum_cf::AES_CYCLE", "unknown-event", "'AES_CYCLES'");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(architectural_names_are_not_generic_cache_events),
		HANDLE_TEST(
			reference_cycles_are_the_fixed_counter_unless_the_model_is_named),
		HANDLE_TEST(an_architectural_name_opens_on_every_kind_of_core),
		HANDLE_TEST(other_vendors_lack_intels_models),
		HANDLE_TEST(the_model_perf_has_the_generic_events),
		HANDLE_TEST(a_caches_umasks_default_to_read_and_miss),
		HANDLE_TEST(the_model_perf_has_the_tracepoints),
		HANDLE_TEST(perf_raw_is_raw_whatever_else_has_the_name),
		HANDLE_TEST(energy_comes_from_the_power_pmu),
		HANDLE_TEST(models_that_are_called_after_a_pmu_have_its_events),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
