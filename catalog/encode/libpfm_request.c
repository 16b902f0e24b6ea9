#include "catalog/encode/libpfm_request.h"

#include <inttypes.h>
#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "catalog/sources/libpfm/corrections.h"

#define MOST_UMASKS_SHOWN 8

/* What has been made of a request's parts. */
struct parsed_name {
	struct pcat_resolver *resolver;
	struct pcat_libpfm_request *request;
	struct pcat_libpfm_attributes all; /* that the event has */

	PCAT_VECTOR(const struct pcat_libpfm_item *) umasks;
	struct pcat_words extras; /* raw umasks, and modifiers that only libpfm4 knows */
	struct pcat_parsed_modifiers modifiers;
	const char *corrected; /* the right terms, if libpfm4's are wrong */
};

static const struct pcat_libpfm_item *find_item(const struct pcat_libpfm_items *items,
						const char *name)
{
	pcat_for_each(item, items) {
		if (pcat_equal_nocase(item->name, name))
			return item;
	}
	return NULL;
}

static bool has_own_modifier(const struct parsed_name *parsed, const char *part)
{
	pcat_for_each(modifier, &parsed->all.modifiers) {
		const char *rest = pcat_after_prefix_nocase(part, modifier->name);

		if (rest && (!*rest || *rest == '='))
			return true;
	}
	return false;
}

/* In EVENT.S or EVENT.RD, the capitals are meant as a umask, not as perf's letters. */
static bool is_modifier(const struct parsed_name *parsed, struct pcat_word part)
{
	const struct pcat_libpfm_request *request = parsed->request;
	char before = request->word.text[part.column - request->word.column - 1];

	if (before == '.' && !request->has_model &&
	    pcat_lower(*part.text) != *part.text && !strchr(part.text, '='))
		return false;
	return pcat_looks_like_modifier(part.text);
}

/* Intel's OCR.A.B is libpfm4's OCR:A_B. */
static int join_dotted(struct parsed_name *parsed, size_t *next)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer joined = { 0 };
	const struct pcat_words *parts = parsed->request->parts;
	const struct pcat_libpfm_items *all = &parsed->all.umasks;
	const struct pcat_libpfm_item *longest = NULL;

	for (size_t i = 1; i < parts->count; i++) {
		pcat_buffer_separate(&joined, "_");
		pcat_buffer_add(&joined, parts->items[i].text);
		if (joined.failed)
			return -ENOMEM;
		if (i == 1 || is_modifier(parsed, parts->items[i]))
			continue;
		/* Two umasks stay two, even if a third is named after both. */
		if (find_item(all, joined.bytes) &&
		    !(find_item(all, parts->items[1].text) &&
		      find_item(all, parts->items[i].text))) {
			longest = find_item(all, joined.bytes);
			*next = i + 1;
		}
	}
	return longest ? pcat_append(parsed->resolver->arena, &parsed->umasks, longest)
		       : 0;
}

/* After "model::", H is libpfm4's h on a model that has one, and else perf's H. */
static int add_modifier(const struct parsed_name *parsed, struct pcat_word part,
			struct pcat_words *modifiers)
{
	if (parsed->request->has_model && !strcmp(part.text, "H") &&
	    has_own_modifier(parsed, part.text))
		part.text = "h";
	return pcat_append(parsed->resolver->arena, modifiers, part);
}

/* On Skylake, CPU_CLK_UNHALTED lists no umasks, yet takes those of its equivalent. */
static int find_attributes(struct parsed_name *parsed)
{
	const struct pcat_libpfm_request *request = parsed->request;
	struct pcat_libpfm_source *source = parsed->resolver->view->libpfm;
	const struct pcat_libpfm_item *other = NULL;
	int err = pcat_libpfm_find_attributes(source, request->event, &parsed->all);

	if (!err && !parsed->all.umasks.count && request->event->equivalent)
		other = find_item(&request->unit->events, request->event->equivalent);
	return other ? pcat_libpfm_find_attributes(source, other, &parsed->all) : err;
}

