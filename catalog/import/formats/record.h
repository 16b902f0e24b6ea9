/* An event as Intel's tables spell it. Linux's tables took that over, and added to it. */
#pragma once

#include "base/terms.h"
#include "catalog/import/read/json.h"

struct pcat_table_style {
	const char *topic; /* may be NULL */
	bool is_x86;
	unsigned int quirks; /* of the CPU: enum pcat_cpu_quirk */
};

/* Adds the event of that name to the table. */
int pcat_import_record(struct pcat_record *record, const char *name,
		       const struct pcat_table_style *style,
		       struct pcat_import_table *table);

/* Moves a CHA's filter to the bits that the driver takes, where Linux's tables err. */
void pcat_shift_cha_filter(const char *target, unsigned int quirks,
			   struct pcat_term *term);
