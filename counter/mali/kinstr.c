/*
 * The kinstr_prfcnt interface, in manual mode, since a periodic client cannot ask for a
 * sample. Each sample is taken at once, so the ring is never full, which is when early
 * drivers lose the last one.
 */
#include <inttypes.h>
#include <string.h>

#include "counter/mali/interface.h"

#define ENUMERATE 0xc0108038
#define SET_UP 0xc0108039
#define COMMAND 0x4010bf00
#define GET_SAMPLE 0x8010bf01
#define PUT_SAMPLE 0x4010bf10

#define MAX_ITEMS 1024
#define MAX_ITEM_SIZE 1024
#define MAX_BLOCK_COUNTERS 128
#define PRIMARY_SET 0
#define FLAG_OVERFLOW (1U << 0)
#define FLAG_ERROR (1U << 30)

enum command {
	START = 1,
	STOP = 2,
	SAMPLE_NOW = 3,
};

enum item_type {
	OFFERED_BLOCK = 0,
	REQUEST_MODE = 0x1000,
	REQUEST_ENABLE = 0x1001,
	SAMPLE_INFO = 0x2000,
	SAMPLE_BLOCK = 0x2002,
};

struct item_header {
	uint16_t type;
	uint16_t version;
	uint32_t padding;
};

/* In all of these, a block's type has the numbers of enum pcat_gpu_block. */
struct offer {
	struct item_header header;
	uint8_t block;
	uint8_t set;
	uint16_t padding;
	uint16_t instances;
	uint16_t counters;
	uint64_t available[2];
};

/* All zeroes after the header asks for manual mode. */
struct request {
	struct item_header header;
	uint8_t block;
	uint8_t set;
	uint8_t padding[6];
	uint64_t enabled[2];
};

struct metadata {
	struct item_header header;
	union {
		struct {
			uint64_t start;
			uint64_t end;
			uint64_t sequence;
			uint64_t user_data;
			uint32_t flags;
		} info;
		struct {
			uint8_t type;
			uint8_t index;
			uint16_t set;
			uint32_t state;
			uint32_t offset;
		} block;
	};
};

_Static_assert(sizeof(struct offer) == 32, "the driver's size");
_Static_assert(sizeof(struct request) == 32, "the driver's size");

/* Keeps one offer for each block, that of the lowest set. */
static int enumerate(struct pcat_diag *diag, const struct pcat_mali_device *device,
		     struct offer *offers)
{
	static const char purpose[] = "list its counters";
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct {
		uint32_t item_size;
		uint32_t count;
		uint64_t address;
	} list = { 0 }, filled;
	const unsigned char *items;
	int err = pcat_mali_call(diag, device, device->fd, ENUMERATE, (uintptr_t)&list,
				 purpose);

	if (err < 0)
		return err;
	if (list.item_size < sizeof(*offers) || list.item_size > MAX_ITEM_SIZE ||
	    list.count > MAX_ITEMS)
		return pcat_mali_fail(
			diag, device,
			"the driver lists its counters in %u items of %u bytes, an unknown form",
			list.count, list.item_size);
	items = pcat_alloc(&scratch, list.count, list.item_size);
	if (!items)
		return -ENOMEM;
	filled = list;
	filled.address = (uintptr_t)items;
	err = pcat_mali_call(diag, device, device->fd, ENUMERATE, (uintptr_t)&filled,
			     purpose);
	for (size_t i = 0; err >= 0 && i < list.count; i++) {
		struct offer offer;

		memcpy(&offer, items + i * list.item_size, sizeof(offer));
		if (offer.header.type != OFFERED_BLOCK || offer.header.version ||
		    !offer.counters || offer.block >= PCAT_GPU_BLOCK_COUNT)
			continue;
		if (!offers[offer.block].counters || offer.set < offers[offer.block].set)
			offers[offer.block] = offer;
	}
	return err < 0 ? err : 0;
}

