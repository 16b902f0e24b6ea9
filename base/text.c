#include "base/text.h"

#include <fnmatch.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int pcat_compare_nocase(const char *left, const char *right)
{
	while (*left && (*left == *right || pcat_lower(*left) == pcat_lower(*right))) {
		left++;
		right++;
	}
	return (unsigned char)pcat_lower(*left) - (unsigned char)pcat_lower(*right);
}

/* Most names differ at once or not at all, and strcmp() is far faster than the loop. */
bool pcat_equal_nocase(const char *left, const char *right)
{
	return pcat_lower(*left) == pcat_lower(*right) &&
	       (!strcmp(left, right) || !pcat_compare_nocase(left, right));
}

const char *pcat_after_prefix_nocase(const char *text, const char *prefix)
{
	for (; *prefix; text++, prefix++) {
		if (pcat_lower(*text) != pcat_lower(*prefix))
			return NULL;
	}
	return text;
}

bool pcat_contains_nocase(const char *text, const char *part)
{
	for (; *text; text++) {
		if (pcat_after_prefix_nocase(text, part))
			return true;
	}
	return !*part;
}

bool pcat_equal(const char *left, const char *right)
{
	return left == right || (left && right && !strcmp(left, right));
}

const char *pcat_after_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) ? NULL : text + length;
}

bool pcat_has_suffix(const char *text, const char *suffix)
{
	size_t text_length = strlen(text);
	size_t length = strlen(suffix);

	return text_length >= length && !strcmp(text + text_length - length, suffix);
}

bool pcat_is_glob(const char *text)
{
	return strpbrk(text, "*?[") != NULL;
}

bool pcat_matches_pattern(const char *text, const char *pattern)
{
	if (pcat_is_glob(pattern))
		return !fnmatch(pattern, text, FNM_CASEFOLD);
	return pcat_contains_nocase(text, pattern);
}

char *pcat_lower_copy(struct pcat_arena *arena, const char *text)
{
	char *copy = pcat_copy(arena, text);

	for (char *at = copy; at && *at; at++)
		*at = pcat_lower(*at);
	return copy;
}

static char key_character(char c)
{
	return c == '-' ? '_' : pcat_lower(c);
}

char *pcat_name_key(struct pcat_arena *arena, const char *name)
{
	char *key = pcat_copy(arena, name);

	for (char *at = key; at && *at; at++)
		*at = key_character(*at);
	return key;
}

bool pcat_equal_loosely(const char *left, const char *right)
{
	if (*left == *right && !strcmp(left, right))
		return true;
	while (*left && key_character(*left) == key_character(*right)) {
		left++;
		right++;
	}
	return !*left && !*right;
}

/* FNV-1a. */
uint64_t pcat_hash_loosely(const char *name)
{
	uint64_t hash = UINT64_C(0xcbf29ce484222325);

	for (; *name; name++)
		hash = (hash ^ (unsigned char)key_character(*name)) *
		       UINT64_C(0x100000001b3);
	return hash ^ hash >> 32;
}

char *pcat_trim(char *text)
{
	size_t length;

	while (pcat_is_blank(*text))
		text++;
	length = strlen(text);
	while (length && pcat_is_blank(text[length - 1]))
		length--;
	text[length] = '\0';
	return text;
}

/* The length of the UTF-8 sequence at the start of the bytes, or 0 if it is none. */
static size_t decode_character(const unsigned char *bytes, size_t left, uint32_t *point)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = 0;

	*point = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	while (bytes[0] & (0x80 >> length))
		length++;
	if (length < 2 || length > 4 || length > left)
		return 0;
	*point &= 0x7FU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*point = *point << 6 | (bytes[i] & 0x3f);
	}
	if (*point < smallest[length] || *point > 0x10ffff ||
	    (*point >= 0xd800 && *point <= 0xdfff))
		return 0;
	return length;
}

static size_t span_of_text(const char *bytes, size_t length, bool allow_controls)
{
	size_t at = 0;

	while (at < length) {
		uint32_t point;
		size_t step = decode_character((const unsigned char *)bytes + at,
					       length - at, &point);
		bool control = (point < 0x20 && point != '\t') ||
			       (point >= 0x7f && point < 0xa0);

		if (!step || !point || (control && !allow_controls))
			break;
		at += step;
	}
	return at;
}

size_t pcat_utf8_length(const char *bytes, size_t length)
{
	return span_of_text(bytes, length, true);
}

bool pcat_is_printable(const char *bytes, size_t length)
{
	return span_of_text(bytes, length, false) == length;
}

static unsigned int digit_value(char c)
{
	if (pcat_is_digit(c))
		return c - '0';
	return pcat_is_letter(c) ? pcat_lower(c) - 'a' + 10U : UINT8_MAX;
}

int pcat_read_digits(const char **cursor, unsigned int base, uint64_t *value)
{
	const char *at = *cursor;
	bool overflow = false;
	uint64_t sum = 0;

	for (; digit_value(*at) < base; at++) {
		overflow |= __builtin_mul_overflow(sum, base, &sum);
		overflow |= __builtin_add_overflow(sum, digit_value(*at), &sum);
	}
	if (at == *cursor)
		return -EINVAL;
	*cursor = at;
	if (overflow)
		return -ERANGE;
	*value = sum;
	return 0;
}

int pcat_parse_digits(const char *text, unsigned int base, uint64_t *value)
{
	uint64_t number = 0;
	int err = pcat_read_digits(&text, base, &number);

	if (*text)
		return -EINVAL;
	if (!err)
		*value = number;
	return err;
}

int pcat_parse_number(const char *text, uint64_t *value)
{
	const char *hex = pcat_after_prefix_nocase(text, "0x");

	return hex ? pcat_parse_digits(hex, 16, value)
		   : pcat_parse_digits(text, 10, value);
}

int pcat_read_real(const char **cursor, double *value)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	double number;
	char *end;

	if (!plain)
		return -ENOMEM;
	number = strtod_l(*cursor, &end, plain);
	freelocale(plain);
	if (end == *cursor)
		return -EINVAL;
	if (!isfinite(number))
		return -ERANGE;
	*cursor = end;
	*value = number;
	return 0;
}

int pcat_parse_real(const char *text, double *value)
{
	double number;
	int err = pcat_read_real(&text, &number);

	if (err)
		return err;
	if (*text)
		return -EINVAL;
	*value = number;
	return 0;
}
