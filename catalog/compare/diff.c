/* What differs between two machines. A change to several PMUs of a family shows once. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "catalog/compare/traits.h"
#include "catalog/index/merge.h"
#include "catalog/open.h"
#include "sysfs/yaml/pattern.h"

struct pmucat_difference {
	enum pcat_trait_subject subject;
	const char *name;
	const char *before; /* NULL if it was added */
	const char *after;  /* NULL if it was removed */
	struct pcat_strings pmus;
	const char *pattern; /* of those */
};

struct pmucat_differences {
	struct pcat_arena arena;
	PCAT_VECTOR(struct pmucat_difference *) list;
};

struct side {
	struct pcat_found_machine found;
	struct pcat_view *view;
	struct pcat_entries entries; /* sorted */
};

struct comparison {
	struct pcat_arena scratch;
	struct side before;
	struct side after;
	struct pmucat_differences *differences;
	struct pcat_map known; /* the differences, by all but their PMUs */
};

static void release_comparison(struct comparison *comparison)
{
	pcat_view_release(&comparison->before.view);
	pcat_view_release(&comparison->after.view);
	pcat_arena_release(&comparison->scratch);
}

static struct pmucat_difference *keep_copy(struct pmucat_differences *differences,
					   const struct pmucat_difference *difference)
{
	struct pcat_arena *arena = &differences->arena;
	struct pmucat_difference *copy = pcat_new(arena, struct pmucat_difference);

	if (!copy)
		return NULL;
	*copy = *difference;
	if (pcat_adopt(arena, &copy->name) || pcat_adopt(arena, &copy->before) ||
	    pcat_adopt(arena, &copy->after) ||
	    pcat_append(arena, &differences->list, copy))
		return NULL;
	return copy;
}

/* One of the texts may be NULL, and so is the PMU for a trait of the whole machine. */
static int note_difference(struct comparison *comparison, const struct pcat_pmu *pmu,
			   struct pcat_trait trait, const char *before, const char *after)
{
	const struct pmucat_difference difference = {
		.subject = trait.subject,
		.name = trait.name,
		.before = before,
		.after = after,
	};
	const char *key = pcat_format(
		&comparison->scratch, "%s\n%d\n%s\n%s\n%s", pmu ? pmu->family->name : "",
		trait.subject, trait.name, before ? before : "\f", after ? after : "\f");
	struct pmucat_difference *kept =
		key ? pcat_map_get(&comparison->known, key) : NULL;
	struct pcat_arena *arena = &comparison->differences->arena;
	const char *name;

	if (key && !kept)
		kept = keep_copy(comparison->differences, &difference);
	if (!kept || pcat_map_put(&comparison->scratch, &comparison->known, key, kept))
		return -ENOMEM;
	if (!pmu)
		return 0;
	name = pcat_copy(arena, pmu->name);
	return name ? pcat_append(arena, &kept->pmus, name) : -ENOMEM;
}

static int compare_pair(struct comparison *comparison, const struct pcat_pmu *pmu,
			struct pcat_trait before, struct pcat_trait after)
{
	if (!strcmp(before.meaning, after.meaning))
		return 0;
	/* An event keeps its terms when one of its fields moves. */
	if (!strcmp(before.text, after.text))
		return note_difference(comparison, pmu, before, before.meaning,
				       after.meaning);
	return note_difference(comparison, pmu, before, before.text, after.text);
}

static int note_lone(struct comparison *comparison, const struct pcat_pmu *pmu,
		     struct pcat_trait trait, bool is_added)
{
	return note_difference(comparison, pmu, trait, is_added ? NULL : trait.text,
			       is_added ? trait.text : NULL);
}

static int compare_lists(struct comparison *comparison, const struct pcat_pmu *pmu,
			 const struct pcat_traits *before,
			 const struct pcat_traits *after)
{
	size_t left = 0;
	size_t right = 0;
	int err = 0;

	while (!err && (left < before->count || right < after->count)) {
		int order = left == before->count ? 1
			    : right == after->count
				    ? -1
				    : pcat_compare_traits(&before->items[left],
							  &after->items[right]);

		if (order < 0) {
			err = note_lone(comparison, pmu, before->items[left++], false);
		} else if (order > 0) {
			err = note_lone(comparison, pmu, after->items[right++], true);
		} else {
			err = compare_pair(comparison, pmu, before->items[left++],
					   after->items[right++]);
		}
	}
	return err;
}

