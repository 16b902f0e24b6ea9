#include <errno.h>

#include "cli/records/json.h"
#include "cli/session.h"
#include "cli/text/import_table.h"
#include "cli/text/output.h"

static int remove_imports(const struct invocation *call, struct pmucat *cat)
{
	struct record_writer writer = { .file = stdout };
	int err = pmucat_remove_imports(cat, (const char *const *)call->arguments);

	if (err)
		report_failure(cat);
	for (char **name = call->arguments; call->json && !err && *name; name++) {
		json_t *record = new_object();

		put_string(record, "name", *name);
		write_record(&writer, record);
	}
	if (call->json)
		end_records(&writer);
	if (!err)
		return STATUS_YES;
	return err == -ENOENT ? STATUS_NO : STATUS_TROUBLE;
}

static void print_parts(const struct invocation *call, const struct pmucat *cat,
			const struct pmucat_imports *imports)
{
	const struct pmucat_machine *machine = pmucat_get_machine(cat);
	const char *cpu = pmucat_machine_get_cpu_id(machine);
	bool all = has_option(call, "all");

	putchar('\n');
	if (!all) {
		fputs("Tables for ", stdout);
		print_safely(stdout, pmucat_machine_get_name(machine));
		fputs(" (", stdout);
		print_safely(stdout, *cpu ? cpu : "CPU unknown");
		puts("):");
	}
	if (!print_import_tables(imports, all))
		puts("none");
}

static int list_imports(const struct invocation *call, struct pmucat *cat)
{
	struct pmucat_imports *imports;

	if (pmucat_list_imports(cat, &imports))
		return report_failure(cat);
	for (size_t i = 0; pmucat_imports_get_warning(imports, i); i++)
		complain("note: %s", pmucat_imports_get_warning(imports, i));
	print_imports(call, imports);
	if (!call->json && pmucat_imports_get_count(imports))
		print_parts(call, cat, imports);
	else if (!call->json)
		complain("no tables are imported; `pmucat update` gets them");
	pmucat_imports_free(imports);
	return STATUS_YES;
}

static int run(const struct invocation *call)
{
	uint64_t flags = has_option(call, "system") ? PMUCAT_SYSTEM_CATALOG : 0;
	bool removes = has_option(call, "remove");
	SCOPED_HANDLE struct pmucat *cat = NULL;
	int status;

	if (removes && !call->argument_count)
		return usage_error(call, "name the import to remove");
	if (!removes && call->argument_count)
		return usage_error(call, "a name goes with --remove");
	flags |= removes ? PMUCAT_NO_MACHINE : PMUCAT_NO_DEFAULT_ALIASES;
	status = open_handle(call, flags, &cat);
	if (status)
		return status;
	return removes ? remove_imports(call, cat) : list_imports(call, cat);
}

static const struct command_option options[] = {
	{ "all", 'a', NULL, "show every table, not only the machine's" },
	{ "remove", 0, NULL, "take the named imports out of the catalog" },
	{ "system", 0, NULL, "use the catalog that serves every user" },
	{ 0 },
};

const struct command tables_command = {
	.name = "tables",
	.arguments = "[--remove NAME...]",
	.summary = "List or remove the imported tables",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
