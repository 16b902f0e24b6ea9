/* The simulated perf_event_open(), and the calls on its descriptors. */
#include <string.h>

#include "counter/opener.h"
#include "counter/perf/attr.h"
#include "counter/simulation/kernel.h"

#define KNOWN_FLAGS (PERF_FLAG_FD_CLOEXEC | PERF_FLAG_PID_CGROUP)

struct pcat_simulated_event *
pcat_find_simulated_event(const struct pmucat_simulation *kernel, int fd)
{
	size_t position = (size_t)fd - PCAT_FIRST_EVENT_FD;

	if (position >= kernel->events.count || !kernel->events.items[position]->is_open)
		return NULL;
	return kernel->events.items[position];
}

/* A generic or raw event that names no PMU goes to the core PMU of its CPU. */
static const struct pcat_pmu *find_pmu(const struct pcat_machine *machine,
				       const struct perf_event_attr *attr, int cpu)
{
	bool is_generic = pcat_is_generic_attr(attr);
	uint32_t type =
		is_generic ? (uint32_t)(attr->config >> PCAT_PMU_TYPE_SHIFT) : attr->type;

	pcat_for_each(pmu, &machine->pmus)
		if (type && pmu->type == type)
			return pmu;
	if (type && type != PERF_TYPE_RAW)
		return NULL;
	pcat_set_for_each(position, &machine->cores)
		if (cpu < 0 || pcat_set_has(&machine->pmus.items[position].cpus, cpu))
			return &machine->pmus.items[position];
	return NULL;
}

/* The planner's rules take a config, so this makes one that has no name. */
static int find_demand(struct pmucat_simulation *kernel,
		       const union pcat_whole_attr *attr,
		       struct pcat_simulated_event *event)
{
	static const struct pcat_definition nameless = { .name = "", .terms = "" };
	static const struct pmucat_event raw = {
		.entry = { .definition = &nameless, .source = PCAT_SOURCE_SPEC },
	};
	int position = event->code.pmu->position;
	struct pmucat_config config = {
		.pmu_position = position,
		.pmu_kind = event->code.pmu->kind,
		.settings.type = attr->attr.type,
		.is_generic = pcat_is_generic_attr(&attr->attr),
		.has_own_terms = true,
		.event = &raw,
	};

	pcat_words_of_attr(attr, config.settings.words);
	return pcat_find_demand(&kernel->constraints, &kernel->pmus[position].supply,
				&config, &event->demand);
}

/* The driver's own verdict on the encoding. */
static int check_encoding(const struct pmucat_simulation *kernel,
			  const union pcat_whole_attr *attr, const struct pcat_pmu *pmu)
{
	uint64_t words[PCAT_WORD_COUNT];
	const struct pcat_attr_parts parts = { attr->attr.type, words,
					       attr->attr.precise_ip };
	const char *refusal = NULL;
	struct pcat_demand demand;
	int err;

	pcat_words_of_attr(attr, words);
	err = pcat_demand_of(&kernel->pmus[pmu->position].supply.counters, &parts, 0,
			     &demand, &refusal);
	return err || !refusal ? err : -EINVAL;
}

static int check_pmu(const struct pmucat_simulation *kernel,
		     const struct pcat_simulated_event *event, bool is_for_cgroup)
{
	const struct pcat_pmu *pmu = event->code.pmu;
	const struct pcat_simulated_pmu *rules = &kernel->pmus[pmu->position];

	if (rules->refuses_exclusion && event->code.exclusions)
		return -EINVAL;
	if (rules->needs_exclude_guest && !event->attr.exclude_guest)
		return -EOPNOTSUPP;
	if (pmu->kind == PCAT_PMU_UNCORE && (event->pid != -1 || is_for_cgroup))
		return -EINVAL;
	if (pmu->kind == PCAT_PMU_CORE && event->cpu >= 0 &&
	    !pcat_set_has(&pmu->cpus, event->cpu))
		return -ENOENT;
	if (kernel->scenario.paranoid_level > 0 &&
	    (event->pid == -1 || pcat_counts_sibling_thread(pmu, &event->attr)))
		return -EACCES;
	/* An uncore driver would have moved its cpumask to a CPU that is online. */
	if (pmu->kind != PCAT_PMU_UNCORE &&
	    pcat_set_has(&pcat_current_phase(kernel)->offline, event->cpu))
		return -ENODEV;
	return 0;
}

/* As the drivers do, this assumes an empty PMU, and leaves disabled members out. */
static int check_group(struct pcat_simulated_event *leader,
		       const struct pcat_simulated_event *event)
{
	struct pcat_schedule schedule = { 0 };
	struct pcat_shortage shortage;

	if (!leader)
		return pcat_is_topdown(&event->demand) ? -EINVAL : 0;
	if (leader->leader != leader || leader->pid != event->pid ||
	    leader->cpu != event->cpu || event->attr.pinned || event->attr.exclusive ||
	    (pcat_is_topdown(&event->demand) && !pcat_is_slots(&leader->demand)))
		return -EINVAL;
	if (!event->demand.width)
		return 0;
	pcat_for_each_member(member, leader)
		if (member->demand.width && member->code.pmu != event->code.pmu)
			return -EINVAL;
	if (!pcat_schedule_group(&schedule, leader) ||
	    !pcat_schedule_add(&schedule, &event->demand, event->serial, &shortage))
		return -EINVAL;
	return 0;
}

