#include "catalog/metric/inputs.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/tool_events.h"
#include "catalog/metric/constants.h"
#include "sysfs/machine/cpu_models.h"
#include "sysfs/machine/families.h"

static int read_given(struct pcat_input_maker *maker, const char *text)
{
	char *value = pcat_copy(maker->arena, text + (*text == '#'));
	struct pcat_given_constant given = { 0 };
	int err;

	if (!value)
		return -ENOMEM;
	given.name = pcat_trim(strsep(&value, "="));
	err = value && *given.name ? pcat_parse_real(pcat_trim(value), &given.value)
				   : -EINVAL;
	if (err && err != -ENOMEM)
		return pcat_fail(
			maker->view->diag, -EINVAL,
			"'%s' is no constant with a number, such as system_tsc_freq=2.1e9",
			text);
	return err ? err : pcat_append(maker->arena, &maker->given, given);
}

int pcat_read_given_constants(struct pcat_input_maker *maker, const char *const *texts)
{
	int err = 0;

	for (; !err && texts && *texts; texts++)
		err = read_given(maker, *texts);
	return err;
}

/* The last that was given counts. */
static void take_given(struct pcat_input_maker *maker, const char *name,
		       struct pcat_input *input)
{
	pcat_for_each(given, &maker->given) {
		if (!pcat_equal_nocase(given->name, name))
			continue;
		given->is_used = true;
		input->is_given = true;
		input->value = given->value;
	}
}

/* Returns 1 if the input is new and must be filled in, else 0 or an error. */
static int find_input(struct pcat_input_maker *maker, enum pcat_input_kind kind,
		      const char *name, const struct pcat_pmu *core,
		      struct pcat_input **input)
{
	struct pcat_arena *arena = maker->arena;
	const char *key = name ? pcat_format(arena, "%d %d %s", kind,
					     core ? core->position : -1, name)
			       : NULL;

	if (!key)
		return -ENOMEM;
	*input = pcat_map_get(&maker->inputs, key);
	if (*input)
		return 0;
	*input = pcat_new(arena, struct pcat_input);
	if (!*input)
		return -ENOMEM;
	**input = (struct pcat_input){ .kind = kind,
				       .position = maker->program->inputs.count,
				       .name = key + strlen(key) - strlen(name),
				       .value = NAN };
	if (pcat_map_put(arena, &maker->inputs, key, *input) ||
	    pcat_append(arena, &maker->program->inputs, *input))
		return -ENOMEM;
	return 1;
}

static int add_name(struct pcat_input_maker *maker, struct pcat_input *input,
		    const char *name)
{
	return pcat_strings_add(maker->arena, &input->names, "%s", name);
}

int pcat_input_for_fault(struct pcat_input_maker *maker, enum pcat_refusal refusal,
			 const char *problem, const struct pcat_input **input)
{
	struct pcat_input *fault;
	int result = find_input(maker, PCAT_INPUT_FAULT, problem, NULL, &fault);

	if (result < 0)
		return result;
	fault->problem = fault->name;
	fault->refusal = refusal;
	*input = fault;
	return 0;
}

int pcat_input_for_constant(struct pcat_input_maker *maker, const char *name,
			    const struct pcat_pmu *core, const struct pcat_input **input)
{
	const struct pcat_constant *known = pcat_find_constant(name);
	struct pcat_input *made;
	int result;

	if (known)
		name = known->name;
	if (!known || !known->is_of_core)
		core = NULL;
	result = find_input(maker, PCAT_INPUT_CONSTANT, name, core, &made);
	if (result >= 0)
		*input = made;
	if (result <= 0)
		return result;
	if (known)
		made->value = known->read(&maker->view->machine,
					  core ? &core->cpus : NULL, known);
	take_given(maker, name, made);
	made->varies = known && known->varies && !made->is_given;
	made->absence =
		pcat_format(maker->arena, "%s #%s; give it with --set %s=VALUE",
			    known ? "this machine does not tell" : "there is no constant",
			    name, name);
	if (known && known->may_come_late && add_name(maker, made, name))
		return -ENOMEM;
	if (isnan(made->value) && !made->names.count) {
		made->problem = made->absence;
		made->refusal = PCAT_MISSING_PARAMETER;
	}
	return made->absence ? 0 : -ENOMEM;
}

