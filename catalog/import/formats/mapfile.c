#include "catalog/import/formats/mapfile.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/hardware/cpu_match.h"
#include "catalog/import/read/files.h"

enum column {
	CPU,
	VERSION,
	FILE_NAME,
	TYPE,
	ROLE,
	COLUMN_COUNT
};

static const char *const titles[COLUMN_COUNT] = { "Family-model", "Version", "Filename",
						  "EventType", "Core Role Name" };

struct reader {
	struct pcat_import *import;
	size_t positions[COLUMN_COUNT];
	struct pcat_strings cells; /* of the line */
};

/* Takes the next cell off *rest, in place. NULL if a quote is left open. */
static const char *take_cell(char **rest)
{
	char *cell = *rest;
	char *from = cell;
	char *to = cell;
	bool quoted = false;

	for (; *from && (quoted || *from != ','); from++) {
		if (*from != '"')
			*to++ = *from;
		else if (quoted && from[1] == '"')
			*to++ = *from++;
		else
			quoted = !quoted;
	}
	*rest = *from ? from + 1 : NULL;
	*to = '\0';
	return quoted ? NULL : pcat_trim(cell);
}

static int split_line(struct reader *reader, const struct pcat_map_row *row, char *line)
{
	reader->cells.count = 0;
	if (strlen(line) > PCAT_MAX_MAP_LINE || !pcat_is_printable(line, strlen(line)))
		return pcat_map_row_fail(
			reader->import, row,
			"the line is longer than %d bytes, or holds a control character",
			PCAT_MAX_MAP_LINE);
	while (line) {
		const char *cell = take_cell(&line);

		if (!cell)
			return pcat_map_row_fail(reader->import, row,
						 "a quote is not closed");
		if (pcat_append(reader->import->arena, &reader->cells, cell))
			return -ENOMEM;
	}
	return 0;
}

/* If the line is a header, notes where its columns are. */
static bool read_titles(struct reader *reader)
{
	size_t positions[COLUMN_COUNT];
	bool is_header = false;

	for (size_t column = 0; column < COLUMN_COUNT; column++)
		positions[column] = SIZE_MAX;
	pcat_for_each(cell, &reader->cells) {
		for (size_t column = 0; column < COLUMN_COUNT; column++) {
			if (!pcat_equal_nocase(*cell, titles[column]))
				continue;
			positions[column] = cell - reader->cells.items;
			is_header = true;
		}
	}
	if (is_header)
		memcpy(reader->positions, positions, sizeof(positions));
	return is_header;
}

static const char *cell_of(const struct reader *reader, enum column column)
{
	size_t position = reader->positions[column];

	return position < reader->cells.count ? reader->cells.items[position] : "";
}

static bool leaves_folder(const char *path)
{
	return !strcmp(path, "..") || pcat_after_prefix(path, "../") ||
	       strstr(path, "/../") || pcat_has_suffix(path, "/..");
}

static int add_row(struct reader *reader, struct pcat_map_row row,
		   struct pcat_map_rows *rows)
{
	struct pcat_import *import = reader->import;

	row.cpu = cell_of(reader, CPU);
	row.version = cell_of(reader, VERSION);
	row.file = cell_of(reader, FILE_NAME);
	row.file += strspn(row.file, "/");
	row.type = cell_of(reader, TYPE);
	row.role = cell_of(reader, ROLE);
	if (!*row.cpu || !*row.file || !*row.type)
		return pcat_map_row_fail(
			import, &row,
			"expected a CPU, a version, a path and a type, separated by commas");
	if (leaves_folder(row.file))
		return pcat_map_row_fail(import, &row, "'%s' leads out of the folder",
					 row.file);
	if (rows->count >= PCAT_MAX_IMPORT_SELECTORS)
		return pcat_map_row_fail(import, &row, "more than the limit of %d rows",
					 PCAT_MAX_IMPORT_SELECTORS);
	return pcat_append(import->arena, rows, row);
}

int pcat_mapfile_load(struct pcat_import *import, const char *folder,
		      struct pcat_map_rows *rows)
{
	struct reader reader = { .import = import, .positions = { 0, 1, 2, 3, 6 } };
	struct pcat_map_row row = { .path = pcat_import_join(import, folder,
							     PCAT_MAPFILE) };
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	int err = pcat_import_read(import, row.path, &text);
	char *rest = err ? NULL : pcat_buffer_copy(&text, import->arena);

	*rows = (struct pcat_map_rows){ 0 };
	if (!err && !rest)
		return -ENOMEM;
	while (!err && rest) {
		char *line = pcat_trim(strsep(&rest, "\n"));

		row.line++;
		if (*line == '#' || !line[strspn(line, ", \t\"")])
			continue;
		err = split_line(&reader, &row, line);
		if (!err && !read_titles(&reader))
			err = add_row(&reader, row, rows);
	}
	return err;
}

int pcat_mapfile_select(struct pcat_import *import, const struct pcat_map_row *row,
			struct pcat_import_table *table, struct pcat_db_selector selector)
{
	const char *problem = NULL;
	uint64_t midr;
	int err = 0;

	if (selector.method != PCAT_SELECT_BY_MIDR)
		err = pcat_check_pattern(row->cpu, &problem);
	else if (pcat_parse_number(row->cpu, &midr) || midr > UINT32_MAX)
		problem = "a MIDR is a number such as 0x410fd0c0";
	if (err)
		return err;
	if (problem)
		return pcat_map_row_fail(import, row, "cannot use the CPU '%s': %s",
					 row->cpu, problem);
	selector.pattern = row->cpu;
	return pcat_import_select(import, table, selector);
}

int pcat_mapfile_warn_absent(struct pcat_import *import, const char *folder,
			     const struct pcat_strings *absent)
{
	if (!absent->count)
		return 0;
	return pcat_import_warn(
		import,
		"%s: %zu of the folders that " PCAT_MAPFILE
		" names %s absent, such as %s; those CPUs get no events from it",
		folder, absent->count, absent->count == 1 ? "is" : "are",
		absent->items[0]);
}
