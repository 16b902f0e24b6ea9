#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "cli/commands/stat_report.h"
#include "cli/commands/workload.h"
#include "cli/records/json.h"
#include "cli/session.h"
#include "cli/text/output.h"

struct job {
	const struct invocation *call;
	struct pmucat_counter_options options;
	int interval_ms; /* or 0 */
	struct report report;
	struct workload workload;
	struct pmucat_counters *counters;
};

static int read_positive(const struct invocation *call, const char *name, char letter,
			 int *number)
{
	const char *text = option_value(call, name);
	unsigned long long value;

	if (!text)
		return STATUS_YES;
	value = strtoull(text, NULL, 10);
	if (text[strspn(text, "0123456789")] || !value || value > INT_MAX)
		return usage_error(call,
				   "-%c needs a whole number from 1 to %d, not '%s'",
				   letter, INT_MAX, text);
	*number = (int)value;
	return STATUS_YES;
}

static int read_target(const struct invocation *call,
		       struct pmucat_counter_options *options)
{
	int cpu_options = has_option(call, "all-cpus") + has_option(call, "cpus") +
			  has_option(call, "scope");

	*options = (struct pmucat_counter_options){
		.size = sizeof(*options),
		.target = PMUCAT_TARGET_COMMAND,
		.cpus = option_value(call, "cpus"),
		.scope = option_value(call, "scope"),
	};
	if (cpu_options + has_option(call, "pid") > 1)
		return usage_error(call, "give only one of -a, -C, --scope and -p");
	if (cpu_options)
		options->target = PMUCAT_TARGET_CPUS;
	else if (has_option(call, "pid"))
		options->target = PMUCAT_TARGET_PROCESS;
	else if (!call->argument_count)
		return usage_error(
			call,
			"give a command to count, or one of -a, -C, --scope and -p");
	return read_positive(call, "pid", 'p', &options->pid);
}

static int read_options(struct job *job)
{
	const struct invocation *call = job->call;
	bool per_cpu = has_option(call, "per-cpu");
	bool per_socket = has_option(call, "per-socket");
	bool per_core = has_option(call, "per-core");
	int status = read_target(call, &job->options);

	if (!status)
		status = read_positive(call, "interval", 'I', &job->interval_ms);
	if (status)
		return status;
	if (per_cpu + per_socket + per_core > 1)
		return usage_error(
			call, "give only one of --per-cpu, --per-socket and --per-core");
	if ((per_cpu || per_socket) && job->options.target != PMUCAT_TARGET_CPUS)
		return usage_error(call, "--per-%s needs -a, -C or --scope",
				   per_cpu ? "cpu" : "socket");
	job->report = (struct report){
		.file = stderr,
		.is_json = call->json,
		.is_human = has_option(call, "human"),
		.has_intervals = job->interval_ms,
		.has_breakdown = per_cpu || per_socket || per_core,
		.breakdown = per_socket ? PMUCAT_PER_SOCKET : PMUCAT_PER_CPU,
	};
	if (per_core)
		job->report.breakdown = PMUCAT_PER_GPU_CORE;
	return STATUS_YES;
}

/* The command is forked already, so it keeps the limit that it was given. */
static void raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

/* Without an event in a shader block, --per-core would be taken for CPU cores. */
static int check_per_core(const struct job *job, struct pmucat *cat, const char **specs)
{
	bool has_cores = false;

	for (; *specs; specs++) {
		struct pmucat_configs *configs = NULL;

		/* Opening the counters reports why a spec does not resolve. */
		has_cores |= pmucat_encode(cat, *specs, NULL, &configs) != 0;
		for (size_t i = 0; configs && i < pmucat_configs_get_count(configs);
		     i++) {
			const char *block = pmucat_config_get_gpu_block(
				pmucat_configs_get(configs, i));

			has_cores |= block && !strcmp(block, "shader");
		}
		pmucat_configs_free(configs);
	}
	if (has_cores)
		return STATUS_YES;
	return usage_error(
		job->call,
		"--per-core needs an event of a GPU's shader cores; for CPUs there is --per-cpu");
}

/* The handle is closed again, so that the command finds the catalog unlocked. */
static int open_counters(struct job *job)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	const char **specs = option_values(job->call, "event");
	int status = open_handle(job->call, 0, &cat);

	if (job->options.target == PMUCAT_TARGET_COMMAND)
		job->options.pid = job->workload.child;
	raise_descriptor_limit();
	if (!status && has_option(job->call, "per-core"))
		status = check_per_core(job, cat, specs);
	if (!status && pmucat_counters_open(cat, *specs ? specs : NULL, &job->options,
					    &job->counters))
		status = report_failure(cat);
	free(specs);
	return status;
}

static int fail_with(const char *subject, int err)
{
	complain("%s: %s", subject, strerror(err));
	return STATUS_TROUBLE;
}

