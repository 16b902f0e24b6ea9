/*
 * Older Arm kernels refuse a generic event that names its PMU in the upper bits. These
 * are the architectural events that their driver counts for each generic one.
 */
#include "counter/opener.h"

#define PMU_TYPE_SHIFT 32
#define GENERIC(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define CACHE_READ(cache, result)                                      \
	PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache |              \
				    PERF_COUNT_HW_CACHE_OP_READ << 8 | \
				    PERF_COUNT_HW_CACHE_RESULT_##result << 16

/* Of several for one generic event, the first that the PMU has is used. */
static const struct {
	uint32_t type;
	uint32_t config;
	const char *name;
} equivalents[] = {
	{ GENERIC(CPU_CYCLES), "cpu_cycles" },
	{ GENERIC(INSTRUCTIONS), "inst_retired" },
	{ GENERIC(CACHE_REFERENCES), "l1d_cache" },
	{ GENERIC(CACHE_MISSES), "l1d_cache_refill" },
	{ GENERIC(BRANCH_INSTRUCTIONS), "br_retired" },
	{ GENERIC(BRANCH_INSTRUCTIONS), "pc_write_retired" },
	{ GENERIC(BRANCH_MISSES), "br_mis_pred" },
	{ GENERIC(BUS_CYCLES), "bus_cycles" },
	{ GENERIC(STALLED_CYCLES_FRONTEND), "stall_frontend" },
	{ GENERIC(STALLED_CYCLES_BACKEND), "stall_backend" },
	{ CACHE_READ(L1D, ACCESS), "l1d_cache" },
	{ CACHE_READ(L1D, MISS), "l1d_cache_refill" },
	{ CACHE_READ(L1I, ACCESS), "l1i_cache" },
	{ CACHE_READ(L1I, MISS), "l1i_cache_refill" },
	{ CACHE_READ(LL, ACCESS), "ll_cache_rd" },
	{ CACHE_READ(LL, MISS), "ll_cache_miss_rd" },
	{ CACHE_READ(DTLB, ACCESS), "l1d_tlb" },
	{ CACHE_READ(DTLB, MISS), "l1d_tlb_refill" },
	{ CACHE_READ(ITLB, ACCESS), "l1i_tlb" },
	{ CACHE_READ(ITLB, MISS), "l1i_tlb_refill" },
	{ CACHE_READ(BPU, ACCESS), "br_pred" },
	{ CACHE_READ(BPU, MISS), "br_mis_pred" },
};

/* A table may name events that this CPU lacks; sysfs has only those that it reports. */
static const char *find_equivalent(const struct pcat_pmu *pmu,
				   const struct perf_event_attr *attr)
{
	const struct pcat_files *events =
		&pmu->layout->folders->files[PCAT_FOLDER_EVENTS];

	if (!(attr->config >> PMU_TYPE_SHIFT))
		return NULL;
	for (size_t i = 0; i < PCAT_COUNT(equivalents); i++)
		if (equivalents[i].type == attr->type &&
		    equivalents[i].config == (uint32_t)attr->config &&
		    pcat_files_get(events, equivalents[i].name))
			return equivalents[i].name;
	return NULL;
}

int pcat_use_own_event(struct pmucat *cat, const struct pcat_pmu *pmu,
		       struct perf_event_attr *attr)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *name = find_equivalent(pmu, attr);
	const struct pmucat_config *config;
	struct pmucat_configs *configs;
	const char *spec;
	int err;

	if (!name)
		return -ENOENT;
	spec = pcat_format(&arena, "%s/%s/", pmu->name, name);
	err = spec ? pmucat_encode(cat, spec, NULL, &configs) : -ENOMEM;
	if (err)
		return err == -ENOMEM ? err : -ENOENT;
	config = pmucat_configs_get(configs, 0);
	attr->type = pmucat_config_get_type(config);
	attr->config = pmucat_config_get_word(config, 0);
	attr->config1 = pmucat_config_get_word(config, 1);
	attr->config2 = pmucat_config_get_word(config, 2);
	pmucat_configs_free(configs);
	return 0;
}
