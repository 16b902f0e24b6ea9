#include "sysfs/mali/products.h"

#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

#define T60X_ID 0x6956
#define FIRST_BIFROST_STYLE_ID 0x1000

static const struct pcat_mali_product products[] = {
	{ "Mali-T60x", 0x6956, PCAT_MALI_MIDGARD, 64 },
	{ "Mali-T62x", 0x0620, PCAT_MALI_MIDGARD, 64 },
	{ "Mali-T72x", 0x0720, PCAT_MALI_MIDGARD_T72X, 64 },
	{ "Mali-T76x", 0x0750, PCAT_MALI_MIDGARD, 64 },
	{ "Mali-T82x", 0x0820, PCAT_MALI_MIDGARD, 64 },
	{ "Mali-T83x", 0x0830, PCAT_MALI_MIDGARD, 64 },
	{ "Mali-T86x", 0x0860, PCAT_MALI_MIDGARD, 64 },
	{ "Mali-T88x", 0x0880, PCAT_MALI_MIDGARD, 64 },
	{ "Mali-G71", 0x6000, PCAT_MALI_BIFROST_EARLY, 64 },
	{ "Mali-G72", 0x6001, PCAT_MALI_BIFROST_EARLY, 64 },
	{ "Mali-G51", 0x7000, PCAT_MALI_BIFROST, 64 },
	{ "Mali-G76", 0x7001, PCAT_MALI_BIFROST, 64 },
	{ "Mali-G52", 0x7002, PCAT_MALI_BIFROST, 64 },
	{ "Mali-G31", 0x7003, PCAT_MALI_BIFROST, 64 },
	{ "Mali-G77", 0x9000, PCAT_MALI_VALHALL_JM, 64 },
	{ "Mali-G57", 0x9001, PCAT_MALI_VALHALL_JM, 64 },
	{ "Mali-G78", 0x9002, PCAT_MALI_VALHALL_JM, 64 },
	{ "Mali-G57", 0x9003, PCAT_MALI_VALHALL_JM, 64 },
	{ "Mali-G68", 0x9004, PCAT_MALI_VALHALL_JM, 64 },
	{ "Mali-G78AE", 0x9005, PCAT_MALI_VALHALL_JM, 64 },
	{ "Mali-G710", 0xa002, PCAT_MALI_VALHALL_CSF, 64 },
	{ "Mali-G510", 0xa003, PCAT_MALI_VALHALL_CSF, 64 },
	{ "Mali-G310", 0xa004, PCAT_MALI_VALHALL_CSF, 64 },
	{ "Mali-G610", 0xa007, PCAT_MALI_VALHALL_CSF, 64 },
	{ "Mali-G715", 0xb002, PCAT_MALI_VALHALL_CSF, 128 },
	{ "Mali-G615", 0xb003, PCAT_MALI_VALHALL_CSF, 128 },
	{ "Mali-G720", 0xc000, PCAT_MALI_FIFTH, 128 },
	{ "Mali-G620", 0xc001, PCAT_MALI_FIFTH, 128 },
	{ "Mali-G725", 0xd000, PCAT_MALI_FIFTH, 128 },
	{ "Mali-G625", 0xd001, PCAT_MALI_FIFTH, 128 },
	{ "Mali-G1-Ultra", 0xe000, PCAT_MALI_FIFTH, 128 },
	{ "Mali-G1-Premium", 0xe001, PCAT_MALI_FIFTH, 128 },
	{ "Mali-G1-Pro", 0xe003, PCAT_MALI_FIFTH, 128 },
};

uint32_t pcat_mali_key(uint32_t product_id)
{
	/* A byte each: architecture, its minor and its revision, and the product. */
	if (product_id > UINT16_MAX)
		return (product_id >> 24) << 12 | (product_id & 0xff);
	if (product_id == T60X_ID || product_id < FIRST_BIFROST_STYLE_ID)
		return product_id;
	return product_id & 0xf00f;
}

uint32_t pcat_mali_product_id(uint64_t raw_id)
{
	bool is_wide = (raw_id >> 28 & 0xf) == 0xf;

	return is_wide ? (uint32_t)(raw_id >> 32) : (uint32_t)raw_id >> 16;
}

const struct pcat_mali_product *pcat_mali_find_product(uint32_t key)
{
	for (size_t i = 0; i < PCAT_COUNT(products); i++) {
		if (products[i].key == key)
			return &products[i];
	}
	return NULL;
}

const char *pcat_mali_architecture(const struct pcat_mali_product *product)
{
	static const char *const names[PCAT_MALI_GENERATION_COUNT] = {
		[PCAT_MALI_MIDGARD] = "Midgard",
		[PCAT_MALI_MIDGARD_T72X] = "Midgard",
		[PCAT_MALI_BIFROST_EARLY] = "Bifrost",
		[PCAT_MALI_BIFROST] = "Bifrost",
		[PCAT_MALI_VALHALL_JM] = "Valhall",
		[PCAT_MALI_VALHALL_CSF] = "Valhall",
		[PCAT_MALI_FIFTH] = "5th generation",
	};

	return names[product->generation];
}
