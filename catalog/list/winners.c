#include "catalog/list/winners.h"

#include <string.h>

#include "base/text.h"
#include "catalog/encode/driver.h"
#include "catalog/encode/names.h"

struct lister {
	struct pcat_resolver resolver; /* its arena holds what the events point to */
	struct pcat_event_list *events;

	/* For the name in hand. */
	struct pcat_arena *scratch;
	size_t run_start; /* its first event */
	struct pcat_map pmus_by_event;
};

/* Boxes that differ in caps or formats each have a definition, but show as one event. */
static int add_event(struct lister *lister, const struct pcat_entry *entry,
		     const char *label, const struct pcat_set *pmus, const char *problem)
{
	struct pcat_arena *arena = lister->resolver.arena;
	struct pmucat_event event = { .entry = *entry, .pmu = label, .problem = problem };
	const char *key = pcat_format(lister->scratch, "%d %d %s/%s", entry->source,
				      !problem, label, entry->definition->terms);
	struct pcat_set *all = key ? pcat_map_get(&lister->pmus_by_event, key) : NULL;

	if (all)
		return pcat_set_add_all(arena, all, pmus);
	all = pcat_new(arena, struct pcat_set);
	if (!key || !all || pcat_set_copy(arena, all, pmus) ||
	    pcat_map_put(lister->scratch, &lister->pmus_by_event, key, all))
		return -ENOMEM;
	event.entry.pmus = all;
	return pcat_append(arena, lister->events, event);
}

/* Lists the entry on the PMUs that accept it. If none does, on all, with the reason. */
static int add_on_label(struct lister *lister, const struct pcat_entry *entry,
			const char *label, const struct pcat_set *pmus)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_machine *machine = lister->resolver.machine;
	struct pcat_draft draft = { 0 };
	struct pcat_set accepting = { 0 };
	const char *refusal = NULL;
	const char *problem = NULL;

	pcat_set_for_each(position, pmus) {
		const struct pcat_pmu *pmu = &machine->pmus.items[position];
		bool is_like_last = draft.pmu && !draft.refusal &&
				    draft.pmu->layout == pmu->layout && !pmu->problem;

		if (!is_like_last &&
		    (pcat_draft_start(&scratch, machine, entry, pmu, &draft) ||
		     pcat_find_driver_refusal(machine, &draft, &refusal)))
			return -ENOMEM;
		if (draft.refusal)
			problem = problem ? problem : draft.reason;
		else if (refusal)
			problem = problem ? problem : refusal;
		else if (pcat_set_is_empty(&pmu->cpus) &&
			 (pmu->kind == PCAT_PMU_UNCORE ||
			  pmu->facts->files[PCAT_FILE_CPUS]))
			problem = problem ? problem : "its PMU has no online CPU";
		else if (pcat_set_add(&scratch, &accepting, position))
			return -ENOMEM;
	}
	if (!pcat_set_is_empty(&accepting))
		return add_event(lister, entry, label, &accepting, NULL);
	return pcat_adopt(lister->resolver.arena, &problem)
		       ? -ENOMEM
		       : add_event(lister, entry, label, pmus, problem);
}

static int add_entry(struct lister *lister, const struct pcat_entry *entry,
		     struct pcat_set *claimed)
{
	const struct pcat_machine *machine = lister->resolver.machine;
	const char *target = entry->definition->target;
	struct pcat_arena *scratch = lister->scratch;
	const char *problem;
	struct pcat_set rest;

	if (pcat_set_is_empty(entry->pmus)) {
		problem =
			pcat_describe_missing_pmu(lister->resolver.arena, machine, entry);
		return problem ? add_event(lister, entry,
					   *target ? target : "default_core", entry->pmus,
					   problem)
			       : -ENOMEM;
	}
	if (pcat_set_copy(scratch, &rest, entry->pmus))
		return -ENOMEM;
	pcat_set_remove_all(&rest, claimed);
	while (!pcat_set_is_empty(&rest)) {
		struct pcat_set part;
		const char *label;

		if (pcat_take_same_label(scratch, machine, &rest, &part, &label) ||
		    add_on_label(lister, entry, label, &part))
			return -ENOMEM;
	}
	return pcat_set_add_all(scratch, claimed, entry->pmus);
}

/* An alias is listed with the spec that it stands for here, on that spec's PMUs. */
static int add_alias(struct lister *lister, const struct pcat_entry *entry)
{

	struct pcat_resolver *resolver = &lister->resolver;
	struct pcat_definition *definition =
		pcat_new(resolver->arena, struct pcat_definition);
	struct pcat_entry listed = *entry;
	struct pcat_drafts drafts = { 0 };
	struct pcat_set pmus = { 0 };
	const char *problem = NULL;
	int err;

	if (!definition)
		return -ENOMEM;
	*definition = *entry->definition;
	listed.definition = definition;
	resolver->alias_steps = 0;
	err = pcat_expand_alias(resolver, entry, NULL, &drafts);
	definition->terms = err ? entry->targets->items[0] : drafts.items[0].alias_target;
	if (err && (err == -ENOMEM || !resolver->diag->refusal))
		return err;
	if (err) {
		problem = pcat_copy(resolver->arena, pcat_diag_message(resolver->diag));
		return problem ? add_event(lister, &listed, "", &pmus, problem) : -ENOMEM;
	}
	pcat_for_each(draft, &drafts) {
		const char *refusal;

		if (pcat_find_driver_refusal(resolver->machine, draft, &refusal))
			return -ENOMEM;
		problem = refusal ? refusal : problem;
		if (!draft->refusal && !refusal &&
		    pcat_set_add(resolver->arena, &pmus, draft->pmu->position))
			return -ENOMEM;
	}
	if (problem && pcat_set_is_empty(&pmus))
		return add_event(lister, &listed, "", &pmus, problem);
	definition->description = drafts.items[0].entry.definition->description;
	definition->scale = drafts.items[0].entry.definition->scale;
	definition->unit = drafts.items[0].entry.definition->unit;
	if (pcat_set_count(&pmus) > 1 &&
	    pcat_set_is_within(&pmus, &resolver->machine->cores))
		return add_event(lister, &listed, "default_core", &pmus, NULL);
	return add_event(
		lister, &listed,
		pcat_pmu_label(&resolver->machine->pmus.items[pcat_set_next(&pmus, -1)]),
		&pmus, NULL);
}

