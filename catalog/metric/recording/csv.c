/*
 * What `perf stat -x` writes:
 * [TIME] [PLACE [CPUS]] VALUE UNIT EVENT [CGROUP] [SPREAD%] RUNTIME PERCENT [METRIC...]
 */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "catalog/metric/recording/recording.h"

#define MOST_FIELDS 128

struct row {
	struct pcat_recording *recording;
	char separator;
	char *fields[MOST_FIELDS];
	size_t count;
	size_t next;
};

static const char *peek(const struct row *row, size_t ahead)
{
	return row->next + ahead < row->count ? row->fields[row->next + ahead] : "";
}

static const char *take(struct row *row)
{
	const char *field = peek(row, 0);

	row->next++;
	return field;
}

/* Joins the next field to the one after it, with the comma that split them. */
static void rejoin(struct row *row)
{
	char *first = row->fields[row->next];
	const char *second = row->fields[row->next + 1];
	size_t length = strlen(first);

	first[length] = ',';
	memmove(first + length + 1, second, strlen(second) + 1);
	row->fields[++row->next] = first;
}

static bool is_digits(const char *text)
{
	return *text && !text[strspn(text, PCAT_DIGITS)];
}

static bool is_count(const char *text)
{
	return *text == '<' ||
	       (pcat_is_digit(*text) && !text[strspn(text, PCAT_DIGITS ".,eE+")]);
}

/* A spreadsheet quotes the fields that hold the separator. */
static char *cut_field(char **rest, char separator)
{
	char *start = *rest + (separator == ' ' ? 0 : strspn(*rest, " "));
	char *quote = *start == '"' ? strchr(start + 1, '"') : NULL;
	char *end = strchr(quote ? quote : start, separator);

	*rest = end ? end + 1 : NULL;
	if (end)
		*end = '\0';
	if (quote)
		*quote = '\0';
	return pcat_trim(quote ? start + 1 : start);
}

static int split(struct row *row, char *line)
{
	for (row->count = row->next = 0; line; row->count++) {
		if (row->count == MOST_FIELDS)
			return pcat_recording_fail(row->recording,
						   "more than the limit of %d fields",
						   MOST_FIELDS);
		row->fields[row->count] = cut_field(&line, row->separator);
	}
	return 0;
}

/* With -x, in a locale of decimal commas, the two decimals look like a field. */
static bool has_split_decimals(const struct row *row)
{
	return row->separator == ',' && is_digits(peek(row, 0)) &&
	       is_digits(peek(row, 1)) && strlen(peek(row, 1)) == 2;
}

/* S0, N1 and S0-D0-C3 are followed by how many CPUs they stand for. */
static bool is_aggregate(const char *text)
{
	return (*text == 'S' || *text == 'N') && pcat_is_digit(text[1]);
}

static bool is_place(const char *text)
{
	const char *cpu = pcat_after_prefix(text, "CPU");
	const char *dash = strrchr(text, '-');

	return is_aggregate(text) || (cpu && is_digits(cpu)) ||
	       (dash && is_digits(dash + 1));
}

static int read_time_and_place(struct row *row, struct pcat_count_line *line)
{
	bool has_time = is_count(peek(row, 0)) && *peek(row, 0) != '<' &&
			(is_count(peek(row, 1)) || is_place(peek(row, 1))) &&
			!(has_split_decimals(row) && !is_count(peek(row, 2)));
	int err = has_time ? pcat_read_decimal(peek(row, 0), &line->time) : 0;

	if (err && err != -ENOMEM)
		return pcat_recording_fail(row->recording, "'%.40s' is no time",
					   peek(row, 0));
	if (has_time || !strcmp(peek(row, 0), "summary"))
		row->next++;
	if (is_place(peek(row, 0)))
		line->place = take(row);
	if (line->place && is_aggregate(line->place) && is_digits(peek(row, 0)))
		row->next++;
	return err;
}

static bool is_unfinished(const char *event)
{
	size_t slashes = 0;

	for (const char *at = event; *at; at++)
		slashes += *at == '/';
	return slashes % 2 && !pcat_after_prefix(event, "mem:");
}

