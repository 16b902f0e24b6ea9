/* Names in libpfm4's syntax. Umasks combine too freely for the index to hold them all. */
#pragma once

#include "catalog/encode/names.h"

/* Leaves the drafts empty if none of the machine's models has the event. */
int pcat_libpfm_lookup(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
		       struct pcat_drafts *drafts);

/* For "model::NAME": gives libpfm4's own encoding, or refuses. */
int pcat_libpfm_lookup_in_model(struct pcat_resolver *resolver, struct pcat_word word,
				const struct pcat_set *allowed,
				struct pcat_drafts *drafts);
