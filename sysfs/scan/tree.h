/*
 * Every read of sysfs or procfs. Only folders and regular files are opened, and no link
 * is followed out of the root. Functions return -ENOENT for what is absent, -ENOMEM, or
 * another negative errno for what is there but cannot be read. They leave no message.
 */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

struct pcat_dir {
	int fd;
	const char *root;   /* without links, and "" for "/" */
	const char *path;   /* from the root, as it was asked for */
	bool *met_io_error; /* set by a read that fails or is denied; may be NULL */
	struct pcat_arena *scratch; /* holds the paths and listings */
};

#define PCAT_SCOPED_DIR PCAT_CLEANUP(pcat_dir_close)
#define PCAT_NO_DIR ((struct pcat_dir){ .fd = -1 })

int pcat_dir_open_root(struct pcat_diag *diag, struct pcat_arena *scratch,
		       const char *path, struct pcat_dir *root);
/* The path may have several parts, but no "..". */
int pcat_dir_open(const struct pcat_dir *parent, const char *path, struct pcat_dir *dir);
void pcat_dir_close(struct pcat_dir *dir);

/* The path of an entry from the root, in the arena. */
char *pcat_dir_path(struct pcat_arena *arena, const struct pcat_dir *dir,
		    const char *name);
/* The entries' names, sorted, without those that start with a dot. */
int pcat_dir_list(const struct pcat_dir *dir, struct pcat_strings *names);
/* Appends the start of a file: all of it, or more than limit bytes and -EFBIG. */
int pcat_dir_read_bytes(const struct pcat_dir *dir, const char *path, size_t limit,
			struct pcat_buffer *bytes);

/*
 * Reads a one-line file into the arena, trimmed. Sets *text to NULL if it is absent and
 * to PCAT_DAMAGED if it is unreadable or no text, so only lack of resources fails.
 */
int pcat_dir_read(struct pcat_arena *arena, const struct pcat_dir *dir, const char *path,
		  const char **text);

/* Whether err says that this process, not the tree, is at fault. */
bool pcat_is_resource_error(int err);
