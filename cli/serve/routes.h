/* From a path to what answers it. */
#pragma once

#include "cli/serve/pool.h"
#include "cli/serve/request.h"

/*
 * Finds the request's route and checks its parameters. Afterwards it has a reply, unless
 * that takes the catalog.
 */
void route_request(struct request *request, const char *path);

/* Replies to a routed request. May wait for a turn and for the catalog. */
void answer_request(struct request *request, struct pool *pool);
