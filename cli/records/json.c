#include "cli/records/json.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void *must(void *pointer)
{
	if (!pointer) {
		fputs("pmucat: out of memory\n", stderr);
		exit(2);
	}
	return pointer;
}

char *format_text_list(const char *format, va_list args)
{
	char *text;

	return must(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_text_list(format, args);
	va_end(args);
	return text;
}

void extend_list(char **list, const char *separator, const char *item)
{
	char *longer = *list ? format_text("%s%s%s", *list, separator, item)
			     : format_text("%s", item);

	free(*list);
	*list = longer;
}

int parse_whole_number(const char *text, uint64_t most, uint64_t *number)
{
	uint64_t value;

	if (!*text || text[strspn(text, "0123456789")])
		return -EINVAL;
	errno = 0;
	value = strtoull(text, NULL, 10);
	if (errno || value > most)
		return -ERANGE;
	*number = value;
	return 0;
}

json_t *new_object(void)
{
	return must(json_object());
}

json_t *new_array(void)
{
	return must(json_array());
}

/* Whether it is printable ASCII that JSON takes as it stands. */
static bool is_plain(const char *text, size_t length)
{
	unsigned char special = 0;

	/* Without an early return, the compiler can test many bytes at once. */
	for (size_t i = 0; i < length; i++) {
		unsigned char byte = text[i];

		special |= (byte < ' ') | (byte > '~') | (byte == '"') | (byte == '\\');
	}
	return !special;
}

json_t *new_string(const char *text)
{
	size_t length = strlen(text);
	json_t *value = is_plain(text, length) ? json_stringn_nocheck(text, length)
					       : json_stringn(text, length);
	char *plain;

	if (value)
		return value;
	plain = format_text("%s", text);
	for (char *at = plain; *at; at++) {
		if (*at & 0x80)
			*at = '?';
	}
	value = json_string(plain);
	free(plain);
	return must(value);
}

void put(json_t *object, const char *key, json_t *value)
{
	if (json_object_set_new_nocheck(object, key, value))
		must(NULL);
}

void append(json_t *array, json_t *value)
{
	if (json_array_append_new(array, value))
		must(NULL);
}

void put_string(json_t *object, const char *key, const char *text)
{
	put(object, key, new_string(text));
}

void put_integer(json_t *object, const char *key, int64_t number)
{
	put(object, key, json_integer(number));
}

void put_bool(json_t *object, const char *key, bool value)
{
	put(object, key, json_boolean(value));
}

void put_hex(json_t *object, const char *key, uint64_t word)
{
	char text[sizeof("0x") + 2 * sizeof(word)];

	snprintf(text, sizeof(text), "0x%" PRIx64, word);
	put_string(object, key, text);
}

void put_string_if_set(json_t *object, const char *key, const char *text)
{
	if (text && *text)
		put_string(object, key, text);
}

void put_integer_if_set(json_t *object, const char *key, int64_t number)
{
	if (number)
		put_integer(object, key, number);
}

void put_bool_if_set(json_t *object, const char *key, bool value)
{
	if (value)
		put_bool(object, key, value);
}

void put_integer_or_null(json_t *object, const char *key, int64_t number)
{
	put(object, key, number < 0 ? json_null() : json_integer(number));
}

static bool survives_digits(double number, int digits)
{
	char text[DBL_DECIMAL_DIG + sizeof("-.e-308")];

	snprintf(text, sizeof(text), "%.*g", digits, number);
	return strtod(text, NULL) == number;
}

/* The fewest digits that keep every real exact: 1e-6, not 9.9999999999999995e-7. */
static int count_digits(const json_t *value)
{
	int digits = DBL_DIG;

	while (json_is_real(value) && digits < DBL_DECIMAL_DIG &&
	       !survives_digits(json_real_value(value), digits))
		digits++;
	return digits;
}

static void dump(FILE *file, const json_t *value)
{
	/* A failed write shows in the stream's error flag. */
	if (json_dumpf(value, file,
		       JSON_ENCODE_ANY | JSON_REAL_PRECISION(count_digits(value))) &&
	    !ferror(file))
		must(NULL);
}

static void write_string(FILE *file, const char *text)
{
	size_t length = strlen(text);
	json_t *value;

	if (is_plain(text, length)) {
		putc_unlocked('"', file);
		fwrite_unlocked(text, 1, length, file);
		putc_unlocked('"', file);
		return;
	}
	value = new_string(text);
	dump(file, value);
	json_decref(value);
}

static void write_object(FILE *file, json_t *object)
{
	const char *separator = "";
	const char *key;
	json_t *member;

	putc_unlocked('{', file);
	json_object_foreach(object, key, member) {
		fputs_unlocked(separator, file);
		write_string(file, key);
		fputs_unlocked(": ", file);
		write_json(file, member);
		separator = ", ";
	}
	putc_unlocked('}', file);
}

static void write_array(FILE *file, const json_t *array)
{
	putc_unlocked('[', file);
	for (size_t i = 0; i < json_array_size(array); i++) {
		fputs_unlocked(i ? ", " : "", file);
		write_json(file, json_array_get(array, i));
	}
	putc_unlocked(']', file);
}

/* Jansson decodes each character that it writes, which is slow for long lists. */
void write_json(FILE *file, const json_t *value)
{
	if (json_is_string(value))
		write_string(file, json_string_value(value));
	else if (json_is_object(value))
		write_object(file, (json_t *)value);
	else if (json_is_array(value))
		write_array(file, value);
	else
		dump(file, value);
}

void write_record(struct record_writer *writer, json_t *record)
{
	fputs(writer->count++ ? ",\n " : "[", writer->file);
	write_json(writer->file, record);
	json_decref(record);
}

void end_records(struct record_writer *writer)
{
	fputs(writer->count ? "]\n" : "[]\n", writer->file);
}

void write_records(FILE *file, const json_t *records)
{
	struct record_writer writer = { .file = file };

	for (size_t i = 0; i < json_array_size(records); i++)
		write_record(&writer, json_incref(json_array_get(records, i)));
	end_records(&writer);
}

void put_error(json_t *record, const char *code, const char *message)
{
	json_t *error = new_object();

	put_string_if_set(error, "code", code);
	put_string(error, "message", message);
	put(record, "error", error);
}

void append_once(json_t *strings, const char *text)
{
	for (size_t i = 0; i < json_array_size(strings); i++) {
		if (!strcmp(json_string_value(json_array_get(strings, i)), text))
			return;
	}
	append(strings, new_string(text));
}

const char *text_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}
