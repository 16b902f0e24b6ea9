#include "sysfs/machine/topology.h"

#include <string.h>

static int64_t part_of_cpu(const struct pcat_cpu *cpu, enum pcat_level level)
{
	int64_t socket = cpu->place[PCAT_LEVEL_SOCKET];

	if (level != PCAT_LEVEL_DIE)
		return cpu->place[level];
	/* Die ids repeat in each socket, and a socket that shows no dies is one die. */
	if (socket == PCAT_UNKNOWN)
		return PCAT_UNKNOWN;
	return socket << 32 | ((int64_t)cpu->place[PCAT_LEVEL_DIE] + 1);
}

int64_t pcat_part_of(const struct pcat_machine *machine, int cpu, enum pcat_level level)
{
	const struct pcat_cpu *found;

	if (level == PCAT_LEVEL_HOST)
		return 0;
	if (level == PCAT_LEVEL_CPU)
		return cpu;
	found = pcat_facts_find_cpu(machine->facts, cpu);
	return found ? part_of_cpu(found, level) : PCAT_UNKNOWN;
}

static int compare_keys(const void *left, const void *right)
{
	int64_t first = *(const int64_t *)left;
	int64_t second = *(const int64_t *)right;

	return (first > second) - (first < second);
}

/* Whether the level puts each of the CPUs in a part of its own. */
static bool separates(const struct pcat_machine *machine, const struct pcat_set *cpus,
		      enum pcat_level level, int64_t *keys)
{
	size_t count = 0;

	pcat_set_for_each(cpu, cpus) {
		keys[count] = pcat_part_of(machine, cpu, level);
		if (keys[count] == PCAT_UNKNOWN ||
		    (count && keys[count] == keys[count - 1]))
			return false;
		count++;
	}
	pcat_sort_items(keys, count, sizeof(*keys), compare_keys);
	for (size_t i = 1; i < count; i++) {
		if (keys[i] == keys[i - 1])
			return false;
	}
	return true;
}

/* Whether the part around the PMU's CPU is just its associated CPUs. */
static bool is_associated_part(const struct pcat_machine *machine,
			       const struct pcat_pmu *pmu, enum pcat_level level)
{
	int64_t part = pcat_part_of(machine, pcat_set_next(&pmu->cpus, -1), level);

	if (part == PCAT_UNKNOWN)
		return false;
	pcat_for_each(cpu, &machine->facts->cpus) {
		if ((part_of_cpu(cpu, level) == part) !=
		    pcat_set_has(&pmu->associated, cpu->place[PCAT_LEVEL_CPU]))
			return false;
	}
	return true;
}

static enum pcat_level domain_of(const struct pcat_machine *machine,
				 const struct pcat_pmu *pmu, enum pcat_level family_level)
{
	if (pcat_set_is_empty(&pmu->associated) || pcat_set_count(&pmu->cpus) != 1)
		return family_level;
	for (enum pcat_level level = family_level; level < PCAT_LEVEL_COUNT; level++) {
		if (is_associated_part(machine, pmu, level))
			return level;
	}
	return family_level;
}

static int find_family_domain(struct pcat_arena *scratch, struct pcat_machine *machine,
			      const struct pcat_family *family)
{
	enum pcat_level level = PCAT_LEVEL_HOST;
	struct pcat_set online = { 0 };
	struct pcat_set masked = { 0 };
	const uint64_t *last_mask = NULL;
	bool is_partly_unknown = false;
	int64_t *keys;

	pcat_set_for_each(position, &family->pmus) {
		const struct pcat_pmu *pmu = &machine->pmus.items[position];

		/* Boxes with one mask share its words. */
		if (!pmu->facts->files[PCAT_FILE_CPUMASK] ||
		    (last_mask && pmu->mask.words == last_mask))
			continue;
		last_mask = pmu->mask.words;
		is_partly_unknown |= pcat_set_is_empty(&pmu->mask);
		if (pcat_set_add_all(scratch, &online, &pmu->cpus) ||
		    pcat_set_add_all(scratch, &masked, &pmu->mask))
			return -ENOMEM;
	}
	keys = pcat_alloc(scratch, pcat_set_count(&online), sizeof(*keys));
	if (!keys)
		return -ENOMEM;
	/* An offline or unknown CPU in a mask stands for a part that is not seen. */
	if (is_partly_unknown || pcat_set_count(&masked) > 1)
		level = PCAT_LEVEL_SOCKET;
	while (!separates(machine, &online, level, keys))
		level++;
	pcat_set_for_each(position, &family->pmus) {
		struct pcat_pmu *pmu = &machine->pmus.items[position];

		if (pmu->facts->files[PCAT_FILE_CPUMASK])
			pmu->domain = domain_of(machine, pmu, level);
	}
	return 0;
}

int pcat_find_domains(struct pcat_machine *machine)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };

	pcat_for_each(family, &machine->families) {
		if (find_family_domain(&scratch, machine, *family))
			return -ENOMEM;
	}
	return 0;
}

