/* Arm's telemetry-solution repository, which has a file for each revision of a core. */
#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/import/formats/formats.h"
#include "catalog/import/formats/metrics.h"
#include "catalog/import/read/files.h"

#define PART "telemetry"
#define PRODUCT "product_configuration"
#define MIDR_ARCHITECTURE 0xf0000U
#define MIDR_VERSION_BITS 0x00f0000fU
#define DEEPEST_LEVEL 9

struct core {
	uint32_t midr; /* with the revision that the file is for */
	struct pcat_import_table *table;
};

struct cores {
	struct core *items;
	size_t count;
	size_t capacity;
};

struct tree_place {
	const char *parent;
	int level;
};

/* One file. */
struct specification {
	const struct pcat_json *file;
	struct pcat_arena *arena;
	struct pcat_import_table *table;
	struct pcat_map topics; /* by the name of an event */
	struct pcat_map groups; /* by the name of a metric */
	struct pcat_map places; /* likewise */
};

static uint32_t read_field(struct pcat_record *product, const char *key, uint32_t largest)
{
	uint64_t value = pcat_record_number(product, key);

	if (value > largest)
		pcat_record_fail(product, key, "%s is above 0x%" PRIx32, key, largest);
	return (uint32_t)value;
}

static int read_midr(const struct pcat_json *file, uint32_t *midr)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_record product = pcat_record_in(file, file->root, PRODUCT, &scratch);
	uint32_t implementer = read_field(&product, "implementer", 0xff);
	uint32_t part = read_field(&product, "part_num", 0xfff);
	uint32_t variant = read_field(&product, "major_revision", 0xf);
	uint32_t revision = read_field(&product, "minor_revision", 0xf);

	*midr = implementer << 24 | variant << 20 | MIDR_ARCHITECTURE | part << 4 |
		revision;
	if (!implementer || !pcat_record_text(&product, "part_num"))
		return pcat_record_fail(&product, NULL,
					"expected an implementer and a part_num");
	return product.err;
}

/* Maps each member of the groups to the names of its groups, with ';' between them. */
static int index_groups(struct pcat_arena *arena, json_t *groups, const char *members,
			struct pcat_map *by_member)
{
	const char *group;
	json_t *value;

	json_object_foreach(groups, group, value) {
		json_t *list = pcat_json_member(value, members);

		for (size_t i = 0; i < json_array_size(list); i++) {
			const char *name = json_string_value(json_array_get(list, i));
			const char *others = name ? pcat_map_get(by_member, name) : NULL;
			char *all;

			if (!name || (others && strlen(others) > PCAT_MAX_IMPORT_NAME))
				continue;
			all = pcat_format(arena, "%s%s%.*s", others ? others : "",
					  others ? ";" : "", PCAT_MAX_IMPORT_NAME, group);
			if (!all || pcat_map_put(arena, by_member, name, all))
				return -ENOMEM;
		}
	}
	return 0;
}

/* A name keeps its first place, so a loop in the tree ends. */
static int place_children(struct specification *specification, json_t *names,
			  struct tree_place place)
{
	for (size_t i = 0; i < json_array_size(names); i++) {
		const char *name = json_string_value(json_array_get(names, i));
		struct tree_place *copy;

		if (!name || pcat_map_get(&specification->places, name))
			continue;
		copy = pcat_new(specification->arena, struct tree_place);
		if (!copy || pcat_map_put(specification->arena, &specification->places,
					  name, copy))
			return -ENOMEM;
		*copy = place;
	}
	return 0;
}

static int index_tree(struct specification *specification)
{
	json_t *methods = pcat_json_member(specification->file->root, "methodologies");
	json_t *tree = pcat_json_member(pcat_json_member(methods, "topdown_methodology"),
					"decision_tree");
	json_t *nodes = pcat_json_member(tree, "metrics");
	int err = place_children(specification, pcat_json_member(tree, "root_nodes"),
				 (struct tree_place){ .level = 1 });

	for (int level = 1; level < DEEPEST_LEVEL; level++) {
		for (size_t i = 0; !err && i < json_array_size(nodes); i++) {
			json_t *node = json_array_get(nodes, i);
			const char *name =
				json_string_value(pcat_json_member(node, "name"));
			const struct tree_place *place =
				name ? pcat_map_get(&specification->places, name) : NULL;

			if (place && place->level == level)
				err = place_children(
					specification,
					pcat_json_member(node, "next_items"),
					(struct tree_place){ name, level + 1 });
		}
	}
	return err;
}

/* Some events only reach the trace unit. */
static bool can_be_counted(json_t *event)
{
	json_t *accesses = pcat_json_member(event, "accesses");

	for (size_t i = 0; i < json_array_size(accesses); i++) {
		const char *access = json_string_value(json_array_get(accesses, i));

		if (access && pcat_contains_nocase(access, "PMU"))
			return true;
	}
	return !json_array_size(accesses);
}

