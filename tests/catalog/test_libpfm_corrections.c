/* The right values are those of Intel's tables. */
#include <string.h>

#include "tests/support/libpfm.h"
#include "tests/support/tables.h"

static void use_model(int model)
{
	need_x86_libpfm4();
	write_x86_machine("m", "GenuineIntel", 6, model, 1);
}

/* What the command prints for the spec, with its warnings. */
static const char *answer_to(const char *spec)
{
	struct outcome outcome = run_pmucat(text_of("--sysroot m -j encode %s", spec));

	assert_int_equal(outcome.status, 0);
	return outcome.out;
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
	(void)state;
	use_model(0x6a);
	assert_contains(answer_to("icx::MEM_LOAD_MISC_RETIRED:UC"), "\"0x4c4\"");
	assert_contains(answer_to("icx::MEM_LOAD_MISC_RETIRED:UC"),
			"event=0xd4,umask=0x4");
}

/* 4.13.0 has this name wrong, and later releases have it right. */
static void only_a_value_that_differs_draws_the_warning(void **state)
{
	const char *answer;

	(void)state;
	use_model(0x8f);
	answer = answer_to("spr::TOPDOWN:BAD_SPEC_SLOTS");
	assert_int_equal(strstr(answer, "differs from") != NULL,
			 strstr(answer, "\"config\": \"0x4a4\"") == NULL);
}

static void each_core_of_alder_lake_is_corrected(void **state)
{
	(void)state;
	need_libpfm_model("adl_glc");
	write_hybrid_machine("m");
	assert_string_equal(opens_on("m", "CPU_CLK_UNHALTED.THREAD"),
			    "cpu_atom=0x3c cpu_core=0x3c");
	assert_string_equal(opens_on("m", "cpu_core/CPU_CLK_UNHALTED.REF_TSC/"),
			    "cpu_core=0x300");
	assert_string_equal(opens_on("m", "CPU_CLK_UNHALTED.C0_WAIT"), "cpu_core=0x70ec");
	assert_string_equal(opens_on("m", "INT_MISC.UNKNOWN_BRANCH_CYCLES"),
			    "cpu_core=0x40ad/0x7");
	assert_string_equal(opens_on("m", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_512"),
			    "cpu_core=0x1cd/0x200");
	assert_string_equal(opens_on("m", "cpu_atom/OCR0:DEMAND_RFO_L3_HIT/"),
			    "cpu_atom=0x1b7/0x1f803c0002");
}

static void the_newer_servers_are_corrected(void **state)
{
	(void)state;
	add_uncore_pmu("m", "uncore_imc_0", 20);
	need_libpfm_model("gnr");
	use_model(0xad);
	assert_string_equal(opens_on("m", "TOPDOWN.BAD_SPEC_SLOTS"), "cpu=0x4a4");
	assert_string_equal(opens_on("m", "EXE.AMX_BUSY"), "cpu=0x2b7");
	assert_string_equal(opens_on("m", "FRONTEND_RETIRED.MISP_ANT"), "cpu=0x2c6/0x9");
	assert_string_equal(opens_on("m", "UNC_M_CLOCKTICKS"), "uncore_imc_0=0x101");
	use_model(0xcf);
	assert_string_equal(opens_on("m", "UOPS_RETIRED.MS"), "cpu=0x4c2/0x8");
	use_model(0x6a);
	assert_string_equal(opens_on("m", "UNC_M_HCLOCKTICKS"), "uncore_imc_0=0xff");
}

/* Intel publishes no table for Nehalem's uncore. */
static void a_model_that_was_never_compared_draws_a_warning(void **state)
{
	static const char warning[] = "nhm_unc, which has not been compared";

	(void)state;
	add_uncore_pmu("m", "uncore", 20);
	use_model(0x1a);
	assert_contains(answer_to("UNC_QMC_WRITES.FULL_ANY"), warning);
	assert_contains(answer_to("nhm_unc::UNC_QMC_WRITES:FULL_ANY"), warning);
	assert_lacks(answer_to("UOPS_ISSUED.ANY"), "compared");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(a_wrong_encoding_is_replaced),
		SCRATCH_TEST(defaults_and_equivalents_follow),
		SCRATCH_TEST(a_corrected_default_leaves_other_umasks_alone),
		SCRATCH_TEST(cpus_that_share_a_model_may_differ),
		SCRATCH_TEST(the_models_name_gets_libpfms_value_and_a_warning),
		SCRATCH_TEST(only_a_value_that_differs_draws_the_warning),
		SCRATCH_TEST(each_core_of_alder_lake_is_corrected),
		SCRATCH_TEST(the_newer_servers_are_corrected),
		SCRATCH_TEST(a_model_that_was_never_compared_draws_a_warning),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
