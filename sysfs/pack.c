/*
 * Part of the catalog's format, in the encoding of base/packing.h. Packed hardware starts
 * with the parts of version 1. Hardware that needs more goes on with a higher version
 * number and that version's parts, so what 1.0 stored keeps its bytes and its digest.
 */
#include "sysfs/pack.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/packing.h"
#include "base/text.h"

/* Stands in for a valid type, whose number is stored with the machine. */
#define TYPE_ELSEWHERE "0"

#define NEWEST_VERSION 2
#define FOLDERS_IN_VERSION_1 3
#define LEVELS_IN_VERSION_1 8

_Static_assert(
	PCAT_FOLDER_COUNT == PCAT_FOLDER_SINKS + 1 &&
		PCAT_LEVEL_COUNT == LEVELS_IN_VERSION_1,
	"add a new folder or level at the end of its enum, and pack it in a new version");

/* Version 2 stores any other file of a PMU with its name, so a new one needs no code. */
static const enum pcat_pmu_file files_in_version_1[] = {
	PCAT_FILE_TYPE,	   PCAT_FILE_CPUMASK,
	PCAT_FILE_CPUS,	   PCAT_FILE_ASSOCIATED_CPUS,
	PCAT_FILE_ALIAS,   PCAT_FILE_IDENTIFIER,
	PCAT_FILE_GPUINFO, PCAT_FILE_GPU_DRIVER,
};

static bool is_in_version_1(enum pcat_pmu_file file)
{
	for (size_t i = 0; i < PCAT_COUNT(files_in_version_1); i++) {
		if (files_in_version_1[i] == file)
			return true;
	}
	return false;
}

static void put_files(struct pcat_buffer *bytes, const struct pcat_files *files)
{
	pcat_put_number(bytes, files->count);
	pcat_for_each(file, files) {
		pcat_put_string(bytes, file->name);
		pcat_put_string(bytes, file->text);
	}
}

static bool has_valid_type(const struct pcat_pmu_facts *pmu, uint64_t *type)
{
	const char *text = pmu->files[PCAT_FILE_TYPE];

	return text && !pcat_parse_number(text, type) && *type <= UINT32_MAX;
}

static void put_pmu(struct pcat_buffer *bytes, const struct pcat_pmu_facts *pmu)
{
	uint64_t type;

	pcat_put_string(bytes, pmu->name);
	pcat_put_number(bytes, pmu->folders);
	pcat_put_string(bytes, has_valid_type(pmu, &type) ? TYPE_ELSEWHERE
							  : pmu->files[PCAT_FILE_TYPE]);
	for (size_t i = 1; i < PCAT_COUNT(files_in_version_1); i++)
		pcat_put_string(bytes, pmu->files[files_in_version_1[i]]);
}

static size_t count_named_files(const struct pcat_facts *facts)
{
	size_t count = 0;

	pcat_for_each(pmu, &facts->pmus) {
		for (int file = 0; file < PCAT_FILE_COUNT; file++)
			count += pmu->files[file] && !is_in_version_1(file);
	}
	return count;
}

static bool has_sinks(const struct pcat_facts *facts)
{
	pcat_for_each(folders, &facts->folders) {
		if (folders->files[PCAT_FOLDER_SINKS].count)
			return true;
	}
	return false;
}

/*
 * The constants; the sinks of each set of folders; then a list of a PMU's position, a
 * file's name and its text.
 */
static void put_version_2(struct pcat_buffer *bytes, const struct pcat_facts *facts)
{
	size_t named_files = count_named_files(facts);

	if (!facts->constants.count && !named_files && !has_sinks(facts))
		return;
	pcat_put_number(bytes, 2);
	put_files(bytes, &facts->constants);
	pcat_for_each(folders, &facts->folders)
		put_files(bytes, &folders->files[PCAT_FOLDER_SINKS]);
	pcat_put_number(bytes, named_files);
	pcat_for_each(pmu, &facts->pmus) {
		for (int file = 0; file < PCAT_FILE_COUNT; file++) {
			if (!pmu->files[file] || is_in_version_1(file))
				continue;
			pcat_put_number(bytes, pmu - facts->pmus.items);
			pcat_put_string(bytes, pcat_pmu_file_names[file]);
			pcat_put_string(bytes, pmu->files[file]);
		}
	}
}

