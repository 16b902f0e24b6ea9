#include "cli/commands/stat_topdown.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/session.h"
#include "cli/text/output.h"
#include "cli/text/table.h"

#define BAR_WIDTH 20

/* Each source has a whole tree of its own, so they are not mixed. */
static const char *const sources[] = { "intel", "arm", "linux", "builtin" };

/* Returns how deep the source's usable metrics go; 0 if it has no root. */
static unsigned int depth_of_tree(const struct pmucat_metrics *metrics,
				  const char *source)
{
	unsigned int depth = 0;
	bool has_root = false;

	for (size_t i = 0; i < pmucat_metrics_get_count(metrics); i++) {
		const struct pmucat_metric *metric = pmucat_metrics_get(metrics, i);
		unsigned int level = pmucat_metric_get_level(metric);

		if (strcmp(pmucat_metric_get_source(metric), source))
			continue;
		has_root |= level == 1;
		depth = level > depth ? level : depth;
	}
	return has_root ? depth : 0;
}

static bool is_wanted(const struct report *report, const struct pmucat_metric *metric)
{
	unsigned int level = pmucat_metric_get_level(metric);

	return level && level <= report->topdown_level &&
	       !strcmp(pmucat_metric_get_source(metric), report->topdown_source);
}

int choose_topdown_metrics(struct pmucat *cat, const char *const *constants,
			   struct report *report, json_t *names)
{
	const struct pmucat_metric_options options = { sizeof(options), constants };
	struct pmucat_metrics *metrics;
	unsigned int depth = 0;

	if (pmucat_list_metrics(cat, NULL, &options, &metrics))
		return report_failure(cat);
	for (size_t i = 0; !depth && i < COUNT_OF(sources); i++) {
		report->topdown_source = sources[i];
		depth = depth_of_tree(metrics, sources[i]);
	}
	for (size_t i = 0; depth && i < pmucat_metrics_get_count(metrics); i++) {
		const struct pmucat_metric *metric = pmucat_metrics_get(metrics, i);

		if (is_wanted(report, metric))
			append(names, new_string(pmucat_metric_get_name(metric)));
	}
	pmucat_metrics_free(metrics);
	if (!depth) {
		complain(
			"this machine has no usable top-down metrics; `pmucat metrics --all topdown` says why");
		return STATUS_NO;
	}
	if (depth < report->topdown_level && report->format == REPORT_TEXT)
		complain("note: this machine's top-down tree ends at level %u%s", depth,
			 strcmp(report->topdown_source, "builtin")
				 ? ""
				 : "; its vendor's tables may have more levels");
	return STATUS_YES;
}

bool is_in_topdown_tree(const struct report *report, const struct pmucat_value *value)
{
	return is_wanted(report, pmucat_value_get_metric(value));
}

enum {
	TIME,
	PART,
	PMU,
	NAME,
	SHARE,
	BAR,
	NOTE,
};

struct drawing {
	const struct report *report;
	const struct round *round;
	struct table *table;
	const struct pmucat_value *root; /* the first of the tree that is being drawn */
	bool has_several_pmus;
};

/* With one kind of core, a metric that also uses msr names no PMU, but is in the tree. */
static bool is_same_tree(const struct drawing *drawing, const struct pmucat_value *left,
			 const struct pmucat_value *right)
{
	int64_t left_number = -1;
	int64_t right_number = -1;

	pmucat_value_get_part(left, &left_number);
	pmucat_value_get_part(right, &right_number);
	return left_number == right_number &&
	       (!drawing->has_several_pmus ||
		!strcmp(pmucat_value_get_pmu(left), pmucat_value_get_pmu(right)));
}

/* NaN for other units, such as the misses per 1,000 instructions in Arm's tree. */
static double fraction_of(const struct pmucat_value *value)
{
	const char *unit = pmucat_metric_get_unit(pmucat_value_get_metric(value));
	double number = pmucat_value_get_number(value);

	if (strchr(unit, '%') || strstr(unit, "percent"))
		return number / 100;
	return !*unit || !strcmp(unit, "slots") ? number : NAN;
}

static void set_share(struct table *table, const struct pmucat_value *value)
{
	double number = pmucat_value_get_number(value);
	double fraction = fraction_of(value);
	char bar[BAR_WIDTH + 1] = "";

	if (isnan(number)) {
		table_set(table, SHARE, "no value");
	} else if (isnan(fraction)) {
		table_set(table, SHARE, "%.2f", number);
		table_set(table, BAR, "%s",
			  pmucat_metric_get_unit(pmucat_value_get_metric(value)));
	} else {
		for (int i = 0; i < BAR_WIDTH; i++)
			bar[i] = fraction * BAR_WIDTH >= i + 0.5 ? '#' : '.';
		table_set(table, SHARE, "%.1f%%", 100 * fraction);
		table_set(table, BAR, "%s", bar);
	}
}

