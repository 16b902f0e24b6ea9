/* Linux's tools/perf/pmu-events tree, or one architecture of it. */
#include <string.h>

#include "base/text.h"
#include "catalog/hardware/cpu_match.h"
#include "catalog/import/formats/formats.h"
#include "catalog/import/formats/mapfile.h"
#include "catalog/import/formats/metrics.h"
#include "catalog/import/formats/units.h"
#include "catalog/import/read/files.h"

#define COMMON_METRICS "common/common/metrics.json"
#define MIDR_LENGTH (sizeof("0x00000000410fd0c0") - 1)

/* From each folder that a user may name: to the architectures, and to Linux's top. */
static const struct starting_point {
	const char *architectures;
	const char *makefile;
} starting_points[] = {
	{ "tools/perf/pmu-events/arch", "Makefile" },
	{ "perf/pmu-events/arch", "../Makefile" },
	{ "pmu-events/arch", "../../Makefile" },
	{ "arch", "../../../Makefile" },
	{ NULL, "../../../../Makefile" },
};

/* These describe perf itself, and no hardware. */
static const char *const ignored_architectures[] = { "common", "test" };

struct architecture {
	struct pcat_import *import;
	const char *name;
	const char *path;
	bool is_x86;
	PCAT_VECTOR(struct pcat_json *) standard_files;
	struct pcat_map standard; /* their records, by pcat_name_key() */
	struct pcat_map loaded;	  /* the folders that were read, by relative path */
};

/* A folder of event files. */
struct folder {
	struct architecture *architecture;
	const char *name;		 /* relative to the architecture */
	struct pcat_import_table *table; /* NULL unless the map file names the folder */
	struct pcat_table_style style;
};

static int load_list(struct pcat_import *import, const char *folder, const char *name,
		     struct pcat_json *file)
{
	int err = pcat_json_load(import, pcat_import_join(import, folder, name), file);

	/* metricgroups.json is an object of descriptions, and has no items. */
	if (err || json_is_array(file->root) ||
	    pcat_has_suffix(name, "metricgroups.json"))
		return err;
	return pcat_fail(import->diag, -EINVAL, "%s:1: expected a list of events",
			 file->path);
}

static int add_standard(struct architecture *architecture, const struct pcat_json *file,
			size_t index)
{
	struct pcat_arena *arena = architecture->import->arena;
	struct pcat_record *record = pcat_new(arena, struct pcat_record);
	const char *name;

	if (!record)
		return -ENOMEM;
	*record = pcat_record_at(file, file->root, index, arena);
	name = pcat_record_name(record, "EventName");
	if (!name)
		name = pcat_record_name(record, "MetricName");
	if (!name)
		return record->err;
	name = pcat_name_key(arena, name);
	return name ? pcat_map_put(arena, &architecture->standard, name, record)
		    : -ENOMEM;
}

/* The files at an architecture's top, which ArchStdEvent refers to. */
static int load_standard(struct architecture *architecture)
{
	struct pcat_import *import = architecture->import;
	struct pcat_strings names;
	int err = pcat_import_list(import, architecture->path, ".json", &names);

	for (size_t i = 0; !err && i < names.count; i++) {
		struct pcat_json *file = pcat_new(import->arena, struct pcat_json);

		if (!file ||
		    pcat_append(import->arena, &architecture->standard_files, file))
			return -ENOMEM;
		err = load_list(import, architecture->path, names.items[i], file);
		for (size_t item = 0; !err && item < json_array_size(file->root); item++)
			err = add_standard(architecture, file, item);
	}
	return err;
}

static void inherit(const struct architecture *architecture, struct pcat_record *record)
{
	const char *name = pcat_record_name(record, "ArchStdEvent");
	const char *key =
		name ? pcat_record_need(record, pcat_name_key(record->scratch, name))
		     : NULL;

	if (!key)
		return;
	record->inherited = pcat_map_get(&architecture->standard, key);
	if (!record->inherited)
		pcat_record_fail(record, "ArchStdEvent",
				 "no file at the top of %s defines the ArchStdEvent '%s'",
				 architecture->path, name);
}

