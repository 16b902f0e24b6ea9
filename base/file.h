/* Reading the files that a user names. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

#define PCAT_SCOPED_FD PCAT_CLEANUP(pcat_close_fd)

void pcat_close_fd(int *fd);

/* Appends all that fd holds. Returns -EFBIG past limit bytes; leaves no message. */
int pcat_read_fd(int fd, size_t limit, struct pcat_buffer *contents);

/* Reads a file, or standard input for "-", into an empty buffer as it is. */
int pcat_read_bytes(struct pcat_diag *diag, const char *path, size_t limit,
		    struct pcat_buffer *bytes);

/*
 * Reads a text file, or standard input for "-", into an empty buffer as UTF-8 with
 * "\n" line ends. A byte-order mark is dropped, and UTF-16 that has one is converted.
 * Any other encoding is an error that names the line.
 */
int pcat_read_text(struct pcat_diag *diag, const char *path, size_t limit,
		   struct pcat_buffer *text);

/* The same treatment for bytes that are in the buffer already. */
int pcat_decode_text(struct pcat_diag *diag, const char *path, struct pcat_buffer *text);

/* The text after its UTF-8 byte-order mark, or all of it. */
const char *pcat_skip_byte_order_mark(const char *text);

/* Makes *path, which may be NULL, absolute, so that it outlasts a chdir(). */
int pcat_anchor_path(struct pcat_diag *diag, struct pcat_arena *arena, const char **path);
/*
 * Whether creating the file would put it among another user's files, as in the home
 * folder that root keeps under sudo. Root's folders, such as /tmp, are nobody's home.
 */
bool pcat_is_in_foreign_folder(const char *path);
/* Creates the folders that lead to the file at path. */
int pcat_make_parents(struct pcat_diag *diag, const char *path);
/* Removes a folder with all that it holds. Follows no link, and leaves no message. */
int pcat_remove_tree(const char *path);
