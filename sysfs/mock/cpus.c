/* The CPUs and nodes of a mock. What the facts do not know gets no file. */
#include "sysfs/machine/topology.h"
#include "sysfs/mock/builder.h"
#include "sysfs/scan/scanner.h"

/* As most distributions configure it. */
#define USUAL_KERNEL_MAX 8191
#define BITS_IN_MASK_WORD 32

struct topology {
	struct pcat_builder *builder;
	struct pcat_parts parts[PCAT_LEVEL_CPU];
	int last_cpu; /* online or not */
};

/* The files in topology/ that show the CPUs of one part. */
static const struct sibling_files {
	enum pcat_level level;
	const char *mask;
	const char *list;
} sibling_files[] = {
	{ PCAT_LEVEL_SOCKET, "package_cpus", "package_cpus_list" },
	{ PCAT_LEVEL_SOCKET, "core_siblings", "core_siblings_list" },
	{ PCAT_LEVEL_DIE, "die_cpus", "die_cpus_list" },
	{ PCAT_LEVEL_CLUSTER, "cluster_cpus", "cluster_cpus_list" },
	{ PCAT_LEVEL_CORE, "core_cpus", "core_cpus_list" },
	{ PCAT_LEVEL_CORE, "thread_siblings", "thread_siblings_list" },
};

static const char *const id_files[PCAT_LEVEL_CPU] = {
	[PCAT_LEVEL_SOCKET] = "physical_package_id",
	[PCAT_LEVEL_DIE] = "die_id",
	[PCAT_LEVEL_CLUSTER] = "cluster_id",
	[PCAT_LEVEL_CORE] = "core_id",
};

static void build_number(struct pcat_builder *builder, const char *folder,
			 const char *name, int number)
{
	pcat_build_file(builder, folder, name,
			pcat_format(builder->scratch, "%d", number));
}

static void build_list(struct pcat_builder *builder, const char *folder, const char *name,
		       const struct pcat_set *members)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	pcat_set_print(&text, members);
	pcat_build_file(builder, folder, name, pcat_buffer_text(&text));
}

/* Hexadecimal words with commas between them, the highest first. */
static void build_mask(struct topology *topology, const char *folder, const char *name,
		       const struct pcat_set *cpus)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	for (int word = topology->last_cpu / BITS_IN_MASK_WORD; word >= 0; word--) {
		unsigned int bits = 0;

		for (int bit = 0; bit < BITS_IN_MASK_WORD; bit++)
			bits |= (unsigned int)pcat_set_has(cpus,
							   word * BITS_IN_MASK_WORD + bit)
				<< bit;
		pcat_buffer_separate(&text, ",");
		pcat_buffer_printf(&text, "%08x", bits);
	}
	pcat_build_file(topology->builder, folder, name, pcat_buffer_text(&text));
}

static const struct pcat_set *siblings_of(const struct topology *topology,
					  const struct pcat_cpu *cpu,
					  enum pcat_level level)
{
	const struct pcat_parts *parts = &topology->parts[level];

	return &parts->items[pcat_find_part(parts, cpu->place[level])].cpus;
}

static void build_siblings(struct topology *topology, const char *folder,
			   const struct pcat_cpu *cpu, const struct sibling_files *files)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_set cpus;

	if (topology->builder->err || cpu->place[files->level] == PCAT_UNKNOWN)
		return;
	topology->builder->err =
		pcat_set_copy(&scratch, &cpus, siblings_of(topology, cpu, files->level));
	if (topology->builder->err)
		return;
	/* Die ids may repeat in each socket. */
	if (files->level == PCAT_LEVEL_DIE)
		pcat_set_keep(&cpus, siblings_of(topology, cpu, PCAT_LEVEL_SOCKET));
	build_mask(topology, folder, files->mask, &cpus);
	build_list(topology->builder, folder, files->list, &cpus);
}

static void build_l3(struct topology *topology, const char *cpu_folder,
		     const struct pcat_cpu *cpu)
{
	static const struct sibling_files shared = { PCAT_LEVEL_L3, "shared_cpu_map",
						     "shared_cpu_list" };
	struct pcat_builder *builder = topology->builder;
	const char *folder = pcat_build_path(
		builder, pcat_build_path(builder, cpu_folder, "cache"), "index3");

	if (cpu->place[PCAT_LEVEL_L3] == PCAT_UNKNOWN)
		return;
	pcat_build_file(builder, folder, "level", "3");
	pcat_build_file(builder, folder, "type", "Unified");
	build_number(builder, folder, "id",
		     (int)pcat_find_part(&topology->parts[PCAT_LEVEL_L3],
					 cpu->place[PCAT_LEVEL_L3]));
	build_siblings(topology, folder, cpu, &shared);
}

