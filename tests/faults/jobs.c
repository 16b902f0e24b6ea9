#include "tests/faults/jobs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "catalog/handle/handle.h"
#include "tests/support/tables.h"

#define TABLE_SEEDS "test-fixtures/fuzz/tables/seed-"

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

static const char spec[] = "{loads.all:u,mine},quick,imc/cas_count_read/,sched:switch";

static void PCAT_PRINTF(2, 3) say(struct workbench *bench, const char *format, ...)
{
	struct answer *answer = &bench->answer;
	va_list args;

	va_start(args, format);
	answer->length += vsnprintf(answer->text + answer->length,
				    sizeof(answer->text) - answer->length, format, args);
	va_end(args);
	assert_true(answer->length < sizeof(answer->text));
}

static void say_event(struct workbench *bench, const struct pmucat_event *event)
{
	say(bench, "%s %s %s %g %s|%s\n", pmucat_event_get_spec(event),
	    pmucat_event_get_source(event), pmucat_event_get_terms(event),
	    pmucat_event_get_scale(event), pmucat_event_get_description(event),
	    pmucat_event_get_problem(event));
}

static void say_config(struct workbench *bench, const struct pmucat_config *config)
{
	say(bench, "%s %" PRIu32 " 0x%" PRIx64 " @%s %s ", pmucat_config_get_pmu(config),
	    pmucat_config_get_type(config), pmucat_config_get_word(config, 0),
	    pmucat_config_get_cpus(config), pmucat_config_get_domain(config));
	say_event(bench, pmucat_config_get_event(config));
}

/* These three take a call's result, and free what it gave. */
static int say_text(struct workbench *bench, int err, char **text)
{
	if (err)
		return err;
	say(bench, "%s\n", *text);
	free(*text);
	return 0;
}

static int say_events(struct workbench *bench, int err, struct pmucat_events **events)
{
	if (err)
		return err;
	for (size_t i = 0; i < pmucat_events_get_count(*events); i++)
		say_event(bench, pmucat_events_get(*events, i));
	pmucat_events_free(*events);
	return 0;
}

static int say_inspection(struct workbench *bench, int err,
			  struct pmucat_inspection **inspection)
{
	const struct pmucat_encoding *encoding;
	const struct pmucat_origin *origin;
	const struct pmucat_match *match;

	if (err)
		return err;
	for (size_t i = 0; (encoding = pmucat_inspection_get_encoding(*inspection, i));
	     i++) {
		say(bench, "%s/%s/ @%s\n", pmucat_encoding_get_pmu(encoding),
		    pmucat_encoding_get_terms(encoding),
		    pmucat_encoding_get_cpus(encoding));
		for (size_t j = 0; (origin = pmucat_encoding_get_origin(encoding, j));
		     j++) {
			say(bench, "%s %s ", pmucat_origin_get_status(origin),
			    pmucat_origin_get_detail(origin));
			say_event(bench, pmucat_origin_get_event(origin));
		}
		for (size_t j = 0; (match = pmucat_encoding_get_match(encoding, j));
		     j++) {
			say(bench, "%s ", pmucat_match_get_added_terms(match));
			say_event(bench, pmucat_match_get_event(match));
		}
	}
	pmucat_inspection_free(*inspection);
	return 0;
}

static int reopen(struct workbench *bench, const char *root, const char *machine,
		  uint64_t flags)
{
	struct pmucat_options options = {
		.size = sizeof(options),
		.root = root,
		.machine = machine,
		.catalog = TEST_CATALOG,
		.alias_files = LIST("aliases.yaml"),
		.flags = flags,
	};
	int err;

	pmucat_close(bench->cat);
	err = pcat_handle_new(&options, &bench->cat);
	if (err)
		return err;
	bench->cat->host_root = "tree";
	return pmucat_refresh(bench->cat);
}

static int open_stored(struct workbench *bench)
{
	return reopen(bench, NULL, "kept", PMUCAT_SHORT_LIVED);
}

