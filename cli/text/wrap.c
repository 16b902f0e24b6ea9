#include "cli/text/wrap.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>
#include <wchar.h>

#include "cli/records/json.h"
#include "cli/text/output.h"

#define USUAL_WIDTH 80
#define NARROWEST_ROOM 20
/* A list such as 0-55,112-167 stays on one line up to this many bytes. */
#define LONGEST_WHOLE_LIST 32
#define ESCAPE_WIDTH 4 /* \xNN */
#define ELLIPSIS "..."

size_t terminal_width(FILE *file)
{
	struct winsize size;

	if (ioctl(fileno(file), TIOCGWINSZ, &size))
		return SIZE_MAX;
	return size.ws_col ? MAX(size.ws_col, NARROWEST_ROOM) : USUAL_WIDTH;
}

/* Moves *at past one character, and returns its width. */
static size_t take_character(const char **at)
{
	static bool has_locale;
	unsigned char first = (unsigned char)**at;
	wchar_t character;
	int length;

	if (first < 0x80) {
		++*at;
		return first < ' ' || first == 0x7f ? ESCAPE_WIDTH : 1;
	}
	/* Loading a locale is a good part of a short run, so it waits for a reason. */
	if (!has_locale)
		setlocale(LC_CTYPE, "C.UTF-8");
	has_locale = true;
	length = mbtowc(&character, *at, MB_CUR_MAX);
	*at += MAX(length, 1);
	if (length < 1)
		return 1;
	return wcwidth(character) < 0 ? ESCAPE_WIDTH : (size_t)wcwidth(character);
}

static size_t width_between(const char *start, const char *end)
{
	size_t width = 0;

	while (start < end)
		width += take_character(&start);
	return width;
}

size_t text_width(const char *text)
{
	return width_between(text, strchr(text, '\0'));
}

size_t widest_word(const char *text)
{
	size_t widest = 0;

	while (*text) {
		const char *end = strchrnul(text, ' ');
		bool is_long = end - text > LONGEST_WHOLE_LIST;

		while (text < end) {
			const char *comma =
				is_long ? memchr(text, ',', end - text) : NULL;
			size_t width = width_between(text, comma ? comma + 1 : end);

			widest = MAX(widest, width);
			text = comma ? comma + 1 : end;
		}
		text += strspn(text, " ");
	}
	return widest;
}

/* The end of the longest start of the text that fits the room. */
static const char *end_within(const char *text, size_t room)
{
	for (const char *next = text; *text; text = next) {
		size_t width = take_character(&next);

		if (width > room)
			break;
		room -= width;
	}
	return text;
}

char *take_line(const char **text, size_t room)
{
	const char *start = *text;
	const char *end = end_within(start, room);
	const char *indent_end = start + strspn(start, " ");
	const char *blank = NULL;
	const char *comma = memrchr(start, ',', end - start);
	const char *mark = "";

	if (*end && indent_end < end)
		blank = memrchr(indent_end, ' ', end + 1 - indent_end);
	if (blank) {
		end = blank;
	} else if (*end && comma) {
		end = comma + 1;
	} else if (*end) {
		end = end_within(start, MAX(room - 1, ESCAPE_WIDTH));
		mark = *end ? "\\" : "";
	}
	*text = end + strspn(end, " ");
	return format_text("%.*s%s", (int)(end - start), start, mark);
}

char *cut_text(const char *text, size_t room)
{
	const char *end;
	const char *blank;

	if (!*end_within(text, room))
		return must(strdup(text));
	end = end_within(text, room - MIN(room, strlen(ELLIPSIS)));
	/* A part of a number would look like a whole one. */
	blank = memrchr(text, ' ', end + 1 - text);
	if (blank && memchr(blank, '=', end - blank))
		end = blank;
	return format_text("%.*s" ELLIPSIS, (int)(end - text), text);
}

void print_wrapped(FILE *file, size_t margin, const char *text)
{
	size_t room = MAX(terminal_width(file), margin + NARROWEST_ROOM) - margin;

	do {
		char *line = take_line(&text, room);

		print_safely(file, line);
		free(line);
		fprintf(file, "\n%*s", *text ? (int)margin : 0, "");
	} while (*text);
}
