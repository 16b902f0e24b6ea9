#include "catalog/sources/user_names.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/terms.h"
#include "base/text.h"
#include "catalog/hardware/cpu_match.h"
#include "catalog/spec/modifiers.h"
#include "sysfs/machine/families.h"

#define LONGEST_PART 64

#define fail_at(view, name, err, format, ...) \
	pcat_fail((view)->diag, (err), "%s: " format, (name)->entry.origin, ##__VA_ARGS__)

struct pcat_user_names {
	PCAT_VECTOR(struct pcat_user_name *) list;
	struct pcat_map by_key; /* to struct namesakes */
	struct pcat_map
		mentioned; /* the keys of the words that aliases' specs start with */
	size_t walks;	   /* how many searches for a loop there have been */
};

/* Those whose names are loosely equal. */
struct namesakes {
	struct pcat_user_name **items;
	size_t count;
	size_t capacity;
};

/* The key of a name, or of the name that a spec starts with. NULL without memory. */
static const char *key_of(struct pcat_arena *arena, const char *spec)
{
	char *key = pcat_name_key(arena, spec);

	if (key)
		key[strcspn(key, ":/")] = '\0';
	return key;
}

static const struct namesakes *find_namesakes(const struct pcat_view *view,
					      const char *key)
{
	static const struct namesakes none;
	const struct namesakes *found =
		view->user_names ? pcat_map_get(&view->user_names->by_key, key) : NULL;

	return found ? found : &none;
}

static bool is_alias(const struct pcat_user_name *name)
{
	return name->entry.source == PCAT_SOURCE_ALIAS;
}

static int check_name(struct pcat_view *view, const struct pcat_user_name *added)
{
	const char *name = added->definition.name;

	if (!name || !*name || strpbrk(name, ":/,{}=' \t") ||
	    !pcat_is_printable(name, strlen(name)))
		return fail_at(
			view, added, -EINVAL,
			"'%s' cannot be a name: it must be one word, without any of : / , { } = '",
			name ? name : "");
	return 0;
}

static int check_duplicate(struct pcat_view *view, const struct pcat_user_name *added)
{
	const char *name = added->definition.name;

	pcat_for_each(namesake, find_namesakes(view, added->key)) {
		const struct pcat_user_name *other = *namesake;

		/* One event may be defined once for each CPU or PMU. */
		if (!pcat_equal_nocase(other->definition.name, name) ||
		    (!is_alias(other) && !is_alias(added) &&
		     !(pcat_equal(other->cpu, added->cpu) &&
		       pcat_equal(other->definition.target, added->definition.target))))
			continue;
		return fail_at(view, added, -EEXIST, "duplicate name '%s' (first: %s)",
			       name, other->entry.origin);
	}
	return 0;
}

static int check_event(struct pcat_view *view, const struct pcat_user_name *event)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const struct pcat_definition *definition = &event->definition;
	const char *problem = NULL;
	struct pcat_terms terms = { 0 };
	int err;

	if (!definition->terms)
		return fail_at(view, event, -EINVAL, "the event '%s' has no terms",
			       definition->name);
	if (event->cpu && pcat_check_pattern(event->cpu, &problem))
		return -ENOMEM;
	if (problem)
		return fail_at(view, event, -EINVAL, "'%s' is no CPU id or MIDR: %s",
			       event->cpu, problem);
	if (!isfinite(definition->scale) || definition->scale < 0)
		return fail_at(view, event, -EINVAL,
			       "the scale of '%s' must be a positive number",
			       definition->name);
	err = pcat_terms_parse(&arena, definition->terms, &terms);
	if (err && err != -ENOMEM)
		return fail_at(
			view, event, -EINVAL,
			"'%s' is no list of terms such as event=0x2,umask=1, with numbers of up to 64 bits",
			definition->terms);
	return err;
}

/*
 * Whether the spec is that name with at most terms and modifiers. The same word may be a
 * tracepoint's category, or a PMU on some machine, as in "power: power/energy-pkg/".
 */
static bool is_named_in(const struct pcat_view *view, const char *spec, const char *name)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *rest = pcat_after_prefix_nocase(spec, name);
	char part[LONGEST_PART];
	struct pcat_set pmus;

	if (!rest || (*rest != ':' && *rest != '/'))
		return rest && !*rest;
	snprintf(part, sizeof(part), "%.*s", (int)strcspn(rest + 1, ":/,"), rest + 1);
	if (*rest == ':')
		return pcat_looks_like_modifier(part);
	return strchr(part, '=') && !pcat_after_prefix(part, "event=") &&
	       !pcat_select_pmus(&arena, &view->machine, name, &pmus) &&
	       pcat_set_is_empty(&pmus);
}

/* Whether following the aliases from this one leads to the name: 1, 0 or -ENOMEM. */
static int leads_to(const struct pcat_view *view, const struct pcat_user_name *alias,
		    const char *name, int depth)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };

	pcat_for_each(target, &alias->targets) {
		const char *key = key_of(&scratch, *target);

		if (!key)
			return -ENOMEM;
		if (is_named_in(view, *target, name))
			return 1;
		pcat_for_each(next, find_namesakes(view, key)) {
			int result;

			if (depth == PCAT_MAX_ALIAS_DEPTH ||
			    (*next)->last_walk == view->user_names->walks ||
			    !is_named_in(view, *target, (*next)->definition.name))
				continue;
			(*next)->last_walk = view->user_names->walks;
			result = leads_to(view, *next, name, depth + 1);
			if (result)
				return result;
		}
	}
	return 0;
}

