#include "base/options.h"

#include <errno.h>
#include <string.h>

#define LARGEST_SIZE 4096

int pcat_copy_options(struct pcat_diag *diag, void *copy, size_t size, const void *given)
{
	size_t given_size;

	memset(copy, 0, size);
	if (!given)
		return 0;
	memcpy(&given_size, given, sizeof(given_size));
	if (given_size < sizeof(given_size) || given_size > LARGEST_SIZE)
		return pcat_fail(diag, -EINVAL,
				 "the options' size is %zu; set it to sizeof the struct",
				 given_size);
	for (size_t i = size; i < given_size; i++) {
		if (((const char *)given)[i])
			return pcat_fail(
				diag, -E2BIG,
				"an option is set that this libpmucat is too old to know");
	}
	memcpy(copy, given, given_size < size ? given_size : size);
	return 0;
}
