#include "catalog/import/read/json.h"

#include <string.h>

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/import/read/files.h"

/* Jansson needs some 250 bytes for each "{}", so the size of a file is no bound. */
static bool has_too_many_values(const struct pcat_buffer *text)
{
	const char *next = text->bytes;
	size_t values = 0;

	if (text->length <= PCAT_MAX_JSON_VALUES)
		return false;
	while (values <= PCAT_MAX_JSON_VALUES && (next = strpbrk(next, "\",[{"))) {
		values += *next != '"';
		next = *next == '"' ? pcat_json_skip_string(next) : next + 1;
	}
	return values > PCAT_MAX_JSON_VALUES;
}

int pcat_json_parse(struct pcat_import *import, const char *path,
		    struct pcat_buffer *text, struct pcat_json *file)
{
	json_error_t error;
	int err;

	*file = (struct pcat_json){ .import = import, .path = path, .text = *text };
	*text = (struct pcat_buffer){ 0 };
	if (has_too_many_values(&file->text))
		return pcat_fail(import->diag, -EFBIG,
				 "%s: more than the limit of %d values", path,
				 PCAT_MAX_JSON_VALUES);
	err = pcat_parse_json(file->text.bytes, JSON_REJECT_DUPLICATES, &file->root,
			      &error);
	if (err || file->root)
		return err;

	return pcat_fail(import->diag, -EINVAL, "%s:%d: not valid JSON: %s", path,
			 error.line, error.text);
}

int pcat_json_load(struct pcat_import *import, const char *path, struct pcat_json *file)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	int err = pcat_import_read(import, path, &text);

	return err ? err : pcat_json_parse(import, path, &text, file);
}

void pcat_json_release(struct pcat_json *file)
{
	json_decref(file->root);
	file->root = NULL;
	pcat_buffer_release(&file->text);
}

bool pcat_json_mentions(const struct pcat_buffer *text, const char *key)
{
	const char *found = text->bytes;

	while (found && (found = strstr(found, key))) {
		const char *after = found + strlen(key);

		if (found > text->bytes && found[-1] == '"' && *after == '"' &&
		    after[1 + strspn(after + 1, " \t\r\n")] == ':')
			return true;
		found = after;
	}
	return false;
}

const char *pcat_json_skip_string(const char *quote)
{
	const char *next = quote + 1;

	while (*next && *next != '"')
		next += *next == '\\' && next[1] ? 2 : 1;
	return *next ? next + 1 : next;
}

size_t pcat_json_line_at(const struct pcat_json *file, const char *place)
{
	size_t line = 1;

	for (const char *next = file->text.bytes; next < place; next++)
		line += *next == '\n';
	return line;
}

/* A member of an object, an item of an array or, with neither found, the parent. */
struct place {
	json_t *parent;
	const char *key;
	size_t index;
};

/* Counts the keys and values that come before the place. Jansson bounds the depth. */
static bool count_tokens(json_t *value, const struct place *place, size_t *count)
{
	bool is_parent = value == place->parent;
	const char *key;
	json_t *child;
	size_t index;

	if (is_parent && !json_array_get(value, place->index) &&
	    !(place->key && json_object_get(value, place->key)))
		return true;
	++*count;
	json_array_foreach(value, index, child) {
		if ((is_parent && index == place->index) ||
		    count_tokens(child, place, count))
			return true;
	}
	json_object_foreach(value, key, child) {
		if (is_parent && pcat_equal(key, place->key))
			return true;
		++*count;
		if (count_tokens(child, place, count))
			return true;
	}
	return false;
}

/* Jansson keeps the order of the text but no positions, so go as far in the text. */
static size_t line_of(const struct pcat_json *file, const struct place *place)
{
	static const char punctuation[] = " \t\n,:]}";
	const char *next = file->text.bytes;
	size_t count = 0;

	count_tokens(file->root, place, &count);
	for (next += strspn(next, punctuation); count && *next; count--) {
		if (*next == '"')
			next = pcat_json_skip_string(next);
		else
			next += strchr("{[", *next) ? 1 : strcspn(next, punctuation);
		next += strspn(next, punctuation);
	}
	return pcat_json_line_at(file, next);
}

