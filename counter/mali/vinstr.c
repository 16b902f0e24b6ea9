/*
 * The vinstr reader, set up by a legacy call or a current one. Its values have 32 bits
 * and saturate, so the driver also samples by itself, into a ring that is emptied here.
 */
#include <inttypes.h>

#include "counter/mali/interface.h"

#define SET_UP 0x40148008
#define LEGACY_SET_UP 548
#define GET_API_VERSION 0x4004beff
#define GET_LAYOUT 0x8004be00
#define GET_BUFFER_SIZE 0x8004be01
#define DUMP 0x4004be10
#define GET_BUFFER 0x8010be20
#define PUT_BUFFER 0x4010be21
#define SET_INTERVAL 0x4004be30

#define API_VERSION 1
#define MAX_BUFFERS 32
#define MIN_BUFFERS 2
#define BLOCK_COUNTERS 64
#define BLOCK_BYTES (BLOCK_COUNTERS * sizeof(uint32_t))
#define COUNTERS_PER_MASK_BIT 4
#define INTERVAL_NS (PCAT_MALI_COLLECT_MS * 1000000)
#define CAUSE_MANUAL 0
/* More than a full ring and the periodic samples of one wait together. */
#define MAX_SAMPLES_IN_A_ROW (4 * MAX_BUFFERS)

/* The blocks of each core group in layout 4. */
enum {
	GROUP_CORES = 4,
	GROUP_TILER = 4,
	GROUP_MEMORY = 5,
	GROUP_FRONTEND = 7,
	GROUP_BLOCKS = 8,
};

struct setup {
	uint32_t buffer_count;
	uint32_t frontend;
	uint32_t shader;
	uint32_t tiler;
	uint32_t memory;
};

struct sample {
	uint64_t time;
	uint32_t cause;
	uint32_t buffer;
};

static int call(struct pcat_diag *diag, const struct pcat_mali_reader *reader,
		unsigned long request, uintptr_t argument, const char *purpose)
{
	int err = pcat_mali_call(diag, &reader->device, reader->fd, request, argument,
				 purpose);

	return err < 0 ? err : 0;
}

static uint32_t enable_mask(const struct pcat_mali_reader *reader,
			    enum pcat_gpu_block block)
{
	uint32_t mask = 0;

	for (unsigned int index = 0; index < BLOCK_COUNTERS; index++) {
		if (pcat_mali_is_wanted(reader, block, index))
			mask |= 1U << index / COUNTERS_PER_MASK_BIT;
	}
	return mask;
}

static int create_reader(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	static const char purpose[] = "set up a vinstr reader";
	const struct pcat_mali_device *device = &reader->device;
	struct {
		struct pcat_mali_legacy_header header;
		struct setup setup;
		int32_t fd;
	} request = {
		.setup = { reader->vinstr.buffer_count,
			   enable_mask(reader, PCAT_GPU_FRONTEND),
			   enable_mask(reader, PCAT_GPU_SHADER),
			   enable_mask(reader, PCAT_GPU_TILER),
			   enable_mask(reader, PCAT_GPU_MEMORY) },
		.fd = -1,
	};
	int result;

	if (device->dialect == PCAT_MALI_LEGACY) {
		result = pcat_mali_legacy_call(diag, device, LEGACY_SET_UP,
					       &request.header, sizeof(request), purpose);
	} else {
		result = pcat_mali_call(diag, device, device->fd, SET_UP,
					(uintptr_t)&request.setup, purpose);
		request.fd = result;
	}
	if (result < 0)
		return result;
	reader->fd = request.fd;
	return reader->fd < 0 ? pcat_mali_fail(diag, device, "the driver gave no reader")
			      : 0;
}

/* The driver needs contiguous memory for the ring, so a smaller one may still fit. */
static int create_largest_reader(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	int err = -ENOMEM;

	for (uint32_t count = MAX_BUFFERS; err == -ENOMEM && count >= MIN_BUFFERS;
	     count /= 2) {
		pcat_diag_clear(diag);
		reader->vinstr.buffer_count = count;
		err = create_reader(diag, reader);
	}
	return err;
}

/* Returns the blocks in a buffer. Absent cores take room too. */
static int place_layout_5(struct pcat_mali_reader *reader)
{
	int bits = 64 - __builtin_clzll(reader->device.core_mask);
	int next = 0;

	reader->vinstr.places[PCAT_GPU_FRONTEND][0] = next++;
	reader->vinstr.places[PCAT_GPU_TILER][0] = next++;
	for (unsigned int slice = 0; slice < reader->device.l2_slices; slice++)
		reader->vinstr.places[PCAT_GPU_MEMORY][slice] = next++;
	for (int bit = 0; bit < bits; bit++)
		reader->vinstr.places[PCAT_GPU_SHADER][bit] = next++;
	return next;
}

/* Returns the blocks in a buffer. Each group has an L2, and the first has the rest. */
static int place_layout_4(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	const struct pcat_mali_device *device = &reader->device;

	reader->vinstr.places[PCAT_GPU_FRONTEND][0] = GROUP_FRONTEND;
	reader->vinstr.places[PCAT_GPU_TILER][0] = GROUP_TILER;
	reader->instances[PCAT_GPU_MEMORY] = pcat_mali_low_bits(device->group_count);
	for (unsigned int group = 0; group < device->group_count; group++) {
		uint64_t mask = device->group_masks[group];
		int first = group ? __builtin_ctzll(mask) : 0;
		int cores = __builtin_popcountll(mask);

		if (cores > GROUP_CORES || mask >> first != pcat_mali_low_bits(cores))
			return pcat_mali_fail(
				diag, device,
				"layout 4 has no known place for the cores %#" PRIx64
				" of group %u",
				mask, group);
		reader->vinstr.places[PCAT_GPU_MEMORY][group] =
			group * GROUP_BLOCKS + GROUP_MEMORY;
		for (int core = 0; core < cores; core++)
			reader->vinstr.places[PCAT_GPU_SHADER][first + core] =
				group * GROUP_BLOCKS + core;
	}
	return (int)device->group_count * GROUP_BLOCKS;
}

