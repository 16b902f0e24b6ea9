/*
 * A table that is too wide for the terminal gives way in steps. Columns that may wrap do.
 * Then an optional last column moves under its row. Then so do cells with a long word,
 * and a long first cell gets a line of its own. Then more columns move under the row.
 */
#include "cli/text/table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/records/json.h"
#include "cli/text/output.h"
#include "cli/text/wrap.h"

#define GAP 2
#define NARROWEST_PROSE 20
#define NARROWEST_FIRST_COLUMN 10
/* What a column that is cut needs in order to say something. */
#define USEFUL_PROSE 40

struct column_state {
	size_t widest;	  /* of its cells and its heading; 0 if it is left out */
	size_t narrowest; /* in which no cell has to move */
	size_t width;
	const char *rest;  /* of the cell that is being printed */
	const char *moved; /* the cell, if it goes under the row */
};

struct table {
	const struct column *columns;
	size_t count;
	char **cells; /* row after row; NULL for an empty one */
	size_t row_count;
	size_t row_capacity;

	FILE *file;
	size_t terminal;
	size_t aligned_count; /* the columns after these go under the row */
	size_t cursor;
	struct column_state states[];
};

struct table *table_new(const struct column *columns, size_t count)
{
	struct table *table =
		must(calloc(1, sizeof(*table) + count * sizeof(struct column_state)));

	table->columns = columns;
	table->count = count;
	return table;
}

static char **row_at(const struct table *table, size_t row)
{
	return table->cells + row * table->count;
}

void table_add_row(struct table *table)
{
	size_t size = table->count * sizeof(*table->cells);

	if (table->row_count == table->row_capacity) {
		table->row_capacity = 2 * table->row_capacity + 16;
		table->cells =
			must(reallocarray(table->cells, table->row_capacity, size));
	}
	memset(row_at(table, table->row_count++), 0, size);
}

void table_set(struct table *table, size_t column, const char *format, ...)
{
	char **cell = &row_at(table, table->row_count - 1)[column];
	va_list args;

	free(*cell);
	va_start(args, format);
	*cell = format_text_list(format, args);
	va_end(args);
	for (char *at = *cell; (at = strpbrk(at, "\n\t"));)
		*at = ' ';
}

static void measure(struct table *table, size_t column)
{
	const struct column *kind = &table->columns[column];
	struct column_state *state = &table->states[column];
	size_t heading = text_width(kind->heading);
	size_t word = MAX(heading, NARROWEST_PROSE);
	size_t widest = 0;

	for (size_t row = 0; row < table->row_count; row++) {
		const char *cell = row_at(table, row)[column];
		size_t width = cell ? text_width(cell) : 0;

		widest = MAX(widest, width);
		if (kind->wraps && width > word)
			word = MAX(word, widest_word(cell));
	}
	if (!widest && kind->is_optional)
		return;
	state->widest = MAX(widest, heading);
	state->narrowest = kind->wraps ? MIN(word, state->widest) : state->widest;
	state->width = state->narrowest;
}

static size_t width_of_first(const struct table *table, size_t count)
{
	size_t total = 0;

	for (size_t i = 0; i < count; i++) {
		if (table->states[i].width)
			total += (total ? GAP : 0) + table->states[i].width;
	}
	return total;
}

/* Widens the columns by turns, up to their widest cells or longest words. */
static void share_spare_room(struct table *table, bool is_for_words)
{
	size_t used = width_of_first(table, table->aligned_count);

	for (size_t before = 0; used > before;) {
		before = used;
		for (size_t i = 0; i < table->aligned_count && used < table->terminal;
		     i++) {
			struct column_state *state = &table->states[i];

			if (state->width <
			    (is_for_words ? state->narrowest : state->widest)) {
				state->width++;
				used++;
			}
		}
	}
}

static void fit_by_wrapping(struct table *table)
{
	struct column_state *first = &table->states[0];
	size_t least = MAX(NARROWEST_FIRST_COLUMN, text_width(table->columns[0].heading));

	if (width_of_first(table, table->count) > table->terminal &&
	    table->columns[table->count - 1].is_optional)
		table->aligned_count--;
	for (size_t i = 1; i < table->count; i++) {
		if (table->columns[i].wraps)
			table->states[i].width =
				MIN(table->states[i].width, NARROWEST_PROSE);
	}
	while (width_of_first(table, table->aligned_count) > table->terminal) {
		size_t excess =
			width_of_first(table, table->aligned_count) - table->terminal;

		if (first->width >= least + excess || table->aligned_count == 1)
			first->width -= excess;
		else
			table->aligned_count--;
	}
	share_spare_room(table, true);
	share_spare_room(table, false);
}

/* The least width, up to the limit, that holds the heading and four cells in five. */
static size_t usual_width(const struct table *table, size_t column, size_t limit)
{
	size_t width = MIN(text_width(table->columns[column].heading), limit);

	for (; width < limit; width++) {
		size_t wider = 0;

		for (size_t row = 0; row < table->row_count; row++) {
			const char *cell = row_at(table, row)[column];

			wider += cell && text_width(cell) > width;
		}
		if (wider <= table->row_count / 5)
			break;
	}
	return width;
}

