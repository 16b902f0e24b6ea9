/* A PMU's folders, understood: its fields and its events. */
#pragma once

#include "base/definition.h"
#include "sysfs/facts.h"

/* config, and config1 to config4. */
#define PCAT_WORD_COUNT 5

extern const char *const pcat_word_names[PCAT_WORD_COUNT];

struct pcat_field {
	const char *name;
	const char *text; /* the format file */
	int word;
	uint64_t bits; /* 0 if the file is damaged */
};

struct pcat_layout {
	const struct pcat_folders *folders;
	PCAT_VECTOR(struct pcat_field) fields;
	PCAT_VECTOR(struct pcat_definition) events;
	enum pcat_source source;    /* of those events */
	struct pcat_strings damage; /* such as "format/umask: 'x' is no bit range" */
	struct pcat_set pmus;	    /* those that have this layout */
};

int pcat_layout_build(struct pcat_arena *arena, const struct pcat_folders *folders,
		      struct pcat_layout *layout);

/* Sets *expected to what the file's text should be, or NULL if it is that or damaged. */
int pcat_check_file(enum pcat_folder folder, const struct pcat_file *file,
		    const char **expected);

/*
 * Whether a file in events/ is a scale, a unit or the like that no event takes, since the
 * event's name or the suffix is misspelt.
 */
bool pcat_is_lost_property(const struct pcat_folders *folders,
			   const struct pcat_file *file);

/* By exact name, else ignoring case. */
const struct pcat_field *pcat_layout_find_field(const struct pcat_layout *layout,
						const char *name);
/* Sets word and bits from "config1:0-7,32". Returns false if that is malformed. */
bool pcat_field_parse(const char *text, struct pcat_field *field);
uint64_t pcat_field_max(const struct pcat_field *field);
/* Spreads a value over the field's bits, from the lowest up; and the reverse. */
uint64_t pcat_field_pack(const struct pcat_field *field, uint64_t value);
uint64_t pcat_field_unpack(const struct pcat_field *field, uint64_t word);
/* The position of "config2" and the like in pcat_word_names, or -1. */
int pcat_word_from_name(const char *name);
