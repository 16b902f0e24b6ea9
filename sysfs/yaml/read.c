#include "sysfs/yaml/read.h"

#include <string.h>

#include "base/text.h"
#include "sysfs/machine/cpu_id.h"
#include "sysfs/yaml/reader.h"

/* A marker has the keys before KEY_EXTENDS. */
enum key {
	KEY_VERSION,
	KEY_NAME,
	KEY_ORIGIN,
	KEY_DAMAGED,
	KEY_EXTENDS,
	KEY_ARCH,
	KEY_CPU_ID,
	KEY_NMI_WATCHDOG,
	KEY_CPUS,
	KEY_REMOVE,
	KEY_PMUS,
	KEY_TRACEPOINTS,
	KEY_CONSTANTS,
	KEY_COUNT,
};

static const char *const keys[KEY_COUNT] = {
	"version",	"name", "origin", "damaged", "extends",	    "arch",	 "cpu_id",
	"nmi_watchdog", "cpus", "remove", "pmus",    "tracepoints", "constants",
};

/* This comes before all else, since a newer file may have keys that are unknown here. */
static int check_version(struct pcat_diag *diag, const struct pcat_yaml *root)
{
	if (root->kind != PCAT_YAML_MAP)
		return pcat_yaml_fail(
			diag, root,
			"this is no machine file, which has lines such as 'cpus:' and 'pmus:'");
	pcat_for_each(child, &root->children) {
		uint64_t version;

		if (!pcat_equal_nocase(child->key, keys[KEY_VERSION]))
			continue;
		if (!child->text || pcat_parse_number(child->text, &version) || !version)
			return pcat_yaml_fail(
				diag, child, "version must be a whole number, such as %d",
				PCAT_MACHINE_FILE_VERSION);
		if (version > PCAT_MACHINE_FILE_VERSION)
			return pcat_yaml_fail(
				diag, child,
				"the file has format version %s, and this pmucat reads up to %d; use a newer pmucat",
				child->text, PCAT_MACHINE_FILE_VERSION);
	}
	return 0;
}

int pcat_read_machine_head(struct pcat_diag *diag, const struct pcat_yaml *root,
			   const struct pcat_yaml **extends)
{
	struct pcat_reader reader = { .diag = diag };
	const struct pcat_yaml *values[KEY_COUNT];
	const char *name;
	int err = check_version(diag, root);

	if (!err)
		err = pcat_yaml_pick(diag, root, keys, KEY_COUNT, values);
	if (err)
		return err;
	*extends = values[KEY_EXTENDS];
	if (!*extends && !values[KEY_PMUS])
		return pcat_yaml_fail(diag, root,
				      "a machine file needs 'pmus' or 'extends'");
	return *extends ? pcat_read_word(&reader, *extends, &name) : 0;
}

static int read_origin(struct pcat_reader *reader, const struct pcat_yaml *node)
{
	const char *text;
	int err = pcat_read_word(reader, node, &text);

	if (err)
		return err;
	if (!pcat_origin_from_name(text, &reader->facts->origin))
		return pcat_reader_fail(reader, node,
					"origin is '%s'; write 'captured' or 'modelled'",
					text);
	if (reader->base && reader->facts->origin == PCAT_CAPTURED)
		return pcat_reader_fail(reader, node,
					"a machine that extends another is modelled");
	return 0;
}

/* With the key, the list replaces any that was inherited. */
static int read_damaged(struct pcat_reader *reader, const struct pcat_yaml *node)
{
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_LIST, "damaged");

	for (size_t i = 0; !err && i < node->children.count; i++) {
		const char *path;

		err = pcat_read_word(reader, &node->children.items[i], &path);
		if (!err)
			err = pcat_append(reader->arena, &reader->facts->damaged, path);
	}
	return err;
}

static int read_label(struct pcat_reader *reader, const struct pcat_yaml *const *values)
{
	const struct pcat_yaml *name = values[KEY_NAME];
	int err = name ? pcat_read_word(reader, name, &reader->facts->name) : 0;

	if (!err && name && !*name->text)
		return pcat_reader_fail(reader, name, "the name is empty");
	reader->may_be_snapshot = values[KEY_ORIGIN] && !reader->base;
	if (!err && values[KEY_ORIGIN])
		err = read_origin(reader, values[KEY_ORIGIN]);
	if (!err && values[KEY_DAMAGED])
		err = read_damaged(reader, values[KEY_DAMAGED]);
	return err;
}

/* Leaves *text as it is without a node, and makes it NULL for "unknown". */
static int read_optional(struct pcat_reader *reader, const struct pcat_yaml *node,
			 const char **text, bool *is_verbatim)
{
	int err = node ? pcat_read_contents(reader, node, text, is_verbatim) : 0;

	if (err || !node || !*text)
		return err;
	if (!**text)
		return pcat_reader_fail(reader, node, "%s is empty; write 'unknown'",
					node->key);
	if (!*is_verbatim && pcat_equal_nocase(*text, PCAT_WORD_UNKNOWN))
		*text = NULL;
	return 0;
}