double pcat_tally(const struct pcat_input *input, const struct pcat_set *cpus,
		  const struct pcat_pmu *pmu)
{
	size_t total = 0;

	pcat_for_each(config, &input->configs->list) {
		size_t descriptors = 0;

		if (pmu && config->pmu_position != pmu->position)
			continue;
		pcat_set_for_each(cpu, &config->cpus)
			descriptors += !cpus || pcat_set_has(cpus, cpu);
		if (input->kind == PCAT_INPUT_AGGR_NR)
			total += descriptors;
		else
			total += descriptors || !cpus;
	}
	return total ? (double)total : NAN;
}

int pcat_input_for_tally(struct pcat_input_maker *maker, enum pcat_input_kind kind,
			 const struct pcat_input *event, const struct pcat_input **input)
{
	const char *name = pcat_format(
		maker->arena, "%s(%s)",
		kind == PCAT_INPUT_AGGR_NR ? "aggr_nr" : "source_count", event->name);
	struct pcat_input *made;
	int result = find_input(maker, kind, name, NULL, &made);

	if (result >= 0)
		*input = made;
	if (result <= 0)
		return result;
	made->configs = event->configs;
	made->varies = true;
	made->value = pcat_tally(made, NULL, NULL);
	made->absence = pcat_format(maker->arena, "%s is not known for this place", name);
	return made->absence ? 0 : -ENOMEM;
}

static int input_for_clock(struct pcat_input_maker *maker, enum pcat_tool_event clock,
			   struct pcat_input **input)
{
	const char *name = pcat_tool_event_name(clock);
	int result = find_input(maker, PCAT_INPUT_SECONDS, name, NULL, input);

	if (result <= 0)
		return result;
	(*input)->clock = clock;
	take_given(maker, name, *input);
	(*input)->absence = pcat_format(
		maker->arena, "no %s; count it too, or give it with --set %s=SECONDS",
		name, name);
	return (*input)->absence ? 0 : -ENOMEM;
}

/* If the name has that suffix and *start is still NULL, sets it to the rest. */
static int cut_suffix(struct pcat_arena *arena, const char *name, const char *suffix,
		      char **start)
{
	if (*start || !pcat_has_suffix(name, suffix))
		return 0;
	*start = pcat_copy_bytes(arena, name, strlen(name) - strlen(suffix));
	return *start ? 0 : -ENOMEM;
}

/* event is "NAME" or "PMU/NAME". */
static int input_for_latency(struct pcat_input_maker *maker, char *event,
			     const struct pcat_pmu *core, struct pcat_input **input)
{
	const char *name;
	int result;

	if (strchr(event, '/'))
		core = pcat_machine_find_pmu(&maker->view->machine, strsep(&event, "/"));
	name = pcat_format(maker->arena, "%s:R", event);
	result = find_input(maker, PCAT_INPUT_LATENCY, name, core, input);
	if (result <= 0)
		return result;
	pcat_for_each(latency, &maker->library->latencies) {
		if (isnan((*input)->value) && pcat_equal_nocase(latency->event, event) &&
		    (!core || pcat_set_has(&latency->pmus, core->position)))
			(*input)->value = latency->cycles;
	}
	take_given(maker, name, *input);
	(*input)->absence = pcat_format(
		maker->arena,
		"no table has the retirement latency of %s; give it with --set %s=CYCLES",
		event, name);
	if (!(*input)->absence ||
	    (core && pcat_strings_add(maker->arena, &(*input)->names, "%s/%s/R",
				      core->name, event)))
		return -ENOMEM;
	return add_name(maker, *input, name);
}

int pcat_encode_quietly(struct pcat_view *view, const char *text,
			struct pmucat_configs **configs)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_resolver resolver = pcat_resolver_for(view, &scratch);
	struct pcat_drafts drafts;
	struct pcat_spec spec;
	int err = pcat_spec_parse(view->diag, &scratch, text, &spec);

	resolver.is_quiet = true;
	for (size_t i = 0; !err && i < spec.count; i++)
		err = pcat_resolve_whole(&resolver, &spec.items[i], &drafts);
	return err ? err : pcat_encode_spec(view, text, configs);
}

