/* The events that every known Mali GPU has without an imported table. */
#pragma once

#include "sysfs/machine/layout.h"
#include "sysfs/mali/products.h"

int pcat_mali_add_events(struct pcat_arena *arena,
			 const struct pcat_mali_product *product,
			 struct pcat_layout *layout);
