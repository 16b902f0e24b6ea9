/* A YAML file as a tree with line numbers, within the limits on size and nesting. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/diag.h"

enum pcat_yaml_kind {
	PCAT_YAML_SCALAR,
	PCAT_YAML_LIST,
	PCAT_YAML_MAP,
};

struct pcat_yaml {
	enum pcat_yaml_kind kind;
	const char *path;
	size_t line;
	const char *key;  /* of a map's child; never twice in one map */
	const char *text; /* of a scalar, trimmed; quotes make no difference */
	bool is_null;	  /* a scalar that is unquoted and empty, ~ or null */
	/* Only a comma parts it from the item before, both unquoted: b in [a,b]. */
	bool is_joined;
	PCAT_VECTOR(struct pcat_yaml) children;
};

/* An empty file gives a null scalar. */
int pcat_yaml_load(struct pcat_diag *diag, struct pcat_arena *arena, const char *path,
		   struct pcat_yaml *root);
int pcat_yaml_parse(struct pcat_diag *diag, struct pcat_arena *arena, const char *path,
		    const char *text, struct pcat_yaml *root);

/* Leaves "PATH:LINE: message" and returns -EINVAL. */
#define pcat_yaml_fail(diag, node, format, ...)                                   \
	pcat_fail((diag), -EINVAL, "%s:%zu: " format, (node)->path, (node)->line, \
		  ##__VA_ARGS__)

/* Fails unless the node is of that kind. A null passes as an empty list or map. */
int pcat_yaml_expect(struct pcat_diag *diag, const struct pcat_yaml *node,
		     enum pcat_yaml_kind kind, const char *what);

/*
 * Sets values[i] to the map's child for keys[i], or to NULL. Letter case is ignored
 * and '-' is like '_'. An unknown or repeated key is an error.
 */
int pcat_yaml_pick(struct pcat_diag *diag, const struct pcat_yaml *map,
		   const char *const *keys, size_t count,
		   const struct pcat_yaml **values);
