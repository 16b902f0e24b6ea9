/* A 128-bit fingerprint that tells contents apart. It is not cryptographic. */
#pragma once

#include "base/buffer.h"

struct pcat_digest {
	char text[33]; /* hexadecimal */
};

struct pcat_digest pcat_digest_of(const void *bytes, size_t length);
/* Much slower, but catalogs find their rows by it, so it never changes. */
struct pcat_digest pcat_stored_digest_of(const void *bytes, size_t length);

/* pcat_digest_of() for a buffer, as text in the arena. */
int pcat_digest_buffer(struct pcat_arena *arena, const struct pcat_buffer *buffer,
		       const char **digest);
