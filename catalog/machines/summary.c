#include "catalog/machines/summary.h"

#include <stdlib.h>
#include <string.h>

#include "catalog/machines/locate.h"
#include "sysfs/load.h"
#include "sysfs/stock.h"

int pcat_summarise(struct pcat_arena *arena, const struct pcat_machine *machine,
		   struct pcat_db_summary *summary)
{
	struct pcat_parts sockets;

	if (pcat_list_parts(arena, machine, PCAT_LEVEL_SOCKET, &sockets))
		return -ENOMEM;
	*summary = (struct pcat_db_summary){
		.arch = machine->facts->arch ? machine->facts->arch : "",
		.cpu_id = pcat_machine_describe_cpu(arena, machine),
		.cpus = pcat_set_text(arena, &machine->online),
		.sockets = (int64_t)sockets.count,
		.pmus = (int64_t)machine->pmus.count,
	};
	return summary->cpu_id && summary->cpus ? 0 : -ENOMEM;
}

int pcat_list_stored_machines(struct pcat_db *db, struct pmucat_machines *machines)
{
	struct pcat_db_machine_list stored = { 0 };
	int err = pcat_db_list_machines(db, &machines->arena, &stored);

	for (size_t i = 0; !err && i < stored.count; i++) {
		const struct pcat_db_listed_machine *row = &stored.items[i];
		struct pmucat_machine machine = {
			.name = row->name,
			.origin = row->origin,
			.location = strcmp(row->name, PCAT_HOST_NAME) ? PCAT_AT_CATALOG
								      : PCAT_AT_HOST,
			.hardware = row->summary,
		};

		err = pcat_append(&machines->arena, &machines->list, machine);
	}
	return err;
}

static int add_stock(struct pcat_diag *diag, const char *name,
		     struct pmucat_machines *machines)
{
	struct pmucat_machine listed = { .name = name, .location = PCAT_AT_STOCK };
	struct pcat_machine machine;
	struct pcat_facts facts;
	bool found;
	int err;

	pcat_for_each(stored, &machines->list) {
		if (!strcmp(stored->name, name))
			return 0;
	}
	err = pcat_load_stock(diag, &machines->arena, name, &facts, &found);
	if (!err)
		err = pcat_machine_build(&machines->arena, &facts, &machine);
	if (!err)
		err = pcat_summarise(&machines->arena, &machine, &listed.hardware);
	if (err)
		return err;
	listed.origin = pcat_origin_name(facts.origin);
	return pcat_append(&machines->arena, &machines->list, listed);
}

static int list_machines(struct pmucat *cat, struct pmucat_machines *machines)
{
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	int err = pcat_begin_read(cat, &db);

	if (!err && db)
		err = pcat_list_stored_machines(db, machines);
	for (size_t i = 0; !err && pcat_stock_machines[i].name; i++)
		err = add_stock(&cat->diag, pcat_stock_machines[i].name, machines);
	return err;
}

int pmucat_list_machines(struct pmucat *cat, struct pmucat_machines **machines)
{
	struct pmucat_machines *list = calloc(1, sizeof(*list));
	int err = list ? list_machines(cat, list) : -ENOMEM;

	if (err)
		pmucat_machines_free(list);
	else
		*machines = list;
	return pcat_done(&cat->diag, err);
}

void pmucat_machines_free(struct pmucat_machines *machines)
{
	if (machines)
		pcat_arena_release(&machines->arena);
	free(machines);
}

size_t pmucat_machines_get_count(const struct pmucat_machines *machines)
{
	return machines->list.count;
}

const struct pmucat_machine *pmucat_machines_get(const struct pmucat_machines *machines,
						 size_t position)
{
	return position < machines->list.count ? &machines->list.items[position] : NULL;
}

const char *pmucat_machines_get_warning(const struct pmucat_machines *machines,
					size_t position)
{
	return pcat_strings_get(&machines->warnings, position);
}

const struct pmucat_machine *pmucat_get_machine(const struct pmucat *cat)
{
	return cat->view ? &cat->view->summary : NULL;
}

const char *pmucat_machine_get_name(const struct pmucat_machine *machine)
{
	return machine->name;
}

const char *pmucat_machine_get_location(const struct pmucat_machine *machine)
{
	static const char *const names[] = { "host", "path", "stored", "stock" };

	return names[machine->location];
}

const char *pmucat_machine_get_origin(const struct pmucat_machine *machine)
{
	return machine->origin;
}

const char *pmucat_machine_get_arch(const struct pmucat_machine *machine)
{
	return machine->hardware.arch;
}

const char *pmucat_machine_get_cpu_id(const struct pmucat_machine *machine)
{
	return machine->hardware.cpu_id;
}

const char *pmucat_machine_get_cpus(const struct pmucat_machine *machine)
{
	return machine->hardware.cpus;
}

size_t pmucat_machine_get_socket_count(const struct pmucat_machine *machine)
{
	return machine->hardware.sockets;
}

size_t pmucat_machine_get_pmu_count(const struct pmucat_machine *machine)
{
	return machine->hardware.pmus;
}

int64_t pmucat_get_socket_package_id(const struct pmucat *cat, size_t socket)
{
	if (!cat->view || socket >= cat->view->sockets.count)
		return -1;
	return cat->view->sockets.items[socket].key;
}

const char *pmucat_get_socket_cpus(const struct pmucat *cat, size_t socket)
{
	return cat->view ? pcat_strings_get(&cat->view->socket_cpus, socket) : NULL;
}
