/* Building JSON records. Running out of memory ends the program. */
#pragma once

#include <jansson.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns the pointer, or ends the program with status 2 if it is NULL. */
void *must(void *pointer) __attribute__((returns_nonnull));
char *format_text(const char *format, ...)
	__attribute__((format(printf, 1, 2), returns_nonnull));
char *format_text_list(const char *format, va_list args)
	__attribute__((format(printf, 1, 0), returns_nonnull));

/* Appends the item to *list, which starts as NULL; free() it. */
void extend_list(char **list, const char *separator, const char *item);
/* Takes only decimal digits, and at least one. Returns 0, -EINVAL or -ERANGE. */
int parse_whole_number(const char *text, uint64_t most, uint64_t *number);

json_t *new_object(void);
json_t *new_array(void);
/* Bytes that are not UTF-8 become '?'. */
json_t *new_string(const char *text);

/* These take over the value. */
void put(json_t *object, const char *key, json_t *value);
void append(json_t *array, json_t *value);

void put_string(json_t *object, const char *key, const char *text);
void put_integer(json_t *object, const char *key, int64_t number);
void put_bool(json_t *object, const char *key, bool value);
void put_hex(json_t *object, const char *key, uint64_t word);
/* These leave out what is NULL, empty, zero or false. */
void put_string_if_set(json_t *object, const char *key, const char *text);
void put_integer_if_set(json_t *object, const char *key, int64_t number);
void put_bool_if_set(json_t *object, const char *key, bool value);
/* A negative number becomes null. */
void put_integer_or_null(json_t *object, const char *key, int64_t number);

/* Leaves out a code that is NULL. */
void put_error(json_t *record, const char *code, const char *message);
/* Appends the text, unless the array of strings has it already. */
void append_once(json_t *strings, const char *text);

/* The string under that key, or "". */
const char *text_at(const json_t *object, const char *key);

/* Writes an array with one record on each line, as the records come. */
struct record_writer {
	FILE *file;
	size_t count;
};

/* Takes over the record. */
void write_record(struct record_writer *writer, json_t *record);
void end_records(struct record_writer *writer);
/* Writes a whole array in the same way. */
void write_records(FILE *file, const json_t *records);
/* Writes any value on one line, without the line's end. */
void write_json(FILE *file, const json_t *value);
