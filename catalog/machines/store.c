#include "catalog/machines/store.h"

#include <string.h>

#include "base/text.h"
#include "catalog/machines/finder.h"
#include "catalog/machines/sql_views.h"
#include "catalog/sources/tracepoints.h"
#include "db/machines.h"
#include "sysfs/load.h"
#include "sysfs/pack.h"

#define LONGEST_NAME 255
/* No answer depends on the host's row, so it is not worth a long wait. */
#define HOST_PATIENCE_MS 200

static int share_buffer(struct pcat_db *db, const struct pcat_buffer *buffer, int64_t *id)
{
	if (buffer->failed)
		return -ENOMEM;
	return pcat_db_share_bytes(
		db, (struct pcat_bytes){ buffer->bytes, buffer->length }, id);
}

static int store_tracepoints(struct pcat_db *db,
			     const struct pcat_tracepoints *tracepoints,
			     struct pcat_db_machine *row)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer names = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer ids = { 0 };
	int err;

	if (tracepoints->state == PCAT_TRACEFS_ABSENT)
		return 0;
	pcat_pack_tracepoints(&names, &ids, tracepoints);
	err = share_buffer(db, &names, &row->tracepoint_names);
	return err ? err : share_buffer(db, &ids, &row->tracepoint_ids);
}

int pcat_store_facts(struct pcat_db *db, const struct pcat_facts *facts,
		     const char *stamp)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer hardware = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer types = { 0 };
	struct pcat_db_machine row = {
		.name = facts->name,
		.origin = pcat_origin_name(facts->origin),
		.stamp = stamp,
	};
	bool is_current = false;
	int err;

	pcat_pack_hardware(&hardware, facts);
	pcat_pack_types(&types, facts);
	if (hardware.failed || types.failed)
		return -ENOMEM;
	row.types = types.bytes;
	row.kind.hardware = (struct pcat_bytes){ hardware.bytes, hardware.length };
	err = pcat_db_find_kind(db, &arena, &row.kind);
	if (!err)
		err = pcat_check_kind(db, &row.kind, &is_current);
	if (!err && !is_current)
		err = pcat_write_kind(db, facts, &row.kind);
	if (!err)
		err = store_tracepoints(db, &facts->tracepoints, &row);
	return err ? err : pcat_db_put_machine(db, &row);
}

int pcat_remember_host(struct pmucat *cat, const struct pcat_facts *facts,
		       const char *stamp)
{
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	int err = pcat_begin_write_within(cat, HOST_PATIENCE_MS, &db);

	if (!err)
		err = pcat_store_facts(db, facts, stamp);
	if (!err)
		err = pcat_db_commit(db);
	return err == -ENOMEM || err == -EBADMSG ? err : 0;
}

static int rebind_kind(struct pcat_db *db, const struct pcat_db_selectors *selectors,
		       int64_t id)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_db_machine stored = { .kind.id = id };
	struct pcat_machine machine;
	struct pcat_facts facts;
	bool is_current = false;
	int err = pcat_db_read_kind(db, &arena, &stored.kind, &stored.types);

	if (!err)
		err = pcat_unpack_stored(db, &arena, &stored, &facts);
	if (!err)
		err = pcat_check_kind(db, &stored.kind, &is_current);
	if (err)
		return err;
	if (!is_current)
		return pcat_write_kind(db, &facts, &stored.kind);
	err = pcat_machine_build(&arena, &facts, &machine);
	return err ? err : pcat_write_imported_bindings(db, selectors, &machine, id);
}

int pcat_rebind_kinds(struct pcat_db *db)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_db_selectors selectors;
	struct pcat_db_ids kinds = { 0 };
	int err = pcat_db_read_selectors(db, &arena, &selectors);

	if (!err)
		err = pcat_db_list_kinds(db, &arena, &kinds);
	for (size_t i = 0; !err && i < kinds.count; i++)
		err = rebind_kind(db, &selectors, kinds.items[i]);
	return err;
}

int pcat_check_machine_name(struct pcat_diag *diag, const char *name)
{
	size_t length = strlen(name);

	if (!strcmp(name, PCAT_HOST_NAME))
		return pcat_fail(
			diag, -EINVAL,
			"the name 'host' is reserved for this machine; give another name");
	if (!length || length > LONGEST_NAME || strchr(name, '/') ||
	    !pcat_is_printable(name, length))
		return pcat_fail(
			diag, -EINVAL,
			"'%s' cannot name a machine: a name has 1 to %d printable characters, and no '/'",
			name, LONGEST_NAME);
	return 0;
}

const char *pcat_default_name(struct pcat_arena *arena, const char *path,
			      const struct pcat_facts *facts)
{
	/* Snapshots are all called "host" inside, so their files tell them apart. */
	if (pcat_is_folder(path) && strcmp(facts->name, PCAT_HOST_NAME))
		return pcat_copy(arena, facts->name);
	return pcat_name_from_path(arena, path);
}

static int store(struct pmucat *cat, const char *name)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	struct pcat_view *view = cat->view;
	struct pcat_facts facts = view->facts;
	const char *stamp = NULL;
	int err;

	if (name)
		facts.name = name;
	else if (cat->root)
		facts.name = pcat_default_name(&arena, cat->root, &facts);
	if (!facts.name)
		return -ENOMEM;
	/* The host's own entry leaves out tracepoints, which come and go unannounced. */
	if (pcat_view_is_host(view) && !strcmp(facts.name, PCAT_HOST_NAME)) {
		err = pcat_scan_host(cat, &arena, &facts, &stamp);
	} else {
		err = pcat_check_machine_name(&cat->diag, facts.name);
		if (!err)
			err = pcat_view_tracepoints(view, &arena, NULL,
						    &facts.tracepoints);
	}
	if (!err)
		err = pcat_begin_write(cat, &db);
	if (!err)
		err = pcat_store_facts(db, &facts, stamp);
	return err ? err : pcat_db_commit(db);
}

int pmucat_store(struct pmucat *cat, const char *name)
{
	int err = pcat_need_view(cat);

	return pcat_done(&cat->diag, err ? err : store(cat, name));
}

static int forget(struct pmucat *cat, const char *name)
{
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	bool existed = false;
	int err = pcat_begin_read(cat, PCAT_OF_USER, &db);

	/* A catalog that does not exist is not made just to find nothing in it. */
	if (!err && db) {
		pcat_db_close(&db);
		err = pcat_begin_write(cat, &db);
	}
	if (!err && db)
		err = pcat_db_remove_machine(db, name, &existed);
	if (!err && !existed)
		return pcat_fail(&cat->diag, -ENOENT, "no stored machine is called '%s'",
				 name);
	return err ? err : pcat_db_commit(db);
}

int pmucat_forget(struct pmucat *cat, const char *name)
{
	return pcat_done(&cat->diag, forget(cat, name));
}
