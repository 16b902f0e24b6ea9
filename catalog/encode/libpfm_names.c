#include "catalog/encode/libpfm_names.h"

#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "catalog/encode/libpfm_request.h"
#include "catalog/encode/libpfm_shared.h"
#include "catalog/index/index.h"

static int narrow(struct pcat_arena *arena, const struct pcat_set *allowed,
		  const struct pcat_set **pmus)
{
	struct pcat_set *kept;

	if (!allowed)
		return 0;
	kept = pcat_new(arena, struct pcat_set);
	if (!kept || pcat_set_copy(arena, kept, *pmus))
		return -ENOMEM;
	pcat_set_keep(kept, allowed);
	*pmus = kept;
	return 0;
}

static int look_in_family(struct pcat_resolver *resolver, struct pcat_libpfm_unit *unit,
			  struct pcat_lookup *lookup, const struct pcat_words *parts,
			  struct pcat_drafts *drafts)
{
	struct pcat_libpfm_source *source = resolver->view->libpfm;
	struct pcat_libpfm_request request = { .unit = unit,
					       .word = lookup->word,
					       .parts = parts };
	struct pcat_entry elsewhere = { .source = PCAT_SOURCE_LIBPFM,
					.generic_type = PCAT_OWN_TYPE };
	struct pcat_definition *definition;
	const struct pcat_set *pmus;
	int err = pcat_libpfm_find_event(source, unit, parts->items[0].text,
					 &request.event);

	if (err || !request.event)
		return err;
	lookup->is_libpfms = true;
	if (pcat_libpfm_event_pmus(source, resolver->arena, unit, request.event->name,
				   &pmus))
		return -ENOMEM;
	elsewhere.pmus = pmus;
	if (narrow(resolver->arena, lookup->allowed, &pmus))
		return -ENOMEM;
	if (!pcat_set_is_empty(pmus)) {
		request.pmus = pmus;
		err = pcat_libpfm_draft_request(resolver, &request, drafts);
		lookup->unknown_umask = request.unknown_part;
		return err;
	}
	err = pcat_libpfm_define(resolver->arena, unit, request.event, NULL, &definition);
	elsewhere.definition = definition;
	if (!err && !lookup->elsewhere.definition)
		lookup->elsewhere = elsewhere;
	return err;
}

static int ask_library(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
		       const struct pcat_words *parts, struct pcat_drafts *drafts)
{
	struct pcat_libpfm_source *source;
	bool is_on_core = false;
	int refused = 0;
	int err = pcat_view_libpfm(resolver->view, &source);

	if (err)
		return err;
	pcat_for_each(unit, &source->units) {
		if (!unit->is_first || (*unit->family && is_on_core && !lookup->allowed))
			continue;
		err = look_in_family(resolver, unit, lookup, parts, drafts);
		if (err == -ENOMEM)
			return err;
		/* Another kind of core or box may still have that umask. */
		refused = err ? err : refused;
		is_on_core |= !*unit->family && drafts->count;
	}
	return drafts->count ? 0 : refused;
}

/* For an event of one model. The index has its plain names: EVENT and EVENT.UMASK. */
static int ask_index(struct pcat_resolver *resolver, const struct pcat_words *parts,
		     struct pcat_drafts *drafts)
{
	const char *name = parts->items[0].text;
	struct pcat_entries entries = { 0 };
	const struct pcat_entry *entry;
	int err;

	if (parts->count > 2)
		return 0;
	if (parts->count == 2)
		name = pcat_format(resolver->arena, "%s.%s", name, parts->items[1].text);
	err = name ? pcat_merge(resolver->view, resolver->arena, PCAT_STEP_LIBPFM, name,
				&entries)
		   : -ENOMEM;
	entry = entries.items;
	if (err || entries.count != 1 || entry->definition->problem ||
	    !pcat_equal_nocase(entry->definition->name, name))
		return err;
	pcat_set_for_each(pmu, entry->pmus) {
		if (pcat_libpfm_add_draft(resolver, entry, pmu, drafts))
			return -ENOMEM;
	}
	return 0;
}

/* Returns 1 if the index has EVENT.UMASK, or EVENT alone for NULL; else 0 or an error. */
static int index_has(struct pcat_resolver *resolver, const char *event, const char *umask)
{
	const char *name =
		umask ? pcat_format(resolver->arena, "%s.%s", event, umask) : event;
	struct pcat_entries entries = { 0 };
	int err = name ? pcat_merge(resolver->view, resolver->arena, PCAT_STEP_LIBPFM,
				    name, &entries)
		       : -ENOMEM;

	return err ? err : entries.count != 0;
}

/* Returns 1 if libpfm4 might take the part that follows the event, else 0 or an error. */
static int could_be_known(struct pcat_resolver *resolver, const struct pcat_words *parts)
{
	const char *event = parts->items[0].text;
	const char *umask = parts->items[1].text;
	const char *modifier = pcat_format(resolver->arena, ":%s", umask);
	uint64_t number;
	int found;
	int err;

	if (!modifier)
		return -ENOMEM;
	if (pcat_looks_like_modifier(umask) || strchr(umask, '=') ||
	    pcat_parse_number(umask, &number) != -EINVAL)
		return 1;
	err = pcat_index_count_libpfm_models(resolver->view, resolver->arena, modifier,
					     &found);
	if (err || found)
		return err ? err : 1;
	/* An event that is listed alone may take the umasks of its equivalent. */
	found = index_has(resolver, event, NULL);
	for (size_t next = 2; !found; next++) {
		found = index_has(resolver, event, umask);
		if (found || next == parts->count)
			break;
		umask = pcat_format(resolver->arena, "%s_%s", umask,
				    parts->items[next].text);
		if (!umask)
			return -ENOMEM;
	}
	return found;
}

