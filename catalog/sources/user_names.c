#include "catalog/sources/user_names.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/options.h"
#include "base/terms.h"
#include "base/text.h"
#include "catalog/encode/names.h"
#include "catalog/hardware/cpu_match.h"
#include "sysfs/machine/families.h"

#define FROM_CODE "added by the program"
#define LONGEST_PART 64

#define fail_at(view, name, err, format, ...) \
	pcat_fail((view)->diag, (err), "%s: " format, (name)->entry.origin, ##__VA_ARGS__)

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
	pcat_for_each(other, &view->user_names) {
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

/* Whether following the aliases from this one leads to the name. */
static bool leads_to(const struct pcat_view *view, const struct pcat_user_name *alias,
		     const char *name, bool *visited, int depth)
{
	const struct pcat_user_names *names = &view->user_names;

	pcat_for_each(target, &alias->targets) {
		if (is_named_in(view, *target, name))
			return true;
		for (size_t i = 0; depth < PCAT_MAX_ALIAS_DEPTH && i < names->count;
		     i++) {
			const struct pcat_user_name *next = &names->items[i];

			if (visited[i] ||
			    !is_named_in(view, *target, next->definition.name))
				continue;
			visited[i] = true;
			if (leads_to(view, next, name, visited, depth + 1))
				return true;
		}
	}
	return false;
}

static int check_alias(struct pcat_view *view, const struct pcat_user_name *alias)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	bool *visited = pcat_alloc(&arena, view->user_names.count, sizeof(*visited));
	const char *name = alias->definition.name;

	if (!visited)
		return -ENOMEM;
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
	if (leads_to(view, alias, name, visited, 0))
		return fail_at(view, alias, -EINVAL,
			       "the alias '%s' is in a loop: it leads back to itself",
			       name);
	return 0;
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

static int warn_if_hiding(struct pcat_view *view, const struct pcat_user_name *name)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_resolver resolver = pcat_resolver_for(view, &arena);
	int found = 0;

	resolver.is_quiet = true;
	if (is_alias(name) || !pcat_set_is_empty(name->entry.pmus))
		found = pcat_machine_has_name(&resolver, name->definition.name);
	if (found <= 0)
		return found;
	return pcat_strings_add(&view->arena, &view->warnings,
				"%s: '%s' hides the machine's event of that name",
				name->entry.origin, name->definition.name);
}

int pcat_add_user_name(struct pcat_view *view, const struct pcat_user_name *name)
{
	struct pcat_user_name added = *name;
	int err = check_name(view, &added);

	added.entry.generic_type = PCAT_OWN_TYPE;
	if (!err)
		err = is_alias(&added) ? check_alias(view, &added)
				       : check_event(view, &added);
	if (!err && !is_alias(&added))
		err = find_pmus(view, &added);
	if (!err)
		err = warn_if_hiding(view, &added);
	if (err)
		return err;
	pcat_memo_clear(&view->memo);
	return pcat_append(&view->arena, &view->user_names, added);
}

/* The handle keeps it too, for the views that later refreshes make. */
static int add_from_code(struct pmucat *cat, struct pcat_user_name *name)
{
	int err = pcat_need_view(cat);

	name->entry.origin = FROM_CODE;
	if (err)
		return err;
	if (pcat_definition_adopt(&cat->arena, &name->definition) ||
	    pcat_adopt(&cat->arena, &name->cpu) ||
	    pcat_append(&cat->arena, &cat->added, *name))
		return -ENOMEM;
	err = pcat_add_user_name(cat->view, name);
	if (err)
		cat->added.count--;
	return err;
}

int pmucat_add_event(struct pmucat *cat, const struct pmucat_event_definition *definition)
{
	struct pcat_user_name event = { .entry.source = PCAT_SOURCE_USER };
	struct pmucat_event_definition given;
	int err = pcat_copy_options(&cat->diag, &given, sizeof(given), definition);

	event.cpu = given.cpu;
	event.definition = (struct pcat_definition){
		.name = given.name,
		.target = given.pmu ? given.pmu : "",
		.terms = given.terms,
		.description = given.description,
		.unit = given.unit,
		.scale = given.scale,
	};
	return pcat_done(&cat->diag, err ? err : add_from_code(cat, &event));
}

int pmucat_add_alias(struct pmucat *cat, const char *name, const char *const *specs)
{
	struct pcat_user_name alias = {
		.definition = { .name = name, .target = "", .terms = "" },
		.entry.source = PCAT_SOURCE_ALIAS,
	};
	int err = 0;

	for (; !err && specs && *specs; specs++)
		err = pcat_strings_add(&cat->arena, &alias.targets, "%s", *specs);
	return pcat_done(&cat->diag, err ? err : add_from_code(cat, &alias));
}
