/* Aliases and events from files, and from code. */
#include <sys/stat.h>

#include "tests/support/answers.h"

static const char *const one_file[] = { "mine.yaml", NULL };
static const struct pmucat_options with_file = { .root = "tree",
						 .alias_files = one_file,
						 .flags = PMUCAT_NO_CATALOG };

static struct pmucat *open_with(const char *yaml)
{
	write_server();
	write_file("mine.yaml", yaml);
	return must_open(with_file);
}

static const char *error_in(const char *yaml, int err)
{
	struct pmucat *cat;

	write_tree("tree", "PMU/software/type: 1");
	write_file("mine.yaml", yaml);
	assert_int_equal(try_open(with_file, &cat), err);
	assert_null(pmucat_get_error_code(cat));
	return pmucat_get_error(cat);
}

static int add_alias(struct pmucat *cat, const char *name, const char *spec)
{
	return pmucat_add_alias(cat, name, (const char *[]){ spec, NULL });
}

static void an_alias_takes_modifiers_and_may_name_another(void **state)
{
	struct pmucat *cat =
		open_with("aliases:\n  outer: inner:k\n  inner: mem-loads/ldlat=9/\n");

	(void)state;
	assert_opens(cat, "OUTER:p", "cpu 4 0x1cd config1=0x9 -user -hv precise @0-7");
	assert_opens(cat, "cpu/inner,ldlat=4/", "cpu 4 0x1cd config1=0x4 @0-7");
}

static void the_first_target_that_resolves_is_used(void **state)
{
	struct pmucat *cat = open_with(
		"aliases:\n  a: [nothing, no_pmu/x/, cpu/event=256/, instructions, cycles]\n  b: [nothing, neither]\n");

	(void)state;
	assert_opens(cat, "a", "cpu 4 0xc0 @0-7");
	assert_refused(cat, "b", "unavailable",
		       "unknown event 'nothing'; unknown event 'neither'");
}

static void an_event_goes_on_the_core_pmus_unless_it_names_others(void **state)
{
	struct pmucat *cat = open_with(
		"events:\n- {name: a, terms: 'event=1,inv'}\n"
		"- {name: b, pmu: imc, terms: umask=2, scale: 0.5, unit: MiB, description: Bytes}\n"
		"- {name: c, pmu: gone, terms: event=1}\n");
	const struct pmucat_event *event = pmucat_config_get_event(
		pmucat_configs_get(configs_of(cat, "b", NULL, NULL), 0));

	(void)state;
	assert_opens(cat, "a", "cpu 4 0x800001 @0-7");
	assert_opens(cat, "b", "uncore_imc_0 20 0x200 @0,4; uncore_imc_1 21 0x200 @0,4");
	assert_refused(cat, "c", "unavailable", "gone");
	assert_string_equal(text_of("%g %s %s %s", pmucat_event_get_scale(event),
				    pmucat_event_get_unit(event),
				    pmucat_event_get_description(event),
				    pmucat_event_get_source(event)),
			    "0.5 MiB Bytes user");
}

static void an_event_may_be_for_one_cpu_id(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_intel_cpuinfo("tree", 0xf1);
	cat = open_with("events:\n- {name: a, cpu: GenuineIntel-6-F, terms: event=1}\n"
			"- {name: a, cpu: GenuineIntel-6-F1, terms: event=2}\n"
			"- {name: b, cpu: GenuineIntel-6-F1-5, terms: event=3}\n");
	assert_opens(cat, "a", "cpu 4 0x2 @0-7");
	assert_refused(cat, "b", "unavailable", "GenuineIntel-6-F1-5");
}

static void an_event_may_be_for_one_midr(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_hybrid();
	write_tree("tree/sys/devices/system/cpu",
		   "cpu0/regs/identification/midr_el1: 0x414fd0b0\n"
		   "cpu4/regs/identification/midr_el1: 0x412fd050");
	write_file("mine.yaml",
		   "events:\n- {name: a, cpu: 0x410fd050, terms: event=1}\n");
	cat = must_open(with_file);
	assert_opens(cat, "a", "cpu_atom 10 0x1 @4-7");
}

