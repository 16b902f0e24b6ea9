#include "catalog/metric/compile.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/hardware/cpu_match.h"

/* Ends the whole metric at once: going on could take time exponential in the depth. */
#define TOO_DEEP (-ELOOP)

struct expansion {
	enum {
		NOT_STARTED,
		UNDER_WAY,
		DONE
	} state;
	size_t root;
	const char *formula;
};

static struct pcat_operation *operation_at(const struct pcat_compiler *compiler,
					   size_t position)
{
	return &compiler->maker.program->operations.items[position];
}

static int emit(struct pcat_compiler *compiler, struct pcat_operation operation,
		size_t *position)
{
	struct pcat_program *program = compiler->maker.program;
	size_t count = pcat_operand_count(operation.op);
	double values[PCAT_MOST_OPERANDS] = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct pcat_operation *operand =
			operation_at(compiler, operation.operands[i]);

		values[i] = operand->value;
		operation.varies |= operand->varies;
		if (operand->height >= operation.height)
			operation.height = operand->height + 1;
	}
	if (operation.height > PCAT_MAX_FORMULA_DEPTH)
		return TOO_DEEP;
	if (count)
		operation.value = pcat_operate(operation.op, values);
	/* An operand that cannot change the result must not have its events counted. */
	for (size_t i = 0; count == 2 && i < count; i++) {
		if (isnan(values[i]) && !isnan(operation.value) && !operation.varies)
			operation.operands[i] = operation.operands[!i];
	}
	*position = program->operations.count;
	return pcat_append(compiler->maker.arena, &program->operations, operation);
}

static int emit_number(struct pcat_compiler *compiler, double number, size_t *position)
{
	return emit(compiler,
		    (struct pcat_operation){ .op = PCAT_OP_NUMBER, .value = number },
		    position);
}

static int emit_input(struct pcat_compiler *compiler, const struct pcat_input *input,
		      size_t *position)
{
	/* A file of counts may yet replace the value of an input that it can name. */
	bool is_settled = input->is_given || !input->names.count;

	return emit(compiler,
		    (struct pcat_operation){ .op = PCAT_OP_NAME,
					     .input = input,
					     .value = is_settled ? input->value : NAN,
					     .varies = input->varies },
		    position);
}

/* problem may be NULL for lack of memory. */
static int emit_fault(struct pcat_compiler *compiler, enum pcat_refusal refusal,
		      const char *problem, size_t *position)
{
	const struct pcat_input *input;
	int err = pcat_input_for_fault(&compiler->maker, refusal, problem, &input);

	return err ? err : emit_input(compiler, input, position);
}

static int walk(struct pcat_compiler *compiler, struct pcat_arena *arena, size_t position,
		struct pcat_calculation *calculation)
{
	struct pcat_operation *operation = operation_at(compiler, position);
	bool is_listed = false;

	if (operation->last_walk == compiler->walks)
		return 0;
	operation->last_walk = compiler->walks;
	for (size_t i = 0; i < pcat_operand_count(operation->op); i++) {
		if (walk(compiler, arena, operation->operands[i], calculation))
			return -ENOMEM;
	}
	for (size_t i = 0; operation->input && i < calculation->inputs.count; i++)
		is_listed |= calculation->inputs.items[i] == operation->input;
	if (operation->input && !is_listed &&
	    pcat_append(arena, &calculation->inputs, operation->input))
		return -ENOMEM;
	return pcat_append(arena, &calculation->operations, position);
}

static int gather(struct pcat_compiler *compiler, struct pcat_arena *arena, size_t root,
		  struct pcat_calculation *calculation)
{
	*calculation = (struct pcat_calculation){ 0 };
	compiler->walks++;
	return walk(compiler, arena, root, calculation);
}

const struct pcat_input *pcat_first_fault(const struct pcat_calculation *calculation)
{
	pcat_for_each(input, &calculation->inputs) {
		if ((*input)->problem)
			return *input;
	}
	return NULL;
}

