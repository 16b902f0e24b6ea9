/* Opening the groups that passed their trial, on each CPU or thread of the target. */
#include <string.h>

#include "counter/opener.h"
#include "counter/perf/backend.h"
#include "counter/perf/descriptors.h"

/* How often to start again when a running process forks in the middle of the open. */
#define ATTACH_ATTEMPTS 8

struct attachment {
	struct pcat_opener *opener;
	struct pcat_open_groups *groups;
	PCAT_VECTOR(struct pcat_attached) attached; /* one for each group */
	struct pcat_numbers threads;
};

static int compare_numbers(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

/* The pids to pass to the kernel: threads, a cgroup's descriptor, or -1 for CPUs. */
static int list_threads(struct pcat_opener *opener, struct pcat_numbers *threads)
{
	const struct pcat_system *system = opener->system;
	int pid = opener->options.pid;
	const char *path;
	int err;

	*threads = (struct pcat_numbers){ 0 };
	if (pcat_counts_on_cpus(opener))
		return pcat_append(&opener->scratch, threads, opener->cgroup_fd);
	if (opener->options.target != PMUCAT_TARGET_PROCESS)
		return pcat_append(&opener->scratch, threads, pid);
	path = pid ? pcat_format(&opener->scratch, "/proc/%d/task", pid)
		   : "/proc/self/task";
	if (!path)
		return -ENOMEM;
	err = system->list_numbers(system->context, path, &opener->scratch, threads);
	if (err == -ENOENT)
		return pcat_fail(opener->diag, -ESRCH, "there is no process %d", pid);
	if (err)
		return pcat_fail_path(opener->diag, err, path);
	pcat_sort(threads, compare_numbers);
	return 0;
}

/* One descriptor follows a thread wherever its PMU counts, unless cpu= narrowed that. */
static bool opens_per_cpu(const struct pcat_opener *opener,
			  const struct pcat_group *planned)
{
	return pcat_counts_on_cpus(opener) ||
	       !pcat_set_is_within(&planned->pmu->cpus, &planned->cpus);
}

int pcat_budget_descriptors(struct pcat_opener *opener)
{
	struct pcat_numbers threads;
	int err = list_threads(opener, &threads);

	if (err)
		return err;
	pcat_for_each(planned, &opener->groups) {
		uint64_t cpus = opens_per_cpu(opener, planned)
					? pcat_set_count(&planned->cpus)
					: 1;

		opener->descriptors_needed +=
			cpus * threads.count * planned->members.count;
	}
	return pcat_check_descriptors(opener->diag, opener->system,
				      opener->descriptors_needed);
}

/* Returns the kernel's errno, and sets *culprit; the group is then closed. */
static int open_members(const struct pcat_opener *opener, struct pcat_open_group *group,
			struct pcat_counter *const *members, struct pcat_target target,
			size_t *culprit)
{
	enum pmucat_target kind = opener->options.target;

	for (size_t i = 0; i < group->count; i++) {
		struct pcat_counter counter = *members[i];
		struct perf_event_attr *attr = &counter.attr.attr;

		attr->disabled = i == 0;
		attr->enable_on_exec = i == 0 && kind == PMUCAT_TARGET_COMMAND;
		attr->inherit =
			kind == PMUCAT_TARGET_COMMAND || kind == PMUCAT_TARGET_PROCESS;
		group->fds[i] = pcat_open_counter(opener->system, &counter, target,
						  i ? group->fds[0] : -1);
		if (group->fds[i] < 0) {
			int err = group->fds[i];

			*culprit = i;
			pcat_close_events(opener->system, group->fds, i);
			return err;
		}
	}
	/* A child that forked off half a group would make every later read fail. */
	if (kind == PMUCAT_TARGET_PROCESS &&
	    pcat_system_read(opener->system, group->fds[0], group->buffer->last,
			     group->buffer->size) == -ECHILD) {
		*culprit = group->count - 1;
		pcat_close_events(opener->system, group->fds, group->count);
		return -ECHILD;
	}
	return 0;
}

static int skip_offline_cpu(struct pmucat_counters *counters, int cpu)
{
	if (pcat_set_add(&counters->arena, &counters->offline, cpu))
		return -ENOMEM;
	return pcat_strings_add(&counters->arena, &counters->warnings,
				"CPU %d is offline, so it is not counted", cpu);
}

static int open_group(struct attachment *attachment, struct pcat_attached where, int cpu)
{
	struct pcat_opener *opener = attachment->opener;
	struct pcat_arena *arena = &opener->counters->arena;
	struct pcat_target target = { attachment->threads.items[where.thread], cpu,
				      opener->cgroup_fd >= 0 };
	struct pcat_counter *const *members = where.group->listed;
	struct pcat_open_group group = { .cpu = cpu };
	int attempts =
		opener->options.target == PMUCAT_TARGET_PROCESS ? ATTACH_ATTEMPTS : 1;
	size_t culprit = 0;
	int err;

	group.count = pcat_list_subgroup(where.group, where.subgroup);
	if (!group.count)
		return 0;
	group.name = pcat_copy(arena, members[0]->name);
	group.fds = pcat_alloc(arena, group.count, sizeof(*group.fds));
	group.buffer = pcat_add_read_buffer(opener->counters, group.count);
	if (!group.name || !group.fds || !group.buffer)
		return -ENOMEM;
	do
		err = open_members(opener, &group, members, target, &culprit);
	while (err && culprit && --attempts);
	/* A thread that has ended has nothing to count. */
	if (err == -ESRCH)
		return 0;
	if (err == -ENODEV && cpu >= 0 && !culprit)
		return skip_offline_cpu(opener->counters, cpu);
	if (err)
		return pcat_fail_open(opener, members[culprit], target, err);
	if (pcat_append(arena, attachment->groups, group)) {
		pcat_close_events(opener->system, group.fds, group.count);
		return -ENOMEM;
	}
	return pcat_append(&opener->scratch, &attachment->attached, where);
}

static int open_subgroup(struct attachment *attachment, struct pcat_attached where)
{
	if (!opens_per_cpu(attachment->opener, where.group))
		return open_group(attachment, where, -1);
	pcat_set_for_each(cpu, &where.group->cpus) {
		int err = open_group(attachment, where, cpu);

		if (err)
			return err;
	}
	return 0;
}

static int open_all(struct attachment *attachment)
{
	for (size_t thread = 0; thread < attachment->threads.count; thread++) {
		pcat_for_each(planned, &attachment->opener->groups) {
			for (size_t subgroup = 0; subgroup < planned->subgroup_count;
			     subgroup++) {
				int err = open_subgroup(
					attachment, (struct pcat_attached){
							    planned, subgroup, thread });

				if (err)
					return err;
			}
		}
	}
	return 0;
}

/* Both lists are sorted. */
static bool has_newcomer(const struct pcat_numbers *now,
			 const struct pcat_numbers *before)
{
	size_t position = 0;

	pcat_for_each(thread, now) {
		while (position < before->count && before->items[position] < *thread)
			position++;
		if (position == before->count || before->items[position] != *thread)
			return true;
	}
	return false;
}

/*
 * A thread that started meanwhile may or may not have inherited counters, so opening on
 * it could count it twice. Starting over is the only way to count it once.
 */
static int open_on_settled_threads(struct attachment *attachment)
{
	struct pcat_opener *opener = attachment->opener;
	int err = list_threads(opener, &attachment->threads);

	for (int attempt = 1; !err; attempt++) {
		struct pcat_numbers threads;

		err = open_all(attachment);
		if (!err)
			err = list_threads(opener, &threads);
		if (err || !has_newcomer(&threads, &attachment->threads))
			break;
		if (attempt == ATTACH_ATTEMPTS)
			return pcat_strings_add(
				&opener->counters->arena, &opener->counters->warnings,
				"the process kept starting threads while the counters were opened; some of those may not be counted");
		pcat_for_each(group, attachment->groups)
			pcat_close_events(opener->system, group->fds, group->count);
		attachment->groups->count = attachment->attached.count = 0;
		attachment->threads = threads;
	}
	return err;
}

/* A top-down event's register holds fractions; only the kernel has counts. */
static bool has_topdown_event(const struct pcat_attached *where)
{
	pcat_for_each(counter, &where->group->members)
		if (counter->needs_leader && counter->subgroup == where->subgroup)
			return true;
	return false;
}

/* With this switch off, Arm's driver still promises user access, but never grants it. */
static bool is_user_access_off(const struct pcat_system *system)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer setting = { 0 };

	return !pcat_system_read_file(system, "/proc/sys/kernel/perf_user_access",
				      &setting) &&
	       setting.length && *setting.bytes == '0';
}

