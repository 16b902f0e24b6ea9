#include "catalog/metric/evaluate.h"

#include <float.h>
#include <math.h>

#include "base/text.h"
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
static const char *warning_of(const struct task *task, const struct pcat_metric_fit *fit)
{
	if (fit->is_flawed)
		return task->metric->flaw;
	if (fit->is_wider)
		return WIDER_WARNING;
	if (fit->assumes_a_task)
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
		const struct pcat_metric_fit *fit = &evaluator->fits[i];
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

		if (!fit->applies)
			continue;
		if (!value.reason && fit->is_mixed)
			value.reason = WIDER_REASON;
		if (!value.reason && fit->lacks_whole_cores)
			value.reason = SPLIT_CORE_REASON;
		if (!value.reason)
			compute(&task, &value);
		if (value.reason && fit->is_elsewhere && evaluator->place.key)
			continue;
		if (!value.reason)
			value.warning = warning_of(&task, fit);
		if (pcat_append(&values->arena, &values->list, value))
			return -ENOMEM;
	}
	return 0;
}
