#include "catalog/import/versions.h"

#include <string.h>

#define FIRST_VERSION 1

/* Add a row when an importer starts to take more. Catalogs store the versions. */
static const struct gain {
	enum pcat_source source;
	int64_t version;
	bool is_for_files; /* also for single files, and not only for repositories */
	const char *what;
} gains[] = {
	{ PCAT_SOURCE_INTEL, 2, false, "metrics" },
	{ PCAT_SOURCE_LINUX, 2, false, "metrics" },
	{ .what = NULL },
};

int64_t pcat_importer_version(enum pcat_source source)
{
	int64_t version = FIRST_VERSION;

	for (const struct gain *gain = gains; gain->what; gain++) {
		if (gain->source == source && gain->version > version)
			version = gain->version;
	}
	return version;
}

void pcat_describe_importer_gains(struct pcat_buffer *text,
				  const struct pcat_db_import *import)
{
	bool is_file = strchr(import->name, '@');

	for (const struct gain *gain = gains; gain->what; gain++) {
		if (gain->source != import->source || gain->version <= import->importer ||
		    (is_file && !gain->is_for_files))
			continue;
		pcat_buffer_separate(text, " and ");
		pcat_buffer_add(text, gain->what);
	}
}
