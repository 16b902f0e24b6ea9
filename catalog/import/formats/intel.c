/* Intel's perfmon repository, and single files of it. */
#include <string.h>

#include "base/text.h"
#include "catalog/import/formats/formats.h"
#include "catalog/import/formats/mapfile.h"
#include "catalog/import/formats/metrics.h"
#include "catalog/import/formats/units.h"
#include "catalog/import/read/files.h"

#define INTEL_PREFIX "GenuineIntel-"
#define PLAIN_CORE_PMU "cpu"
#define METRICS_TYPE "metrics"
#define LATENCIES_TYPE "retire latency"

static const char *const event_types[] = { "core", "hybridcore", "uncore",
					   "uncore experimental" };

/* These hold parts, which the files of events have put together. */
static const char *const part_types[] = { "offcore", "fp_arith_inst" };

static const struct {
	const char *role;
	const char *pmu;
} core_roles[] = {
	{ "", PLAIN_CORE_PMU },
	{ "Core", "cpu_core" },
	{ "Atom", "cpu_atom" },
	{ "LowPower_Atom", "cpu_lowpower" },
};

static int add_event(const struct pcat_json *file, json_t *events, size_t index,
		     const struct pcat_table_style *style,
		     struct pcat_import_table *table)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_record record = pcat_record_at(file, events, index, &scratch);
	const char *name = pcat_record_name(&record, "EventName");
	bool is_metric = pcat_record_text(&record, "MetricExpr");
	int err;

	if (pcat_record_text(&record, "ArchStdEvent"))
		return pcat_record_fail(
			&record, "ArchStdEvent",
			"ArchStdEvent refers to another file; import the whole pmu-events folder");
	if (!name && is_metric && pcat_record_text(&record, "Compat"))
		return 0;
	if (!name && is_metric)
		return pcat_import_linux_metric(&record, style, table);
	if (pcat_record_text(&record, "Compat"))
		return pcat_record_fail(
			&record, "Compat",
			"Compat ties the event to a device and not to a CPU; import the whole pmu-events folder");
	if (!name)
		return pcat_record_fail(&record, NULL, "the event has no EventName");
	/* Only Linux's files, which are bare lists, leave out a code of zero. */
	if (events != file->root && !pcat_record_text(&record, "EventCode"))
		return pcat_record_fail(&record, NULL, "%s has no EventCode", name);
	err = pcat_import_record(&record, name, style, table);
	return err || !is_metric ? err : pcat_import_linux_metric(&record, style, table);
}

static int add_events(const struct pcat_json *file, const char *cpu,
		      struct pcat_import_table *table)
{
	json_t *events = json_is_array(file->root)
				 ? file->root
				 : json_object_get(file->root, "Events");
	struct pcat_table_style style = { .is_x86 = !pcat_is_digit(*cpu),
					  .quirks = pcat_cpu_model_of_id(cpu)->quirks };
	int err = 0;

	if (!json_is_array(events))
		return pcat_fail(
			file->import->diag, -EINVAL,
			"%s:1: expected a list of events, or an object with Events",
			file->path);
	for (size_t i = 0; !err && i < json_array_size(events); i++)
		err = add_event(file, events, i, &style, table);
	return err;
}

static const char *header_text(const struct pcat_json *file, const char *key)
{
	const char *text = json_string_value(
		json_object_get(json_object_get(file->root, "Header"), key));

	return text && *text && pcat_is_printable(text, strlen(text)) ? text : NULL;
}

/* The repository has no version of its own, so its newest MM/DD/YYYY stands for one. */
static int note_date(const struct pcat_json *file)
{
	const char *next = header_text(file, "DatePublished");
	uint64_t parts[3];

	if (!next)
		return 0;
	for (size_t i = 0; i < PCAT_COUNT(parts); i++) {
		if ((i && *next++ != '/') || pcat_read_digits(&next, 10, &parts[i]))
			return 0;
	}
	return pcat_import_note_date(file->import, parts[2], parts[0], parts[1]);
}

static bool has_type(const struct pcat_map_row *row, const char *const *types,
		     size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (pcat_equal_nocase(row->type, types[i]))
			return true;
	}
	return false;
}

