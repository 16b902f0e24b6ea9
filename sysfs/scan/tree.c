#include "sysfs/scan/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "sysfs/facts.h"

#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY)

bool pcat_is_resource_error(int err)
{
	return err == -ENOMEM || err == -EMFILE || err == -ENFILE;
}

int pcat_dir_open_root(struct pcat_diag *diag, struct pcat_arena *scratch,
		       const char *path, struct pcat_dir *root)
{
	char resolved[PATH_MAX] = "/";
	int fd;

	if (strcmp(path, "/") && !realpath(path, resolved))
		return pcat_fail_path(diag, -errno, path);
	fd = open(resolved, OPEN_FLAGS | O_DIRECTORY);
	if (fd < 0)
		return pcat_fail_path(diag, -errno, path);
	*root = (struct pcat_dir){ .fd = fd, .path = "", .scratch = scratch };
	root->root = pcat_copy(scratch, strcmp(resolved, "/") ? resolved : "");
	return root->root ? 0 : -ENOMEM;
}

void pcat_dir_close(struct pcat_dir *dir)
{
	pcat_close_fd(&dir->fd);
}

char *pcat_dir_path(struct pcat_arena *arena, const struct pcat_dir *dir,
		    const char *name)
{
	return pcat_format(arena, "%s%s%s", dir->path, *dir->path ? "/" : "", name);
}

/* Opens what is of the wanted type and no link. Returns -ELOOP for a link. */
static int open_entry(int dir_fd, const char *name, mode_t type)
{
	struct stat status;
	int fd;

	/* Looking first keeps a device from being opened, which can have effects. */
	if (fstatat(dir_fd, name, &status, AT_SYMLINK_NOFOLLOW))
		return pcat_negative(-errno);
	if (S_ISLNK(status.st_mode))
		return -ELOOP;
	if ((status.st_mode & S_IFMT) != type)
		return type == S_IFDIR ? -ENOTDIR : -EINVAL;
	fd = openat(dir_fd, name, OPEN_FLAGS);
	return fd < 0 ? pcat_negative(-errno) : fd;
}

static int open_through_links(const struct pcat_dir *dir, const char *path, mode_t type)
{
	const char *whole =
		pcat_format(dir->scratch, "%s/%s/%s", dir->root, dir->path, path);
	char resolved[PATH_MAX];
	const char *inside;

	if (!whole)
		return -ENOMEM;
	/* A link that leads nowhere is damage, not absence. */
	if (!realpath(whole, resolved)) {
		int err = pcat_negative(-errno);
		struct stat status;

		return err == -ENOENT && !lstat(whole, &status) ? -ENOLINK : err;
	}
	inside = pcat_after_prefix(resolved, dir->root);
	if (!inside || (*inside && *inside != '/'))
		return -EXDEV;
	return open_entry(AT_FDCWD, resolved, type);
}

static int open_path(const struct pcat_dir *dir, const char *path, mode_t type)
{
	PCAT_SCOPED_FD int parent = -1;
	const char *rest = path;
	int fd;

	/* The host's links cannot leave its tree, so the kernel may follow them. */
	while (*dir->root && strchr(rest, '/')) {
		size_t length = strcspn(rest, "/");
		const char *part = pcat_copy_bytes(dir->scratch, rest, length);

		if (!part)
			return -ENOMEM;
		fd = open_entry(parent < 0 ? dir->fd : parent, part, S_IFDIR);
		if (fd < 0)
			return fd == -ELOOP ? open_through_links(dir, path, type) : fd;
		pcat_close_fd(&parent);
		parent = fd;
		rest += length + 1;
	}
	fd = open_entry(parent < 0 ? dir->fd : parent, rest, type);
	return fd == -ELOOP ? open_through_links(dir, path, type) : fd;
}

static int note_result(const struct pcat_dir *dir, int err)
{
	if ((err == -EIO || err == -EACCES || err == -EPERM) && dir->met_io_error)
		*dir->met_io_error = true;
	return err;
}

int pcat_dir_open(const struct pcat_dir *parent, const char *path, struct pcat_dir *dir)
{
	int fd = open_path(parent, path, S_IFDIR);

	if (fd < 0)
		return note_result(parent, fd);
	*dir = *parent;
	dir->fd = fd;
	dir->path = pcat_dir_path(parent->scratch, parent, path);
	return dir->path ? 0 : -ENOMEM;
}

static int read_entries(struct pcat_arena *arena, DIR *stream, struct pcat_strings *names)
{
	for (;;) {
		const struct dirent *entry;
		const char *name;

		errno = 0;
		entry = readdir(stream);
		if (!entry)
			return -errno;
		if (entry->d_name[0] == '.')
			continue;
		if (names->count == PCAT_MAX_DIRECTORY_ENTRIES)
			return -EFBIG;
		name = pcat_copy(arena, entry->d_name);
		if (!name || pcat_append(arena, names, name))
			return -ENOMEM;
	}
}

int pcat_dir_list(const struct pcat_dir *dir, struct pcat_strings *names)
{
	int fd = openat(dir->fd, ".", OPEN_FLAGS | O_DIRECTORY);
	DIR *stream = fd < 0 ? NULL : fdopendir(fd);
	int err;

	*names = (struct pcat_strings){ 0 };
	if (!stream) {
		err = pcat_negative(-errno);
		pcat_close_fd(&fd);
		return note_result(dir, err);
	}
	err = read_entries(dir->scratch, stream, names);
	closedir(stream);
	pcat_sort(names, pcat_compare_strings);
	return note_result(dir, err);
}

int pcat_dir_read_bytes(const struct pcat_dir *dir, const char *path, size_t limit,
			struct pcat_buffer *bytes)
{
	PCAT_SCOPED_FD int fd = open_path(dir, path, S_IFREG);

	return note_result(dir, fd < 0 ? fd : pcat_read_fd(fd, limit, bytes));
}

static const char *trimmed_copy(struct pcat_arena *arena, const struct pcat_buffer *bytes)
{
	const char *end = bytes->bytes + bytes->length;
	const char *start = pcat_skip_byte_order_mark(bytes->bytes);

	while (start < end && pcat_is_blank(*start))
		start++;
	while (end > start && (!end[-1] || pcat_is_blank(end[-1])))
		end--;
	if (!pcat_is_printable(start, end - start))
		return PCAT_DAMAGED;
	return pcat_copy_bytes(arena, start, end - start);
}

int pcat_dir_read(struct pcat_arena *arena, const struct pcat_dir *dir, const char *path,
		  const char **text)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer bytes = { 0 };
	int err = pcat_dir_read_bytes(dir, path, PCAT_MAX_SYSFS_FILE, &bytes);

	if (pcat_is_resource_error(err))
		return err;
	if (err) {
		*text = err == -ENOENT ? NULL : PCAT_DAMAGED;
		return 0;
	}
	*text = trimmed_copy(arena, &bytes);
	return *text ? 0 : -ENOMEM;
}
