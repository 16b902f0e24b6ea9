/* From specs to open counters. */
#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "base/text.h"
#include "catalog/encode/placement.h"
#include "catalog/handle/view.h"
#include "catalog/plan/plan.h"
#include "counter/doctor/access.h"
#include "counter/mali/backend.h"
#include "counter/opener.h"
#include "counter/perf/cgroup.h"
#include "counter/simulation/kernel.h"

/* Built-in aliases. The first has a stand-in. */
static const char *const default_set[] = {
	"ref_cycles", "instructions", "branches",     "branch_mispredicts",
	"bus_cycles", "cache_refs",   "cache_misses", "l3_load",
	"l3_store",   "page_fault",   "migration",    NULL,
};
#define STAND_IN "cycles"

static int need_host(struct pmucat *cat)
{
	int err = pcat_need_view(cat);

	if (err || pcat_view_is_host(cat->view))
		return err;
	return pcat_fail(
		&cat->diag, -EINVAL,
		"events open only on this host, not on a tree, a file or a stored machine; 'pmucat stat --simulate' and 'pmucat plan' work for any");
}

static int check_options(struct pcat_diag *diag,
			 const struct pmucat_counter_options *options)
{
	enum pmucat_target target = options->target;

	if ((unsigned int)target > PMUCAT_TARGET_CGROUP)
		return pcat_fail(diag, -EINVAL, "%d is no enum pmucat_target",
				 (int)target);
	if (options->flags & ~(uint64_t)(PMUCAT_TIMED | PMUCAT_READ_IN_USER_SPACE))
		return pcat_fail(diag, -EINVAL, "a flag is no enum pmucat_counter_flag");
	if ((options->flags & PMUCAT_READ_IN_USER_SPACE) &&
	    target != PMUCAT_TARGET_THREAD)
		return pcat_fail(diag, -EINVAL,
				 "PMUCAT_READ_IN_USER_SPACE needs PMUCAT_TARGET_THREAD");
	if ((options->cpus || options->scope) && target != PMUCAT_TARGET_CPUS &&
	    target != PMUCAT_TARGET_CGROUP)
		return pcat_fail(
			diag, -EINVAL,
			"cpus and scope need PMUCAT_TARGET_CPUS or PMUCAT_TARGET_CGROUP");
	if (options->constants && *options->constants && !options->metrics)
		return pcat_fail(diag, -EINVAL, "constants need metrics");
	if (options->cgroup && target != PMUCAT_TARGET_CGROUP)
		return pcat_fail(diag, -EINVAL, "a cgroup needs PMUCAT_TARGET_CGROUP");
	if (target == PMUCAT_TARGET_CGROUP && !(options->cgroup && *options->cgroup))
		return pcat_fail(diag, -EINVAL,
				 "the cgroup's name is empty; the root cgroup is /");
	if (options->pid && target != PMUCAT_TARGET_PROCESS &&
	    target != PMUCAT_TARGET_COMMAND)
		return pcat_fail(
			diag, -EINVAL,
			"a pid needs PMUCAT_TARGET_PROCESS or PMUCAT_TARGET_COMMAND");
	if (options->pid < 0 || (!options->pid && target == PMUCAT_TARGET_COMMAND))
		return pcat_fail(diag, -EINVAL, "the pid must be positive, not %d",
				 options->pid);
	return 0;
}

static void release_opener(struct pcat_opener *opener)
{
	pcat_system_close(opener->system, &opener->cgroup_fd);
	pcat_counters_close(NULL, opener->counters);
	pmucat_plan_free(opener->plan);
	pmucat_configs_free(opener->configs);
	pcat_arena_release(&opener->scratch);
}

