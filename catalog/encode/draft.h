/*
 * The one encoder: an event on one PMU, as it takes shape. A PMU that cannot have it is
 * refused in its draft, so these functions fail only for lack of memory.
 */
#pragma once

#include "catalog/sources/entry.h"
#include "catalog/spec/modifiers.h"
#include "sysfs/machine/words.h"

/* The upper half of a generic config is the type of one core PMU, or 0 for all. */
#define PCAT_PMU_TYPE_SHIFT 32

enum pcat_tool_event {
	PCAT_NO_TOOL_EVENT,
	PCAT_DURATION_TIME,
	PCAT_USER_TIME,
	PCAT_SYSTEM_TIME,
};

/* All that goes into a perf_event_attr, and what only perf acts on. */
struct pcat_settings {
	uint32_t type;
	uint64_t words[PCAT_WORD_COUNT];
	struct pcat_modifiers modifiers;
	uint64_t period;
	bool is_frequency;
	uint32_t breakpoint_type;
	enum pcat_tool_event tool_event; /* if it is one, there is no attr */
	const char *label;		 /* may be NULL, as may the next */
	const char *perf_terms;		 /* such as "percore=1,max-stack=2" */
};

struct pcat_draft {
	const struct pcat_pmu *pmu;
	struct pcat_entry entry;
	struct pcat_settings settings;
	bool has_own_terms;
	struct pcat_strings missing; /* parameters that are still to be given */
	struct pcat_set asked_cpus;  /* from cpu= */
	bool has_asked_cpus;
	/* On a PMU with mixed cores, those that the entry is for. NULL for all. */
	const struct pcat_set *cores;
	/* The outermost alias, and the spec that it stood for; or NULL. */
	const struct pcat_entry *alias;
	const char *alias_target;
	const char *warning; /* may be NULL */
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
/*
 * Turns a draft that has just been started into that of another box, which saves placing
 * the same terms in the same format. Returns false if that box needs a start of its own.
 */
bool pcat_draft_move_to_box(struct pcat_draft *draft, const struct pcat_pmu *box);
/* The CPUs where it can count. */
const struct pcat_set *pcat_draft_cpus(const struct pcat_draft *draft);
/* Keeps the first refusal. */
int pcat_draft_refuse(struct pcat_arena *arena, struct pcat_draft *draft,
		      enum pcat_refusal refusal, const char *format, ...)
	PCAT_PRINTF(4, 5);

/* A user's term, which replaces the bits of its field. value is NULL for a bare term. */
int pcat_draft_set(struct pcat_arena *arena, struct pcat_draft *draft, const char *name,
		   const uint64_t *value);
/* The term @NAME, which picks one of CoreSight's sinks. */
int pcat_draft_set_sink(struct pcat_arena *arena, struct pcat_draft *draft,
			const char *name);
int pcat_draft_modify(struct pcat_arena *arena, struct pcat_draft *draft,
		      const struct pcat_parsed_modifiers *modifiers);
/* Refuses it if a parameter is still missing. */
int pcat_draft_finish(struct pcat_arena *arena, struct pcat_draft *draft);

bool pcat_drafts_have_accepted(const struct pcat_drafts *drafts);
/* Fails with the reason of the most telling draft. They must all be refused. */
int pcat_drafts_fail(struct pcat_diag *diag, const struct pcat_drafts *drafts);
