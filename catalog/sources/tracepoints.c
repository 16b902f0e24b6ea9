#include "catalog/sources/tracepoints.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "db/machines.h"
#include "sysfs/pack.h"
#include "sysfs/scan/scan.h"

/* Mistyped names must not grow a long-lived view without end. */
#define MOST_CATEGORIES_READ_SINGLY 16

int pcat_read_stored_tracepoints(struct pcat_db *db, struct pcat_arena *arena,
				 int64_t names_id, int64_t ids_id,
				 struct pcat_tracepoints *tracepoints)
{
	struct pcat_bytes names;
	struct pcat_bytes ids;
	int err = pcat_db_read_bytes(db, arena, names_id, &names);

	if (!err)
		err = pcat_db_read_bytes(db, arena, ids_id, &ids);
	if (err)
		return err;
	err = pcat_unpack_tracepoints(arena, names, ids, tracepoints);
	if (err == -EBADMSG)
		return pcat_db_fail_damaged(db, "a machine's tracepoints cannot be read");
	return err;
}

int pcat_load_stored_tracepoints(struct pcat_view *view)
{
	int err;

	if (!view->stored_tracepoint_names)
		return 0;
	err = pcat_read_stored_tracepoints(
		view->db, &view->arena, view->stored_tracepoint_names,
		view->stored_tracepoint_ids, &view->facts.tracepoints);
	if (!err)
		view->stored_tracepoint_names = 0;
	return err;
}

static int read_category(struct pcat_view *view, const char *category,
			 const struct pcat_tracepoints **tracepoints)
{
	struct pcat_tracepoints *read = pcat_map_get(&view->live_categories, category);
	int err = 0;

	if (!read) {
		read = pcat_new(&view->arena, struct pcat_tracepoints);
		if (!read || pcat_adopt(&view->arena, &category))
			return -ENOMEM;
		err = pcat_scan_tracepoints(view->diag, &view->arena, view->live_root,
					    category, read);
		if (!err)
			err = pcat_map_put(&view->arena, &view->live_categories, category,
					   read);
	}
	*tracepoints = read;
	return err;
}

int pcat_view_tracepoints(struct pcat_view *view, const char *category,
			  const struct pcat_tracepoints **tracepoints)
{
	int err;

	*tracepoints = &view->facts.tracepoints;
	if (!view->live_root)
		return pcat_load_stored_tracepoints(view);
	if (category && view->live_categories.used < MOST_CATEGORIES_READ_SINGLY)
		return read_category(view, category, tracepoints);
	err = pcat_scan_tracepoints(view->diag, &view->arena, view->live_root, NULL,
				    &view->facts.tracepoints);
	if (!err)
		view->live_root = NULL;
	return err;
}

static int define(struct pcat_arena *arena, const struct pcat_file *id,
		  const struct pcat_definition **defined)
{
	struct pcat_definition *definition = pcat_new(arena, struct pcat_definition);
	uint64_t number;

	if (!definition)
		return -ENOMEM;
	*definition = (struct pcat_definition){
		.name = id->name,
		.target = "tracepoint",
		.terms = "",
		.topic = pcat_copy_bytes(arena, id->name, strcspn(id->name, ":")),
	};
	if (pcat_parse_number(id->text, &number))
		definition->problem = "its id file in tracefs is damaged or unreadable";
	else
		definition->terms = pcat_format(arena, "config=0x%" PRIx64, number);
	*defined = definition;
	return definition->topic && definition->terms ? 0 : -ENOMEM;
}

int pcat_tracepoints_find(struct pcat_view *view, struct pcat_arena *arena,
			  const char *category, const char *name,
			  struct pcat_entries *entries)
{
	struct pcat_entry entry = { .source = PCAT_SOURCE_TRACEPOINT,
				    .generic_type = PCAT_OWN_TYPE };
	const char *wanted = category ? pcat_format(arena, "%s:%s", category, name) : "";
	const struct pcat_tracepoints *tracepoints;
	int err = pcat_view_tracepoints(view, category, &tracepoints);

	if (err)
		return err;
	if (!wanted || pcat_only_pmu(arena, &view->machine, "tracepoint", &entry.pmus))
		return -ENOMEM;
	pcat_for_each(id, &tracepoints->ids) {
		if (category && !pcat_equal_loosely(id->name, wanted))
			continue;
		if (define(arena, id, &entry.definition) ||
		    pcat_append(arena, entries, entry))
			return -ENOMEM;
	}
	return 0;
}

const char *pcat_tracepoints_hint(const struct pcat_view *view,
				  const struct pcat_tracepoints *tracepoints)
{
	bool is_unreadable = tracepoints->state == PCAT_TRACEFS_UNREADABLE;

	if (tracepoints->state == PCAT_TRACEFS_READ)
		return NULL;
	if (!pcat_view_is_host(view))
		return is_unreadable
			       ? "this machine's tracefs was unreadable, so its tracepoints are unknown"
			       : "this machine comes without tracepoints";
	return is_unreadable
		       ? "tracepoints are unknown, since only root may read /sys/kernel/tracing here"
		       : "tracepoints are unknown, since tracefs is not mounted (mount -t tracefs nodev /sys/kernel/tracing)";
}
