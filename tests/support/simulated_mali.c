#include "tests/support/simulated_mali.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define JUNK 0x5a
#define MS 1000000

static const struct mali_model models[] = {
	{ "T620", MALI_LEGACY, 10, 2, 0x06200010, { 0xf, 0x30 }, 1, 64, 4, false, 0, 0 },
	{ "T860", MALI_LEGACY, 10, 6, 0x08602000, { 0xd }, 2, 64, 5, false, 0, 0 },
	{ "G76", MALI_JM, 11, 13, 0x72110000, { 0x10077 }, 4, 64, 5, false, 0, 0 },
	{ "G610", MALI_CSF, 1, 18, 0xa8670005, { 0x50005 }, 4, 64, 5, true, 0, 0 },
	{ "G720", MALI_CSF, 1, 24, 0xc8700010, { 0x500000013 }, 2, 128, 5, false, 0, 0 },
	{ "G1",
	  MALI_CSF,
	  1,
	  36,
	  0x0e080001f0000000,
	  { 0x8000000000000003 },
	  8,
	  128,
	  5,
	  false,
	  0,
	  8 },
};

struct mali_model mali_model_named(const char *name)
{
	for (size_t i = 0; i < PCAT_COUNT(models); i++) {
		if (!strcmp(models[i].name, name))
			return models[i];
	}
	abort();
}

static void put(unsigned char *bytes, size_t at, size_t size, uint64_t value)
{
	for (size_t i = 0; i < size; i++)
		bytes[at + i] = (unsigned char)(value >> 8 * i);
}

static uint64_t get(const unsigned char *bytes, size_t at, size_t size)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value |= (uint64_t)bytes[at + i] << 8 * i;
	return value;
}

static unsigned char *at_address(uint64_t address)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return (unsigned char *)(uintptr_t)address;
}

static uint64_t cores(const struct simulated_mali *gpu)
{
	return gpu->model.groups[0] | gpu->model.groups[1];
}

static unsigned int group_count(const struct simulated_mali *gpu)
{
	return gpu->model.groups[1] ? 2 : 1;
}

static bool is_present(const struct simulated_mali *gpu, int block, unsigned int instance)
{
	if (block == MALI_SHADER)
		return cores(gpu) >> instance & 1;
	return instance < (block == MALI_MEMORY ? gpu->model.slices : 1);
}

/* ---- Samples ---- */

static void write_block(const struct simulated_mali *gpu, unsigned char *values,
			int block, unsigned int instance)
{
	size_t size = gpu->is_kinstr ? 8 : 4;

	for (unsigned int index = 4; index < gpu->model.block_size; index++) {
		uint64_t value =
			gpu->work * ((block + 1) * 100000 + instance * 1000 + index);

		if (!(gpu->enabled[block][index / 64] >> index % 64 & 1))
			value = 0;
		if (size == 4 && value > UINT32_MAX)
			value = UINT32_MAX;
		put(values, index * size, size, value);
	}
}

static void write_layout_4(const struct simulated_mali *gpu, unsigned char *slot)
{
	write_block(gpu, slot + 4 * 256, MALI_TILER, 0);
	write_block(gpu, slot + 7 * 256, MALI_FRONTEND, 0);
	for (unsigned int group = 0; group < group_count(gpu); group++) {
		unsigned char *next = slot + group * 8 * 256;

		write_block(gpu, next + 5 * 256, MALI_MEMORY, group);
		for (unsigned int bit = 0; bit < 64; bit++) {
			if (!(gpu->model.groups[group] >> bit & 1))
				continue;
			write_block(gpu, next, MALI_SHADER, bit);
			next += 256;
		}
	}
}

static void write_layout_5(const struct simulated_mali *gpu, unsigned char *slot)
{
	write_block(gpu, slot, MALI_FRONTEND, 0);
	write_block(gpu, slot + 256, MALI_TILER, 0);
	for (unsigned int slice = 0; slice < gpu->model.slices; slice++)
		write_block(gpu, slot + (2 + slice) * 256, MALI_MEMORY, slice);
	for (unsigned int bit = 0; bit < 64; bit++) {
		if (is_present(gpu, MALI_SHADER, bit))
			write_block(gpu, slot + (2 + gpu->model.slices + bit) * 256,
				    MALI_SHADER, bit);
	}
}

