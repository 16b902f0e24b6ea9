#include "sysfs/yaml/pattern.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/limits.h"
#include "base/text.h"

struct expansion {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	const struct pcat_yaml *node;
	size_t bytes; /* of all the words so far */
};

static int add_word(struct expansion *expansion, struct pcat_strings *words,
		    const char *word)
{
	if (!word)
		return -ENOMEM;
	expansion->bytes += strlen(word) + 1;
	if (words->count == PCAT_MAX_PMUS || expansion->bytes > PCAT_MAX_YAML_FILE)
		return pcat_yaml_fail(
			expansion->diag, expansion->node,
			"the pattern stands for more than the limit of %d names or %zu MiB",
			PCAT_MAX_PMUS, PCAT_MAX_YAML_FILE >> 20);
	return pcat_append(expansion->arena, words, word);
}

static bool parse_range(const char *text, uint64_t *first, uint64_t *last)
{
	return !pcat_read_digits(&text, 10, first) &&
	       (text = pcat_after_prefix(text, "..")) &&
	       !pcat_parse_digits(text, 10, last);
}

/* Adds one of the choices between braces: a word, or a range of numbers. */
static int add_choice(struct expansion *expansion, struct pcat_strings *choices,
		      const char *text)
{
	/* As in a shell, "00..15" keeps its width. */
	int width = *text == '0' ? (int)strspn(text, PCAT_DIGITS) : 0;
	uint64_t first;
	uint64_t last;

	if (!strstr(text, ".."))
		return add_word(expansion, choices, text);
	if (!parse_range(text, &first, &last) || first > last)
		return pcat_yaml_fail(
			expansion->diag, expansion->node,
			"'%s' is no range; write rising decimal numbers, such as 0..5",
			text);
	for (;; first++) {
		int err = add_word(
			expansion, choices,
			pcat_format(expansion->arena, "%0*" PRIu64, width, first));

		if (err || first == last)
			return err;
	}
}

static int read_choices(struct expansion *expansion, const char **cursor,
			struct pcat_strings *choices)
{
	const char *start = *cursor + 1;
	size_t length = strcspn(start, "{}");
	char *rest;

	if (**cursor != '{' || start[length] != '}' || !length)
		return pcat_yaml_fail(
			expansion->diag, expansion->node,
			"the braces in '%s' are empty, nested or unpaired; write a pattern such as pmu_{0..5}",
			expansion->node->text);
	rest = pcat_copy_bytes(expansion->arena, start, length);
	if (!rest)
		return -ENOMEM;
	*cursor = start + length + 1;
	while (rest) {
		int err = add_choice(expansion, choices, pcat_trim(strsep(&rest, ",")));

		if (err)
			return err;
	}
	return 0;
}

static const char *read_plain_text(struct pcat_arena *arena, const char **cursor)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	const char *at = *cursor;

	for (; *at && *at != '{' && *at != '}'; at++) {
		if (*at == '\\' && at[1])
			at++;
		pcat_buffer_add_bytes(&text, at, 1);
	}
	*cursor = at;
	return pcat_buffer_copy(&text, arena);
}

/* Adds each start, followed by each choice and then the plain text. */
static int combine(struct expansion *expansion, const struct pcat_strings *starts,
		   const struct pcat_strings *choices, const char *plain,
		   struct pcat_strings *words)
{
	if (!plain)
		return -ENOMEM;
	pcat_for_each(start, starts) {
		pcat_for_each(choice, choices) {
			int err = add_word(expansion, words,
					   pcat_format(expansion->arena, "%s%s%s", *start,
						       *choice, plain));

			if (err)
				return err;
		}
	}
	return 0;
}

static int expand_scalar(struct expansion *expansion, struct pcat_strings *words)
{
	const char *cursor = expansion->node->text;
	struct pcat_strings starts = { 0 };
	uint64_t first;
	uint64_t last;
	int err;

	if (parse_range(cursor, &first, &last))
		return add_choice(expansion, words, cursor);
	if (!cursor[strcspn(cursor, "{}\\")])
		return add_word(expansion, words, cursor);
	err = add_word(expansion, &starts, read_plain_text(expansion->arena, &cursor));
	while (!err && *cursor) {
		struct pcat_strings choices = { 0 };
		struct pcat_strings longer = { 0 };

		err = read_choices(expansion, &cursor, &choices);
		if (!err)
			err = combine(expansion, &starts, &choices,
				      read_plain_text(expansion->arena, &cursor),
				      &longer);
		starts = longer;
	}
	for (size_t i = 0; !err && i < starts.count; i++)
		err = add_word(expansion, words, starts.items[i]);
	return err;
}

