/*
 * Patterns such as "pmu_{0..1}_rc_{0..3,8}", which stand for every combination with the
 * last braces changing fastest. A backslash makes the next character plain.
 */
#pragma once

#include "base/yaml.h"

/* Appends what a scalar, or each scalar of a list, stands for. "3..5" needs no braces. */
int pcat_pattern_expand(struct pcat_diag *diag, struct pcat_arena *arena,
			const struct pcat_yaml *node, const char *what,
			struct pcat_strings *words);

/* A short list of patterns that expand to the words, in their order. */
int pcat_pattern_fold(struct pcat_arena *arena, const struct pcat_strings *words,
		      struct pcat_strings *patterns);

/* The pattern that stands for just this word; NULL without memory. */
const char *pcat_pattern_escape(struct pcat_arena *arena, const char *word);
