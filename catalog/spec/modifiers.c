#include "catalog/spec/modifiers.h"

#include <string.h>

#include "base/text.h"

#define ATTR_LETTERS "ukhGHIDep"
#define LIBPFM_LETTERS "UKg"

/* Those without fields are libpfm4's way of writing perf's letters, as in "u=1". */
static const struct pcat_field_modifier named_modifiers[] = {
	{ .letter = "c", .core_field = "cmask", .uncore_field = "thresh" },
	{ .letter = "i", .core_field = "inv", .uncore_field = "inv" },
	{ .letter = "e", .core_field = "edge", .uncore_field = "edge" },
	{ .letter = "t", .core_field = "any", .uncore_field = "thresh" },
	{ .letter = "ldlat", .core_field = "ldlat", .uncore_field = "ldlat" },
	{ .letter = "u" },
	{ .letter = "k" },
	{ .letter = "h" },
	{ .letter = "g" },
};

struct reader {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	enum pcat_dialect dialect;
	bool has_counter_mask;
	bool names_a_level;
	struct pcat_parsed_modifiers *parsed;
};

/* libpfm4's letters do not mix with perf's flags, so that SUP and PKG stay words. */
static bool is_letters(const char *part)
{
	return *part && (!part[strspn(part, ATTR_LETTERS LIBPFM_LETTERS)] ||
			 !part[strspn(part, ATTR_LETTERS PCAT_PERF_FLAG_LETTERS)]);
}

/* Sets *value to the text of the value, or to NULL. */
static const struct pcat_field_modifier *find_named(const char *part, const char **value)
{
	for (size_t i = 0; !is_letters(part) && i < PCAT_COUNT(named_modifiers); i++) {
		const struct pcat_field_modifier *named = &named_modifiers[i];
		const char *rest = pcat_after_prefix_nocase(part, named->letter);

		if (!rest)
			continue;
		*value = *rest == '=' ? rest + 1 : rest;
		if (*rest == '=' || (named->core_field && pcat_is_digit(*rest)))
			return named;
		*value = NULL;
		if (!*rest && !strcmp(part, named->letter))
			return named;
	}
	return NULL;
}

bool pcat_looks_like_modifier(const char *part)
{
	const char *value;

	return is_letters(part) || find_named(part, &value);
}

static int add_field(struct reader *reader, struct pcat_field_modifier field,
		     size_t column)
{
	pcat_for_each(earlier, &reader->parsed->fields) {
		if (earlier->letter == field.letter)
			return pcat_syntax_error(reader->diag, column,
						 "the modifier '%s' is given twice",
						 field.letter);
	}
	return pcat_append(reader->arena, &reader->parsed->fields, field);
}

static int set_once(struct reader *reader, bool *flag, char letter, size_t column)
{
	if (*flag)
		return pcat_syntax_error(
			reader->diag, column,
			"the modifier '%c' is given twice; only 'p' repeats", letter);
	*flag = true;
	return 0;
}

static int add_level(struct reader *reader, char letter, size_t column)
{
	static const char levels[] = "ukh";
	unsigned int level = 1U << (strchr(levels, pcat_lower(letter)) - levels);
	bool given = reader->parsed->flags.levels & level;

	reader->parsed->flags.levels |= level;
	return set_once(reader, &given, letter, column);
}

static int add_perf_flag(struct reader *reader, char letter, size_t column)
{
	static const char letters[] = PCAT_PERF_FLAG_LETTERS;
	unsigned int flag = 1U << (strchr(letters, letter) - letters);
	bool given = reader->parsed->flags.perf_flags & flag;

	reader->parsed->flags.perf_flags |= flag;
	return set_once(reader, &given, letter, column);
}

static int add_letter(struct reader *reader, char letter, size_t column)
{
	struct pcat_modifiers *flags = &reader->parsed->flags;

	if (strchr(PCAT_PERF_FLAG_LETTERS, letter))
		return add_perf_flag(reader, letter, column);
	switch (letter) {
	case 'G':
		return set_once(reader, &flags->guest, letter, column);
	case 'H':
		return set_once(reader, &flags->host, letter, column);
	case 'I':
		return set_once(reader, &flags->exclude_idle, letter, column);
	case 'D':
		return set_once(reader, &flags->pinned, letter, column);
	case 'e':
		return set_once(reader, &flags->exclusive, letter, column);
	case 'p':
		if (++flags->precise > PCAT_MOST_PRECISE)
			return pcat_syntax_error(reader->diag, column,
						 "'ppp' is the most precise");
		return 0;
	case 'g':
		return pcat_syntax_error(reader->diag, column,
					 "unknown modifier 'g'; 'G' counts in guests");
	default:
		return add_level(reader, letter, column);
	}
}

