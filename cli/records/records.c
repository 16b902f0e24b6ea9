#include "cli/records/records.h"

#include <stdlib.h>
#include <string.h>

/* Enough for config4, however old the kernel's headers are. */
#define WHOLE_ATTR_SIZE 144

const char *const word_names[CONFIG_WORDS] = { "config", "config1", "config2", "config3",
					       "config4" };

json_t *machine_record(const struct pmucat_machine *machine)
{
	json_t *record = new_object();

	put_string(record, "name", pmucat_machine_get_name(machine));
	put_string(record, "location", pmucat_machine_get_location(machine));
	put_string(record, "origin", pmucat_machine_get_origin(machine));
	put_string(record, "arch", pmucat_machine_get_arch(machine));
	put_string(record, "cpu_id", pmucat_machine_get_cpu_id(machine));
	put_string(record, "cpus", pmucat_machine_get_cpus(machine));
	put_integer(record, "sockets", (int64_t)pmucat_machine_get_socket_count(machine));
	put_integer(record, "pmus", (int64_t)pmucat_machine_get_pmu_count(machine));
	return record;
}

static json_t *files_object(const struct pmucat_pmu *pmu,
			    const char *(*get)(const struct pmucat_pmu *, size_t,
					       const char **))
{
	json_t *object = new_object();
	const char *value;
	const char *name;

	for (size_t i = 0; (name = get(pmu, i, &value)); i++)
		put_string(object, name, value);
	return object;
}

json_t *pmu_record(const struct pmucat *cat, const struct pmucat_pmu *pmu)
{
	int64_t socket = pmucat_pmu_get_socket(pmu);
	json_t *record = new_object();

	put_string(record, "name", pmucat_pmu_get_name(pmu));
	put_string(record, "family", pmucat_pmu_get_family(pmu));
	put_integer_or_null(record, "index", pmucat_pmu_get_index(pmu));
	put_integer_or_null(record, "socket", socket);
	put_integer_or_null(record, "package_id",
			    socket < 0 ? -1 : pmucat_get_socket_package_id(cat, socket));
	put_integer_or_null(record, "root_complex", pmucat_pmu_get_root_complex(pmu));
	put_integer_or_null(record, "type", pmucat_pmu_get_type(pmu));
	put_string(record, "kind", pmucat_pmu_get_kind(pmu));
	put_string(record, "cpus", pmucat_pmu_get_cpus(pmu));
	put_string(record, "domain", pmucat_pmu_get_domain(pmu));
	put_string_if_set(record, "associated_cpus", pmucat_pmu_get_associated_cpus(pmu));
	put_string_if_set(record, "alias", pmucat_pmu_get_alias(pmu));
	put_string_if_set(record, "identifier", pmucat_pmu_get_identifier(pmu));
	put_string_if_set(record, "unavailable", pmucat_pmu_get_problem(pmu));
	put(record, "format", files_object(pmu, pmucat_pmu_get_format));
	put(record, "caps", files_object(pmu, pmucat_pmu_get_cap));
	return record;
}

static void put_measure(json_t *record, const struct pmucat_event *event)
{
	if (pmucat_event_get_scale(event) != 1)
		put(record, "scale", json_real(pmucat_event_get_scale(event)));
	put_string_if_set(record, "unit", pmucat_event_get_unit(event));
	put_bool_if_set(record, "per_pkg", pmucat_event_is_per_pkg(event));
	put_bool_if_set(record, "snapshot", pmucat_event_is_snapshot(event));
}

json_t *event_record(const struct pmucat_event *event)
{
	json_t *record = new_object();

	put_string(record, "name", pmucat_event_get_name(event));
	put_string(record, "pmu", pmucat_event_get_pmu(event));
	put_string(record, "spec", pmucat_event_get_spec(event));
	put_string(record, "source", pmucat_event_get_source(event));
	put_string(record, "terms", pmucat_event_get_terms(event));
	put_string(record, "description", pmucat_event_get_description(event));
	put_string_if_set(record, "long_description",
			  pmucat_event_get_long_description(event));
	put_string_if_set(record, "topic", pmucat_event_get_topic(event));
	put_string_if_set(record, "counters", pmucat_event_get_counters(event));
	put_string_if_set(record, "precise", pmucat_event_get_precise(event));
	put_string_if_set(record, "errata", pmucat_event_get_errata(event));
	put_integer_if_set(record, "period", (int64_t)pmucat_event_get_period(event));
	put_measure(record, event);
	put_bool_if_set(record, "deprecated", pmucat_event_is_deprecated(event));
	put_string_if_set(record, "unavailable", pmucat_event_get_problem(event));
	return record;
}

static bool is_in_same_group(const struct pmucat_event *first,
			     const struct pmucat_event *other)
{
	return other &&
	       !strcmp(pmucat_event_get_pmu(first), pmucat_event_get_pmu(other)) &&
	       !strcmp(pmucat_event_get_group(first), pmucat_event_get_group(other)) &&
	       !strcmp(pmucat_event_get_group_terms(first),
		       pmucat_event_get_group_terms(other));
}

size_t end_of_event_group(const struct pmucat_events *events, size_t start)
{
	size_t end = start + 1;

	while (is_in_same_group(pmucat_events_get(events, start),
				pmucat_events_get(events, end)))
		end++;
	return end;
}

