#include "catalog/machines/finder.h"

#include <string.h>
#include <unistd.h>

#include "base/nearest.h"
#include "base/text.h"
#include "sysfs/load.h"
#include "sysfs/mali/probe.h"
#include "sysfs/pack.h"
#include "sysfs/scan/scan.h"
#include "sysfs/stock.h"

void pcat_finder_close(struct pcat_finder *finder)
{
	pcat_db_close(&finder->db);
	finder->has_opened = false;
}

static int open_catalog(struct pcat_finder *finder)
{
	int err = finder->has_opened
			  ? 0
			  : pcat_begin_read(finder->cat, PCAT_OF_USER, &finder->db);

	finder->has_opened = !err;
	return err;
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

static int load_host(struct pmucat *cat, struct pcat_arena *arena,
		     struct pcat_facts *facts)
{
	const char *stamp;
	int err = pcat_scan_host(cat, arena, facts, &stamp);

	return err ? err
		   : pcat_scan_tracepoints(&cat->diag, arena, cat->host_root, NULL,
					   &facts->tracepoints);
}

int pcat_read_stored(struct pcat_finder *finder, struct pcat_arena *arena,
		     const char *name, struct pcat_db_machine *stored)
{
	int err = open_catalog(finder);

	*stored = (struct pcat_db_machine){ 0 };
	return err || !finder->db ? err
				  : pcat_db_read_machine(finder->db, arena, name, stored);
}

int pcat_unpack_stored(struct pcat_db *db, struct pcat_arena *arena,
		       const struct pcat_db_machine *stored, struct pcat_facts *facts)
{
	int err = pcat_unpack_facts(arena, stored->kind.hardware, stored->types, facts);

	if (err == -EBADMSG)
		return pcat_db_fail_damaged(db, "a machine cannot be read");
	if (err == -EPROTONOSUPPORT)
		return pcat_db_fail_newer(db, "a machine");
	facts->name = stored->name;
	if (stored->origin)
		pcat_origin_from_name(stored->origin, &facts->origin);
	return err;
}

static int read_tracepoints(struct pcat_db *db, struct pcat_arena *arena,
			    const struct pcat_db_machine *stored,
			    struct pcat_tracepoints *tracepoints)
{
	struct pcat_bytes names;
	struct pcat_bytes ids;
	int err = pcat_db_read_bytes(db, arena, stored->tracepoint_names, &names);

	if (!err)
		err = pcat_db_read_bytes(db, arena, stored->tracepoint_ids, &ids);
	if (err)
		return err;
	err = pcat_unpack_tracepoints(arena, names, ids, tracepoints);
	return err == -EBADMSG ? pcat_db_fail_damaged(
					 db, "a machine's tracepoints cannot be read")
			       : err;
}

static int load_stored(struct pcat_finder *finder, struct pcat_arena *arena,
		       const char *name, struct pcat_facts *facts, bool *is_found)
{
	struct pcat_db_machine stored;
	int err = pcat_read_stored(finder, arena, name, &stored);

	*is_found = stored.name;
	if (err || !*is_found)
		return err;
	err = pcat_unpack_stored(finder->db, arena, &stored, facts);
	if (err || !stored.tracepoint_names)
		return err;
	return read_tracepoints(finder->db, arena, &stored, &facts->tracepoints);
}

/* The host's row in the catalog may be out of date, so the host is scanned. */
static int load_host_or_stored(void *context, struct pcat_arena *arena, const char *name,
			       struct pcat_facts *facts, bool *is_found)
{
	struct pcat_finder *finder = context;

	*is_found = !strcmp(name, PCAT_HOST_NAME);
	return *is_found ? load_host(finder->cat, arena, facts)
			 : load_stored(finder, arena, name, facts, is_found);
}

static int load_path(struct pcat_finder *finder, struct pcat_arena *arena,
		     const char *path, struct pcat_facts *facts)
{
	const struct pcat_base_finder bases = { load_host_or_stored, finder };
	struct pcat_diag *diag = &finder->cat->diag;
	int err;

	if (!pcat_is_folder(path))
		return pcat_load_file(diag, arena, path, &bases, facts);
	err = pcat_load_tree(diag, arena, path, facts);
	return err ? err
		   : pcat_scan_tracepoints(diag, arena, path, NULL, &facts->tracepoints);
}

static int fail_unknown(struct pcat_finder *finder, const char *name)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_diag *diag = &finder->cat->diag;
	struct pcat_nearest nearest = { .word = name };
	struct pcat_db_machine_list stored = { 0 };
	const char *hint;
	int err;

	if (pcat_looks_like_path(name))
		return pcat_fail(diag, -ENOENT,
				 "no machine is called '%s'; for a path, use --sysroot",
				 name);
	err = finder->db ? pcat_db_list_machines(finder->db, &arena, &stored) : 0;
	if (err)
		return err;
	pcat_for_each(machine, &stored)
		pcat_nearest_offer(&nearest, machine->name);
	for (size_t i = 0; pcat_stock_machines[i].name; i++)
		pcat_nearest_offer(&nearest, pcat_stock_machines[i].name);
	hint = pcat_nearest_hint(&arena, &nearest);
	if (!hint)
		return -ENOMEM;
	return pcat_fail(diag, -ENOENT, "no machine is called '%s'%s", name,
			 *hint ? hint : "; `pmucat machines` lists them");
}