/* A table's formula means that source's metrics, whatever else has their names. */
static const struct pcat_metric_entry *find_metric(const struct pcat_compiler *compiler,
						   const struct pcat_scope *scope,
						   const char *name)
{
	const struct pcat_namesakes *namesakes =
		pcat_map_get(&compiler->maker.library->by_name, name);
	const struct pcat_set *cores = &compiler->maker.view->machine.cores;
	enum pcat_source source = scope->entry->source;

	for (size_t i = 0; namesakes && i < namesakes->entries.count; i++) {
		const struct pcat_metric_entry *entry = namesakes->entries.items[i];

		if ((source == PCAT_SOURCE_USER || entry->source == source) &&
		    (scope->core ? pcat_set_has(&entry->cores, scope->core->position)
				 : pcat_set_equal(&entry->cores, cores)))
			return entry;
	}
	return NULL;
}

static int find_input(struct pcat_compiler *compiler, const struct pcat_scope *scope,
		      const char *name, const struct pcat_input **input)
{
	const char *mark = strchr(name, '?');

	if (mark && scope->parameter >= 0)
		name = pcat_format(compiler->scratch, "%.*s%d%s", (int)(mark - name),
				   name, scope->parameter, mark + 1);
	return name ? pcat_input_for_name(&compiler->maker, name, scope->entry->source,
					  scope->core, input)
		    : -ENOMEM;
}

static int expand(struct pcat_compiler *compiler, const struct pcat_scope *scope,
		  struct expansion **expansion);

/* Intel's :one_unit is one box of one socket, but a box's PMU counts for every socket. */
static int average_over_sockets(struct pcat_compiler *compiler, size_t *position)
{
	struct pcat_operation division = { .op = PCAT_OP_DIVIDE,
					   .operands = { *position } };
	const struct pcat_input *sockets;
	int err =
		pcat_input_for_constant(&compiler->maker, "num_packages", NULL, &sockets);

	if (!err)
		err = emit_input(compiler, sockets, &division.operands[1]);
	return err ? err : emit(compiler, division, position);
}

static int compile_reference(struct pcat_compiler *compiler,
			     const struct pcat_scope *scope,
			     const struct pcat_expression *node, size_t *position)
{
	struct pcat_scope inner = *scope;
	const struct pcat_input *input = NULL;
	struct expansion *expansion = NULL;
	int err = 0;

	inner.entry = find_metric(compiler, scope, node->name);
	if (inner.entry)
		err = expand(compiler, &inner, &expansion);
	if (!err && expansion && expansion->state == DONE) {
		*position = expansion->root;
		return 0;
	}
	/* A metric may have the name of the event that it is made from. */
	if (!err && (!inner.entry || inner.entry == scope->entry))
		err = find_input(compiler, scope, node->name, &input);
	if (err)
		return err;
	if (!input || (inner.entry && input->problem))
		return emit_fault(
			compiler, PCAT_SYNTAX,
			pcat_format(
				compiler->scratch,
				"the formula of %s, column %zu: '%s' leads back to it, in a loop",
				scope->entry->definition.name, node->column, node->name),
			position);
	err = emit_input(compiler, input, position);
	if (!err && pcat_has_suffix(node->name, ":one_unit"))
		err = average_over_sockets(compiler, position);
	return err;
}

static int compile_function(struct pcat_compiler *compiler,
			    const struct pcat_scope *scope,
			    const struct pcat_expression *node, size_t *position)
{
	const struct pcat_input *input;
	int err;

	compiler->maker.probes++;
	err = find_input(compiler, scope, node->name, &input);
	compiler->maker.probes--;
	if (err)
		return err;
	if (node->op == PCAT_OP_HAS_EVENT)
		return emit_number(compiler, !input->problem, position);
	if (!input->configs && !input->problem)
		return emit_number(compiler, 1, position);
	if (input->configs)
		err = pcat_input_for_tally(&compiler->maker,
					   node->op == PCAT_OP_AGGR_NR
						   ? PCAT_INPUT_AGGR_NR
						   : PCAT_INPUT_SOURCE_COUNT,
					   input, &input);
	return err ? err : emit_input(compiler, input, position);
}

static int compile_node(struct pcat_compiler *compiler, const struct pcat_scope *scope,
			const struct pcat_expression *node, size_t *position);

/*
 * The dead branch of a condition that the machine decides may name absent events. It is
 * kept only if a part of the machine could take it.
 */
