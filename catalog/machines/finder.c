#include "catalog/machines/finder.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "catalog/machines/locate.h"
#include "catalog/sources/tracepoints.h"
#include "sysfs/load.h"
#include "sysfs/scan/scan.h"

static int look_up_host(struct pmucat *cat, struct pcat_arena *arena,
			struct pcat_facts *facts)
{
	const char *stamp;
	int err = pcat_scan_host(cat, arena, facts, &stamp);

	return err ? err
		   : pcat_scan_tracepoints(&cat->diag, arena, cat->host_root, NULL,
					   &facts->tracepoints);
}

struct catalog_reader {
	struct pmucat *cat;
	struct pcat_db *db;
};

/* What is stored of the host may be out of date, so it is scanned. */
static int find_stored(void *context, struct pcat_arena *arena, const char *name,
		       struct pcat_facts *facts, bool *found)
{
	const struct catalog_reader *reader = context;
	struct pcat_db_machine stored = { 0 };
	int err = 0;

	*found = !strcmp(name, PCAT_HOST_NAME);
	if (*found)
		return look_up_host(reader->cat, arena, facts);
	if (reader->db)
		err = pcat_db_read_machine(reader->db, arena, name, &stored);
	*found = stored.name;
	if (err || !*found)
		return err;
	err = pcat_unpack_stored(reader->db, arena, &stored, facts);
	if (err || !stored.tracepoint_names)
		return err;
	return pcat_read_stored_tracepoints(reader->db, arena, stored.tracepoint_names,
					    stored.tracepoint_ids, &facts->tracepoints);
}

int pcat_look_up_path(struct pmucat *cat, struct pcat_db *db, struct pcat_arena *arena,
		      const char *path, struct pcat_facts *facts)
{
	struct catalog_reader reader = { cat, db };
	const struct pcat_machine_finder finder = { find_stored, &reader };
	int err;

	if (!pcat_is_folder(path))
		return pcat_load_file(&cat->diag, arena, path, &finder, facts);
	err = pcat_load_tree(&cat->diag, arena, path, facts);
	return err ? err
		   : pcat_scan_tracepoints(&cat->diag, arena, path, NULL,
					   &facts->tracepoints);
}

int pcat_look_up(struct pmucat *cat, struct pcat_db *db, struct pcat_arena *arena,
		 const char *word, struct pcat_found_machine *found)
{
	struct catalog_reader reader = { cat, db };
	bool is_known = false;
	int err = find_stored(&reader, arena, word, &found->facts, &is_known);

	found->location = strcmp(word, PCAT_HOST_NAME) ? PCAT_AT_CATALOG : PCAT_AT_HOST;
	if (err || is_known)
		return err;
	found->location = PCAT_AT_STOCK;
	err = pcat_load_stock(&cat->diag, arena, word, &found->facts, &is_known);
	if (err || is_known)
		return err;
	found->location = PCAT_AT_PATH;
	if (!pcat_looks_like_path(word) && access(word, F_OK))
		return pcat_fail_unknown_machine(cat, word);
	return pcat_look_up_path(cat, db, arena, word, &found->facts);
}

void pcat_close_handle(struct pmucat **cat)
{
	pmucat_close(*cat);
	*cat = NULL;
}

int pcat_open_other(struct pmucat *cat, const struct pcat_found_machine *machine,
		    struct pmucat **other)
{
	*other = malloc(sizeof(**other));
	if (!*other)
		return -ENOMEM;
	**other = *cat;
	(*other)->arena = (struct pcat_arena){ 0 };
	(*other)->diag = (struct pcat_diag){ 0 };
	(*other)->view = NULL;
	(*other)->given_machine = machine;
	(*other)->flags =
		(cat->flags & ~(uint64_t)PMUCAT_NO_MACHINE) | PMUCAT_SHORT_LIVED;
	return pcat_fail_as_other(cat, *other, pmucat_refresh(*other));
}

int pcat_fail_as_other(struct pmucat *cat, const struct pmucat *other, int err)
{
	if (!err || err == -ENOMEM)
		return err;
	return pcat_fail(&cat->diag, err, "%s", pmucat_get_error(other));
}
