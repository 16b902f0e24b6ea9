/* The simulation's public calls, and the parts of its seam that are not events. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "counter/simulation/kernel.h"

/* perf_event_mux_interval_ms at HZ 250. */
#define ROTATION_NS 4000000
#define THREAD_ID 1000

/* This allocates nothing, since callers take a file that fails to open as absent. */
static int open_file(void *context, const char *path, int flags)
{
	struct pmucat_simulation *kernel = context;
	char *text = kernel->file_text;

	/* Every cgroup exists. */
	if (flags & O_DIRECTORY)
		return PCAT_SIMULATED_FOLDER_FD;
	if (pcat_equal(path, "/proc/sys/kernel/perf_event_paranoid"))
		snprintf(text, sizeof(kernel->file_text), "%d\n",
			 kernel->scenario.paranoid_level);
	else if (pcat_equal(path, "/proc/self/mounts"))
		snprintf(text, sizeof(kernel->file_text),
			 "cgroup2 /sys/fs/cgroup cgroup2 rw 0 0\n");
	else
		return -ENOENT;
	kernel->file_offset = 0;
	return PCAT_SIMULATED_FILE_FD;
}

static int close_file(void *context, int fd)
{
	if (fd == PCAT_SIMULATED_FILE_FD || fd == PCAT_SIMULATED_FOLDER_FD)
		return 0;
	return pcat_simulate_close(context, fd);
}

static ssize_t read_file(void *context, int fd, void *bytes, size_t size)
{
	struct pmucat_simulation *kernel = context;
	const char *rest = kernel->file_text + kernel->file_offset;
	size_t length;

	if (fd != PCAT_SIMULATED_FILE_FD)
		return pcat_simulate_read(kernel, fd, bytes, size);
	length = strnlen(rest, size);
	memcpy(bytes, rest, length);
	kernel->file_offset += length;
	return (ssize_t)length;
}

static int skip_wait(void *context, struct pollfd *fds, size_t count, int timeout_ms)
{
	(void)context;
	(void)fds;
	(void)count;
	(void)timeout_ms;
	return 0;
}

static uint64_t tell_time(void *context)
{
	return ((const struct pmucat_simulation *)context)->now;
}

/* Every process exists, and has one thread. */
static int list_numbers(void *context, const char *path, struct pcat_arena *arena,
			struct pcat_numbers *numbers)
{
	const struct pmucat_simulation *kernel = context;

	if (!pcat_equal(path, "/proc/self/fd"))
		return pcat_append(arena, numbers, THREAD_ID);
	/* The listing has a descriptor too. */
	if (PCAT_STANDARD_DESCRIPTORS + kernel->open_count >=
	    kernel->scenario.descriptor_limit)
		return -EMFILE;
	for (size_t fd = 0; fd <= PCAT_STANDARD_DESCRIPTORS + kernel->open_count; fd++)
		if (pcat_append(arena, numbers, (int)fd))
			return -ENOMEM;
	return 0;
}

static int get_descriptor_limit(void *context, uint64_t *soft, uint64_t *hard)
{
	*soft = ((const struct pmucat_simulation *)context)->scenario.descriptor_limit;
	*hard = UINT64_MAX;
	return 0;
}

static int add_pmus(struct pmucat_simulation *kernel, struct pcat_view *view)
{
	kernel->pmus = pcat_alloc(&kernel->arena, kernel->machine->pmus.count,
				  sizeof(*kernel->pmus));
	if (!kernel->pmus)
		return -ENOMEM;
	pcat_for_each(pmu, &kernel->machine->pmus) {
		struct pcat_simulated_pmu *simulated = &kernel->pmus[pmu->position];
		unsigned int flags = pcat_design_of(kernel->machine, pmu)->flags;
		int err = pcat_find_supply(view, pmu, &simulated->supply);

		if (err)
			return err;
		simulated->refuses_exclusion = flags & PCAT_ONLY_COUNTS;
		simulated->needs_exclude_guest = flags & PCAT_NEEDS_EXCLUDE_GUEST;
	}
	return 0;
}

