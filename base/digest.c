#include "base/digest.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static struct pcat_digest digest_from(uint64_t high, uint64_t low)
{
	struct pcat_digest digest;

	snprintf(digest.text, sizeof(digest.text), "%016" PRIx64 "%016" PRIx64, high,
		 low);
	return digest;
}

struct pcat_digest pcat_digest_of(const void *bytes, size_t length)
{
	XXH128_hash_t hash = XXH3_128bits(bytes, length);

	return digest_from(hash.high64, hash.low64);
}

/* FNV-1a, whose 128-bit prime is 2^88 + 0x13b, in halves for 32-bit machines. */
struct pcat_digest pcat_stored_digest_of(const void *bytes, size_t length)
{
	const uint64_t factor = 0x13b;
	uint64_t high = UINT64_C(0x6c62272e07bb0142);
	uint64_t low = UINT64_C(0x62b821756295c58d);

	for (size_t i = 0; i < length; i++) {
		uint64_t carry;

		low ^= ((const unsigned char *)bytes)[i];
		carry = ((low >> 32) * factor + ((low & UINT32_MAX) * factor >> 32)) >>
			32;
		high = high * factor + carry + (low << 24);
		low *= factor;
	}
	return digest_from(high, low);
}

int pcat_digest_buffer(struct pcat_arena *arena, const struct pcat_buffer *buffer,
		       const char **digest)
{
	struct pcat_digest made = pcat_digest_of(buffer->bytes, buffer->length);

	*digest = buffer->failed ? NULL : pcat_copy(arena, made.text);
	return *digest ? 0 : -ENOMEM;
}
