#include "catalog/import/read/files.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/import/read/members.h"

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

static int find_member(const struct pcat_import *import, const char *path, bool follow,
		       const struct pcat_member **member)
{
	return pcat_member_find(import->archive, path + strlen(import->archive_path),
				follow, member);
}

/* Returns the file's type as stat() would give it, or a negative errno. */
static int type_of(const struct pcat_import *import, const char *path, bool follow)
{
	static const int types[] = {
		[PCAT_MEMBER_FOLDER] = S_IFDIR,	   [PCAT_MEMBER_FILE] = S_IFREG,
		[PCAT_MEMBER_TOO_LARGE] = S_IFREG, [PCAT_MEMBER_LINK] = S_IFLNK,
		[PCAT_MEMBER_SPECIAL] = S_IFIFO,
	};
	const struct pcat_member *member;
	struct stat status;

	if (import->archive) {
		int err = find_member(import, path, follow, &member);

		return err ? err : types[member->kind];
	}
	if (follow ? stat(path, &status) : lstat(path, &status))
		return pcat_negative(-errno);
	return (int)(status.st_mode & S_IFMT);
}

static int fail_path(struct pcat_import *import, int err, const char *path)
{
	if (err == -EXDEV)
		return pcat_fail(import->diag, -EINVAL,
				 "%s: a link leads out of the archive", path);
	return pcat_fail_path(import->diag, err, path);
}

bool pcat_import_is_folder(const struct pcat_import *import, const char *path)
{
	return path && type_of(import, path, true) == S_IFDIR;
}

bool pcat_import_is_present(const struct pcat_import *import, const char *path)
{
	int type = path ? type_of(import, path, false) : -ENOENT;

	/* What is there but broken counts, so that reading it gives the reason. */
	return type != -ENOENT && type != -ENOTDIR;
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

static int add_name(struct pcat_import *import, const char *folder, const char *name,
		    const char *suffix, struct pcat_strings *names)
{
	if (*name == '.' || !pcat_has_suffix(name, suffix))
		return 0;
	if (names->count >= PCAT_MAX_IMPORT_FILES)
		return pcat_fail(import->diag, -EFBIG,
				 "%s: more than the limit of %d files", folder,
				 PCAT_MAX_IMPORT_FILES);
	return pcat_adopt(import->arena, &name) ? -ENOMEM
						: pcat_append(import->arena, names, name);
}

static int list_on_disk(struct pcat_import *import, const char *folder,
			const char *suffix, struct pcat_strings *names)
{
	PCAT_CLEANUP(close_folder) DIR *entries = opendir(folder);
	const struct dirent *entry;

	if (!entries)
		return pcat_fail_path(import->diag, -errno, folder);
	for (errno = 0; (entry = readdir(entries)); errno = 0) {
		int err = add_name(import, folder, entry->d_name, suffix, names);

		if (err)
			return err;
	}
	return errno ? pcat_fail_path(import->diag, -errno, folder) : 0;
}

static int list_in_archive(struct pcat_import *import, const char *folder,
			   const char *suffix, struct pcat_strings *names)
{
	const struct pcat_member *member;
	int err = find_member(import, folder, true, &member);

	if (err || member->kind != PCAT_MEMBER_FOLDER)
		return fail_path(import, err ? err : -ENOTDIR, folder);
	for (size_t i = 0; !err && i < member->names.count; i++)
		err = add_name(import, folder, member->names.items[i], suffix, names);
	return err;
}

int pcat_import_list(struct pcat_import *import, const char *folder, const char *suffix,
		     struct pcat_strings *names)
{
	int err;

	*names = (struct pcat_strings){ 0 };
	err = import->archive ? list_in_archive(import, folder, suffix, names)
			      : list_on_disk(import, folder, suffix, names);
	if (err)
		return err;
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
		int type;

		if (!child || !child_path)
			return -ENOMEM;
		type = type_of(import, child_path, false);
		if (type < 0)
			return fail_path(import, type, child_path);
		if (type != S_IFDIR)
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

static int read_member(struct pcat_import *import, const char *path,
		       struct pcat_buffer *text)
{
	const struct pcat_member *member;
	int err = find_member(import, path, true, &member);

	if (err)
		return fail_path(import, err, path);
	if (member->kind == PCAT_MEMBER_TOO_LARGE)
		return pcat_fail(import->diag, -EFBIG,
				 "%s: larger than the limit of %zu MiB", path,
				 PCAT_MAX_TEXT_FILE >> 20);
	pcat_buffer_add_bytes(text, member->contents.start, member->contents.length);
	return text->failed ? -ENOMEM : pcat_decode_text(import->diag, path, text);
}

int pcat_import_read(struct pcat_import *import, const char *path,
		     struct pcat_buffer *text)
{
	int type;
	int err;

	if (!path)
		return -ENOMEM;
	type = type_of(import, path, true);
	if (type < 0)
		return fail_path(import, type, path);
	if (type != S_IFREG)
		return pcat_fail(import->diag, -EINVAL, "%s: not a regular file", path);
	err = import->archive
		      ? read_member(import, path, text)
		      : pcat_read_text(import->diag, path, PCAT_MAX_TEXT_FILE, text);
	return err ? err : count_file(import, text->length);
}
