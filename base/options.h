/* Sized option structs, which may be older or newer than the library. */
#pragma once

#include <stddef.h>

#include "base/diag.h"

/*
 * Copies a struct whose first member is its size_t size; NULL gives all defaults.
 * Fails for an unset size, and for non-zero bytes that this version does not know.
 */
int pcat_copy_options(struct pcat_diag *diag, void *copy, size_t size, const void *given);
