/* Intel's metric files. Their formulas use aliases, which are replaced by the names. */
#include <string.h>

#include "base/text.h"
#include "catalog/import/formats/metrics.h"

#define TSC_FREQUENCY "SYSTEM_TSC_FREQ"
#define SECONDS "DURATIONTIMEINSECONDS"
#define DEEPEST_LEVEL 9

/* Any other constant is a number, or becomes #NAME. */
static const struct {
	const char *name;
	const char *formula;
} constants[] = {
	{ SECONDS, "duration_time" },
	{ "DURATIONTIMEINMILLISECONDS", "(duration_time * 1000)" },
	{ "system.sockets[0].cpus.count * system.socket_count", "#num_cpus_online" },
	{ TSC_FREQUENCY, "#system_tsc_freq" },
};

struct translation {
	struct pcat_record *record;
	bool is_top_down;
	/* Of the whole file: how a threshold writes each metric, by LegacyName. */
	const struct pcat_map *legacy_names;
};

struct legacy_name {
	const char *name;
	const char *fraction; /* the name, divided by 100 if its unit is percent */
};

/* Returns what stands for the name in a formula, or NULL without memory. */
typedef const char *name_writer(const struct translation *metric, const char *name);

static const char *escaped(struct pcat_arena *arena, const char *name)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	for (; *name; name++) {
		if (strchr("-,= ", *name))
			pcat_buffer_add(&text, "\\");
		pcat_buffer_add_bytes(&text, name, 1);
	}
	return pcat_buffer_copy(&text, arena);
}

static const char *write_event(const struct translation *metric, const char *name)
{
	return escaped(metric->record->scratch, name);
}

static const char *write_constant(const struct translation *metric, const char *name)
{
	/* The top-down formulas mean the TSC's ticks by it, and the others its rate. */
	if (metric->is_top_down && !strcmp(name, TSC_FREQUENCY))
		return "(#system_tsc_freq * duration_time)";
	for (size_t i = 0; i < PCAT_COUNT(constants); i++) {
		if (!strcmp(name, constants[i].name))
			return constants[i].formula;
	}
	return pcat_is_digit(*name) ? name
				    : pcat_format(metric->record->scratch, "#%s", name);
}

static const char *write_metric(const struct translation *metric, const char *name)
{
	const struct legacy_name *known = pcat_map_get(metric->legacy_names, name);

	return known ? known->name : escaped(metric->record->scratch, name);
}

/* Reads a list of objects, each of which has an Alias and, under the key, a name. */
static void read_aliases(const struct translation *metric, json_t *list, const char *key,
			 name_writer *write, struct pcat_map *aliases)
{
	struct pcat_record *record = metric->record;

	for (size_t i = 0; !record->err && i < json_array_size(list); i++) {
		struct pcat_record item =
			pcat_record_at(record->file, list, i, record->scratch);
		const char *alias = pcat_record_name(&item, "Alias");
		const char *name = pcat_record_name(&item, key);

		if (!alias || !name) {
			record->err = pcat_record_fail(&item, NULL,
						       "expected an Alias and a %s", key);
			return;
		}
		name = write(metric, name);
		record->err =
			name ? pcat_map_put(record->scratch, aliases, alias, (void *)name)
			     : -ENOMEM;
	}
}

/* A number such as 1e9 is one word too, so that no alias is found inside it. */
static size_t word_length(const char *text)
{
	size_t length = 0;

	while (pcat_is_letter(text[length]) || pcat_is_digit(text[length]) ||
	       (text[length] && strchr("_.#", text[length])))
		length++;
	return length;
}

static const char *substitute(struct pcat_record *record, const char *formula,
			      const struct pcat_map *aliases)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	while (*formula) {
		size_t length = word_length(formula);
		const char *word =
			pcat_copy_bytes(record->scratch, formula, length ? length : 1);
		const char *meaning;

		if (!pcat_record_need(record, word))
			return NULL;
		meaning = pcat_map_get(aliases, word);
		pcat_buffer_add(&text, meaning ? meaning : word);
		formula += strlen(word);
	}
	return pcat_record_need(record, pcat_buffer_copy(&text, record->scratch));
}

static const char *read_formula(const struct translation *metric)
{
	struct pcat_record *record = metric->record;
	const char *formula = pcat_record_text(record, "Formula");
	struct pcat_map aliases = { 0 };

	if (!formula)
		return NULL;
	/* No file declares this one. */
	record->err = pcat_map_put(record->scratch, &aliases, SECONDS,
				   (void *)write_constant(metric, SECONDS));
	read_aliases(metric, pcat_json_member(record->object, "Events"), "Name",
		     write_event, &aliases);
	read_aliases(metric, pcat_json_member(record->object, "Constants"), "Name",
		     write_constant, &aliases);
	return substitute(record, formula, &aliases);
}

