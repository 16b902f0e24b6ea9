#include "tests/support/tables.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

static void write_cpus(const char *root)
{
	write_tree(root, "sys/devices/system/cpu/online: 0-1\n"
			 "sys/devices/system/cpu/present: 0-1\n");
}

static void add_fields(const char *root, const char *pmu, const char *const *fields)
{
	for (; *fields; fields++)
		write_tree(root, text_of("PMU/%s/format/%s\n", pmu, *fields));
}

static void add_x86_core(const char *root, const char *name, int type)
{
	static const char *const fields[] = {
		"event: config:0-7,32-35",
		"umask: config:8-15,40-47",
		"edge: config:18",
		"any: config:21",
		"inv: config:23",
		"cmask: config:24-31",
		"offcore_rsp: config1:0-63",
		"ldlat: config1:0-15",
		"frontend: config1:0-23",
		NULL,
	};

	write_tree(root, text_of("PMU/%s/type: %d\n", name, type));
	add_fields(root, name, fields);
}

static void write_cpuinfo(const char *root, const char *vendor, int family, int model,
			  int stepping)
{
	write_cpus(root);
	write_file(text_of("%s/proc/cpuinfo", root),
		   text_of("vendor_id: %s\ncpu family: %d\nmodel: %d\nstepping: %d\n",
			   vendor, family, model, stepping));
}

void write_x86_machine(const char *root, const char *vendor, int family, int model,
		       int stepping)
{
	write_cpuinfo(root, vendor, family, model, stepping);
	add_x86_core(root, "cpu", 4);
}

void write_hybrid_machine(const char *root)
{
	write_cpuinfo(root, "GenuineIntel", 6, 0x97, 2);
	add_x86_core(root, "cpu_core", 4);
	add_x86_core(root, "cpu_atom", 10);
	write_tree(root, "PMU/cpu_core/cpus: 0\nPMU/cpu_atom/cpus: 1\n");
}

void write_arm_machine(const char *root, const char *first_midr, const char *second_midr)
{
	write_cpus(root);
	write_tree(root, "proc/sys/kernel/arch: aarch64\n");
	for (int i = 0; i < 2; i++) {
		write_tree(
			root,
			text_of("sys/devices/system/cpu/cpu%d/regs/identification/midr_el1: %s\n",
				i, i ? second_midr : first_midr));
		write_tree(root, text_of("PMU/armv8_pmuv3_%d/type: %d\n", i, 8 + i));
		write_tree(root, text_of("PMU/armv8_pmuv3_%d/cpus: %d\n", i, i));
		write_tree(root,
			   text_of("PMU/armv8_pmuv3_%d/format/event: config:0-15\n", i));
	}
}

void add_uncore_pmu(const char *root, const char *name, int type)
{
	static const char *const fields[] = {
		"event: config:0-7,21",	 "umask: config:8-15,32-35",
		"occ_sel: config:14-15", "ch_mask: config:36-43",
		"fc_mask: config:44-46", NULL,
	};

	write_tree(root,
		   text_of("PMU/%s/type: %d\nPMU/%s/cpumask: 0\n", name, type, name));
	add_fields(root, name, fields);
}

void write_quoted(const char *path, const char *text)
{
	char *copy = strdup(text);

	assert_non_null(copy);
	for (char *quote = copy; quote && (quote = strchr(quote, '\''));)
		*quote = '"';
	write_file(path, copy);
	free(copy);
}

struct outcome run_pmucat(const char *arguments)
{
	return run("pmucat --db " TEST_CATALOG " %s", arguments);
}

static const char *import_with_status(const char *arguments, int status)
{
	struct outcome outcome = run_pmucat(text_of("import %s", arguments));

	if (outcome.status != status)
		fail_msg("import %s: status %d: %s", arguments, outcome.status,
			 outcome.err);
	return outcome.err;
}

const char *import_ok(const char *arguments)
{
	return import_with_status(arguments, 0);
}

const char *import_refused(const char *arguments)
{
	return import_with_status(arguments, 2);
}

static struct pmucat *open_machine(const char *root)
{
	struct pmucat_options options = { .size = sizeof(options),
					  .root = root,
					  .catalog = TEST_CATALOG };
	struct pmucat *cat;

	if (pmucat_open(&options, &cat))
		fail_msg("%s", pmucat_get_error(cat));
	return cat;
}

const char *opens_on(const char *root, const char *spec)
{
	struct pmucat *cat = open_machine(root);
	struct pmucat_configs *configs = NULL;
	const struct pmucat_config *config;
	const char *text = "";

	if (pmucat_encode(cat, spec, NULL, &configs))
		text = text_of("%s: %s", pmucat_get_error_code(cat),
			       pmucat_get_error(cat));
	for (size_t i = 0; configs && (config = pmucat_configs_get(configs, i)); i++) {
		uint64_t extra = pmucat_config_get_word(config, 1);

		text = text_of("%s%s%s=0x%" PRIx64 "%s", text, i ? " " : "",
			       pmucat_config_get_pmu(config),
			       pmucat_config_get_word(config, 0),
			       extra ? text_of("/0x%" PRIx64, extra) : "");
	}
	pmucat_configs_free(configs);
	pmucat_close(cat);
	return text;
}

const char *details_on(const char *root, const char *name)
{
	struct pmucat *cat = open_machine(root);
	const struct pmucat_event *event;
	struct pmucat_configs *configs;
	const char *text;

	if (pmucat_encode(cat, name, NULL, &configs))
		fail_msg("%s", pmucat_get_error(cat));
	event = pmucat_config_get_event(pmucat_configs_get(configs, 0));
	text = text_of("%s|%s|%s|%s|%s|%s|%" PRIu64 "|%g %s|%s%s",
		       pmucat_event_get_description(event),
		       pmucat_event_get_long_description(event),
		       pmucat_event_get_topic(event), pmucat_event_get_errata(event),
		       pmucat_event_get_counters(event), pmucat_event_get_precise(event),
		       pmucat_event_get_period(event), pmucat_event_get_scale(event),
		       pmucat_event_get_unit(event),
		       pmucat_event_is_deprecated(event) ? "deprecated" : "",
		       pmucat_event_is_per_pkg(event) ? "per-pkg" : "");
	pmucat_configs_free(configs);
	pmucat_close(cat);
	return text;
}

const char *ask_catalog(const char *sql)
{
	sqlite3_stmt *statement;
	const char *text;
	sqlite3 *db;

	assert_int_equal(sqlite3_open_v2(TEST_CATALOG, &db, SQLITE_OPEN_READONLY, NULL),
			 0);
	assert_int_equal(sqlite3_prepare_v2(db, sql, -1, &statement, NULL), 0);
	assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
	text = (const char *)sqlite3_column_text(statement, 0);
	text = text_of("%s", text ? text : "");
	sqlite3_finalize(statement);
	sqlite3_close(db);
	return text;
}
