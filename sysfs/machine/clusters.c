#include "sysfs/machine/clusters.h"

#include <string.h>

#include "sysfs/machine/cpu_models.h"
#include "sysfs/machine/topology.h"

#define BOXES_PER_CLUSTER 2
#define MOST_CLUSTERS 6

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

/* A node that has online CPUs. */
struct cluster {
	const struct pcat_part *node;
	size_t socket; /* a position in clusters.sockets */
	size_t number; /* within that socket */
};

struct clusters {
	/* By L3 where that is known, since nodes that share none are no clusters. */
	struct pcat_parts sockets;
	PCAT_VECTOR(struct cluster) list;
	size_t per_socket; /* 0 if the machine does not tell */
};

/* Linux numbers nodes socket by socket, which shows where a node has no online CPU. */
static bool number_by_node_ids(struct clusters *clusters, size_t per_socket)
{
	pcat_for_each(cluster, &clusters->list) {
		if ((size_t)cluster->node->number / per_socket != cluster->socket)
			return false;
	}
	pcat_for_each(cluster, &clusters->list)
		cluster->number = (size_t)cluster->node->number % per_socket;
	return true;
}

static void count_per_socket(struct clusters *clusters, const size_t *nodes_in_socket)
{
	size_t most = 0;

	for (size_t i = 0; i < clusters->sockets.count; i++)
		most = nodes_in_socket[i] > most ? nodes_in_socket[i] : most;
	clusters->per_socket = most;
	for (size_t count = most; most > 1 && count <= MOST_CLUSTERS; count++) {
		if (number_by_node_ids(clusters, count)) {
			clusters->per_socket = count;
			return;
		}
	}
	/* The nodes' order must do, and it tells only if none is missing. */
	if (clusters->list.count != most * clusters->sockets.count)
		clusters->per_socket = 0;
}

static int find_clusters(struct pcat_arena *arena, const struct pcat_machine *machine,
			 struct clusters *clusters)
{
	struct pcat_parts *sockets = &clusters->sockets;
	struct pcat_parts nodes;
	size_t *nodes_in_socket;

	if (pcat_list_parts(arena, machine, PCAT_LEVEL_NODE, &nodes) ||
	    pcat_list_parts(arena, machine, PCAT_LEVEL_L3, sockets))
		return -ENOMEM;
	if ((!sockets->count || !pcat_set_is_empty(&sockets->unplaced)) &&
	    pcat_list_parts(arena, machine, PCAT_LEVEL_SOCKET, sockets))
		return -ENOMEM;
	if (!nodes.count || (nodes.count == 1 && pcat_set_is_empty(&nodes.unplaced)))
		clusters->per_socket = 1;
	if (clusters->per_socket || !pcat_set_is_empty(&nodes.unplaced) ||
	    !sockets->count)
		return 0;
	nodes_in_socket = pcat_alloc(arena, sockets->count, sizeof(*nodes_in_socket));
	if (!nodes_in_socket)
		return -ENOMEM;
	pcat_for_each(node, &nodes) {
		const struct pcat_part *socket = pcat_part_holding(sockets, &node->cpus);
		struct cluster cluster = { .node = node };

		/* A node that spans sockets is no cluster either. */
		if (!socket) {
			clusters->per_socket = pcat_set_is_empty(&sockets->unplaced);
			return 0;
		}
		cluster.socket = socket - sockets->items;
		cluster.number = nodes_in_socket[cluster.socket]++;
		if (pcat_append(arena, &clusters->list, cluster))
			return -ENOMEM;
	}
	count_per_socket(clusters, nodes_in_socket);
	return 0;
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

/* The first online CPU of the cluster, or -1. */
static int first_cpu(const struct clusters *clusters, size_t socket, size_t number)
{
	pcat_for_each(cluster, &clusters->list) {
		if (cluster->socket == socket && cluster->number == number)
			return pcat_set_next(&cluster->node->cpus, -1);
	}
	return -1;
}

/* The mask may have any CPU of each socket, since hotplug moves it for good. */
static int move_mask(struct pcat_arena *arena, struct pcat_machine *machine,
		     const struct clusters *clusters, size_t number,
		     struct pcat_set *mask)
{
	bool has_offline_cpu = !pcat_set_is_within(mask, &machine->online);
	struct pcat_set moved = { 0 };

	pcat_for_each(socket, &clusters->sockets) {
		int cpu = first_cpu(clusters, socket - clusters->sockets.items, number);

		if (!has_offline_cpu && !pcat_set_intersects(mask, &socket->cpus))
			continue;
		if (cpu < 0) {
			cpu = pcat_set_next(&socket->cpus, -1);
			if (pcat_strings_add(
				    arena, &machine->warnings,
				    "a sub-NUMA cluster has no online CPU, so its boxes are opened on CPU %d, and count as that CPU's node",
				    cpu))
				return -ENOMEM;
		}
		if (pcat_set_add(arena, &moved, cpu))
			return -ENOMEM;
	}
	/* A whole socket is offline. Its CPU stays, so that users are warned. */
	if (pcat_set_count(&moved) < pcat_set_count(mask)) {
		pcat_set_for_each(cpu, mask) {
			if (!pcat_set_has(&machine->online, cpu) &&
			    pcat_set_add(arena, &moved, cpu))
				return -ENOMEM;
		}
	}
	*mask = moved;
	return 0;
}

int pcat_move_masks_to_clusters(struct pcat_arena *arena, struct pcat_machine *machine)
{
	const struct pcat_cpu_model *cpu = pcat_cpu_model_of(machine, NULL);
	struct clusters clusters = { 0 };
	/* Boxes come in long runs with one mask and one cluster. */
	struct pcat_set before = { 0 };
	struct pcat_set after = { 0 };
	size_t previous = SIZE_MAX;

	if (!cpu->clustered)
		return 0;
	if (find_clusters(arena, machine, &clusters))
		return -ENOMEM;
	pcat_for_each(pmu, &machine->pmus) {
		const struct pcat_clustered_family *rule = rule_for(cpu, pmu);
		size_t number;

		if (!rule || pmu->problem || pmu->kind != PCAT_PMU_UNCORE ||
		    clusters.per_socket == 1)
			continue;
		number = cluster_of(rule, pmu, clusters.per_socket);
		if (number >= clusters.per_socket) {
			pmu->problem =
				"the topology does not tell which sub-NUMA cluster it serves";
			continue;
		}
		if (number != previous || !pcat_set_equal(&pmu->mask, &before)) {
			before = after = pmu->mask;
			previous = number;
			if (move_mask(arena, machine, &clusters, number, &after))
				return -ENOMEM;
		}
		pmu->mask = after;
	}
	return 0;
}
