#include "catalog/encode/filters.h"

#include <string.h>

#include "base/text.h"

/* What an event needs on a PMU that has the field, though not every table says so. */
static const struct {
	const char *name_part;
	const char *field;
} needed_fields[] = {
	{ "_LLC_LOOKUP.", "filter_state" },
};

static const struct pcat_field *unset_needed_field(const struct pcat_draft *draft)
{
	for (size_t i = 0; i < PCAT_COUNT(needed_fields); i++) {
		const struct pcat_field *field = pcat_layout_find_field(
			draft->pmu->layout, needed_fields[i].field);

		if (field && field->bits &&
		    !(draft->settings.words[field->word] & field->bits) &&
		    strcasestr(draft->entry.definition->name, needed_fields[i].name_part))
			return field;
	}
	return NULL;
}

/* The kernel takes filter registers from the words after config. */
static bool has_filter_bits(const struct pcat_draft *draft)
{
	for (int word = 1; word < PCAT_WORD_COUNT; word++) {
		if (draft->settings.words[word])
			return true;
	}
	return false;
}

static const char *describe_unset_filter(struct pcat_arena *arena,
					 const struct pcat_draft *draft)
{
	const struct pcat_definition *definition = draft->entry.definition;
	PCAT_SCOPED_BUFFER struct pcat_buffer fields = { 0 };

	pcat_for_each(field, &draft->pmu->layout->fields) {
		if (field->word > 0) {
			pcat_buffer_separate(&fields, ", ");
			pcat_buffer_add(&fields, field->name);
		}
	}
	if (fields.failed)
		return NULL;
	return pcat_format(
		arena, "%s may count nothing while its filter %s is zero; %s %s%s",
		definition->name, definition->filter, pcat_pmu_label(draft->pmu),
		fields.length ? "has these fields for filters: " : "has no field for it",
		pcat_buffer_text(&fields));
}

int pcat_warn_of_unset_filter(struct pcat_arena *arena, struct pcat_draft *draft)
{
	const struct pcat_definition *definition = draft->entry.definition;
	const struct pcat_field *field;

	if (draft->refusal || draft->warning || draft->pmu->kind == PCAT_PMU_CORE)
		return 0;
	field = unset_needed_field(draft);
	if (field)
		draft->warning = pcat_format(
			arena,
			"%s may count nothing while %s is zero; set it, as in %s/%s=N/",
			definition->name, field->name, definition->name, field->name);
	else if (definition->filter && !has_filter_bits(draft))
		draft->warning = describe_unset_filter(arena, draft);
	else
		return 0;
	return draft->warning ? 0 : -ENOMEM;
}
