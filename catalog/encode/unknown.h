/* The refusals for names that were not found, with what would work. */
#pragma once

#include "catalog/encode/names.h"

int pcat_refuse_unknown_name(struct pcat_resolver *resolver,
			     const struct pcat_lookup *lookup);
/* After libpfm4 has refused lookup->unknown_umask. Another source may know better. */
int pcat_refuse_unknown_umask(struct pcat_resolver *resolver,
			      const struct pcat_lookup *lookup);
int pcat_refuse_unknown_pmu(struct pcat_resolver *resolver, const char *word);
/* For a word before a slash, after it was refused as an event too. */
int pcat_refuse_unknown_head(struct pcat_resolver *resolver, const char *word);
