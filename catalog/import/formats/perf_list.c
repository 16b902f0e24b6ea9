/* The output of `perf list --json`. */
#include <inttypes.h>
#include <string.h>

#include "base/terms.h"
#include "base/text.h"
#include "catalog/import/formats/formats.h"
#include "catalog/import/read/json.h"
#include "sysfs/machine/families.h"

/* How perf's own messages start, which land in a dump that was saved with 2>&1. */
static const char *const message_starts[] = { "error", "warning", "failed", "cannot",
					      "couldn't" };

/* perf makes these PMUs up, or pmucat has their events built in. */
static const char *const ignored_pmus[] = { "tool", "software", "hwmon_", "drm_" };

/* Some versions of perf print the period's name as a null pointer. */
static const char *const period_names[] = { "period=", "(null)=" };

static bool starts_message(const char *text)
{
	for (size_t i = 0; i < PCAT_COUNT(message_starts); i++) {
		if (pcat_after_prefix_nocase(text, message_starts[i]))
			return true;
	}
	return false;
}

/* Blanks them out, so that lines keep their numbers, and warns about the first. */
static int drop_messages(struct pcat_import *import, struct pcat_import_input *input)
{
	char *next = input->text.bytes;
	bool warned = false;
	size_t line = 1;

	while (*next) {
		size_t length = 1;

		if (*next == '"') {
			length = pcat_json_skip_string(next) - next;
		} else if (pcat_is_letter(*next) && starts_message(next)) {
			length = strcspn(next, "\n");
			if (!warned &&
			    pcat_import_warn(import,
					     "%s:%zu: skipped a message from perf: %.*s",
					     input->path, line,
					     (int)(length < 200 ? length : 200), next))
				return -ENOMEM;
			warned = true;
			memset(next, ' ', length);
		}
		line += *next == '\n';
		next += length;
	}
	return 0;
}

static bool is_ignored(const char *pmu)
{
	for (size_t i = 0; i < PCAT_COUNT(ignored_pmus); i++) {
		const char *rest = pcat_after_prefix(pmu, ignored_pmus[i]);

		if (rest && (!*rest || rest[-1] == '_'))
			return true;
	}
	return false;
}

/* Splits "PMU/INNER/" in a copy. Returns false if the text has another shape. */
static bool split_spec(struct pcat_record *record, const char *text, char **pmu,
		       char **inner)
{
	char *rest = pcat_copy(record->scratch, text);

	if (!pcat_record_need(record, rest))
		return false;
	*pmu = strsep(&rest, "/");
	*inner = strsep(&rest, "/");
	return **pmu && rest && !*rest;
}

static bool read_period(const char *term, struct pcat_definition *definition)
{
	for (size_t i = 0; i < PCAT_COUNT(period_names); i++) {
		const char *value = pcat_after_prefix(term, period_names[i]);

		if (value && !pcat_parse_number(value, &definition->period))
			return true;
	}
	return false;
}

static int read_terms(struct pcat_record *record, char *text,
		      struct pcat_definition *definition)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer kept = { 0 };
	struct pcat_terms terms = { 0 };

	while (text) {
		const char *term = strsep(&text, ",");
		int err = read_period(term, definition)
				  ? 0
				  : pcat_terms_parse(record->scratch, term, &terms);

		if (err == -ENOMEM)
			return err;
		if (err)
			return pcat_record_fail(
				record, "Encoding",
				"Encoding has '%.64s', which is no term such as event=0x3c",
				term);
	}
	pcat_for_each(term, &terms) {
		pcat_buffer_separate(&kept, ",");
		if (term->is_parameter)
			pcat_buffer_printf(&kept, "%s=?", term->name);
		else
			pcat_buffer_printf(&kept, "%s=0x%" PRIx64, term->name,
					   term->value);
	}
	definition->terms = pcat_buffer_copy(&kept, record->scratch);
	return definition->terms ? 0 : -ENOMEM;
}

