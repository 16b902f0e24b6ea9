/* The events that perf lists, and the output of `perf list --json`. */
#include <inttypes.h>
#include <string.h>

#include "base/terms.h"
#include "base/text.h"
#include "catalog/import/formats/formats.h"
#include "catalog/import/formats/perf_list.h"
#include "catalog/import/formats/record.h"
#include "catalog/import/formats/units.h"
#include "catalog/import/read/json.h"
#include "sysfs/machine/cpu_models.h"
#include "sysfs/machine/families.h"

#define OFFCORE_TERM "offcore_rsp=0x"
#define DIGITS_IN_32_BITS 8
#define ENOUGH_OFFCORE_EVENTS 3 /* to tell that their values were cut */

/* How perf's own messages start, which land in a dump that was saved with 2>&1. */
static const char *const message_starts[] = { "error", "warning", "failed", "cannot",
					      "couldn't" };

/* perf makes these PMUs up, or pmucat has their events built in. */
static const char *const ignored_pmus[] = { "tool", "software", "tracepoint", "hwmon_",
					    "drm_" };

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

/* perf escapes no control character but line ends, and older versions not even those. */
static void blank_control_characters(char *string, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if ((unsigned char)string[i] < ' ')
			string[i] = ' ';
	}
}

/* Blanks out what makes a dump no JSON, and warns about perf's first message. */
static int repair_dump(struct pcat_import *import, struct pcat_import_input *input)
{
	char *next = input->text.bytes;
	bool warned = false;
	size_t line = 1;

	while (*next) {
		size_t length = 1;

		if (*next == '"') {
			length = pcat_json_skip_string(next) - next;
			/* A string that is left open stays an error, on its own line. */
			if (next[length] && strchr(",:}]\n ", next[length]))
				blank_control_characters(next, length);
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

/* Splits "PMU/INNER/" in a copy. Returns 1, or 0 if the text has another shape. */
static int split_spec(struct pcat_arena *arena, const char *text, char **pmu,
		      char **inner)
{
	char *rest = pcat_copy(arena, text);

	if (!rest)
		return -ENOMEM;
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

/* quirks are those of the CPU, since perf's lists have the faults of Linux's tables. */
static int read_terms(struct pcat_arena *arena, char *text, unsigned int quirks,
		      struct pcat_listed_event *event)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer kept = { 0 };
	struct pcat_definition *definition = &event->definition;
	struct pcat_terms terms = { 0 };

	while (text) {
		const char *term = strsep(&text, ",");
		int err = read_period(term, definition)
				  ? 0
				  : pcat_terms_parse(arena, term, &terms);

		if (err && err != -ENOMEM)
			event->problem = pcat_format(
				arena,
				"Encoding has '%.64s', which is no term such as event=0x3c",
				term);
		if (err)
			return event->problem ? 0 : -ENOMEM;
	}
	pcat_for_each(term, &terms) {
		pcat_shift_cha_filter(definition->target, quirks, term);
		pcat_buffer_separate(&kept, ",");
		if (term->is_parameter)
			pcat_buffer_printf(&kept, "%s=?", term->name);
		else
			pcat_buffer_printf(&kept, "%s=0x%" PRIx64, term->name,
					   term->value);
	}
	definition->terms = pcat_buffer_copy(&kept, arena);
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

/* Older versions of perf show an event of all boxes once, on the first box. */
static const char *target_of(struct pcat_arena *arena, const char *pmu,
			     const struct pcat_listed_event *event)
{
	const char *unit = event->unit;
	const char *number = strrchr(pmu, '_');

	if (!strcmp(pmu, "default_core"))
		return "";
	if (unit && strcmp(pmu, unit) && !strncmp(pmu, unit, strcspn(unit, ",")))
		return pcat_unit_target(arena, unit, false, 0);
	if (!unit && event->definition.topic && pcat_equal(number, "_0") &&
	    pcat_after_prefix(pmu, "uncore_") && event->is_text)
		return pcat_copy_bytes(arena, pmu, number - pmu);
	return pmu;
}

int pcat_import_listed_event(struct pcat_import *import, struct pcat_arena *scratch,
			     struct pcat_listed_event *event)
{
	struct pcat_definition *definition = &event->definition;
	const char *cpu = import->request->cpus.items[0].id;
	struct pcat_import_table *table;
	char *inner;
	char *pmu;
	int err;

	/* Terms that start with "legacy-" stand for the generic events. */
	if (strstr(event->encoding, "/legacy-"))
		return 0;
	err = split_spec(scratch, definition->name, &pmu, &inner);
	if (err > 0 && *inner)
		definition->name = inner;
	if (err >= 0)
		err = split_spec(scratch, event->encoding, &pmu, &inner);
	if (!err)
		event->problem = pcat_format(
			scratch, "Encoding is '%.64s', and must be PMU/TERMS/",
			event->encoding);
	if (err <= 0)
		return event->problem ? 0 : -ENOMEM;
	if (is_ignored(pmu) || !*inner)
		return 0;
	definition->target = target_of(scratch, pmu, event);
	err = definition->target ? read_terms(scratch, inner,
					      pcat_cpu_model_of_id(cpu)->quirks, event)
				 : -ENOMEM;
	if (err || event->problem)
		return err;
	err = find_table(import, definition, &table);
	return err ? err : pcat_import_add(import, table, definition);
}

static int add_event(const struct pcat_json *file, size_t index)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_record record = pcat_record_at(file, file->root, index, &scratch);
	struct pcat_listed_event event = { 0 };
	int err;

	event.definition.name = pcat_record_name(&record, "EventName");
	event.encoding = pcat_record_text(&record, "Encoding");
	if (!event.definition.name || !event.encoding ||
	    !pcat_equal(pcat_record_text(&record, "EventType"), "Kernel PMU event"))
		return record.err;
	event.definition.topic = pcat_record_name(&record, "Topic");
	pcat_record_describe(&record, &event.definition);
	err = record.err ? record.err
			 : pcat_import_listed_event(file->import, &scratch, &event);
	if (err || !event.problem)
		return err;
	return pcat_record_fail(&record, "Encoding", "%s", event.problem);
}

static bool has_wide_value(const struct pcat_definition *definition)
{
	const char *digits = definition->terms;

	while ((digits = strstr(digits, OFFCORE_TERM))) {
		digits += strlen(OFFCORE_TERM);
		if (strspn(digits, PCAT_HEX_DIGITS) > DIGITS_IN_32_BITS)
			return true;
	}
	return false;
}

static void drop_offcore_events(struct pcat_import *import,
				struct pcat_import_table *table)
{
	size_t kept = 0;

	pcat_for_each(definition, &table->definitions) {
		if (!strstr((*definition)->terms, OFFCORE_TERM))
			table->definitions.items[kept++] = *definition;
	}
	import->event_count -= table->definitions.count - kept;
	table->definitions.count = kept;
}

/*
 * Older versions of perf list only the low 32 bits of a value, and nothing in the list
 * tells the version. But since Sandy Bridge, most offcore responses are wider than that.
 */
static int check_offcore_values(struct pcat_import *import, const char *path)
{
	enum pcat_microarch microarch =
		pcat_cpu_model_of_id(import->request->cpus.items[0].id)
			->cores[0]
			.microarch;
	size_t count = 0;

	pcat_for_each(table, &import->tables) {
		pcat_for_each(definition, &(*table)->definitions) {
			if (has_wide_value(*definition))
				return 0;
			count += strstr((*definition)->terms, OFFCORE_TERM) != NULL;
		}
	}
	if (!count || microarch == PCAT_NEHALEM || microarch == PCAT_WESTMERE)
		return 0;
	if (count < ENOUGH_OFFCORE_EVENTS)
		return pcat_import_warn(
			import,
			"%s: if an older perf such as 6.1 wrote this, its offcore_rsp values have lost their upper 32 bits",
			path);
	pcat_for_each(table, &import->tables)
		drop_offcore_events(import, *table);
	return pcat_import_warn(
		import,
		"%s: left out %zu offcore events, as this perf lists only 32 bits of their values; `pmucat update intel` gets them",
		path, count);
}

/* perf lists only the PMUs of the machine that it runs on, and does not name that. */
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

int pcat_check_listed_events(struct pcat_import *import, const char *path)
{
	int err = check_offcore_values(import, path);

	return err ? err : warn_if_from_elsewhere(import, path);
}

static int load_dump(struct pcat_import *import, struct pcat_import_input *input)
{
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	int err = repair_dump(import, input);

	if (!err)
		err = pcat_json_parse(import, input->path, &input->text, &file);
	if (!err && !json_is_array(file.root))
		return pcat_fail(import->diag, -EINVAL, "%s:1: expected a list of events",
				 input->path);
	if (!err)
		err = pcat_import_name_for_request(import, PCAT_SOURCE_PERF_LIST, NULL);
	for (size_t i = 0; !err && i < json_array_size(file.root); i++)
		err = add_event(&file, i);
	return err ? err : pcat_check_listed_events(import, input->path);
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