/* Returns the name's length without the blanks around it, and skips those before it. */
static size_t trim_name(const char **name)
{
	size_t length;

	while (pcat_is_blank(**name))
		(*name)++;
	length = strlen(*name);
	while (length && pcat_is_blank((*name)[length - 1]))
		length--;
	return length;
}

json_t *pcat_json_member(json_t *object, const char *key)
{
	json_t *value = json_object_get(object, key);
	const char *name;

	if (value)
		return value;
	json_object_foreach(object, name, value) {
		const char *start = name;

		if (!pcat_is_blank(*name) && pcat_lower(*name) != pcat_lower(*key))
			continue;
		if (trim_name(&start) == strlen(key) &&
		    pcat_after_prefix_nocase(start, key))
			return value;
	}
	return NULL;
}

struct pcat_record pcat_record_at(const struct pcat_json *file, json_t *array,
				  size_t index, struct pcat_arena *scratch)
{
	struct pcat_record record = { .file = file,
				      .object = json_array_get(array, index),
				      .scratch = scratch };

	if (!json_is_object(record.object))
		record.err =
			pcat_fail(file->import->diag, -EINVAL,
				  "%s:%zu: an event must be a JSON object", file->path,
				  line_of(file, &(struct place){ .parent = array,
								 .index = index }));
	return record;
}

struct pcat_record pcat_record_in(const struct pcat_json *file, json_t *object,
				  const char *key, struct pcat_arena *scratch)
{
	struct pcat_record record = { .file = file,
				      .object = object,
				      .scratch = scratch };
	json_t *member = pcat_json_member(object, key);

	if (!*key || strlen(key) > PCAT_MAX_IMPORT_NAME ||
	    !pcat_is_printable(key, strlen(key)))
		pcat_record_fail(
			&record, key,
			"a name is empty, is longer than %d bytes, or holds a control character",
			PCAT_MAX_IMPORT_NAME);
	else if (!json_is_object(member))
		pcat_record_fail(&record, key, "%s must be a JSON object", key);
	record.object = member;
	return record;
}

int pcat_record_fail(struct pcat_record *record, const char *key, const char *format, ...)
{
	const struct pcat_record *owner = record;
	const char *message;
	va_list args;

	if (record->err)
		return record->err;
	if (key && record->inherited && !pcat_json_member(record->object, key))
		owner = record->inherited;
	va_start(args, format);
	message = pcat_vformat(record->scratch, format, args);
	va_end(args);
	if (!pcat_record_need(record, message))
		return record->err;
	record->err = pcat_fail(
		owner->file->import->diag, -EINVAL, "%s:%zu: %s", owner->file->path,
		line_of(owner->file,
			&(struct place){ .parent = owner->object, .key = key }),
		message);
	return record->err;
}

const char *pcat_record_need(struct pcat_record *record, const char *text)
{
	if (!text && !record->err)
		record->err = -ENOMEM;
	return text;
}

static const char *trimmed(struct pcat_record *record, const json_t *string)
{
	const char *text = json_string_value(string);
	size_t length = json_string_length(string);
	char *copy;

	if (!length || (!pcat_is_blank(text[0]) && !pcat_is_blank(text[length - 1])))
		return text;
	copy = pcat_copy(record->scratch, text);
	return pcat_record_need(record, copy ? pcat_trim(copy) : NULL);
}

const char *pcat_record_text(struct pcat_record *record, const char *key)
{
	json_t *value = record->err ? NULL : pcat_json_member(record->object, key);
	const char *text;

	if (!value && !record->err && record->inherited)
		value = pcat_json_member(record->inherited->object, key);
	if (!value || json_is_null(value))
		return NULL;
	if (json_is_boolean(value))
		return json_is_true(value) ? "1" : "0";
	if (json_is_integer(value))
		return pcat_record_need(record, pcat_format(record->scratch,
							    "%" JSON_INTEGER_FORMAT,
							    json_integer_value(value)));
	if (!json_is_string(value)) {
		pcat_record_fail(record, key, "%s must be a string or a whole number",
				 key);
		return NULL;
	}
	text = trimmed(record, value);
	if (!text || !*text || pcat_equal_nocase(text, "na") || !strcmp(text, "null"))
		return NULL;
	return text;
}

