/* On seeded random machines, decode undoes encode and reading undoes snapshot. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "catalog/handle/handle.h"
#include "catalog/handle/view.h"
#include "sysfs/pack.h"
#include "tests/support/answers.h"

#define FIELDS 6
#define WORDS 3
#define EVENTS 5

static uint64_t seed;

static unsigned int draw(unsigned int choices)
{
	return (next_random(&seed) >> 16) % choices;
}

#define DRAW_FROM(array) ((array)[draw(PCAT_COUNT(array))])

struct drawn_event {
	uint64_t values[FIELDS];
	uint64_t words[WORDS];
};

/* Gives the field scattered bits that no other has, and each event a value in them. */
static void draw_field(int field, uint64_t *taken, struct drawn_event *events)
{
	static const char *const word_names[WORDS] = { "config", "config1", "config2" };
	unsigned int word = draw(WORDS);
	const char *text = "";
	int width = 0;

	for (int bit = 0; bit < 64; bit++) {
		/* The lowest bits go one to each field, so that none is empty. */
		if (bit < FIELDS ? bit != field : (taken[word] >> bit & 1) || draw(3))
			continue;
		taken[word] |= UINT64_C(1) << bit;
		text = text_of("%s%s%d", text, width ? "," : "", bit);
		for (int i = 0; i < EVENTS; i++) {
			uint64_t one = draw(2);

			events[i].values[field] |= one << width;
			events[i].words[word] |= one << bit;
		}
		width++;
	}
	write_tree("tree",
		   text_of("PMU/box/format/f%d: %s:%s\n", field, word_names[word], text));
}

static bool has_exact_match(const struct pmucat_encoding *encoding, const char *name)
{
	const struct pmucat_match *match;

	for (size_t i = 0; (match = pmucat_encoding_get_match(encoding, i)); i++) {
		if (!strcmp(pmucat_event_get_name(pmucat_match_get_event(match)), name))
			return pmucat_match_is_exact(match);
	}
	return false;
}

static void check_words(struct pmucat *cat, const char *spec, const uint64_t *words)
{
	const struct pmucat_config *config =
		pmucat_configs_get(configs_of(cat, spec, NULL, NULL), 0);

	for (int word = 0; word < WORDS; word++)
		assert_int_equal(pmucat_config_get_word(config, word), words[word]);
}

static void check_decoding(struct pmucat *cat, const struct drawn_event *events,
			   int which)
{
	const uint64_t *words = events[which].words;
	const struct pmucat_encoding *encoding;
	struct pmucat_inspection *inspection;
	const struct pmucat_field *field;

	assert_int_equal(
		pmucat_decode(cat,
			      text_of("type=20,config=0x%" PRIx64 ",config1=0x%" PRIx64
				      ",config2=0x%" PRIx64,
				      words[0], words[1], words[2]),
			      &inspection),
		0);
	encoding = pmucat_inspection_get_encoding(inspection, 0);
	for (int i = 0; i < EVENTS; i++)
		assert_int_equal(
			has_exact_match(encoding, text_of("e%d", i)),
			!memcmp(events[i].words, words, sizeof(events[i].words)));
	for (size_t i = 0; (field = pmucat_encoding_get_field(encoding, i)); i++)
		assert_int_equal(
			pmucat_field_get_value(field),
			events[which].values[pmucat_field_get_name(field)[1] - '0']);
	check_words(cat, text_of("box/%s/", pmucat_encoding_get_terms(encoding)), words);
	pmucat_inspection_free(inspection);
}

static void encode_and_decode_agree(void **state)
{
	(void)state;
	seed = 1;
	for (int round = 0; round < 100; round++) {
		struct drawn_event events[EVENTS] = { 0 };
		uint64_t taken[WORDS] = { 0 };
		struct pmucat *cat;

		for (int field = 0; field < FIELDS; field++)
			draw_field(field, taken, events);
		for (int i = 0; i < EVENTS; i++) {
			const char *terms = "";

			for (int field = 0; field < FIELDS; field++)
				terms = text_of("%s%sf%d=%" PRIu64, terms,
						field ? "," : "", field,
						events[i].values[field]);
			write_tree("tree", text_of("PMU/box/events/e%d: %s\n", i, terms));
		}
		cat = open_tree("PMU/box/type: 20\nPMU/box/cpumask: 0\n");
		for (int i = 0; i < EVENTS; i++) {
			check_words(cat, text_of("box/e%d/", i), events[i].words);
			check_decoding(cat, events, i);
		}
	}
}

