/* Reads the tables out of an archive, with libarchive, which is loaded only for that. */
#pragma once

#include "catalog/import/builder.h"
#include "catalog/import/read/members.h"

/* How much of a file's start tells whether it is an archive. */
#define PCAT_ARCHIVE_START 512

bool pcat_is_archive(struct pcat_bytes start);

struct pcat_archive_input {
	const char *path;	 /* for messages */
	int fd;			 /* at the file's start; or -1 */
	struct pcat_bytes bytes; /* its start, or without a descriptor all of it */
};

/*
 * Adds the members that may be tables to the top folder. One compressed file gives a
 * member of the name that is given.
 */
int pcat_read_archive(struct pcat_import *import, const struct pcat_archive_input *input,
		      const char *name, struct pcat_arena *arena,
		      struct pcat_member *top);
