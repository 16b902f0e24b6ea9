/* From a value or terms back to names. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/globs.h"
#include "catalog/encode/resolve.h"
#include "catalog/inspect/fields.h"
#include "catalog/inspect/matches.h"

struct decoder {
	struct pcat_resolver resolver;
	struct pcat_inventory inventory; /* taken on first need */
	bool has_tracepoints;
	struct pmucat_inspection *inspection;
};

/* Reading the host's tracepoints is slow, so only a tracepoint's id is worth it. */
static int need_inventory(struct decoder *decoder, const struct pcat_pmu *pmu)
{
	bool is_tracepoint = pmu && !strcmp(pmu->name, "tracepoint");

	if (decoder->inventory.listing && (decoder->has_tracepoints || !is_tracepoint))
		return 0;
	decoder->has_tracepoints = is_tracepoint;
	return pcat_take_inventory(decoder->resolver.view, decoder->resolver.arena,
				   is_tracepoint, &decoder->inventory);
}

static int decode_alike(struct decoder *decoder, const struct pcat_spec_event *event,
			const struct pcat_alike *alike)
{
	struct pcat_arena *arena = &decoder->inspection->arena;
	const char *definition = alike->first->entry.definition->terms;
	struct pmucat_encoding *encoding;
	int err = pcat_add_encoding(decoder->inspection, event->text,
				    decoder->resolver.machine, alike, &encoding);

	if (!err)
		err = need_inventory(decoder, alike->first->pmu);
	if (!err)
		err = pcat_find_matches(decoder->resolver.view, &decoder->inventory,
					alike, arena, encoding);
	if (err)
		return err;
	if (!*definition && encoding->matches.count)
		definition = encoding->matches.items[0].event.entry.definition->terms;
	return pcat_read_fields(arena, alike->first, event, definition, encoding);
}

static int decode_drafts(struct decoder *decoder, const struct pcat_spec_event *event,
			 const struct pcat_drafts *drafts)
{
	struct pcat_alikes alikes = { 0 };
	int err =
		pcat_add_refused(decoder->inspection, decoder->resolver.machine, drafts);

	pcat_for_each(draft, drafts) {
		if (!err && !draft->refusal)
			err = pcat_fold_draft(decoder->resolver.arena, draft,
					      &draft->pmu->cpus, &alikes);
	}
	for (size_t i = 0; !err && i < alikes.count; i++)
		err = decode_alike(decoder, event, &alikes.items[i]);
	return err;
}

static int decode_event(struct decoder *decoder, const struct pcat_spec_event *event)
{
	struct pcat_drafts drafts;
	int err = pcat_resolve_whole(&decoder->resolver, event, &drafts);

	return err ? err : decode_drafts(decoder, event, &drafts);
}

static int read_words(struct pcat_diag *diag, const struct pcat_spec_event *event,
		      struct pcat_settings *settings)
{
	pcat_for_each(term, &event->terms) {
		int word = pcat_word_from_name(term->name.text);
		int err;

		if (word < 0 || !term->value.text)
			return pcat_refuse(
				diag, PCAT_UNKNOWN_TERM,
				"type %" PRIu32
				" is for generic events, which take config=N and no term such as '%s'",
				settings->type, term->name.text);
		err = pcat_word_number(diag, term->value, term->name.text,
				       &settings->words[word]);
		if (err)
			return err;
	}
	return 0;
}

/* The upper half of the config is the type of one core PMU, or 0 for any. */
static int decode_generic(struct decoder *decoder, const struct pcat_spec_event *event,
			  uint32_t type)
{
	static const struct pcat_definition blank = { .name = "",
						      .target = "",
						      .terms = "" };
	const struct pcat_machine *machine = decoder->resolver.machine;
	struct pcat_draft draft = { .entry = { &blank, .generic_type = (int)type },
				    .settings.type = type };
	const struct pcat_alike without_pmu = { .first = &draft, .has_one_type = true };
	struct pcat_drafts drafts = { 0 };
	int err = read_words(decoder->resolver.diag, event, &draft.settings);
	int64_t pmu_type = (int64_t)(draft.settings.words[0] >> PCAT_PMU_TYPE_SHIFT);

	if (err)
		return err;
	if (pcat_set_is_empty(&machine->cores) && !pmu_type)
		return decode_alike(decoder, event, &without_pmu);
	pcat_set_for_each(core, &machine->cores) {
		draft.pmu = &machine->pmus.items[core];
		if ((!pmu_type || draft.pmu->type == pmu_type) &&
		    pcat_append(decoder->resolver.arena, &drafts, draft))
			return -ENOMEM;
	}
	if (!drafts.count)
		return pcat_refuse(
			decoder->resolver.diag, PCAT_UNKNOWN_PMU,
			"bits 32-63 of a generic config are a core PMU's type, and none here has type %" PRId64
			"; 'pmucat pmus' shows the types",
			pmu_type);
	return decode_drafts(decoder, event, &drafts);
}

