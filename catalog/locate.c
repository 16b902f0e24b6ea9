#include "catalog/locate.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "catalog/host_gpus.h"
#include "catalog/store.h"
#include "db/machines.h"
#include "sysfs/pack.h"
#include "sysfs/scan.h"

/* Remembering the host only saves time, so it is not worth a long wait. */
#define HOST_PATIENCE_MS 200

static int locate_tree(struct pmucat *cat, struct pcat_view *view)
{
	char resolved[PATH_MAX];
	int err = pcat_scan(&cat->diag, &view->arena, cat->root, &view->facts);

	if (!err)
		err = pcat_scan_tracepoints(&cat->diag, &view->arena, cat->root, NULL,
					    &view->facts.tracepoints);
	if (err)
		return err;
	if (!realpath(cat->root, resolved))
		return pcat_fail_path(&cat->diag, -errno, cat->root);
	view->summary.location = PCAT_AT_PATH;
	view->facts.name =
		pcat_copy(&view->arena, resolved[1] ? basename(resolved) : "root");
	return view->facts.name ? 0 : -ENOMEM;
}

static int use_stored(struct pcat_view *view, const struct pcat_db_machine *stored)
{
	int err = pcat_unpack_facts(&view->arena, stored->kind.hardware, stored->types,
				    &view->facts);

	if (err == -EBADMSG)
		return pcat_db_fail_damaged(view->db, "a machine cannot be read");
	view->facts.name = stored->name;
	if (!strcmp(stored->origin, pcat_origin_name(PCAT_CAPTURED)))
		view->facts.origin = PCAT_CAPTURED;
	view->kind_id = stored->kind.rules == PCAT_RULES_VERSION ? stored->kind.id : 0;
	view->stored_tracepoint_names = stored->tracepoint_names;
	view->stored_tracepoint_ids = stored->tracepoint_ids;
	return err;
}

static int fail_unknown_machine(struct pmucat *cat)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_nearest nearest = { .word = cat->machine_name };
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
	return pcat_fail(&cat->diag, -ENOENT, "no machine is called '%s'%s",
			 cat->machine_name,
			 *hint ? hint : "; `pmucat machines` lists them");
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
		return fail_unknown_machine(cat);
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
	if (!is_lasting)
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
	if (!err && stored.stamp && stored.kind.rules == PCAT_RULES_VERSION)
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
	if (cat->root)
		return locate_tree(cat, view);
	if (cat->machine_name && strcmp(cat->machine_name, PCAT_HOST_NAME))
		return locate_named(cat, view);
	return locate_host(cat, view);
}
