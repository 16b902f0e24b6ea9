#include "catalog/machines/locate.h"

#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "catalog/machines/finder.h"
#include "catalog/machines/sql_views.h"
#include "catalog/machines/store.h"
#include "db/machines.h"
#include "sysfs/load.h"
#include "sysfs/mali/probe.h"
#include "sysfs/pack.h"
#include "sysfs/scan/scan.h"

/* Remembering the host only saves time, so it is not worth a long wait. */
#define HOST_PATIENCE_MS 200

static int locate_path(struct pmucat *cat, struct pcat_view *view)
{
	view->summary.location = PCAT_AT_PATH;
	return pcat_look_up_path(cat, view->db, &view->arena, cat->root, &view->facts);
}

int pcat_unpack_stored(struct pcat_db *db, struct pcat_arena *arena,
		       const struct pcat_db_machine *stored, struct pcat_facts *facts)
{
	int err = pcat_unpack_facts(arena, stored->kind.hardware, stored->types, facts);

	if (err == -EBADMSG)
		return pcat_db_fail_damaged(db, "a machine cannot be read");
	facts->name = stored->name;
	if (!strcmp(stored->origin, pcat_origin_name(PCAT_CAPTURED)))
		facts->origin = PCAT_CAPTURED;
	return err;
}

static int use_stored(struct pcat_view *view, const struct pcat_db_machine *stored)
{
	view->kind_id = stored->kind.rules == PCAT_RULES_VERSION ? stored->kind.id : 0;
	view->libpfm_stamp = stored->kind.libpfm;
	view->stored_tracepoint_names = stored->tracepoint_names;
	view->stored_tracepoint_ids = stored->tracepoint_ids;
	return pcat_unpack_stored(view->db, &view->arena, stored, &view->facts);
}

int pcat_fail_unknown_machine(struct pmucat *cat, const char *name)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_nearest nearest = { .word = name };
	struct pmucat_machines *machines;
	const char *hint;
	int err = pmucat_list_machines(cat, &machines);

	if (err)
		return err;
	pcat_for_each(machine, &machines->list)
		pcat_nearest_offer(&nearest, machine->name);
	hint = pcat_nearest_hint(&arena, &nearest);
	pmucat_machines_free(machines);
	if (!hint)
		return -ENOMEM;
	return pcat_fail(&cat->diag, -ENOENT, "no machine is called '%s'%s", name,
			 *hint ? hint : "; `pmucat machines` lists them");
}

static int locate_stock(struct pmucat *cat, struct pcat_view *view)
{
	bool found;
	int err = pcat_load_stock(&cat->diag, &view->arena, cat->machine_name,
				  &view->facts, &found);

	view->summary.location = PCAT_AT_STOCK;
	if (err || found)
		return err;
	if (pcat_looks_like_path(cat->machine_name))
		return pcat_fail(&cat->diag, -ENOENT,
				 "no machine is called '%s'; for a path, use --sysroot",
				 cat->machine_name);
	return pcat_fail_unknown_machine(cat, cat->machine_name);
}

static int locate_named(struct pmucat *cat, struct pcat_view *view)
{
	struct pcat_db_machine stored = { 0 };
	int err = view->db ? pcat_db_read_machine(view->db, &view->arena,
						  cat->machine_name, &stored)
			   : 0;

	if (err)
		return err;
	if (!stored.name)
		return locate_stock(cat, view);
	view->summary.location = PCAT_AT_CATALOG;
	return use_stored(view, &stored);
}

int pcat_scan_host(struct pmucat *cat, struct pcat_arena *arena, struct pcat_facts *facts,
		   const char **stamp)
{
	/* The stamp comes first, so that a change during the scan shows next time. */
	int err = pcat_scan_stamp(&cat->diag, arena, cat->host_root, stamp);
	bool is_lasting = true;

	if (!err)
		err = pcat_scan(&cat->diag, arena, cat->host_root, facts);
	if (!err && !strcmp(cat->host_root, "/"))
		err = pcat_probe_host_gpus(&cat->diag, arena, facts, &is_lasting);
	if (!err && (!is_lasting || facts->met_io_error))
		*stamp = NULL;
	facts->name = PCAT_HOST_NAME;
	facts->origin = PCAT_CAPTURED;
	return err;
}

/* Where the catalog cannot be written, the scan just stays in memory. */
static int remember_host(struct pmucat *cat, struct pcat_view *view, const char *stamp)
{
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	int err;

	pcat_db_close(&view->db);
	err = pcat_db_begin_write(&cat->diag, cat->catalog_path, HOST_PATIENCE_MS, &db);
	if (!err)
		err = pcat_store_facts(db, &view->facts, stamp);
	if (!err)
		err = pcat_db_commit(db);
	pcat_db_close(&db);
	if (err == -ENOMEM || err == -EBADMSG)
		return err;
	err = pcat_begin_read(cat, &view->db);
	return err == -EACCES && cat->is_default_catalog ? 0 : err;
}

static int locate_host(struct pmucat *cat, struct pcat_view *view)
{
	struct pcat_db_machine stored = { 0 };
	const char *stamp = NULL;
	int err = view->db ? pcat_db_read_machine(view->db, &view->arena, PCAT_HOST_NAME,
						  &stored)
			   : 0;

	view->summary.location = PCAT_AT_HOST;
	view->live_root = cat->host_root;
	if (!err && stored.stamp && pcat_kind_is_current(&stored.kind))
		err = pcat_scan_stamp(&cat->diag, &view->arena, cat->host_root, &stamp);
	if (err)
		return err;
	if (stamp && pcat_equal(stamp, stored.stamp))
		return use_stored(view, &stored);
	err = pcat_scan_host(cat, &view->arena, &view->facts, &stamp);
	return err || !cat->catalog_path ? err : remember_host(cat, view, stamp);
}

int pcat_locate_machine(struct pmucat *cat, struct pcat_view *view)
{
	if (cat->given_machine) {
		view->facts = cat->given_machine->facts;
		view->summary.location = cat->given_machine->location;
		return 0;
	}
	if (cat->root)
		return locate_path(cat, view);
	if (cat->machine_name && strcmp(cat->machine_name, PCAT_HOST_NAME))
		return locate_named(cat, view);
	return locate_host(cat, view);
}
