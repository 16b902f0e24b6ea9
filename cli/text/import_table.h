/* Lists of imports, as `import` and `tables` show them. */
#pragma once

#include "cli/arguments.h"

/* How many digits of a commit people see. */
#define SHORT_COMMIT 12

/* Prints one row or JSON record for each. */
void print_imports(const struct invocation *call, const struct pmucat_imports *imports);
/* Prints a row for each table that the machine takes, or for all. Returns how many. */
size_t print_import_tables(const struct pmucat_imports *imports, bool all);