static int open_no_machine(struct workbench *bench)
{
	return reopen(bench, NULL, NULL, PMUCAT_NO_MACHINE);
}

static int open_nothing(struct workbench *bench)
{
	return reopen(bench, NULL, NULL, PMUCAT_NO_MACHINE | PMUCAT_NO_CATALOG);
}

static int encode_spec(struct workbench *bench, const char *text)
{
	struct pmucat_configs *configs;
	int err = pmucat_encode(bench->cat, text, NULL, &configs);
	char *formatted;

	if (err)
		return err;
	for (size_t i = 0; i < pmucat_configs_get_count(configs); i++)
		say_config(bench, pmucat_configs_get(configs, i));
	err = say_text(bench, pmucat_configs_format_perf(bench->cat, configs, &formatted),
		       &formatted);
	pmucat_configs_free(configs);
	return err;
}

static int encode(struct workbench *bench)
{
	return encode_spec(bench, spec);
}

static int snapshot(struct workbench *bench)
{
	char *text;

	return say_text(bench, pmucat_format_snapshot(bench->cat, NULL, &text), &text);
}

static int encode_stored(struct workbench *bench)
{
	int err = reopen(bench, NULL, "kept", 0);

	return err ? err : encode(bench);
}

static int encode_file(struct workbench *bench)
{
	int err = reopen(bench, "more.yaml", NULL, PMUCAT_NO_CATALOG);

	return err ? err : encode_spec(bench, "mine,imc/cas_count_read/,pcie/rd/");
}

static int encode_tree(struct workbench *bench)
{
	int err = reopen(bench, "tree", NULL, PMUCAT_NO_CATALOG);

	return err ? err : encode_spec(bench, "mine,imc/cas_count_read/,msr/package/");
}

static int encode_host(struct workbench *bench)
{
	int err = reopen(bench, NULL, NULL, 0);

	return err ? err : encode_spec(bench, "quick,imc/cas_count_read/");
}

static int list(struct workbench *bench)
{
	struct pmucat_filter filter = { .size = sizeof(filter),
					.pattern = "*[dw]*",
					.flags = PMUCAT_LIST_ALL | PMUCAT_LIST_GROUPED };
	struct pmucat_events *events;

	return say_events(bench, pmucat_list_events(bench->cat, &filter, &events),
			  &events);
}

static int search(struct workbench *bench)
{
	struct pmucat_events *events;

	return say_events(bench,
			  pmucat_search_events(bench->cat, "every load", NULL, &events),
			  &events);
}

static int explain(struct workbench *bench)
{
	struct pmucat_inspection *found;

	return say_inspection(bench, pmucat_explain(bench->cat, spec, NULL, &found),
			      &found);
}

static int decode(struct workbench *bench)
{
	struct pmucat_inspection *found;

	return say_inspection(bench, pmucat_decode(bench->cat, "0x81d0", &found), &found);
}

static int import(struct workbench *bench, const char *path)
{
	struct pmucat_import_options options = { .size = sizeof(options),
						 .cpu = "GenuineIntel-6-FE" };
	struct pmucat_imports *imports;
	int err = pmucat_import_tables(bench->cat, LIST(path), &options, &imports);

	if (err)
		return err;
	say(bench, "%zu events\n",
	    pmucat_import_get_event_count(pmucat_imports_get(imports, 0)));
	pmucat_imports_free(imports);
	return 0;
}

static int import_linux(struct workbench *bench)
{
	return import(bench, "arch");
}

static int import_intel(struct workbench *bench)
{
	return import(bench, "intel.json");
}

static int import_intel_metrics(struct workbench *bench)
{
	return import(bench, "metrics.json");
}

static int import_telemetry(struct workbench *bench)
{
	return import(bench, "telemetry.json");
}

static int import_perf_text(struct workbench *bench)
{
	return import(bench, "perf.txt");
}

static int store(struct workbench *bench)
{
	return pmucat_store_paths(bench->cat, LIST("more.yaml"), NULL, NULL);
}

