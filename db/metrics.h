/* The metrics of imported tables, and the retirement latencies that they use. */
#pragma once

#include "db/tables.h"

/* When a metric's events must not share a group. Catalogs store the numbers. */
enum pcat_grouping {
	PCAT_GROUP_FREELY = 0,
	PCAT_GROUP_NEVER = 1,
	PCAT_GROUP_UNLESS_SMT = 2,
	PCAT_GROUP_UNLESS_WATCHDOG = 3,
	PCAT_GROUP_UNLESS_WATCHDOG_AND_THRESHOLD = 4,
	PCAT_GROUPING_COUNT,
};

/*
 * What a source says of a metric. Strings other than name, target and formula may be
 * NULL. Every formula is in Linux's language, into which importers translate the others.
 */
struct pcat_metric_definition {
	const char *name;
	const char *target; /* a PMU or family; "" for the core PMUs */
	const char *formula;
	const char *description;
	const char *long_description;
	const char *unit;
	const char *groups;    /* with ';' between them */
	const char *threshold; /* a formula over unscaled metrics */
	const char *parent;    /* in the top-down tree */
	const char *problem;   /* why it cannot be used on any machine */
	double scale;	       /* multiplies the formula's value; 0 stands for 1 */
	int level;	       /* in the top-down tree, from 1; or 0 */
	enum pcat_grouping grouping;
	bool per_core; /* '?' in the formula runs over a chip's cores, not over chips */
};

/* The mean retirement latency of an event, which a formula writes as EVENT:R. */
struct pcat_latency {
	const char *event;
	const char *target;
	double cycles;
};

struct pcat_metric_definitions {
	struct pcat_metric_definition *items;
	size_t count;
	size_t capacity;
};

struct pcat_latencies {
	struct pcat_latency *items;
	size_t count;
	size_t capacity;
};

#define PCAT_METRIC_STRING_COUNT 10

/* Each of the definition's strings, for code that treats them all alike. */
const char **pcat_metric_string(struct pcat_metric_definition *definition,
				size_t position);
/* Replaces the definition's strings by copies in the arena. */
int pcat_metric_definition_adopt(struct pcat_arena *arena,
				 struct pcat_metric_definition *definition);

/*
 * The table needs a target row for each target of these. They are removed with their
 * table, by pcat_db_remove_unused_tables().
 */
int pcat_db_add_metric(struct pcat_db *db, int64_t table_id,
		       const struct pcat_metric_definition *definition);
int pcat_db_add_latency(struct pcat_db *db, int64_t table_id,
			const struct pcat_latency *latency);

/* These append a table's rows, in the order of adding. */
int pcat_db_read_metrics(struct pcat_db *db, struct pcat_arena *arena, int64_t table_id,
			 struct pcat_metric_definitions *definitions);
int pcat_db_read_latencies(struct pcat_db *db, struct pcat_arena *arena, int64_t table_id,
			   struct pcat_latencies *latencies);
