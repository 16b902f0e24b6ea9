#include "catalog/spec/spec.h"

#include <linux/hw_breakpoint.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define BREAKPOINT_PREFIX "mem:"
#define LONGEST_BREAKPOINT 8

struct parser {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	const char *start;
	const char *at;
	struct pcat_spec *spec;
	unsigned int groups;
};

static size_t column(const struct parser *parser)
{
	return parser->at - parser->start + 1;
}

static void skip_blanks(struct parser *parser)
{
	while (pcat_is_blank(*parser->at))
		parser->at++;
}

static bool take(struct parser *parser, char wanted)
{
	skip_blanks(parser);
	if (*parser->at != wanted)
		return false;
	parser->at++;
	return true;
}

static int fail_expected(struct parser *parser, const char *expected)
{
	if (!*parser->at)
		return pcat_syntax_error(parser->diag, column(parser),
					 "expected %s, but the spec ends", expected);
	return pcat_syntax_error(parser->diag, column(parser), "expected %s before '%s'",
				 expected, parser->at);
}

/* Reads up to any of the stops, less blanks at the ends. An empty word has no text. */
static int read_word(struct parser *parser, const char *stops, struct pcat_word *word)
{
	size_t length;
	char *text;

	skip_blanks(parser);
	*word = (struct pcat_word){ .column = column(parser) };
	length = strcspn(parser->at, stops);
	if (!length)
		return 0;
	text = pcat_copy_bytes(parser->arena, parser->at, length);
	if (!text)
		return -ENOMEM;
	parser->at += length;
	word->text = pcat_trim(text);
	if (pcat_is_printable(word->text, strlen(word->text)))
		return 0;
	return pcat_syntax_error(parser->diag, word->column,
				 "this word has a control character, or is not UTF-8");
}

static int read_required(struct parser *parser, const char *stops, const char *what,
			 struct pcat_word *word)
{
	int err = read_word(parser, stops, word);

	return err || word->text ? err : fail_expected(parser, what);
}

int pcat_word_number(struct pcat_diag *diag, struct pcat_word word, const char *what,
		     uint64_t *number)
{
	int err = pcat_parse_number(word.text, number);

	if (err == -ERANGE)
		return pcat_refuse(
			diag, PCAT_VALUE_RANGE,
			"%s=%s does not fit in 64 bits; the maximum is 0xffffffffffffffff",
			what, word.text);
	if (err)
		return pcat_syntax_error(diag, word.column,
					 "%s needs a decimal or 0x number, not '%s'",
					 what, word.text);
	return 0;
}

static int read_maybe_quoted(struct parser *parser, const char *stops, const char *what,
			     struct pcat_word *word)
{
	int err;

	if (!take(parser, '\''))
		return read_required(parser, stops, what, word);
	err = read_required(parser, "'", what, word);
	if (!err && !take(parser, '\''))
		return fail_expected(parser, "a closing quote");
	return err;
}

static int parse_term_list(struct parser *parser, struct pcat_spec_event *event)
{
	do {
		struct pcat_spec_term term = { 0 };
		int err = read_required(parser, "=,/{}", "a term", &term.name);

		if (!err && take(parser, '='))
			err = read_maybe_quoted(parser, ",/", "a value", &term.value);
		if (!err)
			err = pcat_append(parser->arena, &event->terms, term);
		if (err)
			return err;
	} while (take(parser, ','));
	return 0;
}

static int parse_terms(struct parser *parser, struct pcat_spec_event *event)
{
	int err;

	if (take(parser, '/'))
		return 0;
	err = parse_term_list(parser, event);
	return err || take(parser, '/') ? err : fail_expected(parser, "a closing '/'");
}

static int parse_suffix(struct parser *parser, struct pcat_word *suffix)
{
	if (take(parser, ':'))
		return read_required(parser, ",{}/", "modifiers", suffix);
	return read_word(parser, ",{}/", suffix);
}

static int parse_access(struct parser *parser, struct pcat_spec_event *event)
{
	static const char letters[] = "rwx";
	static const uint32_t bits[] = { HW_BREAKPOINT_R, HW_BREAKPOINT_W,
					 HW_BREAKPOINT_X };
	size_t start = column(parser) + 1;

	event->breakpoint_type = HW_BREAKPOINT_RW;
	if (*parser->at != ':' || !strspn(parser->at + 1, letters))
		return 0;
	event->breakpoint_type = 0;
	for (parser->at++; strspn(parser->at, letters); parser->at++) {
		uint32_t bit = bits[strchr(letters, *parser->at) - letters];

		if (event->breakpoint_type & bit)
			return pcat_syntax_error(parser->diag, column(parser),
						 "the access '%c' is given twice",
						 *parser->at);
		event->breakpoint_type |= bit;
	}
	if ((event->breakpoint_type & HW_BREAKPOINT_X) &&
	    event->breakpoint_type != HW_BREAKPOINT_X)
		return pcat_syntax_error(
			parser->diag, start,
			"a breakpoint is for x, or for r and w, not for both");
	return 0;
}

static int parse_number(struct parser *parser, const char *what, uint64_t *number)
{
	struct pcat_word word;
	int err = read_required(parser, ":/,{}", what, &word);

	return err ? err : pcat_word_number(parser->diag, word, what, number);
}