static int compare_pmus(struct comparison *comparison, const struct pcat_pmu *old,
			const struct pcat_pmu *new)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_traits before = { 0 };
	struct pcat_traits after = { 0 };

	if (pcat_pmu_traits(&scratch, comparison->before.view,
			    &comparison->before.entries, old, &before) ||
	    pcat_pmu_traits(&scratch, comparison->after.view, &comparison->after.entries,
			    new, &after))
		return -ENOMEM;
	return compare_lists(comparison, old, &before, &after);
}

/* Maps the keys of the events that the side has on any of the PMUs. */
static int map_events(struct pcat_arena *arena, const struct side *side,
		      const struct pcat_set *pmus, struct pcat_map *events)
{
	pcat_for_each(entry, &side->entries) {
		char *key;

		if (entry->targets || !pcat_set_intersects(entry->pmus, pmus))
			continue;
		key = pcat_lower_copy(arena, entry->definition->name);
		if (!key || pcat_map_put(arena, events, key, key))
			return -ENOMEM;
	}
	return 0;
}

static const struct pcat_family *find_family(const struct pcat_machine *machine,
					     const char *name)
{
	pcat_for_each(family, &machine->families) {
		if (!strcmp((*family)->name, name))
			return *family;
	}
	return NULL;
}

/* A box that comes or goes takes with it the events that the rest of its family lacks. */
static int note_events_of_lone_box(struct comparison *comparison,
				   const struct pcat_pmu *pmu, bool is_added)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct side *own = is_added ? &comparison->after : &comparison->before;
	const struct side *other = is_added ? &comparison->before : &comparison->after;
	const struct pcat_family *family =
		find_family(&other->view->machine, pmu->family->name);
	struct pcat_map others_events = { 0 };
	struct pcat_set staying = { 0 };
	struct pcat_traits traits = { 0 };

	if (!family)
		return 0;
	pcat_set_for_each(position, &pmu->family->pmus) {
		if (pcat_machine_find_pmu(&other->view->machine,
					  own->view->machine.pmus.items[position].name) &&
		    pcat_set_add(&scratch, &staying, position))
			return -ENOMEM;
	}
	if (map_events(&scratch, other, &family->pmus, &others_events) ||
	    map_events(&scratch, own, &staying, &others_events) ||
	    pcat_pmu_traits(&scratch, own->view, &own->entries, pmu, &traits))
		return -ENOMEM;
	pcat_for_each(trait, &traits) {
		const char *key = pcat_lower_copy(&scratch, trait->name);

		if (!key)
			return -ENOMEM;
		if (trait->subject == PCAT_SUBJECT_EVENT &&
		    !pcat_map_get(&others_events, key) &&
		    note_lone(comparison, pmu, *trait, is_added))
			return -ENOMEM;
	}
	return 0;
}

static int note_lone_pmu(struct comparison *comparison, const struct pcat_pmu *pmu,
			 bool is_added)
{
	const struct pcat_trait trait = { PCAT_SUBJECT_PMU, pmu->family->name,
					  pcat_pmu_kind_name(pmu->kind), "" };
	int err = note_lone(comparison, pmu, trait, is_added);

	return err ? err : note_events_of_lone_box(comparison, pmu, is_added);
}

static int compare_machines(struct comparison *comparison)
{
	const struct pcat_view *old = comparison->before.view;
	const struct pcat_view *new = comparison->after.view;
	struct pcat_traits before = { 0 };
	struct pcat_traits after = { 0 };
	int err;

	if (pcat_machine_traits(&comparison->scratch, old, &before) ||
	    pcat_machine_traits(&comparison->scratch, new, &after))
		return -ENOMEM;
	err = compare_lists(comparison, NULL, &before, &after);
	pcat_for_each(pmu, &old->machine.pmus) {
		if (!err && !pcat_machine_find_pmu(&new->machine, pmu->name))
			err = note_lone_pmu(comparison, pmu, false);
	}
	pcat_for_each(pmu, &new->machine.pmus) {
		if (!err && !pcat_machine_find_pmu(&old->machine, pmu->name))
			err = note_lone_pmu(comparison, pmu, true);
	}
	pcat_for_each(pmu, &old->machine.pmus) {
		const struct pcat_pmu *twin =
			pcat_machine_find_pmu(&new->machine, pmu->name);

		if (!err && twin)
			err = compare_pmus(comparison, pmu, twin);
	}
	return err;
}