static int find_topology(struct pcat_opener *opener)
{
	const struct pmucat_placement placement = pcat_placement_of(opener);
	struct pcat_view *view = opener->cat->view;
	struct pcat_resolver resolver = pcat_resolver_for(view, &opener->scratch);
	struct pcat_placement place;
	struct pcat_set cpus;
	int err = pcat_placement_parse(&resolver, &placement, &place);

	opener->machine = &view->machine;
	opener->sockets = view->sockets;
	if (!err)
		err = pcat_placement_wanted(&resolver, &place, &cpus);
	if (!err)
		err = pcat_set_copy(&opener->counters->arena, &opener->counters->cpus,
				    &cpus);
	return err ? err
		   : pcat_list_parts(&opener->scratch, opener->machine, PCAT_LEVEL_NODE,
				     &opener->nodes);
}

static int take_warnings(const struct pcat_opener *opener)
{
	struct pmucat_counters *counters = opener->counters;

	pcat_for_each(warning, &opener->configs->warnings)
		if (pcat_strings_add(&counters->arena, &counters->warnings, "%s",
				     *warning))
			return -ENOMEM;
	return 0;
}

/* The encoder refuses other events for this, but tool events need no CPU there. */
static int need_a_cpu(const struct pcat_opener *opener)
{
	const char *place =
		opener->options.cpus ? opener->options.cpus : opener->options.scope;

	if (!place || !pcat_set_is_empty(&opener->counters->cpus))
		return 0;
	return pcat_refuse(opener->diag, PCAT_NO_CPU, "no CPU to count is online in %s",
			   place);
}

/* All that comes before the first open. */
static int prepare(struct pcat_opener *opener, const char *const *specs)
{
	const struct pmucat_placement placement = pcat_placement_of(opener);
	struct pmucat_counters *counters = calloc(1, sizeof(*counters));
	struct pcat_encode_options encoding = { .skips_unavailable = true,
						.is_for_counting = true };
	int err;

	if (!counters)
		return -ENOMEM;
	counters->system = opener->system;
	if (opener->system->simulation)
		opener->system->simulation->references++;
	counters->opened_in = pcat_process_generation();
	counters->counts_opener = !pcat_counts_on_cpus(opener) && !opener->options.pid;
	opener->counters = counters;
	opener->diag = &opener->cat->diag;
	err = pcat_need_view(opener->cat);
	if (!err)
		err = find_topology(opener);
	while (specs && specs[encoding.user_specs])
		encoding.user_specs++;
	if (!err && opener->options.metrics)
		err = pcat_add_metric_specs(opener, &specs);
	if (!err)
		err = pcat_encode_with(opener->cat, specs, &placement, encoding,
				       &opener->configs);
	if (!err)
		err = need_a_cpu(opener);
	if (err)
		return err;
	err = pcat_add_totals(opener);
	if (!err && counters->metrics)
		pcat_find_metric_totals(counters);
	if (!err)
		err = take_warnings(opener);
	return err ? err : pcat_add_groups(opener);
}

static int refuse_uncore_for_tasks(const struct pcat_opener *opener)
{
	if (opener->options.target == PMUCAT_TARGET_CPUS)
		return 0;
	pcat_for_each(config, &opener->configs->list)
		if (config->pmu_kind == PCAT_PMU_UNCORE)
			return pcat_fail(
				opener->diag, -EINVAL,
				"cannot count %s: PMU %s counts for a part of the machine, not for one %s; count CPUs instead (-a, -C or --scope)",
				config->spec, config->pmu,
				opener->options.cgroup ? "cgroup" : "process");
	return 0;
}

static int fail_unavailable(const struct pcat_opener *opener,
			    const struct pcat_count_info *info)
{
	pcat_diag_set(opener->diag, PCAT_UNAVAILABLE, "cannot count %s: %s", info->name,
		      info->problem);
	return pcat_negative(info->refusal);
}

/* With nothing open, a denial tells more than the PMU that some of the events lack. */
static int fail_for_all(const struct pcat_opener *opener)
{
	pcat_for_each(total, &opener->counters->totals)
		if (pcat_is_denial((*total)->info->refusal))
			return fail_unavailable(opener, (*total)->info);
	return fail_unavailable(opener, opener->counters->totals.items[0]->info);
}

