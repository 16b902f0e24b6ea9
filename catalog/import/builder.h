/* One import, held in memory: a format's loader fills it, and only then is it stored. */
#pragma once

#include "base/map.h"
#include "base/set.h"
#include "db/metrics.h"

/* A CPU that files which name none are for. */
struct pcat_import_cpu {
	const char *id;	 /* such as "GenuineIntel-6-8F", or a MIDR */
	const char *pmu; /* the machine's core PMU with that MIDR, or NULL */
};

struct pcat_machine;
struct pcat_member;

struct pcat_import_request {
	const struct pcat_machine *machine; /* that the CPUs are taken from, or NULL */
	PCAT_VECTOR(struct pcat_import_cpu) cpus;
	const char *core_pmu;	    /* the user's choice, or NULL */
	struct pcat_strings hybrid; /* the machine's core PMUs, if they share a CPU id */
	/* What to record of where the files come from; each may be NULL. */
	const char *origin;
	const char *commit;
	const char *date;
	/* May be NULL. Returns false to stop. */
	bool (*progress)(void *data, const char *step, uint64_t done, uint64_t total);
	void *progress_data;
};

struct pcat_import_target {
	struct pcat_db_target row; /* with the counts that the table states */
	struct pcat_set general;   /* the counters that its events name */
	struct pcat_set fixed;
	struct pcat_map events;	 /* by lower-case name */
	struct pcat_map metrics; /* by name */
	bool is_used;		 /* by an event, a metric or a latency */
};

struct pcat_import_table {
	struct pcat_db_table row;
	PCAT_VECTOR(struct pcat_definition *) definitions;
	struct pcat_metric_definitions metrics;
	struct pcat_latencies latencies;
	PCAT_VECTOR(struct pcat_import_target *) targets;
	struct pcat_map targets_by_name;
};

struct pcat_import_selector {
	struct pcat_import_table *table;
	struct pcat_db_selector row;
};

struct pcat_import {
	struct pcat_diag *diag;
	struct pcat_arena *arena; /* holds all of it */
	const struct pcat_import_request *request;
	/* While an archive is read, its members: "PATH/NAME" is then one of these. */
	const struct pcat_member *archive;
	const char *archive_path;

	/* The loader sets the first three, and the source and name before any table. */
	enum pcat_source source;
	const char *name; /* importing under the same name replaces */
	const char *version;
	const char *path;
	bool used_request; /* some table is for the request's CPUs */

	PCAT_VECTOR(struct pcat_import_table *) tables;
	struct pcat_map tables_by_name;
	PCAT_VECTOR(struct pcat_import_selector) selectors;
	struct pcat_strings warnings;
	size_t event_count;
	size_t metric_count; /* with the latencies */
	size_t file_count;
	size_t byte_count;
};

/* Names it "SOURCE", or "SOURCE-PART" if it is not the vendor's main collection. */
int pcat_import_name(struct pcat_import *import, enum pcat_source source,
		     const char *part);
/* The same for a file that names no CPU: "SOURCE[-PART]@CPU". Fails without a CPU. */
int pcat_import_name_for_request(struct pcat_import *import, enum pcat_source source,
				 const char *part);

/* Finds or adds a table; is_new may be NULL. The strings are copied. */
int pcat_import_table(struct pcat_import *import, const char *name, const char *version,
		      struct pcat_import_table **table, bool *is_new);
/* Finds or adds a target; NULL without memory. */
struct pcat_import_target *pcat_import_target(struct pcat_import *import,
					      struct pcat_import_table *table,
					      const char *name);
/* Copies the definition. A name with two meanings becomes unavailable. */
int pcat_import_add(struct pcat_import *import, struct pcat_import_table *table,
		    const struct pcat_definition *definition);

/* These copy too. Of two metrics with one name and target, the first stays. */
int pcat_import_add_metric(struct pcat_import *import, struct pcat_import_table *table,
			   const struct pcat_metric_definition *metric);
int pcat_import_add_latency(struct pcat_import *import, struct pcat_import_table *table,
			    struct pcat_latency latency);

/* The selector's strings are copied; its pattern must have been checked. */
int pcat_import_select(struct pcat_import *import, struct pcat_import_table *table,
		       struct pcat_db_selector selector);
/* Makes the table one for that CPU, or for all of the request's if it is NULL. */
int pcat_import_select_requested(struct pcat_import *import,
				 struct pcat_import_table *table,
				 const struct pcat_import_cpu *only,
				 const char *core_pmu);

/* Keeps the greater of this and the import's version so far. */
int pcat_import_note_date(struct pcat_import *import, uint64_t year, uint64_t month,
			  uint64_t day);
/* The same from places in a text, such as "2025", "Jan" and " 7". Ignores a bad date. */
int pcat_import_note_written_date(struct pcat_import *import, const char *year,
				  const char *month, const char *day);
#define pcat_import_warn(import, ...) \
	pcat_strings_add((import)->arena, &(import)->warnings, __VA_ARGS__)
/* Returns -ECANCELED if the caller wants no more. */
int pcat_import_report(struct pcat_import *import, const char *step, uint64_t done,
		       uint64_t total);

/* Writes it in place of any import of its name. */
int pcat_import_store(struct pcat_import *import, struct pcat_db *db);
