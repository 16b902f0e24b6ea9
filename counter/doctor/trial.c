/*
 * The kernel has the last word on a plan. Events for a thread or process are tried on the
 * calling thread, which is the only one known to be running.
 */
#include "base/text.h"
#include "counter/opener.h"
#include "counter/perf/perf_groups.h"

/* Five turns of the kernel's rotation at HZ 250. */
#define PATIENCE_NS 20000000

static bool is_fatal(int err)
{
	return err == -EMFILE || err == -ENFILE || err == -ENOMEM;
}

static bool counts_cpus(const struct pcat_opener *opener,
			const struct pcat_lineup *lineup)
{
	return opener->options.target == PMUCAT_TARGET_CPUS ||
	       lineup->pmu->kind == PCAT_PMU_UNCORE;
}

static struct pcat_site first_site(const struct pcat_opener *opener,
				   const struct pcat_lineup *lineup)
{
	if (counts_cpus(opener, lineup))
		return (struct pcat_site){ -1, pcat_set_next(&lineup->cpus, -1) };
	return (struct pcat_site){ 0, -1 };
}

static int open_once(const struct pcat_system *system, const struct pcat_member *member,
		     struct pcat_site site, int leader_fd)
{
	int fd = pcat_open_member(system, member, site, leader_fd);

	if (fd < 0)
		return fd;
	pcat_system_close(system, &fd);
	return 0;
}

/* Changes the attr so that the kernel may take it after all. Else returns err. */
static int adapt(struct pcat_opener *opener, struct pcat_member *member,
		 struct pcat_site site, int err)
{
	struct perf_event_attr *attr = &member->attr.attr;

	/* Modes that the user chose are never changed. */
	if (err == -EACCES && site.pid >= 0 && !attr->exclude_user &&
	    !attr->exclude_kernel && !attr->exclude_hv) {
		attr->exclude_kernel = attr->exclude_hv = 1;
		return 0;
	}
	/* Apple's PMU cannot count guests, and insists on being told so. */
	if (err == -EOPNOTSUPP && member->pmu->kind == PCAT_PMU_CORE &&
	    !attr->exclude_guest && !attr->exclude_host) {
		attr->exclude_guest = 1;
		return 0;
	}
	return err == -ENOENT ? pcat_use_own_event(opener->cat, member->pmu, attr) : err;
}

static int negotiate(struct pcat_opener *opener, struct pcat_member *member,
		     struct pcat_site site, int leader_fd)
{
	union pcat_attr wanted = member->attr;
	int first_err = open_once(opener->system, member, site, leader_fd);
	int err = first_err;

	while (err) {
		err = adapt(opener, member, site, err);
		if (err)
			break;
		err = open_once(opener->system, member, site, leader_fd);
	}
	/* A PMU that takes no exclude bit is closed to a user who needs one. */
	if (first_err == -EACCES && err == -EINVAL &&
	    member->pmu->kind != PCAT_PMU_CORE) {
		member->attr = wanted;
		return first_err;
	}
	return err;
}

/* Top-down events are invalid anywhere but under their leader. */
static int negotiate_under_leader(struct pcat_opener *opener,
				  const struct pcat_member *leader,
				  struct pcat_member *member, struct pcat_site site)
{
	int leader_fd = pcat_open_member(opener->system, leader, site, -1);
	int err;

	if (leader_fd < 0)
		return leader_fd;
	err = negotiate(opener, member, site, leader_fd);
	pcat_system_close(opener->system, &leader_fd);
	return err;
}

