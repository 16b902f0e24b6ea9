/* What follows a name's colon, or a group's. */
#include "tests/support/answers.h"

static void naming_a_level_excludes_the_others(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cycles:u", "cpu 0 0x0 -kernel -hv @0-7");
	assert_opens(cat, "cycles:kh", "cpu 0 0x0 -user @0-7");
	assert_opens(cat, "cycles:u:k:h", "cpu 0 0x0 @0-7");
}

static void naming_guest_or_host_excludes_the_other(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cycles:G", "cpu 0 0x0 -host @0-7");
	assert_opens(cat, "cycles:H", "cpu 0 0x0 -guest @0-7");
	assert_opens(cat, "cycles:GH", "cpu 0 0x0 @0-7");
}

static void other_letters_set_just_their_own_bits(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cycles:IDe", "cpu 0 0x0 -idle pinned exclusive @0-7");
	assert_opens(cat, "cycles:ppp", "cpu 0 0x0 precise=3 @0-7");
}

static void letters_for_perf_itself_change_no_attr(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cycles:PSbRX", "cpu 0 0x0 @0-7");
	assert_opens(cat, "cpu/event=0x3c/uP", "cpu 4 0x3c -kernel -hv @0-7");
	assert_opens(cat, "{cycles,instructions}:WS", "cpu 0 0x0 @0-7; cpu 4 0xc0 @0-7");
	assert_refused(cat, "cycles:PP", "syntax", "'P' is given twice");
	assert_refused(cat, "cpu/event=0x3c/PKG", "syntax", "unknown modifier 'PKG'");
}

static void only_p_repeats(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_refused(cat, "cycles:uu", "syntax",
		       "column 9: the modifier 'u' is given twice");
	assert_refused(cat, "cycles:D:D", "syntax", "twice");
	assert_refused(cat, "cycles:pppp", "syntax", "'ppp'");
	assert_refused(cat, "instructions:c=1:c=2", "syntax", "twice");
}

static void field_modifiers_work_on_any_name(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "instructions:c=2:i:t", "cpu 4 0x2a000c0 @0-7");
	assert_opens(cat, "instructions:c16", "cpu 4 0x100000c0 @0-7");
	assert_opens(cat, "mem-loads:ldlat=30:u",
		     "cpu 4 0x1cd config1=0x1e -kernel -hv @0-7");
	assert_refused(cat, "instructions:c=256", "value-range", "0xff");
}

static void a_counter_mask_is_a_threshold_on_a_box(void **state)
{
	struct pmucat *cat = open_server("PMU/uncore_imc_0/format/thresh: config:24-31");

	(void)state;
	assert_opens(cat, "imc_0/reads/c=2", "uncore_imc_0 20 0x2000304 @0,4");
}

static void e_is_edge_with_a_value_or_beside_c(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "instructions:e", "cpu 4 0xc0 exclusive @0-7");
	assert_opens(cat, "instructions:e=1", "cpu 4 0x400c0 @0-7");
	assert_opens(cat, "instructions:e1", "cpu 4 0x400c0 @0-7");
	assert_opens(cat, "instructions:e:c=1", "cpu 4 0x10400c0 @0-7");
}

static void levels_may_have_values(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cycles:u=1:k=0", "cpu 0 0x0 -kernel -hv @0-7");
	assert_refused(cat, "cycles:u=0", "syntax", "no level");
	assert_refused(cat, "cycles:u=2", "value-range", "maximum of u is 1");
}

