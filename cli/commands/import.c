#include "cli/session.h"
#include "cli/text/import_table.h"
#include "cli/text/output.h"
#include "cli/text/progress.h"

/* The host is left to the library, which does not store it on the way. */
static uint64_t flags_of(const struct invocation *call)
{
	uint64_t flags = PMUCAT_NO_DEFAULT_ALIASES;

	if (!has_option(call, "sysroot") && !has_option(call, "machine"))
		flags |= PMUCAT_NO_MACHINE;
	return has_option(call, "system") ? flags | PMUCAT_SYSTEM_CATALOG : flags;
}

static int run(const struct invocation *call)
{
	struct progress progress = start_progress("events");
	const struct pmucat_import_options options = {
		.size = sizeof(options),
		.cpu = option_value(call, "cpu"),
		.core_pmu = option_value(call, "pmu"),
		.progress = show_progress,
		.progress_data = &progress,
	};
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct pmucat_imports *imports;
	int status;
	int err;

	if (!call->argument_count)
		return usage_error(call,
				   "name a folder or a file, or - for standard input");
	status = open_handle(call, flags_of(call), &cat);
	if (status)
		return status;
	err = pmucat_import_tables(cat, (const char *const *)call->arguments, &options,
				   &imports);
	end_progress(&progress);
	if (err)
		return report_failure(cat);
	for (size_t i = 0; pmucat_imports_get_warning(imports, i); i++)
		complain("warning: %s", pmucat_imports_get_warning(imports, i));
	print_imports(call, imports);
	pmucat_imports_free(imports);
	return STATUS_YES;
}

static const struct command_option options[] = {
	{ "cpu", 0, "ID", "the CPU id or MIDR, for a file that names none" },
	{ "pmu", 0, "NAME", "the core PMU of such a file, on a hybrid CPU" },
	{ "system", 0, NULL, "import for every user" },
	{ 0 },
};

const struct command import_command = {
	.name = "import",
	.arguments = "PATH...",
	.summary = "Add event tables from folders, files or archives",
	.details =
		"`pmucat update` downloads and imports in one step. This command takes what you\n"
		"have: a folder, a file or an archive. The format is recognised, and importing\n"
		"again replaces.\n"
		"\n"
		"  pmucat import /usr/src/linux-source-6.1.tar.xz    Linux's source\n"
		"  pmucat import perfmon-main.zip                    Intel's repository, or Arm's\n"
		"  perf list --details | pmucat import -             what perf has for this machine\n"
		"\n"
		"To get a folder by hand, such as where libarchive is not installed:\n"
		"\n"
		"  git clone --depth 1 https://github.com/intel/perfmon\n"
		"  tar -xf /usr/src/linux-source-6.1.tar.xz --wildcards '*/perf/pmu-events'\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
