/* From facts to a sysfs and procfs tree, for other programs to read. */
#pragma once

#include "base/diag.h"
#include "sysfs/facts.h"

/*
 * The folder must be empty or absent, and is left so on failure. Fails rather than leave
 * a tree whose scan would differ from the facts.
 */
int pcat_write_mock(struct pcat_diag *diag, const struct pcat_facts *facts,
		    const char *folder);
