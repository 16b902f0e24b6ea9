/* Explain and decode. The expected bits are worked out from the formats below. */
#include <jansson.h>
#include <string.h>

#include "pmucat.h"
#include "tests/support/support.h"
#include "tests/support/tables.h"

static const char core_pmu[] =
	"sys/devices/system/cpu/online: 0-1\n"
	"PMU/cpu/type: 4\n"
	"PMU/cpu/format/event: config:0-7\n"
	"PMU/cpu/format/umask: config:8-15,40-47\n"
	"PMU/cpu/format/edge: config:18\n"
	"PMU/cpu/format/inv: config:23\n"
	"PMU/cpu/format/cmask: config:24-31\n"
	"PMU/cpu/format/ldlat: config1:0-15\n"
	"PMU/cpu/format/offcore_rsp: config1:0-63\n"
	"PMU/cpu/events/instructions: event=0xc0\n"
	"PMU/cpu/events/retired: event=0xc0\n"
	"PMU/cpu/events/retired-odd: event=0xc0,umask=0x1\n"
	"PMU/cpu/events/near: event=0x2a,umask=0x1,offcore_rsp=0x10001\n"
	"PMU/cpu/events/far: event=0x2a,umask=0x1,offcore_rsp=0x300000001\n"
	"PMU/cpu/events/slow: event=0xcd,ldlat=3\n"
	"PMU/cpu/events/wide: event=0x7,umask=0x302\n";

static const char boxes[] =
	"PMU/box_0/type: 20\nPMU/box_1/type: 21\nPMU/box_2/type: 22\n"
	"PMU/box_0/cpumask: 0\nPMU/box_1/cpumask: 1\nPMU/box_2/cpumask: 0\n"
	"PMU/box_0/format/event: config:0-7\n"
	"PMU/box_1/format/event: config:0-7\n"
	"PMU/box_2/format/event: config:0-7\n"
	"PMU/box_0/format/port: config1:0-3\n"
	"PMU/box_1/format/port: config1:0-3\n"
	"PMU/box_0/events/bytes: event=0x2\n"
	"PMU/box_1/events/bytes: event=0x2\n"
	"PMU/box_0/events/bytes.scale: 64\n"
	"PMU/box_1/events/bytes.scale: 64\n"
	"PMU/box_0/events/bytes.unit: B\n"
	"PMU/box_1/events/bytes.unit: B\n"
	"PMU/box_0/events/by_port: event=0x3,port=?\n"
	"PMU/box_0/events/retired: event=0x9\n";

static void write_machine(void)
{
	write_tree("tree", core_pmu);
	write_tree("tree", boxes);
}

static struct outcome ask(const char *arguments)
{
	return run("pmucat --sysroot tree %s", arguments);
}

/*
 * Follows a path of keys and positions; "*" takes each item and joins them with blanks.
 */
static const char *pick(const json_t *value, const char *path)
{
	int length = (int)strcspn(path, ".");
	const char *rest = path + length + (path[length] == '.');
	const char *joined = "";

	if (!*path)
		return json_is_string(value)
			       ? text_of("%s", json_string_value(value))
			       : text_of("%s", json_is_null(value) ? "null" : "(none)");
	if (*path >= '0' && *path <= '9')
		return pick(json_array_get(value, *path - '0'), rest);
	if (*path != '*')
		return pick(json_object_get(value, text_of("%.*s", length, path)), rest);
	for (size_t i = 0; i < json_array_size(value); i++)
		joined = text_of("%s%s%s", joined, i ? " " : "",
				 pick(json_array_get(value, i), rest));
	return joined;
}

/* A part of the first record that the command gives. */
static const char *answer(const char *arguments, const char *path)
{
	json_t *records = json_loads(ask(text_of("-j %s", arguments)).out, 0, NULL);
	const char *text = pick(json_array_get(records, 0), path);

	assert_non_null(records);
	json_decref(records);
	return text;
}

#define assert_answer(arguments, path, wanted) \
	assert_string_equal(answer(arguments, path), wanted)

