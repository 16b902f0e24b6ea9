/* The CPUs to open an event on. */
#pragma once

#include "catalog/encode/resolve.h"

struct pcat_placement {
	const char *cpus_text; /* NULL unless CPUs were asked for */
	struct pcat_set cpus;
	const char *scope_text; /* NULL for the whole host */
	enum pcat_level scope_level;
	struct pcat_parts parts;       /* at that level */
	const struct pcat_part *scope; /* NULL if the machine has no such part */
};

/* A malformed placement is -EINVAL, and no refusal of a spec. */
int pcat_placement_parse(struct pcat_resolver *resolver,
			 const struct pmucat_placement *placement,
			 struct pcat_placement *place);

/* Sets the CPUs of an accepted draft, which may be none, and adds any warnings. */
int pcat_place_draft(struct pcat_resolver *resolver, const struct pcat_placement *place,
		     const struct pcat_draft *draft, struct pcat_set *cpus,
		     struct pcat_strings *warnings);

/* The online CPUs that the place asks for: none if the machine lacks its scope. */
int pcat_placement_wanted(struct pcat_resolver *resolver,
			  const struct pcat_placement *place, struct pcat_set *cpus);
/* For an event whose accepted drafts were all left without a CPU. */
int pcat_refuse_no_cpu(struct pcat_resolver *resolver, const struct pcat_placement *place,
		       const char *spec, const struct pcat_drafts *drafts);
