/* The forms of a spec, its terms, and the errors that they give. */
#include <string.h>

#include "tests/support/answers.h"

static void each_refusal_has_its_code_and_errno(void **state)
{
	static const struct {
		const char *spec, *code;
		int err;
	} rows[] = {
		{ "cpu/event=1", "syntax", -EINVAL },
		{ "nothing", "unknown-event", -ENOENT },
		{ "nothing/event=1/", "unknown-pmu", -ENOENT },
		{ "cpu/nothing=1/", "unknown-term", -ENOENT },
		{ "cpu/event=256/", "value-range", -ERANGE },
		{ "cpu/event=?/", "missing-parameter", -EINVAL },
		{ "wide", "unavailable", -EOPNOTSUPP },
		{ "cycles/cpu=99/", "no-cpu", -ENODEV },
	};
	struct pmucat *cat = open_server("PMU/cpu/events/wide: umask=0x100");
	struct pmucat_configs *configs = NULL;

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(rows); i++) {
		assert_int_equal(pmucat_encode(cat, rows[i].spec, NULL, &configs),
				 rows[i].err);
		assert_string_equal(pmucat_get_error_code(cat), rows[i].code);
		assert_null(configs);
	}
}

static void a_syntax_error_gives_the_column(void **state)
{
	static const struct {
		const char *spec;
		int column;
	} rows[] = {
		{ "", 1 },
		{ "cycles,", 8 },
		{ ",cycles", 1 },
		{ "cpu/event=1/:", 14 },
		{ "{cycles", 8 },
		{ "cycles}", 7 },
		{ "{}", 2 },
		{ "{{cycles}}", 2 },
		{ "cpu/event=1", 12 },
		{ "cpu/event=/", 11 },
		{ "cpu/event=1,/", 13 },
		{ "cpu/event=1x/", 11 },
		{ "cpu/event=1.5/", 11 },
		{ "cpu/umask=-1/", 11 },
		{ "cpu/name='a/", 13 },
		{ "cpu/period/", 5 },
		{ "cycles,cycles:uq", 15 },
		{ "cpu/name=a\033b/", 10 },
		{ "cs,caf\xe9", 4 },
	};
	struct pmucat *cat = open_server("");

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(rows); i++)
		assert_refused(cat, rows[i].spec, "syntax",
			       text_of("column %d: ", rows[i].column));
}

static void a_spec_past_the_limit_is_refused(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, text_of("%65536s", "cs"), "software 1 0x3 @0-7");
	assert_refused(cat, text_of("%65537s", "cs"), "syntax", "limit of 65536");
}

static void an_unknown_name_gets_the_nearest_ones(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cylces",
		     "unknown-event: unknown event 'cylces'; did you mean 'cycles'?");
	assert_refused(cat, "imx/reads/", "unknown-pmu", "did you mean 'imc'?");
	assert_refused(cat, "imc/raeds/", "unknown-event", "did you mean 'reads'?");
	assert_refused(cat, "sched:sched_swich", "unknown-event",
		       "did you mean 'sched:sched_switch'?");
	assert_refused(cat, "cpu/reads/", "unknown-event", "it is on uncore_imc");
}

static void an_unknown_term_gets_the_valid_ones(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_refused(cat, "imc/umsk=1/", "unknown-term",
		       "its terms are event, umask, config");
	assert_refused(cat, "imc/umsk=1/", "unknown-term", "did you mean 'umask'?");
}

static void a_value_too_wide_is_never_cut(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cpu/cmask=255/", "cpu 4 0xff000000 @0-7");
	assert_refused(cat, "cpu/cmask=256/", "value-range",
		       "the maximum of cmask on cpu is 0xff");
	assert_opens(cat, "cpu/config=18446744073709551615/",
		     "cpu 4 0xffffffffffffffff @0-7");
	assert_refused(cat, "cpu/config=18446744073709551616/", "value-range", "64 bits");
	assert_refused(cat, "r10000000000000000", "value-range", "maximum");
}

static void a_definition_too_wide_is_unavailable(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/events/wide: umask=0x100000001");

	(void)state;
	assert_refused(cat, "wide", "unavailable",
		       "umask=0x100000001, but the maximum of that field on cpu is 0xff");
}

