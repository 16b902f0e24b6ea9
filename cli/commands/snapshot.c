#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/export.h"

static int run(const struct invocation *call)
{
	const struct pmucat_export_options options = export_options_of(call);
	const char *path = option_value(call, "output");
	SCOPED_HANDLE struct pmucat *cat = NULL;
	int status = open_handle(call, 0, &cat);
	char *text;

	if (status)
		return status;
	if (path && strcmp(path, "-")) {
		if (pmucat_write_snapshot(cat, &options, path))
			return report_failure(cat);
		report_export(call, cat, "path", path);
		return STATUS_YES;
	}
	if (pmucat_format_snapshot(cat, &options, &text))
		return report_failure(cat);
	if (call->json)
		report_export(call, cat, "yaml", text);
	else
		fputs(text, stdout);
	free(text);
	return STATUS_YES;
}

static const struct command_option options[] = {
	{ "output", 'o', "FILE", "write to this file, in place of standard output" },
	EXPORT_OPTIONS,
	{ 0 },
};

const struct command snapshot_command = {
	.name = "snapshot",
	.arguments = "",
	.summary = "Write the machine as one YAML file, for --sysroot",
	.details =
		"It needs no privileges, and leaves out host names and serial numbers.\n"
		"A tree counts as modelled; for a copy of a real one, add --origin captured.\n",
	.options = options,
	.run = run,
};
