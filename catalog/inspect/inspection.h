/* The answer of explain or decode. It owns all that it shows to callers. */
#pragma once

#include "catalog/encode/draft.h"
#include "catalog/encode/events.h"

struct pmucat_field {
	const char *name;
	const char *bits;
	int word;
	uint64_t mask;
	uint64_t value;
};

struct pmucat_origin {
	struct pmucat_event event;
	const char *status;
	const char *detail; /* may be NULL */
};

struct pmucat_match {
	struct pmucat_event event;
	bool is_exact;
	const char *added_terms;
};

struct pmucat_encoding {
	const char *spec;
	const char *pmu;
	struct pcat_strings instances;
	int64_t type;
	bool lacks_attr;
	uint64_t words[PCAT_WORD_COUNT];
	uint64_t stray_bits[PCAT_WORD_COUNT];
	const char *terms;
	const char *cpus;
	const char *domain;
	struct pcat_strings notes;
	PCAT_VECTOR(struct pmucat_field) fields;
	const struct pmucat_event *event;
	PCAT_VECTOR(struct pmucat_origin) origins;
	PCAT_VECTOR(struct pmucat_match) matches;
};

struct pcat_left_out {
	const char *pmus;
	const char *reason;
};

struct pmucat_inspection {
	struct pcat_arena arena;
	PCAT_VECTOR(struct pmucat_encoding) encodings;
	PCAT_VECTOR(struct pcat_left_out) left_out;
	struct pmucat_configs *configs;
};

/* Drafts of one event that one encoding can stand for. */
struct pcat_alike {
	const struct pcat_draft *first; /* its pmu is NULL if there is none for it */
	struct pcat_set pmus;
	struct pcat_set cpus;
	bool has_one_type;
};

struct pcat_alikes {
	struct pcat_alike *items;
	size_t count;
	size_t capacity;
};

/* Adds an accepted draft to those that it is like, or starts a new group. */
int pcat_fold_draft(struct pcat_arena *arena, const struct pcat_draft *draft,
		    const struct pcat_set *cpus, struct pcat_alikes *alikes);

/* Appends an encoding, with its words and PMUs. *encoding lasts until the next. */
int pcat_add_encoding(struct pmucat_inspection *inspection, const char *spec,
		      const struct pcat_machine *machine, const struct pcat_alike *alike,
		      struct pmucat_encoding **encoding);

/* Does nothing for an empty set. */
int pcat_add_left_out(struct pmucat_inspection *inspection,
		      const struct pcat_machine *machine, const struct pcat_set *pmus,
		      const char *reason);
/* Adds the refused drafts, with one reason for each family. */
int pcat_add_refused(struct pmucat_inspection *inspection,
		     const struct pcat_machine *machine,
		     const struct pcat_drafts *drafts);
