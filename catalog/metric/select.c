/* Making lists of metrics: by name, by filter and by search. */
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "base/options.h"
#include "base/text.h"
#include "catalog/list/filter.h"
#include "catalog/list/search.h"
#include "catalog/metric/constants.h"
#include "catalog/metric/instances.h"

struct selector {
	struct pcat_arena scratch;
	struct pcat_compiler compiler;
	struct pmucat_metrics *list;
	const struct pcat_metric_library *library;
	struct pcat_map kept; /* by name and PMU */
};

#define SCOPED_SELECTOR PCAT_CLEANUP(release_selector)

static void release_selector(struct selector *selector)
{
	pcat_arena_release(&selector->scratch);
	pmucat_metrics_free(selector->list);
}

static int start(struct selector *selector, struct pcat_view *view,
		 const struct pmucat_metric_options *given)
{
	struct pmucat_metric_options options;
	struct pmucat_metrics *list;
	int err = pcat_copy_options(view->diag, &options, sizeof(options), given);

	if (!err)
		err = pcat_view_metrics(view, &selector->library);
	if (err)
		return err;
	list = selector->list = calloc(1, sizeof(*list));
	if (!list)
		return -ENOMEM;
	atomic_init(&list->references, 1);
	list->view = view;
	selector->compiler = (struct pcat_compiler){
		.maker = { .view = view,
			   .arena = &list->arena,
			   .program = &list->program,
			   .library = selector->library },
		.scratch = &selector->scratch,
	};
	err = pcat_view_lend(view, &list->arena);
	return err ? err
		   : pcat_read_given_constants(&selector->compiler.maker,
					       options.constants);
}

static int keep(struct selector *selector, struct pmucat_metric *metric)
{
	const char *key =
		pcat_format(&selector->scratch, "%s %s", metric->name, metric->pmu);
	int err;

	if (key && pcat_map_get(&selector->kept, key))
		return 0;
	if (!key || pcat_map_put(&selector->scratch, &selector->kept, key, selector))
		return -ENOMEM;
	err = pcat_complete_metric(&selector->compiler, metric);
	return err ? err
		   : pcat_append(&selector->list->arena, &selector->list->list, *metric);
}

static bool count_alike(const struct pcat_input *left, const struct pcat_input *right)
{
	if (!left->configs || !right->configs ||
	    left->configs->list.count != right->configs->list.count)
		return false;
	for (size_t i = 0; i < left->configs->list.count; i++) {
		if (!pcat_config_counts_alike(&left->configs->list.items[i],
					      &right->configs->list.items[i]))
			return false;
	}
	return true;
}

static int add_event(struct pmucat_metrics *list, struct pmucat_metric *metric,
		     const struct pcat_input *input)
{
	size_t *event = &list->event_of_input[input->position];

	for (size_t i = 0; *event == PCAT_NOWHERE && i < list->events.count; i++) {
		if (count_alike(list->events.items[i], input))
			*event = i;
	}
	if (*event == PCAT_NOWHERE) {
		*event = list->events.count;
		if (pcat_append(&list->arena, &list->events, input))
			return -ENOMEM;
	}
	pcat_for_each(known, &metric->events) {
		if (*known == *event)
			return 0;
	}
	return pcat_append(&list->arena, &metric->events, *event);
}

static int find_events(struct pmucat_metrics *list)
{
	size_t count = list->program.inputs.count;

	list->event_of_input = pcat_alloc(&list->arena, count, sizeof(size_t));
	if (!list->event_of_input)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		list->event_of_input[i] = PCAT_NOWHERE;
	pcat_for_each(metric, &list->list) {
		pcat_for_each(input, &metric->value.inputs) {
			if ((*input)->kind == PCAT_INPUT_EVENT &&
			    add_event(list, metric, *input))
				return -ENOMEM;
		}
	}
	return 0;
}

static int finish(struct selector *selector, struct pmucat_metrics **metrics)
{
	struct pmucat_metrics *list = selector->list;
	int err = find_events(list);

	pcat_for_each(given, &selector->compiler.maker.given) {
		if (!err && !given->is_used && !pcat_find_constant(given->name))
			err = pcat_strings_add(
				&list->arena, &list->hints,
				"none of these metrics has a constant '%s'", given->name);
	}
	if (err)
		return err;
	*metrics = list;
	selector->list = NULL;
	return 0;
}

static bool is_usable(const struct pmucat_metric *metric)
{
	return !metric->problem && !metric->driver_refusal;
}

/* The ways in which a word can name metrics. The first that finds any decides. */
enum way {
	BY_NAME,
	BY_GROUP,
	BY_NAME_IN_ANY_CASE,
	BY_GROUP_IN_ANY_CASE,
	BY_NUMBERED_NAME, /* one of those that a formula with '?' gives */
	BY_GLOB,
	WAY_COUNT,
};

