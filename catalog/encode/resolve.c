#include "catalog/encode/resolve.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/globs.h"
#include "catalog/encode/mixed_cores.h"
#include "catalog/encode/names.h"
#include "catalog/encode/numbered.h"
#include "catalog/encode/spec_terms.h"
#include "catalog/encode/tool_events.h"
#include "catalog/encode/unknown.h"
#include "catalog/spec/perf_terms.h"
#include "sysfs/machine/families.h"

#define DATA_BREAKPOINT_LENGTH 4
#define CODE_BREAKPOINT_LENGTH 8

struct pcat_resolver pcat_resolver_for(struct pcat_view *view, struct pcat_arena *arena)
{
	return (struct pcat_resolver){ .view = view,
				       .machine = &view->machine,
				       .diag = view->diag,
				       .arena = arena };
}

int pcat_add_draft(struct pcat_resolver *resolver, const struct pcat_entry *entry,
		   int pmu, struct pcat_drafts *drafts)
{
	struct pcat_draft draft;

	if (pcat_draft_start(resolver->arena, resolver->machine, entry,
			     &resolver->machine->pmus.items[pmu], &draft) ||
	    pcat_append(resolver->arena, drafts, draft))
		return -ENOMEM;
	return pcat_pmu_has_mixed_cores(resolver->machine, draft.pmu)
		       ? pcat_share_out_cores(resolver, drafts)
		       : 0;
}

int pcat_add_blank_drafts(struct pcat_resolver *resolver, const struct pcat_set *pmus,
			  struct pcat_drafts *drafts)
{
	static const struct pcat_definition blank = { .name = "",
						      .target = "",
						      .terms = "" };
	static const struct pcat_entry entry = { .definition = &blank,
						 .source = PCAT_SOURCE_SPEC,
						 .generic_type = PCAT_OWN_TYPE };

	pcat_set_for_each(pmu, pmus) {
		if (pcat_add_draft(resolver, &entry, pmu, drafts))
			return -ENOMEM;
	}
	return 0;
}

int pcat_modify_drafts(struct pcat_resolver *resolver, const struct pcat_word *parts,
		       size_t count, enum pcat_dialect dialect,
		       struct pcat_drafts *drafts)
{
	struct pcat_parsed_modifiers modifiers;
	int err = pcat_parse_modifiers(resolver->diag, resolver->arena, parts, count,
				       dialect, &modifiers);

	for (size_t i = 0; !err && i < drafts->count; i++)
		err = pcat_draft_modify(resolver->arena, &drafts->items[i], &modifiers);
	return err;
}

static int apply_suffix(struct pcat_resolver *resolver, struct pcat_word suffix,
			struct pcat_drafts *drafts)
{
	struct pcat_words parts = { 0 };
	int err;

	if (!suffix.text)
		return 0;
	err = pcat_split_word(resolver->diag, resolver->arena, suffix, ":", &parts);
	return err ? err
		   : pcat_modify_drafts(resolver, parts.items, parts.count,
					PCAT_AFTER_OTHER_NAME, drafts);
}

/* A group's p comes on top of a member's own, as in perf. */
static int apply_group_suffix(struct pcat_resolver *resolver, struct pcat_word suffix,
			      struct pcat_drafts *drafts)
{
	unsigned int own = drafts->items[0].settings.modifiers.precise;
	int err;

	pcat_for_each(draft, drafts)
		draft->settings.modifiers.precise = 0;
	err = apply_suffix(resolver, suffix, drafts);
	for (size_t i = 0; !err && i < drafts->count; i++) {
		unsigned int *precise = &drafts->items[i].settings.modifiers.precise;

		*precise += own;
		if (*precise > PCAT_MOST_PRECISE)
			return pcat_syntax_error(
				resolver->diag, suffix.column,
				"the group's p adds to its member's, and 'ppp' is the most precise");
	}
	return err;
}

/* The type that a term such as legacy-cache-config=N gives, or PCAT_OWN_TYPE. */
static int generic_type_in_term(const struct pcat_spec_term *term)
{
	if (term->value.text &&
	    pcat_equal_nocase(term->name.text, "legacy-hardware-config"))
		return PERF_TYPE_HARDWARE;
	if (term->value.text && pcat_equal_nocase(term->name.text, "legacy-cache-config"))
		return PERF_TYPE_HW_CACHE;
	return PCAT_OWN_TYPE;
}

