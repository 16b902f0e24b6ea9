/* A handle: its options, its last error, and its current view of a machine. */
#pragma once

#include "base/diag.h"
#include "catalog/cache/folder.h"
#include "pmucat.h"

/* In order of precedence. */
enum pcat_owner {
	PCAT_OF_USER,
	PCAT_OF_SYSTEM,
	PCAT_OWNER_COUNT,
};

struct pcat_alias_file {
	const char *name; /* as it was given, for messages */
	const char *path;
	const char *piped_text; /* kept from the first read, if the file is a pipe */
};

/* From pmucat_set_work_check(). */
struct pcat_work_check {
	bool (*may_go_on)(void *data, size_t bytes);
	void *data;
};

/* Why default catalogs were passed over. They last until the next refresh. */
struct pcat_catalog_warnings {
	struct pcat_arena arena;
	struct pcat_strings list;
};

/* Paths are absolute, and NULL where there is none. */
struct pmucat {
	struct pcat_arena arena;
	struct pcat_diag diag;
	struct pcat_work_check work_check;
	uint64_t flags;
	const char *root;
	const char *root_as_given; /* for messages; it may be relative */
	const char *machine_name;
	/* "/", except in tests; NULL if the options were refused. */
	const char *host_root;
	/* The first view, if root is a pipe and so cannot be read again. */
	struct pcat_view *piped_view;

	/* The first is the one to write to. The system's serves only beside a default. */
	const char *catalogs[PCAT_OWNER_COUNT];
	bool has_default_catalogs;
	struct pcat_catalog_warnings catalog_warnings;
	struct pcat_cache cache;

	const char *alias_folders[PCAT_OWNER_COUNT];
	PCAT_VECTOR(struct pcat_alias_file) alias_files;
	PCAT_VECTOR(const struct pcat_user_name *) added_names; /* by the program */

	struct pcat_view *view; /* NULL if it has no machine */
};

/* pmucat_open() up to the first refresh. */
int pcat_handle_new(const struct pmucat_options *options, struct pmucat **cat);

/* Fails if the handle has no machine. */
int pcat_need_view(struct pmucat *cat);
