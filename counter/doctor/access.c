#include "counter/doctor/access.h"

#include <limits.h>
#include <linux/perf_event.h>
#include <string.h>

#include "base/text.h"

#define CAPABILITY_SYS_ADMIN 21
#define CAPABILITY_PERFMON 38
#define SECCOMP_FILTER_MODE 2
/* Kernels that know levels above this one let only CAP_SYS_ADMIN past them. */
#define HIGHEST_MAINLINE_LEVEL 2

static const struct {
	int level; /* the highest that allows it */
	const char *activity;
} reaches[] = {
	[PCAT_REACH_USER_MODE] = { 2, "any counting" },
	[PCAT_REACH_KERNEL_MODE] = { 1, "counting in kernel mode" },
	[PCAT_REACH_CPUS] = { 0, "counting whole CPUs and uncore PMUs" },
	[PCAT_REACH_SIBLING_THREAD] = { 0, "counting the core's other thread (any=1)" },
};

/* "" for a file that cannot be read, and NULL without memory. */
static const char *read_or_empty(const struct pcat_system *system, const char *path,
				 struct pcat_buffer *contents)
{
	pcat_buffer_clear(contents);
	pcat_system_read_file(system, path, contents);
	return pcat_buffer_text(contents);
}

static uint64_t status_number(const char *status, const char *key, unsigned int base)
{
	const char *cursor = strstr(status, key);
	uint64_t value;

	if (!cursor)
		return 0;
	cursor += strlen(key);
	cursor += strspn(cursor, " \t");
	return pcat_read_digits(&cursor, base, &value) ? 0 : value;
}

static void parse_level(const char *text, struct pcat_access *access)
{
	bool is_negative = *text == '-';
	const char *cursor = text + is_negative;
	uint64_t level;

	if (pcat_read_digits(&cursor, 10, &level) || level > INT_MAX)
		return;
	access->has_paranoid_level = true;
	access->paranoid_level = is_negative ? -(int)level : (int)level;
}

/* The kernel refuses unknown flags before it looks at any right. A filter does not. */
static int find_interception(const struct pcat_system *system)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	int result;

	do
		result = system->perf_event_open(system->context, &attr, 0, -1, -1, ~0UL);
	while (result == -EINTR);
	return pcat_is_denial(result) ? result : 0;
}

/* Without Debian's patch, a level above 2 means 2. Only an open tells which it is. */
static bool denies_user_mode(const struct pcat_system *system)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.disabled = 1,
		.exclude_kernel = 1,
	};
	int fd = pcat_system_open_event(system, &attr, 0, -1, -1, 0);
	bool is_denied = pcat_is_denial(fd);

	pcat_system_close(system, &fd);
	return is_denied;
}

int pcat_read_access(const struct pcat_system *system, struct pcat_access *access)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer contents = { 0 };
	const char *text = read_or_empty(system, "/proc/self/status", &contents);
	uint64_t capabilities;

	if (!text)
		return -ENOMEM;
	*access = (struct pcat_access){ .interception = find_interception(system) };
	access->has_seccomp_filter =
		status_number(text, "\nSeccomp:", 10) == SECCOMP_FILTER_MODE;
	capabilities = status_number(text, "\nCapEff:", 16);

	/* Only the first user namespace maps every id. */
	text = read_or_empty(system, "/proc/self/uid_map", &contents);
	if (!text)
		return -ENOMEM;
	if (*text && !strstr(text, " 4294967295"))
		capabilities = 0;
	access->has_sys_admin = capabilities >> CAPABILITY_SYS_ADMIN & 1;
	access->has_perfmon = capabilities >> CAPABILITY_PERFMON & 1;

	text = read_or_empty(system, "/proc/sys/kernel/perf_event_paranoid", &contents);
	if (!text)
		return -ENOMEM;
	parse_level(text, access);
	access->forbids_all = access->paranoid_level > HIGHEST_MAINLINE_LEVEL &&
			      denies_user_mode(system);
	return 0;
}

static bool level_forbids(const struct pcat_access *access, enum pcat_reach reach)
{
	if (!access->has_paranoid_level || access->has_sys_admin)
		return false;
	if (access->forbids_all || access->has_perfmon)
		return access->forbids_all;
	return reach != PCAT_REACH_USER_MODE &&
	       access->paranoid_level > reaches[reach].level;
}

bool pcat_access_forbids(const struct pcat_access *access, enum pcat_reach reach)
{
	return access->interception || level_forbids(access, reach);
}

static struct pcat_advice explain_level(struct pcat_arena *arena,
					const struct pcat_access *access,
					enum pcat_reach reach)
{
	bool forbids_all = access->forbids_all;
	const char *capability = forbids_all ? "CAP_SYS_ADMIN" : "CAP_PERFMON";
	struct pcat_advice advice = {
		pcat_format(arena,
			    "perf_event_paranoid is %d, which forbids %s without %s",
			    access->paranoid_level,
			    reaches[forbids_all ? PCAT_REACH_USER_MODE : reach].activity,
			    capability),
		pcat_format(
			arena,
			"run 'sysctl kernel.perf_event_paranoid=%d' as root, or give the program %s",
			reaches[reach].level, capability),
	};

	return advice.cause && advice.remedy ? advice : (struct pcat_advice){ 0 };
}

struct pcat_advice pcat_explain_denial(struct pcat_arena *arena,
				       const struct pcat_access *access,
				       enum pcat_reach reach)
{
	if (access->interception && access->has_seccomp_filter)
		return (struct pcat_advice){
			"a seccomp filter blocks perf_event_open",
			"allow that call in the profile of the container or service (Docker: --cap-add PERFMON)",
		};
	if (access->interception)
		return (struct pcat_advice){
			"this kernel, sandbox or emulator has no perf_event_open",
			"run on a kernel that was built with CONFIG_PERF_EVENTS",
		};
	if (level_forbids(access, reach))
		return explain_level(arena, access, reach);
	return (struct pcat_advice){
		"the kernel denies permission, though perf_event_paranoid allows it",
		"try as root, and look for a denial by SELinux, AppArmor or lockdown in the kernel's log",
	};
}

struct pcat_advice pcat_explain_no_pmu(const struct pcat_system *system)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer contents = { 0 };
	const char *cpuinfo = read_or_empty(system, "/proc/cpuinfo", &contents);

	if (!cpuinfo)
		return (struct pcat_advice){ 0 };
	if (strstr(cpuinfo, " hypervisor"))
		return (struct pcat_advice){
			"this virtual machine has no hardware PMU",
			"have the hypervisor pass it through (QEMU: -cpu host,pmu=on), or use bare metal",
		};
	return (struct pcat_advice){
		"the kernel shows no hardware PMU",
		"in a virtual machine, have the hypervisor pass it through; otherwise use a kernel with a driver for this CPU",
	};
}

const char *pcat_advice_text(struct pcat_arena *arena, struct pcat_advice advice)
{
	if (!advice.cause)
		return NULL;
	return pcat_format(arena, "%s%s%s", advice.cause, *advice.remedy ? "; " : "",
			   advice.remedy);
}

const char *pcat_errno_text(struct pcat_arena *arena, int err)
{
	char text[128];

	return pcat_copy(arena, strerror_r(-err, text, sizeof(text)));
}