static bool has_events(const struct pcat_map_row *row)
{
	return has_type(row, event_types, PCAT_COUNT(event_types));
}

static bool has_metrics(const struct pcat_map_row *row)
{
	return pcat_equal_nocase(row->type, METRICS_TYPE) ||
	       pcat_equal_nocase(row->type, LATENCIES_TYPE);
}

static const char *pmu_of_role(const struct pcat_map_row *row)
{
	if (!*row->role && pcat_equal_nocase(row->type, "hybridcore"))
		return NULL;
	for (size_t i = 0; i < PCAT_COUNT(core_roles); i++) {
		if (pcat_equal_nocase(row->role, core_roles[i].role))
			return core_roles[i].pmu;
	}
	return NULL;
}

static int load_row(struct pcat_import *import, const char *folder,
		    const struct pcat_map_row *row)
{
	struct pcat_db_selector selector = { .method = PCAT_SELECT_BY_CPU_ID,
					     .core_pmu = pmu_of_role(row) };
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	struct pcat_import_table *table;
	bool is_new;
	int err;

	if (!selector.core_pmu)
		return pcat_import_warn(
			import,
			"%s:%zu: left out, as pmucat knows no PMU for the core role '%s'; import %s by itself, with --pmu",
			row->path, row->line, row->role, row->file);
	err = pcat_import_table(import, row->file, row->version, &table, &is_new);
	if (!err)
		err = pcat_mapfile_select(import, row, table, selector);
	if (err || !is_new)
		return err;
	err = pcat_json_load(import, pcat_import_join(import, folder, row->file), &file);
	if (err)
		return err;
	if (pcat_equal_nocase(row->type, METRICS_TYPE))
		err = pcat_import_intel_metrics(&file, table);
	else if (pcat_equal_nocase(row->type, LATENCIES_TYPE))
		err = pcat_import_intel_latencies(&file, table);
	else
		err = add_events(&file, row->cpu, table);
	return err ? err : note_date(&file);
}

static int warn_of_unknown_types(struct pcat_import *import,
				 const struct pcat_map_rows *rows)
{
	struct pcat_map seen = { 0 };

	pcat_for_each(row, rows) {
		if (has_events(row) || has_metrics(row) ||
		    has_type(row, part_types, PCAT_COUNT(part_types)) ||
		    pcat_map_get(&seen, row->type))
			continue;
		if (pcat_map_put(import->arena, &seen, row->type, import) ||
		    pcat_import_warn(
			    import,
			    "%s:%zu: left out the files of the unknown type '%s', such as %s",
			    row->path, row->line, row->type, row->file))
			return -ENOMEM;
	}
	return 0;
}

static int load_repository(struct pcat_import *import, struct pcat_import_input *input)
{
	struct pcat_strings absent = { 0 };
	struct pcat_map_rows rows;
	int err = pcat_mapfile_load(import, input->path, &rows);

	if (!err)
		err = pcat_import_name(import, PCAT_SOURCE_INTEL, NULL);
	if (!err)
		err = warn_of_unknown_types(import, &rows);
	for (size_t i = 0; !err && i < rows.count; i++) {
		const struct pcat_map_row *row = &rows.items[i];
		int length = (int)strcspn(row->file, "/");
		const char *top = pcat_format(import->arena, "%s/%.*s", input->path,
					      length, row->file);
		const char *path = pcat_import_join(import, input->path, row->file);

		if (!top || !path)
			return -ENOMEM;
		/* A copy that was made for the events may well lack the metrics. */
		if (!has_events(row) &&
		    !(has_metrics(row) && pcat_import_is_present(import, path)))
			continue;
		/* A sparse checkout lacks whole folders; any other gap is damage. */
		if (row->file[length] && !pcat_import_is_present(import, top))
			err = pcat_strings_add(import->arena, &absent, "%.*s", length,
					       row->file);
		else
			err = load_row(import, input->path, row);
	}
	return err ? err : pcat_mapfile_warn_absent(import, input->path, &absent);
}

