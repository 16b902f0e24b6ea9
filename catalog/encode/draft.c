#include "catalog/encode/draft.h"

#include <inttypes.h>
#include <string.h>

#include "base/nearest.h"
#include "base/terms.h"
#include "base/text.h"
#include "catalog/encode/filters.h"
#include "catalog/encode/gpu.h"

#define SECOND_FILTER_SHIFT 32

int pcat_draft_refuse(struct pcat_arena *arena, struct pcat_draft *draft,
		      enum pcat_refusal refusal, const char *format, ...)
{
	va_list args;

	if (draft->refusal)
		return 0;
	va_start(args, format);
	draft->reason = pcat_vformat(arena, format, args);
	va_end(args);
	draft->refusal = refusal;
	return draft->reason ? 0 : -ENOMEM;
}

const struct pcat_set *pcat_draft_cpus(const struct pcat_draft *draft)
{
	return draft->cores ? draft->cores : &draft->pmu->cpus;
}

static int refuse_damaged(struct pcat_arena *arena, struct pcat_draft *draft,
			  const struct pcat_field *field)
{
	return pcat_draft_refuse(arena, draft, PCAT_UNAVAILABLE,
				 "%s/format/%s is damaged, so %s cannot be placed",
				 draft->pmu->name, field->name, field->name);
}

static int place_own_term(struct pcat_arena *arena, struct pcat_draft *draft,
			  const struct pcat_term *term)
{
	const struct pcat_field *field =
		pcat_layout_find_field(draft->pmu->layout, term->name);
	const char *event = draft->entry.definition->name;
	int word = pcat_word_from_name(term->name);

	if (term->is_parameter && (field || word >= 0))
		return pcat_append(arena, &draft->missing, term->name);
	if (word >= 0) {
		draft->settings.words[word] |= term->value;
		return 0;
	}
	/* A suggested period is no part of the encoding. */
	if ((!term->value && !term->is_parameter) ||
	    (!field && !strcmp(term->name, "period")))
		return 0;
	if (!field)
		return pcat_draft_refuse(arena, draft, PCAT_UNAVAILABLE,
					 "%s needs the field '%s', which %s lacks", event,
					 term->name, draft->pmu->name);
	if (!field->bits)
		return refuse_damaged(arena, draft, field);
	if (term->value > pcat_field_max(field))
		return pcat_draft_refuse(
			arena, draft, PCAT_UNAVAILABLE,
			"%s needs %s=0x%" PRIx64
			", but the maximum of that field on %s is 0x%" PRIx64,
			event, field->name, term->value, draft->pmu->name,
			pcat_field_max(field));
	draft->settings.words[field->word] |= pcat_field_pack(field, term->value);
	return 0;
}

static int place_own_terms(struct pcat_arena *arena, struct pcat_draft *draft)
{
	const struct pcat_definition *definition = draft->entry.definition;
	struct pcat_terms terms = { 0 };
	int err = *definition->terms ? pcat_terms_parse(arena, definition->terms, &terms)
				     : 0;

	if (err && err != -ENOMEM)
		return pcat_draft_refuse(
			arena, draft, PCAT_UNAVAILABLE,
			"%s is defined as '%s', which is no list of terms",
			definition->name, definition->terms);
	for (size_t i = 0; !err && i < terms.count; i++)
		err = place_own_term(arena, draft, &terms.items[i]);
	return err;
}

int pcat_draft_start(struct pcat_arena *arena, const struct pcat_machine *machine,
		     const struct pcat_entry *entry, const struct pcat_pmu *pmu,
		     struct pcat_draft *draft)
{
	const struct pcat_definition *definition = entry->definition;

	*draft = (struct pcat_draft){ .pmu = pmu, .entry = *entry };
	if (pmu->problem)
		return pcat_draft_refuse(arena, draft, PCAT_UNAVAILABLE,
					 "%s cannot be used: %s", pmu->name,
					 pmu->problem);
	if (definition->problem)
		return pcat_draft_refuse(arena, draft, PCAT_UNAVAILABLE, "%s on %s: %s",
					 definition->name, pmu->name,
					 definition->problem);
	draft->settings.type = (uint32_t)pmu->type;
	if (entry->generic_type != PCAT_OWN_TYPE) {
		draft->settings.type = entry->generic_type;
		if (pcat_set_count(&machine->cores) > 1)
			draft->settings.words[0] = (uint64_t)pmu->type
						   << PCAT_PMU_TYPE_SHIFT;
	}
	if (pmu->kind == PCAT_PMU_GPU && pcat_gpu_draft_start(arena, draft))
		return -ENOMEM;
	return place_own_terms(arena, draft);
}

