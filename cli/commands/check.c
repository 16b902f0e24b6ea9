#include <stdlib.h>
#include <string.h>

#include "cli/metric_options.h"
#include "cli/text/output.h"
#include "cli/text/progress.h"
#include "cli/text/table.h"
#include "cli/text/wrap.h"

/* Past this, the matrix heads its columns with the kinds' numbers. */
#define ROOM_FOR_NAMES 60
#define NAMES_TO_SHOW 3
#define HOST "host"

struct kind {
	const struct pmucat_machine *first;
	size_t size;
	char *label; /* its first machine, and how many more there are */
	char *names; /* its first few machines */
	char *number;
};

/* What this host's kernel said of a spec. Both are NULL if it opened. */
struct probe {
	char *code;
	char *message;
};

struct results {
	const struct pmucat_report *report;
	const struct spec_list *specs;
	char **metrics; /* their rows follow those of the specs */
	size_t row_count;
	struct kind *kinds;
	size_t kind_count;
	struct probe *probes; /* one for each spec, or NULL without --probe */
};

static const char *row_name(const struct results *results, size_t row)
{
	size_t spec_count = results->specs->count;

	return row < spec_count ? results->specs->specs[row]
				: results->metrics[row - spec_count];
}

static const char *failure_of(const struct results *results, size_t kind, size_t spec)
{
	return pmucat_verdict_get_error(
		pmucat_report_get_verdict(results->report, kind, spec));
}

static const char *kernel_failure_of(const struct results *results, size_t spec)
{
	return results->probes ? results->probes[spec].message : NULL;
}

static const char *cell_for(const struct results *results, size_t kind, size_t spec)
{
	const struct pmucat_verdict *verdict =
		pmucat_report_get_verdict(results->report, kind, spec);

	if (pmucat_verdict_get_error(verdict))
		return "NO";
	return pmucat_verdict_get_warning(verdict, 0) ? "warn" : "ok";
}

static void describe_kinds(struct results *results)
{
	const struct pmucat_machine *machine;
	size_t number;

	results->kind_count = pmucat_report_get_kind_count(results->report);
	results->kinds = must(calloc(results->kind_count, sizeof(*results->kinds)));
	for (size_t i = 0;
	     (machine = pmucat_report_get_machine(results->report, i, &number)); i++) {
		struct kind *kind = &results->kinds[number];

		if (!kind->size++)
			kind->first = machine;
		if (kind->size <= NAMES_TO_SHOW + 1)
			extend_list(&kind->names, ", ",
				    kind->size <= NAMES_TO_SHOW
					    ? pmucat_machine_get_name(machine)
					    : "...");
	}
	for (size_t i = 0; i < results->kind_count; i++) {
		struct kind *kind = &results->kinds[i];
		const char *name = pmucat_machine_get_name(kind->first);

		kind->number = format_text("%zu", i + 1);
		kind->label = kind->size > 1
				      ? format_text("%s (+%zu)", name, kind->size - 1)
				      : format_text("%s", name);
	}
}

static void release_kinds(struct results *results)
{
	for (size_t i = 0; i < results->kind_count; i++) {
		free(results->kinds[i].label);
		free(results->kinds[i].names);
		free(results->kinds[i].number);
	}
	free(results->kinds);
}

static void print_kinds(const struct results *results)
{
	static const struct column columns[] = {
		{ .heading = "KIND", .is_number = true },
		{ .heading = "COUNT", .is_number = true },
		{ .heading = "CPU", .wraps = true },
		{ .heading = "MACHINES", .wraps = true },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < results->kind_count; i++) {
		const struct kind *kind = &results->kinds[i];

		table_add_row(table);
		table_set(table, 0, "%s", kind->number);
		table_set(table, 1, "%zu", kind->size);
		table_set(table, 2, "%s", pmucat_machine_get_cpu_id(kind->first));
		table_set(table, 3, "%s", kind->names);
	}
	table_finish(table, stdout);
	putchar('\n');
}

