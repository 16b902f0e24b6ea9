/* The back end for user_time and system_time, which /proc gives in clock ticks. */
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "counter/opener.h"

enum {
	USER,
	SYSTEM,
	MODE_COUNT,
};

/* A thread's or a process's times, or one CPU's. */
struct account {
	struct pcat_read_buffer *buffer;
	int cpu;
	uint64_t ticks[MODE_COUNT]; /* at the last look */
	bool is_absent;		    /* /proc had no times for it then */
};

struct pcat_cpu_times {
	const char *path;
	struct pcat_buffer text;
	PCAT_VECTOR(struct account) accounts; /* in order of their CPUs */
	bool adds_children;
	bool is_running;
	uint64_t tick_ns;
	uint64_t looked_at;
};

/* Reads count numbers, after skipping that many fields. */
static bool read_fields(const char *cursor, size_t skipped, uint64_t *numbers,
			size_t count)
{
	for (size_t i = 0; cursor && i < skipped + count; i++) {
		cursor += strspn(cursor, " ");
		if (i < skipped)
			cursor += strcspn(cursor, " ");
		else if (pcat_read_digits(&cursor, 10, &numbers[i - skipped]))
			return false;
	}
	return cursor;
}

/* After the name come 11 fields, and then utime, stime, cutime and cstime. */
static bool parse_process(const struct pcat_cpu_times *times, const char *text,
			  uint64_t *ticks)
{
	uint64_t fields[4];

	if (!read_fields(strrchr(text, ')'), 12, fields, PCAT_COUNT(fields)))
		return false;
	for (int mode = 0; mode < MODE_COUNT; mode++)
		ticks[mode] =
			fields[mode] + (times->adds_children ? fields[mode + 2] : 0);
	return true;
}

/*
 * Lines are "cpuN user nice system idle iowait irq softirq ...", in order. *text moves up
 * to the CPU's. Interrupts are system time, as they are for a thread.
 */
static bool parse_cpu(const char **text, int cpu, uint64_t *ticks)
{
	for (const char *line = *text; (line = strstr(line, "\ncpu")); *text = ++line) {
		uint64_t fields[8];

		if (!read_fields(line + strlen("\ncpu"), 0, fields, PCAT_COUNT(fields)) ||
		    fields[0] > (uint64_t)cpu)
			return false;
		ticks[USER] = fields[1] + fields[2];
		ticks[SYSTEM] = fields[3] + fields[6] + fields[7];
		if (fields[0] == (uint64_t)cpu)
			return true;
	}
	return false;
}

static void update_account(const struct pcat_cpu_times *times, struct account *account,
			   const uint64_t *ticks, uint64_t now)
{
	struct pcat_reading *reading = account->buffer->last;

	for (int mode = 0; mode < MODE_COUNT; mode++) {
		if (ticks[mode] < account->ticks[mode])
			continue;
		if (times->is_running)
			reading->values[mode] +=
				(ticks[mode] - account->ticks[mode]) * times->tick_ns;
		account->ticks[mode] = ticks[mode];
	}
	if (times->is_running)
		reading->running = reading->enabled += now - times->looked_at;
}

/* Times that cannot be read are marked as not counted, and the rest go on. */
static int look(struct pmucat_counters *counters, struct pcat_cpu_times *times)
{
	const struct pcat_system *system = counters->system;
	uint64_t now = system->now(system->context);
	const char *text;
	int err;

	pcat_buffer_clear(&times->text);
	err = pcat_system_read_file(system, times->path, &times->text);
	text = err ? "" : pcat_buffer_text(&times->text);
	pcat_for_each(account, &times->accounts) {
		uint64_t ticks[MODE_COUNT];
		bool was_absent = account->is_absent;

		account->is_absent = account->cpu < 0
					     ? !parse_process(times, text, ticks)
					     : !parse_cpu(&text, account->cpu, ticks);
		/* An offline CPU uses no time, so only its going and coming lose any. */
		account->buffer->is_stale =
			account->is_absent && (account->cpu < 0 || err);
		if (account->buffer->is_stale || account->is_absent != was_absent)
			account->buffer->loss =
				"/proc lacked its times, as when a process has been reaped or a CPU went offline";
		if (!account->is_absent)
			update_account(times, account, ticks, now);
		else if (!account->buffer->is_stale)
			err = pcat_set_add(&counters->arena, &counters->offline,
					   account->cpu);
	}
	times->looked_at = now;
	return err == -ENOMEM ? pcat_done(&counters->diag, err) : 0;
}

