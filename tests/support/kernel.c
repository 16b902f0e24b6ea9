#include "tests/support/kernel.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/support.h"

static bool interrupts(struct kernel *kernel)
{
	kernel->was_interrupted = kernel->interrupts && !kernel->was_interrupted;
	return kernel->was_interrupted;
}

static int open_with_rights(struct kernel *kernel, struct perf_event_attr *attr,
			    pid_t pid, int cpu, int group_fd, unsigned long flags)
{
	int *level = &kernel->simulation->scenario.paranoid_level;
	int shown_level = *level;
	int fd;

	if (kernel->lacks_level_3 && *level > 2)
		*level = 2;
	if (kernel->capabilities && !kernel->in_user_namespace)
		*level = -1;
	fd = pcat_simulate_open(kernel->simulation, attr, pid, cpu, group_fd, flags);
	*level = shown_level;
	return fd;
}

static int open_event(void *context, struct perf_event_attr *attr, pid_t pid, int cpu,
		      int group_fd, unsigned long flags)
{
	struct kernel *kernel = context;
	int err;
	int fd;

	if (interrupts(kernel))
		return -EINTR;
	if (kernel->interception)
		return kernel->interception;
	assert_true(flags & PERF_FLAG_FD_CLOEXEC);
	kernel->opens += flags <= 0xf;
	fd = open_with_rights(kernel, attr, pid, cpu, group_fd, flags);
	if (fd < 0)
		return fd;
	err = kernel->on_open ? kernel->on_open(kernel, attr, pid, cpu) : 0;
	if (kernel->refuses_typed_generic_events && pcat_is_generic_attr(attr) &&
	    attr->config >> 32)
		err = -ENOENT;
	pcat_find_simulated_event(kernel->simulation, fd)->default_rate =
		(double)((attr->config & 0xff) + 1) * 1e9;
	if (err)
		pcat_simulate_close(kernel->simulation, fd);
	return err ? err : fd;
}

static int PCAT_PRINTF(2, 3) open_text(struct kernel *kernel, const char *format, ...)
{
	struct pmucat_simulation *simulation = kernel->simulation;
	va_list args;

	va_start(args, format);
	vsnprintf(simulation->file_text, sizeof(simulation->file_text), format, args);
	va_end(args);
	simulation->file_offset = 0;
	return PCAT_SIMULATED_FILE_FD;
}

static int open_file(void *context, const char *path, int flags)
{
	struct kernel *kernel = context;

	assert_true(flags & O_CLOEXEC);
	if (!strcmp(path, "/proc/self/status"))
		return open_text(
			kernel, "Name:\ttest\nCapEff:\t%016" PRIx64 "\nSeccomp:\t%d\n",
			kernel->capabilities, kernel->has_seccomp_filter ? 2 : 0);
	if (!strcmp(path, "/proc/self/uid_map"))
		return open_text(kernel, "         0 %s\n",
				 kernel->in_user_namespace ? "      1000          1"
							   : "         0 4294967295");
	if (!strcmp(path, "/proc/sys/fs/file-nr"))
		return open_text(kernel, "900\t0\t%" PRIu64 "\n", kernel->file_max);
	if (!strcmp(path, "/proc/cpuinfo"))
		return open_text(kernel, "flags\t: fpu%s\n",
				 kernel->is_virtual ? " hypervisor" : "");
	return kernel->simulation->system.open(kernel->simulation, path, flags);
}

static int close_file(void *context, int fd)
{
	struct kernel *kernel = context;

	assert_int_equal(kernel->simulation->system.close(kernel->simulation, fd), 0);
	return kernel->close_error;
}

static ssize_t read_from(void *context, int fd, void *bytes, size_t size)
{
	struct kernel *kernel = context;

	if (interrupts(kernel))
		return -EINTR;
	kernel->reads += fd >= PCAT_FIRST_EVENT_FD;
	if (fd >= PCAT_FIRST_EVENT_FD && kernel->failing_reads) {
		kernel->failing_reads--;
		return kernel->read_error;
	}
	return kernel->simulation->system.read(kernel->simulation, fd, bytes, size);
}

static int control(void *context, int fd, unsigned long request, uintptr_t argument)
{
	struct kernel *kernel = context;
	const struct pcat_simulated_event *event =
		pcat_find_simulated_event(kernel->simulation, fd);

	if (interrupts(kernel))
		return -EINTR;
	assert_true(event && event->leader == event);
	if (kernel->ioctl_error)
		return kernel->ioctl_error;
	return pcat_simulate_ioctl(kernel->simulation, fd, request, argument);
}

