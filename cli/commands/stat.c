#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "cli/commands/stat_output.h"
#include "cli/commands/stat_request.h"
#include "cli/commands/stat_topdown.h"
#include "cli/commands/workload.h"
#include "cli/metric_options.h"
#include "cli/session.h"
#include "cli/text/output.h"

struct stat_state {
	const struct invocation *call;
	struct stat_request request;
	struct output output;
	struct workload workload;
	struct pmucat_counters *counters;
	bool has_failed_read;
};

/* The command is forked already, so it keeps the limit that it was given. */
static void raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

/* A CPU's row is not a whole core's. That comes first, so that --set wins. */
static const char **list_constants(const struct stat_state *state)
{
	const struct report *report = &state->request.report;
	const char **constants = option_values(state->call, "set");
	size_t count = 0;

	if (!report->has_metrics || !report->breakdown ||
	    report->breakdown->kind != PMUCAT_PER_CPU)
		return constants;
	while (constants[count])
		count++;
	constants = must(reallocarray(constants, count + 2, sizeof(*constants)));
	memmove(constants + 1, constants, (count + 1) * sizeof(*constants));
	constants[0] = "core_wide=0";
	return constants;
}

/* The names of -M, and then those of the top-down tree. */
static int open_with_metrics(struct stat_state *state, struct pmucat *cat,
			     const char **specs)
{
	struct pmucat_counter_options options = state->request.options;
	struct report *report = &state->request.report;
	const char **constants = list_constants(state);
	const char **names = option_values(state->call, "metric");
	json_t *tree = new_array();
	size_t count = 0;
	int status = report->topdown_level
			     ? choose_topdown_metrics(cat, constants, report, tree)
			     : STATUS_YES;

	while (names[count])
		count++;
	names = must(
		reallocarray(names, count + json_array_size(tree) + 1, sizeof(*names)));
	for (size_t i = 0; i <= json_array_size(tree); i++)
		names[count + i] = json_string_value(json_array_get(tree, i));
	options.metrics = *names ? names : NULL;
	options.constants = constants;
	if (!status &&
	    pmucat_counters_open(cat, *specs ? specs : NULL, &options, &state->counters))
		status = report_failure(cat);
	json_decref(tree);
	free(names);
	free(constants);
	return status;
}

/* The handle is closed again, so that the command finds the catalog unlocked. */
static int open_counters(struct stat_state *state)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct pmucat_counter_options *options = &state->request.options;
	const char *simulation = option_value(state->call, "simulate");
	const char **specs = option_values(state->call, "event");
	int status = open_handle(state->call, 0, &cat);

	if (options->target == PMUCAT_TARGET_COMMAND)
		options->pid = state->workload.child;
	raise_descriptor_limit();
	if (!status && simulation &&
	    pmucat_simulation_open(cat, simulation, &options->simulation))
		status = report_failure(cat);
	if (!status && has_option(state->call, "per-core"))
		status = check_per_core(state->call, cat, specs);
	if (!status)
		status = open_with_metrics(state, cat, specs);
	free(specs);
	return status;
}

static int fail_with(const char *subject, int err)
{
	complain("%s: %s", subject, strerror(err));
	return STATUS_TROUBLE;
}

/* Counts that could not be read are marked, so the rest are printed all the same. */
static int read_and_print(struct stat_state *state, uint64_t since_start, bool is_last)
{
	uint64_t microseconds = since_start / 1000;
	int err = state->request.interval_ns
			  ? pmucat_counters_read_interval(state->counters)
			  : 0;
	FILE *file;

	if (is_last && pmucat_counters_stop(state->counters))
		err = -EIO;
	file = output_start_report(&state->output);
	if (file)
		print_report(&state->request.report, state->counters,
			     (double)microseconds / 1e6, file);
	/* A GPU that has failed fails every later read too, so say it only once. */
	if (err && !state->has_failed_read)
		complain("%s", pmucat_counters_get_error(state->counters));
	state->has_failed_read |= err != 0;
	return output_end_report(&state->output) ? STATUS_YES : STATUS_TROUBLE;
}

/* Times are since the start. Intervals keep to their grid, even after a late one. */
static uint64_t next_report_time(const struct stat_request *request, uint64_t now)
{
	uint64_t interval = request->interval_ns;
	uint64_t next = interval ? (now / interval + 1) * interval : NO_DEADLINE;

	return request->duration_ns && request->duration_ns < next ? request->duration_ns
								   : next;
}

/* As workload_wait(), but wakes as often as the counters ask. */
static bool wait_and_tend(struct stat_state *state, uint64_t deadline)
{
	for (;;) {
		uint64_t period =
			(uint64_t)pmucat_counters_tend(state->counters) * NS_PER_MS;
		uint64_t due = monotonic_ns() + period;

		if (!period || due >= deadline)
			return workload_wait(&state->workload, deadline);
		if (workload_wait(&state->workload, due))
			return true;
	}
}

