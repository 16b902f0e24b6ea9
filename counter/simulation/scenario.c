#include "counter/simulation/scenario.h"

#include <inttypes.h>

#include "base/text.h"
#include "base/yaml.h"
#include "catalog/encode/placement.h"
#include "catalog/handle/view.h"
#include "catalog/hardware/counters.h"
#include "sysfs/machine/families.h"

/* Linux's fs.nr_open. */
#define USUAL_DESCRIPTOR_LIMIT 1048576

struct reader {
	struct pmucat *cat;
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	struct pcat_arena *scratch;
	const struct pcat_machine *machine;
	struct pcat_scenario *scenario;
	size_t rate_count;
};

/* The file takes the keys from RATES on; a timeline's item, those before DEFAULT. */
enum {
	AT,
	ONLINE,
	RATES,
	OFFLINE,
	PINNED,
	THREAD_CPU,
	DEFAULT,
	PARANOID,
	DESCRIPTOR_LIMIT,
	TIMELINE,
	KEY_COUNT,
};

static const char *const keys[KEY_COUNT] = {
	"at",	      "online",	 "rates",    "offline",		 "pinned",
	"thread_cpu", "default", "paranoid", "descriptor_limit", "timeline",
};

const struct pcat_rate *pcat_phase_find_rate(const struct pcat_phase *phase,
					     const struct pcat_code *code, int cpu,
					     const struct pcat_rate *earlier)
{
	const struct pcat_rate *best = earlier;

	pcat_for_each(rate, &phase->rates) {
		if (!pcat_is_same_event(&rate->code, code) ||
		    !pcat_set_has(&rate->cpus, cpu))
			continue;
		if (rate->code.exclusions == code->exclusions ||
		    (!rate->code.exclusions && !(best && best->code.exclusions)))
			best = rate;
	}
	return best;
}

static struct pcat_phase *last_phase(const struct reader *reader)
{
	return &reader->scenario->phases.items[reader->scenario->phases.count - 1];
}

/* Puts the node's file and line before the message that a callee left. */
static int place_failure(const struct reader *reader, const struct pcat_yaml *node,
			 int err)
{
	if (!err || err == -ENOMEM)
		return err;
	return pcat_yaml_fail(reader->diag, node, "%s", pcat_diag_message(reader->diag));
}

static int read_real(const struct reader *reader, const struct pcat_yaml *node,
		     const char *what, double most, double *value)
{
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_SCALAR, what);

	if (!err && (pcat_parse_real(node->text, value) || *value < 0 || *value > most))
		return pcat_yaml_fail(
			reader->diag, node,
			"%s must be a number from 0 to %.0e, written like 2.5 or 3e9, not '%s'",
			what, most, node->text);
	return err;
}

static int read_whole(const struct reader *reader, const struct pcat_yaml *node,
		      uint64_t most, uint64_t *value)
{
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_SCALAR, node->key);

	if (!err && (pcat_parse_digits(node->text, 10, value) || *value > most))
		return pcat_yaml_fail(reader->diag, node,
				      "%s must be a whole number from 0 to %" PRIu64
				      ", not '%s'",
				      node->key, most, node->text);
	return err;
}

static int read_rate_value(const struct reader *reader, const struct pcat_yaml *node,
			   double *value)
{
	int err = read_real(reader, node, "a rate", PCAT_MAX_SIMULATED_RATE, value);

	if (!err && *value > reader->scenario->highest_rate)
		reader->scenario->highest_rate = *value;
	return err;
}

static int read_default(const struct reader *reader, const struct pcat_yaml *node)
{
	if (reader->scenario->phases.count > 1)
		return pcat_yaml_fail(reader->diag, node,
				      "the timeline cannot change the default rate");
	if (reader->scenario->has_default_rate)
		return pcat_yaml_fail(reader->diag, node, "default is given twice");
	reader->scenario->has_default_rate = true;
	return read_rate_value(reader, node, &reader->scenario->default_rate);
}