/* Some files write "metric_TMA_Retiring(%) >0.75", and mean a fraction by it. */
static const char *spell_out_fractions(const struct translation *metric,
				       const char *formula)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pcat_record *record = metric->record;
	const char *start;

	while ((start = strstr(formula, "metric_"))) {
		size_t length = strcspn(start, " <>&|");
		const char *word = pcat_copy_bytes(record->scratch, start, length);
		const struct legacy_name *known;

		if (!pcat_record_need(record, word))
			return NULL;
		known = pcat_map_get(metric->legacy_names, word);
		pcat_buffer_add_bytes(&text, formula, start - formula);
		pcat_buffer_add(&text, known ? known->fraction : word);
		formula = start + length;
	}
	pcat_buffer_add(&text, formula);
	return pcat_record_need(record, pcat_buffer_copy(&text, record->scratch));
}

static const char *read_threshold(const struct translation *metric)
{
	struct pcat_record *record = metric->record;
	json_t *threshold = pcat_json_member(record->object, "Threshold");
	json_t *list = pcat_json_member(threshold, "ThresholdMetrics");
	const char *formula = json_string_value(pcat_json_member(threshold, "Formula"));
	struct pcat_map aliases = { 0 };

	if (!formula || !*formula)
		return NULL;
	if (!list)
		return spell_out_fractions(metric, formula);
	read_aliases(metric, list, "Value", write_metric, &aliases);
	return substitute(record, formula, &aliases);
}

/* Every metric has a Level, also those that only stand beside the tree. */
static void place_in_tree(struct pcat_record *record,
			  struct pcat_metric_definition *definition)
{
	uint64_t level = pcat_record_number(record, "Level");

	if (level > DEEPEST_LEVEL || pcat_after_prefix(definition->name, "Info_") ||
	    pcat_after_prefix(definition->name, "Bottleneck_"))
		return;
	definition->level = (int)level;
	definition->parent = pcat_record_name(record, "ParentCategory");
}

static int add_metric(const struct pcat_json *file, json_t *metrics, size_t index,
		      const struct pcat_map *legacy_names,
		      struct pcat_import_table *table)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_record record = pcat_record_at(file, metrics, index, &scratch);
	struct pcat_metric_definition definition = {
		.name = pcat_record_name(&record, "MetricName"),
		.target = "",
	};
	const char *category = pcat_record_text(&record, "Category");
	const struct translation metric = {
		.record = &record,
		.is_top_down = category && pcat_equal_nocase(category, "TMA"),
		.legacy_names = legacy_names,
	};

	if (!definition.name)
		return pcat_record_fail(&record, NULL, "the metric has no MetricName");
	definition.formula = read_formula(&metric);
	definition.threshold = read_threshold(&metric);
	definition.unit = pcat_record_name(&record, "UnitOfMeasure");
	definition.groups = pcat_record_name(&record, "MetricGroup");
	if (metric.is_top_down)
		place_in_tree(&record, &definition);
	pcat_record_descriptions(&record, &definition.description,
				 &definition.long_description);
	return pcat_import_metric_record(&record, &definition, table);
}

static int note_legacy_name(json_t *metric, struct pcat_arena *arena,
			    struct pcat_map *legacy_names)
{
	const char *legacy = json_string_value(pcat_json_member(metric, "LegacyName"));
	const char *name = json_string_value(pcat_json_member(metric, "MetricName"));
	const char *unit = json_string_value(pcat_json_member(metric, "UnitOfMeasure"));
	struct legacy_name *known;

	if (!legacy || !name || !*name)
		return 0;
	known = pcat_new(arena, struct legacy_name);
	name = escaped(arena, name);
	if (!known || !name)
		return -ENOMEM;
	known->name = name;
	known->fraction = pcat_equal(unit, "percent")
				  ? pcat_format(arena, "(%s / 100)", name)
				  : name;
	return known->fraction ? pcat_map_put(arena, legacy_names, legacy, known)
			       : -ENOMEM;
}

int pcat_import_intel_metrics(const struct pcat_json *file,
			      struct pcat_import_table *table)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	json_t *metrics = pcat_json_member(file->root, "Metrics");
	struct pcat_map legacy_names = { 0 };
	int err = 0;

	if (!json_is_array(metrics))
		return pcat_fail(file->import->diag, -EINVAL,
				 "%s:1: expected an object with a list of Metrics",
				 file->path);
	for (size_t i = 0; !err && i < json_array_size(metrics); i++)
		err = note_legacy_name(json_array_get(metrics, i), &arena, &legacy_names);
	for (size_t i = 0; !err && i < json_array_size(metrics); i++)
		err = add_metric(file, metrics, i, &legacy_names, table);
	return err;
}

int pcat_import_intel_latencies(const struct pcat_json *file,
				struct pcat_import_table *table)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	json_t *events = pcat_json_member(file->root, "Data");
	const char *name;
	json_t *value;

	if (!json_is_object(events))
		return pcat_fail(file->import->diag, -EINVAL,
				 "%s:1: expected an object with Data", file->path);
	json_object_foreach(events, name, value) {
		struct pcat_record record = pcat_record_in(file, events, name, &scratch);
		struct pcat_latency latency = { .event = name, .target = "" };
		int err = pcat_record_real(&record, "MEAN", &latency.cycles)
				  ? pcat_import_add_latency(file->import, table, latency)
				  : record.err;

		if (err)
			return err;
	}
	return 0;
}
