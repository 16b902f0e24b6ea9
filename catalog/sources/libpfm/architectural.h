/*
 * libpfm4's model ix86arch: the events that every Intel core has. The library fills that
 * table from the host's CPUID, so it is of no use for another machine.
 */
#pragma once

#include "catalog/sources/entry.h"

#define PCAT_ARCHITECTURAL_MODEL "ix86arch"

struct pcat_architectural_event {
	struct pcat_definition plain;	   /* for the name alone */
	struct pcat_definition with_model; /* for "ix86arch::" and the name */
};

extern const struct pcat_architectural_event pcat_architectural_events[];
extern const size_t pcat_architectural_event_count;

struct pcat_entry pcat_architectural_entry(const struct pcat_definition *definition,
					   const struct pcat_set *pmus);