/*
 * Another machine may number its core PMUs the other way round, so on Arm
 * each core PMU's events go by its MIDR and not by its name.
 */
static int find_table(struct pcat_import *import, struct pcat_definition *definition,
		      struct pcat_import_table **table)
{
	const struct pcat_import_cpu *core = NULL;
	bool is_new;
	int err;

	pcat_for_each(cpu, &import->request->cpus) {
		if (pcat_equal(cpu->pmu, definition->target))
			core = cpu;
	}
	if (core)
		definition->target = "";
	err = pcat_import_table(import, core ? core->id : "events", NULL, table, &is_new);
	if (err || !is_new)
		return err;
	return pcat_import_select_requested(import, *table, core, NULL);
}

static int add_event(const struct pcat_json *file, size_t index)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_record record = pcat_record_at(file, file->root, index, &scratch);
	struct pcat_definition definition = { .name = pcat_record_name(&record,
								       "EventName") };
	const char *encoding = pcat_record_text(&record, "Encoding");
	struct pcat_import_table *table;
	char *inner;
	char *pmu;
	int err;

	/* Terms that start with "legacy-" stand for the generic events. */
	if (!definition.name || !encoding || strstr(encoding, "/legacy-") ||
	    !pcat_equal(pcat_record_text(&record, "EventType"), "Kernel PMU event"))
		return record.err;
	if (split_spec(&record, definition.name, &pmu, &inner) && *inner)
		definition.name = inner;
	if (!split_spec(&record, encoding, &pmu, &inner))
		return pcat_record_fail(&record, "Encoding",
					"Encoding is '%.64s', and must be PMU/TERMS/",
					encoding);
	if (is_ignored(pmu) || !*inner)
		return 0;
	definition.target = strcmp(pmu, "default_core") ? pmu : "";
	definition.topic = pcat_record_name(&record, "Topic");
	pcat_record_describe(&record, &definition);
	err = record.err ? record.err : read_terms(&record, inner, &definition);
	if (!err)
		err = find_table(file->import, &definition, &table);
	return err ? err : pcat_import_add(file->import, table, &definition);
}

/* perf lists only the PMUs of the machine that it runs on, and does not say which that
 * is. */
static int warn_if_from_elsewhere(struct pcat_import *import, const char *path)
{
	const struct pcat_import_request *request = import->request;

	if (!request->machine)
		return 0;
	pcat_for_each(table, &import->tables) {
		pcat_for_each(target, &(*table)->targets) {
			const char *name = (*target)->row.name;
			struct pcat_set pmus;

			if (!*name)
				continue;
			if (pcat_select_pmus(import->arena, request->machine, name,
					     &pmus))
				return -ENOMEM;
			if (pcat_set_is_empty(&pmus))
				return pcat_import_warn(
					import,
					"%s: now serves %s, but has events of %s, which the machine lacks; if it comes from another CPU, remove it and give --cpu",
					path, request->cpus.items[0].id, name);
		}
	}
	return 0;
}

static int load_dump(struct pcat_import *import, struct pcat_import_input *input)
{
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	int err = drop_messages(import, input);

	if (!err)
		err = pcat_json_parse(import, input->path, &input->text, &file);
	if (!err && !json_is_array(file.root))
		return pcat_fail(import->diag, -EINVAL, "%s:1: expected a list of events",
				 input->path);
	if (!err)
		err = pcat_import_name_for_request(import, PCAT_SOURCE_PERF_LIST, NULL);
	for (size_t i = 0; !err && i < json_array_size(file.root); i++)
		err = add_event(&file, i);
	return err ? err : warn_if_from_elsewhere(import, input->path);
}

static int is_dump(struct pcat_import *import, const struct pcat_import_input *input)
{
	(void)import;
	return pcat_json_mentions(&input->text, "EventType");
}

const struct pcat_import_format pcat_perf_list_format = {
	.description = "the output of perf list --json",
	.recognise = is_dump,
	.load = load_dump,
};
