/* What each version of the importers takes from the same files that earlier ones did not.
 */
#pragma once

#include "base/definition.h"

int64_t pcat_importer_version(enum pcat_source source);
/* Appends what importing again would add to an import of that version, if anything. */
void pcat_describe_importer_gains(struct pcat_buffer *text, enum pcat_source source,
				  int64_t version);
