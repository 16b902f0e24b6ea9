#include "catalog/metric/evaluate.h"

#include <float.h>
#include <math.h>

#include "base/text.h"
#include "catalog/metric/constants.h"
#include "catalog/metric/flaws.h"
#include "catalog/metric/inputs.h"

#define WIDER_WARNING "its events count for more CPUs than those of this place"
#define WIDER_REASON \
	"some of its events count for more CPUs than those of this place, so they do not go with the rest"
#define MIXED_MODES_WARNING \
	"only some of its events leave out kernel mode, so time in the kernel skews it"
#define UNKNOWN_TARGET_WARNING \
	"the file does not tell what was counted, and this holds for a task; for CPUs, give --set counts_idle=1"
#define SPLIT_CORE_REASON \
	"its formula is for whole cores, and these counts are not; give --set core_wide=0"
#define OFFLINE_REASON \
	"a CPU here went offline, so a constant of its formula is out of date; give it with --set"

/* How a metric stands in one place. */
struct standing {
	bool applies;
	bool is_flawed;
	bool is_wider;	   /* all its events count for more than the place */
	bool is_elsewhere; /* and none of them is opened there */
	bool is_mixed;	   /* some do, and something else in it is the place's own */
	bool lacks_whole_cores;
};

struct pcat_evaluator {
	const struct pmucat_metrics *metrics;
	struct pcat_metric_place place;
	struct pcat_set cpus;
	struct standing *standings; /* by metric */
	double *constants;	    /* by input */
	double *results;	    /* by operation */
	bool has_offline_cpus;
};

/* How an event stands in one place. */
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

static struct standing standing_of(const struct pmucat_metric *metric,
				   const struct pcat_metric_place *place,
				   const struct reach *reaches)
{
	struct standing standing = {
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

		standing.applies &= !place->pmu || reach->is_on_pmu;
		standing.is_wider |= reach->is_wider;
		standing.is_elsewhere &= !reach->is_opened_there;
		has_own |= !reach->is_wider;
	}
	standing.applies &= !place->pmu || metric->events.count;
	standing.is_mixed = standing.is_wider && has_own;
	standing.is_elsewhere &= standing.is_wider && !has_own;
	return standing;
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

		evaluator->standings[i] = standing_of(metric, place, reaches);
		/* The branch for whole cores was chosen before any place was known. */
		evaluator->standings[i].lacks_whole_cores =
			!has_whole_cores && assumes(metric, PCAT_CORE_WIDE);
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
		.standings =
			pcat_alloc(arena, metrics->list.count, sizeof(struct standing)),
		.constants = pcat_alloc(arena, program->inputs.count, sizeof(double)),
		.results = pcat_alloc(arena, program->operations.count, sizeof(double)),
	};
	if (!made->standings || !made->constants || !made->results ||
	    (place->cpus && pcat_set_copy(arena, &made->cpus, place->cpus)))
		return -ENOMEM;
	if (place->cpus)
		made->place.cpus = &made->cpus;
	if (place->pmu && narrow_to_pmu(arena, made))
		return -ENOMEM;
	*evaluator = made;
	return prepare(made);
}

/* One metric in one measurement. */
struct task {
	struct pcat_evaluator *evaluator;
	const struct pcat_measurement *measurement;
	const struct pmucat_metric *metric;
	const size_t *positions; /* by event; NULL if they are not bundled */
};

static struct pcat_metric_reading read_input(const struct task *task,
					     const struct pcat_input *input)
{
	const struct pcat_measurement *measurement = task->measurement;
	struct pcat_metric_reading reading = {
		.count = task->evaluator->constants[input->position],
		.coverage = 1,
	};
	size_t position = task->evaluator->metrics->event_of_input[input->position];

	if (input->is_given)
		return reading;
	if (input->kind == PCAT_INPUT_SECONDS) {
		reading.count = measurement->seconds[input->clock];
		reading.problem = measurement->clock_problems[input->clock];
		return reading;
	}
	if (measurement->inputs && (input->kind == PCAT_INPUT_EVENT ||
				    !isnan(measurement->inputs[input->position].count)))
		reading = measurement->inputs[input->position];
	if (measurement->inputs || position == PCAT_NOWHERE)
		return reading;
	if (task->positions)
		position = task->positions[position];
	return position == PCAT_NOWHERE ? reading : measurement->readings[position];
}

/* NULL unless it is an event of just one PMU. */
static const char *sole_pmu(const struct pcat_input *input)
{
	const struct pmucat_configs *configs = input->configs;

	return configs && configs->list.count == 1 ? configs->list.items[0].pmu : NULL;
}

/*
 * How long a thread ran on one kind of core is unknown, but the counts there must cover
 * the same time for their ratios to hold. So each is brought to the longest among them.
 */
static double number_of(const struct task *task, const struct pcat_input *input)
{
	struct pcat_metric_reading reading = read_input(task, input);
	double longest = 0;

	if (!reading.is_confined || !sole_pmu(input) || !(reading.coverage > 0))
		return reading.count;
	pcat_for_each(other, &task->metric->value.inputs) {
		struct pcat_metric_reading peer = read_input(task, *other);

		if (peer.is_confined && peer.coverage > longest &&
		    pcat_equal(sole_pmu(input), sole_pmu(*other)))
			longest = peer.coverage;
	}
	return longest > 0 ? reading.count * (longest / reading.coverage) : reading.count;
}

