#include "catalog/encode/libpfm_names.h"

#include <inttypes.h>
#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "catalog/index/index.h"
#include "catalog/sources/libpfm/corrections.h"
#include "catalog/sources/libpfm/source.h"

#define MOST_UMASKS_SHOWN 8

/* One name, as one model reads it. */
struct request {
	struct pcat_resolver *resolver;
	const struct pcat_libpfm_unit *unit;
	const struct pcat_libpfm_item *event;
	struct pcat_libpfm_items all_umasks;
	bool has_model;

	PCAT_VECTOR(const struct pcat_libpfm_item *) umasks;
	struct pcat_words extras; /* raw umasks, and modifiers that only libpfm4 knows */
	struct pcat_parsed_modifiers modifiers;
	const char *corrected; /* the right terms, if libpfm4's are wrong */
};

static const struct pcat_libpfm_item *find_umask(const struct request *request,
						 const char *name)
{
	pcat_for_each(umask, &request->all_umasks) {
		if (pcat_equal_nocase(umask->name, name))
			return umask;
	}
	return NULL;
}

/* Intel's OCR.A.B is libpfm4's OCR:A_B. */
static int join_dotted(struct request *request, const struct pcat_words *parts,
		       size_t *next)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer joined = { 0 };
	const struct pcat_libpfm_item *longest = NULL;

	for (size_t i = 1; i < parts->count; i++) {
		pcat_buffer_separate(&joined, "_");
		pcat_buffer_add(&joined, parts->items[i].text);
		if (joined.failed)
			return -ENOMEM;
		/* Two umasks are not to be mistaken for a third that has both their
		 * names. */
		if (i > 1 && find_umask(request, joined.bytes) &&
		    !(find_umask(request, parts->items[1].text) &&
		      find_umask(request, parts->items[i].text)) &&
		    !pcat_looks_like_modifier(parts->items[i].text)) {
			longest = find_umask(request, joined.bytes);
			*next = i + 1;
		}
	}
	return longest ? pcat_append(request->resolver->arena, &request->umasks, longest)
		       : 0;
}

static int sort_parts(struct request *request, const struct pcat_words *parts)
{
	struct pcat_arena *arena = request->resolver->arena;
	struct pcat_words modifiers = { 0 };
	size_t next = 1;
	int err = pcat_libpfm_find_umasks(request->resolver->view->libpfm, request->event,
					  &request->all_umasks);

	if (!err)
		err = join_dotted(request, parts, &next);
	for (; !err && next < parts->count; next++) {
		struct pcat_word part = parts->items[next];
		const struct pcat_libpfm_item *umask = find_umask(request, part.text);

		if (umask)
			err = pcat_append(arena, &request->umasks, umask);
		else if (pcat_looks_like_modifier(part.text))
			err = pcat_append(arena, &modifiers, part);
		else
			err = pcat_append(arena, &request->extras, part);
	}
	if (err)
		return err;
	return pcat_parse_modifiers(
		request->resolver->diag, arena, modifiers.items, modifiers.count,
		request->has_model ? PCAT_AFTER_LIBPFM_MODEL : PCAT_AFTER_LIBPFM_NAME,
		&request->modifiers);
}

/* Uncore boxes have rules of their own for these, such as inverting an occupancy. */
static bool libpfm_places_fields(const struct request *request)
{
	return request->has_model || (*request->unit->family && !request->corrected);
}

static int refuse_umask(struct request *request, const char *part)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer names = { 0 };
	struct pcat_resolver *resolver = request->resolver;
	struct pcat_nearest nearest = { .word = part ? part : "" };
	const char *event = request->event->name;
	const char *hint;

	for (size_t i = 0; i < request->all_umasks.count; i++) {
		pcat_nearest_offer(&nearest, request->all_umasks.items[i].name);
		if (i < MOST_UMASKS_SHOWN)
			pcat_buffer_printf(&names, "%s%s", i ? ", " : "; its umasks are ",
					   request->all_umasks.items[i].name);
	}
	if (request->all_umasks.count > MOST_UMASKS_SHOWN)
		pcat_buffer_printf(&names, " and more (pmucat list %s)", event);
	hint = nearest.count ? pcat_nearest_hint(resolver->arena, &nearest)
			     : pcat_buffer_text(&names);
	if (!hint)
		return -ENOMEM;
	if (!part)
		return pcat_refuse(resolver->diag, PCAT_UNKNOWN_EVENT,
				   "%s needs %s umask%s", event,
				   request->umasks.count ? "another" : "a", hint);
	return pcat_refuse(resolver->diag,
			   strchr(part, '=') ? PCAT_UNKNOWN_TERM : PCAT_UNKNOWN_EVENT,
			   "%s has no umask or modifier '%s'%s", event, part, hint);
}