static int check_cpu_id(struct pcat_reader *reader, const struct pcat_yaml *node)
{
	struct pcat_facts *facts = reader->facts;
	const char *example;
	int err =
		pcat_respell_cpu_id(reader->arena, facts->arch, &facts->cpu_id, &example);

	if (err != -EINVAL)
		return err;
	if (strchr(facts->cpu_id, '-') &&
	    (!facts->arch || pcat_after_prefix(facts->arch, "x86")))
		return pcat_reader_fail(
			reader, node,
			"cpu_id is '%s', but on x86 it looks like GenuineIntel-6-8F-8, with model and stepping in hex",
			facts->cpu_id);
	if (example)
		return pcat_reader_fail(reader, node,
					"cpu_id is '%s', but on %s it looks like %s",
					facts->cpu_id, facts->arch, example);
	return pcat_reader_fail(
		reader, node,
		"cpu_id '%s' needs an arch that has such ids; on Arm, give 'midr' under 'cpus' instead",
		facts->cpu_id);
}

static int read_identity(struct pcat_reader *reader, const struct pcat_yaml *arch,
			 const struct pcat_yaml *cpu_id)
{
	struct pcat_facts *facts = reader->facts;
	bool is_verbatim = false;
	int err = read_optional(reader, arch, &facts->arch, &is_verbatim);

	is_verbatim = false;
	if (!err)
		err = read_optional(reader, cpu_id, &facts->cpu_id, &is_verbatim);
	if (err)
		return err;
	if (!arch && !facts->arch && facts->cpu_id &&
	    pcat_arch_of_cpu_id(facts->cpu_id, &facts->arch))
		return -ENOMEM;
	if (!arch && !facts->arch && facts->cpus.count && facts->cpus.items->midr)
		facts->arch = "aarch64";
	if (!facts->cpu_id || is_verbatim || (!cpu_id && !arch))
		return 0;
	return check_cpu_id(reader, cpu_id ? cpu_id : arch);
}

static int read_watchdog(struct pcat_reader *reader, const struct pcat_yaml *node)
{
	const char *text;
	bool is_verbatim;
	int err = read_optional(reader, node, &text, &is_verbatim);

	if (err)
		return err;
	if (text && strcmp(text, "0") && strcmp(text, "1"))
		return pcat_reader_fail(reader, node,
					"nmi_watchdog is '%s'; write 0, 1 or unknown",
					text);
	reader->facts->nmi_watchdog = text ? *text - '0' : PCAT_UNKNOWN;
	return 0;
}

static int inherit(struct pcat_reader *reader, bool keeps_damage)
{
	const struct pcat_facts *base = reader->base;
	struct pcat_facts *facts = reader->facts;

	facts->arch = base->arch;
	facts->cpu_id = base->cpu_id;
	facts->nmi_watchdog = base->nmi_watchdog;
	facts->tracepoints = base->tracepoints;
	facts->constants = base->constants;
	for (size_t i = 0; keeps_damage && i < base->damaged.count; i++) {
		if (pcat_append(reader->arena, &facts->damaged, base->damaged.items[i]))
			return -ENOMEM;
	}
	return 0;
}

static int read_hardware(struct pcat_reader *reader,
			 const struct pcat_yaml *const *values)
{
	int err = pcat_read_pmus(reader, values[KEY_REMOVE], values[KEY_PMUS]);

	if (!err)
		err = pcat_read_cpus(reader);
	if (!err && values[KEY_PMUS])
		err = pcat_settle_gpus(reader, values[KEY_PMUS]);
	if (!err)
		err = pcat_settle_masks(reader);
	if (!err)
		err = pcat_drop_offline_cpus(reader);
	if (!err)
		err = pcat_settle_types(reader);
	pcat_for_each(pending, &reader->pmus) {
		if (!err)
			err = pcat_facts_add_pmu(reader->arena, reader->facts,
						 &(*pending)->pmu, (*pending)->folders);
	}
	return err ? err : read_identity(reader, values[KEY_ARCH], values[KEY_CPU_ID]);
}

int pcat_read_machine(struct pcat_diag *diag, struct pcat_arena *arena,
		      const struct pcat_yaml *root, const struct pcat_facts *base,
		      struct pcat_facts *facts)
{
	const struct pcat_yaml no_cpus = {
		.path = root->path, .line = root->line, .text = "", .is_null = true
	};
	struct pcat_reader reader = {
		.diag = diag, .arena = arena, .facts = facts, .base = base
	};
	const struct pcat_yaml *values[KEY_COUNT];
	int err = pcat_yaml_pick(diag, root, keys, KEY_COUNT, values);

	pcat_facts_init(facts);
	reader.cpus = values[KEY_CPUS] ? values[KEY_CPUS] : &no_cpus;
	if (!err && base)
		err = inherit(&reader, !values[KEY_DAMAGED]);
	if (!err)
		err = read_label(&reader, values);
	if (!err)
		err = read_hardware(&reader, values);
	if (!err && values[KEY_NMI_WATCHDOG])
		err = read_watchdog(&reader, values[KEY_NMI_WATCHDOG]);
	if (!err && values[KEY_CONSTANTS])
		err = pcat_read_constants(&reader, values[KEY_CONSTANTS]);
	if (!err && values[KEY_TRACEPOINTS])
		err = pcat_read_tracepoints(&reader, values[KEY_TRACEPOINTS]);
	return err ? err : pcat_facts_finish(arena, facts);
}

int pcat_read_marker(struct pcat_diag *diag, struct pcat_arena *arena,
		     const struct pcat_yaml *root, struct pcat_facts *facts)
{
	struct pcat_reader reader = { .diag = diag, .arena = arena, .facts = facts };
	const struct pcat_yaml *values[KEY_EXTENDS];
	int err = check_version(diag, root);

	if (!err)
		err = pcat_yaml_pick(diag, root, keys, KEY_EXTENDS, values);
	if (!err)
		err = read_label(&reader, values);
	return err || !values[KEY_DAMAGED] ? err : pcat_facts_finish(arena, facts);
}
