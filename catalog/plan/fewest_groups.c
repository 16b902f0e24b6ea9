/*
 * First fit usually meets a lower bound, and so proves itself. Where it does not, a
 * search looks for one group fewer until it has tried all or has no steps left.
 */
#include "catalog/plan/fewest_groups.h"

#include "base/limits.h"

/* A bound from fewer sets of counters is weaker, but still a bound. */
#define MOST_COUNTER_SETS 256

struct item {
	const struct pcat_demand *demand;
	size_t position;
	bool repeats; /* the demand of the item before */
	size_t group;
};

struct packer {
	const struct pcat_schedule *base;
	struct item *items; /* the hardest first */
	size_t count;
	struct pcat_schedule *groups;
	size_t open_groups;
};

struct counter_sets {
	uint64_t items[MOST_COUNTER_SETS];
	size_t count;
};

enum outcome {
	FOUND,
	IMPOSSIBLE,
	GAVE_UP
};

static size_t divide_up(size_t amount, size_t share)
{
	return share ? (amount + share - 1) / share : 0;
}

static size_t larger(size_t left, size_t right)
{
	return left > right ? left : right;
}

static void add_set(struct counter_sets *sets, uint64_t set)
{
	for (size_t i = 0; i < sets->count; i++) {
		if (sets->items[i] == set)
			return;
	}
	if (set && sets->count < MOST_COUNTER_SETS)
		sets->items[sets->count++] = set;
}

/* Hall's condition: events that are confined to some counters have to share those. */
static size_t bound_by_counters(const struct packer *packer)
{
	struct counter_sets sets = { .count = 0 };
	size_t bound = 0;

	for (size_t i = 0; i < packer->count; i++)
		add_set(&sets, packer->items[i].demand->counters);
	for (int counter = 0; counter < PCAT_COUNTER_BITS; counter++) {
		if (packer->base->used >> counter & 1)
			add_set(&sets, packer->base->assignments[counter].choices);
	}
	for (size_t at = 0; at < sets.count; at++) {
		uint64_t set = sets.items[at];
		size_t room = __builtin_popcountll(set) -
			      pcat_schedule_count_confined(packer->base, set);
		size_t wanted = 0;

		for (size_t earlier = 0; earlier < at; earlier++) {
			if (sets.items[earlier] & set)
				add_set(&sets, sets.items[earlier] | set);
		}
		for (size_t i = 0; i < packer->count; i++) {
			if (!(packer->items[i].demand->counters & ~set))
				wanted += packer->items[i].demand->width;
		}
		bound = larger(bound, divide_up(wanted, room));
	}
	return bound;
}

static int compare_values(const void *left, const void *right)
{
	return pcat_compare_register_values(left, right);
}

/* values has room for one from each item. */
static size_t bound_by_register(const struct packer *packer, int kind,
				struct pcat_register_value *values)
{
	size_t distinct = 0;
	size_t count = 0;

	for (size_t i = 0; i < packer->count; i++) {
		values[count] = packer->items[i].demand->values[kind];
		count += values[count].tag != 0;
	}
	pcat_sort_items(values, count, sizeof(*values), compare_values);
	for (size_t i = 0; i < count; i++)
		distinct += !i || compare_values(&values[i], &values[i - 1]);
	return divide_up(distinct, pcat_register_kinds[kind].count);
}

static size_t find_lower_bound(const struct packer *packer,
			       struct pcat_register_value *values)
{
	size_t bound = larger(bound_by_counters(packer),
			      divide_up(packer->count, PCAT_MAX_GROUP_MEMBERS));

	for (int kind = 0; kind < PCAT_REGISTER_KINDS; kind++)
		bound = larger(bound, bound_by_register(packer, kind, values));
	return bound;
}

static bool place(struct packer *packer, struct item *item, size_t group)
{
	struct pcat_shortage shortage;

	if (group == packer->open_groups)
		packer->groups[group] = *packer->base;
	if (!pcat_schedule_add(&packer->groups[group], item->demand, item->position,
			       &shortage))
		return false;
	packer->open_groups = larger(packer->open_groups, group + 1);
	item->group = group;
	return true;
}

static void take_back(struct packer *packer, const struct item *item)
{
	pcat_schedule_remove(&packer->groups[item->group], item->demand, item->position);
	if (!packer->groups[item->group].members)
		packer->open_groups--;
}

/*
 * Backtracks over the items. Empty groups are alike, so only one is tried; equal items
 * are alike, so they go to groups in rising order. With a group for each item it is first
 * fit.
 */
static enum outcome search(struct packer *packer, size_t most_groups, size_t *steps)
{
	struct item *items = packer->items;
	size_t placed = 0;
	size_t group = 0;

	packer->open_groups = 0;
	while (placed < packer->count) {
		if (group > packer->open_groups || group == most_groups) {
			if (!placed)
				return IMPOSSIBLE;
			take_back(packer, &items[--placed]);
			group = items[placed].group + 1;
			continue;
		}
		if (!*steps)
			return GAVE_UP;
		--*steps;
		if (!place(packer, &items[placed], group))
			group++;
		else if (++placed < packer->count && !items[placed].repeats)
			group = 0;
	}
	return FOUND;
}

static void keep(const struct packer *packer, struct pcat_packing *packing)
{
	for (size_t i = 0; i < packer->count; i++)
		packing->group_of[packer->items[i].position] = packer->items[i].group;
	packing->group_count = packer->open_groups;
}

static int compare_items(const void *left, const void *right)
{
	const struct item *first = left;
	const struct item *second = right;
	int order = pcat_compare_demands(first->demand, second->demand);

	return order ? order
		     : (first->position > second->position) -
			       (first->position < second->position);
}

int pcat_pack(struct pcat_arena *arena, const struct pcat_schedule *base,
	      const struct pcat_demand *demands, size_t count, size_t *steps,
	      struct pcat_packing *packing)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct item *items = pcat_alloc(&scratch, count, sizeof(*items));
	struct pcat_schedule *groups = pcat_alloc(&scratch, count, sizeof(*groups));
	struct pcat_register_value *values = pcat_alloc(&scratch, count, sizeof(*values));
	struct packer packer = { base, items, count, groups, 0 };
	size_t unlimited = SIZE_MAX;

	packing->group_of = pcat_alloc(arena, count, sizeof(*packing->group_of));
	if (!items || !groups || !values || !packing->group_of)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		items[i] = (struct item){ .demand = &demands[i], .position = i };
	pcat_sort_items(items, count, sizeof(*items), compare_items);
	for (size_t i = 1; i < count; i++)
		items[i].repeats =
			!pcat_compare_demands(items[i - 1].demand, items[i].demand);
	packing->lower_bound = find_lower_bound(&packer, values);
	search(&packer, count, &unlimited);
	keep(&packer, packing);
	while (packing->group_count > packing->lower_bound) {
		enum outcome outcome = search(&packer, packing->group_count - 1, steps);

		if (outcome == GAVE_UP)
			break;
		if (outcome == FOUND)
			keep(&packer, packing);
		else
			packing->lower_bound = packing->group_count;
	}
	return 0;
}
