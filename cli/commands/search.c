#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/records/inspection.h"
#include "cli/session.h"
#include "cli/text/event_table.h"
#include "cli/text/metrics.h"
#include "cli/text/output.h"

/* The best come first, and must not scroll away. */
#define TERMINAL_LIMIT 20

static char *join_words(char *const *words)
{
	char *text = NULL;
	size_t length = 0;
	FILE *stream = must(open_memstream(&text, &length));

	for (size_t i = 0; words[i]; i++)
		fprintf(stream, "%s%s", i ? " " : "", words[i]);
	fclose(stream);
	return must(text);
}

static int read_limit(const struct invocation *call, size_t *limit)
{
	const char *text = option_value(call, "limit");
	uint64_t number;

	*limit = !call->json && isatty(fileno(stdout)) ? TERMINAL_LIMIT : 0;
	if (!text)
		return STATUS_YES;
	if (parse_whole_number(text, SIZE_MAX, &number))
		return usage_error(call, "--limit needs a whole number, not '%s'", text);
	*limit = number;
	return STATUS_YES;
}

static int say_nothing_matches(const struct pmucat_filter *filter)
{
	complain("no event has all of those words; try fewer%s",
		 filter->flags & PMUCAT_LIST_ALL
			 ? ""
			 : ", or --all for deprecated and unavailable events");
	return STATUS_NO;
}

static int search_as_json(struct pmucat *cat, const char *query,
			  const struct pmucat_filter *filter, size_t limit)
{
	json_t *records;
	int status = search_records(cat, query, filter, limit, &records)
			     ? report_failure(cat)
			     : STATUS_YES;

	if (!status)
		write_records(stdout, records);
	if (!status && !json_array_size(records))
		status = say_nothing_matches(filter);
	json_decref(records);
	return status;
}

/* They come after the events, since a terminal shows the end. */
static void print_found_metrics(const struct pmucat_metrics *metrics, size_t limit,
				bool follows_events)
{
	size_t count = pmucat_metrics_get_count(metrics);

	if (count && follows_events)
		putchar('\n');
	print_metrics(metrics, limit ? limit : count);
	if (limit && count > limit)
		complain("these are the best %zu of %zu metrics; -n 0 shows all", limit,
			 count);
}

static int search_as_text(struct pmucat *cat, const char *query,
			  const struct pmucat_filter *filter, size_t limit)
{
	struct pmucat_metrics *metrics;
	struct pmucat_events *events;
	size_t count;

	if (pmucat_search_events(cat, query, filter, &events))
		return report_failure(cat);
	if (pmucat_search_metrics(cat, query, filter, &metrics)) {
		pmucat_events_free(events);
		return report_failure(cat);
	}
	count = pmucat_events_get_count(events);
	print_first_events(events, limit ? limit : count);
	if (limit && count > limit)
		complain("these are the best %zu of %zu; -n 0 shows all", limit, count);
	print_found_metrics(metrics, limit, count);
	count += pmucat_metrics_get_count(metrics);
	pmucat_metrics_free(metrics);
	if (!count)
		say_nothing_matches(filter);
	for (size_t i = 0; !count && pmucat_events_get_hint(events, i); i++)
		complain("hint: %s", pmucat_events_get_hint(events, i));
	if (count && !filter->source && pmucat_get_table_hint(cat))
		complain("hint: %s", pmucat_get_table_hint(cat));
	pmucat_events_free(events);
	return count ? STATUS_YES : STATUS_NO;
}

static int run(const struct invocation *call)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	const struct pmucat_filter filter = {
		.size = sizeof(filter),
		.pmu = option_value(call, "pmu"),
		.source = option_value(call, "source"),
		.flags = has_option(call, "all") ? PMUCAT_LIST_ALL : 0,
	};
	size_t limit;
	char *query;
	int status = read_limit(call, &limit);

	if (!status && !call->argument_count)
		status = usage_error(call, "give words to look for, such as: l3 miss");
	if (!status)
		status = open_handle(call, 0, &cat);
	if (status)
		return status;
	query = join_words(call->arguments);
	status = call->json ? search_as_json(cat, query, &filter, limit)
			    : search_as_text(cat, query, &filter, limit);
	free(query);
	return status;
}

static const struct command_option options[] = {
	{ "limit", 'n', "N",
	  "show the best N, or all for 0; on a terminal the default is 20" },
	{ "pmu", 0, "WORD", "only on this PMU, family or glob" },
	{ "source", 0, "NAME", "only from this source, such as sysfs or libpfm4" },
	{ "all", 0, NULL, "add deprecated and unavailable events, last" },
	{ 0 },
};

const struct command search_command = {
	.name = "search",
	.arguments = "WORD...",
	.summary = "Find events and metrics by the words that describe them, best first",
	.details =
		"An event must have every word, a longer form of it, or a vendor's word for it.\n"
		"Case and punctuation are ignored.\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
