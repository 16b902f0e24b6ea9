/* Names that every machine has, for the default set of counters. */
#pragma once

#include "catalog/sources/request.h"

pcat_source_reader pcat_read_builtin_aliases;
