#include "sysfs/machine/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/machine/clusters.h"
#include "sysfs/machine/cpu_models.h"
#include "sysfs/machine/families.h"
#include "sysfs/machine/topology.h"
#include "sysfs/mali/gpu.h"
#include "sysfs/scan/scanner.h"

const char *pcat_pmu_kind_name(enum pcat_pmu_kind kind)
{
	static const char *const names[] = { "core",  "uncore", "software",
					     "other", "gpu",	"tool" };

	return names[kind];
}

static enum pcat_pmu_kind kind_of(const struct pcat_pmu_facts *pmu)
{
	if (pcat_pmu_facts_is_gpu(pmu))
		return PCAT_PMU_GPU;
	if (pmu->files[PCAT_FILE_CPUS] || !strcmp(pmu->name, "cpu") ||
	    !strcmp(pmu->name, "cpum_cf"))
		return PCAT_PMU_CORE;
	if (pmu->files[PCAT_FILE_CPUMASK] ||
	    pcat_classify_maskless(pmu) == PCAT_COUNTS_ITS_DEVICE)
		return PCAT_PMU_UNCORE;
	if (!strcmp(pmu->name, "software") || !strcmp(pmu->name, "tracepoint") ||
	    !strcmp(pmu->name, "breakpoint"))
		return PCAT_PMU_SOFTWARE;
	return PCAT_PMU_OTHER;
}

/* Warns of a damaged file. If the PMU cannot do without it, that is its problem. */
static int note_damage(struct pcat_arena *arena, struct pcat_machine *machine,
		       struct pcat_pmu *pmu, enum pcat_pmu_file file,
		       const char *expected)
{
	const char *name = pcat_pmu_file_names[file];
	const char *text = pmu->facts->files[file];
	const char *warning;

	if (!text || !strcmp(text, PCAT_DAMAGED))
		warning = pcat_format(arena,
				      PCAT_DEVICES_PATH
				      "/%s/%s is missing, unreadable or not text",
				      pmu->name, name);
	else
		warning = pcat_format(
			arena, PCAT_DEVICES_PATH "/%s/%s holds '%s', which is not %s",
			pmu->name, name, text, expected);
	if (!warning)
		return -ENOMEM;
	if (file <= PCAT_FILE_CPUS && !pmu->problem)
		pmu->problem = warning;
	return pcat_append(arena, &machine->warnings, warning);
}

static int read_cpu_list(struct pcat_arena *arena, struct pcat_machine *machine,
			 struct pcat_pmu *pmu, enum pcat_pmu_file file,
			 struct pcat_set *cpus)
{
	const char *text = pmu->facts->files[file];
	int err = text ? pcat_set_parse(arena, cpus, text) : 0;

	if (!err || err == -ENOMEM)
		return err;
	*cpus = (struct pcat_set){ 0 };
	return note_damage(arena, machine, pmu, file, "a list of CPUs from 0 to 65535");
}

static int read_name(struct pcat_arena *arena, struct pcat_machine *machine,
		     struct pcat_pmu *pmu, enum pcat_pmu_file file, const char **name)
{
	const char *text = pmu->facts->files[file];

	if (pcat_equal(text, PCAT_DAMAGED))
		return note_damage(arena, machine, pmu, file, "text");
	*name = text && *text ? text : NULL;
	return 0;
}

/* Boxes come in long runs with one mask, which they can share. */
static bool has_mask_of_previous(const struct pcat_pmu *pmu)
{
	const char *text = pmu->facts->files[PCAT_FILE_CPUMASK];

	return text && pmu->position && !pmu[-1].problem &&
	       pcat_equal(text, pmu[-1].facts->files[PCAT_FILE_CPUMASK]);
}

static int mask_to_first_cpu(struct pcat_arena *arena, const struct pcat_machine *machine,
			     struct pcat_pmu *pmu)
{
	int first = pcat_set_next(&machine->online, -1);

	pmu->domain = PCAT_LEVEL_HOST;
	return pcat_set_add(arena, &pmu->mask, first < 0 ? 0 : first);
}

static int read_files(struct pcat_arena *arena, struct pcat_machine *machine,
		      struct pcat_pmu *pmu)
{
	const char *const *files = pmu->facts->files;
	struct pcat_set cpus = { 0 };
	uint64_t type;
	int err = 0;

