#include "catalog/metric/recording/matching.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "catalog/hardware/generic_events.h"
#include "catalog/metric/inputs.h"

#define USER_ONLY_WARNING "the file's counts leave out kernel mode"
#define NOT_IN_INPUT (-1)

/* A way to read one of the file's events. */
struct spelling {
	const struct pcat_recorded_event *event;
	const char *spec;
	const struct pmucat_configs *configs; /* NULL unless it was resolved */
	const struct pmucat_config *codes;    /* those, as translate() gives them */
	const char *warning;		      /* if it is not quite what the file says */
	bool is_of_several_pmus;	      /* even if each line is of just one */
};

/* A spelling that counts some or all of an input's configs. */
struct candidate {
	const struct spelling *spelling;
	int *input_configs; /* for each of its configs; NULL if it matches by name */
	int distance;
};

struct match {
	const struct pcat_input *input;
	const struct pmucat_config *codes;	  /* as translate() gives them */
	PCAT_VECTOR(struct candidate) candidates; /* the best first */
	bool *is_covered;			  /* by config, in the place in hand */
	const char *problems[3];		  /* made on first need */
};

enum problem {
	NOT_COUNTED,
	NOT_SUPPORTED,
	OTHER_UNIT,
};

struct pcat_matcher {
	struct pcat_arena *arena;
	const struct pcat_recording *recording;
	struct pcat_view *view;
	PCAT_VECTOR(struct spelling) spellings;
	PCAT_VECTOR(struct match) matches;
	struct pcat_map configs_by_spec;
	const struct pcat_recorded_count **present; /* by event, in the place in hand */
};

/* Without the :u that perf adds for a user who may not count the kernel. */
static size_t length_without_u(const char *name)
{
	size_t length = strlen(name);

	if (pcat_has_suffix(name, ":u"))
		return length - 2;
	return pcat_has_suffix(name, "/u") ? length - 1 : length;
}

static int add_spelling(struct pcat_matcher *matcher,
			const struct pcat_recorded_event *event, const char *spec,
			const char *warning)
{
	struct spelling spelling = { .event = event, .spec = spec, .warning = warning };

	return spec ? pcat_append(matcher->arena, &matcher->spellings, spelling)
		    : -ENOMEM;
}

static int list_spellings(struct pcat_matcher *matcher)
{
	static const char *const clocks[] = { "cpu-clock", "task-clock" };
	const struct pcat_recording *recording = matcher->recording;
	bool is_user_only = true;
	int err = 0;

	pcat_for_each(item, &recording->events) {
		const struct pcat_recorded_event *event = *item;

		is_user_only &= event->name[length_without_u(event->name)] != '\0';
		if (!err)
			err = add_spelling(matcher, event,
					   event->spec ? event->spec : event->name, NULL);
		if (!err && event->spec && strcmp(event->spec, event->name))
			err = add_spelling(matcher, event, event->name, NULL);
	}
	for (size_t i = 0; !err && is_user_only && i < recording->events.count; i++) {
		const struct pcat_recorded_event *event = recording->events.items[i];

		err = add_spelling(matcher, event,
				   pcat_copy_bytes(matcher->arena, event->name,
						   length_without_u(event->name)),
				   USER_ONLY_WARNING);
	}
	/* Both clocks count the time on the CPU, and perf picks one by what it counts. */
	for (size_t i = 0, end = matcher->spellings.count; !err && i < end; i++) {
		struct spelling known = matcher->spellings.items[i];

		for (size_t clock = 0; !err && clock < PCAT_COUNT(clocks); clock++) {
			if (!strcmp(known.spec, clocks[clock]))
				err = add_spelling(matcher, known.event, clocks[!clock],
						   known.warning);
		}
	}
	return err;
}

/* Most of the file's names are those of inputs, which are resolved already. */
static int encode_if_known(struct pcat_matcher *matcher, const char *spec,
			   struct pmucat_configs **configs)
{
	const struct pmucat_configs *known =
		pcat_map_get(&matcher->configs_by_spec, spec);
	struct pcat_view *view = matcher->view;
	int err = 0;