/* Either node may be NULL. */
static int read_placement(const struct reader *reader, const struct pcat_yaml *cpus,
			  const struct pcat_yaml *scope,
			  struct pmucat_placement *placement)
{
	int err =
		cpus ? pcat_yaml_expect(reader->diag, cpus, PCAT_YAML_SCALAR, "cpus") : 0;

	if (!err && scope)
		err = pcat_yaml_expect(reader->diag, scope, PCAT_YAML_SCALAR, "scope");
	*placement = (struct pmucat_placement){
		.size = sizeof(*placement),
		.cpus = cpus ? cpus->text : NULL,
		.scope = scope ? scope->text : NULL,
	};
	return err;
}

/* The CPUs of a placement, all of which the machine must have. */
static int find_cpus(const struct reader *reader, const struct pcat_yaml *node,
		     const struct pmucat_placement *placement, struct pcat_set *cpus)
{
	struct pcat_resolver resolver =
		pcat_resolver_for(reader->cat->view, reader->scratch);
	struct pcat_placement place;
	struct pcat_set wanted;
	int err = pcat_placement_parse(&resolver, placement, &place);

	if (err)
		return place_failure(reader, node, err);
	if (place.scope_text && !place.scope)
		return pcat_yaml_fail(reader->diag, node, "this machine has no %s",
				      place.scope_text);
	if (!pcat_set_is_within(&place.cpus, &reader->machine->online))
		return pcat_yaml_fail(
			reader->diag, node, "this machine has CPUs %s, and not all of %s",
			reader->cat->view->summary.hardware.cpus, place.cpus_text);
	err = pcat_placement_wanted(&resolver, &place, &wanted);
	return err ? err : pcat_set_copy(reader->arena, cpus, &wanted);
}

/* An uncore box gives the same count on any CPU that it serves. */
static int add_served_cpus(const struct reader *reader, const struct pcat_pmu *pmu,
			   const struct pcat_set *opened_on, struct pcat_set *cpus)
{
	if (pmu->kind != PCAT_PMU_UNCORE)
		return pcat_set_copy(reader->arena, cpus, opened_on);
	pcat_set_for_each(cpu, opened_on) {
		PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
		struct pcat_set served;

		if (pcat_domain_cpus(&scratch, reader->machine, pmu, cpu, &served) ||
		    pcat_set_add_all(reader->arena, cpus, &served))
			return -ENOMEM;
	}
	return 0;
}

/* Otherwise nothing would tell what the event counted until then. */
static bool has_first_rate(const struct pcat_scenario *scenario,
			   const struct pcat_rate *rate)
{
	const struct pcat_rate *found = NULL;

	if (scenario->has_default_rate && !rate->is_gauge)
		return true;
	pcat_set_for_each(cpu, &rate->cpus) {
		if (!found || !pcat_set_has(&found->cpus, cpu))
			found = pcat_phase_find_rate(scenario->phases.items, &rate->code,
						     cpu, NULL);
		if (!found)
			return false;
	}
	return true;
}

static int add_rate(struct reader *reader, const struct pmucat_config *config,
		    double value)
{
	const struct pcat_pmu *pmu = &reader->machine->pmus.items[config->pmu_position];
	struct pcat_rate rate = {
		.value = value,
		.is_gauge = pmucat_event_is_snapshot(config->event),
	};
	union pcat_whole_attr attr;
	int err = pmucat_fill_attr(reader->cat, config, &attr.attr, sizeof(attr));

	if (err)
		return err;
	/* The kernel will refuse such an event, and its count will say so. */
	err = pcat_code_of_attr(reader->machine, pmu, &attr, &rate.code);
	if (err)
		return err == -ENOENT ? 0 : err;
	if (++reader->rate_count > PCAT_MAX_SIMULATED_RATES)
		return pcat_fail(
			reader->diag, -EINVAL,
			"a simulation has at most %d rates, one for each event and PMU",
			PCAT_MAX_SIMULATED_RATES);
	if (add_served_cpus(reader, pmu, &config->cpus, &rate.cpus))
		return -ENOMEM;
	if (reader->scenario->phases.count > 1 &&
	    !has_first_rate(reader->scenario, &rate))
		return pcat_fail(
			reader->diag, -EINVAL,
			"%s has no rate before this; give it one, such as 0, in the first rates",
			config->spec);
	return pcat_append(reader->arena, &last_phase(reader)->rates, rate);
}