static int parse_breakpoint(struct parser *parser, struct pcat_spec_event *event)
{
	int err;

	event->head = (struct pcat_word){ "mem", column(parser) };
	parser->at += strlen(BREAKPOINT_PREFIX);
	err = parse_number(parser, "address", &event->address);
	if (!err && *parser->at == '/' && !pcat_is_letter(parser->at[1])) {
		parser->at++;
		err = parse_number(parser, "length", &event->length);
		if (!err && !event->length)
			return pcat_refuse(
				parser->diag, PCAT_VALUE_RANGE,
				"a breakpoint's length cannot be 0; it is usually 1, 2, 4 or %d",
				LONGEST_BREAKPOINT);
	}
	if (!err)
		err = parse_access(parser, event);
	if (!err && take(parser, '/'))
		err = parse_terms(parser, event);
	return err ? err : parse_suffix(parser, &event->suffix);
}

/* perf takes a colon with no modifiers after it. */
static int drop_last_colon(struct parser *parser, struct pcat_word *head)
{
	size_t length = strlen(head->text);

	if (length < 2 || head->text[length - 1] != ':' || head->text[length - 2] == ':')
		return 0;
	head->text = pcat_copy_bytes(parser->arena, head->text, length - 1);
	return head->text ? 0 : -ENOMEM;
}

static int parse_named(struct parser *parser, struct pcat_spec_event *event)
{
	bool is_quoted = *parser->at == '\'';
	int err = read_maybe_quoted(parser, "/,{}", "an event", &event->head);

	if (err)
		return err;
	event->has_slashes = take(parser, '/');
	if (!event->has_slashes && !is_quoted)
		return drop_last_colon(parser, &event->head);
	if (event->has_slashes)
		err = parse_terms(parser, event);
	return err ? err : parse_suffix(parser, &event->suffix);
}

static int parse_event(struct parser *parser, unsigned int group)
{
	struct pcat_spec_event event = { .group = group };
	const char *address;
	const char *start;
	char *text;
	int err;

	skip_blanks(parser);
	start = parser->at;
	address = pcat_after_prefix(start, BREAKPOINT_PREFIX);
	err = address && pcat_is_digit(*address) ? parse_breakpoint(parser, &event)
						 : parse_named(parser, &event);
	if (err)
		return err;
	text = pcat_copy_bytes(parser->arena, start, parser->at - start);
	if (!text)
		return -ENOMEM;
	event.text = pcat_trim(text);
	return pcat_append(parser->arena, parser->spec, event);
}

/* Whether braces start here, with or without a name before them. */
static bool is_at_group(struct parser *parser)
{
	const char *end;

	skip_blanks(parser);
	end = *parser->at == '\'' ? strchr(parser->at + 1, '\'') : parser->at;
	return end && end[strcspn(end, "/,{}:")] == '{';
}

static int parse_group(struct parser *parser)
{
	struct pcat_word name = { 0 };
	size_t first = parser->spec->count;
	struct pcat_word suffix;
	int err;

	if (!take(parser, '{')) {
		err = read_maybe_quoted(parser, "{", "a group's name", &name);
		if (err || !take(parser, '{'))
			return err ? err : fail_expected(parser, "'{'");
	}
	parser->groups++;
	do {
		err = parse_event(parser, parser->groups);
		if (err)
			return err;
	} while (take(parser, ','));
	if (!take(parser, '}'))
		return fail_expected(parser, "',' or '}'");
	err = parse_suffix(parser, &suffix);
	for (size_t i = first; !err && i < parser->spec->count; i++) {
		parser->spec->items[i].group_suffix = suffix;
		parser->spec->items[i].group_name = name.text;
	}
	return err;
}

static int check_length(struct pcat_diag *diag, const char *text)
{
	if (strnlen(text, PCAT_MAX_SPEC_LENGTH + 1) > PCAT_MAX_SPEC_LENGTH)
		return pcat_syntax_error(diag, PCAT_MAX_SPEC_LENGTH + 1,
					 "the spec is longer than the limit of %d bytes",
					 PCAT_MAX_SPEC_LENGTH);
	return 0;
}

int pcat_spec_parse_terms(struct pcat_diag *diag, struct pcat_arena *arena,
			  const char *text, struct pcat_spec_event *event)
{
	struct parser parser = { diag, arena, text, text, NULL, 0 };
	int err = check_length(diag, text);

	*event = (struct pcat_spec_event){ .text = text, .has_slashes = true };
	if (!err)
		err = parse_term_list(&parser, event);
	return err || !*parser.at ? err : fail_expected(&parser, "',' or the end");
}

int pcat_spec_parse(struct pcat_diag *diag, struct pcat_arena *arena, const char *text,
		    struct pcat_spec *spec)
{
	struct parser parser = { diag, arena, text, text, spec, 0 };
	int err = check_length(diag, text);

	*spec = (struct pcat_spec){ 0 };
	if (err)
		return err;
	do {
		err = is_at_group(&parser) ? parse_group(&parser)
					   : parse_event(&parser, 0);
		if (err)
			return err;
	} while (take(&parser, ','));
	return *parser.at ? fail_expected(&parser, "',' or the end") : 0;
}

int pcat_split_word(struct pcat_diag *diag, struct pcat_arena *arena,
		    struct pcat_word word, const char *separators,
		    struct pcat_words *parts)
{
	char *start = pcat_copy(arena, word.text);

	if (!start)
		return -ENOMEM;
	for (char *rest = start; rest;) {
		struct pcat_word part = { .text = pcat_trim(strsep(&rest, separators)) };

		part.column = word.column + (part.text - start);
		if (!*part.text)
			return pcat_syntax_error(diag, part.column,
						 "a part of '%s' is empty", word.text);
		if (pcat_append(arena, parts, part))
			return -ENOMEM;
	}
	return 0;
}
