/* The repositories that `update` knows. */
#pragma once

#include <stdbool.h>

struct repository {
	const char *name;
	const char *import; /* the name that its tables get in the catalog */
	bool is_default;
	const char *url;
	const char *files; /* the lines of git's sparse-checkout file */
	/* A file that it must have, where those lines would fit another source too. */
	const char *landmark;
};

/* Ends in one with no name. */
extern const struct repository repositories[];