static void every_way_to_write_a_value_finds_all_its_names(void **state)
{
	static const char *const ways[] = { "0xc0",
					    "rc0",
					    "cpu/config=192/",
					    "event=0xc0",
					    "type=4,config=0xC0",
					    "retired:u",
					    "' 0xc0 '" };

	(void)state;
	write_machine();
	for (size_t i = 0; i < PCAT_COUNT(ways); i++)
		assert_answer(text_of("decode %s", ways[i]), "matches.*.name",
			      "instructions retired");
	assert_answer("decode 0x30000000207", "encodings.0.terms",
		      "event=0x7,umask=0x302");
	assert_answer("decode type=21,config=2", "matches.*.name", "bytes");
	assert_answer("decode type=22,config=2", "matches.*.name", "");
	assert_answer("decode rc0,r1c0", "matches.*.name",
		      "instructions retired retired-odd");
}

static void a_family_has_a_config_though_no_one_type(void **state)
{
	(void)state;
	assert_string_equal(
		run_ok("pmucat -m spr-2s -j explain imc/event=5,umask=0xcf/ | jq -c '.[0].encodings[] | [.type, .config]'"),
		"[null,\"0xcf05\"]\n");
}

static void every_word_is_compared(void **state)
{
	const char *far = "decode cpu/config=0x12a,config1=0x300000001/";

	(void)state;
	write_machine();
	assert_answer(far, "matches.*.name", "far");
	assert_answer(far, "near_matches.*.name", "");
	assert_answer(far, "encodings.0.terms",
		      "event=0x2a,umask=0x1,offcore_rsp=0x300000001");
	assert_int_equal(ask("decode 0x12a").status, 1);
	assert_int_equal(ask("decode config=0xc0,config3=1").status, 0);
	assert_answer("decode config=0xc0,config3=1", "matches.*.name", "");
}

static void modifiers_on_a_known_event_are_named(void **state)
{
	(void)state;
	write_machine();
	assert_answer("decode 0x28401c0", "matches.*.name", "");
	assert_answer("decode 0x28401c0", "near_matches.*.name", "retired-odd");
	assert_answer("decode 0x28401c0", "near_matches.0.added_terms",
		      "cmask=0x2,edge=0x1,inv=0x1");
	assert_answer("decode config=0xcd,config1=30", "near_matches.*.added_terms",
		      "ldlat=0x1e");
	assert_answer("decode box/event=2,port=5/", "near_matches.*.added_terms",
		      "port=0x5");
	assert_contains(answer("decode box/event=2,port=5/", "left_out.*.pmus"), "box_2");
	/* Another umask is another event, not a modifier. */
	assert_answer("decode 0x2c0", "near_matches.*.name", "");
}

static void a_parameter_matches_any_value(void **state)
{
	(void)state;
	write_machine();
	assert_answer("decode box_0/config=3,config1=7/", "matches.*.name", "by_port");
	assert_answer("decode box_0/config=3/", "matches.*.added_terms", "port=0x0");
}

static void bits_in_no_field_are_noted_and_match_nothing_exactly(void **state)
{
	(void)state;
	write_machine();
	assert_answer("decode r4300c0", "encodings.0.terms", "event=0xc0");
	assert_answer("decode r4300c0", "encodings.0.stray_bits.config", "0x430000");
	assert_answer("decode r4300c0", "matches.*.name", "");
	assert_answer("decode r4300c0", "near_matches.*.name", "instructions retired");
	assert_contains(ask("decode r4300c0").out, "0x430000 of config are in no field");
}

static void overlapping_fields_are_not_guessed(void **state)
{
	(void)state;
	write_machine();
	assert_answer("decode config=1,config1=5", "encodings.0.terms",
		      "event=0x1,config1=0x5");
	assert_contains(answer("decode config=1,config1=5", "encodings.0.notes.0"),
			"ldlat or offcore_rsp");
	assert_answer("decode event=1,ldlat=5", "encodings.0.terms",
		      "event=0x1,ldlat=0x5");
	assert_answer("decode config=0xcd,config1=3", "encodings.0.terms",
		      "event=0xcd,ldlat=0x3");
}

static void generic_events_keep_their_names(void **state)
{
	(void)state;
	write_machine();
	assert_answer("decode type=3,config=0x10000", "matches.*.name",
		      "L1-dcache-load-misses");
	/* Sysfs has this name, for another encoding. */
	assert_answer("decode type=0,config=1", "matches.*.source", "generic");
	assert_answer("decode type=0,config=1", "matches.0.spec", "");
	assert_answer("decode type=0,config=5", "matches.*.name",
		      "branch-misses branch_mispredicts");
	assert_answer("decode 0x5", "matches.*.name", "");
}

