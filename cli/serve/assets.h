/* The page's files and the OpenAPI description, which the build puts into the program. */
#pragma once

#include <stddef.h>

struct asset {
	const char *name;
	const char *type;
	const unsigned char *bytes;
	size_t size;
};

/* Ends in one with no name. */
extern const struct asset assets[];
