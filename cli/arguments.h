/* The command line. */
#pragma once

#include "cli/commands/commands.h"

/* Returns a status, after any message. The command is NULL if none was named. */
int parse_arguments(int argc, char **argv, struct invocation *call);
void release_arguments(struct invocation *call);

/* NULL if there is none of that name. */
const struct command *find_command(const char *name);
/*
 * Says that the word is no command, and which was likely meant; returns STATUS_TROUBLE.
 */
int refuse_command(const char *word);

/* Whether its value is given only as in --topdown=2. */
bool has_optional_value(const struct command_option *option);

bool has_option(const struct invocation *call, const char *name);
/* The last value given, or NULL. */
const char *option_value(const struct invocation *call, const char *name);
/* All the values given, ending in NULL; free() the array. */
const char **option_values(const struct invocation *call, const char *name);

/* Prints the message and where to find help; returns STATUS_TROUBLE. */
int usage_error(const struct invocation *call, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
