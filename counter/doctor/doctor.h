/* Why counting works or fails. */
#pragma once

#include "base/system.h"
#include "pmucat.h"

/* pmucat_diagnose() on any kernel; with NULL, on the machine's files alone. */
int pcat_diagnose(const struct pcat_system *system, struct pmucat *cat,
		  struct pmucat_findings **findings);
