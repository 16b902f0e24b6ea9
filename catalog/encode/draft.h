/*
 * The one encoder: an event on one PMU, as it takes shape. A PMU that cannot have it is
 * refused in its draft, so these functions fail only for lack of memory.
 */
#pragma once

#include "catalog/sources/entry.h"
#include "catalog/spec/modifiers.h"

/* All that goes into a perf_event_attr. */
struct pcat_settings {
	uint32_t type;
	uint64_t words[PCAT_WORD_COUNT];
	struct pcat_modifiers modifiers;
	uint64_t period;
	bool is_frequency;
	uint32_t breakpoint_type;
	const char *label; /* may be NULL */
};

struct pcat_draft {
	const struct pcat_pmu *pmu;
	struct pcat_entry entry;
	struct pcat_settings settings;
	bool has_own_terms;
	struct pcat_strings missing; /* parameters that are still to be given */
	struct pcat_set asked_cpus;  /* from cpu= */
	bool has_asked_cpus;
	const char
		*alias_target; /* the spec that the outermost alias stood for, or NULL */
	const char *warning;   /* may be NULL */
	enum pcat_refusal refusal;
	const char *reason;
};

struct pcat_drafts {
	struct pcat_draft *items;
	size_t count;
	size_t capacity;
};

/* Places the entry's terms by the PMU's format. */
int pcat_draft_start(struct pcat_arena *arena, const struct pcat_machine *machine,
		     const struct pcat_entry *entry, const struct pcat_pmu *pmu,
		     struct pcat_draft *draft);
/* Keeps the first refusal. */
int pcat_draft_refuse(struct pcat_arena *arena, struct pcat_draft *draft,
		      enum pcat_refusal refusal, const char *format, ...)
	PCAT_PRINTF(4, 5);

/* Whether the term is name, period, freq or cpu, which never stand for a field. */
bool pcat_is_setting(const char *name);
/* A user's term: it replaces the bits of its field or word. A NULL value is a bare one.
 */
int pcat_draft_set(struct pcat_arena *arena, struct pcat_draft *draft, const char *name,
		   const uint64_t *value);
int pcat_draft_modify(struct pcat_arena *arena, struct pcat_draft *draft,
		      const struct pcat_parsed_modifiers *modifiers);
/* Refuses it if a parameter is still missing. */
int pcat_draft_finish(struct pcat_arena *arena, struct pcat_draft *draft);

bool pcat_drafts_have_accepted(const struct pcat_drafts *drafts);
/* Fails with the reason of the most telling draft. They must all be refused. */
int pcat_drafts_fail(struct pcat_diag *diag, const struct pcat_drafts *drafts);

/* The reverse: words as terms. A word that no set of fields gives plainly stays a word.
 */
void pcat_describe_words(struct pcat_buffer *terms, const struct pcat_layout *layout,
			 const uint64_t *words);
