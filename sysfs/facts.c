#include "sysfs/facts.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const char *const pcat_folder_names[PCAT_FOLDER_COUNT] = { "format", "events", "caps",
							   "sinks" };

const char *const pcat_pmu_file_names[PCAT_FILE_COUNT] = {
	"type",	      "cpumask",  "cpus",    "associated_cpus", "alias",
	"identifier", "counters", "gpuinfo", "gpu_driver",
};

const char *const pcat_level_names[PCAT_LEVEL_COUNT] = {
	"host", "socket", "die", "node", "l3", "cluster", "core", "cpu",
};

const char *pcat_origin_name(enum pcat_origin origin)
{
	return origin == PCAT_CAPTURED ? "captured" : "modelled";
}

bool pcat_origin_from_name(const char *name, enum pcat_origin *origin)
{
	if (pcat_equal_nocase(name, "captured"))
		*origin = PCAT_CAPTURED;
	else if (pcat_equal_nocase(name, "modelled") ||
		 pcat_equal_nocase(name, "modeled"))
		*origin = PCAT_MODELLED;
	else
		return false;
	return true;
}

int pcat_parse_counter_count(const char *text)
{
	uint64_t count;

	if (pcat_parse_number(text, &count) || count > PCAT_MOST_GENERAL_COUNTERS)
		return 0;
	return (int)count;
}

void pcat_facts_init(struct pcat_facts *facts)
{
	*facts = (struct pcat_facts){ .nmi_watchdog = PCAT_UNKNOWN };
}

int pcat_facts_add_cpu(struct pcat_arena *arena, struct pcat_facts *facts, int number)
{
	struct pcat_cpu cpu = { 0 };

	for (int level = PCAT_LEVEL_SOCKET; level < PCAT_LEVEL_CPU; level++)
		cpu.place[level] = PCAT_UNKNOWN;
	cpu.place[PCAT_LEVEL_CPU] = number;
	return pcat_append(arena, &facts->cpus, cpu);
}

int pcat_facts_add_pmu(struct pcat_arena *arena, struct pcat_facts *facts,
		       const struct pcat_pmu_facts *pmu,
		       const struct pcat_folders *folders)
{
	struct pcat_pmu_facts added = *pmu;

	added.folders = facts->folders.count;
	if (pcat_append(arena, &facts->folders, *folders))
		return -ENOMEM;
	return pcat_append(arena, &facts->pmus, added);
}

static int compare_files(const void *left, const void *right)
{
	return strcmp(((const struct pcat_file *)left)->name,
		      ((const struct pcat_file *)right)->name);
}

void pcat_files_sort(struct pcat_files *files)
{
	pcat_sort(files, compare_files);
}

const char *pcat_files_get(const struct pcat_files *files, const char *name)
{
	const struct pcat_file wanted = { .name = name };
	const struct pcat_file *file;

	if (!files->count)
		return NULL;
	file = bsearch(&wanted, files->items, files->count, sizeof(wanted),
		       compare_files);
	return file ? file->text : NULL;
}

static int compare_pmus(const void *left, const void *right)
{
	return strverscmp(((const struct pcat_pmu_facts *)left)->name,
			  ((const struct pcat_pmu_facts *)right)->name);
}

/* Names and texts have no control characters but tabs, so these separate them. */
static void describe_folders(struct pcat_buffer *text, struct pcat_folders *folders)
{
	for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++) {
		pcat_files_sort(&folders->files[folder]);
		pcat_for_each(file, &folders->files[folder]) {
			pcat_buffer_add(text, file->name);
			pcat_buffer_add(text, "\n");
			pcat_buffer_add(text, file->text);
			pcat_buffer_add(text, "\n");
		}
		pcat_buffer_add(text, "\f");
	}
}

static int merge_equal_folders(struct pcat_arena *arena, struct pcat_facts *facts)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	__typeof__(facts->folders) distinct = { 0 };
	struct pcat_map first_users = { 0 };

	pcat_for_each(pmu, &facts->pmus) {
		struct pcat_folders *folders = &facts->folders.items[pmu->folders];
		const struct pcat_pmu_facts *first;
		const char *key;

		pcat_buffer_clear(&text);
		describe_folders(&text, folders);
		if (text.failed)
			return -ENOMEM;
		first = pcat_map_get(&first_users, text.bytes);
		pmu->folders = first ? first->folders : distinct.count;
		if (first)
			continue;
		key = pcat_buffer_copy(&text, &scratch);
		if (!key || pcat_map_put(&scratch, &first_users, key, pmu) ||
		    pcat_append(arena, &distinct, *folders))
			return -ENOMEM;
	}
	facts->folders = distinct;
	return 0;
}

static void sort_without_repeats(struct pcat_strings *list)
{
	size_t kept = 0;

	pcat_sort(list, pcat_compare_strings);
	pcat_for_each(item, list) {
		if (!kept || strcmp(list->items[kept - 1], *item))
			list->items[kept++] = *item;
	}
	list->count = kept;
}

int pcat_facts_finish(struct pcat_arena *arena, struct pcat_facts *facts)
{
	pcat_sort(&facts->pmus, compare_pmus);
	pcat_files_sort(&facts->tracepoints.ids);
	pcat_files_sort(&facts->constants);
	sort_without_repeats(&facts->damaged);
	return merge_equal_folders(arena, facts);
}

static int compare_cpu_number(const void *number, const void *cpu)
{
	return *(const int *)number -
	       ((const struct pcat_cpu *)cpu)->place[PCAT_LEVEL_CPU];
}

struct pcat_cpu *pcat_facts_find_cpu(const struct pcat_facts *facts, int number)
{
	if (!facts->cpus.count)
		return NULL;
	return bsearch(&number, facts->cpus.items, facts->cpus.count,
		       sizeof(*facts->cpus.items), compare_cpu_number);
}

bool pcat_pmu_facts_is_gpu(const struct pcat_pmu_facts *pmu)
{
	return pmu->files[PCAT_FILE_GPUINFO] || pmu->files[PCAT_FILE_GPU_DRIVER];
}

size_t pcat_facts_count_gpus(const struct pcat_facts *facts)
{
	size_t count = 0;

	pcat_for_each(pmu, &facts->pmus)
		count += pcat_pmu_facts_is_gpu(pmu);
	return count;
}

bool pcat_facts_has_pmu(const struct pcat_facts *facts, const char *name)
{
	pcat_for_each(pmu, &facts->pmus) {
		if (!strcmp(pmu->name, name))
			return true;
	}
	return false;
}
