/* Writing the files that a user names. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

/* Leaves no message. */
int pcat_write_fd(int fd, struct pcat_bytes bytes);

/*
 * Replaces the file at path, or the one that it links to, in one step, so that a failure
 * leaves the old contents. A device or a pipe is written to as it is.
 */
int pcat_replace_file(struct pcat_diag *diag, const char *path, struct pcat_bytes bytes);
