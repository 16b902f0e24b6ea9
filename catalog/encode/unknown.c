#include "catalog/encode/unknown.h"

#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "catalog/encode/libpfm_shared.h"
#include "catalog/sources/libpfm/installation.h"
#include "catalog/sources/table_hint.h"
#include "catalog/sources/tracepoints.h"

/* A name this near is more likely what was meant than one in a table to come. */
#define MOST_SLIPS 1
/* A table's name this near is a better lead than libpfm4's list of umasks. */
#define MOST_EDITS_OF_A_UMASK 3

/* Whether the word stands in the name between underscores or its ends. */
static bool has_word(const char *name, const char *word)
{
	for (const char *at = name; at; at = strchr(at, '_')) {
		const char *rest;

		at += *at == '_';
		rest = pcat_after_prefix_nocase(at, word);
		if (rest && (!*rest || *rest == '_'))
			return true;
	}
	return false;
}

/* l3 is too many edits away from amd_l3, yet it is what was meant. */
static void offer_families_with_word(const struct pcat_machine *machine,
				     struct pcat_nearest *nearest)
{
	pcat_for_each(pmu, &machine->pmus) {
		if (nearest->count < PCAT_NEAREST_COUNT &&
		    pmu->position == pcat_set_next(&pmu->family->pmus, -1) &&
		    has_word(pmu->family->name, nearest->word))
			nearest->names[nearest->count++] = pmu->family->name;
	}
}

static void offer_pmus(const struct pcat_machine *machine, struct pcat_nearest *nearest)
{
	bool has_prefix = pcat_after_prefix(nearest->word, "uncore_") != NULL;

	offer_families_with_word(machine, nearest);
	if (nearest->count)
		return;
	pcat_for_each(pmu, &machine->pmus) {
		const char *names[] = { pmu->family->name, pmu->name };

		for (size_t i = 0; i < PCAT_COUNT(names); i++) {
			const char *rest = pcat_after_prefix(names[i], "uncore_");

			/* Suggest a single box only if the word has a digit. */
			if (!i || strpbrk(nearest->word, PCAT_DIGITS))
				pcat_nearest_offer(nearest,
						   rest && !has_prefix ? rest : names[i]);
		}
	}
}

int pcat_refuse_unknown_pmu(struct pcat_resolver *resolver, const char *word)
{
	struct pcat_nearest nearest = { .word = word };
	const char *hint;

	offer_pmus(resolver->machine, &nearest);
	hint = pcat_nearest_hint(resolver->arena, &nearest);
	if (!hint)
		return -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_PMU, "unknown PMU '%s'%s", word,
			   *hint ? hint : "; `pmucat pmus` lists them");
}

static int offer_events(struct pcat_resolver *resolver, const struct pcat_set *allowed,
			bool with_tracepoints, struct pcat_nearest *nearest)
{
	struct pcat_entries entries = { 0 };
	unsigned int steps =
		with_tracepoints ? ~0U : ~(unsigned int)PCAT_STEP_TRACEPOINTS;
	struct pcat_strings names = { 0 };
	int err;

	if (resolver->is_quiet)
		return 0;
	if (allowed) {
		err = pcat_merge(resolver->view, resolver->arena, steps, NULL, &entries);
	} else {
		err = pcat_merge_names(resolver->view, resolver->arena, steps, &names);
		pcat_libpfm_offer_shared_names(resolver->machine, nearest);
	}
	pcat_for_each(name, &names)
		pcat_nearest_offer(nearest, *name);
	pcat_for_each(entry, &entries) {
		if (!entry->pmus || pcat_set_intersects(entry->pmus, allowed))
			pcat_nearest_offer(nearest, entry->definition->name);
	}
	return err;
}

int pcat_refuse_unknown_head(struct pcat_resolver *resolver, const char *word)
{
	struct pcat_nearest events = { .word = word };
	struct pcat_nearest pmus = { .word = word };
	const char *hint;
	int err;

	offer_pmus(resolver->machine, &pmus);
	err = pmus.count ? 0 : offer_events(resolver, NULL, false, &events);
	if (err || !events.count)
		return err ? err : pcat_refuse_unknown_pmu(resolver, word);
	hint = pcat_nearest_hint(resolver->arena, &events);
	if (!hint)
		return -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_PMU,
			   "unknown PMU or event '%s'%s", word, hint);
}

