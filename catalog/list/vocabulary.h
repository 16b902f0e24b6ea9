/* What vendors write where a person would write something else. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define PCAT_MOST_SYNONYMS 12

/* Unused places are NULL. Phrases are in lower case, with one blank between words. */
struct pcat_synonyms {
	const char *asked[4];
	const char *written[PCAT_MOST_SYNONYMS];
};

/* The row for the longest phrase that the words start with, or NULL. Sets *length. */
const struct pcat_synonyms *pcat_find_synonyms(const char *words, size_t *length);
/* Whether the words start with one, such as "of", that tells nothing. */
bool pcat_starts_with_filler(const char *words);
/* Counts the words, such as "prefetch", that narrow the name but are not in the query. */
size_t pcat_count_narrowings(const char *name, const char *asked);