static bool is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
		attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static bool fires_only_in_kernel(const struct pcat_member *member)
{
	const struct perf_event_attr *attr = &member->attr.attr;
	const struct pmucat_event *event = pmucat_config_get_event(member->config);

	if (attr->type == PERF_TYPE_TRACEPOINT)
		return !pcat_after_prefix(pmucat_event_get_name(event), "syscalls:");
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		attr->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
		attr->config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

/* The clocks run on in every mode, whatever is excluded. */
static int note_clock_modes(struct pcat_opener *opener, const struct pcat_member *member,
			    bool is_forced)
{
	const struct perf_event_attr *attr = &member->attr.attr;

	if (!attr->exclude_user && (is_forced || !attr->exclude_kernel))
		return 0;
	return pcat_strings_add(
		&opener->counters->arena, &opener->counters->warnings,
		"%s is the time in user and kernel mode together, since the kernel's clocks ignore modes",
		member->name);
}

/* Notes what leaving out kernel mode does to the count. */
static int note_modes(struct pcat_opener *opener, const struct pcat_member *member,
		      bool is_forced, struct pcat_site site)
{
	struct pcat_subject *subject = member->total->subject;
	struct pcat_arena *arena = &opener->counters->arena;
	const char *reason = "drop the modifier";

	if (is_clock(&member->attr.attr))
		return note_clock_modes(opener, member, is_forced);
	if (!member->attr.attr.exclude_kernel)
		return 0;
	if (is_forced) {
		struct pcat_member wanted = *member;

		wanted.attr.attr.exclude_kernel = 0;
		subject->is_user_only = true;
		reason = pcat_explain_refusal(opener, &wanted, site, -EACCES);
		if (!reason || pcat_strings_add(arena, &opener->counters->warnings,
						"only user mode is counted: %s", reason))
			return -ENOMEM;
	}
	if (!fires_only_in_kernel(member))
		return 0;
	subject->blind = pcat_format(
		arena, "it happens in kernel mode, which is left out: %s", reason);
	return subject->blind ? 0 : -ENOMEM;
}

static int note_refusal(struct pcat_opener *opener, const struct pcat_member *member,
			struct pcat_site site, int err)
{
	struct pcat_subject *subject = member->total->subject;

	if (subject->problem)
		return 0;
	subject->refusal = err;
	subject->problem = pcat_explain_refusal(opener, member, site, err);
	return subject->problem ? pcat_adopt(&opener->counters->arena, &subject->problem)
				: -ENOMEM;
}

static int admit(struct pcat_opener *opener, const struct pcat_lineup *lineup,
		 struct pcat_member *member)
{
	const struct pcat_member *leader = lineup->members.items;
	struct pcat_site site = first_site(opener, lineup);
	bool wants_kernel = !member->attr.attr.exclude_kernel;
	int err = member->needs_leader
			  ? negotiate_under_leader(opener, leader, member, site)
			  : negotiate(opener, member, site, -1);

	if (is_fatal(err))
		return pcat_fail_open(opener, member, site, err);
	member->is_refused = err;
	if (!member->total)
		return 0;
	return err ? note_refusal(opener, member, site, err)
		   : note_modes(opener, member, wants_kernel, site);
}

int pcat_admit_members(struct pcat_opener *opener)
{
	pcat_for_each(lineup, &opener->lineups) {
		pcat_for_each(member, &lineup->members) {
			int err = admit(opener, lineup, member);

			if (err)
				return err;
		}
	}
	return 0;
}

/* One piece on one site. */
struct trial {
	struct pcat_opener *opener;
	struct pcat_lineup *lineup;
	struct pcat_site site;
	size_t piece;
	int *fds;
	struct pcat_reading *reading;
	size_t reading_size;
	bool has_changed;
};

/* Whether the group gets any counter time. It spins, since a sleeping thread gets none.
 */
static bool runs_within(const struct trial *trial, uint64_t patience)
{
	const struct pcat_system *system = trial->opener->system;
	uint64_t deadline = system->now(system->context) + patience;
	uint64_t before;
	bool is_last;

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

static void postpone(struct trial *trial, struct pcat_member *member)
{
	member->piece++;
	if (trial->lineup->piece_count <= member->piece)
		trial->lineup->piece_count = member->piece + 1;
	trial->has_changed = true;
}

/*
 * Every member is opened enabled: the kernel leaves a disabled one out when it checks
 * whether a group fits. That check assumes an empty PMU, hence the run.
 */
static int try_piece(struct trial *trial)
{
	const struct pcat_system *system = trial->opener->system;
	size_t count = pcat_list_piece(trial->lineup, trial->piece);
	struct pcat_member **listed = trial->lineup->listed;
	size_t kept = 0; /* of the piece's own members */
	size_t opened = 0;
	bool can_run = false;
	int err = 0;

	if (count < 2)
		return 0;
	for (size_t i = 0; i < count && !err; i++) {
		int fd = pcat_open_member(system, listed[i], trial->site,
					  opened ? trial->fds[0] : -1);

		if (fd >= 0) {
			kept += listed[i]->piece == trial->piece;
			listed[opened] = listed[i];
			trial->fds[opened++] = fd;
			/* If not even the leader runs here, splitting would not help. */
			if (opened == 1)
				can_run = runs_within(trial, 0);
		} else if (kept && !is_fatal(fd)) {
			postpone(trial, listed[i]);
		} else {
			err = pcat_fail_open(trial->opener, listed[i], trial->site, fd);
		}
	}
	if (!err && kept > 1 && can_run && !runs_within(trial, PATIENCE_NS))
		postpone(trial, listed[opened - 1]);
	pcat_close_events(system, trial->fds, opened);
	return err;
}

/* The pinned events of other groups will take their counters first. */
static int open_pinned_rivals(struct trial *trial, struct pcat_numbers *fds)
{
	struct pcat_opener *opener = trial->opener;

	pcat_for_each(other, &opener->lineups) {
		if (other == trial->lineup || other->pmu != trial->lineup->pmu ||
		    (trial->site.cpu >= 0 &&
		     !pcat_set_has(&other->cpus, trial->site.cpu)))
			continue;
		pcat_for_each(member, &other->members) {
			int *fd;

			if (member->is_refused || !member->attr.attr.pinned)
				continue;
			if (pcat_append(&opener->scratch, fds, -1))
				return -ENOMEM;
			fd = &fds->items[fds->count - 1];
			*fd = pcat_open_member(opener->system, member, trial->site, -1);
			if (is_fatal(*fd))
				return pcat_fail_open(opener, member, trial->site, *fd);
		}
	}
	return 0;
}

static int try_site(struct trial *trial)
{
	struct pcat_numbers rivals = { 0 };
	int err = open_pinned_rivals(trial, &rivals);

	for (trial->piece = 0; !err && trial->piece < trial->lineup->piece_count;
	     trial->piece++)
		err = try_piece(trial);
	pcat_close_events(trial->opener->system, rivals.items, rivals.count);
	return err;
}

/* Something may be pinned on just one CPU, so a PMU with counters is tried on each. */
static int try_sites(struct trial *trial)
{
	const struct pcat_lineup *lineup = trial->lineup;
	int err;

	trial->site = first_site(trial->opener, lineup);
	if (trial->site.cpu < 0 || lineup->pmu->kind == PCAT_PMU_SOFTWARE)
		return try_site(trial);
	pcat_set_for_each(cpu, &lineup->cpus) {
		trial->site.cpu = cpu;
		err = try_site(trial);
		if (err || trial->has_changed)
			return err;
	}
	return 0;
}

static int warn_of_broken_group(struct pcat_opener *opener,
				const struct pcat_lineup *lineup)
{
	pcat_for_each(member, &lineup->members)
		if (member->piece && pmucat_config_get_group(member->config))
			return pcat_strings_add(
				&opener->counters->arena, &opener->counters->warnings,
				"the {} group of %s was split, because the kernel refuses it or never runs it; its events are not all counted at the same times",
				member->name);
	return 0;
}

static int fit_lineup(struct pcat_opener *opener, struct pcat_lineup *lineup)
{
	size_t count = lineup->members.count;
	struct trial trial = {
		.opener = opener,
		.lineup = lineup,
		.fds = pcat_alloc(&opener->scratch, count, sizeof(int)),
		.reading_size = sizeof(struct pcat_reading) + count * sizeof(uint64_t),
	};
	int err;

	trial.reading = pcat_alloc(&opener->scratch, 1, trial.reading_size);
	if (!trial.fds || !trial.reading)
		return -ENOMEM;
	/* This ends, since members only move back and each piece keeps one. */
	do {
		trial.has_changed = false;
		err = try_sites(&trial);
	} while (!err && trial.has_changed);
	return err ? err : warn_of_broken_group(opener, lineup);
}

int pcat_fit_lineups(struct pcat_opener *opener)
{
	pcat_for_each(lineup, &opener->lineups) {
		int err = lineup->members.count > 1 ? fit_lineup(opener, lineup) : 0;

		if (err)
			return err;
	}
	return 0;
}
