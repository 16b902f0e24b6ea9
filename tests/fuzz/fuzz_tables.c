/* Tables in a file, a folder or an archive. What imports must serve a machine. */
#include <stdio.h>
#include <string.h>

#include "tests/fuzz/harness.h"

static void use_catalog(const char *catalog, const struct pmucat_import *import)
{
	const char *source = pmucat_import_get_source(import);
	const char *machine = strcmp(source, "arm") ? "adl-hybrid" : "imx8mp";
	struct pmucat *cat;

	require(!open_alone(
		(struct pmucat_options){ .catalog = catalog, .machine = machine }, &cat));
	try_machine(cat, source);
	pmucat_close(cat);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const struct pmucat_import_options options = { .size = sizeof(options),
						       .cpu = "GenuineIntel-6-97",
						       .core_pmu = "cpu_core" };
	const char *catalog = scratch_path(&arena, "catalog.db");
	const char *folder = write_bundle(data, size);
	bool is_folder = memmem(data, size, "\n== ", 4) != NULL;
	const char *paths[] = { is_folder ? folder
					  : pcat_format(&arena, "%s/input", folder),
				NULL };
	struct pmucat_imports *imports = NULL;
	struct pmucat *cat;
	int err;

	require(!open_alone(
		(struct pmucat_options){ .catalog = catalog, .flags = PMUCAT_NO_MACHINE },
		&cat));
	err = pmucat_import_tables(cat, paths, is_folder ? NULL : &options, &imports);
	require_reason(err, pmucat_get_error(cat));
	if (!err)
		use_catalog(catalog, pmucat_imports_get(imports, 0));
	pmucat_imports_free(imports);
	pmucat_close(cat);
	remove(catalog);
	return 0;
}
