/* Tells cheaply whether a running system may have changed since it was scanned. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "sysfs/mali/gpu.h"
#include "sysfs/scan/scan.h"
#include "sysfs/scan/scanner.h"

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
	return text->failed ? -ENOMEM : err;
}

int pcat_scan_stamp(struct pcat_diag *diag, struct pcat_arena *arena, const char *root,
		    const char **stamp)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	PCAT_SCOPED_DIR struct pcat_dir top = PCAT_NO_DIR;
	int err = pcat_dir_open_root(diag, &scratch, root, &top);
	struct pcat_digest digest;

	*stamp = NULL;
	if (err)
		return err;
	err = describe(&top, &text);
	if (err)
		return pcat_is_resource_error(err) ? pcat_fail_path(diag, err, root) : 0;
	digest = pcat_digest_of(text.bytes, text.length);
	*stamp = pcat_copy(arena, digest.text);
	return *stamp ? 0 : -ENOMEM;
}