	if (known)
		*configs = pcat_configs_share(known);
	else
		err = pcat_encode_quietly(view, spec, configs);
	if (err == -ENOMEM || (err && !view->diag->refusal))
		return err;
	pcat_diag_clear(view->diag);
	return 0;
}

/* Gives the configs with the driver's own code in place of each generic event's. */
static int translate(struct pcat_matcher *matcher, const struct pmucat_configs *configs,
		     const struct pmucat_config **codes)
{
	const struct pcat_machine *machine = &matcher->view->machine;
	struct pmucat_config *copies;

	*codes = configs->list.items;
	if (!configs->list.count || configs->list.items[0].pmu_kind != PCAT_PMU_CORE)
		return 0;
	*codes = copies =
		pcat_alloc(matcher->arena, configs->list.count, sizeof(*copies));
	for (size_t i = 0; copies && i < configs->list.count; i++) {
		struct pcat_settings *settings = &copies[i].settings;
		struct pcat_generic_mapping mapping;

		copies[i] = configs->list.items[i];
		if (!copies[i].is_generic)
			continue;
		if (pcat_find_generic_code(machine,
					   &machine->pmus.items[copies[i].pmu_position],
					   settings->type, settings->words[0], &mapping))
			return -ENOMEM;
		if (mapping.support != PCAT_GENERIC_COUNTS || !mapping.config)
			continue;
		copies[i].is_generic = false;
		settings->words[0] = mapping.config;
		settings->words[1] = mapping.config1;
	}
	return copies ? 0 : -ENOMEM;
}

/* A name that does not resolve here can still match by name. */
static int resolve(struct pcat_matcher *matcher, struct spelling *spelling)
{
	PCAT_SCOPED_CONFIGS struct pmucat_configs *all = NULL;
	struct pmucat_configs *configs;
	int err = encode_if_known(matcher, spelling->spec, &all);

	if (err || !all || all->list.items[all->list.count - 1].spec_position)
		return err;
	spelling->is_of_several_pmus = all->list.count > 1;
	if (!spelling->event->pmu)
		configs = pcat_configs_share(all);
	else if (pmucat_configs_for_pmu(all, spelling->event->pmu, &configs))
		return -ENOMEM;
	spelling->configs = configs;
	err = pcat_configs_give(configs, matcher->arena);
	return err ? err : translate(matcher, configs, &spelling->codes);
}

static int match_by_name(struct pcat_matcher *matcher, struct match *match)
{
	const struct pcat_input *input = match->input;

	pcat_for_each(name, &input->names) {
		pcat_for_each(spelling, &matcher->spellings) {
			struct candidate candidate = { .spelling = spelling };

			/* The case of a modifier matters. */
			if (spelling->event->pmu ||
			    (input->kind == PCAT_INPUT_EVENT
				     ? strcmp(spelling->spec, *name)
				     : pcat_compare_nocase(spelling->spec, *name)))
				continue;
			if (pcat_append(matcher->arena, &match->candidates, candidate))
				return -ENOMEM;
		}
	}
	return 0;
}

static int find_config(const struct match *match, const struct pmucat_config *code)
{
	for (size_t i = 0; i < match->input->configs->list.count; i++) {
		if (pcat_config_counts_alike(&match->codes[i], code))
			return (int)i;
	}
	return NOT_IN_INPUT;
}

/* Most pairs of events differ in their first word, which is quick to see. */
static bool may_overlap(const struct pmucat_configs *left,
			const struct pmucat_configs *right)
{
	const struct pmucat_config *first = left->list.items;

	if (!left->list.count || first->pmu_kind != right->list.items[0].pmu_kind)
		return false;
	if (first->pmu_kind == PCAT_PMU_CORE)
		return true;
	pcat_for_each(config, &right->list) {
		if (config->pmu_position == first->pmu_position)
			return config->settings.words[0] == first->settings.words[0];
	}
	return !strcmp(first->event->pmu, right->list.items[0].event->pmu);
}

