#include "catalog/hardware/intel_generic.h"

/* clang-format off */
/* Cycles, instructions, cache references and misses, branches and misses, bus cycles. */
#define ARCHITECTURAL 0x3c, 0xc0, 0x4f2e, 0x412e, 0xc4, 0xc5, 0x13c
#define CODES(name) const uint64_t pcat_##name##_codes[PCAT_GENERIC_HARDWARE_EVENTS]

/* Then stalls of the front end and of the back end, and reference cycles. */
CODES(architectural) = { ARCHITECTURAL, 0, 0, 0x300 };
CODES(nehalem) = { ARCHITECTURAL, 0x180010e, 0x1803fb1, 0x300 };
CODES(sandy_bridge) = { ARCHITECTURAL, 0x180010e, 0x18001b1, 0x300 };
CODES(ivy_bridge) = { ARCHITECTURAL, 0x180010e, 0, 0x300 };
CODES(golden_cove) = { ARCHITECTURAL, 0, 0, 0x13c };

/* The columns are loads, stores and prefetches, each followed by its misses. */
const struct pcat_cache_codes pcat_nehalem_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x10b, 0x151, 0x20b, 0x251, 0x14e, 0x24e },
	[PERF_COUNT_HW_CACHE_L1I] = { 0x380, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0xf40, 0x108, 0xf41, 0x10c },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0x1c0, 0x20c8 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0x3e8 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
} };

const struct pcat_cache_codes pcat_westmere_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x10b, 0x151, 0x20b, 0x251, 0x14e, 0x24e },
	[PERF_COUNT_HW_CACHE_L1I] = { 0x380, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x10b, 0x108, 0x20b, 0x10c },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0x1c0, 0x185 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0x3e8 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
} };

const struct pcat_cache_codes pcat_sandy_bridge_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0xf1d0, 0x151, 0xf2d0, 0x851, 0, 0x24e },
	[PERF_COUNT_HW_CACHE_L1I] = { 0, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0x108, 0x82d0, 0x149 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0x1085, 0x185 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
} };

const struct pcat_cache_codes pcat_ivy_bridge_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0xf1d0, 0x151, 0xf2d0, 0x851, 0, 0x24e },
	[PERF_COUNT_HW_CACHE_L1I] = { 0, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0x8108, 0x82d0, 0x149 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0x1085, 0x185 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
} };

const struct pcat_cache_codes pcat_haswell_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x81d0, 0x151, 0x82d0 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0x108, 0x82d0, 0x149 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0x6085, 0x185 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
} };

const struct pcat_cache_codes pcat_skylake_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x81d0, 0x151, 0x82d0 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0, 0x283 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0xe08, 0x82d0, 0xe49 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0x2085, 0xe85 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
} };

const struct pcat_cache_codes pcat_sunny_cove_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x81d0, 0x151, 0x82d0 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0, 0x283 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0xe08, 0x82d0, 0xe49 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0, 0xe85 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
} };

const struct pcat_cache_codes pcat_golden_cove_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x81d0, 0xe124, 0x82d0 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0, 0xe424 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x12a, 0x12a, 0x12a, 0x12a },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0xe12, 0x82d0, 0xe13 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0, 0xe11 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0x4c4, 0x4c5 },
} };

const struct pcat_cache_codes pcat_golden_cove_server_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x81d0, 0xe124, 0x82d0 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0, 0xe424 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x12a, 0x12a, 0x12a, 0x12a },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0xe12, 0x82d0, 0xe13 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0, 0xe11 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0x4c4, 0x4c5 },
	[PERF_COUNT_HW_CACHE_NODE] = { 0x12a, 0x12a },
} };

const struct pcat_cache_codes pcat_bonnell_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x2140, 0, 0x2240 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0x380, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x4f29, 0x4129, 0x4f2a, 0x412a },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x2140, 0x508, 0x2240, 0x608 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0xc0, 0x282 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
} };

const struct pcat_cache_codes pcat_silvermont_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0, 0x104 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0x380, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0, 0x804 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0xc0, 0x40205 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
} };

const struct pcat_cache_codes pcat_goldmont_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x81d0, 0, 0x82d0 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0x380, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0, 0x82d0 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0xc0, 0x481 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
} };

const struct pcat_cache_codes pcat_goldmont_plus_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x81d0, 0, 0x82d0 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0x380, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0xe08, 0x82d0, 0xe49 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0xc0, 0x481 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
} };

