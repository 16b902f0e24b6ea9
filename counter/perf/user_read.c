/* The protocol is that of struct perf_event_mmap_page in <linux/perf_event.h>. */
#include "counter/perf/user_read.h"

#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define barrier() __asm__ volatile("" ::: "memory")

struct pcat_user_group {
	size_t count;
	const volatile struct perf_event_mmap_page **pages; /* the leader's first */
	uint64_t *values;
	/* The times last given, the leader's lock word then, and the clock. */
	uint64_t enabled;
	uint64_t running;
	uint32_t sequence;
	uint64_t read_at;
};

#if defined(__x86_64__) || defined(__i386__)
#define HAS_USER_READS true

static inline uint64_t read_counter(uint32_t number)
{
	uint32_t low;
	uint32_t high;

	__asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number));
	return (uint64_t)high << 32 | low;
}

static inline uint64_t read_timer(void)
{
	return __builtin_ia32_rdtsc();
}
#elif defined(__aarch64__)
#define HAS_USER_READS true

#define READ_REGISTER(name)                                      \
	({                                                       \
		uint64_t value;                                  \
		__asm__ volatile("mrs %0, " name : "=r"(value)); \
		value;                                           \
	})
#define COUNTER(number) \
	case number:    \
		return READ_REGISTER("pmevcntr" #number "_el0");
#define TEN_COUNTERS(tens) \
	COUNTER(tens##0)   \
	COUNTER(tens##1)   \
	COUNTER(tens##2)   \
	COUNTER(tens##3)   \
	COUNTER(tens##4)   \
	COUNTER(tens##5)   \
	COUNTER(tens##6)   \
	COUNTER(tens##7)   \
	COUNTER(tens##8)   \
	COUNTER(tens##9)

/* The register is part of the instruction, so each counter needs its own. */
static inline uint64_t read_counter(uint32_t number)
{
	switch (number) {
		TEN_COUNTERS()
		TEN_COUNTERS(1)
		TEN_COUNTERS(2)
		COUNTER(30)
	case 31:
		return READ_REGISTER("pmccntr_el0");
	default:
		/* PMICNTR_EL0, which older assemblers do not know by name. */
		return READ_REGISTER("s3_3_c9_c4_0");
	}
}

static inline uint64_t read_timer(void)
{
	return READ_REGISTER("cntvct_el0");
}
#else
#define HAS_USER_READS false

static inline uint64_t read_counter(uint32_t number)
{
	return number;
}

static inline uint64_t read_timer(void)
{
	return 0;
}
#endif

static size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

void pcat_unmap_group(const struct pcat_system *system, struct pcat_user_group *group)
{
	while (group && group->count)
		system->munmap(system->context, (void *)group->pages[--group->count],
			       page_size());
}

int pcat_map_group(struct pmucat_counters *counters, const int *fds, size_t count,
		   struct pcat_user_group **result)
{
	const struct pcat_system *system = counters->system;
	struct pcat_user_group *group =
		pcat_new(&counters->arena, struct pcat_user_group);
	bool is_allowed = HAS_USER_READS;

	if (!group)
		return -ENOMEM;
	group->pages = pcat_alloc(&counters->arena, count, sizeof(void *));
	group->values = pcat_alloc(&counters->arena, count, sizeof(*group->values));
	if (!group->pages || !group->values)
		return -ENOMEM;
	while (is_allowed && group->count < count) {
		void *page;

		is_allowed = !system->mmap(system->context, page_size(), PROT_READ,
					   MAP_SHARED, fds[group->count], 0, &page);
		if (is_allowed) {
			group->pages[group->count] = page;
			is_allowed = group->pages[group->count++]->cap_user_rdpmc;
		}
	}
	if (!is_allowed)
		pcat_unmap_group(system, group);
	*result = is_allowed ? group : NULL;
	return 0;
}

static bool read_value(const volatile struct perf_event_mmap_page *page, uint64_t *value)
{
	uint32_t sequence;

	do {
		uint32_t index;
		int spare_bits;

		sequence = page->lock;
		barrier();
		index = page->index;
		spare_bits = 64 - page->pmc_width;
		if (!index || !page->cap_user_rdpmc)
			return false;
		*value = (uint64_t)page->offset +
			 (uint64_t)((int64_t)(read_counter(index - 1) << spare_bits) >>
				    spare_bits);
		barrier();
	} while (page->lock != sequence);
	return true;
}

/* The nanoseconds since the kernel wrote the page's times. */
static uint64_t age_of(const volatile struct perf_event_mmap_page *page)
{
	uint64_t ticks = read_timer();
	uint16_t shift = page->time_shift;
	uint32_t multiplier = page->time_mult;

	if (page->cap_user_time_short)
		ticks = page->time_cycles +
			((ticks - page->time_cycles) & page->time_mask);
	return page->time_offset + (ticks >> shift) * multiplier +
	       (((ticks & ((UINT64_C(1) << shift) - 1)) * multiplier) >> shift);
}

/* The kernel's clock and the one read here can differ by a little. */
static void keep_times_rising(struct pcat_user_group *group, struct pcat_reading *reading)
{
	if (reading->enabled < group->enabled)
		reading->enabled = group->enabled;
	if (reading->running < group->running)
		reading->running = group->running;
	group->enabled = reading->enabled;
	group->running = reading->running;
}

/*
 * Many virtual machines do not give the page's age. But while the page is unchanged the
 * thread has kept its CPU and its counters, so the times have grown as the clock has.
 */
static bool read_by_clock(const struct pcat_system *system, struct pcat_user_group *group,
			  struct pcat_reading *reading)
{
	uint64_t now = system->now(system->context);

	barrier();
	if (!group->read_at || group->pages[0]->lock != group->sequence)
		return false;
	reading->enabled = group->enabled += now - group->read_at;
	reading->running = group->running += now - group->read_at;
	group->read_at = now;
	return true;
}

bool pcat_read_in_user_space(const struct pcat_system *system,
			     struct pcat_user_group *group, struct pcat_reading *reading)
{
	const volatile struct perf_event_mmap_page *leader = group->pages[0];
	uint64_t enabled;
	uint64_t running;
	uint32_t sequence;
	uint64_t age;

	do {
		sequence = leader->lock;
		barrier();
		for (size_t i = 0; i < group->count; i++)
			if (!read_value(group->pages[i], &group->values[i]))
				return false;
		age = leader->cap_user_time ? age_of(leader) : 0;
		enabled = leader->time_enabled + age;
		running = leader->time_running + age;
		barrier();
	} while (leader->lock != sequence);
	if (leader->cap_user_time) {
		reading->enabled = enabled;
		reading->running = running;
		keep_times_rising(group, reading);
	} else if (!read_by_clock(system, group, reading)) {
		return false;
	}
	memcpy(reading->values, group->values, group->count * sizeof(*group->values));
	return true;
}

void pcat_note_kernel_read(const struct pcat_system *system,
			   struct pcat_user_group *group, struct pcat_reading *reading,
			   bool is_own)
{
	keep_times_rising(group, reading);
	group->read_at = 0;
	if (!is_own)
		return;
	group->sequence = group->pages[0]->lock;
	barrier();
	group->read_at = system->now(system->context);
}