static int check_offer(struct pcat_diag *diag, const struct pcat_mali_reader *reader,
		       enum pcat_gpu_block block, const struct offer *offer)
{
	unsigned int size = offer->counters;

	for (size_t i = 0; offer->set != PRIMARY_SET && i < reader->tally_count; i++) {
		if (reader->tallies[i].counter.block == block &&
		    reader->tallies[i].is_named)
			return pcat_fail(
				diag, -EOPNOTSUPP,
				"%s: the driver was built for counter set %u, in which names do not apply; give a block and an index",
				reader->device.path, offer->set);
	}
	return pcat_mali_check_block_size(diag, reader, block,
					  size < MAX_BLOCK_COUNTERS ? size
								    : MAX_BLOCK_COUNTERS);
}

/* Returns whether any counter of the block is wanted. */
static bool enable(const struct pcat_mali_reader *reader, const struct offer *offer,
		   struct request *request)
{
	struct request wanted = { .header.type = REQUEST_ENABLE,
				  .block = offer->block,
				  .set = offer->set };

	for (unsigned int index = 0; index < MAX_BLOCK_COUNTERS; index++) {
		if (pcat_mali_is_wanted(reader, offer->block, index))
			wanted.enabled[index / 64] |= UINT64_C(1) << index % 64;
	}
	if (!offer->counters || !(wanted.enabled[0] | wanted.enabled[1]))
		return false;
	*request = wanted;
	return true;
}

static int create_reader(struct pcat_diag *diag, struct pcat_mali_reader *reader,
			 const struct request *requests, uint32_t count)
{
	union {
		struct {
			uint32_t count;
			uint32_t item_size;
			uint64_t address;
		} in;
		struct {
			uint32_t item_size;
			uint32_t mapping_size;
		} out;
	} setup = { .in = { count, sizeof(*requests), (uintptr_t)requests } };
	int fd = pcat_mali_call(diag, &reader->device, reader->device.fd, SET_UP,
				(uintptr_t)&setup, "set up a kinstr_prfcnt reader");

	if (fd < 0)
		return fd;
	reader->fd = fd;
	reader->kinstr.item_size = setup.out.item_size;
	if (setup.out.item_size < sizeof(struct metadata))
		return pcat_mali_fail(diag, &reader->device,
				      "samples have items of %u bytes, an unknown form",
				      setup.out.item_size);
	return pcat_mali_map(diag, reader, setup.out.mapping_size);
}

static int open_kinstr(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	/* The mode, the blocks, and the empty item that ends a list. */
	struct request requests[PCAT_GPU_BLOCK_COUNT + 2] = {
		{ .header.type = REQUEST_MODE },
	};
	struct offer offers[PCAT_GPU_BLOCK_COUNT] = { 0 };
	uint32_t count = 1;
	int err = enumerate(diag, &reader->device, offers);

	for (int block = 0; !err && block < PCAT_GPU_BLOCK_COUNT; block++) {
		err = check_offer(diag, reader, block, &offers[block]);
		if (!err && enable(reader, &offers[block], &requests[count])) {
			reader->kinstr.block_sizes[block] = offers[block].counters;
			count++;
		}
	}
	return err ? err : create_reader(diag, reader, requests, count + 1);
}

static bool is_mapped(const struct pcat_mali_reader *reader, uint64_t offset, size_t size)
{
	return offset <= reader->mapping_size && size <= reader->mapping_size - offset;
}

/*
 * Drivers disagree on whether a core's index is its rank or its bit, so a block belongs
 * to the first of the instances that are still due.
 */
