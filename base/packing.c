#include "base/packing.h"

#include <string.h>

#define LONGEST_NUMBER 10

/* For a buffer that has room. */
static void put_digits(struct pcat_buffer *bytes, uint64_t number)
{
	char *at = bytes->bytes + bytes->length;

	do {
		*at++ = (char)((number & 0x7f) | (number > 0x7f ? 0x80 : 0));
		number >>= 7;
	} while (number);
	*at = '\0';
	bytes->length = at - bytes->bytes;
}

void pcat_put_number(struct pcat_buffer *bytes, uint64_t number)
{
	if (pcat_buffer_reserve(bytes, LONGEST_NUMBER))
		put_digits(bytes, number);
}

void pcat_put_string(struct pcat_buffer *bytes, const char *text)
{
	size_t size = text ? strlen(text) + 1 : 0;

	pcat_put_number(bytes, size);
	if (size)
		pcat_buffer_add_bytes(bytes, text, size);
}

void pcat_put_set(struct pcat_buffer *bytes, const struct pcat_set *set)
{
	size_t count = set->word_count;

	while (count && !set->words[count - 1])
		count--;
	pcat_put_number(bytes, count);
	for (size_t i = 0; i < count; i++)
		pcat_put_number(bytes, set->words[i]);
}

struct pcat_unpacker pcat_unpacker_for(struct pcat_arena *arena, struct pcat_bytes bytes)
{
	return (struct pcat_unpacker){ arena, bytes.start, bytes.start + bytes.length,
				       0 };
}

void pcat_unpacker_note(struct pcat_unpacker *unpacker, int err)
{
	if (!err || unpacker->err)
		return;
	unpacker->err = err;
	unpacker->at = unpacker->end;
}

bool pcat_unpacker_has_more(const struct pcat_unpacker *unpacker)
{
	return unpacker->at < unpacker->end;
}

int pcat_unpacker_finish(struct pcat_unpacker *unpacker)
{
	if (pcat_unpacker_has_more(unpacker))
		pcat_unpacker_note(unpacker, -EBADMSG);
	return unpacker->err;
}

uint64_t pcat_get_long_number(struct pcat_unpacker *unpacker, uint64_t max)
{
	uint64_t number = 0;

	for (int shift = 0; unpacker->at < unpacker->end && shift < 64; shift += 7) {
		unsigned char byte = *unpacker->at++;

		number |= (uint64_t)(byte & 0x7f) << shift;
		if (number > max)
			break;
		if (byte < 0x80)
			return number;
	}
	pcat_unpacker_note(unpacker, -EBADMSG);
	return 0;
}

const char *pcat_get_string(struct pcat_unpacker *unpacker)
{
	const char *text = pcat_get_optional_string(unpacker);

	if (!text)
		pcat_unpacker_note(unpacker, -EBADMSG);
	return text ? text : "";
}

void *pcat_get_room(struct pcat_unpacker *unpacker, size_t item_size, size_t *count,
		    size_t *capacity)
{
	/* Each item takes a byte or more, which bounds what damage can ask for. */
	size_t wanted = pcat_get_number(unpacker, unpacker->end - unpacker->at);
	void *items = pcat_alloc(unpacker->arena, wanted, item_size);

	if (!items)
		pcat_unpacker_note(unpacker, -ENOMEM);
	*count = items ? wanted : 0;
	*capacity = *count;
	return items;
}

void pcat_get_set(struct pcat_unpacker *unpacker, struct pcat_set *set)
{
	size_t capacity;

	set->words =
		pcat_get_room(unpacker, sizeof(*set->words), &set->word_count, &capacity);
	for (size_t i = 0; i < set->word_count; i++)
		set->words[i] = pcat_get_number(unpacker, UINT64_MAX);
}
