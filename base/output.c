#include "base/output.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define MAX_TEMPORARY_NAMES 1000

int pcat_write_fd(int fd, struct pcat_bytes bytes)
{
	while (bytes.length) {
		ssize_t written = write(fd, bytes.start, bytes.length);

		if (written < 0 && errno == EINTR)
			continue;
		if (written < 0)
			return pcat_negative(-errno);
		bytes.start += written;
		bytes.length -= written;
	}
	return 0;
}

/* Unlike mkstemp(), this leaves the new file's mode to the umask. */
static int create_beside(struct pcat_arena *arena, const char *path, const char **created)
{
	int folder = (int)(basename(path) - path);

	for (int attempt = 0; attempt < MAX_TEMPORARY_NAMES; attempt++) {
		int fd;

		*created = pcat_format(arena, "%.*s.pmucat-%d-%d", folder, path, getpid(),
				       attempt);
		if (!*created)
			return -ENOMEM;
		fd = open(*created, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
		if (fd >= 0 || errno != EEXIST)
			return fd < 0 ? pcat_negative(-errno) : fd;
	}
	return -EEXIST;
}

static int replace(const char *path, const struct stat *old, struct pcat_bytes bytes)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *temporary;
	PCAT_SCOPED_FD int fd = create_beside(&arena, path, &temporary);
	int err;

	if (fd < 0)
		return fd;
	err = old && fchmod(fd, old->st_mode & 0777) ? -errno : pcat_write_fd(fd, bytes);
	if (!err && (fsync(fd) || rename(temporary, path)))
		err = -errno;
	if (err)
		unlink(temporary);
	return err;
}

static int write_in_place(const char *path, struct pcat_bytes bytes)
{
	PCAT_SCOPED_FD int fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);

	return fd < 0 ? -errno : pcat_write_fd(fd, bytes);
}

int pcat_replace_file(struct pcat_diag *diag, const char *path, struct pcat_bytes bytes)
{
	char resolved[PATH_MAX];
	struct stat old;
	int err;

	if (stat(path, &old))
		err = errno == ENOENT ? replace(path, NULL, bytes) : -errno;
	else if (!S_ISREG(old.st_mode))
		err = write_in_place(path, bytes);
	else if (!realpath(path, resolved) || faccessat(AT_FDCWD, path, W_OK, AT_EACCESS))
		err = -errno;
	else
		err = replace(resolved, &old, bytes);
	return err ? pcat_fail_path(diag, err, path) : 0;
}