static const char *folder_of_cpu(struct pcat_builder *builder, int number)
{
	return pcat_format(builder->scratch, PCAT_CPUS_PATH "/cpu%d", number);
}

static void build_cpu(struct topology *topology, const struct pcat_cpu *cpu)
{
	struct pcat_builder *builder = topology->builder;
	const char *top = folder_of_cpu(builder, cpu->place[PCAT_LEVEL_CPU]);
	const char *folder = pcat_build_path(builder, top, "topology");

	pcat_build_file(builder, top, "online", "1");
	for (int level = PCAT_LEVEL_SOCKET; level < PCAT_LEVEL_CPU; level++) {
		if (id_files[level] && cpu->place[level] != PCAT_UNKNOWN)
			build_number(builder, folder, id_files[level], cpu->place[level]);
	}
	for (size_t i = 0; i < PCAT_COUNT(sibling_files); i++)
		build_siblings(topology, folder, cpu, &sibling_files[i]);
	build_l3(topology, top, cpu);
	if (cpu->midr)
		pcat_build_file(
			builder,
			pcat_build_path(builder, pcat_build_path(builder, top, "regs"),
					"identification"),
			"midr_el1", pcat_format(builder->scratch, "0x%016x", cpu->midr));
}

static void build_node(struct topology *topology, const struct pcat_part *node)
{
	struct pcat_builder *builder = topology->builder;
	const char *name = pcat_format(builder->scratch, "node%d", (int)node->key);
	const char *folder = pcat_build_path(builder, PCAT_NODES_PATH, name);
	const char *target =
		pcat_format(builder->scratch, "../../node/node%d", (int)node->key);

	build_mask(topology, folder, "cpumap", &node->cpus);
	build_list(builder, folder, "cpulist", &node->cpus);
	pcat_set_for_each(cpu, &node->cpus)
		pcat_build_link(builder, folder_of_cpu(builder, cpu), name, target);
}

static void build_nodes(struct topology *topology)
{
	static const char *const lists[] = { "online", "possible", "has_cpu" };
	struct pcat_builder *builder = topology->builder;
	struct pcat_set numbers = { 0 };

	pcat_for_each(node, &topology->parts[PCAT_LEVEL_NODE]) {
		if (builder->err || node->key == PCAT_UNKNOWN)
			continue;
		builder->err = pcat_set_add(builder->scratch, &numbers, (int)node->key);
		build_node(topology, node);
	}
	for (size_t i = 0; !pcat_set_is_empty(&numbers) && i < PCAT_COUNT(lists); i++)
		build_list(builder, PCAT_NODES_PATH, lists[i], &numbers);
}

void pcat_build_cpus(struct pcat_builder *builder)
{
	const struct pcat_facts *facts = builder->facts;
	struct topology topology = { .builder = builder };
	const struct pcat_parts *host = &topology.parts[PCAT_LEVEL_HOST];
	struct pcat_set present = { 0 };

	for (int level = 0; !builder->err && level < PCAT_LEVEL_CPU; level++)
		builder->err = pcat_group_by_id(builder->scratch, facts, level,
						&topology.parts[level]);
	if (!builder->err)
		builder->err =
			pcat_set_add_all(builder->scratch, &present, &facts->offline);
	if (!builder->err && host->count)
		builder->err =
			pcat_set_add_all(builder->scratch, &present, &host->items->cpus);
	if (builder->err || pcat_set_is_empty(&present))
		return;
	pcat_set_for_each(cpu, &present)
		topology.last_cpu = cpu;
	build_number(builder, PCAT_CPUS_PATH, "kernel_max",
		     topology.last_cpu > USUAL_KERNEL_MAX ? topology.last_cpu
							  : USUAL_KERNEL_MAX);
	build_list(builder, PCAT_CPUS_PATH, "possible", &present);
	build_list(builder, PCAT_CPUS_PATH, "present", &present);
	build_list(builder, PCAT_CPUS_PATH, "offline", &facts->offline);
	if (host->count)
		build_list(builder, PCAT_CPUS_PATH, "online", &host->items->cpus);
	pcat_set_for_each(cpu, &facts->offline)
		pcat_build_file(builder, folder_of_cpu(builder, cpu), "online", "0");
	pcat_for_each(cpu, &facts->cpus)
		build_cpu(&topology, cpu);
	build_nodes(&topology);
}
