#include "catalog/plan/bin.h"

#include "base/limits.h"

#define NO_SEAT (-1)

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
static uint64_t take_seat(struct pcat_bin *bin, struct pcat_seat seat)
{
	int came_from[PCAT_COUNTER_BITS];
	int queue[PCAT_COUNTER_BITS];
	uint64_t reached = 0;
	uint64_t fresh = seat.choices;
	int from = NO_SEAT;
	size_t head = 0;
	size_t tail = 0;
	int to;

	while (!(fresh & ~bin->used)) {
		for_each_counter(counter, fresh)
		{
			came_from[counter] = from;
			queue[tail++] = counter;
		}
		reached |= fresh;
		if (head == tail)
			return reached;
		from = queue[head++];
		fresh = bin->seats[from].choices & ~reached;
	}
	to = __builtin_ctzll(fresh & ~bin->used);
	bin->used |= UINT64_C(1) << to;
	for (; from != NO_SEAT; to = from, from = came_from[from])
		bin->seats[to] = bin->seats[from];
	bin->seats[to] = seat;
	return 0;
}

static void leave_seats(struct pcat_bin *bin, struct pcat_seat seat, uint64_t count)
{
	for_each_counter(counter, bin->used)
	{
		if (count && bin->seats[counter].owner == seat.owner &&
		    bin->seats[counter].choices == seat.choices) {
			bin->used &= ~(UINT64_C(1) << counter);
			count--;
		}
	}
}

/* The register that has the value, else a free one, else NULL. */
static struct pcat_held_register *find_register(struct pcat_bin *bin, int kind,
						uint64_t value)
{
	struct pcat_held_register *unused = NULL;

	for (size_t i = 0; i < pcat_register_kinds[kind].count; i++) {
		struct pcat_held_register *held = &bin->registers[kind][i];

		if (!held->users)
			unused = held;
		else if (held->value == value)
			return held;
	}
	return unused;
}

bool pcat_bin_add(struct pcat_bin *bin, const struct pcat_demand *demand, size_t owner,
		  struct pcat_shortage *shortage)
{
	struct pcat_held_register *held[PCAT_REGISTER_KINDS] = { 0 };
	struct pcat_seat seat = { demand->counters, owner };

	*shortage = (struct pcat_shortage){ 0 };
	if (bin->members == PCAT_MAX_GROUP_MEMBERS)
		return false;
	for (int kind = 0; kind < PCAT_REGISTER_KINDS; kind++) {
		if (!demand->values[kind])
			continue;
		held[kind] = find_register(bin, kind, demand->values[kind]);
		if (!held[kind]) {
			shortage->registers = &pcat_register_kinds[kind];
			return false;
		}
	}
	for (uint64_t taken = 0; taken < demand->width; taken++) {
		shortage->counters = take_seat(bin, seat);
		if (shortage->counters) {
			leave_seats(bin, seat, taken);
			return false;
		}
	}
	for (int kind = 0; kind < PCAT_REGISTER_KINDS; kind++) {
		if (held[kind]) {
			held[kind]->value = demand->values[kind];
			held[kind]->users++;
		}
	}
	bin->members += owner != PCAT_RESIDENT;
	return true;
}

void pcat_bin_remove(struct pcat_bin *bin, const struct pcat_demand *demand, size_t owner)
{
	leave_seats(bin, (struct pcat_seat){ demand->counters, owner }, demand->width);
	for (int kind = 0; kind < PCAT_REGISTER_KINDS; kind++) {
		struct pcat_held_register *held =
			demand->values[kind]
				? find_register(bin, kind, demand->values[kind])
				: NULL;

		if (held)
			held->users--;
	}
	bin->members--;
}

size_t pcat_bin_count_confined(const struct pcat_bin *bin, uint64_t counters)
{
	size_t count = 0;

	for_each_counter(counter, bin->used) count +=
		!(bin->seats[counter].choices & ~counters);
	return count;
}

static int compare_numbers(uint64_t left, uint64_t right)
{
	return (left > right) - (left < right);
}

int pcat_compare_demands(const struct pcat_demand *left, const struct pcat_demand *right)
{
	int order = 0;

	for (int kind = 0; !order && kind < PCAT_REGISTER_KINDS; kind++)
		order = compare_numbers(right->values[kind], left->values[kind]);
	if (!order)
		order = compare_numbers(right->width, left->width);
	if (!order)
		order = __builtin_popcountll(left->counters) -
			__builtin_popcountll(right->counters);
	return order ? order : compare_numbers(left->counters, right->counters);
}
