#include <string.h>

#include "base/limits.h"
#include "catalog/plan/planner.h"

static const struct pcat_modifiers *modifiers_of(const struct pcat_plan_request *request)
{
	return &request->config->settings.modifiers;
}

static bool is_among(const struct pcat_plan_requests *members,
		     const struct pcat_plan_request *request)
{
	pcat_for_each(member, members) {
		if (*member == request)
			return true;
	}
	return false;
}

void pcat_schedule_pinned(const struct pcat_pmu_plan *pmu_plan,
			  const struct pcat_set *cpus,
			  const struct pcat_plan_requests *members,
			  struct pcat_schedule *schedule)
{
	struct pcat_shortage shortage;

	*schedule = (struct pcat_schedule){ 0 };
	if (pmu_plan->supply.watchdog)
		pcat_schedule_add(schedule, &pmu_plan->supply.watchdog_demand,
				  PCAT_PINNED_OWNER, &shortage);
	/* One that does not fit is refused when its own group is added. */
	pcat_for_each(pinned, &pmu_plan->pinned) {
		if ((*pinned)->demand.width &&
		    pcat_set_is_within(cpus, &(*pinned)->config->cpus) &&
		    !is_among(members, *pinned))
			pcat_schedule_add(schedule, &(*pinned)->demand, PCAT_PINNED_OWNER,
					  &shortage);
	}
}

/*
 * slots, or a top-down event that lacks it. Else the first event with a device filter,
 * which the driver wants on the leader, or else the first hardware event.
 */
static const struct pcat_plan_request *
choose_leader(const struct pcat_plan_requests *members)
{
	const struct pcat_plan_request *hardware = NULL;
	const struct pcat_plan_request *topdown = NULL;
	const struct pcat_plan_request *slots = NULL;
	const struct pcat_plan_request *filtered = NULL;

	for (size_t i = members->count; i--;) {
		const struct pcat_plan_request *member = members->items[i];

		hardware = member->is_software ? hardware : member;
		topdown = pcat_is_topdown(&member->demand) ? member : topdown;
		slots = pcat_is_slots(&member->demand) ? member : slots;
		filtered = member->demand.values[PCAT_DEVICE_FILTER].bits ? member
									  : filtered;
	}
	if (topdown)
		return slots ? slots : topdown;
	if (filtered)
		return filtered;
	return hardware ? hardware : members->items[0];
}

/* It counts where the top-down event does, and in the same modes. */
static const struct pmucat_config *make_slots(struct pcat_arena *arena,
					      const struct pmucat_config *topdown)
{
	static const struct pcat_definition definition = {
		.name = "slots",
		.target = "",
		.terms = "event=0x0,umask=0x4",
		.description = "Issue slots, of which the top-down events are shares",
		.counters = "fixed",
	};
	struct pmucat_config *slots = pcat_new(arena, struct pmucat_config);
	struct pmucat_event *event = pcat_new(arena, struct pmucat_event);

	if (!slots || !event)
		return NULL;
	*event = (struct pmucat_event){
		.entry = { .definition = &definition,
			   .source = PCAT_SOURCE_BUILTIN,
			   .generic_type = PCAT_OWN_TYPE },
		.pmu = topdown->pmu,
		.spec = definition.name,
	};
	*slots = *topdown;
	slots->event = event;
	slots->spec = definition.name;
	slots->has_own_terms = false;
	slots->settings = (struct pcat_settings){
		.type = topdown->settings.type,
		.words = { PCAT_SLOTS_CODE },
		.modifiers = topdown->settings.modifiers,
	};
	return slots;
}

static int add_member(struct pcat_arena *arena, struct pmucat_group *group,
		      const struct pcat_plan_request *request)
{
	struct pcat_plan_member member = { .config = request->config,
					   .position = request->position,
					   .needs_leader =
						   pcat_is_topdown(&request->demand) };

	return pcat_append(arena, &group->members, member);
}

