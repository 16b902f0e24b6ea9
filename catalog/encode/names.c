#include "catalog/encode/names.h"

#include <linux/perf_event.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/driver.h"
#include "catalog/encode/libpfm_names.h"
#include "catalog/encode/libpfm_shared.h"
#include "catalog/encode/unknown.h"

#define MOST_PARTS 64
#define ALL_STEPS (~0U)

int pcat_start_lookup(struct pcat_resolver *resolver, struct pcat_word word,
		      const struct pcat_set *allowed, struct pcat_lookup *lookup)
{
	int err;

	*lookup = (struct pcat_lookup){ .word = word, .allowed = allowed };
	err = pcat_split_word(resolver->diag, resolver->arena, word, ":", &lookup->parts);
	if (!err && lookup->parts.count > MOST_PARTS)
		return pcat_syntax_error(resolver->diag, word.column,
					 "a name has more than the limit of %d parts",
					 MOST_PARTS);
	lookup->fewest_parts = lookup->parts.count;
	while (lookup->fewest_parts > 1 &&
	       pcat_looks_like_modifier(
		       lookup->parts.items[lookup->fewest_parts - 1].text))
		lookup->fewest_parts--;
	return err;
}

static const char *join(struct pcat_arena *arena, const struct pcat_words *parts,
			size_t first, size_t end, const char *separator)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	if (end == first + 1)
		return parts->items[first].text;
	for (size_t i = first; i < end; i++) {
		pcat_buffer_separate(&text, separator);
		pcat_buffer_add(&text, parts->items[i].text);
	}
	return pcat_buffer_copy(&text, arena);
}

static int compare_drafts(const void *left, const void *right)
{
	return ((const struct pcat_draft *)left)->pmu->position -
	       ((const struct pcat_draft *)right)->pmu->position;
}

void pcat_sort_drafts(struct pcat_drafts *drafts)
{
	pcat_sort(drafts, compare_drafts);
}

static const struct pcat_set *pmus_to_open(const struct pcat_resolver *resolver,
					   const struct pcat_lookup *lookup,
					   const struct pcat_entries *entries,
					   const char *name)
{
	pcat_for_each(entry, entries) {
		if (!lookup->allowed &&
		    pcat_equal_nocase(entry->definition->name, name) &&
		    pcat_set_intersects(entry->pmus, &resolver->machine->cores))
			return &resolver->machine->cores;
	}
	return lookup->allowed;
}

/* Where two files of one folder differ only in case, the one that was typed is meant. */
static bool has_exact_sibling(const struct pcat_entries *entries,
			      const struct pcat_entry *entry, const char *name)
{
	if (!strcmp(entry->definition->name, name))
		return false;
	pcat_for_each(other, entries) {
		if (other > entry && !strcmp(other->definition->name, name) &&
		    other->source == entry->source &&
		    pcat_equal(other->origin, entry->origin) &&
		    pcat_set_equal(other->pmus, entry->pmus))
			return true;
	}
	return false;
}

/* The entry's own drafts start at first. */
static int add_next_draft(struct pcat_resolver *resolver, const struct pcat_entry *entry,
			  int pmu, struct pcat_drafts *drafts, size_t first)
{
	if (drafts->count > first) {
		struct pcat_draft draft = drafts->items[drafts->count - 1];

		if (pcat_draft_move_to_box(&draft, &resolver->machine->pmus.items[pmu]))
			return pcat_append(resolver->arena, drafts, draft);
	}
	return pcat_add_draft(resolver, entry, pmu, drafts);
}

int pcat_draft_entries(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
		       const struct pcat_entries *entries, const char *name,
		       struct pcat_drafts *drafts)
{
	const struct pcat_set *wanted = pmus_to_open(resolver, lookup, entries, name);
	struct pcat_set taken = { 0 };

	pcat_for_each(entry, entries) {
		size_t first = drafts->count;

		if (!pcat_equal_nocase(entry->definition->name, name) ||
		    has_exact_sibling(entries, entry, name))
			continue;
		if (!lookup->elsewhere.definition ||
		    pcat_set_is_empty(lookup->elsewhere.pmus))
			lookup->elsewhere = *entry;
		pcat_set_for_each(pmu, entry->pmus) {
			if ((wanted && !pcat_set_has(wanted, pmu)) ||
			    pcat_set_has(&taken, pmu))
				continue;
			if (pcat_set_add(resolver->arena, &taken, pmu) ||
			    add_next_draft(resolver, entry, pmu, drafts, first))
				return -ENOMEM;
		}
		if (entry->generic_type != PCAT_OWN_TYPE && !wanted && drafts->count)
			drafts->items[0].warning =
				"this machine has no core PMU, so the name is another PMU's event, not the CPU's";
	}
	pcat_sort_drafts(drafts);
	return 0;
}

