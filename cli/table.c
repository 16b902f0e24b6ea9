#include "cli/table.h"

#include <libsmartcols.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output.h"
#include "cli/records/json.h"

/* The share of the terminal that a column which can shrink tries to keep. */
#define SHRINKING_SHARE 0.3

struct table {
	struct libscols_table *cells;
	struct libscols_line *row;
	const struct column *columns;
	size_t count;
	bool needs_locale;
	bool is_used[];
};

struct table *table_new(const struct column *columns, size_t count)
{
	struct table *table = must(calloc(1, sizeof(*table) + count * sizeof(bool)));

	table->cells = must(scols_new_table());
	table->columns = columns;
	table->count = count;
	for (size_t i = 0; i < count; i++) {
		int flags = (columns[i].is_number ? SCOLS_FL_RIGHT : 0) |
			    (columns[i].wraps ? SCOLS_FL_WRAP : 0) |
			    (columns[i].is_cut ? SCOLS_FL_TRUNC : 0);
		bool shrinks = columns[i].wraps || columns[i].is_cut;
		struct libscols_column *column = must(
			scols_table_new_column(table->cells, columns[i].heading,
					       shrinks ? SHRINKING_SHARE : 0, flags));

		scols_cell_set_color(scols_column_get_header(column), "bold");
	}
	return table;
}

void table_add_row(struct table *table)
{
	table->row = must(scols_table_new_line(table->cells, NULL));
}

void table_set(struct table *table, size_t column, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	must(text);
	/* libsmartcols escapes the other control characters. */
	for (char *at = text; *at; at++) {
		if (*at == '\n' || *at == '\t')
			*at = ' ';
		table->needs_locale |= (*at & 0x80) != 0;
	}
	table->is_used[column] |= *text != '\0';
	scols_line_refer_data(table->row, column, text);
}

void table_finish(struct table *table, FILE *file)
{
	for (size_t i = 0; i < table->count; i++) {
		struct libscols_column *column = scols_table_get_column(table->cells, i);

		if (table->columns[i].is_optional && !table->is_used[i])
			scols_column_set_flags(column, SCOLS_FL_HIDDEN);
	}
	/* Loading a locale is a good part of a short run, so it waits for a reason. */
	if (table->needs_locale)
		setlocale(LC_CTYPE, "");
	scols_table_set_stream(table->cells, file);
	scols_table_enable_colors(table->cells, wants_colour(file));
	scols_table_set_column_separator(table->cells, "  ");
	if (table->row && scols_print_table(table->cells) && !ferror(file))
		must(NULL);
	scols_unref_table(table->cells);
	free(table);
}
