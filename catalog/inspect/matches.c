#include "catalog/inspect/matches.h"

#include <inttypes.h>
#include <string.h>

#include "base/terms.h"
#include "base/text.h"
#include "catalog/encode/names.h"
#include "catalog/inspect/fields.h"
#include "catalog/sources/generic.h"

/* A generic config has its PMU's type above these bits, if at all. */
#define GENERIC_EVENT_BITS 0xffffffff

/* Another value in one of these is another event, even if the first leaves it out. */
static const char *const selecting_fields[] = { "event", "umask", "eventid", "type" };
/* If no event matches, one that differs only in these is still named. */
static const char *const threshold_fields[] = { "cmask", "thresh", "ldlat" };

enum closeness {
	EXACT,
	WITH_ADDITIONS,
	WITH_OTHER_THRESHOLD,
};

/* One event on PMUs of one layout. */
struct pattern {
	uint64_t words[PCAT_WORD_COUNT];
	uint64_t fixed[PCAT_WORD_COUNT]; /* words that differ here are unrelated */
	const struct pmucat_event *event;
	const struct pcat_layout *layout; /* NULL for a generic event */
	int generic_type;
	struct pcat_set pmus;
	/* Positions of fields in the layout. */
	struct pcat_set parameters;
	struct pcat_set additions;
	struct pcat_set thresholds;
	uint64_t parameter_words; /* a bit for each whole word that is a parameter */
};

struct pcat_patterns {
	struct pattern *items;
	size_t count;
	size_t capacity;
};

struct builder {
	struct pcat_resolver resolver;
	struct pcat_arena *arena;
	const struct pcat_alike *wanted;
	struct pcat_patterns *patterns; /* of the events that might match */
};

static bool is_among(const char *name, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (pcat_equal_nocase(name, names[i]))
			return true;
	}
	return false;
}

static bool has_term(const struct pcat_terms *terms, const char *name)
{
	pcat_for_each(term, terms) {
		if (pcat_equal_nocase(term->name, name))
			return true;
	}
	return false;
}

static bool overlaps_another(const struct pcat_layout *layout,
			     const struct pcat_field *field)
{
	pcat_for_each(other, &layout->fields) {
		if (other != field && other->word == field->word &&
		    (other->bits & field->bits))
			return true;
	}
	return false;
}

/* The set of the pattern that the field belongs in, or NULL if it must not differ. */
static struct pcat_set *role_of(struct pattern *pattern, const struct pcat_draft *draft,
				const struct pcat_terms *terms,
				const struct pcat_field *field)
{
	bool is_set = pattern->words[field->word] & field->bits;

	if (is_among(field->name, draft->missing.items, draft->missing.count))
		return &pattern->parameters;
	if (has_term(terms, field->name) &&
	    is_among(field->name, threshold_fields, PCAT_COUNT(threshold_fields)))
		return is_set ? &pattern->thresholds : &pattern->additions;
	if (is_set || has_term(terms, field->name) ||
	    has_term(terms, pcat_word_names[field->word]) ||
	    is_among(field->name, selecting_fields, PCAT_COUNT(selecting_fields)) ||
	    overlaps_another(pattern->layout, field))
		return NULL;
	return &pattern->additions;
}

static int sort_fields(struct builder *builder, const struct pcat_draft *draft,
		       struct pattern *pattern)
{
	const struct pcat_layout *layout = pattern->layout;
	struct pcat_terms terms = { 0 };

	if (pcat_terms_parse(builder->resolver.arena, draft->entry.definition->terms,
			     &terms) == -ENOMEM)
		return -ENOMEM;
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		/* Stray bits are overlooked, unless the event itself has them. */
		pattern->fixed[word] =
			~pcat_unformatted_bits(layout, word) | pattern->words[word];
		if (is_among(pcat_word_names[word], draft->missing.items,
			     draft->missing.count)) {
			pattern->parameter_words |= 1U << word;
			pattern->fixed[word] = 0;
		}
	}
	for (size_t i = 0; i < layout->fields.count; i++) {
		const struct pcat_field *field = &layout->fields.items[i];
		struct pcat_set *role =
			field->bits ? role_of(pattern, draft, &terms, field) : NULL;

		if (!role)
			continue;
		pattern->fixed[field->word] &= ~field->bits;
		if (pcat_set_add(builder->arena, role, (int)i))
			return -ENOMEM;
	}
	return 0;
}

/* A quick test that spares most events the work of a pattern. */
static bool has_other_event_code(const struct pcat_draft *draft,
				 const struct pcat_draft *wanted)
{
	const struct pcat_field *field =
		pcat_layout_find_field(draft->pmu->layout, "event");
	uint64_t own = field ? draft->settings.words[field->word] & field->bits : 0;

	return own && !draft->missing.count &&
	       !overlaps_another(draft->pmu->layout, field) &&
	       own != (wanted->settings.words[field->word] & field->bits);
}

