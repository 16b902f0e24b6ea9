#include "catalog/list/list.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/names.h"
#include "catalog/list/filter.h"
#include "catalog/sources/builtin_aliases.h"
#include "catalog/sources/libpfm/source.h"
#include "catalog/sources/libpfm/stored.h"
#include "catalog/sources/tracepoints.h"

struct lister {
	struct pcat_resolver resolver; /* its arena is the list's */
	struct pcat_filter filter;
	struct pmucat_events *events;
	size_t run_start; /* the first event of the name in hand */
};

struct sorted_entry {
	const char *lower_name;
	const struct pcat_entry *entry;
};

struct sorted_entries {
	struct sorted_entry *items;
	size_t count;
	size_t capacity;
};

static int add_names(struct pcat_arena *arena, const struct pcat_user_name *names,
		     size_t count, struct pcat_entries *entries)
{
	for (size_t i = 0; i < count; i++) {
		if (pcat_append(arena, entries, pcat_user_entry(&names[i])))
			return -ENOMEM;
	}
	return 0;
}

int pcat_list_entries(struct pcat_view *view, struct pcat_arena *arena,
		      bool with_tracepoints, struct pcat_entries *entries)
{
	int err =
		add_names(arena, view->user_names.items, view->user_names.count, entries);

	if (!err)
		err = pcat_index_list(view, arena, entries);
	if (!err)
		err = add_names(arena, pcat_builtin_aliases, pcat_builtin_alias_count,
				entries);
	if (!err && with_tracepoints)
		err = pcat_tracepoints_find(view, arena, NULL, NULL, entries);
	return err ? err : pcat_libpfm_list_for_view(view, arena, entries);
}

/* Boxes with other caps or formats have a definition each, but are one event to a reader.
 */
static struct pmucat_event *find_twin(struct lister *lister,
				      const struct pmucat_event *event)
{
	for (size_t i = lister->run_start; i < lister->events->list.count; i++) {
		struct pmucat_event *other = &lister->events->list.items[i];

		if (other->entry.source == event->entry.source &&
		    !strcmp(other->pmu, event->pmu) &&
		    !other->problem == !event->problem &&
		    !strcmp(other->entry.definition->terms,
			    event->entry.definition->terms))
			return other;
	}
	return NULL;
}

static int add_event(struct lister *lister, const struct pcat_entry *entry,
		     const char *label, const struct pcat_set *pmus, const char *problem)
{
	struct pcat_arena *arena = &lister->events->arena;
	struct pmucat_event event = { .entry = *entry, .pmu = label, .problem = problem };
	struct pmucat_event *twin = find_twin(lister, &event);
	struct pcat_set *all = pcat_new(arena, struct pcat_set);

	if (!all || pcat_set_copy(arena, all, pmus) ||
	    (twin && pcat_set_add_all(arena, all, twin->entry.pmus)))
		return -ENOMEM;
	(twin ? twin : &event)->entry.pmus = all;
	return twin ? 0 : pcat_append(arena, &lister->events->list, event);
}

/* Lists it on those of the PMUs that accept it; if none does, on all, with the reason. */
static int add_on_label(struct lister *lister, const struct pcat_entry *entry,
			const char *label, const struct pcat_set *pmus)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_machine *machine = lister->resolver.machine;
	struct pcat_draft draft = { 0 };
	struct pcat_set accepting = { 0 };
	const char *problem = NULL;

	pcat_set_for_each(position, pmus) {
		const struct pcat_pmu *pmu = &machine->pmus.items[position];
		bool is_like_last = draft.pmu && !draft.refusal &&
				    draft.pmu->layout == pmu->layout && !pmu->problem;

		if (!is_like_last &&
		    pcat_draft_start(&scratch, machine, entry, pmu, &draft))
			return -ENOMEM;
		if (draft.refusal)
			problem = problem ? problem : draft.reason;
		else if (pcat_set_is_empty(&pmu->cpus) &&
			 (pmu->kind == PCAT_PMU_UNCORE ||
			  pmu->facts->files[PCAT_FILE_CPUS]))
			problem = problem ? problem : "its PMU has no online CPU";
		else if (pcat_set_add(&scratch, &accepting, position))
			return -ENOMEM;
	}
	if (!pcat_set_is_empty(&accepting))
		return add_event(lister, entry, label, &accepting, NULL);
	return pcat_adopt(&lister->events->arena, &problem)
		       ? -ENOMEM
		       : add_event(lister, entry, label, pmus, problem);
}

