#include "catalog/machines/summary.h"

#include <stdlib.h>
#include <string.h>

#include "catalog/machines/selected.h"
#include "sysfs/load.h"
#include "sysfs/stock.h"

static int summarise_with(struct pcat_arena *arena, const struct pcat_machine *machine,
			  const struct pcat_parts *sockets,
			  struct pcat_db_summary *summary)
{
	*summary = (struct pcat_db_summary){
		.arch = machine->facts->arch ? machine->facts->arch : "",
		.cpu_id = pcat_machine_describe_cpu(arena, machine),
		.cpus = pcat_set_text(arena, &machine->online),
		.sockets = (int64_t)sockets->count,
		.pmus = (int64_t)machine->pmus.count,
	};
	return summary->cpu_id && summary->cpus ? 0 : -ENOMEM;
}

int pcat_summarise(struct pcat_arena *arena, const struct pcat_machine *machine,
		   struct pcat_db_summary *summary)
{
	struct pcat_parts sockets;
	int err = pcat_list_parts(arena, machine, PCAT_LEVEL_SOCKET, &sockets);

	return err ? err : summarise_with(arena, machine, &sockets, summary);
}

int pcat_describe_view(struct pcat_view *view)
{
	struct pcat_arena *arena = &view->arena;

	if (pcat_machine_build(arena, &view->facts, &view->machine) ||
	    pcat_list_parts(arena, &view->machine, PCAT_LEVEL_SOCKET, &view->sockets))
		return -ENOMEM;
	pcat_for_each(socket, &view->sockets) {
		const char *cpus = pcat_set_text(arena, &socket->cpus);

		if (!cpus || pcat_append(arena, &view->socket_cpus, cpus))
			return -ENOMEM;
	}
	pcat_for_each(warning, &view->machine.warnings) {
		if (pcat_append(arena, &view->warnings, *warning))
			return -ENOMEM;
	}
	view->summary.name = view->facts.name;
	view->summary.origin = pcat_origin_name(view->facts.origin);
	return summarise_with(arena, &view->machine, &view->sockets,
			      &view->summary.hardware);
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

static int put_stock(struct pcat_diag *diag, const char *name, struct pcat_buffer *bytes)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_db_summary hardware;
	struct pcat_machine machine;
	struct pcat_facts facts;
	bool found;
	int err = pcat_load_stock(diag, &arena, name, &facts, &found);

	if (!err)
		err = pcat_machine_build(&arena, &facts, &machine);
	if (!err)
		err = pcat_summarise(&arena, &machine, &hardware);
	if (err)
		return err;
	pcat_put_string(bytes, name);
	pcat_put_string(bytes, pcat_origin_name(facts.origin));
	pcat_put_string(bytes, hardware.arch);
	pcat_put_string(bytes, hardware.cpu_id);
	pcat_put_string(bytes, hardware.cpus);
	pcat_put_number(bytes, hardware.sockets);
	pcat_put_number(bytes, hardware.pmus);
	return 0;
}

static struct pmucat_machine get_stock(struct pcat_unpacker *record)
{
	struct pmucat_machine machine = { .location = PCAT_AT_STOCK };

	machine.name = pcat_get_string(record);
	machine.origin = pcat_get_string(record);
	machine.hardware.arch = pcat_get_string(record);
	machine.hardware.cpu_id = pcat_get_string(record);
	machine.hardware.cpus = pcat_get_string(record);
	machine.hardware.sockets = (int64_t)pcat_get_number(record, INT64_MAX);
	machine.hardware.pmus = (int64_t)pcat_get_number(record, INT64_MAX);
	return machine;
}

static int build_stock(void *diag, struct pcat_record_writer *writer)
{
	int err = 0;

	for (size_t i = 0; !err && pcat_stock_machines[i].name; i++)
		err = put_stock(diag, pcat_stock_machines[i].name, &writer->bytes);
	pcat_end_record(writer);
	return err;
}

static bool has_machine(const struct pmucat_machines *machines, const char *name)
{
	pcat_for_each(machine, &machines->list) {
		if (!strcmp(machine->name, name))
			return true;
	}
	return false;
}

/* The stock machines are part of the build, so their key is empty. */
static int add_stock(struct pmucat *cat, struct pmucat_machines *machines)
{
	struct pcat_cached cached = { .diag = &cat->diag,
				      .cache = &cat->cache,
				      .arena = &machines->arena,
				      .build = build_stock,
				      .context = &cat->diag };
	const struct pcat_buffer key = { 0 };
	struct pcat_unpacker record;
	int err = pcat_cached_set_key(&cached, "stock", &key);

	if (!err)
		err = pcat_cached_read(&cached, 0, &machines->arena, &record);
	while (!err && pcat_unpacker_has_more(&record)) {
		struct pmucat_machine machine = get_stock(&record);

		if (!has_machine(machines, machine.name))
			err = pcat_append(&machines->arena, &machines->list, machine);
	}
	return err ? err : pcat_unpacker_finish(&record);
}

/* The stored row may be from before a reboot, or from a node that shares the catalog. */
static int renew_host(struct pmucat *cat, struct pcat_arena *arena,
		      struct pmucat_machine *host)
{
	PCAT_SCOPED_VIEW struct pcat_view *view = pcat_view_new(cat);
	int err = view ? pcat_view_look_at_catalogs(cat, view) : -ENOMEM;

	if (!err)
		err = pcat_select_host(cat, view);
	if (!err)
		err = pcat_describe_view(view);
	if (err)
		return err;
	*host = view->summary;
	return pcat_view_lend(view, arena);
}

static int list_machines(struct pmucat *cat, struct pmucat_machines *machines)
{
	struct pcat_db *db;
	int err = pcat_begin_read(cat, PCAT_OF_USER, &db);

	if (!err && db)
		err = pcat_list_stored_machines(db, machines);
	pcat_db_close(&db);
	pcat_for_each(machine, &machines->list) {
		if (!err && machine->location == PCAT_AT_HOST)
			err = renew_host(cat, &machines->arena, machine);
	}
	return err ? err : add_stock(cat, machines);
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
