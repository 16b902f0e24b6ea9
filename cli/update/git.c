#include "cli/update/git.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/clock.h"
#include "cli/records/json.h"
#include "cli/text/output.h"
#include "cli/update/child.h"

#define MOST_ARGUMENTS 48
#define OUTPUT_SIZE 4096
#define QUOTE(number) #number
#define TEXT_OF(number) QUOTE(number)

/* Settings that no configuration of the user's may change. Proxies and the like stay. */
static const char *const fixed_settings[] = {
	"core.hooksPath=/dev/null", "core.fsmonitor=false",
	"core.sparseCheckout=true", "core.sparseCheckoutCone=false",
	"core.symlinks=true",	    "gc.auto=0",
	"maintenance.auto=false",   "protocol.ext.allow=never",
	"http.lowSpeedLimit=1",	    ("http.lowSpeedTime=" TEXT_OF(ANSWER_SECONDS)),
};

/* A NULL value removes the variable: those would point git at another repository. */
static const char *const environment[][2] = {
	{ "GIT_TERMINAL_PROMPT", "0" },
	{ "GIT_ASKPASS", "" },
	{ "SSH_ASKPASS_REQUIRE", "never" },
	{ "GCM_INTERACTIVE", "never" },
	{ "GIT_LFS_SKIP_SMUDGE", "1" },
	{ "LANGUAGE", "en" },
	{ "GIT_DIR", NULL },
	{ "GIT_WORK_TREE", NULL },
	{ "GIT_INDEX_FILE", NULL },
	{ "GIT_COMMON_DIR", NULL },
	{ "GIT_OBJECT_DIRECTORY", NULL },
	{ "GIT_ALTERNATE_OBJECT_DIRECTORIES", NULL },
	{ "GIT_NAMESPACE", NULL },
	{ "GIT_NO_LAZY_FETCH", NULL },
};

struct fetch {
	struct updater *updater;
	struct job *job;
	const char *url; /* with any password */
	bool is_remote;
	bool has_answered;
	char output[OUTPUT_SIZE]; /* the start of what git last printed */
};

static void set_environment(void)
{
	for (size_t i = 0; i < COUNT_OF(environment); i++) {
		const char *name = environment[i][0];
		const char *value = environment[i][1];

		if (value ? setenv(name, value, 1) : unsetenv(name))
			must(NULL);
	}
}

/* The catalog may be readable by all, so it gets no name, password or token of a URL. */
static char *without_credentials(const char *url)
{
	const char *scheme_end = strstr(url, "://");
	const char *host = scheme_end ? scheme_end + strlen("://") : url;
	const char *at = scheme_end ? memrchr(host, '@', strcspn(host, "/")) : NULL;

	if (!at)
		return format_text("%s", url);
	return format_text("%.*s%s", (int)(host - url), url, at + 1);
}

static bool explain_failure(struct fetch *fetch, const struct child *child, int result,
			    uint64_t seconds)
{
	const char *cause = child->complaint;
	struct job *job = fetch->job;

	if (result == -EINTR)
		return end_job(job, JOB_FAILED, "interrupted");
	if (result == -ENOENT) {
		fetch->updater->lacks_git = true;
		return end_job(job, JOB_FAILED, "git is not installed");
	}
	if (result < 0 && result != -ETIMEDOUT)
		return end_job(job, JOB_FAILED, "cannot run git: %s", strerror(-result));
	fetch->updater->lacks_network |= fetch->is_remote && !fetch->has_answered;
	if (result == -ETIMEDOUT && !fetch->has_answered)
		return end_job(job, JOB_FAILED, "no answer from %s within %" PRIu64 " s",
			       job->origin, seconds);
	if (result == -ETIMEDOUT)
		return end_job(job, JOB_FAILED,
			       "%s was not downloaded within %" PRIu64
			       " s; --timeout allows more",
			       job->origin, seconds);
	if (!strncmp(cause, "fatal: ", strlen("fatal: ")))
		cause += strlen("fatal: ");
	return end_job(job, JOB_FAILED, "cannot %s %s (git: %s)",
		       fetch->has_answered ? "download" : "reach", job->origin,
		       *cause ? cause : "no reason given");
}

/* Runs git in the job's folder, or in none. The words end in NULL. */
static bool run_git(struct fetch *fetch, const char *const *words)
{
	struct job *job = fetch->job;
	const char *arguments[MOST_ARGUMENTS + 1] = { "git", "-C",
						      job->folder ? job->folder : "/" };
	struct child child = { .arguments = arguments,
			       .output_fd = memfd_create("git", MFD_CLOEXEC),
			       .deadline_ns = job->deadline_ns,
			       .progress = &fetch->updater->progress,
			       .label = job->name };
	uint64_t seconds = fetch->updater->timeout_seconds;
	size_t count = 3;
	ssize_t length;
	int result;

	if (child.output_fd < 0)
		return explain_failure(fetch, &child, -errno, 0);
	for (size_t i = 0; i < COUNT_OF(fixed_settings); i++) {
		arguments[count++] = "-c";
		arguments[count++] = fixed_settings[i];
	}
	while (*words && count < MOST_ARGUMENTS)
		arguments[count++] = *words++;
	if (!fetch->has_answered && seconds > ANSWER_SECONDS) {
		seconds = ANSWER_SECONDS;
		child.deadline_ns = monotonic_ns() + seconds * NS_PER_SECOND;
	}
	result = run_child(&child);
	length = pread(child.output_fd, fetch->output, sizeof(fetch->output) - 1, 0);
	fetch->output[length > 0 ? length : 0] = '\0';
	close(child.output_fd);
	return !result || explain_failure(fetch, &child, result, seconds);
}