/* The word in a term that is no field, and so names an event; or NULL. */
static const struct pcat_word *event_in_term(const struct pcat_machine *machine,
					     const struct pcat_set *pmus,
					     const struct pcat_spec_term *term)
{
	const char *value = term->value.text;
	bool is_perf_term = true;

	if (generic_type_in_term(term) != PCAT_OWN_TYPE)
		return &term->name;
	if (value) {
		bool is_name = pcat_is_letter(*value) || *value == '_';

		return is_name && pcat_equal_nocase(term->name.text, "event")
			       ? &term->value
			       : NULL;
	}
	if (*term->name.text == '@' || pcat_is_setting(term->name.text) ||
	    pcat_word_from_name(term->name.text) >= 0)
		return NULL;
	pcat_set_for_each(pmu, pmus) {
		is_perf_term &= pcat_term_is_for_perf(&machine->pmus.items[pmu], term);
		if (pcat_layout_find_field(machine->pmus.items[pmu].layout,
					   term->name.text))
			return NULL;
	}
	return is_perf_term ? NULL : &term->name;
}

static int resolve_term(struct pcat_resolver *resolver, const struct pcat_spec_term *term,
			const struct pcat_word *word, const struct pcat_set *pmus,
			struct pcat_drafts *drafts)
{
	int type = generic_type_in_term(term);
	uint64_t config;
	int err;

	if (type == PCAT_OWN_TYPE)
		return pcat_resolve_name(resolver, *word, pmus, drafts);
	err = pcat_word_number(resolver->diag, term->value, word->text, &config);
	return err ? err : pcat_draft_numbered(resolver, type, config, pmus, drafts);
}

static int refuse_second_word(struct pcat_resolver *resolver, const struct pcat_set *pmus,
			      const struct pcat_word *first,
			      const struct pcat_spec_term *term,
			      const struct pcat_word *second)
{
	struct pcat_drafts drafts = { 0 };
	int err = resolve_term(resolver, term, second, pmus, &drafts);

	if (err)
		return err;
	return pcat_syntax_error(
		resolver->diag, second->column,
		"'%s' and '%s' are two events; give each its own slashes", first->text,
		second->text);
}

static int resolve_on_pmus(struct pcat_resolver *resolver,
			   const struct pcat_spec_event *event,
			   const struct pcat_set *pmus, struct pcat_drafts *drafts)
{
	const struct pcat_spec_term *naming = NULL;
	const struct pcat_word *name = NULL;

	pcat_for_each(term, &event->terms) {
		const struct pcat_word *word =
			event_in_term(resolver->machine, pmus, term);
		int err;

		if (!word)
			continue;
		if (name)
			return refuse_second_word(resolver, pmus, name, term, word);
		err = resolve_term(resolver, term, word, pmus, drafts);
		if (err)
			return err;
		naming = term;
		name = word;
	}
	if (!name && pcat_add_blank_drafts(resolver, pmus, drafts))
		return -ENOMEM;
	return pcat_apply_terms(resolver, event, naming, drafts);
}

static int draft_tracepoint(struct pcat_resolver *resolver,
			    const struct pcat_entry *tracepoint,
			    struct pcat_drafts *drafts)
{
	if (pcat_set_is_empty(tracepoint->pmus))
		return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
				   "%s needs the tracepoint PMU, which is missing",
				   tracepoint->definition->name);
	return pcat_add_draft(resolver, tracepoint, pcat_set_next(tracepoint->pmus, -1),
			      drafts);
}

static int resolve_numbers(struct pcat_resolver *resolver, const struct pcat_word *parts,
			   const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	uint64_t config = 0;
	uint64_t type = 0;
	int err = pcat_word_number(resolver->diag, parts[0], "type", &type);

	if (!err)
		err = pcat_word_number(resolver->diag, parts[1], "config", &config);
	return err ? err : pcat_draft_numbered(resolver, type, config, allowed, drafts);
}

