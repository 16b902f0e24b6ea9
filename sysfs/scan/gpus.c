/* Finds Mali GPUs, which are not on the bus of the other PMUs. */
#include <string.h>

#include "base/limits.h"
#include "sysfs/mali/gpu.h"
#include "sysfs/scan/scanner.h"

/* A tree may have very many PMUs, and as many devices with the same names. */
static int note_name(struct pcat_scanner *scanner, const char *name)
{
	return pcat_is_gpu_name(name) ? pcat_map_put(scanner->scratch,
						     &scanner->gpu_names, name, scanner)
				      : 0;
}

static int add_gpu(struct pcat_scanner *scanner, struct pcat_pmu_facts *gpu)
{
	const struct pcat_folders none = { 0 };

	if (pcat_facts_count_gpus(scanner->facts) == PCAT_MAX_GPUS ||
	    scanner->facts->pmus.count == PCAT_MAX_PMUS)
		return -E2BIG;
	if (pcat_adopt(scanner->arena, &gpu->name) || note_name(scanner, gpu->name))
		return -ENOMEM;
	return pcat_facts_add_pmu(scanner->arena, scanner->facts, gpu, &none);
}

static int scan_misc_device(struct pcat_scanner *scanner, const struct pcat_dir *misc,
			    const char *name)
{
	const char *path = pcat_format(scanner->scratch, "%s/device/gpuinfo", name);
	struct pcat_pmu_facts gpu = { .name = name };
	int err;

	if (!path)
		return -ENOMEM;
	if (pcat_map_get(&scanner->gpu_names, name))
		return pcat_scanner_note_damage(scanner, misc, name);
	err = pcat_dir_read(scanner->arena, misc, path, &gpu.files[PCAT_FILE_GPUINFO]);
	if (!gpu.files[PCAT_FILE_GPUINFO])
		gpu.files[PCAT_FILE_GPU_DRIVER] = PCAT_GPU_VENDOR_DRIVER;
	return err ? err : add_gpu(scanner, &gpu);
}

/* Beside its devices, a driver's folder has plain files and a link to its module. */
static int scan_driver_entry(struct pcat_scanner *scanner, const struct pcat_dir *dir,
			     const char *driver, const char *entry)
{
	PCAT_SCOPED_DIR struct pcat_dir device = PCAT_NO_DIR;
	struct pcat_pmu_facts gpu = { .name = entry };
	int err = pcat_dir_open(dir, entry, &device);

	if (pcat_is_resource_error(err))
		return err;
	if (err == -ENOTDIR || !strcmp(entry, "module"))
		return 0;
	/* These drivers number no devices, so the GPU takes the first free name. */
	for (int number = 0;
	     !pcat_is_gpu_name(gpu.name) || pcat_map_get(&scanner->gpu_names, gpu.name);
	     number++) {
		gpu.name = pcat_format(scanner->scratch, PCAT_GPU_FAMILY "%d", number);
		if (!gpu.name)
			return -ENOMEM;
	}
	gpu.files[PCAT_FILE_GPU_DRIVER] = driver;
	return add_gpu(scanner, &gpu);
}

/* A sandbox may hide these folders, which says nothing about a GPU and is no damage. */
static int list_if_shown(struct pcat_scanner *scanner, const char *path,
			 struct pcat_dir *dir, struct pcat_strings *names)
{
	int err = path ? pcat_dir_open(&scanner->root, path, dir) : -ENOMEM;

	if (!err)
		err = pcat_dir_list(dir, names);
	if (err)
		*names = (struct pcat_strings){ 0 };
	return pcat_is_resource_error(err) ? err : 0;
}

static int scan_driver(struct pcat_scanner *scanner, const char *driver)
{
	const char *path = pcat_format(scanner->scratch, PCAT_DRIVERS_PATH "/%s", driver);
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	struct pcat_strings names;
	int err = list_if_shown(scanner, path, &dir, &names);

	for (size_t i = 0; !err && i < names.count; i++)
		err = scan_driver_entry(scanner, &dir, driver, names.items[i]);
	return err;
}

int pcat_scan_gpus(struct pcat_scanner *scanner)
{
	PCAT_SCOPED_DIR struct pcat_dir misc = PCAT_NO_DIR;
	struct pcat_strings names;
	int err = list_if_shown(scanner, PCAT_MISC_PATH, &misc, &names);

	for (size_t i = 0; !err && i < scanner->facts->pmus.count; i++)
		err = note_name(scanner, scanner->facts->pmus.items[i].name);
	for (size_t i = 0; !err && i < names.count; i++) {
		if (pcat_is_gpu_name(names.items[i]))
			err = scan_misc_device(scanner, &misc, names.items[i]);
	}
	for (size_t i = 0; !err && pcat_mainline_gpu_drivers[i]; i++)
		err = scan_driver(scanner, pcat_mainline_gpu_drivers[i]);
	return err;
}
