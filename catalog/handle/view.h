/*
 * One machine with all that its names can come from, as it was at one moment. A refresh
 * replaces the whole view. Lists that point into a view keep it alive.
 */
#pragma once

#include <stdatomic.h>

#include "base/watch.h"
#include "catalog/cache/cached.h"
#include "catalog/handle/catalogs.h"
#include "db/kinds.h"
#include "sysfs/machine/topology.h"

enum pcat_location {
	PCAT_AT_HOST,
	PCAT_AT_PATH,
	PCAT_AT_CATALOG,
	PCAT_AT_STOCK,
};

struct pmucat_machine {
	const char *name;
	const char *origin;
	enum pcat_location location;
	struct pcat_db_summary hardware;
};

struct pcat_view {
	atomic_size_t references;
	struct pcat_arena arena;
	/* The handle's, so not for use by a list, which may outlive the handle. */
	struct pcat_diag *diag;
	const struct pcat_cache *cache;
	const struct pcat_work_check *work_check;

	struct pcat_facts facts;
	struct pcat_machine machine;
	const char *kind; /* the digest of its hardware */
	struct pcat_parts sockets;
	struct pcat_strings socket_cpus; /* the same, as text */
	struct pmucat_machine summary;
	const char *live_root; /* where to read the host's tracepoints; else NULL */
	struct pcat_strings warnings;
	bool was_asked_by_type; /* a spec has named a PMU by its type number */

	/* What pmucat_is_stale() compares. */
	struct pcat_watch files;
	const char *host_stamp; /* NULL unless it is the host, and has one */
	struct pcat_catalog_state catalogs[PCAT_OWNER_COUNT];

	struct pcat_bindings bindings; /* its imported tables, in order of precedence */
	struct pcat_index *index;
	/* Whatever else comes from the tables must then be of the same revision. */
	bool has_read_tables;
	struct pcat_user_names *user_names;
	PCAT_VECTOR(const struct pcat_metric_entry *) user_metrics;

	/* These are NULL until they are needed. */
	struct pcat_libpfm_installation *libpfm_installation;
	struct pcat_libpfm_source *libpfm;
	struct pcat_listing *listing;
	struct pcat_metric_library *metrics;
};

#define PCAT_SCOPED_VIEW PCAT_CLEANUP(pcat_view_release)

/* An empty view with one reference, or NULL without memory. */
struct pcat_view *pcat_view_new(struct pmucat *cat);
/* Keeps the view alive until the arena is released. */
int pcat_view_lend(struct pcat_view *view, struct pcat_arena *arena);
/* Gives up one reference, and sets *view to NULL. */
void pcat_view_release(struct pcat_view **view);

bool pcat_view_is_host(const struct pcat_view *view);
/* Whether a catalog, an alias file or libpfm4 may differ from what the view read. */
bool pcat_view_sees_change(const struct pcat_view *view);

/* Fails with -ECANCELED if the program wants a call that holds these bytes to give up. */
int pcat_check_work(const struct pcat_view *view, size_t bytes);

/* Cached data with no key yet, which lasts as the view does. build gets the view. */
struct pcat_cached pcat_view_cached(struct pcat_view *view,
				    int (*build)(void *, struct pcat_record_writer *));

/* Notes the state of each catalog, and watches its file. This starts the view's watch. */
int pcat_view_look_at_catalogs(struct pmucat *cat, struct pcat_view *view);
