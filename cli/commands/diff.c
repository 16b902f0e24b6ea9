#include "cli/records/json.h"
#include "cli/session.h"
#include "cli/text/table.h"

enum {
	CHANGE,
	SUBJECT,
	NAME,
	PMUS,
	BEFORE,
	AFTER
};

static const struct column columns[] = {
	[CHANGE] = { .heading = "CHANGE" },
	[SUBJECT] = { .heading = "WHAT" },
	[NAME] = { .heading = "NAME", .wraps = true },
	[PMUS] = { .heading = "PMUS", .wraps = true, .is_optional = true },
	[BEFORE] = { .heading = "BEFORE", .wraps = true, .is_optional = true },
	[AFTER] = { .heading = "AFTER", .wraps = true, .is_optional = true },
};

static json_t *difference_record(const struct pmucat_difference *difference)
{
	const char *before = pmucat_difference_get_before(difference);
	const char *after = pmucat_difference_get_after(difference);
	json_t *record = new_object();
	json_t *pmus = new_array();

	put_string(record, "change", pmucat_difference_get_change(difference));
	put_string(record, "subject", pmucat_difference_get_subject(difference));
	put_string(record, "name", pmucat_difference_get_name(difference));
	for (size_t i = 0; pmucat_difference_get_pmu(difference, i); i++)
		append(pmus, new_string(pmucat_difference_get_pmu(difference, i)));
	put(record, "pmus", pmus);
	if (before)
		put_string(record, "before", before);
	if (after)
		put_string(record, "after", after);
	return record;
}

static void print_differences(const struct pmucat_differences *differences)
{
	struct table *table = table_new(columns, COUNT_OF(columns));
	const struct pmucat_difference *difference;

	for (size_t i = 0; (difference = pmucat_differences_get(differences, i)); i++) {
		const char *before = pmucat_difference_get_before(difference);
		const char *after = pmucat_difference_get_after(difference);

		table_add_row(table);
		table_set(table, CHANGE, "%s", pmucat_difference_get_change(difference));
		table_set(table, SUBJECT, "%s",
			  pmucat_difference_get_subject(difference));
		table_set(table, NAME, "%s", pmucat_difference_get_name(difference));
		table_set(table, PMUS, "%s",
			  pmucat_difference_get_pmu_pattern(difference));
		table_set(table, BEFORE, "%s", before ? before : "");
		table_set(table, AFTER, "%s", after ? after : "");
	}
	table_finish(table, stdout);
}

static int run(const struct invocation *call)
{
	struct record_writer writer = { .file = stdout };
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct pmucat_differences *differences;
	size_t count;
	int status;

	if (call->argument_count != 2 || chosen_machine(call))
		return usage_error(call, "name two machines, both as arguments");
	status = open_handle(call, PMUCAT_NO_MACHINE, &cat);
	if (status)
		return status;
	if (pmucat_diff(cat, call->arguments[0], call->arguments[1], &differences))
		return report_failure(cat);
	count = pmucat_differences_get_count(differences);
	if (call->json) {
		for (size_t i = 0; i < count; i++)
			write_record(&writer, difference_record(pmucat_differences_get(
						      differences, i)));
		end_records(&writer);
	} else {
		print_differences(differences);
	}
	pmucat_differences_free(differences);
	return count ? STATUS_NO : STATUS_YES;
}

const struct command diff_command = {
	.name = "diff",
	.arguments = "A B",
	.summary = "Show what differs between two machines",
	.details =
		"A machine is 'host', a stored or stock machine's name, or else a path.\n"
		"Type numbers and tracepoint ids are no difference. The status is 1 if there is any.\n",
	.most_arguments = 2,
	.run = run,
};
