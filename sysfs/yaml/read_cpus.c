/* The "cpus" section of a machine file. */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "sysfs/machine/families.h"
#include "sysfs/yaml/reader.h"

#define DEFAULT_CORES_PER_SOCKET 4

/* A level's number is the position of its key, too. */
enum key {
	KEY_ONLINE,
	KEY_OFFLINE = PCAT_LEVEL_CPU,
	KEY_CORES_PER_SOCKET,
	KEY_THREADS_PER_CORE,
	KEY_MIDR,
	KEY_COUNT,
};

/* CPUs with the same MIDR are placed like those of one more level. */
#define LEVEL_MIDR PCAT_LEVEL_COUNT

struct section {
	struct pcat_reader *reader;
	const struct pcat_yaml *node;
	const struct pcat_yaml *values[KEY_COUNT];
	struct pcat_set placed; /* at the level that is being read */
};

static bool is_unknown(const struct pcat_yaml *node)
{
	return node && node->kind == PCAT_YAML_SCALAR &&
	       pcat_equal_nocase(node->text, PCAT_WORD_UNKNOWN);
}

static int parse_cpus(struct pcat_reader *reader, struct pcat_arena *arena,
		      const struct pcat_yaml *node, const char *text,
		      struct pcat_set *cpus)
{
	int err = pcat_set_parse(arena, cpus, text);

	if (err == -ENOMEM || (!err && *text))
		return err;
	return pcat_reader_fail(reader, node,
				"'%s' is no list of CPUs from 0 to %d, such as 0-3,8",
				text, PCAT_MAX_CPU);
}

static int read_cpu_list(struct pcat_reader *reader, const struct pcat_yaml *node,
			 struct pcat_set *cpus)
{
	const char *text;
	int err = pcat_read_word(reader, node, &text);

	return err ? err : parse_cpus(reader, reader->arena, node, text, cpus);
}

static int read_online(struct pcat_reader *reader, const struct pcat_yaml *node,
		       struct pcat_set *cpus)
{
	int err = read_cpu_list(reader, node, cpus);
	int first = pcat_set_next(cpus, -1);

	if (err || !first || strpbrk(node->text, "-,"))
		return err;
	return pcat_reader_fail(
		reader, node,
		"'%s' is ambiguous; write 0-%d for that many CPUs, or %d-%d for that one",
		node->text, first - 1, first, first);
}

/* Leaves *count as it is for a node that is left out. */
static int read_count(struct pcat_reader *reader, const struct pcat_yaml *node,
		      uint64_t *count)
{
	const char *text;
	int err = node ? pcat_read_word(reader, node, &text) : 0;

	if (err || !node)
		return err;
	if (pcat_parse_number(text, count) || !*count || *count > PCAT_MAX_CPU + 1)
		return pcat_reader_fail(reader, node,
					"%s is '%s', which is not a count from 1 to %d",
					node->key, text, PCAT_MAX_CPU + 1);
	return 0;
}

/* Reads "0-7,64-71" or "0-7,64-71 x8". */
static int read_repeated(struct pcat_reader *reader, struct pcat_arena *arena,
			 const struct pcat_yaml *node, struct pcat_set *cpus,
			 uint64_t *times)
{
	const char *text;
	char *list;
	char *rest;
	int err = pcat_read_word(reader, node, &text);

	if (err)
		return err;
	rest = pcat_copy(arena, text);
	if (!rest)
		return -ENOMEM;
	list = strsep(&rest, "xX");
	*times = 1;
	if (rest && (rest - list < 2 || !pcat_is_blank(rest[-2]) ||
		     pcat_parse_digits(pcat_trim(rest), 10, times) || !*times ||
		     *times > PCAT_MAX_CPU + 1))
		return pcat_reader_fail(
			reader, node,
			"'%s' is no list of CPUs; write 0-3,8, or '0-3 x4' for four parts in a row",
			text);
	return parse_cpus(reader, arena, node, pcat_trim(list), cpus);
}

static void set_place(struct pcat_cpu *cpu, int level, int64_t place)
{
	if (level == LEVEL_MIDR)
		cpu->midr = place == PCAT_UNKNOWN ? 0 : (uint32_t)place;
	else
		cpu->place[level] = (int32_t)place;
}

