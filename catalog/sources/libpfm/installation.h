/* Which libpfm4 would be loaded. The cache remembers that, so most runs never load it. */
#pragma once

#include "catalog/handle/view.h"

struct pcat_libpfm_installation {
	/* Identifies the build: "" for none, and NULL while its file changes. */
	const char *identity;
	const char *problem; /* why it cannot be loaded, or NULL */
};

/* Sets the view's libpfm_installation, and watches the files that could change it. */
int pcat_find_libpfm(struct pcat_view *view);