static void print_matrix(const struct results *results)
{
	size_t last = results->kind_count + (results->probes != NULL);
	struct column *columns = must(calloc(last + 1, sizeof(*columns)));
	struct table *table;
	size_t width = 0;

	for (size_t i = 0; i < results->kind_count; i++)
		width += strlen(results->kinds[i].label) + strlen("  ");
	if (width > ROOM_FOR_NAMES ||
	    results->kind_count < pmucat_report_get_machine_count(results->report))
		print_kinds(results);
	columns[0] =
		(struct column){ .heading = results->specs->count ? "EVENT" : "METRIC",
				 .wraps = true };
	for (size_t i = 0; i < results->kind_count; i++)
		columns[i + 1].heading = width > ROOM_FOR_NAMES ? results->kinds[i].number
								: results->kinds[i].label;
	if (results->probes)
		columns[last].heading = "KERNEL";
	table = table_new(columns, last + 1);
	for (size_t spec = 0; spec < results->row_count; spec++) {
		table_add_row(table);
		table_set(table, 0, "%s", row_name(results, spec));
		for (size_t kind = 0; kind < results->kind_count; kind++)
			table_set(table, kind + 1, "%s", cell_for(results, kind, spec));
		if (results->probes)
			table_set(table, last, "%s",
				  kernel_failure_of(results, spec) ? "NO" : "ok");
	}
	table_finish(table, stdout);
	free(columns);
}

/* It frees the heading. */
static void print_failure(char *heading, const char *reason)
{
	static const char indent[] = "  ";

	putchar('\n');
	print_wrapped(stdout, 0, heading);
	fputs(indent, stdout);
	print_wrapped(stdout, strlen(indent), reason);
	free(heading);
}

/* Kinds that fail for the same reason are named together. */
static void print_failures(const struct results *results, size_t spec)
{
	json_t *kinds_by_reason = new_object();
	const char *reason;
	json_t *labels;

	for (size_t kind = 0; kind < results->kind_count; kind++) {
		reason = failure_of(results, kind, spec);
		if (!reason)
			continue;
		if (!json_object_get(kinds_by_reason, reason) &&
		    json_object_set_new_nocheck(kinds_by_reason, reason, new_array()))
			must(NULL);
		append(json_object_get(kinds_by_reason, reason),
		       new_string(results->kinds[kind].label));
	}
	json_object_foreach(kinds_by_reason, reason, labels) {
		char *where = NULL;

		for (size_t i = 0; i < json_array_size(labels); i++)
			extend_list(&where, ", ",
				    json_string_value(json_array_get(labels, i)));
		print_failure(format_text("%s fails on %s:", row_name(results, spec),
					  where ? where : ""),
			      reason);
		free(where);
	}
	reason = kernel_failure_of(results, spec);
	if (reason && !json_object_get(kinds_by_reason, reason))
		print_failure(format_text("%s does not open on this host:",
					  row_name(results, spec)),
			      reason);
	json_decref(kinds_by_reason);
}

/* Many specs can have the same warning, which is then shown once. */
static void print_warnings(const struct results *results, size_t kind, bool of_specs)
{
	const char *label = results->kinds[kind].label;
	json_t *shown = new_object();
	const char *warning;

	for (size_t i = 0;
	     (warning = pmucat_report_get_warning(results->report, kind, i)); i++)
		complain("warning: %s: %s", label, warning);
	for (size_t spec = 0; of_specs && spec < results->row_count; spec++) {
		const struct pmucat_verdict *verdict =
			pmucat_report_get_verdict(results->report, kind, spec);

		for (size_t i = 0; (warning = pmucat_verdict_get_warning(verdict, i));
		     i++) {
			if (!json_object_get(shown, warning))
				complain("warning: %s: %s", label, warning);
			put_bool(shown, warning, true);
		}
	}
	json_decref(shown);
}

