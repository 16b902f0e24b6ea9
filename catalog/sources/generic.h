/* The kernel's generic hardware, cache and software events. */
#pragma once

#include "catalog/sources/request.h"

/* A name may be any spelling of a cache event. A list has only the first of each. */
pcat_source_reader pcat_read_generic;
/* For the SQL views: PMU by PMU, with a problem on each event that the kernel refuses. */
pcat_source_reader pcat_read_generic_by_pmu;