static void only_a_zero_term_needs_no_field(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/events/zero: event=1,absent=0\n"
					 "PMU/cpu/events/one: event=1,absent=1");

	(void)state;
	assert_opens(cat, "zero", "cpu 4 0x1 @0-7");
	assert_refused(cat, "one", "unavailable", "'absent'");
}

static void a_bare_field_must_be_one_bit_wide(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "cpu/inv/", "cpu 4 0x800000 @0-7");
	assert_refused(cat, "cpu/cmask/", "value-range", "cmask=N");
}

static void blanks_and_case_are_forgiven_and_a_leading_zero_is_decimal(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, " CPU/ Event = 010 , UMASK=0XaB /u ",
		     "cpu 4 0xab0a -kernel -hv @0-7");
}

static void own_terms_are_ored_and_later_ones_replace(void **state)
{
	struct pmucat *cat =
		open_server("PMU/cpu/events/mixed: event=0x1,config=0x310,event=0x2");

	(void)state;
	assert_opens(cat, "mixed", "cpu 4 0x313 @0-7");
	assert_opens(cat, "mixed/umask=4/", "cpu 4 0x413 @0-7");
	assert_opens(cat, "cpu/ldlat=30,mem-loads/", "cpu 4 0x1cd config1=0x1e @0-7");
	assert_opens(cat, "cpu/umask=1,config=0x2f2,event=1/", "cpu 4 0x201 @0-7");
}

static void a_parameter_must_be_given(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/events/pick: event=1,umask=?,cmask=?");

	(void)state;
	assert_refused(cat, "pick", "missing-parameter", "cpu/pick,umask=N,cmask=N/");
	assert_refused(cat, "pick/umask=1/", "missing-parameter", "'cmask'");
	assert_opens(cat, "pick/umask=0,cmask=2/", "cpu 4 0x2000001 @0-7");
}

static void a_word_between_slashes_is_a_field_then_an_event_then_raw(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/events/inv: event=0x11\n"
					 "PMU/cpu/events/read: event=0x22");

	(void)state;
	assert_opens(cat, "cpu/inv/", "cpu 4 0x800000 @0-7");
	assert_opens(cat, "cpu/event=inv/", "cpu 4 0x11 @0-7");
	assert_opens(cat, "cpu/read/", "cpu 4 0x22 @0-7");
	assert_opens(cat, "cpu/r0xead/", "cpu 4 0xead @0-7");
	assert_refused(cat, "cpu/read,mem-loads/", "syntax", "two events");
}

static void period_freq_and_name_set_no_config_bits(void **state)
{
	struct pmucat *cat = open_server("");
	const struct pmucat_configs *configs =
		configs_of(cat, "cycles/name='a,b/c'/", NULL, NULL);

	(void)state;
	assert_string_equal(pmucat_config_get_label(pmucat_configs_get(configs, 0)),
			    "a,b/c");
	assert_opens(cat, "cycles/period=0x10/", "cpu 0 0x0 period=16 @0-7");
	assert_opens(cat, "cycles/period=5,freq=99/", "cpu 0 0x0 freq=99 @0-7");
	/* perf_event_open() refuses the top bit. */
	assert_refused(cat, "cycles/period=0x8000000000000000/", "value-range",
		       "the maximum is 9223372036854775807");
	assert_refused(cat, "cycles:freq=0x8000000000000000", "value-range", "maximum");
}

static void a_generic_event_takes_no_field(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_refused(cat, "cycles/cmask=1/", "unknown-term", "generic");
	assert_refused(cat, "LLC-loads:c=1", "unknown-term", "generic");
	assert_refused(cat, "cycles/config=1/", "unknown-term", "generic");
}

static void a_pmu_that_refuses_a_term_is_left_out(void **state)
{
	struct pmucat *cat = open_hybrid("");

	(void)state;
	assert_opens(cat, "instructions/ldlat=4/", "cpu_core 4 0xc0 config1=0x4 @0-3");
	assert_contains(spec_warnings(cat, "instructions/ldlat=4/", NULL, NULL),
			"left out cpu_atom");
	assert_refused(cat, "instructions/ldlat=65536/", "value-range", "0xffff");
}

