/* What the tests of counters share. A helper that fails, fails the test. */
#pragma once

#include "pmucat.h"
#include "tests/support/support.h"

/* The estimate of a total that must have one. */
uint64_t estimate_of(const struct pmucat_counters *counters, size_t position);
/* All the warnings, one on each line. */
const char *warnings_of(const struct pmucat_counters *counters);
/* Causes that many page faults, or a few more. */
void touch_pages(size_t count);

/* Counters on the running kernel; spec may be NULL. */
struct pmucat_counters *open_live(const char *spec, enum pmucat_target target, int pid);

/* The same for this thread, with reads in user space. */
struct pmucat_counters *open_for_user_reads(const char *spec);
/* How often such counters call read() when they are read that many times. */
unsigned int count_read_calls(struct pmucat_counters *counters, unsigned int reads);
