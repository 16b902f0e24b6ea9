#include "catalog/sources/entry.h"

int pcat_take_same_label(struct pcat_arena *arena, const struct pcat_machine *machine,
			 struct pcat_set *rest, struct pcat_set *part, const char **label)
{
	const struct pcat_pmu *first = &machine->pmus.items[pcat_set_next(rest, -1)];

	*part = (struct pcat_set){ 0 };
	*label = pcat_pmu_label(first);
	if (first->kind != PCAT_PMU_CORE) {
		if (pcat_set_copy(arena, part, &first->family->pmus))
			return -ENOMEM;
		pcat_set_keep(part, rest);
		pcat_set_remove_all(part, &machine->cores);
	} else if (pcat_set_add(arena, part, first->position)) {
		return -ENOMEM;
	}
	pcat_set_remove_all(rest, part);
	return 0;
}

const char *pcat_describe_pmus(struct pcat_arena *arena,
			       const struct pcat_machine *machine,
			       const struct pcat_set *pmus)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pcat_set rest;

	if (pcat_set_copy(arena, &rest, pmus))
		return NULL;
	while (!pcat_set_is_empty(&rest)) {
		const struct pcat_pmu *first =
			&machine->pmus.items[pcat_set_next(&rest, -1)];
		struct pcat_set part;
		const char *label;
		size_t count;

		if (pcat_take_same_label(arena, machine, &rest, &part, &label))
			return NULL;
		count = pcat_set_count(&part);
		pcat_buffer_separate(&text, ", ");
		pcat_buffer_add(&text, count == 1 ? first->name : label);
		if (count > 1 && count < first->family->size)
			pcat_buffer_printf(&text, " (%zu of %zu)", count,
					   first->family->size);
	}
	return pcat_buffer_copy(&text, arena);
}

bool pcat_lacks_core_pmu(const struct pcat_machine *machine,
			 const struct pcat_entry *entry)
{
	return !*entry->definition->target && pcat_set_is_empty(&machine->cores);
}

const char *pcat_describe_missing_pmu(struct pcat_arena *arena,
				      const struct pcat_machine *machine,
				      const struct pcat_entry *entry)
{
	const struct pcat_definition *definition = entry->definition;

	if (entry->source == PCAT_SOURCE_USER && definition->problem)
		return definition->problem;
	if (*definition->target)
		return pcat_format(arena, "this machine has no %s PMU",
				   definition->target);
	if (pcat_lacks_core_pmu(machine, entry))
		return "this machine has no core PMU, as in a virtual machine that is not given one";
	return "this machine lacks the kind of core that it is defined for";
}

int pcat_only_pmu(struct pcat_arena *arena, const struct pcat_machine *machine,
		  const char *name, const struct pcat_set **pmus)
{
	const struct pcat_pmu *pmu = pcat_machine_find_pmu(machine, name);
	struct pcat_set *set = pcat_new(arena, struct pcat_set);

	if (!set || (pmu && pcat_set_add(arena, set, pmu->position)))
		return -ENOMEM;
	*pmus = set;
	return 0;
}

void pcat_put_entry(struct pcat_buffer *bytes, const struct pcat_entry *entry)
{
	pcat_put_definition(bytes, entry->definition);
	pcat_put_number(bytes, entry->source);
	pcat_put_string(bytes, entry->origin);
	pcat_put_set(bytes, entry->pmus);
	pcat_put_number(bytes, entry->generic_type - PCAT_OWN_TYPE);
}

void pcat_get_entry(struct pcat_unpacker *unpacker, struct pcat_entry *entry)
{
	struct {
		struct pcat_definition definition;
		struct pcat_set pmus;
	} *parts = pcat_alloc(unpacker->arena, 1, sizeof(*parts));

	*entry = (struct pcat_entry){ 0 };
	if (!parts) {
		pcat_unpacker_note(unpacker, -ENOMEM);
		return;
	}
	entry->definition = &parts->definition;
	entry->pmus = &parts->pmus;
	pcat_get_definition(unpacker, &parts->definition);
	entry->source =
		(enum pcat_source)pcat_get_number(unpacker, PCAT_SOURCE_COUNT - 1);
	entry->origin = pcat_get_optional_string(unpacker);
	pcat_get_set(unpacker, &parts->pmus);
	entry->generic_type = (int)pcat_get_number(unpacker, INT32_MAX) + PCAT_OWN_TYPE;
}
