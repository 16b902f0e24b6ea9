/* The one table of sources. Nothing else knows their order of precedence. */
#pragma once

#include "catalog/sources/request.h"

/* A name is looked up in these steps, and the first that finds it decides. */
enum pcat_step {
	PCAT_STEP_USER = 1 << 0,
	PCAT_STEP_PMUS = 1 << 1,
	PCAT_STEP_BUILTIN = 1 << 2,
	PCAT_STEP_TRACEPOINTS = 1 << 3,
	PCAT_STEP_LIBPFM = 1 << 4,
};

/* The steps whose names are the same on every machine of a kind, and the others. */
#define PCAT_FIXED_STEPS (PCAT_STEP_PMUS | PCAT_STEP_LIBPFM)
#define PCAT_OVERLAY_STEPS (PCAT_STEP_USER | PCAT_STEP_BUILTIN | PCAT_STEP_TRACEPOINTS)

/* The part of the index that holds a source's entries. */
enum pcat_index_part {
	PCAT_IN_NAMES,
	PCAT_IN_LIBPFM, /* apart, since most runs never need libpfm4 */
	PCAT_NOT_INDEXED,
};

struct pcat_source_row {
	enum pcat_source source;
	int rank; /* rises down the table; stored in catalogs, so fixed once released */
	enum pcat_step step;
	enum pcat_index_part part;
	pcat_source_reader *read;
};

extern const struct pcat_source_row pcat_sources[];
extern const size_t pcat_source_count;

/* Of two sources, that with the lower rank wins. */
int pcat_source_rank(enum pcat_source source);
