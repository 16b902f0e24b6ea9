#include "base/terms.h"

#include <string.h>

#include "base/text.h"

const char *const pcat_gpu_block_names[PCAT_BLOCK_NAME_COUNT] = {
	"frontend",
	"tiler",
	"memory",
	"shader",
};

bool pcat_parse_block_name(const char *term, const char *text, uint64_t *value)
{
	if (!pcat_equal_nocase(term, PCAT_BLOCK_TERM))
		return false;
	for (size_t block = 0; block < PCAT_BLOCK_NAME_COUNT; block++) {
		if (pcat_equal_nocase(text, pcat_gpu_block_names[block])) {
			*value = block;
			return true;
		}
	}
	return false;
}

static bool is_term_name(const char *name)
{
	if (!*name)
		return false;
	for (; *name; name++) {
		if (!pcat_is_letter(*name) && !pcat_is_digit(*name) &&
		    !strchr("_-.", *name))
			return false;
	}
	return true;
}

static int parse_term(char *text, struct pcat_term *term)
{
	char *value = strchr(text, '=');

	if (value)
		*value++ = '\0';
	*term = (struct pcat_term){ .name = pcat_trim(text), .value = !value };
	if (!is_term_name(term->name))
		return -EINVAL;
	if (!value)
		return 0;
	value = pcat_trim(value);
	term->is_parameter = !strcmp(value, "?");
	if (term->is_parameter || pcat_parse_block_name(term->name, value, &term->value))
		return 0;
	return pcat_parse_number(value, &term->value);
}

int pcat_terms_parse(struct pcat_arena *arena, const char *text, struct pcat_terms *terms)
{
	char *rest = pcat_copy(arena, text);

	if (!rest)
		return -ENOMEM;
	while (rest) {
		struct pcat_term term;
		int err = parse_term(strsep(&rest, ","), &term);

		if (err)
			return err;
		if (pcat_append(arena, terms, term))
			return -ENOMEM;
	}
	return 0;
}
