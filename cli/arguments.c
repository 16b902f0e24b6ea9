#include "cli/arguments.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/records/json.h"
#include "cli/text/output.h"

#define MOST_OPTIONS 32
#define FIRST_LONG_CODE 256
#define HELP_COLUMN 24

struct option_set {
	const struct command_option *options[MOST_OPTIONS];
	struct option longs[MOST_OPTIONS + 1];
	char letters[2 * MOST_OPTIONS + 3];
	size_t count;
};

static bool has_optional_value(const struct command_option *option)
{
	return option->value && *option->value == '[';
}

static void add_options(struct option_set *set, const struct command_option *options)
{
	for (; options && options->name && set->count < MOST_OPTIONS; options++) {
		char *letters = strchr(set->letters, '\0');

		set->options[set->count] = options;
		set->longs[set->count] = (struct option){
			.name = options->name,
			.has_arg = options->value ? required_argument : no_argument,
			.val = options->letter ? options->letter
					       : FIRST_LONG_CODE + (int)set->count,
		};
		if (has_optional_value(options))
			set->longs[set->count].has_arg = optional_argument;
		set->count++;
		letters[0] = options->letter;
		letters[1] = options->letter && options->value ? ':' : '\0';
	}
}

int usage_error(const struct invocation *call, const char *format, ...)
{
	va_list args;
	char *message;

	va_start(args, format);
	message = format_text_list(format, args);
	va_end(args);
	complain("%s; see `pmucat %s%s--help`", message,
		 call->command ? call->command->name : "", call->command ? " " : "");
	free(message);
	return STATUS_TROUBLE;
}

/* Leaves optind at the first argument. */
static int read_options(int argc, char **argv, struct invocation *call)
{
	const struct command *command = call->command;
	struct option_set set = { .letters = "+:" };
	bool stops = !command || command->arguments_end_options;
	int code;

	add_options(&set, command ? command->options : NULL);
	add_options(&set, global_options);
	optind = 0;
	while ((code = getopt_long(argc, argv, set.letters + !stops, set.longs, NULL)) !=
	       -1) {
		size_t i = 0;

		while (i < set.count && set.longs[i].val != code)
			i++;
		if (code == ':')
			return usage_error(call, "%s needs a value", argv[optind - 1]);
		if (i == set.count && optopt && strncmp(argv[optind - 1], "--", 2))
			return usage_error(call, "unknown option -%c", optopt);
		if (i == set.count)
			return usage_error(call, "unknown option %s", argv[optind - 1]);
		call->options = must(reallocarray(call->options, call->option_count + 1,
						  sizeof(*call->options)));
		call->options[call->option_count++] =
			(struct given_option){ set.options[i], optarg };
	}
	return STATUS_YES;
}

static const struct command *find_command(const char *name)
{
	for (const struct command *const *command = commands; *command; command++) {
		if (!strcmp((*command)->name, name))
			return *command;
	}
	return NULL;
}

int parse_arguments(int argc, char **argv, struct invocation *call)
{
	int status;

	*call = (struct invocation){ 0 };
	status = read_options(argc, argv, call);
	if (status || optind == argc)
		return status;
	argc -= optind;
	argv += optind;
	call->command = find_command(argv[0]);
	if (!call->command)
		return usage_error(call, "unknown command '%s'", argv[0]);
	status = read_options(argc, argv, call);
	if (status)
		return status;
	call->arguments = argv + optind;
	call->argument_count = argc - optind;
	call->json = has_option(call, "json");
	if (call->argument_count > call->command->most_arguments)
		return usage_error(call, "unexpected argument '%s'",
				   call->arguments[call->command->most_arguments]);
	return STATUS_YES;
}

void release_arguments(struct invocation *call)
{
	free(call->options);
}

static const struct given_option *last_given(const struct invocation *call,
					     const char *name)
{
	for (size_t i = call->option_count; i--;) {
		if (!strcmp(call->options[i].option->name, name))
			return &call->options[i];
	}
	return NULL;
}

bool has_option(const struct invocation *call, const char *name)
{
	return last_given(call, name) != NULL;
}

const char *option_value(const struct invocation *call, const char *name)
{
	const struct given_option *given = last_given(call, name);

	return given ? given->value : NULL;
}

const char **option_values(const struct invocation *call, const char *name)
{
	const char **values = must(calloc(call->option_count + 1, sizeof(*values)));
	size_t count = 0;

	for (size_t i = 0; i < call->option_count; i++) {
		if (!strcmp(call->options[i].option->name, name))
			values[count++] = call->options[i].value;
	}
	return values;
}

static void print_options(const char *heading, const struct command_option *options)
{
	printf("\n%s:\n", heading);
	for (; options->name; options++) {
		int width = options->letter ? printf("  -%c, ", options->letter)
					    : printf("      ");

		width += printf("--%s%s%s", options->name,
				has_optional_value(options) ? "" : " ",
				options->value ? options->value : "");
		printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "",
		       options->help);
	}
}

void print_help(const struct command *command)
{
	if (command) {
		printf("usage: pmucat %s [OPTION...] %s\n\n%s.\n", command->name,
		       command->arguments, command->summary);
		if (command->details)
			printf("\n%s", command->details);
		if (command->options)
			print_options("Options", command->options);
	} else {
		printf("usage: pmucat [OPTION...] COMMAND [ARGUMENT...]\n\n"
		       "What can be counted on a Linux machine, and what to pass to perf_event_open.\n\n"
		       "Commands:\n");
		for (const struct command *const *each = commands; *each; each++)
			printf("  %-10s%s\n", (*each)->name, (*each)->summary);
	}
	print_options("Options of every command", global_options);
	if (!command)
		printf("\nStatus: 0 yes; 1 no; 2 bad usage, a bad file or an I/O error.\n");
}
