#include "cli/commands/stat_request.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/clock.h"

#define LONGEST_SECONDS 1e9

static int read_positive(const struct invocation *call, const char *name, char letter,
			 int *number)
{
	const char *text = option_value(call, name);
	uint64_t value;

	if (!text)
		return STATUS_YES;
	if (parse_whole_number(text, INT_MAX, &value) || !value)
		return usage_error(call,
				   "-%c needs a whole number from 1 to %d, not '%s'",
				   letter, INT_MAX, text);
	*number = (int)value;
	return STATUS_YES;
}

static int read_times(const struct invocation *call, struct stat_request *request)
{
	const char *text = option_value(call, "duration");
	int interval_ms = 0;
	int status = read_positive(call, "interval", 'I', &interval_ms);
	double seconds;
	char *end;

	request->interval_ns = (uint64_t)interval_ms * NS_PER_MS;
	if (status || !text)
		return status;
	seconds = strtod(text, &end);
	if (*end || !(seconds >= 1e-9 && seconds <= LONGEST_SECONDS))
		return usage_error(
			call,
			"--duration needs seconds from 1e-9 to 1e9, such as 2.5, not '%s'",
			text);
	request->duration_ns = (uint64_t)(seconds * 1e9 + 0.5);
	return STATUS_YES;
}

static int check_simulation(const struct invocation *call)
{
	if (!has_option(call, "simulate"))
		return STATUS_YES;
	if (call->argument_count)
		return usage_error(call,
				   "--simulate runs no command; give --duration instead");
	if (!has_option(call, "duration"))
		return usage_error(call, "--simulate needs --duration");
	return STATUS_YES;
}

static int read_target(const struct invocation *call,
		       struct pmucat_counter_options *options)
{
	int cpu_options = has_option(call, "all-cpus") + has_option(call, "cpus") +
			  has_option(call, "scope");
	const char **cgroups = option_values(call, "cgroup");
	bool has_several_cgroups = cgroups[0] && cgroups[1];

	*options = (struct pmucat_counter_options){
		.size = sizeof(*options),
		.target = PMUCAT_TARGET_COMMAND,
		.cpus = option_value(call, "cpus"),
		.scope = option_value(call, "scope"),
		.cgroup = cgroups[0],
		.flags = PMUCAT_TIMED,
	};
	free(cgroups);
	if (cpu_options + has_option(call, "pid") > 1)
		return usage_error(call, "give only one of -a, -C, --scope and -p");
	if (has_several_cgroups || (options->cgroup && has_option(call, "pid")))
		return usage_error(call, "give only one cgroup or process");
	if (options->cgroup)
		options->target = PMUCAT_TARGET_CGROUP;
	else if (cpu_options)
		options->target = PMUCAT_TARGET_CPUS;
	else if (has_option(call, "pid"))
		options->target = PMUCAT_TARGET_PROCESS;
	else if (has_option(call, "simulate"))
		options->target = PMUCAT_TARGET_THREAD;
	else if (!call->argument_count)
		return usage_error(
			call,
			"give a command to count, or one of -a, -C, --scope, -G and -p");
	return read_positive(call, "pid", 'p', &options->pid);
}

static int read_breakdown(const struct invocation *call, struct stat_request *request)
{
	enum pmucat_target target = request->options.target;

	for (const struct breakdown *each = breakdowns; each->option; each++) {
		if (!has_option(call, each->option))
			continue;
		if (request->report.breakdown)
			return usage_error(call, "give only one of --%s and --%s",
					   request->report.breakdown->option,
					   each->option);
		if (each->needs_cpus && target != PMUCAT_TARGET_CPUS &&
		    target != PMUCAT_TARGET_CGROUP)
			return usage_error(call, "--%s needs -a, -C, --scope or -G",
					   each->option);
		request->report.breakdown = each;
	}
	return STATUS_YES;
}

static int read_format(const struct invocation *call, enum report_format *format)
{
	static const char *const names[] = {
		[REPORT_TEXT] = "text",
		[REPORT_JSON] = "json",
		[REPORT_CSV] = "csv",
		[REPORT_PROMETHEUS] = "prometheus",
	};
	const char *name = option_value(call, "format");

	*format = call->json ? REPORT_JSON : REPORT_TEXT;
	if (!name)
		return STATUS_YES;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (strcmp(name, names[i]))
			continue;
		if (call->json && i != REPORT_JSON)
			return usage_error(call, "give only one of --json and --format");
		*format = (enum report_format)i;
		return STATUS_YES;
	}
	return usage_error(call, "--format is text, json, csv or prometheus, not '%s'",
			   name);
}

static int read_metric_options(const struct invocation *call, struct report *report)
{
	const char *level = option_value(call, "topdown");
	bool has_topdown = has_option(call, "topdown");

	if (level && (*level < '1' || *level > '9' || level[1]))
		return usage_error(call, "--topdown needs a level from 1 to 9, not '%s'",
				   level);
	report->topdown_level = level ? (unsigned int)(*level - '0') : has_topdown;
	report->has_metrics = has_topdown || has_option(call, "metric");
	report->has_only_topdown =
		has_topdown && !has_option(call, "metric") && !has_option(call, "event");
	if (has_option(call, "set") && !report->has_metrics)
		return usage_error(call, "--set needs metrics, from -M or --topdown");
	return STATUS_YES;
}

int read_stat_request(const struct invocation *call, struct stat_request *request)
{
	int status = check_simulation(call);

	if (!status)
		status = read_target(call, &request->options);
	if (!status)
		status = read_times(call, request);
	if (!status)
		status = read_breakdown(call, request);
	if (!status)
		status = read_format(call, &request->report.format);
	if (!status)
		status = read_metric_options(call, &request->report);
	request->report.options = &request->options;
	request->report.is_human = has_option(call, "human");
	request->report.has_intervals = request->interval_ns;
	return status;
}

int check_per_core(const struct invocation *call, struct pmucat *cat, const char **specs)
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
		call,
		"--per-core needs an event of a GPU's shader cores; for CPUs there is --per-cpu");
}
