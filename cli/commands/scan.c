#include <stdlib.h>

#include "cli/records/records.h"
#include "cli/session.h"
#include "cli/text/output.h"
#include "cli/text/progress.h"

static void report_stored(const struct invocation *call, struct record_writer *writer,
			  const struct pmucat_machine *machine, const char *name)
{
	json_t *record;
	char *line;

	if (!name)
		name = pmucat_machine_get_name(machine);
	if (call->json) {
		record = machine_record(machine);
		put_string(record, "name", name);
		write_record(writer, record);
		return;
	}
	line = format_text("stored %s: %zu PMUs, CPUs %s\n", name,
			   pmucat_machine_get_pmu_count(machine),
			   pmucat_machine_get_cpus(machine));
	print_safely(stdout, line);
	free(line);
}

static int store_paths(const struct invocation *call, struct pmucat *cat,
		       const char *const *paths, struct record_writer *writer)
{
	struct progress progress = start_progress("machines");
	const struct pmucat_fleet_options options = { sizeof(options), show_progress,
						      &progress };
	struct pmucat_machines *stored;
	int err = pmucat_store_paths(cat, paths, &options, &stored);

	end_progress(&progress);
	if (err)
		return report_failure(cat);
	for (size_t i = 0; pmucat_machines_get_warning(stored, i); i++)
		complain("warning: %s", pmucat_machines_get_warning(stored, i));
	for (size_t i = 0; i < pmucat_machines_get_count(stored); i++)
		report_stored(call, writer, pmucat_machines_get(stored, i), NULL);
	pmucat_machines_free(stored);
	return STATUS_YES;
}

static int run(const struct invocation *call)
{
	const char *name = option_value(call, "name");
	const char *const root[] = { name ? NULL : option_value(call, "sysroot"), NULL };
	const char *const *paths =
		call->argument_count ? (const char *const *)call->arguments : root;
	struct record_writer writer = { .file = stdout };
	SCOPED_HANDLE struct pmucat *cat = NULL;
	int status;

	if (call->argument_count && (name || chosen_machine(call)))
		return usage_error(
			call,
			"paths are stored under their own names; for another, use --sysroot PATH scan --name NAME");
	status = open_handle(call, *paths ? PMUCAT_NO_MACHINE : 0, &cat);
	if (status)
		return status;
	if (*paths)
		status = store_paths(call, cat, paths, &writer);
	else if (pmucat_store(cat, name))
		status = report_failure(cat);
	else
		report_stored(call, &writer, pmucat_get_machine(cat), name);
	if (!status && call->json)
		end_records(&writer);
	return status;
}

static const struct command_option options[] = {
	{ "name", 0, "NAME", "store it under this name, in place of its own" },
	{ 0 },
};

const struct command scan_command = {
	.name = "scan",
	.arguments = "[PATH...]",
	.summary = "Store the machine in the catalog, for -m NAME and for SQL",
	.details =
		"With paths, it stores all of those machine files and trees, or none.\n"
		"The host needs no scan: it is scanned on first use and whenever it has changed.\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