static void a_generic_config_may_choose_a_kind_of_core(void **state)
{
	(void)state;
	write_hybrid_machine("tree");
	assert_answer("decode type=0,config=0xa00000001", "matches.*.pmu", "cpu_atom");
	assert_answer("decode type=0,config=1", "encodings.*.pmu", "cpu_atom cpu_core");
	assert_answer("decode type=0,config=0xb00000001", "error.code", "unknown-pmu");
}

static void generic_events_decode_without_a_core_pmu(void **state)
{
	(void)state;
	write_tree("tree", boxes);
	assert_answer("decode type=0,config=1", "matches.*.name", "instructions");
	assert_contains(answer("decode type=0,config=1", "matches.0.unavailable"),
			"no core PMU");
	assert_answer("decode 0xc0", "error.code", "unavailable");
}

static void bad_values_are_refused_and_the_rest_go_on(void **state)
{
	static const char *const cases[][2] = {
		{ "192", "syntax" },
		{ "0x", "syntax" },
		{ "''", "syntax" },
		{ "config=1,", "syntax" },
		{ "type=x,config=1", "syntax" },
		{ "0x10000000000000000", "value-range" },
		{ "event=0x100", "value-range" },
		{ "type=99,config=1", "unknown-pmu" },
		{ "type=0x100000004,config=1", "unknown-pmu" },
		{ "type=3,cmask=1", "unknown-term" },
	};
	struct outcome outcome;

	(void)state;
	write_machine();
	for (size_t i = 0; i < PCAT_COUNT(cases); i++)
		assert_answer(text_of("decode %s", cases[i][0]), "error.code",
			      cases[i][1]);
	write_file("values", "192\n# skipped\n0x1c0\n");
	outcome = ask("decode -f values");
	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.out, "retired-odd");
}

static void fields_are_drawn_over_their_bits(void **state)
{
	const char *text;

	(void)state;
	write_machine();
	text = ask("explain wide/cmask=5/").out;
	assert_contains(text,
			"........ ........ 00000011 ........  umask        0x302\n");
	assert_contains(text,
			"........ ........ 00000010 ........  umask        0x302\n");
	assert_contains(text, "00000101 ........ ........ ........  cmask        0x5\n");
	assert_contains(text, "ldlat (config1:0-15)");
	assert_answer("explain wide", "encodings.0.fields.1.bits", "8-15,40-47");
	assert_answer("explain slow", "encodings.0.fields.*.name",
		      "event umask edge inv cmask ldlat");
	assert_answer("explain wide", "perf", "cpu/event=0x7,umask=0x302/");
	assert_contains(answer("explain wide", "c"), "0x30000000207");
}

static void every_source_is_compared_with_the_chosen_one(void **state)
{
	(void)state;
	write_machine();
	write_file("own.yaml", "aliases: { work: instructions }\nevents:\n"
			       "  - { name: instructions, terms: event=0x3c }\n"
			       "  - { name: slow, terms: 'config=0xcd,config1=3' }\n"
			       "  - { name: bytes, pmu: box_0, terms: event=2 }\n");
	assert_answer("--aliases own.yaml explain work:c=1",
		      "encodings.0.sources.*.source", "alias user sysfs generic");
	assert_answer("--aliases own.yaml explain work:c=1",
		      "encodings.0.sources.*.status", "chosen chosen differs indirect");
	assert_answer("--aliases own.yaml explain work:c=1",
		      "encodings.0.sources.2.detail", "event is 0xc0, not 0x3c");
	assert_answer("--aliases own.yaml explain slow", "encodings.0.sources.*.status",
		      "chosen agrees");
	assert_answer("--aliases own.yaml explain bytes", "encodings.0.sources.1.detail",
		      "it has another scale, for B");
}

static void a_corrected_libpfm_event_shows_both_encodings(void **state)
{
	const char *explain = "explain TOPDOWN.BACKEND_BOUND_SLOTS";

	(void)state;
	write_x86_machine("tree", "GenuineIntel", 6, 0x8f, 8);
	need_x86_libpfm4();
	assert_answer(explain, "encodings.0.config", "0x2a4");
	if (!strcmp(answer("encode spr::TOPDOWN:BACKEND_BOUND_SLOTS", "opens.0.config"),
		    "0x2a4"))
		assert_answer(explain, "encodings.0.sources.*.status", "chosen");
	else
		assert_answer(explain, "encodings.0.sources.*.status", "chosen differs");
}

