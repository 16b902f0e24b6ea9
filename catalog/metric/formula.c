#include "catalog/metric/formula.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/spec/spec.h"

#define INT64_BOUND 0x1p63

struct parser {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	const char *text;
	const char *at;
	unsigned int nesting;
};

/* A longer spelling comes before its start. Intel's files write ">=" as "> =". */
static const struct binary_operator {
	const char *spelling;
	enum pcat_operator op;
	int strength;
} binary_operators[] = {
	{ "||", PCAT_OP_OR, 1 },       { "|", PCAT_OP_OR, 1 },
	{ "^", PCAT_OP_XOR, 2 },       { "&&", PCAT_OP_AND, 3 },
	{ "&", PCAT_OP_AND, 3 },       { "<=", PCAT_OP_AT_MOST, 4 },
	{ "< =", PCAT_OP_AT_MOST, 4 }, { "<", PCAT_OP_LESS, 4 },
	{ ">=", PCAT_OP_AT_LEAST, 4 }, { "> =", PCAT_OP_AT_LEAST, 4 },
	{ ">", PCAT_OP_GREATER, 4 },   { "+", PCAT_OP_ADD, 5 },
	{ "-", PCAT_OP_SUBTRACT, 5 },  { "*", PCAT_OP_MULTIPLY, 6 },
	{ "/", PCAT_OP_DIVIDE, 6 },    { "%", PCAT_OP_REMAINDER, 6 },
};

static const struct {
	const char *name;
	enum pcat_operator op;
} functions[] = {
	{ "min", PCAT_OP_MIN },
	{ "max", PCAT_OP_MAX },
	{ "d_ratio", PCAT_OP_RATIO },
	{ "has_event", PCAT_OP_HAS_EVENT },
	{ "source_count", PCAT_OP_SOURCE_COUNT },
	{ "aggr_nr", PCAT_OP_AGGR_NR },
	{ "strcmp_cpuid_str", PCAT_OP_IS_CPU },
};

size_t pcat_operand_count(enum pcat_operator op)
{
	if (op < PCAT_OP_NEGATE)
		return 0;
	return op == PCAT_OP_NEGATE ? 1 : op == PCAT_OP_CHOOSE ? 3 : 2;
}

static size_t next_column(struct parser *parser)
{
	while (pcat_is_blank(*parser->at))
		parser->at++;
	return (size_t)(parser->at - parser->text) + 1;
}

static int fail_expecting(struct parser *parser, const char *wanted)
{
	size_t column = next_column(parser);

	if (!*parser->at)
		return pcat_syntax_error(parser->diag, column,
					 "the formula ends where %s should be", wanted);
	return pcat_syntax_error(parser->diag, column, "%s should be here", wanted);
}

static bool take(struct parser *parser, char wanted)
{
	next_column(parser);
	if (*parser->at != wanted)
		return false;
	parser->at++;
	return true;
}

static bool is_name_byte(char c)
{
	return pcat_is_letter(c) || pcat_is_digit(c) || (c && strchr("_.:@?[]\\", c));
}

static bool take_keyword(struct parser *parser, const char *keyword)
{
	const char *rest;

	next_column(parser);
	rest = pcat_after_prefix(parser->at, keyword);
	if (!rest || is_name_byte(*rest))
		return false;
	parser->at = rest;
	return true;
}

static int add_node(struct parser *parser, struct pcat_expression node,
		    const struct pcat_expression **added)
{
	struct pcat_expression *copy = pcat_new(parser->arena, struct pcat_expression);

	if (!copy)
		return -ENOMEM;
	for (size_t i = 0; i < PCAT_MOST_OPERANDS && node.operands[i]; i++) {
		if (node.operands[i]->height >= node.height)
			node.height = node.operands[i]->height + 1;
	}
	if (node.height > PCAT_MAX_FORMULA_DEPTH)
		return pcat_syntax_error(parser->diag, node.column,
					 "more than the limit of %d operations deep",
					 PCAT_MAX_FORMULA_DEPTH);
	*copy = node;
	*added = copy;
	return 0;
}

/* Between two '@' some tables forget the backslash before '-', ',' and '='. */
static const char *end_of_name(const char *at)
{
	bool is_in_terms = false;

	for (; is_name_byte(*at) || (is_in_terms && *at && strchr("-,=", *at)); at++) {
		if (*at == '@')
			is_in_terms = !is_in_terms && strchr(at + 1, '@');
		else if (*at == '\\' && at[1])
			at++;
	}
	return at;
}

