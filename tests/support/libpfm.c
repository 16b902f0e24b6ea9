#include "tests/support/libpfm.h"

#include <dlfcn.h>
#include <perfmon/pfmlib.h>
#include <stdbool.h>
#include <string.h>

#include "tests/support/support.h"

/* Newer builds have more models than the header's PFM_PMU_MAX tells. */
#define MODEL_IDS 2048

static bool has_model(void *library, const char *model)
{
	__typeof__(pfm_initialize) *initialize = dlsym(library, "pfm_initialize");
	__typeof__(pfm_get_pmu_info) *get_model = dlsym(library, "pfm_get_pmu_info");
	__typeof__(pfm_terminate) *terminate = dlsym(library, "pfm_terminate");
	bool found = false;

	assert_int_equal(initialize(), PFM_SUCCESS);
	for (int id = 0; !found && id < MODEL_IDS; id++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };

		found = get_model(id, &info) == PFM_SUCCESS && !strcmp(info.name, model);
	}
	terminate();
	return found;
}

void need_libpfm_model(const char *model)
{
	void *library = dlopen("libpfm.so.4", RTLD_LAZY);
	bool found = library && has_model(library, model);

	if (library)
		dlclose(library);
	if (found)
		return;
	print_message("no libpfm4 with the model %s is installed\n", model);
	skip();
}
