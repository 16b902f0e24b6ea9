/* A Mali GPU as a PMU: what follows from its gpuinfo line and the name of its driver. */
#pragma once

#include "base/terms.h"
#include "sysfs/machine/machine.h"
#include "sysfs/mali/products.h"

#define PCAT_GPU_FAMILY "mali"
/* Arm's own driver, the only one that has the counter interfaces. */
#define PCAT_GPU_VENDOR_DRIVER "kbase"
/* Holds maliN/device/gpuinfo for each GPU under Arm's driver. */
#define PCAT_MISC_PATH "sys/class/misc"
/* Holds DRIVER/DEVICE for each GPU under a mainline driver. */
#define PCAT_DRIVERS_PATH "sys/bus/platform/drivers"
/* How many of /dev/mali0, /dev/mali1 and so on are tried where sysfs shows none. */
#define PCAT_MAX_HIDDEN_GPUS 4
/* The first counters of every block are its header. */
#define PCAT_GPU_FIRST_COUNTER 4

/*
 * In the order of pcat_gpu_block_names. Specs may give these numbers, so they are fixed.
 */
enum pcat_gpu_block {
	PCAT_GPU_FRONTEND = 0,
	PCAT_GPU_TILER = 1,
	PCAT_GPU_MEMORY = 2,
	PCAT_GPU_SHADER = 3,
	PCAT_GPU_BLOCK_COUNT,
};

/* The sum of count counters, from index up, in each instance of a block. */
struct pcat_gpu_counter {
	enum pcat_gpu_block block;
	unsigned int index;
	unsigned int count;
};

struct pcat_gpuinfo {
	uint32_t product_id;
	unsigned int cores;
	unsigned int major; /* the revision */
	unsigned int minor;
};

/* Ends in NULL. */
extern const char *const pcat_mainline_gpu_drivers[];

bool pcat_is_mainline_gpu_driver(const char *driver);
/* Whether the name is mali0, mali1 and so on. */
bool pcat_is_gpu_name(const char *name);

/* Reads "Mali-G71 2 cores r0p0 0x6000". Returns 0, -EINVAL or -ENOMEM. */
int pcat_gpuinfo_parse(const char *line, struct pcat_gpuinfo *info);
char *pcat_gpuinfo_format(struct pcat_arena *arena, const struct pcat_gpuinfo *info);
/* The identifier by which tables select a product, such as "mali-a007". */
char *pcat_gpu_identifier(struct pcat_arena *arena, uint32_t key);

/* Gives the PMU that layout, filled in, and its product and identifier or its problem. */
int pcat_build_gpu(struct pcat_arena *arena, struct pcat_machine *machine,
		   struct pcat_pmu *pmu, struct pcat_layout *layout);
/* What a config word that was encoded by a GPU's fields selects. */
struct pcat_gpu_counter pcat_gpu_counter_of(uint64_t config);