/* Its map names files, where Linux's name folders. */
static int is_repository(struct pcat_import *import,
			 const struct pcat_import_input *input)
{
	const char *path = pcat_import_join(import, input->path, PCAT_MAPFILE);
	struct pcat_map_rows rows;
	int err;

	if (!pcat_import_is_present(import, path))
		return path ? 0 : -ENOMEM;
	err = pcat_mapfile_load(import, input->path, &rows);
	return err ? err : rows.count && pcat_has_suffix(rows.items[0].file, ".json");
}

/* Each core of a hybrid CPU has a file of its own, and the file does not say whose. */
static int choose_core_pmu(struct pcat_import *import, const char *path,
			   const struct pcat_import_table *table, const char **pmu)
{
	const struct pcat_import_request *request = import->request;
	PCAT_SCOPED_BUFFER struct pcat_buffer names = { 0 };

	*pmu = request->core_pmu;
	if (*pmu || !pcat_map_get(&table->targets_by_name, ""))
		return 0;
	if (!request->hybrid.count) {
		if (pcat_after_prefix_nocase(request->cpus.items[0].id, INTEL_PREFIX))
			*pmu = PLAIN_CORE_PMU;
		return 0;
	}
	pcat_for_each(name, &request->hybrid) {
		pcat_buffer_separate(&names, " or ");
		pcat_buffer_printf(&names, "--pmu %s", *name);
	}
	if (names.failed)
		return -ENOMEM;
	return pcat_fail(
		import->diag, -EINVAL,
		"%s: the file does not say which kind of core it is for; give %s", path,
		names.bytes);
}

static int load_file(struct pcat_import *import, struct pcat_import_input *input)
{
	const char *stem = pcat_import_stem(import, input->name, ".json");
	const char *chosen = import->request->core_pmu;
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	struct pcat_import_table *table;
	const char *core_pmu;
	const char *cpu;
	int err = pcat_json_parse(import, input->path, &input->text, &file);

	if (err)
		return err;
	if (stem && chosen)
		stem = pcat_format(import->arena, "%s-%s", stem, chosen);
	import->version = header_text(&file, "Version");
	if (!stem || pcat_adopt(import->arena, &import->version))
		return -ENOMEM;
	/* A bare list is one of Linux's files, which must not outrank Intel's own. */
	err = pcat_import_name_for_request(
		import, json_is_array(file.root) ? PCAT_SOURCE_LINUX : PCAT_SOURCE_INTEL,
		stem);
	if (err)
		return err;
	cpu = import->request->cpus.items[0].id;
	err = pcat_import_table(import, input->name, import->version, &table, NULL);
	if (!err)
		err = pcat_json_member(file.root, "Metrics")
			      ? pcat_import_intel_metrics(&file, table)
			      : add_events(&file, cpu, table);
	if (!err && json_is_object(file.root) &&
	    !pcat_after_prefix_nocase(cpu, INTEL_PREFIX))
		err = pcat_import_warn(
			import,
			"%s: this file of Intel's now serves %s, which is no Intel CPU; if that is wrong, remove it and give --cpu",
			input->path, cpu);
	if (!err)
		err = choose_core_pmu(import, input->path, table, &core_pmu);
	return err ? err : pcat_import_select_requested(import, table, NULL, core_pmu);
}

static int is_file(struct pcat_import *import, const struct pcat_import_input *input)
{
	(void)import;
	return pcat_json_mentions(&input->text, "EventCode") ||
	       pcat_json_mentions(&input->text, "ArchStdEvent") ||
	       /* perf's lists have metrics too. */
	       (pcat_json_mentions(&input->text, "MetricExpr") &&
		!pcat_json_mentions(&input->text, "EventType")) ||
	       pcat_json_mentions(&input->text, "Events");
}

const struct pcat_import_format pcat_intel_repository_format = {
	.description = "Intel's perfmon repository (the folder with " PCAT_MAPFILE ")",
	.is_folder = true,
	.recognise = is_repository,
	.load = load_repository,
};

const struct pcat_import_format pcat_intel_file_format = {
	.description = "one of Intel's or Linux's event or metric files",
	.recognise = is_file,
	.load = load_file,
};
