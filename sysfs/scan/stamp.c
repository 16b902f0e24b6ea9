/* Tells cheaply whether a running system may have changed since it was scanned. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "sysfs/mali/gpu.h"
#include "sysfs/scan/scan.h"
#include "sysfs/scan/scanner.h"

/* Fields of a line of mountinfo. */
enum {
	MOUNT_DEVICE = 2,
	MOUNT_ROOT,
	MOUNT_POINT,
};

static const struct {
	const char *path;
	bool required;
} stamp_files[] = {
	/* A reboot, or another node that shares the home folder. */
	{ "proc/sys/kernel/random/boot_id", true },
	/* Any device that came or went: a PMU's module, or a CPU, which moves masks. */
	{ "sys/kernel/uevent_seqnum", true },
	{ PCAT_CPUS_PATH "/online", true },
	/* A suspend takes CPUs down without telling. */
	{ "sys/power/suspend_stats/success", false },
	{ PCAT_WATCHDOG_PATH, false },
};

/*
 * A container can be given a GPU's device without its sysfs, and what the device tells
 * depends on who may open it.
 */
static int describe_gpu_devices(const struct pcat_dir *root, struct pcat_buffer *text)
{
	for (int number = 0; number < PCAT_MAX_HIDDEN_GPUS; number++) {
		const char *path = pcat_format(root->scratch, "dev/mali%d", number);

		if (!path)
			return -ENOMEM;
		if (!faccessat(root->fd, path, R_OK | W_OK, AT_EACCESS))
			pcat_buffer_printf(text, "%s\n", path);
		else if (errno != ENOENT)
			pcat_buffer_printf(text, "%s %d\n", path, errno);
	}
	return 0;
}

static bool can_hide_scanned_files(const char *mount_point)
{
	return (pcat_after_prefix(mount_point, "/sys") &&
		!pcat_after_prefix(mount_point, "/sys/fs/")) ||
	       pcat_after_prefix(mount_point, "/proc");
}

/* A sandbox hides or replaces parts of sysfs and procfs by mounting over them. */
static int describe_mounts(const struct pcat_dir *root, struct pcat_buffer *text)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer mounts = { 0 };
	PCAT_SCOPED_FD int fd =
		openat(root->fd, "proc/thread-self/mountinfo", O_RDONLY | O_CLOEXEC);
	int err = fd < 0 ? -errno : pcat_read_fd(fd, PCAT_MAX_TEXT_FILE, &mounts);

	if (err)
		return err == -ENOENT ? 0 : err;
	for (char *rest = mounts.bytes; rest;) {
		char *line = strsep(&rest, "\n");
		const char *fields[MOUNT_POINT + 1];

		for (size_t i = 0; i < PCAT_COUNT(fields); i++)
			fields[i] = strsep(&line, " ");
		if (fields[MOUNT_POINT] && can_hide_scanned_files(fields[MOUNT_POINT]))
			pcat_buffer_printf(text, "%s %s %s\n", fields[MOUNT_DEVICE],
					   fields[MOUNT_ROOT], fields[MOUNT_POINT]);
	}
	return 0;
}

/* Returns -ENODATA if the system lacks what a stamp needs. */
static int describe(const struct pcat_dir *root, struct pcat_buffer *text)
{
	PCAT_SCOPED_DIR struct pcat_dir devices = PCAT_NO_DIR;
	struct pcat_strings names = { 0 };
	int err;

	for (size_t i = 0; i < PCAT_COUNT(stamp_files); i++) {
		const char *value;

		err = pcat_dir_read(root->scratch, root, stamp_files[i].path, &value);
		if (err)
			return err;
		if (stamp_files[i].required && (!value || !strcmp(value, PCAT_DAMAGED)))
			return -ENODATA;
		pcat_buffer_printf(text, "%s\n", value ? value : "");
	}
	/* Containers on one kernel can be shown different PMUs. */
	err = pcat_dir_open(root, PCAT_DEVICES_PATH, &devices);
	if (!err)
		err = pcat_dir_list(&devices, &names);
	pcat_for_each(name, &names)
		pcat_buffer_add_bytes(text, *name, strlen(*name) + 1);
	if (!err)
		err = describe_gpu_devices(root, text);
	if (!err)
		err = describe_mounts(root, text);
	return text->failed ? -ENOMEM : err;
}

int pcat_scan_stamp(struct pcat_diag *diag, struct pcat_arena *arena, const char *root,
		    const char **stamp)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	PCAT_SCOPED_DIR struct pcat_dir top = PCAT_NO_DIR;
	int err = pcat_dir_open_root(diag, &scratch, root, &top);
	*stamp = NULL;
	if (err)
		return err;
	err = describe(&top, &text);
	if (err)
		return pcat_is_resource_error(err) ? pcat_fail_path(diag, err, root) : 0;
	return pcat_digest_buffer(arena, &text, stamp);
}
