/* A 128-bit fingerprint that tells contents apart. It is not cryptographic. */
#pragma once

#include <stddef.h>

struct pcat_digest {
	char text[33]; /* hexadecimal */
};

struct pcat_digest pcat_digest_of(const void *bytes, size_t length);