static int read_name(struct parser *parser, const char **name)
{
	const char *end;
	char *copy;

	next_column(parser);
	end = end_of_name(parser->at);
	if (end == parser->at)
		return fail_expecting(parser, "a name");
	copy = pcat_alloc(parser->arena, (size_t)(end - parser->at) + 1, 1);
	if (!copy)
		return -ENOMEM;
	for (*name = copy; parser->at < end; parser->at++) {
		if (*parser->at == '\\' && parser->at + 1 < end)
			*copy++ = *++parser->at;
		else
			*copy++ = (char)(*parser->at == '@' ? '/' : *parser->at);
	}
	return 0;
}

static int parse_choice(struct parser *parser, const struct pcat_expression **result);

static int parse_call(struct parser *parser, struct pcat_expression *call)
{
	size_t row = 0;
	int err;

	while (row < PCAT_COUNT(functions) && strcmp(functions[row].name, call->name))
		row++;
	if (row == PCAT_COUNT(functions))
		return pcat_syntax_error(parser->diag, call->column,
					 "there is no function '%s'", call->name);
	call->op = functions[row].op;
	if (!pcat_operand_count(call->op)) {
		err = read_name(parser, &call->name);
	} else {
		err = parse_choice(parser, &call->operands[0]);
		if (!err && !take(parser, ','))
			err = fail_expecting(parser, "','");
		if (!err)
			err = parse_choice(parser, &call->operands[1]);
	}
	return err || take(parser, ')') ? err : fail_expecting(parser, "')'");
}

/* Leaves the parser where it was if the digits only start a name, such as 4K_ALIAS. */
static int read_number(struct parser *parser, struct pcat_expression *node)
{
	const char *end = parser->at;
	int err;

	if (!pcat_is_digit(end[*end == '.']))
		return 0;
	err = pcat_read_real(&end, &node->number);
	if (err == -ERANGE)
		return pcat_syntax_error(parser->diag, node->column,
					 "the number is too large");
	if (!err && !is_name_byte(*end)) {
		node->op = PCAT_OP_NUMBER;
		parser->at = end;
	}
	return err;
}

static int parse_word(struct parser *parser, struct pcat_expression *node)
{
	int err;

	if (take_keyword(parser, "NaN") || take_keyword(parser, "#NA")) {
		node->number = NAN;
		return 0;
	}
	if (take(parser, '#')) {
		node->op = PCAT_OP_CONSTANT;
		return read_name(parser, &node->name);
	}
	if (!is_name_byte(*parser->at))
		return fail_expecting(parser, "a number, a name or '('");
	node->op = PCAT_OP_NAME;
	err = read_number(parser, node);
	if (err || node->op == PCAT_OP_NUMBER)
		return err;
	err = read_name(parser, &node->name);
	return err || !take(parser, '(') ? err : parse_call(parser, node);
}

static int enter(struct parser *parser)
{
	if (++parser->nesting <= PCAT_MAX_FORMULA_NESTING)
		return 0;
	return pcat_syntax_error(parser->diag, next_column(parser),
				 "nested deeper than the limit of %d",
				 PCAT_MAX_FORMULA_NESTING);
}

static int parse_operand(struct parser *parser, const struct pcat_expression **result)
{
	struct pcat_expression node = { .column = next_column(parser) };
	int err;

	if (take(parser, '(')) {
		err = parse_choice(parser, result);
		return err || take(parser, ')') ? err : fail_expecting(parser, "')'");
	}
	if (take(parser, '-')) {
		node.op = PCAT_OP_NEGATE;
		err = enter(parser);
		if (!err)
			err = parse_operand(parser, &node.operands[0]);
		parser->nesting--;
	} else {
		err = parse_word(parser, &node);
	}
	return err ? err : add_node(parser, node, result);
}

static const struct binary_operator *next_operator(struct parser *parser)
{
	next_column(parser);
	for (size_t i = 0; i < PCAT_COUNT(binary_operators); i++) {
		if (*parser->at == *binary_operators[i].spelling &&
		    pcat_after_prefix(parser->at, binary_operators[i].spelling))
			return &binary_operators[i];
	}
	return NULL;
}

