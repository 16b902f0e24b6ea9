/* From a CPU's id back to the procfs files that a scan takes it from. */
#pragma once

#include "sysfs/facts.h"

/* Sets *arch to the usual name of the one architecture with such ids, or to NULL. */
int pcat_arch_of_cpu_id(const char *cpu_id, const char **arch);

/*
 * Respells *cpu_id as a scan of that architecture would give it. For an id that no scan
 * could give, returns -EINVAL and sets *example, to NULL if there are no ids at all.
 */
int pcat_respell_cpu_id(struct pcat_arena *arena, const char *arch, const char **cpu_id,
			const char **example);

struct pcat_identity_files {
	struct pcat_buffer cpuinfo;
	struct pcat_buffer sysinfo; /* these two stay empty except on s390 */
	struct pcat_buffer service_levels;
};

void pcat_identity_files_release(struct pcat_identity_files *files);
int pcat_make_identity_files(const struct pcat_facts *facts,
			     struct pcat_identity_files *files);
