#include "catalog/metric/evaluator.h"

#include <math.h>

#include "base/text.h"
#include "catalog/metric/constants.h"
#include "catalog/metric/flaws.h"
#include "catalog/metric/inputs.h"

/* How far an event reaches from one place. */
struct reach {
	bool is_wider;
	bool is_opened_there;
	bool is_on_pmu;
};

static double constant_in(const struct pcat_machine *machine,
			  const struct pcat_metric_place *place,
			  const struct pcat_input *input)
{
	const struct pcat_constant *constant;

	if (!input->varies)
		return input->value;
	if (pcat_equal(input->name, PCAT_COUNTS_IDLE))
		return place->counts_idle;
	if (place->has_unknown_cpus)
		return NAN;
	if (input->configs)
		return pcat_tally(input, place->cpus, place->pmu);
	constant = pcat_find_constant(input->name);
	return constant->read(machine, place->cpus, constant);
}

/* Whether one of the config's descriptors counts for those CPUs, and for others too. */
static int find_overhang(const struct pcat_machine *machine,
			 const struct pmucat_config *config, const struct pcat_set *cpus,
			 bool *has_overhang)
{
	const struct pcat_pmu *pmu = &machine->pmus.items[config->pmu_position];

	pcat_set_for_each(cpu, &config->cpus) {
		PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
		struct pcat_set domain;

		if (pcat_domain_cpus(&scratch, machine, pmu, cpu, &domain))
			return -ENOMEM;
		*has_overhang |= pcat_set_intersects(&domain, cpus) &&
				 !pcat_set_is_within(&domain, cpus);
	}
	return 0;
}

static bool is_of_one_cpu(const struct pmucat_configs *configs)
{
	return configs->list.items[0].domain == PCAT_LEVEL_CPU;
}

static int find_reach(const struct pcat_machine *machine,
		      const struct pcat_metric_place *place,
		      const struct pmucat_configs *configs, struct reach *reach)
{
	const struct pmucat_config *first = configs->list.items;
	const struct pmucat_config *checked = NULL;

	pcat_for_each(config, &configs->list) {
		reach->is_on_pmu |=
			place->pmu && config->pmu_position == place->pmu->position;
		reach->is_opened_there |=
			place->cpus && pcat_set_intersects(&config->cpus, place->cpus);
	}
	reach->is_wider = place->has_unknown_cpus && first->domain < place->level;
	if (!place->cpus || is_of_one_cpu(configs) || pcat_set_is_empty(&first->cpus))
		return 0;
	reach->is_wider = !reach->is_opened_there;
	pcat_for_each(config, &configs->list) {
		/* Most boxes of a family are opened on the same CPUs. */
		if (reach->is_wider ||
		    (checked && pcat_set_equal(&checked->cpus, &config->cpus)))
			continue;
		checked = config;
		if (find_overhang(machine, config, place->cpus, &reach->is_wider))
			return -ENOMEM;
	}
	return 0;
}

/* Whether an input that is no event is of just the place's CPUs. */
static bool is_own_number(const struct pcat_input *input)
{
	if (input->kind == PCAT_INPUT_SECONDS)
		return input->clock != PCAT_DURATION_TIME && !input->is_given;
	/* How many boxes count an event goes with that event. */
	return input->varies && (!input->configs || is_of_one_cpu(input->configs));
}

static bool holds_whole_cores(const struct pcat_machine *machine,
			      const struct pcat_metric_place *place)
{
	if (place->is_of_tasks)
		return false;
	return !place->cpus || pcat_are_whole_cores(machine, place->cpus);
}

/* Whether the metric uses that constant, and nobody gave its value. */
static bool assumes(const struct pmucat_metric *metric, const char *name)
{
	pcat_for_each(constant, &metric->constants) {
		if (!(*constant)->is_given && pcat_equal((*constant)->name, name))
			return true;
	}
	return false;
}

static struct pcat_metric_fit fit_of(const struct pmucat_metric *metric,
				     const struct pcat_metric_place *place,
				     const struct reach *reaches)
{
	struct pcat_metric_fit fit = {
		.applies = !metric->core || !place->cpus ||
			   pcat_set_intersects(&metric->core->cpus, place->cpus),
		.is_flawed = pcat_is_flawed_on(metric, place->cpus),
		.is_elsewhere = true,
	};
	bool has_own = false;

	pcat_for_each(input, &metric->value.inputs)
		has_own |= is_own_number(*input);
	pcat_for_each(event, &metric->events) {
		const struct reach *reach = &reaches[*event];

		fit.applies &= !place->pmu || reach->is_on_pmu;
		fit.is_wider |= reach->is_wider;
		fit.is_elsewhere &= !reach->is_opened_there;
		has_own |= !reach->is_wider;
	}
	fit.applies &= !place->pmu || metric->events.count;
	fit.is_mixed = fit.is_wider && has_own;
	fit.is_elsewhere &= fit.is_wider && !has_own;
	return fit;
}

