/* Writes YAML into a buffer. A failure is remembered, so check once, at the end. */
#pragma once

#include <yaml.h>

#include "base/buffer.h"

struct pcat_emitter {
	yaml_emitter_t yaml;
	struct pcat_arena scratch; /* for the strings on their way out */
	bool failed;
};

enum pcat_emit_style {
	PCAT_ON_MANY_LINES,
	PCAT_ON_ONE_LINE,
};

/* These open and close a document that is one map. The second returns 0 or -ENOMEM. */
void pcat_emit_begin(struct pcat_emitter *out, struct pcat_buffer *text);
int pcat_emit_finish(struct pcat_emitter *out);

void pcat_emit_map(struct pcat_emitter *out, enum pcat_emit_style style);
void pcat_emit_map_end(struct pcat_emitter *out);
void pcat_emit_list(struct pcat_emitter *out, enum pcat_emit_style style);
void pcat_emit_list_end(struct pcat_emitter *out);

/* NULL stands for a string that could not be allocated. */
void pcat_emit_text(struct pcat_emitter *out, const char *text);
void pcat_emit_pair(struct pcat_emitter *out, const char *key, const char *text);
/* A file's contents: null for none, else the text, which may be marked verbatim. */
void pcat_emit_contents(struct pcat_emitter *out, const char *key, const char *text,
			bool is_verbatim);
/* One word alone, or a list of several. */
void pcat_emit_words(struct pcat_emitter *out, const struct pcat_strings *words);
enum pcat_emit_style pcat_style_for_words(const struct pcat_strings *words);
