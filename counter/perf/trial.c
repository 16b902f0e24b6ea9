/*
 * The kernel has the last word on a plan. Events for a thread or process are tried on the
 * calling thread, which is the only one known to be running.
 */
#include "base/text.h"
#include "counter/opener.h"
#include "counter/perf/attr.h"
#include "counter/perf/backend.h"
#include "counter/simulation/kernel.h"

/* Five turns of the kernel's rotation at HZ 250. */
#define PATIENCE_NS 20000000

static bool is_fatal(int err)
{
	return err == -EMFILE || err == -ENFILE || err == -ENOMEM;
}

static bool counts_cpus(const struct pcat_opener *opener, const struct pcat_group *group)
{
	return pcat_counts_on_cpus(opener) || group->pmu->kind == PCAT_PMU_UNCORE;
}

static struct pcat_target first_target(const struct pcat_opener *opener,
				       const struct pcat_group *group)
{
	if (counts_cpus(opener, group))
		return (struct pcat_target){ .pid = -1,
					     .cpu = pcat_set_next(&group->cpus, -1) };
	return (struct pcat_target){ .pid = 0, .cpu = -1 };
}

static int open_once(const struct pcat_system *system, const struct pcat_counter *counter,
		     struct pcat_target target, int leader_fd)
{
	int fd = pcat_open_counter(system, counter, target, leader_fd);

	if (fd < 0)
		return fd;
	pcat_system_close(system, &fd);
	return 0;
}

/* Changes the attr so that the kernel may take it after all. Else returns err. */
static int adapt(struct pcat_opener *opener, struct pcat_counter *counter,
		 struct pcat_target target, int err)
{
	struct perf_event_attr *attr = &counter->attr.attr;

	/* Modes that the user chose are never changed. */
	if (err == -EACCES && target.pid >= 0 && !attr->exclude_user &&
	    !attr->exclude_kernel && !attr->exclude_hv) {
		attr->exclude_kernel = attr->exclude_hv = 1;
		return 0;
	}
	/* Apple's PMU cannot count guests, and insists on being told so. */
	if (err == -EOPNOTSUPP && counter->pmu->kind == PCAT_PMU_CORE &&
	    !attr->exclude_guest && !attr->exclude_host) {
		attr->exclude_guest = 1;
		return 0;
	}
	return err == -ENOENT ? pcat_use_own_event(opener->cat, counter->pmu, attr) : err;
}

static int negotiate(struct pcat_opener *opener, struct pcat_counter *counter,
		     struct pcat_target target, int leader_fd)
{
	union pcat_whole_attr wanted = counter->attr;
	int first_err = open_once(opener->system, counter, target, leader_fd);
	int err = first_err;

	while (err) {
		err = adapt(opener, counter, target, err);
		if (err)
			break;
		err = open_once(opener->system, counter, target, leader_fd);
	}
	/* A PMU that takes no exclude bit is closed to a user who needs one. */
	if (first_err == -EACCES && err == -EINVAL &&
	    counter->pmu->kind != PCAT_PMU_CORE) {
		counter->attr = wanted;
		return first_err;
	}
	return err;
}

/* Top-down events are invalid anywhere but under their leader. */
static int negotiate_under_leader(struct pcat_opener *opener,
				  const struct pcat_counter *leader,
				  struct pcat_counter *counter, struct pcat_target target)
{
	int leader_fd = pcat_open_counter(opener->system, leader, target, -1);
	int err;

	if (leader_fd < 0)
		return leader_fd;
	err = negotiate(opener, counter, target, leader_fd);
	pcat_system_close(opener->system, &leader_fd);
	return err;
}

