#include "tests/support/kernel.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/support.h"

#define SLOTS_CONFIG 0x400
#define GROUP_FORMAT                                          \
	(PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | \
	 PERF_FORMAT_TOTAL_TIME_RUNNING)

#define for_each_event(event, kernel) /* NOLINTNEXTLINE(*-macro-parentheses) */ \
	for (__typeof__(*(kernel)->files) *event = (kernel)->files;             \
	     (event) < (kernel)->files + KERNEL_MAX_FILES; (event)++)           \
		if ((event)->is_open && !(event)->text)

static const struct kernel_pmu software = { .type = PERF_TYPE_SOFTWARE };

static bool interrupts(struct kernel *kernel)
{
	kernel->was_interrupted = kernel->interrupts && !kernel->was_interrupted;
	return kernel->was_interrupted;
}

static struct kernel_file *file_of(struct kernel *kernel, int fd)
{
	assert_in_range(fd, 0, KERNEL_MAX_FILES - 1);
	assert_true(kernel->files[fd].is_open);
	return &kernel->files[fd];
}

static int add_file(struct kernel *kernel, struct kernel_file file)
{
	int fd = 0;

	while (fd < KERNEL_MAX_FILES && kernel->files[fd].is_open)
		fd++;
	if (fd == KERNEL_MAX_FILES ||
	    (uint64_t)fd + (uint64_t)kernel->other_descriptors >=
		    kernel->descriptor_limit)
		return -EMFILE;
	file.is_open = true;
	file.leader = file.leader < 0 ? fd : file.leader;
	kernel->files[fd] = file;
	return fd;
}

static bool is_leader(const struct kernel *kernel, const struct kernel_file *event)
{
	return event == &kernel->files[event->leader];
}

static bool is_topdown_metric(const struct kernel_file *event)
{
	return event->pmu->has_topdown && (event->attr.config & 0x80ff) == 0x8000;
}

static bool takes_counter(const struct kernel_file *event)
{
	return event->pmu->counters && !is_topdown_metric(event) &&
	       !(event->pmu->has_topdown && event->attr.config == SLOTS_CONFIG);
}

/* As on Arm, a disabled member is left out when a new one is checked. */
static int counters_of_group(const struct kernel *kernel, int leader, bool enabled_only)
{
	int count = 0;

	for_each_event(event, kernel) count += event->leader == leader &&
					       takes_counter(event) &&
					       (event->is_enabled || !enabled_only);
	return count;
}

static const struct kernel_pmu *find_pmu(const struct kernel *kernel,
					 const struct perf_event_attr *attr)
{
	bool is_generic =
		attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
	uint32_t type = is_generic ? (uint32_t)(attr->config >> 32) : attr->type;

	if (attr->type == PERF_TYPE_SOFTWARE || attr->type == PERF_TYPE_TRACEPOINT)
		return &software;
	if (is_generic && type && kernel->refuses_typed_generic_events)
		return NULL;
	for (const struct kernel_pmu *pmu = kernel->pmus; pmu->type; pmu++)
		if (pmu->type == type || (!type && pmu->is_core))
			return pmu;
	return NULL;
}

static int check_event(const struct kernel *kernel, const struct kernel_file *event)
{
	const struct perf_event_attr *attr = &event->attr;
	bool is_privileged = kernel->capabilities && !kernel->in_user_namespace;
	int paranoid = is_privileged ? -1 : kernel->paranoid;

	if (paranoid > 2 || (paranoid > 1 && !attr->exclude_kernel))
		return -EACCES;
	if (!event->pmu)
		return -ENOENT;
	if (event->pmu->refuses_exclusion &&
	    (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
	     attr->exclude_idle || attr->exclude_host || attr->exclude_guest))
		return -EINVAL;
	if (event->pmu->needs_exclude_guest && !attr->exclude_guest)
		return -EOPNOTSUPP;
	if (event->pmu->is_uncore && event->pid != -1)
		return -EINVAL;
	return paranoid > 0 && event->pid == -1 ? -EACCES : 0;
}

static int check_group(struct kernel *kernel, const struct kernel_file *event)
{
	const struct kernel_file *leader;

	if (event->leader < 0)
		return is_topdown_metric(event) ? -EINVAL : 0;
	leader = file_of(kernel, event->leader);
	assert_int_equal(leader->pid, event->pid);
	assert_int_equal(leader->cpu, event->cpu);
	if (event->attr.pinned || event->attr.exclusive ||
	    (event->pmu != &software && leader->pmu != &software &&
	     event->pmu != leader->pmu) ||
	    (is_topdown_metric(event) && leader->attr.config != SLOTS_CONFIG))
		return -EINVAL;
	return takes_counter(event) && event->is_enabled &&
			       counters_of_group(kernel, event->leader, true) >=
				       event->pmu->counters
		       ? -EINVAL
		       : 0;
}

