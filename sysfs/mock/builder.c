#include "sysfs/mock/builder.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/output.h"
#include "sysfs/yaml/format.h"

/* About what even the smallest entry takes on a disk. */
#define BLOCK_SIZE 4096

static void note_failure(struct pcat_builder *builder, int err, const char *path)
{
	if (builder->err || !err)
		return;
	builder->err = err == -ENOMEM ? err
				      : pcat_fail(builder->diag, err, "%s/%s: %s",
						  builder->label, path, strerror(-err));
}

/* Whether to go on with an entry of that size. */
static bool may_make(struct pcat_builder *builder, const char *path, size_t size)
{
	builder->size += BLOCK_SIZE + size;
	if (!path)
		note_failure(builder, -ENOMEM, "");
	if (!builder->err && builder->size > PCAT_MAX_MOCK_SIZE)
		builder->err = pcat_fail(builder->diag, -EFBIG,
					 "%s: the tree would pass the limit of %zu MiB",
					 builder->label, PCAT_MAX_MOCK_SIZE >> 20);
	return path && !builder->err;
}

const char *pcat_build_path(struct pcat_builder *builder, const char *folder,
			    const char *name)
{
	if (builder->err || !folder || !name)
		return NULL;
	if (pcat_is_entry_name(name))
		return pcat_format(builder->scratch, "%s%s%s", folder, *folder ? "/" : "",
				   name);
	builder->err =
		pcat_fail(builder->diag, -EINVAL, "%s: '%s' cannot be a file's name",
			  builder->label, name);
	return NULL;
}

static int make_folder(struct pcat_builder *builder, const char *path)
{
	const char *slash = strrchr(path, '/');
	const char *parent;
	int err;

	if (!mkdirat(builder->fd, path, 0777) || errno == EEXIST)
		return 0;
	if (errno != ENOENT || !slash)
		return -errno;
	parent = pcat_copy_bytes(builder->scratch, path, slash - path);
	err = parent ? make_folder(builder, parent) : -ENOMEM;
	return !err && mkdirat(builder->fd, path, 0777) ? -errno : err;
}

void pcat_build_folder(struct pcat_builder *builder, const char *path)
{
	if (may_make(builder, path, 0))
		note_failure(builder, make_folder(builder, path), path);
}

void pcat_build_bytes(struct pcat_builder *builder, const char *folder, const char *name,
		      struct pcat_bytes bytes)
{
	const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	const char *path = pcat_build_path(builder, folder, name);
	int fd;

	if (!may_make(builder, bytes.start ? path : NULL, bytes.length))
		return;
	fd = openat(builder->fd, path, flags, 0666);
	if (fd < 0 && errno == ENOENT) {
		pcat_build_folder(builder, folder);
		fd = openat(builder->fd, path, flags, 0666);
	}
	note_failure(builder, fd < 0 ? -errno : pcat_write_fd(fd, bytes), path);
	if (fd >= 0 && close(fd))
		note_failure(builder, -errno, path);
}

void pcat_build_file(struct pcat_builder *builder, const char *folder, const char *name,
		     const char *text)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer line = { 0 };

	if (text)
		pcat_buffer_printf(&line, "%s\n",
				   strcmp(text, PCAT_DAMAGED) ? text : "\xff");
	pcat_build_bytes(
		builder, folder, name,
		(struct pcat_bytes){ line.failed ? NULL : line.bytes, line.length });
}

void pcat_build_link(struct pcat_builder *builder, const char *folder, const char *name,
		     const char *target)
{
	const char *path = pcat_build_path(builder, folder, name);

	pcat_build_folder(builder, folder);
	if (may_make(builder, target ? path : NULL, 0) && path && target &&
	    symlinkat(target, builder->fd, path))
		note_failure(builder, -errno, path);
}
