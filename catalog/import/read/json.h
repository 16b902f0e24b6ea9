/* JSON files, and the objects in them, with errors that name the file and line. */
#pragma once

#include <jansson.h>

#include "catalog/import/builder.h"

/* All zeroes is no file. */
struct pcat_json {
	struct pcat_import *import;
	const char *path;
	struct pcat_buffer text;
	json_t *root;
};

#define PCAT_SCOPED_JSON PCAT_CLEANUP(pcat_json_release)

int pcat_json_load(struct pcat_import *import, const char *path, struct pcat_json *file);
/* The same for a text that was read already; the file takes it over. */
int pcat_json_parse(struct pcat_import *import, const char *path,
		    struct pcat_buffer *text, struct pcat_json *file);
void pcat_json_release(struct pcat_json *file);

/* Whether the text, which need not be valid, seems to have a member of that name. */
bool pcat_json_mentions(const struct pcat_buffer *text, const char *key);
/* An object's member, whose name may have other letter case or blanks around it. */
json_t *pcat_json_member(json_t *object, const char *key);
/* What follows the string that starts at the quote, or the text's end. */
const char *pcat_json_skip_string(const char *quote);
size_t pcat_json_line_at(const struct pcat_json *file, const char *place);

/*
 * An object whose members are being read. The first failure stays in err, and makes the
 * getters give NULL or 0, so check once, at the end.
 */
struct pcat_record {
	const struct pcat_json *file;
	json_t *object;
	const struct pcat_record *inherited; /* has the members that it lacks; or NULL */
	struct pcat_arena *scratch;

	int err;
};

/* Starts on an item of an array, which must be an object. */
struct pcat_record pcat_record_at(const struct pcat_json *file, json_t *array,
				  size_t index, struct pcat_arena *scratch);
/* The same for a member of an object, whose key must be fit for a name. */
struct pcat_record pcat_record_in(const struct pcat_json *file, json_t *object,
				  const char *key, struct pcat_arena *scratch);
/* Fails with "PATH:LINE: message", at that member if there is one. Returns err. */
int pcat_record_fail(struct pcat_record *record, const char *key, const char *format, ...)
	PCAT_PRINTF(3, 4);
/* Notes lack of memory if the pointer is NULL, and returns it. */
const char *pcat_record_need(struct pcat_record *record, const char *text);

/* A string or whole number, as trimmed text. NULL if absent, empty, "na" or "null". */
const char *pcat_record_text(struct pcat_record *record, const char *key);
/* The same for a name, which must be short and have no control characters. */
const char *pcat_record_name(struct pcat_record *record, const char *key);
/* One of a list of numbers, or the first if the list is shorter; 0 if absent. */
uint64_t pcat_record_nth_number(struct pcat_record *record, const char *key,
				size_t position);
uint64_t pcat_record_number(struct pcat_record *record, const char *key);
/* A number of counters. */
int pcat_record_count(struct pcat_record *record, const char *key);
/* A number that may have a fraction. Returns false if it is absent or bad. */
bool pcat_record_real(struct pcat_record *record, const char *key, double *value);
/* From BriefDescription and PublicDescription. */
void pcat_record_descriptions(struct pcat_record *record, const char **description,
			      const char **long_description);
/* From ScaleUnit. Without one, it leaves both as they are. */
void pcat_record_scale(struct pcat_record *record, double *scale, const char **unit);
/* Reads what Linux's tables and perf's lists spell alike, such as those two. */
void pcat_record_describe(struct pcat_record *record, struct pcat_definition *definition);