static unsigned char *start_item(const struct simulated_mali *gpu, unsigned char **next,
				 size_t size, unsigned int type)
{
	unsigned char *item = *next;

	*next += size + gpu->model.spare_item_bytes;
	memset(item, 0, *next - item);
	put(item, 0, 2, type);
	return item;
}

/* The list is at the start of the slot, and the values fill it from the end. */
static void write_list(const struct simulated_mali *gpu, unsigned char *slot)
{
	unsigned char *values = slot + gpu->slot_size;
	unsigned char *item = start_item(gpu, &slot, 48, 0x2000);

	put(item, 8, 8, gpu->sampled_at);
	put(item, 16, 8, gpu->clock);
	put(item, 24, 8, gpu->written);
	put(item, 40, 4, gpu->faults.sample_flags);
	put(start_item(gpu, &slot, 48, 0x2001), 8, 4, 1);
	for (int block = 0; block < MALI_BLOCKS; block++) {
		unsigned int rank = 0;

		for (unsigned int instance = 0; instance < 64; instance++) {
			if (!is_present(gpu, block, instance) ||
			    !(gpu->enabled[block][0] | gpu->enabled[block][1]) ||
			    (gpu->faults.drops_a_core && block == MALI_SHADER &&
			     !instance))
				continue;
			values -= gpu->model.block_size * 8;
			write_block(gpu, values, block, instance);
			item = start_item(gpu, &slot, 48, 0x2002);
			item[8] = block;
			item[9] = gpu->model.indexes_cores_by_bit ? instance : rank++;
			item[10] = gpu->model.set;
			put(item, 12, 4, 1 | 4 | 16);
			put(item, 16, 4,
			    gpu->faults.points_outside ? gpu->slots * gpu->slot_size - 8
						       : (size_t)(values - gpu->ring));
		}
	}
	start_item(gpu, &slot, 48, 0);
}

static int sample(struct simulated_mali *gpu, uint32_t cause)
{
	unsigned int index = gpu->written % gpu->slots;
	unsigned char *slot = gpu->ring + index * gpu->slot_size;

	if (gpu->faults.is_silent || (gpu->faults.is_chatty && !cause))
		return 0;
	if (gpu->written - gpu->taken == gpu->slots)
		return -EBUSY;
	memset(slot, JUNK, gpu->slot_size);
	if (gpu->is_kinstr)
		write_list(gpu, slot);
	else if (gpu->model.layout == 4)
		write_layout_4(gpu, slot);
	else
		write_layout_5(gpu, slot);
	gpu->times[index] = gpu->clock;
	gpu->causes[index] = cause;
	gpu->written++;
	gpu->work = 0;
	gpu->sampled_at = gpu->clock;
	return 0;
}

void mali_work(struct simulated_mali *gpu, uint64_t units, uint64_t milliseconds)
{
	for (uint64_t left = milliseconds; left; left--) {
		uint64_t share = units / left;

		units -= share;
		gpu->work += share;
		gpu->clock += MS;
		if (gpu->interval && gpu->clock >= gpu->next_tick) {
			gpu->next_tick += gpu->interval;
			sample(gpu, 1);
		}
	}
}

/* ---- The device ---- */

static int new_descriptor(struct simulated_mali *gpu)
{
	int fd = gpu->kernel->open(gpu->kernel->context, "/dev/null",
				   O_RDONLY | O_CLOEXEC);

	gpu->descriptors += fd >= 0;
	return fd;
}

static int new_reader(struct simulated_mali *gpu, unsigned int slots, size_t slot_size)
{
	if (gpu->ring || !slots || slots > MALI_RING || slots & (slots - 1))
		return -EINVAL;
	if (gpu->faults.most_buffers && slots > gpu->faults.most_buffers)
		return -ENOMEM;
	gpu->ring = calloc(slots, slot_size);
	if (!gpu->ring)
		return -ENOMEM;
	gpu->slots = slots;
	gpu->slot_size = slot_size;
	gpu->written = gpu->taken = 0;
	gpu->reader = new_descriptor(gpu);
	return gpu->reader;
}