/* All of it but the machine, which is filled in for each one of the kind. */
static json_t *verdict_record(const struct results *results, size_t kind, size_t spec)
{
	const struct pmucat_verdict *verdict =
		pmucat_report_get_verdict(results->report, kind, spec);
	json_t *record = new_object();

	put_string(record, "spec", row_name(results, spec));
	if (spec >= results->specs->count)
		put_string(record, "metric", row_name(results, spec));
	put_string(record, "machine", "");
	put_bool(record, "ok", !pmucat_verdict_get_error(verdict));
	put_integer(record, "kind", (int64_t)kind + 1);
	if (pmucat_verdict_get_error(verdict))
		put_error(record, pmucat_verdict_get_error_code(verdict),
			  pmucat_verdict_get_error(verdict));
	if (pmucat_verdict_get_warning(verdict, 0)) {
		json_t *warnings = new_array();

		for (size_t i = 0; pmucat_verdict_get_warning(verdict, i); i++)
			append(warnings,
			       new_string(pmucat_verdict_get_warning(verdict, i)));
		put(record, "warnings", warnings);
	}
	return record;
}

static json_t *probed_record(const struct results *results, size_t kind, size_t spec)
{
	const struct probe *probe = &results->probes[spec];
	json_t *record = verdict_record(results, kind, spec);

	put_bool(record, "opens", !probe->message);
	if (probe->message && !failure_of(results, kind, spec)) {
		put_bool(record, "ok", false);
		put_error(record, probe->code, probe->message);
	}
	return record;
}

static void print_records(const struct results *results)
{
	struct record_writer writer = { .file = stdout };
	const struct pmucat_machine *machine;
	size_t kind;

	for (size_t spec = 0; spec < results->row_count; spec++) {
		json_t *by_kind = new_array();

		for (kind = 0; kind < results->kind_count; kind++)
			append(by_kind, verdict_record(results, kind, spec));
		for (size_t i = 0;
		     (machine = pmucat_report_get_machine(results->report, i, &kind));
		     i++) {
			const char *name = pmucat_machine_get_name(machine);
			json_t *record =
				results->probes && !strcmp(name, HOST)
					? probed_record(results, kind, spec)
					: json_incref(json_array_get(by_kind, kind));

			put_string(record, "machine", name);
			write_record(&writer, record);
		}
		json_decref(by_kind);
	}
	end_records(&writer);
}

static int print_results(struct results *results, bool as_json)
{
	int status = STATUS_YES;

	describe_kinds(results);
	for (size_t kind = 0; kind < results->kind_count; kind++) {
		print_warnings(results, kind, !as_json);
		for (size_t spec = 0; spec < results->row_count; spec++) {
			if (failure_of(results, kind, spec) ||
			    kernel_failure_of(results, spec))
				status = STATUS_NO;
		}
	}
	if (as_json)
		print_records(results);
	else
		print_matrix(results);
	for (size_t spec = 0; !as_json && spec < results->row_count; spec++)
		print_failures(results, spec);
	release_kinds(results);
	return status;
}

static int probe_specs(struct pmucat *cat, struct results *results)
{
	struct progress progress = start_progress("events");
	size_t count = results->specs->count;
	bool is_trouble = false;

	results->probes = must(calloc(count, sizeof(*results->probes)));
	for (size_t i = 0; i < count && !is_trouble; i++) {
		show_progress(&progress, "probing", i, count);
		if (!pmucat_probe(cat, results->specs->specs[i]))
			continue;
		is_trouble = !pmucat_get_error_code(cat);
		if (!is_trouble)
			results->probes[i] = (struct probe){
				format_text("%s", pmucat_get_error_code(cat)),
				format_text("%s", pmucat_get_error(cat)),
			};
	}
	end_progress(&progress);
	return is_trouble ? report_failure(cat) : STATUS_YES;
}

static void release_probes(struct results *results)
{
	for (size_t i = 0; results->probes && i < results->specs->count; i++) {
		free(results->probes[i].code);
		free(results->probes[i].message);
	}
	free(results->probes);
}