static int learn_layout(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	uint32_t *size = &reader->vinstr.buffer_size;
	uint32_t version = 0;
	uint32_t layout = 0;
	int blocks;
	int err = call(diag, reader, GET_API_VERSION, (uintptr_t)&version,
		       "tell the reader's version");

	if (!err && version != API_VERSION)
		return pcat_fail(
			diag, -EPROTONOSUPPORT,
			"%s: the vinstr reader has the unknown version %u; pmucat knows %d",
			reader->device.path, version, API_VERSION);
	if (!err)
		err = call(diag, reader, GET_LAYOUT, (uintptr_t)&layout,
			   "tell the layout of samples");
	if (!err)
		err = call(diag, reader, GET_BUFFER_SIZE, (uintptr_t)size,
			   "tell the size of samples");
	if (err)
		return err;
	if (layout != 4 && layout != 5)
		return pcat_fail(
			diag, -EPROTONOSUPPORT,
			"%s: samples have the unknown layout version %u; pmucat knows 4 and 5",
			reader->device.path, layout);
	blocks = layout == 4 ? place_layout_4(diag, reader) : place_layout_5(reader);
	if (blocks < 0)
		return blocks;
	if (!blocks || *size != blocks * BLOCK_BYTES)
		return pcat_mali_fail(
			diag, &reader->device,
			"samples have %u bytes, but layout %u gives %zu for this GPU, so the counters cannot be placed",
			*size, layout, blocks * BLOCK_BYTES);
	return 0;
}

static int open_vinstr(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	int err = 0;

	for (int block = 0; !err && block < PCAT_GPU_BLOCK_COUNT; block++)
		err = pcat_mali_check_block_size(diag, reader, block, BLOCK_COUNTERS);
	if (!err)
		err = create_largest_reader(diag, reader);
	if (!err)
		err = learn_layout(diag, reader);
	if (err)
		return err;
	return pcat_mali_map(diag, reader,
			     (size_t)reader->vinstr.buffer_size *
				     reader->vinstr.buffer_count);
}

static void add_sample(struct pcat_mali_reader *reader, const struct sample *sample)
{
	const unsigned char *buffer =
		reader->mapping + (size_t)sample->buffer * reader->vinstr.buffer_size;

	for (int block = 0; block < PCAT_GPU_BLOCK_COUNT; block++) {
		for (uint64_t left = reader->instances[block]; left; left &= left - 1) {
			int instance = __builtin_ctzll(left);
			size_t place = reader->vinstr.places[block][instance];

			pcat_mali_add_block(reader, block, instance,
					    buffer + place * BLOCK_BYTES,
					    sizeof(uint32_t));
		}
	}
	if (sample->time > reader->vinstr.last_time)
		reader->span += sample->time - reader->vinstr.last_time;
}

/* Takes the oldest sample from the ring. It counts only if the reader is running. */
static int take_sample(struct pcat_diag *diag, struct pcat_mali_reader *reader,
		       struct sample *sample)
{
	int err = call(diag, reader, GET_BUFFER, (uintptr_t)sample, "hand over a sample");

	if (err)
		return err;
	if (sample->buffer >= reader->vinstr.buffer_count)
		return pcat_mali_fail(diag, &reader->device,
				      "the driver named buffer %u of %u", sample->buffer,
				      reader->vinstr.buffer_count);
	if (reader->is_running)
		add_sample(reader, sample);
	reader->vinstr.last_time = sample->time;
	return call(diag, reader, PUT_BUFFER, (uintptr_t)sample, "take a sample back");
}

/* A dump into a full ring would be refused. */
static int empty_ring(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	for (uint32_t taken = 0; taken < reader->vinstr.buffer_count; taken++) {
		struct sample sample = { 0 };
		int err = pcat_mali_has_sample(diag, reader);

		if (err <= 0)
			return err;
		err = take_sample(diag, reader, &sample);
		if (err)
			return err;
	}
	return 0;
}

static int collect(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	int err = empty_ring(diag, reader);
	uint64_t deadline;

	if (!err)
		err = call(diag, reader, DUMP, 0, "take a sample");
	deadline = pcat_mali_deadline(reader);
	for (int taken = 0; !err && taken < MAX_SAMPLES_IN_A_ROW; taken++) {
		struct sample sample = { 0 };

		err = pcat_mali_await_sample(diag, reader, deadline);
		if (!err)
			err = take_sample(diag, reader, &sample);
		if (!err && sample.cause == CAUSE_MANUAL)
			return 0;
	}
	if (err)
		return err;
	return pcat_mali_fail(diag, &reader->device,
			      "the driver never delivered the sample that was asked for");
}

/* A sample that is thrown away both clears the counters and tells the time. */
static int start(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	int err = collect(diag, reader);

	return err ? err
		   : call(diag, reader, SET_INTERVAL, INTERVAL_NS, "sample periodically");
}

static int stop(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	int err = call(diag, reader, SET_INTERVAL, 0, "stop sampling");

	return err ? err : collect(diag, reader);
}

const struct pcat_mali_interface pcat_mali_vinstr = {
	.open = open_vinstr,
	.start = start,
	.collect = collect,
	.stop = stop,
};