static int add_members(struct pcat_arena *arena, const struct pcat_plan_requests *members,
		       struct pmucat_group *group)
{
	const struct pcat_plan_request *leader = choose_leader(members);
	struct pcat_plan_request added = { .position = PCAT_ADDED_LEADER };

	if (pcat_is_topdown(&leader->demand)) {
		added.config = make_slots(arena, leader->config);
		leader = &added;
	}
	if (!leader->config || add_member(arena, group, leader))
		return -ENOMEM;
	pcat_for_each(member, members) {
		if (*member != leader && add_member(arena, group, *member))
			return -ENOMEM;
	}
	return 0;
}

static int warn_of_supply(struct pmucat_plan *plan, const struct pcat_supply *supply,
			  const struct pmucat_config *member)
{
	struct pcat_arena *arena = &plan->arena;
	const char *label = pcat_pmu_label(supply->counters.pmu);
	int err = 0;

	if (supply->counters.basis == PCAT_ASSUMED)
		err = pcat_strings_add(
			arena, &plan->warnings,
			"assumed that %s has %d general counters; %s", label,
			supply->counters.general,
			supply->counters.design->flags & PCAT_DOUBLES_WITHOUT_SMT
				? "it has twice as many if the firmware turned SMT off"
				: "no imported table tells");
	if (!err && supply->watchdog == PCAT_WATCHDOG_LIKELY)
		err = pcat_strings_add(
			arena, &plan->warnings,
			"assumed that the NMI watchdog holds a counter of %s; this machine does not tell",
			label);
	if (!err && supply->watchdog && member->settings.modifiers.exclusive)
		err = pcat_strings_add(
			arena, &plan->warnings,
			"%s is exclusive, so it never counts beside the NMI watchdog; 'sysctl kernel.nmi_watchdog=0' stops that",
			member->spec);
	return err;
}

static int compare_requests(const void *left, const void *right)
{
	const struct pcat_plan_request *first =
		*(const struct pcat_plan_request *const *)left;
	const struct pcat_plan_request *second =
		*(const struct pcat_plan_request *const *)right;
	int order = pcat_compare_demands(&first->demand, &second->demand);

	return order ? order
		     : (first->position > second->position) -
			       (first->position < second->position);
}

/* A driver that assigns counters in order needs the most confined events first. */
static int order_members(struct pcat_arena *arena, const struct pcat_supply *supply,
			 const struct pcat_plan_requests *members,
			 struct pcat_plan_requests *ordered)
{
	*ordered = *members;
	if (!(supply->counters.design->flags & PCAT_ASSIGNS_IN_ORDER) ||
	    members->items[0]->config->group)
		return 0;
	ordered->items = pcat_alloc(arena, members->count, sizeof(void *));
	if (!ordered->items)
		return -ENOMEM;
	memcpy(ordered->items, members->items, members->count * sizeof(void *));
	pcat_sort(ordered, compare_requests);
	return 0;
}

int pcat_add_group(struct pcat_planner *planner, const struct pcat_pmu_plan *pmu_plan,
		   const struct pcat_plan_requests *members, const struct pcat_set *cpus)
{
	static const char *const bases[] = { [PCAT_FROM_MACHINE] = "machine",
					     [PCAT_FROM_TABLE] = "table",
					     [PCAT_BUILT_IN] = "built-in",
					     [PCAT_ASSUMED] = "assumed" };
	struct pcat_arena *arena = &planner->plan->arena;
	const struct pcat_supply *supply = &pmu_plan->supply;
	struct pcat_plan_requests ordered;
	struct pmucat_group group = {
		.pmu_position = supply->counters.pmu->position,
		.cpus_text = pcat_set_text(arena, cpus),
		.first_position = members->items[0]->position,
		.counters = supply->counters.general,
		.counters_source = bases[supply->counters.basis],
	};

	if (!group.cpus_text || pcat_set_copy(arena, &group.cpus, cpus) ||
	    order_members(planner->scratch, supply, members, &ordered) ||
	    add_members(arena, &ordered, &group) ||
	    warn_of_supply(planner->plan, supply, members->items[0]->config))
		return -ENOMEM;
	return pcat_append(arena, &planner->plan->groups, group);
}