static double calculate(const struct task *task,
			const struct pcat_calculation *calculation)
{
	const struct pcat_operation *operations =
		task->evaluator->metrics->program.operations.items;
	double *results = task->evaluator->results;
	double result = NAN;

	pcat_for_each(position, &calculation->operations) {
		const struct pcat_operation *operation = &operations[*position];
		double operands[PCAT_MOST_OPERANDS] = { 0 };

		for (size_t i = 0; i < pcat_operand_count(operation->op); i++)
			operands[i] = results[operation->operands[i]];
		if (operation->input)
			result = number_of(task, operation->input);
		else if (operation->op == PCAT_OP_NUMBER)
			result = operation->value;
		else
			result = pcat_operate(operation->op, operands);
		results[*position] = result = isfinite(result) ? result : NAN;
	}
	return result;
}

/* Follows the lack of a value down to the operation where it arose. */
static const struct pcat_operation *find_cause(const struct pcat_evaluator *evaluator,
					       size_t position)
{
	const struct pcat_operation *operation =
		&evaluator->metrics->program.operations.items[position];
	const double *results = evaluator->results;
	const size_t *operands = operation->operands;

	if (operation->op == PCAT_OP_CHOOSE && !isnan(results[operands[0]]))
		return find_cause(evaluator, operands[results[operands[0]] != 0 ? 1 : 2]);
	for (size_t i = 0; i < pcat_operand_count(operation->op); i++) {
		if (isnan(results[operands[i]]))
			return find_cause(evaluator, operands[i]);
	}
	return operation;
}

static void explain_absence(const struct task *task, struct pmucat_value *value)
{
	const struct pcat_positions *operations = &value->metric->value.operations;
	const struct pcat_operation *cause =
		find_cause(task->evaluator, operations->items[operations->count - 1]);
	const struct pcat_input *input = cause->input;
	bool divides = cause->op == PCAT_OP_DIVIDE || cause->op == PCAT_OP_REMAINDER;

	value->status = "undefined";
	if (input) {
		bool is_count = input->kind == PCAT_INPUT_EVENT ||
				input->kind == PCAT_INPUT_SECONDS;
		const char *problem = read_input(task, input).problem;

		if (input->varies && task->evaluator->has_offline_cpus)
			problem = OFFLINE_REASON;
		value->status = is_count ? "missing-count" : "missing-constant";
		value->reason = problem && *problem ? problem : input->absence;
		value->lacks_reading = is_count && value->reason == input->absence;
	} else if (cause->op == PCAT_OP_NUMBER) {
		value->reason = "its formula gives no value here";
	} else if (divides && fabs(task->evaluator->results[cause->operands[1]]) <
				      (cause->op == PCAT_OP_DIVIDE ? DBL_MIN : 1)) {
		value->reason = "a division by zero";
	} else {
		value->reason = "a number in it is too large";
	}
}

static bool mixes_modes(const struct task *task)
{
	size_t events = 0;
	size_t user_only = 0;

	pcat_for_each(input, &task->metric->value.inputs) {
		events += (*input)->kind == PCAT_INPUT_EVENT;
		user_only += read_input(task, *input).is_user_only;
	}
	return user_only && user_only < events;
}

/* The gravest doubt about a value that has a number, or NULL. */
static const char *warning_of(const struct task *task, const struct standing *standing)
{
	if (standing->is_flawed)
		return task->metric->flaw;
	if (standing->is_wider)
		return WIDER_WARNING;
	if (task->evaluator->place.has_unknown_target &&
	    assumes(task->metric, PCAT_COUNTS_IDLE))
		return UNKNOWN_TARGET_WARNING;
	return mixes_modes(task) ? MIXED_MODES_WARNING : NULL;
}

static void compute(const struct task *task, struct pmucat_value *value)
{
	const struct pmucat_metric *metric = value->metric;
	double number = calculate(task, &metric->value) * pmucat_metric_get_scale(metric);
	double threshold;

	if (!isfinite(number)) {
		explain_absence(task, value);
		return;
	}
	value->status = "computed";
	value->number = number;
	value->coverage = 1;
	pcat_for_each(input, &metric->value.inputs) {
		struct pcat_metric_reading reading = read_input(task, *input);

		if (!isnan(reading.count) && reading.coverage < value->coverage)
			value->coverage = reading.coverage;
	}
	threshold = calculate(task, &metric->threshold);
	if (!isnan(threshold))
		value->threshold = threshold != 0 ? PMUCAT_THRESHOLD_PASSED
						  : PMUCAT_THRESHOLD_NOT_PASSED;
}

int pcat_evaluate(struct pcat_evaluator *evaluator,
		  const struct pcat_measurement *measurement,
		  struct pmucat_values *values)
{
	const struct pmucat_metrics *metrics = evaluator->metrics;

	for (size_t i = 0; i < metrics->list.count; i++) {
		const struct standing *standing = &evaluator->standings[i];
		const struct pmucat_metric *metric = &metrics->list.items[i];
		const struct task task = { evaluator, measurement, metric,
					   measurement->bundled
						   ? measurement->bundled->positions[i]
						   : NULL };
		struct pmucat_value value = { .metric = metric,
					      .place = &evaluator->place,
					      .status = "unavailable",
					      .reason = metric->problem,
					      .number = NAN,
					      .time = measurement->time };

		if (!standing->applies)
			continue;
		if (!value.reason && standing->is_mixed)
			value.reason = WIDER_REASON;
		if (!value.reason && standing->lacks_whole_cores)
			value.reason = SPLIT_CORE_REASON;
		if (!value.reason)
			compute(&task, &value);
		if (value.reason && standing->is_elsewhere && evaluator->place.key)
			continue;
		if (!value.reason)
			value.warning = warning_of(&task, standing);
		if (pcat_append(&values->arena, &values->list, value))
			return -ENOMEM;
	}
	return 0;
}
