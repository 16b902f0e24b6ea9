/* What perf's two ways to list events share. */
#pragma once

#include "catalog/import/builder.h"

struct pcat_listed_event {
	struct pcat_definition definition; /* without target and terms */
	const char *encoding;		   /* "PMU/TERMS/" */
	const char *unit;    /* the family that the PMU stands for, or NULL */
	bool is_text;	     /* and not JSON */
	const char *problem; /* set if the encoding is malformed */
};

/* Adds it, unless it is no event of a PMU. Returns 0 also where it sets the problem. */
int pcat_import_listed_event(struct pcat_import *import, struct pcat_arena *scratch,
			     struct pcat_listed_event *event);
/* For the whole list: leaves out values that perf cut, and warns of another machine. */
int pcat_check_listed_events(struct pcat_import *import, const char *path);