static int add_entry(struct lister *lister, struct pcat_arena *scratch,
		     const struct pcat_entry *entry, struct pcat_set *claimed)
{
	const struct pcat_machine *machine = lister->resolver.machine;
	const char *target = entry->definition->target;
	const char *problem;
	struct pcat_set rest;

	if (pcat_set_is_empty(entry->pmus)) {
		problem =
			pcat_describe_missing_pmu(&lister->events->arena, machine, entry);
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

/* An alias is listed with the spec that it stands for here, on the PMUs of that. */
static int add_alias(struct lister *lister, const struct pcat_entry *entry)
{
	/* The definition is the first member of its alias. */
	const struct pcat_user_name *alias =
		(const struct pcat_user_name *)entry->definition;
	struct pcat_resolver *resolver = &lister->resolver;
	struct pcat_definition *definition =
		pcat_new(resolver->arena, struct pcat_definition);
	struct pcat_entry listed = *entry;
	struct pcat_drafts drafts = { 0 };
	struct pcat_set pmus = { 0 };
	const char *problem;
	int err;

	if (!definition)
		return -ENOMEM;
	*definition = alias->definition;
	listed.definition = definition;
	resolver->alias_steps = 0;
	err = pcat_expand_alias(resolver, alias, NULL, &drafts);
	definition->terms = err ? alias->targets.items[0] : drafts.items[0].alias_target;
	if (err && (err == -ENOMEM || !resolver->diag->refusal))
		return err;
	if (err) {
		problem = pcat_copy(resolver->arena, pcat_diag_message(resolver->diag));
		return problem ? add_event(lister, &listed, "", &pmus, problem) : -ENOMEM;
	}
	pcat_for_each(draft, &drafts) {
		if (!draft->refusal &&
		    pcat_set_add(resolver->arena, &pmus, draft->pmu->position))
			return -ENOMEM;
	}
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

	for (size_t i = lister->run_start; i < lister->events->list.count; i++) {
		const struct pmucat_event *other = &lister->events->list.items[i];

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
	event->spec = name;
	if (pmu && !is_meant_by_name(lister, event))
		event->spec = pcat_format(
			&lister->events->arena, "%s/%s%s/", event->pmu,
			pcat_layout_find_field(pmu->layout, name) ? "event=" : "", name);
	return event->spec ? 0 : -ENOMEM;
}

/* Adds the events of one name, from its entries in order of precedence. */
static int add_name(struct lister *lister, const struct sorted_entry *sorted,
		    size_t count)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pmucat_events *events = lister->events;
	struct pcat_set claimed = { 0 };
	size_t kept = events->list.count;
	int err = 0;

	lister->run_start = kept;
	for (size_t i = 0; !err && i < count; i++) {
		if (sorted[i].entry->pmus) {
			err = add_entry(lister, &scratch, sorted[i].entry, &claimed);
		} else if (pcat_set_is_empty(&claimed)) {
			err = add_alias(lister, sorted[i].entry);
			break;
		}
	}
	for (size_t i = kept; !err && i < events->list.count; i++)
		err = name_event(lister, &events->list.items[i]);
	for (size_t i = kept; !err && i < events->list.count; i++) {
		if (pcat_filter_wants(&lister->filter, &events->list.items[i]))
			events->list.items[kept++] = events->list.items[i];
	}
	events->list.count = kept;
	return err;
}

static int compare_entries(const void *left, const void *right)
{
	const struct sorted_entry *first = left;
	const struct sorted_entry *second = right;
	int order = strcmp(first->lower_name, second->lower_name);

	return order ? order
		     : (first->entry > second->entry) - (first->entry < second->entry);
}

static int add_to_sort(struct pcat_arena *arena, struct sorted_entries *sorted,
		       const struct pcat_entry *entry)
{
	char *name = pcat_copy(arena, entry->definition->name);
	struct sorted_entry added = { name, entry };

	if (!name)
		return -ENOMEM;
	for (; *name; name++)
		*name = pcat_lower(*name);
	return pcat_append(arena, sorted, added);
}

static int add_all_names(struct lister *lister)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct sorted_entries sorted = { 0 };
	struct pcat_entries entries = { 0 };
	/* Tracepoints are defined in the arena, and must last as the list does. */
	int err = pcat_list_entries(lister->resolver.view, &lister->events->arena, true,
				    &entries);
	size_t end;

	for (size_t i = 0; !err && i < entries.count; i++) {
		if (pcat_filter_wants_name(&lister->filter,
					   entries.items[i].definition->name))
			err = add_to_sort(&scratch, &sorted, &entries.items[i]);
	}
	pcat_sort(&sorted, compare_entries);
	for (size_t start = 0; !err && start < sorted.count; start = end) {
		const char *name = sorted.items[start].lower_name;

		end = start + 1;
		while (end < sorted.count && !strcmp(sorted.items[end].lower_name, name))
			end++;
		err = add_name(lister, sorted.items + start, end - start);
	}
	return err;
}

struct sorted_event {
	bool is_on_core;
	const struct pmucat_event *event;
};

/* Core PMUs first, then the others by name. Each PMU's events are in order already. */
static int compare_events(const void *left, const void *right)
{
	const struct sorted_event *first = left;
	const struct sorted_event *second = right;
	int order = second->is_on_core - first->is_on_core;

	if (!order && first->event->pmu != second->event->pmu)
		order = strverscmp(first->event->pmu, second->event->pmu);
	return order ? order
		     : (first->event > second->event) - (first->event < second->event);
}

static int sort_by_pmu(const struct pcat_machine *machine, struct pmucat_events *events)
{
	size_t count = events->list.count;
	struct sorted_event *sorted = pcat_alloc(&events->arena, count, sizeof(*sorted));
	struct pmucat_event *items = pcat_alloc(&events->arena, count, sizeof(*items));

	if (!sorted || !items)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		const struct pmucat_event *event = &events->list.items[i];

		sorted[i] = (struct sorted_event){
			pcat_set_intersects(event->entry.pmus, &machine->cores), event
		};
	}
	pcat_sort_items(sorted, count, sizeof(*sorted), compare_events);
	for (size_t i = 0; i < count; i++)
		items[i] = *sorted[i].event;
	events->list.items = items;
	events->list.capacity = count;
	return 0;
}