static int refuse_elsewhere(struct pcat_resolver *resolver,
			    const struct pcat_lookup *lookup)
{
	const struct pcat_entry *entry = &lookup->elsewhere;
	const char *name = entry->definition->name;
	struct pcat_nearest nearest = { .word = name };
	const char *asked;
	const char *where;
	const char *hint;
	int err;

	if (pcat_set_is_empty(entry->pmus) || !lookup->allowed) {
		resolver->met_missing_core_pmu |=
			pcat_lacks_core_pmu(resolver->machine, entry);
		where = pcat_describe_missing_pmu(resolver->arena, resolver->machine,
						  entry);
		return where ? pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
					   "%s is unavailable: %s", name, where)
			     : -ENOMEM;
	}
	asked = pcat_describe_pmus(resolver->arena, resolver->machine, lookup->allowed);
	where = pcat_describe_pmus(resolver->arena, resolver->machine, entry->pmus);
	err = offer_events(resolver, lookup->allowed, false, &nearest);
	hint = err ? NULL : pcat_nearest_hint(resolver->arena, &nearest);
	if (!asked || !where || !hint)
		return err ? err : -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_EVENT,
			   "%s has no event '%s'; it is on %s%s", asked, name, where,
			   hint);
}

/* libpfm4 has had its say on an event of its own, where the rest may be a umask too. */
static int resolve_start(struct pcat_resolver *resolver, const struct pcat_lookup *lookup,
			 struct pcat_word start, struct pcat_drafts *drafts)
{
	struct pcat_lookup shorter;
	int err;

	if (!lookup->unknown_umask)
		return pcat_resolve_name(resolver, start, lookup->allowed, drafts);
	err = pcat_start_lookup(resolver, start, lookup->allowed, &shorter);
	return err ? err
		   : pcat_find_in_steps(resolver, &shorter,
					PCAT_STEP_USER | PCAT_STEP_PMUS, drafts);
}

/* If a start of the name is an event, the rest was meant as modifiers. */
static int blame_modifier(struct pcat_resolver *resolver,
			  const struct pcat_lookup *lookup)
{
	const struct pcat_word *bad = &lookup->parts.items[lookup->fewest_parts - 1];
	struct pcat_word start = lookup->word;
	struct pcat_resolver quiet = *resolver;
	struct pcat_parsed_modifiers modifiers;
	struct pcat_drafts drafts = { 0 };
	int err;

	if (lookup->fewest_parts < 2)
		return 0;
	start.text = pcat_copy_bytes(resolver->arena, start.text,
				     bad->column - start.column - 1);
	quiet.is_quiet = true;
	err = start.text ? resolve_start(&quiet, lookup, start, &drafts) : -ENOMEM;
	if (err || !drafts.count)
		return err == -ENOMEM || !resolver->diag->refusal ? err : 0;
	return pcat_parse_modifiers(resolver->diag, resolver->arena, bad, 1,
				    PCAT_AFTER_OTHER_NAME, &modifiers);
}

/* Vendors' tables and libpfm4 name events of the hardware, and never with a '-'. */
static bool could_be_vendors(const struct pcat_machine *machine, const char *name)
{
	bool has_hardware = false;

	pcat_for_each(pmu, &machine->pmus)
		has_hardware |=
			pmu->kind == PCAT_PMU_CORE || pmu->kind == PCAT_PMU_UNCORE;
	return has_hardware && !strchr(name, '-');
}

static const char *suggest_table(const struct pcat_resolver *resolver)
{
	return resolver->is_quiet ? NULL : pcat_table_hint(resolver->view);
}

static bool has_category(const struct pcat_tracepoints *tracepoints, const char *category)
{
	pcat_for_each(tracepoint, &tracepoints->ids) {
		const char *rest = pcat_after_prefix(tracepoint->name, category);

		if (rest && *rest == ':')
			return true;
	}
	return false;
}

/* What else could make the name known. */
static int find_remedy(struct pcat_resolver *resolver, const struct pcat_lookup *lookup,
		       const char **remedy)
{
	const char *first = lookup->parts.items[0].text;
	const struct pcat_libpfm_installation *libpfm =
		resolver->view->libpfm_installation;
	struct pcat_tracepoints tracepoints;
	int err;

	*remedy = NULL;
	if (lookup->fewest_parts == 2 && pcat_lower(*first) == *first) {
		err = pcat_view_tracepoints(resolver->view, resolver->arena, first,
					    &tracepoints);
		if (err)
			return err;
		*remedy = pcat_tracepoints_hint(resolver->view, &tracepoints);
		if (*remedy || has_category(&tracepoints, first))
			return 0;
	}
	if (could_be_vendors(resolver->machine, first))
		*remedy = libpfm && libpfm->problem ? libpfm->problem
						    : suggest_table(resolver);
	return 0;
}

