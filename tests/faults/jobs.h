/* Uses of the library that allocate and read nothing of their own. */
#pragma once

#include "tests/support/simulated.h"

struct answer {
	char text[16384];
	size_t length;
	size_t warnings;
};

struct workbench {
	struct pmucat *cat;
	struct answer answer;
};

enum catalog_use {
	READS,
	BUILDS, /* it reads, and starts with no cache */
	WRITES,
	CACHES, /* it starts with no cache, and may or may not store the host */
};

struct job {
	const char *name;
	int (*prepare)(struct workbench *bench); /* without faults; may be NULL */
	int (*run)(struct workbench *bench);
	const char *expected; /* a part of its answer */
	enum catalog_use use;
};

#define JOB_COUNT 29
extern const struct job jobs[JOB_COUNT];

void write_job_inputs(void **state);
size_t count_warnings(const struct pmucat *cat);
