/* From a plan to the members of groups, each with the attr that counts it. */
#include "catalog/plan/plan.h"
#include "counter/opener.h"

static int add_member(struct pcat_opener *opener, struct pcat_lineup *lineup,
		      const struct pcat_plan_member *planned)
{
	const struct pmucat_config *config = planned->config;
	struct pmucat_count *total = planned->position == PCAT_ADDED_LEADER
					     ? NULL
					     : opener->totals[planned->position];
	struct pcat_member member = {
		.config = config,
		.pmu = &opener->machine->pmus.items[config->pmu_position],
		.name = total ? total->subject->name : config->spec,
		.total = total,
		.needs_leader = planned->needs_leader,
	};
	struct perf_event_attr *attr = &member.attr.attr;
	int err = pmucat_fill_attr(opener->cat, config, attr, sizeof(member.attr));

	if (err)
		return err;
	attr->read_format = PCAT_READ_FORMAT;
	/* These concern sampling, and x86 refuses a precise event that does not sample.
	 */
	attr->sample_period = 0;
	attr->freq = 0;
	attr->precise_ip = 0;
	/* Only a leader may have these, and they then hold for its group. */
	if (lineup->members.count) {
		attr->pinned &= !lineup->members.items[0].attr.attr.pinned;
		attr->exclusive &= !lineup->members.items[0].attr.attr.exclusive;
	}
	return pcat_append(&opener->scratch, &lineup->members, member);
}

static int add_lineup(struct pcat_opener *opener, const struct pmucat_group *group)
{
	struct pcat_lineup lineup = {
		.pmu = &opener->machine->pmus.items[group->pmu_position],
		.cpus = group->cpus,
		.piece_count = 1,
		.listed = pcat_alloc(&opener->scratch, group->members.count,
				     sizeof(*lineup.listed)),
	};

	if (lineup.pmu->kind == PCAT_PMU_GPU)
		return 0;
	pcat_for_each(planned, &group->members) {
		int err = add_member(opener, &lineup, planned);

		if (err)
			return err;
	}
	return lineup.listed ? pcat_append(&opener->scratch, &opener->lineups, lineup)
			     : -ENOMEM;
}

int pcat_line_up(struct pcat_opener *opener)
{
	/* A thread takes one descriptor for all of a PMU's CPUs, but one each for a part.
	 */
	unsigned int flags = opener->options.target == PMUCAT_TARGET_CPUS
				     ? 0
				     : PCAT_PLAN_WHOLE_CONFIGS;
	int err = pcat_plan_configs(opener->cat, opener->configs, flags, &opener->plan);

	for (size_t i = 0; !err && i < opener->plan->groups.count; i++)
		err = add_lineup(opener, &opener->plan->groups.items[i]);
	return err;
}

size_t pcat_list_piece(const struct pcat_lineup *lineup, size_t piece)
{
	struct pcat_member *leader = lineup->members.items;
	size_t count = 0;

	pcat_for_each(member, &lineup->members)
		if (!count && member->needs_leader && member->piece == piece &&
		    leader->piece != piece)
			lineup->listed[count++] = leader;
	pcat_for_each(member, &lineup->members)
		if (!member->is_refused && member->piece == piece)
			lineup->listed[count++] = member;
	return count;
}

int pcat_open_member(const struct pcat_system *system, const struct pcat_member *member,
		     struct pcat_site site, int leader_fd)
{
	/* The kernel may write to it. */
	union pcat_attr copy = member->attr;

	return pcat_system_open_event(system, &copy.attr, site.pid, site.cpu, leader_fd);
}
