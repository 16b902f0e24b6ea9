/* The terms of a definition, as every source gives them: "event=0xd1,inv,chip=?". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

struct pcat_term {
	const char *name;
	uint64_t value;	   /* 1 for a bare name */
	bool is_parameter; /* the value is "?" */
};

struct pcat_terms {
	struct pcat_term *items;
	size_t count;
	size_t capacity;
};

/* Appends the terms. Returns -EINVAL, or -ERANGE for a value past 64 bits. */
int pcat_terms_parse(struct pcat_arena *arena, const char *text,
		     struct pcat_terms *terms);

/* The one term whose values have names: a GPU's block, as in "block=shader". */
#define PCAT_BLOCK_TERM "block"
#define PCAT_BLOCK_NAME_COUNT 4

extern const char *const pcat_gpu_block_names[PCAT_BLOCK_NAME_COUNT];

/* Returns false unless the term is that one, and the text one of its names. */
bool pcat_parse_block_name(const char *term, const char *text, uint64_t *value);
