#include "catalog/import/read/files.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

const char *pcat_import_join(struct pcat_import *import, const char *folder,
			     const char *name)
{
	if (!folder)
		return NULL;
	return pcat_format(import->arena, "%s%s%s", folder,
			   pcat_has_suffix(folder, "/") ? "" : "/", name);
}

const char *pcat_import_stem(struct pcat_import *import, const char *path,
			     const char *suffix)
{
	const char *slash = strrchr(path, '/');
	const char *name = slash ? slash + 1 : path;
	size_t length = strlen(name);

	if (pcat_has_suffix(name, suffix))
		length -= strlen(suffix);
	return pcat_copy_bytes(import->arena, name, length);
}

bool pcat_import_is_folder(const char *path)
{
	struct stat status;

	return path && !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool pcat_import_is_present(const char *path)
{
	struct stat status;

	/* What is there but broken counts, so that reading it gives the reason. */
	return path && (!lstat(path, &status) || (errno != ENOENT && errno != ENOTDIR));
}

static int count_file(struct pcat_import *import, size_t bytes)
{
	import->byte_count += bytes;
	if (++import->file_count > PCAT_MAX_IMPORT_FILES ||
	    import->byte_count > PCAT_MAX_IMPORT_BYTES)
		return pcat_fail(
			import->diag, -EFBIG,
			"%s: more than the limit of %d files and folders, or %zu MiB",
			import->path, PCAT_MAX_IMPORT_FILES, PCAT_MAX_IMPORT_BYTES >> 20);
	return pcat_import_report(import, "reading", import->file_count, 0);
}

static void close_folder(DIR **folder)
{
	if (*folder)
		closedir(*folder);
}

int pcat_import_list(struct pcat_import *import, const char *folder, const char *suffix,
		     struct pcat_strings *names)
{
	PCAT_CLEANUP(close_folder) DIR *entries = opendir(folder);
	const struct dirent *entry;

	*names = (struct pcat_strings){ 0 };
	if (!entries)
		return pcat_fail_path(import->diag, -errno, folder);
	for (errno = 0; (entry = readdir(entries)); errno = 0) {
		const char *name = entry->d_name;

		if (*name == '.' || !pcat_has_suffix(name, suffix))
			continue;
		if (names->count >= PCAT_MAX_IMPORT_FILES)
			return pcat_fail(import->diag, -EFBIG,
					 "%s: more than the limit of %d files", folder,
					 PCAT_MAX_IMPORT_FILES);
		if (pcat_adopt(import->arena, &name) ||
		    pcat_append(import->arena, names, name))
			return -ENOMEM;
	}
	if (errno)
		return pcat_fail_path(import->diag, -errno, folder);
	pcat_sort(names, pcat_compare_strings);
	return count_file(import, 0);
}

int pcat_import_read(struct pcat_import *import, const char *path,
		     struct pcat_buffer *text)
{
	struct stat status;
	int err;

	if (!path)
		return -ENOMEM;
	if (stat(path, &status))
		return pcat_fail_path(import->diag, -errno, path);
	if (!S_ISREG(status.st_mode))
		return pcat_fail(import->diag, -EINVAL, "%s: not a regular file", path);
	err = pcat_read_text(import->diag, path, PCAT_MAX_TEXT_FILE, text);
	return err ? err : count_file(import, text->length);
}
