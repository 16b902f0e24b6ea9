/* From specs to the configs that callers get. */
#include <string.h>

#include "catalog/encode/configs.h"
#include "catalog/encode/driver.h"
#include "catalog/encode/globs.h"
#include "catalog/encode/lost_bits.h"
#include "catalog/encode/placement.h"

struct encoder {
	struct pcat_resolver resolver;
	struct pcat_placement place;
	struct pmucat_configs *configs;
	struct pcat_strings warnings;
	size_t spec_position;
	unsigned int earlier_groups;
	const char *group_name; /* the list's copy, for the event in hand */
	struct pcat_encode_options options;
	bool is_for_metric; /* the spec in hand */
};

static const struct pcat_encode_options plain = { .user_specs = SIZE_MAX };

/* The list must outlive the view, so it gets copies of all that it shows. */
static int copy_event(struct pcat_arena *arena, const struct pcat_draft *draft,
		      const char *spec, const struct pmucat_event **copy)
{
	struct pmucat_event *event = pcat_new(arena, struct pmucat_event);

	if (!event)
		return -ENOMEM;
	*event = (struct pmucat_event){ .entry = draft->entry,
					.pmu = pcat_pmu_label(draft->pmu),
					.spec = spec };
	*copy = event;
	return pcat_event_adopt(arena, event);
}

/* The kernel refuses these on a member: they are its leader's, and hold for the group. */
static void leave_to_leader(const struct pmucat_configs *configs,
			    struct pmucat_config *config)
{
	struct pcat_modifiers *own = &config->settings.modifiers;

	for (size_t i = configs->list.count;
	     config->group && (own->pinned || own->exclusive) && i--;) {
		const struct pmucat_config *earlier = &configs->list.items[i];

		if (earlier->group != config->group)
			break;
		if (config->pmu_kind != PCAT_PMU_SOFTWARE &&
		    (earlier->pmu_position != config->pmu_position ||
		     !pcat_set_equal(&earlier->cpus, &config->cpus)))
			continue;
		own->pinned &= !earlier->settings.modifiers.pinned;
		own->exclusive &= !earlier->settings.modifiers.exclusive;
	}
}

/* config holds the previous config of the event, if previous is not NULL. */
static int add_config(struct encoder *encoder, const struct pcat_draft *draft,
		      const struct pcat_draft *previous, const struct pcat_set *cpus,
		      struct pmucat_config *config)
{
	struct pcat_arena *arena = &encoder->configs->arena;

	if ((!previous || previous->entry.definition != draft->entry.definition ||
	     pcat_pmu_label(previous->pmu) != pcat_pmu_label(draft->pmu)) &&
	    copy_event(arena, draft, config->spec, &config->event))
		return -ENOMEM;
	if (!previous || !pcat_set_equal(cpus, &config->cpus)) {
		config->cpus_text = pcat_set_text(arena, cpus);
		if (!config->cpus_text || pcat_set_copy(arena, &config->cpus, cpus))
			return -ENOMEM;
	}
	config->pmu = draft->pmu->name;
	config->pmu_position = draft->pmu->position;
	config->pmu_kind = draft->pmu->kind;
	config->settings = draft->settings;
	config->is_generic = draft->entry.generic_type != PCAT_OWN_TYPE;
	config->has_own_terms = draft->has_own_terms;
	config->is_narrowed = !pcat_set_equal(cpus, &draft->pmu->cpus);
	config->domain = draft->pmu->domain;
	leave_to_leader(encoder->configs, config);
	if (pcat_warn_of_driver(encoder->resolver.arena, encoder->resolver.machine, draft,
				config->spec, &encoder->warnings,
				&config->driver_refusal) ||
	    pcat_adopt(arena, &config->driver_refusal) ||
	    pcat_adopt(arena, &config->pmu) ||
	    pcat_adopt(arena, &config->settings.label) ||
	    pcat_adopt(arena, &config->settings.perf_terms))
		return -ENOMEM;
	return pcat_configs_add(encoder->configs, config);
}

static int warn_of_left_out(struct encoder *encoder, const struct pcat_drafts *drafts)
{
	struct pcat_resolver *resolver = &encoder->resolver;
	struct pcat_set left_out = { 0 };
	const char *reason = NULL;
	const char *names;

	pcat_for_each(draft, drafts) {
		if (!draft->refusal)
			continue;
		reason = reason ? reason : draft->reason;
		if (pcat_set_add(resolver->arena, &left_out, draft->pmu->position))
			return -ENOMEM;
	}
	if (!reason)
		return 0;
	names = pcat_describe_pmus(resolver->arena, resolver->machine, &left_out);
	return names ? pcat_strings_add(resolver->arena, &encoder->warnings,
					"left out %s: %s", names, reason)
		     : -ENOMEM;
}