static bool has_vinstr(const struct mali_model *model)
{
	return model->block_size == 64 &&
	       (model->driver == MALI_LEGACY ||
		model->minor < (model->driver == MALI_JM ? 40 : 21));
}

static bool has_kinstr(const struct mali_model *model)
{
	return model->minor >= (model->driver == MALI_JM ? 34 : 10);
}

static int set_up_vinstr(struct simulated_mali *gpu, const unsigned char *argument)
{
	static const int order[] = { MALI_FRONTEND, MALI_SHADER, MALI_TILER,
				     MALI_MEMORY };
	size_t blocks = gpu->model.layout == 4 ? 8 * group_count(gpu)
					       : 2 + gpu->model.slices + 64 -
							 __builtin_clzll(cores(gpu));

	memset(gpu->enabled, 0, sizeof(gpu->enabled));
	for (int i = 0; i < MALI_BLOCKS; i++) {
		for (int index = 0; index < 64; index++)
			gpu->enabled[order[i]][0] |=
				(get(argument, 4 + 4 * i, 4) >> index / 4 & 1) << index;
	}
	gpu->is_kinstr = false;
	return new_reader(gpu, get(argument, 0, 4),
			  blocks * 256 + gpu->faults.extra_buffer_bytes);
}

static int enumerate(const struct simulated_mali *gpu, unsigned char *argument)
{
	unsigned char *next = at_address(get(argument, 8, 8));
	size_t item_size = 32 + gpu->model.spare_item_bytes;
	size_t count = MALI_BLOCKS + 5;

	if (next && (get(argument, 0, 4) != item_size || get(argument, 4, 4) != count))
		return -EINVAL;
	put(argument, 0, 4, item_size);
	put(argument, 4, 4, count);
	if (!next)
		return 0;
	for (int kind = 0; kind < 2; kind++)
		put(start_item(gpu, &next, 32, 1), 8, 8, UINT64_C(1) << 32 | kind);
	/* The last is the firmware's block. */
	for (int block = 0; block <= MALI_BLOCKS; block++) {
		unsigned char *item = start_item(gpu, &next, 32, 0);
		unsigned int instances = 0;

		for (unsigned int instance = 0; instance < 64; instance++)
			instances += is_present(gpu, block, instance);
		item[8] = block;
		item[9] = gpu->model.set;
		put(item, 12, 2, instances);
		put(item, 14, 2, gpu->model.block_size);
		memset(item + 16, 0xff, gpu->model.block_size / 8);
	}
	put(start_item(gpu, &next, 32, 2), 8, 4, 1);
	start_item(gpu, &next, 32, 0);
	return 0;
}

static int set_up_kinstr(struct simulated_mali *gpu, unsigned char *argument)
{
	const unsigned char *item = at_address(get(argument, 8, 8));
	size_t count = get(argument, 0, 4);
	size_t slot_size = 64 * (56 + 128 * 8);
	int modes = 0;
	int enables = 0;

	if (get(argument, 4, 4) != 32 || count < 2 || get(item, 32 * (count - 1), 4))
		return -EINVAL;
	memset(gpu->enabled, 0, sizeof(gpu->enabled));
	for (; --count; item += 32) {
		if (get(item, 0, 4) == 0x1000 && !item[8]) {
			modes++;
			continue;
		}
		if (get(item, 0, 4) != 0x1001 || item[8] >= MALI_BLOCKS ||
		    item[9] != gpu->model.set)
			return -EINVAL;
		gpu->enabled[item[8]][0] = get(item, 16, 8);
		gpu->enabled[item[8]][1] = get(item, 24, 8);
		enables++;
	}
	if (modes != 1 || !enables)
		return -EINVAL;
	gpu->is_kinstr = true;
	put(argument, 0, 4, 48 + gpu->model.spare_item_bytes);
	put(argument, 4, 4, 4 * slot_size);
	return new_reader(gpu, 4, slot_size);
}