json_t *event_group_record(const struct pmucat_events *events, size_t start)
{
	const struct pmucat_event *first = pmucat_events_get(events, start);
	size_t end = end_of_event_group(events, start);
	json_t *members = new_array();
	json_t *record = new_object();

	put_string(record, "name", pmucat_event_get_group(first));
	put_string(record, "pmu", pmucat_event_get_pmu(first));
	put_string(record, "source", pmucat_event_get_source(first));
	put_string(record, "terms", pmucat_event_get_group_terms(first));
	put_string(record, "description", pmucat_event_get_group_description(first));
	for (size_t i = start; i < end; i++)
		append(members, event_record(pmucat_events_get(events, i)));
	put(record, "members", members);
	return record;
}

static void put_attr_members(json_t *record, const struct perf_event_attr *attr)
{
	const char *period_key = attr->freq ? "sample_freq" : "sample_period";

	put_integer_if_set(record, "exclude_user", attr->exclude_user);
	put_integer_if_set(record, "exclude_kernel", attr->exclude_kernel);
	put_integer_if_set(record, "exclude_hv", attr->exclude_hv);
	put_integer_if_set(record, "exclude_idle", attr->exclude_idle);
	put_integer_if_set(record, "exclude_host", attr->exclude_host);
	put_integer_if_set(record, "exclude_guest", attr->exclude_guest);
	put_integer_if_set(record, "precise_ip", attr->precise_ip);
	put_integer_if_set(record, "pinned", attr->pinned);
	put_integer_if_set(record, "exclusive", attr->exclusive);
	put_integer_if_set(record, "bp_type", attr->bp_type);
	put_integer_if_set(record, period_key, (int64_t)attr->sample_period);
}

static void put_perf_counter(json_t *record, const struct pmucat_config *config)
{
	put_integer(record, "type", pmucat_config_get_type(config));
	for (size_t word = 0; word < CONFIG_WORDS; word++) {
		if (!word || pmucat_config_get_word(config, word))
			put_hex(record, word_names[word],
				pmucat_config_get_word(config, word));
	}
	put_string(record, "cpus", pmucat_config_get_cpus(config));
}

static void put_gpu_counter(json_t *record, const struct pmucat_config *config)
{
	put_string(record, "block", pmucat_config_get_gpu_block(config));
	put_integer(record, "index", pmucat_config_get_gpu_index(config));
	put_integer(record, "count", pmucat_config_get_gpu_count(config));
}

json_t *config_record(const struct pmucat_config *config)
{
	const struct pmucat_event *event = pmucat_config_get_event(config);
	json_t *record = new_object();
	union {
		struct perf_event_attr attr;
		char bytes[WHOLE_ATTR_SIZE];
	} whole;
	bool has_attr = !pmucat_fill_attr(NULL, config, &whole.attr, sizeof(whole));

	put_string_if_set(record, "event", pmucat_event_get_name(event));
	put_string(record, "source", pmucat_event_get_source(event));
	put_string(record, "pmu", pmucat_config_get_pmu(config));
	if (pmucat_config_get_gpu_block(config))
		put_gpu_counter(record, config);
	else if (has_attr)
		put_perf_counter(record, config);
	put_string(record, "domain", pmucat_config_get_domain(config));
	if (has_attr)
		put_attr_members(record, &whole.attr);
	put_string_if_set(record, "label", pmucat_config_get_label(config));
	put_integer_if_set(record, "group", pmucat_config_get_group(config));
	put_measure(record, event);
	return record;
}

json_t *encoding_record(const char *spec, const struct pmucat_configs *configs)
{
	json_t *record = new_object();
	json_t *opens = new_array();

	put_string(record, "spec", spec);
	for (size_t i = 0; i < pmucat_configs_get_count(configs); i++)
		append(opens, config_record(pmucat_configs_get(configs, i)));
	put(record, "opens", opens);
	if (pmucat_configs_get_warning(configs, 0)) {
		json_t *warnings = new_array();

		for (size_t i = 0; pmucat_configs_get_warning(configs, i); i++)
			append(warnings,
			       new_string(pmucat_configs_get_warning(configs, i)));
		put(record, "warnings", warnings);
	}
	return record;
}

json_t *refusal_record(const struct pmucat *cat, const char *spec)
{
	json_t *record = new_object();

	put_string(record, "spec", spec);
	put_error(record, pmucat_get_error_code(cat), pmucat_get_error(cat));
	return record;
}

const struct text_format *find_format(const char *name)
{
	static const struct text_format formats[] = {
		{ "perf", pmucat_configs_format_perf },
		{ "c", pmucat_configs_format_c },
	};

	for (size_t i = 0; name && i < COUNT_OF(formats); i++) {
		if (!strcmp(formats[i].name, name))
			return &formats[i];
	}
	return NULL;
}

int encode_to_record(struct pmucat *cat, const char *spec,
		     const struct pmucat_placement *placement,
		     const struct text_format *format, json_t **record)
{
	struct pmucat_configs *configs = NULL;
	char *text = NULL;
	int err = pmucat_encode(cat, spec, placement, &configs);

	if (!err && format)
		err = format->write(cat, configs, &text);
	*record = err ? refusal_record(cat, spec) : encoding_record(spec, configs);
	if (text)
		put_string(*record, format->name, text);
	pmucat_configs_free(configs);
	free(text);
	return err;
}