static int place_cpu(struct section *section, const struct pcat_yaml *node, int level,
		     int number, int64_t place)
{
	struct pcat_reader *reader = section->reader;
	struct pcat_cpu *cpu = pcat_facts_find_cpu(reader->facts, number);

	if (!cpu && !pcat_set_has(&reader->facts->offline, number))
		return pcat_reader_fail(reader, node, "the machine has no CPU %d",
					number);
	if (pcat_set_has(&section->placed, number))
		return pcat_reader_fail(reader, node, "CPU %d is listed twice", number);
	if (cpu)
		set_place(cpu, level, place);
	return pcat_set_add(reader->arena, &section->placed, number);
}

static int read_id(struct pcat_reader *reader, const struct pcat_yaml *node, int level,
		   const char *text, uint64_t times, int64_t *id)
{
	uint64_t max = level == LEVEL_MIDR	  ? UINT32_MAX
		       : level == PCAT_LEVEL_NODE ? PCAT_MAX_CPU
						  : INT32_MAX;
	uint64_t number;

	*id = PCAT_UNKNOWN;
	if (pcat_equal_nocase(text, PCAT_WORD_UNKNOWN))
		return 0;
	if (pcat_parse_number(text, &number) || number > max - (times - 1))
		return pcat_reader_fail(reader, node,
					"'%s' is neither 'unknown' nor an id up to %llu",
					text, (unsigned long long)max);
	*id = (int64_t)number;
	return 0;
}

/* Reads one item. Without a key, each part goes by its lowest CPU. */
static int read_parts(struct section *section, const struct pcat_yaml *node, int level)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_set cpus = { 0 };
	uint64_t times;
	int64_t id;
	int step;
	int err = read_repeated(section->reader, &scratch, node, &cpus, &times);

	if (err)
		return err;
	step = pcat_repeat_step(&cpus);
	id = pcat_set_next(&cpus, -1);
	if (node->key)
		err = read_id(section->reader, node, level, node->key, times, &id);
	pcat_set_for_each(cpu, &cpus) {
		for (int i = 0; !err && i < (int)times; i++) {
			int further = !node->key ? i * step : level == LEVEL_MIDR ? 0 : i;

			err = place_cpu(section, node, level, cpu + i * step,
					id == PCAT_UNKNOWN ? id : id + further);
		}
	}
	return err;
}

static int read_listed_level(struct section *section, const struct pcat_yaml *node,
			     int level)
{
	struct pcat_reader *reader = section->reader;
	bool has_ids = level == LEVEL_MIDR || pcat_level_has_ids(level);
	int err = 0;

	if (node->kind != (has_ids ? PCAT_YAML_MAP : PCAT_YAML_LIST))
		return pcat_reader_fail(reader, node, "%s needs lines such as '%s'",
					node->key, has_ids ? "ID: 0-3,8" : "- 0-3,8");
	section->placed = (struct pcat_set){ 0 };
	pcat_for_each(item, &node->children) {
		const struct pcat_yaml *unknown =
			has_ids ? NULL : pcat_marked_value(item, PCAT_WORD_UNKNOWN);

		if (!err)
			err = read_parts(section, unknown ? unknown : item, level);
	}
	pcat_for_each(cpu, &reader->facts->cpus) {
		int number = cpu->place[PCAT_LEVEL_CPU];

		if (!err && !pcat_set_has(&section->placed, number) &&
		    !pcat_set_has(&reader->facts->offline, number))
			return pcat_reader_fail(
				reader, node,
				"%s leaves out CPU %d; add it, or list it under 'unknown'",
				node->key, number);
	}
	return err;
}

static bool leads_core(const struct pcat_cpu *cpu)
{
	return cpu->place[PCAT_LEVEL_CORE] == PCAT_UNKNOWN ||
	       cpu->place[PCAT_LEVEL_CORE] == cpu->place[PCAT_LEVEL_CPU];
}

/* Shares the cores out evenly and in order. */
static int split_evenly(struct section *section, const struct pcat_yaml *node,
			enum pcat_level level, uint64_t parts)
{
	struct pcat_facts *facts = section->reader->facts;
	int32_t place = PCAT_UNKNOWN;
	size_t cores = 0;
	size_t seen = 0;