static int map_groups(const struct attachment *attachment)
{
	struct pmucat_counters *counters = attachment->opener->counters;
	bool is_off = is_user_access_off(counters->system);

	for (size_t i = 0; i < attachment->groups->count; i++) {
		struct pcat_open_group *group = &attachment->groups->items[i];

		if (!is_off && !has_topdown_event(&attachment->attached.items[i]) &&
		    pcat_map_group(counters, group->fds, group->count, &group->mapping))
			return -ENOMEM;
		if (!group->mapping &&
		    pcat_strings_add(
			    &counters->arena, &counters->warnings,
			    "the group of %s is read with read(); user space can read only core events that are not top-down, and only if the kernel allows it (x86: the PMU's rdpmc file; arm64: kernel.perf_user_access)",
			    group->name))
			return -ENOMEM;
	}
	return 0;
}

static bool has_admitted_member(const struct pcat_opener *opener)
{
	pcat_for_each(planned, &opener->groups)
		if (pcat_list_subgroup(planned, 0))
			return true;
	return false;
}

int pcat_attach(struct pcat_opener *opener)
{
	struct attachment attachment = { .opener = opener };
	enum pmucat_target kind = opener->options.target;
	int err;

	if (!has_admitted_member(opener))
		return 0;
	attachment.groups =
		pcat_add_perf_backend(opener->counters, pcat_reads_in_user_space(opener));
	if (!attachment.groups)
		return -ENOMEM;
	attachment.groups->awaits_exec = kind == PMUCAT_TARGET_COMMAND;
	attachment.groups->counts_cpus = kind == PMUCAT_TARGET_CPUS;
	err = open_on_settled_threads(&attachment);
	if (err)
		return err;
	if (!attachment.groups->count)
		return pcat_fail(opener->diag, -ESRCH, "process %d has ended",
				 opener->options.pid);
	if (pcat_reads_in_user_space(opener))
		err = map_groups(&attachment);
	else if (kind == PMUCAT_TARGET_COMMAND && !opener->system->simulation)
		err = pcat_add_exec_check(opener->counters, attachment.groups,
					  opener->options.pid);
	if (err)
		return err;
	return pcat_add_slots(opener, attachment.attached.items, attachment.groups->items,
			      attachment.groups->count);
}