/* An entry of counter.json. */
static int note_counter_counts(const struct folder *folder, struct pcat_record *record)
{
	const char *name =
		pcat_unit_target(record->scratch, pcat_record_name(record, "Unit"),
				 folder->style.is_x86, folder->style.quirks);
	struct pcat_import_target *target =
		name ? pcat_import_target(record->file->import, folder->table, name)
		     : NULL;

	if (!target)
		return -ENOMEM;
	target->row.general_counters = pcat_record_count(record, "CountersNumGeneric");
	target->row.fixed_counters = pcat_record_count(record, "CountersNumFixed");
	return record->err;
}

static int find_device_table(const struct folder *folder, struct pcat_record *record,
			     const char *compat, struct pcat_import_table **table)
{
	struct pcat_import *import = folder->architecture->import;
	const char *name = pcat_format(record->scratch, "%s/%s/%s",
				       folder->architecture->name, folder->name, compat);
	const char *problem;
	bool is_new;
	int err = name ? pcat_import_table(import, name, NULL, table, &is_new) : -ENOMEM;

	if (err || !is_new)
		return err;
	if (pcat_check_pattern(compat, &problem))
		return -ENOMEM;
	if (problem)
		return pcat_record_fail(record, "Compat",
					"cannot use the Compat '%s': %s", compat,
					problem);
	return pcat_import_select(
		import, *table,
		(struct pcat_db_selector){ .method = PCAT_SELECT_BY_IDENTIFIER,
					   .pattern = compat });
}

static int add_entry(const struct folder *folder, const struct pcat_json *file,
		     size_t index)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_record record = pcat_record_at(file, file->root, index, &scratch);
	struct pcat_import_table *table = folder->table;
	const char *compat;
	const char *name;
	int err;

	inherit(folder->architecture, &record);
	name = pcat_record_name(&record, "EventName");
	compat = pcat_record_name(&record, "Compat");
	if (!name && table && pcat_record_text(&record, "CountersNumGeneric"))
		return note_counter_counts(folder, &record);
	if (!name && pcat_record_text(&record, "EventCode") &&
	    !pcat_record_text(&record, "MetricExpr"))
		return pcat_record_fail(&record, NULL, "the event has no EventName");
	if ((!name && !pcat_record_text(&record, "MetricName")) || record.err)
		return record.err;
	err = compat ? find_device_table(folder, &record, compat, &table) : 0;
	if (err || !table)
		return err;
	err = name ? pcat_import_record(&record, name, &folder->style, table) : 0;
	return err ? err : pcat_import_linux_metric(&record, &folder->style, table);
}

static int load_topic(struct folder *folder, const char *path, const char *name)
{
	struct pcat_import *import = folder->architecture->import;
	const char *stem = pcat_import_stem(import, name, ".json");
	char *topic = stem ? pcat_copy(import->arena, stem) : NULL;
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	int err = topic ? load_list(import, path, name, &file) : -ENOMEM;

	for (char *dash = topic; dash && (dash = strchr(dash, '-'));)
		*dash = ' ';
	folder->style.topic = topic;
	for (size_t i = 0; !err && i < json_array_size(file.root); i++)
		err = add_entry(folder, &file, i);
	return err;
}

/* The CPU and its table are NULL for a folder that the map file does not name. */
static int load_folder(struct architecture *architecture, const char *name,
		       const char *cpu, struct pcat_import_table *table)
{
	struct pcat_import *import = architecture->import;
	const char *path = pcat_import_join(import, architecture->path, name);
	struct folder folder = {
		.architecture = architecture,
		.name = name,
		.table = table,
		.style = { .is_x86 = architecture->is_x86,
			   .quirks = pcat_cpu_model_of_id(cpu)->quirks },
	};
	struct pcat_strings names;
	int err;

	if (!path ||
	    pcat_map_put(import->arena, &architecture->loaded, name, architecture))
		return -ENOMEM;
	err = pcat_import_list(import, path, ".json", &names);
	for (size_t i = 0; !err && i < names.count; i++)
		err = load_topic(&folder, path, names.items[i]);
	return err;
}