/* The counts lack some or all of an offline CPU's time, so neither number would do. */
static int forget_outdated_constants(struct pcat_arena *scratch,
				     struct pcat_evaluator *evaluator)
{
	const struct pcat_machine *machine = &evaluator->metrics->view->machine;
	struct pcat_metric_place place = evaluator->place;
	const struct pcat_set *all = place.cpus ? place.cpus : &machine->online;
	struct pcat_set online;

	/* The values may outlive the set. */
	evaluator->place.offline = NULL;
	if (!place.offline || !pcat_set_intersects(all, place.offline))
		return 0;
	if (pcat_set_copy(scratch, &online, all))
		return -ENOMEM;
	pcat_set_remove_all(&online, place.offline);
	place.cpus = &online;
	evaluator->has_offline_cpus = true;
	pcat_for_each(input, &evaluator->metrics->program.inputs) {
		double *constant = &evaluator->constants[(*input)->position];

		if (is_own_number(*input) &&
		    *constant != constant_in(machine, &place, *input))
			*constant = NAN;
	}
	return 0;
}

static int prepare(struct pcat_evaluator *evaluator)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pmucat_metrics *metrics = evaluator->metrics;
	const struct pcat_machine *machine = &metrics->view->machine;
	const struct pcat_metric_place *place = &evaluator->place;
	bool has_whole_cores = holds_whole_cores(machine, place);
	struct reach *reaches =
		pcat_alloc(&scratch, metrics->events.count, sizeof(*reaches));

	if (!reaches)
		return -ENOMEM;
	pcat_for_each(input, &metrics->program.inputs)
		evaluator->constants[(*input)->position] =
			constant_in(machine, place, *input);
	if (forget_outdated_constants(&scratch, evaluator))
		return -ENOMEM;
	for (size_t i = 0; i < metrics->events.count; i++) {
		const struct pmucat_configs *configs = metrics->events.items[i]->configs;

		if (configs && find_reach(machine, place, configs, &reaches[i]))
			return -ENOMEM;
	}
	for (size_t i = 0; i < metrics->list.count; i++) {
		const struct pmucat_metric *metric = &metrics->list.items[i];

		evaluator->fits[i] = fit_of(metric, place, reaches);
		/* The branch for whole cores was chosen before any place was known. */
		evaluator->fits[i].lacks_whole_cores =
			!has_whole_cores && assumes(metric, PCAT_CORE_WIDE);
		evaluator->fits[i].assumes_a_task =
			place->has_unknown_target && assumes(metric, PCAT_COUNTS_IDLE);
	}
	return 0;
}

/* A box may serve just one socket, and its constants are then that socket's. */
static int narrow_to_pmu(struct pcat_arena *arena, struct pcat_evaluator *evaluator)
{
	const struct pcat_machine *machine = &evaluator->metrics->view->machine;
	struct pcat_metric_place *place = &evaluator->place;
	const struct pcat_set *cpus = place->cpus ? place->cpus : &machine->online;
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_set served = { 0 };

	pcat_set_for_each(cpu, &place->pmu->cpus) {
		struct pcat_set domain;

		if (pcat_domain_cpus(&scratch, machine, place->pmu, cpu, &domain) ||
		    pcat_set_add_all(&scratch, &served, &domain))
			return -ENOMEM;
	}
	if (pcat_set_is_within(cpus, &served) || !pcat_set_intersects(cpus, &served))
		return 0;
	pcat_set_keep(&served, cpus);
	place->cpus = &evaluator->cpus;
	return pcat_set_copy(arena, &evaluator->cpus, &served);
}

int pcat_evaluator_new(struct pcat_arena *arena, const struct pmucat_metrics *metrics,
		       const struct pcat_metric_place *place,
		       struct pcat_evaluator **evaluator)
{
	const struct pcat_program *program = &metrics->program;
	struct pcat_evaluator *made = pcat_new(arena, struct pcat_evaluator);

	if (!made)
		return -ENOMEM;
	*made = (struct pcat_evaluator){
		.metrics = metrics,
		.place = *place,
		.fits = pcat_alloc(arena, metrics->list.count,
				   sizeof(struct pcat_metric_fit)),
		.constants = pcat_alloc(arena, program->inputs.count, sizeof(double)),
		.results = pcat_alloc(arena, program->operations.count, sizeof(double)),
	};
	if (!made->fits || !made->constants || !made->results ||
	    (place->cpus && pcat_set_copy(arena, &made->cpus, place->cpus)))
		return -ENOMEM;
	if (place->cpus)
		made->place.cpus = &made->cpus;
	if (place->pmu && narrow_to_pmu(arena, made))
		return -ENOMEM;
	*evaluator = made;
	return prepare(made);
}
