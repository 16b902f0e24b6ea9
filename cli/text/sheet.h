/* The text of explain and decode: labelled lines, and fields drawn over their bits. */
#pragma once

#include "cli/records/json.h"

/* The label goes in the margin, and the text wraps beside it. No text, no line. */
void print_labelled(const char *label, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
/* The same for text that must stay one line, however long. */
void print_for_pasting(const char *label, const char *text);
void print_title(const char *text);

/* These take one of a record's encodings. */
void print_encoding_pmu(const json_t *encoding);
void print_encoding_bits(const json_t *encoding);
/* Those that the drawing leaves out, since it skips the halves of words that are zero. */
void print_undrawn_fields(const json_t *encoding);

/* A record's warnings or its error, on stderr. */
void print_messages(const json_t *record);
/* The PMUs that it left out, and then its messages. */
void print_remarks(const json_t *record);