static bool fires_only_in_kernel(const struct pcat_counter *counter)
{
	const struct perf_event_attr *attr = &counter->attr.attr;
	const struct pmucat_event *event = pmucat_config_get_event(counter->config);

	if (attr->type == PERF_TYPE_TRACEPOINT)
		return !pcat_after_prefix(pmucat_event_get_name(event), "syscalls:");
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		attr->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
		attr->config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

/* The clocks run on in every mode, whatever is excluded. */
static int note_clock_modes(struct pcat_opener *opener,
			    const struct pcat_counter *counter, bool is_forced)
{
	const struct perf_event_attr *attr = &counter->attr.attr;

	if (!attr->exclude_user && (is_forced || !attr->exclude_kernel))
		return 0;
	return pcat_strings_add(
		&opener->counters->arena, &opener->counters->warnings,
		"%s is the time in user and kernel mode together, since the kernel's clocks ignore modes",
		counter->name);
}

/* Notes what leaving out kernel mode does to the count. */
static int note_modes(struct pcat_opener *opener, const struct pcat_counter *counter,
		      bool is_forced, struct pcat_target target)
{
	struct pcat_count_info *info = counter->total->info;
	struct pcat_arena *arena = &opener->counters->arena;
	const char *reason = "drop the modifier";

	if (pcat_is_clock(&counter->attr.attr))
		return note_clock_modes(opener, counter, is_forced);
	if (!counter->attr.attr.exclude_kernel)
		return 0;
	if (is_forced) {
		struct pcat_counter wanted = *counter;

		wanted.attr.attr.exclude_kernel = 0;
		info->is_user_only = true;
		reason = pcat_explain_refusal(opener, &wanted, target, -EACCES);
		if (!reason || pcat_strings_add(arena, &opener->counters->warnings,
						"only user mode is counted: %s", reason))
			return -ENOMEM;
	}
	if (!fires_only_in_kernel(counter))
		return 0;
	info->blind = pcat_format(
		arena, "it happens in kernel mode, which is left out: %s", reason);
	return info->blind ? 0 : -ENOMEM;
}

static int note_guests_left_out(struct pcat_opener *opener,
				const struct pcat_counter *counter)
{
	counter->total->info->is_host_only = true;
	return pcat_strings_add(
		&opener->counters->arena, &opener->counters->warnings,
		"what runs in virtual machines is left out, because PMU %s cannot count guests",
		counter->pmu->name);
}

static int note_refusal(struct pcat_opener *opener, const struct pcat_counter *counter,
			struct pcat_target target, int err)
{
	struct pcat_count_info *info = counter->total->info;

	if (info->problem)
		return 0;
	info->refusal = err;
	info->problem = pcat_explain_refusal(opener, counter, target, err);
	return info->problem ? pcat_adopt(&opener->counters->arena, &info->problem)
			     : -ENOMEM;
}

/* Tries the group's first CPU, or the next if that has gone offline. */
static int negotiate_on_any_cpu(struct pcat_opener *opener,
				const struct pcat_group *group,
				struct pcat_counter *counter, struct pcat_target *target)
{
	const struct pcat_counter *leader = group->members.items;

	for (;;) {
		int next_cpu = pcat_set_next(&group->cpus, target->cpu);
		int err = counter->needs_leader ? negotiate_under_leader(opener, leader,
									 counter, *target)
						: negotiate(opener, counter, *target, -1);

		if (err != -ENODEV || target->cpu < 0 || next_cpu < 0)
			return err;
		target->cpu = next_cpu;
	}
}

static int admit(struct pcat_opener *opener, const struct pcat_group *group,
		 struct pcat_counter *counter)
{
	struct pcat_target target = first_target(opener, group);
	bool wants_kernel = !counter->attr.attr.exclude_kernel;
	bool wants_guests = !counter->attr.attr.exclude_guest;
	int err = negotiate_on_any_cpu(opener, group, counter, &target);

	if (is_fatal(err))
		return pcat_fail_open(opener, counter, target, err);
	counter->is_refused = err;
	if (!counter->total)
		return 0;
	if (err)
		return note_refusal(opener, counter, target, err);
	if (wants_guests && counter->attr.attr.exclude_guest &&
	    note_guests_left_out(opener, counter))
		return -ENOMEM;
	return note_modes(opener, counter, wants_kernel, target);
}

int pcat_admit_counters(struct pcat_opener *opener)
{
	pcat_for_each(group, &opener->groups) {
		pcat_for_each(counter, &group->members) {
			int err = admit(opener, group, counter);

			if (err)
				return err;
		}
	}
	return 0;
}

/* One subgroup on one target. */
struct trial {
	struct pcat_opener *opener;
	struct pcat_group *group;
	struct pcat_target target;
	size_t subgroup;
	int *fds;
	struct pcat_reading *reading;
	size_t reading_size;
	bool has_changed;
};

/* Whether the group gets a counter. It spins, since a sleeping thread gets none. */
static bool runs_within(const struct trial *trial, uint64_t patience)
{
	const struct pcat_system *system = trial->opener->system;
	uint64_t deadline = system->now(system->context) + patience;
	uint64_t before;
	bool is_last;

	/* A virtual clock would never reach the deadline. */
	if (system->simulation)
		return pcat_simulation_would_run(system->simulation, trial->fds[0]);
	if (pcat_system_read(system, trial->fds[0], trial->reading,
			     trial->reading_size) <= 0)
		return false;
	before = trial->reading->running;
	do {
		is_last = system->now(system->context) >= deadline;
		if (pcat_system_read(system, trial->fds[0], trial->reading,
				     trial->reading_size) <= 0)
			return false;
	} while (trial->reading->running == before && !is_last);
	return trial->reading->running != before;
}

static void postpone(struct trial *trial, struct pcat_counter *counter)
{
	counter->subgroup++;
	if (trial->group->subgroup_count <= counter->subgroup)
		trial->group->subgroup_count = counter->subgroup + 1;
	trial->has_changed = true;
}

/*
 * Every member is opened enabled: the kernel leaves a disabled one out when it checks
 * whether a group fits. That check assumes an empty PMU, hence the run.
 */
static int try_subgroup(struct trial *trial)
{
	const struct pcat_system *system = trial->opener->system;
	size_t count = pcat_list_subgroup(trial->group, trial->subgroup);
	struct pcat_counter **listed = trial->group->listed;
	size_t kept = 0; /* of the subgroup's own members */
	size_t opened = 0;
	bool can_run = false;
	int err = 0;

	if (count < 2)
		return 0;
	for (size_t i = 0; i < count && !err; i++) {
		int fd = pcat_open_counter(system, listed[i], trial->target,
					   opened ? trial->fds[0] : -1);

		if (fd >= 0) {
			kept += listed[i]->subgroup == trial->subgroup;
			listed[opened] = listed[i];
			trial->fds[opened++] = fd;
			/* If not even the leader runs here, splitting would not help. */
			if (opened == 1)
				can_run = runs_within(trial, 0);
		} else if (fd == -ENODEV && trial->target.cpu >= 0 && !opened) {
			return 0; /* the CPU is offline, and will be left out */
		} else if (kept && !is_fatal(fd)) {
			postpone(trial, listed[i]);
		} else {
			err = pcat_fail_open(trial->opener, listed[i], trial->target, fd);
		}
	}
	if (!err && kept > 1 && can_run && !runs_within(trial, PATIENCE_NS))
		postpone(trial, listed[opened - 1]);
	pcat_close_events(system, trial->fds, opened);
	return err;
}

/* The pinned events of other groups will take their counters first. */
static int open_pinned_events(struct trial *trial, struct pcat_numbers *fds)
{
	struct pcat_opener *opener = trial->opener;

	pcat_for_each(other, &opener->groups) {
		if (other == trial->group || other->pmu != trial->group->pmu ||
		    (trial->target.cpu >= 0 &&
		     !pcat_set_has(&other->cpus, trial->target.cpu)))
			continue;
		pcat_for_each(counter, &other->members) {
			int *fd;

			if (counter->is_refused || !counter->attr.attr.pinned)
				continue;
			if (pcat_append(&opener->scratch, fds, -1))
				return -ENOMEM;
			fd = &fds->items[fds->count - 1];
			*fd = pcat_open_counter(opener->system, counter, trial->target,
						-1);
			if (is_fatal(*fd))
				return pcat_fail_open(opener, counter, trial->target,
						      *fd);
		}
	}
	return 0;
}

static int try_target(struct trial *trial)
{
	struct pcat_numbers pinned = { 0 };
	int err = open_pinned_events(trial, &pinned);

	for (trial->subgroup = 0; !err && trial->subgroup < trial->group->subgroup_count;
	     trial->subgroup++)
		err = try_subgroup(trial);
	pcat_close_events(trial->opener->system, pinned.items, pinned.count);
	return err;
}

/* Something may be pinned on just one CPU, so a PMU with counters is tried on each. */
static int try_targets(struct trial *trial)
{
	const struct pcat_group *group = trial->group;
	int err;

	trial->target = first_target(trial->opener, group);
	if (trial->target.cpu < 0 || group->pmu->kind == PCAT_PMU_SOFTWARE)
		return try_target(trial);
	pcat_set_for_each(cpu, &group->cpus) {
		trial->target.cpu = cpu;
		err = try_target(trial);
		if (err || trial->has_changed)
			return err;
	}
	return 0;
}

static int warn_of_broken_group(struct pcat_opener *opener,
				const struct pcat_group *group)
{
	pcat_for_each(counter, &group->members)
		if (counter->subgroup && pmucat_config_get_group(counter->config))
			return pcat_strings_add(
				&opener->counters->arena, &opener->counters->warnings,
				"the {} group of %s was split, because the kernel refuses it or never runs it; its events are not all counted at the same times",
				counter->name);
	return 0;
}

int pcat_fit_group(struct pcat_opener *opener, struct pcat_group *group)
{
	size_t count = group->members.count;
	struct trial trial = {
		.opener = opener,
		.group = group,
		.fds = pcat_alloc(&opener->scratch, count, sizeof(int)),
		.reading_size = sizeof(struct pcat_reading) + count * sizeof(uint64_t),
	};
	int err;

	if (count < 2)
		return 0;
	trial.reading = pcat_alloc(&opener->scratch, 1, trial.reading_size);
	if (!trial.fds || !trial.reading)
		return -ENOMEM;
	/* This ends, since members only move back and each subgroup keeps one. */
	do {
		trial.has_changed = false;
		err = try_targets(&trial);
	} while (!err && trial.has_changed);
	return err ? err : warn_of_broken_group(opener, group);
}
