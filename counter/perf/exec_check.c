/*
 * The kernel drops a process's counters when it runs a program with more rights than its
 * user has, and they then read as a true 0. No program runs without a page fault, so a
 * count of those tells the two apart.
 */
#include "counter/opener.h"
#include "counter/perf/backend.h"

static const char dropped[] =
	"the kernel stopped counting when the command started, as it does for a program that is set-uid, set-gid, unreadable or has file capabilities; count it as root";

struct exec_check {
	const struct pcat_open_groups *groups;
	int fd; /* -1 once the command is known to be counted */
};

static int read_check(struct pmucat_counters *counters, void *state)
{
	struct exec_check *check = state;
	uint64_t words[4];
	const struct pcat_reading *reading = (const struct pcat_reading *)words;

	if (check->fd < 0 ||
	    pcat_system_read(counters->system, check->fd, words, sizeof(words)) !=
		    sizeof(words) ||
	    !reading->enabled)
		return 0;
	pcat_for_each(group, check->groups) {
		/* An earlier read may have come just after the exec, before any fault. */
		if (!reading->values[0])
			group->buffer->loss = dropped;
		else if (group->buffer->loss == dropped)
			group->buffer->loss = NULL;
	}
	if (reading->values[0])
		pcat_system_close(counters->system, &check->fd);
	return 0;
}

static int close_check(struct pmucat_counters *counters, void *state)
{
	pcat_system_close(counters->system, &((struct exec_check *)state)->fd);
	return 0;
}

int pcat_add_exec_check(struct pmucat_counters *counters,
			const struct pcat_open_groups *groups, pid_t pid)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.read_format = PCAT_READ_FORMAT,
		.disabled = 1,
		.enable_on_exec = 1,
		.exclude_kernel = 1,
	};
	struct exec_check *check = pcat_new(&counters->arena, struct exec_check);
	struct pcat_backend backend = {
		.state = check,
		.read = read_check,
		.close = close_check,
	};

	if (!check || pcat_append(&counters->arena, &counters->backends, backend))
		return -ENOMEM;
	check->groups = groups;
	check->fd = pcat_system_open_event(counters->system, &attr, pid, -1, -1, 0);
	if (check->fd >= 0)
		return 0;
	return pcat_strings_add(
		&counters->arena, &counters->warnings,
		"no descriptor was left to check that the command is counted; a set-uid one would show as 0");
}
