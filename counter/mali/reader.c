#include "counter/mali/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "counter/mali/interface.h"
#include "counter/scale.h"

#define NS_PER_MS 1000000
#define VINSTR_BLOCK_SIZE 64

/* The minor versions of the driver at which its counter interfaces came and went. */
static const struct {
	unsigned int early_kinstr;
	unsigned int kinstr;
	unsigned int no_vinstr;
} milestones[PCAT_MALI_DIALECT_COUNT] = {
	[PCAT_MALI_LEGACY] = { UINT32_MAX, UINT32_MAX, UINT32_MAX },
	[PCAT_MALI_JOB_MANAGER] = { 34, 37, 40 },
	[PCAT_MALI_COMMAND_STREAM] = { 10, 17, 21 },
};

bool pcat_mali_is_wanted(const struct pcat_mali_reader *reader, enum pcat_gpu_block block,
			 unsigned int index)
{
	for (size_t i = 0; i < reader->tally_count; i++) {
		const struct pcat_gpu_counter *counter = &reader->tallies[i].counter;

		if (counter->block == block && index >= counter->index &&
		    index < counter->index + counter->count)
			return true;
	}
	return false;
}

int pcat_mali_check_block_size(struct pcat_diag *diag,
			       const struct pcat_mali_reader *reader,
			       enum pcat_gpu_block block, unsigned int size)
{
	for (size_t i = 0; i < reader->tally_count; i++) {
		const struct pcat_gpu_counter *counter = &reader->tallies[i].counter;

		if (counter->block == block && counter->index + counter->count > size)
			return pcat_fail(
				diag, -ERANGE,
				"%s: the driver offers %u counters in the %s block, so there is no index %u",
				reader->device.path, size, pcat_gpu_block_names[block],
				counter->index + counter->count - 1);
	}
	return 0;
}

int pcat_mali_map(struct pcat_diag *diag, struct pcat_mali_reader *reader, size_t size)
{
	const struct pcat_system *system = reader->device.system;
	void *address;
	int err = system->mmap(system->context, size, PROT_READ, MAP_PRIVATE, reader->fd,
			       0, &address);

	if (err)
		return pcat_fail(diag, err,
				 "%s: the driver refused to map %zu bytes of samples: %s",
				 reader->device.path, size, strerror(-err));
	reader->mapping = address;
	reader->mapping_size = size;
	return 0;
}

static uint64_t now(const struct pcat_mali_reader *reader)
{
	return reader->device.system->now(reader->device.system->context);
}

uint64_t pcat_mali_deadline(const struct pcat_mali_reader *reader)
{
	return now(reader) + (uint64_t)PCAT_MALI_TIMEOUT_MS * NS_PER_MS;
}

static int poll_reader(struct pcat_diag *diag, const struct pcat_mali_reader *reader,
		       int timeout_ms)
{
	struct pollfd wanted = { .fd = reader->fd, .events = POLLIN };
	int ready = pcat_system_poll(reader->device.system, &wanted, 1, timeout_ms);

	if (ready < 0)
		return pcat_fail(diag, ready, "%s: cannot wait for a sample: %s",
				 reader->device.path, strerror(-ready));
	if (ready && wanted.revents & (POLLHUP | POLLERR | POLLNVAL))
		return pcat_fail(
			diag, -ENODEV,
			"%s: the driver hung up; the GPU may have been reset or removed",
			reader->device.path);
	return ready;
}

int pcat_mali_has_sample(struct pcat_diag *diag, const struct pcat_mali_reader *reader)
{
	return poll_reader(diag, reader, 0);
}

int pcat_mali_await_sample(struct pcat_diag *diag, const struct pcat_mali_reader *reader,
			   uint64_t deadline)
{
	uint64_t start = now(reader);
	uint64_t left = start < deadline ? deadline - start : 0;
	int ready = poll_reader(diag, reader, (int)((left + NS_PER_MS - 1) / NS_PER_MS));

	if (ready)
		return ready < 0 ? ready : 0;
	return pcat_fail(
		diag, -ETIMEDOUT,
		"%s: the driver delivered no sample within %d ms; the GPU may be hung",
		reader->device.path, PCAT_MALI_TIMEOUT_MS);
}

static uint64_t read_delta(const unsigned char *deltas, size_t size, unsigned int index)
{
	uint32_t narrow;
	uint64_t wide;

	if (size == sizeof(narrow)) {
		memcpy(&narrow, deltas + index * size, sizeof(narrow));
		return narrow;
	}
	memcpy(&wide, deltas + index * size, sizeof(wide));
	return wide;
}

void pcat_mali_add_block(struct pcat_mali_reader *reader, enum pcat_gpu_block block,
			 unsigned int instance, const unsigned char *deltas,
			 size_t delta_size)
{
	for (size_t i = 0; i < reader->tally_count; i++) {
		struct pcat_mali_tally *tally = &reader->tallies[i];
		uint64_t *value = &tally->values[instance];

		for (unsigned int n = 0;
		     tally->counter.block == block && n < tally->counter.count; n++) {
			uint64_t delta =
				read_delta(deltas, delta_size, tally->counter.index + n);

			pcat_add_saturating(value, delta);
			/* The hardware has 32 bits, however wide the driver's values. */
			if (delta == UINT32_MAX || *value == UINT64_MAX)
				tally->saturated |= UINT64_C(1) << instance;
		}
	}
}