	pcat_for_each(cpu, &facts->cpus)
		cores += leads_core(cpu);
	if (cores < parts || cores % parts)
		return pcat_reader_fail(
			section->reader, node,
			"%s: %zu cores do not divide into %zu equal parts",
			pcat_level_keys[level], cores, (size_t)parts);
	pcat_for_each(cpu, &facts->cpus) {
		const struct pcat_cpu *leader =
			pcat_facts_find_cpu(facts, cpu->place[PCAT_LEVEL_CORE]);

		if (leads_core(cpu) && seen++ % (cores / parts) == 0)
			place = pcat_level_has_ids(level) ? place + 1
							  : cpu->place[PCAT_LEVEL_CPU];
		cpu->place[level] =
			!leader || leader == cpu ? place : leader->place[level];
	}
	return 0;
}

static int read_level(struct section *section, const struct pcat_yaml *node, int level)
{
	struct pcat_reader *reader = section->reader;
	int64_t place = PCAT_UNKNOWN;
	uint64_t count = 1;
	int err = 0;

	if (node->kind != PCAT_YAML_SCALAR)
		return read_listed_level(section, node, level);
	if (level == LEVEL_MIDR) {
		err = read_id(reader, node, level, node->text, 1, &place);
	} else if (level == PCAT_LEVEL_CORE && !is_unknown(node)) {
		return pcat_reader_fail(
			reader, node,
			"cores lists each core's CPUs; for a count, write cores_per_socket");
	} else if (!is_unknown(node)) {
		err = read_count(reader, node, &count);
		return err ? err : split_evenly(section, node, level, count);
	}
	pcat_for_each(cpu, &reader->facts->cpus)
		set_place(cpu, level, place);
	return err;
}

/* Each socket is one node and has one L3. */
static int follow_sockets(struct pcat_facts *facts, enum pcat_level level)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_map first_cpus = { 0 };
	int32_t count = 0;

	pcat_for_each(cpu, &facts->cpus) {
		const char *key =
			pcat_format(&scratch, "%d", cpu->place[PCAT_LEVEL_SOCKET]);
		const struct pcat_cpu *first =
			key ? pcat_map_get(&first_cpus, key) : NULL;

		if (!key || (!first && pcat_map_put(&scratch, &first_cpus, key, cpu)))
			return -ENOMEM;
		if (first)
			cpu->place[level] = first->place[level];
		else if (cpu->place[PCAT_LEVEL_SOCKET] != PCAT_UNKNOWN)
			cpu->place[level] = pcat_level_has_ids(level)
						    ? count++
						    : cpu->place[PCAT_LEVEL_CPU];
	}
	return 0;
}

/* Enough for every PMU whose name holds its socket. */
static uint64_t count_named_sockets(const struct pcat_reader *reader)
{
	int64_t last = 0;

	pcat_for_each(pending, &reader->pmus) {
		int64_t socket = pcat_socket_in_name((*pending)->pmu.name);

		if (socket > last && socket <= PCAT_MAX_CPU)
			last = socket;
	}
	return last + 1;
}

/* Enough for every CPU that a PMU names. */
static uint64_t count_named_cpus(const struct pcat_reader *reader)
{
	uint64_t count = 0;

	pcat_for_each(pending, &reader->pmus) {
		for (int file = PCAT_FILE_CPUMASK; file <= PCAT_FILE_ASSOCIATED_CPUS;
		     file++) {
			const char *text = (*pending)->pmu.files[file];
			struct pcat_set cpus = PCAT_SET_OF_ANY_CPUS;

			if (!text || pcat_set_parse(NULL, &cpus, text))
				continue;
			while (pcat_set_next(&cpus, (int)count - 1) >= 0)
				count++;
		}
	}
	return count;
}

static int join_sockets(struct pcat_reader *reader, const struct pcat_yaml *sockets,
			struct pcat_set *online)
{
	pcat_for_each(item, &sockets->children) {
		PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
		struct pcat_set cpus = { 0 };
		uint64_t times = 0;
		int err = read_repeated(reader, &scratch, item, &cpus, &times);
		int64_t step = pcat_repeat_step(&cpus);

		if (!err)
			err = pcat_reader_spend(reader, item,
						pcat_set_count(&cpus) * times);
		pcat_set_for_each(cpu, &cpus) {
			for (int64_t i = 0;
			     !err && i < (int64_t)times && cpu + i * step <= PCAT_MAX_CPU;
			     i++)
				err = pcat_set_add(reader->arena, online,
						   (int)(cpu + i * step));
		}
		if (err)
			return err;
	}
	return 0;
}

