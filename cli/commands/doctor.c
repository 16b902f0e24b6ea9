#include <string.h>

#include "cli/records/json.h"
#include "cli/session.h"
#include "cli/text/table.h"

enum {
	CHECK,
	STATUS,
	FINDING
};

static const struct column columns[] = {
	[CHECK] = { .heading = "CHECK" },
	[STATUS] = { .heading = "STATUS" },
	[FINDING] = { .heading = "FINDING", .wraps = true },
};

/* Neighbours that have one remedy show it once, under the last of them. */
static bool shows_remedy(const struct pmucat_findings *findings, size_t position)
{
	const char *remedy =
		pmucat_finding_get_remedy(pmucat_findings_get(findings, position));
	const struct pmucat_finding *next = pmucat_findings_get(findings, position + 1);

	return *remedy && (!next || strcmp(remedy, pmucat_finding_get_remedy(next)));
}

static void print_findings(const struct pmucat_findings *findings)
{
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < pmucat_findings_get_count(findings); i++) {
		const struct pmucat_finding *finding = pmucat_findings_get(findings, i);

		table_add_row(table);
		table_set(table, CHECK, "%s", pmucat_finding_get_check(finding));
		table_set(table, STATUS, "%s", pmucat_finding_get_status(finding));
		table_set(table, FINDING, "%s", pmucat_finding_get_message(finding));
		if (shows_remedy(findings, i)) {
			table_add_row(table);
			table_set(table, FINDING, "remedy: %s",
				  pmucat_finding_get_remedy(finding));
		}
	}
	table_finish(table, stdout);
}

static void write_findings(const struct pmucat_findings *findings)
{
	struct record_writer writer = { .file = stdout };

	for (size_t i = 0; i < pmucat_findings_get_count(findings); i++) {
		const struct pmucat_finding *finding = pmucat_findings_get(findings, i);
		json_t *record = new_object();

		put_string(record, "check", pmucat_finding_get_check(finding));
		put_string(record, "status", pmucat_finding_get_status(finding));
		put_string(record, "message", pmucat_finding_get_message(finding));
		put_string_if_set(record, "remedy", pmucat_finding_get_remedy(finding));
		write_record(&writer, record);
	}
	end_records(&writer);
}

static int run(const struct invocation *call)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct pmucat_findings *findings;
	int status = open_handle(call, 0, &cat);

	if (status)
		return status;
	if (pmucat_diagnose(cat, &findings))
		return report_failure(cat);
	close_handle(&cat);
	if (call->json)
		write_findings(findings);
	else
		print_findings(findings);
	for (size_t i = 0; i < pmucat_findings_get_count(findings); i++)
		if (!strcmp(pmucat_finding_get_status(pmucat_findings_get(findings, i)),
			    "failed"))
			status = STATUS_NO;
	pmucat_findings_free(findings);
	return status;
}

const struct command doctor_command = {
	.name = "doctor",
	.arguments = "",
	.summary = "Explain why counting works or fails here, with the remedy",
	.details = "The status is 1 if nothing at all can be counted.\n",
	.run = run,
};
