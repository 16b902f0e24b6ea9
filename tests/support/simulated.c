#include "tests/support/simulated.h"

#include <stdlib.h>

int enter_bench(void **state)
{
	struct bench *bench = calloc(1, sizeof(*bench));
	void *unused = NULL;

	if (!bench)
		return -1;
	bench->kernel = kernel_new();
	bench->options.size = sizeof(bench->options);
	*state = bench;
	return enter_scratch(&unused);
}

int leave_bench(void **state)
{
	struct bench *bench = *state;
	int failed = pmucat_counters_close(NULL, bench->counters) ||
		     kernel_count_open(bench->kernel);

	pmucat_close(bench->cat);
	kernel_free(bench->kernel);
	free(bench);
	return leave_scratch(state) || failed;
}

struct bench *use_bare_machine(void **state, int sockets, int cpus_per_socket)
{
	int cpus = sockets * cpus_per_socket;

	write_tree("tree", text_of("PMU/software/type: 1\n"
				   "sys/devices/system/cpu/online: 0-%d\n",
				   cpus - 1));
	for (int cpu = 0; cpu < cpus; cpu++)
		write_file(
			text_of("tree/sys/devices/system/cpu/cpu%d/topology/physical_package_id",
				cpu),
			text_of("%d\n", cpu / cpus_per_socket));
	return *state;
}

struct bench *use_server(void **state, int sockets, int cpus_per_socket)
{
	struct bench *bench = use_bare_machine(state, sockets, cpus_per_socket);

	bench->core_counters = 8;
	write_file("tree/proc/cpuinfo",
		   "processor\t: 0\nvendor_id\t: GenuineIntel\n"
		   "cpu family\t: 6\nmodel\t\t: 254\nstepping\t: 1\n");
	write_tree("tree", "PMU/cpu/type: 4\n"
			   "PMU/cpu/format/event: config:0-7\n"
			   "PMU/cpu/format/umask: config:8-15\n"
			   "PMU/cpu/events/slots: event=0x00,umask=0x4\n"
			   "PMU/cpu/events/topdown-retiring: event=0x00,umask=0x80\n"
			   "PMU/cpu/events/topdown-bad-spec: event=0x00,umask=0x81\n"
			   "PMU/msr/type: 9\n"
			   "PMU/msr/format/event: config:0-63\n"
			   "PMU/msr/events/tsc: event=0x00\n"
			   "PMU/msr/events/margin: event=0x07\n"
			   "PMU/msr/events/margin.snapshot: 1\n"
			   "PMU/msr/events/package: event=0x02\n"
			   "PMU/msr/events/package.per-pkg: 1\n");
	for (int box = 0; box < 2; box++) {
		write_tree(
			text_of("tree/sys/bus/event_source/devices/uncore_imc_%d", box),
			text_of("type: %d\n"
				"cpumask: 0%s\n"
				"format/event: config:0-7\n"
				"events/cas_count_read: event=0x00\n"
				"events/cas_count_read.scale: 6.103515625e-5\n"
				"events/cas_count_read.unit: MiB\n",
				20 + box,
				sockets > 1 ? text_of(",%d", cpus_per_socket) : ""));
	}
	return bench;
}

struct bench *use_hybrid(void **state)
{
	struct bench *bench = use_bare_machine(state, 1, 4);

	bench->core_counters = 6;
	for (int half = 0; half < 2; half++) {
		write_tree(text_of("tree/sys/bus/event_source/devices/%s",
				   half ? "little" : "big"),
			   text_of("type: %d\n"
				   "cpus: %d-%d\n"
				   "format/event: config:0-15\n"
				   "events/inst_retired: event=0x0008\n",
				   10 + half, 2 * half, 2 * half + 1));
	}
	return bench;
}

struct pmucat *bench_handle(struct bench *bench)
{
	struct pmucat_options options = {
		.size = sizeof(options),
		.root = "tree",
		.flags = PMUCAT_NO_CATALOG,
	};

	if (bench->cat)
		return bench->cat;
	if (pmucat_open(&options, &bench->cat))
		fail_msg("%s", pmucat_get_error(bench->cat));
	kernel_boot(bench->kernel, bench->cat);
	pcat_set_for_each(core, &bench->kernel->simulation->machine->cores)
		bench->kernel->simulation->pmus[core].supply.counters.general =
			bench->core_counters;
	return bench->cat;
}

struct pcat_scenario *bench_scenario(struct bench *bench)
{
	bench_handle(bench);
	return &bench->kernel->simulation->scenario;
}

struct pcat_simulated_pmu *bench_core_pmu(struct bench *bench)
{
	const struct pcat_set *cores = &bench_handle(bench)->view->machine.cores;

	return &bench->kernel->simulation->pmus[pcat_set_next(cores, -1)];
}

void bench_pin(struct bench *bench, const char *cpus, unsigned int counters)
{
	bench_handle(bench);
	kernel_pin(bench->kernel, cpus, counters);
}

int bench_try(struct bench *bench, const char *spec)
{
	const char *specs[] = { spec, NULL };
	int err;

	assert_int_equal(pmucat_counters_close(NULL, bench->counters), 0);
	bench->counters = NULL;
	err = pcat_counters_open(&bench->kernel->system, bench_handle(bench),
				 spec ? specs : NULL, &bench->options, &bench->counters);
	if (err)
		assert_int_equal(kernel_count_open(bench->kernel), 0);
	return err;
}

void bench_open(struct bench *bench, const char *spec)
{
	if (bench_try(bench, spec))
		fail_msg("%s", pmucat_get_error(bench->cat));
}

void bench_count(struct bench *bench, int cpu, uint64_t ns)
{
	assert_int_equal(pmucat_counters_start(bench->counters), 0);
	kernel_run(bench->kernel, cpu, ns);
	assert_int_equal(pmucat_counters_stop(bench->counters), 0);
}

const struct pmucat_count *bench_total(const struct bench *bench, size_t position)
{
	const struct pmucat_count *total = pmucat_counters_get(bench->counters, position);

	assert_non_null(total);
	return total;
}
