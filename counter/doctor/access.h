/* What this process may count, in the words that a failed open and doctor both use. */
#pragma once

#include "base/system.h"

/*
 * A cause, and what to do about it; the remedy may be "". Both are NULL without memory.
 */
struct pcat_advice {
	const char *cause;
	const char *remedy;
};

/* Each needs at least the right of the one before. */
enum pcat_reach {
	PCAT_REACH_USER_MODE,
	PCAT_REACH_KERNEL_MODE,
	PCAT_REACH_CPUS,
	PCAT_REACH_SIBLING_THREAD,
};

struct pcat_access {
	/* The errno of something that answers in the kernel's place, or 0. */
	int interception;
	bool has_seccomp_filter;
	bool has_paranoid_level;
	int paranoid_level;
	/*
	 * The level is above 2, and the kernel has the patch that gives that a meaning.
	 */
	bool forbids_all;
	/* Capabilities that the kernel honours: not those of a user namespace. */
	bool has_perfmon;
	bool has_sys_admin;
};

static inline bool pcat_is_denial(int err)
{
	return err == -EACCES || err == -EPERM || err == -ENOSYS;
}

int pcat_read_access(const struct pcat_system *system, struct pcat_access *access);

/* Why the kernel denied an open of that reach. */
struct pcat_advice pcat_explain_denial(struct pcat_arena *arena,
				       const struct pcat_access *access,
				       enum pcat_reach reach);
/* Whether the paranoid level or a filter forbids that reach. */
bool pcat_access_forbids(const struct pcat_access *access, enum pcat_reach reach);
/* Why the host has no core PMU. */
struct pcat_advice pcat_explain_no_pmu(const struct pcat_system *system);

/* "CAUSE; REMEDY", or NULL without memory. */
const char *pcat_advice_text(struct pcat_arena *arena, struct pcat_advice advice);
/* The text of a negative errno, or NULL without memory. */
const char *pcat_errno_text(struct pcat_arena *arena, int err);
