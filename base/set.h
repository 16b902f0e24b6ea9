/* Sets of small numbers: CPUs, or positions in a machine's list of PMUs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/limits.h"

/* All zeroes is the empty set. Assignment shares the words; pcat_set_copy() does not. */
struct pcat_set {
	uint64_t *words;
	size_t word_count;
};

int pcat_set_add(struct pcat_arena *arena, struct pcat_set *set, int member);
int pcat_set_add_range(struct pcat_arena *arena, struct pcat_set *set, int first,
		       int last);
int pcat_set_add_all(struct pcat_arena *arena, struct pcat_set *set,
		     const struct pcat_set *more);
int pcat_set_copy(struct pcat_arena *arena, struct pcat_set *copy,
		  const struct pcat_set *set);
void pcat_set_remove(struct pcat_set *set, int member);
void pcat_set_remove_all(struct pcat_set *set, const struct pcat_set *unwanted);
void pcat_set_keep(struct pcat_set *set, const struct pcat_set *wanted);

bool pcat_set_has(const struct pcat_set *set, int member);
bool pcat_set_is_empty(const struct pcat_set *set);
size_t pcat_set_count(const struct pcat_set *set);
bool pcat_set_intersects(const struct pcat_set *left, const struct pcat_set *right);
bool pcat_set_is_within(const struct pcat_set *part, const struct pcat_set *whole);
bool pcat_set_equal(const struct pcat_set *left, const struct pcat_set *right);
/* The lowest member above after, or -1. Pass -1 for the first. */
int pcat_set_next(const struct pcat_set *set, int after);

#define pcat_set_for_each(member, set) /* NOLINTNEXTLINE(*-macro-parentheses) */ \
	for (int member = pcat_set_next((set), -1); (member) >= 0;               \
	     (member) = pcat_set_next((set), (member)))

/* An empty set with room for every CPU, in the enclosing block. It needs no arena. */
#define PCAT_SET_OF_ANY_CPUS                                                  \
	{                                                                     \
		(uint64_t[PCAT_MAX_CPU / 64 + 1]){ 0 }, PCAT_MAX_CPU / 64 + 1 \
	}

/* Adds a list such as "0-3,8". Returns -EINVAL, or -ERANGE past PCAT_MAX_CPU. */
int pcat_set_parse(struct pcat_arena *arena, struct pcat_set *set, const char *text);
void pcat_set_print(struct pcat_buffer *buffer, const struct pcat_set *set);
char *pcat_set_text(struct pcat_arena *arena, const struct pcat_set *set);
