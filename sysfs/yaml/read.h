/* From a machine file to facts. */
#pragma once

#include "base/yaml.h"
#include "sysfs/facts.h"

/* Checks the file's version, and sets *extends to its base machine's name or to NULL. */
int pcat_read_machine_head(struct pcat_diag *diag, const struct pcat_yaml *root,
			   const struct pcat_yaml **extends);

/*
 * The facts borrow from the document and from the base, which is NULL unless the file
 * extends it. Their name is NULL if the file gives none.
 */
int pcat_read_machine(struct pcat_diag *diag, struct pcat_arena *arena,
		      const struct pcat_yaml *root, const struct pcat_facts *base,
		      struct pcat_facts *facts);

/* Takes the name, the origin and the damaged paths from the marker of a mock. */
int pcat_read_marker(struct pcat_diag *diag, struct pcat_arena *arena,
		     const struct pcat_yaml *root, struct pcat_facts *facts);
