/* Strings and numbers, the same in every locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

static inline bool pcat_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline char pcat_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline bool pcat_is_letter(char c)
{
	return pcat_lower(c) >= 'a' && pcat_lower(c) <= 'z';
}

static inline bool pcat_is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

#define PCAT_DIGITS "0123456789"
#define PCAT_HEX_DIGITS "0123456789abcdefABCDEF"

/* These ignore the case of ASCII letters. */
int pcat_compare_nocase(const char *left, const char *right);
bool pcat_equal_nocase(const char *left, const char *right);
bool pcat_contains_nocase(const char *text, const char *part);
const char *pcat_after_prefix_nocase(const char *text, const char *prefix);

/* Equal, where two NULLs are too. */
bool pcat_equal(const char *left, const char *right);
/* What follows the prefix, or NULL if text starts otherwise. */
const char *pcat_after_prefix(const char *text, const char *prefix);
bool pcat_has_suffix(const char *text, const char *suffix);
bool pcat_is_glob(const char *text);
/* By glob if the pattern is one, else by substring; case is ignored. */
bool pcat_matches_pattern(const char *text, const char *pattern);

char *pcat_lower_copy(struct pcat_arena *arena, const char *text);
/* The key under which an event is found: lower case, with '_' for '-'. */
char *pcat_name_key(struct pcat_arena *arena, const char *name);
bool pcat_equal_loosely(const char *left, const char *right);
/* The same for names that are loosely equal. */
uint64_t pcat_hash_loosely(const char *name);

/* Cuts blanks off both ends, in place. */
char *pcat_trim(char *text);
/* The length of the longest start of the bytes that is UTF-8 without a NUL. */
size_t pcat_utf8_length(const char *bytes, size_t length);
/* Whether the bytes are UTF-8 with no control character but tabs. */
bool pcat_is_printable(const char *bytes, size_t length);

/* These take the whole string, and return 0, -EINVAL or -ERANGE. */
int pcat_parse_number(const char *text, uint64_t *value); /* decimal or 0x */
int pcat_parse_digits(const char *text, unsigned int base, uint64_t *value);
int pcat_parse_real(const char *text, double *value);

/* Reads digits at *cursor and moves it past them. */
int pcat_read_digits(const char **cursor, unsigned int base, uint64_t *value);
/* Reads a finite number at *cursor and moves it past that. */
int pcat_read_real(const char **cursor, double *value);
