/* What the snapshot and mock commands share. */
#pragma once

#include "cli/session.h"

#define EXPORT_OPTIONS                                                            \
	{ "name", 0, "NAME", "call the machine this, in place of its own name" }, \
	{                                                                         \
		"origin", 0, "ORIGIN", "say that it is captured or modelled"      \
	}

struct pmucat_export_options export_options_of(const struct invocation *call);
/*
 * With --json, prints a record of the machine as it was written, with key set to value.
 */
void report_export(const struct invocation *call, const struct pmucat *cat,
		   const char *key, const char *value);
