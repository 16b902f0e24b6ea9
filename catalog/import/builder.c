#include "catalog/import/builder.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/import/versions.h"
#include "catalog/sources/sources.h"
#include "db/imports.h"

#define EVENTS_PER_REPORT 1024

int pcat_import_name(struct pcat_import *import, enum pcat_source source,
		     const char *part)
{
	import->source = source;
	import->name = pcat_format(import->arena, "%s%s%s", pcat_source_name(source),
				   part ? "-" : "", part ? part : "");
	return import->name ? 0 : -ENOMEM;
}

int pcat_import_name_for_request(struct pcat_import *import, enum pcat_source source,
				 const char *part)
{
	const struct pcat_import_request *request = import->request;
	PCAT_SCOPED_BUFFER struct pcat_buffer name = { 0 };

	if (!request->cpus.count)
		return pcat_fail(
			import->diag, -EINVAL,
			"%s: the file names no CPU, and the machine does not tell its own; give one with --cpu",
			import->path);
	if (pcat_import_name(import, source, part))
		return -ENOMEM;
	pcat_buffer_add(&name, import->name);
	pcat_for_each(cpu, &request->cpus)
		pcat_buffer_printf(&name, "%c%s", cpu == request->cpus.items ? '@' : '+',
				   cpu->id);
	import->name = pcat_buffer_copy(&name, import->arena);
	import->used_request = true;
	return import->name ? 0 : -ENOMEM;
}

int pcat_import_table(struct pcat_import *import, const char *name, const char *version,
		      struct pcat_import_table **table, bool *is_new)
{
	struct pcat_import_table *found = pcat_map_get(&import->tables_by_name, name);
	struct pcat_arena *arena = import->arena;

	if (is_new)
		*is_new = !found;
	if (!found) {
		found = pcat_new(arena, struct pcat_import_table);
		if (!found || pcat_adopt(arena, &name) || pcat_adopt(arena, &version) ||
		    pcat_map_put(arena, &import->tables_by_name, name, found) ||
		    pcat_append(arena, &import->tables, found))
			return -ENOMEM;
		/* '-' sorts before '/', so "intel-PART/..." wins over "intel/...". */
		found->row = (struct pcat_db_table){
			.source = import->source,
			.name = pcat_format(arena, "%s/%s", import->name, name),
			.version = version,
		};
		if (!found->row.name)
			return -ENOMEM;
	}
	*table = found;
	return 0;
}

struct pcat_import_target *pcat_import_target(struct pcat_import *import,
					      struct pcat_import_table *table,
					      const char *name)
{
	struct pcat_import_target *target = pcat_map_get(&table->targets_by_name, name);

	if (target)
		return target;
	target = pcat_new(import->arena, struct pcat_import_target);
	if (!target || pcat_adopt(import->arena, &name) ||
	    pcat_map_put(import->arena, &table->targets_by_name, name, target) ||
	    pcat_append(import->arena, &table->targets, target))
		return NULL;
	target->row.name = name;
	return target;
}

static bool can_be_spelled(const char *name)
{
	for (; *name; name++) {
		if (!pcat_is_letter(*name) && !pcat_is_digit(*name) &&
		    !strchr("_-.", *name))
			return false;
	}
	return true;
}

static int note_repeat(struct pcat_import *import, const struct pcat_import_table *table,
		       struct pcat_definition *first,
		       const struct pcat_definition *second)
{
	if (first->problem || !strcmp(first->terms, second->terms))
		return 0;
	first->problem =
		pcat_format(import->arena, "its table defines it twice, as %s and as %s",
			    first->terms, second->terms);
	if (!first->problem)
		return -ENOMEM;
	return pcat_import_warn(import, "%s: %s is unavailable: %s", table->row.name,
				first->name, first->problem);
}

