/* Fetching a repository's tables with git. */
#pragma once

#include "cli/update/job.h"
#include "cli/update/repositories.h"

/* How long a server has to name its newest commit, and how long a download may stall. */
#define ANSWER_SECONDS 30

/* Does the whole job. address is a URL or a path. */
void update_from_git(struct updater *updater, const struct repository *repository,
		     const char *address, struct job *job);