static int compile_choice(struct pcat_compiler *compiler, const struct pcat_scope *scope,
			  const struct pcat_expression *node, size_t *position)
{
	struct pcat_operation choice = { .op = PCAT_OP_CHOOSE };
	size_t *operands = choice.operands;
	struct pcat_operation condition;
	struct pcat_calculation other;
	size_t live;
	size_t dead;
	int err = compile_node(compiler, scope, node->operands[0], &operands[0]);

	if (err)
		return err;
	condition = *operation_at(compiler, operands[0]);
	live = condition.value == 0 ? 2 : 1;
	dead = 3 - live;
	err = compile_node(compiler, scope, node->operands[live], &operands[live]);
	operands[dead] = operands[live];
	if (!err && (isnan(condition.value) || condition.varies))
		err = compile_node(compiler, scope, node->operands[dead],
				   &operands[dead]);
	if (!err && !isnan(condition.value) && condition.varies) {
		err = gather(compiler, compiler->scratch, operands[dead], &other);
		if (!err && pcat_first_fault(&other))
			err = emit_number(compiler, NAN, &operands[dead]);
	}
	return err ? err : emit(compiler, choice, position);
}

static int compile_operation(struct pcat_compiler *compiler,
			     const struct pcat_scope *scope,
			     const struct pcat_expression *node, size_t *position)
{
	struct pcat_operation operation = { .op = node->op };
	const struct pcat_input *input;
	int err = 0;

	switch (node->op) {
	case PCAT_OP_NUMBER:
		return emit_number(compiler, node->number, position);
	case PCAT_OP_NAME:
		return compile_reference(compiler, scope, node, position);
	case PCAT_OP_CONSTANT:
		err = pcat_input_for_constant(&compiler->maker, node->name, scope->core,
					      &input);
		return err ? err : emit_input(compiler, input, position);
	case PCAT_OP_HAS_EVENT:
	case PCAT_OP_SOURCE_COUNT:
	case PCAT_OP_AGGR_NR:
		return compile_function(compiler, scope, node, position);
	case PCAT_OP_IS_CPU:
		err = pcat_cpu_matches(node->name, &compiler->maker.view->machine,
				       scope->core);
		return err < 0 ? err : emit_number(compiler, err, position);
	case PCAT_OP_CHOOSE:
		return compile_choice(compiler, scope, node, position);
	default:
		for (size_t i = 0; !err && i < pcat_operand_count(node->op); i++)
			err = compile_node(compiler, scope, node->operands[i],
					   &operation.operands[i]);
		return err ? err : emit(compiler, operation, position);
	}
}

static int compile_node(struct pcat_compiler *compiler, const struct pcat_scope *scope,
			const struct pcat_expression *node, size_t *position)
{
	int err = ++compiler->depth > PCAT_MAX_FORMULA_DEPTH
			  ? TOO_DEEP
			  : compile_operation(compiler, scope, node, position);

	compiler->depth--;
	return err;
}

static int compile_text(struct pcat_compiler *compiler, const struct pcat_scope *scope,
			const char *what, const char *text, size_t *root)
{
	PCAT_SCOPED_ARENA struct pcat_arena syntax = { 0 };
	const struct pcat_metric_entry *entry = scope->entry;
	struct pcat_diag *diag = compiler->maker.view->diag;
	const struct pcat_expression *tree;
	const char *problem;
	int err = pcat_formula_parse(diag, &syntax, text, &tree);

	if (!err)
		return compile_node(compiler, scope, tree, root);
	if (err == -ENOMEM || !diag->refusal)
		return -ENOMEM;
	problem = pcat_format(
		compiler->scratch, "%s: the %s of %s, %s%s",
		entry->origin ? entry->origin : "built in", what, entry->definition.name,
		pcat_diag_message(diag),
		entry->source == PCAT_SOURCE_USER &&
				strstr(pcat_diag_message(diag), "ends")
			? "; a formula needs quotes if it has a '#', or a comma between [ ] or { }"
			: "");
	pcat_diag_clear(diag);
	return emit_fault(compiler, PCAT_SYNTAX, problem, root);
}

/* Why a recipe cannot be counted as it stands, or NULL. */
static const char *objection_to(const struct pcat_calculation *calculation)
{
	pcat_for_each(item, &calculation->inputs) {
		const struct pcat_input *input = *item;

		if (input->driver_refusal)
			return input->driver_refusal;
		if (input->kind == PCAT_INPUT_CONSTANT && isnan(input->value))
			return input->absence;
	}
	return NULL;
}

