/* Opening the groups that passed their trial, on each CPU or thread of the target. */
#include <string.h>

#include "counter/opener.h"
#include "counter/perf/backend.h"
#include "counter/perf/descriptors.h"
#include "sysfs/machine/topology.h"

/* How often to start again when a running process forks in the middle of the open. */
#define ATTACH_ATTEMPTS 8

/* What an open group needs remembered until its slots are made. */
struct origin {
	const struct pcat_group *planned;
	size_t subgroup;
	size_t thread; /* a position in the list of threads */
};

struct attachment {
	struct pcat_opener *opener;
	struct pcat_open_groups *groups;
	PCAT_VECTOR(struct origin) origins; /* one for each group */
	struct pcat_numbers threads;
	struct pcat_parts sockets;
};

static int compare_numbers(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

/* The pids to pass to the kernel. */
static int list_threads(struct pcat_opener *opener, struct pcat_numbers *threads)
{
	const struct pcat_system *system = opener->system;
	int pid = opener->options.pid;
	const char *path;
	int err;

	*threads = (struct pcat_numbers){ 0 };
	if (opener->options.target != PMUCAT_TARGET_PROCESS)
		return pcat_append(&opener->scratch, threads,
				   opener->options.target == PMUCAT_TARGET_CPUS ? -1
										: pid);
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
	return opener->options.target == PMUCAT_TARGET_CPUS ||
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

static int open_group(struct attachment *attachment, struct origin origin, int cpu)
{
	struct pcat_opener *opener = attachment->opener;
	struct pcat_arena *arena = &opener->counters->arena;
	struct pcat_target target = { attachment->threads.items[origin.thread], cpu };
	struct pcat_counter *const *members = origin.planned->listed;
	struct pcat_open_group group = { .cpu = cpu };
	int attempts =
		opener->options.target == PMUCAT_TARGET_PROCESS ? ATTACH_ATTEMPTS : 1;
	size_t culprit = 0;
	int err;

	group.count = pcat_list_subgroup(origin.planned, origin.subgroup);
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
	if (err)
		return pcat_fail_open(opener, members[culprit], target, err);
	if (pcat_append(arena, attachment->groups, group)) {
		pcat_close_events(opener->system, group.fds, group.count);
		return -ENOMEM;
	}
	return pcat_append(&opener->scratch, &attachment->origins, origin);
}

static int open_subgroup(struct attachment *attachment, struct origin origin)
{
	if (!opens_per_cpu(attachment->opener, origin.planned))
		return open_group(attachment, origin, -1);
	pcat_set_for_each(cpu, &origin.planned->cpus) {
		int err = open_group(attachment, origin, cpu);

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
					attachment,
					(struct origin){ planned, subgroup, thread });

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
		attachment->groups->count = attachment->origins.count = 0;
		attachment->threads = threads;
	}
	return err;
}

static int64_t shared_part_of(const struct pcat_machine *machine,
			      const struct pcat_counter *counter, int cpu)
{
	int64_t die;

	if (!pmucat_event_is_per_pkg(pmucat_config_get_event(counter->config)))
		return counter->pmu->kind == PCAT_PMU_UNCORE
			       ? pcat_part_of(machine, cpu, counter->pmu->domain)
			       : PCAT_UNKNOWN;
	die = pcat_part_of(machine, cpu, PCAT_LEVEL_DIE);
	return die != PCAT_UNKNOWN ? die : pcat_part_of(machine, cpu, PCAT_LEVEL_SOCKET);
}

/* Whether a lower CPU's descriptor counts the very same package or uncore box. */
static bool is_duplicate(const struct pcat_machine *machine,
			 const struct pcat_counter *counter, int cpu)
{
	int64_t part = shared_part_of(machine, counter, cpu);

	if (part == PCAT_UNKNOWN)
		return false;
	for (int lower = pmucat_config_next_cpu(counter->config, -1);
	     lower >= 0 && lower < cpu;
	     lower = pmucat_config_next_cpu(counter->config, lower))
		if (shared_part_of(machine, counter, lower) == part)
			return true;
	return false;
}

static int place_on_cpu(struct attachment *attachment, const struct pcat_counter *counter,
			int cpu, struct pcat_slot *slot)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const struct pcat_part *socket;
	struct pcat_set cpus = { 0 };
	int err = pcat_domain_cpus(&arena, attachment->opener->machine, counter->pmu, cpu,
				   &cpus);

	if (err)
		return err;
	socket = pcat_part_holding(&attachment->sockets, &cpus);
	slot->place[PMUCAT_PER_CPU] = cpu;
	slot->place[PMUCAT_PER_SOCKET] = socket ? socket->number : -1;
	return 0;
}

static int add_slots(struct attachment *attachment, const struct pcat_open_group *group,
		     struct origin origin)
{
	struct pcat_opener *opener = attachment->opener;
	size_t count = pcat_list_subgroup(origin.planned, origin.subgroup);

	for (size_t i = 0; i < count; i++) {
		const struct pcat_counter *counter = origin.planned->listed[i];
		struct pcat_slot slot = pcat_slot_of(group->buffer, i);
		int err = 0;

		if (!counter->total || counter->subgroup != origin.subgroup)
			continue;
		if (opener->options.target == PMUCAT_TARGET_CPUS) {
			if (is_duplicate(opener->machine, counter, group->cpu))
				continue;
			err = place_on_cpu(attachment, counter, group->cpu, &slot);
		} else if (!pcat_set_is_within(&opener->machine->online,
					       &origin.planned->cpus)) {
			slot.thread = origin.thread + 1;
		}
		if (!err)
			err = pcat_append(&opener->counters->arena,
					  &counter->total->slots, slot);
		if (err)
			return err;
	}
	return 0;
}

/* For a thread: whether the total misses some CPUs that the thread may run on. */
static int note_confinement(struct pcat_opener *opener, struct pmucat_count *total)
{
	struct pcat_set cpus = { 0 };
	const char *text;

	pcat_for_each(planned, &opener->groups)
		pcat_for_each(counter, &planned->members)
			if (counter->total == total && !counter->is_refused &&
			    pcat_set_add_all(&opener->scratch, &cpus, &planned->cpus))
				return -ENOMEM;
	if (pcat_set_is_empty(&cpus) ||
	    pcat_set_is_within(&opener->machine->online, &cpus))
		return 0;
	total->info->is_confined = true;
	text = pcat_set_text(&opener->scratch, &cpus);
	if (!text)
		return -ENOMEM;
	return pcat_strings_add(&opener->counters->arena, &opener->counters->warnings,
				"%s counts only on CPUs %s, so it is not extrapolated",
				total->info->name, text);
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
	attachment.groups = pcat_add_perf_backend(opener->counters);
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
	err = pcat_list_parts(&opener->scratch, opener->machine, PCAT_LEVEL_SOCKET,
			      &attachment.sockets);
	for (size_t i = 0; !err && i < attachment.origins.count; i++)
		err = add_slots(&attachment, &attachment.groups->items[i],
				attachment.origins.items[i]);
	pcat_for_each(total, &opener->counters->totals)
		if (!err && kind != PMUCAT_TARGET_CPUS)
			err = note_confinement(opener, *total);
	return err;
}
