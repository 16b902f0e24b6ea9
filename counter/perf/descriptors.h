/* How many more descriptors this process can open. */
#pragma once

#include "base/diag.h"
#include "counter/doctor/access.h"

struct pcat_descriptors {
	uint64_t soft_limit;
	uint64_t hard_limit;
	uint64_t in_use;
	/* fs.file-max, or UINT64_MAX if it is unknown or does not bind this process. */
	uint64_t system_limit;
	uint64_t system_in_use;
};

int pcat_read_descriptors(const struct pcat_system *system,
			  struct pcat_descriptors *descriptors);
/* 0 if that many more fit; else -EMFILE or -ENFILE, with *advice set. */
int pcat_descriptors_allow(struct pcat_arena *arena,
			   const struct pcat_descriptors *descriptors, uint64_t needed,
			   struct pcat_advice *advice);
/* Both in turn, leaving a message. */
int pcat_check_descriptors(struct pcat_diag *diag, const struct pcat_system *system,
			   uint64_t needed);