static uint64_t tell_time(void *context)
{
	return ((struct kernel *)context)->simulation->now;
}

static int list_numbers(void *context, const char *path, struct pcat_arena *arena,
			struct pcat_numbers *numbers)
{
	const struct kernel *kernel = context;

	if (!strcmp(path, "/proc/self/fd"))
		return kernel->simulation->system.list_numbers(kernel->simulation, path,
							       arena, numbers);
	for (const int *thread = kernel->threads; *thread; thread++) {
		if (pcat_append(arena, numbers, *thread))
			return -ENOMEM;
	}
	return kernel->threads[0] ? 0 : -ENOENT;
}

static int get_descriptor_limit(void *context, uint64_t *soft, uint64_t *hard)
{
	*soft = ((struct kernel *)context)->simulation->scenario.descriptor_limit;
	*hard = 4096;
	return 0;
}

struct kernel *kernel_new(void)
{
	struct kernel *kernel = calloc(1, sizeof(*kernel));

	if (!kernel)
		abort();
	kernel->file_max = 1000000;
	return kernel;
}

void kernel_boot(struct kernel *kernel, struct pmucat *cat)
{
	assert_int_equal(pcat_simulation_new(cat, &kernel->simulation), 0);
	assert_int_equal(pcat_simulation_serve(kernel->simulation, cat), 0);
	/* Groups then get equal shares of even a short run. */
	kernel->simulation->rotation_ns = 1;
	kernel->simulation->scenario.has_default_rate = true;
	kernel->simulation->scenario.descriptor_limit = 1024;
	kernel->system = (struct pcat_system){
		.context = kernel,
		.simulation = kernel->simulation,
		.perf_event_open = open_event,
		.open = open_file,
		.close = close_file,
		.read = read_from,
		.ioctl = control,
		.poll = kernel->simulation->system.poll,
		.now = tell_time,
		.list_numbers = list_numbers,
		.get_descriptor_limit = get_descriptor_limit,
	};
}

void kernel_free(struct kernel *kernel)
{
	pmucat_simulation_close(kernel->simulation);
	free(kernel);
}

void kernel_run(struct kernel *kernel, int cpu, uint64_t ns)
{
	pcat_current_phase(kernel->simulation)->thread_cpu = cpu;
	pcat_simulation_run(kernel->simulation, ns);
}

void kernel_add(struct kernel *kernel, uint64_t value, uint64_t enabled, uint64_t running)
{
	pcat_for_each(event, &kernel->simulation->events) {
		(*event)->settled_value += value;
		(*event)->enabled += enabled;
		(*event)->running += running;
		(*event)->settled_running += running;
	}
}

void kernel_pin(struct kernel *kernel, const char *cpus, unsigned int counters)
{
	struct pmucat_simulation *simulation = kernel->simulation;
	struct pcat_pinning pinning = { .pmus = simulation->machine->cores,
					.counters = counters };

	assert_int_equal(pcat_set_parse(&simulation->arena, &pinning.cpus, cpus), 0);
	assert_int_equal(pcat_append(&simulation->arena,
				     &pcat_current_phase(simulation)->pinnings, pinning),
			 0);
}

void kernel_set_online(struct kernel *kernel, int cpu, bool is_online)
{
	struct pcat_set *offline = &pcat_current_phase(kernel->simulation)->offline;

	assert_int_equal(pcat_set_add(&kernel->simulation->arena, offline, cpu), 0);
	if (is_online)
		pcat_set_remove(offline, cpu);
	pcat_apply_phase(kernel->simulation);
}

int kernel_count_open(const struct kernel *kernel)
{
	return kernel->simulation ? (int)kernel->simulation->open_count : 0;
}

int kernel_count_groups(const struct kernel *kernel)
{
	int count = 0;

	pcat_for_each(event, &kernel->simulation->events)
		count += (*event)->is_open && (*event)->leader == *event;
	return count;
}

struct pcat_simulated_event *kernel_find(struct kernel *kernel, uint64_t config)
{
	struct pcat_simulated_event *first = NULL;

	pcat_for_each(event, &kernel->simulation->events)
		if ((*event)->is_open && (*event)->attr.config == config &&
		    (!first || (*event)->serial < first->serial))
			first = *event;
	if (first)
		return first;
	fail_msg("no event with config %#" PRIx64 " is open", config);
	abort();
}