/* The node is a number, or a map with a rate and its place. */
static int read_rate(struct reader *reader, const char *spec,
		     const struct pcat_yaml *node)
{
	static const char *const names[] = { "rate", "cpus", "scope" };
	const struct pcat_yaml *values[PCAT_COUNT(names)] = { node };
	PCAT_SCOPED_CONFIGS struct pmucat_configs *configs = NULL;
	struct pmucat_placement placement;
	struct pcat_set cpus;
	double value = 0;
	int err = 0;

	if (node->kind == PCAT_YAML_MAP)
		err = pcat_yaml_pick(reader->diag, node, names, PCAT_COUNT(names),
				     values);
	if (err)
		return err;
	if (!values[0])
		return pcat_yaml_fail(reader->diag, node, "%s needs a rate", spec);
	err = read_rate_value(reader, values[0], &value);
	if (!err)
		err = read_placement(reader, values[1], values[2], &placement);
	if (!err)
		err = find_cpus(reader, node, &placement, &cpus);
	if (err)
		return err;
	err = pmucat_encode(reader->cat, spec, &placement, &configs);
	for (size_t i = 0; !err && i < configs->list.count; i++)
		err = add_rate(reader, &configs->list.items[i], value);
	return place_failure(reader, node, err);
}

static int read_rates(struct reader *reader, const struct pcat_yaml *map)
{
	int err = pcat_yaml_expect(reader->diag, map, PCAT_YAML_MAP, "rates");

	for (size_t i = 0; !err && i < map->children.count; i++) {
		const struct pcat_yaml *event = &map->children.items[i];

		if (pcat_equal_nocase(event->key, keys[DEFAULT]))
			err = read_default(reader, event);
		else if (event->kind != PCAT_YAML_LIST)
			err = read_rate(reader, event->key, event);
		else if (!event->children.count)
			err = pcat_yaml_fail(reader->diag, event, "%s needs a rate",
					     event->key);
		else
			for (size_t j = 0; !err && j < event->children.count; j++)
				err = read_rate(reader, event->key,
						&event->children.items[j]);
	}
	return err;
}

static int read_pinned_pmus(const struct reader *reader, const struct pcat_yaml *node,
			    struct pcat_set *pmus)
{
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_SCALAR, "pmu");

	if (!err)
		err = pcat_select_pmus(reader->arena, reader->machine, node->text, pmus);
	if (!err && pcat_set_is_empty(pmus))
		return pcat_yaml_fail(reader->diag, node, "this machine has no PMU '%s'",
				      node->text);
	return err;
}

/* The node is a number of counters, or a map with that and their place. */
static int read_pinning(const struct reader *reader, struct pcat_yaml node)
{
	static const char *const names[] = { "counters", "cpus", "scope", "pmu" };
	const struct pcat_yaml *values[PCAT_COUNT(names)] = { &node };
	struct pcat_pinning pinning = { 0 };
	struct pmucat_placement placement;
	uint64_t counters = 0;
	int err = 0;

	node.key = keys[PINNED];
	if (node.kind == PCAT_YAML_MAP)
		err = pcat_yaml_pick(reader->diag, &node, names, PCAT_COUNT(names),
				     values);
	if (err)
		return err;
	if (!values[0])
		return pcat_yaml_fail(reader->diag, &node, "pinned needs %s", names[0]);
	err = read_whole(reader, values[0], PCAT_FIRST_FIXED, &counters);
	if (!err)
		err = read_placement(reader, values[1], values[2], &placement);
	if (!err)
		err = find_cpus(reader, &node, &placement, &pinning.cpus);
	if (!err && values[3])
		err = read_pinned_pmus(reader, values[3], &pinning.pmus);
	if (err)
		return err;
	if (!values[3])
		pinning.pmus = reader->machine->cores;
	pinning.counters = (unsigned int)counters;
	return pcat_append(reader->arena, &last_phase(reader)->pinnings, pinning);
}

