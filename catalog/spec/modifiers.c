#include "catalog/spec/modifiers.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define ATTR_LETTERS "ukhGHIDep"
#define LIBPFM_LETTERS "UKg"

enum meaning {
	FIELD,
	LETTER, /* one of perf's, which a value of 0 leaves out */
	PRECISE,
	PERIOD,
	FREQUENCY,
	CPU,
	NOTHING,
};

enum form {
	BARE = 1 << 0,	 /* i */
	EQUALS = 1 << 1, /* c=2 */
	JOINED = 1 << 2, /* c2 */
	ANY_FORM = BARE | EQUALS | JOINED,
};

struct named_modifier {
	const char *name;
	unsigned int forms;
	enum meaning meaning;
	char letter;
	struct pcat_field_modifier field;
};

/* clang-format off */
#define LIBPFM_FIELD(core, uncore) \
	FIELD, .field = { .core_field = (core), .uncore_field = (uncore), .is_libpfms = true }
#define INTEL_FIELD(both) FIELD, .field = { .core_field = (both), .uncore_field = (both) }
#define PERF_LETTER(which) LETTER, .letter = (which)

static const struct named_modifier named_modifiers[] = {
	/* libpfm4's. Intel writes the first three too. */
	{ "c", ANY_FORM, LIBPFM_FIELD("cmask", "thresh") },
	{ "i", ANY_FORM, LIBPFM_FIELD("inv", "inv") },
	{ "e", ANY_FORM, LIBPFM_FIELD("edge", "edge") },
	{ "t", ANY_FORM, LIBPFM_FIELD("any", "thresh") },
	{ "ldlat", ANY_FORM, LIBPFM_FIELD("ldlat", "ldlat") },
	{ "intx", BARE | EQUALS, LIBPFM_FIELD("in_tx", "in_tx") },
	{ "intxcp", BARE | EQUALS, LIBPFM_FIELD("in_tx_cp", "in_tx_cp") },
	{ "u", EQUALS, PERF_LETTER('u') },
	{ "k", EQUALS, PERF_LETTER('k') },
	{ "h", EQUALS, PERF_LETTER('h') },
	{ "g", EQUALS, PERF_LETTER('G') },
	{ "hv", BARE | EQUALS, PERF_LETTER('h') },
	{ "mg", BARE | EQUALS, PERF_LETTER('G') },
	{ "mh", BARE | EQUALS, PERF_LETTER('H') },
	{ "pinned", BARE | EQUALS, PERF_LETTER('D') },
	{ "excl", BARE | EQUALS, PERF_LETTER('e') },
	{ "precise", EQUALS, .meaning = PRECISE },
	{ "period", EQUALS, .meaning = PERIOD },
	{ "freq", EQUALS, .meaning = FREQUENCY },
	{ "cpu", EQUALS, .meaning = CPU },

	/* Those of Intel's metric files. */
	{ "SUP", BARE, PERF_LETTER('k') },
	{ "USER", BARE, PERF_LETTER('u') },
	{ "u", JOINED, INTEL_FIELD("umask") },
	{ "eq", EQUALS | JOINED, INTEL_FIELD("eq") },
	{ "ocr_msr_val", EQUALS, INTEL_FIELD("offcore_rsp") },
	{ "filter1", EQUALS, INTEL_FIELD(PCAT_SECOND_FILTER) },
	{ "opc", EQUALS, INTEL_FIELD("filter_opc") },
	/* Without tid_en, Linux drops the filter. */
	{ "tid", EQUALS, FIELD, .field = { .core_field = "filter_tid",
	  .uncore_field = "filter_tid", .enabled_by = "tid_en" } },
	/* It says how to add up the counts of a core's threads. */
	{ "percore", BARE, .meaning = NOTHING },
};
/* clang-format on */

struct reader {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	enum pcat_dialect dialect;
	bool has_counter_mask;
	bool turns_off_a_level;
	bool turns_off_guest;
	bool turns_off_host;
	struct pcat_parsed_modifiers *parsed;
};

/* libpfm4's letters do not mix with perf's flags, so that SUP and PKG stay words. */
static bool is_letters(const char *part)
{
	return *part && (!part[strspn(part, ATTR_LETTERS LIBPFM_LETTERS)] ||
			 !part[strspn(part, ATTR_LETTERS PCAT_PERF_FLAG_LETTERS)]);
}

