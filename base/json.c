#include "base/json.h"

#include <string.h>

#include "base/text.h"

struct feeder {
	const char *rest;
	bool lacked_memory;
};

/*
 * Short of memory, Jansson drops a character or blames the text, and only errno tells.
 * It clears errno for each number, so a piece ends wherever a number may end.
 */
static size_t feed_parser(void *piece, size_t room, void *data)
{
	struct feeder *feeder = data;
	const char *text = feeder->rest;
	size_t length = 0;

	feeder->lacked_memory |= errno == ENOMEM;
	while (length < room && text[length]) {
		if (pcat_is_digit(text[length++]) && strchr(" \t\n,]}", text[length]))
			break;
	}
	memcpy(piece, text, length);
	feeder->rest += length;
	return length;
}

/* Returns -ENOMEM if any allocation may have failed. *root is NULL for bad text. */
static int run_parser(const char *text, size_t flags, json_t **root, json_error_t *error)
{
	struct feeder feeder = { .rest = text };

	errno = 0;
	*root = json_load_callback(feed_parser, &feeder, flags, error);
	if (!feeder.lacked_memory && errno != ENOMEM)
		return 0;
	json_decref(*root);
	*root = NULL;
	return -ENOMEM;
}

int pcat_parse_json(const char *text, size_t flags, json_t **root, json_error_t *error)
{
	int err = run_parser(text, flags, root, error);

	/* A malloc() that falls back from brk() to mmap() works, but leaves ENOMEM. */
	if (err)
		err = run_parser(text, flags, root, error);
	if (err || *root)
		return err;
	return json_error_code(error) == json_error_out_of_memory || error->line < 1
		       ? -ENOMEM
		       : 0;
}