static void libpfms_attributes_work_on_any_name_in_any_case(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cycles:mg", "cpu 0 0x0 -host @0-7");
	assert_opens(cat, "cycles:MH=1", "cpu 0 0x0 -guest @0-7");
	assert_opens(cat, "cycles:mg=0", "cpu 0 0x0 -guest @0-7");
	assert_opens(cat, "cycles:mg=y:mh=T", "cpu 0 0x0 @0-7");
	assert_opens(cat, "cycles:hv", "cpu 0 0x0 -user -kernel @0-7");
	assert_opens(cat, "cycles:Pinned:excl=1:precise=2",
		     "cpu 0 0x0 precise=2 pinned exclusive @0-7");
	assert_opens(cat, "cycles:pinned=0:excl=n:precise=0", "cpu 0 0x0 @0-7");
	assert_opens(cat, "instructions:C=1:I:E", "cpu 4 0x18400c0 @0-7");
	assert_opens(cat, "cycles:cpu=3", "cpu 0 0x0 @3");
	assert_opens(cat, "imc_0/reads/cpu=5", "uncore_imc_0 20 0x304 @5");
	assert_opens(cat, "cycles:period=1000",
		     placed_opens(cat, "cycles/period=1000/", NULL, NULL));
	assert_opens(cat, "cycles:FREQ=99",
		     placed_opens(cat, "cycles/freq=99/", NULL, NULL));
}

static void attributes_that_libpfm_refuses_are_refused(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_refused(cat, "cycles:precise=4", "value-range", "maximum of precise is 3");
	assert_refused(cat, "cycles:pinned=2", "value-range", "maximum of pinned is 1");
	assert_refused(cat, "cycles:period=0", "value-range", "period cannot be 0");
	assert_refused(cat, "cycles:period=5:freq=3", "syntax", "not two");
	assert_refused(cat, "cycles:cpu=1:cpu=2", "syntax", "twice");
	assert_refused(cat, "cycles:cpu=0x100000000", "value-range", "maximum of cpu");
	assert_refused(cat, "cycles:cpu=9", "no-cpu", "0-7");
	assert_refused(cat, "cycles:mh=0", "syntax", "neither host nor guest");
}

static void a_group_adds_its_modifiers_to_each_member(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(
		cat, "{cycles:k,instructions}:u,cs",
		"cpu 0 0x0 -hv @0-7; cpu 4 0xc0 -kernel -hv @0-7; software 1 0x3 @0-7");
}

static void a_group_adds_its_precision_as_perf_does(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "{cycles,instructions:p}:p",
		     "cpu 0 0x0 precise @0-7; cpu 4 0xc0 precise=2 @0-7");
	assert_refused(cat, "{cycles:pp}:pp", "syntax", "'ppp'");
}

static void only_the_leader_on_each_pmu_is_pinned(void **state)
{
	struct pmucat *cat = open_hybrid("");

	(void)state;
	assert_opens(
		cat, "{instructions,slots,cs}:De",
		"cpu_atom 10 0xc0 pinned exclusive @4-7; cpu_core 4 0xc0 pinned exclusive @0-3; cpu_core 4 0x400 @0-3; software 1 0x3 @0-7");
	assert_opens(cat, "{slots}:D,{slots}:D",
		     "cpu_core 4 0x400 pinned @0-3; cpu_core 4 0x400 pinned @0-3");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(naming_a_level_excludes_the_others),
		HANDLE_TEST(naming_guest_or_host_excludes_the_other),
		HANDLE_TEST(other_letters_set_just_their_own_bits),
		HANDLE_TEST(letters_for_perf_itself_change_no_attr),
		HANDLE_TEST(only_p_repeats),
		HANDLE_TEST(field_modifiers_work_on_any_name),
		HANDLE_TEST(a_counter_mask_is_a_threshold_on_a_box),
		HANDLE_TEST(e_is_edge_with_a_value_or_beside_c),
		HANDLE_TEST(levels_may_have_values),
		HANDLE_TEST(libpfms_attributes_work_on_any_name_in_any_case),
		HANDLE_TEST(attributes_that_libpfm_refuses_are_refused),
		HANDLE_TEST(a_group_adds_its_modifiers_to_each_member),
		HANDLE_TEST(a_group_adds_its_precision_as_perf_does),
		HANDLE_TEST(only_the_leader_on_each_pmu_is_pinned),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
