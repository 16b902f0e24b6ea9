/* What a reader shares with the code for each of the driver's counter interfaces. */
#pragma once

#include "counter/mali/reader.h"

struct pcat_mali_interface {
	/* Sets the reader's descriptor, mapping and instances. */
	int (*open)(struct pcat_diag *diag, struct pcat_mali_reader *reader);
	int (*start)(struct pcat_diag *diag, struct pcat_mali_reader *reader);
	int (*collect)(struct pcat_diag *diag, struct pcat_mali_reader *reader);
	/* Collects too. */
	int (*stop)(struct pcat_diag *diag, struct pcat_mali_reader *reader);
};

extern const struct pcat_mali_interface pcat_mali_vinstr;
extern const struct pcat_mali_interface pcat_mali_kinstr;

struct pcat_mali_reader {
	struct pcat_mali_device device;
	const struct pcat_mali_interface *interface;
	struct pcat_mali_tally *tallies;
	size_t tally_count;
	int fd;
	const unsigned char *mapping;
	size_t mapping_size;
	uint64_t instances[PCAT_GPU_BLOCK_COUNT]; /* a bit for each */
	uint64_t span;
	bool is_running;
	int failure; /* the first, with its message */
	struct pcat_diag failure_diag;

	struct {
		uint32_t buffer_size;
		uint32_t buffer_count;
		uint64_t last_time;
		/* Where each instance is in a buffer, counted in blocks. */
		uint8_t places[PCAT_GPU_BLOCK_COUNT][PCAT_MALI_MAX_INSTANCES];
	} vinstr;
	struct {
		uint32_t item_size;
		uint16_t block_sizes[PCAT_GPU_BLOCK_COUNT]; /* 0 unless enabled */
	} kinstr;
};

/* A mask of the lowest count bits. */
static inline uint64_t pcat_mali_low_bits(unsigned int count)
{
	return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* Whether any tally needs that counter. */
bool pcat_mali_is_wanted(const struct pcat_mali_reader *reader, enum pcat_gpu_block block,
			 unsigned int index);
/* Fails if a tally reaches past a block of that many counters. */
int pcat_mali_check_block_size(struct pcat_diag *diag,
			       const struct pcat_mali_reader *reader,
			       enum pcat_gpu_block block, unsigned int size);
int pcat_mali_map(struct pcat_diag *diag, struct pcat_mali_reader *reader, size_t size);

/* When the wait for a sample that is asked for now ends. */
uint64_t pcat_mali_deadline(const struct pcat_mali_reader *reader);
/* Returns 1 if a sample is ready now, and 0 if none is. */
int pcat_mali_has_sample(struct pcat_diag *diag, const struct pcat_mali_reader *reader);
int pcat_mali_await_sample(struct pcat_diag *diag, const struct pcat_mali_reader *reader,
			   uint64_t deadline);

/* Adds one instance's block of deltas, each of 4 or 8 bytes, to the tallies. */
void pcat_mali_add_block(struct pcat_mali_reader *reader, enum pcat_gpu_block block,
			 unsigned int instance, const unsigned char *deltas,
			 size_t delta_size);
