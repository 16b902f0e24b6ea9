/* Names from libpfm4, on a machine that is not the host. */
#include <dlfcn.h>
#include <perfmon/pfmlib.h>
#include <stdlib.h>
#include <string.h>

#include "sysfs/machine/cpu_models.h"
#include "tests/support/answers.h"

#define SKYLAKE_SERVER 0x55

static struct pmucat *open_skylake(void)
{
	need_x86_libpfm4();
	write_intel_cpuinfo("tree", SKYLAKE_SERVER);
	return open_server("");
}

/* How many models the program's own copy has active or can encode for. */
static int count_own_models(void *library)
{
	__typeof__(pfm_get_pmu_info) *get_model = dlsym(library, "pfm_get_pmu_info");
	int count = 0;

	for (int id = 0; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };

		count += get_model(id, &info) == PFM_SUCCESS && info.is_present;
	}
	return count;
}

static void a_umask_is_not_described_by_a_sibling(void **state)
{
	static const char *const commands[] = {
		"list MEM_LOAD_RETIRED.L3_MISS",
		"explain MEM_LOAD_RETIRED.L3_MISS",
		"explain spr::MEM_LOAD_RETIRED:L3_MISS",
	};

	(void)state;
	need_x86_libpfm4();
	for (size_t i = 0; i < PCAT_COUNT(commands); i++)
		assert_lacks(run_ok("pmucat -m spr-2s -j %s", commands[i]),
			     "L1 cache hits");
}

static void a_name_has_several_spellings(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_opens(cat, "MEM_LOAD_RETIRED.L3_MISS", "cpu 4 0x20d1 @0-7");
	assert_opens(cat, "mem-load-retired:l3-miss", "cpu 4 0x20d1 @0-7");
	assert_opens(cat, "skx::MEM_LOAD_RETIRED:L3_MISS:u",
		     "cpu 4 0x20d1 -kernel -hv @0-7");
	assert_opens(cat, "FP_ARITH:SCALAR_DOUBLE:SCALAR_SINGLE", "cpu 4 0x3c7 @0-7");
}

static void an_uncore_name_opens_on_every_box_unless_a_model_is_named(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_opens(cat, "UNC_M_CAS_COUNT.RD",
		     "uncore_imc_0 20 0x304 @0,4; uncore_imc_1 21 0x304 @0,4");
	assert_opens(cat, "skx_unc_imc1::UNC_M_CAS_COUNT:RD",
		     "uncore_imc_1 21 0x304 @0,4");
	assert_refused(cat, "UNC_C_CLOCKTICKS", "unavailable", "uncore_cha");
}

static void a_lone_e_h_or_g_is_ambiguous(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_refused(cat, "MEM_LOAD_RETIRED.L3_MISS:e", "syntax", "':e=1' for edge");
	assert_refused(cat, "MEM_LOAD_RETIRED.L3_MISS:h", "syntax", "':H' for the host");
	assert_refused(cat, "MEM_LOAD_RETIRED.L3_MISS:g", "syntax", "':G' for guests");
}

static void the_spellings_that_are_not_ambiguous_work(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_opens(cat, "MEM_LOAD_RETIRED.L3_MISS:c=1:e", "cpu 4 0x10420d1 @0-7");
	assert_opens(cat, "skx::MEM_LOAD_RETIRED:L3_MISS:c=1:e", "cpu 4 0x10420d1 @0-7");
	assert_opens(cat, "MEM_LOAD_RETIRED.L3_MISS//e", "cpu 4 0x20d1 exclusive @0-7");
	assert_opens(cat, "MEM_LOAD_RETIRED.L3_MISS//h",
		     "cpu 4 0x20d1 -user -kernel @0-7");
}

static void a_wrong_umask_or_model_says_what_would_work(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_refused(cat, "MEM_LOAD_RETIRED", "unknown-event", "needs a umask");
	assert_refused(cat, "MEM_LOAD_RETIRED.L3_MIS", "unknown-event", "'L3_MISS'");
	assert_refused(cat, "icx::MEM_LOAD_RETIRED:L3_MISS", "unknown-pmu",
		       "which has skx");
}

static void after_a_model_every_letter_is_libpfms_in_any_case(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_opens(cat, "skx::UOPS_ISSUED:ANY:C=1:I", "cpu 4 0x180010e @0-7");
	assert_opens(cat, "skx::UOPS_ISSUED:ANY:I", "cpu 4 0x80010e @0-7");
	assert_opens(cat, "SKX::UOPS_ISSUED.ANY.T.K", "cpu 4 0x20010e -user -hv @0-7");
	assert_opens(cat, "skx::UOPS_ISSUED:ANY:c=010:i=n", "cpu 4 0x800010e @0-7");
	assert_opens(cat, "skx::UOPS_ISSUED:ANY:u:c=1:u:c=1",
		     "cpu 4 0x100010e -kernel -hv @0-7");
	/* Intel's models have no h, so H stays perf's. */
	assert_opens(cat, "skx::UOPS_ISSUED:ANY:H", "cpu 4 0x10e -guest @0-7");
}

