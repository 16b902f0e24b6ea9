/* The full-text index of an inventory. It comes from the cache where it can. */
#pragma once

#include "catalog/list/inventory.h"
#include "db/text_index.h"

/* The rows are positions in the inventory. Close *texts even after a failure. */
int pcat_open_event_texts(struct pcat_view *view, const struct pcat_inventory *inventory,
			  struct pcat_db **texts);
/* The same for an inventory that is all overlay. The arena must outlast *texts. */
int pcat_open_overlay_texts(struct pcat_view *view, struct pcat_arena *arena,
			    const struct pcat_inventory *inventory,
			    struct pcat_db **texts);