/* On a hybrid machine, a task's time on the other cores would go uncounted unnoticed. */
static int warn_of_uncovered(struct encoder *encoder, const char *spec,
			     const struct pcat_drafts *drafts)
{
	struct pcat_resolver *resolver = &encoder->resolver;
	struct pcat_set uncovered;
	bool is_on_core = false;
	const char *text;

	if (pcat_placement_wanted(resolver, &encoder->place, &uncovered))
		return -ENOMEM;
	pcat_for_each(draft, drafts) {
		if (draft->refusal || draft->pmu->kind != PCAT_PMU_CORE)
			continue;
		is_on_core = true;
		pcat_set_remove_all(&uncovered, pcat_draft_cpus(draft));
		if (draft->has_asked_cpus)
			pcat_set_keep(&uncovered, &draft->asked_cpus);
	}
	if (!is_on_core || pcat_set_is_empty(&uncovered))
		return 0;
	text = pcat_set_text(resolver->arena, &uncovered);
	if (!text)
		return -ENOMEM;
	return pcat_strings_add(
		resolver->arena, &encoder->warnings,
		"%s does not count on CPUs %s, which are another kind of core", spec,
		text);
}

/* A tree with no topology has events all the same, on CPUs that it does not name. */
static bool has_unknown_cpus(const struct encoder *encoder,
			     const struct pcat_draft *draft)
{
	return pcat_set_is_empty(&encoder->resolver.machine->online) &&
	       draft->pmu->maskless != PCAT_HAS_MASK && !encoder->place.cpus_text;
}

static int place_drafts(struct encoder *encoder, const struct pcat_spec_event *event,
			const struct pcat_drafts *drafts)
{
	struct pcat_resolver *resolver = &encoder->resolver;
	const struct pcat_draft *previous = NULL;
	struct pmucat_config config = {
		.spec = pcat_copy(&encoder->configs->arena, event->text),
		.spec_position = encoder->spec_position++,
		.group = event->group ? encoder->earlier_groups + event->group : 0,
		.group_name = encoder->group_name,
	};

	/* Most specs are one event, whose list then never has to grow. */
	if (!encoder->configs->list.capacity &&
	    pcat_reserve(&encoder->configs->arena, &encoder->configs->list,
			 drafts->count))
		return -ENOMEM;
	pcat_for_each(draft, drafts) {
		const char *warning = draft->warning;
		struct pcat_set cpus = { 0 };
		int err;

		if (draft->refusal)
			continue;
		if (config.spec && (draft->pmu->kind == PCAT_PMU_GPU ||
				    draft->pmu->kind == PCAT_PMU_TOOL)) {
			if (add_config(encoder, draft, previous, &cpus, &config))
				return -ENOMEM;
			previous = draft;
			continue;
		}
		err = config.spec ? pcat_place_draft(resolver, &encoder->place, draft,
						     &cpus, &encoder->warnings)
				  : -ENOMEM;
		if (err)
			return err;
		if (pcat_set_is_empty(&cpus) && !has_unknown_cpus(encoder, draft))
			continue;
		if (pcat_warn_of_lost_bits(resolver->arena, resolver->machine, draft,
					   &encoder->warnings))
			return -ENOMEM;
		if (pcat_set_is_empty(&cpus))
			warning =
				"this machine does not tell its CPUs; open the event on all of them";
		if ((warning && pcat_strings_add(resolver->arena, &encoder->warnings,
						 "%s", warning)) ||
		    add_config(encoder, draft, previous, &cpus, &config))
			return -ENOMEM;
		previous = draft;
	}
	return previous ? 0
			: pcat_refuse_no_cpu(resolver, &encoder->place, event->text,
					     drafts);
}

static int warn_of_latency(struct encoder *encoder, const char *spec,
			   const struct pcat_draft *draft)
{
	if (!(draft->settings.modifiers.perf_flags & PCAT_RETIRE_LATENCY))
		return 0;
	return pcat_strings_add(
		encoder->resolver.arena, &encoder->warnings,
		"%s counts the event itself; only perf turns the modifier R into a retirement latency",
		spec);
}

/* x86 refuses a precise event that does not sample. */
static void leave_out_sampling(struct pcat_drafts *drafts)
{
	pcat_for_each(draft, drafts) {
		draft->settings.period = 0;
		draft->settings.is_frequency = false;
		draft->settings.modifiers.precise = 0;
	}
}