/* Sets *value to the text of the value, or to NULL. */
static const struct named_modifier *find_named(const char *part, const char **value)
{
	for (size_t i = 0; i < PCAT_COUNT(named_modifiers); i++) {
		const struct named_modifier *named = &named_modifiers[i];
		const char *rest = pcat_after_prefix_nocase(part, named->name);
		unsigned int form;

		if (!rest)
			continue;
		form = !*rest		      ? BARE
		       : *rest == '='	      ? EQUALS
		       : pcat_is_digit(*rest) ? JOINED
					      : 0;
		*value = *rest ? rest + (form == EQUALS) : NULL;
		if (form & named->forms)
			return named;
	}
	return NULL;
}

bool pcat_looks_like_modifier(const char *part)
{
	const char *value;

	return is_letters(part) || find_named(part, &value);
}

static int refuse_repeat(struct reader *reader, const char *name, size_t column)
{
	return pcat_syntax_error(reader->diag, column, "the modifier '%s' is given twice",
				 name);
}

static int add_field(struct reader *reader, const struct named_modifier *named,
		     const uint64_t *value, size_t column)
{
	struct pcat_field_modifier field = named->field;

	pcat_for_each(earlier, &reader->parsed->fields) {
		if (earlier->name == named->name)
			return refuse_repeat(reader, named->name, column);
	}
	field.name = named->name;
	field.value = value ? *value : 1;
	field.has_value = value != NULL;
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
	bool is_libpfms = reader->dialect != PCAT_AFTER_OTHER_NAME;

	if (!strcmp(part.text, "g") && reader->dialect == PCAT_AFTER_LIBPFM_MODEL)
		return add_letter(reader, 'G', part.column);
	if (reader->dialect == PCAT_AFTER_LIBPFM_NAME && !part.text[1] &&
	    strchr("ehg", *part.text))
		return refuse_ambiguous(reader, part);
	if (is_libpfms && !strcmp(part.text, "I"))
		reader->parsed->warning =
			"':I' is read as perf's exclude_idle; for libpfm4's invert, write ':i'";
	for (size_t i = 0; part.text[i]; i++) {
		int err = add_letter(reader, part.text[i], part.column + i);

		if (err)
			return err;
	}
	return 0;
}

/* libpfm4 takes a letter for yes or no, and reads 010 as 8. */
static int read_value(struct reader *reader, const struct named_modifier *named,
		      struct pcat_word text, uint64_t *value)
{
	char first = pcat_lower(*text.text);
	uint64_t octal;
	int err;

	if (first && !text.text[1] && strchr("ytnf", first) &&
	    (named->forms & BARE || named->meaning == LETTER)) {
		*value = first == 'y' || first == 't';
		return 0;
	}
	err = pcat_word_number(reader->diag, text, named->name, value);
	if (err || first != '0' || reader->dialect == PCAT_AFTER_OTHER_NAME ||
	    pcat_parse_digits(text.text, 8, &octal) || octal == *value)
		return err;
	*value = octal;
	if (reader->dialect == PCAT_AFTER_LIBPFM_MODEL)
		return 0;
	return pcat_syntax_error(
		reader->diag, text.column,
		"%s is octal to libpfm4 and decimal to perf; write it without the first 0",
		text.text);
}

static int check_maximum(struct reader *reader, const struct named_modifier *named,
			 struct pcat_word part, uint64_t value, unsigned int maximum)
{
	if (value <= maximum)
		return 0;
	return pcat_refuse(reader->diag, PCAT_VALUE_RANGE,
			   "'%s' is too large; the maximum of %s is %u", part.text,
			   named->name, maximum);
}

static int add_spelt_letter(struct reader *reader, const struct named_modifier *named,
			    struct pcat_word part, uint64_t value)
{
	int err = check_maximum(reader, named, part, value, 1);

	if (err || value)
		return err ? err : add_letter(reader, named->letter, part.column);
	reader->turns_off_a_level |= strchr("ukh", named->letter) != NULL;
	reader->turns_off_guest |= !strcmp(named->name, "mg");
	reader->turns_off_host |= !strcmp(named->name, "mh");
	return 0;
}