/* Returns false, and sets the shortage, if they do not all fit. */
static bool schedule_members(struct pcat_schedule *schedule,
			     const struct pcat_plan_requests *members,
			     struct pcat_shortage *shortage)
{
	pcat_for_each(member, members) {
		if (!pcat_schedule_add(schedule, &(*member)->demand, (*member)->position,
				       shortage))
			return false;
	}
	return true;
}

static void print_counters(struct pcat_buffer *text, uint64_t counters)
{
	uint64_t general = counters & PCAT_GENERAL;
	uint64_t fixed = (counters & (PCAT_TOPDOWN(0) - 1)) >> PCAT_FIRST_FIXED;

	if (general) {
		pcat_buffer_add(text, general & (general - 1) ? "counters " : "counter ");
		pcat_set_print(text, &(struct pcat_set){ &general, 1 });
	}
	if (fixed) {
		pcat_buffer_printf(text, "%sfixed counter%s ", general ? " and " : "",
				   fixed & (fixed - 1) ? "s" : "");
		pcat_set_print(text, &(struct pcat_set){ &fixed, 1 });
	}
}

static void print_shortage(struct pcat_buffer *text,
			   const struct pcat_plan_requests *members,
			   const struct pcat_schedule *pinned,
			   const struct pcat_shortage *shortage)
{
	size_t held = pcat_schedule_count_confined(pinned, shortage->counters);
	size_t wanted = 0;

	if (shortage->registers) {
		pcat_buffer_add(text, shortage->registers->shortage);
		return;
	}
	if (!shortage->counters) {
		pcat_buffer_printf(text, "a group has at most %d events",
				   PCAT_MAX_GROUP_MEMBERS);
		return;
	}
	if (shortage->counters >= PCAT_TOPDOWN(0)) {
		pcat_buffer_add(text, "a top-down event can be on the PMU only once");
		return;
	}
	pcat_for_each(member, members) {
		if (!((*member)->demand.counters & ~shortage->counters))
			wanted += (*member)->demand.width;
	}
	pcat_buffer_printf(text, "it needs %zu counter%s, but can use only ", wanted,
			   wanted == 1 ? "" : "s");
	print_counters(text, shortage->counters);
	if (held)
		pcat_buffer_printf(text, ", with %zu held by pinned events", held);
}

/* The members of a user's group keep their order, which matters to some drivers. */
static bool fits_in_order(const struct pcat_supply *supply,
			  const struct pcat_plan_requests *members)
{
	uint64_t used = 0;

	if (!(supply->counters.design->flags & PCAT_ASSIGNS_IN_ORDER) ||
	    !members->items[0]->config->group)
		return true;
	pcat_for_each(member, members) {
		uint64_t choices = (*member)->demand.counters & ~used;

		if ((*member)->demand.width && !choices)
			return false;
		used |= choices & -choices;
	}
	return true;
}

struct misfit {
	struct pcat_buffer reason; /* empty if they fit */
	bool is_certain;
};

