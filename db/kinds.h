/* Hardware kinds: what is stored once for all the machines that are alike. */
#pragma once

#include "base/set.h"
#include "db/tables.h"

/* What lists of machines show. */
struct pcat_db_summary {
	const char *arch;
	const char *cpu_id;
	const char *cpus;
	int64_t sockets;
	int64_t pmus;
};

struct pcat_db_kind {
	int64_t id;
	int64_t rules;	    /* the version of the rules that made its PMUs and bindings */
	const char *libpfm; /* the stamp of the libpfm4 that they needed, or NULL */
	struct pcat_bytes hardware;
};

/* A negative number stands for none; format and caps are JSON objects. */
struct pcat_db_pmu {
	int64_t position;
	const char *name;
	const char *family;
	int64_t index;
	int64_t socket;
	int64_t root_complex;
	const char *kind;
	const char *cpus;
	const char *domain;
	const char *identifier;
	const char *format;
	const char *caps;
};

/* A table's events for one target are on these PMUs, which may be none. */
struct pcat_binding {
	struct pcat_db_table table;
	struct pcat_db_target target;
	struct pcat_set pmus;
	struct pcat_set
		cores; /* on PMUs with mixed cores, the CPUs that the table is for */
};

struct pcat_bindings {
	struct pcat_binding *items;
	size_t count;
	size_t capacity;
};

struct pcat_db_ids {
	int64_t *items;
	size_t count;
	size_t capacity;
};

/* Sets the id, rules and libpfm of the kind with that hardware, or sets the id to 0. */
int pcat_db_find_kind(struct pcat_db *db, struct pcat_arena *arena,
		      struct pcat_db_kind *kind);
/* Adds a kind if its id is 0, and sets that; else empties it of PMUs and bindings. */
int pcat_db_put_kind(struct pcat_db *db, struct pcat_db_kind *kind,
		     const struct pcat_db_summary *summary);
/* Removes its PMUs, its bindings and the tables that only it used. */
int pcat_db_empty_kind(struct pcat_db *db, int64_t id);
int pcat_db_add_pmu(struct pcat_db *db, int64_t kind_id, const struct pcat_db_pmu *pmu);
/* The label is what the events view calls those PMUs. */
int pcat_db_add_binding(struct pcat_db *db, int64_t kind_id,
			const struct pcat_binding *binding, const char *label);
int pcat_db_remove_imported_bindings(struct pcat_db *db, int64_t kind_id);

int pcat_db_list_kinds(struct pcat_db *db, struct pcat_arena *arena,
		       struct pcat_db_ids *ids);
/* Reads the kind with that id, and the type numbers of one of its machines. */
int pcat_db_read_kind(struct pcat_db *db, struct pcat_arena *arena,
		      struct pcat_db_kind *kind, const char **types);
