#include "cli/arguments.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/records/json.h"
#include "cli/text/output.h"

#define MOST_OPTIONS 32
#define FIRST_LONG_CODE 256

struct option_set {
	const struct command_option *options[MOST_OPTIONS];
	struct option longs[MOST_OPTIONS + 1];
	char letters[2 * MOST_OPTIONS + 3];
	size_t count;
};

bool has_optional_value(const struct command_option *option)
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

/* Whether a wrong case, or one letter added, lost, changed or swapped, gives the name. */
static bool is_slip_for(const char *word, const char *name)
{
	while (*word && !strncasecmp(word, name, 1)) {
		word++;
		name++;
	}
	if (!*word || !*name)
		return strlen(word) + strlen(name) <= 1;
	return !strcasecmp(word + 1, name) || !strcasecmp(word, name + 1) ||
	       !strcasecmp(word + 1, name + 1) ||
	       (word[0] == name[1] && word[1] == name[0] &&
		!strcasecmp(word + 2, name + 2));
}

static int refuse_unknown_option(const struct invocation *call,
				 const struct option_set *set, const char *word)
{
	char *name = must(strndup(word, strcspn(word, "=")));
	const char *meant = NULL;

	for (size_t i = 0; !meant && i < set->count; i++) {
		if (is_slip_for(name + strspn(name, "-"), set->longs[i].name))
			meant = set->longs[i].name;
	}
	free(name);
	if (!meant)
		return usage_error(call, "unknown option %s", word);
	complain("unknown option %s; did you mean --%s?", word, meant);
	return STATUS_TROUBLE;
}

/* The word is "--name", perhaps with a value, or "-x". */
static bool is_option_of(const struct command *command, const char *word)
{
	size_t length = strcspn(word + 2, "=");

	for (const struct command_option *option = command->options;
	     option && option->name; option++) {
		if (word[1] == option->letter ||
		    (strlen(option->name) == length &&
		     !strncmp(word + 2, option->name, length)))
			return true;
	}
	return false;
}

/* The first word that is a command's name, if that command has the option; or NULL. */
static const struct command *find_owner(char *const *words, const char *option)
{
	for (; *words; words++) {
		const struct command *command = find_command(*words);

		if (command)
			return is_option_of(command, option) ? command : NULL;
	}
	return NULL;
}

/* Returns NULL if getopt_long() has no option of that code. */
static const struct command_option *find_by_code(const struct option_set *set, int code)
{
	for (size_t i = 0; i < set->count; i++) {
		if (set->longs[i].val == code)
			return set->options[i];
	}
	return NULL;
}

/*
 * Says why getopt_long() refused an option. Within a word such as -zq, optind has not
 * moved on yet, so only optopt tells a letter from a long option.
 */
static int refuse_option(const struct invocation *call, const struct option_set *set,
			 char *const *argv)
{
	const struct command_option *flag = find_by_code(set, optopt);
	const char letter[] = { '-', (char)optopt, '\0' };
	const char *word = optopt ? letter : argv[optind - 1];
	const struct command *owner;

	if (flag)
		return usage_error(call, "--%s takes no value", flag->name);
	owner = call->command ? NULL : find_owner(argv + optind, word);
	if (!owner)
		return refuse_unknown_option(call, set, word);
	complain("put %s after the command '%s'", word, owner->name);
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
		const struct command_option *option = find_by_code(&set, code);

		if (code == ':')
			return usage_error(call, "%s needs a value", argv[optind - 1]);
		if (!option)
			return refuse_option(call, &set, argv);
		call->options = must(reallocarray(call->options, call->option_count + 1,
						  sizeof(*call->options)));
		call->options[call->option_count++] =
			(struct given_option){ option, optarg };
	}
	return STATUS_YES;
}

const struct command *find_command(const char *name)
{
	for (const struct command_group *group = command_groups; group->commands;
	     group++) {
		for (const struct command *const *each = group->commands; *each; each++) {
			if (!strcmp((*each)->name, name))
				return *each;
		}
	}
	return NULL;
}

int refuse_command(const char *word)
{
	for (const struct command_group *group = command_groups; group->task; group++) {
		for (const struct command *const *each = group->commands; *each; each++) {
			if (!is_slip_for(word, (*each)->name))
				continue;
			complain("unknown command '%s'; did you mean '%s'?", word,
				 (*each)->name);
			return STATUS_TROUBLE;
		}
	}
	return usage_error(&(struct invocation){ 0 }, "unknown command '%s'", word);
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
		return refuse_command(argv[0]);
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
