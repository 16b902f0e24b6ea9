#include "catalog/spec/perf_terms.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

/* A term is a number with a maximum, one of some words, or else any text. */
static const struct perf_term {
	const char *name;
	uint64_t maximum;
	const char *words;
	const char *newer_words; /* than perf 6.1 */
	bool is_newer;
} perf_terms[] = {
	{ .name = "aux-action",
	  .words = "start-paused, pause, resume",
	  .is_newer = true },
	{ .name = "aux-output", .maximum = UINT64_MAX },
	{ .name = "aux-sample-size", .maximum = UINT32_MAX },
	{ .name = "branch_type",
	  .words =
		  "no, u, k, hv, any, any_call, any_ret, ind_call, abort_tx, in_tx, no_tx, cond, ind_jmp, call, save_type, stack, priv",
	  .newer_words = "no_flags, no_cycles, hw_index, counter" },
	{ .name = "call-graph" },
	{ .name = "inherit", .maximum = UINT64_MAX },
	{ .name = "max-stack", .maximum = UINT64_MAX },
	{ .name = "metric-id" },
	{ .name = "no-inherit", .maximum = UINT64_MAX },
	{ .name = "no-overwrite", .maximum = UINT64_MAX },
	{ .name = "nr", .maximum = UINT64_MAX },
	{ .name = "overwrite", .maximum = UINT64_MAX },
	{ .name = "percore", .maximum = 1 },
	{ .name = "ratio-to-prev", .is_newer = true },
	{ .name = "stack-size", .maximum = UINT64_MAX },
	{ .name = "time", .maximum = 1 },
};

static const struct perf_term *find_term(const char *name)
{
	for (size_t i = 0; i < PCAT_COUNT(perf_terms); i++) {
		if (pcat_equal_nocase(name, perf_terms[i].name))
			return &perf_terms[i];
	}
	return NULL;
}

bool pcat_is_perf_term(const char *name)
{
	return find_term(name) != NULL;
}

void pcat_quote_for_perf(struct pcat_buffer *text, const char *label)
{
	pcat_buffer_add(text,
			pcat_is_digit(*label) || strspn(label, "-,.:=") ? "'_" : "'");
	for (; *label; label++) {
		bool is_readable = pcat_is_letter(*label) || pcat_is_digit(*label) ||
				   strchr("_*?[]-,.:=", *label);

		pcat_buffer_add_bytes(text, is_readable ? label : "_", 1);
	}
	pcat_buffer_add(text, "'");
}

static bool has_word(const char *list, const char *word)
{
	while (list && *list) {
		size_t length = strcspn(list, ",");

		if (length == strlen(word) && !strncmp(list, word, length))
			return true;
		list += length + strspn(list + length, ", ");
	}
	return false;
}

static int add_number(struct pcat_diag *diag, const struct perf_term *known,
		      struct pcat_word value, struct pcat_buffer *terms)
{
	uint64_t number = 1;
	int err = value.text ? pcat_word_number(diag, value, known->name, &number) : 0;

	if (err)
		return err;
	if (number > known->maximum)
		return pcat_refuse(diag, PCAT_VALUE_RANGE,
				   "%s=%s is too large; the maximum is %" PRIu64,
				   known->name, value.text, known->maximum);
	pcat_buffer_separate(terms, ",");
	pcat_buffer_printf(terms, "%s=%" PRIu64, known->name, number);
	return 0;
}

int pcat_add_perf_term(struct pcat_diag *diag, const struct pcat_spec_term *term,
		       struct pcat_buffer *terms)
{
	const struct perf_term *known = find_term(term->name.text);
	const char *value = term->value.text;

	if (known->maximum)
		return add_number(diag, known, term->value, terms);
	if (!value)
		return pcat_syntax_error(diag, term->name.column, "%s needs a value",
					 known->name);
	if (has_word(known->newer_words, value))
		return 0;
	if (known->words && !has_word(known->words, value))
		return pcat_syntax_error(diag, term->value.column,
					 "%s cannot be '%s'; it is one of %s",
					 known->name, value, known->words);
	if (known->is_newer)
		return 0;
	pcat_buffer_separate(terms, ",");
	pcat_buffer_printf(terms, "%s=", known->name);
	if (known->words || has_word("fp, dwarf, lbr, no", value))
		pcat_buffer_add(terms, value);
	else
		pcat_quote_for_perf(terms, value);
	return 0;
}
