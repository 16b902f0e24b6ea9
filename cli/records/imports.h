/* The records of imported tables. */
#pragma once

#include "cli/records/json.h"
#include "pmucat.h"

/* Returns a new reference. */
json_t *import_record(const struct pmucat_import *import);
