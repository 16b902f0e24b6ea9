/*
 * Text for people. Names and descriptions are input, so control
 * characters are shown, not sent.
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Writes text with \xNN in place of each control character but the newline. */
void print_safely(FILE *file, const char *text);
/* A line on stderr, after "pmucat: ". */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Whether the file is a terminal, and NO_COLOR is not set. */
bool wants_colour(FILE *file);
