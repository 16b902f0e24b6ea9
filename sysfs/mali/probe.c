#include "sysfs/mali/probe.h"

#include <string.h>

#include "base/text.h"
#include "sysfs/mali/device.h"

struct prober {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	bool is_lasting;
};

/* Returns 0 if there is no such device, and 1 if there is, even a silent one. */
static int ask(struct prober *prober, struct pcat_pmu_facts *gpu)
{
	struct pcat_mali_device device;
	int err = pcat_mali_device_open(prober->diag, pcat_real_system(), gpu->name,
					&device);

	if (err && !pcat_mali_is_gpus_failure(prober->diag, err))
		return err;
	if (err) {
		/*
		 * The host's stamp covers whether the device exists and who may open it.
		 */
		prober->is_lasting &= err == -ENOENT || err == -EACCES;
		pcat_diag_clear(prober->diag);
		return err != -ENOENT;
	}
	pcat_mali_device_close(&device);
	gpu->files[PCAT_FILE_GPU_DRIVER] = NULL;
	gpu->files[PCAT_FILE_GPUINFO] = pcat_gpuinfo_format(prober->arena, &device.info);
	return gpu->files[PCAT_FILE_GPUINFO] ? 1 : -ENOMEM;
}

static int add_if_hidden(struct prober *prober, struct pcat_facts *facts, int number)
{
	const struct pcat_folders none = { 0 };
	struct pcat_pmu_facts gpu = {
		.name = pcat_format(prober->arena, PCAT_GPU_FAMILY "%d", number),
		.files[PCAT_FILE_GPU_DRIVER] = PCAT_GPU_VENDOR_DRIVER,
	};
	int found;

	if (!gpu.name)
		return -ENOMEM;
	if (pcat_facts_has_pmu(facts, gpu.name))
		return 0;
	found = ask(prober, &gpu);
	return found > 0 ? pcat_facts_add_pmu(prober->arena, facts, &gpu, &none) : found;
}

int pcat_probe_host_gpus(struct pcat_diag *diag, struct pcat_arena *arena,
			 struct pcat_facts *facts, bool *is_lasting)
{
	struct prober prober = { diag, arena, true };
	size_t known = facts->pmus.count;
	int err = 0;

	pcat_for_each(pmu, &facts->pmus) {
		if (err >= 0 &&
		    pcat_equal(pmu->files[PCAT_FILE_GPU_DRIVER], PCAT_GPU_VENDOR_DRIVER))
			err = ask(&prober, pmu);
	}
	for (int number = 0; err >= 0 && number < PCAT_MAX_HIDDEN_GPUS; number++)
		err = add_if_hidden(&prober, facts, number);
	if (err < 0)
		return err;
	*is_lasting = prober.is_lasting;
	return facts->pmus.count == known ? 0 : pcat_facts_finish(arena, facts);
}