static int open_event(void *context, struct perf_event_attr *attr, pid_t pid, int cpu,
		      int group_fd, unsigned long flags)
{
	struct kernel *kernel = context;
	struct kernel_file event = {
		.attr = *attr,
		.pmu = find_pmu(kernel, attr),
		.pid = pid,
		.cpu = cpu,
		.leader = group_fd,
		.is_enabled = !attr->disabled,
	};
	int err;

	if (interrupts(kernel))
		return -EINTR;
	if (kernel->interception)
		return kernel->interception;
	if (flags > 0xf)
		return -EINVAL;
	assert_int_equal(flags, PERF_FLAG_FD_CLOEXEC);
	assert_int_equal(attr->read_format, GROUP_FORMAT);
	event.serial = ++kernel->opens;
	err = check_event(kernel, &event);
	if (!err && kernel->on_open)
		err = kernel->on_open(kernel, attr, pid, cpu);
	if (!err)
		err = check_group(kernel, &event);
	return err ? err : add_file(kernel, event);
}

/* It allocates nothing, so that a test may fail any allocation. One file is open at a
 * time. */
static const char *PCAT_PRINTF(1, 2) proc_text(const char *format, ...)
{
	static char text[128];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	return text;
}

static const char *proc_file(const struct kernel *kernel, const char *path)
{
	if (!strcmp(path, "/proc/sys/kernel/perf_event_paranoid"))
		return proc_text("%d\n", kernel->paranoid);
	if (!strcmp(path, "/proc/self/status"))
		return proc_text("Name:\ttest\nCapEff:\t%016" PRIx64 "\nSeccomp:\t%d\n",
				 kernel->capabilities,
				 kernel->has_seccomp_filter ? 2 : 0);
	if (!strcmp(path, "/proc/self/uid_map"))
		return kernel->in_user_namespace ? "         0       1000          1\n"
						 : "         0          0 4294967295\n";
	if (!strcmp(path, "/proc/sys/fs/file-nr"))
		return proc_text("900\t0\t%" PRIu64 "\n", kernel->file_max);
	if (!strcmp(path, "/proc/cpuinfo"))
		return kernel->is_virtual ? "flags\t: fpu hypervisor\n"
					  : "flags\t: fpu\n";
	return NULL;
}

static int open_file(void *context, const char *path, int flags)
{
	struct kernel_file file = { .text = proc_file(context, path), .leader = -1 };

	assert_true(flags & O_CLOEXEC);
	return file.text ? add_file(context, file) : -ENOENT;
}

static int close_file(void *context, int fd)
{
	struct kernel *kernel = context;

	file_of(kernel, fd)->is_open = false;
	return kernel->close_error;
}

static bool is_on_pmu(const struct kernel_file *leader, int thread_cpu)
{
	int cpu = leader->pid == -1 ? leader->cpu : thread_cpu;

	if (leader->cpu >= 0 && leader->cpu != cpu)
		return false;
	return !leader->pmu->is_core ||
	       (cpu >= leader->pmu->first_cpu && cpu <= leader->pmu->last_cpu);
}

/* A group runs all the time, never, or in turns with the others that want its PMU. */
static uint64_t share_of(const struct kernel *kernel, const struct kernel_file *leader,
			 int thread_cpu, uint64_t ns)
{
	int cpu = leader->pid == -1 ? leader->cpu : thread_cpu;
	int free_counters = leader->pmu->counters;
	uint64_t rivals = 0;
	int wanted = 0;

	if (!is_on_pmu(leader, thread_cpu))
		return 0;
	if (!leader->pmu->counters || leader->attr.pinned)
		return ns;
	if (kernel->pinned_cpu < 0 || kernel->pinned_cpu == cpu)
		free_counters -= kernel->pinned_counters;
	for_each_event(other, kernel)
	{
		if (!is_leader(kernel, other) || !other->is_enabled ||
		    other->pmu != leader->pmu || other->pid != leader->pid ||
		    other->cpu != leader->cpu)
			continue;
		if (other->attr.pinned) {
			free_counters -= counters_of_group(kernel, other->leader, false);
		} else {
			wanted += counters_of_group(kernel, other->leader, false);
			rivals++;
		}
	}
	if (counters_of_group(kernel, leader->leader, false) > free_counters)
		return 0;
	return wanted > free_counters && rivals ? ns / rivals : ns;
}

static bool is_counting(const struct kernel_file *leader)
{
	return leader->is_enabled && !leader->is_dead && !leader->is_lost;
}

static ssize_t read_group(struct kernel *kernel, int fd, uint64_t *words, size_t size)
{
	struct kernel_file *leader = &kernel->files[fd];
	unsigned int serial = 0;
	size_t count = 0;

	if (leader->is_lost)
		return 0;
	for_each_event(event, kernel) count += event->leader == fd;
	if (size < (3 + count) * sizeof(*words))
		return -ENOSPC;
	/* The call itself takes time. */
	if (is_counting(leader)) {
		leader->enabled++;
		leader->running +=
			share_of(kernel, leader, kernel->current_cpu, 100) != 0;
	}
	words[0] = count;
	words[1] = leader->enabled;
	words[2] = leader->running;
	for (size_t i = 0; i < count; i++) {
		unsigned int next = UINT32_MAX;

		for_each_event(event, kernel)
		{
			if (event->leader == fd && event->serial > serial &&
			    event->serial < next) {
				next = event->serial;
				words[3 + i] = event->value;
			}
		}
		serial = next;
	}
	return (ssize_t)((3 + count) * sizeof(*words));
}

