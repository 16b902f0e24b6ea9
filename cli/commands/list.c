#include "cli/commands/probe.h"
#include "cli/records/records.h"
#include "cli/session.h"
#include "cli/text/event_table.h"
#include "cli/text/output.h"

static void write_events(const struct pmucat_events *events, bool is_grouped)
{
	struct record_writer writer = { .file = stdout };

	for (size_t i = 0; i < pmucat_events_get_count(events);
	     i = is_grouped ? end_of_event_group(events, i) : i + 1)
		write_record(&writer,
			     is_grouped ? event_group_record(events, i)
					: event_record(pmucat_events_get(events, i)));
	end_records(&writer);
}

static int run(const struct invocation *call)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	bool is_grouped = has_option(call, "group");
	const struct pmucat_filter filter = {
		.size = sizeof(filter),
		.pattern = call->arguments[0],
		.pmu = option_value(call, "pmu"),
		.source = option_value(call, "source"),
		.flags = (has_option(call, "all") ? PMUCAT_LIST_ALL : 0) |
			 (is_grouped ? PMUCAT_LIST_GROUPED : 0),
	};
	bool is_narrowed = filter.pattern || filter.pmu || filter.source;
	struct pmucat_events *events;
	int status;

	if (is_grouped && has_option(call, "probe"))
		return usage_error(call, "give only one of --group and --probe");
	status = open_handle(call, 0, &cat);
	if (status)
		return status;
	if (pmucat_list_events(cat, &filter, &events))
		return report_failure(cat);
	if (has_option(call, "probe"))
		status = print_probed_events(cat, events, is_narrowed, call->json);
	else if (call->json)
		write_events(events, is_grouped);
	else if (is_grouped)
		print_event_groups(events);
	else
		print_events(events);
	if (!pmucat_events_get_count(events)) {
		complain("no event matches%s",
			 has_option(call, "all")
				 ? ""
				 : "; --all adds deprecated and unavailable ones");
		status = STATUS_NO;
	}
	for (size_t i = 0; pmucat_events_get_hint(events, i); i++) {
		if (status || !is_narrowed)
			complain("hint: %s", pmucat_events_get_hint(events, i));
	}
	if (!status && filter.pattern && !filter.pmu && !filter.source &&
	    pmucat_get_table_hint(cat))
		complain("hint: %s", pmucat_get_table_hint(cat));
	pmucat_events_free(events);
	return status;
}

static const struct command_option options[] = {
	{ "pmu", 0, "WORD", "only on this PMU, family or glob" },
	{ "source", 0, "NAME", "only from this source, such as sysfs or libpfm4" },
	{ "all", 0, NULL, "add deprecated and unavailable events, with the reason" },
	{ "group", 0, NULL, "fold names by the part before the first dot" },
	{ "probe", 0, NULL, "open each event once, to see whether the kernel takes it" },
	{ 0 },
};

const struct command list_command = {
	.name = "list",
	.arguments = "[PATTERN]",
	.summary = "List the events that can be used",
	.details =
		"A pattern is a part of a name, or a glob for all of it. Case is ignored.\n",
	.options = options,
	.most_arguments = 1,
	.run = run,
};
