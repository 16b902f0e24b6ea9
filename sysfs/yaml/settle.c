/* Checks each PMU's CPUs and type once the whole file is read, and fills in the rest. */
#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "sysfs/machine/families.h"
#include "sysfs/machine/topology.h"
#include "sysfs/yaml/reader.h"

/* The kernel hands out numbers from here on. */
#define FIRST_DYNAMIC_TYPE 6

static const struct pcat_file fixed_types[] = {
	{ "software", "1" }, { "tracepoint", "2" }, { "cpu", "4" },
	{ "cpu_core", "4" }, { "breakpoint", "5" },
};

struct masks {
	struct pcat_reader *reader;
	struct pcat_parts parts[PCAT_LEVEL_CPU]; /* listed on first need */
	struct pcat_machine base;		 /* likewise */
};

/* Reads "socket", which sets *number to PCAT_UNKNOWN, or "socket:1". */
static bool parse_part(const char *text, enum pcat_level *level, int64_t *number)
{
	for (*level = PCAT_LEVEL_HOST; *level < PCAT_LEVEL_CPU; (*level)++) {
		const char *rest =
			pcat_after_prefix_nocase(text, pcat_level_names[*level]);
		uint64_t value = 0;

		if (!rest ||
		    (*rest && (*rest != ':' || pcat_parse_digits(rest + 1, 10, &value) ||
			       value > INT32_MAX)))
			continue;
		*number = *rest ? (int64_t)value : PCAT_UNKNOWN;
		return true;
	}
	return false;
}

/* The first of the CPUs that is online, else the first. */
static int pick_cpu(const struct pcat_facts *facts, const struct pcat_set *cpus)
{
	pcat_set_for_each(cpu, cpus) {
		if (!pcat_set_has(&facts->offline, cpu))
			return cpu;
	}
	return pcat_set_next(cpus, -1);
}

/* A cpumask takes one CPU of each part, and the other lists take all. */
static int fill_from_parts(struct masks *masks, struct pcat_pending_pmu *pending,
			   enum pcat_pmu_file file, enum pcat_level level, int64_t number)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_reader *reader = masks->reader;
	const struct pcat_yaml *node =
		pending->given[file] ? pending->given[file] : pending->entry;
	const struct pcat_machine machine = { .facts = reader->facts };
	struct pcat_parts *parts = &masks->parts[level];
	struct pcat_set cpus = { 0 };
	int err =
		parts->count ? 0 : pcat_list_parts(reader->arena, &machine, level, parts);

	pcat_for_each(part, parts) {
		if (err || (number != PCAT_UNKNOWN && part->number != number))
			continue;
		err = file == PCAT_FILE_CPUMASK
			      ? pcat_set_add(&scratch, &cpus,
					     pick_cpu(reader->facts, &part->cpus))
			      : pcat_set_add_all(&scratch, &cpus, &part->cpus);
	}
	if (err)
		return err;
	if (pcat_set_is_empty(&cpus))
		return pcat_reader_fail(
			reader, node,
			"%s belongs to a %s that is not among the %zu under 'cpus'; add it there, or give the PMU's %s as CPU numbers",
			pending->pmu.name, pcat_level_names[level], parts->count,
			pcat_pmu_file_names[file]);
	pending->pmu.files[file] = pcat_set_text(reader->arena, &cpus);
	if (!pending->pmu.files[file])
		return -ENOMEM;
	return pcat_reader_spend(reader, node,
				 parts->count + strlen(pending->pmu.files[file]));
}

static int settle_given(struct masks *masks, struct pcat_pending_pmu *pending,
			enum pcat_pmu_file file)
{
	const char *text = pending->pmu.files[file];
	enum pcat_level level;
	const char *expected;
	int64_t number;

	if (!text || pending->is_verbatim[file])
		return 0;
	if (parse_part(text, &level, &number))
		return fill_from_parts(masks, pending, file, level, number);
	expected = pcat_fault_in_pmu_file(masks->reader->facts, file, text);
	return expected ? pcat_reject_contents(masks->reader, pending->given[file], text,
					       expected)
			: 0;
}