static int check_loop(struct pcat_view *view, const struct pcat_user_name *alias)
{
	struct pcat_user_names *names = view->user_names;
	int result;

	pcat_for_each(target, &alias->targets) {
		const char *mentioned = key_of(&view->arena, *target);

		if (!mentioned ||
		    pcat_map_put(&view->arena, &names->mentioned, mentioned, view))
			return -ENOMEM;
	}
	/* Only a name that some alias mentions can close a loop. */
	if (!pcat_map_get(&names->mentioned, alias->key))
		return 0;
	names->walks++;
	result = leads_to(view, alias, alias->definition.name, 0);
	if (result <= 0)
		return result;
	return fail_at(view, alias, -EINVAL,
		       "the alias '%s' is in a loop: it leads back to itself",
		       alias->definition.name);
}

static int check_alias(struct pcat_view *view, const struct pcat_user_name *alias)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *name = alias->definition.name;

	if (!alias->targets.count)
		return fail_at(view, alias, -EINVAL, "the alias '%s' stands for nothing",
			       name);
	pcat_for_each(target, &alias->targets) {
		struct pcat_spec spec;
		int err = pcat_spec_parse(view->diag, &arena, *target, &spec);

		if (err == -ENOMEM)
			return err;
		if (err)
			return fail_at(
				view, alias, -EINVAL, "in '%s', %s%s", *target,
				pcat_diag_message(view->diag),
				alias->targets.count > 1 && strchr(*target, '/')
					? "; in a list, a spec with commas needs quotes"
					: "");
		if (spec.count > 1 || spec.items[0].group)
			return fail_at(
				view, alias, -EINVAL,
				"'%s' is a list or a group, but an alias stands for one event; write [a, b] for the first that resolves",
				*target);
	}
	return check_loop(view, alias);
}

static int find_pmus(struct pcat_view *view, struct pcat_user_name *event)
{
	const struct pcat_machine *machine = &view->machine;
	struct pcat_set *pmus = pcat_new(&view->arena, struct pcat_set);
	const char *word =
		*event->definition.target ? event->definition.target : "default_core";
	bool had_pmus;

	if (!pmus || pcat_select_pmus(&view->arena, machine, word, pmus))
		return -ENOMEM;
	event->entry.pmus = pmus;
	had_pmus = !pcat_set_is_empty(pmus);
	pcat_set_for_each(pmu, pmus) {
		int matches = event->cpu ? pcat_cpu_matches(event->cpu, machine,
							    &machine->pmus.items[pmu])
					 : 1;

		if (matches < 0)
			return matches;
		if (!matches)
			pcat_set_remove(pmus, pmu);
	}
	if (!had_pmus || !pcat_set_is_empty(pmus))
		return 0;
	event->definition.problem = pcat_format(
		&view->arena, "it is defined only for the CPU %s", event->cpu);
	return event->definition.problem ? 0 : -ENOMEM;
}

/* A list may keep the view after the handle, which holds the program's names, is gone. */
static int adopt_strings(struct pcat_arena *arena, struct pcat_user_name *name)
{
	const struct pcat_strings targets = name->targets;

	name->targets = (struct pcat_strings){ 0 };
	pcat_for_each(target, &targets) {
		const char *copy = pcat_copy(arena, *target);

		if (!copy || pcat_append(arena, &name->targets, copy))
			return -ENOMEM;
	}
	return pcat_definition_adopt(arena, &name->definition);
}

int pcat_check_user_name(struct pcat_view *view, const struct pcat_user_name *name,
			 struct pcat_user_name **checked)
{
	struct pcat_user_name *copy = pcat_new(&view->arena, struct pcat_user_name);
	int err = check_name(view, name);

	if (err)
		return err;
	if (!view->user_names)
		view->user_names = pcat_new(&view->arena, struct pcat_user_names);
	if (!copy || !view->user_names)
		return -ENOMEM;
	*copy = *name;
	if (adopt_strings(&view->arena, copy))
		return -ENOMEM;
	copy->key = key_of(&view->arena, name->definition.name);
	copy->entry.definition = &copy->definition;
	copy->entry.generic_type = PCAT_OWN_TYPE;
	copy->entry.targets = is_alias(copy) ? &copy->targets : NULL;
	*checked = copy;
	err = copy->key ? check_duplicate(view, copy) : -ENOMEM;
	if (err || is_alias(copy))
		return err ? err : check_alias(view, copy);
	err = check_event(view, copy);
	return err ? err : find_pmus(view, copy);
}

int pcat_add_user_name(struct pcat_view *view, struct pcat_user_name *name)
{
	struct pcat_user_names *names = view->user_names;
	struct namesakes *namesakes = pcat_map_get(&names->by_key, name->key);

	if (!namesakes) {
		namesakes = pcat_new(&view->arena, struct namesakes);
		if (!namesakes ||
		    pcat_map_put(&view->arena, &names->by_key, name->key, namesakes))
			return -ENOMEM;
	}
	if (pcat_append(&view->arena, &names->list, name))
		return -ENOMEM;
	if (!pcat_append(&view->arena, namesakes, name))
		return 0;
	names->list.count--;
	return -ENOMEM;
}

int pcat_read_user_names(const struct pcat_request *request, struct pcat_entries *entries)
{
	const struct pcat_user_names *names = request->view->user_names;
	struct namesakes wanted;

	if (!names)
		return 0;
	wanted = (struct namesakes){ .items = names->list.items,
				     .count = names->list.count };
	if (request->name) {
		const char *key = pcat_name_key(request->arena, request->name);

		if (!key)
			return -ENOMEM;
		wanted = *find_namesakes(request->view, key);
	}
	pcat_for_each(name, &wanted) {
		if ((*name)->entry.source == request->source &&
		    pcat_append(request->arena, entries, (*name)->entry))
			return -ENOMEM;
	}
	return 0;
}
