/* Stored machines. */
#pragma once

#include "db/kinds.h"

struct pcat_db_machine {
	const char *name;
	const char *origin;
	const char *types;
	const char *stamp; /* the host's, or NULL */
	struct pcat_db_kind kind;
	/* For pcat_db_read_bytes(), or 0 if its tracepoints are not stored. */
	int64_t tracepoint_names;
	int64_t tracepoint_ids;
};

struct pcat_db_listed_machine {
	const char *name;
	const char *origin;
	struct pcat_db_summary summary;
};

struct pcat_db_machine_list {
	struct pcat_db_listed_machine *items;
	size_t count;
	size_t capacity;
};

/* Stores the bytes unless they are there already. */
int pcat_db_share_bytes(struct pcat_db *db, struct pcat_bytes bytes, int64_t *id);
int pcat_db_read_bytes(struct pcat_db *db, struct pcat_arena *arena, int64_t id,
		       struct pcat_bytes *bytes);

/* Adds or replaces a machine, of whose kind only the id is used. */
int pcat_db_put_machine(struct pcat_db *db, const struct pcat_db_machine *machine);
int pcat_db_remove_machine(struct pcat_db *db, const char *name, bool *existed);
/* Sets the name to NULL if there is no such machine. */
int pcat_db_read_machine(struct pcat_db *db, struct pcat_arena *arena, const char *name,
			 struct pcat_db_machine *machine);
/* In order of their names. */
int pcat_db_list_machines(struct pcat_db *db, struct pcat_arena *arena,
			  struct pcat_db_machine_list *machines);
