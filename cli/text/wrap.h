/* Text that fits the terminal, with no value split or cut unless a mark shows it. */
#pragma once

#include <stdio.h>

/* SIZE_MAX if the file is no terminal, so that a program reads whole lines. */
size_t terminal_width(FILE *file);
/* How many columns print_safely() takes for the text. */
size_t text_width(const char *text);
/* The narrowest room in which no word of the text needs a backslash. */
size_t widest_word(const char *text);

/*
 * Takes the next line off *text, and moves *text past it; free() the line. Lines break at
 * blanks. A long list breaks after a comma, and any other word that is wider than the
 * room breaks with a backslash.
 */
char *take_line(const char **text, size_t room);
/* A copy that ends in "..." if the text is wider than the room; free() it. */
char *cut_text(const char *text, size_t room);

/* Prints from the margin, where the cursor is, and indents further lines to it. */
void print_wrapped(FILE *file, size_t margin, const char *text);
