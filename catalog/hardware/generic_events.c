#include "catalog/hardware/generic_events.h"

#include "base/terms.h"

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define LOADS(cache) PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache
#define LOAD_MISSES(cache)  \
	PERF_TYPE_HW_CACHE, \
		PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_RESULT_MISS << 16

/* Of several for one generic event, the driver takes the first that the core has. */
static const struct arm_event {
	uint32_t type;
	uint32_t id;
	const char *name;
	uint64_t code;
} arm_events[] = {
	{ HARDWARE(CPU_CYCLES), "cpu_cycles", 0x11 },
	{ HARDWARE(INSTRUCTIONS), "inst_retired", 0x08 },
	{ HARDWARE(CACHE_REFERENCES), "l1d_cache", 0x04 },
	{ HARDWARE(CACHE_MISSES), "l1d_cache_refill", 0x03 },
	{ HARDWARE(BRANCH_INSTRUCTIONS), "br_retired", 0x21 },
	{ HARDWARE(BRANCH_INSTRUCTIONS), "pc_write_retired", 0x0c },
	{ HARDWARE(BRANCH_MISSES), "br_mis_pred", 0x10 },
	{ HARDWARE(BUS_CYCLES), "bus_cycles", 0x1d },
	{ HARDWARE(STALLED_CYCLES_FRONTEND), "stall_frontend", 0x23 },
	{ HARDWARE(STALLED_CYCLES_BACKEND), "stall_backend", 0x24 },
	{ LOADS(L1D), "l1d_cache", 0x04 },
	{ LOAD_MISSES(L1D), "l1d_cache_refill", 0x03 },
	{ LOADS(L1I), "l1i_cache", 0x14 },
	{ LOAD_MISSES(L1I), "l1i_cache_refill", 0x01 },
	{ LOADS(LL), "ll_cache_rd", 0x36 },
	{ LOAD_MISSES(LL), "ll_cache_miss_rd", 0x37 },
	{ LOADS(DTLB), "l1d_tlb", 0x25 },
	{ LOAD_MISSES(DTLB), "l1d_tlb_refill", 0x05 },
	{ LOADS(ITLB), "l1i_tlb", 0x26 },
	{ LOAD_MISSES(ITLB), "l1i_tlb_refill", 0x02 },
	{ LOADS(BPU), "br_pred", 0x12 },
	{ LOAD_MISSES(BPU), "br_mis_pred", 0x10 },
};

/* x86 and POWER have a file of this name in events/ for each one that they count. */
static const char *const hardware_files[PCAT_GENERIC_HARDWARE_EVENTS] = {
	"cpu-cycles",
	"instructions",
	"cache-references",
	"cache-misses",
	"branch-instructions",
	"branch-misses",
	"bus-cycles",
	"stalled-cycles-frontend",
	"stalled-cycles-backend",
	"ref-cycles",
};

static bool has_event(const struct pcat_pmu *pmu, const char *name)
{
	return pcat_files_get(&pmu->layout->folders->files[PCAT_FOLDER_EVENTS], name);
}

/* A real folder has both of these, but one that was written by hand need not be whole. */
static bool lists_all(const struct pcat_pmu *pmu, const char *cycles,
		      const char *instructions)
{
	return has_event(pmu, cycles) && has_event(pmu, instructions);
}

static enum pcat_generic_support counts_if(bool condition)
{
	return condition ? PCAT_GENERIC_COUNTS : PCAT_GENERIC_REFUSED;
}

static struct pcat_generic_mapping map_hardware(const struct pcat_design *design,
						const struct pcat_pmu *pmu, uint32_t id)
{
	struct pcat_generic_mapping mapping = { .support = PCAT_GENERIC_REFUSED };

	if (id >= PCAT_GENERIC_HARDWARE_EVENTS)
		return mapping;
	if (design->hardware_codes)
		mapping.config = design->hardware_codes[id];
	if (has_event(pmu, hardware_files[id]))
		mapping.sysfs_name = hardware_files[id];
	if (mapping.sysfs_name || lists_all(pmu, "cpu-cycles", "instructions"))
		mapping.support = counts_if(mapping.sysfs_name);
	else if (design->hardware_codes && design->cache_codes)
		mapping.support = counts_if(mapping.config);
	else
		mapping.support = PCAT_GENERIC_UNVERIFIED;
	return mapping;
}