#define GIT(fetch, ...) run_git((fetch), (const char *const[]){ __VA_ARGS__, NULL })

/* Leaves the commit as the output. */
static bool ask_for_head(struct fetch *fetch)
{
	char *end;

	if (!GIT(fetch, "ls-remote", "--", fetch->url, "HEAD"))
		return false;
	fetch->has_answered = true;
	end = strchr(fetch->output, '\t');
	if (!end || strncmp(end, "\tHEAD\n", strlen("\tHEAD\n")))
		return end_job(fetch->job, JOB_FAILED,
			       "%s has no commit on its default branch",
			       fetch->job->origin);
	*end = '\0';
	return true;
}

static bool is_current(const struct job *job, const char *commit)
{
	return job->earlier && !pmucat_import_is_outdated(job->earlier) &&
	       !strcmp(pmucat_import_get_commit(job->earlier), commit) &&
	       !strcmp(pmucat_import_get_path(job->earlier), job->origin);
}

static bool choose_files(struct job *job, const char *patterns)
{
	char *folder = format_text("%s/.git/info", job->folder);
	char *path = format_text("%s/sparse-checkout", folder);
	FILE *file = mkdir(folder, 0700) && errno != EEXIST ? NULL : fopen(path, "we");
	bool is_written = file && fputs(patterns, file) >= 0;

	if ((file && fclose(file)) || !is_written)
		is_written = end_job(job, JOB_FAILED, "%s: %s", path, strerror(errno));
	free(folder);
	free(path);
	return is_written;
}

static bool leads_outside(const char *link, const char *folder)
{
	char *target = realpath(link, NULL);
	size_t length = strlen(folder);
	bool is_outside = target && (strncmp(target, folder, length) != 0 ||
				     (target[length] && target[length] != '/'));

	free(target);
	return is_outside;
}

/* A repository must not make pmucat, which may be root, read this machine's files. */
static bool check_links(struct job *job)
{
	char *const roots[] = { job->folder, NULL };
	FTS *tree = must(fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
	const FTSENT *entry;
	bool is_safe = true;

	while (is_safe && (entry = fts_read(tree))) {
		if (entry->fts_info == FTS_SL &&
		    leads_outside(entry->fts_path, job->folder))
			is_safe = end_job(job, JOB_FAILED,
					  "%s%s: the link leads out of the repository",
					  job->origin,
					  entry->fts_path + strlen(job->folder));
	}
	fts_close(tree);
	return is_safe;
}

/* Another source's tables would replace that source's import, under this one's name. */
static bool check_landmark(struct job *job, const char *landmark)
{
	char *path = landmark ? format_text("%s/%s", job->folder, landmark) : NULL;
	bool is_missing = path && access(path, F_OK);

	free(path);
	return !is_missing ||
	       end_job(job, JOB_FAILED,
		       "%s has no %s at its top, so it is no mirror of this source",
		       job->origin, landmark);
}

/* The clone has one commit and no file's contents; the checkout fetches the tables'. */
static void download(struct fetch *fetch, const struct repository *repository)
{
	struct job *job = fetch->job;
	char *date;

	complain("%s: downloading %s", job->name, job->origin);
	if (!make_job_folder(job) ||
	    !GIT(fetch, "clone", "--progress", "--depth=1", "--filter=blob:none",
		 "--no-local", "--no-checkout", "--template=", "--", fetch->url, ".") ||
	    !choose_files(job, repository->files) ||
	    !GIT(fetch, "checkout", "--progress", "--force", "HEAD") ||
	    !check_links(job) || !check_landmark(job, repository->landmark) ||
	    !GIT(fetch, "log", "-1", "--no-show-signature", "--date=short",
		 "--format=%H %cd"))
		return;
	fetch->output[strcspn(fetch->output, "\n")] = '\0';
	date = fetch->output;
	strsep(&date, " ");
	import_for_job(fetch->updater, job, job->folder, fetch->output, date);
}

void update_from_git(struct updater *updater, const struct repository *repository,
		     const char *address, struct job *job)
{
	char *path = realpath(address, NULL);
	int path_error = errno;
	struct fetch fetch = {
		.updater = updater,
		.job = job,
		.url = path ? path : address,
		.is_remote = !path && strncmp(address, "file://", strlen("file://")) != 0,
	};

	set_environment();
	job->origin = without_credentials(fetch.url);
	job->earlier = find_earlier(updater, repository->import);
	job->deadline_ns = monotonic_ns() + updater->timeout_seconds * NS_PER_SECOND;
	if (!path && !strchr(address, ':')) {
		end_job(job, JOB_FAILED, "%s: %s", address, strerror(path_error));
	} else if (ask_for_head(&fetch)) {
		if (is_current(job, fetch.output))
			job->status = JOB_UNCHANGED;
		else
			download(&fetch, repository);
	}
	free(path);
}