static struct pcat_simulated_event *take_descriptor(struct pmucat_simulation *kernel)
{
	struct pcat_simulated_event *event = kernel->closed;

	if (event) {
		kernel->closed = event->next;
		return event;
	}
	event = pcat_new(&kernel->arena, struct pcat_simulated_event);
	if (!event ||
	    pcat_append(&kernel->arena, &kernel->contenders,
			(struct pcat_contender){ 0 }) ||
	    pcat_append(&kernel->arena, &kernel->events, event))
		return NULL;
	event->fd = PCAT_FIRST_EVENT_FD + (int)kernel->events.count - 1;
	return event;
}

static int add_event(struct pmucat_simulation *kernel, struct pcat_simulated_event opened)
{
	struct pcat_simulated_event *event;

	if (PCAT_STANDARD_DESCRIPTORS + kernel->open_count >=
	    kernel->scenario.descriptor_limit)
		return -EMFILE;
	event = take_descriptor(kernel);
	if (!event)
		return -ENOMEM;
	opened.fd = event->fd;
	*event = opened;
	if (event->leader) {
		struct pcat_simulated_event *last = event->leader;

		while (last->next)
			last = last->next;
		last->next = event;
	} else {
		event->leader = event;
	}
	kernel->open_count++;
	pcat_update_rate(kernel, event, 0);
	return event->fd;
}

int pcat_simulate_open(void *context, struct perf_event_attr *attr, pid_t pid, int cpu,
		       int group_fd, unsigned long flags)
{
	struct pmucat_simulation *kernel = context;
	const struct pcat_pmu *pmu = find_pmu(kernel->machine, attr, cpu);
	int paranoid = kernel->scenario.paranoid_level;
	bool is_for_cgroup = flags & PERF_FLAG_PID_CGROUP;
	struct pcat_simulated_event event = {
		.is_open = true,
		.serial = ++kernel->last_serial,
		.attr = *attr,
		.pid = is_for_cgroup ? -1 : pid,
		.cpu = cpu,
		.leader = pcat_find_simulated_event(kernel, group_fd),
		.is_enabled = !attr->disabled,
		.default_rate = pcat_is_clock(attr) ? 1e9 : kernel->scenario.default_rate,
	};
	union pcat_whole_attr whole = { 0 };
	int err;

	if (flags & ~KNOWN_FLAGS || attr->size > sizeof(whole))
		return -EINVAL;
	if (paranoid > 2 || (paranoid > 1 && !attr->exclude_kernel))
		return -EACCES;
	if (group_fd != -1 && !event.leader)
		return -EBADF;
	if (event.pid == -1 && cpu < 0)
		return -EINVAL;
	memcpy(&whole, attr, attr->size);
	err = pmu ? pcat_code_of_attr(kernel->machine, pmu, &whole, &event.code)
		  : -ENOENT;
	if (!err)
		err = check_pmu(kernel, &event, is_for_cgroup);
	if (!err)
		err = check_encoding(kernel, &whole, pmu);
	if (!err)
		err = find_demand(kernel, &whole, &event);
	if (!err)
		err = check_group(event.leader, &event);
	return err ? err : add_event(kernel, event);
}

int pcat_simulate_ioctl(void *context, int fd, unsigned long request, uintptr_t argument)
{
	struct pcat_simulated_event *event = pcat_find_simulated_event(context, fd);

	if (!event)
		return -EBADF;
	if (argument ||
	    (request != PERF_EVENT_IOC_ENABLE && request != PERF_EVENT_IOC_DISABLE))
		return -ENOTTY;
	event->is_enabled = request == PERF_EVENT_IOC_ENABLE;
	event->is_lost &= !event->is_enabled;
	return 0;
}

ssize_t pcat_simulate_read(struct pmucat_simulation *kernel, int fd, void *bytes,
			   size_t size)
{
	const struct pcat_simulated_event *event = pcat_find_simulated_event(kernel, fd);
	struct pcat_reading *reading = bytes;
	size_t length = sizeof(*reading);

	if (!event)
		return -EBADF;
	if (event->attr.read_format != PCAT_READ_FORMAT)
		return -EINVAL;
	if (event->leader->is_lost)
		return 0;
	pcat_for_each_member(member, event->leader)
		length += sizeof(uint64_t);
	if (size < length)
		return -ENOSPC;
	reading->count = 0;
	reading->enabled = event->leader->enabled;
	reading->running = event->leader->running;
	pcat_for_each_member(member, event->leader)
		reading->values[reading->count++] = pcat_simulated_value(member);
	return (ssize_t)length;
}

void pcat_dissolve_group(struct pcat_simulated_event *leader)
{
	for (struct pcat_simulated_event *member = leader, *next; member; member = next) {
		next = member->next;
		member->leader = member;
		member->next = NULL;
	}
}

int pcat_simulate_close(struct pmucat_simulation *kernel, int fd)
{
	struct pcat_simulated_event *event = pcat_find_simulated_event(kernel, fd);

	if (!event)
		return -EBADF;
	if (event->leader == event)
		pcat_dissolve_group(event);
	pcat_for_each_member(member, event->leader)
		if (member->next == event)
			member->next = event->next;
	event->is_open = false;
	event->next = kernel->closed;
	kernel->closed = event;
	kernel->open_count--;
	return 0;
}