static int open_output(struct job *job)
{
	const char *path = option_value(job->call, "output");
	FILE *file = !path ? stderr : strcmp(path, "-") ? fopen(path, "we") : stdout;

	if (!file)
		return fail_with(path, errno);
	job->report.file = file;
	return STATUS_YES;
}

static int close_output(struct job *job)
{
	FILE *file = job->report.file;
	bool has_failed = ferror(file);
	const char *path = option_value(job->call, "output");

	if (file == stdout)
		return STATUS_YES;
	if (file != stderr && fclose(file))
		has_failed = true;
	if (has_failed)
		complain("cannot write the results to %s", path ? path : "stderr");
	return has_failed ? STATUS_TROUBLE : STATUS_YES;
}

/* Counts that could not be read are marked, so the rest are printed all the same. */
static int read_and_print(struct job *job, uint64_t start, bool is_last)
{
	uint64_t microseconds = (monotonic_ns() - start) / 1000;
	int err = job->interval_ms ? pmucat_counters_read_interval(job->counters) : 0;

	if (is_last && pmucat_counters_stop(job->counters))
		err = -EIO;
	print_report(&job->report, job->counters, (double)microseconds / 1e6);
	if (err)
		complain("%s", pmucat_counters_get_error(job->counters));
	return err || ferror(job->report.file) ? STATUS_TROUBLE : STATUS_YES;
}

/* Intervals keep to their grid, even after one that was late. */
static uint64_t next_deadline(const struct job *job, uint64_t start)
{
	uint64_t interval = (uint64_t)job->interval_ms * NS_PER_MS;

	return interval ? start + ((monotonic_ns() - start) / interval + 1) * interval
			: NO_DEADLINE;
}

/* As workload_wait(), but wakes as often as the counters ask. */
static bool wait_and_tend(struct job *job, uint64_t deadline)
{
	for (;;) {
		uint64_t period =
			(uint64_t)pmucat_counters_tend(job->counters) * NS_PER_MS;
		uint64_t due = monotonic_ns() + period;

		if (!period || due >= deadline)
			return workload_wait(&job->workload, deadline);
		if (workload_wait(&job->workload, due))
			return true;
	}
}

static int count(struct job *job)
{
	int status = STATUS_YES;
	bool is_last = false;
	uint64_t start;
	int err;

	if (pmucat_counters_start(job->counters)) {
		complain("%s", pmucat_counters_get_error(job->counters));
		return STATUS_TROUBLE;
	}
	start = monotonic_ns();
	err = workload_release(&job->workload);
	if (err) {
		/* The child's own status tells which failure it was. */
		complain("cannot run %s: %s", job->call->arguments[0], strerror(-err));
		return STATUS_YES;
	}
	while (!status && !is_last) {
		is_last = wait_and_tend(job, next_deadline(job, start));
		status = read_and_print(job, start, is_last);
	}
	return status;
}

static int run(const struct invocation *call)
{
	struct job job = { .call = call };
	int status = read_options(&job);
	int command_status;
	int err;

	if (status)
		return status;
	err = workload_prepare(&job.workload,
			       call->argument_count ? call->arguments : NULL,
			       job.options.pid);
	status =
		err ? fail_with("cannot prepare the command", -err) : open_counters(&job);
	if (!status)
		status = open_output(&job);
	if (!status)
		status = count(&job);
	if (close_output(&job))
		status = STATUS_TROUBLE;
	free(job.report.problems);
	err = pmucat_counters_close(NULL, job.counters);
	if (err)
		status = fail_with("cannot close the counters", -err);
	command_status = workload_finish(&job.workload);
	return status ? status : command_status;
}

static const struct command_option options[] = {
	{ "event", 'e', "SPECS", "count these events, not the default set; repeats" },
	{ "all-cpus", 'a', NULL, "count everything on every CPU" },
	{ "cpus", 'C', "LIST", "count everything on these CPUs, such as 0-3,8" },
	{ "scope", 0, "SCOPE", "count everything in socket:N, die:N or node:N" },
	{ "pid", 'p', "PID", "count this running process" },
	{ "per-cpu", 0, NULL, "give a row for each CPU" },
	{ "per-socket", 0, NULL, "give a row for each socket" },
	{ "per-core", 0, NULL, "give a row for each shader core of a GPU" },
	{ "interval", 'I', "MS", "print the counts of each interval" },
	{ "output", 'o', "FILE", "write the results here, not to stderr; - is stdout" },
	{ "human", 0, NULL, "shorten numbers with K, M and G" },
	{ 0 },
};

const struct command stat_command = {
	.name = "stat",
	.arguments = "[-- COMMAND...]",
	.summary = "Count events for a command, a process or CPUs",
	.details =
		"Counting ends with the command; without one, with the process or at Ctrl-C.\n"
		"The status is the command's.\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.arguments_end_options = true,
	.run = run,
};
