/* The one line that says that a CPU's table is missing. */
#pragma once

#include "catalog/handle/view.h"

/* NULL if each core PMU has a table, or if no table could help. */
const char *pcat_table_hint(const struct pcat_view *view);
