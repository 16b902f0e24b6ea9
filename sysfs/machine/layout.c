#include "sysfs/machine/layout.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/terms.h"
#include "base/text.h"

#define EXPECTED_OF_FORMAT "config[1-4]: and bits from 0 to 63"
#define EXPECTED_OF_EVENT "a list of terms"

const char *const pcat_word_names[PCAT_WORD_COUNT] = {
	"config", "config1", "config2", "config3", "config4",
};

enum property {
	SCALE,
	UNIT,
	PER_PKG,
	SNAPSHOT,
	PROPERTY_COUNT,
};

static const char *const suffixes[PROPERTY_COUNT] = { ".scale", ".unit", ".per-pkg",
						      ".snapshot" };

int pcat_word_from_name(const char *name)
{
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		if (pcat_equal_nocase(name, pcat_word_names[word]))
			return word;
	}
	return -1;
}

bool pcat_field_parse(const char *text, struct pcat_field *field)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	uint64_t bits = 0;
	struct pcat_set set = { &bits, 1 };
	const char *rest = pcat_after_prefix_nocase(text, "config");
	int word = 0;

	if (rest && *rest > '0' && *rest < '0' + PCAT_WORD_COUNT)
		word = *rest++ - '0';
	if (!rest || *rest != ':')
		return false;
	/* The set has to grow only for a bit past 63. */
	if (pcat_set_parse(&arena, &set, rest + 1) || set.word_count != 1 || !bits)
		return false;
	field->word = word;
	field->bits = bits;
	return true;
}

uint64_t pcat_field_max(const struct pcat_field *field)
{
	int width = __builtin_popcountll(field->bits);

	return width ? UINT64_MAX >> (64 - width) : 0;
}

uint64_t pcat_field_pack(const struct pcat_field *field, uint64_t value)
{
	uint64_t word = 0;

	for (uint64_t left = field->bits; left && value; left &= left - 1, value >>= 1) {
		if (value & 1)
			word |= left & -left;
	}
	return word;
}

uint64_t pcat_field_unpack(const struct pcat_field *field, uint64_t word)
{
	uint64_t value = 0;
	uint64_t next = 1;

	for (uint64_t left = field->bits; left; left &= left - 1, next <<= 1) {
		if (word & left & -left)
			value |= next;
	}
	return value;
}

const struct pcat_field *pcat_layout_find_field(const struct pcat_layout *layout,
						const char *name)
{
	const struct pcat_field *other_case = NULL;

	pcat_for_each(field, &layout->fields) {
		if (!pcat_equal_nocase(field->name, name))
			continue;
		if (!strcmp(field->name, name))
			return field;
		other_case = field;
	}
	return other_case;
}

/* Returns the description of the damage, or NULL without memory. */
static const char *note_damage(struct pcat_arena *arena, struct pcat_layout *layout,
			       enum pcat_folder folder, const struct pcat_file *file,
			       const char *expected)
{
	const char *where = pcat_folder_names[folder];
	const char *damage;

	if (!strcmp(file->text, PCAT_DAMAGED))
		damage = pcat_format(arena, "%s/%s is unreadable or not text", where,
				     file->name);
	else if (!*file->text)
		damage = pcat_format(arena, "%s/%s is empty", where, file->name);
	else
		damage = pcat_format(arena, "%s/%s holds '%s', which is not %s", where,
				     file->name, file->text, expected);
	return damage && !pcat_append(arena, &layout->damage, damage) ? damage : NULL;
}

static bool set_property(struct pcat_definition *event, enum property property,
			 const char *text)
{
	bool is_flag = !strcmp(text, "0") || !strcmp(text, "1");

	switch (property) {
	case SCALE:
		return !pcat_parse_real(text, &event->scale) && event->scale > 0;
	case UNIT:
		event->unit = *text ? text : NULL;
		return strcmp(text, PCAT_DAMAGED) != 0;
	case PER_PKG:
		event->per_pkg = *text == '1';
		return is_flag;
	default:
		event->snapshot = *text == '1';
		return is_flag;
	}
}

static const char *expected_of(enum property property)
{
	return property == SCALE ? "a positive number" : "0 or 1";
}

int pcat_check_file(enum pcat_folder folder, const struct pcat_file *file,
		    const char **expected)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_definition event;
	struct pcat_terms terms = { 0 };
	struct pcat_field field;
	int err;

	*expected = NULL;
	if (folder == PCAT_FOLDER_CAPS || !strcmp(file->text, PCAT_DAMAGED))
		return 0;
	if (folder == PCAT_FOLDER_SINKS) {
		uint64_t id;

		if (pcat_parse_number(file->text, &id))
			*expected = "a number";
		return 0;
	}
	if (folder == PCAT_FOLDER_FORMAT) {
		if (!pcat_field_parse(file->text, &field))
			*expected = EXPECTED_OF_FORMAT;
		return 0;
	}
	for (enum property property = 0; property < PROPERTY_COUNT; property++) {
		if (!pcat_has_suffix(file->name, suffixes[property]))
			continue;
		if (!set_property(&event, property, file->text))
			*expected = expected_of(property);
		return 0;
	}
	err = pcat_terms_parse(&scratch, file->text, &terms);
	if (err)
		*expected = EXPECTED_OF_EVENT;
	return err == -ENOMEM ? err : 0;
}

