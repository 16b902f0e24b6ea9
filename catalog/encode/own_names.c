#include "catalog/encode/own_names.h"

#include "base/options.h"
#include "catalog/encode/names.h"
#include "catalog/sources/user_names.h"

static int warn_if_hiding(struct pcat_view *view, const struct pcat_entry *entry)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_resolver resolver = pcat_resolver_for(view, &arena);
	const char *warning;
	int found = 0;

	resolver.is_quiet = true;
	if (entry->targets || !pcat_set_is_empty(entry->pmus))
		found = pcat_machine_has_name(&resolver, entry->definition->name);
	if (found <= 0)
		return found;
	warning = pcat_format(&view->arena,
			      "%s: '%s' hides the machine's event of that name",
			      entry->origin, entry->definition->name);
	return warning ? pcat_append(&view->arena, &view->warnings, warning) : -ENOMEM;
}

int pcat_warn_of_hidden_events(struct pcat_view *view)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_entries entries = { 0 };
	int err = pcat_merge(view, &arena, PCAT_STEP_USER, NULL, &entries);

	for (size_t i = 0; !err && i < entries.count; i++)
		err = warn_if_hiding(view, &entries.items[i]);
	return err;
}

/* The handle keeps the name too, for the views that later refreshes make. */
static int add_from_code(struct pmucat *cat, const struct pcat_user_name *name)
{
	struct pcat_user_name *kept = pcat_new(&cat->arena, struct pcat_user_name);
	struct pcat_user_name *checked;
	size_t warning_count;
	int err = kept ? pcat_need_view(cat) : -ENOMEM;

	if (err)
		return err;
	*kept = *name;
	kept->entry.origin = "added by the program";
	if (pcat_definition_adopt(&cat->arena, &kept->definition) ||
	    pcat_adopt(&cat->arena, &kept->cpu) ||
	    pcat_append(&cat->arena, &cat->added_names, kept))
		return -ENOMEM;
	warning_count = cat->view->warnings.count;
	err = pcat_check_user_name(cat->view, kept, &checked);
	if (!err)
		err = warn_if_hiding(cat->view, &checked->entry);
	if (!err)
		err = pcat_add_user_name(cat->view, checked);
	if (err) {
		cat->added_names.count--;
		cat->view->warnings.count = warning_count;
	}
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
