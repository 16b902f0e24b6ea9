/* From config words back to the fields that they fill. */
#pragma once

#include "catalog/inspect/inspection.h"
#include "catalog/spec/spec.h"

/* The PMU's layout, or the kernel's own for a generic event. */
struct pcat_layout pcat_layout_of_draft(const struct pcat_draft *draft);
/* The bits of a word that are in no field. A PMU without a format has none such. */
uint64_t pcat_unformatted_bits(const struct pcat_layout *layout, int word);

/*
 * Sets the encoding's fields, terms and stray bits, and notes what is odd about them.
 * Where fields overlap, it takes those that the spec names, then those of the
 * definition's terms. Either may be NULL.
 */
int pcat_read_fields(struct pcat_arena *arena, const struct pcat_draft *draft,
		     const struct pcat_spec_event *spec, const char *definition,
		     struct pmucat_encoding *encoding);
