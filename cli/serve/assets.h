/* The page's files and the OpenAPI description, which the build puts into the program. */
#pragma once

#include <stddef.h>

struct asset {
	const char *name;
	const unsigned char *bytes;
	size_t size;
};

/* Ends in one with no name. */
extern const struct asset assets[];

/* NULL if the path of a request names none. */
const struct asset *find_asset(const char *path);
const char *media_type_of(const struct asset *asset);
