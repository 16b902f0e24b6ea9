/* The Mali GPUs whose counters are known. */
#pragma once

#include <stdint.h>

/* Products of one generation have the built-in events in the same places. */
enum pcat_mali_generation {
	PCAT_MALI_MIDGARD,
	PCAT_MALI_MIDGARD_T72X,
	PCAT_MALI_BIFROST_EARLY,
	PCAT_MALI_BIFROST,
	PCAT_MALI_VALHALL_JM,
	PCAT_MALI_VALHALL_CSF,
	PCAT_MALI_FIFTH,
	PCAT_MALI_GENERATION_COUNT,
};

struct pcat_mali_product {
	const char *name;
	uint32_t key;
	enum pcat_mali_generation generation;
	unsigned int block_size; /* counters in each block */
};

/* What tells products apart in an id of 16 bits, or of 32 as recent drivers print it. */
uint32_t pcat_mali_key(uint32_t product_id);
/* The product id within the value of the GPU's id register. */
uint32_t pcat_mali_product_id(uint64_t raw_id);
/* NULL for an unknown key. */
const struct pcat_mali_product *pcat_mali_find_product(uint32_t key);
const char *pcat_mali_architecture(const struct pcat_mali_product *product);