static bool has_event(const struct pcat_files *events, const char *name, size_t length)
{
	char event[NAME_MAX + 1];

	snprintf(event, sizeof(event), "%.*s", (int)length, name);
	return pcat_files_get(events, event) != NULL;
}

/* A field's bare name is a term too, as in "edge,inv". */
static bool starts_with_field(const struct pcat_folders *folders, const char *text)
{
	pcat_for_each(field, &folders->files[PCAT_FOLDER_FORMAT]) {
		const char *rest = pcat_after_prefix_nocase(text, field->name);

		if (rest && (!*rest || *rest == ',' || *rest == ' '))
			return true;
	}
	return false;
}

bool pcat_is_lost_property(const struct pcat_folders *folders,
			   const struct pcat_file *file)
{
	const struct pcat_files *events = &folders->files[PCAT_FOLDER_EVENTS];
	const char *dot = strrchr(file->name, '.');
	size_t length = strlen(file->name);
	double number;

	for (enum property property = 0; property < PROPERTY_COUNT; property++) {
		if (pcat_equal(dot, suffixes[property]))
			return !has_event(events, file->name, dot - file->name);
	}
	/* The rest are read as events, and a real one has terms. */
	if (strchr(file->text, '=') || starts_with_field(folders, file->text) ||
	    !strcmp(file->text, PCAT_DAMAGED))
		return false;
	for (enum property property = 0; property < PROPERTY_COUNT; property++) {
		const char *word = suffixes[property] + 1;

		if (length > strlen(word) &&
		    pcat_equal_loosely(file->name + length - strlen(word), word))
			return true;
	}
	return !pcat_parse_real(file->text, &number) ||
	       (dot && has_event(events, file->name, dot - file->name));
}

/* An event's properties follow it in the sorted folder, among names that start alike. */
static int read_properties(struct pcat_arena *arena, struct pcat_layout *layout,
			   const struct pcat_file *file, struct pcat_definition *event)
{
	const struct pcat_files *files = &layout->folders->files[PCAT_FOLDER_EVENTS];
	const char *suffix;

	while (++file < files->items + files->count &&
	       (suffix = pcat_after_prefix(file->name, event->name)) && *suffix <= '.') {
		for (enum property property = 0; property < PROPERTY_COUNT; property++) {
			if (strcmp(suffix, suffixes[property]) ||
			    set_property(event, property, file->text))
				continue;
			event->problem = note_damage(arena, layout, PCAT_FOLDER_EVENTS,
						     file, expected_of(property));
			if (!event->problem)
				return -ENOMEM;
		}
	}
	return 0;
}

static int add_event(struct pcat_arena *arena, struct pcat_layout *layout,
		     const struct pcat_file *file)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_definition event = { .name = file->name,
					 .target = "",
					 .terms = file->text };
	struct pcat_terms terms = { 0 };
	int err;

	for (enum property property = 0; property < PROPERTY_COUNT; property++) {
		if (pcat_has_suffix(file->name, suffixes[property]))
			return 0;
	}
	err = pcat_terms_parse(&scratch, file->text, &terms);
	if (err == -ENOMEM)
		return err;
	if (err) {
		event.problem = note_damage(arena, layout, PCAT_FOLDER_EVENTS, file,
					    EXPECTED_OF_EVENT);
		if (!event.problem)
			return -ENOMEM;
	}
	err = read_properties(arena, layout, file, &event);
	return err ? err : pcat_append(arena, &layout->events, event);
}

int pcat_layout_build(struct pcat_arena *arena, const struct pcat_folders *folders,
		      struct pcat_layout *layout)
{
	*layout = (struct pcat_layout){ .folders = folders, .source = PCAT_SOURCE_SYSFS };
	if (pcat_reserve(arena, &layout->fields,
			 folders->files[PCAT_FOLDER_FORMAT].count) ||
	    pcat_reserve(arena, &layout->events,
			 folders->files[PCAT_FOLDER_EVENTS].count))
		return -ENOMEM;
	pcat_for_each(file, &folders->files[PCAT_FOLDER_FORMAT]) {
		struct pcat_field field = { .name = file->name, .text = file->text };

		if (!pcat_field_parse(file->text, &field) &&
		    !note_damage(arena, layout, PCAT_FOLDER_FORMAT, file,
				 EXPECTED_OF_FORMAT))
			return -ENOMEM;
		if (pcat_append(arena, &layout->fields, field))
			return -ENOMEM;
	}
	pcat_for_each(file, &folders->files[PCAT_FOLDER_EVENTS]) {
		if (add_event(arena, layout, file))
			return -ENOMEM;
		if (pcat_is_lost_property(folders, file) &&
		    pcat_strings_add(
			    arena, &layout->damage,
			    "events/%s has no effect: it is no event, nor a property of one",
			    file->name))
			return -ENOMEM;
	}
	pcat_for_each(file, &folders->files[PCAT_FOLDER_CAPS]) {
		if (!strcmp(file->text, PCAT_DAMAGED) &&
		    !note_damage(arena, layout, PCAT_FOLDER_CAPS, file, "text"))
			return -ENOMEM;
	}
	return 0;
}
