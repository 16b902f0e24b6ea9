#include "catalog/inspect/inspection.h"

#include <stdlib.h>
#include <string.h>

static bool have_same_fields(const struct pcat_layout *left,
			     const struct pcat_layout *right)
{
	if (left->fields.count != right->fields.count)
		return false;
	for (size_t i = 0; left != right && i < left->fields.count; i++) {
		const struct pcat_field *first = &left->fields.items[i];
		const struct pcat_field *second = &right->fields.items[i];

		if (first->word != second->word || first->bits != second->bits ||
		    strcmp(first->name, second->name))
			return false;
	}
	return true;
}

static bool are_alike(const struct pcat_draft *left, const struct pcat_draft *right)
{
	return !strcmp(pcat_pmu_label(left->pmu), pcat_pmu_label(right->pmu)) &&
	       left->entry.source == right->entry.source &&
	       left->entry.definition->scale == right->entry.definition->scale &&
	       !memcmp(left->settings.words, right->settings.words,
		       sizeof(left->settings.words)) &&
	       have_same_fields(left->pmu->layout, right->pmu->layout);
}

int pcat_fold_draft(struct pcat_arena *arena, const struct pcat_draft *draft,
		    const struct pcat_set *cpus, struct pcat_alikes *alikes)
{
	const struct pcat_alike fresh = { .first = draft, .has_one_type = true };
	struct pcat_alike *alike;
	size_t position = 0;

	while (position < alikes->count &&
	       !are_alike(alikes->items[position].first, draft))
		position++;
	if (position == alikes->count && pcat_append(arena, alikes, fresh))
		return -ENOMEM;
	alike = &alikes->items[position];
	alike->has_one_type &= draft->pmu->kind != PCAT_PMU_GPU &&
			       !draft->settings.tool_event &&
			       draft->settings.type == alike->first->settings.type;
	if (pcat_set_add(arena, &alike->pmus, draft->pmu->position))
		return -ENOMEM;
	return pcat_set_add_all(arena, &alike->cpus, cpus);
}

int pcat_add_encoding(struct pmucat_inspection *inspection, const char *spec,
		      const struct pcat_machine *machine, const struct pcat_alike *alike,
		      struct pmucat_encoding **encoding)
{
	struct pcat_arena *arena = &inspection->arena;
	const struct pcat_draft *draft = alike->first;
	struct pmucat_encoding made = {
		.spec = spec,
		.pmu = "",
		.type = alike->has_one_type ? (int64_t)draft->settings.type : -1,
		.cpus = pcat_set_text(arena, &alike->cpus),
		.domain = draft->pmu ? pcat_level_names[draft->pmu->domain] : "",
	};

	memcpy(made.words, draft->settings.words, sizeof(made.words));
	if (draft->pmu)
		made.pmu = pcat_set_count(&alike->pmus) > 1 ? pcat_pmu_label(draft->pmu)
							    : draft->pmu->name;
	pcat_set_for_each(position, &alike->pmus) {
		const char *name = pcat_copy(arena, machine->pmus.items[position].name);

		if (!name || pcat_append(arena, &made.instances, name))
			return -ENOMEM;
	}
	if (!made.cpus || pcat_adopt(arena, &made.spec) || pcat_adopt(arena, &made.pmu) ||
	    pcat_append(arena, &inspection->encodings, made))
		return -ENOMEM;
	*encoding = &inspection->encodings.items[inspection->encodings.count - 1];
	return 0;
}

int pcat_add_left_out(struct pmucat_inspection *inspection,
		      const struct pcat_machine *machine, const struct pcat_set *pmus,
		      const char *reason)
{
	struct pcat_arena *arena = &inspection->arena;
	PCAT_SCOPED_BUFFER struct pcat_buffer names = { 0 };
	struct pcat_left_out left_out = { .reason = reason };

	if (pcat_set_is_empty(pmus))
		return 0;
	pcat_set_for_each(position, pmus) {
		pcat_buffer_separate(&names, ", ");
		pcat_buffer_add(&names, machine->pmus.items[position].name);
	}
	left_out.pmus = pcat_buffer_copy(&names, arena);
	if (!left_out.pmus || pcat_adopt(arena, &left_out.reason))
		return -ENOMEM;
	return pcat_append(arena, &inspection->left_out, left_out);
}

int pcat_add_refused(struct pmucat_inspection *inspection,
		     const struct pcat_machine *machine, const struct pcat_drafts *drafts)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_set told = { 0 };

	pcat_for_each(first, drafts) {
		struct pcat_set pmus = { 0 };

		if (!first->refusal || pcat_set_has(&told, first->pmu->position))
			continue;
		pcat_for_each(draft, drafts) {
			if (draft->refusal == first->refusal &&
			    draft->pmu->layout == first->pmu->layout &&
			    !draft->pmu->problem == !first->pmu->problem &&
			    !strcmp(pcat_pmu_label(draft->pmu),
				    pcat_pmu_label(first->pmu)) &&
			    pcat_set_add(&scratch, &pmus, draft->pmu->position))
				return -ENOMEM;
		}
		if (pcat_set_add_all(&scratch, &told, &pmus) ||
		    pcat_add_left_out(inspection, machine, &pmus, first->reason))
			return -ENOMEM;
	}
	return 0;
}