uint64_t pcat_mali_total(const struct pcat_mali_tally *tally)
{
	uint64_t total = 0;

	for (size_t i = 0; i < PCAT_MALI_MAX_INSTANCES; i++)
		pcat_add_saturating(&total, tally->values[i]);
	return total;
}

static int check_product(struct pcat_diag *diag, const struct pcat_mali_device *device,
			 const struct pcat_mali_product *expected)
{
	const struct pcat_mali_product *found =
		pcat_mali_find_product(pcat_mali_key(device->info.product_id));

	if (!found)
		return pcat_fail(diag, -ENODEV,
				 "%s has the unknown product id 0x%04" PRIx32
				 ", so the layout of its counters is unknown",
				 device->path, device->info.product_id);
	if (found != expected)
		return pcat_fail(diag, -ENODEV,
				 "%s is a %s, but the events were encoded for a %s",
				 device->path, found->name, expected->name);
	return 0;
}

/* The early kinstr_prfcnt has defects, so it serves only where vinstr cannot. */
static int choose_interface(struct pcat_diag *diag, struct pcat_mali_reader *reader,
			    const struct pcat_mali_product *product)
{
	const struct pcat_mali_device *device = &reader->device;
	bool has_vinstr = device->minor < milestones[device->dialect].no_vinstr &&
			  product->block_size == VINSTR_BLOCK_SIZE;
	unsigned int kinstr_from = has_vinstr ? milestones[device->dialect].kinstr
					      : milestones[device->dialect].early_kinstr;

	if (device->minor >= kinstr_from)
		reader->interface = &pcat_mali_kinstr;
	else if (has_vinstr)
		reader->interface = &pcat_mali_vinstr;
	else
		return pcat_fail(
			diag, -EPROTONOSUPPORT,
			"%s: a %s needs kinstr_prfcnt, which the %s interface version %u.%u lacks; use a newer driver",
			device->path, product->name,
			pcat_mali_dialect_name(device->dialect), device->major,
			device->minor);
	return 0;
}

static int set_up(struct pcat_diag *diag, struct pcat_mali_reader *reader,
		  const struct pcat_mali_product *product)
{
	int err = check_product(diag, &reader->device, product);

	if (!err)
		err = choose_interface(diag, reader, product);
	if (err)
		return err;
	reader->instances[PCAT_GPU_FRONTEND] = 1;
	reader->instances[PCAT_GPU_TILER] = 1;
	reader->instances[PCAT_GPU_MEMORY] = pcat_mali_low_bits(reader->device.l2_slices);
	reader->instances[PCAT_GPU_SHADER] = reader->device.core_mask;
	return reader->interface->open(diag, reader);
}

int pcat_mali_open(struct pcat_diag *diag, const struct pcat_system *system,
		   const char *name, const struct pcat_mali_product *product,
		   struct pcat_mali_tally *tallies, size_t count,
		   struct pcat_mali_reader **reader)
{
	struct pcat_mali_reader *opened = calloc(1, sizeof(*opened));
	int err;

	if (!opened)
		return -ENOMEM;
	opened->fd = -1;
	opened->tallies = tallies;
	opened->tally_count = count;
	err = pcat_mali_device_open(diag, system, name, &opened->device);
	if (!err)
		err = set_up(diag, opened, product);
	if (err) {
		pcat_mali_close(opened);
		return err;
	}
	for (size_t i = 0; i < count; i++)
		tallies[i].instances = opened->instances[tallies[i].counter.block];
	*reader = opened;
	return 0;
}

void pcat_mali_close(struct pcat_mali_reader *reader)
{
	const struct pcat_system *system;

	if (!reader)
		return;
	system = reader->device.system;
	if (reader->mapping)
		system->munmap(system->context, (void *)reader->mapping,
			       reader->mapping_size);
	pcat_system_close(system, &reader->fd);
	pcat_mali_device_close(&reader->device);
	pcat_diag_clear(&reader->failure_diag);
	free(reader);
}

/* Takes the step if it is due and nothing has failed before. */
static int take_step(struct pcat_diag *diag, struct pcat_mali_reader *reader, bool is_due,
		     int (*step)(struct pcat_diag *, struct pcat_mali_reader *))
{
	if (!reader->failure && is_due)
		reader->failure = step(&reader->failure_diag, reader);
	if (!reader->failure)
		return 0;
	return pcat_fail(diag, reader->failure, "%s",
			 pcat_diag_message(&reader->failure_diag));
}

int pcat_mali_start(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	int err = take_step(diag, reader, !reader->is_running, reader->interface->start);

	reader->is_running = true;
	return err;
}

int pcat_mali_stop(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	int err = take_step(diag, reader, reader->is_running, reader->interface->stop);

	reader->is_running = false;
	return err;
}

int pcat_mali_collect(struct pcat_diag *diag, struct pcat_mali_reader *reader)
{
	return take_step(diag, reader, reader->is_running, reader->interface->collect);
}

uint64_t pcat_mali_get_span(const struct pcat_mali_reader *reader)
{
	return reader->span;
}
