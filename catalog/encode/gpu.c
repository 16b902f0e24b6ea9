#include "catalog/encode/gpu.h"

#include "base/text.h"
#include "sysfs/mali/gpu.h"

int pcat_gpu_read_value(struct pcat_diag *diag, const struct pcat_spec_term *term,
			uint64_t *value)
{
	if (!pcat_equal_nocase(term->name.text, PCAT_BLOCK_TERM) ||
	    pcat_is_digit(*term->value.text))
		return pcat_word_number(diag, term->value, term->name.text, value);
	if (pcat_parse_block_name(term->name.text, term->value.text, value))
		return 0;
	return pcat_syntax_error(
		diag, term->value.column,
		"block must be frontend, tiler, memory or shader, not '%s'",
		term->value.text);
}

static bool has_term(const struct pcat_terms *terms, const char *name)
{
	pcat_for_each(term, terms) {
		if (pcat_equal_nocase(term->name, name))
			return true;
	}
	return false;
}

int pcat_gpu_draft_start(struct pcat_arena *arena, struct pcat_draft *draft)
{
	static const char *const required[] = { PCAT_BLOCK_TERM, "index" };
	const struct pcat_field *count =
		pcat_layout_find_field(draft->pmu->layout, "count");
	const char *text = draft->entry.definition->terms;
	struct pcat_terms terms = { 0 };

	if (*text && pcat_terms_parse(arena, text, &terms) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; i < PCAT_COUNT(required); i++) {
		if (!has_term(&terms, required[i]) &&
		    pcat_append(arena, &draft->missing, required[i]))
			return -ENOMEM;
	}
	if (!has_term(&terms, count->name))
		draft->settings.words[0] |= pcat_field_pack(count, 1);
	return 0;
}

/* The first thing in the draft that a GPU has no use for, or NULL. */
static const char *foreign_setting(const struct pcat_draft *draft)
{
	const struct pcat_settings *settings = &draft->settings;
	const struct pcat_modifiers *modifiers = &settings->modifiers;
	uint64_t outside_fields = settings->words[0];

	if (modifiers->levels || modifiers->precise || modifiers->guest ||
	    modifiers->host || modifiers->exclude_idle || modifiers->pinned ||
	    modifiers->exclusive)
		return "modifiers";
	if (settings->period)
		return "period or freq";
	if (draft->has_asked_cpus)
		return "cpu=";
	pcat_for_each(field, &draft->pmu->layout->fields)
		outside_fields &= ~field->bits;
	for (int word = 1; word < PCAT_WORD_COUNT; word++)
		outside_fields |= settings->words[word];
	return outside_fields ? "config words" : NULL;
}

int pcat_gpu_draft_finish(struct pcat_arena *arena, struct pcat_draft *draft)
{
	struct pcat_gpu_counter counter = pcat_gpu_counter_of(draft->settings.words[0]);
	const struct pcat_pmu *gpu = draft->pmu;

	if (draft->refusal)
		return 0;
	if (foreign_setting(draft))
		return pcat_draft_refuse(
			arena, draft, PCAT_UNKNOWN_TERM,
			"%s is a GPU, which counts all its work and takes no %s; its terms are block, index, count and name",
			gpu->name, foreign_setting(draft));
	if (draft->missing.count)
		return pcat_draft_refuse(
			arena, draft, PCAT_MISSING_PARAMETER,
			"the parameter '%s' needs a value, as in %s/block=shader,index=27/",
			draft->missing.items[0], gpu->name);
	if (!counter.count)
		return pcat_draft_refuse(
			arena, draft, PCAT_VALUE_RANGE,
			"count is how many counters to add up, so its minimum is 1");
	if (counter.index >= PCAT_GPU_FIRST_COUNTER &&
	    counter.index + counter.count <= gpu->product->block_size)
		return 0;
	return pcat_draft_refuse(
		arena, draft, PCAT_VALUE_RANGE,
		"a %s has no counter with index %u; the minimum is %d and the maximum %u",
		gpu->product->name,
		counter.index < PCAT_GPU_FIRST_COUNTER
			? counter.index
			: counter.index + counter.count - 1,
		PCAT_GPU_FIRST_COUNTER, gpu->product->block_size - 1);
}