/* Takes the first recipe that works; else the first that at least resolves. */
static int choose_recipe(struct pcat_compiler *compiler, const struct pcat_scope *scope,
			 struct expansion *expansion)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer reasons = { 0 };
	bool is_portable = scope->entry->source == PCAT_SOURCE_BUILTIN;
	bool has_one = false;

	pcat_buffer_add(&reasons, "no recipe works on this machine");
	pcat_for_each(recipe, &scope->entry->recipes) {
		const struct pcat_input *fault;
		struct pcat_calculation calculation;
		size_t root;
		int err;

		compiler->maker.probes++;
		err = compile_text(compiler, scope, "formula", *recipe, &root);
		compiler->maker.probes--;
		if (!err)
			err = gather(compiler, compiler->scratch, root, &calculation);
		if (err)
			return err;
		fault = pcat_first_fault(&calculation);
		if (fault && !is_portable)
			pcat_buffer_printf(&reasons, "; %s", fault->problem);
		/* A syntax error is reported, and never skipped as a missing event. */
		if (fault &&
		    !(fault->kind == PCAT_INPUT_FAULT && fault->refusal == PCAT_SYNTAX))
			continue;
		if (!has_one || fault || !objection_to(&calculation)) {
			expansion->root = root;
			expansion->formula = *recipe;
		}
		has_one = true;
		if (fault || !objection_to(&calculation))
			break;
	}
	if (has_one)
		return 0;
	if (is_portable)
		pcat_buffer_printf(&reasons, ". %s",
				   scope->entry->definition.long_description);
	return emit_fault(compiler, PCAT_UNAVAILABLE, pcat_buffer_text(&reasons),
			  &expansion->root);
}

/* Leaves the state UNDER_WAY if the metric is being expanded already. */
static int expand(struct pcat_compiler *compiler, const struct pcat_scope *scope,
		  struct expansion **expansion)
{
	const struct pcat_metric_entry *entry = scope->entry;
	const char *key = pcat_format(compiler->scratch, "%p %p %d", (const void *)entry,
				      (const void *)scope->core, scope->parameter);
	struct expansion *found = key ? pcat_map_get(&compiler->expansions, key) : NULL;
	int err;

	if (key && !found)
		found = pcat_new(compiler->scratch, struct expansion);
	if (!found || pcat_map_put(compiler->scratch, &compiler->expansions, key, found))
		return -ENOMEM;
	*expansion = found;
	if (found->state != NOT_STARTED)
		return 0;
	found->state = UNDER_WAY;
	found->formula = entry->definition.formula;
	if (entry->definition.problem)
		err = emit_fault(compiler, PCAT_UNAVAILABLE, entry->definition.problem,
				 &found->root);
	else if (entry->source == PCAT_SOURCE_BUILTIN || entry->recipes.count > 1)
		err = choose_recipe(compiler, scope, found);
	else
		err = compile_text(compiler, scope, "formula", found->formula,
				   &found->root);
	found->state = err ? NOT_STARTED : DONE;
	return err;
}

static int finish(struct pcat_compiler *compiler, const struct pcat_scope *scope, int err,
		  size_t root, struct pcat_calculation *calculation)
{
	if (err == TOO_DEEP)
		err = emit_fault(
			compiler, PCAT_SYNTAX,
			pcat_format(
				compiler->scratch,
				"%s and the metrics that it uses are more than the limit of %d operations deep",
				scope->entry->definition.name, PCAT_MAX_FORMULA_DEPTH),
			&root);
	return err ? err : gather(compiler, compiler->maker.arena, root, calculation);
}

int pcat_compile_metric(struct pcat_compiler *compiler, const struct pcat_scope *scope,
			const char **formula, struct pcat_calculation *calculation)
{
	struct expansion *expansion = NULL;
	int err = pcat_check_work(compiler->maker.view, compiler->maker.arena->size);

	if (!err)
		err = expand(compiler, scope, &expansion);
	*formula = err ? scope->entry->definition.formula : expansion->formula;
	return finish(compiler, scope, err, err ? 0 : expansion->root, calculation);
}

int pcat_compile_threshold(struct pcat_compiler *compiler, const struct pcat_scope *scope,
			   struct pcat_calculation *calculation)
{
	size_t root = 0;
	int err = compile_text(compiler, scope, "threshold",
			       scope->entry->definition.threshold, &root);

	return finish(compiler, scope, err, root, calculation);
}
