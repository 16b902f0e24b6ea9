#include "cli/update/offline.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "cli/clock.h"
#include "cli/records/json.h"
#include "cli/text/output.h"
#include "cli/update/child.h"

#define ARCHIVE_PREFIX "linux-source-"

/* perf 6.1 has no --json, and no --deprecated before 5.5. */
static const char *const perf_commands[][5] = {
	{ "perf", "list", "--json", "--deprecated", NULL },
	{ "perf", "list", "--details", "--deprecated", NULL },
	{ "perf", "list", "--details", NULL },
};

static int is_archive(const struct dirent *entry)
{
	/* A further suffix is that of a signature, or of a file that is half written. */
	return !fnmatch(ARCHIVE_PREFIX "[0-9]*.tar.*", entry->d_name, 0) &&
	       fnmatch("*.tar.*.*", entry->d_name, 0) != 0;
}

/* Ubuntu's archives are links into a folder, so this gives the real path; or NULL. */
static char *find_newest_archive(const char *folder)
{
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, is_archive, versionsort);
	char *newest = NULL;

	while (count-- > 0) {
		char *path = format_text("%s/%s", folder, entries[count]->d_name);

		if (!newest)
			newest = realpath(path, NULL);
		free(path);
		free(entries[count]);
	}
	free(entries);
	return newest;
}

/* 6001 for "6.1.195" or "6.1.tar.xz", and 0 for what is no version. */
static unsigned long release_of(const char *version)
{
	char *rest;
	unsigned long major = strtoul(version, &rest, 10);

	return *rest == '.' ? major * 1000 + strtoul(rest + 1, NULL, 10) : 0;
}

/* Linux's tables from elsewhere stay, unless they are known to be no newer. */
static bool should_keep(const struct pmucat_import *earlier, const char *archive)
{
	const char *name = strstr(strrchr(archive, '/'), ARCHIVE_PREFIX);
	unsigned long release = release_of(pmucat_import_get_version(earlier));

	return strcmp(pmucat_import_get_path(earlier), archive) != 0 &&
	       (!release || !name || release > release_of(name + strlen(ARCHIVE_PREFIX)));
}

static uint64_t checksum_of(int fd)
{
	uint64_t checksum = 0;
	char block[65536];
	off_t offset = 0;

	for (ssize_t got; (got = pread(fd, block, sizeof(block), offset)) > 0;
	     offset += got)
		checksum = XXH64(block, got, checksum);
	return checksum;
}

/* An archive has no commit, so its checksum stands in. Returns NULL if it is unreadable.
 */
static char *identify_archive(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *identity;

	if (fd < 0)
		return NULL;
	identity = format_text("xxh:%08" PRIx32, (uint32_t)checksum_of(fd));
	close(fd);
	return identity;
}

void update_from_kernel_source(struct updater *updater, const char *folder,
			       struct job *job)
{
	const struct pmucat_import *earlier = find_earlier(updater, "linux");
	char date[sizeof("YYYY-MM-DD")];
	struct stat status;
	struct tm parts;
	char *identity;

	job->earlier = earlier;
	job->origin = find_newest_archive(folder);
	if (!job->origin) {
		end_job(job, JOB_SKIPPED,
			"%s has no " ARCHIVE_PREFIX
			"* archive; the package linux-source installs one",
			folder);
		return;
	}
	identity = identify_archive(job->origin);
	if (!identity || stat(job->origin, &status) ||
	    !gmtime_r(&status.st_mtime, &parts) ||
	    !strftime(date, sizeof(date), "%F", &parts)) {
		end_job(job, JOB_FAILED, "%s: %s", job->origin, strerror(errno));
	} else if (earlier && should_keep(earlier, job->origin)) {
		end_job(job, JOB_SKIPPED,
			"the tables from %s may be newer than %s, and stay; `pmucat import` replaces them",
			pmucat_import_get_path(earlier), job->origin);
	} else if (earlier && !pmucat_import_is_outdated(earlier) &&
		   !strcmp(pmucat_import_get_path(earlier), job->origin) &&
		   !strcmp(pmucat_import_get_commit(earlier), identity)) {
		job->status = JOB_UNCHANGED;
	} else {
		complain("%s: reading %s", job->name, job->origin);
		import_for_job(updater, job, job->origin, identity, date);
	}
	free(identity);
}

/* Writes perf's list to the file, and names it by a checksum, as it has no version. */
static bool run_perf(struct updater *updater, struct job *job, int fd)
{
	struct child child = {
		.output_fd = fd,
		.deadline_ns = monotonic_ns() + updater->timeout_seconds * NS_PER_SECOND,
		.progress = &updater->progress,
		.label = job->name,
	};
	int result = 1;

	for (size_t i = 0; result > 0 && i < COUNT_OF(perf_commands); i++) {
		child.arguments = perf_commands[i];
		result = ftruncate(fd, 0) ? -errno : run_child(&child);
	}
	if (result == -ENOENT)
		return end_job(job, JOB_SKIPPED, "perf is not installed");
	if (result == -EINTR)
		return end_job(job, JOB_FAILED, "interrupted");
	if (result)
		return end_job(job, JOB_FAILED, "perf list failed: %s",
			       result < 0 ? strerror(-result) : child.complaint);
	job->origin = format_text("perf list %s (checksum %08" PRIx32 ")",
				  child.arguments[2], (uint32_t)checksum_of(fd));
	return true;
}

static void import_list(struct updater *updater, struct job *job, const char *path)
{
	const struct pmucat_import *import;

	for (size_t i = 0; (import = pmucat_imports_get(updater->before, i)); i++) {
		if (!strcmp(pmucat_import_get_path(import), job->origin) &&
		    !pmucat_import_is_outdated(import)) {
			job->earlier = import;
			job->status = JOB_UNCHANGED;
			return;
		}
	}
	if (import_for_job(updater, job, path, NULL, NULL) == -ENODATA)
		end_job(job, JOB_SKIPPED,
			"the installed perf has no table for this machine's PMUs");
}

void update_from_perf(struct updater *updater, struct job *job)
{
	char *path;
	int fd;

	if (!make_job_folder(job))
		return;
	path = format_text("%s/list", job->folder);
	fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
	if (fd < 0) {
		end_job(job, JOB_FAILED, "%s: %s", path, strerror(errno));
	} else {
		if (run_perf(updater, job, fd))
			import_list(updater, job, path);
		close(fd);
	}
	free(path);
}
