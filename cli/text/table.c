#include "cli/text/table.h"

#include <libsmartcols.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/records/json.h"
#include "cli/text/output.h"

/* The share of the terminal that a column which can shrink tries to keep. */
#define SHRINKING_SHARE 0.3
#define NARROWEST_PROSE 24
#define SEPARATOR "  "

struct table {
	struct libscols_table *cells;
	struct libscols_line *row;
	const struct column *columns;
	size_t count;
	bool needs_locale;
	size_t widths[]; /* of the longest cell in each column, in bytes */
};

struct table *table_new(const struct column *columns, size_t count)
{
	struct table *table = must(calloc(1, sizeof(*table) + count * sizeof(size_t)));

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
	text = format_text_list(format, args);
	va_end(args);
	/* libsmartcols escapes the other control characters. */
	for (char *at = text; *at; at++) {
		if (*at == '\n' || *at == '\t')
			*at = ' ';
		table->needs_locale |= (*at & 0x80) != 0;
	}
	if (strlen(text) > table->widths[column])
		table->widths[column] = strlen(text);
	scols_line_refer_data(table->row, column, text);
}

static bool is_hidden(const struct table *table, size_t column)
{
	return table->columns[column].is_optional && !table->widths[column];
}

/* A copy with lines that fit the room, broken at blanks where there are any. */
static char *fold(const char *text, size_t room)
{
	char *folded = must(malloc(2 * strlen(text) + 1));
	char *end = folded;

	while (strlen(text) > room) {
		const char *blank = memrchr(text, ' ', room + 1);
		size_t length = blank ? (size_t)(blank - text) : room;

		/* Not within a UTF-8 character. */
		while (length > 1 && (text[length] & 0xc0) == 0x80)
			length--;
		end = mempcpy(end, text, length);
		*end++ = '\n';
		text += length + (blank != NULL);
	}
	memcpy(end, text, strlen(text) + 1);
	return folded;
}

/* libsmartcols would wrap in the middle of a word. */
static void fold_last_column(struct table *table)
{
	size_t last = table->count - 1;
	struct libscols_column *column = scols_table_get_column(table->cells, last);
	size_t terminal = scols_table_get_termwidth(table->cells);
	struct libscols_iter *rows;
	struct libscols_line *row;
	size_t used = 0;

	for (size_t i = 0; i < last; i++) {
		size_t heading = strlen(table->columns[i].heading);

		if (!is_hidden(table, i))
			used += MAX(table->widths[i], heading) + strlen(SEPARATOR);
	}
	if (!table->columns[last].wraps || used + NARROWEST_PROSE > terminal ||
	    used + table->widths[last] <= terminal)
		return;
	rows = must(scols_new_iter(SCOLS_ITER_FORWARD));
	while (!scols_table_next_line(table->cells, rows, &row)) {
		const char *text = scols_cell_get_data(scols_line_get_cell(row, last));

		if (text)
			scols_line_refer_data(row, last, fold(text, terminal - used));
	}
	scols_free_iter(rows);
	scols_column_set_wrapfunc(column, scols_wrapnl_chunksize, scols_wrapnl_nextchunk,
				  NULL);
	scols_column_set_safechars(column, "\n");
}

void table_finish(struct table *table, FILE *file)
{
	for (size_t i = 0; i < table->count; i++) {
		struct libscols_column *column = scols_table_get_column(table->cells, i);

		if (is_hidden(table, i))
			scols_column_set_flags(column, SCOLS_FL_HIDDEN);
	}
	if (isatty(fileno(file)))
		fold_last_column(table);
	/* Loading a locale is a good part of a short run, so it waits for a reason. */
	if (table->needs_locale)
		setlocale(LC_CTYPE, "");
	scols_table_set_stream(table->cells, file);
	scols_table_enable_colors(table->cells, wants_colour(file));
	scols_table_set_column_separator(table->cells, SEPARATOR);
	if (table->row && scols_print_table(table->cells) && !ferror(file))
		must(NULL);
	scols_unref_table(table->cells);
	free(table);
}
