#include "base/set.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define WORD_BITS 64

static uint64_t word_at(const struct pcat_set *set, size_t index)
{
	return index < set->word_count ? set->words[index] : 0;
}

static uint64_t bit_of(int member)
{
	return UINT64_C(1) << (member % WORD_BITS);
}

static int reserve(struct pcat_arena *arena, struct pcat_set *set, size_t word_count)
{
	uint64_t *words;

	if (word_count <= set->word_count)
		return 0;
	if (word_count < set->word_count * 2)
		word_count = set->word_count * 2;
	words = pcat_alloc(arena, word_count, sizeof(*words));
	if (!words)
		return -ENOMEM;
	if (set->word_count)
		memcpy(words, set->words, set->word_count * sizeof(*words));
	*set = (struct pcat_set){ words, word_count };
	return 0;
}

int pcat_set_add_range(struct pcat_arena *arena, struct pcat_set *set, int first,
		       int last)
{
	if (reserve(arena, set, last / WORD_BITS + 1))
		return -ENOMEM;
	for (int index = first / WORD_BITS; index <= last / WORD_BITS; index++) {
		uint64_t bits = UINT64_MAX;

		if (index == first / WORD_BITS)
			bits &= ~(bit_of(first) - 1);
		if (index == last / WORD_BITS)
			bits &= bit_of(last) | (bit_of(last) - 1);
		set->words[index] |= bits;
	}
	return 0;
}

int pcat_set_add(struct pcat_arena *arena, struct pcat_set *set, int member)
{
	if (reserve(arena, set, member / WORD_BITS + 1))
		return -ENOMEM;
	set->words[member / WORD_BITS] |= bit_of(member);
	return 0;
}

int pcat_set_add_all(struct pcat_arena *arena, struct pcat_set *set,
		     const struct pcat_set *more)
{
	if (reserve(arena, set, more->word_count))
		return -ENOMEM;
	for (size_t i = 0; i < more->word_count; i++)
		set->words[i] |= more->words[i];
	return 0;
}

int pcat_set_copy(struct pcat_arena *arena, struct pcat_set *copy,
		  const struct pcat_set *set)
{
	struct pcat_set fresh = { 0 };

	if (pcat_set_add_all(arena, &fresh, set))
		return -ENOMEM;
	*copy = fresh;
	return 0;
}

void pcat_set_remove(struct pcat_set *set, int member)
{
	if (pcat_set_has(set, member))
		set->words[member / WORD_BITS] &= ~bit_of(member);
}

void pcat_set_remove_all(struct pcat_set *set, const struct pcat_set *unwanted)
{
	for (size_t i = 0; i < set->word_count; i++)
		set->words[i] &= ~word_at(unwanted, i);
}

void pcat_set_keep(struct pcat_set *set, const struct pcat_set *wanted)
{
	for (size_t i = 0; i < set->word_count; i++)
		set->words[i] &= word_at(wanted, i);
}

bool pcat_set_has(const struct pcat_set *set, int member)
{
	return member >= 0 && (word_at(set, member / WORD_BITS) & bit_of(member));
}

bool pcat_set_is_empty(const struct pcat_set *set)
{
	return pcat_set_next(set, -1) < 0;
}

size_t pcat_set_count(const struct pcat_set *set)
{
	size_t count = 0;

	for (size_t i = 0; i < set->word_count; i++)
		count += __builtin_popcountll(set->words[i]);
	return count;
}

bool pcat_set_intersects(const struct pcat_set *left, const struct pcat_set *right)
{
	for (size_t i = 0; i < left->word_count; i++) {
		if (left->words[i] & word_at(right, i))
			return true;
	}
	return false;
}

bool pcat_set_is_within(const struct pcat_set *part, const struct pcat_set *whole)
{
	for (size_t i = 0; i < part->word_count; i++) {
		if (part->words[i] & ~word_at(whole, i))
			return false;
	}
	return true;
}

bool pcat_set_equal(const struct pcat_set *left, const struct pcat_set *right)
{
	return pcat_set_is_within(left, right) && pcat_set_is_within(right, left);
}

/* The lowest number from start on whose bit, XORed with flip, is set; else the end. */
static int find_bit(const struct pcat_set *set, int start, uint64_t flip)
{
	uint64_t wanted = ~(bit_of(start) - 1);

	for (size_t i = start / WORD_BITS; i < set->word_count; i++) {
		uint64_t bits = (set->words[i] ^ flip) & wanted;

		if (bits)
			return (int)(i * WORD_BITS) + __builtin_ctzll(bits);
		wanted = UINT64_MAX;
	}
	return (int)(set->word_count * WORD_BITS);
}

int pcat_set_next(const struct pcat_set *set, int after)
{
	int end = (int)(set->word_count * WORD_BITS);
	int member;

	if (after >= end)
		return -1;
	member = find_bit(set, after < 0 ? 0 : after + 1, 0);
	return member < end ? member : -1;
}

static int read_member(const char **cursor, int *member)
{
	uint64_t number;
	int err;

	*cursor += strspn(*cursor, " \t");
	err = pcat_read_digits(cursor, 10, &number);
	if (err)
		return err;
	if (number > PCAT_MAX_CPU)
		return -ERANGE;
	*cursor += strspn(*cursor, " \t");
	*member = (int)number;
	return 0;
}

int pcat_set_parse(struct pcat_arena *arena, struct pcat_set *set, const char *text)
{
	while (*text) {
		int first;
		int last;
		int err = read_member(&text, &first);

		if (err)
			return err;
		last = first;
		if (*text == '-') {
			text++;
			err = read_member(&text, &last);
			if (err)
				return err;
		}
		if (last < first || (*text && (*text++ != ',' || !*text)))
			return -EINVAL;
		if (pcat_set_add_range(arena, set, first, last))
			return -ENOMEM;
	}
	return 0;
}

/* printf() would be a tenth of the cost of encoding a name. */
static void print_member(struct pcat_buffer *buffer, int member)
{
	if (member >= 10)
		print_member(buffer, member / 10);
	pcat_buffer_add_bytes(buffer, &PCAT_DIGITS[member % 10], 1);
}

void pcat_set_print(struct pcat_buffer *buffer, const struct pcat_set *set)
{
	const char *separator = "";

	for (int first = pcat_set_next(set, -1); first >= 0; separator = ",") {
		int last = find_bit(set, first, UINT64_MAX) - 1;

		pcat_buffer_add(buffer, separator);
		print_member(buffer, first);
		if (last > first) {
			pcat_buffer_add(buffer, "-");
			print_member(buffer, last);
		}
		first = pcat_set_next(set, last);
	}
}

char *pcat_set_text(struct pcat_arena *arena, const struct pcat_set *set)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer buffer = { 0 };

	pcat_set_print(&buffer, set);
	return pcat_buffer_copy(&buffer, arena);
}
