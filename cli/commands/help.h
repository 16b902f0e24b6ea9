/* The text of --help. */
#pragma once

#include "cli/commands/commands.h"

/* For one command, or for all if that is NULL. */
void print_help(const struct command *command);
