#include "cli/commands/commands.h"

#define COMMANDS(...) ((const struct command *const[]){ __VA_ARGS__, NULL })

const struct command_group command_groups[] = {
	{ "Find events and metrics",
	  COMMANDS(&pmus_command, &list_command, &search_command, &metrics_command) },
	{ "Turn names into configs",
	  COMMANDS(&encode_command, &explain_command, &decode_command, &plan_command) },
	{ "Count", COMMANDS(&stat_command, &eval_command, &doctor_command) },
	{ "Get the vendors' tables",
	  COMMANDS(&update_command, &import_command, &tables_command) },
	{ "Work with other machines",
	  COMMANDS(&machines_command, &scan_command, &forget_command, &snapshot_command,
		   &mock_command, &diff_command, &check_command) },
	{ "Browse", COMMANDS(&serve_command, &help_command) },
	{ NULL, COMMANDS(&complete_command) },
	{ 0 },
};

const struct command_option global_options[] = {
	{ "sysroot", 0, "PATH", "answer for this tree or machine file" },
	{ "machine", 'm', "NAME", "answer for a stored or stock machine" },
	{ "db", 0, "FILE", "use this catalog" },
	{ "aliases", 0, "FILE", "read more aliases and events; repeats" },
	{ "json", 'j', NULL, "print one JSON array of records" },
	{ "help", 'h', NULL, "show help" },
	{ "version", 'V', NULL, "show the version" },
	{ 0 },
};