static int add_draft(struct builder *builder, const struct pmucat_event *event,
		     const struct pcat_draft *draft, const struct pcat_set *pmus)
{
	struct pattern pattern = { .event = event,
				   .generic_type = draft->entry.generic_type };

	if (draft->refusal ||
	    pattern.generic_type != builder->wanted->first->entry.generic_type)
		return 0;
	if (pattern.generic_type == PCAT_OWN_TYPE &&
	    has_other_event_code(draft, builder->wanted->first))
		return 0;
	memcpy(pattern.words, draft->settings.words, sizeof(pattern.words));
	if (pattern.generic_type == PCAT_OWN_TYPE) {
		pattern.layout = draft->pmu->layout;
		if (sort_fields(builder, draft, &pattern))
			return -ENOMEM;
	} else {
		memset(pattern.fixed, 0xff, sizeof(pattern.fixed));
		pattern.fixed[0] = GENERIC_EVENT_BITS;
	}
	if (pmus ? pcat_set_copy(builder->arena, &pattern.pmus, pmus)
		 : pcat_set_add(builder->arena, &pattern.pmus, draft->pmu->position))
		return -ENOMEM;
	return pcat_append(builder->arena, builder->patterns, pattern);
}

static int add_alias(struct builder *builder, const struct pmucat_event *event)
{
	struct pcat_word name = { event->entry.definition->name, 1 };
	struct pcat_drafts drafts;
	int err;

	builder->resolver.alias_steps = 0;
	err = pcat_resolve_name(&builder->resolver, name, NULL, &drafts);
	for (size_t i = 0; !err && i < drafts.count; i++)
		err = add_draft(builder, event, &drafts.items[i], NULL);
	return err;
}

static int add_event(struct builder *builder, const struct pmucat_event *event)
{
	const struct pcat_machine *machine = builder->resolver.machine;
	struct pcat_arena *scratch = builder->resolver.arena;
	struct pcat_set rest;

	if (pcat_set_copy(scratch, &rest, event->entry.pmus))
		return -ENOMEM;
	pcat_set_keep(&rest, &builder->wanted->pmus);
	pcat_set_for_each(position, &rest) {
		const struct pcat_pmu *pmu = &machine->pmus.items[position];
		struct pcat_draft draft;
		struct pcat_set part;

		if (pcat_set_copy(scratch, &part, &rest))
			return -ENOMEM;
		pcat_set_keep(&part, &pmu->layout->pmus);
		pcat_set_remove_all(&rest, &part);
		if (pcat_draft_start(scratch, machine, &event->entry, pmu, &draft) ||
		    add_draft(builder, event, &draft, &part))
			return -ENOMEM;
	}
	return 0;
}

/*
 * A generic event that the list lacks or cannot use still has its name: sysfs hides most,
 * and a machine may have no core PMU. It gets no spec, since the name means another.
 */
static int add_unlisted_generic(struct builder *builder, const struct pcat_entry *entry,
				const struct pcat_inventory *inventory)
{
	struct pmucat_event *event = pcat_new(builder->arena, struct pmucat_event);
	struct pattern pattern = { .event = event,
				   .generic_type = entry->generic_type,
				   .fixed = { GENERIC_EVENT_BITS, UINT64_MAX, UINT64_MAX,
					      UINT64_MAX, UINT64_MAX } };
	struct pcat_terms terms = { 0 };

	if (!event || pcat_set_copy(builder->arena, &pattern.pmus, entry->pmus) ||
	    pcat_terms_parse(builder->arena, entry->definition->terms, &terms))
		return -ENOMEM;
	*event = (struct pmucat_event){ .entry = *entry, .pmu = "default_core" };
	pattern.words[0] = terms.items[0].value;
	for (size_t i = 0; i < pcat_inventory_size(inventory); i++) {
		const struct pmucat_event *other;
		int err = pcat_inventory_get(inventory, i, &other);

		if (err)
			return err;
		if (!other || other->entry.source != PCAT_SOURCE_GENERIC ||
		    strcmp(other->entry.definition->name, entry->definition->name))
			continue;
		if (other->problem)
			event->problem = other->problem;
		else
			pcat_set_remove_all(&pattern.pmus, other->entry.pmus);
	}
	if (pcat_set_is_empty(&pattern.pmus) && !pcat_set_is_empty(entry->pmus))
		return 0;
	return pcat_append(builder->arena, builder->patterns, pattern);
}

static int add_unlisted_generics(struct pcat_view *view,
				 const struct pcat_inventory *inventory,
				 struct builder *builder)
{
	const struct pcat_request request = { .machine = &view->machine,
					      .arena = builder->arena };
	struct pcat_entries generic = { 0 };
	int err = pcat_read_generic(&request, &generic);

	pcat_for_each(entry, &generic) {
		if (!err &&
		    entry->generic_type == builder->wanted->first->entry.generic_type)
			err = add_unlisted_generic(builder, entry, inventory);
	}
	return err;
}

static int find_patterns(struct pcat_view *view, const struct pcat_inventory *inventory,
			 struct builder *builder)
{
	bool is_generic = builder->wanted->first->entry.generic_type != PCAT_OWN_TYPE;
	int err = is_generic ? add_unlisted_generics(view, inventory, builder) : 0;