static int load_row(struct architecture *architecture, const struct pcat_map_row *row,
		    struct pcat_strings *absent)
{
	struct pcat_import *import = architecture->import;
	const char *name = pcat_import_join(import, architecture->name, row->file);
	const char *path = pcat_import_join(import, architecture->path, row->file);
	struct pcat_db_selector selector = { .method = PCAT_SELECT_BY_CPU_ID,
					     .first_match = true };
	struct pcat_import_table *table;
	uint64_t midr;
	bool is_new;
	int err;

	if (!name || !path)
		return -ENOMEM;
	if (!strcmp(architecture->name, "arm64") ||
	    (strlen(row->cpu) == MIDR_LENGTH && !pcat_parse_number(row->cpu, &midr)))
		selector.method = PCAT_SELECT_BY_MIDR;
	err = pcat_import_table(import, name, row->version, &table, &is_new);
	if (!err)
		err = pcat_mapfile_select(import, row, table, selector);
	if (err || !is_new)
		return err;
	/* The empty table stays, or its CPUs would fall to a later catch-all row. */
	if (!pcat_import_is_present(import, path))
		return pcat_append(import->arena, absent, row->file);
	return load_folder(architecture, row->file, row->cpu, table);
}

/* Devices' folders are in no map file. */
static int load_devices(struct architecture *architecture)
{
	struct pcat_strings folders;
	int err =
		pcat_import_list_tree(architecture->import, architecture->path, &folders);

	for (size_t i = 0; !err && i < folders.count; i++) {
		if (!pcat_map_get(&architecture->loaded, folders.items[i]))
			err = load_folder(architecture, folders.items[i], NULL, NULL);
	}
	return err;
}

static void release_architecture(struct architecture *architecture)
{
	pcat_for_each(file, &architecture->standard_files)
		pcat_json_release(*file);
}

/* A copy or an archive of the folder may have any name, so its CPUs tell too. */
static bool is_for_x86(const char *name, const struct pcat_map_rows *rows)
{
	pcat_for_each(row, rows) {
		if (pcat_contains_nocase(row->cpu, "GenuineIntel") ||
		    pcat_contains_nocase(row->cpu, "AuthenticAMD"))
			return true;
	}
	return !strcmp(name, "x86");
}

static int load_architecture(struct pcat_import *import, const char *path,
			     const char *name)
{
	PCAT_CLEANUP(release_architecture)
	struct architecture architecture = { .import = import,
					     .name = name,
					     .path = path };
	struct pcat_strings absent = { 0 };
	struct pcat_map_rows rows;
	int err = pcat_mapfile_load(import, path, &rows);

	if (err)
		return err;
	architecture.is_x86 = is_for_x86(name, &rows);
	err = load_standard(&architecture);
	for (size_t i = 0; !err && i < rows.count; i++)
		err = load_row(&architecture, &rows.items[i], &absent);
	if (!err)
		err = load_devices(&architecture);
	return err ? err : pcat_mapfile_warn_absent(import, path, &absent);
}

static int has_mapfile(struct pcat_import *import, const char *folder)
{
	const char *path = pcat_import_join(import, folder, PCAT_MAPFILE);

	if (!path)
		return -ENOMEM;
	return pcat_import_is_folder(import, folder) &&
	       pcat_import_is_present(import, path);
}

static int list_architectures(struct pcat_import *import, const char *folder,
			      struct pcat_strings *found)
{
	struct pcat_strings names = { 0 };
	int err = pcat_import_is_folder(import, folder)
			  ? pcat_import_list(import, folder, "", &names)
			  : 0;

	for (size_t i = 0; !err && i < names.count; i++) {
		int wanted = has_mapfile(
			import, pcat_import_join(import, folder, names.items[i]));

		for (size_t j = 0; j < PCAT_COUNT(ignored_architectures); j++) {
			if (!strcmp(names.items[i], ignored_architectures[j]))
				wanted = 0;
		}
		err = wanted > 0 ? pcat_append(import->arena, found, names.items[i])
				 : wanted;
	}
	return err;
}

struct tree {
	const struct starting_point *start;
	const char *path; /* of the folder of architectures */
	struct pcat_strings architectures;
};

