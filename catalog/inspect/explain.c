/* How a spec came to its configs. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/configs.h"
#include "catalog/encode/globs.h"
#include "catalog/inspect/fields.h"
#include "catalog/inspect/origins.h"
#include "sysfs/machine/families.h"

struct explainer {
	struct pcat_resolver resolver;
	struct pcat_map merges;
	struct pmucat_inspection *inspection;
	/* The configs of the event in hand, in order of their PMUs. */
	const struct pmucat_config *configs;
	size_t config_count;
};

static int compare_with_pmu(const void *pmu, const void *config)
{
	return ((const struct pcat_pmu *)pmu)->position -
	       ((const struct pmucat_config *)config)->pmu_position;
}

/* NULL if the draft was left without a CPU. */
static const struct pmucat_config *config_of(const struct explainer *explainer,
					     const struct pcat_draft *draft)
{
	const struct pmucat_config *end = explainer->configs + explainer->config_count;
	const struct pmucat_config *config =
		bsearch(draft->pmu, explainer->configs, explainer->config_count,
			sizeof(*explainer->configs), compare_with_pmu);

	if (!config || !draft->cores)
		return config;
	/* A PMU with mixed cores may have one for each kind. */
	for (config = explainer->configs; config < end; config++) {
		if (!compare_with_pmu(draft->pmu, config) &&
		    pcat_set_intersects(&config->cpus, draft->cores))
			return config;
	}
	return NULL;
}

static void move_to_event(struct explainer *explainer, size_t spec_position)
{
	const struct pmucat_configs *all = explainer->inspection->configs;
	const struct pmucat_config *end = all->list.items + all->list.count;

	explainer->configs += explainer->config_count;
	explainer->config_count = 0;
	for (const struct pmucat_config *at = explainer->configs;
	     at < end && at->spec_position == spec_position; at++)
		explainer->config_count++;
}

static int explain_alike(struct explainer *explainer, const struct pcat_spec_event *event,
			 const struct pcat_alike *alike)
{
	struct pcat_arena *arena = &explainer->inspection->arena;
	const struct pcat_draft *draft = alike->first;
	struct pmucat_encoding *encoding;
	int err = pcat_add_encoding(explainer->inspection, event->text,
				    explainer->resolver.machine, alike, &encoding);

	if (err)
		return err;
	encoding->event = config_of(explainer, draft)->event;
	err = pcat_read_fields(arena, draft, event, draft->entry.definition->terms,
			       encoding);
	return err ? err
		   : pcat_find_origins(&explainer->resolver, &explainer->merges, draft,
				       arena, encoding);
}

/* Those that the word before the slashes selects; else the rest of each family used. */
static int find_selected(struct pcat_resolver *resolver,
			 const struct pcat_spec_event *event,
			 const struct pcat_drafts *drafts, struct pcat_set *pmus)
{
	*pmus = (struct pcat_set){ 0 };
	if (event->has_slashes &&
	    pcat_select_pmus(resolver->arena, resolver->machine, event->head.text, pmus))
		return -ENOMEM;
	if (!pcat_set_is_empty(pmus))
		return 0;
	pcat_for_each(draft, drafts) {
		/* An alias or a libpfm4 model may have chosen one PMU on purpose. */
		if (draft->alias_target || strstr(event->head.text, "::"))
			continue;
		if (pcat_set_add_all(resolver->arena, pmus,
				     draft->pmu->kind == PCAT_PMU_CORE
					     ? &resolver->machine->cores
					     : &draft->pmu->family->pmus))
			return -ENOMEM;
	}
	return 0;
}

static int add_lacking(struct explainer *explainer, const struct pcat_spec_event *event,
		       const struct pcat_drafts *drafts)
{
	struct pcat_resolver *resolver = &explainer->resolver;
	const char *reason = pcat_format(resolver->arena, "no source defines %s there",
					 drafts->items[0].entry.definition->name);
	struct pcat_set pmus;

	if (!reason || find_selected(resolver, event, drafts, &pmus))
		return -ENOMEM;
	pcat_for_each(draft, drafts)
		pcat_set_remove(&pmus, draft->pmu->position);
	return pcat_add_left_out(explainer->inspection, resolver->machine, &pmus, reason);
}

