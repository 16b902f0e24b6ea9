/*
 * libpfm4's events as the catalog has them. Asking libpfm4 for all of them takes longer
 * than the rest of a list, so the stored ones serve while the same libpfm4 is installed.
 */
#pragma once

#include "catalog/handle/view.h"

/* Fills the view's stored_libpfm from its open catalog, if they are current. */
int pcat_libpfm_read_stored(struct pcat_view *view);

/* Appends the stored entries if there are any, else those that libpfm4 gives now. */
int pcat_libpfm_list_for_view(struct pcat_view *view, struct pcat_arena *arena,
			      struct pcat_entries *entries);