static void hiding_an_event_is_a_warning(void **state)
{
	struct pmucat *cat = open_with("aliases:\n  fine: cs\n  Cycles: instructions\n");

	(void)state;
	assert_string_equal(
		handle_warnings(cat),
		"mine.yaml:3: 'Cycles' hides the machine's event of that name\n");
	assert_opens(cat, "cycles", "cpu 4 0xc0 @0-7");
}

static void a_loop_is_an_error_with_file_and_line(void **state)
{
	(void)state;
	assert_contains(error_in("aliases:\n  a: b:u\n  b: [cs, C]\n  c: a\n", -EINVAL),
			"mine.yaml:4: the alias 'c' is in a loop");
	assert_contains(error_in("aliases:\n  a: a\n", -EINVAL), "mine.yaml:2: ");
	assert_contains(
		error_in("aliases:\n  a: b/period=1/\n  b: a/period=2/\n", -EINVAL),
		"mine.yaml:3: the alias 'b' is in a loop");
}

static void the_name_of_a_pmu_or_category_is_no_loop(void **state)
{
	struct pmucat *cat = open_with(
		"aliases:\n  imc_0: imc_0/reads/\n  sched: sched:sched_switch\n  power: power/energy-pkg/\n");

	(void)state;
	assert_opens(cat, "imc_0", "uncore_imc_0 20 0x304 @0,4");
	assert_opens(cat, "sched", "tracepoint 2 0x12c @0-7");
	assert_refused(cat, "power", "unavailable", "the alias 'power'");
}

static void a_duplicate_is_an_error_with_both_places(void **state)
{
	(void)state;
	assert_contains(
		error_in("aliases:\n  a: cs\nevents:\n- {name: A, terms: event=1}\n",
			 -EEXIST),
		"mine.yaml:4: duplicate name 'A' (first: mine.yaml:2)");
	assert_contains(error_in("aliases:\n  a: cs\n  a: faults\n", -EINVAL),
			"mine.yaml:3");
}

static void a_faulty_file_is_an_error_with_its_line(void **state)
{
	static const char *const rows[][2] = {
		{ "\nalias:\n  a: cs\n", "'alias'" },
		{ "events:\n- {name: a, term: event=1}\n", "'term'" },
		{ "events:\n- {terms: event=1}\n", "needs a name" },
		{ "events:\n- {name: a}\n", "no terms" },
		{ "events:\n- {name: a, terms: event=0x}\n", "no list of terms" },
		{ "events:\n- {name: a, terms: event=1, scale: 0}\n", "scale" },
		{ "events:\n- {name: a, terms: event=1, cpu: '('}\n", "no CPU id" },
		{ "aliases:\n  a b: cs\n", "cannot be a name" },
		{ "aliases:\n  a:\n", "stands for nothing" },
		{ "aliases:\n  a: cs,faults\n", "one event" },
		{ "aliases:\n  a: cpu/event\n", "closing '/'" },
		{ "aliases:\n\ta: cs\n", "not tabs" },
		{ "aliases:\xc2\xa0\n  a: cs\n", "no-break space" },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(rows); i++) {
		const char *error = error_in(rows[i][0], -EINVAL);

		assert_contains(error, "mine.yaml:2:");
		assert_contains(error, rows[i][1]);
	}
}

static void a_spec_that_a_list_splits_gets_a_hint(void **state)
{
	(void)state;
	assert_contains(error_in("aliases:\n  a: [cpu/event=1,umask=2/, cs]\n", -EINVAL),
			"quotes");
}

static void an_empty_file_or_section_defines_nothing(void **state)
{
	(void)state;
	assert_string_equal(handle_warnings(open_with("# Nothing yet.\n")), "");
	assert_string_equal(handle_warnings(open_with("aliases:\nevents:\n")), "");
}

static void a_file_from_windows_reads_the_same(void **state)
{
	struct pmucat *cat = open_with("\xef\xbb\xbf"
				       "aliases:\r\n  a: instructions\r\n");

	(void)state;
	assert_opens(cat, "a", "cpu 4 0xc0 @0-7");
}

static void the_default_folders_are_read_unless_skipped(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_file("etc/a.yaml", "aliases: {a: cs}");
	write_file(".config/pmucat/b.yaml", "aliases: {b: a}");
	write_file(".config/pmucat/b.yaml~", "not: [read");
	cat = open_server("");
	assert_opens(cat, "b", "software 1 0x3 @0-7");
	cat = must_open((struct pmucat_options){ .root = "tree",
						 .flags = PMUCAT_NO_DEFAULT_ALIASES });
	assert_refused(cat, "b", "unknown-event", "'b'");
}

