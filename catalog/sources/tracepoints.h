/*
 * A machine's tracepoints. The host's are read when first asked for and are never
 * stored: probes come and go without notice, and users differ in what they may read.
 */
#pragma once

#include "catalog/handle/view.h"

/* At least those of the category, loosely matched; all for NULL. */
int pcat_view_tracepoints(struct pcat_view *view, const char *category,
			  const struct pcat_tracepoints **tracepoints);
int pcat_load_stored_tracepoints(struct pcat_view *view);
int pcat_read_stored_tracepoints(struct pcat_db *db, struct pcat_arena *arena,
				 int64_t names_id, int64_t ids_id,
				 struct pcat_tracepoints *tracepoints);

/* Appends the tracepoints that are loosely called category:name; all for NULLs. */
int pcat_tracepoints_find(struct pcat_view *view, struct pcat_arena *arena,
			  const char *category, const char *name,
			  struct pcat_entries *entries);

/* Why the machine shows no tracepoints, or NULL if it shows them. */
const char *pcat_tracepoints_hint(const struct pcat_view *view,
				  const struct pcat_tracepoints *tracepoints);
