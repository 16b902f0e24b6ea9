/* Checks that each GPU of a machine file is one that a tree could show. */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "sysfs/mali/gpu.h"
#include "sysfs/yaml/reader.h"

/* The first thing that the GPU has and only other PMUs can, or NULL. */
static const char *foreign_key(const struct pcat_pending_pmu *pending)
{
	for (int file = 0; file < PCAT_FILE_GPUINFO; file++) {
		if (pending->pmu.files[file])
			return pcat_pmu_file_names[file];
	}
	for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++) {
		if (pending->folders->files[folder].count)
			return pcat_folder_names[folder];
	}
	return NULL;
}

static int settle_gpu(struct pcat_reader *reader, struct pcat_pending_pmu *pending,
		      const struct pcat_yaml *node)
{
	const char **files = pending->pmu.files;

	if (!pcat_is_gpu_name(pending->pmu.name))
		return pcat_reader_fail(reader, node,
					"a GPU is named mali0, mali1 and so on, not '%s'",
					pending->pmu.name);
	if (foreign_key(pending))
		return pcat_reader_fail(
			reader, node,
			"%s is a GPU, which has gpuinfo or gpu_driver and no '%s'",
			pending->pmu.name, foreign_key(pending));
	for (int file = PCAT_FILE_GPUINFO; file <= PCAT_FILE_GPU_DRIVER; file++) {
		const char *expected = NULL;

		if (pending->given[file] && files[file] &&
		    !(file == PCAT_FILE_GPUINFO && pending->is_verbatim[file]))
			expected =
				pcat_fault_in_pmu_file(reader->facts, file, files[file]);
		if (expected)
			return pcat_reader_fail(
				reader, pending->given[file], "%s must be %s, not '%s'",
				pcat_pmu_file_names[file], expected, files[file]);
	}
	if (!files[PCAT_FILE_GPUINFO])
		return 0;
	if (pcat_is_mainline_gpu_driver(files[PCAT_FILE_GPU_DRIVER]))
		return pcat_reader_fail(reader, node,
					"%s shows no gpuinfo; give %s one of the two",
					files[PCAT_FILE_GPU_DRIVER], pending->pmu.name);
	/* As in a scan, gpuinfo stands for its driver. */
	files[PCAT_FILE_GPU_DRIVER] = NULL;
	return 0;
}

int pcat_settle_gpus(struct pcat_reader *reader, const struct pcat_yaml *pmus)
{
	size_t count = 0;

	pcat_for_each(pending, &reader->pmus) {
		const struct pcat_yaml *node =
			(*pending)->entry ? (*pending)->entry : pmus;
		int err;

		if (!pcat_pmu_facts_is_gpu(&(*pending)->pmu))
			continue;
		if (++count > PCAT_MAX_GPUS)
			return pcat_reader_fail(reader, node,
						"more GPUs than the limit of %d",
						PCAT_MAX_GPUS);
		err = settle_gpu(reader, *pending, node);
		if (err)
			return err;
	}
	return 0;
}
