#include "tests/faults/inject.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

/* The loader allocates before a sanitizer is ready. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))
#define EXPORTED __attribute__((visibility("default")))

#define AMPLE_DESCRIPTORS 12

static enum fault_kind armed;
static long successes_left;
/* Of the hundreds of allocations within one use of a regex, only the first counts. */
static bool is_in_regex;
static bool has_counted;

static struct rlimit usual_limit;

static void leave_descriptors(long count)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &usual_limit);
	limit = (struct rlimit){ 0, usual_limit.rlim_max };
	while (count)
		count -= fcntl((int)limit.rlim_cur++, F_GETFD) < 0;
	setrlimit(RLIMIT_NOFILE, &limit);
}

void arm_fault(enum fault_kind kind, long successes)
{
	armed = kind;
	successes_left = successes;
	if (kind == FAULT_DESCRIPTORS)
		leave_descriptors(successes);
}

bool disarm_fault(void)
{
	bool was_limited = armed == FAULT_DESCRIPTORS;

	armed = FAULT_NONE;
	if (was_limited)
		setrlimit(RLIMIT_NOFILE, &usual_limit);
	return successes_left < (was_limited ? AMPLE_DESCRIPTORS : 0);
}

UNCHECKED bool is_fault_due(enum fault_kind kind)
{
	if (kind != armed || (is_in_regex && has_counted))
		return false;
	has_counted = true;
	if (successes_left--)
		return false;
	errno = kind == FAULT_READ ? EIO : ENOMEM;
	return true;
}

/* NOLINTBEGIN: the linker, glibc and the sanitizers choose these names. */

/* Replacing malloc() reaches into libc, SQLite, libyaml, Jansson and Expat too. */
#define REPLACE_ALLOCATOR(name, parameters, arguments)                       \
	void *__libc_##name parameters;                                      \
	void *__interceptor_##name parameters __attribute__((weak));         \
	EXPORTED UNCHECKED void *name parameters                             \
	{                                                                    \
		if (is_fault_due(FAULT_ALLOCATION))                          \
			return NULL;                                         \
		return __interceptor_##name ? __interceptor_##name arguments \
					    : __libc_##name arguments;       \
	}

REPLACE_ALLOCATOR(malloc, (size_t size), (size))
REPLACE_ALLOCATOR(calloc, (size_t count, size_t size), (count, size))
REPLACE_ALLOCATOR(realloc, (void *old, size_t size), (old, size))

#define WRAP_READ(type, name, failure, parameters, arguments)                          \
	type __real_##name parameters;                                                 \
	type __wrap_##name parameters;                                                 \
	type __wrap_##name parameters                                                  \
	{                                                                              \
		return is_fault_due(FAULT_READ) ? (failure) : __real_##name arguments; \
	}

WRAP_READ(ssize_t, read, -1, (int fd, void *bytes, size_t size), (fd, bytes, size))
WRAP_READ(int, open64, -1, (const char *path, int flags, mode_t mode),
	  (path, flags, mode))
WRAP_READ(int, openat64, -1, (int fd, const char *path, int flags, mode_t mode),
	  (fd, path, flags, mode))
WRAP_READ(int, fstatat64, -1, (int fd, const char *path, struct stat *status, int flags),
	  (fd, path, status, flags))
WRAP_READ(struct dirent *, readdir64, NULL, (DIR * stream), (stream))

#define WRAP_REGEX(name, parameters, arguments) \
	int __real_##name parameters;           \
	int __wrap_##name parameters;           \
	int __wrap_##name parameters            \
	{                                       \
		int code;                       \
                                                \
		is_in_regex = true;             \
		has_counted = false;            \
		code = __real_##name arguments; \
		is_in_regex = false;            \
		return code;                    \
	}

WRAP_REGEX(regcomp, (regex_t * regex, const char *pattern, int flags),
	   (regex, pattern, flags))
WRAP_REGEX(regexec,
	   (const regex_t *regex, const char *text, size_t count, regmatch_t *parts,
	    int flags),
	   (regex, text, count, parts, flags))

/* NOLINTEND */
