#include "counter/perf/descriptors.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

static int count_in_use(const struct pcat_system *system,
			struct pcat_descriptors *descriptors)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_numbers fds = { 0 };
	int err = system->list_numbers(system->context, "/proc/self/fd", &arena, &fds);

	if (err == -EMFILE)
		descriptors->in_use = descriptors->soft_limit;
	if (err)
		return err == -ENOMEM ? err : 0;
	/* The limit is on a descriptor's number, so those above it take no room. */
	pcat_for_each(fd, &fds)
		descriptors->in_use += (uint64_t)*fd < descriptors->soft_limit;
	/* One of them was the listing's own. */
	if (descriptors->in_use)
		descriptors->in_use--;
	return 0;
}

/* file-nr holds the files in use, a zero, and fs.file-max. */
static int read_system_limit(const struct pcat_system *system,
			     struct pcat_descriptors *descriptors)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer contents = { 0 };
	struct pcat_access access;
	uint64_t numbers[3];
	const char *cursor;
	int err = pcat_system_read_file(system, "/proc/sys/fs/file-nr", &contents);

	if (err)
		return err == -ENOMEM ? err : 0;
	cursor = pcat_buffer_text(&contents);
	for (size_t i = 0; i < PCAT_COUNT(numbers); i++) {
		cursor += strspn(cursor, " \t");
		if (pcat_read_digits(&cursor, 10, &numbers[i]))
			return 0;
	}
	err = pcat_read_access(system, &access);
	if (!err && !access.has_sys_admin) {
		descriptors->system_in_use = numbers[0];
		descriptors->system_limit = numbers[2];
	}
	return err;
}

int pcat_read_descriptors(const struct pcat_system *system,
			  struct pcat_descriptors *descriptors)
{
	int err;

	*descriptors = (struct pcat_descriptors){ .system_limit = UINT64_MAX };
	if (system->get_descriptor_limit(system->context, &descriptors->soft_limit,
					 &descriptors->hard_limit))
		descriptors->soft_limit = descriptors->hard_limit = UINT64_MAX;
	err = count_in_use(system, descriptors);
	return err ? err : read_system_limit(system, descriptors);
}

int pcat_descriptors_allow(struct pcat_arena *arena,
			   const struct pcat_descriptors *descriptors, uint64_t needed,
			   struct pcat_advice *advice)
{
	uint64_t total = descriptors->in_use + needed;
	uint64_t system_total = descriptors->system_in_use + needed;
	int err;

	if (total > descriptors->soft_limit) {
		err = -EMFILE;
		advice->cause = pcat_format(
			arena,
			"%" PRIu64 " descriptors are needed, %" PRIu64
			" are open already, and the limit (RLIMIT_NOFILE) is %" PRIu64,
			needed, descriptors->in_use, descriptors->soft_limit);
		advice->remedy = pcat_format(
			arena,
			"raise it with 'ulimit -n %" PRIu64
			"'%s, or count fewer events or CPUs",
			total, total > descriptors->hard_limit ? " as root" : "");
	} else if (system_total > descriptors->system_limit) {
		err = -ENFILE;
		advice->cause = pcat_format(
			arena,
			"%" PRIu64 " descriptors are needed, the system has %" PRIu64
			" files open, and its limit (fs.file-max) is %" PRIu64,
			needed, descriptors->system_in_use, descriptors->system_limit);
		advice->remedy =
			pcat_format(arena,
				    "raise fs.file-max above %" PRIu64
				    " with sysctl, or count fewer events or CPUs",
				    system_total);
	} else {
		return 0;
	}
	return advice->cause && advice->remedy ? err : -ENOMEM;
}

int pcat_check_descriptors(struct pcat_diag *diag, const struct pcat_system *system,
			   uint64_t needed)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_descriptors descriptors;
	struct pcat_advice advice = { 0 };
	int err = pcat_read_descriptors(system, &descriptors);

	if (!err)
		err = pcat_descriptors_allow(&arena, &descriptors, needed, &advice);
	if (!err || err == -ENOMEM)
		return err;
	return pcat_fail(diag, err, "%s; %s", advice.cause, advice.remedy);
}
