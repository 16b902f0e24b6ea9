/* Which libpfm4 would be loaded. The cache remembers that, so most runs never load it. */
#pragma once

#include "catalog/handle/view.h"

struct pcat_libpfm_installation {
	/* Tells it from other builds: "" if none is used, and NULL if its file is in
	 * flux. */
	const char *identity;
	const char *problem; /* why it cannot be loaded, or NULL */
};

/* Sets the view's libpfm_installation, and watches the files that could change it. */
int pcat_find_libpfm(struct pcat_view *view);