/* A row stays one line, so a rare long cell pushes its neighbours aside. */
static void fit_by_cutting(struct table *table)
{
	size_t last = table->count - 1;
	size_t wanted = MIN(table->states[last].widest, USEFUL_PROSE) + GAP;

	if (width_of_first(table, last) + wanted <= table->terminal)
		return;
	for (size_t i = 0; i < last; i++) {
		struct column_state *state = &table->states[i];
		size_t limit = table->terminal / (i ? 7 : 3) + 4;

		state->width = usual_width(table, i, MIN(state->width, limit));
	}
	for (size_t i = 0; i < last; i++) {
		if (table->columns[i].is_dispensable &&
		    width_of_first(table, last) + wanted > table->terminal)
			table->states[i].width = 0;
	}
}

static void fit(struct table *table)
{
	table->aligned_count = table->count;
	for (size_t i = 0; i < table->count; i++) {
		measure(table, i);
		if (table->terminal == SIZE_MAX)
			table->states[i].width = table->states[i].widest;
	}
	if (table->terminal == SIZE_MAX)
		return;
	if (table->columns[table->count - 1].is_cut)
		fit_by_cutting(table);
	else
		fit_by_wrapping(table);
}

static void print_at(struct table *table, size_t position, const char *text)
{
	if (!*text)
		return;
	fprintf(table->file, "%*s", (int)(position - table->cursor), "");
	print_safely(table->file, text);
	table->cursor = position + text_width(text);
}

static void end_line(struct table *table)
{
	fputc('\n', table->file);
	table->cursor = 0;
}

/* Where the text starts, in a column that starts there. */
static size_t position_of(const struct table *table, size_t column, size_t start,
			  const char *text)
{
	size_t width = table->states[column].width;

	if (table->columns[column].is_number)
		start += width - MIN(width, text_width(text));
	return table->cursor ? MAX(start, table->cursor + GAP) : start;
}

static void print_cut_row(struct table *table)
{
	size_t start = 0;

	for (size_t i = 0; i < table->count; i++) {
		const struct column_state *state = &table->states[i];
		size_t position = position_of(table, i, start, state->rest);
		size_t room = table->terminal - MIN(table->terminal, position);
		char *text;

		if (!state->width)
			continue;
		text = cut_text(state->rest, i ? room : SIZE_MAX);
		if (!i || text_width(text) <= room)
			print_at(table, position, text);
		free(text);
		start += state->width + GAP;
	}
	end_line(table);
}

/* Returns whether any cell has more to print. */
static bool print_next_line(struct table *table)
{
	bool has_more = false;
	size_t start = 0;

	for (size_t i = 0; i < table->aligned_count; i++) {
		struct column_state *state = &table->states[i];
		char *line;

		if (!state->width)
			continue;
		line = take_line(&state->rest, state->width);
		print_at(table, position_of(table, i, start, line), line);
		free(line);
		has_more |= *state->rest != '\0';
		start += state->width + GAP;
	}
	end_line(table);
	return has_more;
}

/* Short cells share a line. */
static void print_moved(struct table *table, const char *heading, const char *text)
{
	char *label = format_text("%s: ", heading);
	size_t margin = GAP + text_width(label);

	if (table->cursor && table->cursor + margin + text_width(text) > table->terminal)
		end_line(table);
	print_at(table, table->cursor + GAP, label);
	free(label);
	if (table->cursor + text_width(text) <= table->terminal) {
		print_at(table, table->cursor, text);
		return;
	}
	print_wrapped(table->file, margin, text);
	table->cursor = 0;
}

static void print_wrapped_row(struct table *table, bool is_heading)
{
	struct column_state *first = &table->states[0];

	if (table->aligned_count > 1 && first->width < first->narrowest &&
	    text_width(first->rest) > first->width) {
		print_wrapped(table->file, 0, first->rest);
		first->rest = "";
	}
	for (size_t i = 1; i < table->count; i++) {
		struct column_state *state = &table->states[i];
		bool moves = i >= table->aligned_count ||
			     (state->width < state->narrowest &&
			      widest_word(state->rest) > state->width);

		state->moved = moves && !is_heading ? state->rest : "";
		if (moves)
			state->rest = "";
	}
	while (print_next_line(table))
		continue;
	for (size_t i = 1; i < table->count; i++) {
		if (*table->states[i].moved)
			print_moved(table, table->columns[i].heading,
				    table->states[i].moved);
	}
	if (table->cursor)
		end_line(table);
}

/* cells is NULL for the headings. */
static void print_row(struct table *table, char *const *cells)
{
	for (size_t i = 0; i < table->count; i++) {
		const char *text = cells ? cells[i] : table->columns[i].heading;

		table->states[i].rest = text ? text : "";
	}
	if (table->columns[table->count - 1].is_cut)
		print_cut_row(table);
	else
		print_wrapped_row(table, !cells);
}

void table_finish(struct table *table, FILE *file)
{
	bool is_bold = wants_colour(file);

	table->file = file;
	table->terminal = terminal_width(file);
	if (table->row_count) {
		fit(table);
		fputs(is_bold ? "\033[1m" : "", file);
		print_row(table, NULL);
		fputs(is_bold ? "\033[0m" : "", file);
	}
	for (size_t row = 0; row < table->row_count; row++) {
		print_row(table, row_at(table, row));
		for (size_t i = 0; i < table->count; i++)
			free(row_at(table, row)[i]);
	}
	free(table->cells);
	free(table);
}
