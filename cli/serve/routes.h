/* From a path to what answers it. */
#pragma once

#include "cli/serve/request.h"

/*
 * Finds the request's route and checks its parameters. Afterwards it has a reply, unless
 * that takes the catalog.
 */
void route_request(struct request *request, const char *path);

/*
 * Replies to a routed request from a handle of its own, so that nothing is ever stale.
 * The options' root, if there is one, stands for the host. May wait for the catalog.
 */
void answer_request(struct request *request, const struct pmucat_options *options);
