/* What #NAME stands for in a formula. None of it comes from the host. */
#pragma once

#include "sysfs/machine/machine.h"

/* The constants that tell what is counted, rather than what the machine has. */
#define PCAT_CORE_WIDE "core_wide"
#define PCAT_COUNTS_IDLE "counts_idle"

struct pcat_constant {
	const char *name;
	/* For those CPUs, or for the whole machine if NULL. NaN if it does not tell. */
	double (*read)(const struct pcat_machine *machine, const struct pcat_set *cpus,
		       const struct pcat_constant *constant);
	int what;	    /* for read: a level, a folder or the value */
	bool varies;	    /* from one part of a machine to another */
	bool is_of_core;    /* it is read for the CPUs of the metric's core PMU */
	bool may_come_late; /* a file of counts can give it, so a metric may lack it */
};

/* Case is ignored. NULL for an unknown name. */
const struct pcat_constant *pcat_find_constant(const char *name);

/*
 * How many parts of that level hold some of the CPUs; all CPUs for NULL. NaN if unknown.
 */
double pcat_count_parts(const struct pcat_machine *machine, const struct pcat_set *cpus,
			enum pcat_level level);
/* Whether the CPUs include every online thread of their cores. */
bool pcat_are_whole_cores(const struct pcat_machine *machine,
			  const struct pcat_set *cpus);