static int start_times(struct pmucat_counters *counters, void *state)
{
	struct pcat_cpu_times *times = state;
	int err = look(counters, times);

	times->is_running = !err;
	return err;
}

static int read_times(struct pmucat_counters *counters, void *state)
{
	struct pcat_cpu_times *times = state;

	return times->is_running ? look(counters, times) : 0;
}

static int stop_times(struct pmucat_counters *counters, void *state)
{
	int err = read_times(counters, state);

	((struct pcat_cpu_times *)state)->is_running = false;
	return err;
}

static int close_times(struct pmucat_counters *counters, void *state)
{
	(void)counters;
	pcat_buffer_release(&((struct pcat_cpu_times *)state)->text);
	return 0;
}

static int add_account(struct pmucat_counters *counters, struct pcat_cpu_times *times,
		       int cpu)
{
	struct account account = {
		.buffer = pcat_add_read_buffer(counters, MODE_COUNT),
		.cpu = cpu,
	};

	return account.buffer ? pcat_append(&counters->arena, &times->accounts, account)
			      : -ENOMEM;
}

static int add_backend(struct pcat_opener *opener)
{
	struct pmucat_counters *counters = opener->counters;
	struct pcat_cpu_times *times = pcat_new(&counters->arena, struct pcat_cpu_times);
	struct pcat_backend backend = {
		.state = times,
		.start = start_times,
		.stop = stop_times,
		.read = read_times,
		.close = close_times,
	};
	int pid = opener->options.pid ? opener->options.pid : getpid();

	if (!times || pcat_append(&counters->arena, &counters->backends, backend))
		return -ENOMEM;
	opener->cpu_times = times;
	times->tick_ns = 1000000000 / (uint64_t)sysconf(_SC_CLK_TCK);
	/* A running process may reap a child that did its work before the count began. */
	times->adds_children = opener->options.target == PMUCAT_TARGET_COMMAND;
	if (opener->options.target == PMUCAT_TARGET_CPUS) {
		times->path = "/proc/stat";
		pcat_set_for_each(cpu, &counters->cpus)
			if (add_account(counters, times, cpu))
				return -ENOMEM;
		return 0;
	}
	times->path = opener->options.target != PMUCAT_TARGET_THREAD
			      ? pcat_format(&counters->arena, "/proc/%d/stat", pid)
			      : pcat_format(&counters->arena, "/proc/%d/task/%d/stat",
					    pid, gettid());
	return times->path ? add_account(counters, times, -1) : -ENOMEM;
}

int pcat_count_cpu_time(struct pcat_opener *opener, struct pmucat_count *total,
			bool is_user_time)
{
	if (opener->system->simulation || opener->options.cgroup) {
		total->info->refusal = -EOPNOTSUPP;
		total->info->problem =
			"a cgroup or a simulation has no time for each mode; count cpu-clock";
		return 0;
	}
	if (!opener->cpu_times && add_backend(opener))
		return -ENOMEM;
	pcat_for_each(account, &opener->cpu_times->accounts) {
		struct pcat_slot slot =
			pcat_slot_of(account->buffer, is_user_time ? USER : SYSTEM);

		if (account->cpu >= 0 &&
		    pcat_place_slot(opener, NULL, account->cpu, &slot))
			return -ENOMEM;
		if (pcat_append(&opener->counters->arena, &total->slots, slot))
			return -ENOMEM;
	}
	return 0;
}
