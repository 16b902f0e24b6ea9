/* A handle: its options, its last error, and its current view of a machine. */
#pragma once

#include "catalog/sources/user_names.h"
#include "db/db.h"
#include "pmucat.h"

struct pcat_view;

struct pmucat {
	struct pcat_arena arena;
	struct pcat_diag diag;
	uint64_t flags;
	const char *root; /* NULL unless given, as is the machine's name */
	const char *machine_name;
	const struct pcat_found_machine *given_machine; /* if set, it overrides both */
	const char *host_root;				/* "/", except in tests */
	const char *catalog_path; /* NULL if there is no place for one */
	bool is_default_catalog;
	const char
		*system_catalog_path; /* NULL unless its tables serve this handle too */
	struct pcat_strings alias_files;
	struct pcat_user_names added; /* from code */
	struct pcat_view *view;	      /* NULL if it has no machine */
};

/* pmucat_open() up to the first refresh. */
int pcat_handle_new(const struct pmucat_options *options, struct pmucat **cat);

/* Fails if the handle has no machine. */
int pcat_need_view(struct pmucat *cat);

/* Begins to write to the handle's catalog, after giving up any read lock of its own. */
int pcat_begin_write(struct pmucat *cat, struct pcat_db **db);
/* Begins to read it. Sets *db to NULL if there is none. */
int pcat_begin_read(struct pmucat *cat, struct pcat_db **db);
