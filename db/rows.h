/* Rows that more than one file of db/ reads. */
#pragma once

#include "db/connection.h"
#include "db/tables.h"

/* Of an event_table called t, for pcat_column_table(). */
#define PCAT_TABLE_COLUMNS "t.id, t.import_id, t.source, t.name, t.version"

void pcat_column_table(struct pcat_query *query, struct pcat_arena *arena,
		       struct pcat_db_table *table);