void pmucat_inspection_free(struct pmucat_inspection *inspection)
{
	if (!inspection)
		return;
	pmucat_configs_free(inspection->configs);
	pcat_arena_release(&inspection->arena);
	free(inspection);
}

const char *pmucat_inspection_get_left_out(const struct pmucat_inspection *inspection,
					   size_t position, const char **reason)
{
	if (position >= inspection->left_out.count)
		return NULL;
	if (reason)
		*reason = inspection->left_out.items[position].reason;
	return inspection->left_out.items[position].pmus;
}

const struct pmucat_encoding *
pmucat_inspection_get_encoding(const struct pmucat_inspection *inspection,
			       size_t position)
{
	return position < inspection->encodings.count
		       ? &inspection->encodings.items[position]
		       : NULL;
}

const struct pmucat_configs *
pmucat_inspection_get_configs(const struct pmucat_inspection *inspection)
{
	return inspection->configs;
}

const char *pmucat_encoding_get_spec(const struct pmucat_encoding *encoding)
{
	return encoding->spec;
}

const char *pmucat_encoding_get_pmu(const struct pmucat_encoding *encoding)
{
	return encoding->pmu;
}

const char *pmucat_encoding_get_terms(const struct pmucat_encoding *encoding)
{
	return encoding->terms;
}

const char *pmucat_encoding_get_cpus(const struct pmucat_encoding *encoding)
{
	return encoding->cpus;
}

const char *pmucat_encoding_get_domain(const struct pmucat_encoding *encoding)
{
	return encoding->domain;
}

const char *pmucat_encoding_get_instance(const struct pmucat_encoding *encoding,
					 size_t position)
{
	return pcat_strings_get(&encoding->instances, position);
}

const char *pmucat_encoding_get_note(const struct pmucat_encoding *encoding,
				     size_t position)
{
	return pcat_strings_get(&encoding->notes, position);
}

int64_t pmucat_encoding_get_type(const struct pmucat_encoding *encoding)
{
	return encoding->type;
}

bool pmucat_encoding_has_attr(const struct pmucat_encoding *encoding)
{
	return !encoding->lacks_attr;
}

uint64_t pmucat_encoding_get_word(const struct pmucat_encoding *encoding, size_t word)
{
	return word < PCAT_WORD_COUNT ? encoding->words[word] : 0;
}

uint64_t pmucat_encoding_get_stray_bits(const struct pmucat_encoding *encoding,
					size_t word)
{
	return word < PCAT_WORD_COUNT ? encoding->stray_bits[word] : 0;
}

const struct pmucat_event *
pmucat_encoding_get_event(const struct pmucat_encoding *encoding)
{
	return encoding->event;
}

const struct pmucat_field *
pmucat_encoding_get_field(const struct pmucat_encoding *encoding, size_t position)
{
	return position < encoding->fields.count ? &encoding->fields.items[position]
						 : NULL;
}

const struct pmucat_origin *
pmucat_encoding_get_origin(const struct pmucat_encoding *encoding, size_t position)
{
	return position < encoding->origins.count ? &encoding->origins.items[position]
						  : NULL;
}

const struct pmucat_match *
pmucat_encoding_get_match(const struct pmucat_encoding *encoding, size_t position)
{
	return position < encoding->matches.count ? &encoding->matches.items[position]
						  : NULL;
}

const char *pmucat_field_get_name(const struct pmucat_field *field)
{
	return field->name;
}

size_t pmucat_field_get_word(const struct pmucat_field *field)
{
	return field->word;
}

uint64_t pmucat_field_get_mask(const struct pmucat_field *field)
{
	return field->mask;
}

const char *pmucat_field_get_bits(const struct pmucat_field *field)
{
	return field->bits;
}

uint64_t pmucat_field_get_value(const struct pmucat_field *field)
{
	return field->value;
}

const struct pmucat_event *pmucat_origin_get_event(const struct pmucat_origin *origin)
{
	return &origin->event;
}

const char *pmucat_origin_get_table(const struct pmucat_origin *origin)
{
	return origin->event.entry.origin ? origin->event.entry.origin : "";
}

const char *pmucat_origin_get_status(const struct pmucat_origin *origin)
{
	return origin->status;
}

const char *pmucat_origin_get_detail(const struct pmucat_origin *origin)
{
	return origin->detail ? origin->detail : "";
}

const struct pmucat_event *pmucat_match_get_event(const struct pmucat_match *match)
{
	return &match->event;
}

bool pmucat_match_is_exact(const struct pmucat_match *match)
{
	return match->is_exact;
}

const char *pmucat_match_get_added_terms(const struct pmucat_match *match)
{
	return match->added_terms;
}
