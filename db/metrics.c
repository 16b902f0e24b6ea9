#include "db/metrics.h"

#include "db/connection.h"

#define METRIC_COLUMNS                                                               \
	"name, target, formula, description, long_description, unit, metric_groups," \
	" threshold, parent, problem, scale, level, grouping, per_core"

const char **pcat_metric_string(struct pcat_metric_definition *definition,
				size_t position)
{
	const char **const strings[PCAT_METRIC_STRING_COUNT] = {
		&definition->name,
		&definition->target,
		&definition->formula,
		&definition->description,
		&definition->long_description,
		&definition->unit,
		&definition->groups,
		&definition->threshold,
		&definition->parent,
		&definition->problem,
	};

	return strings[position];
}

int pcat_metric_definition_adopt(struct pcat_arena *arena,
				 struct pcat_metric_definition *definition)
{
	for (size_t i = 0; i < PCAT_METRIC_STRING_COUNT; i++) {
		if (pcat_adopt(arena, pcat_metric_string(definition, i)))
			return -ENOMEM;
	}
	return 0;
}

int pcat_db_add_metric(struct pcat_db *db, int64_t table_id,
		       const struct pcat_metric_definition *definition)
{
	return pcat_db_run(db,
			   "INSERT INTO metric (table_id, " METRIC_COLUMNS ")"
			   " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			   "ittttttttttriii", table_id, definition->name,
			   definition->target, definition->formula,
			   definition->description, definition->long_description,
			   definition->unit, definition->groups, definition->threshold,
			   definition->parent, definition->problem,
			   definition->scale != 0 ? definition->scale : 1.0,
			   (int64_t)definition->level, (int64_t)definition->grouping,
			   (int64_t)definition->per_core);
}

int pcat_db_add_latency(struct pcat_db *db, int64_t table_id,
			const struct pcat_latency *latency)
{
	return pcat_db_run(db, "INSERT INTO latency VALUES (?, ?, ?, ?)", "ittr",
			   table_id, latency->event, latency->target, latency->cycles);
}

static void read_metric(struct pcat_query *query, struct pcat_arena *arena,
			struct pcat_metric_definition *definition)
{
	int64_t grouping;

	definition->name = pcat_column_text(query, arena);
	definition->target = pcat_column_text(query, arena);
	definition->formula = pcat_column_text(query, arena);
	definition->description = pcat_column_optional_text(query, arena);
	definition->long_description = pcat_column_optional_text(query, arena);
	definition->unit = pcat_column_optional_text(query, arena);
	definition->groups = pcat_column_optional_text(query, arena);
	definition->threshold = pcat_column_optional_text(query, arena);
	definition->parent = pcat_column_optional_text(query, arena);
	definition->problem = pcat_column_optional_text(query, arena);
	definition->scale = pcat_column_real(query);
	definition->level = (int)(pcat_column_int(query) & 0xff);
	grouping = pcat_column_int(query);
	definition->grouping = grouping >= 0 && grouping < PCAT_GROUPING_COUNT
				       ? (enum pcat_grouping)grouping
				       : PCAT_GROUP_NEVER;
	definition->per_core = pcat_column_int(query);
}

int pcat_db_read_metrics(struct pcat_db *db, struct pcat_arena *arena, int64_t table_id,
			 struct pcat_metric_definitions *definitions)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT " METRIC_COLUMNS " FROM metric WHERE table_id = ? ORDER BY id",
		"i", table_id);

	while (pcat_query_next(&query)) {
		struct pcat_metric_definition definition = { 0 };

		read_metric(&query, arena, &definition);
		pcat_query_note(&query, pcat_append(arena, definitions, definition));
	}
	return query.err;
}

int pcat_db_read_latencies(struct pcat_db *db, struct pcat_arena *arena, int64_t table_id,
			   struct pcat_latencies *latencies)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db, "SELECT event, target, cycles FROM latency WHERE table_id = ?", "i",
		table_id);

	while (pcat_query_next(&query)) {
		struct pcat_latency latency = { .event =
							pcat_column_text(&query, arena) };

		latency.target = pcat_column_text(&query, arena);
		latency.cycles = pcat_column_real(&query);
		pcat_query_note(&query, pcat_append(arena, latencies, latency));
	}
	return query.err;
}