static bool is_being_expanded(const struct pcat_resolver *resolver,
			      const struct pcat_entry *alias)
{
	for (size_t i = 0; i < resolver->alias_depth; i++) {
		if (resolver->aliases[i] == alias->definition)
			return true;
	}
	return false;
}

/* A target that the kernel will refuse is taken only if no other resolves. */
static int try_targets(struct pcat_resolver *resolver, const struct pcat_entry *alias,
		       const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer reasons = { 0 };
	enum pcat_refusal refusal = PCAT_UNAVAILABLE;
	struct pcat_drafts last_resort = { 0 };

	pcat_for_each(target, alias->targets) {
		struct pcat_spec spec;
		int err =
			pcat_spec_parse(resolver->diag, resolver->arena, *target, &spec);

		if (!err)
			err = pcat_resolve(resolver, spec.items, allowed, drafts);
		for (size_t i = 0; !err && i < drafts->count; i++) {
			drafts->items[i].alias = alias;
			drafts->items[i].alias_target = *target;
		}
		if (!err)
			err = pcat_driver_refuses_any(resolver->machine, drafts);
		if (err > 0) {
			last_resort = last_resort.count ? last_resort : *drafts;
			*drafts = (struct pcat_drafts){ 0 };
			continue;
		}
		if (!err || err == -ENOMEM || !resolver->diag->refusal ||
		    resolver->alias_steps > PCAT_MAX_ALIAS_STEPS)
			return err;
		if (alias->targets->count == 1 &&
		    resolver->diag->refusal != PCAT_UNKNOWN_EVENT &&
		    resolver->diag->refusal != PCAT_UNKNOWN_PMU)
			refusal = resolver->diag->refusal;
		pcat_buffer_separate(&reasons, "; ");
		pcat_buffer_add(&reasons, pcat_diag_message(resolver->diag));
	}
	if (reasons.failed)
		return -ENOMEM;
	if (last_resort.count) {
		*drafts = last_resort;
		return 0;
	}
	return pcat_refuse(resolver->diag, refusal,
			   "the alias '%s' does not resolve here: %s",
			   alias->definition->name, pcat_buffer_text(&reasons));
}

int pcat_expand_alias(struct pcat_resolver *resolver, const struct pcat_entry *alias,
		      const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	bool was_quiet = resolver->is_quiet;
	int err;

	if (resolver->alias_depth == PCAT_MAX_ALIAS_DEPTH ||
	    ++resolver->alias_steps > PCAT_MAX_ALIAS_STEPS)
		return pcat_refuse(
			resolver->diag, PCAT_UNAVAILABLE,
			"the alias '%s' passes the limit of %d aliases deep or %d in all",
			alias->definition->name, PCAT_MAX_ALIAS_DEPTH,
			PCAT_MAX_ALIAS_STEPS);
	resolver->aliases[resolver->alias_depth++] = alias->definition;
	resolver->is_quiet |= alias->targets->count > 1;
	err = try_targets(resolver, alias, allowed, drafts);
	resolver->is_quiet = was_quiet;
	resolver->alias_depth--;
	return err;
}

/* Leaves the drafts empty if no source of the step has the name. */
static int find_in_step(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
			enum pcat_step step, const char *name, struct pcat_drafts *drafts)
{
	struct pcat_entries entries = { 0 };
	int err = pcat_merge(resolver->view, resolver->arena, step, name, &entries);
	size_t kept = 0;

	if (err)
		return err;
	pcat_for_each(entry, &entries) {
		if (!entry->targets)
			entries.items[kept++] = *entry;
		else if (pcat_equal_nocase(entry->definition->name, name) &&
			 !is_being_expanded(resolver, entry))
			return pcat_expand_alias(resolver, entry, lookup->allowed,
						 drafts);
	}
	entries.count = kept;
	return pcat_draft_entries(resolver, lookup, &entries, name, drafts);
}

static int apply_rest(struct pcat_resolver *resolver, const struct pcat_lookup *lookup,
		      size_t used, struct pcat_drafts *drafts)
{
	return pcat_modify_drafts(resolver, lookup->parts.items + used,
				  lookup->parts.count - used, lookup->dialect, drafts);
}

/* The longest name comes first, since a umask can look like a modifier. */
static int run_step(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
		    enum pcat_step step, struct pcat_drafts *drafts)
{
	for (size_t used = lookup->parts.count; used >= lookup->fewest_parts; used--) {
		for (size_t way = 0; way < (used > 1 ? 2 : 1); way++) {
			const char *name = join(resolver->arena, &lookup->parts, 0, used,
						way ? ":" : ".");
			int err =
				name ? find_in_step(resolver, lookup, step, name, drafts)
				     : -ENOMEM;

			if (err || drafts->count)
				return err ? err
					   : apply_rest(resolver, lookup, used, drafts);
		}
	}
	return 0;
}

