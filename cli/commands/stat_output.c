#include "cli/commands/stat_output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/records/json.h"
#include "cli/text/output.h"

static void note_failure(struct output *output)
{
	if (!output->err)
		output->err = errno ? errno : EIO;
}

static void adopt_descriptor(struct output *output, int fd)
{
	if (fd < 0)
		note_failure(output);
	else
		output->file = must(fdopen(fd, "w"));
}

/* The name ends in no extension, so that a collector passes it by. */
static void open_temporary(struct output *output)
{
	mode_t mask = umask(0);
	struct stat old;
	int fd;

	umask(mask);
	output->temporary = format_text("%s-XXXXXX", output->replaced);
	fd = mkostemp(output->temporary, O_CLOEXEC);
	adopt_descriptor(output, fd);
	if (fd >= 0 &&
	    fchmod(fd, stat(output->replaced, &old) ? 0666 & ~mask : old.st_mode & 0777))
		note_failure(output);
}

static void close_temporary(struct output *output, bool is_wanted)
{
	if (output->file) {
		if (fclose(output->file) ||
		    (is_wanted && rename(output->temporary, output->replaced)))
			note_failure(output);
		if (!is_wanted || output->err)
			unlink(output->temporary);
	}
	free(output->temporary);
	output->temporary = NULL;
	output->file = NULL;
}

static void open_path(struct output *output, bool replaces_each_time)
{
	struct stat status;
	bool exists = !stat(output->path, &status);

	if (replaces_each_time && (!exists || S_ISREG(status.st_mode))) {
		output->replaced = realpath(output->path, NULL);
		if (!output->replaced)
			output->replaced = must(strdup(output->path));
		open_temporary(output);
		close_temporary(output, false);
		return;
	}
	output->was_created = lstat(output->path, &status) != 0;
	adopt_descriptor(output,
			 open(output->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
}

static int report_output_failure(struct output *output)
{
	const char *name = output->path ? output->path : "stderr";

	complain("cannot write the results to %s: %s",
		 strcmp(name, "-") ? name : "stdout", strerror(output->err));
	output->err = 0;
	return STATUS_TROUBLE;
}

int output_open(struct output *output, const char *path, bool replaces_each_time)
{
	*output = (struct output){ .path = path };
	if (path && strcmp(path, "-")) {
		open_path(output, replaces_each_time);
	} else {
		output->file = path ? stdout : stderr;
		if ((fcntl(fileno(output->file), F_GETFL) & O_ACCMODE) == O_RDONLY)
			output->err = EBADF;
	}
	return output->err ? report_output_failure(output) : STATUS_YES;
}

static bool is_own_file(const struct output *output)
{
	return output->file && output->file != stdout && output->file != stderr;
}

void output_claim(struct output *output)
{
	struct stat status;

	output->is_in_use = true;
	if (is_own_file(output) && !fstat(fileno(output->file), &status) &&
	    S_ISREG(status.st_mode) && ftruncate(fileno(output->file), 0))
		note_failure(output);
}

FILE *output_start_report(struct output *output)
{
	if (output->replaced && !output->err)
		open_temporary(output);
	return output->err ? NULL : output->file;
}

bool output_end_report(struct output *output)
{
	if (output->file && (fflush(output->file) || ferror(output->file)))
		note_failure(output);
	if (output->replaced)
		close_temporary(output, !output->err);
	return !output->err;
}

int output_close(struct output *output)
{
	if (is_own_file(output)) {
		if (fclose(output->file))
			note_failure(output);
		if (output->was_created && !output->is_in_use)
			unlink(output->path);
	} else if (output->file && output->err) {
		/* The failure is reported here, and main() need not repeat it. */
		__fpurge(output->file);
		clearerr(output->file);
	}
	free(output->replaced);
	return output->err ? report_output_failure(output) : STATUS_YES;
}
