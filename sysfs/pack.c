/*
 * Part of the catalog's format. A number is LEB128. A string is its length plus one,
 * its bytes and a NUL; or 0 for none. A list is its count and its items.
 */
#include "sysfs/pack.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

/* Stands in for a valid type, whose number is stored with the machine. */
#define TYPE_ELSEWHERE "0"

struct reader {
	struct pcat_arena *arena;
	const char *at;
	const char *end;
	int err; /* the first failure; later reads give zeroes */
};

static void put_number(struct pcat_buffer *bytes, uint64_t number)
{
	do {
		unsigned char byte = (number & 0x7f) | (number > 0x7f ? 0x80 : 0);

		pcat_buffer_add_bytes(bytes, &byte, 1);
		number >>= 7;
	} while (number);
}

static void put_string(struct pcat_buffer *bytes, const char *text)
{
	size_t size = text ? strlen(text) + 1 : 0;

	put_number(bytes, size);
	pcat_buffer_add_bytes(bytes, text, size);
}

static void put_files(struct pcat_buffer *bytes, const struct pcat_files *files)
{
	put_number(bytes, files->count);
	pcat_for_each(file, files) {
		put_string(bytes, file->name);
		put_string(bytes, file->text);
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

	put_string(bytes, pmu->name);
	put_number(bytes, pmu->folders);
	put_string(bytes, has_valid_type(pmu, &type) ? TYPE_ELSEWHERE
						     : pmu->files[PCAT_FILE_TYPE]);
	for (int file = PCAT_FILE_TYPE + 1; file < PCAT_FILE_COUNT; file++)
		put_string(bytes, pmu->files[file]);
}

void pcat_pack_hardware(struct pcat_buffer *bytes, const struct pcat_facts *facts)
{
	put_string(bytes, facts->arch);
	put_string(bytes, facts->cpu_id);
	put_number(bytes, facts->nmi_watchdog + 1);
	put_number(bytes, facts->cpus.count);
	pcat_for_each(cpu, &facts->cpus) {
		for (int level = PCAT_LEVEL_SOCKET; level < PCAT_LEVEL_COUNT; level++)
			put_number(bytes, (int64_t)cpu->place[level] + 1);
		put_number(bytes, cpu->midr);
	}
	put_number(bytes, pcat_set_count(&facts->offline));
	pcat_set_for_each(cpu, &facts->offline)
		put_number(bytes, cpu);
	put_number(bytes, facts->folders.count);
	pcat_for_each(folders, &facts->folders) {
		for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++)
			put_files(bytes, &folders->files[folder]);
	}
	put_number(bytes, facts->pmus.count);
	pcat_for_each(pmu, &facts->pmus)
		put_pmu(bytes, pmu);
	put_number(bytes, facts->damaged.count);
	pcat_for_each(path, &facts->damaged)
		put_string(bytes, *path);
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
	put_number(names, tracepoints->state);
	put_number(names, tracepoints->ids.count);
	pcat_for_each(id, &tracepoints->ids) {
		put_string(names, id->name);
		put_string(ids, id->text);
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

static void note_failure(struct reader *reader, int err)
{
	if (!reader->err)
		reader->err = err;
}

static uint64_t get_number(struct reader *reader, uint64_t max)
{
	uint64_t number = 0;

	for (int shift = 0; !reader->err && reader->at < reader->end && shift < 63;
	     shift += 7) {
		unsigned char byte = *reader->at++;

		number |= (uint64_t)(byte & 0x7f) << shift;
		if (number > max)
			break;
		if (byte < 0x80)
			return number;
	}
	note_failure(reader, -EBADMSG);
	return 0;
}

static const char *get_optional_string(struct reader *reader)
{
	size_t size = get_number(reader, INT32_MAX);
	const char *text = reader->at;

	if (!size)
		return NULL;
	if (size > (size_t)(reader->end - text) || text[size - 1]) {
		note_failure(reader, -EBADMSG);
		return NULL;
	}
	reader->at += size;
	return text;
}

static const char *get_string(struct reader *reader)
{
	const char *text = get_optional_string(reader);

	if (!text)
		note_failure(reader, -EBADMSG);
	return text ? text : "";
}

/* Reads a list's count and makes room for its items, each of which takes a byte or more.
 */
static void *get_room(struct reader *reader, size_t item_size, size_t *count,
		      size_t *capacity)
{
	size_t wanted = get_number(reader, reader->end - reader->at);
	void *items = pcat_alloc(reader->arena, wanted, item_size);

	if (!items)
		note_failure(reader, -ENOMEM);
	*count = items ? wanted : 0;
	*capacity = *count;
	return items;
}

#define start_list(reader, vector)                                      \
	((vector)->items = get_room((reader), sizeof(*(vector)->items), \
				    &(vector)->count, &(vector)->capacity))

static void get_files(struct reader *reader, struct pcat_files *files)
{
	start_list(reader, files);
	pcat_for_each(file, files) {
		file->name = get_string(reader);
		file->text = get_string(reader);
	}
}

static void get_cpus(struct reader *reader, struct pcat_facts *facts)
{
	int previous = -1;

	start_list(reader, &facts->cpus);
	pcat_for_each(cpu, &facts->cpus) {
		for (int level = PCAT_LEVEL_SOCKET; level < PCAT_LEVEL_COUNT; level++) {
			uint64_t max = level < PCAT_LEVEL_NODE ? INT32_MAX : PCAT_MAX_CPU;

			cpu->place[level] =
				(int32_t)((int64_t)get_number(reader, max + 1) - 1);
		}
		cpu->midr = (uint32_t)get_number(reader, UINT32_MAX);
		if (cpu->place[PCAT_LEVEL_CPU] <= previous)
			note_failure(reader, -EBADMSG);
		previous = cpu->place[PCAT_LEVEL_CPU];
	}
	for (size_t left = get_number(reader, PCAT_MAX_CPU + 1); left; left--) {
		int cpu = (int)get_number(reader, PCAT_MAX_CPU);

		note_failure(reader, pcat_set_add(reader->arena, &facts->offline, cpu));
	}
}

static void get_pmus(struct reader *reader, struct pcat_facts *facts, const char *types)
{
	char *rest = pcat_copy(reader->arena, types);

	if (!rest)
		note_failure(reader, -ENOMEM);
	strsep(&rest, "[");
	start_list(reader, &facts->pmus);
	pcat_for_each(pmu, &facts->pmus) {
		const char *type = strsep(&rest, ",]");

		pmu->name = get_string(reader);
		pmu->folders = get_number(reader, INT32_MAX);
		for (int file = 0; file < PCAT_FILE_COUNT; file++)
			pmu->files[file] = get_optional_string(reader);
		if (pcat_equal(pmu->files[PCAT_FILE_TYPE], TYPE_ELSEWHERE))
			pmu->files[PCAT_FILE_TYPE] = type;
		if (!type || !*pmu->name || pmu->folders >= facts->folders.count)
			note_failure(reader, -EBADMSG);
	}
}

static int finish_reading(struct reader *reader)
{
	if (reader->at != reader->end)
		note_failure(reader, -EBADMSG);
	return reader->err;
}

int pcat_unpack_facts(struct pcat_arena *arena, struct pcat_bytes hardware,
		      const char *types, struct pcat_facts *facts)
{
	struct reader reader = { arena, hardware.start, hardware.start + hardware.length,
				 0 };

	pcat_facts_init(facts);
	facts->arch = get_optional_string(&reader);
	facts->cpu_id = get_optional_string(&reader);
	facts->nmi_watchdog = (int)get_number(&reader, 2) - 1;
	get_cpus(&reader, facts);
	start_list(&reader, &facts->folders);
	pcat_for_each(folders, &facts->folders) {
		for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++)
			get_files(&reader, &folders->files[folder]);
	}
	get_pmus(&reader, facts, types);
	start_list(&reader, &facts->damaged);
	pcat_for_each(path, &facts->damaged)
		*path = get_string(&reader);
	return finish_reading(&reader);
}

int pcat_unpack_tracepoints(struct pcat_arena *arena, struct pcat_bytes names,
			    struct pcat_bytes ids, struct pcat_tracepoints *tracepoints)
{
	struct reader reader = { arena, names.start, names.start + names.length, 0 };
	struct reader id_reader = { arena, ids.start, ids.start + ids.length, 0 };

	tracepoints->state =
		(enum pcat_tracefs)get_number(&reader, PCAT_TRACEFS_UNREADABLE);
	start_list(&reader, &tracepoints->ids);
	pcat_for_each(id, &tracepoints->ids) {
		id->name = get_string(&reader);
		id->text = get_string(&id_reader);
	}
	note_failure(&reader, finish_reading(&id_reader));
	return finish_reading(&reader);
}