/* Takes the operators that bind more strongly than weakest, grouping leftwards. */
static int parse_operations(struct parser *parser, int weakest,
			    const struct pcat_expression **result)
{
	int err = parse_operand(parser, result);

	while (!err) {
		const struct binary_operator *next = next_operator(parser);
		struct pcat_expression node = { .column = next_column(parser),
						.operands = { *result } };

		if (!next || next->strength <= weakest)
			break;
		parser->at += strlen(next->spelling);
		node.op = next->op;
		err = parse_operations(parser, next->strength, &node.operands[1]);
		if (!err)
			err = add_node(parser, node, result);
	}
	return err;
}

static int parse_choice(struct parser *parser, const struct pcat_expression **result)
{
	struct pcat_expression node = { .op = PCAT_OP_CHOOSE };
	int err = enter(parser);

	if (!err)
		err = parse_operations(parser, 0, result);
	node.column = next_column(parser);
	if (!err && take_keyword(parser, "if")) {
		node.operands[1] = *result;
		err = parse_operations(parser, 0, &node.operands[0]);
		if (!err && !take_keyword(parser, "else"))
			err = fail_expecting(parser, "'else'");
		if (!err)
			err = parse_choice(parser, &node.operands[2]);
		if (!err)
			err = add_node(parser, node, result);
	}
	parser->nesting--;
	return err;
}

int pcat_formula_parse(struct pcat_diag *diag, struct pcat_arena *arena, const char *text,
		       const struct pcat_expression **root)
{
	struct parser parser = { diag, arena, text, text, 0 };
	int err;

	if (strnlen(text, PCAT_MAX_FORMULA_LENGTH + 1) > PCAT_MAX_FORMULA_LENGTH)
		return pcat_refuse(diag, PCAT_SYNTAX, "longer than the limit of %d bytes",
				   PCAT_MAX_FORMULA_LENGTH);
	err = parse_choice(&parser, root);
	return err || !*parser.at ? err : fail_expecting(&parser, "an operator");
}

static double remainder_of(double left, double right)
{
	if (fabs(left) >= INT64_BOUND || fabs(right) >= INT64_BOUND || !(int64_t)right)
		return NAN;
	return (double)((int64_t)left % (int64_t)right);
}

static double calculate(enum pcat_operator op, double left, double right)
{
	switch (op) {
	case PCAT_OP_ADD:
		return left + right;
	case PCAT_OP_SUBTRACT:
		return left - right;
	case PCAT_OP_MULTIPLY:
		return left * right;
	case PCAT_OP_DIVIDE:
		return right != 0 ? left / right : NAN;
	case PCAT_OP_REMAINDER:
		return remainder_of(left, right);
	case PCAT_OP_RATIO:
		return right != 0 ? left / right : 0;
	case PCAT_OP_MIN:
		return left < right ? left : right;
	case PCAT_OP_MAX:
		return left > right ? left : right;
	case PCAT_OP_LESS:
		return left < right;
	case PCAT_OP_GREATER:
		return left > right;
	case PCAT_OP_AT_MOST:
		return left <= right;
	case PCAT_OP_AT_LEAST:
		return left >= right;
	case PCAT_OP_AND:
		return left != 0 && right != 0;
	case PCAT_OP_XOR:
		return (left != 0) != (right != 0);
	case PCAT_OP_OR:
		return left != 0 || right != 0;
	default:
		return NAN;
	}
}

static bool holds(double condition)
{
	return condition < 0 || condition > 0;
}

double pcat_operate(enum pcat_operator op, const double *operands)
{
	double result;

	if (op == PCAT_OP_NEGATE)
		return 0 - operands[0];
	if (op == PCAT_OP_CHOOSE)
		return isnan(operands[0]) ? NAN : operands[holds(operands[0]) ? 1 : 2];
	if (op == PCAT_OP_AND && (operands[0] == 0 || operands[1] == 0))
		return 0;
	if (op == PCAT_OP_OR && (holds(operands[0]) || holds(operands[1])))
		return 1;
	if (isnan(operands[0]) || isnan(operands[1]))
		return NAN;
	result = calculate(op, operands[0], operands[1]);
	return isfinite(result) ? result : NAN;
}
