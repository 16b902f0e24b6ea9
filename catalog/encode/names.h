/* The steps by which a name is looked up. */
#pragma once

#include "catalog/encode/resolve.h"

/* A name and what follows it, split at the colons. */
struct pcat_lookup {
	struct pcat_word word;
	struct pcat_words parts;
	size_t fewest_parts;		/* those after it could all be modifiers */
	const struct pcat_set *allowed; /* may be NULL */
	enum pcat_dialect dialect;
	/* A match that is on no allowed PMU, if one was seen. */
	struct pcat_entry elsewhere;
	bool is_libpfms; /* one of the machine's libpfm4 models has the event */
	/* The part for which libpfm4 refused that event, or NULL. */
	const char *unknown_umask;
};

/* Gives at least one draft, which may be refused; or refuses. */
int pcat_resolve_name(struct pcat_resolver *resolver, struct pcat_word word,
		      const struct pcat_set *allowed, struct pcat_drafts *drafts);

/* Whether a table, sysfs or libpfm4 has exactly that name: 1, 0 or an error. */
int pcat_machine_has_name(struct pcat_resolver *resolver, const char *name);

/* Gives the drafts of the alias's first spec that resolves; or refuses. */
int pcat_expand_alias(struct pcat_resolver *resolver, const struct pcat_entry *alias,
		      const struct pcat_set *allowed, struct pcat_drafts *drafts);

/* The steps themselves. Each leaves the drafts empty if it does not find the name. */

int pcat_start_lookup(struct pcat_resolver *resolver, struct pcat_word word,
		      const struct pcat_set *allowed, struct pcat_lookup *lookup);
/* steps is a mask of enum pcat_step. */
int pcat_find_in_steps(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
		       unsigned int steps, struct pcat_drafts *drafts);
int pcat_find_raw(struct pcat_resolver *resolver, const struct pcat_lookup *lookup,
		  struct pcat_drafts *drafts);
/* On each PMU, the first entry of just that name decides. It applies no modifiers. */
int pcat_draft_entries(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
		       const struct pcat_entries *entries, const char *name,
		       struct pcat_drafts *drafts);
/* Into the order of their PMUs. */
void pcat_sort_drafts(struct pcat_drafts *drafts);