/* Right values, wrong ones, and ones that mean something to YAML or to a pattern. */
static const char *draw_text(const char *usual)
{
	static const char *const odd[] = {
		"",	  "null",   "~",     "007",	    "0x10", "1e3",
		"a: b",	  "# c",    "{0,1}", "[x",	    "'",    "\"\\",
		"*a",	  "socket", "0-3,9", "unknown",	    "1..4", "\x01",
		"0-3 x2", "a\tb",   "-",     "caf\xc3\xa9", "yes",
	};

	return draw(8) ? usual : DRAW_FROM(odd);
}

static void maybe_write(const char *folder, const char *name, const char *usual)
{
	if (draw(6))
		write_file(text_of("%s/%s", folder, name),
			   text_of("%s\n", draw_text(usual)));
}

static void draw_family(const char *root, const char *family, int *type, int cpus)
{
	for (int left = 1 + (int)draw(4), number = 0; left; left--) {
		const char *pmu = text_of("%s/sys/bus/event_source/devices/%s%0*d", root,
					  family, draw(8) ? 1 : 2, number);

		number += 1 + !draw(4);
		*type += draw(8) ? 1 : (int)draw(3);
		maybe_write(pmu, "type", text_of("%d", *type));
		maybe_write(pmu, draw(6) ? "cpumask" : "cpus", text_of("%u", draw(cpus)));
		maybe_write(pmu, "format/event", "config:0-7");
		maybe_write(pmu, "events/reads", "event=0x1");
		maybe_write(pmu, "events/reads.scale", "6.1e-5");
		if (!draw(3))
			maybe_write(pmu, draw(2) ? "alias" : "caps/depth", "32");
	}
}

static void draw_machine(const char *root)
{
	static const char *const families[] = { "uncore_imc_", "pcie_0_rc_", "l3c",
						"a{b}",	       "x*",	     "no ",
						"0x" };
	struct topology topology = { .core = 1 << draw(2) };
	int type = 10;

	topology.l3 = topology.core << draw(2);
	topology.node = topology.l3 << draw(2);
	topology.socket = topology.node;
	topology.cpus = topology.socket << draw(2);
	topology.die = draw(2) ? topology.socket : 0;
	topology.cluster = draw(2) ? topology.core : 0;
	write_topology(root, topology);
	if (draw(2))
		write_intel_cpuinfo(root, 0xe0 + (int)draw(16));
	maybe_write(text_of("%s/sys/devices/system/cpu/cpu%u/topology", root,
			    draw(topology.cpus)),
		    "physical_package_id", "7");
	for (size_t i = 0; i < PCAT_COUNT(families); i++) {
		if (!i || !draw(3))
			draw_family(root, families[i], &type, topology.cpus);
	}
}

static void assert_same_facts(const struct pmucat *first, const struct pmucat *second)
{
	struct pcat_buffer packed[2] = { 0 };

	for (int i = 0; i < 2; i++) {
		const struct pcat_facts *facts = &(i ? second : first)->view->facts;

		pcat_pack_hardware(&packed[i], facts);
		pcat_pack_types(&packed[i], facts);
	}
	assert_int_equal(packed[0].length, packed[1].length);
	assert_memory_equal(packed[0].bytes, packed[1].bytes, packed[0].length);
	pcat_buffer_release(&packed[0]);
	pcat_buffer_release(&packed[1]);
}

static struct pmucat *open_path(const char *path)
{
	return must_open(
		(struct pmucat_options){ .root = path, .flags = PMUCAT_NO_CATALOG });
}

static void snapshot_and_read_agree(void **state)
{
	(void)state;
	seed = 1;
	for (int round = 0; round < 100; round++) {
		const char *root = text_of("tree%d", round);
		struct pmucat *tree;
		struct pmucat *file;

		draw_machine(root);
		tree = open_path(root);
		if (pmucat_write_snapshot(tree, NULL, "first.yaml"))
			fail_msg("round %d: %s", round, pmucat_get_error(tree));
		file = open_path("first.yaml");
		assert_same_facts(tree, file);
		assert_string_equal(placed_opens(file, "imc/reads/", NULL, NULL),
				    placed_opens(tree, "imc/reads/", NULL, NULL));
		assert_int_equal(pmucat_write_snapshot(file, NULL, "second.yaml"), 0);
		assert_string_equal(read_file("second.yaml"), read_file("first.yaml"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(encode_and_decode_agree),
		HANDLE_TEST(snapshot_and_read_agree),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