const struct pcat_cache_codes pcat_tremont_caches = { {
	[PERF_COUNT_HW_CACHE_L1D] = { 0x81d0, 0, 0x82d0 },
	[PERF_COUNT_HW_CACHE_L1I] = { 0x380, 0x280 },
	[PERF_COUNT_HW_CACHE_LL] = { 0x1b7, 0x1b7, 0x1b7, 0x1b7 },
	[PERF_COUNT_HW_CACHE_DTLB] = { 0x81d0, 0xe08, 0x82d0, 0xe49 },
	[PERF_COUNT_HW_CACHE_ITLB] = { 0, 0x481 },
	[PERF_COUNT_HW_CACHE_BPU] = { 0xc4, 0xc5 },
} };

const struct pcat_offcore_values pcat_nehalem_offcore = {
	.last_level = { 0xf701, 0xf001, 0xf70a, 0xf00a, 0xf730, 0xf030 },
	.node = { 0x7001, 0x2001, 0x700a, 0x200a, 0x7030, 0x2030 },
};

const struct pcat_offcore_values pcat_sandy_bridge_offcore = {
	.last_level = { 0x10081, 0x3fffc00081, 0x10102, 0x3fffc00102, 0x10030, 0x3fffc00030 },
	.node = { 0x1fffc00081, 0x1fff800081, 0x1fffc00102, 0x1fff800102, 0x1fffc00030, 0x1fff800030 },
};

const struct pcat_offcore_values pcat_haswell_offcore = {
	.last_level = { 0x10001, 0x3fb8400001, 0x10002, 0x3fb8400002 },
	.node = { 0x1f80400001, 0x1fb8000001, 0x1f80400002, 0x1fb8000002 },
};

const struct pcat_offcore_values pcat_broadwell_offcore = {
	.last_level = { 0x10001, 0x1fbc000001, 0x10002, 0x1fbc000002 },
	.node = { 0x1f84000001, 0x1fb8000001, 0x1f84000002, 0x1fb8000002 },
};

const struct pcat_offcore_values pcat_skylake_offcore = {
	.last_level = { 0x3fc0010001, 0x3ffc020001, 0x3fc0010002, 0x3ffc020002 },
	.node = { 0x1fc4000001, 0x1ff8000001, 0x1fc4000002, 0x1ff8000002 },
};

const struct pcat_offcore_values pcat_sunny_cove_server_offcore = {
	.last_level = { 0x10001, 0x3fbfc00001, 0x3f3ffc0002, 0x3f3fc00002 },
	.node = { 0x104000001, 0x730000001, 0x104000002, 0x730000002 },
};

const struct pcat_offcore_values pcat_golden_cove_offcore = {
	.last_level = { 0x10001, 0x3fbfc00001, 0x10002, 0x3fbfc00002 },
};

const struct pcat_offcore_values pcat_lunar_lake_offcore = {
	.last_level = { 0x10001, 0x9e7fa000001, 0x10002, 0x9e7fa000002 },
};

const struct pcat_offcore_values pcat_arrow_lake_offcore = {
	.last_level = { 0x10001, 0xfe7f8000001, 0x10002, 0xfe7f8000002 },
};

const struct pcat_offcore_values pcat_panther_cove_offcore = {
	.last_level = { 0x4000000000000001, 0xfffff000000001, 0x4000000000000002, 0xfffff000000002 },
};

const struct pcat_offcore_values pcat_coyote_cove_offcore = {
	.last_level = { 0x4000000000000001, 0xff03f000000001, 0x4000000000000002, 0xff03f000000002 },
};

const struct pcat_offcore_values pcat_silvermont_offcore = {
	.last_level = { 0x10001, 0, 0x10002, 0x3680000002, 0x10030, 0x3680000030 },
};

const struct pcat_offcore_values pcat_knights_landing_offcore = {
	.last_level = { 0x10001, 0, 0x10002, 0x3f81f80002, 0x10030, 0x3f81f80030 },
};

const struct pcat_offcore_values pcat_goldmont_offcore = {
	.last_level = { 0x10001, 0x3600000001, 0x10002, 0x3600000002, 0x10030, 0x3600000030 },
};

const struct pcat_offcore_values pcat_tremont_offcore = {
	.last_level = { 0x10001, 0x3f04000001, 0x10002, 0x3f04000002 },
};

const struct pcat_offcore_values pcat_gracemont_offcore = {
	.last_level = { 0x10001, 0x3f84400001, 0x10002, 0x3f84400002 },
};

const struct pcat_offcore_values pcat_skymont_offcore = {
	.last_level = { 0x10001, 0x13fbfc00001, 0x10002, 0x13fbfc00002 },
};

const struct pcat_offcore_values pcat_darkmont_server_offcore = {
	.last_level = { 0x10001, 0x33fbfc00001, 0x10002, 0x33fbfc00002 },
};

const struct pcat_offcore_values pcat_arctic_wolf_offcore = {
	.last_level = { 0x4000000000000009, 0xff03f000000009, 0x400000000000000a, 0xff03f00000000a },
};
/* clang-format on */
