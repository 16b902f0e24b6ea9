/* Stores many machines in one transaction. */
#include <stdlib.h>

#include "base/options.h"
#include "catalog/machines/finder.h"
#include "catalog/machines/progress.h"
#include "catalog/machines/store.h"
#include "catalog/machines/summary.h"

struct batch {
	struct pmucat *cat;
	struct pcat_finder *finder; /* has the catalog open for writing */
	struct pmucat_machines *stored;
	struct pcat_map paths_by_name;
};

static int claim_name(struct batch *batch, const char *name, const char *path)
{
	struct pcat_diag *diag = &batch->cat->diag;
	const char *earlier = pcat_map_get(&batch->paths_by_name, name);
	char *copy = pcat_copy(&batch->stored->arena, path);
	int err = pcat_check_machine_name(diag, name);

	if (err)
		return pcat_fail(diag, err, "%s: %s", path, pcat_diag_message(diag));
	if (earlier)
		return pcat_fail(
			diag, -EEXIST,
			"%s and %s would both be stored as '%s'; rename one of them",
			earlier, path, name);
	return copy ? pcat_map_put(&batch->stored->arena, &batch->paths_by_name, name,
				   copy)
		    : -ENOMEM;
}

static int note_damage(struct batch *batch, struct pcat_arena *scratch,
		       const struct pcat_facts *facts)
{
	struct pcat_arena *arena = &batch->stored->arena;
	struct pcat_machine machine;

	if (pcat_machine_build(scratch, facts, &machine))
		return -ENOMEM;
	pcat_for_each(warning, &machine.warnings) {
		const char *text = pcat_format(arena, "%s: %s", facts->name, *warning);

		if (!text || pcat_append(arena, &batch->stored->warnings, text))
			return -ENOMEM;
	}
	return 0;
}

static int store_path(struct batch *batch, const char *path)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_found_machine found;
	struct pcat_facts *facts = &found.facts;
	int err = pcat_find_machine(batch->finder, &scratch, path,
				    PCAT_LOOK_AT(PCAT_AT_PATH), &found);

	if (err)
		return err;
	facts->name = pcat_default_name(&batch->stored->arena, path, facts);
	err = facts->name ? claim_name(batch, facts->name, path) : -ENOMEM;
	if (!err)
		err = note_damage(batch, &scratch, facts);
	return err ? err : pcat_store_facts(batch->finder->db, facts, NULL);
}

static int store_paths(struct pmucat *cat, const char *const *paths,
		       const struct pmucat_fleet_options *given,
		       struct pmucat_machines *stored)
{
	PCAT_SCOPED_FINDER struct pcat_finder finder = { .cat = cat, .has_opened = true };
	struct batch batch = { .cat = cat, .finder = &finder, .stored = stored };
	struct pmucat_fleet_options options;
	size_t total = 0;
	size_t kept = 0;
	int err = pcat_copy_options(&cat->diag, &options, sizeof(options), given);

	if (!err)
		err = pcat_begin_write(cat, &finder.db);
	while (paths[total])
		total++;
	for (size_t i = 0; !err && i < total; i++) {
		err = pcat_report_progress(&cat->diag, &options, "storing", i, total);
		if (!err)
			err = store_path(&batch, paths[i]);
	}
	if (!err)
		err = pcat_list_stored_machines(finder.db, stored);
	pcat_for_each(machine, &stored->list) {
		if (pcat_map_get(&batch.paths_by_name, machine->name))
			stored->list.items[kept++] = *machine;
	}
	stored->list.count = kept;
	return err ? err : pcat_db_commit(finder.db);
}

int pmucat_store_paths(struct pmucat *cat, const char *const *paths,
		       const struct pmucat_fleet_options *options,
		       struct pmucat_machines **stored)
{
	struct pmucat_machines *list = calloc(1, sizeof(*list));
	int err = list ? store_paths(cat, paths, options, list) : -ENOMEM;

	if (err || !stored)
		pmucat_machines_free(list);
	else
		*stored = list;
	return pcat_done(&cat->diag, err);
}