static void describe(struct pcat_record *record, const char **description,
		     const char **long_description)
{
	const char *title = pcat_record_text(record, "title");
	const char *text = pcat_record_text(record, "description");

	*description = title ? title : text;
	*long_description = title ? text : NULL;
}

static int add_event(const struct specification *specification,
		     struct pcat_record *record, const char *name)
{
	struct pcat_definition event = { .name = name, .target = "" };
	const char *topics = pcat_map_get(&specification->topics, name);

	if (!pcat_record_text(record, "code"))
		return pcat_record_fail(record, NULL, "%s has no code", name);
	if (!can_be_counted(record->object))
		return 0;
	event.terms =
		pcat_record_need(record, pcat_format(record->scratch, "event=0x%" PRIx64,
						     pcat_record_number(record, "code")));
	if (topics)
		event.topic =
			pcat_record_need(record, pcat_copy_bytes(record->scratch, topics,
								 strcspn(topics, ";")));
	describe(record, &event.description, &event.long_description);
	return record->err ? record->err
			   : pcat_import_add(record->file->import, specification->table,
					     &event);
}

static int add_metric(const struct specification *specification,
		      struct pcat_record *record, const char *name)
{
	const struct tree_place *place = pcat_map_get(&specification->places, name);
	struct pcat_metric_definition metric = {
		.name = name,
		.target = "",
		.groups = pcat_map_get(&specification->groups, name),
		.parent = place ? place->parent : NULL,
		.level = place ? place->level : 0,
	};

	metric.formula = pcat_record_text(record, "formula");
	metric.unit = pcat_record_name(record, "units");
	describe(record, &metric.description, &metric.long_description);
	return pcat_import_metric_record(record, &metric, specification->table);
}

/* Events and metrics are both objects, with a member for each name. */
static int add_members(const struct specification *specification, const char *key,
		       int (*add)(const struct specification *, struct pcat_record *,
				  const char *))
{
	const struct pcat_json *file = specification->file;
	json_t *members = pcat_json_member(file->root, key);
	const char *name;
	json_t *value;

	if (members && !json_is_object(members))
		return pcat_record_in(file, file->root, key, specification->arena).err;
	json_object_foreach(members, name, value) {
		PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
		struct pcat_record record = pcat_record_in(file, members, name, &scratch);
		int err = record.err ? record.err : add(specification, &record, name);

		if (err)
			return err;
	}
	return 0;
}

/* The files have no version, so a stamp like "08 Aug 10:54:04 2025" stands for one. */
static int note_date(const struct pcat_json *file)
{
	const char *stamp = json_string_value(
		pcat_json_member(pcat_json_member(file->root, "document"), "timestamp"));

	if (!stamp || strlen(stamp) != strlen("08 Aug 10:54:04 2025"))
		return 0;
	return pcat_import_note_written_date(file->import, stamp + 16, stamp + 3, stamp);
}

static int add_core(const struct pcat_json *file, const char *name, struct core core,
		    struct cores *cores)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct specification specification = { .file = file, .arena = &arena };
	json_t *groups = pcat_json_member(file->root, "groups");
	struct pcat_import *import = file->import;
	int err = pcat_import_table(import, name, NULL, &core.table, NULL);

	specification.table = core.table;
	if (!err)
		err = index_groups(&arena, pcat_json_member(groups, "function"), "events",
				   &specification.topics);
	if (!err)
		err = index_groups(&arena, pcat_json_member(groups, "metrics"), "metrics",
				   &specification.groups);
	if (!err)
		err = index_tree(&specification);
	if (!err)
		err = add_members(&specification, "events", add_event);
	if (!err)
		err = add_members(&specification, "metrics", add_metric);
	if (!err)
		err = note_date(file);
	return err ? err : pcat_append(import->arena, cores, core);
}

static uint32_t model_of(const struct core *core)
{
	return core->midr & ~MIDR_VERSION_BITS;
}

static int compare_newest_first(const void *left, const void *right)
{
	const struct core *first = left;
	const struct core *second = right;

	if (model_of(first) != model_of(second))
		return model_of(first) < model_of(second) ? -1 : 1;
	return (first->midr < second->midr) - (first->midr > second->midr);
}

/* A CPU takes the newest revision that is not above its own, or else the oldest. */
static int select_cores(struct pcat_import *import, struct cores *cores)
{
	pcat_sort(cores, compare_newest_first);
	for (size_t i = 0; i < cores->count; i++) {
		const struct core *core = &cores->items[i];
		bool is_oldest =
			i + 1 == cores->count || model_of(core + 1) != model_of(core);
		struct pcat_db_selector selector = {
			.method = PCAT_SELECT_BY_MIDR,
			.pattern = pcat_format(import->arena, "0x%08" PRIx32,
					       is_oldest ? model_of(core) : core->midr),
			.first_match = true,
		};
		int err = selector.pattern
				  ? pcat_import_select(import, core->table, selector)
				  : -ENOMEM;

		if (err)
			return err;
	}
	return 0;
}

