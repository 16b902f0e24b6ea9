/*
 * Makes the entries of a new tree. The first failure is remembered, and later calls do
 * nothing. A NULL path or text stands for a string that could not be allocated.
 */
#pragma once

#include "base/diag.h"
#include "sysfs/facts.h"

struct pcat_builder {
	struct pcat_diag *diag;
	struct pcat_arena *scratch;
	const struct pcat_facts *facts;
	const char *label; /* of the tree, for messages */
	int fd;		   /* of its top */
	size_t size;
	int err;
};

/* Joins a folder's path and a name, which must not be able to lead anywhere else. */
const char *pcat_build_path(struct pcat_builder *builder, const char *folder,
			    const char *name);

/* These create the folders on the way. */
void pcat_build_folder(struct pcat_builder *builder, const char *path);
void pcat_build_bytes(struct pcat_builder *builder, const char *folder, const char *name,
		      struct pcat_bytes bytes);
/* Writes one line, or for PCAT_DAMAGED a byte that is no text. */
void pcat_build_file(struct pcat_builder *builder, const char *folder, const char *name,
		     const char *text);
void pcat_build_link(struct pcat_builder *builder, const char *folder, const char *name,
		     const char *target);

void pcat_build_cpus(struct pcat_builder *builder);
