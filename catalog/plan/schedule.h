/* What events ask of a PMU, and whether the PMU can give it to all of them at once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "catalog/hardware/counters.h"

/* A PMU with some events on it. All zeroes is an empty one. */
struct pcat_schedule {
	size_t members;
	uint64_t used;
	struct pcat_assignment {
		uint64_t choices;
		size_t owner;
	} assignments[PCAT_COUNTER_BITS];
	struct pcat_held_register {
		struct pcat_register_value value;
		size_t users;
	} registers[PCAT_REGISTER_KINDS][PCAT_MOST_REGISTERS];
};

/* Why a demand does not fit. With neither of these, the group has too many members. */
struct pcat_shortage {
	uint64_t counters; /* all are taken, by events that can use no others */
	const struct pcat_register_kind *registers;
};

/* The owner of a counter that a pinned event or the watchdog holds. It is no member. */
#define PCAT_PINNED_OWNER SIZE_MAX

/* Moves others to other counters if that makes room. shortage is set on failure. */
bool pcat_schedule_add(struct pcat_schedule *schedule, const struct pcat_demand *demand,
		       size_t owner, struct pcat_shortage *shortage);
void pcat_schedule_remove(struct pcat_schedule *schedule,
			  const struct pcat_demand *demand, size_t owner);
/* How many of the counters are taken by events that can use no others. */
size_t pcat_schedule_count_confined(const struct pcat_schedule *schedule,
				    uint64_t counters);

int pcat_compare_register_values(const struct pcat_register_value *left,
				 const struct pcat_register_value *right);
/* An order that puts first what is hard to place; 0 for equal demands. */
int pcat_compare_demands(const struct pcat_demand *left, const struct pcat_demand *right);
