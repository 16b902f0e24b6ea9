#include "sysfs/yaml/emitter.h"

#include <string.h>

#include "base/text.h"
#include "sysfs/yaml/format.h"

/* Longer lists of words get a line for each. */
#define LINE_ROOM 64

static int append_output(void *text, unsigned char *bytes, size_t length)
{
	pcat_buffer_add_bytes(text, bytes, length);
	return !((struct pcat_buffer *)text)->failed;
}

static void emit(struct pcat_emitter *out, bool is_ready, yaml_event_t *event)
{
	if (is_ready && out->failed)
		yaml_event_delete(event);
	else if (!is_ready || !yaml_emitter_emit(&out->yaml, event))
		out->failed = true;
}

void pcat_emit_begin(struct pcat_emitter *out, struct pcat_buffer *text)
{
	yaml_event_t event;

	*out = (struct pcat_emitter){ 0 };
	out->failed = !yaml_emitter_initialize(&out->yaml);
	if (out->failed)
		return;
	yaml_emitter_set_output(&out->yaml, append_output, text);
	yaml_emitter_set_unicode(&out->yaml, 1);
	yaml_emitter_set_width(&out->yaml, -1);
	emit(out, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING), &event);
	emit(out, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1),
	     &event);
	pcat_emit_map(out, PCAT_ON_MANY_LINES);
}

int pcat_emit_finish(struct pcat_emitter *out)
{
	yaml_event_t event;

	pcat_emit_map_end(out);
	emit(out, yaml_document_end_event_initialize(&event, 1), &event);
	emit(out, yaml_stream_end_event_initialize(&event), &event);
	yaml_emitter_delete(&out->yaml);
	pcat_arena_release(&out->scratch);
	return out->failed ? -ENOMEM : 0;
}

void pcat_emit_map(struct pcat_emitter *out, enum pcat_emit_style style)
{
	yaml_mapping_style_t own = style == PCAT_ON_ONE_LINE ? YAML_FLOW_MAPPING_STYLE
							     : YAML_BLOCK_MAPPING_STYLE;
	yaml_event_t event;

	emit(out, yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, own),
	     &event);
}

void pcat_emit_map_end(struct pcat_emitter *out)
{
	yaml_event_t event;

	emit(out, yaml_mapping_end_event_initialize(&event), &event);
}

void pcat_emit_list(struct pcat_emitter *out, enum pcat_emit_style style)
{
	yaml_sequence_style_t own = style == PCAT_ON_ONE_LINE ? YAML_FLOW_SEQUENCE_STYLE
							      : YAML_BLOCK_SEQUENCE_STYLE;
	yaml_event_t event;

	emit(out, yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, own),
	     &event);
}

void pcat_emit_list_end(struct pcat_emitter *out)
{
	yaml_event_t event;

	emit(out, yaml_sequence_end_event_initialize(&event), &event);
}

static void emit_scalar(struct pcat_emitter *out, const char *text,
			yaml_scalar_style_t style)
{
	yaml_event_t event;

	emit(out,
	     text && yaml_scalar_event_initialize(&event, NULL, NULL,
						  (const yaml_char_t *)text, -1, 1, 1,
						  style),
	     &event);
}

/* Whether a program that loads and saves the file might respell the text. */
static bool needs_quotes(const char *text)
{
	static const char *const special[] = { "",    "~",  "null", "true", "false",
					       "yes", "no", "on",   "off" };
	uint64_t number;
	double real;

	for (size_t i = 0; i < PCAT_COUNT(special); i++) {
		if (pcat_equal_nocase(text, special[i]))
			return true;
	}
	if (!text[strspn(text, PCAT_DIGITS)])
		return *text == '0' && text[1];
	return !pcat_parse_number(text, &number) || !pcat_parse_real(text, &real);
}

void pcat_emit_text(struct pcat_emitter *out, const char *text)
{
	emit_scalar(out, text,
		    text && needs_quotes(text) ? YAML_SINGLE_QUOTED_SCALAR_STYLE
					       : YAML_ANY_SCALAR_STYLE);
}

void pcat_emit_pair(struct pcat_emitter *out, const char *key, const char *text)
{
	pcat_emit_text(out, key);
	pcat_emit_text(out, text);
}

void pcat_emit_contents(struct pcat_emitter *out, const char *key, const char *text,
			bool is_verbatim)
{
	pcat_emit_text(out, key);
	if (!text) {
		emit_scalar(out, "null", YAML_PLAIN_SCALAR_STYLE);
	} else if (is_verbatim) {
		pcat_emit_map(out, PCAT_ON_ONE_LINE);
		pcat_emit_pair(out, PCAT_WORD_VERBATIM, text);
		pcat_emit_map_end(out);
	} else {
		pcat_emit_text(out, text);
	}
}

enum pcat_emit_style pcat_style_for_words(const struct pcat_strings *words)
{
	size_t length = 0;

	pcat_for_each(word, words)
		length += strlen(*word) + strlen(", ");
	return length > LINE_ROOM ? PCAT_ON_MANY_LINES : PCAT_ON_ONE_LINE;
}

void pcat_emit_words(struct pcat_emitter *out, const struct pcat_strings *words)
{
	if (words->count != 1)
		pcat_emit_list(out, pcat_style_for_words(words));
	pcat_for_each(word, words)
		pcat_emit_text(out, *word);
	if (words->count != 1)
		pcat_emit_list_end(out);
}
