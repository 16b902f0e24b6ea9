/* Finds the names that a mistyped word most likely meant. */
#pragma once

#include "base/buffer.h"

#define PCAT_NEAREST_COUNT 3

/* Set word and leave the rest zero. The names are borrowed. */
struct pcat_nearest {
	const char *word;
	const char *names[PCAT_NEAREST_COUNT];
	size_t count;
	size_t distance; /* of those names, which are all equally near */
};

void pcat_nearest_offer(struct pcat_nearest *nearest, const char *name);
/* "; did you mean 'a' or 'b'?", or "" if nothing was near; NULL without memory. */
const char *pcat_nearest_hint(struct pcat_arena *arena,
			      const struct pcat_nearest *nearest);
