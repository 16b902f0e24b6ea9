/* A GPU under Arm's kbase driver: the handshake, and what the driver says of the GPU. */
#pragma once

#include "base/diag.h"
#include "base/system.h"
#include "sysfs/mali/gpu.h"

#define PCAT_MALI_MAX_GROUPS 16
#define PCAT_MALI_MAX_INSTANCES 64

/* Which version check the driver answered. */
enum pcat_mali_dialect {
	PCAT_MALI_LEGACY,
	PCAT_MALI_JOB_MANAGER,
	PCAT_MALI_COMMAND_STREAM,
	PCAT_MALI_DIALECT_COUNT,
};

struct pcat_mali_device {
	const struct pcat_system *system;
	char path[32];
	int fd;
	enum pcat_mali_dialect dialect;
	unsigned int major; /* of the driver's interface */
	unsigned int minor;
	struct pcat_gpuinfo info;
	unsigned int l2_slices;
	uint64_t core_mask;
	unsigned int group_count;
	uint64_t group_masks[PCAT_MALI_MAX_GROUPS];
};

/* Opens /dev/NAME. On failure nothing is left open. */
int pcat_mali_device_open(struct pcat_diag *diag, const struct pcat_system *system,
			  const char *name, struct pcat_mali_device *device);
void pcat_mali_device_close(struct pcat_mali_device *device);
const char *pcat_mali_dialect_name(enum pcat_mali_dialect dialect);

/* An ioctl whose failure leaves "PATH: the driver refused to PURPOSE: reason". */
int pcat_mali_call(struct pcat_diag *diag, const struct pcat_mali_device *device, int fd,
		   unsigned long request, uintptr_t argument, const char *purpose);

/* Starts a legacy call's argument: the function going in, and a status coming out. */
struct pcat_mali_legacy_header {
	uint32_t code;
	uint32_t padding;
};

/* Fails too where the ioctl succeeds and the header says otherwise. */
int pcat_mali_legacy_call(struct pcat_diag *diag, const struct pcat_mali_device *device,
			  uint32_t function, struct pcat_mali_legacy_header *argument,
			  size_t size, const char *purpose);

/* Leaves "PATH: message" and returns -EPROTO, for an answer that cannot be right. */
#define pcat_mali_fail(diag, device, format, ...) \
	pcat_fail((diag), -EPROTO, "%s: " format, (device)->path, ##__VA_ARGS__)

/*
 * Whether an error is the GPU's, as against this process's own lack of memory or
 * descriptors. diag must have been clear before the call that failed.
 */
bool pcat_mali_is_gpus_failure(const struct pcat_diag *diag, int err);