static bool is_in_group(const struct pcat_metric_entry *entry, const char *group,
			bool any_case)
{
	for (const char *at = entry->definition.groups; at; at = strchr(at, ';')) {
		const char *rest;

		at += strspn(at, "; ");
		rest = any_case ? pcat_after_prefix_nocase(at, group)
				: pcat_after_prefix(at, group);
		if (rest && strchr(";", rest[strspn(rest, " ")]))
			return true;
	}
	return false;
}

/* name is the entry's own, or that of one of its instances. */
static bool is_named(const struct pcat_metric_entry *entry, const char *name,
		     enum way way, const char *word)
{
	switch (way) {
	case BY_NAME:
		return !strcmp(entry->definition.name, word);
	case BY_NAME_IN_ANY_CASE:
		return pcat_equal_nocase(entry->definition.name, word);
	case BY_NUMBERED_NAME:
		return name ? pcat_equal_nocase(name, word)
			    : pcat_after_prefix_nocase(word, entry->definition.name) !=
				       NULL;
	case BY_GLOB:
		return pcat_is_glob(word) &&
		       pcat_matches_pattern(entry->definition.name, word);
	default:
		return is_in_group(entry, word, way == BY_GROUP_IN_ANY_CASE);
	}
}

/* A group keeps its member when another source's metric replaces that one. */
static int select_among(struct selector *selector, const struct pcat_namesakes *namesakes,
			enum way way, const char *word, bool *has_found)
{
	struct pcat_instances instances;
	const struct pcat_metric_entry *naming = NULL;
	int err;

	pcat_for_each(entry, &namesakes->entries) {
		if (!naming && is_named(*entry, NULL, way, word))
			naming = *entry;
	}
	if (!naming)
		return 0;
	err = pcat_instantiate(&selector->compiler, selector->list, namesakes,
			       &instances);
	for (size_t i = 0; !err && i < instances.count; i++) {
		struct pmucat_metric *metric = &instances.items[i];

		if (!is_named(metric->entry, metric->name, way, word) &&
		    (way == BY_NUMBERED_NAME || metric->entry->source == naming->source))
			continue;
		if (way == BY_GLOB && !is_usable(metric))
			continue;
		*has_found = true;
		err = keep(selector, metric);
	}
	return err;
}

static int refuse_unknown(struct selector *selector, const char *word)
{
	const struct pcat_metric_library *library = selector->library;
	struct pcat_nearest nearest = { .word = word };
	const char *remedy = library->hints.count ? library->hints.items[0] : "";
	const char *hint;

	pcat_for_each(namesakes, &library->names)
		pcat_nearest_offer(&nearest, (*namesakes)->name);
	hint = pcat_nearest_hint(&selector->scratch, &nearest);
	if (!hint)
		return -ENOMEM;
	if (*hint)
		remedy = "";
	return pcat_refuse(selector->list->view->diag, PCAT_UNKNOWN_METRIC,
			   "no %s '%s' on this machine%s%s%s",
			   pcat_is_glob(word) ? "usable metric matches"
					      : "metric or group",
			   word, hint, *remedy ? "; " : "", remedy);
}

static int select_word(struct selector *selector, const char *word)
{
	const struct pcat_metric_library *library = selector->library;
	const struct pcat_namesakes *exact = pcat_map_get(&library->by_name, word);
	bool has_found = false;
	int err = 0;

	if (!*word)
		return pcat_refuse(selector->list->view->diag, PCAT_SYNTAX,
				   "a metric's name is empty");
	if (exact)
		return select_among(selector, exact, BY_NAME, word, &has_found);
	for (enum way way = BY_GROUP; !has_found && way < WAY_COUNT; way++) {
		for (size_t i = 0; !err && i < library->names.count; i++)
			err = select_among(selector, library->names.items[i], way, word,
					   &has_found);
	}
	return err || has_found ? err : refuse_unknown(selector, word);
}

int pcat_select_metrics(struct pcat_view *view, const char *const *names,
			const struct pmucat_metric_options *options,
			struct pmucat_metrics **metrics)
{
	SCOPED_SELECTOR struct selector selector = { 0 };
	int err;

	if (!names || !*names)
		return pcat_fail(view->diag, -EINVAL, "the list of metrics is empty");
	for (err = start(&selector, view, options); !err && *names; names++) {
		char *rest = pcat_copy(&selector.scratch, *names);

		if (!rest)
			return -ENOMEM;
		if (strlen(rest) > PCAT_MAX_SPEC_LENGTH)
			return pcat_refuse(
				view->diag, PCAT_SYNTAX,
				"the metrics' names are longer than the limit of %d bytes",
				PCAT_MAX_SPEC_LENGTH);
		while (!err && rest)
			err = select_word(&selector, pcat_trim(strsep(&rest, ",")));
	}
	return err ? err : finish(&selector, metrics);
}

