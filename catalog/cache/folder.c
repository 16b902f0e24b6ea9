#include "catalog/cache/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/output.h"

#define SUFFIX ".index"
#define TEMPORARY_SUFFIX SUFFIX "-XXXXXX"
/* Reading is cheaper than mapping up to this size. */
#define LARGEST_READ_FILE (32 << 10)
#define PIECE_SIZE ((size_t)64 << 10)
#define HOUR ((time_t)3600)
#define DAY (24 * HOUR)

/* Where another node can delete a mapped file, which would end this process by SIGBUS. */
static bool is_on_local_disk(int fd)
{
	static const unsigned long local_types[] = {
		EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,
		F2FS_SUPER_MAGIC, TMPFS_MAGIC,	   OVERLAYFS_SUPER_MAGIC,
	};
	struct statfs status;

	if (fstatfs(fd, &status))
		return false;
	for (size_t i = 0; i < PCAT_COUNT(local_types); i++) {
		if ((unsigned long)status.f_type == local_types[i])
			return true;
	}
	return false;
}

static void unmap(void *data)
{
	const struct pcat_bytes *mapping = data;

	munmap((void *)mapping->start, mapping->length);
}

static const char *map_file(struct pcat_arena *arena, int fd, size_t size)
{
	struct pcat_bytes *mapping = pcat_new(arena, struct pcat_bytes);
	void *start =
		mapping ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;

	if (start == MAP_FAILED)
		return NULL;
	*mapping = (struct pcat_bytes){ start, size };
	return pcat_arena_own(arena, unmap, mapping) ? NULL : start;
}

static const char *read_file(struct pcat_arena *arena, int fd, size_t size)
{
	char *start = pcat_alloc(arena, size, 1);

	return start && read(fd, start, size) == (ssize_t)size ? start : NULL;
}

static bool is_private(const struct stat *status)
{
	return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

bool pcat_cache_load(const struct pcat_cache *cache, struct pcat_arena *arena,
		     const char *name, struct pcat_bytes *bytes)
{
	const char *path =
		cache->folder ? pcat_format(arena, "%s/%s" SUFFIX, cache->folder, name)
			      : NULL;
	PCAT_SCOPED_FD int fd =
		path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
	struct stat status;

	if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode) ||
	    !is_private(&status) || status.st_size > (off_t)PCAT_MAX_CACHE_BYTES)
		return false;
	bytes->length = status.st_size;
	if (bytes->length > LARGEST_READ_FILE && is_on_local_disk(fd))
		bytes->start = map_file(arena, fd, bytes->length);
	else
		bytes->start = read_file(arena, fd, bytes->length);
	return bytes->start;
}

static void create_folder(const char *folder)
{
	struct pcat_diag ignored = { 0 };

	if (!pcat_is_in_foreign_folder(folder) && !pcat_make_parents(&ignored, folder))
		mkdir(folder, 0700);
	pcat_diag_clear(&ignored);
}

bool pcat_cache_can_save(const struct pcat_cache *cache)
{
	struct stat status;

	if (!cache->folder || cache->is_read_only)
		return false;
	if (stat(cache->folder, &status))
		create_folder(cache->folder);
	return !stat(cache->folder, &status) && S_ISDIR(status.st_mode) &&
	       status.st_uid == geteuid() &&
	       !faccessat(AT_FDCWD, cache->folder, W_OK, AT_EACCESS);
}

struct aged_file {
	const char *name;
	time_t age;
	size_t size;
};

struct aged_files {
	struct aged_file *items;
	size_t count;
	size_t capacity;
};

static int compare_ages(const void *left, const void *right)
{
	const struct aged_file *first = left;
	const struct aged_file *second = right;

	return (first->age > second->age) - (first->age < second->age);
}

/* Also removes the temporary files that killed writers left. */
static int list_files(struct pcat_arena *arena, DIR *folder, struct aged_files *files)
{
	const struct dirent *entry;
	time_t now = time(NULL);

	while ((entry = readdir(folder))) {
		bool is_temporary = !fnmatch("*" SUFFIX "-??????", entry->d_name, 0);
		struct aged_file file = { .name = entry->d_name };
		struct stat status;

		if ((!is_temporary && fnmatch("*" SUFFIX, file.name, 0)) ||
		    fstatat(dirfd(folder), file.name, &status, AT_SYMLINK_NOFOLLOW))
			continue;
		file.size = status.st_size;
		file.age = now - (status.st_atime > status.st_mtime ? status.st_atime
								    : status.st_mtime);
		if (is_temporary && file.age > HOUR)
			unlinkat(dirfd(folder), file.name, 0);
		if (!is_temporary &&
		    (pcat_adopt(arena, &file.name) || pcat_append(arena, files, file)))
			return -ENOMEM;
	}
	return 0;
}

/* Keeps the files that were used last, leaving room within the limits for a new one. */
static void prune(const char *path, size_t new_size)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct aged_files files = { 0 };
	DIR *folder = opendir(path);
	size_t total = new_size;

	if (!folder)
		return;
	if (list_files(&arena, folder, &files))
		files.count = 0;
	pcat_sort(&files, compare_ages);
	for (size_t i = 0; i < files.count; i++) {
		total += files.items[i].size;
		if (i + 1 >= PCAT_MAX_CACHE_FILES || total > PCAT_MAX_CACHE_BYTES ||
		    files.items[i].age > PCAT_MAX_CACHE_DAYS * DAY)
			unlinkat(dirfd(folder), files.items[i].name, 0);
	}
	closedir(folder);
}

/* A write past the process's limit would end it by SIGXFSZ. */
static bool fits_size_limits(size_t size)
{
	struct rlimit limit;

	return size <= PCAT_MAX_CACHE_BYTES && !getrlimit(RLIMIT_FSIZE, &limit) &&
	       size <= limit.rlim_cur;
}

/*
 * Linux caches a file in pieces as large as the writes, up to 2 MiB, and a reader's page
 * fault maps a whole piece. Small ones halve the resident memory of a run on a large
 * index.
 */
static int write_in_pieces(int fd, struct pcat_bytes bytes)
{
	int err = 0;

	for (size_t at = 0; !err && at < bytes.length; at += PIECE_SIZE)
		err = pcat_write_fd(
			fd, (struct pcat_bytes){ bytes.start + at,
						 MIN(PIECE_SIZE, bytes.length - at) });
	return err;
}

void pcat_cache_save(const struct pcat_cache *cache, const char *name,
		     struct pcat_bytes bytes)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_FD int fd = -1;
	const char *path;
	char *temporary;

	if (!pcat_cache_can_save(cache) || !fits_size_limits(bytes.length))
		return;
	path = pcat_format(&arena, "%s/%s" SUFFIX, cache->folder, name);
	temporary = pcat_format(&arena, "%s/%s" TEMPORARY_SUFFIX, cache->folder, name);
	if (!path || !temporary)
		return;
	prune(cache->folder, bytes.length);
	fd = mkostemp(temporary, O_CLOEXEC);
	/* There is no fsync(): checksums catch what a crash leaves half written. */
	if (fd >= 0 && (write_in_pieces(fd, bytes) || rename(temporary, path)))
		unlink(temporary);
}