static void draw_node(const struct drawing *drawing, const struct pmucat_value *value,
		      unsigned int depth)
{
	const struct pmucat_metric *metric = pmucat_value_get_metric(value);
	struct table *table = drawing->table;
	char note[NOTE_SIZE];
	int64_t number;

	table_add_row(table);
	if (drawing->report->has_intervals)
		table_set(table, TIME, "%.3f", drawing->round->seconds);
	if (pmucat_value_get_part(value, &number))
		set_part_number(table, PART, number);
	if (drawing->has_several_pmus)
		table_set(table, PMU, "%s", pmucat_value_get_pmu(value));
	if (!depth && *pmucat_metric_get_parent(metric))
		table_set(table, NAME, "%s (in %s)", pmucat_metric_get_name(metric),
			  pmucat_metric_get_parent(metric));
	else
		table_set(table, NAME, "%*s%s", 2 * (int)depth, "",
			  pmucat_metric_get_name(metric));
	set_share(table, value);
	table_set(table, NOTE, "%s", note_of_value(drawing->round, value, note));
}

static bool is_named_in_tree(const struct drawing *drawing, const char *name,
			     unsigned int below_level)
{
	const struct pmucat_value *value;

	for (size_t i = 0; (value = pmucat_values_get(drawing->round->values, i)); i++) {
		const struct pmucat_metric *metric = pmucat_value_get_metric(value);

		if (!strcmp(pmucat_metric_get_name(metric), name) &&
		    pmucat_metric_get_level(metric) < below_level &&
		    is_in_topdown_tree(drawing->report, value) &&
		    is_same_tree(drawing, value, drawing->root))
			return true;
	}
	return false;
}

/* With no parent: the roots, and then any metric whose own parent is not usable. */
static void draw_children(const struct drawing *drawing,
			  const struct pmucat_metric *parent, unsigned int level)
{
	const struct pmucat_value *value;

	for (size_t i = 0; (value = pmucat_values_get(drawing->round->values, i)); i++) {
		const struct pmucat_metric *metric = pmucat_value_get_metric(value);
		const char *above = pmucat_metric_get_parent(metric);
		unsigned int own_level = pmucat_metric_get_level(metric);

		if (!is_in_topdown_tree(drawing->report, value) ||
		    !is_same_tree(drawing, value, drawing->root))
			continue;
		if (parent ? own_level < level ||
				     strcmp(above, pmucat_metric_get_name(parent))
			   : own_level != level ||
				     is_named_in_tree(drawing, above, level))
			continue;
		draw_node(drawing, value, parent ? own_level - 1 : 0);
		draw_children(drawing, metric, own_level + 1);
	}
}

/* Whether no earlier value is of the same tree. */
static bool starts_tree(const struct drawing *drawing, size_t position)
{
	const struct pmucat_values *values = drawing->round->values;
	const struct pmucat_value *value = pmucat_values_get(values, position);

	while (position--)
		if (is_in_topdown_tree(drawing->report,
				       pmucat_values_get(values, position)) &&
		    is_same_tree(drawing, value, pmucat_values_get(values, position)))
			return false;
	return is_in_topdown_tree(drawing->report, value);
}

void print_topdown_trees(const struct report *report, const struct round *round)
{
	const struct column columns[] = {
		[TIME] = { .heading = "TIME", .is_number = true, .is_optional = true },
		[PART] = { .heading = report->breakdown ? report->breakdown->heading : "",
			   .is_number = true,
			   .is_optional = true },
		[PMU] = { .heading = "PMU", .is_optional = true },
		[NAME] = { .heading = "TOP-DOWN" },
		[SHARE] = { .heading = "SHARE", .is_number = true },
		[BAR] = { .heading = "", .is_optional = true },
		[NOTE] = { .heading = "NOTE", .is_optional = true },
	};
	struct drawing drawing = {
		.report = report,
		.round = round,
		.table = table_new(columns, COUNT_OF(columns)),
		.has_several_pmus = has_values_for_several_pmus(round),
	};

	for (size_t i = 0; i < pmucat_values_get_count(round->values); i++) {
		if (!starts_tree(&drawing, i))
			continue;
		drawing.root = pmucat_values_get(round->values, i);
		for (unsigned int level = 1; level <= report->topdown_level; level++)
			draw_children(&drawing, NULL, level);
	}
	table_finish(drawing.table, round->file);
}
