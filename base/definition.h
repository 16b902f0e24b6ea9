/* What every source of events yields. */
#pragma once

#include "base/packing.h"

/* catalog/sources/sources.c gives their order of precedence. */
enum pcat_source {
	PCAT_SOURCE_ALIAS,
	PCAT_SOURCE_USER,
	PCAT_SOURCE_INTEL,
	PCAT_SOURCE_ARM,
	PCAT_SOURCE_LINUX,
	PCAT_SOURCE_SYSFS,
	PCAT_SOURCE_PERF_LIST,
	PCAT_SOURCE_GENERIC,
	PCAT_SOURCE_BUILTIN,
	PCAT_SOURCE_TRACEPOINT,
	PCAT_SOURCE_LIBPFM,
	PCAT_SOURCE_SPEC, /* no name: terms, a raw value or a breakpoint */
	PCAT_SOURCE_COUNT,
};

const char *pcat_source_name(enum pcat_source source);
/* Returns PCAT_SOURCE_COUNT for an unknown name. */
enum pcat_source pcat_source_from_name(const char *name);

/* Stored in catalogs, so the numbers are fixed. */
enum pcat_precise {
	PCAT_PRECISE_UNKNOWN = 0,
	PCAT_PRECISE_SUPPORTED = 1,
	PCAT_PRECISE_REQUIRED = 2,
};

/* Strings other than name, target and terms may be NULL. */
struct pcat_definition {
	const char *name;
	const char *target; /* a PMU or family; "" for the core PMUs */
	const char *terms;
	const char *description;
	const char *long_description;
	const char *topic;
	const char *unit;
	const char *errata;
	const char *counters; /* a list such as "0-3", or "fixed" */
	const char *problem;  /* why it cannot be used on any machine */
	const char *filter;   /* a register that the table leaves to the user */
	double scale;	      /* 0 stands for 1 */
	uint64_t period;      /* the suggested one, or 0 */
	enum pcat_precise precise;
	bool deprecated;
	bool per_pkg;
	bool snapshot;
};

/* Replaces the definition's strings by copies in the arena. */
int pcat_definition_adopt(struct pcat_arena *arena, struct pcat_definition *definition);

/* For the cache, whose files no other build reads. */
void pcat_put_definition(struct pcat_buffer *bytes,
			 const struct pcat_definition *definition);
void pcat_get_definition(struct pcat_unpacker *unpacker,
			 struct pcat_definition *definition);
