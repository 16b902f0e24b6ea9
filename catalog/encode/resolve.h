/* From one event of a spec to a draft on each PMU that it names. */
#pragma once

#include "base/limits.h"
#include "catalog/encode/draft.h"
#include "catalog/index/merge.h"

struct pcat_resolver {
	struct pcat_view *view;
	const struct pcat_machine *machine;
	struct pcat_diag *diag;
	struct pcat_arena *arena;	 /* holds the drafts */
	const struct pcat_arena *answer; /* counts for the work check too; may be NULL */
	bool is_quiet;			 /* the caller has no use for "did you mean" */

	/* The aliases that are being expanded, and how many have been. */
	const struct pcat_definition *aliases[PCAT_MAX_ALIAS_DEPTH];
	size_t alias_depth;
	size_t alias_steps;

	/* All tracepoints, once a glob needs them, and the work that globs have made. */
	struct pcat_entries tracepoints;
	bool has_tracepoints;
	size_t globs;
	size_t glob_matches;

	/* The last refusal was of a name that no source has in any form. */
	bool met_unknown_name;
	/* A refusal came down to this, which the counters can say more about. */
	bool met_missing_core_pmu;
};

struct pcat_resolver pcat_resolver_for(struct pcat_view *view, struct pcat_arena *arena);

/*
 * Gives a draft for each PMU that has the event, at least one of them accepted; or
 * refuses. Parameters may still be missing. allowed limits the PMUs, and may be NULL.
 */
int pcat_resolve(struct pcat_resolver *resolver, const struct pcat_spec_event *event,
		 const struct pcat_set *allowed, struct pcat_drafts *drafts);

/* The same for a whole event of a spec: a draft that lacks a parameter is refused. */
int pcat_resolve_whole(struct pcat_resolver *resolver,
		       const struct pcat_spec_event *event, struct pcat_drafts *drafts);

/* Appends a draft of the entry on that PMU; on mixed cores, perhaps one for each kind. */
int pcat_add_draft(struct pcat_resolver *resolver, const struct pcat_entry *entry,
		   int pmu, struct pcat_drafts *drafts);
/* Appends a draft with no name and no terms on each of the PMUs. */
int pcat_add_blank_drafts(struct pcat_resolver *resolver, const struct pcat_set *pmus,
			  struct pcat_drafts *drafts);
int pcat_modify_drafts(struct pcat_resolver *resolver, const struct pcat_word *parts,
		       size_t count, enum pcat_dialect dialect,
		       struct pcat_drafts *drafts);