/* Takes type= out of the terms, and leaves *type as it is if there is none. */
static int take_type(struct pcat_diag *diag, struct pcat_spec_event *event,
		     uint64_t *type)
{
	size_t kept = 0;

	pcat_for_each(term, &event->terms) {
		int err = 0;

		if (term->value.text && pcat_equal_nocase(term->name.text, "type"))
			err = pcat_word_number(diag, term->value, "type", type);
		else
			event->terms.items[kept++] = *term;
		if (err)
			return err;
	}
	event->terms.count = kept;
	return 0;
}

static const struct pcat_pmu *pmu_of_type(const struct pcat_machine *machine,
					  uint64_t type)
{
	pcat_for_each(pmu, &machine->pmus) {
		if (pmu->type != PCAT_UNKNOWN && (uint64_t)pmu->type == type)
			return pmu;
	}
	return NULL;
}

static int decode_on_cores(struct decoder *decoder, struct pcat_spec_event *event)
{
	if (pcat_set_is_empty(&decoder->resolver.machine->cores))
		return pcat_refuse(
			decoder->resolver.diag, PCAT_UNAVAILABLE,
			"this machine has no core PMU to read %s; name a PMU, or a machine with -m",
			event->text);
	event->head.text = "default_core";
	return decode_event(decoder, event);
}

static int decode_terms(struct decoder *decoder, const char *text)
{
	struct pcat_resolver *resolver = &decoder->resolver;
	struct pcat_spec_event event;
	const struct pcat_pmu *pmu;
	uint64_t type = 0;
	size_t given;
	int err = pcat_spec_parse_terms(resolver->diag, resolver->arena, text, &event);

	if (err)
		return err;
	given = event.terms.count;
	err = take_type(resolver->diag, &event, &type);
	if (err)
		return err;
	if (event.terms.count == given)
		return decode_on_cores(decoder, &event);
	if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE)
		return decode_generic(decoder, &event, (uint32_t)type);
	pmu = pmu_of_type(resolver->machine, type);
	if (!pmu && type == PERF_TYPE_RAW)
		return decode_on_cores(decoder, &event);
	if (!pmu)
		return pcat_refuse(
			resolver->diag, PCAT_UNKNOWN_PMU,
			"no PMU of this machine has type %" PRIu64
			"; 'pmucat pmus' shows the types, which can change at each boot",
			type);
	event.head.text = pmu->name;
	return decode_event(decoder, &event);
}

static int decode_number(struct decoder *decoder, const char *text)
{
	struct pcat_spec_term config = { .name = { "config", 1 }, .value = { text, 1 } };
	struct pcat_spec_event event = { .text = text,
					 .has_slashes = true,
					 .terms = { &config, 1, 1 } };

	return decode_on_cores(decoder, &event);
}

static int decode_text(struct decoder *decoder, const char *given)
{
	struct pcat_resolver *resolver = &decoder->resolver;
	char *text = pcat_copy(resolver->arena, given);
	struct pcat_spec spec;
	int err;

	if (!text)
		return -ENOMEM;
	text = pcat_trim(text);
	if (pcat_after_prefix_nocase(text, "0x"))
		return decode_number(decoder, text);
	if (pcat_is_digit(*text) && !text[strspn(text, PCAT_HEX_DIGITS)])
		return pcat_syntax_error(
			resolver->diag, 1,
			"a number needs its base: 0x%s for hexadecimal, or config=N for decimal",
			text);
	if (text[strcspn(text, "=/:{")] == '=' && !strchr(text, '/'))
		return decode_terms(decoder, given);
	err = pcat_read_spec(resolver, given, &spec);
	for (size_t i = 0; !err && i < spec.count; i++)
		err = decode_event(decoder, &spec.items[i]);
	return err;
}

int pmucat_decode(struct pmucat *cat, const char *spec,
		  struct pmucat_inspection **inspection)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct decoder decoder = { .inspection = calloc(1, sizeof(*decoder.inspection)) };
	int err = decoder.inspection ? pcat_need_view(cat) : -ENOMEM;

	if (!err) {
		decoder.resolver = pcat_resolver_for(cat->view, &scratch);
		decoder.resolver.answer = &decoder.inspection->arena;
		err = decode_text(&decoder, spec ? spec : "");
	}
	if (err)
		pmucat_inspection_free(decoder.inspection);
	else
		*inspection = decoder.inspection;
	return pcat_done(&cat->diag, err);
}