bool pcat_draft_move_to_box(struct pcat_draft *draft, const struct pcat_pmu *box)
{
	if (box->kind != PCAT_PMU_UNCORE || draft->pmu->kind != PCAT_PMU_UNCORE ||
	    box->layout != draft->pmu->layout || box->problem || draft->refusal ||
	    draft->missing.count || draft->entry.generic_type != PCAT_OWN_TYPE)
		return false;
	draft->pmu = box;
	draft->settings.type = (uint32_t)box->type;
	return true;
}

static int refuse_unknown_term(struct pcat_arena *arena, struct pcat_draft *draft,
			       const char *name)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer valid = { 0 };
	struct pcat_nearest nearest = { .word = name };
	const char *hint;

	pcat_for_each(field, &draft->pmu->layout->fields) {
		pcat_nearest_offer(&nearest, field->name);
		pcat_buffer_printf(&valid, "%s, ", field->name);
	}
	hint = pcat_nearest_hint(arena, &nearest);
	if (!hint || valid.failed)
		return -ENOMEM;
	return pcat_draft_refuse(
		arena, draft, PCAT_UNKNOWN_TERM,
		"%s has no term '%s' (its terms are %sconfig to config4, name, period, freq and cpu)%s",
		draft->pmu->name, name, pcat_buffer_text(&valid), hint);
}

static void note_given(struct pcat_draft *draft, const char *name)
{
	size_t kept = 0;

	pcat_for_each(missing, &draft->missing) {
		if (!pcat_equal_nocase(*missing, name))
			draft->missing.items[kept++] = *missing;
	}
	draft->missing.count = kept;
	draft->has_own_terms = true;
}

int pcat_draft_set(struct pcat_arena *arena, struct pcat_draft *draft, const char *name,
		   const uint64_t *value)
{
	const struct pcat_field whole = { .name = name,
					  .word = pcat_word_from_name(name),
					  .bits = UINT64_MAX };
	const struct pcat_field *field =
		whole.word >= 0 ? &whole
				: pcat_layout_find_field(draft->pmu->layout, name);
	uint64_t *word;
	uint64_t max;

	if (draft->refusal)
		return 0;
	if (draft->settings.tool_event)
		return pcat_draft_refuse(arena, draft, PCAT_UNKNOWN_TERM,
					 "%s has no attr, and so no field such as '%s'",
					 draft->entry.definition->name, name);
	if (!field)
		return refuse_unknown_term(arena, draft, name);
	if (draft->entry.generic_type != PCAT_OWN_TYPE)
		return pcat_draft_refuse(
			arena, draft, PCAT_UNKNOWN_TERM,
			"%s is a generic event, which has no field such as '%s'; use one of %s's own events",
			draft->entry.definition->name, name, draft->pmu->name);
	if (!field->bits)
		return refuse_damaged(arena, draft, field);
	max = pcat_field_max(field);
	if (!value && max != 1)
		return pcat_draft_refuse(
			arena, draft, PCAT_VALUE_RANGE,
			"%s is wider than one bit on %s, so it needs a value: %s=N, with a maximum of 0x%" PRIx64,
			name, draft->pmu->name, name, max);
	if (value && *value > max)
		return pcat_draft_refuse(
			arena, draft, PCAT_VALUE_RANGE,
			"%s=0x%" PRIx64
			" is too wide; the maximum of %s on %s is 0x%" PRIx64,
			name, *value, field->name, draft->pmu->name, max);
	word = &draft->settings.words[field->word];
	*word = (*word & ~field->bits) | pcat_field_pack(field, value ? *value : 1);
	note_given(draft, name);
	return 0;
}

static int set_second_filter(struct pcat_arena *arena, struct pcat_draft *draft,
			     uint64_t value)
{
	uint64_t word = value << SECOND_FILTER_SHIFT;
	uint64_t known = 0;

	pcat_for_each(field, &draft->pmu->layout->fields) {
		if (field->word == 1 && pcat_after_prefix(field->name, "filter"))
			known |= field->bits;
	}
	known >>= SECOND_FILTER_SHIFT;
	if (!known)
		return pcat_draft_refuse(arena, draft, PCAT_UNKNOWN_TERM,
					 "%s has no second filter register for filter1",
					 draft->pmu->name);
	if (value & ~known)
		return pcat_draft_refuse(
			arena, draft, PCAT_VALUE_RANGE,
			"filter1=0x%" PRIx64
			" does not fit; on %s it has the bits 0x%" PRIx64,
			value, draft->pmu->name, known);
	word |= draft->settings.words[1] & UINT32_MAX;
	return pcat_draft_set(arena, draft, pcat_word_names[1], &word);
}