/* Finds no architectures if the input is no such tree. */
static int find_tree(struct pcat_import *import, const char *path, struct tree *tree)
{
	int err = 0;

	*tree = (struct tree){ 0 };
	for (size_t i = 0;
	     !err && !tree->architectures.count && i < PCAT_COUNT(starting_points); i++) {
		const char *below = starting_points[i].architectures;

		tree->start = &starting_points[i];
		tree->path = below ? pcat_import_join(import, path, below) : path;
		err = tree->path ? list_architectures(import, tree->path,
						      &tree->architectures)
				 : -ENOMEM;
	}
	return err;
}

/* Linux's top Makefile has the version. Without one the version stays unknown. */
static int read_version(struct pcat_import *import, const char *makefile)
{
	static const char *const keys[] = { "\nVERSION = ", "\nPATCHLEVEL = ",
					    "\nSUBLEVEL = " };
	PCAT_SCOPED_BUFFER struct pcat_buffer version = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	int err = pcat_import_read(import, makefile, &text);

	if (err == -ENOMEM || err == -ECANCELED)
		return err;
	if (err) {
		pcat_diag_clear(import->diag);
		return 0;
	}
	for (size_t i = 0; i < PCAT_COUNT(keys); i++) {
		const char *value = strstr(text.bytes, keys[i]);

		if (!value)
			return 0;
		value += strlen(keys[i]);
		pcat_buffer_separate(&version, ".");
		pcat_buffer_add_bytes(&version, value, strspn(value, PCAT_DIGITS));
	}
	import->version = pcat_buffer_copy(&version, import->arena);
	return import->version ? 0 : -ENOMEM;
}

/* The metrics for every CPU. The table's name sorts last, so that a CPU's own win. */
static int load_common_metrics(struct pcat_import *import, const char *architectures)
{
	const char *path = pcat_import_join(import, architectures, COMMON_METRICS);
	const struct pcat_db_selector selector = { .method = PCAT_SELECT_ALWAYS,
						   .pattern = "*" };
	const struct pcat_table_style style = { 0 };
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	struct pcat_import_table *table;
	int err;

	if (!pcat_import_is_present(import, path))
		return path ? 0 : -ENOMEM;
	err = load_list(import, architectures, COMMON_METRICS, &file);
	if (!err)
		err = pcat_import_table(import, "~common", NULL, &table, NULL);
	if (!err)
		err = pcat_import_select(import, table, selector);
	for (size_t i = 0; !err && i < json_array_size(file.root); i++) {
		struct pcat_record record =
			pcat_record_at(&file, file.root, i, import->arena);

		err = pcat_import_linux_metric(&record, &style, table);
	}
	return err;
}

static int load_tree(struct pcat_import *import, struct pcat_import_input *input)
{
	struct tree tree;
	int err = find_tree(import, input->path, &tree);

	if (err)
		return err;
	if (!tree.architectures.count) {
		err = pcat_import_name(import, PCAT_SOURCE_LINUX, input->name);
		return err ? err : load_architecture(import, input->path, input->name);
	}
	err = pcat_import_name(import, PCAT_SOURCE_LINUX, NULL);
	if (!err)
		err = read_version(import, pcat_import_join(import, input->path,
							    tree.start->makefile));
	for (size_t i = 0; !err && i < tree.architectures.count; i++) {
		const char *name = tree.architectures.items[i];
		const char *path = pcat_import_join(import, tree.path, name);

		err = path ? load_architecture(import, path, name) : -ENOMEM;
	}
	return err ? err : load_common_metrics(import, tree.path);
}

/* A folder that merely holds Intel's repository also has a child with a map file. */
static bool names_architecture(const struct tree *tree)
{
	static const char *const known[] = { "arm64", "powerpc", "riscv", "s390", "x86" };

	pcat_for_each(name, &tree->architectures) {
		for (size_t i = 0; i < PCAT_COUNT(known); i++) {
			if (!strcmp(*name, known[i]))
				return true;
		}
	}
	return false;
}

static int is_tree(struct pcat_import *import, const struct pcat_import_input *input)
{
	struct tree tree;
	int err = find_tree(import, input->path, &tree);

	if (err)
		return err;
	if (!tree.architectures.count)
		return has_mapfile(import, input->path);
	return tree.start->architectures || names_architecture(&tree);
}

const struct pcat_import_format pcat_linux_tree_format = {
	.description = "Linux's source, or its pmu-events or arch folder",
	.is_folder = true,
	.recognise = is_tree,
	.load = load_tree,
};
