/* Files that list specs, one on each line. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/handle/handle.h"

/* A # starts a comment at the line's start or after a blank, but not in name='a #b'. */
static char *without_comment(char *line)
{
	bool is_quoted = false;

	for (char *at = line; *at; at++) {
		is_quoted ^= *at == '\'';
		if (*at == '#' && !is_quoted && (at == line || pcat_is_blank(at[-1]))) {
			*at = '\0';
			break;
		}
	}
	return pcat_trim(line);
}

static int read_specs(struct pmucat *cat, const char *path, char ***specs)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	int err = pcat_read_text(&cat->diag, path, PCAT_MAX_SPEC_FILE, &text);
	size_t slots = 2;
	size_t count = 0;
	char **array;
	char *rest;

	if (err)
		return err;
	for (size_t i = 0; i < text.length; i++)
		slots += text.bytes[i] == '\n';
	array = malloc(slots * sizeof(*array) + text.length + 1);
	if (!array)
		return -ENOMEM;
	rest = memcpy(array + slots, text.bytes, text.length + 1);
	while (rest) {
		char *line = without_comment(strsep(&rest, "\n"));

		if (*line)
			array[count++] = line;
	}
	array[count] = NULL;
	*specs = array;
	return 0;
}

int pmucat_read_specs(struct pmucat *cat, const char *path, char ***specs)
{
	return pcat_done(&cat->diag, read_specs(cat, path, specs));
}
