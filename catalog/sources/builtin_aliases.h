/* Names that every machine has, for the default set of counters. */
#pragma once

#include "catalog/sources/user_names.h"

extern const struct pcat_user_name pcat_builtin_aliases[];
extern const size_t pcat_builtin_alias_count;
