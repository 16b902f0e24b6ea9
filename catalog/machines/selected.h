/* The machine that a handle's options select. It comes from the cache where it can. */
#pragma once

#include "catalog/machines/finder.h"

/*
 * These give a new view its facts, kind and location. The view must have looked at its
 * catalogs. The host is stored in the catalog on the way, if it is new there.
 */
int pcat_select_machine(struct pmucat *cat, struct pcat_view *view);
int pcat_select_host(struct pmucat *cat, struct pcat_view *view);
/* The same for a machine that was found already, whose facts the view borrows. */
int pcat_use_machine(struct pcat_view *view, const struct pcat_found_machine *found);

/* Tells whether the host or the path has changed. The view's watch covers the others. */
int pcat_check_selected(struct pmucat *cat, const struct pcat_view *view,
			bool *has_changed);