static int resolve_event(struct pcat_input_maker *maker, struct pcat_input *input)
{
	struct pcat_diag *diag = maker->view->diag;
	struct pmucat_configs *configs;
	int err = pcat_check_work(maker->view, maker->arena->size);

	if (err)
		return err;
	err = maker->probes ? pcat_encode_quietly(maker->view, input->name, &configs)
			    : pcat_encode_spec(maker->view, input->name, &configs);
	if (err && (err == -ENOMEM || !diag->refusal))
		return err;
	if (!err && pcat_configs_give(configs, maker->arena))
		return -ENOMEM;
	if (!err && configs->list.items[configs->list.count - 1].spec_position)
		err = pcat_refuse(diag, PCAT_SYNTAX, "it is more than one event");
	if (err) {
		const char *message = pcat_diag_message(diag);

		input->refusal = diag->refusal;
		input->problem = strstr(message, input->name)
					 ? pcat_copy(maker->arena, message)
					 : pcat_format(maker->arena, "%s: %s",
						       input->name, message);
		pcat_diag_clear(diag);
		return input->problem && input->refusal ? 0 : -ENOMEM;
	}
	input->configs = configs;
	pcat_for_each(config, &configs->list) {
		if (!input->driver_refusal)
			input->driver_refusal = config->driver_refusal;
	}
	input->absence = pcat_format(maker->arena, "no count of %s", input->name);
	if (configs->list.items[0].settings.label)
		err = add_name(maker, input, configs->list.items[0].settings.label);
	return input->absence ? err : -ENOMEM;
}

static int input_for_spec(struct pcat_input_maker *maker, const char *spec,
			  struct pcat_input **input)
{
	int result = find_input(maker, PCAT_INPUT_EVENT, spec, NULL, input);

	if (result <= 0)
		return result;
	return add_name(maker, *input, spec) ? -ENOMEM : resolve_event(maker, *input);
}

/* As in perf, "NAME:k" becomes "PMU/NAME/k", and "NAME/TERMS/" "PMU/NAME,TERMS/". */
static const char *spec_on_pmu(struct pcat_arena *arena, const char *spec,
			       const char *pmu)
{
	const char *slash = strchr(spec, '/');
	const char *colon = strrchr(spec, ':');

	if (slash)
		return pcat_format(arena, "%s/%.*s%s%s", pmu, (int)(slash - spec), spec,
				   slash[1] == '/' ? "" : ",", slash + 1);
	if (colon && !colon[1 + strspn(colon + 1, "ukh")])
		return pcat_format(arena, "%s/%.*s/%s", pmu, (int)(colon - spec), spec,
				   colon + 1);
	return pcat_format(arena, "%s/%s/", pmu, spec);
}

/* Returns 1, 0 or an error. */
static int names_its_pmu(struct pcat_input_maker *maker, const char *spec)
{
	const char *head = pcat_copy_bytes(maker->arena, spec, strcspn(spec, "/"));
	struct pcat_set pmus;

	if (!head || pcat_select_pmus(maker->arena, &maker->view->machine, head, &pmus))
		return -ENOMEM;
	return strchr(spec, '/') && !pcat_set_is_empty(&pmus);
}

static int input_for_event(struct pcat_input_maker *maker, const char *spec,
			   const struct pcat_pmu *core, struct pcat_input **input)
{
	int result = spec ? input_for_spec(maker, spec, input) : -ENOMEM;

	if (result || pcat_set_count(&maker->view->machine.cores) < 2 ||
	    !(*input)->configs ||
	    (*input)->configs->list.items[0].pmu_kind != PCAT_PMU_CORE)
		return result;
	result = names_its_pmu(maker, spec);
	if (result)
		return result < 0 ? result : 0;
	(*input)->is_of_any_core = true;
	return core ? input_for_spec(maker, spec_on_pmu(maker->arena, spec, core->name),
				     input)
		    : 0;
}

