/* Works out which CPUs the files that name none are for. */
#pragma once

#include "catalog/handle/handle.h"
#include "catalog/import/builder.h"

int pcat_import_request_build(struct pmucat *cat, struct pcat_arena *arena,
			      const struct pmucat_import_options *options,
			      struct pcat_import_request *request);