/* chosen may be NULL. The list ends in NULL; free() it. */
static const char **list_machines(const struct invocation *call, const char *chosen)
{
	const char **machines = must(calloc(call->argument_count + 2, sizeof(*machines)));
	bool needs_host = has_option(call, "probe");
	size_t count = 0;

	for (; count < (size_t)call->argument_count; count++) {
		machines[count] = call->arguments[count];
		needs_host = needs_host && strcmp(machines[count], HOST);
	}
	machines[count] = needs_host ? HOST : chosen;
	return machines;
}

/* Each word of the lists after -M gets a row of its own. */
static void gather_metrics(const struct invocation *call, struct results *results)
{
	const char **lists = option_values(call, "metric");
	size_t count = 0;

	results->metrics = must(calloc(1, sizeof(*results->metrics)));
	for (size_t i = 0; lists[i]; i++) {
		for (const char *at = lists[i]; at;
		     at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
			results->metrics = must(reallocarray(results->metrics, count + 2,
							     sizeof(*results->metrics)));
			results->metrics[count++] = must(strndup(at, strcspn(at, ",")));
			results->metrics[count] = NULL;
		}
	}
	results->row_count = results->specs->count + count;
	free(lists);
}

static int check(const struct invocation *call, const struct spec_list *specs)
{
	const char *root = option_value(call, "sysroot");
	/* --sysroot means a path, even if a machine has that name. */
	char *path = root && !strchr(root, '/') ? format_text("./%s", root) : NULL;
	const char **machines = list_machines(call, path ? path : chosen_machine(call));
	bool probes = has_option(call, "probe");
	struct progress progress = start_progress("machines");
	const struct pmucat_fleet_options options = { sizeof(options), show_progress,
						      &progress };
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct results results = { .specs = specs };
	struct pmucat_report *report = NULL;
	int status = open_handle(call, probes ? 0 : PMUCAT_NO_MACHINE, &cat);
	int err = 0;

	gather_metrics(call, &results);
	if (!status)
		err = pmucat_check_metrics(cat, specs->specs,
					   (const char *const *)results.metrics, machines,
					   &options, &report);
	end_progress(&progress);
	results.report = report;
	if (err)
		status = report_failure(cat);
	if (!status && probes)
		status = probe_specs(cat, &results);
	if (!status)
		status = print_results(&results, call->json);
	release_probes(&results);
	for (size_t i = 0; results.metrics[i]; i++)
		free(results.metrics[i]);
	free(results.metrics);
	pmucat_report_free(report);
	free(machines);
	free(path);
	return status;
}

static int run(const struct invocation *call)
{
	struct spec_list specs;
	int status;

	if (!has_option(call, "file") && !has_option(call, "metric"))
		return usage_error(call,
				   "name a file of events with -f, or metrics with -M");
	if (has_option(call, "metric") && has_option(call, "probe"))
		return usage_error(
			call, "--probe opens events; for metrics, try `pmucat stat -M`");
	if (call->argument_count && chosen_machine(call))
		return usage_error(
			call,
			"name the machines as arguments or with an option, not both");
	if (has_option(call, "probe") && chosen_machine(call))
		return usage_error(
			call,
			"--probe is about this host; name other machines as arguments");
	status = gather_specs(call, NULL, &specs);
	if (!status && !specs.count && has_option(call, "file")) {
		complain("%s names no event, so there is nothing to check",
			 option_value(call, "file"));
		status = STATUS_TROUBLE;
	}
	if (!status)
		status = check(call, &specs);
	release_specs(&specs);
	return status;
}

static const struct command_option options[] = {
	{ "file", 'f', "FILE", "read one spec a line; - is standard input" },
	METRICS_OPTION,
	{ "probe", 0, NULL, "check the host too, and open each event on it" },
	{ 0 },
};

const struct command check_command = {
	.name = "check",
	.arguments = "-f FILE | -M NAMES [MACHINE...]",
	.summary = "Check that every event, group or metric works on every machine",
	.details =
		"A machine is 'host', a stored or stock machine's name, or else a path.\n"
		"The default is every stored machine but the host. The status is 1 if any fails.\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