static int sort_parts(struct parsed_name *parsed)
{
	const struct pcat_libpfm_request *request = parsed->request;
	struct pcat_resolver *resolver = parsed->resolver;
	struct pcat_words modifiers = { 0 };
	size_t next = 1;
	int err = find_attributes(parsed);

	if (!err)
		err = join_dotted(parsed, &next);
	for (; !err && next < request->parts->count; next++) {
		struct pcat_word part = request->parts->items[next];
		const struct pcat_libpfm_item *umask =
			find_item(&parsed->all.umasks, part.text);

		if (umask)
			err = pcat_append(resolver->arena, &parsed->umasks, umask);
		else if (is_modifier(parsed, part))
			err = add_modifier(parsed, part, &modifiers);
		else
			err = pcat_append(resolver->arena, &parsed->extras, part);
	}
	if (err)
		return err;
	return pcat_parse_modifiers(
		resolver->diag, resolver->arena, modifiers.items, modifiers.count,
		request->has_model ? PCAT_AFTER_LIBPFM_MODEL : PCAT_AFTER_LIBPFM_NAME,
		&parsed->modifiers);
}

/* Uncore boxes have rules of their own for these, such as inverting an occupancy. */
static bool libpfm_places_fields(const struct parsed_name *parsed)
{
	const struct pcat_libpfm_request *request = parsed->request;

	return request->has_model || (*request->unit->family && !parsed->corrected);
}

/* The umasks that are nearest to the part, or else the first few; NULL without memory. */
static const char *describe_umasks(struct pcat_arena *arena, const char *event,
				   struct pcat_strings *umasks, const char *part)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer names = { 0 };
	struct pcat_nearest nearest = { .word = part };
	size_t distinct = 0;

	pcat_sort(umasks, pcat_compare_strings);
	for (size_t i = 0; i < umasks->count; i++) {
		if (i && !strcmp(umasks->items[i - 1], umasks->items[i]))
			continue;
		pcat_nearest_offer(&nearest, umasks->items[i]);
		if (distinct++ < MOST_UMASKS_SHOWN)
			pcat_buffer_printf(&names, "%s%s", i ? ", " : "; its umasks are ",
					   umasks->items[i]);
	}
	if (distinct > MOST_UMASKS_SHOWN)
		pcat_buffer_printf(&names, " and more (pmucat list %s)", event);
	return nearest.count ? pcat_nearest_hint(arena, &nearest)
			     : pcat_buffer_copy(&names, arena);
}

int pcat_libpfm_refuse_part(struct pcat_resolver *resolver, const char *event,
			    struct pcat_strings *umasks, const char *part)
{
	const char *hint = describe_umasks(resolver->arena, event, umasks, part);

	if (!hint)
		return -ENOMEM;
	return pcat_refuse(resolver->diag,
			   strchr(part, '=') ? PCAT_UNKNOWN_TERM : PCAT_UNKNOWN_EVENT,
			   "libpfm4's %s has no umask or modifier '%s'%s", event, part,
			   hint);
}

/* part is NULL if a umask is missing. */
static int refuse_umask(struct parsed_name *parsed, const char *part)
{
	struct pcat_resolver *resolver = parsed->resolver;
	const char *event = parsed->request->event->name;
	struct pcat_strings umasks = { 0 };
	const char *hint;

	pcat_for_each(umask, &parsed->all.umasks) {
		if (pcat_append(resolver->arena, &umasks, umask->name))
			return -ENOMEM;
	}
	parsed->request->unknown_part = part;
	if (part)
		return pcat_libpfm_refuse_part(resolver, event, &umasks, part);
	hint = describe_umasks(resolver->arena, event, &umasks, "");
	if (!hint)
		return -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_EVENT, "%s needs %s umask%s",
			   event, parsed->umasks.count ? "another" : "a", hint);
}

static int check_extras(struct parsed_name *parsed)
{
	pcat_for_each(extra, &parsed->extras) {
		/* A lone letter gets here only after a dot, where a umask is meant. */
		if (!pcat_is_digit(*extra->text) &&
		    (!extra->text[1] || !has_own_modifier(parsed, extra->text)))
			return refuse_umask(parsed, extra->text);
	}
	return 0;
}

static int refuse(struct parsed_name *parsed, const char *name,
		  const struct pcat_libpfm_encoding *encoding)
{
	if (encoding->verdict == PCAT_LIBPFM_NEEDS_UMASK)
		return refuse_umask(parsed, NULL);
	if (encoding->verdict == PCAT_LIBPFM_UNKNOWN_PART && parsed->extras.count == 1 &&
	    pcat_is_digit(*parsed->extras.items[0].text))
		return refuse_umask(parsed, parsed->extras.items[0].text);
	return pcat_refuse(parsed->resolver->diag,
			   encoding->verdict == PCAT_LIBPFM_BAD_VALUE ? PCAT_VALUE_RANGE
								      : PCAT_UNKNOWN_TERM,
			   "libpfm4 refuses %s: %s", name, encoding->reason);
}