/* As the kernel does, hands each offline CPU's work to another of the same domain. */
static int move_mask(struct masks *masks, struct pcat_pending_pmu *pending)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_reader *reader = masks->reader;
	struct pcat_set moved = { 0 };
	struct pcat_set mask = { 0 };
	int err = pcat_set_parse(&scratch, &mask, pending->pmu.files[PCAT_FILE_CPUMASK]);

	if (err || !pcat_set_intersects(&mask, &reader->gone_offline))
		return err == -ENOMEM ? err : 0;
	if (!masks->base.facts)
		err = pcat_machine_build(reader->arena, reader->base, &masks->base);
	pcat_set_for_each(cpu, &mask) {
		struct pcat_set domain = { 0 };
		int heir = cpu;

		if (!err && pcat_set_has(&reader->gone_offline, cpu))
			err = pcat_domain_cpus(
				&scratch, &masks->base,
				pcat_machine_find_pmu(&masks->base, pending->ancestor),
				cpu, &domain);
		pcat_set_remove_all(&domain, &reader->facts->offline);
		if (!pcat_set_is_empty(&domain))
			heir = pcat_set_next(&domain, -1);
		if (!err)
			err = pcat_set_add(&scratch, &moved, heir);
	}
	pending->pmu.files[PCAT_FILE_CPUMASK] = pcat_set_text(reader->arena, &moved);
	return err || !pending->pmu.files[PCAT_FILE_CPUMASK] ? -ENOMEM : 0;
}

static int settle_inherited(struct masks *masks, struct pcat_pending_pmu *pending,
			    enum pcat_pmu_file file)
{
	struct pcat_reader *reader = masks->reader;

	if (reader->has_new_cpus)
		return pcat_reader_fail(
			reader, reader->cpus,
			"the CPUs are new, but %s still has the base machine's %s; give it anew, or remove the PMU",
			pending->pmu.name, pcat_pmu_file_names[file]);
	return file == PCAT_FILE_CPUMASK ? move_mask(masks, pending) : 0;
}

/* Whether the entry that added the PMU, or a later one, has that key. */
static bool has_own(const struct pcat_pending_pmu *pending, enum pcat_pmu_file file)
{
	return pending->given[file] && !pending->is_copied[file];
}

static int settle_pending(struct masks *masks, struct pcat_pending_pmu *pending)
{
	int64_t socket = pcat_socket_in_name(pending->pmu.name);
	bool follows_name = socket != PCAT_UNKNOWN && pending->entry &&
			    !has_own(pending, PCAT_FILE_CPUMASK) &&
			    !has_own(pending, PCAT_FILE_CPUS);
	int err = 0;

	for (int file = PCAT_FILE_CPUMASK; !err && file <= PCAT_FILE_ASSOCIATED_CPUS;
	     file++) {
		if (follows_name && file != PCAT_FILE_CPUS && !has_own(pending, file)) {
			pending->given[file] = NULL;
			err = fill_from_parts(masks, pending, file, PCAT_LEVEL_SOCKET,
					      socket);
		} else if (pending->given[file]) {
			err = settle_given(masks, pending, file);
		} else if (pending->pmu.files[file]) {
			err = settle_inherited(masks, pending, file);
		}
	}
	return err;
}

int pcat_settle_masks(struct pcat_reader *reader)
{
	struct masks masks = { .reader = reader };
	int err = 0;

	for (size_t i = 0; !err && i < reader->pmus.count; i++)
		err = settle_pending(&masks, reader->pmus.items[i]);
	return err;
}

struct types {
	struct pcat_arena scratch;
	struct pcat_map owners; /* by the type in decimal */
	uint64_t highest;
};

static void release_types(struct types *types)
{
	pcat_arena_release(&types->scratch);
}

static int claim_type(struct pcat_reader *reader, struct types *types,
		      struct pcat_pending_pmu *pending)
{
	const struct pcat_yaml *node = pending->given[PCAT_FILE_TYPE];
	const char *text = pending->pmu.files[PCAT_FILE_TYPE];
	bool is_checked = node && !pending->is_verbatim[PCAT_FILE_TYPE];
	const char *expected =
		pcat_fault_in_pmu_file(reader->facts, PCAT_FILE_TYPE, text);
	const struct pcat_pending_pmu *owner;
	const char *key;
	uint64_t type;