int pcat_import_add(struct pcat_import *import, struct pcat_import_table *table,
		    const struct pcat_definition *definition)
{
	struct pcat_import_target *target =
		pcat_import_target(import, table, definition->target);
	struct pcat_arena *arena = import->arena;
	char *key = pcat_copy(arena, definition->name);
	struct pcat_definition *copy;

	if (!target || !key)
		return -ENOMEM;
	if (import->event_count >= PCAT_MAX_IMPORT_EVENTS)
		return pcat_fail(import->diag, -EFBIG,
				 "%s: more than the limit of %d events", import->path,
				 PCAT_MAX_IMPORT_EVENTS);
	for (char *letter = key; *letter; letter++)
		*letter = pcat_lower(*letter);
	copy = pcat_map_get(&target->events, key);
	if (copy)
		return note_repeat(import, table, copy, definition);
	copy = pcat_new(arena, struct pcat_definition);
	if (!copy)
		return -ENOMEM;
	*copy = *definition;
	if (!copy->problem && !can_be_spelled(copy->name))
		copy->problem = "its name cannot be written in a spec; use its terms";
	if (pcat_definition_adopt(arena, copy) ||
	    pcat_map_put(arena, &target->events, key, copy))
		return -ENOMEM;
	import->event_count++;
	target->is_used = true;
	return pcat_append(arena, &table->definitions, copy);
}

static int count_metric(struct pcat_import *import, struct pcat_import_target *target)
{
	target->is_used = true;
	if (++import->metric_count > PCAT_MAX_IMPORT_EVENTS)
		return pcat_fail(import->diag, -EFBIG,
				 "%s: more than the limit of %d metrics", import->path,
				 PCAT_MAX_IMPORT_EVENTS);
	return 0;
}

int pcat_import_add_metric(struct pcat_import *import, struct pcat_import_table *table,
			   const struct pcat_metric_definition *metric)
{
	struct pcat_import_target *target =
		pcat_import_target(import, table, metric->target);
	struct pcat_metric_definition copy = *metric;

	if (!target)
		return -ENOMEM;
	if (pcat_map_get(&target->metrics, metric->name))
		return 0;
	if (pcat_metric_definition_adopt(import->arena, &copy) ||
	    pcat_map_put(import->arena, &target->metrics, copy.name, target) ||
	    pcat_append(import->arena, &table->metrics, copy))
		return -ENOMEM;
	return count_metric(import, target);
}

int pcat_import_add_latency(struct pcat_import *import, struct pcat_import_table *table,
			    struct pcat_latency latency)
{
	struct pcat_import_target *target =
		pcat_import_target(import, table, latency.target);

	if (!target || pcat_adopt(import->arena, &latency.event))
		return -ENOMEM;
	latency.target = target->row.name;
	if (pcat_append(import->arena, &table->latencies, latency))
		return -ENOMEM;
	return count_metric(import, target);
}

int pcat_import_select(struct pcat_import *import, struct pcat_import_table *table,
		       struct pcat_db_selector selector)
{
	struct pcat_import_selector added = { table, selector };

	if (import->selectors.count >= PCAT_MAX_IMPORT_SELECTORS)
		return pcat_fail(import->diag, -EFBIG,
				 "%s: more than the limit of %d CPU and device patterns",
				 import->path, PCAT_MAX_IMPORT_SELECTORS);
	if (pcat_adopt(import->arena, &added.row.pattern) ||
	    pcat_adopt(import->arena, &added.row.core_pmu))
		return -ENOMEM;
	return pcat_append(import->arena, &import->selectors, added);
}

static int select_cpu(struct pcat_import *import, struct pcat_import_table *table,
		      const char *id, const char *core_pmu)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer literal = { 0 };
	struct pcat_db_selector selector = { .method = PCAT_SELECT_BY_MIDR,
					     .pattern = id,
					     .core_pmu = core_pmu };
	uint64_t midr;

	/* A number may be a MIDR, or POWER's id, so it is tried as both. */
	if (!pcat_parse_number(id, &midr)) {
		int err = pcat_import_select(import, table, selector);

		if (err)
			return err;
	}
	for (; *id; id++)
		pcat_buffer_printf(&literal, "%s%c",
				   strchr("\\.[()*+?{|^$", *id) ? "\\" : "", *id);
	selector.method = PCAT_SELECT_BY_CPU_ID;
	selector.pattern = pcat_buffer_text(&literal);
	return selector.pattern ? pcat_import_select(import, table, selector) : -ENOMEM;
}

