/* From the readings of a count's slots to its numbers. */
#include <math.h>

#include "counter/counters.h"
#include "counter/scale.h"

struct triple {
	uint64_t raw;
	uint64_t enabled;
	uint64_t running;
};

struct sum {
	struct triple seen;
	uint64_t estimate;
	double magnitude;   /* the estimate again, which cannot overflow */
	double factor;	    /* the largest extrapolation */
	uint64_t estimated; /* the enabled time that the estimate stands for */
	const char *loss;
	bool overflowed;
	bool has_run; /* on a slot that is not there for its time only */
};

static struct triple triple_of(const struct pcat_slot *slot, bool is_gauge)
{
	const struct pcat_reading *last = slot->buffer->last;
	const struct pcat_reading *base = slot->buffer->base;

	return (struct triple){
		.raw = last->values[slot->index] -
		       (is_gauge ? 0 : base->values[slot->index]),
		.enabled = last->enabled - base->enabled,
		.running = last->running - base->running,
	};
}

/*
 * Takes the slots that share the time of the one at *position. Each is enabled for all
 * of that time, so extrapolating them one by one would count it several times over.
 */
static struct triple add_up_thread(const struct pmucat_count *count, size_t *position,
				   struct sum *sum)
{
	const struct pcat_slot *slots = count->slots.items;
	size_t thread = slots[*position].thread;
	struct triple shared = { .enabled = UINT64_MAX };

	do {
		const struct pcat_slot *slot = &slots[(*position)++];
		struct triple own = triple_of(slot, count->info->is_gauge);

		if (slot->buffer->loss)
			sum->loss = slot->buffer->loss;
		if (!slot->is_time_only) {
			sum->loss = slot->problem ? slot->problem : sum->loss;
			sum->has_run |= own.running != 0;
			sum->overflowed |= pcat_add_saturating(&shared.raw, own.raw);
		}
		pcat_add_saturating(&shared.running, own.running);
		if (own.enabled < shared.enabled)
			shared.enabled = own.enabled;
	} while (thread && *position < count->slots.count &&
		 slots[*position].thread == thread);
	if (shared.enabled < shared.running)
		shared.enabled = shared.running;
	return shared;
}

static void add_estimate(struct sum *sum, struct triple triple, bool extrapolates)
{
	uint64_t estimate = triple.raw;
	double factor = 1;

	if (extrapolates && triple.running < triple.enabled) {
		factor = (double)triple.enabled / (double)triple.running;
		sum->overflowed |= !pcat_extrapolate(triple.raw, triple.enabled,
						     triple.running, &estimate);
	}
	sum->overflowed |= pcat_add_saturating(&sum->estimate, estimate);
	sum->magnitude += (double)triple.raw * factor;
	pcat_add_saturating(&sum->estimated, triple.enabled);
	if (factor > sum->factor)
		sum->factor = factor;
}

/* Slots that never had a counter are taken to be like the rest. */
static void cover_unseen_slots(struct sum *sum)
{
	double factor = (double)sum->seen.enabled / (double)sum->estimated;

	sum->overflowed |= !pcat_extrapolate(sum->estimate, sum->seen.enabled,
					     sum->estimated, &sum->estimate);
	sum->magnitude *= factor;
	sum->factor *= factor;
}

static struct sum sum_of(const struct pmucat_count *count)
{
	bool extrapolates = !count->info->is_gauge && !count->info->is_confined;
	struct sum sum = { .factor = 1 };

	for (size_t position = 0; position < count->slots.count;) {
		struct triple triple = add_up_thread(count, &position, &sum);

		sum.overflowed |= pcat_add_saturating(&sum.seen.raw, triple.raw);
		pcat_add_saturating(&sum.seen.enabled, triple.enabled);
		pcat_add_saturating(&sum.seen.running, triple.running);
		if (triple.running)
			add_estimate(&sum, triple, extrapolates);
	}
	if (extrapolates && sum.estimated && sum.estimated < sum.seen.enabled)
		cover_unseen_slots(&sum);
	return sum;
}

/* NULL if the sum is a value. */
static const char *problem_of(const struct pmucat_count *count, const struct sum *sum)
{
	if (!count->slots.count)
		return count->info->problem;
	if (sum->loss)
		return sum->loss;
	if (!sum->seen.enabled)
		return "nothing ran while it was enabled";
	if (!sum->has_run && (sum->seen.running || count->info->is_confined))
		return "nothing ran on the CPUs where it counts";
	if (!sum->seen.running)
		return "it never had a counter; count for longer, or count fewer events";
	return sum->seen.raw ? NULL : count->info->blind;
}

enum pmucat_count_status pmucat_count_get_status(const struct pmucat_count *count)
{
	struct sum sum = sum_of(count);

	if (!count->slots.count)
		return PMUCAT_NOT_SUPPORTED;
	return problem_of(count, &sum) ? PMUCAT_NOT_COUNTED : PMUCAT_COUNTED;
}

const char *pmucat_count_get_problem(const struct pmucat_count *count)
{
	struct sum sum = sum_of(count);
	const char *problem = problem_of(count, &sum);

	return problem ? problem : "";
}

uint64_t pmucat_count_get_raw(const struct pmucat_count *count)
{
	return sum_of(count).seen.raw;
}

