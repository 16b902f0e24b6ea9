/* Opens a view of any machine, with a handle's tables and aliases. */
#pragma once

#include "catalog/machines/finder.h"

/* The view borrows found's facts. The handle must have no catalog open. */
int pcat_open_view(struct pmucat *cat, const struct pcat_found_machine *found,
		   struct pcat_view **view);
