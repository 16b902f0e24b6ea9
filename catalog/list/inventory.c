#include "catalog/list/inventory.h"

#include <stdlib.h>

#include "catalog/handle/view.h"

void pcat_inventory_free(struct pcat_inventory *inventory)
{
	if (!inventory)
		return;
	pcat_db_close(&inventory->text_index);
	pmucat_events_free(inventory->events);
	free(inventory);
}

static int renew(struct pmucat *cat)
{
	const struct pmucat_filter all = { .size = sizeof(all),
					   .flags = PMUCAT_LIST_ALL };
	struct pcat_inventory *made = calloc(1, sizeof(*made));
	int err = made ? pmucat_list_events(cat, &all, &made->events) : -ENOMEM;

	if (err) {
		free(made);
		return err;
	}
	made->user_name_count = cat->view->user_names.count;
	pcat_inventory_free(cat->view->inventory);
	cat->view->inventory = made;
	return 0;
}

int pcat_need_inventory(struct pmucat *cat, struct pcat_inventory **inventory)
{
	int err = pcat_need_view(cat);

	if (!err && (!cat->view->inventory || cat->view->inventory->user_name_count !=
						      cat->view->user_names.count))
		err = renew(cat);
	if (!err)
		*inventory = cat->view->inventory;
	return err;
}