static int read_coverage(struct row *row, struct pcat_count_line *line)
{
	double percent = 100;
	int err = 0;

	if (*peek(row, 0) && !pcat_is_digit(*peek(row, 0)))
		line->cgroup = take(row);
	else if (!*peek(row, 0) && pcat_is_digit(*peek(row, 1)))
		row->next++;
	if (pcat_has_suffix(peek(row, 0), "%"))
		row->next++;
	else if (pcat_has_suffix(peek(row, 1), "%") && is_digits(peek(row, 0)))
		row->next += 2;
	row->next++;
	if (has_split_decimals(row))
		rejoin(row);
	if (*peek(row, 0))
		err = pcat_read_decimal(peek(row, 0), &percent);
	if (err != -ENOMEM && (err || percent > 100))
		return pcat_recording_fail(row->recording,
					   "'%.40s' is no percentage of the time",
					   peek(row, 0));
	line->count.coverage = percent / 100;
	return err;
}

/* Where commas part no fields they may be decimal, and "1.234" then means 1234. */
static bool may_have_thousands_dot(const struct row *row)
{
	const char *count = peek(row, 0);
	size_t digits = strspn(count, PCAT_DIGITS);

	return row->separator != ',' && *count != '0' && digits && digits <= 3 &&
	       count[digits] == '.' && strlen(count + digits + 1) == 3 &&
	       is_digits(count + digits + 1);
}

static int read_row(struct row *row)
{
	struct pcat_count_line line = { .time = NAN };
	size_t time_fields = is_count(peek(row, 0));
	int err;

	/* perf's second metric for an event has no value, unit or event. */
	if (row->count > 3 && !*peek(row, time_fields) && !*peek(row, time_fields + 1) &&
	    !*peek(row, 2))
		return 0;
	err = read_time_and_place(row, &line);
	if (err || (line.place && !*peek(row, 0) && !*peek(row, 2) && row->count > 4))
		return err;
	if (has_split_decimals(row))
		rejoin(row);
	if (!*peek(row, 0) || !*peek(row, 2) || pcat_is_digit(*peek(row, 1)))
		return pcat_recording_fail(
			row->recording,
			"this is no line of `perf stat -x`, which has a count, a unit and an event; use -o FILE to keep other output apart");
	if (may_have_thousands_dot(row))
		return pcat_recording_fail(
			row->recording,
			"the '.' in '%s' may part thousands or decimals; write it without thousands separators, or with two decimals",
			peek(row, 0));
	err = pcat_read_count(row->recording, take(row), &line.count);
	line.count.unit = take(row);
	while (is_unfinished(peek(row, 0)) && row->next + 1 < row->count)
		rejoin(row);
	line.event = take(row);
	if (!err && is_unfinished(line.event))
		return pcat_recording_fail(row->recording,
					   "the event '%.80s' lacks its last '/'",
					   line.event);
	if (!err)
		err = read_coverage(row, &line);
	return err ? err : pcat_add_count_line(row->recording, &line);
}

static bool occurs_twice(const char *line, char wanted)
{
	return strchr(line, wanted) != strrchr(line, wanted);
}

/* The comma comes last, since it is also in numbers and names. */
static int find_separator(struct row *row, const char *line)
{
	const char *after_word = line + strspn(line, PCAT_DIGITS ".CPUSN");

	for (const char *candidate = ";\t|!@$%^&*~,"; *candidate; candidate++) {
		if (occurs_twice(line, *candidate)) {
			row->separator = *candidate;
			return 0;
		}
	}
	if (after_word > line && *after_word && strchr(" :/=-_", *after_word) &&
	    occurs_twice(line, *after_word))
		return pcat_recording_fail(
			row->recording,
			"the separator '%c' also occurs within fields; record with `perf stat -x,`",
			*after_word);
	return pcat_recording_fail(
		row->recording,
		"this is neither JSON nor a line of `perf stat -x,`, with a count, a unit and an event");
}

int pcat_read_csv_counts(struct pcat_recording *recording, char *text)
{
	struct row row = { .recording = recording };
	int err = 0;

	while (!err && text) {
		char *line = strsep(&text, "\n");

		recording->line++;
		line += strspn(line, " ");
		if (*line == '#' || pcat_after_prefix(line, "\"#")) {
			err = pcat_read_comment(recording, line);
			continue;
		}
		/* A spreadsheet may name the separator, and pads blank lines with it. */
		if (!line[strspn(line, " \t,;")] || pcat_after_prefix(line, "sep="))
			continue;
		if (!row.separator)
			err = find_separator(&row, line);
		if (!err)
			err = split(&row, line);
		if (!err)
			err = read_row(&row);
	}
	return err;
}
