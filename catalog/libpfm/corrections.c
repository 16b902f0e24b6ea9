#include "catalog/libpfm/corrections.h"

#include <string.h>

#include "base/text.h"

static const struct {
	const char *model;
	const char *name;
	const char *terms;
} corrections[] = {
	{ "icx", "TOPDOWN.BACKEND_BOUND_SLOTS", "event=0xa4,umask=0x2" },
	{ "spr", "TOPDOWN.BACKEND_BOUND_SLOTS", "event=0xa4,umask=0x2" },
	{ "spr", "TOPDOWN.BAD_SPEC_SLOTS", "event=0xa4,umask=0x4" },
};

const char *pcat_libpfm_correction(const char *model, const char *name)
{
	for (size_t i = 0; i < PCAT_COUNT(corrections); i++) {
		if (!strcmp(corrections[i].model, model) &&
		    pcat_equal_nocase(corrections[i].name, name))
			return corrections[i].terms;
	}
	return NULL;
}