static int count_in_real_time(struct stat_state *state)
{
	const struct stat_request *request = &state->request;
	uint64_t start = monotonic_ns();
	int err = workload_release(&state->workload);
	int status = STATUS_YES;
	bool has_ended = false;
	bool is_due = false;

	if (err) {
		/* The child's own status tells which failure it was. */
		complain("cannot run %s: %s", state->call->arguments[0], strerror(-err));
		return STATUS_YES;
	}
	output_claim(&state->output);
	while (!status && !has_ended && !is_due) {
		uint64_t next = next_report_time(request, monotonic_ns() - start);
		uint64_t now;

		has_ended =
			wait_and_tend(state, next == NO_DEADLINE ? next : start + next);
		now = monotonic_ns() - start;
		is_due = request->duration_ns && now >= request->duration_ns;
		status = read_and_print(state, now, has_ended || is_due);
	}
	/* The duration holds even if the results could not be written. */
	if (request->duration_ns && state->workload.child && !has_ended &&
	    !workload_wait(&state->workload, start + request->duration_ns))
		workload_terminate(&state->workload);
	return status;
}

static int count_in_virtual_time(struct stat_state *state)
{
	const struct stat_request *request = &state->request;
	int status = STATUS_YES;

	for (uint64_t now = 0; !status && now < request->duration_ns;) {
		uint64_t next = next_report_time(request, now);

		if (pmucat_simulation_advance(request->options.simulation, next - now)) {
			complain(
				"a count could pass 63 bits; lower --duration or the rates");
			return STATUS_TROUBLE;
		}
		if (!now)
			output_claim(&state->output);
		now = next;
		status = read_and_print(state, now, now == request->duration_ns);
	}
	return status;
}

static int count(struct stat_state *state)
{
	int status;

	if (pmucat_counters_start(state->counters)) {
		complain("%s", pmucat_counters_get_error(state->counters));
		return STATUS_TROUBLE;
	}
	status = state->request.options.simulation ? count_in_virtual_time(state)
						   : count_in_real_time(state);
	return state->has_failed_read ? STATUS_TROUBLE : status;
}

static int run(const struct invocation *call)
{
	struct stat_state state = { .call = call };
	int status = read_stat_request(call, &state.request);
	int command_status;
	int err;

	if (status)
		return status;
	err = workload_prepare(&state.workload,
			       call->argument_count ? call->arguments : NULL,
			       state.request.options.pid);
	status = err ? fail_with("cannot prepare the command", -err)
		     : open_counters(&state);
	if (!status)
		status = output_open(&state.output, option_value(call, "output"),
				     state.request.report.format == REPORT_PROMETHEUS);
	if (!status)
		status = count(&state);
	if (output_close(&state.output))
		status = STATUS_TROUBLE;
	release_report(&state.request.report);
	pmucat_simulation_close(state.request.options.simulation);
	err = pmucat_counters_close(NULL, state.counters);
	if (err)
		status = fail_with("cannot close the counters", -err);
	command_status = workload_finish(&state.workload);
	return status ? status : command_status;
}

static const struct command_option options[] = {
	{ "event", 'e', "SPECS", "count these events, not the default set; repeats" },
	METRICS_OPTION,
	SET_OPTION,
	{ "topdown", 0, "[=LEVEL]", "draw the top-down tree, to level 1 or to LEVEL" },
	{ "all-cpus", 'a', NULL, "count everything on every CPU" },
	{ "cpus", 'C', "LIST", "count everything on these CPUs, such as 0-3,8" },
	{ "scope", 0, "SCOPE", "count everything in socket:N, die:N or node:N" },
	{ "pid", 'p', "PID", "count this running process" },
	{ "cgroup", 'G', "CGROUP",
	  "count what runs in this cgroup, such as /system.slice" },
	{ "duration", 0, "SECONDS", "end the count, and any command, after this time" },
	{ "simulate", 0, "FILE", "count on any machine, at the rates in this file" },
	{ "per-cpu", 0, NULL, "give a row for each CPU" },
	{ "per-socket", 0, NULL, "give a row for each socket" },
	{ "per-node", 0, NULL, "give a row for each NUMA node" },
	{ "per-pmu", 0, NULL, "give a row for each box, root complex or kind of core" },
	{ "per-core", 0, NULL, "give a row for each shader core of a GPU" },
	{ "interval", 'I', "MS", "print the counts of each interval" },
	{ "output", 'o', "FILE", "write the results here, not to stderr; - is stdout" },
	{ "format", 0, "FORMAT", "text, json, csv or prometheus" },
	{ "human", 0, NULL, "shorten numbers with K, M and G" },
	{ 0 },
};

const struct command stat_command = {
	.name = "stat",
	.arguments = "[-- COMMAND...]",
	.summary = "Count events for a command, a process, a cgroup or CPUs",
	.details =
		"Counting ends with the command; without one, with the process or at Ctrl-C.\n"
		"The status is the command's. A simulation runs on a virtual clock:\n"
		"  pmucat -m spr-2s stat --simulate rates.yaml --duration 2 -a -e cycles\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.arguments_end_options = true,
	.run = run,
};