static void a_breakpoint_has_defaults(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "mem:0x1000",
		     "breakpoint 5 0x0 config1=0x1000 config2=0x4 bp_type=3 @0-7");
	assert_opens(cat, "mem:4096:x",
		     "breakpoint 5 0x0 config1=0x1000 config2=0x8 bp_type=4 @0-7");
	assert_opens(
		cat, "mem:0x1000/2:w:k",
		"breakpoint 5 0x0 config1=0x1000 config2=0x2 bp_type=2 -user -hv @0-7");
	cat = open_tree("proc/sys/kernel/arch: aarch64");
	assert_opens(cat, "mem:0x1000:x",
		     "breakpoint 5 0x0 config1=0x1000 config2=0x4 bp_type=4 @0-7");
}

static void a_breakpoint_takes_terms(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(
		cat, "mem:0x10/8:w/cpu=1/u",
		"breakpoint 5 0x0 config1=0x10 config2=0x8 bp_type=2 -kernel -hv @1");
	assert_opens(cat, "mem:0x10/cpu=1/",
		     "breakpoint 5 0x0 config1=0x10 config2=0x4 bp_type=3 @1");
}

static void an_impossible_breakpoint_is_refused(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_refused(cat, "mem:0x1000:rx", "syntax", "not for both");
	assert_refused(cat, "mem:0x1000:ww", "syntax", "twice");
	assert_refused(cat, "mem:0x1000/0", "value-range", "length");
}

static void any_jumble_gets_opens_or_a_refusal_with_a_code(void **state)
{
	static const char *const pieces[] = {
		"cpu", "imc", "cycles", "reads", "mem:", "sched", "event", "cpu=",
		"r1",  "0x1", "9",	"u",	 "p",	 "c",	  "e",	   "/",
		"/",   ",",   ":",	"::",	 "=",	 "{",	  "}",	   "'",
		" ",   "?",   "*",	".",	 "-"
	};
	struct pmucat *cat = open_server("");
	uint64_t seed = 7;

	(void)state;
	for (int round = 0; round < 5000; round++) {
		const char *spec = "";
		const char *answer;

		for (uint64_t left = 1 + next_random(&seed) % 8; left; left--)
			spec = text_of("%s%s", spec,
				       pieces[next_random(&seed) % PCAT_COUNT(pieces)]);
		answer = placed_opens(cat, spec, NULL, NULL);
		if (!*answer || strstr(answer, "failure: "))
			fail_msg("%s gave %s", spec, answer);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(each_refusal_has_its_code_and_errno),
		HANDLE_TEST(a_syntax_error_gives_the_column),
		HANDLE_TEST(a_spec_past_the_limit_is_refused),
		HANDLE_TEST(an_unknown_name_gets_the_nearest_ones),
		HANDLE_TEST(an_unknown_term_gets_the_valid_ones),
		HANDLE_TEST(a_value_too_wide_is_never_cut),
		HANDLE_TEST(a_definition_too_wide_is_unavailable),
		HANDLE_TEST(only_a_zero_term_needs_no_field),
		HANDLE_TEST(a_bare_field_must_be_one_bit_wide),
		HANDLE_TEST(blanks_and_case_are_forgiven_and_a_leading_zero_is_decimal),
		HANDLE_TEST(own_terms_are_ored_and_later_ones_replace),
		HANDLE_TEST(a_parameter_must_be_given),
		HANDLE_TEST(a_word_between_slashes_is_a_field_then_an_event_then_raw),
		HANDLE_TEST(period_freq_and_name_set_no_config_bits),
		HANDLE_TEST(a_generic_event_takes_no_field),
		HANDLE_TEST(a_pmu_that_refuses_a_term_is_left_out),
		HANDLE_TEST(a_breakpoint_has_defaults),
		HANDLE_TEST(a_breakpoint_takes_terms),
		HANDLE_TEST(an_impossible_breakpoint_is_refused),
		HANDLE_TEST(any_jumble_gets_opens_or_a_refusal_with_a_code),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
