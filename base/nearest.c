#include "base/nearest.h"

#include <limits.h>
#include <string.h>

#include "base/text.h"

#define LONGEST_WORD 160
#define MOST_EDITS 10

/* Separators are all alike, since vendors and tools differ in little else. */
static unsigned char folded(char c)
{
	return c == '-' || c == '.' || c == ':' ? '_' : (unsigned char)pcat_lower(c);
}

static size_t least(size_t left, size_t right)
{
	return left < right ? left : right;
}

static void fold(const char *text, size_t length, unsigned char *letters)
{
	for (size_t i = 0; i < length; i++)
		letters[i] = folded(text[i]);
}

/* A quick lower bound of the edits: the letters of one that the other lacks anywhere. */
static size_t count_unmatched(const unsigned char *word, size_t length,
			      const unsigned char *name, size_t name_length)
{
	unsigned char unused[UCHAR_MAX + 1] = { 0 };
	size_t matched = 0;

	for (size_t i = 0; i < length; i++)
		unused[word[i]]++;
	for (size_t i = 0; i < name_length; i++) {
		if (unused[name[i]]) {
			unused[name[i]]--;
			matched++;
		}
	}
	return (length > name_length ? length : name_length) - matched;
}

/* Edits, with a swap of neighbours as one; or more than limit. */
static size_t edit_distance(const char *word_text, const char *name_text, size_t limit)
{
	unsigned char name[LONGEST_WORD + MOST_EDITS];
	unsigned char word[LONGEST_WORD];
	size_t rows[3][LONGEST_WORD + 1];
	size_t length = strlen(word_text);
	size_t name_length = strlen(name_text);

	if (name_length > length + limit || length > name_length + limit)
		return limit + 1;
	fold(word_text, length, word);
	fold(name_text, name_length, name);
	if (count_unmatched(word, length, name, name_length) > limit)
		return limit + 1;
	for (size_t j = 0; j <= length; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= name_length; i++) {
		const size_t *above = rows[(i - 1) % 3];
		size_t *row = rows[i % 3];
		size_t best = i;

		row[0] = i;
		for (size_t j = 1; j <= length; j++) {
			row[j] = least(least(above[j], row[j - 1]) + 1,
				       above[j - 1] + (name[i - 1] != word[j - 1]));
			if (i > 1 && j > 1 && name[i - 1] == word[j - 2] &&
			    name[i - 2] == word[j - 1])
				row[j] = least(row[j], rows[(i - 2) % 3][j - 2] + 1);
			best = least(best, row[j]);
		}
		if (best > limit)
			return best;
	}
	return rows[name_length % 3][length];
}

static void keep(struct pcat_nearest *nearest, const char *name, size_t distance)
{
	size_t at = 0;

	if (!nearest->count || distance < nearest->distance) {
		nearest->count = 0;
		nearest->distance = distance;
	}
	/* In order, so that the answer does not depend on the order of offers. */
	while (at < nearest->count && pcat_compare_nocase(nearest->names[at], name) < 0)
		at++;
	if (at == PCAT_NEAREST_COUNT ||
	    (at < nearest->count && pcat_equal_nocase(nearest->names[at], name)))
		return;
	nearest->count = least(nearest->count + 1, PCAT_NEAREST_COUNT);
	for (size_t i = nearest->count - 1; i > at; i--)
		nearest->names[i] = nearest->names[i - 1];
	nearest->names[at] = name;
}

void pcat_nearest_offer(struct pcat_nearest *nearest, const char *name)
{
	size_t length = strlen(nearest->word);
	size_t farthest = least(length / 3 + 1, MOST_EDITS);
	size_t limit = nearest->count ? nearest->distance : farthest;
	size_t distance;

	if (length > LONGEST_WORD)
		return;
	distance = edit_distance(nearest->word, name, limit);
	/* The start of a long name is a good lead, however much is missing. */
	if (length >= 3 && pcat_after_prefix_nocase(name, nearest->word))
		distance = least(strlen(name) - length, least(farthest, 2));
	if (distance <= limit && distance < length)
		keep(nearest, name, distance);
}

const char *pcat_nearest_hint(struct pcat_arena *arena,
			      const struct pcat_nearest *nearest)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer hint = { 0 };

	for (size_t i = 0; i < nearest->count; i++) {
		bool last = i + 1 == nearest->count;

		if (!i)
			pcat_buffer_add(&hint, "; did you mean ");
		else
			pcat_buffer_add(&hint, last ? " or " : ", ");
		pcat_buffer_printf(&hint, "'%s'%s", nearest->names[i], last ? "?" : "");
	}
	return pcat_buffer_copy(&hint, arena);
}
