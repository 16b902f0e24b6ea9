#include "cli/commands/commands.h"

/* clang-format off */
const struct command *const commands[] = {
	&pmus_command,
	&list_command,
	&search_command,
	&encode_command,
	&explain_command,
	&decode_command,
	&plan_command, &metrics_command, &eval_command,
	&scan_command,
	&machines_command,
	&forget_command,
	&snapshot_command,
	&mock_command,
	&diff_command,
	&check_command,
	&update_command,
	&import_command,
	&tables_command,
	&stat_command,
	&doctor_command,
	&serve_command,
	NULL,
};
/* clang-format on */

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