static int finish_total(const struct pcat_opener *opener, struct pmucat_count *total)
{
	struct pmucat_counters *counters = opener->counters;
	const struct pcat_count_info *info = total->info;

	if (pcat_count_finish(&counters->arena, total))
		return -ENOMEM;
	pcat_for_each(part, &total->parts[PMUCAT_PER_PMU]) {
		part->pmu = opener->machine->pmus.items[part->part_number].name;
		if (pcat_adopt(&counters->arena, &part->pmu))
			return -ENOMEM;
	}
	if (!info->problem)
		return 0;
	return pcat_strings_add(&counters->arena, &counters->warnings,
				"%s is counted only in part: %s", info->name,
				info->problem);
}

static int finish_totals(const struct pcat_opener *opener)
{
	struct pmucat_counters *counters = opener->counters;
	bool is_any_open = false;

	pcat_for_each(total, &counters->totals) {
		if (!(*total)->slots.count)
			continue;
		is_any_open = true;
		if (finish_total(opener, *total))
			return -ENOMEM;
	}
	return is_any_open ? 0 : fail_for_all(opener);
}

/* duration_time, user_time and system_time, which no PMU counts. */
static int open_tool_events(struct pcat_opener *opener)
{
	struct pmucat_counters *counters = opener->counters;
	int err = opener->options.flags & PMUCAT_TIMED ? pcat_time_counters(counters) : 0;

	for (size_t i = 0; !err && i < opener->configs->list.count; i++) {
		enum pcat_tool_event event =
			opener->configs->list.items[i].settings.tool_event;
		struct pmucat_count *total = opener->totals[i];

		if (event == PCAT_DURATION_TIME) {
			err = pcat_time_counters(counters);
			if (!err)
				err = pcat_append(&counters->arena, &total->slots,
						  pcat_slot_of(counters->wall_time, 0));
		} else if (event) {
			err = pcat_count_cpu_time(opener, total, event == PCAT_USER_TIME);
		}
	}
	return err;
}

static int open_perf_events(struct pcat_opener *opener)
{
	int err = refuse_uncore_for_tasks(opener);

	if (!err && opener->options.cgroup)
		err = pcat_open_cgroup(opener->diag, opener->system,
				       opener->options.cgroup, &opener->cgroup_fd);
	if (!err)
		err = pcat_budget_descriptors(opener);
	if (!err)
		err = pcat_admit_counters(opener);
	for (size_t i = 0; !err && i < opener->groups.count; i++)
		err = pcat_fit_group(opener, &opener->groups.items[i]);
	return err ? err : pcat_attach(opener);
}

/* Only an open tells whether the kernel has reference cycles. */
static int choose_default_set(const struct pcat_system *system, struct pmucat *cat,
			      const char **specs)
{
	int err = pcat_probe(system, cat, default_set[0]);

	memcpy(specs, default_set, sizeof(default_set));
	if (err && err != -ENOMEM) {
		err = pcat_probe(system, cat, STAND_IN);
		if (!err)
			specs[0] = STAND_IN;
	}
	return err == -ENOMEM ? err : 0;
}

int pcat_counters_open(const struct pcat_system *system, struct pmucat *cat,
		       const char *const *specs,
		       const struct pmucat_counter_options *options,
		       struct pmucat_counters **counters)
{
	struct pcat_opener opener = { .cat = cat, .system = system, .cgroup_fd = -1 };
	const char *default_specs[PCAT_COUNT(default_set)];
	int err = pcat_copy_options(&cat->diag, &opener.options, sizeof(opener.options),
				    options);

	if (!err)
		err = check_options(&cat->diag, &opener.options);
	if (!err && !specs && !opener.options.metrics) {
		err = choose_default_set(system, cat, default_specs);
		specs = default_specs;
	}
	if (!err)
		err = prepare(&opener, specs);
	/* CPU events start last and stop first, so that they leave the other work out. */
	if (!err)
		err = pcat_open_gpus(&opener);
	if (!err)
		err = open_tool_events(&opener);
	if (!err)
		err = open_perf_events(&opener);
	if (!err)
		err = finish_totals(&opener);
	if (!err) {
		*counters = opener.counters;
		opener.counters = NULL;
	}
	release_opener(&opener);
	return pcat_done(&cat->diag, err);
}

