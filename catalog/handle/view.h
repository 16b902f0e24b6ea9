/* One machine with all that its names can come from, as it was at one moment. */
#pragma once

#include "catalog/encode/memo.h"
#include "catalog/handle/handle.h"
#include "catalog/index/index.h"
#include "catalog/machines/summary.h"
#include "sysfs/machine/topology.h"

struct pcat_view {
	struct pcat_arena arena;
	struct pcat_diag *diag;
	struct pcat_facts facts;
	struct pcat_machine machine;
	struct pcat_parts sockets;
	struct pcat_strings socket_cpus; /* the same, as text */
	struct pmucat_machine summary;
	struct pcat_strings warnings;

	/* Its kind in the catalog, if the stored bindings are current; else 0. */
	int64_t kind_id;
	/* Open only while loading, or while a short-lived handle lasts. */
	struct pcat_db *db;
	struct pcat_db *system_db;

	/* Where the tracepoints are, until they are in the facts: see tracepoints.h. */
	const char *live_root;
	struct pcat_map live_categories;
	int64_t stored_tracepoint_names;
	int64_t stored_tracepoint_ids;

	struct pcat_index index;
	struct pcat_user_names user_names;
	struct pcat_libpfm_source *libpfm; /* NULL until it is needed */
	struct pcat_inventory *inventory;  /* likewise */
	/* What libpfm4 gave when the kind was stored, if it would still: see stored.h. */
	const char *libpfm_stamp;
	struct pcat_entries stored_libpfm;
	struct pcat_memo memo;
};

int pcat_view_load(struct pmucat *cat, struct pcat_view **view);
void pcat_view_free(struct pcat_view *view);
bool pcat_view_is_host(const struct pcat_view *view);