const char *pcat_record_name(struct pcat_record *record, const char *key)
{
	const char *name = pcat_record_text(record, key);
	size_t length = name ? strlen(name) : 0;

	if (length > PCAT_MAX_IMPORT_NAME)
		pcat_record_fail(record, key, "%s is longer than the limit of %d bytes",
				 key, PCAT_MAX_IMPORT_NAME);
	else if (name && !pcat_is_printable(name, length))
		pcat_record_fail(record, key, "%s holds a control character", key);
	return record->err ? NULL : name;
}

/* Sets *count to the length of the list. */
static uint64_t read_numbers(struct pcat_record *record, const char *key, size_t position,
			     size_t *count)
{
	const char *text = pcat_record_text(record, key);
	const char *next = text;
	uint64_t chosen = 0;

	for (*count = 0; next; next = *next ? next + 1 : NULL) {
		const char *hex;
		uint64_t number;
		int err;

		next += strspn(next, " ");
		hex = pcat_after_prefix_nocase(next, "0x");
		next = hex ? hex : next;
		err = pcat_read_digits(&next, hex ? 16 : 10, &number);
		next += strspn(next, " ");
		if (err || (*next && *next != ',')) {
			pcat_record_fail(record, key, "%s is '%.64s', which is %s", key,
					 text,
					 err == -ERANGE ? "wider than 64 bits"
							: "no decimal or 0x number");
			return 0;
		}
		if (!*count || *count == position)
			chosen = number;
		++*count;
	}
	return chosen;
}

uint64_t pcat_record_nth_number(struct pcat_record *record, const char *key,
				size_t position)
{
	size_t count;

	return read_numbers(record, key, position, &count);
}

uint64_t pcat_record_number(struct pcat_record *record, const char *key)
{
	size_t count;
	uint64_t number = read_numbers(record, key, 0, &count);

	if (count > 1)
		pcat_record_fail(record, key, "%s must be one number, not a list", key);
	return record->err ? 0 : number;
}

int pcat_record_count(struct pcat_record *record, const char *key)
{
	uint64_t count = pcat_record_number(record, key);

	if (count > PCAT_MAX_COUNTERS)
		pcat_record_fail(record, key, "%s is above the limit of %d", key,
				 PCAT_MAX_COUNTERS);
	return record->err ? 0 : (int)count;
}

bool pcat_record_real(struct pcat_record *record, const char *key, double *value)
{
	json_t *member = record->err ? NULL : pcat_json_member(record->object, key);
	const char *text;
	int err;

	if (json_is_number(member)) {
		*value = json_number_value(member);
		return true;
	}
	text = pcat_record_text(record, key);
	err = text ? pcat_parse_real(text, value) : 0;
	if (err == -ENOMEM)
		record->err = err;
	else if (err)
		pcat_record_fail(record, key, "%s is '%.64s', which is no number", key,
				 text);
	return text && !err;
}

/* Intel writes "0" where it has nothing to say. */
static const char *prose(struct pcat_record *record, const char *key)
{
	const char *text = pcat_record_text(record, key);

	return pcat_equal(text, "0") ? NULL : text;
}

void pcat_record_scale(struct pcat_record *record, double *scale, const char **unit)
{
	const char *text = pcat_record_name(record, "ScaleUnit");
	const char *rest = text;
	int err = text ? pcat_read_real(&rest, scale) : 0;

	if (!text)
		return;
	if (err == -ENOMEM)
		record->err = err;
	else if (err || *scale <= 0 || *rest == ',')
		pcat_record_fail(
			record, "ScaleUnit",
			"ScaleUnit is '%s', and must be a positive number and a unit, such as 64Bytes",
			text);
	rest += strspn(rest, " ");
	*unit = *rest ? rest : NULL;
}

void pcat_record_descriptions(struct pcat_record *record, const char **description,
			      const char **long_description)
{
	const char *brief = prose(record, "BriefDescription");
	const char *full = prose(record, "PublicDescription");

	*description = brief ? brief : full;
	*long_description = pcat_equal(full, *description) ? NULL : full;
}

void pcat_record_describe(struct pcat_record *record, struct pcat_definition *definition)
{
	pcat_record_descriptions(record, &definition->description,
				 &definition->long_description);
	definition->errata = prose(record, "Errata");
	definition->deprecated = pcat_record_number(record, "Deprecated");
	pcat_record_scale(record, &definition->scale, &definition->unit);
}
