#include "sysfs/mali/device.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "sysfs/mali/properties.h"
#include "sysfs/scan/tree.h"

#define CHECK_JOB_MANAGER 0xc0048000
#define CHECK_COMMAND_STREAM 0xc0048034
#define SET_FLAGS 0x40048001
#define LEGACY_CHECK 0
#define LEGACY_SET_FLAGS 530
#define MONITOR_ONLY 2

struct version {
	uint16_t major;
	uint16_t minor;
};

static const struct {
	const char *name;
	unsigned long check;
	unsigned int lowest_major;
	unsigned int lowest_minor;
	unsigned int highest_major;
} dialects[PCAT_MALI_DIALECT_COUNT] = {
	[PCAT_MALI_LEGACY] = { "legacy", 0, 10, 2, 11 },
	[PCAT_MALI_JOB_MANAGER] = { "job manager", CHECK_JOB_MANAGER, 11, 0, 11 },
	[PCAT_MALI_COMMAND_STREAM] = { "command stream", CHECK_COMMAND_STREAM, 1, 0, 1 },
};

const char *pcat_mali_dialect_name(enum pcat_mali_dialect dialect)
{
	return dialects[dialect].name;
}

int pcat_mali_call(struct pcat_diag *diag, const struct pcat_mali_device *device, int fd,
		   unsigned long request, uintptr_t argument, const char *purpose)
{
	int result = pcat_system_ioctl(device->system, fd, request, argument);

	if (result >= 0)
		return result;
	return pcat_fail(diag, result, "%s: the driver refused to %s: %s", device->path,
			 purpose, strerror(-result));
}

/* Of the failures with ENOMEM, only the driver's have a message. */
bool pcat_mali_is_gpus_failure(const struct pcat_diag *diag, int err)
{
	return err == -ENOMEM ? diag->message != NULL : !pcat_is_resource_error(err);
}

/* The function is not masked, so one above 255 spills into the request's type. */
static unsigned long legacy_request(uint32_t function, size_t size)
{
	return 0xc0008000 | size << 16 | function;
}

int pcat_mali_legacy_call(struct pcat_diag *diag, const struct pcat_mali_device *device,
			  uint32_t function, struct pcat_mali_legacy_header *argument,
			  size_t size, const char *purpose)
{
	int err;

	argument->code = function;
	err = pcat_mali_call(diag, device, device->fd, legacy_request(function, size),
			     (uintptr_t)argument, purpose);
	if (err < 0)
		return err;
	if (argument->code)
		return pcat_fail(diag, -EIO, "%s: the driver refused to %s: status %u",
				 device->path, purpose, argument->code);
	return 0;
}

/* Proposes 0.0, since to any other proposal the driver may hide its own version. */
static int ask_version(const struct pcat_mali_device *device, struct version *version)
{
	struct {
		struct pcat_mali_legacy_header header;
		struct version version;
		uint32_t padding;
	} call = { .header.code = LEGACY_CHECK };
	int err;

	*version = call.version;
	if (device->dialect != PCAT_MALI_LEGACY)
		return pcat_system_ioctl(device->system, device->fd,
					 dialects[device->dialect].check,
					 (uintptr_t)version);
	err = pcat_system_ioctl(device->system, device->fd,
				legacy_request(LEGACY_CHECK, sizeof(call)),
				(uintptr_t)&call);
	*version = call.version;
	return err >= 0 && call.header.code ? -EIO : err;
}

static int check_version(struct pcat_diag *diag, const struct pcat_mali_device *device)
{
	unsigned int lowest = dialects[device->dialect].lowest_major;
	unsigned int lowest_minor = dialects[device->dialect].lowest_minor;
	unsigned int highest = dialects[device->dialect].highest_major;

	if (device->major >= lowest && device->major <= highest &&
	    (device->major > lowest || device->minor >= lowest_minor))
		return 0;
	return pcat_fail(
		diag, -EPROTONOSUPPORT,
		"%s: the driver has the unknown %s interface version %u.%u; pmucat knows %u.%u to %u.x",
		device->path, dialects[device->dialect].name, device->major,
		device->minor, lowest, lowest_minor, highest);
}

static int find_dialect(struct pcat_diag *diag, struct pcat_mali_device *device)
{
	int err = 0;

	for (int dialect = 0; dialect < PCAT_MALI_DIALECT_COUNT; dialect++) {
		struct version version;

		device->dialect = (enum pcat_mali_dialect)dialect;
		err = ask_version(device, &version);
		device->major = version.major;
		device->minor = version.minor;
		if (err >= 0 && (version.major || version.minor))
			return check_version(diag, device);
	}
	return pcat_fail(
		diag, -EPROTONOSUPPORT,
		"%s: the driver refused every known version check (%s); it is not Arm's kbase, or of an unknown version",
		device->path, err < 0 ? strerror(-err) : "it gave no version");
}

static int become_monitor(struct pcat_diag *diag, const struct pcat_mali_device *device)
{
	static const char purpose[] = "admit a monitor";
	struct {
		struct pcat_mali_legacy_header header;
		uint32_t flags;
		uint32_t padding;
	} call = { .flags = MONITOR_ONLY };
	bool is_legacy = device->dialect == PCAT_MALI_LEGACY;
	int err = is_legacy ? pcat_mali_legacy_call(diag, device, LEGACY_SET_FLAGS,
						    &call.header, sizeof(call), purpose)
			    : pcat_mali_call(diag, device, device->fd, SET_FLAGS,
					     (uintptr_t)&call.flags, purpose);

	/* Some drivers need no such call; if this one did, it refuses the next too. */
	if (err == -EPERM || err == -EINVAL || (is_legacy && err == -EFAULT)) {
		pcat_diag_clear(diag);
		return 0;
	}
	return err < 0 ? err : 0;
}

static int explain_open(struct pcat_diag *diag, const char *path, int err)
{
	if (err == -ENOMEM)
		return err;
	if (err == -EACCES || err == -EPERM)
		return pcat_fail(
			diag, err,
			"%s: %s; join the group that owns the device, or run as root",
			path, strerror(-err));
	if (err == -ENOENT)
		return pcat_fail(
			diag, err,
			"%s does not exist; a container must be given the GPU's device",
			path);
	return pcat_fail_path(diag, err, path);
}

int pcat_mali_device_open(struct pcat_diag *diag, const struct pcat_system *system,
			  const char *name, struct pcat_mali_device *device)
{
	int length;
	int err;

	*device = (struct pcat_mali_device){ .system = system, .fd = -1 };
	length = snprintf(device->path, sizeof(device->path), "/dev/%s", name);
	if (!pcat_is_gpu_name(name) || (size_t)length >= sizeof(device->path))
		return pcat_fail(diag, -ENODEV, "'%s' is not the name of a Mali device",
				 name);
	err = pcat_system_open(system, device->path, O_RDWR | O_NONBLOCK);
	if (err < 0)
		return explain_open(diag, device->path, err);
	device->fd = err;
	err = find_dialect(diag, device);
	if (!err)
		err = become_monitor(diag, device);
	if (!err)
		err = pcat_mali_read_properties(diag, device);
	if (err)
		pcat_mali_device_close(device);
	return err;
}

void pcat_mali_device_close(struct pcat_mali_device *device)
{
	pcat_system_close(device->system, &device->fd);
}
