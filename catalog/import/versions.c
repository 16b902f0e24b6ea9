#include "catalog/import/versions.h"

#define FIRST_VERSION 1

/* Add a row when an importer starts to take more. Catalogs store the versions. */
static const struct gain {
	enum pcat_source source;
	int64_t version;
	const char *what;
} gains[] = {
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

void pcat_describe_importer_gains(struct pcat_buffer *text, enum pcat_source source,
				  int64_t version)
{
	for (const struct gain *gain = gains; gain->what; gain++) {
		if (gain->source != source || gain->version <= version)
			continue;
		pcat_buffer_separate(text, " and ");
		pcat_buffer_add(text, gain->what);
	}
}
