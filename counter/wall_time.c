/* The back end that times the counts. Only counters that need the time have it. */
#include "counter/opener.h"

struct stopwatch {
	struct pcat_read_buffer *buffer;
	uint64_t earlier; /* the time of the runs that have ended */
	uint64_t started_at;
	bool is_running;
};

static uint64_t time_on(const struct pcat_system *system, const struct stopwatch *watch)
{
	return watch->earlier +
	       (watch->is_running ? system->now(system->context) - watch->started_at : 0);
}

static int start_watch(struct pmucat_counters *counters, void *state)
{
	struct stopwatch *watch = state;

	watch->started_at = counters->system->now(counters->system->context);
	watch->is_running = true;
	return 0;
}

static int stop_watch(struct pmucat_counters *counters, void *state)
{
	struct stopwatch *watch = state;

	watch->earlier = time_on(counters->system, watch);
	watch->is_running = false;
	return 0;
}

static int read_watch(struct pmucat_counters *counters, void *state)
{
	struct stopwatch *watch = state;
	struct pcat_reading *reading = watch->buffer->last;

	reading->values[0] = time_on(counters->system, watch);
	reading->enabled = reading->running = reading->values[0];
	return 0;
}

int pcat_time_counters(struct pmucat_counters *counters)
{
	struct stopwatch *watch;
	struct pcat_backend backend = {
		.start = start_watch,
		.stop = stop_watch,
		.read = read_watch,
	};

	if (counters->wall_time)
		return 0;
	backend.state = watch = pcat_new(&counters->arena, struct stopwatch);
	if (!watch)
		return -ENOMEM;
	counters->wall_time = watch->buffer = pcat_add_read_buffer(counters, 1);
	return watch->buffer ? pcat_append(&counters->arena, &counters->backends, backend)
			     : -ENOMEM;
}

int pmucat_counters_get_elapsed(const struct pmucat_counters *counters,
				uint64_t *nanoseconds)
{
	const struct pcat_read_buffer *buffer = counters->wall_time;

	if (!buffer)
		return -ENODATA;
	*nanoseconds = buffer->last->values[0] - buffer->base->values[0];
	return 0;
}