static ssize_t read_from(void *context, int fd, void *bytes, size_t size)
{
	struct kernel *kernel = context;
	struct kernel_file *file = file_of(kernel, fd);

	if (interrupts(kernel))
		return -EINTR;
	if (file->text) {
		size_t length = strnlen(file->text, size);

		memcpy(bytes, file->text, length);
		file->text += length;
		return (ssize_t)length;
	}
	kernel->reads++;
	if (kernel->failing_reads) {
		kernel->failing_reads--;
		return kernel->read_error;
	}
	return read_group(kernel, file->leader, bytes, size);
}

static int control(void *context, int fd, unsigned long request, uintptr_t argument)
{
	struct kernel *kernel = context;
	struct kernel_file *event = file_of(kernel, fd);

	if (interrupts(kernel))
		return -EINTR;
	assert_true(request == PERF_EVENT_IOC_ENABLE ||
		    request == PERF_EVENT_IOC_DISABLE);
	assert_true(is_leader(kernel, event));
	assert_int_equal(argument, 0);
	if (kernel->ioctl_error)
		return kernel->ioctl_error;
	event->is_enabled = request == PERF_EVENT_IOC_ENABLE;
	event->is_lost &= !event->is_enabled;
	return 0;
}

static int pause_for(void *context, struct pollfd *fds, size_t count, int timeout_ms)
{
	(void)fds;
	assert_int_equal(count, 0);
	((struct kernel *)context)->now += (uint64_t)timeout_ms * 1000000;
	return 0;
}

static uint64_t tell_time(void *context)
{
	return ((struct kernel *)context)->now += 1000000;
}

static int list_numbers(void *context, const char *path, struct pcat_arena *arena,
			struct pcat_numbers *numbers)
{
	const struct kernel *kernel = context;

	if (!strcmp(path, "/proc/self/fd")) {
		/* The listing has a descriptor too. */
		for (int fd = 0;
		     fd <= kernel->other_descriptors + kernel_count_open(kernel); fd++) {
			if (pcat_append(arena, numbers, fd))
				return -ENOMEM;
		}
		return 0;
	}
	for (const int *thread = kernel->threads; *thread; thread++) {
		if (pcat_append(arena, numbers, *thread))
			return -ENOMEM;
	}
	return kernel->threads[0] ? 0 : -ENOENT;
}

static int get_descriptor_limit(void *context, uint64_t *soft, uint64_t *hard)
{
	*soft = ((struct kernel *)context)->descriptor_limit;
	*hard = 4096;
	return 0;
}

struct kernel *kernel_new(void)
{
	struct kernel *kernel = calloc(1, sizeof(*kernel));

	if (!kernel)
		abort();
	kernel->system = (struct pcat_system){
		.context = kernel,
		.perf_event_open = open_event,
		.open = open_file,
		.close = close_file,
		.read = read_from,
		.ioctl = control,
		.poll = pause_for,
		.now = tell_time,
		.list_numbers = list_numbers,
		.get_descriptor_limit = get_descriptor_limit,
	};
	kernel->descriptor_limit = 1024;
	kernel->file_max = 1000000;
	kernel->other_descriptors = 3;
	kernel->pinned_cpu = -1;
	return kernel;
}

void kernel_run(struct kernel *kernel, int cpu, uint64_t ns)
{
	kernel->current_cpu = cpu;
	for_each_event(event, kernel)
	{
		const struct kernel_file *leader = &kernel->files[event->leader];
		uint64_t running;

		if (!is_counting(leader) || !event->is_enabled)
			continue;
		running = share_of(kernel, leader, cpu, ns);
		event->enabled += ns;
		event->running += running;
		event->value += running * ((event->attr.config & 0xff) + 1);
	}
}

void kernel_add(struct kernel *kernel, uint64_t value, uint64_t enabled, uint64_t running)
{
	for_each_event(event, kernel)
	{
		event->value += value;
		event->enabled += enabled;
		event->running += running;
	}
}

void kernel_exec(struct kernel *kernel)
{
	for_each_event(event, kernel) event->is_enabled |= event->attr.enable_on_exec;
}

void kernel_take_offline(struct kernel *kernel, int cpu)
{
	for_each_event(event, kernel)
	{
		if (event->cpu == cpu) {
			event->is_dead = true;
			event->leader = (int)(event - kernel->files);
		}
	}
}

int kernel_count_open(const struct kernel *kernel)
{
	int count = 0;

	for (int fd = 0; fd < KERNEL_MAX_FILES; fd++)
		count += kernel->files[fd].is_open;
	return count;
}

int kernel_count_groups(const struct kernel *kernel)
{
	int count = 0;

	for_each_event(event, kernel) count += is_leader(kernel, event);
	return count;
}

struct kernel_file *kernel_find(struct kernel *kernel, uint64_t config)
{
	for_each_event(event, kernel) if (event->attr.config == config) return event;
	fail_msg("no event with config %#" PRIx64 " is open", config);
	abort();
}