static void on_amd_a_capital_h_is_libpfms_hypervisor(void **state)
{
	(void)state;
	need_x86_libpfm4();
	write_file("tree/proc/cpuinfo",
		   "vendor_id: AuthenticAMD\ncpu family: 25\nmodel: 17\n");
	assert_opens(open_server(""), "amd64_fam19h_zen4::RETIRED_OPS:H",
		     "cpu 4 0xc1 -user -kernel @0-7");
}

static void without_a_model_what_perf_reads_otherwise_is_pointed_out(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_opens(cat, "UOPS_ISSUED:ANY:C=1:I", "cpu 4 0x180010e @0-7");
	assert_opens(cat, "UOPS_ISSUED:ANY:I", "cpu 4 0x10e -idle @0-7");
	assert_contains(spec_warnings(cat, "UOPS_ISSUED:ANY:I", NULL, NULL),
			"write ':i'");
	assert_refused(cat, "UOPS_ISSUED:ANY:c=010", "syntax", "octal");
}

static void a_capital_after_a_dot_is_a_umask_and_never_perfs_letter(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_refused(cat, "INST_RETIRED.S", "unknown-event",
		       "no umask or modifier 'S'");
	assert_refused(cat, "INST_RETIRED.I", "unknown-event",
		       "no umask or modifier 'I'");
	assert_opens(cat, "INST_RETIRED.ANY_P.u", "cpu 4 0xc0 -kernel -hv @0-7");
}

static void attributes_and_intels_suffixes_work_on_its_names(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_opens(cat, "skx_unc_imc0::UNC_M_CAS_COUNT:RD:cpu=0",
		     "uncore_imc_0 20 0x304 @0");
	assert_opens(cat, "skx::UOPS_ISSUED:ANY:pinned=1:mg=1",
		     "cpu 4 0x10e -host pinned @0-7");
	assert_opens(cat, "CPU_CLK_UNHALTED.THREAD_P:SUP", "cpu 4 0x3c -user -hv @0-7");
	assert_opens(cat, "BR_INST_RETIRED.FAR_BRANCH:USER",
		     "cpu 4 0x40c4 -kernel -hv @0-7");
	assert_opens(cat, "skx::FP_ARITH:SCALAR_DOUBLE:u0xfc:c1", "cpu 4 0x100fcc7 @0-7");
}

static void a_name_that_it_knows_never_becomes_a_generic_one(void **state)
{
	struct pmucat *cat = open_skylake();

	(void)state;
	assert_refused(cat, "DTLB_LOAD_MISSES", "unknown-event", "needs a umask");
	assert_refused(cat, "imc/DTLB_LOAD_MISSES/", "unknown-event", "it is on cpu");
	assert_opens(cat, "LLC_MISSES", "cpu 4 0x412e @0-7");
	assert_contains(run_ok("pmucat --sysroot tree list LLC_MISSES"), "libpfm4");
}

static void an_error_speaks_of_the_source_that_has_the_name(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_tree("tree", "PMU/cpu/events/INST_RETIRED.OWN: event=0xc0,umask=0x7\n");
	cat = open_skylake();
	assert_refused(cat, "INST_RETIRED.OWN:FOO", "syntax", "unknown modifier 'FOO'");
	assert_refused(cat, "INST_RETIRED.SOMETHING_NEW", "unknown-event",
		       "libpfm4's INST_RETIRED has no umask");
	assert_refused(cat, "INST_RETIRED.SOMETHING_NEW", "unknown-event",
		       "no vendor table");
	assert_lacks(placed_opens(cat, "INST_RETIRED.ANY_P:FOO", NULL, NULL),
		     "no vendor table");
}

static bool loads_libpfm(const char *spec)
{
	const char *command = text_of("pmucat -m skx-2s encode %s", spec);
	const char *first = run("%s", command).err;
	struct outcome traced = run("LD_DEBUG=files %s", command);

	/* The cache must not change the answer. */
	assert_string_equal(run("%s", command).err, first);
	return strstr(traced.err, "libpfm.so.4 [") != NULL;
}