static void find_misfit(const struct pcat_pmu_plan *pmu_plan,
			const struct pcat_plan_requests *members,
			const struct pcat_set *cpus, struct misfit *misfit)
{
	struct pcat_pmu_plan unwatched = *pmu_plan;
	struct pcat_shortage shortage;
	struct pcat_schedule pinned;
	struct pcat_schedule schedule;

	pcat_schedule_pinned(pmu_plan, cpus, members, &schedule);
	if (schedule_members(&schedule, members, &shortage)) {
		misfit->is_certain = !fits_in_order(&pmu_plan->supply, members);
		if (misfit->is_certain)
			pcat_buffer_add(
				&misfit->reason,
				"the driver hands out counters in order, so the events that can use the fewest must come first");
		return;
	}
	misfit->is_certain = pmu_plan->supply.counters.basis != PCAT_ASSUMED;
	unwatched.supply.watchdog = PCAT_NO_WATCHDOG;
	pcat_schedule_pinned(&unwatched, cpus, members, &pinned);
	schedule = pinned;
	if (schedule_members(&schedule, members, &shortage)) {
		misfit->is_certain &= pmu_plan->supply.watchdog == PCAT_WATCHDOG_ON;
		pcat_buffer_add(
			&misfit->reason,
			"it needs the counter that the NMI watchdog holds ('sysctl kernel.nmi_watchdog=0' frees it)");
		return;
	}
	/* Of the counters, only the number of general ones is ever in doubt. */
	misfit->is_certain |= !(shortage.counters & PCAT_GENERAL);
	if (shortage.registers && shortage.registers->is_assumed)
		misfit->is_certain = false;
	print_shortage(&misfit->reason, members, &pinned, &shortage);
}

/* What the kernel refuses however many counters it has, or NULL. */
static const char *find_conflict(const struct pcat_plan_requests *members)
{
	const struct pcat_plan_request *leader = choose_leader(members);

	pcat_for_each(member, members) {
		if (!pcat_set_equal(&(*member)->config->cpus, &leader->config->cpus))
			return "its events are on different CPUs; give them all the same cpu= terms";
		if ((modifiers_of(*member)->pinned && !modifiers_of(leader)->pinned) ||
		    (modifiers_of(*member)->exclusive &&
		     !modifiers_of(leader)->exclusive))
			return "only a whole group can be pinned or exclusive; put the modifier after the closing brace";
	}
	return NULL;
}

bool pcat_only_lacks_room(const struct pcat_pmu_plan *pmu_plan,
			  const struct pcat_plan_requests *members,
			  const struct pcat_set *cpus)
{
	struct pcat_shortage shortage;
	struct pcat_schedule schedule;

	pcat_schedule_pinned(pmu_plan, cpus, members, &schedule);
	return !find_conflict(members) &&
	       !schedule_members(&schedule, members, &shortage);
}

int pcat_add_given_group(struct pcat_planner *planner,
			 const struct pcat_pmu_plan *pmu_plan,
			 const struct pcat_plan_requests *members,
			 const struct pcat_set *cpus)
{
	const struct pcat_plan_request *first = members->items[0];
	const char *conflict = first->config->group ? find_conflict(members) : NULL;
	const char *names = pcat_describe_requests(planner->scratch, members);
	const char *label = pcat_pmu_label(pmu_plan->supply.counters.pmu);
	struct pmucat_plan *plan = planner->plan;
	struct misfit misfit = { 0 };
	const char *reason;
	int err;

	find_misfit(pmu_plan, members, cpus, &misfit);
	reason = pcat_buffer_copy(&misfit.reason, planner->scratch);
	pcat_buffer_release(&misfit.reason);
	if (!names || !reason)
		return -ENOMEM;
	if (conflict)
		return pcat_refuse(planner->diag, PCAT_IMPOSSIBLE_GROUP,
				   "%s cannot be one group: %s", names, conflict);
	if (misfit.is_certain && first->config->group)
		return pcat_refuse(
			planner->diag, PCAT_IMPOSSIBLE_GROUP,
			"%s cannot be one group on %s: %s; split it, or leave out the braces",
			names, label, reason);
	if (misfit.is_certain && modifiers_of(first)->pinned)
		return pcat_refuse(planner->diag, PCAT_IMPOSSIBLE_GROUP,
				   "%s cannot be pinned on %s: %s; pin fewer events",
				   names, label, reason);
	err = pcat_add_group(planner, pmu_plan, members, cpus);
	if (err || !*reason)
		return err;
	return pcat_strings_add(&plan->arena, &plan->warnings,
				"%s %s never count on %s: %s", names,
				misfit.is_certain ? "will" : "may", label, reason);
}
