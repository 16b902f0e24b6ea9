/* Reads the counters of one Mali GPU, through whichever interface its driver has. */
#pragma once

#include "sysfs/mali/device.h"

/* Call pcat_mali_collect() this often, so that no 32-bit counter saturates. */
#define PCAT_MALI_COLLECT_MS 200
/* How long the driver may take to deliver a sample. */
#define PCAT_MALI_TIMEOUT_MS 2000

/* One event to count, and its count so far. */
struct pcat_mali_tally {
	struct pcat_gpu_counter counter;
	/* Its meaning holds only for the primary of the driver's sets of counters. */
	bool is_named;

	/* By instance of the block: a core's bit in the core mask, or an L2 slice. */
	uint64_t values[PCAT_MALI_MAX_INSTANCES];
	uint64_t instances; /* a bit for each that exists */
	uint64_t saturated; /* a bit for each whose value is only a lower bound */
};

struct pcat_mali_reader;

/*
 * Opens /dev/NAME, stopped. The product is the one that the counters were encoded for.
 * The tallies are borrowed, and grow with each sample. On failure nothing is left open.
 */
int pcat_mali_open(struct pcat_diag *diag, const struct pcat_system *system,
		   const char *name, const struct pcat_mali_product *product,
		   struct pcat_mali_tally *tallies, size_t count,
		   struct pcat_mali_reader **reader);
void pcat_mali_close(struct pcat_mali_reader *reader);

/*
 * Starting twice or stopping twice is harmless. Once any of these has failed, counts may
 * be missing, so all later calls fail in the same way.
 */
int pcat_mali_start(struct pcat_diag *diag, struct pcat_mali_reader *reader);
int pcat_mali_stop(struct pcat_diag *diag, struct pcat_mali_reader *reader);
/* Brings the tallies up to now. */
int pcat_mali_collect(struct pcat_diag *diag, struct pcat_mali_reader *reader);

/* The nanoseconds that the tallies cover, by the driver's clock. */
uint64_t pcat_mali_get_span(const struct pcat_mali_reader *reader);
/* The sum over all instances; UINT64_MAX if that overflows. */
uint64_t pcat_mali_total(const struct pcat_mali_tally *tally);