static int add_block(struct pcat_diag *diag, struct pcat_mali_reader *reader,
		     const struct metadata *item, uint64_t *due)
{
	unsigned int block = item->block.type;

	if (block >= PCAT_GPU_BLOCK_COUNT || !reader->kinstr.block_sizes[block])
		return 0;
	if (!due[block])
		return pcat_mali_fail(diag, &reader->device,
				      "a sample has more %s blocks than the GPU",
				      pcat_gpu_block_names[block]);
	if (!is_mapped(reader, item->block.offset,
		       reader->kinstr.block_sizes[block] * sizeof(uint64_t)))
		return pcat_mali_fail(diag, &reader->device,
				      "a sample's values lie outside the mapping");
	pcat_mali_add_block(reader, block, __builtin_ctzll(due[block]),
			    reader->mapping + item->block.offset, sizeof(uint64_t));
	due[block] &= due[block] - 1;
	return 0;
}

static int add_info(struct pcat_diag *diag, struct pcat_mali_reader *reader,
		    const struct metadata *item)
{
	if (item->info.flags & FLAG_ERROR)
		return pcat_fail(
			diag, -EIO,
			"%s: the driver marked a sample as faulty; the GPU may have been reset",
			reader->device.path);
	for (size_t i = 0; item->info.flags & FLAG_OVERFLOW && i < reader->tally_count;
	     i++)
		reader->tallies[i].saturated = reader->tallies[i].instances;
	if (item->info.end > item->info.start)
		reader->span += item->info.end - item->info.start;
	return 0;
}

static int add_sample(struct pcat_diag *diag, struct pcat_mali_reader *reader,
		      uint64_t offset)
{
	uint64_t due[PCAT_GPU_BLOCK_COUNT];
	struct metadata item;
	int err = 0;

	memcpy(due, reader->instances, sizeof(due));
	do {
		if (!is_mapped(reader, offset, sizeof(item)))
			return pcat_mali_fail(diag, &reader->device,
					      "a sample's list runs past the mapping");
		memcpy(&item, reader->mapping + offset, sizeof(item));
		offset += reader->kinstr.item_size;
		if (item.header.type == SAMPLE_INFO && !item.header.version)
			err = add_info(diag, reader, &item);
		else if (item.header.type == SAMPLE_BLOCK && !item.header.version)
			err = add_block(diag, reader, &item, due);
	} while (!err && item.header.type);
	for (int block = 0; !err && block < PCAT_GPU_BLOCK_COUNT; block++) {
		if (reader->kinstr.block_sizes[block] && due[block])
			return pcat_mali_fail(diag, &reader->device,
					      "a sample has fewer %s blocks than the GPU",
					      pcat_gpu_block_names[block]);
	}
	return err;
}

static int take_sample(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	struct {
		uint64_t sequence;
		uint64_t offset;
	} sample = { 0 };
	int err = pcat_mali_await_sample(diag, reader, pcat_mali_deadline(reader));

	if (!err)
		err = pcat_mali_call(diag, &reader->device, reader->fd, GET_SAMPLE,
				     (uintptr_t)&sample, "hand over a sample");
	if (err >= 0)
		err = add_sample(diag, reader, sample.offset);
	if (err >= 0)
		err = pcat_mali_call(diag, &reader->device, reader->fd, PUT_SAMPLE,
				     (uintptr_t)&sample, "take a sample back");
	return err < 0 ? err : 0;
}

static int command(struct pcat_diag *diag, const struct pcat_mali_reader *reader,
		   enum command code, const char *purpose)
{
	struct {
		uint16_t code;
		uint16_t padding[3];
		uint64_t user_data;
	} argument = { .code = code };
	int err = pcat_mali_call(diag, &reader->device, reader->fd, COMMAND,
				 (uintptr_t)&argument, purpose);

	return err < 0 ? err : 0;
}

static int start(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	return command(diag, reader, START, "start counting");
}

static int collect(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	int err = command(diag, reader, SAMPLE_NOW, "take a sample");

	return err ? err : take_sample(diag, reader);
}

/* Stopping queues one last sample. */
static int stop(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	int err = command(diag, reader, STOP, "stop counting");

	return err ? err : take_sample(diag, reader);
}

const struct pcat_mali_interface pcat_mali_kinstr = {
	.open = open_kinstr,
	.start = start,
	.collect = collect,
	.stop = stop,
};
