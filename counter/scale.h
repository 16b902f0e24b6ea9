/* Extrapolating a count over the time in which it had no counter. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * Sets *estimate to value * enabled / running, rounded down, through a product of 128
 * bits. running is not 0. Returns false if the result passes 64 bits.
 */
bool pcat_extrapolate(uint64_t value, uint64_t enabled, uint64_t running,
		      uint64_t *estimate);

/* Sticks at the largest value, and returns whether it had to. */
static inline bool pcat_add_saturating(uint64_t *total, uint64_t more)
{
	bool overflowed = __builtin_add_overflow(*total, more, total);

	if (overflowed)
		*total = UINT64_MAX;
	return overflowed;
}