static int read_pinnings(const struct reader *reader, const struct pcat_yaml *node)
{
	struct pcat_phase *phase = last_phase(reader);
	int err = 0;

	phase->pinnings.items = NULL;
	phase->pinnings.count = phase->pinnings.capacity = 0;
	if (node->kind != PCAT_YAML_LIST)
		return read_pinning(reader, *node);
	for (size_t i = 0; !err && i < node->children.count; i++)
		err = read_pinning(reader, node->children.items[i]);
	return err;
}

static int read_hotplug(const struct reader *reader, const struct pcat_yaml *node,
			bool goes_offline)
{
	struct pmucat_placement placement = { sizeof(placement), node->text, NULL };
	struct pcat_phase *phase = last_phase(reader);
	struct pcat_set before = phase->offline;
	struct pcat_set cpus;
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_SCALAR, node->key);

	if (!err)
		err = find_cpus(reader, node, &placement, &cpus);
	if (!err)
		err = pcat_set_copy(reader->arena, &phase->offline, &before);
	if (!err && goes_offline)
		err = pcat_set_add_all(reader->arena, &phase->offline, &cpus);
	if (err)
		return err;
	if (!goes_offline)
		pcat_set_remove_all(&phase->offline, &cpus);
	if (pcat_set_is_within(&reader->machine->online, &phase->offline))
		return pcat_yaml_fail(reader->diag, node, "%s would leave no CPU online",
				      node->text);
	return 0;
}

static int read_thread_cpu(const struct reader *reader, const struct pcat_yaml *node)
{
	struct pcat_phase *phase = last_phase(reader);
	uint64_t cpu = 0;
	int err = read_whole(reader, node, PCAT_MAX_CPU, &cpu);

	if (err)
		return err;
	phase->thread_cpu = (int)cpu;
	if (!pcat_set_has(&reader->machine->online, phase->thread_cpu) ||
	    pcat_set_has(&phase->offline, phase->thread_cpu))
		return pcat_yaml_fail(reader->diag, node,
				      "no thread can run on CPU %d, which is not online",
				      phase->thread_cpu);
	return 0;
}

static int read_phase(struct reader *reader, const struct pcat_yaml *const *values)
{
	struct pcat_phase *phase = last_phase(reader);
	int err = values[RATES] ? read_rates(reader, values[RATES]) : 0;

	if (!err && values[PINNED])
		err = read_pinnings(reader, values[PINNED]);
	if (!err && values[ONLINE])
		err = read_hotplug(reader, values[ONLINE], false);
	if (!err && values[OFFLINE])
		err = read_hotplug(reader, values[OFFLINE], true);
	if (err || values[THREAD_CPU])
		return err ? err : read_thread_cpu(reader, values[THREAD_CPU]);
	/* The kernel moves a thread off a CPU that goes offline. */
	pcat_set_for_each(cpu, &reader->machine->online)
		if (pcat_set_has(&phase->offline, phase->thread_cpu))
			phase->thread_cpu = cpu;
	return 0;
}