static int add_hints(struct lister *lister)
{
	struct pcat_view *view = lister->resolver.view;
	struct pmucat_events *events = lister->events;
	const struct pcat_tracepoints *tracepoints = &view->facts.tracepoints;
	const char *hint = pcat_tracepoints_hint(view, tracepoints);

	if (hint &&
	    (pcat_view_is_host(view) || tracepoints->state == PCAT_TRACEFS_UNREADABLE) &&
	    pcat_append(&events->arena, &events->hints, hint))
		return -ENOMEM;
	if (view->libpfm && !view->libpfm->is_installed &&
	    pcat_append(
		    &events->arena, &events->hints,
		    "libpfm4 (libpfm.so.4) is not installed, so its names for this CPU are missing"))
		return -ENOMEM;
	return 0;
}

static int list_events(struct pmucat *cat, const struct pmucat_filter *filter,
		       struct pmucat_events *events)
{
	struct lister lister = { .events = events };
	int err = pcat_read_filter(cat, &events->arena, filter, &lister.filter);

	if (err)
		return err;
	lister.resolver = pcat_resolver_for(cat->view, &events->arena);
	lister.resolver.is_quiet = true;
	err = add_all_names(&lister);
	if (!err)
		err = sort_by_pmu(&cat->view->machine, events);
	if (!err && (lister.filter.given.flags & PMUCAT_LIST_GROUPED))
		err = pcat_group_events(events);
	return err ? err : add_hints(&lister);
}

int pmucat_list_events(struct pmucat *cat, const struct pmucat_filter *filter,
		       struct pmucat_events **events)
{
	struct pmucat_events *list = calloc(1, sizeof(*list));
	int err = list ? list_events(cat, filter, list) : -ENOMEM;

	if (err)
		pmucat_events_free(list);
	else
		*events = list;
	return pcat_done(&cat->diag, err);
}
