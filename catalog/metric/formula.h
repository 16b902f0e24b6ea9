/*
 * The formula language: its syntax, and its arithmetic on plain numbers. What a name
 * means depends on the machine, and is not known here.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/diag.h"

enum pcat_operator {
	PCAT_OP_NUMBER,

	/* These have a name. */
	PCAT_OP_NAME, /* an event or a metric */
	PCAT_OP_CONSTANT,
	PCAT_OP_HAS_EVENT,
	PCAT_OP_SOURCE_COUNT,
	PCAT_OP_AGGR_NR,
	PCAT_OP_IS_CPU,

	/* These have operands. */
	PCAT_OP_NEGATE,
	PCAT_OP_ADD,
	PCAT_OP_SUBTRACT,
	PCAT_OP_MULTIPLY,
	PCAT_OP_DIVIDE,
	PCAT_OP_REMAINDER,
	PCAT_OP_RATIO, /* 0 where a division has no value */
	PCAT_OP_MIN,
	PCAT_OP_MAX,
	PCAT_OP_LESS,
	PCAT_OP_GREATER,
	PCAT_OP_AT_MOST,
	PCAT_OP_AT_LEAST,
	PCAT_OP_AND,
	PCAT_OP_XOR,
	PCAT_OP_OR,
	PCAT_OP_CHOOSE, /* the condition, the value if it holds, and the value if not */
};

#define PCAT_MOST_OPERANDS 3

struct pcat_expression {
	enum pcat_operator op;
	unsigned int height;
	size_t column; /* from 1 */
	double number;
	const char *name; /* without escapes, and with '/' for '@' */
	const struct pcat_expression *operands[PCAT_MOST_OPERANDS];
};

/* Refuses a bad formula as PCAT_SYNTAX, with its column. */
int pcat_formula_parse(struct pcat_diag *diag, struct pcat_arena *arena, const char *text,
		       const struct pcat_expression **root);

size_t pcat_operand_count(enum pcat_operator op);

/*
 * NaN stands for no value, in an operand and in the result. The result is otherwise
 * finite. An operand without a value does not matter if the others decide the result of
 * '&', '|' or a condition.
 */
double pcat_operate(enum pcat_operator op, const double *operands);
