#include "catalog/inspect/origins.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/libpfm_names.h"
#include "catalog/inspect/fields.h"
#include "catalog/sources/libpfm/source.h"

/* Sources round a scale to different numbers of digits. */
#define SCALE_TOLERANCE 1e-6

struct gatherer {
	struct pcat_resolver *resolver;
	struct pcat_map *merges;
	struct pcat_arena *arena;
	struct pmucat_encoding *encoding;
	struct pcat_draft chosen; /* without the spec's own terms */
	struct pcat_set pmu;	  /* just the chosen one's */
	bool has_chosen;
};

static int add_origin(struct gatherer *gatherer, const struct pcat_entry *entry,
		      const char *status, const char *detail)
{
	struct pmucat_origin origin = {
		.event = { .entry = *entry, .pmu = gatherer->encoding->pmu },
		.status = status,
		.detail = detail,
	};

	if (pcat_event_adopt(gatherer->arena, &origin.event) ||
	    pcat_adopt(gatherer->arena, &origin.detail))
		return -ENOMEM;
	return pcat_append(gatherer->arena, &gatherer->encoding->origins, origin);
}

static void add_difference(struct pcat_buffer *text, const char *name, uint64_t other,
			   uint64_t chosen)
{
	pcat_buffer_separate(text, "; ");
	pcat_buffer_printf(text, "%s is 0x%" PRIx64 ", not 0x%" PRIx64, name, other,
			   chosen);
}

/* Field by field where the fields are certain, and else by the whole word. */
static int compare_words(const struct gatherer *gatherer, const struct pcat_draft *other,
			 struct pcat_buffer *text)
{
	const uint64_t *chosen = gatherer->chosen.settings.words;
	const uint64_t *words = other->settings.words;
	struct pmucat_encoding both = { 0 };

	for (int word = 0; word < PCAT_WORD_COUNT; word++)
		both.words[word] = chosen[word] | words[word];
	if (pcat_read_fields(gatherer->resolver->arena, other, NULL,
			     gatherer->chosen.entry.definition->terms, &both))
		return -ENOMEM;
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		uint64_t untold = chosen[word] ^ words[word];

		pcat_for_each(shown, &both.fields) {
			const struct pcat_field field = { .bits = shown->mask };

			if (shown->word != word || !(untold & shown->mask))
				continue;
			untold &= ~shown->mask;
			add_difference(text, shown->name,
				       pcat_field_unpack(&field, words[word]),
				       pcat_field_unpack(&field, chosen[word]));
		}
		if (untold)
			add_difference(text, pcat_word_names[word], words[word],
				       chosen[word]);
	}
	return 0;
}

/* A source that gives no scale and no unit does not dispute another's. */
static void compare_scales(const struct pcat_definition *other,
			   const struct pcat_definition *chosen, struct pcat_buffer *text)
{
	double scale = other->scale > 0 ? other->scale : 1;
	double chosen_scale = chosen->scale > 0 ? chosen->scale : 1;
	double ratio = scale / chosen_scale;

	if ((scale == 1 && !other->unit) ||
	    (ratio > 1 - SCALE_TOLERANCE && ratio < 1 + SCALE_TOLERANCE))
		return;
	pcat_buffer_separate(text, "; ");
	pcat_buffer_add(text, "it has another scale");
	if (other->unit)
		pcat_buffer_printf(text, ", for %s", other->unit);
}

/* shown is the draft's entry, or the alias that led to it. */
static int add_compared(struct gatherer *gatherer, const struct pcat_entry *shown,
			const struct pcat_draft *other)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	const struct pcat_entry *chosen = &gatherer->chosen.entry;
	bool is_generic = other->entry.generic_type != PCAT_OWN_TYPE;

	if (other->refusal)
		return add_origin(gatherer, shown, "unavailable", other->reason);
	if (is_generic != (chosen->generic_type != PCAT_OWN_TYPE))
		return add_origin(gatherer, shown, "indirect",
				  "the kernel chooses what a generic event counts");
	if (other->settings.type != gatherer->chosen.settings.type)
		add_difference(&text, "type", other->settings.type,
			       gatherer->chosen.settings.type);
	else if (compare_words(gatherer, other, &text))
		return -ENOMEM;
	compare_scales(other->entry.definition, chosen->definition, &text);
	if (text.failed)
		return -ENOMEM;
	return add_origin(gatherer, shown, text.length ? "differs" : "agrees",
			  text.bytes);
}

static int add_entry(struct gatherer *gatherer, const struct pcat_entry *entry)
{
	const struct pcat_entry *chosen = &gatherer->chosen.entry;
	struct pcat_draft draft;

	if (!gatherer->has_chosen && entry->source == chosen->source &&
	    pcat_equal(entry->origin, chosen->origin) &&
	    pcat_equal_nocase(entry->definition->name, chosen->definition->name) &&
	    !strcmp(entry->definition->terms, chosen->definition->terms)) {
		gatherer->has_chosen = true;
		return add_origin(gatherer, chosen, "chosen", NULL);
	}
	if (pcat_draft_start(gatherer->resolver->arena, gatherer->resolver->machine,
			     entry, gatherer->chosen.pmu, &draft))
		return -ENOMEM;
	return add_compared(gatherer, entry, &draft);
}

