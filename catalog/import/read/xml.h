/* An XML file as a tree with line numbers. */
#pragma once

#include "catalog/import/builder.h"

struct pcat_xml {
	const char *name;
	const char *path;
	size_t line;
	const char
		*text; /* of an element without children, with single blanks; else "" */
	const char **attributes; /* names and values in turn, ending in NULL */
	PCAT_VECTOR(struct pcat_xml *) children;
};

/* Fails unless the root has that name. The tree is in the arena, and borrows the path. */
int pcat_xml_load(struct pcat_import *import, struct pcat_arena *arena, const char *path,
		  const char *root_name, const struct pcat_xml **root);

/* These are NULL if there is none, or it is empty. */
const char *pcat_xml_attribute(const struct pcat_xml *element, const char *name);
const char *pcat_xml_child_text(const struct pcat_xml *element, const char *name);

/* The first child of that name from *position on, which then moves past it; or NULL. */
const struct pcat_xml *pcat_xml_next(const struct pcat_xml *element, const char *name,
				     size_t *position);

/* Leaves "PATH:LINE: message" and returns -EINVAL. */
#define pcat_xml_fail(import, element, format, ...)                            \
	pcat_fail((import)->diag, -EINVAL, "%s:%zu: " format, (element)->path, \
		  (element)->line, ##__VA_ARGS__)
