/* From facts to a machine file. Equal facts give equal bytes. */
#pragma once

#include "base/diag.h"
#include "sysfs/facts.h"

/* Fails, with a message, rather than give a file that would read back otherwise. */
int pcat_write_machine(struct pcat_diag *diag, const struct pcat_facts *facts,
		       struct pcat_buffer *text);
/* What a mock's tree cannot show: the name, the origin and the damaged paths. */
int pcat_write_marker(const struct pcat_facts *facts, struct pcat_buffer *text);
