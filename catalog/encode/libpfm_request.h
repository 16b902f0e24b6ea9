/* One name, as one of libpfm4's models for the CPU reads it. */
#pragma once

#include "catalog/encode/resolve.h"
#include "catalog/sources/libpfm/source.h"

struct pcat_libpfm_request {
	const struct pcat_libpfm_unit *unit;
	const struct pcat_libpfm_item *event;
	struct pcat_word word;		/* what follows any "model::" */
	const struct pcat_words *parts; /* the word, split at colons and dots */
	const struct pcat_set *pmus;
	bool has_model;
	/* Set on a refusal, if a part is neither a umask nor a modifier. */
	const char *unknown_part;
};

/* Appends a draft for each of the PMUs, or refuses. */
int pcat_libpfm_draft_request(struct pcat_resolver *resolver,
			      struct pcat_libpfm_request *request,
			      struct pcat_drafts *drafts);

/* Appends a draft of an entry of libpfm4, with any warning that its model calls for. */
int pcat_libpfm_add_draft(struct pcat_resolver *resolver, const struct pcat_entry *entry,
			  int pmu, struct pcat_drafts *drafts);

/* Refuses a part that is none of the event's umasks or modifiers. It sorts the umasks. */
int pcat_libpfm_refuse_part(struct pcat_resolver *resolver, const char *event,
			    struct pcat_strings *umasks, const char *part);
