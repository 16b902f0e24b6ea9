/* What newer importers take from the same files, that earlier ones did not. */
#pragma once

#include "db/imports.h"

int64_t pcat_importer_version(enum pcat_source source);
/* Appends what importing again would add to the import, if anything. */
void pcat_describe_importer_gains(struct pcat_buffer *text,
				  const struct pcat_db_import *import);