static int find_online(struct section *section, uint64_t sockets, uint64_t threads,
		       struct pcat_set *online)
{
	struct pcat_reader *reader = section->reader;
	const struct pcat_yaml *listed = section->values[PCAT_LEVEL_SOCKET];
	const struct pcat_yaml *per_socket = section->values[KEY_CORES_PER_SOCKET];
	const struct pcat_yaml *given = section->values[KEY_ONLINE];
	uint64_t cores = DEFAULT_CORES_PER_SOCKET;
	int err = read_count(reader, per_socket, &cores);

	if (listed && listed->kind == PCAT_YAML_SCALAR)
		listed = NULL;
	if (!err && per_socket && (given || listed))
		return pcat_reader_fail(
			reader, per_socket,
			"the CPUs are listed already, so leave cores_per_socket out");
	if (err || is_unknown(given))
		return err;
	if (given)
		return read_online(reader, given, online);
	if (listed)
		return join_sockets(reader, listed, online);
	if (!per_socket) {
		uint64_t needed = (count_named_cpus(reader) + sockets * threads - 1) /
				  (sockets * threads);

		cores = needed > cores ? needed : cores;
	}
	if (sockets * cores * threads > PCAT_MAX_CPU + 1)
		return pcat_reader_fail(reader, section->node,
					"more CPUs than the limit of %d",
					PCAT_MAX_CPU + 1);
	return pcat_set_add_range(reader->arena, online, 0,
				  (int)(sockets * cores * threads) - 1);
}

/* Linux mostly numbers the first thread of every core before any second thread. */
static int pair_threads(struct section *section, uint64_t threads)
{
	const struct pcat_yaml *node = section->values[KEY_THREADS_PER_CORE];
	struct pcat_facts *facts = section->reader->facts;
	size_t count = facts->cpus.count;

	if (node && section->values[PCAT_LEVEL_CORE])
		return pcat_reader_fail(section->reader, node,
					"give either threads_per_core or cores");
	if (node && count % threads)
		return pcat_reader_fail(
			section->reader, node,
			"%zu CPUs do not divide into cores of %zu threads", count,
			(size_t)threads);
	for (size_t i = 0; i < count; i++)
		facts->cpus.items[i].place[PCAT_LEVEL_CORE] =
			facts->cpus.items[i % (count / threads)].place[PCAT_LEVEL_CPU];
	return 0;
}

static int make_cpus(struct section *section, uint64_t *sockets)
{
	struct pcat_reader *reader = section->reader;
	const struct pcat_yaml *count = section->values[PCAT_LEVEL_SOCKET];
	struct pcat_set online = { 0 };
	uint64_t threads = 1;
	int err = read_count(reader, section->values[KEY_THREADS_PER_CORE], &threads);

	*sockets = count_named_sockets(reader);
	if (!err && count && count->kind == PCAT_YAML_SCALAR && !is_unknown(count))
		err = read_count(reader, count, sockets);
	if (!err)
		err = find_online(section, *sockets, threads, &online);
	pcat_set_for_each(cpu, &online) {
		if (!err)
			err = pcat_facts_add_cpu(reader->arena, reader->facts, cpu);
	}
	return err ? err : pair_threads(section, threads);
}

/* New CPUs are of the kind that the old ones were. */
static int inherit_midr(struct section *section)
{
	const struct pcat_facts *base = section->reader->base;

	pcat_for_each(cpu, &base->cpus) {
		if (cpu->midr != base->cpus.items->midr)
			return pcat_reader_fail(
				section->reader, section->node,
				"the base machine has several kinds of CPU, so new CPUs need a midr");
	}
	pcat_for_each(cpu, &section->reader->facts->cpus)
		cpu->midr = base->cpus.count ? base->cpus.items->midr : 0;
	return 0;
}