static int read_change(struct reader *reader, const struct pcat_yaml *item)
{
	const struct pcat_yaml *values[KEY_COUNT] = { 0 };
	const struct pcat_phase *before = last_phase(reader);
	struct pcat_phase phase = {
		.pinnings = before->pinnings,
		.offline = before->offline,
		.thread_cpu = before->thread_cpu,
	};
	double seconds = 0;
	int err = pcat_yaml_expect(reader->diag, item, PCAT_YAML_MAP,
				   "an item of the timeline");

	if (!err)
		err = pcat_yaml_pick(reader->diag, item, keys, DEFAULT, values);
	if (err)
		return err;
	if (!values[AT])
		return pcat_yaml_fail(reader->diag, item,
				      "an item of the timeline needs '%s', in seconds",
				      keys[AT]);
	err = read_real(reader, values[AT], "a time in seconds",
			PCAT_MAX_SIMULATED_SECONDS, &seconds);
	if (err)
		return err;
	phase.start = (uint64_t)(seconds * 1e9 + 0.5);
	if (phase.start < before->start)
		return pcat_yaml_fail(
			reader->diag, values[AT],
			"%s is earlier than the item before; put the timeline in order",
			values[AT]->text);
	err = pcat_append(reader->arena, &reader->scenario->phases, phase);
	return err ? err : read_phase(reader, values);
}

static int read_timeline(struct reader *reader, const struct pcat_yaml *list)
{
	int err = pcat_yaml_expect(reader->diag, list, PCAT_YAML_LIST, "timeline");

	if (!err && list->children.count > PCAT_MAX_SIMULATED_CHANGES)
		return pcat_yaml_fail(reader->diag, list,
				      "a timeline has at most %d items",
				      PCAT_MAX_SIMULATED_CHANGES);
	for (size_t i = 0; !err && i < list->children.count; i++)
		err = read_change(reader, &list->children.items[i]);
	return err;
}

static int read_paranoid_level(const struct reader *reader, const struct pcat_yaml *node)
{
	static const char *const levels[] = { "-1", "0", "1", "2", "3", "4" };
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_SCALAR, "paranoid");

	if (err)
		return err;
	for (size_t i = 0; i < PCAT_COUNT(levels); i++) {
		reader->scenario->paranoid_level = (int)i - 1;
		if (pcat_equal(node->text, levels[i]))
			return 0;
	}
	return pcat_yaml_fail(reader->diag, node,
			      "paranoid must be a level from -1 to 4, not '%s'",
			      node->text);
}

int pcat_scenario_init(struct pcat_arena *arena, const struct pcat_machine *machine,
		       struct pcat_scenario *scenario)
{
	struct pcat_phase first = { .thread_cpu = pcat_set_next(&machine->online, -1) };

	*scenario = (struct pcat_scenario){
		.paranoid_level = -1,
		.descriptor_limit = USUAL_DESCRIPTOR_LIMIT,
	};
	return pcat_append(arena, &scenario->phases, first);
}

int pcat_scenario_read(struct pmucat *cat, struct pcat_arena *arena, const char *path,
		       struct pcat_scenario *scenario)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct reader reader = {
		.cat = cat,
		.diag = &cat->diag,
		.arena = arena,
		.scratch = &scratch,
		.machine = &cat->view->machine,
		.scenario = scenario,
	};
	const struct pcat_yaml *values[KEY_COUNT] = { 0 };
	struct pcat_yaml root;
	int err = pcat_yaml_load(reader.diag, &scratch, path, &root);

	if (!err)
		err = pcat_yaml_expect(reader.diag, &root, PCAT_YAML_MAP, "a simulation");
	if (!err)
		err = pcat_yaml_pick(reader.diag, &root, keys + RATES, KEY_COUNT - RATES,
				     values + RATES);
	if (!err && values[DEFAULT])
		err = read_default(&reader, values[DEFAULT]);
	if (!err && values[PARANOID])
		err = read_paranoid_level(&reader, values[PARANOID]);
	if (!err && values[DESCRIPTOR_LIMIT])
		err = read_whole(&reader, values[DESCRIPTOR_LIMIT],
				 USUAL_DESCRIPTOR_LIMIT, &scenario->descriptor_limit);
	if (!err)
		err = read_phase(&reader, values);
	if (!err && values[TIMELINE])
		err = read_timeline(&reader, values[TIMELINE]);
	return err;
}
