/* The events that PMUs bring with them: those in sysfs, and a GPU's built-in ones. */
#pragma once

#include "catalog/sources/request.h"

pcat_source_reader pcat_read_pmu_events;
