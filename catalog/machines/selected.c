#include "catalog/machines/selected.h"

#include <string.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "catalog/machines/sql_views.h"
#include "catalog/machines/store.h"
#include "sysfs/pack.h"
#include "sysfs/scan/scan.h"

/* The records of a cached machine. */
enum {
	HEAD,
	HARDWARE,
	TRACEPOINT_NAMES,
	TRACEPOINT_IDS,
};

struct selection {
	struct pmucat *cat;
	struct pcat_view *view;
	bool has_offered_host; /* to the catalog */
};

static int digest_hardware(struct pcat_arena *arena, const struct pcat_facts *facts,
			   const char **kind)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer hardware = { 0 };

	pcat_pack_hardware(&hardware, facts);
	return pcat_digest_buffer(arena, &hardware, kind);
}

int pcat_use_machine(struct pcat_view *view, const struct pcat_found_machine *found)
{
	view->facts = found->facts;
	view->summary.location = found->location;
	return digest_hardware(&view->arena, &view->facts, &view->kind);
}

static int write_machine(struct pcat_arena *arena, const struct pcat_found_machine *found,
			 struct pcat_record_writer *writer)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer types = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer ids = { 0 };
	const struct pcat_facts *facts = &found->facts;
	const char *kind;

	pcat_pack_types(&types, facts);
	if (types.failed || digest_hardware(arena, facts, &kind))
		return -ENOMEM;
	pcat_put_string(&writer->bytes, facts->name);
	pcat_put_number(&writer->bytes, facts->origin);
	pcat_put_number(&writer->bytes, found->location);
	pcat_put_string(&writer->bytes, kind);
	pcat_put_string(&writer->bytes, types.bytes);
	pcat_end_record(writer);
	pcat_pack_hardware(&writer->bytes, facts);
	pcat_end_record(writer);
	pcat_pack_tracepoints(&writer->bytes, &ids, &facts->tracepoints);
	pcat_end_record(writer);
	pcat_buffer_add_bytes(&writer->bytes, ids.bytes, ids.length);
	pcat_end_record(writer);
	return ids.failed ? -ENOMEM : 0;
}

static int read_machine(struct pcat_cached *cached, struct pcat_view *view)
{
	struct pcat_bytes records[TRACEPOINT_IDS + 1];
	struct pcat_unpacker head;
	enum pcat_origin origin;
	const char *name;
	const char *types;
	int err = pcat_cached_read_all(cached, records, PCAT_COUNT(records));

	if (err)
		return err;
	head = pcat_unpacker_for(&view->arena, records[HEAD]);
	name = pcat_get_string(&head);
	origin = (enum pcat_origin)pcat_get_number(&head, PCAT_CAPTURED);
	view->summary.location =
		(enum pcat_location)pcat_get_number(&head, PCAT_AT_STOCK);
	view->kind = pcat_get_string(&head);
	types = pcat_get_string(&head);
	err = pcat_unpacker_finish(&head);
	if (!err)
		err = pcat_unpack_facts(&view->arena, records[HARDWARE], types,
					&view->facts);
	view->facts.name = name;
	view->facts.origin = origin;
	return err ? err
		   : pcat_unpack_tracepoints(&view->arena, records[TRACEPOINT_NAMES],
					     records[TRACEPOINT_IDS],
					     &view->facts.tracepoints);
}

/* A finder that sees no catalog where the view saw none. */
static struct pcat_finder finder_for(const struct selection *selection)
{
	return (struct pcat_finder){
		.cat = selection->cat,
		.has_opened = !selection->view->catalogs[PCAT_OF_USER].path
	};
}

static int build_named(void *context, struct pcat_record_writer *writer)
{
	const struct selection *selection = context;
	struct pcat_catalog_state *catalog = &selection->view->catalogs[PCAT_OF_USER];
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_FINDER struct pcat_finder finder = finder_for(selection);
	struct pcat_found_machine found;
	int err = pcat_find_machine(
		&finder, &arena, selection->cat->machine_name,
		PCAT_LOOK_AT(PCAT_AT_CATALOG) | PCAT_LOOK_AT(PCAT_AT_STOCK), &found);

	if (finder.db)
		pcat_confirm_catalog(finder.db, catalog);
	else if (catalog->path)
		catalog->stamp.is_unsettled = true;
	writer->is_transient = catalog->stamp.is_unsettled;
	return err ? err : write_machine(&arena, &found, writer);
}

static int select_named(struct pmucat *cat, struct pcat_view *view)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };
	const struct pcat_catalog_state *catalog = &view->catalogs[PCAT_OF_USER];
	struct selection selection = { .cat = cat, .view = view };
	struct pcat_cached cached = pcat_view_cached(view, build_named);
	int err = 0;

	cached.context = &selection;
	pcat_put_string(&key, cat->machine_name);
	pcat_put_string(&key, catalog->path);
	if (catalog->path)
		pcat_put_file_stamp(&key, &catalog->stamp);
	if (!catalog->stamp.is_unsettled)
		err = pcat_cached_set_key(&cached, "machine", &key);
	return err ? err : read_machine(&cached, view);
}

/* The view looks at the catalog again, or its own write would make it stale. */
static int offer_host(struct selection *selection, const struct pcat_facts *facts,
		      const char *stamp)
{
	int err = pcat_remember_host(selection->cat, facts, stamp);

	selection->has_offered_host = true;
	return err ? err : pcat_view_look_at_catalogs(selection->cat, selection->view);
}

