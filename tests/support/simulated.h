/* Small made-up machines, each a tree with a simulated kernel. */
#pragma once

#include "counter/counters.h"
#include "tests/support/counting.h"
#include "tests/support/kernel.h"

struct bench {
	struct kernel *kernel;
	struct pmucat *cat;
	struct pmucat_counters *counters;
	struct pmucat_counter_options options;
	int core_counters; /* the general ones */
};

/* The test's state is a struct bench. Afterwards, nothing may be left open. */
#define BENCH_TEST(function) \
	cmocka_unit_test_setup_teardown(function, enter_bench, leave_bench)
int enter_bench(void **state);
int leave_bench(void **state);

/* Each of these writes "tree", which a test may add to until it opens the handle. */

/* Software events alone. */
struct bench *use_bare_machine(void **state, int sockets, int cpus_per_socket);
/* An x86 "cpu" with 8 counters and top-down events, two "uncore_imc" boxes and "msr". */
struct bench *use_server(void **state, int sockets, int cpus_per_socket);
/* Two core PMUs: "big" on CPUs 0-1 and "little" on 2-3, with Arm's event names. */
struct bench *use_hybrid(void **state);

/* These open the handle and boot the kernel, if that has not been done. */
struct pmucat *bench_handle(struct bench *bench);
struct pcat_scenario *bench_scenario(struct bench *bench);
struct pcat_simulated_pmu *bench_core_pmu(struct bench *bench);
void bench_pin(struct bench *bench, const char *cpus, unsigned int counters);
/* Closes any earlier counters first. spec may be NULL. */
int bench_try(struct bench *bench, const char *spec);
void bench_open(struct bench *bench, const char *spec);
/* Starts the counters, lets the time pass on that CPU, and stops them. */
void bench_count(struct bench *bench, int cpu, uint64_t ns);
const struct pmucat_count *bench_total(const struct bench *bench, size_t position);
