#include "sysfs/machine/clusters.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "sysfs/machine/cpu_models.h"
#include "sysfs/machine/topology.h"

#define BOXES_PER_CLUSTER 2

static const struct pcat_clustered_family *rule_for(const struct pcat_cpu_model *cpu,
						    const struct pcat_pmu *pmu)
{
	for (const struct pcat_clustered_family *rule = cpu->clustered; rule->name;
	     rule++) {
		if (!strcmp(rule->name, pmu->family->name))
			return rule;
	}
	return NULL;
}

/* The nodes that share the first CPU's L3, or 0 if the machine does not tell. */
static size_t count_clusters(const struct pcat_machine *machine,
			     const struct pcat_parts *nodes)
{
	int first = pcat_set_next(&machine->online, -1);
	int64_t l3 = pcat_part_of(machine, first, PCAT_LEVEL_L3);
	size_t count = 0;

	if (!nodes->count)
		return 1;
	if (!pcat_set_is_empty(&nodes->unplaced))
		return 0;
	pcat_for_each(node, nodes) {
		int cpu = pcat_set_next(&node->cpus, -1);

		if (l3 != PCAT_UNKNOWN)
			count += pcat_part_of(machine, cpu, PCAT_LEVEL_L3) == l3;
		else
			count += pcat_part_of(machine, cpu, PCAT_LEVEL_SOCKET) ==
				 pcat_part_of(machine, first, PCAT_LEVEL_SOCKET);
	}
	return count;
}

/* Returns count or more if the rule cannot tell. */
static size_t cluster_of(const struct pcat_clustered_family *rule,
			 const struct pcat_pmu *pmu, size_t count)
{
	if (!count || pmu->index < 0)
		return count;
	if (rule->order) {
		if (count * BOXES_PER_CLUSTER > strlen(rule->order))
			return count;
		return rule->order[pmu->index % (count * BOXES_PER_CLUSTER)] - '0';
	}
	return pmu->family->size < count ? count
					 : pmu->index / (pmu->family->size / count);
}

static int move_mask(struct pcat_arena *arena, struct pcat_pmu *pmu, int distance)
{
	struct pcat_set moved = { 0 };

	pcat_set_for_each(cpu, &pmu->mask) {
		if (cpu + distance <= PCAT_MAX_CPU &&
		    pcat_set_add(arena, &moved, cpu + distance))
			return -ENOMEM;
	}
	pmu->mask = moved;
	return 0;
}

int pcat_move_masks_to_clusters(struct pcat_arena *arena, struct pcat_machine *machine)
{
	const struct pcat_cpu_model *cpu = pcat_cpu_model_of(machine, NULL);
	struct pcat_parts nodes = { 0 };
	bool counted = false;
	size_t count = 0;

	if (!cpu->clustered)
		return 0;
	pcat_for_each(pmu, &machine->pmus) {
		const struct pcat_clustered_family *rule = rule_for(cpu, pmu);
		size_t cluster;

		if (!rule || pmu->problem || pmu->kind != PCAT_PMU_UNCORE)
			continue;
		if (!counted) {
			if (pcat_list_parts(arena, machine, PCAT_LEVEL_NODE, &nodes))
				return -ENOMEM;
			count = count_clusters(machine, &nodes);
			counted = true;
		}
		if (count == 1)
			return 0;
		cluster = cluster_of(rule, pmu, count);
		if (cluster >= count || cluster >= nodes.count)
			pmu->problem =
				"the topology does not tell which sub-NUMA cluster it serves";
		else if (cluster &&
			 move_mask(arena, pmu,
				   pcat_set_next(&nodes.items[cluster].cpus, -1)))
			return -ENOMEM;
	}
	return 0;
}
