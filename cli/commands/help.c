#include "cli/commands/help.h"

#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/records/json.h"
#include "cli/text/wrap.h"

#define OPTION_WIDTH 24
#define COMMAND_WIDTH 11

static void print_beside(int used, int width, const char *text)
{
	used += printf("%*s ", used < width ? width - used : 0, "");
	print_wrapped(stdout, used, text);
}

static void print_options(const char *heading, const struct command_option *options)
{
	printf("\n%s:\n", heading);
	for (; options->name; options++) {
		int used = options->letter ? printf("  -%c, ", options->letter)
					   : printf("      ");

		used += printf("--%s%s%s", options->name,
			       has_optional_value(options) ? "" : " ",
			       options->value ? options->value : "");
		print_beside(used, OPTION_WIDTH, options->help);
	}
}

/* On a terminal, prose flows to its width. An indented line is an example, and stays. */
static void print_prose(const char *text)
{
	bool flows = terminal_width(stdout) != SIZE_MAX;
	char *copy = must(strdup(text));

	for (char *line = copy, *end = copy; (end = strchr(end, '\n')); end++) {
		if (flows && end > line && *line != ' ' && !strchr(" \n", end[1])) {
			*end = ' ';
			continue;
		}
		*end = '\0';
		if (*line == ' ')
			puts(line);
		else
			print_wrapped(stdout, 0, line);
		line = end + 1;
	}
	free(copy);
}

static void print_commands(void)
{
	puts("usage: pmucat [OPTION...] COMMAND [ARGUMENT...]\n");
	print_prose(
		"What can be counted on a Linux machine, and what to pass to perf_event_open.\n");
	for (const struct command_group *group = command_groups; group->task; group++) {
		printf("\n%s:\n", group->task);
		for (const struct command *const *each = group->commands; *each; each++)
			print_beside(printf("  %s", (*each)->name), COMMAND_WIDTH,
				     (*each)->summary);
	}
	print_options("Options of every command", global_options);
	print_prose(
		"\nStatus: 0 yes; 1 no; 2 bad usage, a bad file or an I/O error.\n\n"
		"`pmucat help COMMAND` shows a command's options, and `man pmucat` has examples.\n");
}

void print_help(const struct command *command)
{
	char *summary;

	if (!command) {
		print_commands();
		return;
	}
	printf("usage: pmucat %s [OPTION...] %s\n\n", command->name, command->arguments);
	summary = format_text("%s.\n", command->summary);
	print_prose(summary);
	free(summary);
	if (command->details) {
		putchar('\n');
		print_prose(command->details);
	}
	if (command->options)
		print_options("Options", command->options);
	print_options("Options of every command", global_options);
}

static int run(const struct invocation *call)
{
	const char *name = call->arguments[0];
	const struct command *command = name ? find_command(name) : NULL;

	if (name && !command)
		return refuse_command(name);
	print_help(command);
	return STATUS_YES;
}

const struct command help_command = {
	.name = "help",
	.arguments = "[COMMAND]",
	.summary = "Show the commands, or one command's options",
	.most_arguments = 1,
	.run = run,
};
