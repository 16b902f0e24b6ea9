/*
 * The one seam to perf_event and GPU drivers. A simulation takes the kernel's place.
 * Every call returns a negative errno on failure, and none reads or relies on errno.
 */
#pragma once

#include <poll.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"

struct perf_event_attr;
struct pmucat_simulation;

struct pcat_numbers {
	int *items;
	size_t count;
	size_t capacity;
};

struct pcat_system {
	/* The first argument of every call. */
	void *context;
	/* NULL unless a simulated kernel is behind the calls. */
	struct pmucat_simulation *simulation;

	int (*perf_event_open)(void *context, struct perf_event_attr *attr, pid_t pid,
			       int cpu, int group_fd, unsigned long flags);
	int (*open)(void *context, const char *path, int flags);
	int (*close)(void *context, int fd);
	ssize_t (*read)(void *context, int fd, void *bytes, size_t size);
	/* The argument is a value or an address, as the request demands. */
	int (*ioctl)(void *context, int fd, unsigned long request, uintptr_t argument);
	int (*mmap)(void *context, size_t size, int protection, int flags, int fd,
		    off_t offset, void **address);
	int (*munmap)(void *context, void *address, size_t size);
	/* With no descriptors, it sleeps. */
	int (*poll)(void *context, struct pollfd *fds, size_t count, int timeout_ms);
	/* Nanoseconds on a monotonic clock. */
	uint64_t (*now)(void *context);

	/* Appends the entries of a folder whose names are numbers, as in /proc/1/task. */
	int (*list_numbers)(void *context, const char *path, struct pcat_arena *arena,
			    struct pcat_numbers *numbers);
	/* RLIMIT_NOFILE; UINT64_MAX stands for no limit. */
	int (*get_descriptor_limit)(void *context, uint64_t *soft, uint64_t *hard);
};

/* The running kernel. */
const struct pcat_system *pcat_real_system(void);

/* These repeat a call that a signal interrupted. Descriptors are close-on-exec. */
int pcat_system_open_event(const struct pcat_system *system, struct perf_event_attr *attr,
			   pid_t pid, int cpu, int group_fd, unsigned long flags);
int pcat_system_open(const struct pcat_system *system, const char *path, int flags);
int pcat_system_ioctl(const struct pcat_system *system, int fd, unsigned long request,
		      uintptr_t argument);
/* Signals do not extend the wait. Returns how many are ready: 0 once the time is up. */
int pcat_system_poll(const struct pcat_system *system, struct pollfd *fds, size_t count,
		     int timeout_ms);

static inline ssize_t pcat_system_read(const struct pcat_system *system, int fd,
				       void *bytes, size_t size)
{
	ssize_t length;

	do
		length = system->read(system->context, fd, bytes, size);
	while (length == -EINTR);
	return length;
}

/* Closes *fd unless it is negative, and sets it to -1 even on failure. */
int pcat_system_close(const struct pcat_system *system, int *fd);

/* Appends all of a file, such as one under /proc. */
int pcat_system_read_file(const struct pcat_system *system, const char *path,
			  struct pcat_buffer *contents);
