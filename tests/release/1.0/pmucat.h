/* The declarations of release 1.0. Never edit this file. */
#ifndef PMUCAT_H
#define PMUCAT_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
struct perf_event_attr;
const char *pmucat_version(void);
struct pmucat;
enum pmucat_flag {
	PMUCAT_NO_MACHINE = 1 << 0,
	PMUCAT_NO_CATALOG = 1 << 1,
	PMUCAT_SYSTEM_CATALOG = 1 << 2,
	PMUCAT_NO_DEFAULT_ALIASES = 1 << 3,
	PMUCAT_SHORT_LIVED = 1 << 4,
};
struct pmucat_options {
	size_t size;
	const char *root;
	const char *machine;
	const char *catalog;
	const char *const *alias_files;
	uint64_t flags;
};
int pmucat_open(const struct pmucat_options *options, struct pmucat **cat);
void pmucat_close(struct pmucat *cat);
int pmucat_refresh(struct pmucat *cat);
const char *pmucat_get_error(const struct pmucat *cat);
const char *pmucat_get_error_code(const struct pmucat *cat);
const char *pmucat_get_warning(const struct pmucat *cat, size_t position);
struct pmucat_machine;
struct pmucat_machines;
const struct pmucat_machine *pmucat_get_machine(const struct pmucat *cat);
int pmucat_list_machines(struct pmucat *cat, struct pmucat_machines **machines);
void pmucat_machines_free(struct pmucat_machines *machines);
size_t pmucat_machines_get_count(const struct pmucat_machines *machines);
const struct pmucat_machine *pmucat_machines_get(const struct pmucat_machines *machines,
						 size_t position);