/* Refuses a mistyped umask without loading libpfm4. Returns 0 if only that can tell. */
static int refuse_from_index(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
			     const struct pcat_words *parts)
{
	const char *event = parts->items[0].text;
	size_t length = strlen(event);
	struct pcat_strings umasks = { 0 };
	struct pcat_strings names = { 0 };
	int known = parts->count > 1 ? could_be_known(resolver, parts) : 1;
	int err;

	if (known)
		return known < 0 ? known : 0;
	err = pcat_merge_names(resolver->view, resolver->arena, PCAT_STEP_LIBPFM, &names);
	for (size_t i = 0; !err && i < names.count; i++) {
		const char *rest = pcat_after_prefix_nocase(names.items[i], event);

		if (!rest || *rest != '.')
			continue;
		if (!umasks.count)
			event = pcat_copy_bytes(resolver->arena, names.items[i], length);
		err = event ? pcat_append(resolver->arena, &umasks, rest + 1) : -ENOMEM;
	}
	/* With '-' for '_', the name is still to be tried in its other spellings. */
	if (err || !umasks.count)
		return err;
	lookup->unknown_umask = parts->items[1].text;
	return pcat_libpfm_refuse_part(resolver, event, &umasks, lookup->unknown_umask);
}

int pcat_libpfm_lookup(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
		       struct pcat_drafts *drafts)
{
	struct pcat_words parts = { 0 };
	int models = 0;
	int err = pcat_split_word(resolver->diag, resolver->arena, lookup->word, ":.",
				  &parts);

	if (err)
		return err == -ENOMEM ? err : 0;
	err = pcat_index_count_libpfm_models(resolver->view, resolver->arena,
					     parts.items[0].text, &models);
	if (!err && models == 1 && !lookup->allowed)
		err = ask_index(resolver, &parts, drafts);
	if (!err && models > 0 && !lookup->allowed && !drafts->count)
		err = refuse_from_index(resolver, lookup, &parts);
	return err || !models || drafts->count
		       ? err
		       : ask_library(resolver, lookup, &parts, drafts);
}

static int refuse_model(struct pcat_resolver *resolver,
			const struct pcat_libpfm_source *source, const char *model)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer names = { 0 };

	if (source->problem)
		return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
				   "'%s::' needs libpfm4, but %s", model,
				   source->problem);
	pcat_for_each(unit, &source->units) {
		if (unit->is_first) {
			pcat_buffer_separate(&names, ", ");
			pcat_buffer_add(&names, unit->model.name);
		}
	}
	pcat_libpfm_add_shared_models(resolver->machine, &names);
	if (names.failed)
		return -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_PMU,
			   "'%s' is not a libpfm4 model of this machine, which has %s%s",
			   model, pcat_buffer_text(&names),
			   source->units.count
				   ? ""
				   : "; the installed libpfm4 has none for its CPU");
}

static int refuse_event(struct pcat_resolver *resolver,
			const struct pcat_libpfm_unit *unit, const char *name)
{
	struct pcat_nearest nearest = { .word = name };
	const char *hint;

	pcat_for_each(event, &unit->events)
		pcat_nearest_offer(&nearest, event->name);
	hint = pcat_nearest_hint(resolver->arena, &nearest);
	if (!hint)
		return -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_EVENT,
			   "libpfm4's %s has no event '%s'%s", unit->model.name, name,
			   hint);
}

static int look_in_model(struct pcat_resolver *resolver, struct pcat_libpfm_unit *unit,
			 struct pcat_word name, const struct pcat_words *parts,
			 const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	struct pcat_libpfm_request request = { .unit = unit,
					       .word = name,
					       .parts = parts,
					       .pmus = &unit->pmus,
					       .has_model = true };

	if (pcat_libpfm_find_event(resolver->view->libpfm, unit, parts->items[0].text,
				   &request.event) ||
	    narrow(resolver->arena, allowed, &request.pmus))
		return -ENOMEM;
	if (!request.event)
		return refuse_event(resolver, unit, parts->items[0].text);
	return pcat_libpfm_draft_request(resolver, &request, drafts);
}

int pcat_libpfm_lookup_in_model(struct pcat_resolver *resolver, struct pcat_word word,
				const struct pcat_set *allowed,
				struct pcat_drafts *drafts)
{
	size_t length = strstr(word.text, "::") - word.text;
	const char *model = pcat_copy_bytes(resolver->arena, word.text, length);
	struct pcat_word name = { word.text + length + 2, word.column + length + 2 };
	const struct pcat_libpfm_unit *found = NULL;
	struct pcat_libpfm_source *source;
	struct pcat_words parts = { 0 };
	int err = model ? pcat_split_word(resolver->diag, resolver->arena, name, ":.",
					  &parts)
			: -ENOMEM;

	if (!err && pcat_libpfm_is_shared_model(resolver->machine, model))
		return pcat_libpfm_lookup_in_shared_model(resolver, model, name, allowed,
							  drafts);
	if (!err)
		err = pcat_view_libpfm(resolver->view, &source);
	for (size_t i = 0; !err && i < source->units.count; i++) {
		struct pcat_libpfm_unit *unit = &source->units.items[i];

		if (pcat_equal_nocase(unit->model.name, model)) {
			found = unit;
			err = look_in_model(resolver, unit, name, &parts, allowed,
					    drafts);
		}
	}
	if (err || drafts->count)
		return err;
	if (!found)
		return refuse_model(resolver, source, model);
	return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
			   "%s is unavailable: the %s PMU that %s stands for is %s",
			   word.text, *found->family ? found->family : "core", model,
			   allowed ? "not the one named" : "missing on this machine");
}