void pcat_pack_hardware(struct pcat_buffer *bytes, const struct pcat_facts *facts)
{
	pcat_put_string(bytes, facts->arch);
	pcat_put_string(bytes, facts->cpu_id);
	pcat_put_number(bytes, facts->nmi_watchdog + 1);
	pcat_put_number(bytes, facts->cpus.count);
	pcat_for_each(cpu, &facts->cpus) {
		for (int level = PCAT_LEVEL_SOCKET; level < LEVELS_IN_VERSION_1; level++)
			pcat_put_number(bytes, (int64_t)cpu->place[level] + 1);
		pcat_put_number(bytes, cpu->midr);
	}
	pcat_put_number(bytes, pcat_set_count(&facts->offline));
	pcat_set_for_each(cpu, &facts->offline)
		pcat_put_number(bytes, cpu);
	pcat_put_number(bytes, facts->folders.count);
	pcat_for_each(folders, &facts->folders) {
		for (int folder = 0; folder < FOLDERS_IN_VERSION_1; folder++)
			put_files(bytes, &folders->files[folder]);
	}
	pcat_put_number(bytes, facts->pmus.count);
	pcat_for_each(pmu, &facts->pmus)
		put_pmu(bytes, pmu);
	pcat_put_number(bytes, facts->damaged.count);
	pcat_for_each(path, &facts->damaged)
		pcat_put_string(bytes, *path);
	put_version_2(bytes, facts);
}

void pcat_pack_types(struct pcat_buffer *text, const struct pcat_facts *facts)
{
	pcat_buffer_add(text, "[");
	pcat_for_each(pmu, &facts->pmus) {
		uint64_t type;

		if (pmu != facts->pmus.items)
			pcat_buffer_add(text, ",");
		if (has_valid_type(pmu, &type))
			pcat_buffer_printf(text, "%" PRIu64, type);
		else
			pcat_buffer_add(text, "null");
	}
	pcat_buffer_add(text, "]");
}

void pcat_pack_tracepoints(struct pcat_buffer *names, struct pcat_buffer *ids,
			   const struct pcat_tracepoints *tracepoints)
{
	pcat_put_number(names, tracepoints->state);
	pcat_put_number(names, tracepoints->ids.count);
	pcat_for_each(id, &tracepoints->ids) {
		pcat_put_string(names, id->name);
		pcat_put_string(ids, id->text);
	}
}

static void pack_all(struct pcat_buffer *bytes, const struct pcat_facts *facts)
{
	pcat_pack_hardware(bytes, facts);
	pcat_pack_types(bytes, facts);
	pcat_pack_tracepoints(bytes, bytes, &facts->tracepoints);
}

int pcat_compare_facts(const struct pcat_facts *left, const struct pcat_facts *right,
		       bool *are_same)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer first = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer second = { 0 };

	pack_all(&first, left);
	pack_all(&second, right);
	if (first.failed || second.failed)
		return -ENOMEM;
	*are_same = first.length == second.length &&
		    !memcmp(first.bytes, second.bytes, first.length);
	return 0;
}

static void get_files(struct pcat_unpacker *reader, struct pcat_files *files)
{
	pcat_get_list(reader, files);
	pcat_for_each(file, files) {
		file->name = pcat_get_string(reader);
		file->text = pcat_get_string(reader);
	}
}

static void get_cpus(struct pcat_unpacker *reader, struct pcat_facts *facts)
{
	int previous = -1;

	pcat_get_list(reader, &facts->cpus);
	pcat_for_each(cpu, &facts->cpus) {
		for (int level = PCAT_LEVEL_SOCKET; level < LEVELS_IN_VERSION_1;
		     level++) {
			uint64_t max = level < PCAT_LEVEL_NODE ? INT32_MAX : PCAT_MAX_CPU;

			cpu->place[level] =
				(int32_t)((int64_t)pcat_get_number(reader, max + 1) - 1);
		}
		cpu->midr = (uint32_t)pcat_get_number(reader, UINT32_MAX);
		if (cpu->place[PCAT_LEVEL_CPU] <= previous)
			pcat_unpacker_note(reader, -EBADMSG);
		previous = cpu->place[PCAT_LEVEL_CPU];
	}
	for (size_t left = pcat_get_number(reader, PCAT_MAX_CPU + 1); left; left--) {
		int cpu = (int)pcat_get_number(reader, PCAT_MAX_CPU);

		pcat_unpacker_note(reader,
				   pcat_set_add(reader->arena, &facts->offline, cpu));
	}
}

