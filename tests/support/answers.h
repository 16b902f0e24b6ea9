/*
 * Handles on small trees, and their answers as text. A helper that fails, fails the test.
 */
#pragma once

#include <errno.h>

#include "pmucat.h"
#include "tests/support/support.h"

/* A SCRATCH_TEST that also closes the handles and frees the configs made here. */
#define HANDLE_TEST(function) \
	cmocka_unit_test_setup_teardown(function, enter_scratch, leave_handles)
int leave_handles(void **state);

/* How many CPUs in a row share each part. A part of size 0 is left out of the tree. */
struct topology {
	int cpus, socket, die, node, l3, cluster, core;
};

/* Socket n has the package id 36 + 8406 n. */
void write_topology(const char *root, struct topology topology);
/* A PMU with the fields event and umask, and the event "reads"; mask may be NULL. */
void write_box(const char *root, const char *name, int type, const char *mask);
void write_intel_cpuinfo(const char *root, int model);

/*
 * These write "tree". The server has CPUs 0-7 in two sockets and four nodes, "cpu", the
 * boxes uncore_imc_0 and uncore_imc_1, and the kernel's own PMUs.
 */
void write_server(void);
/* cpu_core on CPUs 0-3 and cpu_atom on 4-7. */
void write_hybrid(void);

/* Sets the options' size. The handle is given even on failure. */
int try_open(struct pmucat_options options, struct pmucat **cat);
struct pmucat *must_open(struct pmucat_options options);
/* On "tree" and without a catalog, after adding the lines to it as write_tree() does. */
struct pmucat *open_tree(const char *lines);
struct pmucat *open_server(const char *lines);
struct pmucat *open_hybrid(const char *lines);
/* With "tree" in the place of the host's root. */
struct pmucat *open_as_host(struct pmucat_options options);

/* cpus and scope may be NULL. */
struct pmucat_configs *configs_of(struct pmucat *cat, const char *spec, const char *cpus,
				  const char *scope);
/*
 * "PMU TYPE CONFIG [MEMBER=VALUE...] @CPUS" for each attr, with "; " between; or
 * "CODE: message" if the spec is refused.
 */
const char *placed_opens(struct pmucat *cat, const char *spec, const char *cpus,
			 const char *scope);
/* These give one warning on each line. */
const char *spec_warnings(struct pmucat *cat, const char *spec, const char *cpus,
			  const char *scope);
const char *handle_warnings(const struct pmucat *cat);

#define assert_opens(cat, spec, expected) \
	assert_string_equal(placed_opens((cat), (spec), NULL, NULL), (expected))
#define assert_refused(cat, spec, code, part)                                 \
	do {                                                                  \
		const char *answer = placed_opens((cat), (spec), NULL, NULL); \
		assert_contains(answer, text_of("%s: ", (code)));             \
		assert_contains(answer, (part));                              \
	} while (0)

/* Makes file permissions count until the test ends, even for root. */
void act_as_ordinary_user(void);
/* The next of a fixed series of numbers. The seed must not be 0. */
uint64_t next_random(uint64_t *seed);