static int check(struct workbench *bench)
{
	struct pmucat_report *report;
	int err = pmucat_check(bench->cat, LIST("quick", "lods.all"), LIST("kept"), NULL,
			       &report);

	if (err)
		return err;
	for (size_t i = 0; i < 2; i++) {
		const char *error =
			pmucat_verdict_get_error(pmucat_report_get_verdict(report, 0, i));

		say(bench, "%s\n", error ? error : "resolves");
	}
	pmucat_report_free(report);
	return 0;
}

static int diff(struct workbench *bench)
{
	struct pmucat_differences *differences;
	const struct pmucat_difference *one;
	int err = pmucat_diff(bench->cat, "./kept.yaml", "./more.yaml", &differences);

	if (err)
		return err;
	for (size_t i = 0; (one = pmucat_differences_get(differences, i)); i++)
		say(bench, "%s %s\n", pmucat_difference_get_change(one),
		    pmucat_difference_get_pmu_pattern(one));
	pmucat_differences_free(differences);
	return 0;
}

static int plan(struct workbench *bench)
{
	struct pmucat_plan *groups;
	int err = pmucat_plan_groups(bench->cat, LIST(spec, "topdown-retiring"), NULL,
				     &groups);

	if (err)
		return err;
	for (size_t i = 0; i < pmucat_plan_get_count(groups); i++) {
		const struct pmucat_group *group = pmucat_plan_get(groups, i);

		say(bench, "group @%s\n", pmucat_group_get_cpus(group));
		for (size_t j = 0; j < pmucat_group_get_count(group); j++)
			say_config(bench, pmucat_group_get(group, j));
	}
	pmucat_plan_free(groups);
	return 0;
}

static int count(struct workbench *bench)
{
	struct pmucat_counter_options options = { .size = sizeof(options),
						  .target = PMUCAT_TARGET_CPUS,
						  .metrics = LIST("cpu.ipc") };
	struct pmucat_values *values;
	struct pmucat_counters *counters;
	int err = pmucat_simulation_open(bench->cat, "rates.yaml", &options.simulation);

	if (!err)
		err = pmucat_counters_open(
			bench->cat,
			LIST("mine", "topdown-retiring", "imc/cas_count_read/"), &options,
			&counters);
	if (err) {
		pmucat_simulation_close(options.simulation);
		return err;
	}
	assert_int_equal(pmucat_counters_start(counters), 0);
	assert_int_equal(pmucat_simulation_advance(options.simulation, 1000), 0);
	pmucat_simulation_close(options.simulation);
	assert_int_equal(pmucat_counters_stop(counters), 0);
	for (size_t i = 0; i < pmucat_counters_get_count(counters); i++) {
		const struct pmucat_count *total = pmucat_counters_get(counters, i);

		say(bench, "%s %" PRIu64 " %s\n", pmucat_count_get_name(total),
		    pmucat_count_get_raw(total), pmucat_count_get_problem(total));
	}
	err = pmucat_counters_evaluate_parts(counters, PMUCAT_PER_SOCKET, &values);
	if (!err) {
		say(bench, "ipc %g\n",
		    pmucat_value_get_number(pmucat_values_get(values, 1)));
		pmucat_values_free(values);
	}
	assert_int_equal(pmucat_counters_close(bench->cat, counters), 0);
	return pcat_done(&bench->cat->diag, err);
}

static int open_known_model(struct workbench *bench)
{
	return reopen(bench, "skylake.yaml", NULL, PMUCAT_NO_CATALOG);
}

static int encode_libpfm(struct workbench *bench)
{
	return encode_spec(
		bench,
		"MEM_LOAD_RETIRED:L3_MISS:c=1,LLC_MISSES:cpu=0,perf::PERF_COUNT_HW_CACHE_L1D:READ");
}

static int snapshot_short_file(struct workbench *bench)
{
	int err = open_known_model(bench);

	return err ? err : snapshot(bench);
}