/* A path that does not exist may be a machine's name, given with the wrong option. */
static int refuse_name_as_path(struct pcat_finder *finder, const char *path)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *after_dot = pcat_after_prefix(path, "./");
	const char *name = after_dot ? after_dot : path;
	struct pcat_db_machine stored;
	bool is_stock = false;
	int err;

	if (!access(path, F_OK) || errno != ENOENT || pcat_looks_like_path(name) ||
	    !strcmp(path, "-"))
		return 0;
	for (size_t i = 0; pcat_stock_machines[i].name; i++)
		is_stock |= !strcmp(pcat_stock_machines[i].name, name);
	err = pcat_read_stored(finder, &arena, name, &stored);
	if (err || !(is_stock || stored.name))
		return err;
	return pcat_fail(
		&finder->cat->diag, -ENOENT,
		"%s: No such file or directory; for the machine of that name, use -m %s",
		path, name);
}

static bool is_meant_as_path(const char *word, unsigned int locations)
{
	if (locations == PCAT_LOOK_AT(PCAT_AT_PATH))
		return true;
	return (locations & PCAT_LOOK_AT(PCAT_AT_PATH)) &&
	       (pcat_looks_like_path(word) || !access(word, F_OK));
}

int pcat_find_machine(struct pcat_finder *finder, struct pcat_arena *arena,
		      const char *word, unsigned int locations,
		      struct pcat_found_machine *found)
{
	bool is_found = false;
	int err = 0;

	found->location = PCAT_AT_HOST;
	if ((locations & PCAT_LOOK_AT(PCAT_AT_HOST)) && !strcmp(word, PCAT_HOST_NAME))
		return load_host(finder->cat, arena, &found->facts);
	found->location = PCAT_AT_CATALOG;
	if (locations & PCAT_LOOK_AT(PCAT_AT_CATALOG))
		err = load_stored(finder, arena, word, &found->facts, &is_found);
	if (err || is_found)
		return err;
	found->location = PCAT_AT_STOCK;
	if (locations & PCAT_LOOK_AT(PCAT_AT_STOCK))
		err = pcat_load_stock(&finder->cat->diag, arena, word, &found->facts,
				      &is_found);
	if (err || is_found)
		return err;
	found->location = PCAT_AT_PATH;
	if (!is_meant_as_path(word, locations))
		return fail_unknown(finder, word);
	err = refuse_name_as_path(finder, word);
	return err ? err : load_path(finder, arena, word, &found->facts);
}