int pmucat_select_metrics(struct pmucat *cat, const char *const *names,
			  const struct pmucat_metric_options *options,
			  struct pmucat_metrics **metrics)
{
	int err = pcat_need_view(cat);

	return pcat_done(&cat->diag,
			 err ? err
			     : pcat_select_metrics(cat->view, names, options, metrics));
}

static bool is_on_pmus(const struct pmucat_metric *metric, const struct pcat_set *pmus)
{
	pcat_for_each(input, &metric->value.inputs) {
		for (size_t i = 0; (*input)->configs && i < (*input)->configs->list.count;
		     i++) {
			if (pcat_set_has(pmus,
					 (*input)->configs->list.items[i].pmu_position))
				return true;
		}
	}
	return metric->core && pcat_set_has(pmus, metric->core->position);
}

static int keep_wanted(struct selector *selector, const struct pcat_namesakes *namesakes,
		       const struct pcat_filter *filter)
{
	const struct pmucat_filter *given = &filter->given;
	struct pcat_instances instances;
	int err;

	if (given->pattern && !pcat_matches_pattern(namesakes->name, given->pattern)) {
		bool is_member = false;

		pcat_for_each(entry, &namesakes->entries)
			is_member |= is_in_group(*entry, given->pattern, true);
		if (!is_member)
			return 0;
	}
	err = pcat_instantiate(&selector->compiler, selector->list, namesakes,
			       &instances);
	for (size_t i = 0; !err && i < instances.count; i++) {
		struct pmucat_metric *metric = &instances.items[i];

		if ((is_usable(metric) || (given->flags & PMUCAT_LIST_ALL)) &&
		    (!given->source ||
		     metric->entry->source == pcat_source_from_name(given->source)) &&
		    (!given->pmu || is_on_pmus(metric, &filter->pmus)))
			err = keep(selector, metric);
	}
	return err;
}

/* Metrics are ranked as events are, with their groups in the place of a topic. */
static int rank_names(struct selector *selector, const char *query, size_t **order,
		      size_t *count)
{
	const struct pcat_metric_library *library = selector->library;
	struct pcat_arena *arena = &selector->scratch;
	struct pcat_event_list texts = { 0 };

	pcat_for_each(namesakes, &library->names) {
		const struct pcat_metric_entry *entry = (*namesakes)->entries.items[0];
		struct pcat_definition *text = pcat_new(arena, struct pcat_definition);
		struct pmucat_event event = { .entry.definition = text, .pmu = "" };

		if (!text || pcat_append(arena, &texts, event))
			return -ENOMEM;
		*text = (struct pcat_definition){
			.name = entry->definition.name,
			.description = entry->definition.description,
			.long_description = entry->definition.long_description,
			.topic = entry->definition.groups,
			.unit = entry->definition.unit,
		};
	}
	return pcat_rank_events(selector->list->view, arena, query, &texts, order, count);
}

/* For a NULL query, all are listed in order of name. */
static int list_metrics(struct pmucat *cat, const char *query,
			const struct pmucat_filter *given,
			const struct pmucat_metric_options *options,
			struct pmucat_metrics **metrics)
{
	SCOPED_SELECTOR struct selector selector = { 0 };
	struct pcat_filter filter;
	size_t *order = NULL;
	size_t count;
	int err = pcat_read_filter(cat, &selector.scratch, given, &filter);

	if (!err && (filter.given.flags & PMUCAT_LIST_GROUPED))
		err = pcat_fail(&cat->diag, -EINVAL,
				"a list of metrics cannot be grouped");
	if (!err)
		err = start(&selector, cat->view, options);
	if (err)
		return err;
	count = selector.library->names.count;
	if (query)
		err = rank_names(&selector, query, &order, &count);
	for (size_t i = 0; !err && i < count; i++)
		err = keep_wanted(&selector,
				  selector.library->names.items[order ? order[i] : i],
				  &filter);
	pcat_for_each(hint, &selector.library->hints) {
		if (!err)
			err = pcat_append(&selector.list->arena, &selector.list->hints,
					  *hint);
	}
	return err ? err : finish(&selector, metrics);
}

int pmucat_list_metrics(struct pmucat *cat, const struct pmucat_filter *filter,
			const struct pmucat_metric_options *options,
			struct pmucat_metrics **metrics)
{
	return pcat_done(&cat->diag, list_metrics(cat, NULL, filter, options, metrics));
}

int pmucat_search_metrics(struct pmucat *cat, const char *query,
			  const struct pmucat_filter *filter,
			  struct pmucat_metrics **metrics)
{
	return pcat_done(&cat->diag,
			 list_metrics(cat, query ? query : "", filter, NULL, metrics));
}