static int give_properties(const struct simulated_mali *gpu,
			   const unsigned char *argument)
{
	uint64_t id = gpu->model.raw_id;
	/* The property, log2 of its size, and its value. */
	const uint64_t properties[][3] = {
		{ 1, 2, id >> 16 & 0xffff },	 { 3, 1, id >> 4 & 0xff },
		{ 4, 1, id >> 12 & 0xf },	 { 14, 0, 19 },
		{ 15, 0, gpu->model.slices },	 { 25, 3, cores(gpu) },
		{ 999, 3, UINT64_MAX },		 { 55, id >> 32 ? 3 : 2, id },
		{ 61, 2, group_count(gpu) },	 { 62, 2, group_count(gpu) },
		{ 64, 3, gpu->model.groups[0] }, { 65, 3, gpu->model.groups[1] },
	};
	size_t room = get(argument, 8, 4);
	unsigned char blob[256];
	size_t length = 0;

	for (size_t i = 0; i < PCAT_COUNT(properties); i++) {
		put(blob, length, 4, properties[i][0] << 2 | properties[i][1]);
		put(blob, length + 4, 1U << properties[i][1], properties[i][2]);
		length += 4 + (1U << properties[i][1]);
	}
	if (get(argument, 12, 4) || (room && room < length))
		return -EINVAL;
	if (room)
		memcpy(at_address(get(argument, 0, 8)), blob, length);
	return (int)length;
}

static void give_legacy_properties(const struct simulated_mali *gpu,
				   unsigned char *argument)
{
	uint64_t id = gpu->model.raw_id;

	memset(argument + 8, JUNK, 536 - 8);
	put(argument, 8, 4, id >> 16);
	put(argument, 14, 2, id >> 4 & 0xff);
	put(argument, 16, 2, id >> 12 & 0xf);
	put(argument, 58, 1, gpu->model.slices);
	put(argument, 104, 8, cores(gpu));
	put(argument, 240, 4, id);
	put(argument, 264, 4, group_count(gpu));
	put(argument, 268, 4, group_count(gpu));
	for (unsigned int group = 0; group < group_count(gpu); group++)
		put(argument, 280 + 16 * group, 8, gpu->model.groups[group]);
}

static int give_version(struct simulated_mali *gpu, unsigned char *version)
{
	unsigned int minor = gpu->model.minor;

	if (gpu->has_version)
		return -EPERM;
	if (get(version, 0, 2) == gpu->model.major && get(version, 2, 2) < minor)
		minor = get(version, 2, 2);
	put(version, 0, 2, gpu->model.major);
	put(version, 2, 2, minor);
	gpu->has_version = true;
	return 0;
}

static int set_flags(struct simulated_mali *gpu, const unsigned char *flags)
{
	gpu->has_flags = get(flags, 0, 4) == 2;
	return gpu->faults.set_flags_error;
}

static int legacy_call(struct simulated_mali *gpu, unsigned long request,
		       unsigned char *argument)
{
	int function;
	int result = 0;

	if (request != 0xc0108000 && request != 0xc0108212 && request != 0xc218820e &&
	    request != 0xc0208224)
		return -ENOTTY;
	function = (int)get(argument, 0, 4);
	put(argument, 0, 4, 0);
	if (function && function == gpu->faults.legacy_status_at)
		put(argument, 0, 4, 3);
	else if (request == 0xc0108000 && function == 0)
		result = give_version(gpu, argument + 8);
	else if (request == 0xc0108212 && function == 530 && gpu->has_version)
		result = set_flags(gpu, argument + 8);
	else if (request == 0xc218820e && function == 526 && gpu->has_flags)
		give_legacy_properties(gpu, argument);
	else if (request == 0xc0208224 && function == 548 && gpu->has_flags)
		put(argument, 28, 4, result = set_up_vinstr(gpu, argument + 8));
	else
		result = -EINVAL;
	return result < 0 ? result : 0;
}