	if (expected && is_checked)
		return pcat_reject_contents(reader, node, text, expected);
	if (expected || pcat_parse_number(text, &type))
		return 0;
	key = pcat_format(&types->scratch, "%" PRIu64, type);
	if (!key)
		return -ENOMEM;
	owner = pcat_map_get(&types->owners, key);
	if (owner && is_checked)
		return pcat_reader_fail(
			reader, node,
			"%s would have type %s, as %s has; leave the type out to get a free one",
			pending->pmu.name, key, owner->pmu.name);
	if (type > types->highest)
		types->highest = type;
	return pcat_map_put(&types->scratch, &types->owners, key, pending);
}

static int make_up_type(struct pcat_reader *reader, struct types *types,
			struct pcat_pending_pmu *pending)
{
	const struct pcat_yaml *node =
		pending->entry ? pending->entry : pending->given[PCAT_FILE_TYPE];
	const char *type = NULL;

	if (node && reader->facts->origin == PCAT_CAPTURED)
		return pcat_reader_fail(
			reader, node,
			"%s has no type, which a captured machine needs; give it, or write 'origin: modelled'",
			pending->pmu.name);
	for (size_t i = 0; i < PCAT_COUNT(fixed_types); i++) {
		if (!strcmp(fixed_types[i].name, pending->pmu.name))
			type = fixed_types[i].text;
	}
	while (!type || pcat_map_get(&types->owners, type)) {
		if (++types->highest > INT32_MAX)
			types->highest = FIRST_DYNAMIC_TYPE;
		type = pcat_format(reader->arena, "%" PRIu64, types->highest);
		if (!type)
			return -ENOMEM;
	}
	pending->pmu.files[PCAT_FILE_TYPE] = type;
	return pcat_map_put(&types->scratch, &types->owners, type, pending);
}

int pcat_settle_types(struct pcat_reader *reader)
{
	PCAT_CLEANUP(release_types)
	struct types types = { .highest = FIRST_DYNAMIC_TYPE - 1 };
	int err = 0;

	/*
	 * Inherited types go first, so that a clash is reported
	 * where this file causes it.
	 */
	for (int is_given = 0; is_given <= 1; is_given++) {
		pcat_for_each(pending, &reader->pmus) {
			if (!err && (*pending)->pmu.files[PCAT_FILE_TYPE] &&
			    ((*pending)->given[PCAT_FILE_TYPE] != NULL) == is_given)
				err = claim_type(reader, &types, *pending);
		}
	}
	pcat_for_each(pending, &reader->pmus) {
		if (!err && !(*pending)->pmu.files[PCAT_FILE_TYPE] &&
		    !pcat_pmu_facts_is_gpu(&(*pending)->pmu))
			err = make_up_type(reader, &types, *pending);
	}
	return err;
}

/* Makes each part go by the lowest of its CPUs that remain. */
static int relabel(struct pcat_facts *facts, enum pcat_level level)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_cpu **lowest =
		pcat_alloc(&scratch, PCAT_MAX_CPU + 1, sizeof(*lowest));

	if (!lowest)
		return -ENOMEM;
	pcat_for_each(cpu, &facts->cpus) {
		int32_t label = cpu->place[level];

		if (label == PCAT_UNKNOWN)
			continue;
		if (!lowest[label])
			lowest[label] = cpu;
		cpu->place[level] = lowest[label]->place[PCAT_LEVEL_CPU];
	}
	return 0;
}

int pcat_drop_offline_cpus(struct pcat_reader *reader)
{
	struct pcat_facts *facts = reader->facts;
	size_t kept = 0;

	if (pcat_set_is_empty(&facts->offline))
		return 0;
	pcat_for_each(cpu, &facts->cpus) {
		if (!pcat_set_has(&facts->offline, cpu->place[PCAT_LEVEL_CPU]))
			facts->cpus.items[kept++] = *cpu;
	}
	facts->cpus.count = kept;
	for (int level = PCAT_LEVEL_L3; level < PCAT_LEVEL_CPU; level++) {
		if (relabel(facts, level))
			return -ENOMEM;
	}
	return 0;
}
