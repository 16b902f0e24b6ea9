/* The metrics of Linux's tables, whose formulas are stored as they are written. */
#include <string.h>

#include "base/text.h"
#include "catalog/import/formats/metrics.h"
#include "catalog/import/formats/units.h"

#define CHILDREN_SUFFIX "_group"

static const struct {
	const char *name;
	enum pcat_grouping grouping;
} constraints[] = {
	{ "NO_GROUP_EVENTS", PCAT_GROUP_NEVER },
	{ "NO_GROUP_EVENTS_SMT", PCAT_GROUP_UNLESS_SMT },
	{ "NO_GROUP_EVENTS_NMI", PCAT_GROUP_UNLESS_WATCHDOG },
	{ "NO_NMI_WATCHDOG", PCAT_GROUP_UNLESS_WATCHDOG },
	{ "NO_THRESHOLD_AND_NMI", PCAT_GROUP_UNLESS_WATCHDOG_AND_THRESHOLD },
};

static enum pcat_grouping grouping_of(const char *constraint)
{
	for (size_t i = 0; i < PCAT_COUNT(constraints); i++) {
		if (pcat_equal(constraint, constraints[i].name))
			return constraints[i].grouping;
	}
	return PCAT_GROUP_FREELY;
}

/* 2 for the group "TopdownL2" and the prefix "TopdownL"; 0 for any other group. */
static int level_after(const char *group, const char *prefix)
{
	const char *digit = pcat_after_prefix_nocase(group, prefix);

	return digit && pcat_is_digit(*digit) && !digit[1] ? *digit - '0' : 0;
}

/* Groups give the level (TopdownL2, on AMD PipelineL2) and the parent (NAME_group). */
static void place_in_tree(struct pcat_record *record,
			  struct pcat_metric_definition *metric)
{
	char *rest = pcat_copy(record->scratch, metric->groups);
	const char *parent = NULL;

	pcat_record_need(record, rest);
	while (rest) {
		char *group = pcat_trim(strsep(&rest, ";"));

		if (pcat_has_suffix(group, CHILDREN_SUFFIX)) {
			group[strlen(group) - strlen(CHILDREN_SUFFIX)] = '\0';
			if (!parent && !level_after(group, "tma_L"))
				parent = group;
		} else if (!metric->level) {
			metric->level = level_after(group, "TopdownL") +
					level_after(group, "PipelineL");
		}
	}
	if (metric->level > 1)
		metric->parent = parent;
}

int pcat_import_linux_metric(const struct pcat_record *entry,
			     const struct pcat_table_style *style,
			     struct pcat_import_table *table)
{
	struct pcat_record record = *entry;
	struct pcat_metric_definition metric = { .name = pcat_record_name(&record,
									  "MetricName") };

	if (!metric.name)
		return record.err;
	metric.target =
		pcat_unit_target(record.scratch, pcat_record_name(&record, "Unit"),
				 style->is_x86, style->quirks);
	if (!metric.target)
		return -ENOMEM;
	metric.formula = pcat_record_text(&record, "MetricExpr");
	metric.threshold = pcat_record_text(&record, "MetricThreshold");
	metric.groups = pcat_record_name(&record, "MetricGroup");
	if (metric.groups)
		place_in_tree(&record, &metric);
	metric.grouping = grouping_of(pcat_record_text(&record, "MetricConstraint"));
	metric.per_core =
		pcat_equal(pcat_record_text(&record, "AggregationMode"), "PerCore");
	pcat_record_descriptions(&record, &metric.description, &metric.long_description);
	pcat_record_scale(&record, &metric.scale, &metric.unit);
	return pcat_import_metric_record(&record, &metric, table);
}
