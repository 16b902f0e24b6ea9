/* What the benchmark programs share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double now_in_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Unlike the wall clock, this leaves out what other programs do meanwhile. */
static inline double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline int compare_samples(const void *left, const void *right)
{
	double first = *(const double *)left;
	double second = *(const double *)right;

	return (first > second) - (first < second);
}

static inline double median(double *samples, size_t count)
{
	qsort(samples, count, sizeof(*samples), compare_samples);
	return samples[count / 2];
}

/* A benchmark of work that failed would be a wrong number. */
static inline void insist(int succeeded, const char *what)
{
	if (succeeded)
		return;
	fprintf(stderr, "benchmark: %s failed\n", what);
	exit(1);
}