static int refuse(struct request *request, const char *name,
		  const struct pcat_libpfm_encoding *encoding)
{
	struct pcat_diag *diag = request->resolver->diag;

	if (encoding->verdict == PCAT_LIBPFM_NEEDS_UMASK)
		return refuse_umask(request, NULL);
	if (encoding->verdict == PCAT_LIBPFM_UNKNOWN_PART && request->extras.count == 1)
		return refuse_umask(request, request->extras.items[0].text);
	return pcat_refuse(diag,
			   encoding->verdict == PCAT_LIBPFM_BAD_VALUE ? PCAT_VALUE_RANGE
								      : PCAT_UNKNOWN_TERM,
			   "libpfm4 refuses %s: %s", name, encoding->reason);
}

static int encode(struct request *request, bool with_extras, uint64_t *words)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer name = { 0 };
	struct pcat_libpfm_encoding encoding;

	pcat_buffer_printf(&name, "%s::%s", request->unit->model.name,
			   request->event->name);
	pcat_for_each(umask, &request->umasks)
		pcat_buffer_printf(&name, ":%s", (*umask)->name);
	for (size_t i = 0; with_extras && i < request->extras.count; i++)
		pcat_buffer_printf(&name, ":%s", request->extras.items[i].text);
	for (size_t i = 0;
	     libpfm_places_fields(request) && i < request->modifiers.fields.count; i++) {
		const struct pcat_field_modifier *field =
			&request->modifiers.fields.items[i];

		if (!field->is_libpfms)
			continue;
		pcat_buffer_printf(&name, ":%s", field->name);
		if (field->has_value)
			pcat_buffer_printf(&name, "=%" PRIu64, field->value);
	}
	if (name.failed || pcat_libpfm_encode(request->resolver->view->libpfm->library,
					      name.bytes, &encoding))
		return -ENOMEM;
	pcat_libpfm_words(request->unit, &encoding, words);
	return encoding.verdict == PCAT_LIBPFM_ENCODED
		       ? 0
		       : refuse(request, name.bytes, &encoding);
}

static int define(struct request *request, struct pcat_definition **definition)
{
	struct pcat_arena *arena = request->resolver->arena;
	const struct pcat_libpfm_unit *unit = request->unit;
	const char *cpu_id = request->resolver->machine->facts->cpu_id;
	size_t count = request->umasks.count;
	bool has_raw_umask =
		request->extras.count && pcat_is_digit(*request->extras.items[0].text);

	if (pcat_libpfm_define(arena, unit, request->event,
			       count == 1 ? request->umasks.items[0] : NULL, definition))
		return -ENOMEM;
	/* A bare event's correction is that of its default umask. */
	if (count == 1 || (!count && !has_raw_umask))
		request->corrected =
			pcat_libpfm_correction(cpu_id, unit->stem, (*definition)->name);
	for (size_t i = 0; count > 1 && i < count; i++) {
		const char *umask = request->umasks.items[i]->name;
		const char *single =
			pcat_format(arena, "%s.%s", request->event->name, umask);

		(*definition)->name =
			pcat_format(arena, "%s:%s", (*definition)->name, umask);
		if (!single || !(*definition)->name)
			return -ENOMEM;
		if (!request->corrected)
			request->corrected =
				pcat_libpfm_correction(cpu_id, unit->stem, single);
	}
	return 0;
}

/* The right terms, and whatever bits libpfm4's own modifiers add to its wrong ones. */
static int correct(struct request *request, const uint64_t *words,
		   struct pcat_definition *definition)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer terms = { 0 };
	uint64_t plain[PCAT_WORD_COUNT];
	int err = encode(request, false, plain);

	if (err)
		return err;
	if (request->umasks.count > 1)
		definition->problem =
			"libpfm4 has one of these umasks wrong, so they cannot be combined; count them singly";
	pcat_buffer_add(&terms, request->corrected);
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		if (plain[word] & ~words[word])
			definition->problem =
				"libpfm4 has this event wrong, so its modifiers cannot be applied; give them as terms";
		if (words[word] & ~plain[word])
			pcat_buffer_printf(&terms, ",%s=0x%" PRIx64,
					   pcat_word_names[word],
					   words[word] & ~plain[word]);
	}
	definition->terms = pcat_buffer_copy(&terms, request->resolver->arena);
	return definition->terms ? 0 : -ENOMEM;
}

