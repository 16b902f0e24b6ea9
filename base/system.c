#include "base/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"

#define NS_PER_MS 1000000

static long or_errno(long result)
{
	return result < 0 ? -errno : result;
}

static int real_perf_event_open(void *context, struct perf_event_attr *attr, pid_t pid,
				int cpu, int group_fd, unsigned long flags)
{
	(void)context;
	return (int)or_errno(
		syscall(SYS_perf_event_open, attr, pid, cpu, group_fd, flags));
}

static int real_open(void *context, const char *path, int flags)
{
	(void)context;
	return (int)or_errno(open(path, flags));
}

static int real_close(void *context, int fd)
{
	(void)context;
	return (int)or_errno(close(fd));
}

static ssize_t real_read(void *context, int fd, void *bytes, size_t size)
{
	(void)context;
	return or_errno(read(fd, bytes, size));
}

static int real_ioctl(void *context, int fd, unsigned long request, uintptr_t argument)
{
	(void)context;
	return (int)or_errno(ioctl(fd, request, argument));
}

static int real_mmap(void *context, size_t size, int protection, int flags, int fd,
		     off_t offset, void **address)
{
	void *mapping = mmap(NULL, size, protection, flags, fd, offset);

	(void)context;
	if (mapping == MAP_FAILED)
		return -errno;
	*address = mapping;
	return 0;
}

static int real_munmap(void *context, void *address, size_t size)
{
	(void)context;
	return (int)or_errno(munmap(address, size));
}

static int real_poll(void *context, struct pollfd *fds, size_t count, int timeout_ms)
{
	(void)context;
	return (int)or_errno(poll(fds, count, timeout_ms));
}

static uint64_t real_now(void *context)
{
	struct timespec now = { 0 };

	(void)context;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static int real_list_numbers(void *context, const char *path, struct pcat_arena *arena,
			     struct pcat_numbers *numbers)
{
	DIR *folder = opendir(path);
	int err = 0;

	(void)context;
	if (!folder)
		return -errno;
	while (!err) {
		const struct dirent *entry;
		uint64_t number;

		errno = 0;
		entry = readdir(folder);
		if (!entry) {
			err = -errno;
			break;
		}
		if (!pcat_parse_digits(entry->d_name, 10, &number) && number <= INT_MAX)
			err = pcat_append(arena, numbers, (int)number);
	}
	closedir(folder);
	return err;
}

static int real_get_descriptor_limit(void *context, uint64_t *soft, uint64_t *hard)
{
	struct rlimit limit;

	(void)context;
	if (getrlimit(RLIMIT_NOFILE, &limit))
		return -errno;
	*soft = limit.rlim_cur == RLIM_INFINITY ? UINT64_MAX : limit.rlim_cur;
	*hard = limit.rlim_max == RLIM_INFINITY ? UINT64_MAX : limit.rlim_max;
	return 0;
}

const struct pcat_system *pcat_real_system(void)
{
	static const struct pcat_system real = {
		.perf_event_open = real_perf_event_open,
		.open = real_open,
		.close = real_close,
		.read = real_read,
		.ioctl = real_ioctl,
		.mmap = real_mmap,
		.munmap = real_munmap,
		.poll = real_poll,
		.now = real_now,
		.list_numbers = real_list_numbers,
		.get_descriptor_limit = real_get_descriptor_limit,
	};

	return &real;
}

int pcat_system_open_event(const struct pcat_system *system, struct perf_event_attr *attr,
			   pid_t pid, int cpu, int group_fd, unsigned long flags)
{
	int fd;

	do
		fd = system->perf_event_open(system->context, attr, pid, cpu, group_fd,
					     flags | PERF_FLAG_FD_CLOEXEC);
	while (fd == -EINTR);
	return fd;
}

int pcat_system_open(const struct pcat_system *system, const char *path, int flags)
{
	int fd;

	do
		fd = system->open(system->context, path, flags | O_CLOEXEC);
	while (fd == -EINTR);
	return fd;
}

int pcat_system_ioctl(const struct pcat_system *system, int fd, unsigned long request,
		      uintptr_t argument)
{
	int result;

	do
		result = system->ioctl(system->context, fd, request, argument);
	while (result == -EINTR);
	return result;
}

int pcat_system_poll(const struct pcat_system *system, struct pollfd *fds, size_t count,
		     int timeout_ms)
{
	uint64_t deadline =
		system->now(system->context) + (uint64_t)timeout_ms * NS_PER_MS;

	for (;;) {
		int ready = system->poll(system->context, fds, count, timeout_ms);
		uint64_t now;

		if (ready != -EINTR)
			return ready;
		now = system->now(system->context);
		if (now >= deadline)
			return 0;
		timeout_ms = (int)((deadline - now + NS_PER_MS - 1) / NS_PER_MS);
	}
}

int pcat_system_close(const struct pcat_system *system, int *fd)
{
	int err = *fd < 0 ? 0 : system->close(system->context, *fd);

	*fd = -1;
	/* Linux has released the descriptor even so; closing again could hit another. */
	return err == -EINTR ? 0 : err;
}

int pcat_system_read_file(const struct pcat_system *system, const char *path,
			  struct pcat_buffer *contents)
{
	int fd = pcat_system_open(system, path, O_RDONLY);
	char bytes[4096];
	ssize_t length;

	if (fd < 0)
		return fd;
	do {
		length = pcat_system_read(system, fd, bytes, sizeof(bytes));
		if (length >= 0)
			pcat_buffer_add_bytes(contents, bytes, (size_t)length);
		if (contents->length > PCAT_MAX_TEXT_FILE)
			length = -EFBIG;
	} while (length > 0);
	pcat_system_close(system, &fd);
	return contents->failed ? -ENOMEM : (int)length;
}
