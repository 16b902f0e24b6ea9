#include "catalog/plan/schedule.h"

#include "base/limits.h"

#define NO_COUNTER (-1)

#define for_each_counter(counter, set) /* NOLINTNEXTLINE(*-macro-parentheses) */ \
	for (int counter = next_counter((set), -1); (counter) >= 0;              \
	     (counter) = next_counter((set), (counter)))

static int next_counter(uint64_t set, int after)
{
	if (after >= 0)
		set &= ~UINT64_C(1) << after;
	return set ? __builtin_ctzll(set) : -1;
}

/*
 * Searches breadth first for a chain of moves that ends on a free counter, which is one
 * step of bipartite matching. Returns 0, or all the counters that it could reach.
 */
static uint64_t assign_counter(struct pcat_schedule *schedule,
			       struct pcat_assignment assignment)
{
	int came_from[PCAT_COUNTER_BITS];
	int queue[PCAT_COUNTER_BITS];
	uint64_t reached = 0;
	uint64_t fresh = assignment.choices;
	int from = NO_COUNTER;
	size_t head = 0;
	size_t tail = 0;
	int to;

	while (!(fresh & ~schedule->used)) {
		for_each_counter(counter, fresh) {
			came_from[counter] = from;
			queue[tail++] = counter;
		}
		reached |= fresh;
		if (head == tail)
			return reached;
		from = queue[head++];
		fresh = schedule->assignments[from].choices & ~reached;
	}
	to = __builtin_ctzll(fresh & ~schedule->used);
	schedule->used |= UINT64_C(1) << to;
	for (; from != NO_COUNTER; to = from, from = came_from[from])
		schedule->assignments[to] = schedule->assignments[from];
	schedule->assignments[to] = assignment;
	return 0;
}

static void release_counters(struct pcat_schedule *schedule,
			     struct pcat_assignment assignment, uint64_t count)
{
	for_each_counter(counter, schedule->used) {
		if (count && schedule->assignments[counter].owner == assignment.owner &&
		    schedule->assignments[counter].choices == assignment.choices) {
			schedule->used &= ~(UINT64_C(1) << counter);
			count--;
		}
	}
}

/* The register that has the value, else a free one, else NULL. */
static struct pcat_held_register *find_register(struct pcat_schedule *schedule, int kind,
						struct pcat_register_value value)
{
	struct pcat_held_register *unused = NULL;

	for (size_t i = 0; i < pcat_register_kinds[kind].count; i++) {
		struct pcat_held_register *held = &schedule->registers[kind][i];

		if (!held->users)
			unused = held;
		else if (!pcat_compare_register_values(&held->value, &value))
			return held;
	}
	return unused;
}

bool pcat_schedule_add(struct pcat_schedule *schedule, const struct pcat_demand *demand,
		       size_t owner, struct pcat_shortage *shortage)
{
	struct pcat_held_register *held[PCAT_REGISTER_KINDS] = { 0 };
	struct pcat_assignment assignment = { demand->counters, owner };

	*shortage = (struct pcat_shortage){ 0 };
	if (schedule->members == PCAT_MAX_GROUP_MEMBERS)
		return false;
	for (int kind = 0; kind < PCAT_REGISTER_KINDS; kind++) {
		if (!demand->values[kind].tag)
			continue;
		held[kind] = find_register(schedule, kind, demand->values[kind]);
		if (!held[kind]) {
			shortage->registers = &pcat_register_kinds[kind];
			return false;
		}
	}
	for (uint64_t taken = 0; taken < demand->width; taken++) {
		shortage->counters = assign_counter(schedule, assignment);
		if (shortage->counters) {
			release_counters(schedule, assignment, taken);
			return false;
		}
	}
	for (int kind = 0; kind < PCAT_REGISTER_KINDS; kind++) {
		if (held[kind]) {
			held[kind]->value = demand->values[kind];
			held[kind]->users++;
		}
	}
	schedule->members += owner != PCAT_PINNED_OWNER;
	return true;
}

void pcat_schedule_remove(struct pcat_schedule *schedule,
			  const struct pcat_demand *demand, size_t owner)
{
	release_counters(schedule, (struct pcat_assignment){ demand->counters, owner },
			 demand->width);
	for (int kind = 0; kind < PCAT_REGISTER_KINDS; kind++) {
		struct pcat_held_register *held =
			demand->values[kind].tag
				? find_register(schedule, kind, demand->values[kind])
				: NULL;

		if (held)
			held->users--;
	}
	schedule->members--;
}

size_t pcat_schedule_count_confined(const struct pcat_schedule *schedule,
				    uint64_t counters)
{
	size_t count = 0;

	for_each_counter(counter, schedule->used)
		count += !(schedule->assignments[counter].choices & ~counters);
	return count;
}

static int compare_numbers(uint64_t left, uint64_t right)
{
	return (left > right) - (left < right);
}

int pcat_compare_register_values(const struct pcat_register_value *left,
				 const struct pcat_register_value *right)
{
	return left->tag != right->tag ? compare_numbers(left->tag, right->tag)
				       : compare_numbers(left->bits, right->bits);
}

int pcat_compare_demands(const struct pcat_demand *left, const struct pcat_demand *right)
{
	int order = 0;

	for (int kind = 0; !order && kind < PCAT_REGISTER_KINDS; kind++)
		order = pcat_compare_register_values(&right->values[kind],
						     &left->values[kind]);
	if (!order)
		order = compare_numbers(right->width, left->width);
	if (!order)
		order = __builtin_popcountll(left->counters) -
			__builtin_popcountll(right->counters);
	return order ? order : compare_numbers(left->counters, right->counters);
}