/* Whether the bare name opens just this one of the events that have it. */
static bool is_meant_by_name(const struct lister *lister,
			     const struct pmucat_event *event)
{
	const struct pcat_set *cores = &lister->resolver.machine->cores;
	bool is_first_on_core = event->entry.source != PCAT_SOURCE_LIBPFM &&
				pcat_set_intersects(event->entry.pmus, cores);

	for (size_t i = lister->run_start; i < lister->events->count; i++) {
		const struct pmucat_event *other = &lister->events->items[i];

		if (other != event && !pcat_set_is_empty(other->entry.pmus) &&
		    (!is_first_on_core || other->entry.source == PCAT_SOURCE_USER ||
		     pcat_set_intersects(other->entry.pmus, cores)))
			return false;
	}
	return true;
}

static int name_event(struct lister *lister, struct pmucat_event *event)
{
	const char *name = event->entry.definition->name;
	int first = pcat_set_next(event->entry.pmus, -1);
	const struct pcat_pmu *pmu =
		first < 0 ? NULL : &lister->resolver.machine->pmus.items[first];

	if (pmu && pmu->family->size > 1 && pcat_set_next(event->entry.pmus, first) < 0)
		event->pmu = pmu->name;
	event->is_on_core =
		pcat_set_intersects(event->entry.pmus, &lister->resolver.machine->cores);
	event->spec = name;
	if (pmu && !is_meant_by_name(lister, event))
		event->spec = pcat_format(
			lister->resolver.arena, "%s/%s%s/", event->pmu,
			pcat_layout_find_field(pmu->layout, name) ? "event=" : "", name);
	return event->spec ? 0 : -ENOMEM;
}

/* Adds the events of one name, from its entries in order of precedence. */
static int add_name(struct lister *lister, const struct pcat_entry *entries, size_t count)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_event_list *events = lister->events;
	struct pcat_set claimed = { 0 };
	int err = 0;

	lister->scratch = &scratch;
	lister->run_start = events->count;
	lister->pmus_by_event = (struct pcat_map){ 0 };
	for (size_t i = 0; !err && i < count; i++) {
		if (!entries[i].targets) {
			err = add_entry(lister, &entries[i], &claimed);
		} else if (pcat_set_is_empty(&claimed)) {
			err = add_alias(lister, &entries[i]);
			break;
		}
	}
	for (size_t i = lister->run_start; !err && i < events->count; i++)
		err = name_event(lister, &events->items[i]);
	lister->scratch = NULL;
	return err;
}

static int compare_pmus(const struct pmucat_event *first,
			const struct pmucat_event *second)
{
	int order = second->is_on_core - first->is_on_core;

	return order || first->pmu == second->pmu ? order
						  : strverscmp(first->pmu, second->pmu);
}

int pcat_compare_listed(const struct pmucat_event *first,
			const struct pmucat_event *second)
{
	int order = compare_pmus(first, second);

	return order ? order
		     : pcat_compare_nocase(first->entry.definition->name,
					   second->entry.definition->name);
}

/* For pointers into one list that is in order of name already. */
static int compare_pointers(const void *left, const void *right)
{
	const struct pmucat_event *first = *(const struct pmucat_event *const *)left;
	const struct pmucat_event *second = *(const struct pmucat_event *const *)right;
	int order = compare_pmus(first, second);

	return order ? order : (first > second) - (first < second);
}

static int sort_by_pmu(struct pcat_arena *arena, struct pcat_event_list *events)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	size_t count = events->count;
	const struct pmucat_event **sorted = pcat_alloc(&scratch, count, sizeof(void *));
	struct pmucat_event *items = pcat_alloc(arena, count, sizeof(*items));

	if (!sorted || !items)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		sorted[i] = &events->items[i];
	pcat_sort_items(sorted, count, sizeof(void *), compare_pointers);
	for (size_t i = 0; i < count; i++)
		items[i] = *sorted[i];
	*events = (struct pcat_event_list){ items, count, count };
	return 0;
}

int pcat_list_winners(struct pcat_view *view, struct pcat_arena *arena,
		      struct pcat_entries *entries, struct pcat_event_list *events)
{
	struct lister lister = { .resolver = pcat_resolver_for(view, arena),
				 .events = events };
	int err = pcat_sort_entries(arena, entries);
	size_t end;

	*events = (struct pcat_event_list){ 0 };
	lister.resolver.is_quiet = true;
	for (size_t start = 0; !err && start < entries->count; start = end) {
		end = pcat_end_of_name(entries, start);
		err = add_name(&lister, entries->items + start, end - start);
	}
	return err ? err : sort_by_pmu(arena, events);
}