	if (files[PCAT_FILE_TYPE] && !pcat_parse_number(files[PCAT_FILE_TYPE], &type) &&
	    type <= UINT32_MAX)
		pmu->type = (int64_t)type;
	else
		err = note_damage(arena, machine, pmu, PCAT_FILE_TYPE, "a type number");
	if (err)
		return err;
	/* Even where cpumask wins, cpus makes it a core PMU, so its damage counts. */
	err = read_cpu_list(arena, machine, pmu, PCAT_FILE_CPUS, &cpus);
	if (err)
		return err;
	if (has_mask_of_previous(pmu))
		pmu->mask = pmu[-1].mask;
	else if (files[PCAT_FILE_CPUMASK])
		err = read_cpu_list(arena, machine, pmu, PCAT_FILE_CPUMASK, &pmu->mask);
	else if (pmu->maskless == PCAT_COUNTS_ITS_DEVICE)
		err = mask_to_first_cpu(arena, machine, pmu);
	else
		pmu->mask = files[PCAT_FILE_CPUS] ? cpus : machine->online;
	if (!err)
		err = read_cpu_list(arena, machine, pmu, PCAT_FILE_ASSOCIATED_CPUS,
				    &pmu->associated);
	if (!err)
		err = read_name(arena, machine, pmu, PCAT_FILE_ALIAS, &pmu->alias);
	if (!err)
		err = read_name(arena, machine, pmu, PCAT_FILE_IDENTIFIER,
				&pmu->identifier);
	if (err || !files[PCAT_FILE_COUNTERS])
		return err;
	pmu->stated_counters = pcat_parse_counter_count(files[PCAT_FILE_COUNTERS]);
	if (!pmu->stated_counters)
		return note_damage(arena, machine, pmu, PCAT_FILE_COUNTERS,
				   PCAT_COUNTER_COUNT_FORM);
	return 0;
}

static int warn_of_layout(struct pcat_arena *arena, struct pcat_machine *machine,
			  const struct pcat_pmu *pmu)
{
	pcat_for_each(damage, &pmu->layout->damage) {
		const char *warning = pcat_format(arena, PCAT_DEVICES_PATH "/%s/%s",
						  pmu->name, *damage);

		if (!warning || pcat_append(arena, &machine->warnings, warning))
			return -ENOMEM;
	}
	return 0;
}

static int build_pmu(struct pcat_arena *arena, struct pcat_machine *machine, int position)
{
	const struct pcat_pmu_facts *facts = &machine->facts->pmus.items[position];
	struct pcat_layout *layout = &machine->layouts.items[facts->folders];
	struct pcat_pmu *pmu = &machine->pmus.items[position];

	*pmu = (struct pcat_pmu){
		.facts = facts,
		.layout = layout,
		.name = facts->name,
		.position = position,
		.kind = kind_of(facts),
		.maskless = pcat_classify_maskless(facts),
		.type = PCAT_UNKNOWN,
		.index = PCAT_UNKNOWN,
		.named_socket = PCAT_UNKNOWN,
		.root_complex = PCAT_UNKNOWN,
		.domain = PCAT_LEVEL_CPU,
	};
	if (pmu->kind == PCAT_PMU_GPU)
		return pcat_build_gpu(arena, machine, pmu,
				      &machine->layouts.items[machine->layouts.count++]);
	if (pcat_set_add(arena, &layout->pmus, position))
		return -ENOMEM;
	if (pmu->kind == PCAT_PMU_CORE && pcat_set_add(arena, &machine->cores, position))
		return -ENOMEM;
	if (read_files(arena, machine, pmu))
		return -ENOMEM;
	return warn_of_layout(arena, machine, pmu);
}

static void build_tool_pmu(struct pcat_machine *machine)
{
	static const struct pcat_pmu_facts facts = { .name = PCAT_TOOL_PMU };
	static const struct pcat_family family = { .name = PCAT_TOOL_PMU };
	static const struct pcat_folders no_folders;
	static const struct pcat_layout layout = { .folders = &no_folders };

	machine->pmus.items[machine->pmus.count] = (struct pcat_pmu){
		.facts = &facts,
		.layout = &layout,
		.family = &family,
		.name = facts.name,
		.position = (int)machine->pmus.count,
		.kind = PCAT_PMU_TOOL,
		.type = PCAT_UNKNOWN,
		.index = PCAT_UNKNOWN,
		.named_socket = PCAT_UNKNOWN,
		.root_complex = PCAT_UNKNOWN,
		.domain = PCAT_LEVEL_HOST,
	};
}

const struct pcat_pmu *pcat_machine_tool_pmu(const struct pcat_machine *machine)
{
	return &machine->pmus.items[machine->pmus.count];
}

