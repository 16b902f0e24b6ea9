/* The right values are those of Intel's tables. */
#include <string.h>

#include "tests/support/tables.h"

static void use_model(int model)
{
	write_x86_machine("m", "GenuineIntel", 6, model, 1);
	need_x86_libpfm4();
}

static void a_wrong_encoding_is_replaced(void **state)
{
	(void)state;
	use_model(0x8f);
	assert_string_equal(opens_on("m", "TOPDOWN.BACKEND_BOUND_SLOTS"), "cpu=0x2a4");
	assert_string_equal(opens_on("m", "topdown:bad_spec_slots:c=2"), "cpu=0x20004a4");
	assert_string_equal(opens_on("m", "UOPS_RETIRED:MS"), "cpu=0x4c2/0x8");
	assert_string_equal(opens_on("m", "ARITH:INT_DIVIDER_ACTIVE"), "cpu=0x10008b0");
	assert_string_equal(opens_on("m", "TOPDOWN:SLOTS"), "cpu=0x400");
}

static void defaults_and_equivalents_follow(void **state)
{
	(void)state;
	use_model(0x6a);
	assert_string_equal(opens_on("m", "MEM_LOAD_MISC_RETIRED"), "cpu=0x4d4");
	use_model(0x3c);
	assert_string_equal(opens_on("m", "L2_RQSTS:DEMAND_RFO_HIT"), "cpu=0xc224");
}

static void a_corrected_default_leaves_other_umasks_alone(void **state)
{
	(void)state;
	add_uncore_pmu("m", "uncore_m2pcie", 20);
	use_model(0x57);
	assert_string_equal(opens_on("m", "UNC_M2P_INGRESS_CYCLES_NE"),
			    "uncore_m2pcie=0x8010");
	assert_string_equal(opens_on("m", "UNC_M2P_INGRESS_CYCLES_NE:CBO_IDI:CBO_NCB"),
			    "uncore_m2pcie=0x310");
}

static void cpus_that_share_a_model_may_differ(void **state)
{
	(void)state;
	use_model(0x2f);
	assert_string_equal(opens_on("m", "UOPS_EXECUTED:CORE_STALL_COUNT"),
			    "cpu=0x1843fb1");
	use_model(0x2c);
	assert_string_equal(opens_on("m", "UOPS_EXECUTED:CORE_STALL_COUNT"),
			    "cpu=0x1a43fb1");
}

static void the_models_name_gets_libpfms_value_and_a_warning(void **state)
{
	struct outcome outcome;

	(void)state;
	use_model(0x6a);
	outcome = run_pmucat("--sysroot m -j encode icx::MEM_LOAD_MISC_RETIRED:UC");
	assert_contains(outcome.out, "\"0x4c4\"");
	assert_contains(outcome.out, "event=0xd4,umask=0x4");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(a_wrong_encoding_is_replaced),
		SCRATCH_TEST(defaults_and_equivalents_follow),
		SCRATCH_TEST(a_corrected_default_leaves_other_umasks_alone),
		SCRATCH_TEST(cpus_that_share_a_model_may_differ),
		SCRATCH_TEST(the_models_name_gets_libpfms_value_and_a_warning),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