static int encode(struct parsed_name *parsed, bool with_extras, uint64_t *words)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer name = { 0 };
	const struct pcat_libpfm_request *request = parsed->request;
	struct pcat_libpfm_encoding encoding;

	pcat_buffer_printf(&name, "%s::%s", request->unit->model.name,
			   request->event->name);
	pcat_for_each(umask, &parsed->umasks)
		pcat_buffer_printf(&name, ":%s", (*umask)->name);
	for (size_t i = 0; with_extras && i < parsed->extras.count; i++)
		pcat_buffer_printf(&name, ":%s", parsed->extras.items[i].text);
	pcat_for_each(field, &parsed->modifiers.fields) {
		if (!field->is_libpfms || !libpfm_places_fields(parsed))
			continue;
		pcat_buffer_printf(&name, ":%s", field->name);
		if (field->has_value)
			pcat_buffer_printf(&name, "=%" PRIu64, field->value);
	}
	if (name.failed || pcat_libpfm_encode(parsed->resolver->view->libpfm->library,
					      name.bytes, &encoding))
		return -ENOMEM;
	pcat_libpfm_words(request->unit, &encoding, words);
	return encoding.verdict == PCAT_LIBPFM_ENCODED
		       ? 0
		       : refuse(parsed, name.bytes, &encoding);
}

/* Returns 1 if the installed libpfm4 gives just those terms, else 0 or -ENOMEM. */
static int agrees_with(const struct parsed_name *parsed, const char *name,
		       const char *terms)
{
	const struct pcat_libpfm_request *request = parsed->request;
	struct pcat_resolver *resolver = parsed->resolver;
	const struct pcat_definition definition = { .name = name, .terms = terms };
	const struct pcat_entry entry = { .definition = &definition,
					  .generic_type = PCAT_OWN_TYPE };
	const char *full =
		pcat_format(resolver->arena, "%s::%s", request->unit->model.name, name);
	struct pcat_libpfm_encoding encoding;
	struct pcat_drafts right = { 0 };
	uint64_t words[PCAT_WORD_COUNT];
	int pmu = pcat_set_next(request->pmus, -1);

	if (pmu < 0)
		return 0;
	if (!full || pcat_add_draft(resolver, &entry, pmu, &right) ||
	    pcat_libpfm_encode(resolver->view->libpfm->library, full, &encoding))
		return -ENOMEM;
	pcat_libpfm_words(request->unit, &encoding, words);
	return !right.items[0].refusal &&
	       !memcmp(words, right.items[0].settings.words, sizeof(words));
}

/*
 * One list of corrections serves every release of libpfm4. A name that the installed one
 * has right draws no warning and can be combined. Alone it still takes the listed terms,
 * as the index does.
 */
static int find_correction(struct parsed_name *parsed, const char *name)
{
	const char *terms = pcat_libpfm_correction(parsed->resolver->machine,
						   parsed->request->unit->stem, name);
	int agrees = terms && (parsed->request->has_model || parsed->umasks.count > 1)
			     ? agrees_with(parsed, name, terms)
			     : 0;

	if (terms && !agrees && !parsed->corrected)
		parsed->corrected = terms;
	return agrees < 0 ? agrees : 0;
}

static bool has_raw_umask(const struct parsed_name *parsed)
{
	pcat_for_each(extra, &parsed->extras) {
		if (pcat_is_digit(*extra->text))
			return true;
	}
	return false;
}

static int define(struct parsed_name *parsed, struct pcat_definition **definition)
{
	const struct pcat_libpfm_request *request = parsed->request;
	struct pcat_arena *arena = parsed->resolver->arena;
	size_t count = parsed->umasks.count;

	if (pcat_libpfm_define(arena, request->unit, request->event,
			       count == 1 ? parsed->umasks.items[0] : NULL, definition))
		return -ENOMEM;
	if (count == 1)
		(*definition)->long_description = parsed->all.shared_description;
	/* A bare event's correction is that of its default umask. */
	if (count == 1 || (!count && !has_raw_umask(parsed)))
		return find_correction(parsed, (*definition)->name);
	pcat_for_each(umask, &parsed->umasks) {
		const char *single =
			pcat_format(arena, "%s.%s", request->event->name, (*umask)->name);

		(*definition)->name =
			pcat_format(arena, "%s:%s", (*definition)->name, (*umask)->name);
		if (!single || !(*definition)->name || find_correction(parsed, single))
			return -ENOMEM;
	}
	return 0;
}

