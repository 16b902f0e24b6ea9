/* What Linux counts for the generic events on Intel's cores. */
#pragma once

#include "catalog/hardware/design.h"

/* Each is named after the first core that has it. */
extern const uint64_t pcat_architectural_codes[], pcat_nehalem_codes[],
	pcat_sandy_bridge_codes[], pcat_ivy_bridge_codes[], pcat_golden_cove_codes[];

extern const struct pcat_cache_codes pcat_nehalem_caches, pcat_westmere_caches,
	pcat_sandy_bridge_caches, pcat_ivy_bridge_caches, pcat_haswell_caches,
	pcat_skylake_caches, pcat_sunny_cove_caches, pcat_golden_cove_caches,
	pcat_golden_cove_server_caches, pcat_bonnell_caches, pcat_silvermont_caches,
	pcat_goldmont_caches, pcat_goldmont_plus_caches, pcat_tremont_caches;

extern const struct pcat_offcore_values pcat_nehalem_offcore, pcat_sandy_bridge_offcore,
	pcat_haswell_offcore, pcat_broadwell_offcore, pcat_skylake_offcore,
	pcat_sunny_cove_server_offcore, pcat_golden_cove_offcore, pcat_lunar_lake_offcore,
	pcat_arrow_lake_offcore, pcat_panther_cove_offcore, pcat_coyote_cove_offcore,
	pcat_silvermont_offcore, pcat_knights_landing_offcore, pcat_goldmont_offcore,
	pcat_tremont_offcore, pcat_gracemont_offcore, pcat_skymont_offcore,
	pcat_darkmont_server_offcore, pcat_arctic_wolf_offcore;