static int device_call(struct simulated_mali *gpu, unsigned long request,
		       unsigned char *argument)
{
	if (gpu->model.driver == MALI_LEGACY)
		return legacy_call(gpu, request, argument);
	if (request == (gpu->model.driver == MALI_JM ? 0xc0048000 : 0xc0048034))
		return give_version(gpu, argument);
	if (request == 0x40048001 && gpu->has_version)
		return set_flags(gpu, argument);
	if (!gpu->has_flags)
		return -EPERM;
	if (request == 0x40108003)
		return give_properties(gpu, argument);
	if (request == 0x40148008 && has_vinstr(&gpu->model))
		return set_up_vinstr(gpu, argument);
	if (request == 0xc0108038 && has_kinstr(&gpu->model))
		return enumerate(gpu, argument);
	if (request == 0xc0108039 && has_kinstr(&gpu->model))
		return set_up_kinstr(gpu, argument);
	return -ENOTTY;
}

/* ---- The readers ---- */

static int get_sample(struct simulated_mali *gpu, unsigned char *argument)
{
	unsigned int index = gpu->taken % gpu->slots;

	if (gpu->is_held)
		return -EBUSY;
	if (gpu->taken == gpu->written)
		return gpu->is_kinstr ? -EINVAL : -EAGAIN;
	gpu->is_held = true;
	if (gpu->is_kinstr) {
		put(argument, 0, 8, gpu->taken);
		put(argument, 8, 8, index * gpu->slot_size);
	} else {
		put(argument, 0, 8, gpu->times[index]);
		put(argument, 8, 4, gpu->causes[index]);
		put(argument, 12, 4, gpu->faults.points_outside ? gpu->slots : index);
	}
	return 0;
}

static int put_sample(struct simulated_mali *gpu, const unsigned char *argument)
{
	unsigned int index = gpu->taken % gpu->slots;

	if (!gpu->is_held)
		return -EPERM;
	if (gpu->is_kinstr ? get(argument, 0, 8) != gpu->taken
			   : get(argument, 12, 4) != index)
		return -EINVAL;
	memset(gpu->ring + index * gpu->slot_size, JUNK, gpu->slot_size);
	gpu->is_held = false;
	gpu->taken++;
	return 0;
}

static int vinstr_call(struct simulated_mali *gpu, unsigned long request, uintptr_t value)
{
	switch (request) {
	case 0x4004beff:
		put(at_address(value), 0, 4,
		    gpu->faults.reader_version ? gpu->faults.reader_version : 1);
		return 0;
	case 0x8004be00:
		put(at_address(value), 0, 4, gpu->model.layout);
		return 0;
	case 0x8004be01:
		put(at_address(value), 0, 4, gpu->slot_size);
		return 0;
	case 0x4004be10:
		return sample(gpu, 0);
	case 0x8010be20:
		return get_sample(gpu, at_address(value));
	case 0x4010be21:
		return put_sample(gpu, at_address(value));
	case 0x4004be30:
		gpu->interval = (uint32_t)value;
		gpu->next_tick = gpu->clock + gpu->interval;
		return 0;
	default:
		return -EINVAL;
	}
}

static int kinstr_call(struct simulated_mali *gpu, unsigned long request,
		       unsigned char *argument)
{
	uint64_t command = request == 0x4010bf00 ? get(argument, 0, 8) : 0;

	if (request == 0x8010bf01)
		return get_sample(gpu, argument);
	if (request == 0x4010bf10)
		return put_sample(gpu, argument);
	if (command == 1) {
		gpu->is_started = true;
		gpu->work = 0;
		gpu->sampled_at = gpu->clock;
		return 0;
	}
	if (!gpu->is_started || (command != 2 && command != 3))
		return -EINVAL;
	gpu->is_started = command == 3;
	return sample(gpu, 0);
}

/* ---- System calls ---- */

static int on_open(void *context, const char *path, int flags)
{
	struct simulated_mali *gpu = context;

	if (strncmp(path, "/dev/mali", 9))
		return gpu->kernel->open(gpu->kernel->context, path, flags);
	if (strcmp(path, "/dev/mali0"))
		return -ENOENT;
	if (gpu->faults.open_error)
		return gpu->faults.open_error;
	/* kbase insists on close-on-exec. One client at a time is this model's limit. */
	if (!(flags & O_CLOEXEC) || gpu->device >= 0)
		return -EINVAL;
	gpu->has_version = gpu->has_flags = false;
	gpu->device = new_descriptor(gpu);
	return gpu->device;
}

