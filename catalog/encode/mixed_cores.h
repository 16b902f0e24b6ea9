/* One Arm PMU over several kinds of core, each of which has its own tables. */
#pragma once

#include "catalog/encode/resolve.h"

/*
 * The last draft is the winner of its name on such a PMU. This keeps it to the cores that
 * its source is for. Other cores take the name from their own sources: they join the
 * draft where that gives the same attr, and get another draft where it does not.
 */
int pcat_share_out_cores(struct pcat_resolver *resolver, struct pcat_drafts *drafts);
