#include <stdlib.h>
#include <string.h>

#include "cli/records/json.h"
#include "cli/session.h"
#include "cli/text/output.h"
#include "cli/update/child.h"
#include "cli/update/git.h"
#include "cli/update/offline.h"
#include "cli/update/report.h"

#define DEFAULT_TIMEOUT 600
#define LONGEST_TIMEOUT 86400
#define SOURCE_FOLDER "/usr/src"
#define MOST_JOBS 8

struct choice {
	const struct repository *repository;
	const char *address;
};

struct choices {
	struct choice items[MOST_JOBS];
	size_t count;
};

static int add_choice(const struct invocation *call, const char *word,
		      struct choices *choices)
{
	const struct repository *repository = repositories;
	size_t length = strcspn(word, "=");
	const char *address = word[length] ? word + length + 1 : NULL;

	while (repository->name && (strlen(repository->name) != length ||
				    strncmp(repository->name, word, length) != 0))
		repository++;
	if (!repository->name)
		return usage_error(
			call,
			"no source is called '%.*s'; give intel, linux, arm, arm-telemetry or mali, or NAME=URL",
			(int)length, word);
	if (address && !*address)
		return usage_error(call, "give a URL or a path after '%s'", word);
	for (size_t i = 0; i < choices->count; i++) {
		if (choices->items[i].repository == repository)
			return usage_error(call, "%s is named twice", repository->name);
	}
	choices->items[choices->count++] =
		(struct choice){ repository, address ? address : repository->url };
	return STATUS_YES;
}

static int read_choices(const struct invocation *call, struct choices *choices)
{
	int status = STATUS_YES;

	if (has_option(call, "offline"))
		return call->argument_count
			       ? usage_error(call, "--offline takes no names")
			       : status;
	if (has_option(call, "source-dir"))
		return usage_error(call, "--source-dir goes with --offline");
	for (char **word = call->arguments; !status && *word; word++)
		status = add_choice(call, *word, choices);
	for (size_t i = 0; !status && !call->argument_count && repositories[i].name;
	     i++) {
		if (repositories[i].is_default)
			status = add_choice(call, repositories[i].name, choices);
	}
	return status;
}

static int read_timeout(const struct invocation *call, uint64_t *seconds)
{
	const char *text = option_value(call, "timeout");

	*seconds = DEFAULT_TIMEOUT;
	if (text && (parse_whole_number(text, LONGEST_TIMEOUT, seconds) || !*seconds))
		return usage_error(call, "--timeout takes whole seconds, from 1 to %d",
				   LONGEST_TIMEOUT);
	return STATUS_YES;
}

static void finish_job(struct updater *updater, struct job *job)
{
	remove_job_folder(job);
	end_progress(&updater->progress);
	if (job->reason)
		complain("%s: %s%s", job->name, job->reason,
			 job->status == JOB_FAILED && job->earlier
				 ? "; the earlier import stays"
				 : "");
}

/* These return how many jobs they began. */
static size_t run_offline(const struct invocation *call, struct updater *updater,
			  struct job *jobs)
{
	const char *folder = option_value(call, "source-dir");

	jobs[0].name = "linux";
	update_from_kernel_source(updater, folder ? folder : SOURCE_FOLDER, &jobs[0]);
	finish_job(updater, &jobs[0]);
	if (was_interrupted())
		return 1;
	jobs[1].name = "perf";
	update_from_perf(updater, &jobs[1]);
	finish_job(updater, &jobs[1]);
	return 2;
}

static size_t run_online(const struct choices *choices, struct updater *updater,
			 struct job *jobs)
{
	size_t count = 0;

	while (count < choices->count && !was_interrupted() && !updater->lacks_git &&
	       !updater->cannot_write) {
		const struct choice *choice = &choices->items[count];
		struct job *job = &jobs[count++];

		job->name = choice->repository->name;
		update_from_git(updater, choice->repository, choice->address, job);
		finish_job(updater, job);
	}
	if (updater->lacks_git)
		complain(
			"hint: install git, or run `pmucat update --offline`, or give a downloaded archive to `pmucat import`");
	if (updater->lacks_network)
		complain(
			"hint: if this machine has no network, run `pmucat update --offline`, or copy the catalog from one that has; for a proxy, set https_proxy");
	return count;
}

/* Any failure is trouble, and finding nothing to take is a no. */
static int status_of(const struct job *jobs, size_t count)
{
	int status = STATUS_NO;

	for (size_t i = 0; i < count; i++) {
		if (jobs[i].status == JOB_FAILED)
			return STATUS_TROUBLE;
		if (job_import(&jobs[i]))
			status = STATUS_YES;
	}
	return status;
}

/* reader has the selected machine, and never writes. */
static int update(const struct invocation *call, const struct choices *choices,
		  struct updater *updater, struct pmucat *reader)
{
	struct job jobs[MOST_JOBS] = { 0 };
	size_t count;
	int status;

	catch_interruptions();
	count = has_option(call, "offline") ? run_offline(call, updater, jobs)
					    : run_online(choices, updater, jobs);
	status = status_of(jobs, count);
	print_jobs(jobs, count, call->json);
	if (!was_interrupted() && (pmucat_refresh(reader) ||
				   print_coverage(reader, call->json ? stderr : stdout)))
		status = report_failure(reader);
	for (size_t i = 0; i < count; i++)
		release_job(&jobs[i]);
	return status;
}

static int run(const struct invocation *call)
{
	uint64_t flags = PMUCAT_NO_DEFAULT_ALIASES |
			 (has_option(call, "system") ? PMUCAT_SYSTEM_CATALOG : 0);
	/* Without a machine, perf's list is taken for the host, whose it is. */
	const struct pmucat_options writing = { .size = sizeof(writing),
						.catalog = option_value(call, "db"),
						.flags = flags | PMUCAT_NO_MACHINE };
	struct updater updater = { .progress = start_progress("events") };
	SCOPED_HANDLE struct pmucat *reader = NULL;
	SCOPED_HANDLE struct pmucat *writer = NULL;
	struct choices choices = { 0 };
	int status = read_choices(call, &choices);

	if (!status)
		status = read_timeout(call, &updater.timeout_seconds);
	if (!status)
		status = open_handle(call, flags | PMUCAT_READ_ONLY, &reader);
	if (status)
		return status;
	if (pmucat_open(&writing, &writer) ||
	    pmucat_list_imports(writer, &updater.before))
		return report_failure(writer);
	updater.cat = writer;
	status = update(call, &choices, &updater, reader);
	pmucat_imports_free(updater.before);
	obey_interruption();
	return status;
}

static const struct command_option options[] = {
	{ "system", 0, NULL, "update the catalog that serves every user" },
	{ "offline", 0, NULL,
	  "take only what this machine has: Linux's source, and perf" },
	{ "source-dir", 0, "DIR",
	  "where --offline finds linux-source-*; " SOURCE_FOLDER " by default" },
	{ "timeout", 0, "SECONDS",
	  "give up on a source after this long; 600 by default" },
	{ 0 },
};

const struct command update_command = {
	.name = "update",
	.arguments = "[NAME[=URL]...]",
	.summary = "Download the vendors' event tables, and import them",
	.details =
		"The names are intel, linux, arm, arm-telemetry and mali; with none, all but\n"
		"mali. A URL or a path gives a mirror or a local repository. It needs git, and is\n"
		"the only command that reaches out to the network. A source that fails, or does\n"
		"not answer within 30 s, keeps its earlier import.\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
