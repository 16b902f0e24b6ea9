/* The formats that can be imported. formats.c lists them. */
#pragma once

#include "catalog/import/builder.h"

/* What the user named. */
struct pcat_import_input {
	const char *path; /* as messages show it */
	const char *name; /* the last part of its real path; "stdin" for a pipe */
	bool is_folder;
	struct pcat_buffer text; /* of a file */
};

struct pcat_import_format {
	const char *description; /* for the message that lists them */
	bool is_folder;
	/* Returns 1 or 0, or fails. It looks only far enough to tell formats apart. */
	int (*recognise)(struct pcat_import *import,
			 const struct pcat_import_input *input);
	/* Fills the import, and may take the input's text. */
	int (*load)(struct pcat_import *import, struct pcat_import_input *input);
};

extern const struct pcat_import_format pcat_linux_tree_format;
extern const struct pcat_import_format pcat_intel_repository_format;
extern const struct pcat_import_format pcat_intel_file_format;
extern const struct pcat_import_format pcat_arm_repository_format;
extern const struct pcat_import_format pcat_arm_file_format;
extern const struct pcat_import_format pcat_arm_telemetry_repository_format;
extern const struct pcat_import_format pcat_arm_telemetry_file_format;
extern const struct pcat_import_format pcat_perf_list_format;
extern const struct pcat_import_format pcat_perf_text_format;
extern const struct pcat_import_format pcat_mali_database_format;

/* Fills an import that has only its diag, arena and request. "-" is standard input. */
int pcat_import_load(struct pcat_import *import, const char *path);