static void get_pmus(struct pcat_unpacker *reader, struct pcat_facts *facts,
		     const char *types)
{
	char *rest = pcat_copy(reader->arena, types);

	if (!rest)
		pcat_unpacker_note(reader, -ENOMEM);
	strsep(&rest, "[");
	pcat_get_list(reader, &facts->pmus);
	pcat_for_each(pmu, &facts->pmus) {
		const char *type = strsep(&rest, ",]");

		pmu->name = pcat_get_string(reader);
		pmu->folders = pcat_get_number(reader, INT32_MAX);
		for (size_t i = 0; i < PCAT_COUNT(files_in_version_1); i++)
			pmu->files[files_in_version_1[i]] =
				pcat_get_optional_string(reader);
		if (pcat_equal(pmu->files[PCAT_FILE_TYPE], TYPE_ELSEWHERE))
			pmu->files[PCAT_FILE_TYPE] = type;
		if (!type || !*pmu->name || pmu->folders >= facts->folders.count)
			pcat_unpacker_note(reader, -EBADMSG);
	}
}

static void get_named_file(struct pcat_unpacker *reader, struct pcat_facts *facts)
{
	size_t position = pcat_get_number(reader, INT32_MAX);
	const char *name = pcat_get_string(reader);
	const char *text = pcat_get_string(reader);

	if (position >= facts->pmus.count) {
		pcat_unpacker_note(reader, -EBADMSG);
		return;
	}
	for (int file = 0; file < PCAT_FILE_COUNT; file++) {
		if (!is_in_version_1(file) && !strcmp(name, pcat_pmu_file_names[file])) {
			facts->pmus.items[position].files[file] = text;
			return;
		}
	}
	pcat_unpacker_note(reader, -EPROTONOSUPPORT);
}

static void get_later_versions(struct pcat_unpacker *reader, struct pcat_facts *facts)
{
	uint64_t version = pcat_get_number(reader, INT32_MAX);

	if (version != NEWEST_VERSION) {
		pcat_unpacker_note(reader, version > NEWEST_VERSION ? -EPROTONOSUPPORT
								    : -EBADMSG);
		return;
	}
	get_files(reader, &facts->constants);
	pcat_for_each(folders, &facts->folders)
		get_files(reader, &folders->files[PCAT_FOLDER_SINKS]);
	for (size_t left = pcat_get_number(reader, INT32_MAX); left && !reader->err;
	     left--)
		get_named_file(reader, facts);
}

int pcat_unpack_facts(struct pcat_arena *arena, struct pcat_bytes hardware,
		      const char *types, struct pcat_facts *facts)
{
	struct pcat_unpacker reader = pcat_unpacker_for(arena, hardware);

	pcat_facts_init(facts);
	facts->arch = pcat_get_optional_string(&reader);
	facts->cpu_id = pcat_get_optional_string(&reader);
	facts->nmi_watchdog = (int)pcat_get_number(&reader, 2) - 1;
	get_cpus(&reader, facts);
	pcat_get_list(&reader, &facts->folders);
	pcat_for_each(folders, &facts->folders) {
		for (int folder = 0; folder < FOLDERS_IN_VERSION_1; folder++)
			get_files(&reader, &folders->files[folder]);
	}
	get_pmus(&reader, facts, types);
	pcat_get_list(&reader, &facts->damaged);
	pcat_for_each(path, &facts->damaged)
		*path = pcat_get_string(&reader);
	if (pcat_unpacker_has_more(&reader))
		get_later_versions(&reader, facts);
	return pcat_unpacker_finish(&reader);
}

int pcat_unpack_tracepoints(struct pcat_arena *arena, struct pcat_bytes names,
			    struct pcat_bytes ids, struct pcat_tracepoints *tracepoints)
{
	struct pcat_unpacker reader = pcat_unpacker_for(arena, names);
	struct pcat_unpacker id_reader = pcat_unpacker_for(arena, ids);

	tracepoints->state =
		(enum pcat_tracefs)pcat_get_number(&reader, PCAT_TRACEFS_UNREADABLE);
	pcat_get_list(&reader, &tracepoints->ids);
	pcat_for_each(id, &tracepoints->ids) {
		id->name = pcat_get_string(&reader);
		id->text = pcat_get_string(&id_reader);
	}
	pcat_unpacker_note(&reader, pcat_unpacker_finish(&id_reader));
	return pcat_unpacker_finish(&reader);
}
