#include "counter/perf/backend.h"

#include <linux/perf_event.h>
#include <string.h>

#include "counter/simulation/kernel.h"

/* How often, a millisecond apart, to repeat a read that met a thread in mid-fork. */
#define READ_ATTEMPTS 100

static int fail_group(struct pmucat_counters *counters, int err, const char *verb,
		      const struct pcat_open_group *group)
{
	char text[128];
	const char *reason = strerror_r(-err, text, sizeof(text));

	if (group->cpu < 0)
		return pcat_fail(&counters->diag, err, "cannot %s the group of %s: %s",
				 verb, group->name, reason);
	return pcat_fail(&counters->diag, err, "cannot %s the group of %s on CPU %d: %s",
			 verb, group->name, group->cpu, reason);
}

/* Only once, since each text takes memory and a program may go on reading for months. */
static int warn_of_offline_cpu(struct pmucat_counters *counters,
			       struct pcat_open_group *group)
{
	const struct pmucat_simulation *simulation = counters->system->simulation;

	if (group->cpu < 0 || group->is_offline)
		return 0;
	/* On a virtual clock, times stand still on CPUs that are online too. */
	if (simulation && !pcat_find_simulated_event(simulation, group->fds[0])->is_dead)
		return 0;
	group->is_offline = true;
	if (pcat_set_add(&counters->arena, &counters->offline, group->cpu))
		return -ENOMEM;
	return pcat_strings_add(
		&counters->arena, &counters->warnings,
		"CPU %d went offline, which ended its counts; open the counters again to count it",
		group->cpu);
}

static ssize_t fill_buffer(const struct pcat_system *system,
			   const struct pcat_open_group *group)
{
	return pcat_system_read(system, group->fds[0], group->buffer->last,
				group->buffer->size);
}

/* A CPU that goes offline turns each member into a group of its own. */
static int read_dissolved(struct pmucat_counters *counters, struct pcat_open_group *group)
{
	for (size_t i = 1; i < group->count; i++) {
		uint64_t words[4];
		ssize_t length = pcat_system_read(counters->system, group->fds[i], words,
						  sizeof(words));

		if (length != sizeof(words))
			return length < 0 ? (int)length : -EIO;
		group->buffer->last->values[i] = words[3];
	}
	return warn_of_offline_cpu(counters, group);
}

/* For a read that was not whole. It is out of line to keep the usual path short. */
static __attribute__((noinline, cold)) int
mend_read(struct pmucat_counters *counters, struct pcat_open_group *group, ssize_t length)
{
	struct pcat_read_buffer *buffer = group->buffer;
	int err;

	for (int attempt = 1; length == -ECHILD && attempt < READ_ATTEMPTS; attempt++) {
		pcat_system_poll(counters->system, NULL, 0, 1);
		length = fill_buffer(counters->system, group);
	}
	if (length == 0) {
		buffer->is_stale = true;
		buffer->loss = "it is pinned and lost its counter; pin fewer events";
		return 0;
	}
	if (length == (ssize_t)buffer->size)
		err = 0;
	else if (length == sizeof(struct pcat_reading) + sizeof(uint64_t))
		err = read_dissolved(counters, group);
	else
		err = length < 0 ? (int)length : -EIO;
	buffer->is_stale = err;
	if (!err)
		return 0;
	buffer->loss = "its group could not be read";
	return fail_group(counters, err, "read", group);
}

static int read_groups(struct pmucat_counters *counters, void *state)
{
	const struct pcat_open_groups *groups = state;
	/* A group of one still reads whole on an offline CPU, but its time is frozen. */
	bool must_advance = groups->counts_cpus && counters->is_started;
	int last_err = 0;

	pcat_for_each(group, groups) {
		uint64_t enabled = group->buffer->last->enabled;
		ssize_t length = fill_buffer(counters->system, group);
		int err = 0;

		if (length != (ssize_t)group->buffer->size) {
			err = mend_read(counters, group, length);
		} else {
			group->buffer->is_stale = false;
			if (must_advance && group->buffer->last->enabled == enabled)
				err = warn_of_offline_cpu(counters, group);
		}
		if (err)
			last_err = err;
	}
	return last_err;
}