/* A source that refuses the name does not have it. */
static int unless_refused(const struct gatherer *gatherer, int err,
			  struct pcat_drafts *drafts)
{
	if (!err || err == -ENOMEM || !gatherer->resolver->diag->refusal)
		return err;
	drafts->count = 0;
	return 0;
}

/* What "model::" gives, if a correction stands in for it otherwise. */
static int add_uncorrected(struct gatherer *gatherer, const char *name,
			   const struct pcat_draft *corrected)
{
	struct pcat_resolver *resolver = gatherer->resolver;
	struct pcat_drafts drafts = { 0 };
	struct pcat_word word = { NULL, 1 };
	struct pcat_libpfm_source *libpfm;
	struct pcat_entry entry;
	int err = pcat_view_libpfm(resolver->view, &libpfm);

	if (err)
		return err;
	pcat_for_each(unit, &libpfm->units) {
		if (word.text || !pcat_set_intersects(&unit->pmus, &gatherer->pmu))
			continue;
		word.text =
			pcat_format(resolver->arena, "%s::%s", unit->model.name, name);
		if (!word.text)
			return -ENOMEM;
	}
	err = word.text ? pcat_libpfm_lookup_in_model(resolver, word, &gatherer->pmu,
						      &drafts)
			: 0;
	err = unless_refused(gatherer, err, &drafts);
	if (err || !drafts.count ||
	    !memcmp(drafts.items[0].settings.words, corrected->settings.words,
		    sizeof(corrected->settings.words)))
		return err;
	entry = drafts.items[0].entry;
	if (!pcat_equal(entry.definition->terms,
			gatherer->chosen.entry.definition->terms) ||
	    gatherer->has_chosen)
		entry.origin =
			pcat_format(resolver->arena, "%s, uncorrected", entry.origin);
	return entry.origin ? add_entry(gatherer, &entry) : -ENOMEM;
}

static int add_libpfm(struct gatherer *gatherer, const char *name)
{
	struct pcat_lookup lookup = { .word = { name, 1 }, .allowed = &gatherer->pmu };
	struct pcat_drafts drafts = { 0 };
	int err = pcat_libpfm_lookup(gatherer->resolver, &lookup, &drafts);

	err = unless_refused(gatherer, err, &drafts);
	/* It may have read a part of another source's name as a modifier. */
	if (err || !drafts.count ||
	    strlen(drafts.items[0].entry.definition->name) != strlen(name))
		return err;
	err = add_entry(gatherer, &drafts.items[0].entry);
	return err ? err : add_uncorrected(gatherer, name, &drafts.items[0]);
}

static int merge_once(struct gatherer *gatherer, const char *name,
		      struct pcat_entries **entries)
{
	struct pcat_arena *arena = gatherer->resolver->arena;

	*entries = pcat_map_get(gatherer->merges, name);
	if (*entries)
		return 0;
	*entries = pcat_new(arena, struct pcat_entries);
	if (!*entries || pcat_adopt(arena, &name) ||
	    pcat_map_put(arena, gatherer->merges, name, *entries))
		return -ENOMEM;
	return pcat_merge(gatherer->resolver->view, arena,
			  PCAT_STEP_USER | PCAT_STEP_PMUS, name, *entries);
}

static int add_sources_of(struct gatherer *gatherer, const char *name)
{
	struct pcat_entries *entries;
	int err = merge_once(gatherer, name, &entries);

	for (size_t i = 0; !err && i < entries->count; i++) {
		const struct pcat_entry *entry = &entries->items[i];

		if (!entry->targets &&
		    pcat_set_has(entry->pmus, gatherer->chosen.pmu->position) &&
		    pcat_equal_nocase(entry->definition->name, name))
			err = add_entry(gatherer, entry);
	}
	return err ? err : add_libpfm(gatherer, name);
}

/* Adds the draft's alias, and the events of its name that it hides. */
static int add_alias(struct gatherer *gatherer, const struct pcat_draft *draft)
{
	struct pcat_definition definition = *draft->alias->definition;
	struct pcat_entry entry = *draft->alias;
	int err;

	definition.terms = draft->alias_target;
	entry.definition = &definition;
	err = add_origin(gatherer, &entry, "chosen", NULL);
	if (err ||
	    pcat_equal_nocase(definition.name, gatherer->chosen.entry.definition->name))
		return err;
	return add_sources_of(gatherer, definition.name);
}

int pcat_find_origins(struct pcat_resolver *resolver, struct pcat_map *merges,
		      const struct pcat_draft *chosen, struct pcat_arena *arena,
		      struct pmucat_encoding *encoding)
{
	struct gatherer gatherer = { .resolver = resolver,
				     .merges = merges,
				     .arena = arena,
				     .encoding = encoding };
	int err = pcat_set_add(resolver->arena, &gatherer.pmu, chosen->pmu->position);

	if (!err)
		err = pcat_draft_start(resolver->arena, resolver->machine, &chosen->entry,
				       chosen->pmu, &gatherer.chosen);
	/* Terms and raw values have no definition but what the spec gave. */
	if (chosen->entry.source == PCAT_SOURCE_SPEC)
		gatherer.chosen = *chosen;
	if (!err && chosen->alias)
		err = add_alias(&gatherer, chosen);
	if (err || chosen->entry.source == PCAT_SOURCE_SPEC)
		return err;
	err = add_sources_of(&gatherer, chosen->entry.definition->name);
	return err || gatherer.has_chosen
		       ? err
		       : add_origin(&gatherer, &chosen->entry, "chosen", NULL);
}
