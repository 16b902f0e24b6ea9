#include "cli/commands/export.h"

static int run(const struct invocation *call)
{
	const struct pmucat_export_options options = export_options_of(call);
	SCOPED_HANDLE struct pmucat *cat = NULL;
	int status;

	if (!call->argument_count)
		return usage_error(call, "name a new or empty folder");
	status = open_handle(call, 0, &cat);
	if (status)
		return status;
	if (pmucat_write_mock(cat, &options, call->arguments[0]))
		return report_failure(cat);
	report_export(call, cat, "path", call->arguments[0]);
	return STATUS_YES;
}

static const struct command_option options[] = {
	EXPORT_OPTIONS,
	{ 0 },
};

const struct command mock_command = {
	.name = "mock",
	.arguments = "DIR",
	.summary = "Write the machine as a sysfs and procfs tree, for other programs",
	.details = "DIR must be new or empty. Then, for example:\n"
		   "  SYSFS_PATH=DIR/sys perf list\n"
		   "  lscpu --sysroot DIR\n",
	.options = options,
	.most_arguments = 1,
	.run = run,
};