static int offer(struct pcat_matcher *matcher, struct match *match,
		 const struct spelling *spelling)
{
	const struct pmucat_configs *offered = spelling->configs;
	struct candidate candidate = { .spelling = spelling };

	for (size_t i = 0; i < offered->list.count; i++) {
		int position = find_config(match, &spelling->codes[i]);

		if (position == NOT_IN_INPUT)
			continue;
		if (!candidate.input_configs) {
			candidate.input_configs = pcat_alloc(
				matcher->arena, offered->list.count, sizeof(int));
			if (!candidate.input_configs)
				return -ENOMEM;
			for (size_t other = 0; other < offered->list.count; other++)
				candidate.input_configs[other] = NOT_IN_INPUT;
		}
		candidate.input_configs[i] = position;
	}
	return candidate.input_configs
		       ? pcat_append(matcher->arena, &match->candidates, candidate)
		       : 0;
}

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *first = left;
	const struct candidate *second = right;

	if (first->distance != second->distance)
		return first->distance - second->distance;
	return (first->spelling > second->spelling) -
	       (first->spelling < second->spelling);
}

/* Among equal encodings, prefer the same name, then the same is_generic. */
static int distance(const struct pmucat_config *left, const struct pmucat_config *right)
{
	return 2 * !!strcmp(pmucat_event_get_name(left->event),
			    pmucat_event_get_name(right->event)) +
	       (left->is_generic != right->is_generic);
}

static int match_by_encoding(struct pcat_matcher *matcher, struct match *match)
{
	const struct pmucat_configs *wanted = match->input->configs;
	size_t first = match->candidates.count;
	struct candidate *items;

	match->is_covered = pcat_alloc(matcher->arena, wanted->list.count, sizeof(bool));
	if (!match->is_covered || translate(matcher, wanted, &match->codes))
		return -ENOMEM;
	pcat_for_each(spelling, &matcher->spellings) {
		if (spelling->configs && may_overlap(spelling->configs, wanted) &&
		    offer(matcher, match, spelling))
			return -ENOMEM;
	}
	items = match->candidates.items;
	for (size_t i = first; i < match->candidates.count; i++)
		items[i].distance = distance(items[i].spelling->configs->list.items,
					     wanted->list.items);
	if (match->candidates.count > first)
		pcat_sort_items(items + first, match->candidates.count - first,
				sizeof(*items), compare_candidates);
	return 0;
}

static int add_matches(struct pcat_matcher *matcher,
		       const struct pcat_calculation *calculation, struct pcat_set *seen)
{
	pcat_for_each(input, &calculation->inputs) {
		struct match match = { .input = *input };

		if (!match.input->names.count ||
		    pcat_set_has(seen, (int)match.input->position))
			continue;
		if (pcat_set_add(matcher->arena, seen, (int)match.input->position) ||
		    match_by_name(matcher, &match) ||
		    pcat_append(matcher->arena, &matcher->matches, match))
			return -ENOMEM;
	}
	return 0;
}

/* Resolving the file's names is the costly part, and often no input needs it. */
static bool needs_encodings(const struct pcat_matcher *matcher)
{
	pcat_for_each(count, &matcher->recording->counts) {
		if (count->event && isnan(count->value))
			return true;
	}
	pcat_for_each(match, &matcher->matches) {
		if (match->input->configs && !match->candidates.count)
			return true;
	}
	return false;
}

