/* The commands, and what they are given. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "pmucat.h"

enum status {
	STATUS_YES = 0,
	STATUS_NO = 1,
	STATUS_TROUBLE = 2,
};

/* A list of them ends in one with no name. */
struct command_option {
	const char *name;
	char letter;	   /* 0 for none */
	const char *value; /* as the help names it: "[=N]" if optional; NULL for a flag */
	const char *help;
};

struct given_option {
	const struct command_option *option;
	const char *value;
};

struct invocation {
	const struct command *command;
	struct given_option *options; /* the global ones too, in order */
	size_t option_count;
	char **arguments; /* ends in NULL */
	size_t argument_count;
	bool json;
};

#define ANY_NUMBER ((size_t)-1)

struct command {
	const char *name;
	const char *arguments; /* for the usage line */
	const char *summary;
	const char *details;		      /* more help; may be NULL */
	const struct command_option *options; /* may be NULL */
	size_t most_arguments;
	bool arguments_end_options; /* they are another program's command line */
	int (*run)(const struct invocation *call);
};

struct command_group {
	const char *task; /* its heading in the help; NULL for those that it leaves out */
	const struct command *const *commands; /* ends in NULL */
};

/* The groups with a task, then the one without, then one that is all zeroes. */
extern const struct command_group command_groups[];
extern const struct command_option global_options[];

extern const struct command pmus_command;
extern const struct command list_command;
extern const struct command search_command;
extern const struct command encode_command;
extern const struct command explain_command;
extern const struct command decode_command;
extern const struct command plan_command;
extern const struct command metrics_command;
extern const struct command eval_command;
extern const struct command scan_command;
extern const struct command machines_command;
extern const struct command forget_command;
extern const struct command snapshot_command;
extern const struct command mock_command;
extern const struct command diff_command;
extern const struct command check_command;
extern const struct command update_command;
extern const struct command import_command;
extern const struct command tables_command;
extern const struct command stat_command;
extern const struct command doctor_command;
extern const struct command serve_command;
extern const struct command help_command;
extern const struct command complete_command;