const char *pmucat_machine_get_name(const struct pmucat_machine *machine);
const char *pmucat_machine_get_location(const struct pmucat_machine *machine);
const char *pmucat_machine_get_origin(const struct pmucat_machine *machine);
const char *pmucat_machine_get_arch(const struct pmucat_machine *machine);
const char *pmucat_machine_get_cpu_id(const struct pmucat_machine *machine);
const char *pmucat_machine_get_cpus(const struct pmucat_machine *machine);
size_t pmucat_machine_get_socket_count(const struct pmucat_machine *machine);
size_t pmucat_machine_get_pmu_count(const struct pmucat_machine *machine);
int64_t pmucat_get_socket_package_id(const struct pmucat *cat, size_t socket);
const char *pmucat_get_socket_cpus(const struct pmucat *cat, size_t socket);
int pmucat_store(struct pmucat *cat, const char *name);
int pmucat_forget(struct pmucat *cat, const char *name);
struct pmucat_pmu;
struct pmucat_pmus;
int pmucat_list_pmus(struct pmucat *cat, const char *pattern, struct pmucat_pmus **pmus);
void pmucat_pmus_free(struct pmucat_pmus *pmus);
size_t pmucat_pmus_get_count(const struct pmucat_pmus *pmus);
const struct pmucat_pmu *pmucat_pmus_get(const struct pmucat_pmus *pmus, size_t position);
const char *pmucat_pmu_get_name(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_family(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_kind(const struct pmucat_pmu *pmu);
int64_t pmucat_pmu_get_type(const struct pmucat_pmu *pmu);
int64_t pmucat_pmu_get_index(const struct pmucat_pmu *pmu);
int64_t pmucat_pmu_get_socket(const struct pmucat_pmu *pmu);
int64_t pmucat_pmu_get_root_complex(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_cpus(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_domain(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_associated_cpus(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_alias(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_identifier(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_problem(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_format(const struct pmucat_pmu *pmu, size_t position,
				  const char **value);
const char *pmucat_pmu_get_cap(const struct pmucat_pmu *pmu, size_t position,
			       const char **value);
struct pmucat_event;
struct pmucat_events;
enum pmucat_list_flag {
	PMUCAT_LIST_ALL = 1 << 0,
	PMUCAT_LIST_GROUPED = 1 << 1,
};
struct pmucat_filter {
	size_t size;
	const char *pattern;
	const char *pmu;
	const char *source;
	uint64_t flags;
};
int pmucat_list_events(struct pmucat *cat, const struct pmucat_filter *filter,
		       struct pmucat_events **events);
void pmucat_events_free(struct pmucat_events *events);
size_t pmucat_events_get_count(const struct pmucat_events *events);
const struct pmucat_event *pmucat_events_get(const struct pmucat_events *events,
					     size_t position);
const char *pmucat_events_get_hint(const struct pmucat_events *events, size_t position);
const char *pmucat_event_get_name(const struct pmucat_event *event);
const char *pmucat_event_get_pmu(const struct pmucat_event *event);
const char *pmucat_event_get_spec(const struct pmucat_event *event);
const char *pmucat_event_get_source(const struct pmucat_event *event);
const char *pmucat_event_get_terms(const struct pmucat_event *event);
const char *pmucat_event_get_description(const struct pmucat_event *event);
const char *pmucat_event_get_long_description(const struct pmucat_event *event);
const char *pmucat_event_get_topic(const struct pmucat_event *event);
const char *pmucat_event_get_errata(const struct pmucat_event *event);
const char *pmucat_event_get_counters(const struct pmucat_event *event);
const char *pmucat_event_get_precise(const struct pmucat_event *event);
const char *pmucat_event_get_problem(const struct pmucat_event *event);
const char *pmucat_event_get_group(const struct pmucat_event *event);
const char *pmucat_event_get_group_terms(const struct pmucat_event *event);
const char *pmucat_event_get_group_description(const struct pmucat_event *event);
double pmucat_event_get_scale(const struct pmucat_event *event);
const char *pmucat_event_get_unit(const struct pmucat_event *event);
uint64_t pmucat_event_get_period(const struct pmucat_event *event);
bool pmucat_event_is_deprecated(const struct pmucat_event *event);
bool pmucat_event_is_per_pkg(const struct pmucat_event *event);
bool pmucat_event_is_snapshot(const struct pmucat_event *event);
struct pmucat_event_definition {
	size_t size;
	const char *name;
	const char *terms;
	const char *pmu;
	const char *cpu;
	const char *description;
	const char *unit;
	double scale;
};
int pmucat_add_event(struct pmucat *cat,
		     const struct pmucat_event_definition *definition);
int pmucat_add_alias(struct pmucat *cat, const char *name, const char *const *specs);
struct pmucat_config;
struct pmucat_configs;
struct pmucat_placement {
	size_t size;
	const char *cpus;
	const char *scope;
};
int pmucat_encode(struct pmucat *cat, const char *spec,
		  const struct pmucat_placement *placement,
		  struct pmucat_configs **configs);
int pmucat_encode_all(struct pmucat *cat, const char *const *specs,
		      const struct pmucat_placement *placement,
		      struct pmucat_configs **configs);
void pmucat_configs_free(struct pmucat_configs *configs);
size_t pmucat_configs_get_count(const struct pmucat_configs *configs);
const struct pmucat_config *pmucat_configs_get(const struct pmucat_configs *configs,
					       size_t position);
const char *pmucat_configs_get_warning(const struct pmucat_configs *configs,
				       size_t position);
int pmucat_configs_next_cpu(const struct pmucat_configs *configs, int after);
const char *pmucat_configs_get_pmu(const struct pmucat_configs *configs, size_t position);
int pmucat_configs_for_cpu(const struct pmucat_configs *configs, int cpu,
			   struct pmucat_configs **selected);
int pmucat_configs_for_pmu(const struct pmucat_configs *configs, const char *pmu,
			   struct pmucat_configs **selected);
int pmucat_fill_attr(struct pmucat *cat, const struct pmucat_config *config,
		     struct perf_event_attr *attr, size_t size);
int pmucat_config_next_cpu(const struct pmucat_config *config, int after);
const char *pmucat_config_get_cpus(const struct pmucat_config *config);
const char *pmucat_config_get_domain(const struct pmucat_config *config);
const char *pmucat_config_get_pmu(const struct pmucat_config *config);
uint32_t pmucat_config_get_type(const struct pmucat_config *config);
uint64_t pmucat_config_get_word(const struct pmucat_config *config, size_t word);
const struct pmucat_event *pmucat_config_get_event(const struct pmucat_config *config);
const char *pmucat_config_get_spec(const struct pmucat_config *config);
size_t pmucat_config_get_spec_position(const struct pmucat_config *config);
const char *pmucat_config_get_label(const struct pmucat_config *config);
unsigned int pmucat_config_get_group(const struct pmucat_config *config);
const char *pmucat_config_get_gpu_block(const struct pmucat_config *config);
unsigned int pmucat_config_get_gpu_index(const struct pmucat_config *config);
unsigned int pmucat_config_get_gpu_count(const struct pmucat_config *config);
int pmucat_configs_format_perf(struct pmucat *cat, const struct pmucat_configs *configs,
			       char **text);
int pmucat_configs_format_c(struct pmucat *cat, const struct pmucat_configs *configs,
			    char **text);
int pmucat_read_specs(struct pmucat *cat, const char *path, char ***specs);
struct pmucat_import;
struct pmucat_imports;
struct pmucat_table;
struct pmucat_import_options {
	size_t size;
	const char *cpu;
	const char *core_pmu;
	bool (*progress)(void *data, const char *step, uint64_t done, uint64_t total);
	void *progress_data;
};
int pmucat_import_tables(struct pmucat *cat, const char *const *paths,
			 const struct pmucat_import_options *options,
			 struct pmucat_imports **imported);
int pmucat_remove_imports(struct pmucat *cat, const char *const *names);
int pmucat_list_imports(struct pmucat *cat, struct pmucat_imports **imports);
void pmucat_imports_free(struct pmucat_imports *imports);
size_t pmucat_imports_get_count(const struct pmucat_imports *imports);
const struct pmucat_import *pmucat_imports_get(const struct pmucat_imports *imports,
					       size_t position);
const char *pmucat_imports_get_warning(const struct pmucat_imports *imports,
				       size_t position);
const char *pmucat_import_get_name(const struct pmucat_import *import);
const char *pmucat_import_get_source(const struct pmucat_import *import);
const char *pmucat_import_get_version(const struct pmucat_import *import);
const char *pmucat_import_get_path(const struct pmucat_import *import);
const char *pmucat_import_get_catalog(const struct pmucat_import *import);
size_t pmucat_import_get_event_count(const struct pmucat_import *import);
size_t pmucat_import_get_table_count(const struct pmucat_import *import);
const struct pmucat_table *pmucat_import_get_table(const struct pmucat_import *import,
						   size_t position);
const char *pmucat_table_get_name(const struct pmucat_table *table);
const char *pmucat_table_get_version(const struct pmucat_table *table);
const char *pmucat_table_get_patterns(const struct pmucat_table *table);
size_t pmucat_table_get_event_count(const struct pmucat_table *table);
bool pmucat_table_is_selected(const struct pmucat_table *table);
int pmucat_search_events(struct pmucat *cat, const char *query,
			 const struct pmucat_filter *filter,
			 struct pmucat_events **events);
struct pmucat_inspection;
struct pmucat_encoding;
struct pmucat_field;
struct pmucat_origin;
struct pmucat_match;
int pmucat_explain(struct pmucat *cat, const char *spec,
		   const struct pmucat_placement *placement,
		   struct pmucat_inspection **inspection);
int pmucat_decode(struct pmucat *cat, const char *spec,
		  struct pmucat_inspection **inspection);
void pmucat_inspection_free(struct pmucat_inspection *inspection);
const struct pmucat_encoding *
pmucat_inspection_get_encoding(const struct pmucat_inspection *inspection,
			       size_t position);
const struct pmucat_configs *
pmucat_inspection_get_configs(const struct pmucat_inspection *inspection);
const char *pmucat_inspection_get_left_out(const struct pmucat_inspection *inspection,
					   size_t position, const char **reason);
const char *pmucat_encoding_get_spec(const struct pmucat_encoding *encoding);
const char *pmucat_encoding_get_pmu(const struct pmucat_encoding *encoding);
const char *pmucat_encoding_get_instance(const struct pmucat_encoding *encoding,
					 size_t position);
int64_t pmucat_encoding_get_type(const struct pmucat_encoding *encoding);
bool pmucat_encoding_has_attr(const struct pmucat_encoding *encoding);
uint64_t pmucat_encoding_get_word(const struct pmucat_encoding *encoding, size_t word);
uint64_t pmucat_encoding_get_stray_bits(const struct pmucat_encoding *encoding,
					size_t word);
const char *pmucat_encoding_get_terms(const struct pmucat_encoding *encoding);
const char *pmucat_encoding_get_cpus(const struct pmucat_encoding *encoding);
const char *pmucat_encoding_get_domain(const struct pmucat_encoding *encoding);
const char *pmucat_encoding_get_note(const struct pmucat_encoding *encoding,
				     size_t position);
const struct pmucat_field *
pmucat_encoding_get_field(const struct pmucat_encoding *encoding, size_t position);
const struct pmucat_event *
pmucat_encoding_get_event(const struct pmucat_encoding *encoding);
const struct pmucat_origin *
pmucat_encoding_get_origin(const struct pmucat_encoding *encoding, size_t position);
const struct pmucat_match *
pmucat_encoding_get_match(const struct pmucat_encoding *encoding, size_t position);
const char *pmucat_field_get_name(const struct pmucat_field *field);
size_t pmucat_field_get_word(const struct pmucat_field *field);
uint64_t pmucat_field_get_mask(const struct pmucat_field *field);
const char *pmucat_field_get_bits(const struct pmucat_field *field);
uint64_t pmucat_field_get_value(const struct pmucat_field *field);
const struct pmucat_event *pmucat_origin_get_event(const struct pmucat_origin *origin);
const char *pmucat_origin_get_table(const struct pmucat_origin *origin);
const char *pmucat_origin_get_status(const struct pmucat_origin *origin);
const char *pmucat_origin_get_detail(const struct pmucat_origin *origin);
const struct pmucat_event *pmucat_match_get_event(const struct pmucat_match *match);
bool pmucat_match_is_exact(const struct pmucat_match *match);
const char *pmucat_match_get_added_terms(const struct pmucat_match *match);
struct pmucat_export_options {
	size_t size;
	const char *name;
	const char *origin;
};
int pmucat_format_snapshot(struct pmucat *cat,
			   const struct pmucat_export_options *options, char **text);
int pmucat_write_snapshot(struct pmucat *cat, const struct pmucat_export_options *options,
			  const char *path);
int pmucat_write_mock(struct pmucat *cat, const struct pmucat_export_options *options,
		      const char *folder);
struct pmucat_fleet_options {
	size_t size;
	bool (*progress)(void *data, const char *step, uint64_t done, uint64_t total);
	void *progress_data;
};
int pmucat_store_paths(struct pmucat *cat, const char *const *paths,
		       const struct pmucat_fleet_options *options,
		       struct pmucat_machines **stored);
const char *pmucat_machines_get_warning(const struct pmucat_machines *machines,
					size_t position);
struct pmucat_difference;
struct pmucat_differences;
int pmucat_diff(struct pmucat *cat, const char *before, const char *after,
		struct pmucat_differences **differences);
void pmucat_differences_free(struct pmucat_differences *differences);
size_t pmucat_differences_get_count(const struct pmucat_differences *differences);
const struct pmucat_difference *
pmucat_differences_get(const struct pmucat_differences *differences, size_t position);
const char *pmucat_difference_get_change(const struct pmucat_difference *difference);
const char *pmucat_difference_get_subject(const struct pmucat_difference *difference);
const char *pmucat_difference_get_name(const struct pmucat_difference *difference);
const char *pmucat_difference_get_before(const struct pmucat_difference *difference);
const char *pmucat_difference_get_after(const struct pmucat_difference *difference);
const char *pmucat_difference_get_pmu(const struct pmucat_difference *difference,
				      size_t position);
const char *pmucat_difference_get_pmu_pattern(const struct pmucat_difference *difference);
struct pmucat_report;
struct pmucat_verdict;
int pmucat_check(struct pmucat *cat, const char *const *specs,
		 const char *const *machines, const struct pmucat_fleet_options *options,
		 struct pmucat_report **report);
void pmucat_report_free(struct pmucat_report *report);
size_t pmucat_report_get_machine_count(const struct pmucat_report *report);
size_t pmucat_report_get_kind_count(const struct pmucat_report *report);
const struct pmucat_machine *pmucat_report_get_machine(const struct pmucat_report *report,
						       size_t position, size_t *kind);
const char *pmucat_report_get_warning(const struct pmucat_report *report, size_t kind,
				      size_t position);
const struct pmucat_verdict *pmucat_report_get_verdict(const struct pmucat_report *report,
						       size_t kind, size_t spec);
const char *pmucat_verdict_get_error_code(const struct pmucat_verdict *verdict);
const char *pmucat_verdict_get_error(const struct pmucat_verdict *verdict);
const char *pmucat_verdict_get_warning(const struct pmucat_verdict *verdict,
				       size_t position);
struct pmucat_group;
struct pmucat_plan;
int pmucat_plan_groups(struct pmucat *cat, const char *const *specs,
		       const struct pmucat_placement *placement,
		       struct pmucat_plan **plan);
void pmucat_plan_free(struct pmucat_plan *plan);
size_t pmucat_plan_get_count(const struct pmucat_plan *plan);
const struct pmucat_group *pmucat_plan_get(const struct pmucat_plan *plan,
					   size_t position);
uint64_t pmucat_plan_get_descriptor_count(const struct pmucat_plan *plan);
const char *pmucat_plan_get_warning(const struct pmucat_plan *plan, size_t position);
const char *pmucat_group_get_pmu(const struct pmucat_group *group);
const char *pmucat_group_get_cpus(const struct pmucat_group *group);
int pmucat_group_next_cpu(const struct pmucat_group *group, int after);
size_t pmucat_group_get_count(const struct pmucat_group *group);
const struct pmucat_config *pmucat_group_get(const struct pmucat_group *group,
					     size_t position);
bool pmucat_group_has_added_leader(const struct pmucat_group *group);
uint64_t pmucat_group_get_descriptor_count(const struct pmucat_group *group);
size_t pmucat_group_get_counter_count(const struct pmucat_group *group);
const char *pmucat_group_get_counters_source(const struct pmucat_group *group);
bool pmucat_group_is_fewest(const struct pmucat_group *group);
struct pmucat_counters;
struct pmucat_count;
enum pmucat_target {
	PMUCAT_TARGET_THREAD,
	PMUCAT_TARGET_PROCESS,
	PMUCAT_TARGET_COMMAND,
	PMUCAT_TARGET_CPUS,
};
struct pmucat_counter_options {
	size_t size;
	enum pmucat_target target;
	int pid;
	const char *cpus;
	const char *scope;
};
int pmucat_counters_open(struct pmucat *cat, const char *const *specs,
			 const struct pmucat_counter_options *options,
			 struct pmucat_counters **counters);
int pmucat_counters_close(struct pmucat *cat, struct pmucat_counters *counters);
int pmucat_counters_start(struct pmucat_counters *counters);
int pmucat_counters_stop(struct pmucat_counters *counters);
int pmucat_counters_reset(struct pmucat_counters *counters);
int pmucat_counters_read(struct pmucat_counters *counters);
int pmucat_counters_read_interval(struct pmucat_counters *counters);
const char *pmucat_counters_get_error(const struct pmucat_counters *counters);
unsigned int pmucat_counters_tend(struct pmucat_counters *counters);
const char *pmucat_counters_get_warning(const struct pmucat_counters *counters,
					size_t position);
size_t pmucat_counters_get_count(const struct pmucat_counters *counters);
const struct pmucat_count *pmucat_counters_get(const struct pmucat_counters *counters,
					       size_t position);
const struct pmucat_count *pmucat_counters_find(const struct pmucat_counters *counters,
						const char *name);
double pmucat_counters_get_extrapolation(const struct pmucat_counters *counters);
enum pmucat_count_status {
	PMUCAT_COUNTED,
	PMUCAT_NOT_COUNTED,
	PMUCAT_NOT_SUPPORTED,
};
const char *pmucat_count_get_name(const struct pmucat_count *count);
enum pmucat_count_status pmucat_count_get_status(const struct pmucat_count *count);
const char *pmucat_count_get_problem(const struct pmucat_count *count);
uint64_t pmucat_count_get_raw(const struct pmucat_count *count);
uint64_t pmucat_count_get_enabled(const struct pmucat_count *count);
uint64_t pmucat_count_get_running(const struct pmucat_count *count);
int pmucat_count_get_estimate(const struct pmucat_count *count, uint64_t *estimate);
double pmucat_count_get_value(const struct pmucat_count *count);
double pmucat_count_get_scale(const struct pmucat_count *count);
const char *pmucat_count_get_unit(const struct pmucat_count *count);
bool pmucat_count_is_user_only(const struct pmucat_count *count);
enum pmucat_breakdown {
	PMUCAT_PER_CPU,
	PMUCAT_PER_SOCKET,
	PMUCAT_PER_GPU_CORE,
};
const struct pmucat_count *pmucat_count_get_part(const struct pmucat_count *count,
						 enum pmucat_breakdown breakdown,
						 size_t position);
int64_t pmucat_count_get_part_number(const struct pmucat_count *count);
int pmucat_probe(struct pmucat *cat, const char *spec);
struct pmucat_finding;
struct pmucat_findings;
int pmucat_diagnose(struct pmucat *cat, struct pmucat_findings **findings);
void pmucat_findings_free(struct pmucat_findings *findings);
size_t pmucat_findings_get_count(const struct pmucat_findings *findings);
const struct pmucat_finding *pmucat_findings_get(const struct pmucat_findings *findings,
						 size_t position);
const char *pmucat_finding_get_check(const struct pmucat_finding *finding);
const char *pmucat_finding_get_status(const struct pmucat_finding *finding);
const char *pmucat_finding_get_message(const struct pmucat_finding *finding);
const char *pmucat_finding_get_remedy(const struct pmucat_finding *finding);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