int pcat_matcher_new(struct pcat_arena *arena, const struct pcat_recording *recording,
		     const struct pmucat_metrics *metrics, struct pcat_matcher **matcher)
{
	struct pcat_matcher *made = pcat_new(arena, struct pcat_matcher);
	struct pcat_set seen = { 0 };
	int err;

	if (!made)
		return -ENOMEM;
	*made = (struct pcat_matcher){
		.arena = arena,
		.recording = recording,
		.view = metrics->view,
		.present = pcat_alloc(arena, recording->events.count, sizeof(void *)),
	};
	*matcher = made;
	err = made->present ? list_spellings(made) : -ENOMEM;
	for (size_t i = 0; !err && i < metrics->list.count; i++) {
		err = add_matches(made, &metrics->list.items[i].value, &seen);
		if (!err)
			err = add_matches(made, &metrics->list.items[i].threshold, &seen);
	}
	if (err || !needs_encodings(made))
		return err;
	pcat_for_each(input, &metrics->program.inputs) {
		if (!err && (*input)->kind == PCAT_INPUT_EVENT)
			err = pcat_map_put(arena, &made->configs_by_spec, (*input)->name,
					   (void *)(*input)->configs);
	}
	for (size_t i = 0; !err && i < made->spellings.count; i++)
		err = resolve(made, &made->spellings.items[i]);
	for (size_t i = 0; !err && i < made->matches.count; i++) {
		if (made->matches.items[i].input->configs)
			err = match_by_encoding(made, &made->matches.items[i]);
	}
	return err;
}

/* One input in one place. */
struct task {
	struct pcat_matcher *matcher;
	struct match *match;
	const struct pcat_metric_place *place;
	struct pmucat_values *values;
	const char *problem;
};

static int note_problem(struct task *task, enum problem problem,
			const struct pcat_recorded_count *count)
{
	struct pcat_arena *arena = &task->values->arena;
	const char **text = &task->match->problems[problem];

	if (!*text && problem == OTHER_UNIT)
		*text = pcat_format(
			arena,
			"%s is in %s, and its definition here has no scale to that unit",
			count->event->name, count->unit);
	else if (!*text)
		*text = pcat_format(arena, "%s was not %s", count->event->name,
				    problem == NOT_COUNTED ? "counted" : "supported");
	if (!task->problem)
		task->problem = *text;
	return *text ? 0 : -ENOMEM;
}

/* perf prints a count times the event's scale, and formulas take it raw. */
static int unscale(struct task *task, const struct pcat_recorded_count *count,
		   const struct pmucat_configs *configs, double *raw)
{
	const struct pmucat_event *event = configs ? configs->list.items[0].event : NULL;

	*raw = count->value;
	if (isnan(*raw))
		return note_problem(
			task, count->is_unsupported ? NOT_SUPPORTED : NOT_COUNTED, count);
	if (!count->unit || !event || !strcmp(count->unit, "ns"))
		return 0;
	if (pcat_equal_nocase(count->unit, pmucat_event_get_unit(event))) {
		*raw /= pmucat_event_get_scale(event);
	} else if (!strcmp(count->unit, "msec")) {
		*raw *= 1e6;
	} else if (*count->unit) {
		*raw = NAN;
		return note_problem(task, OTHER_UNIT, count);
	}
	return 0;
}

static bool is_in_place(const struct pmucat_config *config,
			const struct pcat_metric_place *place)
{
	return (!place->pmu || config->pmu_position == place->pmu->position) &&
	       (!place->cpus || pcat_set_is_empty(&config->cpus) ||
		pcat_set_intersects(&config->cpus, place->cpus));
}

/* Whether all that it counts in the place is the input's, and is not yet covered. */
static bool adds_only_new(const struct task *task, const struct candidate *candidate)
{
	const struct pmucat_configs *offered = candidate->spelling->configs;
	const struct pcat_metric_place anywhere = { .cpus = task->place->cpus };
	bool adds_any = false;

	for (size_t i = 0; i < offered->list.count; i++) {
		int position = candidate->input_configs[i];

		if (!is_in_place(&offered->list.items[i], &anywhere))
			continue;
		if (position == NOT_IN_INPUT || task->match->is_covered[position] ||
		    !is_in_place(&offered->list.items[i], task->place))
			return false;
		adds_any = true;
	}
	return adds_any;
}

