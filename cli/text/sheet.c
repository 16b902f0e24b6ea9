#include "cli/text/sheet.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/records/records.h"
#include "cli/text/output.h"
#include "cli/text/wrap.h"

#define MARGIN 13
#define ROW_BITS 32
#define LONGEST_LEADING_SPEC 60

void print_labelled(const char *label, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_text_list(format, args);
	va_end(args);
	for (char *at = text; (at = strpbrk(at, "\n\t"));)
		*at = ' ';
	if (*text) {
		printf("  %-*s", MARGIN - 2, label);
		print_wrapped(stdout, MARGIN, text);
	}
	free(text);
}

void print_for_pasting(const char *label, const char *text)
{
	printf("  %-*s", MARGIN - 2, label);
	print_safely(stdout, text);
	putchar('\n');
}

void print_title(const char *text)
{
	bool is_bold = wants_colour(stdout);

	fputs(is_bold ? "\033[1m" : "", stdout);
	print_safely(stdout, text);
	puts(is_bold ? "\033[0m" : "");
}

void print_encoding_pmu(const json_t *encoding)
{
	const json_t *type = json_object_get(encoding, "type");
	size_t count = json_array_size(json_object_get(encoding, "instances"));
	const char *pmu = count ? text_at(encoding, "pmu") : "none";

	if (json_is_integer(type))
		print_labelled("PMU", "%s, type %" JSON_INTEGER_FORMAT, pmu,
			       json_integer_value(type));
	else if (count > 1)
		print_labelled("PMU", "%s, %zu of them", pmu, count);
	else
		print_labelled("PMU", "%s", pmu);
	print_labelled("Terms", "%s", text_at(encoding, "terms"));
}

static uint64_t hex_at(const json_t *object, const char *key)
{
	return strtoull(text_at(object, key), NULL, 16);
}

/* One half of a word, with a dot for each bit outside the mask. */
static void print_bits(uint64_t word, uint64_t mask, int lowest)
{
	fputs("  ", stdout);
	for (int bit = lowest + ROW_BITS - 1; bit >= lowest; bit--) {
		putchar(mask >> bit & 1 ? '0' + (int)(word >> bit & 1) : '.');
		if (bit % 8 == 0)
			putchar(' ');
	}
	putchar(' ');
}

static void print_half(const json_t *encoding, const char *name, int lowest,
		       int name_width)
{
	const uint64_t half = (uint64_t)UINT32_MAX << lowest;
	uint64_t stray = hex_at(json_object_get(encoding, "stray_bits"), name) & half;
	uint64_t word = hex_at(encoding, name);
	size_t position;
	json_t *field;

	fputs("\n  ", stdout);
	for (int bit = lowest + ROW_BITS - 8; bit >= lowest; bit -= 8)
		printf("%-4d%4d%s", bit + 7, bit, bit > lowest ? " " : "\n");
	print_bits(word, UINT64_MAX, lowest);
	printf("%-*s  %s\n", name_width, name, text_at(encoding, name));
	json_array_foreach(json_object_get(encoding, "fields"), position, field) {
		const char *field_name = text_at(field, "name");

		if (strcmp(text_at(field, "word"), name) ||
		    !(hex_at(field, "mask") & half))
			continue;
		print_bits(word, hex_at(field, "mask"), lowest);
		print_safely(stdout, field_name);
		printf("%*s  %s\n", name_width - (int)strlen(field_name), "",
		       text_at(field, "value"));
	}
	if (stray) {
		print_bits(word, stray, lowest);
		puts("(in no field)");
	}
}

static uint64_t drawn_bits(const json_t *encoding, const char *name)
{
	uint64_t word = hex_at(encoding, name);

	if (word >> ROW_BITS)
		return UINT64_MAX;
	return word || !strcmp(name, word_names[0]) ? UINT32_MAX : 0;
}

void print_undrawn_fields(const json_t *encoding)
{
	char *text = NULL;
	size_t length = 0;
	FILE *stream = must(open_memstream(&text, &length));
	size_t position;
	json_t *field;

	json_array_foreach(json_object_get(encoding, "fields"), position, field) {
		if (!(hex_at(field, "mask") &
		      drawn_bits(encoding, text_at(field, "word"))))
			fprintf(stream, "%s%s (%s:%s)", ftell(stream) ? ", " : "",
				text_at(field, "name"), text_at(field, "word"),
				text_at(field, "bits"));
	}
	fclose(stream);
	print_labelled("Also takes", "%s", (char *)text);
	free(text);
}

void print_encoding_bits(const json_t *encoding)
{
	size_t name_width = strlen(word_names[CONFIG_WORDS - 1]);
	size_t position;
	json_t *item;

	json_array_foreach(json_object_get(encoding, "notes"), position, item)
		print_labelled("Note", "%s", json_string_value(item));
	/* With neither a type nor fields, as on a GPU, the terms say it all. */
	if (!json_is_integer(json_object_get(encoding, "type")) &&
	    !json_array_size(json_object_get(encoding, "fields")))
		return;
	json_array_foreach(json_object_get(encoding, "fields"), position, item) {
		if (strlen(text_at(item, "name")) > name_width)
			name_width = strlen(text_at(item, "name"));
	}
	for (size_t i = 0; i < CONFIG_WORDS; i++) {
		uint64_t drawn = drawn_bits(encoding, word_names[i]);

		if (drawn >> ROW_BITS)
			print_half(encoding, word_names[i], ROW_BITS, (int)name_width);
		if (drawn)
			print_half(encoding, word_names[i], 0, (int)name_width);
	}
}

void print_messages(const json_t *record)
{
	const json_t *error = json_object_get(record, "error");
	size_t position;
	json_t *warning;

	json_array_foreach(json_object_get(record, "warnings"), position, warning)
		complain("warning: %s", json_string_value(warning));
	if (error && strlen(text_at(record, "spec")) > LONGEST_LEADING_SPEC)
		complain("%s [%s], in %s", text_at(error, "message"),
			 text_at(error, "code"), text_at(record, "spec"));
	else if (error)
		complain("%s: %s [%s]", text_at(record, "spec"),
			 text_at(error, "message"), text_at(error, "code"));
}

void print_remarks(const json_t *record)
{
	size_t position;
	json_t *item;

	json_array_foreach(json_object_get(record, "left_out"), position, item) {
		if (!position)
			putchar('\n');
		print_labelled("Left out", "%s: %s", text_at(item, "pmus"),
			       text_at(item, "reason"));
	}
	print_messages(record);
}
