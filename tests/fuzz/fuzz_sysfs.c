/* A tree of sysfs and procfs files. However damaged they are, the scan goes on. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pmucat *cat;

	if (!open_alone((struct pmucat_options){ .root = write_bundle(data, size) },
			&cat))
		try_machine(cat, "sysfs");
	pmucat_close(cat);
	return 0;
}