int pcat_import_select_requested(struct pcat_import *import,
				 struct pcat_import_table *table,
				 const struct pcat_import_cpu *only, const char *core_pmu)
{
	pcat_for_each(cpu, &import->request->cpus) {
		int err = only && only != cpu
				  ? 0
				  : select_cpu(import, table, cpu->id, core_pmu);

		if (err)
			return err;
	}
	return 0;
}

int pcat_import_note_date(struct pcat_import *import, uint64_t year, uint64_t month,
			  uint64_t day)
{
	const char *date;

	if (year > 9999 || month > 12 || day > 31)
		return 0;
	date = pcat_format(import->arena, "%04" PRIu64 "-%02" PRIu64 "-%02" PRIu64, year,
			   month, day);
	if (!date)
		return -ENOMEM;
	if (!import->version || strcmp(date, import->version) > 0)
		import->version = date;
	return 0;
}

int pcat_import_note_written_date(struct pcat_import *import, const char *year,
				  const char *month, const char *day)
{
	static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
	const char *found = memmem(months, sizeof(months), month, 3);
	uint64_t year_number;
	uint64_t day_number;

	day += *day == ' ';
	if (!found || pcat_read_digits(&year, 10, &year_number) ||
	    pcat_read_digits(&day, 10, &day_number))
		return 0;
	return pcat_import_note_date(import, year_number, (found - months) / 3 + 1,
				     day_number);
}

int pcat_import_report(struct pcat_import *import, const char *step, uint64_t done,
		       uint64_t total)
{
	const struct pcat_import_request *request = import->request;

	if (!request->progress ||
	    request->progress(request->progress_data, step, done, total))
		return 0;
	return pcat_fail(import->diag, -ECANCELED,
			 "the import was stopped, and the catalog is as it was");
}

static int store_target(struct pcat_db *db, int64_t table_id,
			const struct pcat_import_target *target)
{
	struct pcat_db_target row = target->row;

	if (!target->is_used)
		return 0;
	if (!row.general_counters) {
		pcat_set_for_each(counter, &target->general)
			row.general_counters = counter + 1;
	}
	if (!row.fixed_counters)
		row.fixed_counters = (int)pcat_set_count(&target->fixed);
	return pcat_db_add_target(db, table_id, &row);
}

static int store_table(struct pcat_import *import, struct pcat_db *db,
		       struct pcat_import_table *table, size_t *stored)
{
	int err = pcat_db_add_table(db, &table->row, pcat_source_rank(table->row.source));

	for (size_t i = 0; !err && i < table->targets.count; i++)
		err = store_target(db, table->row.id, table->targets.items[i]);
	for (size_t i = 0; !err && i < table->metrics.count; i++)
		err = pcat_db_add_metric(db, table->row.id, &table->metrics.items[i]);
	for (size_t i = 0; !err && i < table->latencies.count; i++)
		err = pcat_db_add_latency(db, table->row.id, &table->latencies.items[i]);
	for (size_t i = 0; !err && i < table->definitions.count; i++) {
		err = pcat_db_add_definition(db, table->row.id,
					     table->definitions.items[i]);
		if (!err && (++*stored % EVENTS_PER_REPORT == 0 ||
			     *stored == import->event_count))
			err = pcat_import_report(import, "storing", *stored,
						 import->event_count);
	}
	return err;
}

int pcat_import_store(struct pcat_import *import, struct pcat_db *db)
{
	const struct pcat_import_request *request = import->request;
	struct pcat_db_import row = { .name = import->name,
				      .source = import->source,
				      .version = import->version,
				      .path = request->origin ? request->origin
							      : import->path,
				      .commit = request->commit,
				      .date = request->date,
				      .importer = pcat_importer_version(import->source) };
	size_t stored = 0;
	bool existed;
	int err = pcat_db_remove_import(db, import->name, &existed);

	if (!err)
		err = pcat_db_add_import(db, &row);
	for (size_t i = 0; !err && i < import->tables.count; i++) {
		import->tables.items[i]->row.import_id = row.id;
		err = store_table(import, db, import->tables.items[i], &stored);
	}
	for (size_t i = 0; !err && i < import->selectors.count; i++) {
		struct pcat_import_selector *selector = &import->selectors.items[i];

		selector->row.table = selector->table->row;
		err = pcat_db_add_selector(db, &selector->row);
	}
	return err;
}
