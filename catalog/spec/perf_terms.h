/* The terms that tell perf how to sample or report, and change no attr. */
#pragma once

#include "base/buffer.h"
#include "catalog/spec/spec.h"

bool pcat_is_perf_term(const char *name);

/*
 * Checks the value of such a term, and adds the term to a list for perf. One that is
 * newer than perf 6.1 is only checked.
 */
int pcat_add_perf_term(struct pcat_diag *diag, const struct pcat_spec_term *term,
		       struct pcat_buffer *terms);

/* Adds a label in quotes, with '_' for each character that perf's lexer cannot read. */
void pcat_quote_for_perf(struct pcat_buffer *text, const char *label);
