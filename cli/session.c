#include "cli/session.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/records/json.h"
#include "cli/text/output.h"

/* A call that reads a catalog can add a warning, so closing prints the later ones. */
static void print_new_warnings(const struct pmucat *cat)
{
	static const struct pmucat *last;
	static size_t printed;

	if (cat != last)
		printed = 0;
	last = cat;
	while (cat && pmucat_get_warning(cat, printed))
		complain("warning: %s", pmucat_get_warning(cat, printed++));
}

int open_handle(const struct invocation *call, uint64_t flags, struct pmucat **cat)
{
	const char **alias_files = option_values(call, "aliases");
	const struct pmucat_options options = {
		.size = sizeof(options),
		.root = option_value(call, "sysroot"),
		.machine = option_value(call, "machine"),
		.catalog = option_value(call, "db"),
		.alias_files = alias_files,
		.flags = flags,
	};
	int err = pmucat_open(&options, cat);

	free(alias_files);
	print_new_warnings(*cat);
	return err ? report_failure(*cat) : STATUS_YES;
}

void close_handle(struct pmucat **cat)
{
	print_new_warnings(*cat);
	print_new_warnings(NULL);
	pmucat_close(*cat);
	*cat = NULL;
}

const char *chosen_machine(const struct invocation *call)
{
	return option_value(call, has_option(call, "sysroot") ? "sysroot" : "machine");
}

void note_modelled_types(const struct invocation *call, const struct pmucat *cat)
{
	const struct pmucat_machine *machine = pmucat_get_machine(cat);
	const char *root = option_value(call, "sysroot");
	struct stat status;

	/* A tree counts as modelled only because it cannot say otherwise. */
	if (root && !stat(root, &status) && S_ISDIR(status.st_mode))
		return;
	if (!strcmp(pmucat_machine_get_origin(machine), "modelled"))
		complain(
			"note: %s is modelled, so real hardware may have other type numbers",
			pmucat_machine_get_name(machine));
}

int report_failure(const struct pmucat *cat)
{
	complain("%s", pmucat_get_error(cat));
	return pmucat_get_error_code(cat) ? STATUS_NO : STATUS_TROUBLE;
}

struct pmucat_placement placement_of(const struct invocation *call)
{
	return (struct pmucat_placement){
		.size = sizeof(struct pmucat_placement),
		.cpus = option_value(call, "cpus"),
		.scope = option_value(call, "scope"),
	};
}

static void add_specs(struct spec_list *list, char *const *specs)
{
	size_t count = 0;

	while (specs && specs[count])
		count++;
	list->specs = must(
		reallocarray(list->specs, list->count + count + 1, sizeof(*list->specs)));
	for (size_t i = 0; i < count; i++)
		list->specs[list->count++] = specs[i];
	list->specs[list->count] = NULL;
}

/* It needs no catalog, so none is locked while a pipe is slow to deliver. */
int gather_specs(const struct invocation *call, char *const *arguments,
		 struct spec_list *list)
{
	const struct pmucat_options options = {
		.size = sizeof(options), .flags = PMUCAT_NO_MACHINE | PMUCAT_NO_CATALOG
	};
	SCOPED_HANDLE struct pmucat *reader = NULL;
	const char **paths = option_values(call, "file");
	int err = *paths ? pmucat_open(&options, &reader) : 0;

	*list = (struct spec_list){ .files = must(calloc(call->option_count + 1,
							 sizeof(*list->files))) };
	add_specs(list, arguments);
	for (size_t i = 0; !err && paths[i]; i++) {
		err = pmucat_read_specs(reader, paths[i], &list->files[i]);
		add_specs(list, list->files[i]);
		if (!err && !*list->files[i])
			complain("warning: %s holds no spec",
				 strcmp(paths[i], "-") ? paths[i] : "standard input");
	}
	free(paths);
	return err ? report_failure(reader) : STATUS_YES;
}

void release_specs(struct spec_list *list)
{
	for (char ***file = list->files; file && *file; file++)
		free(*file);
	free(list->files);
	free(list->specs);
}
