#include "counter/perf/cgroup.h"

#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

#define MOUNTS "/proc/self/mounts"

/* The controller is in version 2's hierarchy, unless one of version 1 has taken it. */
static int find_hierarchy(struct pcat_arena *arena, struct pcat_buffer *mounts,
			  const char **root)
{
	char *line = pcat_alloc(arena, mounts->length + 2, 1);
	FILE *file = line ? fmemopen(mounts->bytes, mounts->length, "r") : NULL;
	struct mntent mount;
	int err = 0;

	if (!file)
		return -ENOMEM;
	while (!err && getmntent_r(file, &mount, line, (int)mounts->length + 2)) {
		if ((!*root && pcat_equal(mount.mnt_type, "cgroup2")) ||
		    (pcat_equal(mount.mnt_type, "cgroup") &&
		     hasmntopt(&mount, "perf_event"))) {
			*root = mount.mnt_dir;
			err = pcat_adopt(arena, root);
		}
	}
	fclose(file);
	return err;
}

int pcat_open_cgroup(struct pcat_diag *diag, const struct pcat_system *system,
		     const char *name, int *fd)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer mounts = { 0 };
	const char *root = NULL;
	const char *path;
	const char *rest;
	int err = pcat_system_read_file(system, MOUNTS, &mounts);

	if (err)
		return pcat_fail_path(diag, err, MOUNTS);
	if (mounts.length && find_hierarchy(&arena, &mounts, &root))
		return -ENOMEM;
	if (!root)
		return pcat_fail(
			diag, -ENOENT,
			"no cgroup hierarchy with the perf_event controller is mounted; mount cgroup2");
	rest = pcat_after_prefix(name, root);
	if (!rest || (*rest && *rest != '/'))
		rest = name;
	path = pcat_format(&arena, "%s/%s", root, rest + strspn(rest, "/"));
	if (!path)
		return -ENOMEM;
	err = pcat_system_open(system, path, O_RDONLY | O_DIRECTORY);
	if (err == -ENOENT || err == -ENOTDIR)
		return pcat_fail(diag, -ENOENT, "there is no cgroup '%s' under %s", name,
				 root);
	if (err < 0)
		return pcat_fail_path(diag, err, path);
	*fd = err;
	return 0;
}