static struct pcat_generic_mapping map_cache(const struct pcat_design *design,
					     const struct pcat_pmu *pmu, uint32_t id)
{
	struct pcat_generic_mapping mapping = { .support = PCAT_GENERIC_REFUSED };
	const struct pcat_offcore_values *offcore = design->offcore_values;
	uint8_t cache = (uint8_t)id;
	uint8_t operation = (uint8_t)(id >> 8);
	uint8_t result = (uint8_t)(id >> 16);
	int column = operation * PERF_COUNT_HW_CACHE_RESULT_MAX + result;

	if (cache >= PCAT_GENERIC_CACHES || result >= PERF_COUNT_HW_CACHE_RESULT_MAX ||
	    column >= PCAT_CACHE_COLUMNS || !pcat_kernel_knows_cpu(pmu))
		return mapping;
	if (!design->cache_codes)
		return (struct pcat_generic_mapping){ .support =
							      PCAT_GENERIC_UNVERIFIED };
	mapping.config = design->cache_codes->codes[cache][column];
	mapping.support = counts_if(mapping.config);
	if (offcore && cache == PERF_COUNT_HW_CACHE_LL)
		mapping.config1 = offcore->last_level[column];
	if (offcore && cache == PERF_COUNT_HW_CACHE_NODE)
		mapping.config1 = offcore->node[column];
	return mapping;
}

/* The first row for the generic event that the PMU has; any row if pmu is NULL. */
static const struct arm_event *find_arm_event(const struct pcat_pmu *pmu, uint32_t type,
					      uint32_t id)
{
	for (size_t i = 0; i < PCAT_COUNT(arm_events); i++) {
		if (arm_events[i].type == type && arm_events[i].id == id &&
		    (!pmu || has_event(pmu, arm_events[i].name)))
			return &arm_events[i];
	}
	return NULL;
}

const char *pcat_arm_event_for(const struct pcat_pmu *pmu, uint32_t type, uint64_t config)
{
	const struct arm_event *event = find_arm_event(pmu, type, (uint32_t)config);

	return event ? event->name : NULL;
}

static struct pcat_generic_mapping map_on_arm(const struct pcat_design *design,
					      const struct pcat_pmu *pmu, uint32_t type,
					      uint32_t id)
{
	struct pcat_generic_mapping mapping = { .support = PCAT_GENERIC_REFUSED };
	const struct arm_event *event = find_arm_event(pmu, type, id);

	if (event)
		return (struct pcat_generic_mapping){ .support = PCAT_GENERIC_COUNTS,
						      .sysfs_name = event->name,
						      .config = event->code };
	if (type == PERF_TYPE_HW_CACHE)
		mapping = map_cache(design, pmu, id);
	if (mapping.config || lists_all(pmu, "cpu_cycles", "inst_retired"))
		return mapping;
	event = find_arm_event(NULL, type, id);
	if (event)
		mapping =
			(struct pcat_generic_mapping){ .support = PCAT_GENERIC_UNVERIFIED,
						       .config = event->code };
	return mapping;
}

struct pcat_generic_mapping pcat_map_generic(const struct pcat_machine *machine,
					     const struct pcat_pmu *pmu, uint32_t type,
					     uint64_t config)
{
	const struct pcat_design *design = pcat_design_of(machine, pmu);
	uint32_t id = (uint32_t)config;
	struct pcat_generic_mapping mapping;

	if (design->flags & PCAT_IS_ARM_PMUV3)
		mapping = map_on_arm(design, pmu, type, id);
	else if (type == PERF_TYPE_HARDWARE)
		mapping = map_hardware(design, pmu, id);
	else
		mapping = map_cache(design, pmu, id);
	/* A core PMU is taken to have cycles and instructions. */
	if (type == PERF_TYPE_HARDWARE && id <= PERF_COUNT_HW_INSTRUCTIONS)
		mapping.support = PCAT_GENERIC_COUNTS;
	return mapping;
}

/* Kernels differ in the code of ref-cycles. A damaged file leaves *config as it is. */
static int read_sysfs_code(const struct pcat_pmu *pmu, const char *name, uint64_t *config)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_files *events =
		&pmu->layout->folders->files[PCAT_FOLDER_EVENTS];
	struct pcat_terms terms = { 0 };
	uint64_t code = 0;
	int err = pcat_terms_parse(&scratch, pcat_files_get(events, name), &terms);

	if (err)
		return err == -ENOMEM ? err : 0;
	pcat_for_each(term, &terms) {
		const struct pcat_field *field =
			pcat_layout_find_field(pmu->layout, term->name);

		if (!field || field->word)
			return 0;
		code |= pcat_field_pack(field, term->value);
	}
	*config = code;
	return 0;
}

int pcat_find_generic_code(const struct pcat_machine *machine, const struct pcat_pmu *pmu,
			   uint32_t type, uint64_t config,
			   struct pcat_generic_mapping *mapping)
{
	*mapping = pcat_map_generic(machine, pmu, type, config);
	if (!mapping->sysfs_name ||
	    (pcat_design_of(machine, pmu)->flags & PCAT_HAS_ALTERNATIVE_CODES))
		return 0;
	return read_sysfs_code(pmu, mapping->sysfs_name, &mapping->config);
}
