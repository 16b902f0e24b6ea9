/* From config words back to terms. */
#pragma once

#include "sysfs/machine/layout.h"

/* Whether the term is name, period, freq or cpu, which never stand for a field. */
bool pcat_is_setting(const char *name);

/*
 * Writes the words as terms. One whose fields overlap or leave bits out stays "config=N".
 */
void pcat_describe_words(struct pcat_buffer *terms, const struct pcat_layout *layout,
			 const uint64_t *words);
