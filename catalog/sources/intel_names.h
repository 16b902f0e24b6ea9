/* What Intel's metric files call the kernel's top-down events. Lists leave these out. */
#pragma once

#include "catalog/sources/request.h"

pcat_source_reader pcat_read_intel_names;