static int say_metrics(struct workbench *bench, int err, struct pmucat_metrics **metrics)
{
	for (size_t i = 0; !err && i < pmucat_metrics_get_count(*metrics); i++) {
		const struct pmucat_metric *metric = pmucat_metrics_get(*metrics, i);

		say(bench, "%s %s %s\n", pmucat_metric_get_name(metric),
		    pmucat_metric_get_formula(metric), pmucat_metric_get_problem(metric));
	}
	if (!err)
		pmucat_metrics_free(*metrics);
	return err;
}

static int search_metrics(struct workbench *bench)
{
	const struct pmucat_filter all = { .size = sizeof(all),
					   .flags = PMUCAT_LIST_ALL };
	struct pmucat_metrics *metrics;

	return say_metrics(bench,
			   pmucat_search_metrics(bench->cat, "bandwidth", &all, &metrics),
			   &metrics);
}

static int say_values(struct workbench *bench, const struct pmucat_metrics *metrics,
		      const char *path)
{
	struct pmucat_values *values = NULL;
	int err = pmucat_evaluate_file(bench->cat, metrics, path, &values);

	for (size_t i = 0; !err && i < pmucat_values_get_count(values); i++)
		say(bench, "%g %s\n",
		    pmucat_value_get_number(pmucat_values_get(values, i)),
		    pmucat_value_get_reason(pmucat_values_get(values, i)));
	pmucat_values_free(values);
	return err;
}

static int evaluate(struct workbench *bench)
{
	const struct pmucat_metric_options options = { sizeof(options), LIST("two=2") };
	struct pmucat_metrics *metrics;
	int err = pmucat_select_metrics(bench->cat, LIST("ours,bad"), &options, &metrics);

	if (err)
		return err;
	err = say_values(bench, metrics, "counts.csv");
	if (!err)
		err = say_values(bench, metrics, "counts.json");
	pmucat_metrics_free(metrics);
	return err;
}

const struct job jobs[JOB_COUNT] = {
	{ "open_short_file", NULL, snapshot_short_file, "arch: x86_64", READS },
	{ "open_tree", NULL, encode_tree, "uncore_imc_1 21 0x0 @0-1 socket", READS },
	{ "open_file", NULL, encode_file, "pcie_1_rc_1", READS },
	{ "open_stored", NULL, encode_stored, "cpu 4 0x81d0 @0-1", READS },
	{ "open_host", NULL, encode_host, "cpu 4 0x81d0 @0-1", READS },
	{ "ask_encode", open_stored, encode, "tracepoint 2 0x13c", READS },
	{ "ask_libpfm4", open_known_model, encode_libpfm, "cpu 4 0x10020d1", READS },
	{ "ask_list", open_stored, list, "Counts every load", READS },
	{ "ask_search", open_stored, search, "Counts every load", READS },
	{ "ask_explain", open_stored, explain, "chosen", READS },
	{ "ask_decode", open_stored, decode, "Counts every load", READS },
	{ "ask_snapshot", open_stored, snapshot, "uncore_imc_{0..1}", READS },
	{ "ask_plan", open_stored, plan, "cpu 4 0x400 ", READS },
	{ "ask_count", open_stored, count, "mine 36000", READS },
	{ "ask_eval", open_stored, evaluate, "0.75 \n", READS },
	{ "ask_check", open_no_machine, check, "resolves\n", READS },
	{ "ask_diff", open_nothing, diff, "added pcie_", READS },
	{ "build_names", NULL, encode_stored, "cpu 4 0x81d0 @0-1", BUILDS },
	{ "build_host", NULL, encode_host, "cpu 4 0x81d0 @0-1", CACHES },
	{ "build_list", open_stored, list, "Counts every load", BUILDS },
	{ "build_search", open_stored, search, "Counts every load", BUILDS },
	{ "build_metrics", open_stored, search_metrics, "memory.read_bandwidth", BUILDS },
	{ "build_decode", open_stored, decode, "Counts every load", BUILDS },
	{ "write_import_linux", open_no_machine, import_linux, "3 events", WRITES },
	{ "write_import_intel", open_no_machine, import_intel, "1 events", WRITES },
	{ "write_import_metrics", open_no_machine, import_intel_metrics, "0 events",
	  WRITES },
	{ "write_import_telemetry", open_no_machine, import_telemetry, "1 events",
	  WRITES },
	{ "write_import_perf_text", open_no_machine, import_perf_text, "3 events",
	  WRITES },
	{ "write_store", open_no_machine, store, "", WRITES },
};