int pcat_pattern_expand(struct pcat_diag *diag, struct pcat_arena *arena,
			const struct pcat_yaml *node, const char *what,
			struct pcat_strings *words)
{
	struct expansion expansion = { .diag = diag, .arena = arena };
	bool is_list = node->kind == PCAT_YAML_LIST;
	size_t count = is_list ? node->children.count : 1;
	int err = 0;

	for (size_t i = 0; !err && i < count; i++) {
		expansion.node = is_list ? &node->children.items[i] : node;
		if (expansion.node->kind != PCAT_YAML_SCALAR || expansion.node->is_null)
			return pcat_yaml_fail(
				diag, expansion.node,
				"%s must be a word or a list of words; quote one that starts with a brace",
				what);
		err = expand_scalar(&expansion, words);
	}
	return err;
}

const char *pcat_pattern_escape(struct pcat_arena *arena, const char *word)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	for (const char *at = word; *at; at++) {
		if (strchr("{}\\", *at) || (at[0] == '.' && at[1] == '.'))
			pcat_buffer_add(&text, "\\");
		pcat_buffer_add_bytes(&text, at, 1);
	}
	return pcat_buffer_copy(&text, arena);
}

/* A pattern that is being folded from the right. */
struct folded {
	const char *text;
	size_t number; /* the last number that is still plain lies from here */
	size_t end;    /* to here; both are 0 if there is none */
};

/* Moves on to the last number that lies before the current one. */
static void find_earlier_number(struct folded *item)
{
	item->end = item->number;
	while (item->end && !pcat_is_digit(item->text[item->end - 1]))
		item->end--;
	item->number = item->end;
	while (item->number && pcat_is_digit(item->text[item->number - 1]))
		item->number--;
}

static bool differ_in_number_alone(const struct folded *left, const struct folded *right)
{
	return left->end && right->end && left->number == right->number &&
	       !strncmp(left->text, right->text, left->number) &&
	       !strcmp(left->text + left->end, right->text + right->end);
}

/* False for a number that a range would spell otherwise. */
static bool read_plain_number(const struct folded *item, uint64_t *value)
{
	const char *digits = item->text + item->number;

	return (*digits != '0' || item->end == item->number + 1) &&
	       !pcat_read_digits(&digits, 10, value);
}

static bool counts_up(const struct folded *item)
{
	uint64_t value;
	uint64_t next;

	return read_plain_number(item, &value) && read_plain_number(item + 1, &next) &&
	       next > value && next - value == 1;
}

static void add_number(struct pcat_buffer *text, const struct folded *item)
{
	pcat_buffer_add_bytes(text, item->text + item->number, item->end - item->number);
}

static const char *fold_run(struct pcat_arena *arena, const struct folded *run,
			    size_t count)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	pcat_buffer_add_bytes(&text, run->text, run->number);
	for (size_t i = 0; i < count; i++) {
		size_t first = i;

		pcat_buffer_add(&text, i ? "," : "{");
		add_number(&text, &run[i]);
		while (i + 1 < count && counts_up(&run[i]))
			i++;
		if (i == first)
			continue;
		pcat_buffer_add(&text, "..");
		add_number(&text, &run[i]);
	}
	pcat_buffer_printf(&text, "}%s", run->text + run->end);
	return pcat_buffer_copy(&text, arena);
}

/* Folds neighbours at one more number. Returns how many still have one, or -ENOMEM. */
static int fold_once(struct pcat_arena *arena, struct folded *items, size_t *count)
{
	size_t kept = 0;
	int unfinished = 0;

	for (size_t i = 0; i < *count; i++)
		find_earlier_number(&items[i]);
	for (size_t i = 0, length; i < *count; i += length) {
		struct folded item = items[i];

		length = 1;
		while (i + length < *count &&
		       differ_in_number_alone(&item, &items[i + length]))
			length++;
		if (length > 1)
			item.text = fold_run(arena, &items[i], length);
		if (!item.text)
			return -ENOMEM;
		unfinished += item.number > 0;
		items[kept++] = item;
	}
	*count = kept;
	return unfinished;
}

int pcat_pattern_fold(struct pcat_arena *arena, const struct pcat_strings *words,
		      struct pcat_strings *patterns)
{
	struct folded *items = pcat_alloc(arena, words->count, sizeof(*items));
	size_t count = words->count;
	int status = 1;

	if (!items)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		items[i].text = pcat_pattern_escape(arena, words->items[i]);
		if (!items[i].text)
			return -ENOMEM;
		items[i].number = strlen(items[i].text);
	}
	while (status > 0)
		status = fold_once(arena, items, &count);
	for (size_t i = 0; !status && i < count; i++)
		status = pcat_append(arena, patterns, items[i].text);
	return status;
}
