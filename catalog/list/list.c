/* The list of a machine's events. */
#include <stdlib.h>

#include "catalog/list/filter.h"
#include "catalog/list/inventory.h"
#include "catalog/list/umask_groups.h"
#include "catalog/list/winners.h"

static int add_if_wanted(const struct pcat_filter *filter,
			 const struct pmucat_event *event, struct pmucat_events *events)
{
	if (!event || !pcat_filter_wants(filter, event))
		return 0;
	return pcat_append(&events->arena, &events->list, *event);
}

/* The fixed events and the overlay are each in list order, so they are interleaved. */
static int add_wanted(const struct pcat_inventory *inventory,
		      const struct pcat_filter *filter, struct pmucat_events *events)
{
	const struct pcat_event_list *overlay = &inventory->overlay;
	size_t next = 0;
	int err = 0;

	for (size_t i = 0; !err && i < inventory->listing->count; i++) {
		const struct pmucat_event *fixed;

		err = pcat_inventory_get(inventory, i, &fixed);
		while (!err && fixed && next < overlay->count &&
		       pcat_compare_listed(fixed, &overlay->items[next]) >= 0)
			err = add_if_wanted(filter, &overlay->items[next++], events);
		if (!err)
			err = add_if_wanted(filter, fixed, events);
	}
	while (!err && next < overlay->count)
		err = add_if_wanted(filter, &overlay->items[next++], events);
	return err;
}

static int list_events(struct pmucat *cat, const struct pmucat_filter *given,
		       struct pmucat_events *events)
{
	struct pcat_inventory inventory;
	struct pcat_filter filter;
	int err = pcat_read_filter(cat, &events->arena, given, &filter);

	if (!err)
		err = pcat_take_inventory(cat->view, &events->arena, true, &inventory);
	if (!err)
		err = add_wanted(&inventory, &filter, events);
	if (!err && (filter.given.flags & PMUCAT_LIST_GROUPED))
		err = pcat_group_events(events);
	return err ? err : pcat_finish_list(cat->view, events);
}

int pmucat_list_events(struct pmucat *cat, const struct pmucat_filter *filter,
		       struct pmucat_events **events)
{
	struct pmucat_events *list = calloc(1, sizeof(*list));
	int err = list ? list_events(cat, filter, list) : -ENOMEM;

	if (err)
		pmucat_events_free(list);
	else
		*events = list;
	return pcat_done(&cat->diag, err);
}
