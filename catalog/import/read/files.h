/* The files in a folder or an archive. Only folders and regular files are opened. */
#pragma once

#include "catalog/import/builder.h"

/* "FOLDER/NAME", or NULL without memory or if folder is NULL. */
const char *pcat_import_join(struct pcat_import *import, const char *folder,
			     const char *name);
/* The last part of the path, less the suffix if it has that. */
const char *pcat_import_stem(struct pcat_import *import, const char *path,
			     const char *suffix);

/* These follow links, and are false for NULL. */
bool pcat_import_is_folder(const struct pcat_import *import, const char *path);
bool pcat_import_is_present(const struct pcat_import *import, const char *path);

/* The sorted names in a folder that end in the suffix, without hidden ones. */
int pcat_import_list(struct pcat_import *import, const char *folder, const char *suffix,
		     struct pcat_strings *names);
/* The paths of all folders below the folder, relative to it. Links are not followed. */
int pcat_import_list_tree(struct pcat_import *import, const char *folder,
			  struct pcat_strings *folders);
/* Reads a regular file into an empty buffer, within the import's limits. */
int pcat_import_read(struct pcat_import *import, const char *path,
		     struct pcat_buffer *text);
