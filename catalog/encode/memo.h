/* Answers that a view has given already, since agents ask for the same names again. */
#pragma once

#include "base/map.h"
#include "pmucat.h"

struct pcat_memo {
	struct pcat_arena arena;
	struct pcat_map answers;
	size_t weight;
};

/* A reference that the caller frees, or NULL. */
struct pmucat_configs *pcat_memo_get(const struct pcat_memo *memo, const char *spec);
/* Takes a reference of its own. A full memo starts afresh. */
int pcat_memo_put(struct pcat_memo *memo, const char *spec,
		  struct pmucat_configs *configs);
void pcat_memo_clear(struct pcat_memo *memo);
