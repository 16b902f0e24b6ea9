#include "cli/records/plan.h"

#include "cli/records/records.h"

static json_t *group_record(const struct pmucat_group *group)
{
	const char *cpus = pmucat_group_get_cpus(group);
	size_t counters = pmucat_group_get_counter_count(group);
	json_t *record = new_object();
	json_t *events = new_array();
	json_t *opens = new_array();

	for (size_t i = 0; i < pmucat_group_get_count(group); i++) {
		const struct pmucat_config *config = pmucat_group_get(group, i);
		json_t *open = config_record(config);

		/* The event's other CPUs are in other groups. */
		put_string(open, "cpus", cpus);
		append(events, new_string(pmucat_config_get_spec(config)));
		append(opens, open);
	}
	put_string(record, "pmu", pmucat_group_get_pmu(group));
	put_string(record, "cpus", cpus);
	put(record, "events", events);
	put_integer(record, "descriptors",
		    (int64_t)pmucat_group_get_descriptor_count(group));
	put_integer_if_set(record, "counters", (int64_t)counters);
	if (counters)
		put_string(record, "counters_source",
			   pmucat_group_get_counters_source(group));
	put_bool(record, "fewest", pmucat_group_is_fewest(group));
	put_integer_if_set(record, "group",
			   pmucat_config_get_group(pmucat_group_get(group, 0)));
	put_bool_if_set(record, "added_leader", pmucat_group_has_added_leader(group));
	put(record, "opens", opens);
	return record;
}

static void put_warnings(json_t *record, const struct pmucat_plan *plan)
{
	json_t *warnings = new_array();
	const char *warning;

	for (size_t i = 0; (warning = pmucat_plan_get_warning(plan, i)); i++)
		append(warnings, new_string(warning));
	put(record, "warnings", warnings);
}

/* The fault may lie in no one spec; the first then stands for them all. */
static void add_refusals(json_t *records, struct pmucat *cat, const char *const *specs,
			 const struct pmucat_placement *placement)
{
	json_t *of_all = refusal_record(cat, *specs ? *specs : "");

	for (; *specs; specs++) {
		const char *const alone[] = { *specs, NULL };
		struct pmucat_plan *plan = NULL;

		if (pmucat_plan_groups(cat, alone, placement, &plan))
			append(records, refusal_record(cat, *specs));
		pmucat_plan_free(plan);
	}
	if (!json_array_size(records))
		append(records, json_incref(of_all));
	json_decref(of_all);
}

void add_group_records(json_t *records, const struct pmucat_plan *plan)
{
	for (size_t i = 0; i < pmucat_plan_get_count(plan); i++)
		append(records, group_record(pmucat_plan_get(plan, i)));
	if (pmucat_plan_get_warning(plan, 0))
		put_warnings(json_array_get(records, 0), plan);
}

int plan_records(struct pmucat *cat, const char *const *specs,
		 const struct pmucat_placement *placement, json_t **records)
{
	struct pmucat_plan *plan;
	int err = pmucat_plan_groups(cat, specs, placement, &plan);

	*records = new_array();
	if (err && !pmucat_get_error_code(cat))
		return err;
	if (err) {
		add_refusals(*records, cat, specs, placement);
		return 0;
	}
	add_group_records(*records, plan);
	pmucat_plan_free(plan);
	return 0;
}