static int list_tracepoints(struct pcat_resolver *resolver,
			    const struct pcat_lookup *lookup,
			    struct pcat_entries *entries)
{
	const char *name;

	if (lookup->parts.count < 2 || lookup->fewest_parts > 2)
		return 0;
	name = join(resolver->arena, &lookup->parts, 0, 2, ":");
	return name ? pcat_merge(resolver->view, resolver->arena, PCAT_STEP_TRACEPOINTS,
				 name, entries)
		    : -ENOMEM;
}

static int find_tracepoint(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
			   struct pcat_drafts *drafts)
{
	struct pcat_entries entries = { 0 };
	int err = list_tracepoints(resolver, lookup, &entries);
	const char *name;

	if (err || !entries.count)
		return err;
	name = join(resolver->arena, &lookup->parts, 0, 2, ":");
	err = name ? pcat_draft_entries(resolver, lookup, &entries, name, drafts)
		   : -ENOMEM;
	return err || !drafts->count ? err : apply_rest(resolver, lookup, 2, drafts);
}

/* As in libpfm4, the CPU's own models come first. */
static int find_in_libpfm(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
			  struct pcat_drafts *drafts)
{
	int err = pcat_libpfm_lookup(resolver, lookup, drafts);

	return err ? err : pcat_libpfm_lookup_shared(resolver, lookup, drafts);
}

/* Tracepoints and libpfm4 each have their own way to tell a name from its modifiers. */
int pcat_find_in_steps(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
		       unsigned int steps, struct pcat_drafts *drafts)
{
	enum pcat_step done = 0;
	int err = 0;

	for (size_t i = 0; !err && !drafts->count && i < pcat_source_count; i++) {
		enum pcat_step step = pcat_sources[i].step;

		if (step == done || !(step & steps))
			continue;
		if (step == PCAT_STEP_TRACEPOINTS)
			err = find_tracepoint(resolver, lookup, drafts);
		else if (step == PCAT_STEP_LIBPFM)
			err = find_in_libpfm(resolver, lookup, drafts);
		else
			err = run_step(resolver, lookup, step, drafts);
		done = step;
	}
	return err;
}

/* Adds the name with the lookup's modifiers, unless that is what was typed. */
static int add_spelling(struct pcat_resolver *resolver, const struct pcat_lookup *lookup,
			const char *name, size_t used, struct pcat_strings *spellings)
{
	const char *rest =
		join(resolver->arena, &lookup->parts, used, lookup->parts.count, ":");
	const char *spelling = rest ? pcat_format(resolver->arena, "%s%s%s", name,
						  *rest ? ":" : "", rest)
				    : NULL;

	if (!spelling)
		return -ENOMEM;
	if (pcat_equal_nocase(spelling, lookup->word.text))
		return 0;
	return pcat_strings_add(resolver->arena, spellings, "%s", spelling);
}

static int list_spellings(struct pcat_resolver *resolver,
			  const struct pcat_lookup *lookup,
			  struct pcat_strings *spellings)
{
	const char *name =
		join(resolver->arena, &lookup->parts, 0, lookup->fewest_parts, ".");
	const char *underscored = name ? pcat_name_key(resolver->arena, name) : NULL;
	struct pcat_entries entries = { 0 };
	int err = underscored ? list_tracepoints(resolver, lookup, &entries) : -ENOMEM;
	size_t tracepoints = entries.count;

	if (!err)
		err = pcat_merge(resolver->view, resolver->arena,
				 PCAT_STEP_USER | PCAT_STEP_PMUS, name, &entries);
	for (size_t i = 0; !err && i < entries.count; i++)
		err = add_spelling(resolver, lookup, entries.items[i].definition->name,
				   i < tracepoints ? 2 : lookup->fewest_parts, spellings);
	/* Built-in aliases and libpfm4 use only underscores. */
	if (!err && strchr(name, '-'))
		err = add_spelling(resolver, lookup, underscored, lookup->fewest_parts,
				   spellings);
	return err;
}

static bool count_alike(const struct pcat_drafts *left, const struct pcat_drafts *right)
{
	for (size_t i = 0; left->count == right->count && i < left->count; i++) {
		const struct pcat_draft *first = &left->items[i];
		const struct pcat_draft *second = &right->items[i];

		if (first->pmu != second->pmu ||
		    first->settings.type != second->settings.type ||
		    first->settings.modifiers.levels !=
			    second->settings.modifiers.levels ||
		    memcmp(first->settings.words, second->settings.words,
			   sizeof(first->settings.words)))
			return false;
	}
	return left->count == right->count;
}

