/* A machine's facts from a path or a stock name. */
#pragma once

#include "base/diag.h"
#include "sysfs/facts.h"

/* In a mock's top folder. */
#define PCAT_MARKER_NAME "pmucat-mock.yaml"

/* Where 'extends' looks for a name before the stock machines. */
struct pcat_base_finder {
	/* Sets *found, and the facts if it is true. */
	int (*find)(void *context, struct pcat_arena *arena, const char *name,
		    struct pcat_facts *facts, bool *found);
	void *context;
};

/* The finder may be NULL. A file that gives no name is called after its path. */
int pcat_load_file(struct pcat_diag *diag, struct pcat_arena *arena, const char *path,
		   const struct pcat_base_finder *finder, struct pcat_facts *facts);

/* As pcat_scan(), and with the name and origin that a mock's marker gives. */
int pcat_load_tree(struct pcat_diag *diag, struct pcat_arena *arena, const char *root,
		   struct pcat_facts *facts);

/* Sets *found, and the facts if it is true. */
int pcat_load_stock(struct pcat_diag *diag, struct pcat_arena *arena, const char *name,
		    struct pcat_facts *facts, bool *found);

/* The last part of the path, less ".yaml" or ".yml"; NULL without memory. */
const char *pcat_name_from_path(struct pcat_arena *arena, const char *path);
/* Whether a word that names a machine is a path by its form alone. */
bool pcat_looks_like_path(const char *word);
bool pcat_is_folder(const char *path);