/* As in "4:0x3c", but not in the tracepoint "9p:9p_client_req". */
static bool is_type_and_config(const char *head)
{
	const char *digits = pcat_after_prefix(head, "0x");
	const char *end = digits ? digits + strspn(digits, PCAT_HEX_DIGITS)
				 : head + strspn(head, PCAT_DIGITS);

	return end > head && *end == ':' && pcat_is_digit(end[1]);
}

/* Whether the head starts with a tool event that no name of the user or a PMU hides. */
static int find_tool_event(struct pcat_resolver *resolver, const char *head,
			   bool *is_tool)
{
	const char *name = pcat_copy_bytes(resolver->arena, head, strcspn(head, ":"));
	struct pcat_entries entries = { 0 };
	int err;

	if (!name)
		return -ENOMEM;
	if (!pcat_is_tool_event(name))
		return 0;
	err = pcat_merge(resolver->view, resolver->arena, PCAT_STEP_USER | PCAT_STEP_PMUS,
			 name, &entries);
	*is_tool = !entries.count;
	return err;
}

/* A glob that is left matched no tracepoint, but an alias may be called "a*" too. */
static int resolve_glob(struct pcat_resolver *resolver, struct pcat_word head,
			const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	const char *name =
		pcat_copy_bytes(resolver->arena, head.text, strcspn(head.text, ":"));
	struct pcat_entries entries = { 0 };
	int err = name ? pcat_merge(resolver->view, resolver->arena, PCAT_STEP_USER, name,
				    &entries)
		       : -ENOMEM;

	if (err)
		return err;
	return entries.count ? pcat_resolve_name(resolver, head, allowed, drafts)
			     : pcat_refuse_glob(resolver, head.text);
}

/* The event that the text before any slashes names, with its modifiers. */
static int resolve_head(struct pcat_resolver *resolver,
			const struct pcat_spec_event *event,
			const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	const char *head = event->head.text;
	struct pcat_words parts = { 0 };
	bool is_tool = false;
	size_t used = 2;
	int err = allowed ? 0 : find_tool_event(resolver, head, &is_tool);

	resolver->met_unknown_name = false;
	if (err)
		return err;
	if (pcat_after_prefix(head, "%sdt_"))
		return pcat_refuse(
			resolver->diag, PCAT_UNKNOWN_EVENT,
			"'%s' is not supported; create the probe with `perf probe`, and name its tracepoint",
			head);
	if (!event->tracepoint && !is_tool && !is_type_and_config(head))
		return pcat_is_tracepoint_glob(head)
			       ? resolve_glob(resolver, event->head, allowed, drafts)
			       : pcat_resolve_name(resolver, event->head, allowed,
						   drafts);
	err = pcat_split_word(resolver->diag, resolver->arena, event->head, ":", &parts);
	if (err)
		return err;
	if (event->tracepoint) {
		err = draft_tracepoint(resolver, event->tracepoint, drafts);
	} else if (is_tool) {
		err = pcat_draft_tool_event(resolver, parts.items[0].text, drafts);
		used = 1;
	} else {
		err = resolve_numbers(resolver, parts.items, allowed, drafts);
	}
	return err ? err
		   : pcat_modify_drafts(resolver, parts.items + used, parts.count - used,
					PCAT_AFTER_OTHER_NAME, drafts);
}

static int resolve_on_tool_pmu(struct pcat_resolver *resolver,
			       const struct pcat_spec_event *event,
			       struct pcat_drafts *drafts)
{
	pcat_for_each(term, &event->terms) {
		int err;

		if (term->value.text || pcat_is_perf_term(term->name.text))
			continue;
		err = pcat_draft_tool_event(resolver, term->name.text, drafts);
		return err ? err : pcat_apply_terms(resolver, event, term, drafts);
	}
	return pcat_syntax_error(resolver->diag, event->head.column,
				 "tool needs an event, as in tool/duration_time/");
}

/* Some PMUs exist only inside perf, which reads files for them. */
static int refuse_unknown_head(struct pcat_resolver *resolver, const char *head)
{
	if (pcat_after_prefix(head, "hwmon_") || pcat_after_prefix(head, "drm_"))
		return pcat_refuse(
			resolver->diag, PCAT_UNKNOWN_PMU,
			"'%s' is not supported: perf's hwmon and drm events are no kernel PMU's",
			head);
	return pcat_refuse_unknown_head(resolver, head);
}

