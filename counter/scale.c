#include "counter/scale.h"

/* Compilers for 32-bit machines have no such type of their own. */
struct wide {
	uint64_t high;
	uint64_t low;
};

static struct wide multiply(uint64_t left, uint64_t right)
{
	uint64_t left_low = left & UINT32_MAX;
	uint64_t right_low = right & UINT32_MAX;
	uint64_t first = (left >> 32) * right_low + (left_low * right_low >> 32);
	uint64_t second = left_low * (right >> 32) + (first & UINT32_MAX);

	return (struct wide){
		.high = (left >> 32) * (right >> 32) + (first >> 32) + (second >> 32),
		.low = left * right,
	};
}

/* Long division, for a quotient that fits: the high word is below the divisor. */
static uint64_t divide(struct wide dividend, uint64_t divisor)
{
	uint64_t remainder = dividend.high;
	uint64_t quotient = 0;

	for (int bit = 63; bit >= 0; bit--) {
		bool carry = remainder >> 63;

		remainder = remainder << 1 | (dividend.low >> bit & 1);
		if (carry || remainder >= divisor) {
			remainder -= divisor;
			quotient |= UINT64_C(1) << bit;
		}
	}
	return quotient;
}

bool pcat_extrapolate(uint64_t value, uint64_t enabled, uint64_t running,
		      uint64_t *estimate)
{
	struct wide product = multiply(value, enabled);

	if (product.high >= running)
		return false;
	*estimate = product.high ? divide(product, running) : product.low / running;
	return true;
}
