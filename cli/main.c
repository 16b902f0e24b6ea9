#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/commands/help.h"
#include "cli/text/output.h"

static int run(const struct invocation *call)
{
	if (has_option(call, "help")) {
		print_help(call->command);
		return STATUS_YES;
	}
	if (has_option(call, "version")) {
		printf("pmucat %s\n", pmucat_version());
		return STATUS_YES;
	}
	if (!call->command)
		return usage_error(call, "name a command, such as pmus, list or encode");
	return call->command->run(call);
}

int main(int argc, char **argv)
{
	static char output_buffer[65536];
	struct invocation call;
	int status;

	if (!isatty(STDOUT_FILENO))
		setvbuf(stdout, output_buffer, _IOFBF, sizeof(output_buffer));
	setvbuf(stderr, NULL, _IOLBF, 0);
	status = parse_arguments(argc, argv, &call);

	if (!status)
		status = run(&call);
	release_arguments(&call);
	errno = 0;
	if (fflush(stdout) || ferror(stdout)) {
		complain("cannot write the output%s%s", errno ? ": " : "",
			 errno ? strerror(errno) : "");
		return STATUS_TROUBLE;
	}
	return status;
}
