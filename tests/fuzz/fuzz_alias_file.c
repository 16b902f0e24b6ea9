/* An alias file. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *files[] = { pcat_format(&arena, "%s/input", write_bundle(data, size)),
				NULL };
	struct pmucat *cat;

	if (!open_alone((struct pmucat_options){ .machine = "sifive-p550",
						 .alias_files = files },
			&cat)) {
		try_machine(cat, "alias");
		try_machine(cat, "user");
	}
	pmucat_close(cat);
	return 0;
}
