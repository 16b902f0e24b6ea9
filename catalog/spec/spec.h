/* The syntax of specs, without their meaning on any machine. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/diag.h"

/* Columns count from 1. */
struct pcat_word {
	const char *text;
	size_t column;
};

struct pcat_words {
	struct pcat_word *items;
	size_t count;
	size_t capacity;
};

struct pcat_spec_term {
	struct pcat_word name;
	struct pcat_word value; /* its text is NULL after a bare word */
};

struct pcat_entry;

struct pcat_spec_event {
	const char *text;      /* all of it, as written */
	struct pcat_word head; /* what comes before any slash */
	bool has_slashes;
	PCAT_VECTOR(struct pcat_spec_term) terms;
	struct pcat_word suffix; /* after the slashes or a breakpoint; text may be NULL */
	struct pcat_word group_suffix;
	const char *group_name; /* may be NULL */
	unsigned int group;	/* from 1, or 0 */
	/* Set later, where the head is a glob: the match that this event stands for. */
	const struct pcat_entry *tracepoint;

	uint32_t breakpoint_type; /* 0 unless it is one */
	uint64_t address;
	uint64_t length; /* 0 for the default */
};

struct pcat_spec {
	struct pcat_spec_event *items;
	size_t count;
	size_t capacity;
};

int pcat_spec_parse(struct pcat_diag *diag, struct pcat_arena *arena, const char *text,
		    struct pcat_spec *spec);

/* For terms with no PMU and no slashes. The event's head is left for the caller. */
int pcat_spec_parse_terms(struct pcat_diag *diag, struct pcat_arena *arena,
			  const char *text, struct pcat_spec_event *event);

/* Appends the parts between separators. An empty one is a syntax error. */
int pcat_split_word(struct pcat_diag *diag, struct pcat_arena *arena,
		    struct pcat_word word, const char *separators,
		    struct pcat_words *parts);

/* Reads a decimal or 0x number, or refuses it as syntax or value-range. */
int pcat_word_number(struct pcat_diag *diag, struct pcat_word word, const char *what,
		     uint64_t *number);

#define pcat_syntax_error(diag, column, format, ...)                              \
	pcat_refuse((diag), PCAT_SYNTAX, "column %zu: " format, (size_t)(column), \
		    ##__VA_ARGS__)
