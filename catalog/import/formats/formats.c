#include "catalog/import/formats/formats.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/import/formats/mapfile.h"
#include "catalog/import/read/archive.h"
#include "catalog/import/read/files.h"
#include "catalog/import/read/json.h"

/* The first that recognises an input loads it. */
static const struct pcat_import_format *const formats[] = {
	&pcat_mali_database_format,  &pcat_intel_repository_format,
	&pcat_linux_tree_format,     &pcat_arm_telemetry_repository_format,
	&pcat_arm_repository_format, &pcat_arm_telemetry_file_format,
	&pcat_intel_file_format,     &pcat_arm_file_format,
	&pcat_perf_list_format,	     &pcat_perf_text_format,
};

#define DEBIAN_PACKAGE "!<arch>\ndebian-binary"
/* What macOS adds to a zip file, beside the folder. */
#define MACOS_FOLDER "__MACOSX"

/* How far below its map file a model's folder or file lies, at most. */
#define MODEL_DEPTH 3

/* Fails if the input is a part of a repository, such as one model's folder. */
static int refuse_part(struct pcat_import *import, const struct pcat_import_input *input)
{
	char *folder = pcat_copy(import->arena, import->path);
	char *slash;

	if (!folder)
		return -ENOMEM;
	for (int depth = 0; depth < MODEL_DEPTH && (slash = strrchr(folder, '/'));
	     depth++) {
		const char *map;

		*slash = '\0';
		map = pcat_import_join(import, folder, PCAT_MAPFILE);
		if (!map)
			return -ENOMEM;
		if (pcat_import_is_present(import, map))
			return pcat_fail(
				import->diag, -EINVAL,
				"%s: cannot be imported by itself; import %s, whose " PCAT_MAPFILE
				" names the CPUs",
				input->path, folder);
	}
	return 0;
}

static int refuse(struct pcat_import *import, struct pcat_import_input *input)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer known = { 0 };
	const char *start = input->is_folder ? "" : input->text.bytes;
	int err = 0;

	start += strspn(start, " \t\n");
	if (!input->is_folder && !*start)
		return pcat_fail(import->diag, -EINVAL, "%s: is empty", input->path);
	if (*start == '{' || *start == '[') {
		PCAT_SCOPED_JSON struct pcat_json file = { 0 };

		err = pcat_json_parse(import, input->path, &input->text, &file);
	}
	if (!err && !import->archive)
		err = refuse_part(import, input);
	if (err)
		return err;
	for (size_t i = 0; i < PCAT_COUNT(formats); i++) {
		pcat_buffer_separate(&known, "; ");
		pcat_buffer_add(&known, formats[i]->description);
	}
	if (known.failed)
		return -ENOMEM;
	return pcat_fail(
		import->diag, -EINVAL,
		"%s: no event tables in a known format, which are: %s; or an archive of one of those",
		input->path, known.bytes);
}

/* Sets the import's path and the input's name. */
static int find_real_path(struct pcat_import *import, struct pcat_import_input *input,
			  const char *path)
{
	char *real = realpath(path, NULL);

	if (!real)
		return pcat_fail_path(import->diag, -errno, path);
	import->path = pcat_copy(import->arena, real);
	free(real);
	input->name = import->path ? pcat_import_stem(import, import->path, "") : NULL;
	return input->name ? 0 : -ENOMEM;
}

/* Sets *format to NULL if none recognises the input. */
static int find_format(struct pcat_import *import, const struct pcat_import_input *input,
		       const struct pcat_import_format **format)
{
	*format = NULL;
	for (size_t i = 0; i < PCAT_COUNT(formats); i++) {
		int found = formats[i]->is_folder == input->is_folder
				    ? formats[i]->recognise(import, input)
				    : 0;

		if (found > 0)
			*format = formats[i];
		if (found)
			return found < 0 ? found : 0;
	}
	return 0;
}

static int load_input(struct pcat_import *import, struct pcat_import_input *input)
{
	const struct pcat_import_format *format;
	int err = find_format(import, input, &format);

	if (err)
		return err;
	return format ? format->load(import, input) : refuse(import, input);
}

/* Sets *only to the name of the folder's one member, or to NULL. */
static int find_only_member(struct pcat_import *import, const char *folder,
			    const char **only)
{
	struct pcat_strings names;
	size_t count = 0;
	int err = pcat_import_list(import, folder, "", &names);

	for (size_t i = 0; !err && i < names.count; i++) {
		if (strcmp(names.items[i], MACOS_FOLDER) && !count++)
			*only = names.items[i];
	}
	if (count != 1)
		*only = NULL;
	return err;
}