static int take_count(struct task *task, const struct candidate *candidate,
		      const struct pmucat_configs *configs,
		      struct pcat_metric_reading *sum, bool *has_taken)
{
	const struct spelling *spelling = candidate->spelling;
	const struct pcat_recorded_count *count =
		task->matcher->present[spelling->event->position];
	double raw = NAN;
	int err = count ? unscale(task, count, configs, &raw) : 0;

	*has_taken = !isnan(raw);
	if (err || !count || !*has_taken)
		return err;
	sum->count += raw;
	sum->is_confined |= count->is_confined && !spelling->is_of_several_pmus &&
			    configs && configs->list.items[0].pmu_kind == PCAT_PMU_CORE;
	if (count->coverage < sum->coverage)
		sum->coverage = count->coverage;
	return spelling->warning
		       ? pcat_strings_add(&task->values->arena, &task->values->warnings,
					  "%s", spelling->warning)
		       : 0;
}

/* Adds up events that each count some of the input's PMUs, if together they count all. */
static int add_up(struct task *task, struct pcat_metric_reading *sum, bool *is_whole)
{
	struct match *match = task->match;
	const struct pmucat_configs *wanted = match->input->configs;

	memset(match->is_covered, 0, wanted->list.count * sizeof(bool));
	pcat_for_each(candidate, &match->candidates) {
		const struct pmucat_configs *offered = candidate->spelling->configs;
		bool has_taken = false;
		int err = candidate->input_configs && adds_only_new(task, candidate)
				  ? take_count(task, candidate, offered, sum, &has_taken)
				  : 0;

		if (err)
			return err;
		for (size_t i = 0; has_taken && i < offered->list.count; i++) {
			if (candidate->input_configs[i] != NOT_IN_INPUT)
				match->is_covered[candidate->input_configs[i]] = true;
		}
		*is_whole |= has_taken;
	}
	for (size_t i = 0; i < wanted->list.count; i++)
		*is_whole &= match->is_covered[i] ||
			     !is_in_place(&wanted->list.items[i], task->place);
	return 0;
}

static int read_input(struct task *task, struct pcat_metric_reading *reading)
{
	const struct match *match = task->match;
	bool has_count = false;
	int err = 0;

	*reading = (struct pcat_metric_reading){ .coverage = 1 };
	pcat_for_each(candidate, &match->candidates) {
		/* A line that names the event is of all its PMUs. */
		if (!err && !has_count && !candidate->input_configs &&
		    !(task->place->pmu && match->input->configs))
			err = take_count(task, candidate, match->input->configs, reading,
					 &has_count);
	}
	if (!err && !has_count && match->is_covered)
		err = add_up(task, reading, &has_count);
	if (!has_count)
		*reading = (struct pcat_metric_reading){ .count = NAN,
							 .problem = task->problem };
	return err;
}

int pcat_match_counts(struct pcat_matcher *matcher,
		      const struct pcat_recorded_count *counts, size_t count,
		      const struct pcat_metric_place *place, struct pmucat_values *values,
		      struct pcat_metric_reading *readings)
{
	int err = 0;

	/* An event that is in several groups repeats; its first count is used. */
	for (size_t i = 0; i < count; i++) {
		const struct pcat_recorded_count **present;

		if (!counts[i].event)
			continue;
		present = &matcher->present[counts[i].event->position];
		if (!*present || (isnan((*present)->value) && !isnan(counts[i].value)))
			*present = &counts[i];
	}
	pcat_for_each(match, &matcher->matches) {
		struct task task = { matcher, match, place, values, NULL };

		if (!err)
			err = read_input(&task, &readings[match->input->position]);
	}
	for (size_t i = 0; i < count; i++) {
		if (counts[i].event)
			matcher->present[counts[i].event->position] = NULL;
	}
	return err;
}