	builder->resolver = pcat_resolver_for(view, builder->arena);
	for (size_t i = 0; !err && i < pcat_inventory_size(inventory); i++) {
		const struct pmucat_event *event;

		err = pcat_inventory_get(inventory, i, &event);
		if (event && !event->problem &&
		    pcat_set_intersects(event->entry.pmus, &builder->wanted->pmus))
			err = event->entry.targets ? add_alias(builder, event)
						   : add_event(builder, event);
	}
	return err;
}

static bool is_related(const struct pattern *pattern, const struct pcat_alike *alike)
{
	const struct pcat_draft *draft = alike->first;

	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		if ((pattern->words[word] ^ draft->settings.words[word]) &
		    pattern->fixed[word])
			return false;
	}
	return pattern->generic_type == draft->entry.generic_type &&
	       (!draft->pmu || pcat_set_intersects(&pattern->pmus, &alike->pmus));
}

/* Makes words like wanted in those fields, and adds a term for each that it changes. */
static bool give_fields(const struct pattern *pattern, const struct pcat_set *fields,
			const uint64_t *wanted, uint64_t *words,
			struct pcat_buffer *terms)
{
	bool has_changed = false;

	pcat_set_for_each(position, fields) {
		const struct pcat_field *field = &pattern->layout->fields.items[position];
		uint64_t change =
			(words[field->word] ^ wanted[field->word]) & field->bits;

		if (!change && fields != &pattern->parameters)
			continue;
		has_changed = true;
		words[field->word] ^= change;
		pcat_buffer_separate(terms, ",");
		pcat_buffer_printf(terms, "%s=0x%" PRIx64, field->name,
				   pcat_field_unpack(field, wanted[field->word]));
	}
	return has_changed;
}

/* For a related pattern: adds the terms that lead from it to the wanted words. */
static enum closeness approach(const struct pattern *pattern, const uint64_t *wanted,
			       struct pcat_buffer *terms)
{
	uint64_t words[PCAT_WORD_COUNT];

	if (!pattern->layout)
		return EXACT;
	memcpy(words, pattern->words, sizeof(words));
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		if (!(pattern->parameter_words & (1U << word)))
			continue;
		words[word] = wanted[word];
		pcat_buffer_separate(terms, ",");
		pcat_buffer_printf(terms, "%s=0x%" PRIx64, pcat_word_names[word],
				   words[word]);
	}
	give_fields(pattern, &pattern->parameters, wanted, words, terms);
	if (!memcmp(words, wanted, sizeof(words)))
		return EXACT;
	give_fields(pattern, &pattern->additions, wanted, words, terms);
	return give_fields(pattern, &pattern->thresholds, wanted, words, terms)
		       ? WITH_OTHER_THRESHOLD
		       : WITH_ADDITIONS;
}

struct finding {
	const struct pmucat_event *event;
	enum closeness closeness;
	const char *terms;
};

struct findings {
	struct finding *items;
	size_t count;
	size_t capacity;
};

static int add_finding(struct pcat_arena *arena, const struct pattern *pattern,
		       const uint64_t *wanted, struct findings *findings)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer terms = { 0 };
	struct finding finding = { pattern->event, approach(pattern, wanted, &terms),
				   NULL };

	/* The patterns of one event are together. */
	if (findings->count &&
	    findings->items[findings->count - 1].event == pattern->event)
		return 0;
	finding.terms = pcat_buffer_copy(&terms, arena);
	return finding.terms ? pcat_append(arena, findings, finding) : -ENOMEM;
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *first = left;
	const struct finding *second = right;
	const struct pcat_entry *first_entry = &first->event->entry;
	const struct pcat_entry *second_entry = &second->event->entry;
	int order = (int)first->closeness - (int)second->closeness;

	if (!order)
		order = first_entry->definition->deprecated -
			second_entry->definition->deprecated;
	if (!order)
		order = pcat_source_rank(first_entry->source) -
			pcat_source_rank(second_entry->source);
	return order ? order
		     : strverscmp(first_entry->definition->name,
				  second_entry->definition->name);
}

int pcat_find_matches(struct pcat_view *view, const struct pcat_inventory *inventory,
		      const struct pcat_alike *alike, struct pcat_arena *arena,
		      struct pmucat_encoding *encoding)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_patterns patterns = { 0 };
	struct builder builder = { .arena = &scratch,
				   .wanted = alike,
				   .patterns = &patterns };
	struct findings findings = { 0 };
	int err = find_patterns(view, inventory, &builder);

	if (err)
		return err;
	pcat_for_each(pattern, &patterns) {
		if (is_related(pattern, alike) &&
		    add_finding(arena, pattern, encoding->words, &findings))
			return -ENOMEM;
	}
	pcat_sort(&findings, compare_findings);
	pcat_for_each(finding, &findings) {
		struct pmucat_match match = { *finding->event,
					      finding->closeness == EXACT,
					      finding->terms };

		if (finding->closeness == WITH_OTHER_THRESHOLD &&
		    findings.items[0].closeness != WITH_OTHER_THRESHOLD)
			break;
		if (pcat_event_adopt(arena, &match.event) ||
		    pcat_append(arena, &encoding->matches, match))
			return -ENOMEM;
	}
	return 0;
}
