#include <stdlib.h>

#include "cli/output.h"
#include "cli/records/records.h"
#include "cli/session.h"

static int run(const struct invocation *call)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct record_writer writer = { .file = stdout };
	const char *name = option_value(call, "name");
	const struct pmucat_machine *machine;
	int status = open_handle(call, PMUCAT_SHORT_LIVED, &cat);
	json_t *record;
	char *line;

	if (status)
		return status;
	if (pmucat_store(cat, name))
		return report_failure(cat);
	machine = pmucat_get_machine(cat);
	if (!name)
		name = pmucat_machine_get_name(machine);
	if (call->json) {
		record = machine_record(machine);
		put_string(record, "name", name);
		write_record(&writer, record);
		end_records(&writer);
		return STATUS_YES;
	}
	line = format_text("stored %s: %zu PMUs, CPUs %s\n", name,
			   pmucat_machine_get_pmu_count(machine),
			   pmucat_machine_get_cpus(machine));
	print_safely(stdout, line);
	free(line);
	return STATUS_YES;
}

static const struct command_option options[] = {
	{ "name", 0, "NAME", "store it under this name, in place of its own" },
	{ 0 },
};

const struct command scan_command = {
	.name = "scan",
	.arguments = "",
	.summary = "Store the machine in the catalog, for -m NAME and for SQL",
	.details =
		"The host needs no scan: it is scanned on first use and whenever it has changed.\n",
	.options = options,
	.run = run,
};
