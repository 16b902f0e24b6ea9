/* Uncore events that count nothing until a filter register is set. */
#pragma once

#include "catalog/encode/draft.h"

/* Gives the draft a warning if its event needs a filter and its words have none. */
int pcat_warn_of_unset_filter(struct pcat_arena *arena, struct pcat_draft *draft);