uint64_t pmucat_count_get_enabled(const struct pmucat_count *count)
{
	return sum_of(count).seen.enabled;
}

uint64_t pmucat_count_get_running(const struct pmucat_count *count)
{
	return sum_of(count).seen.running;
}

int pmucat_count_get_estimate(const struct pmucat_count *count, uint64_t *estimate)
{
	struct sum sum = sum_of(count);

	if (problem_of(count, &sum))
		return -ENODATA;
	if (sum.overflowed)
		return -EOVERFLOW;
	*estimate = sum.estimate;
	return 0;
}

double pmucat_count_get_value(const struct pmucat_count *count)
{
	struct sum sum = sum_of(count);

	if (problem_of(count, &sum))
		return NAN;
	return (sum.overflowed ? sum.magnitude : (double)sum.estimate) *
	       count->info->scale;
}

double pmucat_counters_get_extrapolation(const struct pmucat_counters *counters)
{
	double largest = 1;

	pcat_for_each(total, &counters->totals) {
		struct sum sum = sum_of(*total);

		if (!problem_of(*total, &sum) && sum.factor > largest)
			largest = sum.factor;
	}
	return largest;
}

const char *pmucat_count_get_name(const struct pmucat_count *count)
{
	return count->info->name;
}

const char *pmucat_count_get_spec(const struct pmucat_count *count)
{
	return count->info->spec;
}

size_t pmucat_count_get_spec_position(const struct pmucat_count *count)
{
	return count->info->spec_position;
}

const char *pmucat_count_get_part_pmu(const struct pmucat_count *count)
{
	return count->pmu ? count->pmu : "";
}

bool pmucat_count_is_host_only(const struct pmucat_count *count)
{
	return count->info->is_host_only;
}

bool pmucat_count_is_snapshot(const struct pmucat_count *count)
{
	return count->info->is_gauge;
}

double pmucat_count_get_scale(const struct pmucat_count *count)
{
	return count->info->scale;
}

const char *pmucat_count_get_unit(const struct pmucat_count *count)
{
	return count->info->unit;
}

bool pmucat_count_is_user_only(const struct pmucat_count *count)
{
	return count->info->is_user_only;
}

const struct pmucat_count *pmucat_count_get_part(const struct pmucat_count *count,
						 enum pmucat_breakdown breakdown,
						 size_t position)
{
	if ((size_t)breakdown >= PCAT_BREAKDOWN_COUNT ||
	    position >= count->parts[breakdown].count)
		return NULL;
	return &count->parts[breakdown].items[position];
}

int64_t pmucat_count_get_part_number(const struct pmucat_count *count)
{
	return count->pmu ? -1 : count->part_number;
}

struct pcat_slot pcat_slot_of(const struct pcat_read_buffer *buffer, size_t index)
{
	struct pcat_slot slot = { .buffer = buffer, .index = index };

	for (size_t breakdown = 0; breakdown < PCAT_BREAKDOWN_COUNT; breakdown++)
		slot.place[breakdown] = PCAT_NO_PART;
	return slot;
}

static int compare_threads(const void *left, const void *right)
{
	size_t left_thread = ((const struct pcat_slot *)left)->thread;
	size_t right_thread = ((const struct pcat_slot *)right)->thread;

	return (left_thread > right_thread) - (left_thread < right_thread);
}

static int compare_part_numbers(const void *left, const void *right)
{
	return ((const struct pmucat_count *)left)->part_number -
	       ((const struct pmucat_count *)right)->part_number;
}

static int add_to_part(struct pcat_arena *arena, struct pmucat_count *total,
		       size_t breakdown, const struct pcat_slot *slot)
{
	struct pmucat_count new_part = {
		.info = total->info,
		.part_number = slot->place[breakdown],
	};

	pcat_for_each(part, &total->parts[breakdown])
		if (part->part_number == new_part.part_number)
			return pcat_append(arena, &part->slots, *slot);
	if (pcat_append(arena, &new_part.slots, *slot))
		return -ENOMEM;
	return pcat_append(arena, &total->parts[breakdown], new_part);
}

/*
 * A thread's time on another kind of core is no multiplexing, so a PMU's part takes the
 * times of the other PMUs too. The parts then add up to the total.
 */
static int share_thread_time(struct pcat_arena *arena, struct pmucat_count *total)
{
	pcat_for_each(part, &total->parts[PMUCAT_PER_PMU]) {
		pcat_for_each(slot, &total->slots) {
			struct pcat_slot other = *slot;

			other.is_time_only = true;
			if (slot->thread &&
			    slot->place[PMUCAT_PER_PMU] != part->part_number &&
			    pcat_append(arena, &part->slots, other))
				return -ENOMEM;
		}
		pcat_sort(&part->slots, compare_threads);
	}
	return 0;
}

int pcat_count_finish(struct pcat_arena *arena, struct pmucat_count *total)
{
	pcat_sort(&total->slots, compare_threads);
	for (size_t breakdown = 0; breakdown < PCAT_BREAKDOWN_COUNT; breakdown++) {
		pcat_for_each(slot, &total->slots)
			if (slot->place[breakdown] != PCAT_NO_PART &&
			    add_to_part(arena, total, breakdown, slot))
				return -ENOMEM;
		pcat_sort(&total->parts[breakdown], compare_part_numbers);
	}
	return share_thread_time(arena, total);
}
