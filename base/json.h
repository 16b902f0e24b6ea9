/* Parsing JSON, such that a failed allocation is never taken for anything else. */
#pragma once

#include <jansson.h>

/*
 * Returns 0 or -ENOMEM. For bad text, *root is NULL and error says why. The flags are
 * those of json_loads().
 */
int pcat_parse_json(const char *text, size_t flags, json_t **root, json_error_t *error);