static int input_for_first_box(struct pcat_input_maker *maker, const char *spec,
			       struct pcat_input **input)
{
	int err = input_for_spec(maker, spec, input);

	if (err || !(*input)->configs)
		return err;
	return input_for_spec(
		maker,
		spec_on_pmu(maker->arena, spec, (*input)->configs->list.items[0].pmu),
		input);
}

/* Linux's formulas for some CPUs put the CHA's second filter in the first. */
static const char *correct_cha_filter(struct pcat_input_maker *maker, const char *spec)
{
	const char *term = strstr(spec, "config1=0x");
	const char *end = term ? term + strlen("config1=0x") : NULL;
	uint64_t filter;

	if (!term || !pcat_after_prefix(spec, "cha/") ||
	    !(pcat_cpu_model_of(&maker->view->machine, NULL)->quirks &
	      PCAT_UNSHIFTED_CHA_FILTER) ||
	    pcat_read_digits(&end, 16, &filter) || filter > UINT32_MAX)
		return spec;
	return pcat_format(maker->arena, "%.*sconfig1=%#" PRIx64 "%s", (int)(term - spec),
			   spec, filter << 32, end);
}

static int find_for_name(struct pcat_input_maker *maker, const char *name,
			 enum pcat_source source, const struct pcat_pmu *core,
			 struct pcat_input **input)
{
	struct pcat_arena *arena = maker->arena;
	char *latency = NULL;
	char *boxed = NULL;

	if (cut_suffix(arena, name, ":R", &latency) ||
	    cut_suffix(arena, name, "/R", &latency) ||
	    cut_suffix(arena, name, ":retire_latency", &latency) ||
	    cut_suffix(arena, name, "[0]", &boxed) ||
	    cut_suffix(arena, name, ":one_unit", &boxed))
		return -ENOMEM;
	if (latency)
		return input_for_latency(maker, latency, core, input);
	if (boxed)
		return input_for_first_box(maker, boxed, input);
	if (source == PCAT_SOURCE_INTEL && !strcmp(name, "TSC"))
		return input_for_event(
			maker,
			core ? pcat_format(arena, "msr/tsc,cpu=%s/", core->name)
			     : "msr/tsc/",
			core, input);
	return input_for_event(
		maker,
		source == PCAT_SOURCE_LINUX ? correct_cha_filter(maker, name) : name,
		core, input);
}

int pcat_input_for_name(struct pcat_input_maker *maker, const char *name,
			enum pcat_source source, const struct pcat_pmu *core,
			const struct pcat_input **input)
{
	struct pcat_input *found = NULL;
	int err;

	if (pcat_has_suffix(name, ":percore"))
		return pcat_input_for_fault(
			maker, PCAT_UNAVAILABLE,
			pcat_format(
				maker->arena,
				"%s is a core's count in a thread's formula, and counts are summed over one place",
				name),
			input);
	err = find_for_name(maker, name, source, core, &found);
	if (!err && found->configs &&
	    found->configs->list.items[0].pmu_kind == PCAT_PMU_TOOL)
		err = input_for_clock(
			maker, found->configs->list.items[0].settings.tool_event, &found);
	if (err)
		return err;
	*input = found;
	/* With a core PMU, the name as it is written stands for all kinds of core. */
	return core || found->kind == PCAT_INPUT_SECONDS ? 0
							 : add_name(maker, found, name);
}

bool pcat_config_counts_alike(const struct pmucat_config *left,
			      const struct pmucat_config *right)
{
	const struct pcat_settings *first = &left->settings;
	const struct pcat_settings *second = &right->settings;

	return left->pmu_position == right->pmu_position &&
	       !memcmp(first->words, second->words, sizeof(first->words)) &&
	       left->is_generic == right->is_generic &&
	       (!left->is_generic || first->type == second->type) &&
	       first->breakpoint_type == second->breakpoint_type &&
	       first->modifiers.levels == second->modifiers.levels &&
	       first->modifiers.guest == second->modifiers.guest &&
	       first->modifiers.host == second->modifiers.host &&
	       first->modifiers.exclude_idle == second->modifiers.exclude_idle &&
	       pcat_set_equal(&left->cpus, &right->cpus);
}
