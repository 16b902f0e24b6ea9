/*
 * The models that libpfm4 has beside a CPU's own: ix86arch, perf, perf_raw, rapl and a
 * few that repeat a kernel PMU's events. The library fills their tables from the host
 * that it runs on, so they are answered here from the machine, without loading it.
 */
#pragma once

#include "base/nearest.h"
#include "catalog/encode/names.h"

bool pcat_libpfm_is_shared_model(const struct pcat_machine *machine, const char *model);
/* Appends the names of those that the machine has, with commas between. */
void pcat_libpfm_add_shared_models(const struct pcat_machine *machine,
				   struct pcat_buffer *names);

/* For what follows "model::". Gives at least one draft, or refuses. */
int pcat_libpfm_lookup_in_shared_model(struct pcat_resolver *resolver, const char *model,
				       struct pcat_word name,
				       const struct pcat_set *allowed,
				       struct pcat_drafts *drafts);

/* For a name without a model, after the CPU's own models have added their drafts. */
int pcat_libpfm_lookup_shared(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
			      struct pcat_drafts *drafts);

void pcat_libpfm_offer_shared_names(const struct pcat_machine *machine,
				    struct pcat_nearest *nearest);