static int on_close(void *context, int fd)
{
	struct simulated_mali *gpu = context;

	if (fd >= 0 && fd == gpu->device) {
		gpu->device = -1;
		gpu->descriptors--;
	} else if (fd >= 0 && fd == gpu->reader) {
		gpu->reader = -1;
		gpu->descriptors--;
		gpu->interval = 0;
		gpu->is_started = gpu->is_held = false;
		free(gpu->ring);
		gpu->ring = NULL;
	}
	return gpu->kernel->close(gpu->kernel->context, fd);
}

static int on_ioctl(void *context, int fd, unsigned long request, uintptr_t argument)
{
	struct simulated_mali *gpu = context;

	if (fd < 0 || (fd != gpu->device && fd != gpu->reader))
		return gpu->kernel->ioctl(gpu->kernel->context, fd, request, argument);
	if (++gpu->calls == gpu->faults.refuse_call)
		return gpu->faults.refusal ? gpu->faults.refusal : -EIO;
	if (fd == gpu->device)
		return device_call(gpu, request, at_address(argument));
	return gpu->is_kinstr ? kinstr_call(gpu, request, at_address(argument))
			      : vinstr_call(gpu, request, argument);
}

static int on_mmap(void *context, size_t size, int protection, int flags, int fd,
		   off_t offset, void **address)
{
	struct simulated_mali *gpu = context;

	if (fd < 0 || fd != gpu->reader)
		return gpu->kernel->mmap(gpu->kernel->context, size, protection, flags,
					 fd, offset, address);
	if (++gpu->calls == gpu->faults.refuse_call)
		return gpu->faults.refusal ? gpu->faults.refusal : -EIO;
	if (offset || size != gpu->slots * gpu->slot_size ||
	    (!gpu->is_kinstr && size % 4096))
		return -EINVAL;
	gpu->mappings++;
	*address = gpu->ring;
	return 0;
}

static int on_munmap(void *context, void *address, size_t size)
{
	struct simulated_mali *gpu = context;

	if (!address || address != gpu->ring)
		return gpu->kernel->munmap(gpu->kernel->context, address, size);
	gpu->mappings -= size == gpu->slots * gpu->slot_size;
	return 0;
}

/* Waiting moves the simulated clock, and takes no real time. */
static int on_poll(void *context, struct pollfd *fds, size_t count, int timeout_ms)
{
	struct simulated_mali *gpu = context;

	if (count != 1 || fds->fd < 0 || fds->fd != gpu->reader)
		return gpu->kernel->poll(gpu->kernel->context, fds, count, timeout_ms);
	if (gpu->faults.is_chatty)
		sample(gpu, 1);
	fds->revents = gpu->faults.poll_events;
	if (gpu->taken < gpu->written)
		fds->revents |= POLLIN;
	if (fds->revents)
		return 1;
	if (timeout_ms < 0)
		abort();
	if (gpu->faults.interrupts_polls && timeout_ms > 100) {
		gpu->clock += 100 * MS;
		return -EINTR;
	}
	gpu->clock += (uint64_t)timeout_ms * MS;
	return 0;
}

static uint64_t on_now(void *context)
{
	return ((struct simulated_mali *)context)->clock;
}

void simulate_mali(struct simulated_mali *gpu, struct mali_model model,
		   const struct pcat_system *kernel)
{
	*gpu = (struct simulated_mali){
		.system = *kernel,
		.kernel = kernel,
		.model = model,
		.clock = UINT64_C(5000) * MS,
		.device = -1,
		.reader = -1,
	};
	gpu->system.context = gpu;
	gpu->system.open = on_open;
	gpu->system.close = on_close;
	gpu->system.ioctl = on_ioctl;
	gpu->system.mmap = on_mmap;
	gpu->system.munmap = on_munmap;
	gpu->system.poll = on_poll;
	gpu->system.now = on_now;
}