/* The right terms, and whatever bits libpfm4's own modifiers add to its wrong ones. */
static int correct(struct parsed_name *parsed, const uint64_t *words,
		   struct pcat_definition *definition)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer terms = { 0 };
	uint64_t plain[PCAT_WORD_COUNT];
	int err = encode(parsed, false, plain);

	if (err)
		return err;
	if (parsed->umasks.count > 1)
		definition->problem =
			"libpfm4 has one of these umasks wrong, so they cannot be combined; count them singly";
	pcat_buffer_add(&terms, parsed->corrected);
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		if (plain[word] & ~words[word])
			definition->problem =
				"libpfm4 has this event wrong, so its modifiers cannot be applied; give them as terms";
		if (words[word] & ~plain[word])
			pcat_buffer_printf(&terms, ",%s=0x%" PRIx64,
					   pcat_word_names[word],
					   words[word] & ~plain[word]);
	}
	definition->terms = pcat_buffer_copy(&terms, parsed->resolver->arena);
	return definition->terms ? 0 : -ENOMEM;
}

/* With "model::" the user gets libpfm4's value, and a warning if that is wrong. */
static int warn_instead(struct parsed_name *parsed, struct pcat_definition *definition,
			const char **warning)
{
	*warning = definition->problem;
	definition->problem = NULL;
	if (!parsed->corrected)
		return 0;
	*warning = pcat_format(
		parsed->resolver->arena,
		"libpfm4's encoding of %s differs from the CPU maker's, %s; leave out '%s::' to get that",
		definition->name, parsed->corrected, parsed->request->unit->model.name);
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

int pcat_libpfm_add_draft(struct pcat_resolver *resolver, const struct pcat_entry *entry,
			  int pmu, struct pcat_drafts *drafts)
{
	struct pcat_draft *draft;

	if (pcat_add_draft(resolver, entry, pmu, drafts))
		return -ENOMEM;
	if (!pcat_libpfm_lacks_comparison(resolver->machine, entry->origin))
		return 0;
	draft = &drafts->items[drafts->count - 1];
	draft->warning = pcat_format(
		resolver->arena,
		"%s comes from libpfm4's %s, which has not been compared with Intel's tables",
		entry->definition->name, entry->origin);
	return draft->warning ? 0 : -ENOMEM;
}

int pcat_libpfm_draft_request(struct pcat_resolver *resolver,
			      struct pcat_libpfm_request *request,
			      struct pcat_drafts *drafts)
{
	struct parsed_name parsed = { .resolver = resolver, .request = request };
	struct pcat_entry entry = { .source = PCAT_SOURCE_LIBPFM,
				    .origin = request->unit->stem,
				    .pmus = request->pmus,
				    .generic_type = PCAT_OWN_TYPE };
	struct pcat_definition *definition = NULL;
	uint64_t words[PCAT_WORD_COUNT];
	const char *warning = NULL;
	int err = sort_parts(&parsed);

	if (!err)
		err = check_extras(&parsed);
	if (!err)
		err = define(&parsed, &definition);
	if (!err)
		err = encode(&parsed, true, words);
	if (!err && parsed.corrected && !request->has_model)
		err = correct(&parsed, words, definition);
	else if (!err)
		err = pcat_libpfm_set_terms(resolver->arena, resolver->machine,
					    request->pmus, words, definition);
	if (!err && request->has_model)
		err = warn_instead(&parsed, definition, &warning);
	if (err)
		return err;
	if (libpfm_places_fields(&parsed))
		drop_libpfms_fields(&parsed.modifiers);
	entry.definition = definition;
	pcat_set_for_each(pmu, request->pmus) {
		struct pcat_draft *draft;

		if (pcat_libpfm_add_draft(resolver, &entry, pmu, drafts))
			return -ENOMEM;
		draft = &drafts->items[drafts->count - 1];
		if (warning)
			draft->warning = warning;
		if (pcat_draft_modify(resolver->arena, draft, &parsed.modifiers))
			return -ENOMEM;
	}
	return 0;
}