/* The table is named for the file, less the repository's folders. */
static int load_member(struct pcat_import *import, const char *top, const char *path,
		       struct cores *cores)
{
	const char *relative = path + strlen(top) + strspn(path + strlen(top), "/");
	const char *name = pcat_copy_bytes(import->arena, relative,
					   strlen(relative) - strlen(".json"));
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	struct core core = { 0 };
	int err = name ? pcat_json_load(import, path, &file) : -ENOMEM;

	/* The other files are schemas and indexes. */
	if (err || !pcat_json_member(file.root, PRODUCT))
		return err;
	err = read_midr(&file, &core.midr);
	if (err)
		return err;
	/* Links give one file several names. */
	pcat_for_each(known, cores) {
		if (known->midr == core.midr)
			return 0;
	}
	return add_core(&file, name, core, cores);
}

static int load_folder(struct pcat_import *import, const char *top, const char *folder,
		       struct cores *cores)
{
	struct pcat_strings names = { 0 };
	int err = folder ? pcat_import_list(import, folder, ".json", &names) : -ENOMEM;

	for (size_t i = 0; !err && i < names.count; i++) {
		const char *path = pcat_import_join(import, folder, names.items[i]);

		err = path ? load_member(import, top, path, cores) : -ENOMEM;
	}
	return err;
}

/* Sets *top to the folder data/pmu/cpu, or to NULL if the input is not on its way. */
static int find_top(struct pcat_import *import, const struct pcat_import_input *input,
		    const char **top)
{
	static const struct {
		const char *name; /* that the input must have, or NULL */
		const char *below;
	} ways[] = { { NULL, "data/pmu/cpu" },
		     { NULL, "pmu/cpu" },
		     { "pmu", "cpu" },
		     { "cpu", "" } };

	for (size_t i = 0; i < PCAT_COUNT(ways); i++) {
		if (ways[i].name && strcmp(ways[i].name, input->name))
			continue;
		*top = pcat_import_join(import, input->path, ways[i].below);
		if (!*top)
			return -ENOMEM;
		if (pcat_import_is_folder(import, *top))
			return 0;
	}
	*top = NULL;
	return 0;
}

static int load_repository(struct pcat_import *import, struct pcat_import_input *input)
{
	struct pcat_strings folders = { 0 };
	struct cores cores = { 0 };
	const char *top;
	int err = find_top(import, input, &top);

	if (err || !top)
		return err;
	err = pcat_import_name(import, PCAT_SOURCE_ARM, PART);
	if (!err)
		err = pcat_import_list_tree(import, top, &folders);
	if (!err)
		err = load_folder(import, top, top, &cores);
	for (size_t i = 0; !err && i < folders.count; i++)
		err = load_folder(import, top,
				  pcat_import_join(import, top, folders.items[i]),
				  &cores);
	return err ? err : select_cores(import, &cores);
}

static int is_repository(struct pcat_import *import,
			 const struct pcat_import_input *input)
{
	const char *top;
	int err = find_top(import, input, &top);

	return err ? err : top != NULL;
}

static int load_file(struct pcat_import *import, struct pcat_import_input *input)
{
	const char *stem = pcat_import_stem(import, input->name, ".json");
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	struct cores cores = { 0 };
	struct core core = { 0 };
	const char *part;
	int err = stem ? pcat_json_parse(import, input->path, &input->text, &file)
		       : -ENOMEM;

	if (!err)
		err = read_midr(&file, &core.midr);
	if (err)
		return err;
	/* Named for the core, so that a newer file replaces it whatever it is called. */
	part = pcat_format(import->arena, PART "-0x%" PRIx32 "%03" PRIx32,
			   core.midr >> 24, core.midr >> 4 & 0xfff);
	err = part ? pcat_import_name(import, PCAT_SOURCE_ARM, part) : -ENOMEM;
	if (!err)
		err = add_core(&file, stem, core, &cores);
	return err ? err : select_cores(import, &cores);
}

static int is_file(struct pcat_import *import, const struct pcat_import_input *input)
{
	(void)import;
	return pcat_json_mentions(&input->text, PRODUCT);
}

const struct pcat_import_format pcat_arm_telemetry_repository_format = {
	.description = "Arm's telemetry-solution repository",
	.is_folder = true,
	.recognise = is_repository,
	.load = load_repository,
};

const struct pcat_import_format pcat_arm_telemetry_file_format = {
	.description = "one of Arm's telemetry files",
	.recognise = is_file,
	.load = load_file,
};
