/* From configs to the members of groups, each with the attr that counts it. */
#include "catalog/configs.h"
#include "counter/opener.h"

static int add_member(struct pcat_opener *opener, struct pcat_lineup *lineup,
		      const struct pmucat_config *config, struct pmucat_count *total)
{
	struct pcat_member member = {
		.config = config,
		.pmu = &opener->machine->pmus.items[config->pmu_position],
		.name = total ? total->subject->name : config->spec,
		.total = total,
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
	return pcat_append(&opener->scratch, &lineup->members, member);
}

static struct pcat_lineup *find_lineup(struct pcat_opener *opener,
				       const struct pmucat_config *config)
{
	pcat_for_each(lineup, &opener->lineups) {
		const struct pmucat_config *leader = lineup->members.items[0].config;

		if (leader->pmu_position == config->pmu_position &&
		    leader->group == config->group &&
		    (config->group || (!leader->settings.modifiers.pinned &&
				       !config->settings.modifiers.pinned)) &&
		    pcat_set_equal(&leader->cpus, &config->cpus))
			return lineup;
	}
	return NULL;
}

int pcat_line_up(struct pcat_opener *opener)
{
	for (size_t i = 0; i < opener->configs->list.count; i++) {
		const struct pmucat_config *config = &opener->configs->list.items[i];
		struct pcat_lineup *lineup = find_lineup(opener, config);
		struct pcat_lineup fresh = {
			.pmu = &opener->machine->pmus.items[config->pmu_position],
			.cpus = config->cpus,
			.piece_count = 1,
		};
		int err = add_member(opener, lineup ? lineup : &fresh, config,
				     opener->totals[i]);

		if (!err && !lineup)
			err = pcat_append(&opener->scratch, &opener->lineups, fresh);
		if (err)
			return err;
	}
	pcat_for_each(lineup, &opener->lineups) {
		lineup->listed = pcat_alloc(&opener->scratch, lineup->members.count,
					    sizeof(*lineup->listed));
		if (!lineup->listed)
			return -ENOMEM;
	}
	return 0;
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

	/* Only a leader may have these, and they then hold for its group. */
	if (leader_fd >= 0)
		copy.attr.pinned = copy.attr.exclusive = 0;
	return pcat_system_open_event(system, &copy.attr, site.pid, site.cpu, leader_fd);
}
