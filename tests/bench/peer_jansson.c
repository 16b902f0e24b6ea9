/* Parses every JSON file below a folder, and does nothing with it. */
#include <ftw.h>
#include <jansson.h>

#include "base/file.h"
#include "base/text.h"

/* From memory, which is the fastest way that Jansson has. */
static int parse(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	FILE *file = kind == FTW_F && pcat_has_suffix(path, ".json") ? fopen(path, "re")
								     : NULL;
	json_t *document = NULL;

	(void)status;
	(void)walk;
	if (!file)
		return 0;
	if (!pcat_read_fd(fileno(file), SIZE_MAX, &text))
		document = json_loadb(text.bytes, text.length, 0, NULL);
	fclose(file);
	json_decref(document);
	return !document;
}

int main(int argc, char **argv)
{
	return argc != 2 || nftw(argv[1], parse, 16, FTW_PHYS);
}
