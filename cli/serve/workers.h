/* The threads that read the catalog, so that waiting for it holds up no connection. */
#pragma once

#include <microhttpd.h>
#include <sys/queue.h>

#include "cli/serve/request.h"

struct workers;

struct job {
	struct request request;
	struct MHD_Connection *connection;
	STAILQ_ENTRY(job) link;
};

/* The options are borrowed. Returns NULL, with errno set, if no thread can start. */
struct workers *start_workers(const struct pmucat_options *options);

/*
 * Suspends the job's connection until its request has a reply. Once the workers are
 * stopping, it returns false instead.
 */
bool submit_job(struct workers *workers, struct job *job);

/* Lets the submitted jobs finish. Returns false if some have not by the deadline. */
bool stop_workers(struct workers *workers, const struct timespec *deadline);
void free_workers(struct workers *workers);
