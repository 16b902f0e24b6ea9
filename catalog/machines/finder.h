/* The one way from a name or a path to a machine's facts. */
#pragma once

#include "catalog/handle/view.h"
#include "db/machines.h"

/* Set cat, and leave the rest zero. The catalog is opened when a name is looked up. */
struct pcat_finder {
	struct pmucat *cat;
	struct pcat_db *db; /* the finder closes it */
	bool has_opened;    /* then a NULL db means that there is no catalog */
};

#define PCAT_SCOPED_FINDER PCAT_CLEANUP(pcat_finder_close)

/* Unlocks the catalog. The finder can be used again. */
void pcat_finder_close(struct pcat_finder *finder);

struct pcat_found_machine {
	struct pcat_facts facts;
	enum pcat_location location;
};

#define PCAT_LOOK_AT(location) (1U << (location))
#define PCAT_LOOK_EVERYWHERE (~0U)

/*
 * Tries the host, the catalog, the stock machines and paths, as far as locations allows.
 */
int pcat_find_machine(struct pcat_finder *finder, struct pcat_arena *arena,
		      const char *word, unsigned int locations,
		      struct pcat_found_machine *found);

/* Sets stored->name to NULL if the catalog has no such machine. */
int pcat_read_stored(struct pcat_finder *finder, struct pcat_arena *arena,
		     const char *name, struct pcat_db_machine *stored);
/* Unpacks a stored machine, without its tracepoints. */
int pcat_unpack_stored(struct pcat_db *db, struct pcat_arena *arena,
		       const struct pcat_db_machine *stored, struct pcat_facts *facts);

/*
 * Scans the host, without its tracepoints. Sets *stamp to a word that changes when the
 * host does, or to NULL if another scan might find something else all the same.
 */
int pcat_scan_host(struct pmucat *cat, struct pcat_arena *arena, struct pcat_facts *facts,
		   const char **stamp);
