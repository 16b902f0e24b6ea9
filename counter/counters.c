/* Starting, stopping, reading and closing, whatever the back ends are. */
#include "counter/counters.h"

#include <stdlib.h>
#include <string.h>

struct pcat_read_buffer *pcat_add_read_buffer(struct pmucat_counters *counters,
					      size_t value_count)
{
	struct pcat_read_buffer *buffer =
		pcat_new(&counters->arena, struct pcat_read_buffer);

	if (!buffer)
		return NULL;
	buffer->size = sizeof(struct pcat_reading) + value_count * sizeof(uint64_t);
	buffer->last = pcat_alloc(&counters->arena, 1, buffer->size);
	buffer->base = pcat_alloc(&counters->arena, 1, buffer->size);
	if (!buffer->last || !buffer->base ||
	    pcat_append(&counters->arena, &counters->buffers, buffer))
		return NULL;
	return buffer;
}

int pcat_counters_close(struct pcat_diag *diag, struct pmucat_counters *counters)
{
	int first_err = 0;

	if (!counters)
		return 0;
	pcat_for_each(backend, &counters->backends) {
		int err = backend->close ? backend->close(counters, backend->state) : 0;

		if (err && !first_err && diag)
			pcat_diag_set(diag, PCAT_NO_REFUSAL, "%s",
				      pcat_diag_message(&counters->diag));
		if (!first_err)
			first_err = err;
	}
	pmucat_simulation_close(counters->system->simulation);
	pcat_diag_clear(&counters->diag);
	pcat_arena_release(&counters->arena);
	free(counters);
	return first_err;
}

/* One back end's failure does not keep the others running. */
static int stop_backends(struct pmucat_counters *counters, size_t count)
{
	int last_err = 0;

	while (count--) {
		const struct pcat_backend *backend = &counters->backends.items[count];
		int err = backend->stop ? backend->stop(counters, backend->state) : 0;

		if (err)
			last_err = err;
	}
	counters->is_started = false;
	return last_err;
}

/* A child shares its parent's descriptors, so it would switch the parent's counters. */
static int refuse_child(struct pmucat_counters *counters, const char *verb)
{
	return pcat_fail(
		&counters->diag, -EPERM,
		"a forked child cannot %s its parent's counters; close them, and open its own",
		verb);
}

int pmucat_counters_start(struct pmucat_counters *counters)
{
	if (counters->counts_opener && pcat_is_forked_copy(counters))
		return refuse_child(counters, "start");
	if (counters->is_started)
		return 0;
	counters->started_in = pcat_process_generation();
	for (size_t i = 0; i < counters->backends.count; i++) {
		const struct pcat_backend *backend = &counters->backends.items[i];
		int err = backend->start ? backend->start(counters, backend->state) : 0;

		if (err) {
			stop_backends(counters, i);
			return err;
		}
	}
	counters->is_started = true;
	return 0;
}

int pmucat_counters_read(struct pmucat_counters *counters)
{
	int last_err = 0;

	pcat_for_each(backend, &counters->backends) {
		int err = backend->read(counters, backend->state);

		if (err)
			last_err = err;
	}
	return last_err;
}

int pmucat_counters_stop(struct pmucat_counters *counters)
{
	int stop_err = 0;
	int read_err;

	if (counters->is_started && counters->started_in != pcat_process_generation())
		return refuse_child(counters, "stop");
	if (counters->is_started)
		stop_err = stop_backends(counters, counters->backends.count);
	read_err = pmucat_counters_read(counters);
	return read_err ? read_err : stop_err;
}

/* The kernel's own reset would keep the times, and what children have counted. */
static void count_from_last_read(struct pmucat_counters *counters)
{
	pcat_for_each(entry, &counters->buffers) {
		struct pcat_read_buffer *buffer = *entry;

		memcpy(buffer->base, buffer->last, buffer->size);
		if (!buffer->is_stale)
			buffer->loss = NULL;
	}
}

int pmucat_counters_reset(struct pmucat_counters *counters)
{
	int err = pmucat_counters_read(counters);

	count_from_last_read(counters);
	return err;
}

int pmucat_counters_read_interval(struct pmucat_counters *counters)
{
	count_from_last_read(counters);
	return pmucat_counters_read(counters);
}

unsigned int pmucat_counters_tend(struct pmucat_counters *counters)
{
	unsigned int soonest = 0;

	pcat_for_each(backend, &counters->backends) {
		unsigned int due = backend->tend ? backend->tend(backend->state) : 0;

		if (due && (!soonest || due < soonest))
			soonest = due;
	}
	return soonest;
}

const char *pmucat_counters_get_error(const struct pmucat_counters *counters)
{
	return pcat_diag_message(&counters->diag);
}

const char *pmucat_counters_get_warning(const struct pmucat_counters *counters,
					size_t position)
{
	return pcat_strings_get(&counters->warnings, position);
}

bool pmucat_counters_are_simulated(const struct pmucat_counters *counters)
{
	return counters->system->simulation;
}

size_t pmucat_counters_get_count(const struct pmucat_counters *counters)
{
	return counters->totals.count;
}

const struct pmucat_count *pmucat_counters_get(const struct pmucat_counters *counters,
					       size_t position)
{
	return position < counters->totals.count ? counters->totals.items[position]
						 : NULL;
}

const struct pmucat_count *pmucat_counters_find(const struct pmucat_counters *counters,
						const char *name)
{
	pcat_for_each(total, &counters->totals)
		if (!strcmp((*total)->info->name, name))
			return *total;
	return NULL;
}