void write_job_inputs(void **state)
{
	use_server(state, 2, 1);
	write_tree("tree", "PMU/tracepoint/type: 2\n"
			   "proc/sys/kernel/random/boot_id: 1\n"
			   "sys/kernel/uevent_seqnum: 1\n"
			   "sys/kernel/tracing/events/sched/switch/id: 316\n");
	write_file(
		"aliases.yaml",
		"aliases: {quick: [absent, 'loads.all:k', cycles]}\n"
		"events:\n"
		"- {name: mine, terms: event=0x11, cpu: 'GenuineIntel-6-F[EF]'}\n"
		"metrics:\n"
		"  rate: {formula: [absent, 'mine * #two / duration_time'], groups: ours, threshold: rate > 1}\n"
		"  reads: {formula: 'imc@cas_count_read@ / #num_packages', groups: ours}\n"
		"  bad: 1 +\n");
	write_file("counts.csv",
		   "4.0,S0,1,1.50,,r11\n4.0,S0,1,<not counted>,,imc/cas_count_read/\n");
	write_file("counts.json",
		   "{\"counter-value\": \"3\", \"event\": \"mine\", \"interval\": 1}");
	write_file(
		"rates.yaml",
		"rates: {mine: 18e9, default: 1e9,\n"
		"  imc/cas_count_read/: [{rate: 1e9, scope: 'socket:0'}, {rate: 0, cpus: 1}]}\n"
		"timeline: [{at: 1, rates: {mine: 0}, offline: 1, pinned: {pmu: cpu, counters: 1}}]\n");
	write_file("more.yaml", "extends: ./kept.yaml\n"
				"pmus:\n"
				"- name: pcie_{0..1}_rc_{0..1}\n"
				"  format: {event: 'config:0-7'}\n"
				"  events: {rd: event=1}\n");
	write_file(
		"skylake.yaml",
		"cpu_id: GenuineIntel-6-5E-3\n"
		"pmus:\n"
		"- name: cpu\n"
		"  format: {event: 'config:0-7', umask: 'config:8-15', cmask: 'config:24-31'}\n");
	write_file("metrics.json", read_file(source_path(TABLE_SEEDS "intel-metrics")));
	write_file("telemetry.json", read_file(source_path(TABLE_SEEDS "arm-telemetry")));
	write_file("perf.txt", read_file(source_path(TABLE_SEEDS "perf-text")));
	write_file("arch/x86/mapfile.csv", "GenuineIntel-6-F[EF],v1,x,core\n");
	write_quoted("arch/x86/x/a.json",
		     "[{'EventName': 'LOADS.ALL', 'EventCode': '0xd0', 'UMask': '0x81',"
		     "  'Counter': '0,1', 'BriefDescription': 'Counts every load'},"
		     " {'EventName': 'WIDE', 'EventCode': '0x100'},"
		     " {'EventName': 'UNC_M_READS', 'EventCode': '5', 'Unit': 'iMC'}]");
	write_quoted(
		"intel.json",
		"{'Events': [{'EventName': 'STORES.ALL', 'EventCode': '0xd0',"
		" 'UMask': '0x82', 'BriefDescription': 'Counts every store that retires'}]}");
	run_ok("export PMUCAT_DB=" TEST_CATALOG "; pmucat import arch &&"
	       " pmucat --sysroot tree scan --name kept &&"
	       " pmucat -m kept snapshot >kept.yaml");
}

size_t count_warnings(const struct pmucat *cat)
{
	size_t warnings = 0;

	while (cat && pmucat_get_warning(cat, warnings))
		warnings++;
	return warnings;
}
