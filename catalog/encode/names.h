/* The steps by which a name is looked up. */
#pragma once

#include "catalog/encode/resolve.h"

/* A name and what follows it, split at the colons. */
struct pcat_lookup {
	struct pcat_word word;
	struct pcat_words parts;
	size_t fewest_parts;		/* those after it could all be modifiers */
	const struct pcat_set *allowed; /* may be NULL */
	struct pcat_entry
		elsewhere; /* a match that is on no allowed PMU, if one was seen */
};

/* Gives at least one draft, which may be refused; or refuses. */
int pcat_resolve_name(struct pcat_resolver *resolver, struct pcat_word word,
		      const struct pcat_set *allowed, struct pcat_drafts *drafts);

/* Whether a table, sysfs or libpfm4 has exactly that name: 1, 0 or an error. */
int pcat_machine_has_name(struct pcat_resolver *resolver, const char *name);

/* Gives the drafts of the alias's first spec that resolves; or refuses. */
int pcat_expand_alias(struct pcat_resolver *resolver, const struct pcat_entry *alias,
		      const struct pcat_set *allowed, struct pcat_drafts *drafts);