int pcat_simulation_new(struct pmucat *cat, struct pmucat_simulation **result)
{
	struct pmucat_simulation *kernel;
	int err = pcat_need_view(cat);

	if (err)
		return err;
	if (pcat_set_is_empty(&cat->view->machine.online))
		return pcat_fail(
			&cat->diag, -EINVAL,
			"this machine does not tell its CPUs, so it cannot be simulated");
	kernel = calloc(1, sizeof(*kernel));
	if (!kernel)
		return -ENOMEM;
	kernel->system = (struct pcat_system){
		.context = kernel,
		.simulation = kernel,
		.perf_event_open = pcat_simulate_open,
		.open = open_file,
		.close = close_file,
		.read = read_file,
		.ioctl = pcat_simulate_ioctl,
		.poll = skip_wait,
		.now = tell_time,
		.list_numbers = list_numbers,
		.get_descriptor_limit = get_descriptor_limit,
	};
	kernel->references = 1;
	kernel->machine = &cat->view->machine;
	kernel->kind = cat->view->kind;
	kernel->rotation_ns = ROTATION_NS;
	err = pcat_view_lend(cat->view, &kernel->arena);
	if (!err)
		err = add_pmus(kernel, cat->view);
	if (!err)
		err = pcat_scenario_init(&kernel->arena, kernel->machine,
					 &kernel->scenario);
	if (err)
		pmucat_simulation_close(kernel);
	else
		*result = kernel;
	return err;
}

static bool is_for_machine(const struct pmucat_simulation *kernel,
			   const struct pcat_view *view)
{
	if (!pcat_equal(kernel->kind, view->kind) ||
	    kernel->machine->pmus.count != view->machine.pmus.count)
		return false;
	pcat_for_each(pmu, &view->machine.pmus)
		if (pmu->type != kernel->machine->pmus.items[pmu->position].type)
			return false;
	return true;
}

int pcat_simulation_serve(struct pmucat_simulation *kernel, struct pmucat *cat)
{
	int err = pcat_need_view(cat);

	if (err)
		return err;
	if (!is_for_machine(kernel, cat->view))
		return pcat_fail(
			&cat->diag, -EINVAL,
			"the simulation was opened for another machine than this handle's");
	pcat_arena_release(&kernel->constraint_arena);
	kernel->constraints = (struct pcat_constraints){
		.view = cat->view,
		.arena = &kernel->constraint_arena,
	};
	return 0;
}

int pmucat_simulation_open(struct pmucat *cat, const char *path,
			   struct pmucat_simulation **simulation)
{
	struct pmucat_simulation *kernel = NULL;
	int err = pcat_simulation_new(cat, &kernel);

	if (!err)
		err = pcat_scenario_read(cat, &kernel->arena, path, &kernel->scenario);
	if (err) {
		pmucat_simulation_close(kernel);
	} else {
		/* The timeline may have items at 0. */
		pcat_simulation_run(kernel, 0);
		*simulation = kernel;
	}
	return pcat_done(&cat->diag, err);
}

void pmucat_simulation_close(struct pmucat_simulation *simulation)
{
	if (!simulation || --simulation->references)
		return;
	pcat_arena_release(&simulation->constraint_arena);
	pcat_arena_release(&simulation->arena);
	free(simulation);
}

int pmucat_simulation_advance(struct pmucat_simulation *simulation, uint64_t nanoseconds)
{
	double seconds = ((double)simulation->now + (double)nanoseconds) / 1e9;

	if (seconds > PCAT_MAX_SIMULATED_SECONDS ||
	    seconds * simulation->scenario.highest_rate >= 0x1p63)
		return -EOVERFLOW;
	pcat_simulate_exec(simulation);
	pcat_simulation_run(simulation, nanoseconds);
	return 0;
}