/* With "model::" the user gets libpfm4's value, and a warning for all that is wrong with
 * it. */
static int warn_instead(struct request *request, struct pcat_definition *definition,
			const char **warning)
{
	*warning = definition->problem;
	definition->problem = NULL;
	if (!request->corrected)
		return 0;
	*warning = pcat_format(
		request->resolver->arena,
		"libpfm4's encoding of %s differs from the CPU maker's, %s; leave out '%s::' to get that",
		definition->name, request->corrected, request->unit->model.name);
	return *warning ? 0 : -ENOMEM;
}

static void drop_libpfms_fields(struct pcat_parsed_modifiers *modifiers)
{
	size_t kept = 0;

	pcat_for_each(field, &modifiers->fields) {
		if (!field->is_libpfms)
			modifiers->fields.items[kept++] = *field;
	}
	modifiers->fields.count = kept;
}

static int draft_request(struct request *request, const struct pcat_words *parts,
			 const struct pcat_set *pmus, struct pcat_drafts *drafts)
{
	struct pcat_resolver *resolver = request->resolver;
	struct pcat_entry entry = { .source = PCAT_SOURCE_LIBPFM,
				    .origin = request->unit->stem,
				    .pmus = pmus,
				    .generic_type = PCAT_OWN_TYPE };
	struct pcat_definition *definition = NULL;
	uint64_t words[PCAT_WORD_COUNT];
	const char *warning = NULL;
	int err = sort_parts(request, parts);

	if (!err)
		err = define(request, &definition);
	if (!err)
		err = encode(request, true, words);
	if (!err && request->corrected && !request->has_model)
		err = correct(request, words, definition);
	else if (!err)
		err = pcat_libpfm_set_terms(resolver->arena, resolver->machine, pmus,
					    words, definition);
	if (!err && request->has_model)
		err = warn_instead(request, definition, &warning);
	if (err)
		return err;
	if (libpfm_places_fields(request))
		drop_libpfms_fields(&request->modifiers);
	entry.definition = definition;
	pcat_set_for_each(pmu, pmus) {
		if (pcat_add_draft(resolver, &entry, pmu, drafts) ||
		    pcat_draft_modify(resolver->arena, &drafts->items[drafts->count - 1],
				      &request->modifiers))
			return -ENOMEM;
		if (warning)
			drafts->items[drafts->count - 1].warning = warning;
	}
	return 0;
}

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
	struct request request = { .resolver = resolver, .unit = unit };
	struct pcat_entry elsewhere = { .source = PCAT_SOURCE_LIBPFM,
					.generic_type = PCAT_OWN_TYPE };
	struct pcat_definition *definition;
	const struct pcat_set *pmus;
	int err = pcat_libpfm_find_event(source, unit, parts->items[0].text,
					 &request.event);

	if (err || !request.event)
		return err;
	if (pcat_libpfm_event_pmus(source, resolver->arena, unit, request.event->name,
				   &pmus))
		return -ENOMEM;
	elsewhere.pmus = pmus;
	if (narrow(resolver->arena, lookup->allowed, &pmus))
		return -ENOMEM;
	if (!pcat_set_is_empty(pmus))
		return draft_request(&request, parts, pmus, drafts);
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
		if (pcat_add_draft(resolver, entry, pmu, drafts))
			return -ENOMEM;
	}
	return 0;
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
	if (names.failed)
		return -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_PMU,
			   "'%s' is not a libpfm4 model of this machine, %s%s", model,
			   names.length ? "which has " : "for whose CPU it has none",
			   pcat_buffer_text(&names));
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
			 const struct pcat_words *parts, const struct pcat_set *allowed,
			 struct pcat_drafts *drafts)
{
	struct request request = { .resolver = resolver,
				   .unit = unit,
				   .has_model = true };
	const struct pcat_set *pmus = &unit->pmus;

	if (pcat_libpfm_find_event(resolver->view->libpfm, unit, parts->items[0].text,
				   &request.event) ||
	    narrow(resolver->arena, allowed, &pmus))
		return -ENOMEM;
	if (!request.event)
		return refuse_event(resolver, unit, parts->items[0].text);
	return draft_request(&request, parts, pmus, drafts);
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

	if (!err)
		err = pcat_view_libpfm(resolver->view, &source);
	for (size_t i = 0; !err && i < source->units.count; i++) {
		struct pcat_libpfm_unit *unit = &source->units.items[i];

		if (pcat_equal_nocase(unit->model.name, model)) {
			found = unit;
			err = look_in_model(resolver, unit, &parts, allowed, drafts);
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