static int fold_names(struct pcat_arena *arena, struct pmucat_difference *difference)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pcat_strings patterns = { 0 };

	if (pcat_pattern_fold(&scratch, &difference->pmus, &patterns))
		return -ENOMEM;
	pcat_for_each(pattern, &patterns) {
		pcat_buffer_separate(&text, " ");
		pcat_buffer_add(&text, *pattern);
	}
	difference->pattern = pcat_buffer_copy(&text, arena);
	return difference->pattern ? 0 : -ENOMEM;
}

static int open_side(struct pmucat *cat, struct pcat_arena *arena, const char *word,
		     struct side *side)
{
	struct pcat_finder finder = { .cat = cat };
	int err = pcat_find_machine(&finder, arena, word, PCAT_LOOK_EVERYWHERE,
				    &side->found);

	pcat_finder_close(&finder);
	if (!err)
		err = pcat_open_view(cat, &side->found, &side->view);
	if (!err)
		err = pcat_merge(side->view, arena, PCAT_STEP_USER | PCAT_FIXED_STEPS,
				 NULL, &side->entries);
	return err ? err : pcat_sort_entries(arena, &side->entries);
}

static int diff(struct pmucat *cat, const char *before, const char *after,
		struct pmucat_differences *differences)
{
	PCAT_CLEANUP(release_comparison)
	struct comparison comparison = { .differences = differences };
	int err = open_side(cat, &comparison.scratch, before, &comparison.before);

	if (!err)
		err = open_side(cat, &comparison.scratch, after, &comparison.after);
	if (!err)
		err = compare_machines(&comparison);
	for (size_t i = 0; !err && i < differences->list.count; i++)
		err = fold_names(&differences->arena, differences->list.items[i]);
	return err;
}

int pmucat_diff(struct pmucat *cat, const char *before, const char *after,
		struct pmucat_differences **differences)
{
	struct pmucat_differences *list = calloc(1, sizeof(*list));
	int err = list ? diff(cat, before, after, list) : -ENOMEM;

	if (err)
		pmucat_differences_free(list);
	else
		*differences = list;
	return pcat_done(&cat->diag, err);
}

void pmucat_differences_free(struct pmucat_differences *differences)
{
	if (differences)
		pcat_arena_release(&differences->arena);
	free(differences);
}

size_t pmucat_differences_get_count(const struct pmucat_differences *differences)
{
	return differences->list.count;
}

const struct pmucat_difference *
pmucat_differences_get(const struct pmucat_differences *differences, size_t position)
{
	return position < differences->list.count ? differences->list.items[position]
						  : NULL;
}

const char *pmucat_difference_get_change(const struct pmucat_difference *difference)
{
	if (!difference->before)
		return "added";
	return difference->after ? "changed" : "removed";
}

const char *pmucat_difference_get_subject(const struct pmucat_difference *difference)
{
	static const char *const names[] = { "machine", "pmu", "property",
					     "format",	"cap", "event" };

	return names[difference->subject];
}

const char *pmucat_difference_get_name(const struct pmucat_difference *difference)
{
	return difference->name;
}

const char *pmucat_difference_get_before(const struct pmucat_difference *difference)
{
	return difference->before;
}

const char *pmucat_difference_get_after(const struct pmucat_difference *difference)
{
	return difference->after;
}

const char *pmucat_difference_get_pmu(const struct pmucat_difference *difference,
				      size_t position)
{
	return pcat_strings_get(&difference->pmus, position);
}

const char *pmucat_difference_get_pmu_pattern(const struct pmucat_difference *difference)
{
	return difference->pattern;
}
