/*
 * The text of `perf list --details`:
 *
 *	cache:
 *	  l1d.replacement
 *	       [A description, which may wrap. Unit: cpu_core]
 *	        cpu_core/event=0x51,period=0x186a3,umask=0x1/
 */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/import/formats/formats.h"
#include "catalog/import/formats/perf_list.h"

#define NAME_INDENT 2
#define PMU_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
#define UNIT_LABEL "Unit: "
#define GREP_SEPARATOR "--"

struct reader {
	struct pcat_import *import;
	const char *path;
	size_t line;
	const char *topic;

	/* Of the entry that is being read. The name is NULL if it is no PMU's event. */
	const char *name;
	bool is_in_entry;
	struct pcat_buffer description;
	struct pcat_buffer encoding;
	size_t encoding_line;
};

static bool starts_encoding(const char *text)
{
	size_t length = strspn(text, PMU_LETTERS);

	return length && text[length] == '/';
}

static bool is_in_description(const struct reader *reader)
{
	const struct pcat_buffer *text = &reader->description;

	return text->length && text->bytes[text->length - 1] != ']';
}

/* Takes "[TEXT Unit: FAMILY]" apart, in place. */
static void describe(char *text, struct pcat_listed_event *event)
{
	char *label = NULL;

	text[strlen(text) - 1] = '\0';
	for (char *at = text; (at = strstr(at, UNIT_LABEL)); at++)
		label = at;
	if (label) {
		const char *unit = pcat_trim(label + strlen(UNIT_LABEL));

		if (*unit && !strchr(unit, ' ')) {
			event->unit = unit;
			*label = '\0';
		}
	}
	text = pcat_trim(text + 1);
	event->definition.description = *text ? text : NULL;
}

static int add_entry(struct reader *reader)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_listed_event event = {
		.definition = { .name = reader->name, .topic = reader->topic },
		.encoding = reader->encoding.bytes,
		.is_text = true,
	};
	int err;

	if (reader->description.length)
		describe(reader->description.bytes, &event);
	if (strlen(reader->name) > PCAT_MAX_IMPORT_NAME)
		event.problem = "the event's name is too long";
	err = event.problem ? 0
			    : pcat_import_listed_event(reader->import, &scratch, &event);
	if (err || !event.problem)
		return err;
	return pcat_fail(reader->import->diag, -EINVAL, "%s:%zu: %s", reader->path,
			 reader->encoding_line, event.problem);
}

static int end_entry(struct reader *reader)
{
	int err = 0;

	if (reader->description.failed || reader->encoding.failed)
		return -ENOMEM;
	if (reader->name && reader->encoding.length)
		err = add_entry(reader);
	reader->name = NULL;
	reader->is_in_entry = false;
	pcat_buffer_clear(&reader->description);
	pcat_buffer_clear(&reader->encoding);
	return err;
}

/* "NAME [OR ALIAS] [KIND]", where a table's events have no kind. */
static void start_entry(struct reader *reader, char *text)
{
	const char *kind = strchr(text, '[');

	reader->is_in_entry = true;
	if (kind && !pcat_after_prefix(kind, "[Kernel PMU event]"))
		return;
	if (kind)
		reader->topic = NULL;
	reader->name = strsep(&text, " \t");
}

/* Newer versions of perf wrap an encoding after a comma, and older add a metric to it. */
static void continue_entry(struct reader *reader, const char *text)
{
	struct pcat_buffer *encoding = &reader->encoding;

	if (encoding->length) {
		if (encoding->bytes[encoding->length - 1] == ',')
			pcat_buffer_add_bytes(encoding, text, strcspn(text, " \t"));
	} else if (!is_in_description(reader) && starts_encoding(text)) {
		reader->encoding_line = reader->line;
		pcat_buffer_add_bytes(encoding, text, strcspn(text, " \t"));
	} else if (reader->description.length || *text == '[') {
		pcat_buffer_separate(&reader->description, " ");
		pcat_buffer_add(&reader->description, text);
	}
}

/* Where lines are missing or garbled, an encoding must not pass to another name. */
static bool is_stray_encoding(const struct reader *reader, const char *text)
{
	bool is_encoding = starts_encoding(text) && strchr(text, '=') &&
			   !strchr(text, ' ') && pcat_has_suffix(text, "/");

	return is_encoding && (!reader->is_in_entry || is_in_description(reader) ||
			       reader->encoding.length);
}

/* A description that was cut, as by grep -A, must not swallow the next event's name. */
static bool cuts_description(const struct reader *reader, size_t indent, const char *text)
{
	return is_in_description(reader) &&
	       (indent == NAME_INDENT || !strcmp(text, GREP_SEPARATOR));
}

static int read_line(struct reader *reader, char *line)
{
	size_t indent = *line == '\t' ? NAME_INDENT + 1 : strspn(line, " ");
	char *text = pcat_trim(line);
	int err;

	if (!*text)
		return 0;
	if (indent != NAME_INDENT && is_stray_encoding(reader, text))
		return pcat_fail(
			reader->import->diag, -EINVAL,
			"%s:%zu: this encoding follows no name, or a description that lacks its ']'",
			reader->path, reader->line);
	if (cuts_description(reader, indent, text))
		return pcat_fail(
			reader->import->diag, -EINVAL,
			"%s:%zu: the description above lacks its ']', so lines are missing; give perf's whole list",
			reader->path, reader->line);
	/* perf 6.1 leaves a description's own line breaks as they are. */
	if (indent > NAME_INDENT || is_in_description(reader)) {
		continue_entry(reader, text);
		return 0;
	}
	err = end_entry(reader);
	if (indent) {
		start_entry(reader, text);
	} else if (pcat_has_suffix(text, ":")) {
		text[strlen(text) - 1] = '\0';
		reader->topic = text;
	}
	return err;
}

static int load_text(struct pcat_import *import, struct pcat_import_input *input)
{
	struct reader reader = { .import = import, .path = input->path };
	char *rest = input->text.bytes;
	int err = pcat_import_name_for_request(import, PCAT_SOURCE_PERF_LIST, NULL);

	for (char *next = rest; *next; next++) {
		if ((unsigned char)*next < ' ' && *next != '\n' && *next != '\t')
			*next = ' ';
	}
	while (!err && rest) {
		reader.line++;
		err = read_line(&reader, strsep(&rest, "\n"));
	}
	if (!err)
		err = end_entry(&reader);
	pcat_buffer_release(&reader.description);
	pcat_buffer_release(&reader.encoding);
	if (!err && !import->event_count)
		return pcat_fail(
			import->diag, -ENODATA,
			"%s: perf's list has no encodings; either it was made without --details, or that perf has no table for its machine's PMUs",
			input->path);
	return err ? err : pcat_check_listed_events(import, input->path);
}

/* A whole list has kinds in brackets, and a part of one has at least a description. */
static int is_text(struct pcat_import *import, const struct pcat_import_input *input)
{
	const char *text = input->text.bytes;

	(void)import;
	return !strchr("[{", text[strspn(text, " \t\n")]) &&
	       (strstr(text, " event]") || strstr(text, "\n       ["));
}

const struct pcat_import_format pcat_perf_text_format = {
	.description = "the output of perf list --details",
	.recognise = is_text,
	.load = load_text,
};
