/*
 * Facts as bytes, for the catalog. The hardware leaves out what differs between two
 * machines of one kind: the name, the origin, type numbers and tracepoints.
 */
#pragma once

#include "sysfs/facts.h"

void pcat_pack_hardware(struct pcat_buffer *bytes, const struct pcat_facts *facts);
/* A JSON array with each PMU's type, or null, so that SQL can read it too. */
void pcat_pack_types(struct pcat_buffer *text, const struct pcat_facts *facts);
/* The names apart from the ids, since machines of one kind differ in the ids alone. */
void pcat_pack_tracepoints(struct pcat_buffer *names, struct pcat_buffer *ids,
			   const struct pcat_tracepoints *tracepoints);

/* Whether all but the name and the origin is the same. Returns 0 or -ENOMEM. */
int pcat_compare_facts(const struct pcat_facts *left, const struct pcat_facts *right,
		       bool *are_same);

/*
 * These borrow from their input. They return -EBADMSG if it is damaged, and
 * -EPROTONOSUPPORT if a newer pmucat packed it.
 */
int pcat_unpack_facts(struct pcat_arena *arena, struct pcat_bytes hardware,
		      const char *types, struct pcat_facts *facts);
int pcat_unpack_tracepoints(struct pcat_arena *arena, struct pcat_bytes names,
			    struct pcat_bytes ids, struct pcat_tracepoints *tracepoints);
