#include "cli/text/event_table.h"

#include <string.h>

#include "cli/records/records.h"
#include "cli/text/table.h"

enum {
	NAME,
	PMU,
	SOURCE,
	DESCRIPTION
};

static const struct column columns[] = {
	[NAME] = { .heading = "EVENT" },
	[PMU] = { .heading = "PMU" },
	[SOURCE] = { .heading = "SOURCE", .is_dispensable = true },
	[DESCRIPTION] = { .heading = "DESCRIPTION", .is_cut = true },
};

static void add_event(struct table *table, const struct pmucat_event *event,
		      const char *indent, size_t skipped)
{
	const char *description = pmucat_event_get_description(event);
	const char *problem = pmucat_event_get_problem(event);
	const char *source = pmucat_event_get_source(event);
	const char *terms = pmucat_event_get_terms(event);

	table_add_row(table);
	table_set(table, NAME, "%s%s", indent, pmucat_event_get_name(event) + skipped);
	table_set(table, PMU, "%s", pmucat_event_get_pmu(event));
	table_set(table, SOURCE, "%s", source);
	/* The built-in names are aliases, but for those of a GPU. */
	if (*problem)
		table_set(table, DESCRIPTION, "unavailable: %s", problem);
	else if (!strcmp(source, "alias") ||
		 (!strcmp(source, "builtin") &&
		  strcmp(pmucat_event_get_pmu(event), "mali")))
		table_set(table, DESCRIPTION, "stands for %s", terms);
	else
		table_set(table, DESCRIPTION, "%s%s",
			  pmucat_event_is_deprecated(event) ? "deprecated: " : "",
			  *description ? description : terms);
}

void print_events(const struct pmucat_events *events)
{
	print_first_events(events, pmucat_events_get_count(events));
}

void print_first_events(const struct pmucat_events *events, size_t count)
{
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < count && pmucat_events_get(events, i); i++)
		add_event(table, pmucat_events_get(events, i), "", 0);
	table_finish(table, stdout);
}

void print_event_groups(const struct pmucat_events *events)
{
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t end = 0;

	for (size_t start = 0; start < pmucat_events_get_count(events); start = end) {
		const struct pmucat_event *first = pmucat_events_get(events, start);
		const char *group = pmucat_event_get_group(first);
		const char *description = pmucat_event_get_group_description(first);

		end = end_of_event_group(events, start);
		if (end == start + 1) {
			add_event(table, first, "", 0);
			continue;
		}
		table_add_row(table);
		table_set(table, NAME, "%s", group);
		table_set(table, PMU, "%s", pmucat_event_get_pmu(first));
		table_set(table, DESCRIPTION, "%s%s%s",
			  pmucat_event_get_group_terms(first), *description ? ": " : "",
			  description);
		for (size_t i = start; i < end; i++) {
			const struct pmucat_event *member = pmucat_events_get(events, i);

			add_event(table, member, "  ",
				  pmucat_event_get_name(member)[strlen(group)]
					  ? strlen(group)
					  : 0);
		}
	}
	table_finish(table, stdout);
}