/* A bare name that a core PMU has is opened on no other PMU. */
static int add_passed_over(struct explainer *explainer,
			   const struct pcat_spec_event *event,
			   const struct pcat_draft *draft)
{
	struct pcat_resolver *resolver = &explainer->resolver;
	const char *name = draft->entry.definition->name;
	struct pcat_entries entries = { 0 };
	struct pcat_set pmus = { 0 };
	const char *reason;
	int err;

	if (event->has_slashes &&
	    pcat_select_pmus(resolver->arena, resolver->machine, event->head.text, &pmus))
		return -ENOMEM;
	if (!*name || draft->pmu->kind != PCAT_PMU_CORE || !pcat_set_is_empty(&pmus))
		return 0;
	err = pcat_merge(resolver->view, resolver->arena, PCAT_STEP_PMUS, name, &entries);
	pcat_for_each(entry, &entries) {
		if (!err && pcat_equal_nocase(entry->definition->name, name))
			err = pcat_set_add_all(resolver->arena, &pmus, entry->pmus);
	}
	if (err)
		return err;
	pcat_set_remove_all(&pmus, &resolver->machine->cores);
	reason = pcat_format(
		resolver->arena,
		"a core PMU has the name too, and goes first; write PMU/%s/ for these",
		name);
	return reason ? pcat_add_left_out(explainer->inspection, resolver->machine, &pmus,
					  reason)
		      : -ENOMEM;
}

static int explain_event(struct explainer *explainer, const struct pcat_spec_event *event)
{
	struct pcat_resolver *resolver = &explainer->resolver;
	struct pcat_alikes alikes = { 0 };
	struct pcat_set unplaced = { 0 };
	struct pcat_drafts drafts;
	int err = pcat_resolve_whole(resolver, event, &drafts);

	for (size_t i = 0; !err && i < drafts.count; i++) {
		const struct pcat_draft *draft = &drafts.items[i];
		const struct pmucat_config *config = config_of(explainer, draft);

		if (draft->refusal)
			continue;
		err = config ? pcat_fold_draft(resolver->arena, draft, &config->cpus,
					       &alikes)
			     : pcat_set_add(resolver->arena, &unplaced,
					    draft->pmu->position);
	}
	for (size_t i = 0; !err && i < alikes.count; i++)
		err = explain_alike(explainer, event, &alikes.items[i]);
	if (!err)
		err = pcat_add_refused(explainer->inspection, resolver->machine, &drafts);
	if (!err)
		err = pcat_add_left_out(explainer->inspection, resolver->machine,
					&unplaced,
					"no CPU there is both online and asked for");
	if (!err)
		err = add_lacking(explainer, event, &drafts);
	return err ? err : add_passed_over(explainer, event, drafts.items);
}

static int explain(struct pmucat *cat, const char *text,
		   const struct pmucat_placement *placement,
		   struct pmucat_inspection *inspection)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct explainer explainer = { .inspection = inspection };
	struct pcat_spec spec;
	int err = pmucat_encode(cat, text, placement, &inspection->configs);

	if (err)
		return err;
	explainer.resolver = pcat_resolver_for(cat->view, &scratch);
	explainer.resolver.answer = &inspection->arena;
	explainer.resolver.is_quiet = true;
	err = pcat_read_spec(&explainer.resolver, text, &spec);
	explainer.configs = inspection->configs->list.items;
	for (size_t i = 0; !err && i < spec.count; i++) {
		move_to_event(&explainer, i);
		err = explain_event(&explainer, &spec.items[i]);
	}
	return err;
}

int pmucat_explain(struct pmucat *cat, const char *spec,
		   const struct pmucat_placement *placement,
		   struct pmucat_inspection **inspection)
{
	struct pmucat_inspection *made = calloc(1, sizeof(*made));
	int err = made ? explain(cat, spec, placement, made) : -ENOMEM;

	if (err)
		pmucat_inspection_free(made);
	else
		*inspection = made;
	return pcat_done(&cat->diag, err);
}
