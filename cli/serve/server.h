/* HTTP: checks each request, hands it to its route and sends the reply. */
#pragma once

#include "cli/serve/listener.h"
#include "pmucat.h"

struct server;

/* Takes over the listener's socket and borrows the rest. Prints why if it fails. */
struct server *start_server(const struct listener *listener,
			    const struct pmucat_options *options);

/*
 * Finishes the requests under way, and frees the server. Returns false if some are not
 * done in time; their threads then run on, and the caller must end the process.
 */
bool stop_server(struct server *server);