static int inherit_cpus(struct section *section)
{
	struct pcat_reader *reader = section->reader;
	const struct pcat_yaml *given = section->values[KEY_ONLINE];
	struct pcat_facts *facts = reader->facts;
	struct pcat_set online = { 0 };
	struct pcat_set named = { 0 };
	int err = given ? read_online(reader, given, &online) : 0;

	if (!err && (pcat_set_copy(reader->arena, &named, &facts->offline) ||
		     pcat_set_add_all(reader->arena, &named, &online)))
		return -ENOMEM;
	pcat_set_for_each(number, &named) {
		bool is_online = pcat_set_has(&online, number);
		const struct pcat_yaml *node =
			is_online ? given : section->values[KEY_OFFLINE];

		if (node && !pcat_facts_find_cpu(reader->base, number) &&
		    (is_online || !pcat_set_has(&reader->base->offline, number)))
			return pcat_reader_fail(
				reader, node,
				"the base machine has no online CPU %d; give 'sockets' to describe new CPUs",
				number);
	}
	pcat_for_each(cpu, &reader->base->cpus) {
		int number = cpu->place[PCAT_LEVEL_CPU];

		if (!err)
			err = pcat_append(reader->arena, &facts->cpus, *cpu);
		if (!err && given && !pcat_set_has(&online, number))
			err = pcat_set_add(reader->arena, &facts->offline, number);
	}
	if (!err)
		err = pcat_set_copy(reader->arena, &reader->gone_offline,
				    &facts->offline);
	return err ? err
		   : pcat_set_add_all(reader->arena, &facts->offline,
				      &reader->base->offline);
}

static int read_levels(struct section *section, uint64_t sockets)
{
	/* Parts are made of whole cores, and some follow the sockets. */
	static const enum pcat_level order[] = {
		PCAT_LEVEL_CORE, PCAT_LEVEL_SOCKET, PCAT_LEVEL_DIE,
		PCAT_LEVEL_NODE, PCAT_LEVEL_L3,	    PCAT_LEVEL_CLUSTER,
	};
	struct pcat_reader *reader = section->reader;
	bool fills_in = reader->has_new_cpus && reader->facts->cpus.count;
	int err = 0;

	for (size_t i = 0; !err && i < PCAT_COUNT(order); i++) {
		enum pcat_level level = order[i];

		if (section->values[level])
			err = read_level(section, section->values[level], level);
		else if (fills_in && level == PCAT_LEVEL_SOCKET)
			err = split_evenly(section, section->node, level, sockets);
		else if (fills_in && (level == PCAT_LEVEL_NODE || level == PCAT_LEVEL_L3))
			err = follow_sockets(reader->facts, level);
	}
	if (!err && section->values[KEY_MIDR])
		return read_level(section, section->values[KEY_MIDR], LEVEL_MIDR);
	return !err && fills_in && reader->base ? inherit_midr(section) : err;
}

static int pick_keys(struct section *section)
{
	const char *keys[KEY_COUNT] = {
		[KEY_ONLINE] = "online",
		[KEY_OFFLINE] = "offline",
		[KEY_CORES_PER_SOCKET] = "cores_per_socket",
		[KEY_THREADS_PER_CORE] = "threads_per_core",
		[KEY_MIDR] = "midr",
	};

	for (int level = PCAT_LEVEL_SOCKET; level < PCAT_LEVEL_CPU; level++)
		keys[level] = pcat_level_keys[level];
	if (section->node->kind != PCAT_YAML_SCALAR || section->node->is_null)
		return pcat_yaml_pick(section->reader->diag, section->node, keys,
				      KEY_COUNT, section->values);
	section->values[KEY_ONLINE] = section->node;
	return 0;
}

int pcat_read_cpus(struct pcat_reader *reader)
{
	const struct pcat_yaml *cpus = reader->cpus;
	struct section section = { .reader = reader, .node = cpus };
	const struct pcat_yaml *const *values = section.values;
	uint64_t sockets = 1;
	int err = pick_keys(&section);

	reader->has_new_cpus = !reader->base || values[PCAT_LEVEL_SOCKET] ||
			       is_unknown(values[KEY_ONLINE]);
	if (!err && !reader->has_new_cpus &&
	    (values[KEY_CORES_PER_SOCKET] || values[KEY_THREADS_PER_CORE]))
		return pcat_reader_fail(
			reader, cpus,
			"give 'sockets' too, to replace the CPUs of the base machine");
	if (!err && values[KEY_OFFLINE])
		err = read_cpu_list(reader, values[KEY_OFFLINE], &reader->facts->offline);
	if (!err)
		err = reader->has_new_cpus ? make_cpus(&section, &sockets)
					   : inherit_cpus(&section);
	if (!err)
		err = read_levels(&section, sockets);
	if (err || !reader->facts->cpus.count)
		return err;
	pcat_for_each(cpu, &reader->facts->cpus) {
		if (!pcat_set_has(&reader->facts->offline, cpu->place[PCAT_LEVEL_CPU]))
			return 0;
	}
	return pcat_reader_fail(reader, cpus, "no CPU is left online");
}