static int refuse_on_pmus(struct pcat_resolver *resolver,
			  const struct pcat_lookup *lookup, struct pcat_nearest *nearest)
{
	const struct pcat_pmu *first =
		&resolver->machine->pmus.items[pcat_set_next(lookup->allowed, -1)];
	const char *pmus =
		pcat_describe_pmus(resolver->arena, resolver->machine, lookup->allowed);
	PCAT_SCOPED_BUFFER struct pcat_buffer fields = { 0 };
	const char *hint;

	/* Which events a GPU has is not known unless it can be used. */
	if (first->kind == PCAT_PMU_GPU && first->problem)
		return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE, "%s",
				   first->problem);
	pcat_for_each(field, &first->layout->fields) {
		pcat_nearest_offer(nearest, field->name);
		pcat_buffer_printf(&fields, "%s%s",
				   fields.length ? ", " : " (its terms are ",
				   field->name);
	}
	if (fields.length)
		pcat_buffer_add(&fields, ")");
	hint = pcat_nearest_hint(resolver->arena, nearest);
	if (!pmus || !hint || fields.failed)
		return -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_EVENT,
			   "%s has no event or term '%s'%s%s", pmus, nearest->word,
			   pcat_buffer_text(&fields), hint);
}

/* Sets the nearest's word to the name without its modifiers, and offers all names. */
static int find_nearest(struct pcat_resolver *resolver, const struct pcat_lookup *lookup,
			struct pcat_nearest *nearest)
{
	const struct pcat_word *last = &lookup->parts.items[lookup->fewest_parts - 1];

	nearest->word =
		pcat_copy_bytes(resolver->arena, lookup->word.text,
				last->column - lookup->word.column + strlen(last->text));
	if (!nearest->word)
		return -ENOMEM;
	return offer_events(resolver, lookup->allowed, lookup->fewest_parts > 1, nearest);
}

static int refuse_with_nearest(struct pcat_resolver *resolver,
			       const struct pcat_lookup *lookup,
			       struct pcat_nearest *nearest)
{
	const char *remedy = NULL;
	const char *hint;
	int err = 0;

	if (lookup->allowed)
		return refuse_on_pmus(resolver, lookup, nearest);
	if (!nearest->count || nearest->distance > MOST_SLIPS)
		err = find_remedy(resolver, lookup, &remedy);
	hint = err ? NULL : pcat_nearest_hint(resolver->arena, nearest);
	if (!hint)
		return err ? err : -ENOMEM;
	resolver->met_unknown_name = true;
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_EVENT,
			   "unknown event '%s'%s%s%s%s", nearest->word, hint,
			   remedy ? " (" : "", remedy ? remedy : "", remedy ? ")" : "");
}

int pcat_refuse_unknown_name(struct pcat_resolver *resolver,
			     const struct pcat_lookup *lookup)
{
	struct pcat_nearest nearest = { 0 };
	int err;

	if (lookup->elsewhere.definition)
		return refuse_elsewhere(resolver, lookup);
	err = blame_modifier(resolver, lookup);
	if (!err)
		err = find_nearest(resolver, lookup, &nearest);
	return err ? err : refuse_with_nearest(resolver, lookup, &nearest);
}

int pcat_refuse_unknown_umask(struct pcat_resolver *resolver,
			      const struct pcat_lookup *lookup)
{
	enum pcat_refusal refusal = resolver->diag->refusal;
	const char *message =
		pcat_copy(resolver->arena, pcat_diag_message(resolver->diag));
	bool is_name = !strchr(lookup->unknown_umask, '=') &&
		       !pcat_is_digit(*lookup->unknown_umask);
	struct pcat_nearest nearest = { 0 };
	const char *remedy = NULL;
	int err = message ? blame_modifier(resolver, lookup) : -ENOMEM;

	if (!err && is_name)
		err = find_nearest(resolver, lookup, &nearest);
	if (err)
		return err;
	if (resolver->view->bindings.count && nearest.count &&
	    nearest.distance <= MOST_EDITS_OF_A_UMASK)
		return refuse_with_nearest(resolver, lookup, &nearest);
	/* What follows a whole EVENT.UMASK is in no table either. */
	if (is_name && lookup->fewest_parts <= (strchr(lookup->word.text, '.') ? 1 : 2) &&
	    (!nearest.count || nearest.distance > MOST_SLIPS))
		remedy = suggest_table(resolver);
	return pcat_refuse(resolver->diag, refusal, "%s%s%s%s", message,
			   remedy ? " (" : "", remedy ? remedy : "", remedy ? ")" : "");
}
