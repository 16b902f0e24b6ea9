/* The machine files that are built into the library, by base/embed.cmake. */
#pragma once

#include <stddef.h>

struct pcat_stock_machine {
	const char *name;
	const unsigned char *text;
	size_t size;
};

/* In order of their names, and ending in one without a name. */
extern const struct pcat_stock_machine pcat_stock_machines[];
