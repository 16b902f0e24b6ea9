#include "sysfs/machine/words.h"

#include <inttypes.h>

#include "base/text.h"

bool pcat_is_setting(const char *name)
{
	return pcat_equal_nocase(name, "name") || pcat_equal_nocase(name, "period") ||
	       pcat_equal_nocase(name, "freq") || pcat_equal_nocase(name, "cpu");
}

/* Whether exactly one field, and one that a spec can name, holds each bit that is set. */
static bool is_plainly_in_fields(const struct pcat_layout *layout, int word,
				 uint64_t value)
{
	uint64_t covered = 0;

	pcat_for_each(field, &layout->fields) {
		if (field->word != word || !(field->bits & value))
			continue;
		if ((covered & field->bits) || pcat_is_setting(field->name))
			return false;
		covered |= field->bits;
	}
	return !(value & ~covered);
}

static const struct pcat_field *lowest_field(const struct pcat_layout *layout, int word,
					     uint64_t value)
{
	const struct pcat_field *lowest = NULL;

	pcat_for_each(field, &layout->fields) {
		if (field->word == word && (field->bits & value) &&
		    (!lowest ||
		     __builtin_ctzll(field->bits) < __builtin_ctzll(lowest->bits)))
			lowest = field;
	}
	return lowest;
}

void pcat_describe_words(struct pcat_buffer *terms, const struct pcat_layout *layout,
			 const uint64_t *words)
{
	const char *separator = "";

	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		bool plain = is_plainly_in_fields(layout, word, words[word]);

		for (uint64_t left = words[word]; left; separator = ",") {
			const struct pcat_field *field =
				plain ? lowest_field(layout, word, left) : NULL;

			pcat_buffer_printf(terms, "%s%s=0x%" PRIx64, separator,
					   field ? field->name : pcat_word_names[word],
					   field ? pcat_field_unpack(field, left) : left);
			left = field ? left & ~field->bits : 0;
		}
	}
	if (!*separator)
		pcat_buffer_add(terms, "config=0x0");
}