static int resolve_with_slashes(struct pcat_resolver *resolver,
				const struct pcat_spec_event *event,
				const struct pcat_set *allowed,
				struct pcat_drafts *drafts)
{
	struct pcat_set pmus;
	int err = pcat_select_pmus(resolver->arena, resolver->machine, event->head.text,
				   &pmus);

	if (err)
		return err;
	if (!pcat_set_is_empty(&pmus)) {
		if (allowed)
			pcat_set_keep(&pmus, allowed);
		if (pcat_set_is_empty(&pmus))
			return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
					   "%s is on another PMU", event->text);
		return resolve_on_pmus(resolver, event, &pmus, drafts);
	}
	if (!allowed && pcat_equal_nocase(event->head.text, PCAT_TOOL_PMU))
		return resolve_on_tool_pmu(resolver, event, drafts);
	err = resolve_head(resolver, event, allowed, drafts);
	if (err && err != -ENOMEM && resolver->diag->refusal == PCAT_UNKNOWN_EVENT &&
	    resolver->met_unknown_name)
		return refuse_unknown_head(resolver, event->head.text);
	return err ? err : pcat_apply_terms(resolver, event, NULL, drafts);
}

static int resolve_breakpoint(struct pcat_resolver *resolver,
			      const struct pcat_spec_event *event,
			      const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	const char *arch = resolver->machine->facts->arch;
	const struct pcat_set *pmus;
	uint64_t length = event->length;

	if (pcat_only_pmu(resolver->arena, resolver->machine, "breakpoint", &pmus))
		return -ENOMEM;
	if (pcat_set_is_empty(pmus) || (allowed && !pcat_set_intersects(pmus, allowed)))
		return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
				   "%s needs the breakpoint PMU, which is missing",
				   event->text);
	if (pcat_add_blank_drafts(resolver, pmus, drafts))
		return -ENOMEM;
	/* Every arm64 instruction is as long as the default for data. */
	if (!length && event->breakpoint_type == HW_BREAKPOINT_X &&
	    !pcat_equal(arch, "aarch64"))
		length = CODE_BREAKPOINT_LENGTH;
	pcat_for_each(draft, drafts) {
		draft->settings.breakpoint_type = event->breakpoint_type;
		draft->settings.words[1] = event->address;
		draft->settings.words[2] = length ? length : DATA_BREAKPOINT_LENGTH;
	}
	return pcat_apply_terms(resolver, event, NULL, drafts);
}

int pcat_resolve(struct pcat_resolver *resolver, const struct pcat_spec_event *event,
		 const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	int err;

	*drafts = (struct pcat_drafts){ 0 };
	if (event->breakpoint_type)
		err = resolve_breakpoint(resolver, event, allowed, drafts);
	else if (event->has_slashes)
		err = resolve_with_slashes(resolver, event, allowed, drafts);
	else
		err = resolve_head(resolver, event, allowed, drafts);
	if (!err)
		err = apply_suffix(resolver, event->suffix, drafts);
	if (!err && event->group_suffix.text)
		err = apply_group_suffix(resolver, event->group_suffix, drafts);
	if (err || pcat_drafts_have_accepted(drafts))
		return err;
	return pcat_drafts_fail(resolver->diag, drafts);
}

int pcat_resolve_whole(struct pcat_resolver *resolver,
		       const struct pcat_spec_event *event, struct pcat_drafts *drafts)
{
	size_t answer_size = resolver->answer ? resolver->answer->size : 0;
	int err = pcat_check_work(resolver->view, resolver->arena->size + answer_size);

	if (err)
		return err;
	resolver->alias_steps = 0;
	err = pcat_resolve(resolver, event, NULL, drafts);
	for (size_t i = 0; !err && i < drafts->count; i++)
		err = pcat_draft_finish(resolver->arena, &drafts->items[i]);
	if (err || pcat_drafts_have_accepted(drafts))
		return err;
	return pcat_drafts_fail(resolver->diag, drafts);
}
