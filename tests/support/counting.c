#include "tests/support/counting.h"

#include <sys/mman.h>
#include <unistd.h>

#include "counter/counters.h"

uint64_t estimate_of(const struct pmucat_counters *counters, size_t position)
{
	const struct pmucat_count *count = pmucat_counters_get(counters, position);
	uint64_t estimate = 0;

	assert_non_null(count);
	assert_string_equal(pmucat_count_get_problem(count), "");
	assert_int_equal(pmucat_count_get_estimate(count, &estimate), 0);
	return estimate;
}

const char *warnings_of(const struct pmucat_counters *counters)
{
	const char *text = "";

	for (size_t i = 0; pmucat_counters_get_warning(counters, i); i++)
		text = text_of("%s%s\n", text, pmucat_counters_get_warning(counters, i));
	return text;
}

/* A sanitizer would touch pages of its own for each. */
__attribute__((no_sanitize_address)) void touch_pages(size_t count)
{
	size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
	char *pages = mmap(NULL, count * page_size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_true(pages != MAP_FAILED);
	madvise(pages, count * page_size, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < count; i++)
		((volatile char *)pages)[i * page_size] = 1;
	munmap(pages, count * page_size);
}

struct pmucat_counters *open_live(const char *spec, enum pmucat_target target, int pid)
{
	struct pmucat_counter_options options = {
		.size = sizeof(options),
		.target = target,
		.pid = pid,
	};
	const char *specs[] = { spec, NULL };
	struct pmucat_counters *counters = NULL;
	struct pmucat *cat;

	if (pmucat_open(NULL, &cat) ||
	    pmucat_counters_open(cat, spec ? specs : NULL, &options, &counters))
		fail_msg("%s", pmucat_get_error(cat));
	pmucat_close(cat);
	return counters;
}

static unsigned int read_calls;

static ssize_t read_and_count(void *context, int fd, void *bytes, size_t size)
{
	read_calls++;
	return pcat_real_system()->read(context, fd, bytes, size);
}

struct pmucat_counters *open_for_user_reads(const char *spec)
{
	static struct pcat_system system;
	struct pmucat_counter_options options = {
		.size = sizeof(options),
		.flags = PMUCAT_READ_IN_USER_SPACE,
	};
	const char *specs[] = { spec, NULL };
	struct pmucat_counters *counters = NULL;
	struct pmucat *cat;

	system = *pcat_real_system();
	system.read = read_and_count;
	if (pmucat_open(NULL, &cat) ||
	    pcat_counters_open(&system, cat, specs, &options, &counters))
		fail_msg("%s", pmucat_get_error(cat));
	pmucat_close(cat);
	return counters;
}

unsigned int count_read_calls(struct pmucat_counters *counters, unsigned int reads)
{
	read_calls = 0;
	while (reads--)
		assert_int_equal(pmucat_counters_read(counters), 0);
	return read_calls;
}
