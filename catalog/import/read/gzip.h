/*
 * Unpacks gzip with zlib, which is loaded only for that. libarchive ignores gzip's
 * checksum, so with it alone a damaged digit would become another encoding.
 */
#pragma once

#include "catalog/import/read/archive.h"

struct pcat_gzip;

/* Returns -ENOTSUP without zlib. Leaves no message. Close it also after a failure. */
int pcat_gzip_open(const struct pcat_archive_input *input, struct pcat_gzip **gzip);
/*
 * Sets *block to the next bytes and returns their number, which is 0 at the end. Damaged
 * or incomplete data gives -EBADMSG.
 */
int pcat_gzip_read(struct pcat_gzip *gzip, const void **block);
void pcat_gzip_close(struct pcat_gzip *gzip);
