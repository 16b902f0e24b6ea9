#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/records/records.h"
#include "cli/session.h"
#include "cli/text/folds.h"
#include "cli/text/output.h"
#include "cli/text/table.h"

enum {
	NAME,
	COUNT,
	KIND,
	TYPE,
	SOCKET,
	CPUS,
	DOMAIN,
	NOTE
};

static const struct column columns[] = {
	[NAME] = { .heading = "PMU" },
	[COUNT] = { .heading = "COUNT", .is_number = true, .is_optional = true },
	[KIND] = { .heading = "KIND" },
	[TYPE] = { .heading = "TYPE" },
	[SOCKET] = { .heading = "SOCKET", .is_number = true, .is_optional = true },
	[CPUS] = { .heading = "CPUS", .wraps = true },
	[DOMAIN] = { .heading = "DOMAIN" },
	[NOTE] = { .heading = "NOTE", .wraps = true, .is_optional = true },
};

static void print_heading(const struct pmucat *cat)
{
	const struct pmucat_machine *machine = pmucat_get_machine(cat);
	char *line = format_text("%s: %s %s, CPUs %s\n", pmucat_machine_get_name(machine),
				 pmucat_machine_get_arch(machine),
				 pmucat_machine_get_cpu_id(machine),
				 pmucat_machine_get_cpus(machine));

	print_safely(stdout, line);
	free(line);
	for (size_t i = 0; pmucat_machine_get_socket_count(machine) > 1 &&
			   pmucat_get_socket_cpus(cat, i);
	     i++)
		printf("socket %zu: package %" PRId64 ", CPUs %s\n", i,
		       pmucat_get_socket_package_id(cat, i),
		       pmucat_get_socket_cpus(cat, i));
	putchar('\n');
}

static bool is_gpu(const struct pmucat_pmu *pmu)
{
	return !strcmp(pmucat_pmu_get_kind(pmu), "gpu");
}

static const char *cap_of(const struct pmucat_pmu *pmu, const char *wanted)
{
	const char *value;
	const char *name;

	for (size_t i = 0; (name = pmucat_pmu_get_cap(pmu, i, &value)); i++) {
		if (!strcmp(name, wanted))
			return value;
	}
	return "";
}

static void add_row(struct table *table, const struct fold *row)
{
	const struct pmucat_pmu *pmu = row->first;
	char *types = describe_types(row);

	table_add_row(table);
	table_set(table, NAME, "%s", row->pmu);
	if (row->count > 1)
		table_set(table, COUNT, "%zu", row->count);
	table_set(table, KIND, "%s", pmucat_pmu_get_kind(pmu));
	table_set(table, TYPE, "%s", types);
	free(types);
	if (pmucat_pmu_get_socket(pmu) >= 0)
		table_set(table, SOCKET, "%" PRId64, pmucat_pmu_get_socket(pmu));
	table_set(table, CPUS, "%s", pmucat_pmu_get_cpus(pmu));
	table_set(table, DOMAIN, "%s", pmucat_pmu_get_domain(pmu));
	if (*pmucat_pmu_get_problem(pmu))
		table_set(table, NOTE, "%s", pmucat_pmu_get_problem(pmu));
	else if (is_gpu(pmu))
		table_set(table, NOTE, "%s %s, shader cores: %s", cap_of(pmu, "product"),
			  cap_of(pmu, "revision"), cap_of(pmu, "cores"));
}

/* Members of a family fold into one row while they open on the same CPUs. */
static void print_rows(struct pmucat *cat, const struct pmucat_pmus *pmus, bool is_folded)
{
	struct table *table = table_new(columns, COUNT_OF(columns));
	const struct pmucat_pmu *pmu;
	struct folds folds = { 0 };

	if (is_folded)
		fold_families(&folds, cat);
	for (size_t i = 0; (pmu = pmucat_pmus_get(pmus, i)); i++)
		fold_item(&folds, pmu, pmucat_pmu_get_name(pmu), pmucat_pmu_get_type(pmu),
			  pmucat_pmu_get_cpus(pmu));
	for (size_t i = 0; i < folds.count; i++)
		add_row(table, &folds.rows[i]);
	table_finish(table, stdout);
	release_folds(&folds);
}

static void add_files(struct table *table, const char *label, const char *folder,
		      json_t *record)
{
	const char *name;
	json_t *value;

	json_object_foreach(json_object_get(record, folder), name, value) {
		table_add_row(table);
		table_set(table, 0, "%s", label);
		table_set(table, 1, "%s/%s", folder, name);
		table_set(table, 2, "%s", json_string_value(value));
	}
}

static bool same_member(const json_t *left, const json_t *right, const char *key)
{
	return json_equal(json_object_get(left, key), json_object_get(right, key));
}

/* A family's formats and caps are shown once, and again for a member that differs. */
static void print_details(const struct pmucat *cat, const struct pmucat_pmus *pmus)
{
	static const struct column detail_columns[] = { { .heading = "PMU" },
							{ .heading = "FILE" },
							{ .heading = "VALUE",
							  .wraps = true } };
	struct table *table = table_new(detail_columns, COUNT_OF(detail_columns));
	json_t *firsts = new_object();

	for (size_t i = 0; i < pmucat_pmus_get_count(pmus); i++) {
		const struct pmucat_pmu *pmu = pmucat_pmus_get(pmus, i);
		const char *family = pmucat_pmu_get_family(pmu);
		const json_t *first = json_object_get(firsts, family);
		json_t *record = pmu_record(cat, pmu);

		if (!first || !same_member(first, record, "format") ||
		    !same_member(first, record, "caps")) {
			add_files(table, first ? pmucat_pmu_get_name(pmu) : family,
				  "format", record);
			add_files(table, first ? pmucat_pmu_get_name(pmu) : family,
				  "caps", record);
		}
		if (first)
			json_decref(record);
		else
			put(firsts, family, record);
	}
	json_decref(firsts);
	putchar('\n');
	table_finish(table, stdout);
}

static int run(const struct invocation *call)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct record_writer writer = { .file = stdout };
	const char *pattern = call->arguments[0];
	struct pmucat_pmus *pmus;
	int status = open_handle(call, 0, &cat);

	if (status)
		return status;
	note_modelled_types(call, cat);
	if (pmucat_list_pmus(cat, pattern, &pmus))
		return report_failure(cat);
	if (pattern && !pmucat_pmus_get_count(pmus)) {
		complain("no PMU matches '%s'", pattern);
		status = STATUS_NO;
	}
	if (call->json) {
		for (size_t i = 0; i < pmucat_pmus_get_count(pmus); i++)
			write_record(&writer, pmu_record(cat, pmucat_pmus_get(pmus, i)));
		end_records(&writer);
	} else if (!status) {
		print_heading(cat);
		print_rows(cat, pmus, !pattern && !has_option(call, "unfold"));
		if (has_option(call, "verbose"))
			print_details(cat, pmus);
	}
	pmucat_pmus_free(pmus);
	return status;
}

static const struct command_option options[] = {
	{ "verbose", 'v', NULL, "add formats and caps" },
	UNFOLD_OPTION,
	{ 0 },
};

const struct command pmus_command = {
	.name = "pmus",
	.arguments = "[PATTERN]",
	.summary = "Show the PMUs",
	.details =
		"Without a pattern, the boxes of a family are folded into one row. A pattern is a\nname, a family, a glob or a part of a name, and shows each PMU.\n",
	.options = options,
	.most_arguments = 1,
	.run = run,
};
