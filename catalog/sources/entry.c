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
	if (pcat_set_is_empty(&machine->cores))
		return PCAT_NO_CORE_PMU ", as in a virtual machine that is not given one";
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

int pcat_entries_add_all(struct pcat_arena *arena, struct pcat_entries *entries,
			 const struct pcat_entries *more)
{
	for (size_t i = 0; more && i < more->count; i++) {
		if (pcat_append(arena, entries, more->items[i]))
			return -ENOMEM;
	}
	return 0;
}