static int find_loosely(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
			struct pcat_drafts *drafts)
{
	struct pcat_strings spellings = { 0 };
	const char *chosen = NULL;
	int err = list_spellings(resolver, lookup, &spellings);

	for (size_t i = 0; !err && i < spellings.count; i++) {
		struct pcat_word word = { spellings.items[i], lookup->word.column };
		struct pcat_drafts found = { 0 };
		struct pcat_lookup other;

		err = pcat_start_lookup(resolver, word, lookup->allowed, &other);
		if (!err)
			err = pcat_find_in_steps(resolver, &other, ALL_STEPS, &found);
		if (!lookup->elsewhere.definition)
			lookup->elsewhere = other.elsewhere;
		if (err || !found.count)
			continue;
		if (chosen && !count_alike(drafts, &found))
			return pcat_refuse(
				resolver->diag, PCAT_UNKNOWN_EVENT,
				"'%s' could be '%s' or '%s', which are different events; spell out the one you mean",
				lookup->word.text, chosen, word.text);
		if (!chosen) {
			chosen = word.text;
			*drafts = found;
		}
	}
	return err;
}

int pcat_find_raw(struct pcat_resolver *resolver, const struct pcat_lookup *lookup,
		  struct pcat_drafts *drafts)
{
	const struct pcat_set *cores = &resolver->machine->cores;
	const char *text = lookup->parts.items[0].text;
	const char *digits = pcat_after_prefix(text, "r");
	uint64_t config = 0;
	int err;

	if (digits && (lookup->allowed || lookup->dialect == PCAT_AFTER_LIBPFM_MODEL) &&
	    pcat_after_prefix_nocase(digits, "0x"))
		digits += strlen("0x");
	err = digits ? pcat_parse_digits(digits, 16, &config) : -EINVAL;
	if (err == -EINVAL)
		return 0;
	if (err)
		return pcat_refuse(
			resolver->diag, PCAT_VALUE_RANGE,
			"%s does not fit in config; the maximum is rffffffffffffffff",
			text);
	if (!lookup->allowed && pcat_set_is_empty(cores)) {
		resolver->met_missing_core_pmu = true;
		return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
				   "%s is a raw event, and this machine has no core PMU",
				   text);
	}
	if (pcat_add_blank_drafts(resolver, lookup->allowed ? lookup->allowed : cores,
				  drafts))
		return -ENOMEM;
	pcat_for_each(draft, drafts) {
		draft->settings.words[0] = config;
		if (!lookup->allowed && drafts->count == 1)
			draft->settings.type = PERF_TYPE_RAW;
	}
	return apply_rest(resolver, lookup, 1, drafts);
}

int pcat_resolve_name(struct pcat_resolver *resolver, struct pcat_word word,
		      const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	struct pcat_lookup lookup;
	int err;

	*drafts = (struct pcat_drafts){ 0 };
	resolver->met_unknown_name = false;
	if (strstr(word.text, "::"))
		return pcat_libpfm_lookup_in_model(resolver, word, allowed, drafts);
	err = pcat_start_lookup(resolver, word, allowed, &lookup);
	if (!err)
		err = pcat_find_in_steps(resolver, &lookup, ALL_STEPS, drafts);
	if (err && err != -ENOMEM && lookup.unknown_umask)
		return pcat_refuse_unknown_umask(resolver, &lookup);
	/* libpfm4's DTLB_LOAD_MISSES must never become perf's dTLB-load-misses. */
	if (!err && !drafts->count && !lookup.is_libpfms)
		err = find_loosely(resolver, &lookup, drafts);
	/* A name that the machine knows is never raw, even on a PMU that lacks it. */
	if (!err && !drafts->count && !lookup.elsewhere.definition)
		err = pcat_find_raw(resolver, &lookup, drafts);
	if (err || drafts->count)
		return err;
	return pcat_refuse_unknown_name(resolver, &lookup);
}

int pcat_machine_has_name(struct pcat_resolver *resolver, const char *name)
{
	struct pcat_drafts drafts = { 0 };
	struct pcat_lookup lookup;
	int err =
		pcat_start_lookup(resolver, (struct pcat_word){ name, 1 }, NULL, &lookup);

	if (!err)
		err = find_in_step(resolver, &lookup, PCAT_STEP_PMUS, name, &drafts);
	if (!err && !drafts.count)
		err = pcat_libpfm_lookup(resolver, &lookup, &drafts);
	if (err && (err == -ENOMEM || !resolver->diag->refusal))
		return err;
	return drafts.count != 0;
}
