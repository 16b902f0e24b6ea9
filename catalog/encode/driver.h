/* An event can encode well, and still be one that its PMU's driver refuses to open. */
#pragma once

#include "catalog/encode/draft.h"

/* Sets *reason to a constant that says why the driver refuses the draft, or to NULL. */
int pcat_find_driver_refusal(const struct pcat_machine *machine,
			     const struct pcat_draft *draft, const char **reason);
/* Whether the driver refuses any accepted draft. Returns 1, 0 or -ENOMEM. */
int pcat_driver_refuses_any(const struct pcat_machine *machine,
			    const struct pcat_drafts *drafts);

/*
 * Adds a warning if the driver refuses the draft, if it is an unverified generic event,
 * or if it has a period but cannot sample. Sets *refusal to the warning in the first
 * case, and else to NULL.
 */
int pcat_warn_of_driver(struct pcat_arena *arena, const struct pcat_machine *machine,
			const struct pcat_draft *draft, const char *spec,
			struct pcat_strings *warnings, const char **refusal);
