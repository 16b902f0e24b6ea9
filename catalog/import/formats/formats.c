#include "catalog/import/formats/formats.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/import/formats/mapfile.h"
#include "catalog/import/read/files.h"
#include "catalog/import/read/json.h"

/* The first that recognises an input loads it. */
static const struct pcat_import_format *const formats[] = {
	&pcat_mali_database_format,  &pcat_intel_repository_format,
	&pcat_linux_tree_format,     &pcat_arm_telemetry_repository_format,
	&pcat_arm_repository_format, &pcat_arm_telemetry_file_format,
	&pcat_intel_file_format,     &pcat_arm_file_format,
	&pcat_perf_list_format,
};

static const char *const archive_suffixes[] = { ".tar", ".gz",	".tgz", ".xz",
						".bz2", ".zst", ".zip", ".deb" };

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
	if (!err)
		err = refuse_part(import, input);
	if (err)
		return err;
	for (size_t i = 0; i < PCAT_COUNT(formats); i++) {
		pcat_buffer_separate(&known, "; ");
		pcat_buffer_add(&known, formats[i]->description);
	}
	if (known.failed)
		return -ENOMEM;
	return pcat_fail(import->diag, -EINVAL,
			 "%s: no event tables in a known format, which are: %s",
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

static int open_input(struct pcat_import *import, const char *path,
		      struct pcat_import_input *input)
{
	struct stat status = { 0 };
	int err = 0;

	input->path =
		strcmp(path, "-") ? pcat_copy(import->arena, path) : "standard input";
	input->name = "stdin";
	import->path = input->path;
	if (!input->path)
		return -ENOMEM;
	if (strcmp(path, "-") && stat(path, &status))
		return pcat_fail_path(import->diag, -errno, path);
	input->is_folder = S_ISDIR(status.st_mode);
	if (input->is_folder || S_ISREG(status.st_mode))
		err = find_real_path(import, input, path);
	if (err || input->is_folder)
		return err;
	for (size_t i = 0; i < PCAT_COUNT(archive_suffixes); i++) {
		if (pcat_has_suffix(path, archive_suffixes[i]))
			return pcat_fail(
				import->diag, -EINVAL,
				"%s: an archive; unpack it, and import the folder", path);
	}
	return pcat_read_text(import->diag, path, PCAT_MAX_TEXT_FILE, &input->text);
}

static int load_input(struct pcat_import *import, struct pcat_import_input *input)
{
	for (size_t i = 0; i < PCAT_COUNT(formats); i++) {
		int found = formats[i]->is_folder == input->is_folder
				    ? formats[i]->recognise(import, input)
				    : 0;

		if (found)
			return found < 0 ? found : formats[i]->load(import, input);
	}
	return refuse(import, input);
}

int pcat_import_load(struct pcat_import *import, const char *path)
{
	struct pcat_import_input input = { 0 };
	int err = open_input(import, path, &input);

	if (!err)
		err = load_input(import, &input);
	pcat_buffer_release(&input.text);
	if (!err && !import->event_count && !import->metric_count)
		return pcat_fail(import->diag, -EINVAL, "%s: holds no events",
				 input.path);
	return err;
}
