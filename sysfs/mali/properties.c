#include "sysfs/mali/properties.h"

#include <inttypes.h>
#include <string.h>

#define GET_PROPERTIES 0x40108003
#define LEGACY_GET_PROPERTIES 526
#define MAX_BLOB_SIZE 65536

static const char purpose[] = "describe the GPU";

/* The numbers are the keys of the current call. */
enum property {
	PRODUCT_ID = 1,
	MINOR_REVISION = 3,
	MAJOR_REVISION = 4,
	L2_SLICES = 15,
	SHADER_PRESENT = 25,
	RAW_ID = 55,
	FIRST_GROUP_MASK = 64,
	PROPERTY_COUNT = FIRST_GROUP_MASK + PCAT_MALI_MAX_GROUPS,
};

#define LEGACY_SIZE 536
#define LEGACY_GROUP_COUNT_AT 264
#define LEGACY_GROUPS_AT 280
#define LEGACY_GROUP_SIZE 16

static const struct {
	enum property property;
	unsigned int offset;
	unsigned int size;
} legacy_places[] = {
	{ PRODUCT_ID, 8, 4 }, { MINOR_REVISION, 14, 2 },  { MAJOR_REVISION, 16, 2 },
	{ L2_SLICES, 58, 1 }, { SHADER_PRESENT, 104, 8 }, { RAW_ID, 240, 4 },
};

static uint64_t little_endian(const unsigned char *bytes, size_t size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | bytes[size];
	return value;
}

static int read_legacy(struct pcat_diag *diag, const struct pcat_mali_device *device,
		       uint64_t *values)
{
	union {
		unsigned char bytes[LEGACY_SIZE];
		struct pcat_mali_legacy_header header;
	} call = { { 0 } };
	int err = pcat_mali_legacy_call(diag, device, LEGACY_GET_PROPERTIES, &call.header,
					sizeof(call), purpose);
	uint64_t groups = little_endian(call.bytes + LEGACY_GROUP_COUNT_AT, 4);

	for (size_t i = 0; i < PCAT_COUNT(legacy_places); i++)
		values[legacy_places[i].property] = little_endian(
			call.bytes + legacy_places[i].offset, legacy_places[i].size);
	for (size_t i = 0; i < groups && i < PCAT_MALI_MAX_GROUPS; i++)
		values[FIRST_GROUP_MASK + i] = little_endian(
			call.bytes + LEGACY_GROUPS_AT + i * LEGACY_GROUP_SIZE, 8);
	return err;
}

/* Unaligned pairs of a key, whose low bits give the size of the value, and a value. */
static bool parse_blob(const unsigned char *at, const unsigned char *end,
		       uint64_t *values)
{
	while (end - at >= 4) {
		uint64_t key = little_endian(at, 4);
		int size = 1 << (key & 3);

		at += 4;
		if (end - at < size)
			return false;
		if (key >> 2 < PROPERTY_COUNT)
			values[key >> 2] = little_endian(at, size);
		at += size;
	}
	return at == end;
}

static int read_current(struct pcat_diag *diag, const struct pcat_mali_device *device,
			uint64_t *values)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct {
		uint64_t address;
		uint32_t size;
		uint32_t flags;
	} call = { 0 };
	unsigned char *blob;
	int size = pcat_mali_call(diag, device, device->fd, GET_PROPERTIES,
				  (uintptr_t)&call, purpose);

	if (size < 0)
		return size;
	if (size > MAX_BLOB_SIZE)
		return pcat_mali_fail(
			diag, device,
			"the GPU's properties take %d bytes, above the limit of %d", size,
			MAX_BLOB_SIZE);
	blob = pcat_alloc(&scratch, size, 1);
	if (!blob)
		return -ENOMEM;
	call.address = (uintptr_t)blob;
	call.size = size;
	size = pcat_mali_call(diag, device, device->fd, GET_PROPERTIES, (uintptr_t)&call,
			      purpose);
	if (size < 0)
		return size;
	if ((uint32_t)size > call.size || !parse_blob(blob, blob + size, values))
		return pcat_mali_fail(diag, device, "the GPU's properties are cut short");
	return 0;
}

int pcat_mali_read_properties(struct pcat_diag *diag, struct pcat_mali_device *device)
{
	uint64_t values[PROPERTY_COUNT] = { 0 };
	int err = device->dialect == PCAT_MALI_LEGACY
			  ? read_legacy(diag, device, values)
			  : read_current(diag, device, values);

	if (err)
		return err;
	for (size_t i = 0; i < PCAT_MALI_MAX_GROUPS && values[FIRST_GROUP_MASK + i];
	     i++) {
		device->group_masks[device->group_count++] = values[FIRST_GROUP_MASK + i];
		device->core_mask |= values[FIRST_GROUP_MASK + i];
	}
	if (!device->core_mask)
		device->core_mask = values[SHADER_PRESENT];
	if (!device->core_mask || !values[L2_SLICES] ||
	    values[L2_SLICES] > PCAT_MALI_MAX_INSTANCES)
		return pcat_mali_fail(diag, device,
				      "the driver reports the core mask %#" PRIx64
				      " and %" PRIu64 " L2 slices, which no GPU has",
				      device->core_mask, values[L2_SLICES]);
	device->l2_slices = (unsigned int)values[L2_SLICES];
	device->info = (struct pcat_gpuinfo){
		.product_id = values[RAW_ID] ? pcat_mali_product_id(values[RAW_ID])
					     : (uint32_t)values[PRODUCT_ID],
		.cores = __builtin_popcountll(device->core_mask),
		.major = (uint16_t)values[MAJOR_REVISION],
		.minor = (uint16_t)values[MINOR_REVISION],
	};
	return 0;
}