static void boxes_are_folded_and_those_left_out_are_named(void **state)
{
	(void)state;
	write_machine();
	assert_answer("explain bytes", "encodings.*.instances.*", "box_0 box_1");
	assert_answer("explain bytes", "encodings.*.cpus", "0-1");
	assert_answer("explain bytes", "encodings.*.type", "null");
	assert_answer("explain bytes", "left_out.*.pmus", "box_2");
	assert_contains(ask("explain bytes").out, "one count is 64 B");
	assert_contains(answer("explain box/event=1,port=1/", "left_out.0.reason"),
			"no term 'port'");
	assert_answer("explain box/bytes/ -C 1", "encodings.*.pmu", "box_1");
	assert_answer("explain retired", "left_out.*.pmus", "box_0");
	assert_answer("explain cpu/retired/", "left_out.*.pmus", "");
	assert_answer("explain by_port", "error.code", "missing-parameter");
	assert_int_equal(ask("explain retired nothing").status, 1);
}

static void an_inspection_outlives_its_handle(void **state)
{
	const struct pmucat_options options = { .size = sizeof(options), .root = "tree" };
	const struct pmucat_encoding *encoding;
	struct pmucat_inspection *explained;
	struct pmucat_inspection *decoded;
	struct pmucat *cat;

	(void)state;
	write_machine();
	assert_int_equal(pmucat_open(&options, &cat), 0);
	assert_int_equal(pmucat_explain(cat, "slow", NULL, &explained), 0);
	assert_int_equal(pmucat_decode(cat, "0x1c0", &decoded), 0);
	pmucat_close(cat);
	encoding = pmucat_inspection_get_encoding(explained, 0);
	assert_string_equal(pmucat_field_get_name(pmucat_encoding_get_field(encoding, 0)),
			    "event");
	assert_string_equal(pmucat_event_get_terms(pmucat_origin_get_event(
				    pmucat_encoding_get_origin(encoding, 0))),
			    "event=0xcd,ldlat=3");
	encoding = pmucat_inspection_get_encoding(decoded, 0);
	assert_string_equal(pmucat_event_get_name(pmucat_match_get_event(
				    pmucat_encoding_get_match(encoding, 0))),
			    "retired-odd");
	assert_null(pmucat_encoding_get_match(encoding, 1));
	assert_null(pmucat_inspection_get_configs(decoded));
	pmucat_inspection_free(explained);
	pmucat_inspection_free(decoded);
}

static void every_listed_event_encodes_and_decodes_to_its_name(void **state)
{
	const char *report;

	(void)state;
	run_ok("for a in '%s'/*.tar.gz; do d=odd/$(basename \"$a\" .tar.gz); mkdir -p $d && tar -xf \"$a\" -C $d || exit; done",
	       source_path("test-fixtures/odd"));
	report = run_ok("'%s' odd/* '%s'/*.yaml", build_path("tests/round_trip"),
			source_path("sysfs/stock"));
	assert_contains(report, "odd-names: ");
	assert_contains(report, "spr-2s.yaml: ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(every_way_to_write_a_value_finds_all_its_names),
		SCRATCH_TEST(a_family_has_a_config_though_no_one_type),
		SCRATCH_TEST(every_word_is_compared),
		SCRATCH_TEST(modifiers_on_a_known_event_are_named),
		SCRATCH_TEST(a_parameter_matches_any_value),
		SCRATCH_TEST(bits_in_no_field_are_noted_and_match_nothing_exactly),
		SCRATCH_TEST(overlapping_fields_are_not_guessed),
		SCRATCH_TEST(generic_events_keep_their_names),
		SCRATCH_TEST(a_generic_config_may_choose_a_kind_of_core),
		SCRATCH_TEST(generic_events_decode_without_a_core_pmu),
		SCRATCH_TEST(bad_values_are_refused_and_the_rest_go_on),
		SCRATCH_TEST(fields_are_drawn_over_their_bits),
		SCRATCH_TEST(every_source_is_compared_with_the_chosen_one),
		SCRATCH_TEST(a_corrected_libpfm_event_shows_both_encodings),
		SCRATCH_TEST(boxes_are_folded_and_those_left_out_are_named),
		SCRATCH_TEST(an_inspection_outlives_its_handle),
		SCRATCH_TEST(every_listed_event_encodes_and_decodes_to_its_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