static int refuse_ambiguous(struct reader *reader, struct pcat_word part)
{
	const char *spellings = "':e=1' for edge, or 'NAME//e' for exclusive";

	if (*part.text == 'h')
		spellings = "'NAME//h' for hypervisor mode, or ':H' for the host";
	if (*part.text == 'g')
		spellings = "':G' for guests";
	return pcat_syntax_error(reader->diag, part.column,
				 "':%s' is ambiguous on a libpfm4 name; write %s",
				 part.text, spellings);
}

static int add_letters(struct reader *reader, struct pcat_word part)
{
	bool after_model = reader->dialect == PCAT_AFTER_LIBPFM_MODEL;
	const char *value;

	if (!strcmp(part.text, "e") && (after_model || reader->has_counter_mask)) {
		struct pcat_field_modifier edge = *find_named("e=1", &value);

		edge.value = 1;
		return add_field(reader, edge, part.column);
	}
	if (!strcmp(part.text, "g") && after_model)
		return add_letter(reader, 'G', part.column);
	if (reader->dialect == PCAT_AFTER_LIBPFM_NAME && !part.text[1] &&
	    strchr("ehg", *part.text))
		return refuse_ambiguous(reader, part);
	for (size_t i = 0; part.text[i]; i++) {
		int err = add_letter(reader, part.text[i], part.column + i);

		if (err)
			return err;
	}
	return 0;
}

static int add_named(struct reader *reader, struct pcat_word part)
{
	struct pcat_word value = { .column = part.column };
	const struct pcat_field_modifier *named = find_named(part.text, &value.text);
	struct pcat_field_modifier field;
	int err;

	if (!named)
		return pcat_syntax_error(
			reader->diag, part.column,
			"unknown modifier '%s'; there are u, k, h, G, H, I, D, e, p, P, S, W, b, R, X, and c=N, i, e=1, t, ldlat=N",
			part.text);
	field = *named;
	field.value = 1;
	field.has_value = value.text != NULL;
	err = value.text
		      ? pcat_word_number(reader->diag, value, named->letter, &field.value)
		      : 0;
	if (err || named->core_field)
		return err ? err : add_field(reader, field, part.column);
	if (field.value > 1)
		return pcat_refuse(reader->diag, PCAT_VALUE_RANGE,
				   "'%s' is too large; the maximum of %s is 1", part.text,
				   named->letter);
	reader->names_a_level |= *named->letter != 'g';
	return field.value
		       ? add_letter(reader, *named->letter == 'g' ? 'G' : *named->letter,
				    part.column)
		       : 0;
}

int pcat_parse_modifiers(struct pcat_diag *diag, struct pcat_arena *arena,
			 const struct pcat_word *parts, size_t count,
			 enum pcat_dialect dialect, struct pcat_parsed_modifiers *parsed)
{
	struct reader reader = {
		.diag = diag, .arena = arena, .dialect = dialect, .parsed = parsed
	};

	*parsed = (struct pcat_parsed_modifiers){ 0 };
	for (size_t i = 0; i < count; i++) {
		const char *value;

		reader.has_counter_mask |=
			find_named(parts[i].text, &value) == &named_modifiers[0];
	}
	for (size_t i = 0; i < count; i++) {
		int err = is_letters(parts[i].text) ? add_letters(&reader, parts[i])
						    : add_named(&reader, parts[i]);

		if (err)
			return err;
	}
	if (reader.names_a_level && !parsed->flags.levels)
		return pcat_syntax_error(
			diag, parts[0].column,
			"these modifiers leave no level to count in; name the ones you want, as in ':k'");
	return 0;
}

void pcat_modifiers_add(struct pcat_modifiers *modifiers,
			const struct pcat_modifiers *more)
{
	modifiers->levels |= more->levels;
	modifiers->perf_flags |= more->perf_flags;
	modifiers->guest |= more->guest;
	modifiers->host |= more->host;
	modifiers->exclude_idle |= more->exclude_idle;
	modifiers->pinned |= more->pinned;
	modifiers->exclusive |= more->exclusive;
	if (more->precise > modifiers->precise)
		modifiers->precise = more->precise;
}
