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

bool pcat_import_is_folder(const struct pcat_import *import, const char *path)
{
	struct stat status;

	(void)import;

	return path && !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool pcat_import_is_present(const struct pcat_import *import, const char *path)
{
	struct stat status;

	(void)import;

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

/* name is the folder's path below top, or NULL for top itself. */
static int add_folders(struct pcat_import *import, const char *top, const char *name,
		       int depth, struct pcat_strings *folders)
{
	const char *path = name ? pcat_import_join(import, top, name) : top;
	struct pcat_strings entries = { 0 };
	int err = path ? pcat_import_list(import, path, "", &entries) : -ENOMEM;

	if (!err && depth > PCAT_MAX_IMPORT_DEPTH)
		return pcat_fail(import->diag, -ELOOP,
				 "%s: deeper than the limit of %d folders", path,
				 PCAT_MAX_IMPORT_DEPTH);
	for (size_t i = 0; !err && i < entries.count; i++) {
		const char *entry = entries.items[i];
		const char *child = name ? pcat_import_join(import, name, entry) : entry;
		const char *child_path = pcat_import_join(import, path, entry);
		struct stat status;

		if (!child || !child_path)
			return -ENOMEM;
		if (lstat(child_path, &status))
			return pcat_fail_path(import->diag, -errno, child_path);
		if (!S_ISDIR(status.st_mode))
			continue;
		err = pcat_append(import->arena, folders, child);
		if (!err)
			err = add_folders(import, top, child, depth + 1, folders);
	}
	return err;
}

int pcat_import_list_tree(struct pcat_import *import, const char *folder,
			  struct pcat_strings *folders)
{
	*folders = (struct pcat_strings){ 0 };
	return add_folders(import, folder, NULL, 0, folders);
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