/* Only the counted thread has the counters in its registers. A child has no mappings. */
static int read_groups_in_user_space(struct pmucat_counters *counters, void *state)
{
	const struct pcat_open_groups *groups = state;
	const struct pcat_system *system = counters->system;
	bool is_counted = pthread_equal(pthread_self(), groups->opener) &&
			  !pcat_is_forked_copy(counters);
	int last_err = 0;

	pcat_for_each(group, groups) {
		struct pcat_reading *reading = group->buffer->last;
		struct pcat_open_groups alone = { .items = group, .count = 1 };
		int err;

		if (is_counted && group->mapping &&
		    pcat_read_in_user_space(system, group->mapping, reading)) {
			group->buffer->is_stale = false;
			continue;
		}
		err = read_groups(counters, &alone);
		if (group->mapping)
			pcat_note_kernel_read(system, group->mapping, reading,
					      is_counted && !group->buffer->is_stale);
		if (err)
			last_err = err;
	}
	return last_err;
}

/*
 * Only the leader is switched. With PERF_IOC_FLAG_GROUP, some kernels leave a software
 * sibling at 0; and prctl() would switch the events of other libraries too.
 */
static int switch_groups(struct pmucat_counters *counters,
			 const struct pcat_open_groups *groups, bool on)
{
	unsigned long request = on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE;
	int first_err = 0;

	pcat_for_each(group, groups) {
		int err = pcat_system_ioctl(counters->system, group->fds[0], request, 0);

		if (err < 0 && !first_err)
			first_err =
				fail_group(counters, err, on ? "start" : "stop", group);
	}
	return first_err;
}

static int start_groups(struct pmucat_counters *counters, void *state)
{
	struct pcat_open_groups *groups = state;
	int err = groups->awaits_exec ? 0 : switch_groups(counters, groups, true);

	groups->awaits_exec = false;
	for (size_t i = 0; err && i < groups->count; i++)
		pcat_system_ioctl(counters->system, groups->items[i].fds[0],
				  PERF_EVENT_IOC_DISABLE, 0);
	return err;
}

/* The last chance to see a time that stands still: once stopped, they all do. */
static int look_for_offline_cpus(struct pmucat_counters *counters,
				 const struct pcat_open_groups *groups)
{
	pcat_for_each(group, groups) {
		uint64_t before[4];
		uint64_t after[4];

		if (group->count == 1 &&
		    pcat_system_read(counters->system, group->fds[0], before,
				     sizeof(before)) == sizeof(before) &&
		    pcat_system_read(counters->system, group->fds[0], after,
				     sizeof(after)) == sizeof(after) &&
		    before[1] == after[1] && warn_of_offline_cpu(counters, group))
			return -ENOMEM;
	}
	return 0;
}

static int stop_groups(struct pmucat_counters *counters, void *state)
{
	const struct pcat_open_groups *groups = state;
	int look_err = groups->counts_cpus ? look_for_offline_cpus(counters, groups) : 0;
	int err = switch_groups(counters, groups, false);

	return err ? err : look_err;
}

int pcat_close_events(const struct pcat_system *system, int *fds, size_t count)
{
	int first_err = 0;

	/* Siblings go first: without their leader they would start to count alone. */
	while (count--) {
		int err = pcat_system_close(system, &fds[count]);

		if (!first_err)
			first_err = err;
	}
	return first_err;
}

static int close_groups(struct pmucat_counters *counters, void *state)
{
	const struct pcat_open_groups *groups = state;
	int first_err = 0;

	pcat_for_each(group, groups) {
		int err;

		if (!pcat_is_forked_copy(counters))
			pcat_unmap_group(counters->system, group->mapping);
		err = pcat_close_events(counters->system, group->fds, group->count);
		if (err && !first_err)
			first_err = fail_group(counters, err, "close", group);
	}
	return first_err;
}

struct pcat_open_groups *pcat_add_perf_backend(struct pmucat_counters *counters,
					       bool reads_in_user_space)
{
	struct pcat_open_groups *groups =
		pcat_new(&counters->arena, struct pcat_open_groups);
	struct pcat_backend backend = {
		.state = groups,
		.start = start_groups,
		.stop = stop_groups,
		.read = reads_in_user_space ? read_groups_in_user_space : read_groups,
		.close = close_groups,
	};

	if (!groups || pcat_append(&counters->arena, &counters->backends, backend))
		return NULL;
	groups->opener = pthread_self();
	return groups;
}
