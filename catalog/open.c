/* Open, refresh and close: where the parts of a view are put together. */
#include "catalog/open.h"

#include <stdlib.h>

#include "catalog/encode/own_names.h"
#include "catalog/index/index.h"
#include "catalog/machines/selected.h"
#include "catalog/machines/summary.h"
#include "catalog/sources/alias_files.h"

/* For a NULL found, it is the machine that the handle's options select. */
static int fill_view(struct pmucat *cat, const struct pcat_found_machine *found,
		     struct pcat_view *view)
{
	int err = pcat_view_look_at_catalogs(cat, view);

	if (!err)
		err = found ? pcat_use_machine(view, found)
			    : pcat_select_machine(cat, view);
	if (!err)
		err = pcat_describe_view(view);
	if (!err)
		err = pcat_index_open(view);
	if (!err)
		err = pcat_load_user_names(cat, view);
	return err ? err : pcat_warn_of_hidden_events(view);
}

int pcat_open_view(struct pmucat *cat, const struct pcat_found_machine *found,
		   struct pcat_view **view)
{
	int err;

	*view = pcat_view_new(cat);
	err = *view ? fill_view(cat, found, *view) : -ENOMEM;
	if (err)
		pcat_view_release(view);
	return err;
}

int pmucat_open(const struct pmucat_options *options, struct pmucat **cat)
{
	int err = pcat_handle_new(options, cat);

	return err ? err : pmucat_refresh(*cat);
}

void pmucat_close(struct pmucat *cat)
{
	if (!cat)
		return;
	pcat_view_release(&cat->view);
	pcat_arena_release(&cat->catalog_warnings.arena);
	pcat_diag_clear(&cat->diag);
	pcat_arena_release(&cat->arena);
	free(cat);
}

/* What cannot be looked at counts as changed, and the refresh then gives the reason. */
bool pmucat_is_stale(struct pmucat *cat)
{
	bool has_changed = false;

	if (!cat->view)
		return !(cat->flags & PMUCAT_NO_MACHINE);
	if (pcat_view_sees_change(cat->view) ||
	    pcat_check_selected(cat, cat->view, &has_changed))
		has_changed = true;
	pcat_done(&cat->diag, 0);
	return has_changed;
}

/* A failed first open keeps its new warnings, since they may explain the failure. */
static int replace_view(struct pmucat *cat)
{
	struct pcat_catalog_warnings dropped = cat->catalog_warnings;
	struct pcat_view *view = NULL;
	int err = 0;

	cat->catalog_warnings = (struct pcat_catalog_warnings){ 0 };
	if (!(cat->flags & PMUCAT_NO_MACHINE))
		err = pcat_open_view(cat, NULL, &view);
	if (err && cat->view) {
		pcat_arena_release(&cat->catalog_warnings.arena);
		cat->catalog_warnings = dropped;
		return err;
	}
	pcat_arena_release(&dropped.arena);
	pcat_view_release(&cat->view);
	cat->view = view;
	return err;
}

int pmucat_refresh(struct pmucat *cat)
{
	if (!cat->host_root)
		return pcat_fail(&cat->diag, -EINVAL,
				 "the handle's options were refused");
	if (cat->view && !pmucat_is_stale(cat))
		return 0;
	return pcat_done(&cat->diag, replace_view(cat));
}