int pcat_domain_cpus(struct pcat_arena *arena, const struct pcat_machine *machine,
		     const struct pcat_pmu *pmu, int cpu, struct pcat_set *cpus)
{
	int64_t part = pcat_part_of(machine, cpu, pmu->domain);

	*cpus = (struct pcat_set){ 0 };
	if (!pcat_set_is_empty(&pmu->associated) && pcat_set_count(&pmu->mask) == 1) {
		if (pcat_set_copy(arena, cpus, &pmu->associated))
			return -ENOMEM;
		if (!pcat_set_is_empty(&machine->online))
			pcat_set_keep(cpus, &machine->online);
		return 0;
	}
	if (pmu->domain != PCAT_LEVEL_CPU && part != PCAT_UNKNOWN) {
		pcat_for_each(other, &machine->facts->cpus) {
			if (part_of_cpu(other, pmu->domain) == part &&
			    pcat_set_add(arena, cpus, other->place[PCAT_LEVEL_CPU]))
				return -ENOMEM;
		}
	}
	return pcat_set_add(arena, cpus, cpu);
}

size_t pcat_find_part(const struct pcat_parts *parts, int64_t key)
{
	size_t low = 0;

	for (size_t high = parts->count; low < high;) {
		size_t middle = (low + high) / 2;

		if (parts->items[middle].key < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static int add_to_part(struct pcat_arena *arena, struct pcat_parts *parts, int64_t key,
		       int cpu)
{
	const struct pcat_part added = { .key = key };
	size_t at = pcat_find_part(parts, key);

	if (at == parts->count || parts->items[at].key != key) {
		if (pcat_append(arena, parts, added))
			return -ENOMEM;
		memmove(&parts->items[at + 1], &parts->items[at],
			(parts->count - at - 1) * sizeof(added));
		parts->items[at] = added;
	}
	return pcat_set_add(arena, &parts->items[at].cpus, cpu);
}

static int group_cpus(struct pcat_arena *arena, const struct pcat_facts *facts,
		      int64_t (*key_of)(const struct pcat_cpu *, enum pcat_level),
		      enum pcat_level level, struct pcat_parts *parts)
{
	*parts = (struct pcat_parts){ 0 };
	pcat_for_each(cpu, &facts->cpus) {
		if (add_to_part(arena, parts, key_of(cpu, level),
				cpu->place[PCAT_LEVEL_CPU]))
			return -ENOMEM;
	}
	return 0;
}

static int64_t id_of_cpu(const struct pcat_cpu *cpu, enum pcat_level level)
{
	return cpu->place[level];
}

static int64_t midr_of_cpu(const struct pcat_cpu *cpu, enum pcat_level level)
{
	(void)level;
	return cpu->midr ? (int64_t)cpu->midr : PCAT_UNKNOWN;
}

int pcat_group_by_id(struct pcat_arena *arena, const struct pcat_facts *facts,
		     enum pcat_level level, struct pcat_parts *parts)
{
	return group_cpus(arena, facts, id_of_cpu, level, parts);
}

int pcat_group_by_midr(struct pcat_arena *arena, const struct pcat_facts *facts,
		       struct pcat_parts *parts)
{
	return group_cpus(arena, facts, midr_of_cpu, PCAT_LEVEL_CPU, parts);
}

int pcat_list_parts(struct pcat_arena *arena, const struct pcat_machine *machine,
		    enum pcat_level level, struct pcat_parts *parts)
{
	if (group_cpus(arena, machine->facts, part_of_cpu, level, parts))
		return -ENOMEM;
	if (parts->count && parts->items[0].key == PCAT_UNKNOWN) {
		parts->unplaced = parts->items[0].cpus;
		parts->items++;
		parts->count--;
		parts->capacity--;
	}
	pcat_for_each(part, parts)
		part->number =
			(int)(level == PCAT_LEVEL_NODE ? part->key : part - parts->items);
	return 0;
}

const struct pcat_part *pcat_part_holding(const struct pcat_parts *parts,
					  const struct pcat_set *cpus)
{
	if (pcat_set_is_empty(cpus))
		return NULL;
	pcat_for_each(part, parts) {
		if (pcat_set_is_within(cpus, &part->cpus))
			return part;
	}
	return NULL;
}

int64_t pcat_pmu_socket(const struct pcat_pmu *pmu, const struct pcat_parts *sockets)
{
	const struct pcat_part *socket = pcat_part_holding(sockets, &pmu->cpus);

	if (pmu->named_socket != PCAT_UNKNOWN)
		return pmu->named_socket;
	if (!socket || pmu->kind != PCAT_PMU_UNCORE ||
	    (pmu->domain == PCAT_LEVEL_HOST && sockets->count > 1))
		return PCAT_UNKNOWN;
	return socket->number;
}