static int encode_event(struct encoder *encoder, const struct pcat_spec_event *event)
{
	struct pcat_resolver *resolver = &encoder->resolver;
	struct pcat_drafts drafts;
	int err;

	resolver->met_missing_core_pmu = false;
	err = pcat_resolve_whole(resolver, event, &drafts);
	if (!err && encoder->options.is_for_counting)
		leave_out_sampling(&drafts);
	if (!err)
		err = place_drafts(encoder, event, &drafts);
	if (!err)
		err = warn_of_latency(encoder, event->text, drafts.items);
	if (!err)
		err = warn_of_left_out(encoder, &drafts);
	return err || encoder->is_for_metric
		       ? err
		       : warn_of_uncovered(encoder, event->text, &drafts);
}

static int note_absence(struct encoder *encoder, const struct pcat_spec_event *event)
{
	struct pcat_arena *arena = &encoder->configs->arena;
	struct pcat_absent_event absent = {
		.spec = pcat_copy(arena, event->text),
		.reason = pcat_copy(arena, pcat_diag_message(encoder->resolver.diag)),
		.lacks_core_pmu = encoder->resolver.met_missing_core_pmu,
	};

	pcat_diag_clear(encoder->resolver.diag);
	encoder->spec_position++;
	if (!absent.spec || !absent.reason)
		return -ENOMEM;
	return pcat_append(arena, &encoder->configs->absent, absent);
}

static int enter_group(struct encoder *encoder, const struct pcat_spec_event *event)
{
	encoder->group_name = event->group_name;
	return pcat_adopt(&encoder->configs->arena, &encoder->group_name);
}

static int encode_spec(struct encoder *encoder, const char *text)
{
	struct pcat_spec spec;
	unsigned int groups = 0;
	int err = pcat_read_spec(&encoder->resolver, text, &spec);

	for (size_t i = 0; !err && i < spec.count; i++) {
		if (!i || spec.items[i].group != spec.items[i - 1].group)
			err = enter_group(encoder, &spec.items[i]);
		if (!err)
			err = encode_event(encoder, &spec.items[i]);
		if (err == pcat_refusal_errno(PCAT_UNAVAILABLE) &&
		    encoder->options.skips_unavailable)
			err = note_absence(encoder, &spec.items[i]);
		if (spec.items[i].group)
			groups = spec.items[i].group;
	}
	encoder->earlier_groups += groups;
	return err;
}

static int encode(struct pcat_view *view, const char *const *specs,
		  const struct pmucat_placement *placement,
		  struct pcat_encode_options options, struct pmucat_configs **configs)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_SCOPED_CONFIGS struct pmucat_configs *list = pcat_configs_new();
	struct encoder encoder = { .configs = list, .options = options };
	int err;

	if (!list)
		return -ENOMEM;
	if (!specs || !*specs)
		return pcat_fail(view->diag, -EINVAL, "the list of events is empty");
	encoder.resolver = pcat_resolver_for(view, &scratch);
	err = pcat_placement_parse(&encoder.resolver, placement, &encoder.place);
	for (size_t i = 0; !err && specs[i]; i++) {
		encoder.is_for_metric = i >= options.user_specs;
		err = encode_spec(&encoder, specs[i]);
	}
	for (size_t i = 0; !err && i < encoder.warnings.count; i++)
		err = pcat_strings_add(&list->arena, &list->warnings, "%s",
				       encoder.warnings.items[i]);
	if (!err)
		*configs = pcat_configs_share(list);
	return err;
}

int pcat_encode_with(struct pmucat *cat, const char *const *specs,
		     const struct pmucat_placement *placement,
		     struct pcat_encode_options options, struct pmucat_configs **configs)
{
	int err = pcat_need_view(cat);

	return err ? err : encode(cat->view, specs, placement, options, configs);
}

int pcat_encode_spec(struct pcat_view *view, const char *spec,
		     struct pmucat_configs **configs)
{
	const char *specs[] = { spec, NULL };

	return encode(view, specs, NULL, plain, configs);
}

int pmucat_encode_all(struct pmucat *cat, const char *const *specs,
		      const struct pmucat_placement *placement,
		      struct pmucat_configs **configs)
{
	return pcat_done(&cat->diag,
			 pcat_encode_with(cat, specs, placement, plain, configs));
}

int pmucat_encode(struct pmucat *cat, const char *spec,
		  const struct pmucat_placement *placement,
		  struct pmucat_configs **configs)
{
	const char *specs[] = { spec, NULL };

	return pmucat_encode_all(cat, specs, placement, configs);
}
