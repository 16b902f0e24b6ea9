#include "cli/update/job.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

#include "cli/records/json.h"
#include "cli/text/output.h"
#include "cli/update/child.h"

#define MOST_OPEN_FOLDERS 16

const struct pmucat_import *job_import(const struct job *job)
{
	return job->imported ? pmucat_imports_get(job->imported, 0) : job->earlier;
}

const struct pmucat_import *find_earlier(const struct updater *updater, const char *name)
{
	const struct pmucat_import *import;

	for (size_t i = 0; (import = pmucat_imports_get(updater->before, i)); i++) {
		if (!strcmp(pmucat_import_get_name(import), name))
			break;
	}
	return import;
}

bool end_job(struct job *job, enum job_status status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	free(job->reason);
	job->reason = format_text_list(format, args);
	va_end(args);
	job->status = status;
	return false;
}

bool make_job_folder(struct job *job)
{
	const char *parent = getenv("TMPDIR");
	char *pattern;

	if (!parent || !*parent)
		parent = "/tmp";
	pattern = format_text("%s/pmucat-update-XXXXXX", parent);
	job->folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
	if (!job->folder)
		end_job(job, JOB_FAILED,
			"cannot make a folder in %s: %s; set TMPDIR to another", parent,
			strerror(errno));
	free(pattern);
	return job->folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind,
			struct FTW *walk)
{
	(void)status;
	(void)kind;
	(void)walk;
	return remove(path);
}

void remove_job_folder(struct job *job)
{
	if (job->folder &&
	    nftw(job->folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS))
		complain("warning: cannot remove %s: %s", job->folder, strerror(errno));
	free(job->folder);
	job->folder = NULL;
}

/* The temporary folder is gone when the message is read, so the origin stands for it. */
static char *name_origin(const struct job *job, const char *path, const char *message)
{
	const char *rest = job->folder ? strstr(message, path) : NULL;

	if (!rest)
		return format_text("%s", message);
	return format_text("%.*s%s%s", (int)(rest - message), message, job->origin,
			   rest + strlen(path));
}

static bool go_on_importing(void *progress, const char *step, uint64_t done,
			    uint64_t total)
{
	return show_progress(progress, step, done, total) && !was_interrupted();
}

int import_for_job(struct updater *updater, struct job *job, const char *path,
		   const char *commit, const char *date)
{
	const struct pmucat_import_options options = {
		.size = sizeof(options),
		.progress = go_on_importing,
		.progress_data = &updater->progress,
		.origin = job->origin,
		.commit = commit,
		.date = date,
	};
	const char *paths[] = { path, NULL };
	int err = pmucat_import_tables(updater->cat, paths, &options, &job->imported);
	const char *warning;

	end_progress(&updater->progress);
	if (err) {
		job->status = JOB_FAILED;
		job->reason = name_origin(job, path, pmucat_get_error(updater->cat));
		updater->cannot_write = commit && (err == -EACCES || err == -EROFS);
		return err;
	}
	for (size_t i = 0; (warning = pmucat_imports_get_warning(job->imported, i));
	     i++) {
		char *text = name_origin(job, path, warning);

		complain("warning: %s", text);
		free(text);
	}
	job->earlier = find_earlier(updater, pmucat_import_get_name(job_import(job)));
	job->status = job->earlier ? JOB_UPDATED : JOB_ADDED;
	return 0;
}

void release_job(struct job *job)
{
	pmucat_imports_free(job->imported);
	free(job->origin);
	free(job->reason);
}