/* Tells whether the catalog's row for the host says what a scan just did. */
static int compare_with_row(struct pcat_db *db, struct pcat_arena *arena,
			    const struct pcat_db_machine *row,
			    const struct pcat_facts *scanned, bool *are_same)
{
	struct pcat_facts stored;
	int err = pcat_unpack_stored(db, arena, row, &stored);

	return err ? err : pcat_compare_facts(&stored, scanned, are_same);
}

static int build_host(void *context, struct pcat_record_writer *writer)
{
	struct selection *selection = context;
	struct pcat_view *view = selection->view;
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_FINDER struct pcat_finder finder = finder_for(selection);
	struct pcat_found_machine host = { .location = PCAT_AT_HOST };
	struct pcat_db_machine row;
	const char *stamp = NULL;
	bool is_stored = false;
	int err = pcat_read_stored(&finder, &arena, PCAT_HOST_NAME, &row);

	if (err)
		return err;
	if (row.stamp && pcat_equal(row.stamp, view->host_stamp) &&
	    row.kind.rules == PCAT_RULES_VERSION) {
		err = pcat_unpack_stored(finder.db, &arena, &row, &host.facts);
		return err ? err : write_machine(&arena, &host, writer);
	}
	err = pcat_scan_host(selection->cat, &arena, &host.facts, &stamp);
	if (!err && !stamp && row.name)
		err = compare_with_row(finder.db, &arena, &row, &host.facts, &is_stored);
	if (err)
		return err;
	if (!pcat_equal(stamp, view->host_stamp))
		view->host_stamp = NULL;
	writer->is_transient = !view->host_stamp;
	pcat_finder_close(&finder);
	/* A scan that could not read everything must not replace one that could. */
	if (!is_stored && !(row.name && host.facts.met_io_error))
		err = offer_host(selection, &host.facts, stamp);
	return err ? err : write_machine(&arena, &host, writer);
}

int pcat_select_host(struct pmucat *cat, struct pcat_view *view)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };
	struct selection selection = { .cat = cat, .view = view };
	struct pcat_cached cached = pcat_view_cached(view, build_host);
	int err = pcat_scan_stamp(&cat->diag, &view->arena, cat->host_root,
				  &view->host_stamp);

	cached.context = &selection;
	view->live_root = cat->host_root;
	pcat_put_string(&key, view->host_stamp);
	if (!err && view->host_stamp)
		err = pcat_cached_set_key(&cached, "host", &key);
	if (!err)
		err = read_machine(&cached, view);
	if (err || selection.has_offered_host || view->catalogs[PCAT_OF_USER].has_host)
		return err;
	return offer_host(&selection, &view->facts, view->host_stamp);
}

static bool can_be_read_again(const char *path)
{
	struct stat status;

	return strcmp(path, "-") && (stat(path, &status) || S_ISREG(status.st_mode) ||
				     S_ISDIR(status.st_mode));
}

static int load_root(struct pmucat *cat, struct pcat_arena *arena,
		     struct pcat_found_machine *found)
{
	PCAT_SCOPED_FINDER struct pcat_finder finder = { .cat = cat };
	const char *anchored = cat->root_as_given;
	bool is_unmoved = !pcat_anchor_path(&cat->diag, arena, &anchored) &&
			  !strcmp(anchored, cat->root);

	/* Messages show the path as it was given, while that still leads to the root. */
	return pcat_find_machine(&finder, arena,
				 is_unmoved ? cat->root_as_given : cat->root,
				 PCAT_LOOK_AT(PCAT_AT_PATH), found);
}

static int select_path(struct pmucat *cat, struct pcat_view *view)
{
	struct pcat_found_machine found = { .location = PCAT_AT_PATH };
	bool is_pipe;
	int err;

	if (cat->piped_view) {
		found.facts = cat->piped_view->facts;
		err = pcat_view_lend(cat->piped_view, &view->arena);
		return err ? err : pcat_use_machine(view, &found);
	}
	is_pipe = !can_be_read_again(cat->root);
	err = load_root(cat, &view->arena, &found);
	if (!err)
		err = pcat_use_machine(view, &found);
	if (!err && is_pipe)
		err = pcat_view_lend(view, &cat->arena);
	if (!err && is_pipe)
		cat->piped_view = view;
	return err;
}

int pcat_select_machine(struct pmucat *cat, struct pcat_view *view)
{
	if (cat->root)
		return select_path(cat, view);
	if (cat->machine_name && strcmp(cat->machine_name, PCAT_HOST_NAME))
		return select_named(cat, view);
	return pcat_select_host(cat, view);
}

int pcat_check_selected(struct pmucat *cat, const struct pcat_view *view,
			bool *has_changed)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_found_machine now;
	const char *stamp = NULL;
	bool are_same = false;
	int err;

	*has_changed = false;
	if (view->host_stamp) {
		err = pcat_scan_stamp(&cat->diag, &arena, cat->host_root, &stamp);
		*has_changed = !pcat_equal(stamp, view->host_stamp);
		return err;
	}
	if (pcat_view_is_host(view))
		err = pcat_scan_host(cat, &arena, &now.facts, &stamp);
	else if (cat->root && !cat->piped_view)
		err = load_root(cat, &arena, &now);
	else
		return 0;
	if (!err)
		err = pcat_compare_facts(&now.facts, &view->facts, &are_same);
	*has_changed = !are_same || now.facts.origin != view->facts.origin ||
		       strcmp(now.facts.name, view->facts.name);
	return err;
}