/* The options' simulated kernel, else the running one. */
static int choose_system(struct pmucat *cat, const struct pmucat_counter_options *given,
			 const struct pcat_system **system)
{
	struct pmucat_counter_options options;
	int err = pcat_copy_options(&cat->diag, &options, sizeof(options), given);

	if (err)
		return err;
	*system = options.simulation ? &options.simulation->system : pcat_real_system();
	return options.simulation ? pcat_simulation_serve(options.simulation, cat)
				  : need_host(cat);
}

int pmucat_counters_open(struct pmucat *cat, const char *const *specs,
			 const struct pmucat_counter_options *options,
			 struct pmucat_counters **counters)
{
	struct pmucat_options own_options = {
		.size = sizeof(own_options),
		.flags = PMUCAT_NO_CATALOG,
	};
	struct pmucat *own = NULL;
	const struct pcat_system *system = NULL;
	int err = cat ? 0 : pmucat_open(&own_options, &own);

	cat = cat ? cat : own;
	if (!err)
		err = pcat_done(&cat->diag, choose_system(cat, options, &system));
	if (!err)
		err = pcat_counters_open(system, cat, specs, options, counters);
	pmucat_close(own);
	return err;
}

int pmucat_counters_close(struct pmucat *cat, struct pmucat_counters *counters)
{
	int err = pcat_counters_close(cat ? &cat->diag : NULL, counters);

	return cat ? pcat_done(&cat->diag, err) : err;
}

/* Counting would split such a group and warn, but a probe asks whether it opens whole. */
static int try_braces(struct pcat_opener *opener)
{
	pcat_for_each(group, &opener->groups) {
		const struct pcat_counter *last =
			&group->members.items[group->members.count - 1];
		int err;

		if (!last->config->group ||
		    (last->config->settings.modifiers.perf_flags & PCAT_WEAK_GROUP))
			continue;
		err = pcat_fit_group(opener, group);
		if (err)
			return err;
		if (group->subgroup_count > 1)
			return pcat_refuse(
				opener->diag, PCAT_UNAVAILABLE,
				"the kernel refuses the {} group of %s, or never runs it; split it",
				last->name);
	}
	return 0;
}

static int try_each_event(struct pcat_opener *opener)
{
	int err = pcat_open_gpus(opener);

	if (!err)
		err = pcat_admit_counters(opener);
	if (err)
		return err;
	pcat_for_each(total, &opener->counters->totals)
		if ((*total)->info->problem)
			return fail_unavailable(opener, (*total)->info);
	return try_braces(opener);
}

static int probe_for(const struct pcat_system *system, struct pmucat *cat,
		     const char *spec, enum pmucat_target target)
{
	struct pcat_opener opener = {
		.cat = cat,
		.system = system,
		.options.target = target,
		.descriptors_needed = 2,
		.cgroup_fd = -1,
	};
	const char *specs[] = { spec, NULL };
	int err = prepare(&opener, specs);

	if (!err)
		err = try_each_event(&opener);
	release_opener(&opener);
	return err;
}

int pcat_probe(const struct pcat_system *system, struct pmucat *cat, const char *spec)
{
	int err = probe_for(system, cat, spec, PMUCAT_TARGET_THREAD);

	/* Some PMUs count only for whole CPUs without saying so in sysfs. */
	if (err == -EINVAL)
		err = probe_for(system, cat, spec, PMUCAT_TARGET_CPUS)
			      ? probe_for(system, cat, spec, PMUCAT_TARGET_THREAD)
			      : 0;
	return pcat_done(&cat->diag, err);
}

int pmucat_probe(struct pmucat *cat, const char *spec)
{
	int err = need_host(cat);

	return err ? pcat_done(&cat->diag, err)
		   : pcat_probe(pcat_real_system(), cat, spec);
}
