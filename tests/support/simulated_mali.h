/*
 * Arm's kbase driver, simulated. It shares no declaration with the readers: it works on
 * byte offsets, and answers only what its version of the driver would.
 */
#pragma once

#include <stdbool.h>

#include "base/system.h"

enum mali_driver {
	MALI_LEGACY,
	MALI_JM,
	MALI_CSF,
};

enum mali_block {
	MALI_FRONTEND,
	MALI_TILER,
	MALI_MEMORY,
	MALI_SHADER,
	MALI_BLOCKS,
};

struct mali_model {
	const char *name;
	enum mali_driver driver;
	unsigned int major;
	unsigned int minor;
	uint64_t raw_id;
	uint64_t groups[2]; /* the core mask of each */
	unsigned int slices;
	unsigned int block_size;
	unsigned int layout;
	bool indexes_cores_by_bit;
	unsigned int set;
	unsigned int spare_item_bytes; /* as a newer driver might have */
};

struct mali_faults {
	int open_error;
	int refuse_call;	   /* the nth ioctl or mmap, from 1, gives EIO */
	int refusal;		   /* if set, that call gives this in place of EIO */
	int set_flags_error;	   /* the call gives this, yet takes effect */
	unsigned int most_buffers; /* if set, a larger ring gives ENOMEM */
	int legacy_status_at;	   /* that legacy function returns 0 but fails */
	int reader_version;
	int extra_buffer_bytes;
	short poll_events; /* such as POLLHUP */
	bool is_silent;	   /* it accepts requests for samples and delivers none */
	bool is_chatty;	   /* it delivers periodic samples without end, and no other */
	bool interrupts_polls;
	uint32_t sample_flags;
	bool drops_a_core;
	bool points_outside;
};

#define MALI_RING 32

struct simulated_mali {
	struct pcat_system system;
	const struct pcat_system *kernel; /* takes all else, and needs no context */
	struct mali_model model;
	struct mali_faults faults;
	uint64_t clock;
	int calls;
	int descriptors;
	int mappings;

	int device;
	int reader;
	bool has_version;
	bool has_flags;
	bool is_kinstr;
	bool is_started;
	bool is_held;
	uint64_t enabled[MALI_BLOCKS][2];
	uint64_t work; /* since the last sample */
	uint64_t sampled_at;
	uint64_t interval;
	uint64_t next_tick;
	unsigned char *ring;
	size_t slot_size;
	unsigned int slots;
	uint64_t written;
	uint64_t taken;
	uint64_t times[MALI_RING];
	uint32_t causes[MALI_RING];
};

/* "T620", "T860", "G76", "G610", "G720" or "G1", with a sparse mask or two groups. */
struct mali_model mali_model_named(const char *name);
/* The GPU is /dev/mali0 of gpu->system. */
void simulate_mali(struct simulated_mali *gpu, struct mali_model model,
		   const struct pcat_system *kernel);

/*
 * Each unit of work adds to every counter the decimal number BIIXXX: its block plus one,
 * its instance (a core's bit) and its index. The work is spread evenly over the time.
 */
void mali_work(struct simulated_mali *gpu, uint64_t units, uint64_t milliseconds);