int pcat_check_period(struct pcat_diag *diag, const char *name, uint64_t period)
{
	if (period <= INT64_MAX)
		return 0;
	return pcat_refuse(diag, PCAT_VALUE_RANGE,
			   "%s=%" PRIu64 " is too large; the maximum is %" PRId64, name,
			   period, INT64_MAX);
}

static int set_period(struct reader *reader, const struct named_modifier *named,
		      struct pcat_word part, uint64_t value)
{
	if (reader->parsed->period)
		return pcat_syntax_error(reader->diag, part.column,
					 "give one period or one freq, not two");
	if (!value)
		return pcat_refuse(
			reader->diag, PCAT_VALUE_RANGE,
			"%s cannot be 0; leave it out to count without sampling",
			named->name);
	reader->parsed->period = value;
	reader->parsed->is_frequency = named->meaning == FREQUENCY;
	return pcat_check_period(reader->diag, named->name, value);
}

static int add_named(struct reader *reader, struct pcat_word part)
{
	struct pcat_parsed_modifiers *parsed = reader->parsed;
	struct pcat_word text = { .column = part.column };
	const struct named_modifier *named = find_named(part.text, &text.text);
	uint64_t value = 1;
	int err;

	if (!named)
		return pcat_syntax_error(
			reader->diag, part.column,
			"unknown modifier '%s'; there are u, k, h, G, H, I, D, e, p, P, S, W, b, R, X, and words such as c=N, i, e=1, t, ldlat=N, cpu=N and period=N",
			part.text);
	err = text.text ? read_value(reader, named, text, &value) : 0;
	if (err)
		return err;
	switch (named->meaning) {
	case FIELD:
		return add_field(reader, named, text.text ? &value : NULL, part.column);
	case LETTER:
		return add_spelt_letter(reader, named, part, value);
	case PRECISE:
		if (parsed->flags.precise)
			return refuse_repeat(reader, named->name, part.column);
		parsed->flags.precise = (unsigned int)value;
		return check_maximum(reader, named, part, value, PCAT_MOST_PRECISE);
	case PERIOD:
	case FREQUENCY:
		return set_period(reader, named, part, value);
	case CPU:
		if (parsed->has_cpu)
			return refuse_repeat(reader, named->name, part.column);
		parsed->cpu = (int)value;
		parsed->has_cpu = true;
		return check_maximum(reader, named, part, value, PCAT_MAX_CPU);
	default:
		return 0;
	}
}

/* perf has no counter mask after a colon, so beside one, e is edge and I is invert. */
static int add_part(struct reader *reader, struct pcat_word part)
{
	const char *value;

	if (!is_letters(part.text) ||
	    ((reader->dialect == PCAT_AFTER_LIBPFM_MODEL || reader->has_counter_mask) &&
	     find_named(part.text, &value)))
		return add_named(reader, part);
	return add_letters(reader, part);
}

/* libpfm4 lets a modifier repeat with the same value, and programs do append theirs. */
static bool repeats_earlier(const struct pcat_word *parts, size_t position)
{
	for (size_t i = 0; i < position; i++) {
		if (!strcmp(parts[i].text, parts[position].text))
			return !is_letters(parts[i].text) || !strchr(parts[i].text, 'p');
	}
	return false;
}

/* What is named is counted, so turning off alone would leave nothing. */
static int settle_turned_off(struct reader *reader, size_t column)
{
	struct pcat_modifiers *flags = &reader->parsed->flags;

	if (reader->turns_off_a_level && !flags->levels)
		return pcat_syntax_error(
			reader->diag, column,
			"these modifiers leave no level to count in; name the ones you want, as in ':k'");
	if (reader->turns_off_host && !flags->guest)
		return pcat_syntax_error(
			reader->diag, column,
			"these modifiers leave neither host nor guest to count in; ':mg' counts in guests only");
	flags->host |= reader->turns_off_guest;
	return 0;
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
		int err = dialect == PCAT_AFTER_LIBPFM_MODEL && repeats_earlier(parts, i)
				  ? 0
				  : add_part(&reader, parts[i]);

		if (err)
			return err;
	}
	return count ? settle_turned_off(&reader, parts[0].column) : 0;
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