static int drop_offline_cpus(struct pcat_arena *arena, struct pcat_machine *machine)
{
	if (pcat_set_is_empty(&machine->online)) {
		pcat_for_each(pmu, &machine->pmus)
			pmu->cpus = pmu->mask;
		return 0;
	}
	pcat_for_each(pmu, &machine->pmus) {
		if (pmu->position && pmu->mask.words == pmu[-1].mask.words) {
			pmu->cpus = pmu[-1].cpus;
			continue;
		}
		pmu->cpus = pmu->mask;
		if (pcat_set_is_within(&pmu->mask, &machine->online))
			continue;
		if (pcat_set_copy(arena, &pmu->cpus, &pmu->mask))
			return -ENOMEM;
		pcat_set_keep(&pmu->cpus, &machine->online);
	}
	return 0;
}

static int build_parts(struct pcat_arena *arena, struct pcat_machine *machine)
{
	const struct pcat_facts *facts = machine->facts;

	pcat_for_each(cpu, &facts->cpus) {
		if (pcat_set_add(arena, &machine->online, cpu->place[PCAT_LEVEL_CPU]))
			return -ENOMEM;
	}
	pcat_for_each(path, &facts->damaged) {
		const char *warning =
			pcat_format(arena, "%s is damaged or unreadable", *path);

		if (!warning || pcat_append(arena, &machine->warnings, warning))
			return -ENOMEM;
	}
	for (size_t i = 0; i < facts->folders.count; i++) {
		if (pcat_layout_build(arena, &facts->folders.items[i],
				      &machine->layouts.items[i]))
			return -ENOMEM;
	}
	for (size_t i = 0; i < facts->pmus.count; i++) {
		if (build_pmu(arena, machine, (int)i))
			return -ENOMEM;
	}
	return 0;
}

int pcat_machine_build(struct pcat_arena *arena, const struct pcat_facts *facts,
		       struct pcat_machine *machine)
{
	size_t layouts = facts->folders.count + pcat_facts_count_gpus(facts);

	*machine = (struct pcat_machine){
		.facts = facts,
		.model_of_cpu_id = pcat_cpu_model_of_id(facts->cpu_id),
		.pmus = { pcat_alloc(arena, facts->pmus.count + 1,
				     sizeof(struct pcat_pmu)),
			  facts->pmus.count, facts->pmus.count },
		.layouts = { pcat_alloc(arena, layouts, sizeof(struct pcat_layout)),
			     facts->folders.count, layouts },
	};
	if (!machine->pmus.items || !machine->layouts.items ||
	    build_parts(arena, machine) || pcat_find_families(arena, machine) ||
	    pcat_move_masks_to_clusters(arena, machine) ||
	    drop_offline_cpus(arena, machine))
		return -ENOMEM;
	build_tool_pmu(machine);
	return pcat_find_domains(machine);
}

static int compare_pmu_name(const void *name, const void *pmu)
{
	return strverscmp(name, ((const struct pcat_pmu *)pmu)->name);
}

const struct pcat_pmu *pcat_machine_find_pmu(const struct pcat_machine *machine,
					     const char *name)
{
	return bsearch(name, machine->pmus.items, machine->pmus.count,
		       sizeof(*machine->pmus.items), compare_pmu_name);
}

const char *pcat_pmu_label(const struct pcat_pmu *pmu)
{
	return pmu->kind == PCAT_PMU_CORE ? pmu->name : pmu->family->name;
}

uint32_t pcat_machine_midr(const struct pcat_machine *machine, const struct pcat_pmu *pmu)
{
	int first = pcat_set_next(pmu ? &pmu->cpus : &machine->online, -1);
	const struct pcat_cpu *cpu = pcat_facts_find_cpu(machine->facts, first);

	return cpu ? cpu->midr : 0;
}

bool pcat_pmu_has_mixed_cores(const struct pcat_machine *machine,
			      const struct pcat_pmu *pmu)
{
	uint32_t first = pmu->kind == PCAT_PMU_CORE ? pcat_machine_midr(machine, pmu) : 0;

	if (!first)
		return false;
	pcat_for_each(cpu, &machine->facts->cpus) {
		if (cpu->midr && cpu->midr != first &&
		    pcat_set_has(&pmu->cpus, cpu->place[PCAT_LEVEL_CPU]))
			return true;
	}
	return false;
}

const char *pcat_machine_describe_cpu(struct pcat_arena *arena,
				      const struct pcat_machine *machine)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pcat_strings midrs = { 0 };
	uint32_t previous = 0;

	if (machine->facts->cpu_id)
		return machine->facts->cpu_id;
	pcat_for_each(cpu, &machine->facts->cpus) {
		if (cpu->midr && cpu->midr != previous &&
		    pcat_strings_add(arena, &midrs, "0x%08" PRIx32, cpu->midr))
			return NULL;
		previous = cpu->midr;
	}
	pcat_for_each(midr, &midrs) {
		pcat_buffer_separate(&text, " ");
		pcat_buffer_add(&text, *midr);
	}
	return pcat_buffer_copy(&text, arena);
}
