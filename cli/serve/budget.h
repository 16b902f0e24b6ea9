/* What one request may cost: CPU time, working memory, and the size of its reply. */
#pragma once

#include <stdio.h>

#include "cli/serve/request.h"

/* Has the calls on the handle keep to the budget, until it ends. */
void begin_budget(struct request *request, struct pmucat *cat);
/* Whether the reply that is being written to the stream may still grow. */
bool reply_may_grow(struct request *request, FILE *stream);
/* If the request has passed a limit, this replaces its reply with an error. */
void end_budget(struct request *request, struct pmucat *cat);
