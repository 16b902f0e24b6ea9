/* All of a view's events, and the indexes over them. Each is built on first use. */
#pragma once

#include "catalog/encode/events.h"
#include "catalog/handle/handle.h"

struct pcat_inventory {
	struct pmucat_events *events;	/* deprecated and unavailable ones too */
	size_t user_name_count;		/* a program may add more later */
	struct pcat_db *text_index;	/* its rows are positions in the events */
	struct pcat_patterns *patterns; /* in the events' arena */
};

/* It lasts until the handle gains a name, so answers must copy what they show. */
int pcat_need_inventory(struct pmucat *cat, struct pcat_inventory **inventory);
void pcat_inventory_free(struct pcat_inventory *inventory);
