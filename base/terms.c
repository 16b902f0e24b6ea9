#include "base/terms.h"

#include <string.h>

#include "base/text.h"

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
	return term->is_parameter ? 0 : pcat_parse_number(value, &term->value);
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