static void a_file_that_is_both_default_and_named_is_read_once(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	write_file("etc/a.yaml", "aliases: {a: cs}");
	cat = must_open((struct pmucat_options){
		.root = "tree", .alias_files = (const char *[]){ "etc/a.yaml", NULL } });
	assert_opens(cat, "a", "software 1 0x3 @0-7");
}

static void a_fifo_in_a_default_folder_is_not_waited_for(void **state)
{
	(void)state;
	assert_int_equal(mkdir("etc", 0700), 0);
	assert_int_equal(mkfifo("etc/a.yaml", 0600), 0);
	assert_contains(error_in("", -EINVAL), "a.yaml: not a regular file");
}

static void a_chain_past_the_limit_is_refused(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_int_equal(add_alias(cat, "a0", "cs"), 0);
	for (int i = 1; i <= 16; i++)
		assert_int_equal(add_alias(cat, text_of("a%d", i), text_of("a%d", i - 1)),
				 0);
	assert_opens(cat, "a15", "software 1 0x3 @0-7");
	assert_refused(cat, "a16", "unavailable", "limit of 16");
}

static void names_from_code_show_at_once_and_outlast_a_refresh(void **state)
{
	struct pmucat_event_definition event = { .size = sizeof(event),
						 .name = "cycles",
						 .terms = "event=0x3c" };
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cycles", "cpu 0 0x0 @0-7");
	assert_int_equal(pmucat_add_event(cat, &event), 0);
	assert_int_equal(add_alias(cat, "mine", "cycles"), 0);
	assert_opens(cat, "cycles", "cpu 4 0x3c @0-7");
	assert_int_equal(pmucat_refresh(cat), 0);
	assert_opens(cat, "mine", "cpu 4 0x3c @0-7");
}

static void a_refused_name_from_code_leaves_no_trace(void **state)
{
	struct pmucat_event_definition event = { .size = sizeof(event),
						 .name = "b",
						 .terms = "event=" };
	struct pmucat *cat = open_server("");

	(void)state;
	assert_int_equal(add_alias(cat, "a", "b"), 0);
	assert_int_equal(add_alias(cat, "A", "cs"), -EEXIST);
	assert_int_equal(add_alias(cat, "b", "a"), -EINVAL);
	assert_int_equal(add_alias(cat, NULL, "cs"), -EINVAL);
	assert_int_equal(pmucat_add_event(cat, &event), -EINVAL);
	assert_int_equal(pmucat_add_event(cat, NULL), -EINVAL);
	assert_int_equal(pmucat_refresh(cat), 0);
	assert_int_equal(add_alias(cat, "b", "cs"), 0);
	assert_opens(cat, "a", "software 1 0x3 @0-7");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(an_alias_takes_modifiers_and_may_name_another),
		HANDLE_TEST(the_first_target_that_resolves_is_used),
		HANDLE_TEST(an_event_goes_on_the_core_pmus_unless_it_names_others),
		HANDLE_TEST(an_event_may_be_for_one_cpu_id),
		HANDLE_TEST(an_event_may_be_for_one_midr),
		HANDLE_TEST(hiding_an_event_is_a_warning),
		HANDLE_TEST(a_loop_is_an_error_with_file_and_line),
		HANDLE_TEST(the_name_of_a_pmu_or_category_is_no_loop),
		HANDLE_TEST(a_duplicate_is_an_error_with_both_places),
		HANDLE_TEST(a_faulty_file_is_an_error_with_its_line),
		HANDLE_TEST(a_spec_that_a_list_splits_gets_a_hint),
		HANDLE_TEST(an_empty_file_or_section_defines_nothing),
		HANDLE_TEST(a_file_from_windows_reads_the_same),
		HANDLE_TEST(the_default_folders_are_read_unless_skipped),
		HANDLE_TEST(a_file_that_is_both_default_and_named_is_read_once),
		HANDLE_TEST(a_fifo_in_a_default_folder_is_not_waited_for),
		HANDLE_TEST(a_chain_past_the_limit_is_refused),
		HANDLE_TEST(names_from_code_show_at_once_and_outlast_a_refresh),
		HANDLE_TEST(a_refused_name_from_code_leaves_no_trace),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
