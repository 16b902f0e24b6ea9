/*
 * usage: round_trip TREE...
 *
 * Every event that a machine lists must encode, by its name and as pmu/name/, and
 * decoding the type and words of each config must find that name again. Tables come from
 * the catalog in $PMUCAT_DB.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "pmucat.h"
#include "sysfs/machine/layout.h"

/* What a parameter is given, as the smallest value that is not the default. */
#define PARAMETER_VALUE "1"

struct checker {
	struct pmucat *cat;
	const char *root;
	const struct pmucat_event *event;
	size_t parameterised;
	size_t failures;
};

static void report(struct checker *checker, const char *spec, const char *fault)
{
	printf("  %s: %s on %s: %s: %s\n", checker->root,
	       pmucat_event_get_name(checker->event),
	       pmucat_event_get_pmu(checker->event), spec, fault);
	checker->failures++;
}

static bool has_exact_match(const struct pmucat_inspection *inspection, const char *name)
{
	const struct pmucat_encoding *encoding;
	const struct pmucat_match *match;

	for (size_t i = 0; (encoding = pmucat_inspection_get_encoding(inspection, i));
	     i++) {
		for (size_t j = 0; (match = pmucat_encoding_get_match(encoding, j));
		     j++) {
			const struct pmucat_event *event = pmucat_match_get_event(match);

			if (pmucat_match_is_exact(match) &&
			    !strcmp(pmucat_event_get_name(event), name))
				return true;
		}
	}
	return false;
}

static void write_numbers(struct pcat_buffer *spec, const struct pmucat_config *config)
{
	if (pmucat_config_get_gpu_block(config)) {
		pcat_buffer_printf(spec, "%s/block=%s,index=%u,count=%u/",
				   pmucat_config_get_pmu(config),
				   pmucat_config_get_gpu_block(config),
				   pmucat_config_get_gpu_index(config),
				   pmucat_config_get_gpu_count(config));
		return;
	}
	pcat_buffer_printf(spec, "type=%" PRIu32, pmucat_config_get_type(config));
	for (size_t word = 0; word < PCAT_WORD_COUNT; word++)
		pcat_buffer_printf(spec, ",%s=0x%" PRIx64, pcat_word_names[word],
				   pmucat_config_get_word(config, word));
}

static void check_decoding(struct checker *checker, const struct pmucat_config *config)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer spec = { 0 };
	struct pmucat_inspection *inspection = NULL;

	write_numbers(&spec, config);
	if (pmucat_decode(checker->cat, pcat_buffer_text(&spec), &inspection))
		report(checker, spec.bytes, pmucat_get_error(checker->cat));
	else if (!has_exact_match(inspection, pmucat_event_get_name(checker->event)))
		report(checker, spec.bytes, "decoding does not find the name");
	pmucat_inspection_free(inspection);
}

/* The first and the last PMU stand for a family, which may have hundreds. */
static void check_spec(struct checker *checker, const char *spec)
{
	struct pmucat_configs *configs;
	size_t count;

	if (pmucat_encode(checker->cat, spec, NULL, &configs)) {
		report(checker, spec, pmucat_get_error(checker->cat));
		return;
	}
	count = pmucat_configs_get_count(configs);
	check_decoding(checker, pmucat_configs_get(configs, 0));
	if (count > 1)
		check_decoding(checker, pmucat_configs_get(configs, count - 1));
	pmucat_configs_free(configs);
}

/* Adds ",NAME=1" for each "NAME=?" of the terms. */
static void fill_parameters(struct pcat_buffer *spec, const char *terms)
{
	while (*terms) {
		int length = (int)strcspn(terms, ",");

		if (length && terms[length - 1] == '?')
			pcat_buffer_printf(spec, ",%.*s" PARAMETER_VALUE, length - 1,
					   terms);
		terms += length + (terms[length] == ',');
	}
}

/* A name that several PMUs have may mean another's event, but it must mean one. */
static void check_name(struct checker *checker, const char *name, bool has_parameters)
{
	struct pmucat_configs *configs = NULL;
	int err = pmucat_encode(checker->cat, name, NULL, &configs);

	if (err && !(has_parameters && pcat_equal(pmucat_get_error_code(checker->cat),
						  "missing-parameter")))
		report(checker, name, pmucat_get_error(checker->cat));
	pmucat_configs_free(configs);
}

static void check_event(struct checker *checker)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer spec = { 0 };
	const char *name = pmucat_event_get_name(checker->event);
	const char *terms = pmucat_event_get_terms(checker->event);
	const char *listed = pmucat_event_get_spec(checker->event);
	bool has_parameters = strchr(terms, '?');

	checker->parameterised += has_parameters;
	check_name(checker, name, has_parameters);
	if (!has_parameters)
		check_spec(checker, listed);
	/* Between slashes, a bare word that is also a field is the field. */
	pcat_buffer_printf(&spec, "%s/%s%s", pmucat_event_get_pmu(checker->event),
			   strstr(listed, "/event=") ? "event=" : "", name);
	fill_parameters(&spec, terms);
	pcat_buffer_add(&spec, "/");
	check_spec(checker, spec.failed ? "" : spec.bytes);
}

static bool check_machine(const char *root)
{
	const struct pmucat_options options = { .size = sizeof(options),
						.root = root,
						.flags = PMUCAT_NO_DEFAULT_ALIASES };
	struct checker checker = { .root = root };
	struct pmucat_events *events = NULL;
	size_t count = 0;

	if (pmucat_open(&options, &checker.cat) ||
	    pmucat_list_events(checker.cat, NULL, &events))
		printf("  %s: %s\n", root, pmucat_get_error(checker.cat));
	for (; events && (checker.event = pmucat_events_get(events, count)); count++)
		check_event(&checker);
	printf("%s: %zu events, %zu with parameters, %zu failures\n", root, count,
	       checker.parameterised, checker.failures);
	pmucat_events_free(events);
	pmucat_close(checker.cat);
	return count && !checker.failures;
}

int main(int argc, char **argv)
{
	bool has_passed = argc > 1;

	for (int i = 1; i < argc; i++)
		has_passed &= check_machine(argv[i]);
	return has_passed ? 0 : 1;
}