static int set_modified_field(struct pcat_arena *arena, struct pcat_draft *draft,
			      const struct pcat_field_modifier *modifier)
{
	const char *name = modifier->uncore_field;

	if (!strcmp(name, PCAT_SECOND_FILTER))
		return set_second_filter(arena, draft, modifier->value);
	/* Intel's client uncore calls its threshold cmask, as the core does. */
	if (draft->pmu->kind == PCAT_PMU_CORE ||
	    !pcat_layout_find_field(draft->pmu->layout, name))
		name = modifier->core_field;
	if (pcat_draft_set(arena, draft, name,
			   modifier->has_value ? &modifier->value : NULL))
		return -ENOMEM;
	return modifier->enabled_by
		       ? pcat_draft_set(arena, draft, modifier->enabled_by, NULL)
		       : 0;
}

static int refuse_unknown_sink(struct pcat_arena *arena, struct pcat_draft *draft,
			       const struct pcat_files *sinks, const char *name)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer known = { 0 };

	if (!sinks->count)
		return pcat_draft_refuse(
			arena, draft, PCAT_UNKNOWN_TERM,
			"'@%s' is not supported on %s, which shows no CoreSight sinks",
			name, draft->pmu->name);
	pcat_for_each(sink, sinks) {
		pcat_buffer_separate(&known, ", ");
		pcat_buffer_add(&known, sink->name);
	}
	if (known.failed)
		return -ENOMEM;
	return pcat_draft_refuse(arena, draft, PCAT_UNKNOWN_TERM,
				 "%s has no sink '%s'; it has %s", draft->pmu->name, name,
				 known.bytes);
}

int pcat_draft_set_sink(struct pcat_arena *arena, struct pcat_draft *draft,
			const char *name)
{
	const struct pcat_layout *layout = draft->pmu->layout;
	const struct pcat_files *sinks = &layout->folders->files[PCAT_FOLDER_SINKS];
	const char *text = pcat_files_get(sinks, name);
	uint64_t id;

	if (!text)
		return refuse_unknown_sink(arena, draft, sinks, name);
	if (pcat_parse_number(text, &id))
		return pcat_draft_refuse(
			arena, draft, PCAT_UNAVAILABLE,
			"%s/sinks/%s is damaged, so the sink's id is unknown",
			draft->pmu->name, name);
	return pcat_draft_set(arena, draft, "sinkid", &id);
}

int pcat_draft_modify(struct pcat_arena *arena, struct pcat_draft *draft,
		      const struct pcat_parsed_modifiers *modifiers)
{
	pcat_modifiers_add(&draft->settings.modifiers, &modifiers->flags);
	pcat_for_each(modifier, &modifiers->fields) {
		if (set_modified_field(arena, draft, modifier))
			return -ENOMEM;
	}
	if (modifiers->period) {
		draft->settings.period = modifiers->period;
		draft->settings.is_frequency = modifiers->is_frequency;
	}
	if (!draft->warning)
		draft->warning = modifiers->warning;
	draft->has_asked_cpus |= modifiers->has_cpu;
	return modifiers->has_cpu
		       ? pcat_set_add(arena, &draft->asked_cpus, modifiers->cpu)
		       : 0;
}

int pcat_draft_finish(struct pcat_arena *arena, struct pcat_draft *draft)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer names = { 0 };

	if (draft->pmu->kind == PCAT_PMU_GPU)
		return pcat_gpu_draft_finish(arena, draft);
	if (!draft->missing.count)
		return pcat_warn_of_unset_filter(arena, draft);
	pcat_for_each(name, &draft->missing)
		pcat_buffer_printf(&names, ",%s=N", *name);
	if (names.failed)
		return -ENOMEM;
	return pcat_draft_refuse(
		arena, draft, PCAT_MISSING_PARAMETER,
		"the parameter '%s' needs a value, as in %s/%s%s/",
		draft->missing.items[0], draft->pmu->name, draft->entry.definition->name,
		pcat_buffer_text(&names) + !*draft->entry.definition->name);
}

bool pcat_drafts_have_accepted(const struct pcat_drafts *drafts)
{
	pcat_for_each(draft, drafts) {
		if (!draft->refusal)
			return true;
	}
	return false;
}

int pcat_drafts_fail(struct pcat_diag *diag, const struct pcat_drafts *drafts)
{
	const struct pcat_draft *chosen = drafts->items;

	/* A PMU that knew the term got further than one that did not. */
	pcat_for_each(draft, drafts) {
		if (draft->refusal == PCAT_VALUE_RANGE ||
		    draft->refusal == PCAT_MISSING_PARAMETER) {
			chosen = draft;
			break;
		}
	}
	return pcat_refuse(diag, chosen->refusal, "%s", chosen->reason);
}
