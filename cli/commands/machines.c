#include "cli/records/records.h"
#include "cli/session.h"
#include "cli/text/table.h"
#include "cli/text/wrap.h"

enum {
	NAME,
	LOCATION,
	ORIGIN,
	ARCH,
	CPU_ID,
	SOCKETS,
	CPUS,
	PMUS
};

static const struct column columns[] = {
	[NAME] = { .heading = "MACHINE" },
	[LOCATION] = { .heading = "WHERE" },
	[ORIGIN] = { .heading = "ORIGIN" },
	[ARCH] = { .heading = "ARCH" },
	[CPU_ID] = { .heading = "CPU", .wraps = true },
	[SOCKETS] = { .heading = "SOCKETS", .is_number = true },
	[CPUS] = { .heading = "CPUS" },
	[PMUS] = { .heading = "PMUS", .is_number = true },
};

static void print_machines(const struct pmucat_machines *machines)
{
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < pmucat_machines_get_count(machines); i++) {
		const struct pmucat_machine *machine = pmucat_machines_get(machines, i);

		table_add_row(table);
		table_set(table, NAME, "%s", pmucat_machine_get_name(machine));
		table_set(table, LOCATION, "%s", pmucat_machine_get_location(machine));
		table_set(table, ORIGIN, "%s", pmucat_machine_get_origin(machine));
		table_set(table, ARCH, "%s", pmucat_machine_get_arch(machine));
		table_set(table, CPU_ID, "%s", pmucat_machine_get_cpu_id(machine));
		table_set(table, SOCKETS, "%zu",
			  pmucat_machine_get_socket_count(machine));
		table_set(table, CPUS, "%s", pmucat_machine_get_cpus(machine));
		table_set(table, PMUS, "%zu", pmucat_machine_get_pmu_count(machine));
	}
	table_finish(table, stdout);
	putchar('\n');
	print_wrapped(
		stdout, 0,
		"A modelled machine is not captured from hardware, which may have other type numbers.");
}

static int run(const struct invocation *call)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct record_writer writer = { .file = stdout };
	struct pmucat_machines *machines;
	int status = open_handle(call, PMUCAT_NO_MACHINE, &cat);

	if (status)
		return status;
	if (pmucat_list_machines(cat, &machines))
		return report_failure(cat);
	if (call->json) {
		for (size_t i = 0; i < pmucat_machines_get_count(machines); i++)
			write_record(&writer,
				     machine_record(pmucat_machines_get(machines, i)));
		end_records(&writer);
	} else {
		print_machines(machines);
	}
	pmucat_machines_free(machines);
	return STATUS_YES;
}

const struct command machines_command = {
	.name = "machines",
	.arguments = "",
	.summary = "List the stored and stock machines",
	.run = run,
};
