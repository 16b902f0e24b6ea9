/* The one merge: what every source says of a name, with the winner first. */
#pragma once

#include "catalog/sources/sources.h"

/*
 * Appends the entries of the sources in those steps: the ones loosely called name, or all
 * for NULL. Those of one name are in order of precedence, so on each PMU the first that
 * has the PMU wins.
 */
int pcat_merge(struct pcat_view *view, struct pcat_arena *arena, unsigned int steps,
	       const char *name, struct pcat_entries *entries);

/* Appends the name of every entry in those steps, in any order and perhaps repeated. */
int pcat_merge_names(struct pcat_view *view, struct pcat_arena *arena, unsigned int steps,
		     struct pcat_strings *names);

/* Sorts by name, ignoring case, and the entries of one name by precedence. */
int pcat_sort_entries(struct pcat_arena *arena, struct pcat_entries *entries);
/* In sorted entries, where those with the name of the one at start end. */
size_t pcat_end_of_name(const struct pcat_entries *entries, size_t start);