static void a_warm_cache_answers_plain_and_mistyped_names_without_it(void **state)
{
	(void)state;
	need_x86_libpfm4();
	assert_false(loads_libpfm("MEM_LOAD_RETIRED.L3_MISS"));
	assert_false(loads_libpfm("MEM_LOAD_RETIRED.L3_MISZ"));
	assert_false(loads_libpfm("mem_load_retired:nothing:u"));
	assert_false(loads_libpfm("MEM_LAOD_RETIRED.L3_MISS"));
	assert_false(loads_libpfm("LLC_MISSES"));
	assert_false(loads_libpfm("perf::PERF_COUNT_HW_CPU_CYCLES"));
	assert_true(loads_libpfm("FP_ARITH:SCALAR_DOUBLE:SCALAR_SINGLE"));
}

/* Only the library's builds for those CPUs have the models, under these names. */
static void cpus_of_other_architectures_have_their_models(void **state)
{
	(void)state;
	assert_string_equal(pcat_cpu_model_of_id("0x004b0201")->cores[0].libpfm,
			    "power8");
	assert_string_equal(pcat_cpu_model_of_id("0x004e1202")->cores[0].libpfm,
			    "power9");
	assert_string_equal(pcat_cpu_model_of_id("0x00800200")->cores[0].libpfm,
			    "power10");
	assert_string_equal(pcat_cpu_model_of_midr(0x460f0030)->cores[0].libpfm,
			    "arm_monaka");
}

static void a_cpu_that_it_does_not_know_has_the_other_names(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_intel_cpuinfo("tree", 0xf1);
	cat = open_server("");
	assert_string_equal(handle_warnings(cat), "");
	assert_refused(cat, "MEM_LOAD_RETIRED.L3_MISS", "unknown-event", "pmucat update");
	assert_opens(cat, "instructions", "cpu 4 0xc0 @0-7");
}

static void a_program_keeps_its_own_libpfm_as_it_was(void **state)
{
	struct pmucat *cat = open_skylake();
	void *library = dlopen("libpfm.so.4", RTLD_LAZY);
	__typeof__(pfm_initialize) *initialize = dlsym(library, "pfm_initialize");
	__typeof__(pfm_terminate) *terminate = dlsym(library, "pfm_terminate");
	__typeof__(pfm_find_event) *find_event = dlsym(library, "pfm_find_event");
	int models;

	(void)state;
	assert_opens(cat, "MEM_LOAD_RETIRED.L3_MISS", "cpu 4 0x20d1 @0-7");
	assert_int_equal(find_event("perf::cycles"), PFM_ERR_NOINIT);
	assert_int_equal(initialize(), PFM_SUCCESS);
	models = count_own_models(library);
	assert_opens(cat, "MEM_LOAD_RETIRED.L2_MISS", "cpu 4 0x10d1 @0-7");
	assert_int_equal(count_own_models(library), models);
	/* No machine is both. */
	assert_true(find_event("skx::INST_RETIRED") < 0 ||
		    find_event("amd64_fam10h_barcelona::RETIRED_UOPS") < 0);
	assert_null(getenv("LIBPFM_ENCODE_INACTIVE"));
	terminate();
	assert_opens(cat, "MEM_LOAD_RETIRED.L1_MISS", "cpu 4 0x8d1 @0-7");
	dlclose(library);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_umask_is_not_described_by_a_sibling),
		HANDLE_TEST(a_name_has_several_spellings),
		HANDLE_TEST(an_uncore_name_opens_on_every_box_unless_a_model_is_named),
		HANDLE_TEST(a_lone_e_h_or_g_is_ambiguous),
		HANDLE_TEST(the_spellings_that_are_not_ambiguous_work),
		HANDLE_TEST(a_wrong_umask_or_model_says_what_would_work),
		HANDLE_TEST(after_a_model_every_letter_is_libpfms_in_any_case),
		HANDLE_TEST(on_amd_a_capital_h_is_libpfms_hypervisor),
		HANDLE_TEST(without_a_model_what_perf_reads_otherwise_is_pointed_out),
		HANDLE_TEST(a_capital_after_a_dot_is_a_umask_and_never_perfs_letter),
		HANDLE_TEST(attributes_and_intels_suffixes_work_on_its_names),
		HANDLE_TEST(a_name_that_it_knows_never_becomes_a_generic_one),
		HANDLE_TEST(an_error_speaks_of_the_source_that_has_the_name),
		HANDLE_TEST(a_warm_cache_answers_plain_and_mistyped_names_without_it),
		HANDLE_TEST(cpus_of_other_architectures_have_their_models),
		HANDLE_TEST(a_cpu_that_it_does_not_know_has_the_other_names),
		HANDLE_TEST(a_program_keeps_its_own_libpfm_as_it_was),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