/* Archives wrap their contents in a folder or several, so this goes down to them. */
static int enter_archive(struct pcat_import *import, struct pcat_import_input *input)
{
	input->is_folder = true;
	for (int depth = 0; input->is_folder && depth < PCAT_MAX_IMPORT_DEPTH; depth++) {
		const struct pcat_import_format *format;
		const char *only = NULL;
		int err = find_format(import, input, &format);

		if (!err && !format)
			err = find_only_member(import, input->path, &only);
		if (err || !only)
			return err;
		input->name = only;
		input->path = pcat_import_join(import, input->path, only);
		input->is_folder = pcat_import_is_folder(import, input->path);
	}
	pcat_buffer_release(&input->text);
	return input->is_folder ? 0 : pcat_import_read(import, input->path, &input->text);
}

static int load_archive(struct pcat_import *import, struct pcat_import_input *input,
			const struct pcat_archive_input *archive)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *dot = strrchr(input->name + 1, '.');
	const char *unpacked_name =
		dot ? pcat_import_stem(import, input->name, dot) : input->name;
	struct pcat_member top = { 0 };
	int err = unpacked_name ? pcat_read_archive(import, archive, unpacked_name,
						    &arena, &top)
				: -ENOMEM;

	if (err)
		return err;
	import->archive = &top;
	import->archive_path = input->path;
	err = enter_archive(import, input);
	if (!err)
		err = load_input(import, input);
	import->archive = NULL;
	return err;
}

/* An archive may be far larger than any table, so a regular file is looked at first. */
static int load_if_archive(struct pcat_import *import, struct pcat_import_input *input,
			   bool *is_archive)
{
	PCAT_SCOPED_FD int fd = open(input->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	char start[PCAT_ARCHIVE_START + 1] = "";
	ssize_t length = fd < 0 ? -1 : pread(fd, start, PCAT_ARCHIVE_START, 0);
	const struct pcat_archive_input archive = { input->path, fd, { start, length } };

	if (length < 0)
		return pcat_fail_path(import->diag, -errno, input->path);
	if (pcat_after_prefix(start, DEBIAN_PACKAGE))
		return pcat_fail(
			import->diag, -EINVAL,
			"%s: a Debian package; install it or unpack it with dpkg -x, and import the archive in its usr/src",
			input->path);
	*is_archive = pcat_is_archive(archive.bytes);
	return *is_archive ? load_archive(import, input, &archive) : 0;
}

static int load_file(struct pcat_import *import, const char *path,
		     struct pcat_import_input *input)
{
	int err = pcat_read_bytes(import->diag, path, PCAT_MAX_TEXT_FILE, &input->text);
	const struct pcat_archive_input piped = {
		input->path, -1, { input->text.bytes, input->text.length }
	};

	if (!err && pcat_is_archive(piped.bytes))
		return load_archive(import, input, &piped);
	if (!err)
		err = pcat_decode_text(import->diag, input->path, &input->text);
	return err ? err : load_input(import, input);
}

static int load_path(struct pcat_import *import, const char *path,
		     struct pcat_import_input *input)
{
	struct stat status = { 0 };
	bool is_archive = false;
	int err = 0;

	if (strcmp(path, "-") && stat(path, &status))
		return pcat_fail_path(import->diag, -errno, path);
	input->is_folder = S_ISDIR(status.st_mode);
	if (input->is_folder || S_ISREG(status.st_mode))
		err = find_real_path(import, input, path);
	if (!err && S_ISREG(status.st_mode))
		err = load_if_archive(import, input, &is_archive);
	if (err || is_archive)
		return err;
	return input->is_folder ? load_input(import, input)
				: load_file(import, path, input);
}

int pcat_import_load(struct pcat_import *import, const char *path)
{
	struct pcat_import_input input = {
		.path = strcmp(path, "-") ? pcat_copy(import->arena, path)
					  : "standard input",
		.name = "stdin",
	};
	int err;

	import->path = input.path;
	err = input.path ? load_path(import, path, &input) : -ENOMEM;
	pcat_buffer_release(&input.text);
	if (!err && !import->event_count && !import->metric_count)
		return pcat_fail(import->diag, -EINVAL, "%s: holds no events",
				 input.path);
	return err;
}
