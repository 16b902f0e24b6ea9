/* From a plan to the members of groups, each with the attr that counts it. */
#include "catalog/plan/plan.h"
#include "counter/opener.h"

/* Arm's driver lets user space read only the counters whose events ask for that. */
static void ask_for_user_access(const struct pcat_opener *opener,
				struct pcat_counter *counter)
{
	const struct pcat_field *field =
		pcat_layout_find_field(counter->pmu->layout, "rdpmc");

	if (pcat_reads_in_user_space(opener) && field && field->word == 1)
		counter->attr.attr.config1 |= field->bits;
}

static int add_member(struct pcat_opener *opener, struct pcat_group *group,
		      const struct pcat_plan_member *planned)
{
	const struct pmucat_config *config = planned->config;
	struct pmucat_count *total = planned->position == PCAT_ADDED_LEADER
					     ? NULL
					     : opener->totals[planned->position];
	struct pcat_counter counter = {
		.config = config,
		.pmu = &opener->machine->pmus.items[config->pmu_position],
		.name = total ? total->info->name : config->spec,
		.total = total,
		.needs_leader = planned->needs_leader,
	};
	struct perf_event_attr *attr = &counter.attr.attr;
	int err = pmucat_fill_attr(opener->cat, config, attr, sizeof(counter.attr));

	if (err)
		return err;
	attr->read_format = PCAT_READ_FORMAT;
	ask_for_user_access(opener, &counter);
	/* Only a leader may have these, and they then hold for its group. */
	if (group->members.count) {
		attr->pinned &= !group->members.items[0].attr.attr.pinned;
		attr->exclusive &= !group->members.items[0].attr.attr.exclusive;
	}
	return pcat_append(&opener->scratch, &group->members, counter);
}

static int add_group(struct pcat_opener *opener, const struct pmucat_group *planned)
{
	struct pcat_group group = {
		.pmu = &opener->machine->pmus.items[planned->pmu_position],
		.cpus = planned->cpus,
		.subgroup_count = 1,
		.listed = pcat_alloc(&opener->scratch, planned->members.count,
				     sizeof(*group.listed)),
	};

	if (group.pmu->kind == PCAT_PMU_GPU)
		return 0;
	pcat_for_each(member, &planned->members) {
		int err = add_member(opener, &group, member);

		if (err)
			return err;
	}
	return group.listed ? pcat_append(&opener->scratch, &opener->groups, group)
			    : -ENOMEM;
}

int pcat_add_groups(struct pcat_opener *opener)
{
	/* Cutting a config up would cost a thread one descriptor for each CPU. */
	unsigned int flags = pcat_counts_on_cpus(opener) ? 0 : PCAT_PLAN_WHOLE_CONFIGS;
	int err = pcat_plan_configs(opener->cat, opener->configs, flags, &opener->plan);

	for (size_t i = 0; !err && i < opener->plan->groups.count; i++)
		err = add_group(opener, &opener->plan->groups.items[i]);
	return err;
}

size_t pcat_list_subgroup(const struct pcat_group *group, size_t subgroup)
{
	struct pcat_counter *leader = group->members.items;
	size_t count = 0;

	pcat_for_each(counter, &group->members)
		if (!count && counter->needs_leader && counter->subgroup == subgroup &&
		    leader->subgroup != subgroup)
			group->listed[count++] = leader;
	pcat_for_each(counter, &group->members)
		if (!counter->is_refused && counter->subgroup == subgroup)
			group->listed[count++] = counter;
	return count;
}

int pcat_open_counter(const struct pcat_system *system,
		      const struct pcat_counter *counter, struct pcat_target target,
		      int leader_fd)
{
	/* The kernel may write to it. */
	union pcat_whole_attr copy = counter->attr;

	return pcat_system_open_event(system, &copy.attr, target.pid, target.cpu,
				      leader_fd,
				      target.is_cgroup ? PERF_FLAG_PID_CGROUP : 0);
}
